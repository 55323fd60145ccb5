"""A tape, drawn one step at a time: forward with values, then backward with gradients."""

from typing import Any

from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.diagram import Arrow, Box, diagram, room_for
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import GRADIENT, MUTED, VALUE
from tutorlib.views.draw.words import Span, brief, count, shorten
from tutorlib.views.snapshot.tape import Link, Stop, TapeSnapshot

_LOOKS_LIKE = {"watched": "placeholder"}
_MOST_LISTED = 6
TALL = 700  # pixels; a taller picture would push the caption a screen away from the buttons
_WINDOW = 440


def _name(stop: Stop) -> str:
    return f"`{stop.name or stop.type}`" if stop.name or stop.kind != "watched" else "the input"


def _code(value: Any, most: int = 36) -> str:
    return "`None`" if value is None else f"`{brief(value, most)}`"


def _label(value: Any, gradient: Any, *, forward: bool = True, backward: bool = True) -> Drawing:
    """A value over its gradient. Each holds its place while it is not yet shown."""
    above = layout.pill(brief(value, 18), colour=VALUE, bold=True)
    if gradient is None:
        return layout.faded(above, forward)
    below = layout.pill(f"∇ {brief(gradient, 18)}", colour=GRADIENT, bold=True)
    return layout.column(layout.faded(above, forward), layout.faded(below, backward), gap=2)


def _window(drawing: Drawing, middle: float) -> Drawing:
    """The band of a tall drawing around one height, with a note where it has been cut."""
    lowest = drawing.height - _WINDOW
    top = max(0, min(middle - _WINDOW / 2, lowest))
    above, below = (
        layout.faded(layout.text(words, size=12, colour=MUTED), is_cut)
        for words, is_cut in (("▲ earlier steps", top > 0), ("▼ later steps", top < lowest))
    )
    return layout.column(above, drawing.band(top, _WINDOW), below, gap=4)


