"""Small drawings, and ways to put drawings together without working out coordinates."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Sequence

from tutorlib.language.wrapping import wrap
from tutorlib.views.draw.canvas import Drawable, Drawing
from tutorlib.views.draw.style import INK, MUTED, PAPER, RULE, WIDTH
from tutorlib.views.draw.typesetting import closed_up
from tutorlib.views.draw.words import SHAPE, Words, text_width

Item = Drawable | str | None  # a string is drawn as text, and None is left out
_SHARE = {"start": 0.0, "middle": 0.5, "end": 1.0}


def _drawn(item: Item) -> Drawing:
    return Drawing() if item is None else text(item) if isinstance(item, str) else item.drawing()


def _all_drawn(items: Iterable[Item]) -> list[Drawing]:
    return [_drawn(item) for item in items if item is not None]


def text(
    words: Words, *, size: float = 14, colour: str = INK, bold: bool = False, mono: bool = False
) -> Drawing:
    """One line of text: a string, or a list of strings and Spans."""
    line = Drawing(text_width(words, size, mono=mono, bold=bold), size * 1.4)
    return line.text(
        0, line.height / 2, words, size=size, colour=colour, bold=bold, mono=mono, align="start"
    )


def code(words: Words, *, size: float = 14, colour: str = INK, bold: bool = False) -> Drawing:
    """One line of code."""
    return text(words, size=size, colour=colour, bold=bold, mono=True)


def note(sentences: str, *, width: float = WIDTH, size: float = 13, colour: str = MUTED) -> Drawing:
    """Quiet text, wrapped to a width."""

    def measure(line: str) -> float:
        return text_width(line, size)

    paragraph = closed_up(sentences.replace("\n", " "))
    glued = SHAPE.sub(lambda shape: shape[0].replace(" ", "\xa0"), paragraph)
    lines = []
    for line in wrap(glued, width, measure=measure):
        while len(line) > 1 and measure(line) > width:  # one word that is wider than the note
            fitting = bisect(range(2, len(line)), width, key=lambda end: measure(line[:end])) + 1
            lines.append(line[:fitting])
            line = line[fitting:]
        lines.append(line)
    lines = [line.replace("\xa0", " ") for line in lines]
    return column(*(text(line, size=size, colour=colour) for line in lines), gap=0, align="start")


def box(
    item: Item,
    *,
    colour: str = RULE,
    tint: float = 0.1,
    pad: float = 8,
    weight: float = 1,
    dashed: bool = False,
    radius: float = 6,
) -> Drawing:
    """A rounded frame around something."""
    inside = _drawn(item)
    frame = Drawing(inside.width + 2 * pad, inside.height + 2 * pad)
    frame.rect(
        *(0, 0, frame.width, frame.height),
        fill=colour,
        tint=tint,
        stroke=colour,
        weight=weight,
        dashed=dashed,
        radius=radius,
    )
    return frame.place(inside, pad, pad)


def pill(words: Words, *, colour: str = MUTED, size: float = 12, bold: bool = False) -> Drawing:
    """A small solid label, which hides whatever lies under it."""
    label = Drawing(text_width(words, size, mono=True) + 12, size + 7)
    outline = (0, 0, label.width, label.height)
    label.rect(*outline, fill=PAPER, stroke=None, radius=6)
    label.rect(*outline, fill=colour, tint=0.08, stroke=colour, radius=6)
    middle = (label.width / 2, label.height / 2)
    return label.text(*middle, words, size=size, colour=colour, bold=bold, mono=True)


def arrow(label: Words = "", *, down: bool = False, colour: str = MUTED) -> Drawing:
    """An arrow to stand between two drawings in a row (or, pointing down, in a column)."""
    words = code(label, size=12, colour=colour)
    if down:
        area = Drawing(2 * words.width + 24, 32)
        area.arrow((area.width / 2, 0), (area.width / 2, 32), colour=colour)
        return area.place(words, area.width / 2 + 12, 6)
    area = Drawing(max(36, words.width + 8), 44)
    return area.arrow((0, 22), (area.width, 22), colour=colour).centre(words, area.width / 2, 9)


def grid(
    rows: Sequence[Sequence[Item]],
    *,
    gap: float = 16,
    row_gap: float | None = None,
    align: str = "middle",
    valign: str = "middle",
) -> Drawing:
    """A table of drawings. `align` and `valign` are start, middle or end."""
    row_gap = gap if row_gap is None else row_gap
    table = [[_drawn(item) for item in items] for items in rows if items]
    if not table:
        return Drawing()
    widths = [
        max(items[at].width for items in table if at < len(items))
        for at in range(max(map(len, table)))
    ]
    whole = Drawing(sum(widths) + gap * (len(widths) - 1), -row_gap)
    for items in table:
        x, y, height = 0.0, whole.height + row_gap, max(item.height for item in items)
        for item, width in zip(items, widths, strict=False):
            spare_x, spare_y = width - item.width, height - item.height
            whole.place(item, x + spare_x * _SHARE[align], y + spare_y * _SHARE[valign])
            x += width + gap
        whole.height = y + height
    return whole


def row(*items: Item, gap: float = 16, align: str = "middle") -> Drawing:
    """Side by side. `align` is start (tops level), middle or end."""
    return grid([_all_drawn(items)], gap=gap, valign=align)


def column(*items: Item, gap: float = 10, align: str = "middle") -> Drawing:
    """One above another. `align` is start (left edges level), middle or end."""
    return grid([[item] for item in _all_drawn(items)], gap=gap, align=align)


def flow(*items: Item, gap: float = 16, width: float = WIDTH, align: str = "middle") -> Drawing:
    """Side by side, going on to a new line when the width is used up."""
    lines: list[list[Drawing]] = []
    used = float("inf")
    for item in _all_drawn(items):
        if used + item.width > width:
            lines.append([])
            used = 0
        lines[-1].append(item)
        used += item.width + gap
    return column(*(row(*line, gap=gap, align=align) for line in lines), gap=gap, align="start")


def titled(title: Words, item: Item, *, colour: str = INK, mono: bool = False) -> Drawing:
    """Something under a heading."""
    return column(text(title, size=13, colour=colour, bold=True, mono=mono), item, gap=4)


def faded(item: Item, opacity: float = 0.3) -> Drawing:
    """Something pushed into the background. At opacity 0 it only holds its place."""
    inside = _drawn(item)
    area = Drawing(inside.width, inside.height)
    return area.place(inside, opacity=opacity) if opacity else area


def connect(
    drawing: Drawing,
    pairs: Iterable[tuple[Hashable, Hashable]],
    *,
    colour: str = MUTED,
    weight: float = 1.5,
    dashed: bool = False,
) -> Drawing:
    """Draw arrows between anchors. One that is not in the picture (an elided cell) is skipped."""
    for source, target in pairs:
        if source in drawing.anchors and target in drawing.anchors:
            start, end = drawing.anchors[source], drawing.anchors[target]
            ends = start.edge_towards(end.centre, 1), end.edge_towards(start.centre, 2)
            drawing.arrow(*ends, colour=colour, weight=weight, dashed=dashed)
    return drawing
