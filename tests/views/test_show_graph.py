"""Graphs and session runs, on our engine and on TensorFlow's own objects."""

import importlib
import random

import pytest

from tests.views.reading import elements, words
from tutorlib import explore
from tutorlib.views import draw
from tutorlib.views.draw.dot import arrange
from tutorlib.views.showing import view_of


@pytest.fixture(params=["tutorlib.tf", pytest.param("tensorflow", marks=pytest.mark.tensorflow)])
def tf(request):
    v1 = importlib.import_module(f"{request.param}.compat.v1")
    with v1.Graph().as_default():
        yield v1


def picture(tf):
    return view_of(tf.get_default_graph())


def test_nodes_kinds_shapes_and_devices(tf):
    x = tf.placeholder(tf.float32, [None, 2], name="x")
    w = tf.Variable([[1.0], [2.0]], name="w")
    with tf.device("/gpu:1"):
        tf.matmul(x, w, name="guess") + 3
    drawn = words(picture(tf))
    assert {"x", "Placeholder", "w", "variable", "guess", "MatMul", "Const 3.0"} <= set(drawn)
    assert {"(None, 2)", "(2, 1)", "(None, 1)", "GPU:1"} <= set(drawn)
    assert not any("Read" in line for line in drawn)
    assert "x feeds guess" in picture(tf).alt
    every = explore.graph(tf.get_default_graph(), every_node=True)
    assert "AssignVariableOp" in words(every)


def test_an_empty_graph(tf):
    assert "empty" in picture(tf).caption


def test_a_node_is_shown_with_its_ancestors_only(tf):
    a, _ = tf.constant(1, name="a"), tf.constant(2, name="other")
    drawn = words(view_of(tf.negative(a, name="b").op))
    assert "a" in drawn and "other" not in drawn


def test_strings_stay_text(tf):
    tf.constant("<script>")
    assert "Const b'<script>'" in words(picture(tf))
    assert not elements(picture(tf), "script")


def test_scopes_fold_and_open(tf):
    x = tf.constant(1.0)
    for name in ("first", "second"):
        with tf.name_scope(name):
            for _ in range(15):
                x = tf.negative(x)
    widget = picture(tf)
    assert words(widget).count("15 nodes") == 2
    assert {"Neg_14", "first", "15 nodes"} <= set(words(widget.set(view="second/")))


@pytest.mark.parametrize("scopes", [0, 38, 200])
def test_a_tangled_graph_of_a_thousand_nodes_stays_small(tf, scopes):
    choose = random.Random(0).choice
    tensors = [tf.constant(1.0)]
    for at in range(999):
        scope = f"s{at * scopes // 999}/" if scopes else ""
        tensors.append(tf.add(choose(tensors), choose(tensors), name=f"{scope}n{at}"))
    widget = picture(tf)
    sizes = [int(line.split()[0]) for line in words(widget) if line.endswith(" nodes")]
    assert len(sizes) <= 40 and 999 <= sum(sizes) <= 1000
    widget.set(view=list(widget.controls["view"].options)[-1])
    assert "AddV2" in words(widget)


def test_a_run_computes_only_what_is_needed(tf):
    a, b = tf.constant(5, name="a"), tf.constant(3, name="b")
    answer = tf.add(tf.multiply(a, b, name="product"), tf.add(a, b, name="total"), name="answer")
    widget = explore.session_run(answer, step=-1)
    assert "It returns `23`" in widget.picture.caption
    assert {"15", "8", "23"} <= set(words(widget))
    widget.set(fetches=("total",), step=0)
    assert "`product`, `answer`" in widget.picture.caption
    assert widget.controls["step"].high == 3
    assert "8" not in words(widget.set(step=2))
    assert "8" in words(widget.set(step=3)) and "15" not in words(widget)


