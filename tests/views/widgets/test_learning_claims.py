"""What the widgets of lessons 17 to 21 say, held against the engine over their controls."""

import math
from itertools import product
from random import Random

import numpy as np
import pytest
from pytest import approx

from tests.views.lettering import assert_legible
from tests.views.reading import elements, words
from tests.views.widgets.claims import formula, stated
from tutorlib import explore, tf
from tutorlib.views import draw, parse
from tutorlib.views.widgets.onward.retracing import CALLS

LOGITS = [[5] * 4, [-5] * 4, [5, -5, -5, -5], [50, -50], [-50] * 6, [5, 4.5, -5, 0, 1, 2], [9, -5]]


def assert_share(said, true):
    assert said == approx(true, abs=0.0051)
    assert (said in (0, 1, -1)) == (true in (0, 1, -1))


def after(widget, title, count):
    drawn = words(widget)
    return [float(word) for word in drawn[drawn.index(title) + 1 :][:count]]


@pytest.mark.parametrize("logits", LOGITS)
@pytest.mark.parametrize("shift", [-3, 0, 3])
def test_softmax_writes_every_number_truly(logits, shift):
    widget = explore.softmax_bars(logits).set(shift=shift)
    assert_legible(widget)
    moved = tf.constant(logits, tf.float32) + shift
    assert after(widget, "2. exponentials", len(logits)) == approx(
        tf.exp(moved).numpy(), rel=0.006, abs=0
    )
    shares = tf.nn.softmax(moved).numpy()
    for said, true in zip(after(widget, "3. ÷ their total", len(logits)), shares, strict=True):
        assert_share(said, true)
    part, total, share = stated(widget, "gets # ÷ # = #")
    assert part / total == approx(share, abs=0.015) and (part < total or share == 1)
    assert {f"class {at}" for at in range(len(logits))} <= set(words(widget))


@pytest.mark.parametrize("logits", LOGITS)
@pytest.mark.parametrize("label", [0, 1])
def test_cross_entropy_follows_real_descent(logits, label):
    widget, scores = explore.cross_entropy(logits, label), tf.constant(logits, tf.float32)
    for step in range(16):
        shares = tf.nn.softmax(scores)
        if step % 5 == 0:
            assert_legible(widget.set(step=step))
            share, loss = stated(widget, "probability #, and the loss is #")
            assert_share(share, float(shares[label]))
            assert loss == approx(-float(tf.nn.log_softmax(scores)[label]), abs=0.006)
            assert "off the chart" not in words(widget)
        scores -= shares - tf.one_hot(label, len(logits))


def test_every_path_stays_on_its_charts():
    widget = explore.batch_paths()
    for size, epochs, shuffle in product(widget.controls["size"].options, (1, 6), (False, True)):
        widget.set(size=size, epochs=epochs, shuffle=shuffle)
        assert "off the chart" not in words(widget)
        assert stated(widget, f"of {size}: # step") == epochs * 32 / int(size)


