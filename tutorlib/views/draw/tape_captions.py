"""What is said at each moment of a stepped tape."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tutorlib.language import listed, phrase, sentences, tr, trn
from tutorlib.views.draw.words import brief, joined, number
from tutorlib.views.snapshot.tape import OPAQUE, Link, Result, Stop, TapeSnapshot

_MOST_LISTED = 6
_MOST_ADDED = 4
_ROUNDING = 0.02  # how far from the printed answer the printed working may come out


def written(value: np.ndarray, most: int) -> str:
    return tr("(not numbers)") if value is OPAQUE else brief(value, most)


def _code(value: np.ndarray | None, most: int = 36) -> str:
    return "`None`" if value is None else f"`{written(value, most)}`"


def _name(result: Result) -> str:
    stop = result.stop
    if result.name:
        return f"`{result.name}`"
    if stop.kind == "scope":
        return tr("an unnamed result")
    if stop.results[1:]:
        return tr("output {number} of `{op}`", number=stop.results.index(result), op=stop.type)
    return tr("the input") if stop.kind == "watched" else f"`{stop.type}`"


def _clauses(items: Iterable[str]) -> str:
    return tr(", and ", context="between the clauses of a list").join(items)


def _listed(items: Sequence[str], join: Callable[[Iterable[str]], str] = joined) -> str:
    if (more := len(items) - _MOST_LISTED) > 0:
        items = [*items[:_MOST_LISTED], tr("{count} more", count=more)]
    return join(items) if items else ""


def _whose(gradient: str, result: Result) -> str:
    return tr("{gradient} for {name}", gradient=gradient, name=_name(result))


def _summed(gradient: str, shares: int) -> str:
    return tr("{gradient} (the sum of {count:,} shares)", gradient=gradient, count=shares)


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
            return tr(
                "**The tape holds no calculation.** It records only the ops inside its `with` "
                "block that take in a trainable variable, or a tensor given to `tape.watch`."
            )
        names = _listed(list(map(_name, self.tape.watched)), listed)
        return tr("The tape follows {names}. Press Next to replay what it recorded.", names=names)

    def _forward(self, stop: Stop) -> str:
        if stop.kind == "scope":
            latest = _code(stop.results[-1].value)
            return tr(
                "**Forward.** After {steps} more, the latest result is {value}.",
                steps=stop.type,
                value=latest,
            )
        taken = [
            _name(link.source) if link.value is None else _code(link.value)
            for link in self._into(stop)
        ]
        given = [_code(result.value) for result in stop.results]
        return tr(
            "**Forward.** `{op}` takes {inputs}, and gives {outputs}.",
            op=stop.type,
            inputs=_listed(taken),
            outputs=_listed(given),
        )

    def _turn(self) -> str:
        starts = self.tape.starts
        if not starts:
            return trn(
                "**Turn round.** {targets} is not a float, so it has no gradient.",
                "**Turn round.** {targets} are not floats, so they have no gradient.",
                len(self.tape.targets),
                targets=self._targets(),
            )
        if self.tape.targets[1:]:
            each = [_whose(_code(start), target) for target, start in starts.items()]
            return tr(
                "**Turn round.** With several targets, the tape works on the sum of those that "
                "are floats. The gradient starts as {gradients}.",
                gradients=_listed(each, _clauses),
            )
        (start,) = starts.values()
        return sentences(
            tr(
                "**Turn round.** The target is {target}. Its slope against itself is 1, "
                "so the gradient starts as {gradient}.",
                target=self._targets(),
                gradient=_code(start),
            ),
            tr("It is not a scalar, so the tape works on its sum.") * (start.size > 1),
        )

    def _backward(self, stop: Stop) -> str:
        links = [link for link in self._into(stop) if link.gradient is not None]
        if stop.kind == "scope":
            if not links:
                return tr("**Backward.** The route ends inside these {steps}.", steps=stop.type)
            return tr(
                "**Backward.** The chain rule carries the gradient back through {steps}.",
                steps=stop.type,
            )
        received = [self._received(y) for y in stop.results if y.gradient is not None]
        if not links:
            message = phrase(
                "**Backward.** `{op}` receives {received}, but has no gradient to pass back. "
                "The route ends here."
            )
        elif stop.is_custom:
            message = phrase(
                "**Backward.** `{op}` receives {received}. "
                "Its custom gradient passes back {passed}."
            )
        else:
            message = phrase("**Backward.** `{op}` receives {received}. It passes back {passed}.")
        passed = _listed([self._passed(link) for link in links], _clauses)
        return tr(message, op=stop.type, received=_listed(received, _clauses), passed=passed)

    def _received(self, result: Result) -> str:
        gradient, shares = _code(result.gradient), len(self._shares(result))
        if result.stop.results[1:]:
            gradient = _whose(gradient, result)
        return _summed(gradient, shares) if shares > 1 else gradient

    def _passed(self, link: Link) -> str:
        received, gradient = link.target.results[0].gradient, _code(link.gradient)
        if _works_out(_as_printed(received) * _as_printed(link.slope), link.gradient):
            gradient = tr(
                "{received} × its slope {slope} = {product}",
                received=_code(received),
                slope=_code(link.slope),
                product=gradient,
            )
        return tr("{gradient} to {source}", gradient=gradient, source=_name(link.source))

    def _answer(self) -> str:
        semicolon = tr("; ", context="between the clauses of a list")
        answers = _listed(list(map(self._total, self.tape.watched)), semicolon.join)
        if self.tape.targets[1:]:
            message = phrase("**The answer.** The gradient of the sum of {targets} is {gradients}.")
        else:
            message = phrase("**The answer.** The gradient of {targets} is {gradients}.")
        return tr(message, targets=self._targets(), gradients=answers)

    def _total(self, result: Result) -> str:
        if result.gradient is None:
            return tr("`None` for {name}, since no gradient gets back to it", name=_name(result))
        total, shares = _code(result.gradient, 100), self._shares(result)
        if len(shares) < 2 or result.stop.kind == "scope":  # whose inner shares are not drawn
            return _whose(total, result)
        if len(shares) <= _MOST_ADDED and _works_out(
            sum(map(_as_printed, shares)), result.gradient
        ):
            working = " + ".join(map(_code, shares)).replace("+ `-", "− `")
            return _whose(f"{working} = {total}", result)
        return _summed(_whose(total, result), len(shares))

    def _targets(self) -> str:
        return _listed(list(map(_name, self.tape.targets)))

    def _into(self, stop: Stop) -> list[Link]:
        return [link for link in self.tape.links if link.target is stop]

    def _shares(self, result: Result) -> list[np.ndarray]:
        shares = [link.gradient for link in self.tape.links if link.source is result]
        return [x for x in (self.tape.starts.get(result), *shares) if x is not None]
