"""The widgets of lesson 07."""

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore

A, B = np.arange(1, 13).reshape(4, 3), np.arange(21, 27).reshape(3, 2)


@pytest.mark.parametrize(("row", "column"), list(np.ndindex(4, 2)))
def test_each_cell_shows_its_products_and_their_sum(row, column):
    widget = explore.matrix_product(A, B).set(row=row, column=column)
    assert f"`[{row}, {column}]` is **{(A @ B)[row, column]}**" in widget.picture.caption
    drawn = words(widget)
    products = [drawn[at + 1] for at, word in enumerate(drawn) if word == "="]
    assert products == [str(each) for each in A[row] * B[:, column]]


def test_the_element_wise_product_is_offered_only_for_equal_shapes():
    widget = explore.matrix_product().set(row=1, column=0)
    assert "**43**" in widget.picture.caption
    assert "**21**" in widget.set(operator="a * b").picture.caption
    assert "operator" not in explore.matrix_product(A, B).controls


def test_a_long_sum_is_cut_short_but_is_right():
    widget = explore.matrix_product(np.ones((2, 64), int), np.ones((64, 10), int))
    assert "and 58 more" in words(widget)
    assert "**64**" in widget.picture.caption


def test_matrices_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="has 2 values, but a column of the second has 4"):
        explore.matrix_product(B, A)


@pytest.mark.parametrize(
    ("a", "b", "swap", "said", "unpaired"),
    [
        ("(2, 3)", "(3, 4)", False, "left: `(2, 4)`", 0),
        ("(2, 3)", "(3, 4)", True, "`b` has 4 values and a column of `a` has 2", 2),
        ("(1, 3)", "(3, 1)", True, "left: `(3, 3)`", 0),
        ("(4, 3)", "(1, 2)", False, "No product", 2),
    ],
)
def test_inner_lengths_must_be_equal(a, b, swap, said, unpaired):
    widget = explore.matrix_shapes().set(a=a, b=b, swap=swap)
    assert said in widget.picture.caption
    assert words(widget).count("✗") == unpaired


def test_a_vector_is_not_a_matrix():
    assert "two lengths" in explore.matrix_shapes().set(b="(3,)").message


def test_the_order_of_two_moves_matters():
    def dots(widget):
        return [line.removeprefix("is at ") for line in words(widget) if "is at " in line]

    widget = explore.turning([[2, 3], [0, 0], [1, 0]])
    assert dots(widget) == ["[2.0 3.0]", "[4.0 3.0]", "[-3.0 4.0]"]
    assert dots(widget.set(swap=True)) == ["[2.0 3.0]", "[-3.0 2.0]", "[-6.0 2.0]"]
    assert "a different" in widget.picture.caption
    assert "the same" in widget.set(b="[[1, 0], [0, 1]]").picture.caption
    assert "two rows of two" in widget.set(a="[[1, 2, 3], [4, 5, 6]]").message


def test_rows_columns_and_terms_can_be_named():
    widget = explore.matrix_product(A, B, rows=list("pqrs"), inner=list("xyz"), columns=["u", "v"])
    assert f"`[3, 1]` is **{(A @ B)[3, 1]}**" in widget.set(row="3 s", column="1 v").picture.caption
    assert {"x", "y", "z"} <= set(words(widget))
    with pytest.raises(ValueError, match="should have 4 names"):
        explore.matrix_product(A, B, rows=["p"])
