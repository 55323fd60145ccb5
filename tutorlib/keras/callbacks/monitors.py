"""Callbacks that watch one number, such as "val_loss", and act on whether it improves."""

from pathlib import Path
from typing import Any

import numpy as np

from tutorlib.core.errors import failure, unsupported
from tutorlib.core.tracebacks import Public
from tutorlib.keras.callbacks.base import Callback, Logs
from tutorlib.keras.lookup import warn


class _Monitor(Callback, Public):
    def __init__(self, monitor: str, mode: str, min_delta: float, verbose: int) -> None:
        if mode not in ("auto", "min", "max"):
            warn(f"{type(self).__name__} mode '{mode}' is unknown, fallback to auto mode.")
            mode = "auto"
        self.monitor, self.mode, self.verbose = monitor, mode, verbose
        self.min_delta = abs(min_delta)
        self.best: Any = None
        self._sign = {"max": 1, "min": -1}.get(mode, 0)  # is more better, or less? 0: not yet known

    def _current(self, logs: Logs) -> Any:
        logs = logs or {}
        if self.monitor not in logs:
            advice = " A 'val_' needs validation_data or validation_split."
            warn(
                f"{type(self).__name__} is conditioned on metric `{self.monitor}` which is not "
                f"available. Available metrics are: {','.join(logs)}."
                + (advice if self.monitor.startswith("val_") else "")
            )
        return logs.get(self.monitor)

    def _beats(self, value: float, other: float | None) -> bool:
        margin = np.float32(value - self._sign * self.min_delta)
        return other is None or bool(self._sign * margin > self._sign * np.float32(other))

    def _say(self, epoch: int, news: str) -> None:
        if self.verbose:
            print(f"\nEpoch {epoch + 1}: {news}")

    def _find_direction(self) -> None:
        """With mode="auto", only the loss and the compiled metrics say which way is better."""
        name, compiled = self.monitor.removeprefix("val_"), self.model._compilation.metrics
        directions = {metric.name: metric._direction for metric in getattr(compiled, "metrics", ())}
        direction = ({"loss": "down"} | directions).get(name)
        self._sign = self._sign or {"up": 1, "down": -1}.get(direction or "", 0)
        if self._sign:
            return
        words = (
            f"{type(self).__name__} callback received monitor={self.monitor}, but Keras isn't able "
            "to automatically determine whether that metric should be maximized or minimized."
        )
        known = ", ".join(["loss", *filter(directions.get, directions)])
        advice = f"It can tell for {known}. For any other name, say mode='max' or mode='min'."
        raise failure(ValueError, words, advice)


class EarlyStopping(_Monitor):
    """Stop training once a number has gone `patience` epochs without improving.

    >>> model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
    >>> model.compile(tf.keras.optimizers.SGD(0.0), "mse")
    >>> stop = tf.keras.callbacks.EarlyStopping("loss", patience=2)
    >>> model.fit(np.ones((4, 1)), np.ones(4), epochs=9, verbose=0, callbacks=[stop]).epoch
    [0, 1, 2]
    """

    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
        start_from_epoch: int = 0,
    ) -> None:
        super().__init__(monitor, mode, min_delta, verbose)
        if patience < 0:
            raise ValueError(f"`patience` must be >= 0, got {patience}")
        self.patience, self.baseline, self.start_from_epoch = patience, baseline, start_from_epoch
        self.restore_best_weights = restore_best_weights
        self.on_train_begin()

    def on_train_begin(self, logs: Logs = None) -> None:
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best = self.best_weights = None

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._find_direction()
        current = self._current(logs)
        if current is None or epoch < self.start_from_epoch:
            return
        self.wait += 1
        if self._beats(current, self.best):
            self.best, self.best_epoch = current, epoch
            if self.restore_best_weights:
                self.best_weights = self.model.get_weights()
            if self._beats(current, self.baseline):
                self.wait = 0
        elif self.wait >= self.patience:
            self.stopped_epoch, self.model.stop_training = epoch, True

    def on_train_end(self, logs: Logs = None) -> None:
        if self.stopped_epoch and self.verbose:
            print(f"Epoch {self.stopped_epoch + 1}: early stopping")
        if self.best_weights is not None:
            if self.verbose:
                best = self.best_epoch + 1
                print(f"Restoring model weights from the end of the best epoch: {best}.")
            self.model.set_weights(self.best_weights)


class ReduceLROnPlateau(_Monitor):
    """Multiply the learning rate by `factor` whenever a number stops improving.

    >>> tf.keras.callbacks.ReduceLROnPlateau("loss", factor=0.5, patience=3).factor
    0.5
    """

    def __init__(
        self,
        monitor: str = "val_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 0,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0.0,
    ) -> None:
        super().__init__(monitor, mode, min_delta, verbose)
        if factor >= 1:
            words = "ReduceLROnPlateau does not support a factor >= 1.0."
            raise ValueError(f"{words} Received factor={factor}")
        self.factor, self.patience, self.cooldown, self.min_lr = factor, patience, cooldown, min_lr

    def on_train_begin(self, logs: Logs = None) -> None:
        self.best, self.wait, self.cooldown_counter = None, 0, 0

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._find_direction()
        rate = logs["learning_rate"] = float(self.model.optimizer.learning_rate)
        current = self._current(logs)
        if current is None:
            return
        if self.cooldown_counter:
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self._beats(current, self.best):
            self.best, self.wait = current, 0
        elif not self.cooldown_counter:
            self.wait += 1
            if self.wait >= self.patience and rate > np.float32(self.min_lr):
                rate = self.model.optimizer.learning_rate = max(rate * self.factor, self.min_lr)
                self.cooldown_counter, self.wait = self.cooldown, 0
                self._say(epoch, f"ReduceLROnPlateau reducing learning rate to {rate}.")


class ModelCheckpoint(_Monitor):
    """Save the model, or its weights, after each epoch, or only after the best so far.

    The path may hold fields, as in "epoch{epoch:02d}.weights.h5".

    >>> tf.keras.callbacks.ModelCheckpoint("best.weights.h5", save_weights_only=True).monitor
    'val_loss'
    """

    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
        save_freq: Any = "epoch",
        initial_value_threshold: float | None = None,
    ) -> None:
        super().__init__(monitor, mode, 0, verbose)
        if save_freq != "epoch":
            raise unsupported("a `save_freq` that counts batches")
        if save_weights_only and not str(filepath).endswith(".weights.h5"):
            raise ValueError(
                "When using `save_weights_only=True` in `ModelCheckpoint`, the filepath provided "
                f"must end in `.weights.h5` (Keras weights format). Received: filepath={filepath}"
            )
        if not save_weights_only and not str(filepath).endswith((".keras", ".h5")):
            raise ValueError(
                "The filepath provided must end in `.keras` (Keras model format). "
                f"Received: filepath={filepath}"
            )
        self.save_weights_only = save_weights_only
        self.filepath, self.save_best_only = str(filepath), save_best_only
        self.best = initial_value_threshold

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._find_direction()
        path = self.filepath.format(epoch=epoch + 1, **(logs or {}))
        current = self._current(logs) if self.save_best_only else None
        news = ""
        if current is not None:
            if not self._beats(current, self.best):
                self._say(epoch, f"{self.monitor} did not improve from {self.best:.5f}")
                return
            before = "None" if self.best is None else f"{self.best:.5f}"
            news, self.best = f"{self.monitor} improved from {before} to {current:.5f}, ", current
        self._say(epoch, f"{news}saving model to {path}")
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        (self.model.save_weights if self.save_weights_only else self.model.save)(path)
        self._say(epoch, f"finished saving model to {path}")
