"""The widgets of lesson 16: descent and line_fit."""

import math

import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore, tf


@pytest.mark.parametrize(
    ("rate", "verdict"),
    [
        (0.01, "Going downhill"),
        (0.1, "Settled"),
        (0.5, "Settled"),
        (0.98, "Zigzagging"),
        (1, "Bouncing"),
        (1.1, "Diverging"),
    ],
)
def test_the_rate_decides_how_it_ends(rate, verdict):
    assert f"**{verdict}" in explore.descent().set(rate=rate).picture.caption


def test_each_step_subtracts_rate_times_slope():
    widget = explore.descent()
    assert "At the start: w = 6, the loss is **16**" in widget.set(step=0).picture.caption
    assert "After 1 step: w = 5.2," in widget.set(step=1).picture.caption
    assert "w = -2.8," in widget.set(start="-4").picture.caption


def test_the_view_draws_back_only_for_steps_that_leave_it():
    widget = explore.descent(rate=1.3)
    assert "-40" not in words(widget.set(step=0))
    assert "-40" in words(widget.set(step=30))


def test_overflow_is_drawn_and_named():
    widget = explore.descent("w**4 + b**4", start=(6, 1), rate=2)
    assert "**Diverged.**" in widget.picture.caption
    assert not any("nan" in path.get("d") for path in elements(widget, "path"))


def test_the_start_decides_which_valley():
    widget = explore.descent()
    widget.set(function=widget.controls["function"].examples["several valleys"])
    ends = [widget.set(start=start).picture.caption for start in ("6", "3", "-4")]
    places = [float(end.split("w ≈ ")[1].split(",")[0]) for end in ends]
    np.testing.assert_allclose(places, [5.3, 1.8, -2], atol=0.1)


def test_a_second_variable_turns_the_curve_into_a_map():
    widget = explore.descent().set(function="(w - 1)**2 + (b - 3)**2", rate=0.5)
    assert "w = 1, b = 3," in widget.picture.caption
    assert "↑ b" in words(widget)


def own_loss_ends_at_the_mean(library):
    names = {"tf": library, "data": library.constant([1.0, 2.0, 6.0])}
    loss = eval("lambda middle: tf.reduce_mean(tf.square(data - middle))", names)
    assert "middle = 3, the loss is **4.67**" in explore.descent(loss, rate=0.3).picture.caption


def test_the_learners_own_loss():
    own_loss_ends_at_the_mean(tf)


@pytest.mark.tensorflow
def test_a_loss_written_in_real_tensorflow():
    import tensorflow

    own_loss_ends_at_the_mean(tensorflow)


@pytest.mark.parametrize(
    ("loss", "said"),
    [
        (lambda w: w * tf.ones(3), "one number, not a tensor of shape `(3,)`"),
        (lambda w: None, "lack a `return`"),
        (lambda w: float(w) ** 2, "The gradient for `w` is `None`"),
    ],
)
def test_a_faulty_loss_gets_a_message(loss, said):
    assert said in explore.descent(loss).message


def test_the_line_ends_at_the_least_squares_fit():
    widget = explore.line_fit([0, 1, 2], [1, 3, 5], steps=300)
    assert "w = 0, b = 0, the loss is **11.7**" in widget.set(step=0).picture.caption
    assert "w = 2, b = 1," in widget.set(step=300).picture.caption.replace("≈", "=")


def test_the_line_diverges_just_past_its_limit():
    widget = explore.line_fit().set(step=100)
    assert "w ≈ 2, b ≈ 3.1, the loss is **0.14**" in widget.set(rate=0.14).picture.caption
    assert "**Diverging.**" in widget.set(rate=0.16).picture.caption
    assert "**Diverged.**" in widget.set(rate=1).picture.caption


def test_data_of_unequal_lengths_is_refused():
    with pytest.raises(ValueError, match="same length"):
        explore.line_fit([1, 2, 3], [1, 2])


def test_a_loss_that_is_partly_hidden_from_the_tape_is_refused():
    widget = explore.descent(lambda w: math.sin(w) + w * w, start=1)
    assert "slope of 2 for `w`, but a nudge finds 2.54" in str(widget.error)


@pytest.mark.parametrize("start", [0, 0.001, 1, -250])
@pytest.mark.parametrize(
    "loss",
    [
        lambda w: tf.abs(w),
        lambda w: w**3,
        lambda w: 3 * w,
        lambda w: tf.sin(300 * w),
        lambda w: 1e9 + w * w,
        lambda w: w * w if w > 0 else -w,
        lambda w: w * w + tf.random.normal([]),
    ],
)
def test_an_awkward_but_honest_loss_is_not_refused(loss, start):
    assert explore.descent(loss, start=start, steps=2).error is None


def test_ground_with_no_floor_is_shown_around_the_start():
    drawn = words(explore.descent(lambda x, y: x * x - y * y, start=(2, 0.01)).set(step=0))
    assert "2" in drawn and "400" not in drawn


def test_two_numbers_cannot_start_a_loss_of_one():
    with pytest.raises(ValueError, match="an argument of its own"):
        explore.descent(lambda v: tf.reduce_sum(v * v), start=(3, 4))
