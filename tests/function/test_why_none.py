import numpy as np
import pytest

from tutorlib import tf, why_none


def said(*arguments):
    text = why_none(*arguments)
    assert max(map(len, text.splitlines())) <= 72
    return " ".join(text.split())


def through_an_assignment(x):
    total = tf.Variable(0.0)
    total.assign_add(x)
    return total * 2


@pytest.mark.parametrize(
    ("compute", "words"),
    [
        (lambda x: tf.round(x * 2) * 3, "step 2 of the tape, Round: no gradient"),
        (lambda x: tf.cast(tf.cast(x, tf.int32), tf.float32), "Cast: its result has an integer"),
        (lambda x: tf.cast(x > 0, tf.float32), "Greater"),
        (lambda x: tf.stop_gradient(x) * 2, "step 1 of the tape, StopGradient"),
        (lambda x: tf.reduce_sum(np.square(x * 2)), "Mul, left TensorFlow through NumPy"),
        (through_an_assignment, "AssignAddVariableOp: no gradient flows through an assignment"),
        (lambda x: (x * 2, tf.Variable(1.0) * 2)[1], "does not depend on the source"),
        (lambda x: tf.Variable(1.0) * 2, "never used inside the `with` block"),
        (tf.function(lambda x: tf.stop_gradient(x * 2)), "StopGradient"),
    ],
)
def test_names_where_the_path_broke(compute, words):
    x = tf.Variable(1.5)
    with tf.GradientTape() as tape:
        y = compute(x)
    assert tape.gradient(y, x) is None
    assert words in said(tape, y, x)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: tf.constant(1.0), "never watched"),
        (lambda: tf.Variable(1.0) - 0.1, "rebound its name to a tensor"),
        (lambda: tf.Variable(1.0, trainable=False), "frozen"),
        (lambda: tf.Variable(1), "dtype int32"),
    ],
)
def test_names_what_is_wrong_with_the_source(make, words):
    x = make()
    with tf.GradientTape() as tape:
        y = tf.cast(x * x, tf.float32)
    assert tape.gradient(y, x) is None
    assert words in said(tape, y, x)


@pytest.mark.parametrize("looks", [False, True])
def test_work_after_the_block_is_named_even_if_a_value_was_looked_at(looks):
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = x * x
        if looks:
            y.numpy()
    assert "computed outside the" in said(tape, y * 5, x)


def test_swapped_arguments_and_a_sound_path():
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = x * x + tf.round(x)
    assert "the result first" in said(tape, x, y)
    assert why_none(tape, y, x).startswith("Nothing is broken")
