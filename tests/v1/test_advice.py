"""The advice under a session's error fits its cause."""

import pytest

from tutorlib import tf

v1 = tf.compat.v1


def other_graphs_tensor():
    with tf.Graph().as_default():
        return tf.constant(1)


def add_to_finalized(session):
    session.graph.finalize()
    tf.constant(1)


def share_with_another_shape(session):
    with v1.variable_scope("", reuse=v1.AUTO_REUSE):
        v1.get_variable("w", [1])
        v1.get_variable("w", [2])


@pytest.mark.parametrize(
    ("mistake", "error", "advice"),
    [
        (lambda session: session.run(v1.global_variables_initializer), TypeError, "Call it"),
        (lambda session: session.run(3.0), TypeError, "another name"),
        (lambda session: session.run(other_graphs_tensor()), ValueError, "another graph"),
        (lambda session: session.run("b:0"), ValueError, "Check the name"),
        (lambda session: session.run("y:0", {"x:0": "a"}), ValueError, "x:0 takes float32"),
        (lambda session: v1.Session(graph=tf.Graph()).run("x:0"), RuntimeError, "Build some"),
        (lambda session: v1.get_variable("w"), ValueError, "give it a shape"),
        (share_with_another_shape, ValueError, "choose another name"),
        (add_to_finalized, RuntimeError, "This line adds a node"),
    ],
)
def test_in_a_graph(mistake, error, advice):
    with tf.Graph().as_default(), v1.Session() as session:
        tf.identity(v1.placeholder(tf.float32, name="x"), name="y")
        with pytest.raises(error, match=advice):
            mistake(session)


def test_an_eager_tensor_needs_eager_execution_turned_off():
    eager = tf.constant(1)
    with v1.Session(graph=tf.Graph()) as session, pytest.raises(RuntimeError, match="disable_"):
        session.run(eager)


def test_formatting_a_variable():
    with pytest.raises(TypeError, match=r"ResourceVariable.__format__\n.*numpy\(\):.1f"):
        f"{tf.Variable(1.5):.1f}"


def test_scaling_the_gradient_of_a_lookup():
    rows = tf.IndexedSlices(tf.constant([[1.0]]), tf.constant([1]), tf.constant([2, 1]))
    with pytest.raises(TypeError, match=r"(?s)'float' and 'IndexedSlices'.*convert_to_tensor"):
        0.1 * rows
    assert (rows * tf.constant(2.0)).numpy().tolist() == [[0.0], [2.0]]
