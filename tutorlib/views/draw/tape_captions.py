"""What is said at each moment of a stepped tape."""

import math
from collections.abc import Sequence

import numpy as np

from tutorlib.views.draw.words import brief, number
from tutorlib.views.snapshot.tape import OPAQUE, Link, Result, Stop, TapeSnapshot

_MOST_LISTED = 6
_MOST_ADDED = 4
_ROUNDING = 0.02  # how far from the printed answer the printed working may come out


def written(value: np.ndarray, most: int) -> str:
    return "(not numbers)" if value is OPAQUE else brief(value, most)


def _code(value: np.ndarray | None, most: int = 36) -> str:
    return "`None`" if value is None else f"`{written(value, most)}`"


def _name(result: Result) -> str:
    stop = result.stop
    if result.name:
        return f"`{result.name}`"
    if stop.kind == "scope":
        return "an unnamed result"
    if stop.results[1:]:
        return f"output {stop.results.index(result)} of `{stop.type}`"
    return "the input" if stop.kind == "watched" else f"`{stop.type}`"


def _listed(items: Sequence[str], joint: str) -> str:
    more = len(items) - _MOST_LISTED
    return joint.join([*items[:_MOST_LISTED], f"{more} more"] if more > 0 else items)


def _as_printed(value: np.ndarray | None) -> float:
    is_number = value is not None and value.ndim == 0 and value.dtype.kind == "f"
    return float(number(value)) if is_number else math.nan


def _works_out(working: float, answer: np.ndarray | None) -> bool:
    """Rounded for print, 1.004 − 1.0 = 0.004 would read as a mistake."""
    return math.isclose(working, _as_printed(answer), rel_tol=_ROUNDING)


class TapeCaptions:
    def __init__(self, tape: TapeSnapshot) -> None:
        self.tape = tape

    def at(self, phase: str, stop: Stop | None) -> str:
        if stop is not None:
            return self._forward(stop) if phase == "forward" else self._backward(stop)
        return {"start": self._start, "turn": self._turn, "answer": self._answer}[phase]()

    def _start(self) -> str:
        if not self.tape.steps:
            return (
                "**The tape holds no calculation.** It records only the ops inside its `with` "
                "block that take in a trainable variable, or a tensor given to `tape.watch`."
            )
        names = _listed(list(map(_name, self.tape.watched)), ", ")
        return f"The tape follows {names}. Press Next to replay what it recorded."

    def _forward(self, stop: Stop) -> str:
        if stop.kind == "scope":
            latest = _code(stop.results[-1].value)
            return f"**Forward.** After {stop.type} more, the latest result is {latest}."
        taken = [
            _name(link.source) if link.value is None else _code(link.value)
            for link in self._into(stop)
        ]
        given = [_code(result.value) for result in stop.results]
        return (
            f"**Forward.** `{stop.type}` takes {_listed(taken, ' and ')}, "
            f"and gives {_listed(given, ' and ')}."
        )

    def _turn(self) -> str:
        starts = self.tape.starts
        if not starts:
            verb = (
                "are not floats, so they have"
                if self.tape.targets[1:]
                else "is not a float, so it has"
            )
            return f"**Turn round.** {self._targets()} {verb} no gradient."
        if self.tape.targets[1:]:
            each = [f"{_code(start)} for {_name(target)}" for target, start in starts.items()]
            return (
                "**Turn round.** With several targets, the tape works on the sum of those that "
                f"are floats. The gradient starts as {_listed(each, ', and ')}."
            )
        (start,) = starts.values()
        several = " It is not a scalar, so the tape works on its sum." * (start.size > 1)
        return (
            f"**Turn round.** The target is {self._targets()}. Its slope against itself is 1, "
            f"so the gradient starts as {_code(start)}.{several}"
        )

    def _backward(self, stop: Stop) -> str:
        links = [link for link in self._into(stop) if link.gradient is not None]
        if stop.kind == "scope":
            if not links:
                return f"**Backward.** The route ends inside these {stop.type}."
            return f"**Backward.** The chain rule carries the gradient back through {stop.type}."
        received = [self._received(y) for y in stop.results if y.gradient is not None]
        opening = f"**Backward.** `{stop.type}` receives {_listed(received, ', and ')}"
        if not links:
            return f"{opening}, but has no gradient to pass back. The route ends here."
        passed = _listed([self._passed(link) for link in links], ", and ")
        return (
            f"{opening}. {'Its custom gradient' if stop.is_custom else 'It'} passes back {passed}."
        )

    def _received(self, result: Result) -> str:
        shares = len(self._shares(result))
        whose = f" for {_name(result)}" * (len(result.stop.results) > 1)
        return _code(result.gradient) + whose + f" (the sum of {shares} shares)" * (shares > 1)

    def _passed(self, link: Link) -> str:
        received = link.target.results[0].gradient
        works_out = _works_out(_as_printed(received) * _as_printed(link.slope), link.gradient)
        product = f"{_code(received)} × its slope {_code(link.slope)} = " * works_out
        return f"{product}{_code(link.gradient)} to {_name(link.source)}"

    def _answer(self) -> str:
        answers = _listed(list(map(self._total, self.tape.watched)), "; ")
        target = "the sum of " * (len(self.tape.targets) > 1) + self._targets()
        return f"**The answer.** The gradient of {target} is {answers}."

    def _total(self, result: Result) -> str:
        total = f"{_code(result.gradient, 100)} for {_name(result)}"
        if result.gradient is None:
            return f"{total}, since no gradient gets back to it"
        shares = self._shares(result)
        if len(shares) < 2 or result.stop.kind == "scope":  # whose inner shares are not drawn
            return total
        if len(shares) <= _MOST_ADDED and _works_out(
            sum(map(_as_printed, shares)), result.gradient
        ):
            return f"{' + '.join(map(_code, shares)).replace('+ `-', '− `')} = {total}"
        return f"{total} (the sum of {len(shares):,} shares)"

    def _targets(self) -> str:
        return _listed(list(map(_name, self.tape.targets)), " and ")

    def _into(self, stop: Stop) -> list[Link]:
        return [link for link in self.tape.links if link.target is stop]

    def _shares(self, result: Result) -> list[np.ndarray]:
        shares = [link.gradient for link in self.tape.links if link.source is result]
        return [x for x in (self.tape.starts.get(result), *shares) if x is not None]