def test_a_run_leaves_the_session_and_the_graph_as_they_were(tf):
    counter = tf.Variable(10, name="counter")
    bump = counter.assign_add(1)
    with tf.Session() as session:
        session.run(counter.initializer)
        session.run(bump)
        before = len(session.graph.get_operations())
        assert (
            "It returns `12`" in explore.session_run(bump, None, session, step=-1).picture.caption
        )
        assert (session.run(counter), len(session.graph.get_operations())) == (11, before)
    assert "It returns `11`" in explore.session_run(bump, step=-1).picture.caption


def test_a_feed_cuts_off_what_is_behind_it(tf):
    x = tf.placeholder(tf.int32, [], name="x")
    double = tf.add(x, x, name="double")
    square = tf.square(double, name="square")
    widget = explore.session_run(square, {double: 7}, step=-1)
    assert widget.controls["step"].high == 1 and "It returns `49`" in widget.picture.caption


def test_a_run_stops_at_the_node_that_fails(tf):
    total = tf.add(tf.constant(1), tf.placeholder(tf.int32, name="x"))
    caption = explore.session_run(total, step=-1).picture.caption
    assert "stops at** `x`" in caption and "You must feed a value" in caption


def test_an_uninitialised_variable_stays_so(tf):
    doubled = tf.Variable(1, name="v") * 2
    with tf.Session() as session:
        caption = explore.session_run(doubled, session=session, step=-1).picture.caption
    assert "stops at** `v`" in caption and "FailedPreconditionError" in caption


def test_a_concrete_function(request, tf):
    v2 = importlib.import_module(request.node.callspec.params["tf"])
    function = v2.function(lambda side: side * side, autograph=False)
    assert {"side", "Mul"} <= set(words(view_of(function.get_concrete_function(v2.TensorSpec([])))))
    with pytest.raises(TypeError, match="get_concrete_function"):
        view_of(function)


def training_graph(tf):
    layer = x = tf.placeholder(tf.float32, [None, 4], name="x")
    for at in range(3):
        weights = tf.Variable(tf.random_normal([4, 4]), name=f"w{at}")
        layer = tf.nn.relu(layer @ weights + tf.Variable(tf.ones([4]), name=f"b{at}"))
    train = tf.train.AdamOptimizer().minimize(tf.reduce_mean(layer, name="loss"))
    tf.global_variables_initializer()
    return x, train


def test_training_does_not_bury_the_model(tf):
    training_graph(tf)
    widget = picture(tf)
    drawn = words(widget)
    assert {"w0", "b2", "Relu_2", "loss", "gradients", "Adam"} <= set(drawn)
    assert drawn.count("variable") == 6 + 2  # Adam's two powers, but none of its twelve slots
    assert not any("random_normal" in line for line in drawn)
    assert "faint" in widget.picture.caption
    assert widget.picture.width < 1.25 * draw.WIDTH


def test_a_variable_reports_its_own_value_and_not_a_slot_of_its_optimizer(tf):
    x, train = training_graph(tf)
    widget = explore.session_run(train, {x: [[1, 2, 3, 4]]})
    steps = range(widget.controls["step"].high + 1)
    captions = [widget.set(step=step).picture.caption for step in steps]
    assert any("`b0`" in each and "holds `[1.0 1.0 1.0 1.0]`" in each for each in captions)


def test_a_first_value_that_is_also_used_elsewhere_keeps_its_box(tf):
    training_graph(tf)
    start = tf.constant(2.0, name="start")
    tf.Variable(start, name="copy") * start
    assert "start" in words(picture(tf))


@pytest.mark.parametrize("direction", ["LR", "TB"])
def test_an_arrow_runs_through_its_own_label(direction):
    boxes = (((60, 30), ()),) * 3
    arrows = ((0, 1, (90, 20), True), (0, 2, (90, 20), True), (1, 2, (90, 20), True))
    for route in arrange(boxes, arrows, (), direction).routes:
        x, y = route.label
        on_its_rim = [p for p in route.curve[::3] if abs(p[0] - x) < 47 and abs(p[1] - y) < 12]
        assert len(on_its_rim) >= 2  # where it goes in, and where it comes out
