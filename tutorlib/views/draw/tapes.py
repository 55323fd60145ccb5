"""A tape, drawn one step at a time: forward with values, then backward with gradients."""

from collections import defaultdict
from collections.abc import Sequence

from tutorlib.language import tr, trn
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.diagram import Arrow, Box, diagram, room_for
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import GRADIENT, MUTED, VALUE
from tutorlib.views.draw.tape_captions import TapeCaptions, written
from tutorlib.views.draw.words import Span, shorten
from tutorlib.views.snapshot.tape import Link, Stop, TapeSnapshot

_LOOKS_LIKE = {"watched": "placeholder"}
_MOST_SIDE_BY_SIDE = 3  # more arrows than this between two boxes are drawn as one
TALL = 700  # pixels; a taller picture would push the caption a screen away from the buttons
_WINDOW = 440


def _label(links: Sequence[Link], *, forward: bool, backward: bool) -> Drawing:
    """A value over its gradient. Each holds its place while it is not yet shown."""
    link = links[0]
    if links[1:]:
        value = trn("{count:,} tensor", "{count:,} tensors", len(links))
        gradient = tr("for each", context="tensors on an arrow that get a gradient")
        if (passed := sum(each.gradient is not None for each in links)) < len(links):
            gradient = tr(
                "for {count}", context="tensors on an arrow that get a gradient", count=passed
            )
    else:
        value = tr("looked up") if link.value is None else written(link.value, 18)
        gradient = "" if link.gradient is None else written(link.gradient, 18)
    above = layout.faded(layout.pill(value, colour=VALUE, bold=True), forward)
    if all(each.gradient is None for each in links):
        return above
    below = layout.pill(f"∇ {gradient}", colour=GRADIENT, bold=True)
    return layout.column(above, layout.faded(below, backward), gap=2)


def _keyed(words: str, colour: str) -> list[Span]:
    """Words whose **bold** part has the colour that they explain."""
    return [
        Span(part, colour, True) if at % 2 else Span(part)
        for at, part in enumerate(words.split("**"))
    ]


def _box(stop: Stop, state: str) -> Box:
    results = stop.results[-1:] if stop.kind == "scope" else stop.results
    name = ", ".join(each.name or "…" for each in results) * any(each.name for each in results)
    kind = _LOOKS_LIKE.get(stop.kind, stop.kind)
    return Box(stop, shorten(name or stop.type, 22), stop.type if name else "", kind, state=state)


def _bundles(links: Sequence[Link]) -> list[list[Link]]:
    """The links that each arrow stands for."""
    between = defaultdict(list)
    for link in links:
        between[link.source.stop, link.target].append(link)
    bundles = []
    for (_, target), group in between.items():
        most = 1 if target.kind == "scope" else _MOST_SIDE_BY_SIDE
        bundles += [group] if len(group) > most else [[link] for link in group]
    return bundles


def _window(drawing: Drawing, middle: float) -> Drawing:
    """The band of a tall drawing around one height, with a note where it has been cut."""
    lowest = drawing.height - _WINDOW
    top = max(0, min(middle - _WINDOW / 2, lowest))
    above, below = (
        layout.faded(layout.text(words, size=12, colour=MUTED), is_cut)
        for words, is_cut in ((tr("▲ earlier steps"), top > 0), (tr("▼ later steps"), top < lowest))
    )
    return layout.column(above, drawing.band(top, _WINDOW), below, gap=4)


class TapeStory:
    """The moments of a tape: the start, each step forward, the turn, each step back, the answer."""

    def __init__(self, tape: TapeSnapshot) -> None:
        self.tape, self.captions = tape, TapeCaptions(tape)
        self.moments: list[tuple[str, Stop | None]] = [("start", None)]
        self.moments += [("forward", stop) for stop in tape.steps]
        if tape.targets:
            back = [s for s in tape.steps if any(y.gradient is not None for y in s.results)]
            self.moments += [("turn", None), *(("back", stop) for stop in reversed(back))]
            self.moments.append(("answer", None))
        self.ends = {stop: Stop("end", "") for stop in tape.steps}
        self.bundles = _bundles([*tape.links, *self._loose_ends()])

    def _loose_ends(self) -> list[Link]:
        """An arrow that leads nowhere for each target, and for each result that nothing uses."""
        used = {link.source for link in self.tape.links}
        senders = {result.stop for result in used}
        loose = [y for stop in self.tape.steps if stop.kind == "op" for y in stop.results]
        loose += [s.results[-1] for s in self.tape.steps if s.kind == "scope" and s not in senders]
        loose = [*(result for result in loose if result not in used), *self.tape.targets]
        return [
            Link(result, self.ends[result.stop], result.value, self.tape.starts.get(result))
            for result in dict.fromkeys(loose)
        ]

    def picture(self, step: int, whole: bool = True) -> Picture:
        past = self.moments[: step + 1]
        phase, now = past[-1]
        ready = {*self.tape.sources, *(stop for kind, stop in past if kind == "forward")}
        walked = {stop for kind, stop in past if kind == "back"}
        if ("turn", None) in past:
            walked.update(self.ends.values())
        focus = self._focus(phase, now)
        boxes = [
            _box(stop, "now" if stop in focus else "" if stop in ready else "idle")
            for stop in (*self.tape.sources, *self.tape.steps)
        ]
        reached = dict.fromkeys(links[0].target for links in self.bundles)
        boxes += [Box(stop, kind="end") for stop in reached if stop.kind == "end"]
        arrows = [
            _arrow(links, links[0].source.stop in ready, links[0].target in walked)
            for links in self.bundles
        ]
        key = [
            *_keyed(tr("**value** flows forward"), VALUE),
            Span(" " * 5),
            *_keyed(tr("**∇ gradient** flows back"), GRADIENT),
        ]
        legend = layout.text(key, size=12, colour=MUTED)
        drawing = diagram(boxes, arrows)
        if not whole:
            drawing = _window(drawing, drawing.anchors[(focus or self.tape.sources)[0]].y)
        return Picture(layout.column(drawing, legend), self.captions.at(phase, now))

    def _focus(self, phase: str, now: Stop | None) -> list[Stop]:
        if now is not None:
            return [now]
        results = {"turn": self.tape.targets, "answer": self.tape.watched}.get(phase, [])
        return [y.stop for y in results if y.stop.results]


def _arrow(links: Sequence[Link], forward: bool, backward: bool) -> Arrow:
    backward = backward and any(link.gradient is not None for link in links)
    label = _label(links, forward=forward, backward=backward)
    return Arrow(
        links[0].source.stop,
        links[0].target,
        label,
        room_for(label),
        colour=GRADIENT if backward else VALUE if forward else MUTED,
        weight=2 if backward else 1.3,
        backwards=backward,
        state="" if forward else "idle",
    )
