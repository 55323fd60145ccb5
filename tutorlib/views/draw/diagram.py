"""Boxes joined by arrows: what graphs, session runs and tapes are all drawn as."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from tutorlib.language import tr
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Area, Drawing, route_through
from tutorlib.views.draw.dot import Route, Size, arrange
from tutorlib.views.draw.style import FOCUS, GLOW, INK, MUTED, OLIVE, ORANGE, PAPER, PURPLE, TEAL
from tutorlib.views.draw.words import text_width

_COLOURS = {"constant": MUTED, "placeholder": TEAL, "variable": ORANGE, "op": INK, "scope": PURPLE}
_DIM = 0.3


@dataclass(frozen=True)
class Box:
    """`kind` is constant, placeholder, variable, op, scope, or "end" for where an arrow stops."""

    key: Hashable
    title: str = ""
    detail: str = ""
    kind: str = "op"
    tag: str = ""  # a third line, such as a device
    frames: tuple[str, ...] = ()  # the headings of the frames around it, outermost first
    state: str = ""  # "now" is highlighted, "idle" is grey, "hidden" only holds its place
    badge: str = ""  # a word on its top edge

    @property
    def size(self) -> Size:
        if self.kind == "end":
            return 6, 6
        small = max(text_width(line, 11, mono=True) for line in (self.detail, self.tag))
        width = max(34, text_width(self.title, 13, bold=True), small) + 18
        return math.ceil(width), 26 + 13 * bool(self.detail) + 13 * bool(self.tag)


@dataclass(frozen=True)
class Arrow:
    source: Hashable
    target: Hashable
    label: Drawing | None = None
    room: Size = (0, 0)  # kept for the label, so that the layout holds still while labels change
    colour: str = MUTED
    weight: float = 1.3
    dashed: bool = False
    backwards: bool = False
    faint: bool = False  # drawn straight and unlabelled, so that it takes up no room
    state: str = ""


def room_for(*labels: Drawing | None) -> Size:
    """The space that holds any one of these labels."""
    sizes = [(label.width + 6, label.height) for label in labels if label and label.width]
    return (
        (math.ceil(max(w for w, _ in sizes)), math.ceil(max(h for _, h in sizes)))
        if sizes
        else (0, 0)
    )


def diagram(
    boxes: Sequence[Box], arrows: Sequence[Arrow], *, direction: str | None = None
) -> Drawing:
    """Lay out and draw. Each box becomes an anchor. Only a change of sizes lays it out again."""
    if not boxes:
        return layout.box(layout.text(tr("no nodes yet"), colour=MUTED), tint=0, dashed=True)
    position = {box.key: at for at, box in enumerate(boxes)}
    headings = list(dict.fromkeys(heading for box in boxes for heading in box.frames))
    placement = arrange(
        tuple((box.size, tuple(map(headings.index, box.frames))) for box in boxes),
        tuple((position[a.source], position[a.target], _room(a), not a.faint) for a in arrows),
        tuple((math.ceil(text_width(each, 12, bold=True)), 10) for each in headings),
        direction,
    )
    sheet = Drawing(placement.width, placement.height)
    for area in placement.frames.values():
        sheet.rect(*area, fill=PURPLE, tint=0.05, stroke=PURPLE, weight=0.7, radius=10)
    routed = [
        pair for pair in zip(arrows, placement.routes, strict=True) if pair[0].state != "hidden"
    ]
    for arrow, route in routed:
        opacity = 0.15 if route.straight else _DIM if arrow.state == "idle" else 1
        sheet.place(_arrow(arrow, route), opacity=opacity)
    for frame, area in placement.frames.items():
        corner, heading = (area.x + 8, area.y + 11), headings[frame[-1]]
        sheet.text(*corner, heading, size=12, colour=PURPLE, bold=True, align="start", halo=True)
    for box, area in zip(boxes, placement.boxes, strict=True):
        if box.state != "hidden":
            sheet.place(_box(box).named(box.key), area.x, area.y)
    for arrow, route in routed:
        if arrow.label and route.label:
            sheet.centre(arrow.label, *route.label, opacity=_DIM if arrow.state == "idle" else 1)
    return sheet


def _room(arrow: Arrow) -> Size:
    return arrow.room if any(arrow.room) else room_for(arrow.label)


def _arrow(arrow: Arrow, route: Route) -> Drawing:
    start, *rest = route.curve
    curve = route_through([start]) + "C" + " ".join(f"{x:.1f} {y:.1f}" for x, y in rest)
    if arrow.backwards:
        curve += "L{:.1f} {:.1f}".format(*route.tip)
    line = Drawing().path(curve, stroke=arrow.colour, weight=arrow.weight, dashed=arrow.dashed)
    neck, tip = (rest[0], start) if arrow.backwards else (rest[-1], route.tip)
    return line.arrowhead(neck, tip, colour=arrow.colour, size=7 + arrow.weight)


def _box(box: Box) -> Drawing:
    sheet = Drawing(*box.size)
    if box.kind == "end":
        return sheet
    area, idle = Area(0, 0, *box.size), box.state == "idle"
    colour = MUTED if idle else _COLOURS[box.kind]
    radius = {"op": 14, "scope": 8}.get(box.kind, 3)
    if box.kind == "scope":  # a stack of cards
        sheet.rect(3, 3, area.width, area.height, fill=PAPER, stroke=colour, radius=radius)
    sheet.rect(*area, fill=PAPER, stroke=None, radius=radius)
    now = box.state == "now"
    sheet.rect(
        *area,
        fill=GLOW if now else colour,
        tint=0.35 if now else 0 if idle else 0.04 if box.kind == "op" else 0.1,
        stroke=FOCUS if now else colour,
        weight=2.5 if now else 0.4 if idle else 1.2,
        radius=radius,
        dashed=box.kind == "placeholder",
    )
    if box.kind == "variable":  # a double outline: it has something inside
        sheet.rect(3, 3, area.width - 6, area.height - 6, stroke=colour, weight=0.6, radius=1)
    words, middle = Drawing(), area.width / 2
    words.text(middle, 13, box.title, size=13, bold=not idle)
    lines = [(box.detail, INK if now else MUTED), (box.tag, OLIVE)]
    for at, (line, shade) in enumerate(each for each in lines if each[0]):
        words.text(middle, 27 + 13 * at, line, size=11, colour=shade, mono=True)
    sheet.place(words, opacity=0.55 if idle else 1)
    if box.badge:
        badge = layout.pill(box.badge, colour=FOCUS, size=9, bold=True)
        sheet.centre(badge, area.width - 6, -3)  # at the corner, clear of the arrows
    return sheet
