"""A tensor of any rank, drawn as cells.

The last axis runs across and the one before it runs down. Earlier axes are frames around those.
"""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutorlib.language import tr
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Area, Drawing
from tutorlib.views.draw.numerals import DIGITS, is_rounded
from tutorlib.views.draw.style import BAD, FOCUS, GLOW, GOOD, INK, MUTED, RULE, WIDTH, axis_colour
from tutorlib.views.draw.words import Span, Words, number, shape_spans, text_width

Index = tuple[int, ...]


@dataclass(frozen=True)
class Mark:
    """How one cell looks."""

    colour: str | None = None  # of its outline and its wash
    tint: float = 0.16  # how strong the wash is
    strong: bool = False  # a thick outline and bold text
    dashed: bool = False
    faded: bool = False
    label: str | None = None  # written instead of the value
    badge: str = ""  # a character or two in the corner


PLAIN = Mark()
PICKED = Mark(FOCUS, 0.35, strong=True)
FADED = Mark(faded=True)
GHOST = Mark(MUTED, 0, dashed=True, faded=True)  # not really there: broadcast, or left out
WRONG = Mark(BAD, strong=True, badge="✗")
RIGHT = Mark(GOOD, strong=True, badge="✓")

Marks = Mapping[Any, Mark] | Callable[[Index], Mark | None]

_ROUNDED = object()  # the anchor of cells that hold a rounded number
_GAP = 2
_MOST_CELLS = 600
_MOST_ROWS = 12


def where(mask: Any, mark: Mark = PICKED, otherwise: Mark | None = None) -> Marks:
    """Marks for the cells where a boolean array is true."""
    chosen = np.asarray(mask)
    return lambda index: mark if chosen[index] else otherwise


def cell(label: str, mark: Mark = PLAIN, *, width: float = 0, height: float = 30) -> Drawing:
    """One cell on its own."""
    area = Drawing(width or max(height, text_width(label, 13, mono=True) + 12), height)
    _paint_cell(area, Area(0, 0, area.width, height), label, mark)
    return area


def value_cell(value: Any, mark: Mark = PLAIN, digits: int = DIGITS, **size: float) -> Drawing:
    """One element of a tensor, in a cell on its own."""
    drawn = cell(number(value, digits), mark, **size)
    return drawn.named(_ROUNDED) if is_rounded(value, digits) else drawn


def rounding_note(drawing: Drawing) -> str:
    """A last line for the caption, if any cell of the drawing holds a rounded number."""
    return f"\n{tr('Long numbers in the cells are rounded.')}" * (_ROUNDED in drawing.anchors)


def _paint_cell(sheet: Drawing, area: Area, label: str, mark: Mark) -> None:
    inset = 0.5 * mark.strong
    sheet.rect(
        *(area.x + inset, area.y + inset, area.width - 2 * inset, area.height - 2 * inset),
        fill=GLOW if mark.colour == FOCUS else mark.colour or RULE,
        tint=0 if mark.faded and not mark.colour else mark.tint,
        stroke=mark.colour or RULE,
        weight=2 if mark.strong else 0.5 if mark.faded and not mark.dashed else 1,
        dashed=mark.dashed,
    )
    if label:
        colour, size = MUTED if mark.faded else INK, 13 if area.height >= 26 else 11
        sheet.text(*area.centre, label, size=size, colour=colour, bold=mark.strong, mono=True)
    if mark.badge:
        corner = (area.x + area.width - 2, area.y + 6)
        sheet.text(*corner, mark.badge, size=9, colour=mark.colour or MUTED, bold=True, align="end")


def _visible(length: int, most: int, wanted: Iterable[int]) -> list[int | None]:
    """The positions to draw along one axis. None stands for a run that is left out."""
    if length <= most:
        return list(range(length))
    inside = (at for at in wanted if 0 <= at < length)
    by_importance = dict.fromkeys(itertools.chain(inside, (0, length - 1), range(most)))
    kept = sorted(itertools.islice(by_importance, max(1, most - 1)))
    shown: list[int | None] = []
    for before, at in itertools.pairwise([-1, *kept]):
        shown += [at] if at == before + 1 else [None, at]
    return shown if kept[-1] == length - 1 else [*shown, None]


