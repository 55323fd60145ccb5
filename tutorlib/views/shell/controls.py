"""What a widget's controls are, as plain descriptions. panel.py puts them on the page."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tutorlib.language import listed, phrase, tr
from tutorlib.views.shell.labels import as_is, shown

_STEP = phrase("Step")


class Control:
    """A control holds a `setting`, as the page shows it, and gives the picture a value."""

    def __init__(self, label: str, start: Any) -> None:
        self.label = label
        self.start = start

    def allows(self, setting: Any) -> bool:
        return True

    def value(self, setting: Any) -> Any:
        return setting

    def carry_over(self, setting: Any) -> Any:
        """The setting to use when this control replaces one that had `setting`."""
        return setting if self.allows(setting) else self.start

    def samples(self) -> list[Any]:
        """Settings that between them show what the control does."""
        raise NotImplementedError


class Slider(Control):
    """A number from low to high, whole if all the arguments are.

    With `log`, it moves by factors, and `step` is in powers of ten.
    """

    def __init__(
        self,
        label: str,
        start: float,
        low: float,
        high: float,
        step: float = 1,
        *,
        log: bool = False,
    ) -> None:
        self.whole = not log and all(isinstance(n, int) for n in (start, low, high, step))
        super().__init__(label, start if self.whole else float(start))
        self.low, self.high, self.step, self.log = min(low, start), max(high, start), step, log

    def allows(self, setting: Any) -> bool:
        return self.low <= setting <= self.high

    def value(self, setting: Any) -> float:
        return int(setting) if self.whole else float(f"{setting:.10g}")

    def carry_over(self, setting: Any) -> Any:
        return min(max(setting, self.low), self.high)

    def stops(self) -> list[float]:
        """Where a log slider can rest: at its start, and at short numbers `step` apart."""
        moves = math.floor(math.log10(self.high / self.low) / self.step + 1e-9)
        spaced = (float(f"{self.low * 10 ** (at * self.step):.2g}") for at in range(1, moves + 1))
        return sorted({self.low, self.start, self.high, *filter(self.allows, spaced)})

    def samples(self) -> list[Any]:
        middle = math.sqrt(self.low * self.high) if self.log else (self.low + self.high) / 2
        return [self.low, self.value(middle), self.high]


class Stepper(Slider):
    """Back and Next through the steps 0 to `last`. A `start` of -1 is the last step."""

    def __init__(self, last: int, start: int = 0, *, label: str = _STEP) -> None:
        super().__init__(label, last if start < 0 else min(start, last), 0, last)

    def samples(self) -> list[Any]:
        return [*range(0, int(self.high), 1 + int(self.high) // 40), self.high]


class Toggle(Control):
    """On or off."""

    def __init__(self, label: str, start: bool = False) -> None:
        super().__init__(label, start)

    def samples(self) -> list[Any]:
        return [False, True]


class _Options(Control):
    def __init__(self, label: str, options: Mapping[str, Any] | Iterable[Any]) -> None:
        super().__init__(label, None)
        if not isinstance(options, Mapping):
            options = {each if isinstance(each, str) else str(each): each for each in options}
        self.options: dict[str, Any] = dict(options)

    def _label_of(self, option: Any) -> str:
        """An option's label, given either that or its value."""
        if isinstance(option, str) and option in self.options:
            return option
        for label, value in self.options.items():
            if value is option or (type(value) is type(option) and value == option):
                return label
        raise ValueError(
            tr(
                "{control} must be one of {options}, not {given!r}.",
                control=shown(self.label),
                options=listed(self.options),
                given=option,
            )
        )


_FIRST: Any = object()


class Choice(_Options):
    """One of a list of values, or of {label: value}. Its setting is the label, in English."""

    def __init__(
        self, label: str, options: Mapping[str, Any] | Iterable[Any], start: Any = _FIRST
    ) -> None:
        super().__init__(label, options)
        self.start = next(iter(self.options)) if start is _FIRST else self._label_of(start)

    def allows(self, setting: Any) -> bool:
        return setting in self.options

    def value(self, setting: Any) -> Any:
        return self.options[setting]

    def samples(self) -> list[Any]:
        return list(self.options)


class Several(_Options):
    """Any number of the options. The picture gets a list of their values."""

    def __init__(
        self, label: str, options: Mapping[str, Any] | Iterable[Any], start: Iterable[Any] = ()
    ) -> None:
        super().__init__(label, options)
        self.start = tuple(map(self._label_of, start))

    def allows(self, setting: Any) -> bool:
        return all(label in self.options for label in setting)

    def value(self, setting: Any) -> list[Any]:
        return [value for label, value in self.options.items() if label in setting]

    def samples(self) -> list[Any]:
        return [(), *((label,) for label in self.options), tuple(self.options)]


class Buttons(Several):
    """Things to do. The picture gets the list of all presses so far, and replays or counts them.

    `reset` labels one more button, which empties the list.
    """

    def __init__(
        self,
        label: str,
        options: Mapping[str, Any] | Iterable[Any],
        start: Iterable[Any] = (),
        *,
        reset: str = "",
    ) -> None:
        super().__init__(label, options, start)
        self.reset = reset

    def value(self, setting: Any) -> list[Any]:
        return [self.options[label] for label in setting]


class Text(Control):
    """A box to type in. `parse` (see views.parse) makes its value. `examples` fill a menu."""

    def __init__(
        self,
        label: str,
        start: str,
        parse: Callable[[str], Any] = str,
        *,
        examples: Mapping[str, str] | Iterable[str] = (),
    ) -> None:
        super().__init__(label, start)
        self.parse = parse
        self.examples: dict[str, str] = (
            dict(examples)
            if isinstance(examples, Mapping)
            else {as_is(each): each for each in examples}
        )

    def value(self, setting: Any) -> Any:
        return self.parse(setting)

    def samples(self) -> list[Any]:
        return list(self.examples.values())
