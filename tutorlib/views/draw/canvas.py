"""A Drawing: a piece of SVG that knows its size, and the marks that can be put on it."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple, Protocol, Self

from tutorlib.views.draw.style import INK, MUTED, PAPER, RULE
from tutorlib.views.draw.words import Span, Words, escape, spans

Point = tuple[float, float]


class Area(NamedTuple):
    """Where something was drawn, in pixels from the top left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Area") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height

    def edge_towards(self, target: Point, gap: float = 0) -> Point:
        """Where a line from the centre to `target` leaves the area."""
        x, y = self.centre
        dx, dy = target[0] - x, target[1] - y
        reach = max(abs(dx) / (self.width / 2 + gap), abs(dy) / (self.height / 2 + gap))
        return (x + dx / reach, y + dy / reach) if reach else (x, y)


class Drawable(Protocol):
    def drawing(self) -> "Drawing": ...


def _stroke(colour: str | None, weight: float, dashed: bool) -> str:
    if colour is None:
        return ""
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    return f' stroke="{escape(colour)}" stroke-width="{weight:g}"{dashes}'


def _fill(colour: str | None, tint: float) -> str:
    opacity = f' fill-opacity="{tint:.2f}"' if colour and tint < 1 else ""
    return f' fill="{escape(colour or "none")}"{opacity}'


def _tspan(span: Span) -> str:
    look = _fill(span.colour, 1) if span.colour else ""
    look += ' font-weight="700"' * bool(span.bold) + ' class="m"' * bool(span.mono)
    return f"<tspan{look}>{escape(span.text)}</tspan>" if look else escape(span.text)


class Drawing:
    """A blank area to draw on, with (0, 0) at its top left. Each method returns the drawing.

    `anchors` remembers where named things lie, and is carried along when drawings are combined.
    """

    def __init__(self, width: float = 0, height: float = 0) -> None:
        self.width = width
        self.height = height
        self.anchors: dict[Hashable, Area] = {}
        self._parts: list[str] = []

    def drawing(self) -> Self:
        return self

    @property
    def markup(self) -> str:
        return "".join(self._parts)

    def add_markup(self, markup: str) -> Self:
        """Add SVG that is already escaped."""
        self._parts.append(markup)
        return self

    def named(self, name: Hashable) -> Self:
        """Make the whole drawing an anchor, for `connect` to point at."""
        self.anchors[name] = Area(0, 0, self.width, self.height)
        return self

    def place(self, item: Drawable, x: float = 0, y: float = 0, *, opacity: float = 1) -> Self:
        """Put another drawing on this one, with its top left at (x, y)."""
        child = item.drawing()
        for name, area in child.anchors.items():
            self.anchors[name] = Area(area.x + x, area.y + y, area.width, area.height)
        faded = f' opacity="{opacity:g}"' if opacity < 1 else ""
        return self.add_markup(
            f'<g transform="translate({x:.1f} {y:.1f})"{faded}>{child.markup}</g>'
        )

    def centre(self, item: Drawable, x: float, y: float, *, opacity: float = 1) -> Self:
        """Put another drawing on this one, with its middle at (x, y)."""
        child = item.drawing()
        return self.place(child, x - child.width / 2, y - child.height / 2, opacity=opacity)

    def band(self, top: float, height: float) -> "Drawing":
        """A new drawing that shows only this much of the height, from `top` down."""
        return Drawing(self.width, height).add_markup(
            f'<svg width="{self.width:.1f}" height="{height:.1f}" '
            f'viewBox="0 {top:.1f} {self.width:.1f} {height:.1f}">{self.markup}</svg>'
        )

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        fill: str | None = None,
        tint: float = 1,
        stroke: str | None = RULE,
        weight: float = 1,
        radius: float = 4,
        dashed: bool = False,
    ) -> Self:
        return self.add_markup(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'rx="{radius:g}"{_fill(fill, tint)}{_stroke(stroke, weight, dashed)}/>'
        )

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        *,
        fill: str | None = INK,
        tint: float = 1,
        stroke: str | None = None,
        weight: float = 1,
        dashed: bool = False,
    ) -> Self:
        return self.add_markup(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"'
            f"{_fill(fill, tint)}{_stroke(stroke, weight, dashed)}/>"
        )

    def path(
        self,
        route: str,
        *,
        stroke: str | None = INK,
        weight: float = 1.5,
        dashed: bool = False,
        fill: str | None = None,
        tint: float = 1,
    ) -> Self:
        """Any outline, in SVG's path language."""
        return self.add_markup(
            f'<path d="{escape(route)}"{_fill(fill, tint)}{_stroke(stroke, weight, dashed)}/>'
        )

    def line(
        self,
        points: Iterable[Point],
        *,
        colour: str = INK,
        weight: float = 1.5,
        dashed: bool = False,
    ) -> Self:
        return self.path(route_through(points), stroke=colour, weight=weight, dashed=dashed)

    def arrowhead(self, start: Point, tip: Point, *, colour: str = MUTED, size: float = 8) -> Self:
        angle = math.atan2(tip[1] - start[1], tip[0] - start[0])
        barbs = [
            (tip[0] - size * math.cos(angle + turn), tip[1] - size * math.sin(angle + turn))
            for turn in (-0.42, 0.42)
        ]
        return self.path(route_through([tip, *barbs]) + "Z", stroke=None, fill=colour)

    def arrow(
        self,
        start: Point,
        tip: Point,
        *,
        colour: str = MUTED,
        weight: float = 1.5,
        dashed: bool = False,
    ) -> Self:
        length = math.dist(start, tip)
        if not length:
            return self
        size = min(5 + 2 * weight, length)
        share = 1 - 0.8 * size / length  # the shaft stops inside the head, so the tip stays sharp
        neck = (start[0] + (tip[0] - start[0]) * share, start[1] + (tip[1] - start[1]) * share)
        self.line([start, neck], colour=colour, weight=weight, dashed=dashed)
        return self.arrowhead(start, tip, colour=colour, size=size)

    def text(
        self,
        x: float,
        y: float,
        words: Words,
        *,
        size: float = 14,
        colour: str = INK,
        bold: bool = False,
        mono: bool = False,
        align: str = "middle",
        halo: bool = False,
    ) -> Self:
        """One line, centred on `y`. `align` says which part is at `x`: start, middle or end.

        A halo keeps the line readable on top of other marks.
        """
        look = ' font-weight="700"' * bold + ' class="m"' * mono
        if halo:
            look += f'{_stroke(PAPER, 4, False)} paint-order="stroke"'
        return self.add_markup(
            f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" '
            f'text-anchor="{escape(align)}"{_fill(colour, 1)}{look}>'
            f"{''.join(map(_tspan, spans(words)))}</text>"
        )


def route_through(points: Iterable[Point]) -> str:
    route = "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
    return route and "M" + route
