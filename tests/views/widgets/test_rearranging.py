"""The widgets of lesson 08."""

import re
from itertools import permutations

import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore, tf

CUBE = np.arange(100, 124).reshape(2, 3, 4)


def values_drawn(widget):
    return [int(word) for word in words(widget) if word.isdigit() and int(word) >= 100]


@pytest.mark.parametrize("shape", [[-1], [4, 6], [3, -1, 2], [1, 2, 3, 4]])
def test_a_reshape_follows_a_cell_to_its_new_index(shape):
    widget = explore.reshaping(CUBE).set(shape=str(shape), follow=17)
    landed = np.argwhere(CUBE.reshape(shape) == 117)[0].tolist()
    assert f"was at `[1, 1, 1]` and is now at `{landed}`" in widget.picture.caption
    bold = [each.text for each in elements(widget, "text") if each.get("font-weight")]
    assert bold.count("117") >= 2


@pytest.mark.parametrize(
    ("shape", "said"),
    [("[5, 2]", "room for 10 values"), ("[-1, 5]", "evenly in 5s"), ("[-1, -1]", "Only one")],
)
def test_a_shape_of_the_wrong_size_is_explained(shape, said):
    assert said in explore.reshaping().set(shape=shape).message


@pytest.mark.parametrize("size", [1, 2, 6, 7, 8, 12, 24, 1000])
def test_every_suggested_shape_fits(size):
    widget = explore.reshaping(np.arange(size))
    for example in widget.controls["shape"].examples:
        assert widget.set(shape=example).error is None


@pytest.mark.parametrize("perm", list(permutations(range(3))))
def test_a_transpose_is_drawn_beside_the_reshape(perm):
    widget = explore.transposing(CUBE).set(perm=str(list(perm)), follow=6)
    moved = CUBE.transpose(perm)
    assert values_drawn(widget) == [*CUBE.ravel(), *moved.ravel(), *CUBE.ravel()]
    assert f"highlighted: {np.argwhere(moved == 106)[0].tolist()}" in words(widget)
    differing = np.count_nonzero(moved.ravel() != CUBE.ravel())
    assert (f"**{differing} of the 24" if differing else "they agree") in widget.picture.caption


@pytest.mark.parametrize(
    ("width", "shape", "said"),
    [
        ("12", "(18, 12, 3)", "drift apart"),
        ("18", "(12, 18, 3)", "nothing moves"),
        ("36", "(6, 36, 3)", "2 old rows side by side"),
    ],
)
def test_only_its_own_width_leaves_a_picture_whole(width, shape, said):
    widget = explore.refolding().set(width=width)
    original, reshaped, transposed = (each.get("href") for each in elements(widget, "image"))
    assert (reshaped == original) == (width == "18")
    assert reshaped != transposed
    assert [word for word in words(widget) if word.startswith("(")][1] == shape
    assert said in widget.picture.caption


@pytest.mark.parametrize(
    ("how", "axis"), [("concat", 0), ("concat", 1), ("stack", 0), ("stack", 1), ("stack", 2)]
)
def test_joining_agrees_with_numpy(how, axis):
    widget = explore.joining(*CUBE[:, :2, :3]).set(how=how, axis=str(axis))
    joined = (np.stack if how == "stack" else np.concatenate)(list(CUBE[:, :2, :3]), axis)
    assert values_drawn(widget)[12:] == joined.ravel().tolist()
    assert f"`{joined.shape}`" in widget.picture.caption


def test_unequal_shapes_join_only_along_the_axis_where_they_differ():
    widget = explore.joining(np.ones((2, 3)), np.ones((5, 3)))
    assert "2 + 5 = 7" in widget.picture.caption
    assert "agree on every axis but 1" in widget.set(axis="1").picture.caption
    assert "exactly the same shape" in widget.set(how="stack").picture.caption


@pytest.mark.parametrize("together", ["two shuffles", "one order for both"])
def test_shuffling_counts_the_labels_that_lose_their_rows(together):
    widget = explore.shuffling([[100], [101], [102], [103]], [200, 201, 202, 203])
    orders, lost = set(), 0
    for presses in range(6):
        widget.set(together=together, presses=("Shuffle again",) * presses)
        rows, labels = np.reshape(values_drawn(widget)[8:], (2, 4))
        assert sorted(rows) == [100, 101, 102, 103]
        assert words(widget).count("✗") == np.count_nonzero(labels - rows != 100)
        orders.add(tuple(rows))
        lost += words(widget).count("✗")
    assert len(orders) > 1
    assert bool(lost) == (together == "two shuffles")


def test_a_sparse_tensor_is_filled_in_entry_by_entry_in_any_order():
    widget = explore.densify(tf.SparseTensor([[1, 2], [0, 1]], [700, 900], [2, 3]))
    assert [values_drawn(widget.set(step=step))[2:] for step in range(3)] == [[], [700], [900, 700]]
    assert re.match(r"Entry 1 puts \*\*900\*\* at `\[0, 1\]`.* 6 cells", widget.picture.caption)


def test_densify_asks_for_a_sparse_tensor():
    with pytest.raises(TypeError, match="from_dense"):
        explore.densify([[0, 1]])
