"""The compiler may save any work it likes, but never change a result."""

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.engine.plan import Plan

v1 = tf.compat.v1


@pytest.fixture(autouse=True)
def graph_mode():
    v1.disable_eager_execution()


def source(fetch, feed, shape):
    return Plan([fetch], [feed]).program_for((shape,)).source


def test_names_and_strings_never_become_source_text():
    text = "'); import os; ('"
    x = v1.placeholder(tf.string, name="secret_name")
    joined = tf.add(x, tf.constant(text, name="other_name"), name="last_name")
    assert v1.Session().run(joined, {x: "a"}) == b"a" + text.encode()
    assert not any(word in source(joined, x, ()) for word in ("import", "_name"))


def test_shapes_and_constants_are_worked_out_before_the_run():
    x = v1.placeholder(tf.float32, [None, 2])
    y = tf.reshape(x, [tf.shape(x)[0] * 2]) * (tf.constant(2.0) + 1)
    lines = source(y, x, (3, 2)).splitlines()
    assert [line.split()[2].partition("(")[0] for line in lines[1:-1]] == ["Reshape", "Mul"]


def test_a_fed_constant_is_not_folded():
    three = tf.constant(3)
    zeros = tf.zeros([three]) + tf.cast(three + 1, tf.float32)
    assert v1.Session().run(zeros, {three: 2}).tolist() == [3, 3]


def test_feeds_of_ever_new_shapes_still_run_and_still_fail():
    x, y = v1.placeholder(tf.float32, [None]), v1.placeholder(tf.float32, [None])
    (slope,) = tf.gradients(tf.reduce_mean(x * y), y)
    session = v1.Session()
    for size in range(1, 30):
        assert session.run(slope, {x: np.arange(size), y: [1]}) == pytest.approx([(size - 1) / 2])
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)node 'mul'.*\[2\] vs. \[3\]"):
        session.run(slope, {x: [1, 2], y: [1, 2, 3]})
    with pytest.raises(ValueError, match="Cannot feed value of shape"):
        session.run(slope, {x: [[1]], y: [1]})


@pytest.mark.parametrize("seed", range(25))
def test_reusing_memory_changes_no_feed_variable_or_result(seed):
    rng = np.random.default_rng(seed)
    steps = [
        lambda a, b: a + b, lambda a, b: a * b, lambda a, b: tf.nn.relu(a), lambda a, b: a - a,
        lambda a, b: tf.transpose(a), lambda a, b: a[::-1], lambda a, b: tf.identity(a),
        lambda a, b: tf.nn.softmax(a), lambda a, b: tf.tanh(a), lambda a, b: a + b[0],
    ]  # fmt: skip
    recipe = [(rng.choice(steps), *rng.integers(-min(i + 2, 4), 0, 2)) for i in range(14)]
    data, start = rng.normal(size=(2, 64, 64)).astype("float32")

    def cook(x, w):
        values = [x, tf.convert_to_tensor(w)]
        for step, i, j in recipe:
            values.append(step(values[i], values[j]))
        return [values[-1], values[-5], values[-1]], w.assign_sub(values[-2], read_value=False)

    x, w, fed = v1.placeholder(tf.float32, [None, 64]), tf.Variable(start), data.copy()
    fetches, session = cook(x, w), v1.Session()
    session.run(w.initializer)
    results = []
    for _ in range(2):
        fetched = session.run(fetches, {x: fed})[0]
        results.append([array.copy() for array in fetched])
        for array in fetched:
            array += 1000  # what a run returns is the caller's to change
    v1.enable_eager_execution()
    eager_w = tf.Variable(start)
    for result in results:
        np.testing.assert_allclose(result, cook(tf.constant(data), eager_w)[0], 1e-4, 1e-5)
    np.testing.assert_array_equal(fed, data)
    np.testing.assert_allclose(session.run(w), eager_w, 1e-4, 1e-5)


def test_a_variable_does_not_share_memory_with_its_feed():
    x, w = v1.placeholder(tf.float32), tf.Variable([0.0])
    session, fed = v1.Session(), np.ones(1, "float32")
    session.run(w.assign(x), {x: fed})
    fed[0] = 7
    assert session.run(w) == [1]


def test_an_unfed_placeholder_stops_the_run_before_anything_changes():
    count = tf.Variable(0)
    bump, x = count.assign_add(1), v1.placeholder(tf.int32, name="late")
    session = v1.Session()
    session.run(count.initializer)
    with pytest.raises(tf.errors.InvalidArgumentError, match="placeholder tensor 'late'"):
        session.run([bump, x + 1])
    assert session.run(count) == 0
