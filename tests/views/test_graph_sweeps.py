"""Pictures of generated graphs, and every control of the graph widgets, against the engine."""

import itertools
import random
import re

import numpy as np
import pytest

import tutorlib.tf.compat.v1 as tf
from tests.views.reading import words
from tutorlib import explore
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.values import written
from tutorlib.views.parse import InputError
from tutorlib.views.showing import view_of
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import snapshot_graph

seeds = pytest.mark.parametrize("seed", range(20))
NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?|nan|-?inf")


@pytest.fixture(autouse=True)
def graph():
    with tf.Graph().as_default() as graph:
        yield graph


def numbers_in(text):
    return [float(each) for each in NUMBER.findall(text)]


def tells(text, value):
    """Whether the text gives all the value's numbers, or its shape and at least the first."""
    true = np.ravel(value).astype(float).tolist()
    if text.endswith("…"):
        shape, _, text = text.partition(": ")
        true = true[: max(1, len(numbers_in(text)))] * (shape == str(np.shape(value)))
    return numbers_in(text) == pytest.approx(true, rel=1e-5, nan_ok=True)


def program(rng, size):
    """Build a random graph. Return its tensors, and feeds for its placeholders."""
    shape = rng.choice([(), (2,), (3, 3), (6, 6)])
    feeds = {}

    def values():
        return np.reshape(
            [rng.randint(-20, 20) / 4 for _ in range(np.prod(shape, dtype=int))], shape
        )

    def placeholder():
        feeds[hole := tf.placeholder(tf.float32, shape)] = values()
        return hole

    def after_another():
        with tf.control_dependencies([pick().op]):
            return tf.identity(pick())

    def pick():
        return rng.choice(tensors)

    sources = [
        placeholder,
        lambda: tf.constant(values(), tf.float32),
        lambda: tf.Variable(values(), dtype=tf.float32) + 0,
    ]
    steps = [
        lambda: pick() - pick(),
        lambda: pick() * 0.75,
        lambda: tf.tanh(pick()) @ pick() if len(shape) == 2 else pick() / 3,
        lambda: tf.add_n([pick() for _ in range(6)]),
        lambda: rng.choice(tf.unstack(tf.stack([pick() for _ in range(rng.choice([2, 7]))]))),
        after_another,
    ]
    tensors = [rng.choice(sources)()]
    for _ in range(size):
        with tf.name_scope(rng.choice([None, None, None, "left/", "right/", "left/inner/"])):
            tensors.append(rng.choice(sources + 2 * steps)())
    return tensors, feeds


@seeds
def test_a_graphs_picture_has_its_nodes_edges_and_shapes(graph, seed):
    rng = random.Random(seed)
    program(rng, rng.choice([2, 6, 15]))
    nodes = graph.get_operations()
    root = outline(snapshot_graph(graph))
    drawn = GraphDiagram(root, {root, *root.groups()})
    box = drawn.group_of
    assert box.keys() == {node.name for node in nodes}
    edges = {(x.name, node.name) for node in nodes for x in node.inputs}
    edges = {(x, to) for x, to in edges if box[x.partition(":")[0]] is not box[to]}
    wired = [pair for wire in drawn.wires for pair in zip(wire.edges, wire.readers, strict=False)]
    assert {(edge.tensor, to) for edge, to in wired if edge.tensor} == edges
    on_arrows = {edge.tensor: edge.shape for wire in drawn.wires for edge in wire.tensors}
    for node in nodes:
        if box[node.name].nodes[0].kind != "variable":
            assert [on_arrows[x.name] for x in node.outputs] == [x.shape for x in node.outputs]
    view = view_of(graph)
    assert getattr(view, "picture", view).caption.startswith(draw.count(len(nodes), "node"))


@seeds
def test_every_step_of_a_run_says_what_the_session_computes(seed):
    rng = random.Random(seed)
    tensors, feeds = program(rng, rng.choice([2, 5, 8]))
    fetches = rng.sample(tensors, 3)
    feeds |= {tensor: np.ones(tensor.shape) for tensor in rng.sample(tensors, rng.choice([0, 1]))}
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    widget = explore.session_run(fetches, feeds, session)
    for step in range(1, widget.controls["step"].high + 1):
        caption = widget.set(step=step).picture.caption.partition("\n")[0]
        name, *told = re.findall("`([^`]*)`", caption)
        if " gives " in caption:
            node = session.graph.get_operation_by_name(name)
            true = session.run([*node.inputs[:4], *node.outputs[:4]], feeds)
            assert len(told) == len(true) and all(map(tells, told, true)), caption
            assert ("more" in caption) == (max(len(node.inputs), len(node.outputs)) > 4)
    returned = re.search(r"It returns `\[(.*?)\]` for", widget.picture.caption)[1]
    assert returned == ", ".join(written(x, 110) for x in session.run(fetches, feeds))
    for label, name in rng.sample([*widget.controls["fetches"].options.items()] * 2, 2):
        widget.set(fetches=(label,)).set(step=widget.controls["step"].high)
        told = re.search("It returns `(.*?)`", widget.picture.caption)[1]
        true = session.run(name, feeds)
        assert told == "None" if true is None else tells(told, true)


