"""A chart hides nothing without a word, and keeps its labels apart."""

import re

import numpy as np
import pytest

from tests.views.lettering import faults
from tests.views.reading import words
from tutorlib.views import draw
from tutorlib.views.widgets._figures import apart, hundredths


def unit_chart(**look):
    return draw.Chart((0, 1), (0, 1), width=100, height=100, **look)


def test_the_lettering_check_sees_both_faults():
    sheet = draw.Drawing(100, 40).text(50, 10, "one").text(55, 12, "two").text(50, 30, "three")
    assert faults(sheet) == ["'one' runs into 'two'"]
    assert faults(draw.row("2981.0", "2981.0", gap=0)) and not faults(draw.row("1", "2", gap=3))
    chart = unit_chart()
    chart.plot.text(99, 50, "edge")
    assert faults(chart) == ["'edge' is cut off"]
    assert faults(draw.column("fits", draw.Drawing(9, 9).text(0, 5, "w" * 9))) != []


@pytest.mark.parametrize(
    "mark",
    [
        lambda chart, y: chart.points(0.5, y),
        lambda chart, y: chart.bars([0.5], [y]),
        lambda chart, y: chart.arrow((0.5, 0.5), (0.5, y)),
    ],
)
@pytest.mark.parametrize(
    ("y", "off"), [(0, False), (1, False), (1.1, True), (-3, True), (1e300, True)]
)
def test_what_leaves_the_chart_is_pointed_out(mark, y, off):
    assert ("off the chart" in words(mark(unit_chart(), y))) is off


@pytest.mark.parametrize("far", [50, 1e4, 1e9])
def test_a_line_to_a_far_point_keeps_its_direction(far):
    route = unit_chart().line([0, 3 * far], [0, far]).plot.markup.split('"')[1]
    x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", route))
    assert (x0, y0) == (0, 100)
    assert (y0 - y1) / (x1 - x0) == pytest.approx(1 / 3, abs=1e-3)


def test_ticks_differ_and_keep_apart_on_any_range():
    random = np.random.default_rng(0)
    for _ in range(150):
        low = random.choice([0, 1, -1]) * 10 ** random.uniform(-8, 12)
        span = draw.extent([low, low + max(abs(low), 1e-9) * 10 ** random.uniform(-15, 2)])
        chart = draw.Chart(span, span, width=random.uniform(120, 400), title="w" * 20)
        labels = list(chart.x.ticks(5).values())
        assert len(set(labels)) == len(labels), span
        assert faults(chart) == [], span


def test_labels_at_one_place_make_room_for_each_other():
    chart = unit_chart().text(1, 1, "first").text(1, 1, "second").text(1, 1, "third")
    assert faults(chart) == []
    assert faults(unit_chart().bars([0.3, 0.5, 0.7], [0.123] * 3, numbers=True)) == []


def test_a_figure_is_never_rounded_onto_a_number_that_it_is_not():
    assert (apart(10.012492, 10), apart(10, 10), apart(0.99996, 1)) == ("10.01", "10", "0.99996")
    values = (0, 0.5, 0.0003, 0.999234, 1, -1e-9)
    assert [hundredths(x, 1) for x in values] == [
        "0.00",
        "0.50",
        "0.0003",
        "0.999",
        "1.00",
        "-1e-9",
    ]
