"""Keep a widget's settings, and draw its picture again when they change."""

import inspect
import threading
from collections.abc import Callable
from typing import Any, Self

from tutorlib.engine.modes import sandbox
from tutorlib.language import tr
from tutorlib.views.draw import Picture, shorten
from tutorlib.views.parse import InputError
from tutorlib.views.shell.controls import Control
from tutorlib.views.shell.job import Job, JobRun, Ticker
from tutorlib.views.shell.labels import shown


def _parameters(function: Callable[..., Any], values: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that a function asks for by name."""
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return {name: value for name, value in values.items() if takes_all or name in parameters}


class WidgetState:
    """All of a Widget that needs no page."""

    def __init__(
        self,
        title: str,
        paint: Callable[..., Picture],
        /,
        **controls: Control | Callable[..., Control],
    ) -> None:
        self._title = title
        self.names = list(controls)
        self._paint = paint
        self._declared = controls
        self._controls: dict[str, Control] = {}
        self._settings: dict[str, Any] = {}
        self._picture: Picture | None = None
        self._error: Exception | None = None
        self.progress: JobRun | None = None
        self.ticker: Ticker | None = None
        self._listeners: list[Callable[[], None]] = []
        self.lock = threading.RLock()  # JupyterLab sends clicks on another thread than cells

    def _current(self) -> Self:
        if self._picture is None and self._error is None:
            self.set()
        return self

    @property
    def title(self) -> str:
        return shown(self._title)

    @property
    def controls(self) -> dict[str, Control]:
        return self._current()._controls

    @property
    def settings(self) -> dict[str, Any]:
        return self._current()._settings

    @property
    def error(self) -> Exception | None:
        """What stopped the latest repaint, if anything did."""
        return self._current()._error

    @property
    def last_picture(self) -> Picture | None:
        return self._current()._picture

    @property
    def picture(self) -> Picture:
        """The picture for the present settings. Raises their error, if they have one."""
        if self.error is not None:
            raise self.error
        assert self._picture is not None
        return self._picture

    @property
    def message(self) -> str:
        """The error, as the learner reads it."""
        if self.error is None or isinstance(self.error, InputError):
            return str(self.error or "")
        return shorten(f"{type(self.error).__name__}: {self.error}", 900)

    def set(self, **settings: Any) -> Self:
        """Move controls as a learner would: text for a Text, a label for a Choice, and so on."""
        if unknown := settings.keys() - self._declared.keys():
            raise TypeError(f"{self!r} has no control called {min(unknown)!r}.")
        with self.lock:
            try:
                with sandbox(seed=0):  # so the same settings give the same picture
                    values = self._read_controls(settings)
                    self._picture = self._paint(**_parameters(self._paint, values))
                self._error = None
            except Exception as error:  # raised in a callback, it would reach nobody
                self._error = error
            self._announce()
        return self

    def _announce(self) -> None:
        with self.lock:
            for listener in self._listeners:
                listener()

    def _read_controls(self, moved: dict[str, Any]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        self._settings.update(moved)
        for name, declared in self._declared.items():  # these stay on the page even after a typo
            if isinstance(declared, Control):
                self._controls[name] = declared
                self._settings.setdefault(name, declared.start)
        for name, declared in self._declared.items():
            control = declared(**_parameters(declared, values)) if callable(declared) else declared
            self._controls[name] = control
            setting = self._settings.get(name, control.start)
            if name in moved and not control.allows(setting):
                self._settings[name] = control.start
                raise InputError(
                    tr(
                        "{control} cannot be {setting!r}.",
                        control=shown(control.label),
                        setting=setting,
                    )
                )
            self._settings[name] = control.carry_over(setting)
            if isinstance(control, Job):
                values[name] = self._job_state(name, control, values, moved.get(name))
            else:
                values[name] = control.value(self._settings[name])
        return values

    def _job_state(self, name: str, job: Job, values: dict[str, Any], steps: int | None) -> Any:
        arguments = _parameters(job.generator, values)
        settings = [self._settings[argument] for argument in arguments]
        progress = self.progress
        rewound = progress and steps is not None and (steps == 0 or steps < progress.steps)
        if progress is None or rewound or progress.settings != settings:
            progress = self.progress = JobRun(job.generator(**arguments), settings)
        progress.advance_to(steps or 0)
        self._settings[name] = progress.steps
        return progress.state

    @property
    def running(self) -> bool:
        return self.ticker is not None and self.ticker.running

    def start(self) -> None:
        """Set the widget's Job running on the event loop; from the beginning, if it had ended."""
        name, job = next(item for item in self.controls.items() if isinstance(item[1], Job))
        assert isinstance(job, Job)

        def tick() -> bool:
            with self.lock:
                if ticker.running:
                    self.set(**{name: self._settings[name] + 1})
                return not (self._error or self.progress is None or self.progress.finished)

        with self.lock:
            if self.running:
                return
            if self.progress and self.progress.finished:
                self.set(**{name: 0})
            ticker = self.ticker = Ticker(tick, job.pace, self._announce)
            self._announce()

    def stop(self) -> None:
        if self.ticker:
            self.ticker.stop()

    def __repr__(self) -> str:
        return tr("<widget: {title}>", title=self.title)
