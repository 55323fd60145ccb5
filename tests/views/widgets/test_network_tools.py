"""The widgets of lesson 19."""

import pytest

from tests.views.reading import words
from tutorlib import explore


@pytest.mark.parametrize("product", [False, True])
def test_each_id_copies_its_row(product):
    widget = explore.lookup([[1.5, 2.5], [3.5, 4.5]], [0], ["yes", "no"])
    widget.set(ids="1, 1, 1", product=product)
    assert (words(widget).count("3.5"), words(widget).count("1.5")) == (4, 1)
    assert "`(3, 2)`" in widget.picture.caption
    assert "no row 2" in widget.set(ids="2").message


def test_opposite_corners_need_an_activation_and_more_than_one_unit():
    widget = explore.bending()
    assert "**4 of the 4**" in widget.picture.caption
    assert "**4 of the 4**" in widget.set(activation="tanh").picture.caption
    assert "**4 of the 4**" not in widget.set(steps=0).picture.caption
    assert (
        "**4 of the 4**" not in widget.set(activation="relu", units="1", steps=60).picture.caption
    )
    caption = widget.set(activation="none", units="16").picture.caption
    assert "**0.69**" in caption and "no border" in caption


def test_dropout_scales_up_the_survivors():
    widget = explore.dropout_mask([3.0] * 6, rate=0.25)
    dropped = words(widget).count("✗")
    assert f"**{dropped} of 6**" in widget.picture.caption
    assert words(widget).count("4.0") == 6 - dropped
    before = widget.picture.svg()
    assert widget.set(presses=("Drop again",)).picture.svg() != before
    assert "**0 of 6**" in widget.set(rate=0).picture.caption


def test_a_gradient_is_multiplied_at_every_layer():
    widget = explore.deep_chain(2, 10)
    assert "**1024" in widget.picture.caption and "exploded" in widget.picture.caption
    assert "**1024" in widget.set(activation="relu").picture.caption
    assert "vanished" in widget.set(weight=0.5).picture.caption
    assert "kept its size" in widget.set(weight=1, layers=40).picture.caption
    for weight in (0.5, 1, 1.5, 2):
        assert "vanished" in widget.set(activation="tanh", weight=weight).picture.caption


def test_clipping_keeps_the_direction_and_cutting_does_not():
    widget = explore.clipping([6, 8], 5)
    assert "3, 4" in words(widget) and words(widget).count("53°") == 2
    assert {"5, 5", "45°"} <= set(words(widget.set(by_value=True)))
    assert "nothing changes" in widget.set(limit=10).picture.caption
    assert "nothing changes" in widget.set(first=0, second=0).picture.caption
