import re

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore, tf
from tutorlib.views.showing import view_of
from tutorlib.views.snapshot.tape import Recording


def captions(widget):
    return [
        widget.set(step=step).picture.caption for step in range(widget.controls["step"].high + 1)
    ]


def test_forward_then_backward():
    widget = explore.tape_steps()
    told = captions(widget)
    assert told[1] == "**Forward.** `Mul` takes `2.0` and `3.0`, and gives `6.0`."
    assert "`1.0` × its slope `14.0` = `14.0` to `guess`" in told[5]
    assert "`42.0` for `w`; `14.0` for `b`" in told[-1]
    assert "∇ 42.0" in words(widget)
    assert not {"49.0", "∇ 42.0"} & set(words(widget.set(step=2)))


def test_the_tape_is_not_used_up_and_can_be_shown_once_it_is():
    x = tf.Variable(3.0, name="x")
    with tf.GradientTape() as tape:
        y = x * x
    assert "`3.0` + `3.0` = `6.0` for `x`" in captions(view_of(tape))[-1]
    assert float(tape.gradient(y, x)) == 6
    x.assign(100.0)
    assert "`6.0` for `x`" in captions(view_of(tape))[-1]


def test_gradients_are_those_of_the_tape():
    rng = np.random.default_rng(0)
    w, b = tf.Variable(rng.normal(size=(3, 2))), tf.Variable(rng.normal(size=2))
    with tf.GradientTape() as tape:
        left, right = tf.unstack(tf.gather(w, [0, 0, 2]) + b, axis=1)
        loss = tf.reduce_mean(left * right) + tf.reduce_sum(w * w)
    drawn = {x.name: x.gradient for x in Recording(tape, locals()).walk([loss]).watched}
    for name, gradient in tape.gradient(loss, {"w": w, "b": b}).items():
        np.testing.assert_allclose(drawn[name], tf.convert_to_tensor(gradient))


def test_a_broken_path():
    x = tf.constant(2.5)
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = tf.stop_gradient(x) * 2
    told = captions(explore.tape_steps(tape, y, names={"x": x}))
    assert "The route ends here" in told[-2] and "`None` for `x`" in told[-1]


def test_an_empty_tape_says_why():
    with tf.GradientTape() as tape:
        tf.constant(2.0) * 3
    assert "tape.watch" in view_of(tape).picture.caption


def test_a_long_tape_is_gathered_into_a_few_boxes():
    x = tf.Variable(1.0, name="x")
    with tf.GradientTape() as tape:
        sum([x] * 1000)
    widget = explore.tape_steps(tape, step=-1)
    assert widget.controls["step"].high < 70 and "`1000.0` for `x`" in widget.picture.caption


def test_a_target_that_is_not_on_the_tape_is_refused():
    x = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        y = x * 2
    with pytest.raises(ValueError, match="not on this tape"):
        explore.tape_steps(tape, y + 1)


def test_a_tall_tape_is_seen_through_a_window_that_follows_the_step():
    y = x = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        for _ in range(12):
            y = tf.sin(y) * 2
    widget = explore.tape_steps(tape, names={"x": x})
    tops = []
    for step in (0, 8, 16, 25, 40, 50):
        picture = widget.set(step=step).picture
        assert picture.height < 600
        tops.append(float(re.findall(r'viewBox="0 (\S+)', picture.svg())[-1]))
    assert tops[0] == tops[5] == 0 < tops[1] < tops[2] < tops[3] > tops[4]
    assert widget.set(whole=True).picture.height > 1500
    assert "whole" not in explore.tape_steps().controls


def test_each_output_of_an_op_has_its_own_gradient():
    v = tf.Variable([2.0, 5.0])
    with tf.GradientTape() as tape:
        p, q = tf.unstack(v)
        y = p * q * q
    told = captions(explore.tape_steps(tape, y, names=locals()))
    assert told[1].endswith("and gives `2.0` and `5.0`.")
    assert "`25.0` to `p`" in told[-3] and "`10.0` to `q`" in told[-3]
    assert "receives `25.0` for `p`, and `20.0` for `q` (the sum of 2 shares)" in told[-2]


def test_a_watched_result_is_one_box_and_has_its_gradient():
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        a = x * x
        tape.watch(a)
        y = 5 * a
    widget = explore.tape_steps(tape, y, names=locals(), step=-1)
    assert widget.picture.caption.endswith("`30.0` for `x`; `5.0` for `a`.")
    assert words(widget).count("a") == 1


def test_a_lookup_passes_its_gradient_back_to_the_variable():
    table = tf.Variable([1.0, 2.0, 3.0])
    with tf.GradientTape() as tape:
        rows = tf.gather(table, [0, 2])
    widget = explore.tape_steps(tape, rows, names=locals())
    assert captions(widget)[-2].endswith("It passes back `[1.0 0.0 1.0]` to `table`.")
    assert "∇ [1.0 0.0 1.0]" in words(widget)


def test_no_working_is_shown_that_would_not_add_up_as_printed():
    x = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        y = (1 + 2**-22) * x - x
    assert (
        "e-7` for `x` (the sum of 2 shares)"
        in captions(explore.tape_steps(tape, y, names=locals()))[-1]
    )


def test_showing_a_tape_inside_its_block_records_nothing():
    x = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        y = x * x
        before = len(tape.steps)
        captions(explore.tape_steps(tape, y))
    assert len(tape.steps) == before
