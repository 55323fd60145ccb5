"""`compile`, the steps that it sets up, and the loops that take them: `fit` and its relatives."""

import inspect
import operator
from collections import deque
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.values import Tensor
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tracing.function import function
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.callbacks.base import CallbackList, History, as_logs
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.lookup import warn
from tutorlib.keras.metrics.base import Mean, Metric
from tutorlib.keras.optimizers import rules as optimizers
from tutorlib.keras.state import floatx
from tutorlib.keras.training.batches import (
    Batches,
    as_tensors,
    count_examples,
    split_off,
    weights_by_class,
)
from tutorlib.keras.training.compiled import CompileLoss, CompileMetrics
from tutorlib.keras.utils import unpack_x_y_sample_weight
from tutorlib.ops.names import primitives as ops

_STOPS = {"train": "stop_training", "test": "stop_evaluating", "predict": "stop_predicting"}


class _Compilation:
    """What `compile` was told. Compiling again keeps a loss or metrics that it does not replace."""

    loss: CompileLoss | None = None
    metrics: CompileMetrics | None = None
    tracker: Mean

    def __init__(self) -> None:
        self.given: dict[str, Any] = {}


class Trainer(Layer):
    """The part of a Model that trains, tests and predicts."""

    compiled = run_eagerly = stop_training = stop_evaluating = stop_predicting = False
    steps_per_execution = 1
    output_names: Any = None
    _compilation: Any = None
    history: History

    # What one step does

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

    # The loops over batches

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: Any = "auto",
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: Any = True,
        class_weight: dict[int, float] | None = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_batch_size: int | None = None,
        validation_freq: Any = 1,
    ) -> History:
        """Train on all the examples, a batch at a time, `epochs` times over.

        >>> model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="zeros")])
        >>> model.compile(tf.keras.optimizers.SGD(0.125), "mse")
        >>> model.fit(np.ones((4, 1)), np.ones(4), epochs=2, verbose=0).history
        {'loss': [1.0, 0.25]}
        """
        self._step("train")
        data, stride = (x, y, sample_weight), self.steps_per_execution
        if validation_split and validation_data is None:
            data, validation_data = split_off(data, validation_split)
        training = Batches(data, batch_size, steps_per_epoch, stride, shuffle, class_weight)
        training.rewind()
        if validation_data is not None:
            data, size = unpack_x_y_sample_weight(validation_data), validation_batch_size
            validation = Batches(data, size or batch_size, validation_steps, stride)

        params = {"verbose": verbose, "epochs": epochs, "steps": training.count}
        hooks = CallbackList(callbacks, self, history=True, **params)
        last: dict[str, Any] = {}
        self.stop_training, logs = False, {}
        hooks.call("on_train_begin", {})
        for epoch in range(initial_epoch, epochs):
            self.reset_metrics()
            hooks.call("on_epoch_begin", epoch, {})
            logs = last = self._measured("train", training, hooks, last)
            if validation_data is not None and _is_due(epoch + 1, validation_freq):
                validation.rewind()
                tested = self._test(validation, hooks)
                logs = logs | {f"val_{name}": value for name, value in tested.items()}
            hooks.call("on_epoch_end", epoch, as_logs(logs))
            if self.stop_training:
                break
        hooks.call("on_train_end", as_logs(logs))
        return self.history

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: Any = "auto",
        sample_weight: Any = None,
        steps: int | None = None,
        callbacks: Any = None,
        return_dict: bool = False,
    ) -> Any:
        """The loss over some examples, and then each metric. Nothing is learnt."""
        self._step("test")
        batches = Batches((x, y, sample_weight), batch_size, steps, self.steps_per_execution)
        batches.rewind()
        hooks = CallbackList(callbacks, self, verbose=verbose, epochs=1, steps=batches.count)
        logs = self._test(batches, hooks)
        return logs if return_dict else self._in_order(logs)

    def _test(self, batches: Batches, hooks: CallbackList) -> dict[str, Any]:
        self.stop_evaluating = False
        hooks.call("on_test_begin", {})
        self.reset_metrics()
        logs = as_logs(self._measured("test", batches, hooks, {}))
        hooks.call("on_test_end", dict(logs))
        return logs

    def _measured(self, kind: str, batches: Batches, hooks: CallbackList, last: Any) -> Any:
        """The results after an epoch. If it has no batch, the `last` results name them."""
        (last,) = deque(self._epoch(kind, batches, hooks), maxlen=1) or [last]
        measured = self.get_metrics_result()
        # A step of the learner's own may report anything. The metrics have the last word on theirs.
        return measured if last.keys() == measured.keys() else last

    def _epoch(self, kind: str, batches: Batches, hooks: CallbackList) -> Iterator[Any]:
        """Take a step for each batch, and give what each returns."""
        step, stop = self._step(kind), _STOPS[kind]
        before, after = (hooks.listeners(f"on_{kind}_batch_{edge}") for edge in ("begin", "end"))
        for number in batches.steps():
            for hook in before:
                hook(number, logs={})
            if not (taken := batches.take()):
                return
            try:
                results = list(map(step, taken))
            except InvalidArgumentError as error:
                shapes = [x.dims for x in nest.flatten(taken[0]) if x is not None]
                error.add_note(f"The batch has shapes {shapes}.")
                raise
            yield from results
            if after:
                logs = as_logs(_outputs_of(results) if kind == "predict" else results[-1])
                for hook in after:
                    hook(number + batches.stride - 1, logs=logs)
            if getattr(self, stop):
                return

    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: Any = "auto",
        steps: int | None = None,
        callbacks: Any = None,
    ) -> Any:
        """The model's output for many examples, a batch at a time, as a NumPy array."""
        batches = Batches((x, None, None), batch_size, steps, self.steps_per_execution)
        hooks = CallbackList(callbacks, self, verbose=verbose, epochs=1, steps=batches.count)
        self.stop_predicting = False
        hooks.call("on_predict_begin", {})
        results = list(self._epoch("predict", batches, hooks))
        hooks.call("on_predict_end", {})
        if not results:
            raise failure(ValueError, "Expected input data to be non-empty.", "It has no batch.")
        return _joined(results)

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: dict[int, float] | None = None,
        return_dict: bool = False,
    ) -> Any:
        """Take one step on all these examples, and give the loss and the metrics."""
        data = x, y, weights_by_class(y, sample_weight, class_weight)
        return self._on_batch("train", data, return_dict)

    def test_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, return_dict: bool = False
    ) -> Any:
        """The loss and the metrics for these examples, taken as one batch."""
        return self._on_batch("test", (x, y, sample_weight), return_dict)

    def predict_on_batch(self, x: Any) -> Any:
        """The model's output for these examples, taken as one batch."""
        count_examples((x, None, None))
        return _joined([self._step("predict")(as_tensors((x,)))])

    def _on_batch(self, kind: str, data: Any, return_dict: bool) -> Any:
        step = self._step(kind)
        count_examples(data)
        self.reset_metrics()
        logs = as_logs(step(as_tensors(data)))
        return logs if return_dict else self._in_order(logs)

    def _in_order(self, logs: dict[str, Any]) -> Any:
        """The loss first, then the metrics as they were given. A lone number has no list."""
        inner = [getattr(metric, "metrics", metric) for metric in self.metrics]
        names = [metric.name for metric in nest.flatten(inner)]
        names += [name for name in logs if name not in names]
        return nest.unwrapped([logs[name] for name in names if name in logs])


def _is_due(epoch: int, frequency: Any) -> bool:
    if not isinstance(frequency, int | list):
        words = "Expected `validation_freq` to be a list or int."
        raise ValueError(f"{words} Received: validation_freq={frequency}")
    return epoch % frequency == 0 if isinstance(frequency, int) else epoch in frequency


def _outputs_of(results: list[Any]) -> dict[str, Any]:
    return {"outputs": results[0] if len(results) == 1 else as_tensors(_joined(results))}


def _joined(outputs: list[Any]) -> Any:
    """The outputs for several batches, as one NumPy array for each of the model's outputs."""

    def join(parts: tuple[Any, ...]) -> Any:
        arrays = [getattr(x, "_array", x) for x in parts]
        if arrays[0] is None:
            return None
        return np.concatenate(arrays) if np.ndim(arrays[0]) else np.array(arrays)

    return nest.refill(outputs[0], map(join, zip(*map(nest.flatten, outputs), strict=True)))
