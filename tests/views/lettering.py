"""Where each line of text lies in a picture, and what is cut off or written over."""

import re
from itertools import combinations
from xml.etree import ElementTree

from tests.language.english import english_in
from tests.views.reading import picture_of, words
from tutorlib.views import draw

_SLACK = 1.5  # pixels: widths are estimates, and letters do not fill their boxes
_GAP = 1  # pixels: words on one line that come closer than this read as one


def _tag(element):
    return element.tag.rpartition("}")[2]


def _width(text):
    def width(words, *elements):
        mono = any(each.get("class") == "m" for each in elements)
        bold = any(each.get("font-weight") for each in elements)
        return draw.text_width(words or "", float(text.get("font-size")), mono=mono, bold=bold)

    spans = sum(width(span.text, text, span) + width(span.tail, text) for span in text)
    return width(text.text, text) + spans


def _lines(element, x, y, window):
    """Each line's words, its area, and the area outside which it would be cut off."""
    for child in element:
        if _tag(child) == "g":
            shift = re.search(r"translate\((\S+?)[ ,]+(\S+?)\)", child.get("transform", ""))
            dx, dy = map(float, shift.groups()) if shift else (0, 0)
            yield from _lines(child, x + dx, y + dy, window)
        elif _tag(child) == "svg" and not child.get("viewBox"):  # a band hides text on purpose
            left, top, *size = (float(child.get(key)) for key in ("x", "y", "width", "height"))
            yield from _lines(child, x + left, y + top, draw.Area(x + left, y + top, *size))
        elif _tag(child) == "text" and (words := "".join(child.itertext())).strip():
            width, height = _width(child), 0.72 * float(child.get("font-size"))
            before = {"start": 0, "middle": width / 2, "end": width}[child.get("text-anchor")]
            left, top = x + float(child.get("x")) - before, y + float(child.get("y")) - height
            yield words, draw.Area(left + _SLACK, top, width - 2 * _SLACK, height), window


def _collide(one, other):
    (area, words), (next_area, next_words) = sorted((line[1], line[0]) for line in (one, other))
    # Code may be set in pieces that touch, but two words or numbers may not.
    if abs(area.y - next_area.y) < 3 and words[-1].isalnum() and re.match(r"-?\w", next_words):
        area = area._replace(width=area.width + 2 * _SLACK + _GAP)
    return area.overlaps(next_area)


def faults(view):
    picture = picture_of(view)
    page = draw.Area(0, 0, picture.width, picture.height)
    lines = list(_lines(ElementTree.fromstring(picture.svg()), 0, 0, page))
    found = [
        f"{words!r} is cut off"
        for words, (x, y, width, height), window in lines
        if not (window.x <= x <= window.x + window.width - width)
        or not (window.y <= y <= window.y + window.height - height)
    ]
    return found + [
        f"{one[0]!r} runs into {other[0]!r}"
        for one, other in combinations(lines, 2)
        if _collide(one, other)
    ]


def english_left(view):
    """The English in a picture, its caption and its alt text."""
    picture = picture_of(view)
    # Alt text is the caption without the marks that tell code from words, unless it was given.
    is_own_alt = picture.alt != draw.Picture(draw.Drawing(), picture.caption).alt
    text = "\n".join([*words(picture), picture.caption, picture.alt * is_own_alt])
    return english_in(re.sub(r"[A-Za-z]+Error: .*", "", text))  # TensorFlow's first line stays


def assert_legible(widget):
    assert faults(widget) == [], widget.settings
    assert widget.picture.width * 0.85 <= draw.WIDTH, f"too wide at {widget.settings}"
