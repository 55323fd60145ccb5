"""The moments at which a callback is called, and the two callbacks that are always there."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.errors import failure
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.keras.callbacks.progbar import Progbar

Logs = dict[str, Any] | None


def as_logs(results: Logs) -> dict[str, Any]:
    """Results as a callback gets them: in the order of their names, and as floats if possible."""
    logs: dict[str, Any] = {}
    for name, value in sorted((results or {}).items()):
        if isinstance(value, dict):
            logs |= as_logs(value)
        elif hasattr(value, "dtype") or isinstance(value, int):
            array = np.asarray(value)
            logs[name] = array if array.ndim or array.dtype.hasobject else float(array)
        else:
            logs[name] = value
    return logs


class Callback:
    """Code to run during training. Subclass it, and write the methods for the moments you want.

    `logs` holds the loss and the metrics so far, and `self.model` is the model.

    >>> class Stop(tf.keras.callbacks.Callback):
    ...     def on_epoch_end(self, epoch, logs=None):
    ...         self.model.stop_training = epoch == 1
    >>> model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
    >>> model.compile(loss="mse")
    >>> model.fit(np.ones((4, 1)), np.ones(4), epochs=9, verbose=0, callbacks=[Stop()]).epoch
    [0, 1]
    """

    model: Any = None
    params: Any = None

    def set_model(self, model: Any) -> None:
        self.model = model

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def on_train_begin(self, logs: Logs = None) -> None: ...
    def on_train_end(self, logs: Logs = None) -> None: ...
    def on_test_begin(self, logs: Logs = None) -> None: ...
    def on_test_end(self, logs: Logs = None) -> None: ...
    def on_predict_begin(self, logs: Logs = None) -> None: ...
    def on_predict_end(self, logs: Logs = None) -> None: ...
    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None: ...
    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None: ...
    def on_batch_begin(self, batch: int, logs: Logs = None) -> None: ...
    def on_batch_end(self, batch: int, logs: Logs = None) -> None: ...
    def on_test_batch_begin(self, batch: int, logs: Logs = None) -> None: ...
    def on_test_batch_end(self, batch: int, logs: Logs = None) -> None: ...
    def on_predict_batch_begin(self, batch: int, logs: Logs = None) -> None: ...
    def on_predict_batch_end(self, batch: int, logs: Logs = None) -> None: ...

    def on_train_batch_begin(self, batch: int, logs: Logs = None) -> None:
        self.on_batch_begin(batch, logs=logs)

    def on_train_batch_end(self, batch: int, logs: Logs = None) -> None:
        self.on_batch_end(batch, logs=logs)


class History(Callback, metaclass=PrintsAsTensorFlow, home="keras.src.callbacks.history"):
    """What `fit` returns. Its `history` lists the loss and each metric, epoch by epoch.

    >>> tf.keras.callbacks.History().history
    {}
    """

    def __init__(self) -> None:
        self.history: dict[str, list[Any]] = {}
        self.epoch: list[int] = []

    def on_train_begin(self, logs: Logs = None) -> None:
        self.epoch, self.model.history = [], self

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self.epoch.append(epoch)
        for name, value in (logs or {}).items():
            self.history.setdefault(name, []).append(value)


class ProgbarLogger(Callback):
    """Draws the progress bar. With verbose=2 it prints only one line for each epoch."""

    _fitting = False

    def _start(self, logs: Logs = None) -> None:
        verbose = self.params["verbose"]
        self._bar = Progbar(self.params["steps"], verbose=1 if verbose == "auto" else verbose)
        self._seen = 0

    def _advance(self, batch: int, logs: Logs = None) -> None:
        self._seen = batch + 1
        self._bar.show(self._seen, logs or {}, finished=False)

    def _finish(self, logs: Logs = None) -> None:
        if self._bar.target is None:  # now the length of the data is known
            self._bar.target = self.params["steps"] = self._seen
        self._bar.show(self._bar.target, logs or {}, finished=True)

    def on_train_begin(self, logs: Logs = None) -> None:
        self._fitting = True

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        self._start()
        if self.params["verbose"] and self.params["epochs"] > 1:
            print(f"Epoch {epoch + 1}/{self.params['epochs']}", flush=True)

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._finish(logs)

    def on_test_begin(self, logs: Logs = None) -> None:
        if not self._fitting:
            self._start()

    def on_test_batch_end(self, batch: int, logs: Logs = None) -> None:
        if not self._fitting:
            self._advance(batch, logs)

    def on_test_end(self, logs: Logs = None) -> None:
        if not self._fitting:
            self._finish(logs)

    def on_predict_batch_end(self, batch: int, logs: Logs = None) -> None:
        self._advance(batch)

    on_train_batch_end, on_predict_begin, on_predict_end = _advance, _start, _finish


class CallbackList:
    """The callbacks of one call of `fit`, `evaluate` or `predict`."""

    def __init__(self, callbacks: Any, model: Any, history: bool = False, **params: Any) -> None:
        self._all = [] if callbacks is None else nest.flatten(callbacks)
        for callback in self._all:
            if not isinstance(callback, Callback):
                words = f"'{type(callback).__name__}' object has no attribute 'set_model'"
                advice = "Each callback must be a Callback, made with brackets: [EarlyStopping()]."
                raise failure(AttributeError, words, advice)
        if history and not any(isinstance(callback, History) for callback in self._all):
            self._all.append(History())
        if params["verbose"] and not any(isinstance(x, ProgbarLogger) for x in self._all):
            self._all.append(ProgbarLogger())
        for callback in self._all:
            callback.set_model(model)
            callback.set_params(dict(params))

    def listeners(self, moment: str) -> list[Callable[..., Any]]:
        """The methods that do something at this moment. For a batch there are usually none."""
        names = {moment, moment.replace("on_train_batch", "on_batch")}
        return [getattr(x, moment) for x in self._all if any(_writes(x, name) for name in names)]

    def call(self, moment: str, *args: Any) -> None:
        for callback in self._all:
            getattr(callback, moment)(*args)


def _writes(callback: Callback, method: str) -> bool:
    return getattr(getattr(callback, method), "__func__", None) is not getattr(Callback, method)
