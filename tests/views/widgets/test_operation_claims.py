"""What the widgets of lessons 05 to 08 say, held against the engine on awkward tensors."""

import math
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from tests.views.lettering import faults
from tests.views.reading import words
from tests.views.widgets.awkward import ANYTHING, NUMBERS, arrays, corners
from tutorlib import explore, tf
from tutorlib.views import draw, parse
from tutorlib.views.widgets.operations.pairing import FUNCTIONS

ROUNDED = "Long numbers in the cells are rounded."


def same(text, value):
    """Whether some text is this value, when it is read in the value's dtype."""
    value = np.asarray(value)
    if value.dtype.kind in "biu":
        return text == str(value)
    return np.array_equal(value.dtype.type(float(text)), value, equal_nan=True)


def assert_legible(widget):
    assert faults(widget) == [], widget.settings
    assert widget.picture.width * 0.75 <= draw.WIDTH, widget.settings


@pytest.mark.parametrize("kind", NUMBERS)
def test_pairing_states_its_cell_in_full(kind):
    a, b = arrays(kind, (2, 3), (2, 3))
    widget = explore.pairing(a, b)
    for (operator, function), cell in product(FUNCTIONS.items(), (0, 5)):
        widget.set(operator=operator, cell=cell)
        try:
            result = getattr(tf, function)(a, b).numpy()
        except tf.errors.OpError as error:
            assert str(widget.error) == str(error)
            continue
        found = re.search(
            r"`\(?(\S+?)\)? \S+ \(?(\S+?)\)?` gives \*\*(\S+)\*\*", widget.picture.caption
        )
        assert all(map(same, found.groups(), (each.flat[cell] for each in (a, b, result))))
    assert_legible(widget)


BY_HAND = {
    "sum": sum,
    "mean": lambda terms: sum(terms) / len(terms),
    "min": min,
    "max": max,
    "prod": math.prod,
}


@pytest.mark.parametrize("kind", NUMBERS)
def test_a_reductions_working_is_true_as_it_is_printed(kind):
    (values,) = arrays(kind, (3, 4))
    widget = explore.reducing(values)
    for reduction, axis in product(BY_HAND, (0, 1)):
        caption = widget.set(reduction=reduction, axis=str(axis)).picture.caption
        terms, sign, total = re.search(r"cells: (.*) ([=≈→]) \*\*(\S+)\*\*", caption).groups()
        result = getattr(tf, f"reduce_{reduction}")(values, axis=axis).numpy()[0]
        assert float(total) == pytest.approx(float(result), rel=0.005, nan_ok=True)
        if sign != "→":
            terms = re.findall(r"-?\d[\d.e-]*", terms.partition("÷")[0])
            by_hand = BY_HAND[reduction]([*map(Fraction, terms)])
            assert (by_hand == Fraction(total)) == (sign == "=")
            assert float(by_hand) == pytest.approx(float(total), rel=0.1)
        elif np.isfinite(values).all():
            assert ", as " in caption


@pytest.mark.parametrize(
    ("values", "reduction", "ending"),
    [
        (np.uint8([200, 100]), "sum", "200 + 100 → **44**, as `uint8` wraps round."),
        (np.float32([1, 1, 2]), "mean", "÷ 3 ≈ **1.33**.\n" + ROUNDED),
        (np.float32([3e38, 3e38]), "sum", "→ **inf**, as `float32` overflows."),
        (np.float32([1.000001, 1.000002]), "max", "max(1.000001, 1.000002) = **1.000002**."),
        (np.float32([13.25, 0.5]), "sum", "13.25 + 0.5 = **13.75**."),
    ],
)
def test_a_working_that_is_not_exact_says_why(values, reduction, ending):
    assert explore.reducing(values, reduction=reduction).picture.caption.endswith(ending)


@pytest.mark.parametrize("kind", NUMBERS)
def test_winners_quotes_the_engine_and_admits_rounding_and_ties(kind):
    (values,) = arrays(kind, (3, 9))
    for widget in corners(explore.winners(values)):
        axis, extreme = int(widget.settings["axis"]), widget.settings["extreme"]
        extreme = {"largest": "max", "smallest": "min"}[extreme]
        amounts = getattr(tf, f"reduce_{extreme}")(values, axis=axis).numpy()
        caption = widget.picture.caption
        (about, said), (_, places) = re.findall(r": (about )?`\[(.*?)\]`", caption)
        assert all(map(same, said.split(), amounts)) == (not about)
        assert places.split() == [
            str(at) for at in getattr(tf, f"arg{extreme}")(values, axis).numpy()
        ]
        has_tie = ((values == np.expand_dims(amounts, axis)).sum(axis) > 1).any()
        assert ("In a tie" in caption) == has_tie


@pytest.mark.parametrize("shape", list(product((1, 3), (1, 3, 4))))
@pytest.mark.parametrize("constant", [False, True])
def test_centring_is_called_wrong_only_when_the_numbers_are(shape, constant):
    x = tf.ones(shape) if constant else tf.constant(arrays("prices", shape)[0])
    for widget in corners(explore.centring(x)):
        axis, keepdims = int(widget.settings["axis"]), widget.settings["keepdims"]
        try:
            result = x - tf.reduce_mean(x, axis, keepdims=keepdims)
        except tf.errors.InvalidArgumentError:
            expected = "**An error"
        else:
            is_right = np.array_equal(result, x - tf.reduce_mean(x, axis, keepdims=True))
            expected = "**Right" if is_right else "**No error, and wrong"
        assert widget.picture.caption.startswith(expected)


