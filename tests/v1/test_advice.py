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
        (lambda session: session.run(3.0), TypeError, "in the node's place"),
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


def test_rank_is_not_blamed_on_numpy():
    with pytest.raises(AttributeError, match=r"tf\.rank\(x\)") as caught:
        _ = tf.constant(1).rank
    assert "NumPy" not in str(caught.value)


@pytest.mark.parametrize("scope", ["cafe", ""])
def test_following_the_advice_for_a_cell_run_twice_keeps_the_rest_working(scope):
    def cell(**reuse):
        with v1.variable_scope(scope, **reuse):
            return v1.get_variable("price", initializer=2.5)

    with tf.Graph().as_default(), v1.Session() as session:
        price = cell()
        session.run(price.initializer)
        with pytest.raises(ValueError, match=r"\n.*reuse=tf.AUTO_REUSE") as caught:
            cell()
        assert "reset_default_graph" not in str(caught.value)
        assert cell(reuse=v1.AUTO_REUSE) is price and session.run(price) == 2.5


def test_following_the_advice_for_a_late_variable_keeps_what_was_learned():
    with tf.Graph().as_default(), v1.Session() as session:
        learned = tf.Variable(0)
        session.run(learned.assign(7))
        late = tf.Variable(1)
        with pytest.raises(tf.errors.FailedPreconditionError, match=r"variable\.initializer"):
            session.run(late)
        session.run(late.initializer)
        assert session.run([learned, late]) == [7, 1]


def test_following_the_advice_for_a_model_built_twice_restores_it(tmp_path):
    def restore():
        weight = tf.Variable(0.0, name="weight")
        with v1.Session() as session:
            v1.train.Saver().restore(session, path)
            return session.run(weight)

    with tf.Graph().as_default(), v1.Session() as session:
        session.run(tf.Variable(3.0, name="weight").initializer)
        path = v1.train.Saver().save(session, str(tmp_path / "model"))
        with pytest.raises(tf.errors.NotFoundError, match=r"inside `with tf.Graph\(\)"):
            restore()
        with tf.Graph().as_default():
            assert restore() == 3


@pytest.mark.parametrize(
    "use",
    [
        lambda session, old, new: session.run(old),
        lambda session, old, new: session.run(new, {old: 1}),
        lambda session, old, new: old + new,
    ],
)
def test_a_node_left_behind_by_a_new_graph(use):
    old = other_graphs_tensor()
    advised = pytest.raises((TypeError, ValueError), match="run the cells below it again")
    with tf.Graph().as_default(), v1.Session() as session, advised:
        use(session, old, tf.constant(2))


def test_an_eager_notebook_is_not_first_told_to_change_its_mode():
    with pytest.raises(RuntimeError, match=r"(?s)as_default\(\).*Only if.*disable_eager"):
        v1.placeholder(tf.float32)


def test_several_fetches_as_arguments_are_not_sent_to_cond():
    advised = pytest.raises(TypeError, match=r"(?s)as a Python `bool`.*session.run\(\[a, b\]\)")
    with tf.Graph().as_default(), v1.Session() as session, advised:
        session.run(tf.constant(1), tf.constant(2))


@pytest.mark.parametrize(
    ("slip", "advice"), [(lambda x: x ^ 2, r"x\*\*2"), (lambda x: x > 0 & x < 1, "own brackets")]
)
def test_an_operator_slip_is_not_told_to_cast(slip, advice):
    with pytest.raises(tf.errors.InvalidArgumentError, match=advice):
        slip(tf.constant(0.5))


def test_fetching_a_comparison_of_nodes_points_to_equal():
    advised = pytest.raises(TypeError, match=r"use tf\.equal")
    with tf.Graph().as_default(), v1.Session() as session, advised:
        session.run(tf.constant(1) is tf.constant(1))


@pytest.mark.parametrize(
    ("a", "b", "ending"),
    [
        ((2, 3), (4, 2), "fit in the other order."),
        ((2, 3), (4, 3), "fit with the second transposed."),
        ((2, 3), (4, 5), "a column has 4."),
    ],
)
def test_a_product_is_told_only_of_what_would_fit(a, b, ending):
    with pytest.raises(tf.errors.InvalidArgumentError) as raised:
        tf.ones(a) @ tf.ones(b)
    assert str(raised.value).endswith(ending)
