import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore, tf
from tutorlib.views import draw


def shapes(widget):
    return [line.removeprefix("shape ") for line in words(widget) if line.startswith("shape")]


@pytest.mark.parametrize("step", range(4))
def test_each_step_fills_one_blank(step):
    expected = ["(?, ?, ?)", "(3, ?, ?)", "(3, 3, ?)", "(3, 3, 1)"]
    assert shapes(explore.peel().set(step=step)) == expected[: step + 1]


@pytest.mark.parametrize(
    ("typed", "shape"),
    [("[[1, 2, 3]]", "(1, 3)"), ("[[], []]", "(2, 0)"), ("7", "()"), ('["a", "bc"]', "(2,)")],
)
def test_typed_values_are_peeled(typed, shape):
    widget = explore.peel().set(values=typed)
    assert shapes(widget)[-1] == shape
    assert f"`{shape}`" in widget.picture.caption


def test_uneven_lists_have_no_shape():
    assert "not a tensor" in explore.peel().set(values="[[1, 2], [3]]").message


def test_a_float32_is_offered_as_it_was_typed():
    assert explore.peel(tf.constant([0.1, 2.0])).settings["values"] == "[0.1, 2.0]"


@pytest.mark.parametrize("shape", [(600, 28, 28), (2,) * 7, (2, 0, 3)])
def test_what_cannot_be_typed_is_still_peeled(shape):
    widget = explore.peel(np.zeros(shape, np.uint8))
    assert f"`{shape}`" in widget.picture.caption
    assert widget.picture.width * 0.85 <= draw.WIDTH
