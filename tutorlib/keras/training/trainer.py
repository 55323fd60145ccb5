"""The loops over batches: `fit`, `evaluate` and `predict`."""

from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.errors import explained
from tutorlib.engine.tensor import EagerTensor
from tutorlib.keras.callbacks.base import CallbackList, History
from tutorlib.keras.training.batches import Batches, one_batch, split_off, weights_by_class
from tutorlib.keras.training.objective import Objective
from tutorlib.keras.training.steps import as_logs, as_result, filled
from tutorlib.keras.utils import unpack_x_y_sample_weight


class Trainer(Objective):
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
        self._step("train_step")
        if validation_split and validation_data is None:
            (x, y, sample_weight), validation_data = split_off(
                (x, y, sample_weight), validation_split
            )
        training = Batches(x, y, sample_weight, batch_size, steps_per_epoch, shuffle, class_weight)
        if validation_data is not None:
            parts = unpack_x_y_sample_weight(validation_data)
            validation = Batches(*parts, validation_batch_size or batch_size, validation_steps)

        hooks = CallbackList(callbacks, self, verbose, epochs, training.count, history=True)
        self.stop_training, logs = False, {}
        hooks.call("on_train_begin", {})
        for epoch in range(initial_epoch, epochs):
            self.reset_metrics()
            hooks.call("on_epoch_begin", epoch, {})
            logs = self._measured_pass("train", training, hooks)
            if validation_data is not None and _is_due(epoch + 1, validation_freq):
                logs |= {f"val_{name}": x for name, x in self._test(validation, hooks).items()}
            hooks.call("on_epoch_end", epoch, dict(logs))
            if self.stop_training:
                break
        hooks.call("on_train_end", logs)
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
        self._step("test_step")
        batches = Batches(x, y, sample_weight, batch_size, steps)
        logs = self._test(batches, CallbackList(callbacks, self, verbose, 1, batches.count))
        return logs if return_dict else self._in_order(logs)

    def _test(self, batches: Batches, hooks: CallbackList) -> dict[str, Any]:
        hooks.call("on_test_begin", {})
        self.reset_metrics()
        logs = self._measured_pass("test", batches, hooks)
        hooks.call("on_test_end", logs)
        return logs

    def _measured_pass(self, kind: str, batches: Batches, hooks: CallbackList) -> dict[str, Any]:
        """Take a step for each batch, and give the results after the last."""
        step, training = self._step(f"{kind}_step"), kind == "train"
        before, after = (
            hooks.listeners(f"on_{kind}_batch_begin"),
            hooks.listeners(f"on_{kind}_batch_end"),
        )
        result: Any = None
        for number, batch in enumerate(batches):
            for hook in before:
                hook(number, {})
            result = step(*batch)
            if after:
                logs = as_logs(*result)
                for hook in after:
                    hook(number, logs)
            if training and self.stop_training:
                break
        step.forget_data()
        measured = self.get_metrics_result()
        if result is None:  # an epoch for which no data is left reports zeros
            return as_logs(*as_result(measured)) if training else {}
        # A step of the learner's own may report anything. The metrics have the last word on theirs.
        same_names = isinstance(result[0], dict) and result[0].keys() == measured.keys()
        return as_logs(*(as_result(measured) if same_names else result))

    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: Any = "auto",
        steps: int | None = None,
        callbacks: Any = None,
    ) -> Any:
        """The model's output for many examples, a batch at a time, as a NumPy array."""
        batches, step = Batches(x, batch_size=batch_size, steps=steps), self._step("predict_step")
        hooks = CallbackList(callbacks, self, verbose, 1, batches.count)
        before, after = (
            hooks.listeners("on_predict_batch_begin"),
            hooks.listeners("on_predict_batch_end"),
        )
        hooks.call("on_predict_begin", {})
        parts = []
        for number, batch in enumerate(batches):
            for hook in before:
                hook(number, {})
            layout, arrays = step(*batch)
            parts.append(arrays)
            for hook in after:
                hook(number, {"outputs": filled(layout, [EagerTensor(x) for x in arrays])})
        step.forget_data()
        hooks.call("on_predict_end", {})
        if not parts:
            raise ValueError(
                explained("Expected input data to be non-empty.", "It has no batches.")
            )
        joined = [np.concatenate(x) if x[0].ndim else np.array(x) for x in zip(*parts, strict=True)]
        return filled(layout, joined)

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: dict[int, float] | None = None,
        return_dict: bool = False,
    ) -> Any:
        """Take one step on all these examples, and give the loss and the metrics."""
        if class_weight is not None:
            if sample_weight is not None:
                raise ValueError("You cannot `class_weight` and `sample_weight` at the same time.")
            sample_weight = weights_by_class(y, class_weight)
        return self._on_batch("train_step", one_batch(x, y, sample_weight), return_dict)

    def test_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, return_dict: bool = False
    ) -> Any:
        """The loss and the metrics for these examples, taken as one batch."""
        return self._on_batch("test_step", one_batch(x, y, sample_weight), return_dict)

    def predict_on_batch(self, x: Any) -> Any:
        """The model's output for these examples, taken as one batch."""
        layout, arrays = self._step("predict_step")(*one_batch(x))
        return filled(layout, [np.array(x) for x in arrays])

    def _on_batch(self, name: str, batch: Any, return_dict: bool) -> Any:
        step = self._step(name)
        self.reset_metrics()
        logs = as_logs(*step(*batch))
        return logs if return_dict else self._in_order(logs)

    def _in_order(self, logs: dict[str, Any]) -> Any:
        """The loss first, then the metrics as they were given. A lone number has no list."""
        inner = [getattr(metric, "metrics", metric) for metric in self.metrics]
        names = [metric.name for metric in nest.flatten(inner)]
        names += [name for name in logs if name not in names]
        values = [logs[name] for name in names if name in logs]
        return values[0] if len(values) == 1 else values


def _is_due(epoch: int, frequency: Any) -> bool:
    return epoch % frequency == 0 if isinstance(frequency, int) else epoch in frequency
