"""Mistakes as learners make them, in whole programs."""

from pathlib import Path

import pytest

from tests.function.broken_routes import gives_none, named, run
from tutorlib import tf, why_none

FIT = """
xs, ys = tf.linspace(0.0, 1.0, 5), tf.constant([1.0, 2.0, 2.5, 4.0, 5.0])
w = tf.Variable(0.5)
"""
MODEL = """
model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(3, "tanh"),
                             tf.keras.layers.Dense(2)])
rows, labels = np.array([[1, 2], [3, 4], [0, 1]], np.float32), np.array([0, 1, 1])
x = model.layers[0].kernel
"""
SETTINGS = {"-": "", "line": FIT, "model": MODEL}
STORIES = Path(__file__).with_name("none_stories.txt").read_text().split("\n== ")[1:]

INSIDE_A_TRACE = {
    "fine": lambda x, b: tf.cond(x > 0, lambda: x * b, lambda: b * 1),
    "no rule": lambda x, b: tf.round(x) * b,
    "unused": lambda x, b: b * 2,
    "assigned": lambda x, b: b.assign(x * 2) * 3,
    "custom": lambda x, b: gives_none(x * 1) * b,
}


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.splitlines()[0])
def test_the_true_cause_is_named(story):
    heading, text = story.split("\n", 1)
    cause, setting, _ = heading.split(" | ")
    tape, y, x = map(run(SETTINGS[setting] + text).get, ("tape", "y", "x"))
    assert (tape.gradient(y, x) is None) == (cause != "fine")
    said = why_none(tape, y, x)
    stated, listed = named(said)
    assert stated == [cause] or (not stated and cause in listed), said


@pytest.mark.parametrize("cause", INSIDE_A_TRACE)
def test_a_tape_inside_a_tf_function(cause):
    x, b, said = tf.Variable(1.5), tf.Variable(2.0), []

    def step():
        with tf.GradientTape() as tape:
            y = INSIDE_A_TRACE[cause](x, b)
        assert (tape.gradient(y, x) is None) == (cause != "fine")
        said.append(why_none(tape, y, x))
        return y

    tf.function(step, autograph=False)()
    assert named(said[0]) == ([cause], [])
