"""Quick charts, drawn straight to SVG in a millisecond or two."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from tutorlib.language import tr
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Area, Drawing, Point, route_through
from tutorlib.views.draw.edges import beyond, point_outwards, visible_runs
from tutorlib.views.draw.images import pixels, shares
from tutorlib.views.draw.scales import Scale
from tutorlib.views.draw.style import BLUE, INK, MUTED, PAPER, RULE, series_colour
from tutorlib.views.draw.words import Words, number, text_width

MARKERS = ("circle", "square", "triangle", "diamond", "cross")
_OUTLINES = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "triangle": [(0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
}
# Pixels cannot follow the theme, so these are mid tones of SERIES, laid thinly over the paper.
_WASHES = np.array(
    [
        (66, 135, 230),
        (235, 130, 45),
        (35, 170, 155),
        (155, 110, 230),
        (225, 85, 160),
        (150, 160, 50),
    ],
    dtype=np.uint8,
)


def _mark_points(
    sheet: Drawing, spots: Sequence[Point], marker: str, radius: float, colour: str
) -> Drawing:
    r = radius
    if marker == "cross":
        strokes = f"m{-r} {-r}l{2 * r} {2 * r}m0 {-2 * r}l{-2 * r} {2 * r}"
        route = "".join(f"M{x:.1f} {y:.1f}{strokes}" for x, y in spots)
        return sheet.path(route, stroke=colour, weight=2)
    if marker == "circle":
        arcs = f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"
        route = "".join(f"M{x:.1f} {y:.1f}{arcs}" for x, y in spots)
    else:
        route = "".join(
            route_through((x + r * dx, y + r * dy) for dx, dy in _OUTLINES[marker]) + "Z"
            for x, y in spots
        )
    return sheet.path(route, fill=colour, stroke=PAPER, weight=0.8)


def _key_entry(sample: Drawing, label: str) -> Drawing:
    return layout.row(sample, layout.text(label, size=12), gap=5)


def _off_the_chart() -> Drawing:
    return _key_entry(Drawing(12, 12).arrowhead((0, 6), (12, 6), size=12), tr("off the chart"))


class Chart:
    """A pair of axes over fixed ranges, so that they hold still while a slider moves.

    `width` and `height` are those of the plotting area. Methods take data coordinates and return
    the chart. Lines are clipped at the edge. A point, bar or arrow that ends beyond it gets an
    arrowhead there, which the key explains, and nan and inf are left out. A mark with a `label`
    gets a line in the key. `x_ticks` is a list of positions or {position: text}.
    """

    def __init__(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        *,
        width: float = 270,
        height: float = 200,
        title: Words = "",
        x_label: str = "",
        y_label: str = "",
        x_ticks: Sequence[float] | dict[float, str] | None = None,
        y_ticks: Sequence[float] | dict[float, str] | None = None,
        log_y: bool = False,
    ) -> None:
        self.x = Scale(*x, 0, width, ticks=x_ticks)
        self.y = Scale(*y, height, 0, ticks=y_ticks, log=log_y)
        self.plot = Drawing(width, height)  # for marks in pixels, placed with `at`
        self._title, self._x_label, self._y_label = title, x_label, y_label
        self._key: list[Drawing] = []
        self._written: list[Area] = []
        self._overflows = False

    def at(self, x: float, y: float) -> Point:
        """The pixel of `plot` at which a data point lies."""
        return float(self.x(x)), float(self.y(y))

    def _spots(self, xs: Any, ys: Any) -> np.ndarray:
        across, down = self.x.exactly(xs).ravel(), self.y.exactly(ys).ravel()
        return np.column_stack(np.broadcast_arrays(across, down))

    def _inside(self, spots: np.ndarray, colour: str) -> np.ndarray:
        """The spots that are in the chart. The edge gets an arrowhead for each of the others."""
        spots = spots[~np.isnan(spots).any(axis=1)]
        outside = beyond(self.plot, spots)
        if outside.any():
            point_outwards(self.plot, spots[outside], colour)
            self._overflows = True
        return spots[~outside]

    def _write(
        self, x: float, y: float, words: Words, *, colour: str = INK, mono: bool = False
    ) -> None:
        """Write at a pixel, or as near as is inside the chart and clear of earlier words."""
        size, bold = (11, False) if mono else (12, True)
        width, height = text_width(words, size, mono=mono, bold=bold) + 4, size + 2
        left = min(max(x - width / 2, 0), self.plot.width - width)
        lowest = self.plot.height - height - 1
        wanted = min(max(y - height / 2, 1), lowest)
        for lines in (0, -1, 1, -2, 2, -3, 3):
            top = min(max(wanted + lines * height, 1), lowest)
            area = Area(left, top, width, height - 0.1)
            if not any(map(area.overlaps, self._written)):
                break
        self._written.append(area)
        self.plot.text(
            *area.centre, words, size=size, colour=colour, bold=bold, mono=mono, halo=True
        )

    def _explain(self, label: str, sample: Drawing) -> Self:
        if label:
            self._key.append(_key_entry(sample, label))
        return self

    def line(
        self,
        xs: Any,
        ys: Any,
        *,
        colour: str = BLUE,
        weight: float = 2,
        dashed: bool = False,
        label: str = "",
    ) -> Self:
        route = "".join(map(route_through, visible_runs(self._spots(xs, ys))))
        self.plot.path(route, stroke=colour, weight=weight, dashed=dashed)
        sample = Drawing(22, 12).line([(0, 6), (22, 6)], colour=colour, weight=2, dashed=dashed)
        return self._explain(label, sample)

    def hline(self, y: float, *, colour: str = MUTED, label: str = "") -> Self:
        return self.line(self.x.ends, y, colour=colour, weight=1.2, dashed=True, label=label)

    def vline(self, x: float, *, colour: str = MUTED, label: str = "") -> Self:
        return self.line(x, self.y.ends, colour=colour, weight=1.2, dashed=True, label=label)

    def points(
        self,
        xs: Any,
        ys: Any,
        *,
        colour: str = BLUE,
        radius: float = 4,
        marker: str = "circle",
        label: str = "",
    ) -> Self:
        """Dots. Give each class its own marker from MARKERS as well as its own colour."""
        spots = self._inside(self._spots(xs, ys), colour)
        _mark_points(self.plot, spots.tolist(), marker, radius, colour)
        return self._explain(label, _mark_points(Drawing(12, 12), [(6, 6)], marker, 4, colour))

    def bars(
        self,
        xs: Any,
        heights: Any,
        *,
        colour: str | Sequence[str] = BLUE,
        width: float = 0.7,
        numbers: bool = False,
        label: str = "",
    ) -> Self:
        """Bars from zero, `width` data units wide. `numbers` writes each height at its end."""
        xs, heights = np.asarray(xs, dtype=float), np.asarray(heights)
        colours = [colour] * len(xs) if isinstance(colour, str) else colour
        floor = self.plot.height if self.y.log else float(self.y(0))
        sides = zip(self.x(xs - width / 2), self.x(xs + width / 2), strict=True)
        for (left, right), end, value, fill in zip(
            sides, self.y(heights), heights, colours, strict=True
        ):
            if math.isnan(end):
                continue
            outline = (left, min(end, floor), right - left, abs(floor - end))
            self.plot.rect(*outline, fill=fill, tint=0.75, stroke=None, radius=1.5)
            middle = (left + right) / 2
            self._inside(np.array([[middle, end]]), INK)
            if numbers:
                self._write(middle, end + (9 if end > floor else -9), number(value), mono=True)
        sample = Drawing(12, 12).rect(
            0, 0, 12, 12, fill=[*colours, BLUE][0], tint=0.75, stroke=None
        )
        return self._explain(label, sample)

    def histogram(
        self, values: Any, *, bins: int = 40, density: bool = False, colour: str = BLUE
    ) -> Self:
        """Counts over the chart's x range, or with `density`, bars whose whole area would be 1."""
        values = np.asarray(values, dtype=float).ravel()
        counts, edges = np.histogram(values, bins, range=self.x.ends)
        step = edges[1] - edges[0]
        heights = counts / (max(1, values.size) * step) if density else counts
        return self.bars(edges[:-1] + step / 2, heights, colour=colour, width=0.92 * step)

    def arrow(
        self, start: Point, tip: Point, *, colour: str = INK, weight: float = 2, label: str = ""
    ) -> Self:
        ends = self.at(*start), self.at(*tip)
        if np.isfinite(ends).all():
            self.plot.arrow(*ends, colour=colour, weight=weight)
            self._inside(self._spots(*tip), colour)
        return self._explain(label, Drawing(22, 12).arrow((0, 6), (22, 6), colour=colour))

    def text(
        self, x: float, y: float, words: Words, *, colour: str = INK, dx: float = 0, dy: float = -12
    ) -> Self:
        """A label beside a data point, nudged by (dx, dy) pixels and kept inside the chart."""
        across, down = self.at(x, y)
        if not math.isnan(across + down):
            self._write(across + dx, down + dy, words, colour=colour)
        return self

    def mesh(self, steps: int = 50) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of a float32 grid over the chart, for `heat`, `contours` and `regions`."""
        xs, ys = (np.linspace(*scale.ends, steps, dtype=np.float32) for scale in (self.x, self.y))
        across, up = np.meshgrid(xs, ys)
        return across, up

    def _wash(self, hues: np.ndarray, strength: np.ndarray) -> Self:
        rgba = np.dstack([_WASHES[hues % len(_WASHES)], np.round(255 * strength).astype(np.uint8)])
        self.plot.place(pixels(rgba[::-1], self.plot.width, self.plot.height, smooth=True))
        return self

    def heat(self, heights: Any, *, low: float | None = None, high: float | None = None) -> Self:
        """Shade the chart by values on its `mesh`: the higher, the stronger."""
        strength = 0.55 * shares(heights, low, high)
        return self._wash(np.zeros(strength.shape, int), strength)

    def regions(self, classes: Any, confidence: Any = 1) -> Self:
        """Shade the chart by class numbers on its `mesh`, in each class's `series_colour`."""
        classes = np.asarray(classes, dtype=int)
        return self._wash(classes, np.broadcast_to(0.3 * shares(confidence, 0, 1), classes.shape))

    def contours(
        self, heights: Any, levels: int | Sequence[float] = 10, *, colour: str = MUTED
    ) -> Self:
        """Lines of equal height, from values on the chart's `mesh`."""
        from contourpy import contour_generator

        surface = np.ma.masked_invalid(np.asarray(heights, dtype=float))
        if not surface.count():
            return self
        if isinstance(levels, int):
            levels = np.linspace(surface.min(), surface.max(), levels + 2)[1:-1].tolist()
        xs = np.linspace(0, self.plot.width, surface.shape[1])
        ys = np.linspace(self.plot.height, 0, surface.shape[0])
        tracer: Any = contour_generator(xs, ys, surface, line_type="Separate")
        lines = (line for level in levels for line in tracer.lines(level))
        route = "".join(route_through(line.tolist()) for line in lines)
        self.plot.path(route, stroke=colour, weight=0.7)
        return self

    def classes(self, xs: Any, ys: Any, labels: Any, names: Sequence[str]) -> Self:
        """Points told apart by class number, in both colour and shape."""
        xs, ys, labels = map(np.asarray, (xs, ys, labels))
        for at, name in enumerate(names):
            chosen, marker = labels == at, MARKERS[at % len(MARKERS)]
            self.points(xs[chosen], ys[chosen], colour=series_colour(at), marker=marker, label=name)
        return self

    def drawing(self) -> Drawing:
        width, height = self.plot.width, self.plot.height
        x_ticks = self.x.uncrowded(self.x.ticks(width / 55), lambda text: text_width(text, 11) + 5)
        y_ticks = self.y.uncrowded(self.y.ticks(height / 40), lambda _: 12)
        spans = [(float(self.x(at)), text_width(text, 11) / 2) for at, text in x_ticks.items()]
        spans.append((width / 2, text_width(self._title, 13, bold=True) / 2))
        needed = [text_width(label, 11) for label in y_ticks.values()]
        left = 6 + max([28, *needed, *(half - at for at, half in spans)])
        right = max([8, *(at + half - width for at, half in spans)])
        top = 6 + 20 * bool(self._title) + 16 * bool(self._y_label)
        sheet = Drawing(left + width + right, top + height + 20 + 16 * bool(self._x_label))
        for value, label in x_ticks.items():
            x = left + float(self.x(value))
            sheet.line([(x, top), (x, top + height)], colour=RULE, weight=0.4 if value else 1)
            sheet.text(x, top + height + 11, label, size=11, colour=MUTED)
        for value, label in y_ticks.items():
            y = top + float(self.y(value))
            sheet.line([(left, y), (left + width, y)], colour=RULE, weight=0.4 if value else 1)
            sheet.text(left - 6, y, label, size=11, colour=MUTED, align="end")
        sheet.rect(left, top, width, height, radius=0)
        sheet.add_markup(  # an inner <svg> clips what it holds
            f'<svg x="{left:.1f}" y="{top}" width="{width:g}" height="{height:g}">'
            f"{self.plot.markup}</svg>"
        )
        if self._title:
            sheet.text(left + width / 2, 9, self._title, size=13, bold=True)
        if self._y_label:
            sheet.text(left, top - 11, f"↑ {self._y_label}", size=12, colour=MUTED, align="start")
        if self._x_label:
            corner = (left + width, top + height + 28)
            sheet.text(*corner, f"{self._x_label} →", size=12, colour=MUTED, align="end")
        entries = self._key + ([_off_the_chart()] if self._overflows else [])
        key = layout.flow(*entries, gap=10, width=sheet.width) if entries else None
        return layout.column(sheet, key, gap=4)