def test_results_are_arranged_as_the_fetches_are():
    a, b = tf.constant(2), tf.constant(3)
    product, total = tf.multiply(a, b, name="product"), tf.add(a, b, name="total")
    for fetches, told in [
        ([total, product], "`[5, 6]` for `[total, product]`"),
        (total.op, "`None`"),
        ({"z": product, "y": (total, total.op)}, "`{'z': 6, 'y': (5, None)}`"),
    ]:
        assert f"It returns {told}" in explore.session_run(fetches, step=-1).picture.caption


def test_a_matrix_product_shows_its_numbers():
    square = tf.constant(np.arange(1.0, 10.0).reshape(3, 3))
    caption = explore.session_run(square @ square, step=-1).picture.caption
    assert "returns `[[30.0 36.0 42.0] [66.0 81.0 96.0] [102.0 126.0 150.0]]`" in caption


@pytest.mark.parametrize("joined", [False, True])
def test_a_cell_run_again_and_again_shows_only_its_own_nodes(joined):
    length, width = tf.constant(5, name="length"), tf.constant(3, name="width")
    cost = tf.add(tf.multiply(length, width, name="paving"), length + width, name="cost")
    for _ in range(9):
        a, b = length if joined else tf.constant(2, name="a"), tf.constant(4, name="b")
        total, _, _ = tf.add(a, b, name="total"), tf.negative(b, name="idle"), a * b
        own = explore.session_run(tf.square(total, name="answer"))
    offered = set(own.controls["fetches"].options)
    assert {"b_8", "total_8", "idle_8", "mul_8", "answer_8"} <= offered
    assert [name for name in offered if re.search("_[1-7]$", name)] == []
    assert joined or len(offered) == 6
    assert "paving" in explore.session_run(cost).controls["fetches"].options


def test_a_folded_part_of_a_run_can_be_opened():
    x = tf.constant(1)
    for _ in range(60):
        x = tf.negative(x)
    widget = explore.session_run(x, step=-1)
    assert "Neg_59" not in words(widget)
    widget.set(view=list(widget.controls["view"].options)[-1])
    assert {"Neg_59", "-1"} <= set(words(widget.set(step=widget.controls["step"].high)))


def test_a_random_result_is_not_promised():
    assert "other numbers" in explore.session_run(tf.random.normal([]), step=-1).picture.caption


def formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["a", "b", "c", "1.0", "2.5", "pi"])
    one, other = formula(rng, depth - 1), formula(rng, depth - 1)
    forms = [f"({one} {sign} {other})" for sign in "+-*/"]
    return rng.choice([*forms, f"-{one}", f"({one})**2", f"tanh({one})", f"relu({one})"])


@seeds
def test_a_formulas_graph_is_the_one_that_python_builds(graph, seed):
    text = formula(random.Random(seed), 3) if seed else "a + (1+1)"
    names = {name: tf.constant(1.0, name=name) for name in "abc" if re.search(rf"\b{name}\b", text)}
    eval(text, {"tanh": tf.tanh, "relu": tf.nn.relu, "pi": np.pi, **names})
    widget, nodes = explore.formula_graph(text), graph.get_operations()
    assert widget.picture.caption.startswith(f"**{draw.count(len(nodes), 'node')}**")
    assert {node.name for node in nodes} <= set(words(widget))


@pytest.mark.parametrize("text", ["a + 1/0", "a * 9**9**9", "a + (-1)**0.5"])
def test_a_formula_that_python_refuses_gets_a_message(text):
    assert isinstance(explore.formula_graph(text).error, InputError)


def test_a_feed_fits_if_and_only_if_a_session_takes_it():
    widget, session = explore.feed_shapes(), tf.Session()
    declarations = ["None", "(None)", "((None))", "(None,)", "[None]", "()", "(3)", "(None, 2)"]
    feeds = ["()", "(3)", "(0, 2)", "(3, 2)", "(1, 2, 2)"]
    for declared, fed in itertools.product([*declarations, "(1, 2)", "(0, None)"], feeds):
        x, drawn = (
            tf.placeholder(tf.float32, eval(declared)),
            widget.set(declared=declared, fed=fed),
        )
        try:
            dynamic = str(session.run(tf.shape(x), {x: np.ones(eval(fed))}))
        except ValueError:
            dynamic = "never runs"
        assert {dynamic, str(x.shape)} <= set(words(drawn)), (declared, fed)
        refused = dynamic == "never runs"
        assert ("refused" in drawn.picture.caption) == ("✗" in words(drawn)) == refused


