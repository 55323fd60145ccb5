"""The loops over batches: `fit`, `evaluate` and `predict`."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.keras.callbacks.base import CallbackList, History, as_logs
from tutorlib.keras.training.batches import (
    Batches,
    as_tensors,
    count_examples,
    split_off,
    weights_by_class,
)
from tutorlib.keras.training.objective import Objective
from tutorlib.keras.utils import unpack_x_y_sample_weight

_STOPS = {"train": "stop_training", "test": "stop_evaluating", "predict": "stop_predicting"}


class Trainer(Objective):
    history: History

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
        values = [logs[name] for name in names if name in logs]
        return values[0] if len(values) == 1 else values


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
