"""The widgets of lesson 05."""

from itertools import product

import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore

SHAPES = [(), (1,), (3,), (4,), (3, 1), (1, 4), (3, 4), (2, 1, 1), (2, 3, 4)]


@pytest.mark.parametrize(
    ("operator", "value", "dtype"),
    [
        *(("+", "9", "int32"), ("-", "5", "int32"), ("*", "14", "int32")),
        *(("/", "3.5", "float64"), ("**", "49", "int32")),
        *(("==", "False", "bool"), (">", "True", "bool")),
    ],
)
def test_pairing_works_out_the_chosen_cell(operator, value, dtype):
    widget = explore.pairing([[1, 1], [7, 1]], [[1, 1], [2, 1]]).set(operator=operator, cell=2)
    assert f"At `[1, 0]`, `7 {operator} 2` gives **{value}**" in widget.picture.caption
    assert f"`{dtype}`" in widget.picture.caption


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [([1, 2], [1], "shapes differ"), ([1], [1.0], "share a dtype"), (["a"], ["b"], "or floats")],
)
def test_pairing_names_what_is_wrong_with_its_tensors(a, b, said):
    with pytest.raises(ValueError, match=said):
        explore.pairing(a, b)


def test_shapes_broadcast_or_clash_as_numpy_says():
    widget = explore.broadcasting()
    for a, b in product(SHAPES, SHAPES):
        caption = widget.set(a=str(a), b=str(b)).picture.caption
        try:
            assert f"`{np.broadcast_shapes(a, b)}`" in caption and "clashes" not in caption
        except ValueError:
            assert "clashes" in caption


def test_each_step_adds_one_thing():
    widget = explore.broadcasting([[100], [200]], [5, 6, 7])
    drawn = [words(widget.set(step=step)) for step in range(4)]
    assert ["✓ a stretches" in each for each in drawn] == [False, True, True, True]
    assert [each.count("100") for each in drawn] == [1, 1, 3, 3]
    assert "207" not in drawn[2]
    assert {"105", "106", "107", "205", "206", "207"} <= set(drawn[3])


def test_the_learners_values_are_kept_when_a_vector_becomes_a_column():
    widget = explore.broadcasting([[100, 200]] * 3, [1, 2, 5]).set(b="(3, 1)")
    assert {"101", "102", "105", "205"} <= set(words(widget))


def test_only_repeats_are_dashed():
    widget = explore.broadcasting((3, 1), (1, 4), step=2)
    dashed = [each for each in elements(widget, "rect") if each.get("stroke-dasharray")]
    assert len(dashed) == (12 - 3) + (12 - 4)


def test_a_clash_marks_the_cells_with_no_partner_and_offers_a_column_if_one_fits():
    widget = explore.broadcasting((3, 4), (3,))
    assert "Axis 1 clashes: 4 against 3" in widget.picture.caption
    assert "`b[:, tf.newaxis]`" in widget.picture.caption
    assert words(widget).count("✗") == 3
    assert "newaxis" not in widget.set(b="(2,)").picture.caption
    assert words(widget).count("✗") == 6


def test_a_batch_of_pictures_is_elided_and_a_vast_result_refused():
    widget = explore.broadcasting(np.zeros((1797, 8, 8)), np.ones((8, 8)))
    assert "`(1797, 8, 8)`" in widget.picture.caption
    assert "There is room" in widget.set(a="(100000, 1)", b="(100000,)").message
