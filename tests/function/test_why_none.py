import weakref

import numpy as np
import pytest

from tests.function.broken_routes import BREAKS, TRUE_CAUSE, named, program, run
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
        (through_an_assignment, "The route breaks at an assignment"),
        (lambda x: (x * 2, tf.Variable(1.0) * 2)[1], "does not use the source"),
        (lambda x: tf.Variable(1.0) * 2, "does not use the source"),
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
    assert why_none(tape, y, x).startswith("The route is whole")


@pytest.mark.parametrize("kind", BREAKS)
def test_the_true_cause_is_named_and_no_other_is_stated(kind):
    cause, leads = TRUE_CAUSE.get(kind, kind), 0
    for seed in range(40):
        text = program(seed, kind)
        tape, y, x = map(run(text).get, ("tape", "y", "x"))
        if "target" not in kind:
            assert (tape.gradient(y, x) is None) == (kind != "fine"), text
        stated, listed = named(said(tape, y, x))
        assert stated == [cause] or (not stated and cause in listed), text
        assert len(listed) <= 3 + ("stop_recording" in text) + ("reset" in text), text
        leads += (stated or listed)[0] == cause
    assert leads > 20


def test_each_source_in_a_nest_gets_its_own_reason():
    w, b, spare, idle = (tf.Variable(1.0) for _ in range(4))
    with tf.GradientTape() as tape:
        y = w * 2 + tf.round(b)
    text = said(tape, y, {"w": w, "rest": [b, spare], "idle": idle})
    assert "Source 'w': The route is whole" in text
    assert "Source 'rest'[0]: The route breaks at step 2 of the tape, Round" in text
    assert "Sources 'rest'[1], 'idle': The target does not use the source" in text
    assert "no sources" in said(tape, y, [])


def test_anything_but_a_tape_is_refused():
    x = tf.Variable(1.0)
    with pytest.raises(TypeError, match="needs a tape"):
        why_none(x, x, x)


def test_a_tape_keeps_nothing_large_alive_for_its_clues_and_then_claims_less():
    x, b = tf.ones([2_000_000]), tf.Variable(1.0)
    with tf.GradientTape() as tape:
        doubled = x * 2
        gone, total = weakref.ref(doubled), tf.reduce_sum(doubled)
        tape.watch(x)
        y = b * total
    del doubled
    stated, listed = named(said(tape, y, x))
    assert gone() is None and not stated and "late" in listed


def test_asking_leaves_recording_tapes_and_graphs_as_they_were():
    x = tf.Variable(2.0)

    def ask():
        with tf.GradientTape() as tape:
            y = x * x
            before = len(tape.steps)
            assert said(tape, y, x).startswith("The route is whole")
            assert len(tape.steps) == before
        return y

    ask()
    graph = tf.function(ask, autograph=False).get_concrete_function().graph
    assert [node.type for node in graph.get_operations()].count("Mul") == 1