class TapeStory:
    """The moments of a tape: the start, each step forward, the turn, each step back, the answer."""

    def __init__(self, tape: TapeSnapshot) -> None:
        self.tape = tape
        self.moments: list[tuple[str, Stop | None]] = [("start", None)]
        self.moments += [("forward", stop) for stop in tape.steps]
        if tape.target is not None:
            reached = {link.target for link in tape.links if link.gradient is not None}
            back = [stop for stop in tape.steps if stop.gradient is not None or stop in reached]
            self.moments += [("turn", None), *(("back", stop) for stop in reversed(back))]
            self.moments.append(("answer", None))
        # Between two boxes of many steps there may be many links. One of them stands for the rest.
        self.links = list(
            {
                (link.source, link.target) if link.target.kind == "scope" else link: link
                for link in tape.links
            }.values()
        )

    def picture(self, step: int, whole: bool = True) -> Picture:
        past = self.moments[: step + 1]
        phase, now = past[-1]
        ready = {*self.tape.sources, *(stop for kind, stop in past if kind == "forward")}
        walked = {stop for kind, stop in past if kind == "back"}
        boxes = [
            Box(
                stop,
                shorten(stop.name or stop.type, 22),
                stop.type if stop.name else "",
                _LOOKS_LIKE.get(stop.kind, stop.kind),
                state="now"
                if self._in_focus(stop, phase, now)
                else ""
                if stop in ready
                else "idle",
            )
            for stop in (*self.tape.sources, *self.tape.steps)
        ]
        arrows = [
            self._arrow(link, link.source in ready, link.target in walked) for link in self.links
        ]
        senders = {link.source for link in self.links}
        for stop in self.tape.steps:
            if stop not in senders and stop.value is not None:
                end = Stop("end", "", "", None)
                boxes.append(Box(end, kind="end"))
                turned = ("turn", None) in past
                arrows.append(
                    self._arrow(Link(stop, end, stop.value, stop.gradient), stop in ready, turned)
                )
        key: list[str | Span] = [
            Span("value", VALUE, True),
            " flows forward     ",
            Span("∇ gradient", GRADIENT, True),
        ]
        legend = layout.text([*key, " flows back"], size=12, colour=MUTED)
        drawing = diagram(boxes, arrows)
        if not whole:
            focus = now or (self.tape.target if phase == "turn" else self.tape.sources[0])
            drawing = _window(drawing, drawing.anchors[focus].y)
        return Picture(layout.column(drawing, legend), self._caption(phase, now))

    def _in_focus(self, stop: Stop, phase: str, now: Stop | None) -> bool:
        if phase == "answer":
            return stop.kind in ("variable", "watched")
        return stop is (self.tape.target if phase == "turn" else now)

    def _arrow(self, link: Link, forward: bool, backward: bool) -> Arrow:
        backward = backward and link.gradient is not None
        label = _label(link.value, link.gradient, forward=forward, backward=backward)
        return Arrow(
            link.source,
            link.target,
            label,
            room_for(label),
            colour=GRADIENT if backward else VALUE if forward else MUTED,
            weight=2 if backward else 1.3,
            backwards=backward,
            state="" if forward else "idle",
        )

    def _caption(self, phase: str, stop: Stop | None) -> str:
        followed = [each for each in self.tape.sources if each.kind != "constant"]
        if stop is not None:
            return self._forward(stop) if phase == "forward" else self._backward(stop)
        if phase == "start":
            return self._start(followed)
        assert self.tape.target is not None
        target = self.tape.target
        if phase == "turn":
            if target.gradient is None:
                return f"**Turn round.** {_name(target)} is not a float, so it has no gradient."
            several = " It is not a scalar, so the tape works on its sum." * (
                target.gradient.size > 1
            )
            return (
                f"**Turn round.** The target is {_name(target)}. Its slope against itself is 1, "
                f"so the gradient starts as {_code(target.gradient)}.{several}"
            )
        answers = "; ".join(self._total(each) for each in followed[:_MOST_LISTED])
        more = "; and so on" * (len(followed) > _MOST_LISTED)
        return f"**The answer.** The gradient of {_name(target)} is {answers}{more}."

    def _start(self, followed: list[Stop]) -> str:
        if not self.tape.steps:
            return (
                "**The tape is empty.** It records only what is computed inside its `with` block "
                "from a trainable variable, or from a tensor given to `tape.watch`."
            )
        names = ", ".join(map(_name, followed[:_MOST_LISTED]))
        return f"The tape follows {names}. Press Next to replay what it recorded."

    def _forward(self, stop: Stop) -> str:
        if stop.kind == "scope":
            return f"**Forward.** After {stop.type} more, the latest result is {_code(stop.value)}."
        taken = " and ".join(_code(link.value) for link in self._into(stop)[:_MOST_LISTED])
        return f"**Forward.** `{stop.type}` takes {taken}, and gives {_code(stop.value)}."

    def _into(self, stop: Stop) -> list[Link]:
        return [link for link in self.tape.links if link.target is stop]

    def _shares(self, stop: Stop) -> list[Any]:
        links = [link for link in self.tape.links if link.source is stop]
        return [link.gradient for link in links if link.gradient is not None]

    def _backward(self, stop: Stop) -> str:
        if stop.kind == "scope":
            return f"**Backward.** The chain rule carries the gradient back through {stop.type}."
        passed = []
        for link in self._into(stop)[:_MOST_LISTED]:
            if link.gradient is not None:
                product = f"{_code(stop.gradient)} × its slope {_code(link.slope)} = "
                sent = product * (link.slope is not None) + _code(link.gradient)
                passed.append(f"{sent} to {_name(link.source)}")
        shares = len(self._shares(stop))
        added = f" (the sum of {shares} shares)" * (shares > 1)
        received = f"**Backward.** `{stop.type}` receives {_code(stop.gradient)}{added}"
        if not passed:
            return f"{received}, but has no gradient to pass back. The route ends here."
        return f"{received}. It passes back {', and '.join(passed)}."

    def _total(self, stop: Stop) -> str:
        shares = self._shares(stop)
        total = f"{_code(stop.gradient, 100)} for {_name(stop)}"
        if stop.gradient is None:
            return f"{total}, since no gradient gets back to it"
        if len(shares) < 2:
            return total
        if len(shares) <= 4 and stop.gradient.ndim == 0:
            return f"{' + '.join(map(_code, shares)).replace('+ `-', '− `')} = {total}"
        return f"{total} (the sum of {count(len(shares), 'share')})"
