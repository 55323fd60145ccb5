"""Callbacks that do the same thing at every epoch or batch."""

import csv
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tutorlib.core.errors import failure
from tutorlib.keras.callbacks.base import Callback, Logs
from tutorlib.keras.lookup import refuse


class LambdaCallback(Callback):
    """A callback made from functions, each named for its moment.

    >>> model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
    >>> model.compile(loss="mse")
    >>> count = tf.keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: print(epoch))
    >>> _ = model.fit(np.ones((4, 1)), np.ones(4), epochs=2, verbose=0, callbacks=[count])
    0
    1
    """

    def __init__(
        self, on_epoch_begin: Any = None, on_epoch_end: Any = None, **functions: Any
    ) -> None:
        functions |= {"on_epoch_begin": on_epoch_begin, "on_epoch_end": on_epoch_end}
        vars(self).update({name: x for name, x in functions.items() if x is not None})


class LearningRateScheduler(Callback):
    """Set the learning rate before each epoch, to `schedule(epoch, rate)`.

    >>> model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
    >>> model.compile(tf.keras.optimizers.SGD(0.5), "mse")
    >>> halve = tf.keras.callbacks.LearningRateScheduler(lambda epoch, rate: rate / 2)
    >>> history = model.fit(np.ones((4, 1)), np.ones(4), epochs=2, verbose=0, callbacks=[halve])
    >>> history.history["learning_rate"]
    [0.25, 0.125]
    """

    def __init__(self, schedule: Callable[..., Any], verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        try:
            rate = self.schedule(epoch, float(self.model.optimizer.learning_rate))
        except TypeError:  # a schedule may take the epoch alone
            rate = self.schedule(epoch)
        if not isinstance(rate, float | np.floating):
            words = "The output of the `schedule` function should be a float."
            raise failure(ValueError, f"{words} Got: {rate}", "Return float(rate).")
        self.model.optimizer.learning_rate = rate
        if self.verbose:
            print(f"\nEpoch {epoch + 1}: LearningRateScheduler setting learning rate to {rate}.")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs["learning_rate"] = float(self.model.optimizer.learning_rate)


class TerminateOnNaN(Callback):
    """Stop training as soon as the loss is nan or infinite.

    >>> isinstance(tf.keras.callbacks.TerminateOnNaN(), tf.keras.callbacks.Callback)
    True
    """

    def on_batch_end(self, batch: int, logs: Logs = None) -> None:
        if not math.isfinite((logs or {}).get("loss", 0.0)):
            print(f"Batch {batch}: Invalid loss, terminating training")
            self.model.stop_training = True


class CSVLogger(Callback):
    """Write a row of a table for each epoch, with its loss and metrics.

    >>> tf.keras.callbacks.CSVLogger("training.csv").append
    False
    """

    def __init__(self, filename: Any, separator: str = ",", append: bool = False) -> None:
        self.filename, self.sep, self.append = str(filename), separator, append
        self.keys: list[str] = []

    def on_train_begin(self, logs: Logs = None) -> None:
        self.keys = []
        Path(self.filename).open("ab" if self.append else "wb").close()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        logs = logs or {}
        if not self.keys:
            self.keys = sorted(logs)
            if not any(name.startswith("val_") for name in logs):  # a later epoch may validate
                self.keys += [f"val_{name}" for name in self.keys]
        with Path(self.filename).open("a", encoding="utf-8", newline="") as file:
            table = csv.writer(file, delimiter=self.sep)
            if file.tell() == 0:
                table.writerow(["epoch", *self.keys])
            table.writerow([epoch, *(logs.get(name, "NA") for name in self.keys)])


class TensorBoard(Callback):
    """Write the layers and each epoch's results for TensorBoard, in log_dir/train and /validation.

    >>> tf.keras.callbacks.TensorBoard("logs", histogram_freq=1).log_dir
    'logs'
    """

    def __init__(
        self,
        log_dir: Any = "logs",
        histogram_freq: int = 0,
        write_graph: bool = True,
        *,
        update_freq: Any = "epoch",
        **others: Any,
    ) -> None:
        from tutorlib.summary import default_writer  # its library is slow to load

        refuse("TensorBoard", update_freq=update_freq != "epoch")
        refuse("TensorBoard", **{name: value or None for name, value in others.items()})
        self.log_dir, self.histogram_freq = str(log_dir), histogram_freq
        self.write_graph, self.summary = write_graph, default_writer
        self._writers: dict[str, Any] = {}

    def set_model(self, model: Any) -> None:
        self.model, self._fitting, self._drawn = model, False, not self.write_graph
        self._draw()

    def on_train_begin(self, logs: Logs = None) -> None:
        self._fitting = True

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._draw()
        rate = {"learning_rate": self.model.optimizer.learning_rate}
        for name, value in (rate | (logs or {})).items():
            with self._writing("validation" if name.startswith("val_") else "train"):
                self.summary.scalar(f"epoch_{name.removeprefix('val_')}", value, epoch)
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            with self._writing("train"):
                for weight in self.model.weights:
                    self.summary.histogram(f"{weight.path}/histogram", weight, epoch)

    def on_test_end(self, logs: Logs = None) -> None:
        step = int(getattr(self.model.optimizer, "iterations", 0))
        for name, value in (logs or {}).items():
            with self._writing("validation"):
                self.summary.scalar(f"evaluation_{name}_vs_iterations", value, step)
        if not self._fitting:
            self.on_train_end()

    def on_train_end(self, logs: Logs = None) -> None:
        while self._writers:
            self._writers.popitem()[1].close()

    on_predict_end = on_train_end

    def _writing(self, folder: str) -> Any:
        if folder not in self._writers:
            self._writers[folder] = self.summary.create_file_writer(Path(self.log_dir, folder))
        return self._writers[folder].as_default()

    def _draw(self) -> None:
        """Write a node for each layer, once the model is wired. A subclassed one never is."""
        if self._drawn or self.model._wiring is None:
            return
        from tensorboardX.proto.graph_pb2 import GraphDef

        sources: dict[Any, list[str]] = {}
        for call in self.model._wiring.nodes:
            names = [x.node.operation.name for x in call.inputs]
            sources.setdefault(call.operation, []).extend(names)
        nodes = [{"name": x.name, "op": type(x).__name__, "input": sources[x]} for x in sources]
        with self._writing("train"):
            self._drawn = self.summary.graph(GraphDef(node=nodes))
