"""The widgets of lesson 06."""

import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore

CUBE = np.random.default_rng(0).permutation(np.arange(100, 124)).reshape(2, 3, 4)
SQUARE = [[7.0, 9.0, 8.0], [4.0, 6.0, 5.0], [1.0, 3.0, 2.0]]


def highlighted(widget):
    bold = [each.text for each in elements(widget, "text") if each.get("font-weight")]
    return {int(text) for text in bold if text and text.isdigit() and int(text) >= 100}


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_the_followed_result_lights_up_the_cells_that_make_it(axis, keepdims):
    widget = explore.reducing(CUBE).set(axis=str(axis), keepdims=keepdims, follow=5)
    group = np.moveaxis(CUBE, axis, -1).reshape(-1, CUBE.shape[axis])[5]
    assert highlighted(widget) == {*group, group.sum()}
    assert f"becomes `{CUBE.sum(axis, keepdims=keepdims).shape}`" in widget.picture.caption


@pytest.mark.parametrize(
    ("reduction", "working"),
    [
        ("sum", "5 + 3 + (-1) = **7**."),
        ("mean", "(5 + 3 + (-1)) ÷ 3 → **2**, as integers drop the fraction."),
        ("min", "min(5, 3, (-1)) = **-1**."),
        ("max", "max(5, 3, (-1)) = **5**."),
        ("prod", "5 × 3 × (-1) = **-15**."),
    ],
)
def test_the_working_is_shown(reduction, working):
    assert explore.reducing([5, 3, -1]).set(reduction=reduction).picture.caption.endswith(working)


@pytest.mark.parametrize(
    ("axis", "left"), [(0, "each test"), (-1, "each student"), (None, "the whole tensor")]
)
def test_it_names_what_is_left(axis, left):
    widget = explore.reducing(SQUARE, axis, names=["student", "test"])
    assert f"one number for {left}." in widget.picture.caption


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_result_deep_in_a_large_tensor_is_not_elided(axis):
    values = np.arange(100, 27_100).reshape(30, 30, 30)
    widget = explore.reducing(values, axis, "max").set(follow=500)
    assert values.max(axis).ravel()[500] in highlighted(widget)


@pytest.mark.parametrize(("extreme", "find"), [("largest", np.argmax), ("smallest", np.argmin)])
@pytest.mark.parametrize("axis", [0, 1])
def test_winners_gives_values_and_positions(axis, extreme, find):
    table = CUBE[0]
    widget = explore.winners(table).set(axis=str(axis), extreme=extreme)
    places = find(table, axis, keepdims=True)
    assert highlighted(widget) == set(np.take_along_axis(table, places, axis).ravel())
    assert f"`{places.ravel()}`" in widget.picture.caption


@pytest.mark.parametrize(
    ("axis", "keepdims", "wrong"),
    [("0", False, 0), ("0", True, 0), ("1", False, 6), ("1", True, 0)],
)
def test_centring_marks_the_cells_that_meet_another_rows_mean(axis, keepdims, wrong):
    widget = explore.centring(SQUARE).set(axis=axis, keepdims=keepdims)
    assert words(widget).count("✗") == wrong
    assert widget.picture.caption.startswith("**No error, and wrong" if wrong else "**Right")


def test_centring_a_table_that_is_not_square_fails_loudly():
    widget = explore.centring(SQUARE[:2])
    assert widget.picture.caption.startswith("**An error.** The 2 means")
    assert words(widget.set(keepdims=True)).count("-1.0") == 2