@pytest.mark.parametrize(
    ("examples", "size"), [(10, 1), (10, 3), (24, 2), (24, 3), (24, 24), (1, 1)]
)
def test_a_colour_means_one_batch(examples, size):
    widget = explore.dealing(examples, size, shuffle=True)
    assert_legible(widget)
    fills = [rect.get("fill") for rect in elements(widget, "rect") if rect.get("height") == "30.0"]
    numbers = [int(word) for word in words(widget) if word.isdigit()]
    pairs = {(fill, n // size) for fill, n in zip(fills, numbers, strict=True) if fill != draw.RULE}
    assert len(pairs) == len(dict(pairs)) == (min(6, math.ceil(examples / size)) if size > 1 else 0)
    assert ("no colour" in widget.picture.caption) == (size > 1 and examples > 6 * size)


def test_each_row_of_a_full_table_has_its_own_colour():
    widget = explore.lookup(np.arange(16).reshape(8, 2), range(8), ["WWWWWWWW"] * 8)
    assert_legible(widget)
    assert len({path.get("fill") for path in elements(widget, "path")} - {"none"}) == 8
    assert_legible(widget.set(product=True))


def test_the_fate_of_a_gradient_suits_its_number_and_the_lesson():
    widget = explore.deep_chain()
    for weight, layers in product((0.5, 0.85, 0.95, 1, 1.05, 1.15, 2), (1, 2, 30, 40)):
        said = stated(widget.set(weight=weight, layers=layers, activation="none"), "input as #")
        assert said == approx(weight**layers, rel=0.006)
        fates = {
            "vanished": said < 0.01,
            "faded": 0.01 <= said < 1,
            "kept its size": said == 1,
            "grown": 1 < said <= 100,
            "exploded": said > 100,
        }
        assert fates[widget.picture.caption.split("**")[3]]
        assert widget.set(activation="tanh").picture.caption.split("**")[3] in ("faded", "vanished")
        assert "off the chart" not in words(widget)


def test_a_norm_over_the_limit_reads_as_over_it():
    widget = explore.clipping().set(by_value=True)
    for first, second, limit in product((-10, 0, 0.5, 6), (-10, 0, 0.5, 8), (1, 6, 10)):
        assert_legible(widget.set(first=first, second=second, limit=limit))
        norm = stated(widget, "norm is #")
        assert norm == approx(math.hypot(first, second), rel=0.006)
        assert ("over the limit" in widget.picture.caption) == (norm > limit)
        if norm > limit:
            factor = stated(widget, "= #")
            assert factor < 1 and factor == approx(limit / norm, rel=0.01)


def test_a_border_is_mentioned_only_if_it_is_drawn():
    widget = explore.bending([[0, 0], [1, 1]], [1, 1])
    assert "nowhere here does the network favour class 0" in widget.picture.caption
    assert "A line marks" in explore.bending().picture.caption


def test_diverged_networks_are_named():
    huge = 1e6 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    assert "diverged" in explore.bending(huge).set(activation="none").message
    weights = [np.full((4, 4), np.nan), np.zeros(4), np.ones((4, 2)), np.zeros(2)]
    with pytest.raises(ValueError, match="nan"):
        explore.forward_pass(weights, np.eye(4), [0, 1, 0, 1])


def test_small_values_keep_their_average_under_dropout():
    widget = explore.dropout_mask([0.01, 0.02], rate=0.5)
    assert after(widget, "average of 1000 such draws", 2) == approx([0.01, 0.02], rel=0.15)


def test_a_model_is_certain_only_if_its_probability_is_one():
    widget = explore.misread(lambda rows: 9 * rows, np.eye(4), [1, 1, 2, 3])
    sure, true = stated(widget, "probability #. The true class gets #")
    assert 0.999 < sure < 1 and 0 < true < 0.001


def test_many_classes_leave_the_chart_readable():
    pixels = np.eye(64)
    assert_legible(explore.misread(lambda rows: rows, pixels, np.roll(range(64), 1)))


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_replicas_find_the_whole_gradient_at_any_scale(scale):
    xs, ys = scale * np.random.default_rng(0).uniform(1, 9, (2, 24))
    widget = explore.replicas(xs, ys)
    for machines in range(1, 6):
        assert_legible(widget.set(machines=machines))
        both = stated(widget, "add up to #. One machine with the whole batch finds #")
        assert both == approx([np.mean(2 * xs * (xs - ys))] * 2, rel=0.05, abs=0)
        assert both[0] == both[1] or "rounding" in widget.picture.caption


@pytest.mark.parametrize("signature", [False, True])
def test_a_call_is_traced_only_if_a_real_call_runs_the_python(signature):
    calls, ran, expected = Random(0).choices(list(CALLS), k=8), [], []

    def total(kg):
        ran.append(kg.shape)  # a Python number has none
        return kg

    real = tf.function(total, input_signature=[tf.TensorSpec([None])] if signature else None)
    for call in calls:
        ran.clear()
        try:
            real(CALLS[call]())
            expected.append("traced" if ran else "reused")
        except (AttributeError, TypeError, ValueError):
            expected.append("refused")
    widget = explore.retracing(total).set(signature=signature, calls=tuple(calls))
    assert_legible(widget)
    assert [word for word in words(widget) if word in ("traced", "reused", "refused")] == expected
    assert stated(widget, "calls, # trace") == expected.count("traced")


def test_each_line_of_a_program_is_given_its_own_node():
    random = Random(0)
    for _ in range(8):
        function = parse.formula(formula(random, depth=4))
        widget = explore.compiled(lambda x, function=function: function(x), tf.ones([3]))
        last = widget.controls["line"].high
        assert stated(widget, "and # op") == last - 1
        named = {widget.set(line=line).picture.caption for line in range(1, last)}
        assert len(named) == last - 1
        assert any(word.startswith("Lines ") for word in words(widget)) == (last >= 12)