@dataclass
class _Cells:
    """One tensor being drawn: which cells are visible, what they say, and how large they are."""

    values: Any
    marks: Callable[[Index], Mark | None]
    colours: Sequence[str]
    name: Hashable
    digits: int
    height: float
    indices: bool

    def choose(self, limits: Sequence[int], keep: Sequence[Index]) -> None:
        self.shown = [
            _visible(length, most, (index[axis] for index in keep))
            for axis, (length, most) in enumerate(zip(self.values.shape, limits, strict=True))
        ]
        positions = [[at for at in axis if at is not None] for axis in self.shown]
        self.contents = {index: self._content(index) for index in itertools.product(*positions)}
        labels = {label for label, _ in self.contents.values()}
        if self.indices and positions:
            labels.add(str(positions[-1][-1])[1:])  # an index is set in smaller type
        size = 13 if self.height >= 26 else 11
        widest = max(text_width(label, size, mono=True) for label in labels)
        self.width = max(self.height, widest + self.height / 3)

    def _content(self, index: Index) -> tuple[str, Mark]:
        mark = self.marks(index) or PLAIN
        return number(self.values[index], self.digits) if mark.label is None else mark.label, mark

    def any_rounded(self) -> bool:
        return any(
            mark.label is None and is_rounded(self.values[index], self.digits)
            for index, (_, mark) in self.contents.items()
        )

    def block(self, prefix: Index, room: float) -> Drawing:
        """Everything whose index starts with `prefix`."""
        axis = len(prefix)
        if len(self.shown) - axis <= 2:
            return self._matrix(prefix)
        colour = self.colours[axis]
        frames = []
        for at in self.shown[axis]:
            if at is None:
                frames.append(layout.text("⋯", size=18, colour=colour))
                continue
            label = layout.code(f"[{at}]", size=11, colour=colour, bold=True)
            inside = self.block((*prefix, at), room - 14)
            inside = layout.column(label if self.indices else None, inside, gap=0, align="start")
            frames.append(layout.box(inside, colour=colour, tint=0.04, pad=6))
        return layout.flow(*frames, gap=8, width=room)

    def _matrix(self, prefix: Index) -> Drawing:
        rank = len(self.shown)
        columns = self.shown[-1] if rank >= 1 else [0]
        rows = self.shown[-2] if rank >= 2 else [0]
        top = 15 if self.indices and rank >= 1 else 0
        left = 7 + 6.7 * len(str(self.values.shape[-2] - 1)) if self.indices and rank >= 2 else 0
        widths = [16 if at is None else self.width for at in columns]
        heights = [16 if at is None else self.height for at in rows]
        xs = list(itertools.accumulate((width + _GAP for width in widths), initial=left))
        ys = list(itertools.accumulate((height + _GAP for height in heights), initial=top))
        sheet = Drawing(xs[-1] - _GAP, ys[-1] - _GAP)
        for x, width, at in zip(xs, widths, columns, strict=False):
            if top and at is not None:
                sheet.text(x + width / 2, 6, str(at), size=11, colour=self.colours[-1], mono=True)
        for y, height, row in zip(ys, heights, rows, strict=False):
            if left and row is not None:
                spot = (left - 5, y + height / 2)
                sheet.text(
                    *spot, str(row), size=11, colour=self.colours[-2], mono=True, align="end"
                )
            for x, width, column in zip(xs, widths, columns, strict=False):
                area = Area(x, y, width, height)
                if row is None or column is None:
                    dots = "⋯" if row is not None else "⋮" if column is not None else "⋱"
                    sheet.text(*area.centre, dots, size=13, colour=MUTED)
                    continue
                index = (*prefix, row, column) if rank >= 2 else (column,)[:rank]
                _paint_cell(sheet, area, *self.contents[index])
                if self.name is not None:
                    sheet.anchors[self.name, index] = area
        return sheet


def _limits(shape: Index, most: int | None) -> list[int]:
    """How many positions each axis may show, so that the whole stays a modest size."""
    limits = [min(length, most or 6) for length in shape]
    if most is None and shape:
        limits[-2:] = [min(length, _MOST_ROWS) for length in shape[-2:]]
        limits[-1] = min(shape[-1], 20)
    while np.prod(limits, dtype=float) > _MOST_CELLS:
        longest = max(limits)
        limits[limits.index(longest)] -= 1
    return limits


def _axis_key(colours: Sequence[str]) -> Drawing:
    ways = [tr("frames")] * (len(colours) - 2) + ["↓", "→"][-len(colours) :]
    entries = [
        layout.text(tr("axis {axis} {way}", axis=axis, way=way), size=12, colour=colour, bold=True)
        for axis, (way, colour) in enumerate(zip(ways, colours, strict=True))
    ]
    return layout.flow(*entries, gap=12)


def tensor(
    values: Any,
    marks: Marks | None = None,
    *,
    title: Words = "",
    shape: bool = False,
    indices: bool = True,
    axes: bool = False,
    colours: Sequence[str] | None = None,
    name: Hashable = None,
    keep: Iterable[Index] = (),
    most: int | None = None,
    width: float = WIDTH,
    size: float = 30,
    digits: int = DIGITS,
) -> Drawing:
    """Draw a tensor, variable, array or nested list.

    marks: a Mark for some cells, as {index: Mark} or a function of the index.
    title, shape, axes: a heading above; the shape below; a key to the axes below.
    indices: number the rows, columns and frames.
    colours: one for each axis, where axes should keep the colours they had before an op.
    name: makes each cell an anchor `(name, index)`, and the whole an anchor `name`.
    keep: cells that must not be elided. Those in a `marks` dict are kept anyway.
    most, width: elide to this many positions an axis, and to this many pixels.
    size, digits: the height of a cell, and the significant digits in it.
    """
    if hasattr(values, "numpy"):
        values = values.numpy()
    if not hasattr(values, "shape"):
        values = np.asarray(values, dtype=object if isinstance(values, bytes) else None)
    lengths: Index = values.shape
    colours = colours or [axis_colour(axis) for axis in range(len(lengths))]
    kept = list(itertools.islice(itertools.chain(keep, () if callable(marks) else marks or ()), 50))
    if 0 in lengths:
        body = layout.box(layout.text(tr("no elements"), colour=MUTED), tint=0, dashed=True)
    else:
        mark_of = marks if callable(marks) else (marks or {}).get
        cells = _Cells(values, mark_of, colours, name, digits, size, indices)
        limits = _limits(lengths, most)
        cells.choose(limits, kept)
        fitting = int((width - 16 * len(lengths) * indices + _GAP) // (cells.width + _GAP))
        if lengths and limits[-1] > max(3, fitting):
            cells.choose([*limits[:-1], max(3, fitting)], kept)
        body = cells.block((), width)
        if cells.any_rounded():
            body.named(_ROUNDED)
    if name is not None:
        body.named(name)
    return layout.column(
        layout.code(title, size=13, bold=True) if title else None,
        body,
        layout.text([Span(f"{tr('shape')} ", MUTED), *shape_spans(lengths, colours)], size=12)
        if shape
        else None,
        _axis_key(colours) if axes and lengths else None,
        gap=6,
    )