@pytest.mark.parametrize(
    "rule",
    [lambda x, w, b: w * x + b, lambda x, w, b: b - w * x * x, lambda x, w, b: tf.sin(w * x) / b],
)
def test_sliders_give_the_sessions_answer_and_keep_it_on_the_chart(rule, monkeypatch):
    spots, points = [], draw.Chart.points
    monkeypatch.setattr(
        draw.Chart,
        "points",
        lambda chart, x, y, **look: spots.append(chart.at(x, y)) or points(chart, x, y, **look),
    )
    holes = [tf.placeholder(tf.float32, [], name=name) for name in "xwb"]
    result, session = rule(*holes), tf.Session()
    widget = explore.feeding(result, dict(zip(holes, [3, 1, 1], strict=True)))
    for settings in [(3.5, 3.5, 1), (9.5, 9.5, 0.5), *itertools.product([0, 10], repeat=3)]:
        widget.set(**{f"slider_{at}": setting for at, setting in enumerate(settings)})
        true = session.run(result, dict(zip(holes, settings, strict=True)))
        told = re.search(r"\*\*(.*)\*\*", widget.picture.caption)[1]
        assert tells(told, true) and told in words(widget)
        across, down = spots[-1]
        assert not np.isfinite(true) or (6 <= across <= 400 - 6 and 6 <= down <= 130 - 6)


@pytest.mark.parametrize("seed", range(5))
def test_two_sessions_hold_what_real_ones_would(seed):
    total = tf.Variable(tf.random.uniform([], seed=1) if seed % 2 else 13.25, name="total")
    update = total.assign(total * 1.5)
    widget = explore.two_sessions(total, update)
    sessions, held, presses = {who: tf.Session() for who in "AB"}, {}, ()
    for press in random.Random(seed).choices([*widget.controls["presses"].options], k=10):
        who, action = press.split(": ")
        caption = widget.set(presses=(presses := (*presses, press))).picture.caption
        if action == "update" and who not in held:
            assert "The run fails" in caption
            continue
        sessions[who].run(update if action == "update" else total.initializer)
        held[who] = sessions[who].run(total)
        true = [held[who], *(value for other, value in held.items() if other != who)]
        assert tells(" ".join(re.findall("`([^`]*)`", caption)[1:]), true)


def test_one_session_keeps_its_random_value_while_the_other_is_used():
    weight = tf.Variable(tf.random.normal([]), name="weight")
    widget = explore.two_sessions(weight, weight.assign_add(1.0))
    presses = ("B: initialise", "A: initialise")
    told = [widget.set(presses=presses + presses[1:] * n).picture.caption for n in range(3)]
    assert len({caption.partition("B still has")[2] for caption in told}) == 1


def test_asking_by_name_in_every_order():
    widget = explore.variable_names()
    reuse = {"get_variable": None, "with reuse=True": True, "with AUTO_REUSE": tf.AUTO_REUSE}
    for calls in itertools.product(widget.controls["calls"].options, repeat=3):
        with tf.Graph().as_default():
            failures = 0
            for call in calls:
                try:
                    with tf.variable_scope("shop", reuse=reuse.get(call)), tf.name_scope("shop/"):
                        tf.get_variable("price", []) if call in reuse else tf.Variable(
                            0, name="price"
                        )
                except ValueError:
                    failures += 1
            names = [variable.name for variable in tf.global_variables()]
        drawn = words(widget.set(calls=calls))
        assert [line for line in drawn if line.startswith("shop/")] == names
        assert drawn.count("✗ ValueError") == failures


@pytest.mark.parametrize("seed", range(8))
def test_what_crosses_is_what_the_graphs_edges_hold(graph, seed):
    rng = random.Random(seed)
    tensors = [tf.placeholder(tf.float32, [rng.choice([1, 50])], name="in")]
    for _ in range(6):
        tensors.append(tf.concat(rng.choices(tensors, k=2), 0))
    away = {tensor.op.name for tensor in rng.sample(tensors, 3)}
    crossing = {
        x.name: x.shape.num_elements()
        for tensor in tensors
        for x in tensor.op.inputs[:2]
        if (x.op.name in away) != (tensor.op.name in away)
    }
    caption = explore.placement(graph).set(away=tuple(away)).picture.caption
    moved = sum(node.name.partition("/")[0] in away for node in graph.get_operations())
    true = [len(graph.get_operations()) - moved, moved, len(crossing), sum(crossing.values())]
    assert numbers_in(re.sub(",|PU:0", "", caption)) == true


def test_a_growing_graph_counts_what_each_line_adds():
    counts = []

    def count(_):
        counts.append(len(tf.get_default_graph().get_operations()))

    def build():
        count(weight := tf.Variable([1.0, 2.0]))
        count(1 + 1)
        count(total := tf.reduce_sum(weight * 2))
        count(tf.gradients(total, weight))

    widget = explore.growing_graph(build)
    for step, (before, after) in enumerate(itertools.pairwise([0, *counts]), 1):
        caption = widget.set(step=step).picture.caption
        added = draw.count(after - before, "node") if after > before else "no node"
        assert f"adds **{added}**" in caption and f"has {after} nodes" in caption
