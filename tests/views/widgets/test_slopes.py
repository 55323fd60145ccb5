"""The widgets of lessons 14 and 15: secant, slope_curve, hillside and chain."""

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore, tf


@pytest.mark.parametrize(("nudge", "slope"), [(2, "8"), (0.1, "6.1"), (0.001, "6.001")])
def test_the_secant_closes_in_on_the_tangent(nudge, slope):
    widget = explore.secant("t**2", at=3).set(nudge=nudge)
    assert f"= **{slope}**. The tangent's slope is **6**" in widget.picture.caption
    assert f"run {nudge}" in words(widget)


def test_the_secant_follows_the_curve_and_the_point():
    caption = explore.secant().set(function="x**3", at=2, nudge=1).picture.caption
    assert "19 ÷ 1 = **19**" in caption and "**12**" in caption


def test_only_a_corner_has_no_tangent():
    corner = explore.secant("abs(x - 1)", at=1)
    assert "no single slope" in corner.picture.caption
    assert "tangent's slope is **1**" in corner.set(at=2).picture.caption
    assert "tangent's slope is **0**" in explore.secant("900 * x**2", at=0).picture.caption


def test_a_point_off_the_curve_gets_a_message():
    assert "At x = -1, the value" in explore.secant("sqrt(x)", at=-1).message
    assert "At x = 0, the slope" in explore.secant("sqrt(x)", at=0).message
    assert "smaller nudge" in explore.secant("sqrt(2 - x)", at=1).message
    assert "`z` has no value here. Use x" in explore.secant("x + z").message


@pytest.mark.parametrize(
    ("at", "said"),
    [
        (1, "**2**: going right, the curve climbs"),
        (2, "**0**"),
        (3, "**-2**: going right, the curve falls"),
    ],
)
def test_the_slope_of_a_hump(at, said):
    assert said in explore.slope_curve().set(function="4*x - x**2", at=at).picture.caption


@pytest.mark.parametrize(("facing", "slope"), [(0, 3), (90, 4), (53, 5), (180, -3), (233, -5)])
def test_the_slope_in_a_direction(facing, slope):
    assert f"that way is **{slope}**" in explore.hillside().set(facing=facing).picture.caption


def test_the_gradient_stays_hidden_until_asked_for():
    widget = explore.hillside(gradient=False)
    assert "gradient" not in widget.picture.caption + "".join(words(widget))
    assert "**[3, 4]**. It points at 53°" in widget.set(reveal=True).picture.caption
    assert "**[-3, -4]**. It points at 233°" in widget.set(x=2, y=1).picture.caption
    assert "level in every direction" in widget.set(x=0, y=0).picture.caption
    assert "**[1, 2]**" in widget.set(function="x + 2*y").picture.caption


def test_a_python_function_names_the_axes_and_may_ignore_an_input():
    widget = explore.hillside(lambda sugar, salt: tf.square(sugar), at=(2, 1))
    assert "**[4, 0]**" in widget.picture.caption
    assert "sugar →" in words(widget)


def test_a_broken_route_is_never_drawn_as_level_ground():
    widget = explore.hillside(lambda x, y: x + np.square(y.numpy()))
    assert "The gradient for `y` is `None`" in widget.message


def test_a_function_of_the_wrong_size_is_refused():
    with pytest.raises(TypeError, match="This one has 1"):
        explore.hillside(lambda x: x)


def test_slopes_multiply_along_a_chain():
    widget = explore.chain()
    assert "6 × 5 = **30**" in widget.picture.caption
    assert "5 × 30 = **150**" in widget.set(steps="5*x; x**2").picture.caption
    assert "5 × 30 = **150**" in widget.set(steps="５＊ｘ；ｘ＊＊２；").picture.caption
    assert "5 × -10 = **-50**" in widget.set(at=-1).picture.caption
    assert "0.05 down" in words(widget)
    assert "at most 4 steps" in widget.set(steps="x;x;x;x;x").message