def test_broadcasting_speaks_of_repeats_only_when_there_are_some():
    widget, shapes = explore.broadcasting(), [(), (1,), (3,), (1, 3), (3, 1), (1, 1, 3)]
    for a, b, step in product(shapes, shapes, (2, 3)):
        size = int(tf.size(tf.zeros(a) + tf.zeros(b)))
        caption = widget.set(a=str(a), b=str(b), step=step).picture.caption
        assert ("repeats" in caption) == (min(math.prod(a), math.prod(b)) < size)


def test_shapes_that_clash_are_not_called_too_large():
    assert "clashes" in explore.broadcasting((2000, 1, 2), (2000, 3)).picture.caption


@pytest.mark.parametrize("kind", NUMBERS)
def test_each_line_of_a_matrix_product_is_true_as_it_is_printed(kind):
    a, b = arrays(kind, (2, 3), (3, 2))
    widget = explore.matrix_product(a, b).set(row=1, column=1)
    about, total = re.search(r"is (about )?\*\*(\S+)\*\*", widget.picture.caption).groups()
    assert same(total, tf.matmul(a, b)[1, 1]) == (not about)
    drawn = [word.strip("()") for word in words(widget)]
    lines = [drawn[at - 1 : at + 4] for at, word in enumerate(drawn) if word == "×"]
    assert len(lines) == 3
    for left, _, right, sign, result in lines:
        if sign != "→":
            assert (Fraction(left) * Fraction(right) == Fraction(result)) == (sign == "=")


def turned(widget, a, b):
    caption = widget.set(a=str(a), b=str(b)).picture.caption
    return "**the same**" in caption, re.findall(r"`(\[\[.*?)`", caption)


def test_two_rotations_agree_in_either_order():
    widget = explore.turning()
    turns = [(0.8, 0.6), (0.6, 0.8), (0.28, -0.96), (0.866, 0.5), (707.1, 707.1), (1e-4, 3e-4)]
    for one, other in product(turns, turns):
        assert turned(widget, *([[c, s], [-s, c]] for c, s in (one, other)))[0]


def test_matrices_called_different_are_printed_differently():
    widget, rng = explore.turning(), np.random.default_rng(0)
    for nudge in (1, 0.01, 1e-4, 1e-5) * 5:
        a = rng.uniform(1, 9, (2, 2)).round(2)
        agree, printed = turned(widget, a.tolist(), [[1 + 9 * nudge, 0], [0, 1]])
        assert not agree and len(set(printed)) == 2
        assert_legible(widget)


def test_a_point_that_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match="Every coordinate"):
        explore.turning([[np.nan, 0.0]])


def test_equal_labels_that_swap_are_not_called_wrong():
    labels = [700, 700, 800, 800, 700]
    widget = explore.shuffling(np.arange(100, 105)[:, None], labels)
    for presses in range(8):
        drawn = words(widget.set(presses=("Shuffle again",) * presses))
        rows, tags = np.reshape([int(word) for word in drawn if word.isdigit()][10:], (2, 5))
        assert drawn.count("✗") == np.count_nonzero(np.take(labels, rows - 100) != tags)


def test_a_long_order_is_shortened_to_numbers():
    caption = explore.shuffling(np.ones((40, 2)), np.arange(40)).picture.caption
    assert re.search(r"order `\[\d+ \d+ \d+ … \d+\]`", caption)


def test_a_stored_entry_is_never_said_not_to_be_stored():
    widget = explore.densify()
    said = ["not stored" in widget.set(step=step).picture.caption for step in range(4)]
    assert said == [False, False, False, True]
    assert "faint" not in explore.densify(tf.sparse.from_dense([1, 2])).picture.caption


def test_tensors_of_two_ranks_cannot_be_joined():
    assert "the same rank" in explore.joining([1, 2], [[1, 2]]).picture.caption


def test_rows_that_are_only_cut_are_not_said_to_drift():
    assert "cut into 2 new rows" in explore.refolding().set(width="9").picture.caption


def test_a_length_of_zero_leaves_no_room():
    assert "room for 0 values" in explore.reshaping().set(shape="[0, -1]").message


WIDGETS = {
    "pairing": (NUMBERS, [(2, 9), (2, 9)]),
    "broadcasting": (NUMBERS, [(9, 1), (9,)]),
    "centring": (NUMBERS, [(30, 30)]),
    "reducing": (NUMBERS, [(5, 3, 9)]),
    "winners": (NUMBERS, [(13, 9)]),
    "matrix_product": (NUMBERS, [(8, 8), (8, 8)]),
    "reshaping": (ANYTHING, [(2, 12)]),
    "transposing": (ANYTHING, [(2, 2, 5)]),
    "joining": (ANYTHING, [(2, 7), (2, 7)]),
    "shuffling": (ANYTHING, [(9, 9), (9,)]),
    "ladder": (ANYTHING, [(2, 2, 9)]),
    "slicing": (ANYTHING, [(2, 3, 9)]),
    "peel": (ANYTHING, [(2, 7, 7)]),
    "pixels": (NUMBERS, [(12, 9, 9)]),
}


@pytest.mark.parametrize("name", WIDGETS)
def test_awkward_values_stay_legible(name):
    kinds, shapes = WIDGETS[name]
    for kind in kinds:
        for widget in corners(getattr(explore, name)(*arrays(kind, *shapes)), most=2):
            if not isinstance(widget.error, parse.InputError | tf.errors.OpError):
                assert_legible(widget)
