import re

import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib.views import draw
from tutorlib.views.draw import style

HOSTILE = '"><script>alert(1)</script>&\x00'


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (np.float32(0.1), "0.1"),
        (6.0, "6.0"),
        (-0.0, "-0.0"),
        (1234.56, "1234.6"),
        (0.99999, "0.99999"),
        (0.9999999, "1.0"),
        (13.25, "13.25"),
        (2 / 3, "0.667"),
        (1e-7, "1e-7"),
        (3e20, "3e20"),
        (np.nan, "nan"),
        (np.int64(2**63 - 1), "9223372036854775807"),
        (np.True_, "True"),
        (1 - 2j, "1-2j"),
        (b"pear", "b'pear'"),
    ],
)
def test_number(value, written):
    assert draw.number(value) == written


def test_brief_falls_back_to_the_shape():
    assert draw.brief([[1, 2], [3, 4]]) == "[[1 2] [3 4]]"
    assert draw.brief(np.zeros((50, 2))) == "(50, 2) values"


def test_text_stays_text():
    chart = draw.Chart((0, 1), (0, 1), title=HOSTILE).line([0], [0], label=HOSTILE)
    picture = draw.Picture(draw.row(HOSTILE, draw.tensor([HOSTILE]), chart), f"`{HOSTILE}`")
    assert words(picture)[0].startswith('"><script>')
    assert not elements(picture, "script")
    assert "<script" not in picture.html() + picture.inline_svg()


@pytest.mark.parametrize("dark", [False, True])
def test_every_text_colour_stands_out_from_the_paper(dark):
    def luminance(name):
        rgb = np.frombuffer(bytes.fromhex(style._PALETTE[name][dark][1:]), np.uint8) / 255
        linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    for name in style._PALETTE.keys() - {"paper", "rule", "glow"}:
        low, high = sorted(map(luminance, (name, "paper")))
        assert high / low >= 4.5, name


def test_anchors_follow_their_drawings():
    first, second = draw.Drawing(10, 10).named("a"), draw.Drawing(20, 30).named("b")
    whole = draw.box(draw.row(first, None, second, gap=5), pad=2)
    assert whole.anchors == {"a": (2, 12, 10, 10), "b": (17, 2, 20, 30)}
    assert len(elements(draw.connect(whole, [("a", "b"), ("a", "elided")]), "path")) == 2


def test_flow_wraps():
    wrapped = draw.flow(*[draw.Drawing(40, 10)] * 5, gap=10, width=100)
    assert (wrapped.width, wrapped.height) == (90, 50)


@pytest.mark.parametrize("shape", [(), (3,), (2, 3), (2, 1, 3), (2, 2, 1, 2), (2, 1, 2, 1, 2)])
def test_a_small_tensor_shows_every_value_in_order(shape):
    values = 100 + np.arange(np.prod(shape, dtype=int)).reshape(shape)
    assert words(draw.tensor(values, indices=False)) == [str(n) for n in values.ravel()]


@pytest.mark.parametrize("shape", [(10**6,), (999, 999), (60000, 28, 28), (9,) * 6, (2,) * 20])
def test_a_large_tensor_is_elided_to_fit(shape):
    drawn = draw.tensor(np.broadcast_to(0.125, shape), name="t")
    assert 2 < len(drawn.anchors) <= 601
    assert drawn.width <= draw.WIDTH


def test_a_marked_cell_is_never_elided():
    values = np.arange(10_000).reshape(100, 100)
    assert {"5071", "✗"} <= set(words(draw.tensor(values, {(50, 71): draw.WRONG})))


def test_an_axis_keeps_its_colour():
    texts = elements(draw.tensor(np.full((2, 2, 2), 9), axes=True), "text")
    fills = {"".join(text.itertext()): text.get("fill") for text in texts}
    assert fills["[1]"] == fills["axis 0 frames"] == draw.axis_colour(0)
    assert fills["axis 2 →"] == draw.axis_colour(2)


def test_a_chart_places_data():
    assert draw.Chart((0, 10), (-1, 1), width=100, height=50).at(5, 1) == (50, 0)
    assert draw.Chart((0, 1), (1, 100), height=50, log_y=True).at(0, 10) == (0, 25)
    assert words(draw.Chart((0, 1), (0, 0.3), x_ticks=[])) == [
        "0",
        "0.05",
        "0.1",
        "0.15",
        "0.2",
        "0.25",
        "0.3",
    ]


def test_a_chart_survives_divergence():
    wild = [1, np.nan, 1e300, -np.inf, 2]
    chart = draw.Chart((0, 4), draw.extent([1, np.inf, 2]))
    chart.line(range(5), wild).points(range(5), wild).bars(range(5), wild).histogram(wild)
    chart.arrow((0, 0), (np.nan, 1)).text(np.inf, 0, "lost")
    chart.heat(np.full((4, 4), np.nan)).contours(np.full((4, 4), np.inf))
    assert not re.search(r"nan|inf", re.sub(r'href="[^"]*"', "", draw.Picture(chart).svg()))


def test_contours_circle_the_bottom_of_a_bowl():
    chart = draw.Chart((-2, 2), (-1, 3), width=100, height=100)
    x, y = chart.mesh()
    route = chart.contours(x**2 + y**2, [0.25]).plot.markup.split('"')[1]
    points = np.array(re.findall(r"([\d.]+) ([\d.]+)", route), dtype=float)
    np.testing.assert_allclose(np.hypot(*(points - chart.at(0, 0)).T), 12.5, atol=0.3)


@pytest.mark.parametrize("shape", ["(4, 3)", "(None, 28, 28)", "(3, ?, -1)"])
def test_a_shape_is_never_split_across_lines(shape):
    for caption in (f"It is {shape}.", f"It is `{shape}`.", f"**It is {shape}.**"):
        assert f'<span style="white-space:nowrap">{shape}</span>' in draw.prose(caption)
    for width in range(110, 200, 7):
        note = draw.note(f"The result has shape {shape} now", width=width)
        assert any(shape in line for line in words(draw.Picture(note)))
