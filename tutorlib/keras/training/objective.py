"""The part of a Model that says what one step of training, testing or predicting does."""

import inspect
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tracing.function import function
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.lookup import warn
from tutorlib.keras.metrics.base import Mean, Metric
from tutorlib.keras.optimizers import rules as optimizers
from tutorlib.keras.state import floatx
from tutorlib.keras.training.compiled import CompileLoss, CompileMetrics
from tutorlib.keras.utils import unpack_x_y_sample_weight
from tutorlib.ops.names import primitives as ops


class _Compilation:
    """What `compile` was told. Compiling again keeps a loss or metrics that it does not replace."""

    loss: CompileLoss | None = None
    metrics: CompileMetrics | None = None
    tracker: Mean

    def __init__(self) -> None:
        self.given: dict[str, Any] = {}


class Objective(Layer):
    compiled = run_eagerly = stop_training = stop_evaluating = stop_predicting = False
    steps_per_execution = 1
    output_names: Any = None
    _compilation: Any = None

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = None,
        loss_weights: Any = None,
        metrics: Any = None,
        weighted_metrics: Any = None,
        run_eagerly: bool = False,
        steps_per_execution: int = 1,
        jit_compile: Any = "auto",  # this and the next change only Keras's speed
        auto_scale_loss: bool = True,
    ) -> None:
        """Choose the loss to minimise, the optimizer that does it, and the metrics to show."""
        self.optimizer = optimizers.get(optimizer)
        self._compilation = self._compilation or _Compilation()
        self._compilation.tracker, names = Mean("loss"), self.output_names
        if loss is not None:
            self.loss, self._compilation.loss = loss, CompileLoss(loss, loss_weights, names)
            self._compilation.given.update(loss=loss, loss_weights=loss_weights)
        if metrics is not None or weighted_metrics is not None:
            self._compilation.metrics = CompileMetrics(metrics, weighted_metrics, names)
            self._compilation.given.update(metrics=metrics, weighted_metrics=weighted_metrics)
        self.run_eagerly, self.compiled = run_eagerly, True
        self.steps_per_execution = steps_per_execution
        self._forget_traces()

    def _forget_traces(self) -> None:
        vars(self)["_steps"] = {}

    def _step(self, kind: str) -> Callable[[Any], Any]:
        """`train_step`, `test_step` or `predict_step`, as a tf.function."""
        if kind != "predict" and not self.compiled:
            words = "You must call `compile()` before using the model."
            advice = "It needs a loss and an optimizer: model.compile('adam', loss='mse')."
            raise failure(ValueError, words, advice)
        if not current.mode.eager:
            raise failure(
                RuntimeError,
                "`tf.data.Dataset` only supports Python-style iteration in eager mode.",
                "`fit`, `evaluate` and `predict` need eager execution: run a Keras program\n"
                "without --v1. Inside a tf.function or a graph, call model(x) itself.",
            )
        steps, method = vars(self).setdefault("_steps", {}), getattr(self, f"{kind}_step")
        if kind not in steps:
            traced = function(method, autograph=False, reduce_retracing=True)
            steps[kind] = method if self.run_eagerly else traced
        return steps[kind]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_steps": {}}  # a copy must trace its own variables

    def train_step(self, data: Any) -> dict[str, Any]:
        """One step of `fit`: find the gradients of a batch's loss, and apply them."""
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        with GradientTape() as tape:
            y_pred = self._output(x, training=True)
            loss = self._tracked_loss(x, y, y_pred, sample_weight, training=True)
        if weights := self.trainable_weights:
            self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
        else:
            warn("The model does not have any trainable weights.")
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def test_step(self, data: Any) -> dict[str, Any]:
        """One step of `evaluate`."""
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        y_pred = self._output(x, training=False)
        self._tracked_loss(x, y, y_pred, sample_weight, training=False)
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def predict_step(self, data: Any) -> Any:
        """One step of `predict`."""
        return self._output(unpack_x_y_sample_weight(data)[0], training=False)

    def _output(self, x: Any, training: bool) -> Any:
        """A `call` that has no `training` argument is not told, and nor are the layers inside."""
        return self(x, training=training) if self._training_at >= 0 else self(x)

    def _tracked_loss(self, x: Any, y: Any, y_pred: Any, weights: Any, training: bool) -> Tensor:
        takes_training = "training" in inspect.signature(self.compute_loss).parameters
        loss = self.compute_loss(x, y, y_pred, weights, *([training] if takes_training else []))
        first = nest.flatten(x)[0]
        self._compilation.tracker.update_state(loss, ops.size_along(first, 0) if first.dims else 1)
        return loss

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Tensor:
        """The loss given to `compile`, plus the layers' own penalties."""
        terms = []
        if self.compiled and self._compilation.loss is not None:
            terms = self._compilation.loss(y, y_pred, sample_weight)
        terms += [ops.reduce_sum(to_tensor(term, floatx())) for term in self.losses]
        if not terms:
            raise ValueError("No loss to compute. Provide a `loss` argument in `compile()`.")
        return reduce(operator.add, terms)

    def compute_metrics(
        self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None
    ) -> dict[str, Any]:
        """Show a batch to the metrics given to `compile`, and give every result so far."""
        if self._compilation.metrics is not None:
            self._compilation.metrics.update_state(y, y_pred, sample_weight)
        return self.get_metrics_result()

    @property
    def metrics(self) -> list[Metric]:
        """The running loss, the metrics given to `compile`, and any that the layers hold."""
        compilation, found = self._compilation, []
        if compilation is not None:
            found.append(compilation.tracker)
            if compilation.metrics is not None:
                found.append(compilation.metrics)
            found += compilation.loss.metrics if compilation.loss else []
        return found + super().metrics

    @property
    def metrics_names(self) -> list[str]:
        return [metric.name for metric in self.metrics]

    def get_metrics_result(self) -> dict[str, Any]:
        """The result of each metric, by name."""
        results: dict[str, Any] = {}
        for metric in self.metrics:
            result = metric.result()
            results.update(result if isinstance(result, dict) else {metric.name: result})
        return results

    def reset_metrics(self) -> None:
        for metric in self.metrics:
            metric.reset_state()

    def _checkpoint_parts(self) -> dict[str, Any]:
        return super()._checkpoint_parts() | {"optimizer": vars(self).get("optimizer")}
