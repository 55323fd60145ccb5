"""The widgets of lessons 09 to 13."""

import sys

import pytest

import tutorlib.tf.compat.v1 as tf
from tests.views.reading import words
from tutorlib import explore


def caption(widget, **settings):
    return widget.set(**settings).picture.caption


def test_a_graph_grows_line_by_line():
    def build():
        size = tf.constant(1, name="size")
        for _ in range(2):
            size = size * 2

    tracer = sys.gettrace()
    widget = explore.growing_graph(build)
    assert sys.gettrace() is tracer
    assert "size" not in words(widget.set(step=0))
    assert "**1 node**: `size` (Const)" in caption(widget, step=1)
    assert "**no node**" in caption(widget, step=2)
    assert "`mul/y` (Const), `mul` (Mul)" in caption(widget, step=3)
    assert "mul" in words(widget) and "mul_1" not in words(widget)
    assert "has 5 nodes" in caption(widget, step=5)


def test_growing_graph_wants_a_function():
    with pytest.raises(TypeError, match="show\\(graph\\)"):
        explore.growing_graph(tf.Graph())


@pytest.mark.parametrize(
    ("formula", "nodes"),
    [("a*b + (a + b)", 5), ("(a + b) * (a + b)", 5), ("square(a + b)", 4), ("2*c", 3)],
)
def test_a_formula_has_one_node_for_each_part(formula, nodes):
    assert caption(explore.formula_graph(formula)).startswith(f"**{nodes} nodes**")


def test_sliders_feed_the_line():
    widget = explore.feeding()
    assert "gives **4.0**" in caption(widget)
    assert "gives **12.5**" in caption(widget, slider_0=5, slider_1=2, slider_2=2.5)
    assert {"10.0", "12.5"} <= set(words(widget))
    assert "stops at** `b`. InvalidArgumentError: You must feed" in caption(widget, fed=("x", "W"))


def test_sliders_feed_the_learners_own_graph():
    with tf.Graph().as_default():
        side = tf.placeholder(tf.float32, name="side")
        volume = side * side * tf.Variable(2.0)
        vector = tf.placeholder(tf.float32, [3])
    assert "gives **18.0**" in caption(explore.feeding(volume, {side: 3}))
    with pytest.raises(ValueError, match="float scalar"):
        explore.feeding(vector)


@pytest.mark.parametrize(
    ("declared", "fed", "dynamic"),
    [
        ("None, 2", "5, 2", "[5 2]"),
        ("None", "2, 3", "[2 3]"),
        ("()", "()", "[]"),
        ("None,", "2, 3", None),
        ("None, 2", "2,", None),
        ("3, 2", "1, 2", None),
    ],
)
def test_which_feeds_fit(declared, fed, dynamic):
    widget = explore.feed_shapes()
    assert ("It fits" in caption(widget, declared=declared, fed=fed)) == bool(dynamic)
    assert (dynamic or "never runs") in words(widget)
    assert ("✗" in words(widget)) != bool(dynamic)


def test_two_sessions_keep_two_states():
    widget = explore.two_sessions()
    presses = ("A: initialise", "A: update", "A: update", "B: update")
    assert "Session B has no value" in caption(widget, presses=presses)
    presses += ("B: initialise", "B: update")
    assert "and has `1`. Session A still has `2`" in caption(widget, presses=presses)
    assert "initial value `0`" in caption(widget, presses=(*presses, "A: initialise"))


@pytest.mark.parametrize(
    ("calls", "variables", "told"),
    [
        (["with reuse=True"], "0 variables", "does not exist"),
        (["get_variable"] * 2, "1 variable", "already exists"),
        (["with AUTO_REUSE"] * 3, "1 variable", "the very same"),
        (["tf.Variable"] * 2, "2 variables", "`shop/price_1:0`"),
        (["tf.Variable", "with reuse=True"], "1 variable", "not created with tf.get_variable"),
    ],
)
def test_asking_for_a_variable_by_name(calls, variables, told):
    widget = explore.variable_names()
    assert told in caption(widget, calls=tuple(calls))
    assert f"the graph has {variables}" in words(widget)


def test_what_crosses_between_devices():
    widget = explore.placement()
    assert "**2 tensors**. Numbers to copy: **2,000**" in caption(widget)
    assert "copy: **1**" in caption(widget, away=("south", "south_power", "south_total"))
    assert "Nothing crosses" in caption(widget, away=())


def test_a_tensor_read_twice_crosses_once():
    with tf.Graph().as_default() as graph:
        x = tf.placeholder(tf.float32, [10])
        with tf.device("/gpu:0"):
            x * x + x
    assert "**1 tensor**. Numbers to copy: **10**" in caption(explore.placement(graph))


def test_placement_tells_apart_namesakes_in_different_scopes():
    with tf.Graph().as_default() as graph:
        for farm in ("north", "south"):
            with tf.name_scope(farm):
                tf.square(tf.placeholder(tf.float32, [9]), name="power")
    assert {"north/power", "south/power"} <= set(words(explore.placement(graph)))


def test_a_formula_means_what_it_would_in_python():
    from tutorlib.views.parse import InputError
    from tutorlib.views.widgets.graphs.formula_graph import paint, read

    assert "Python gives `5` at once" in paint(read("2 + 3")).caption
    for text, said in (("a^b", "not a power"), ("9**9**9", "OverflowError")):
        with pytest.raises(InputError, match=said):
            paint(read(text))
