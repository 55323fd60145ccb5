import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore, tf


@pytest.mark.parametrize(
    ("rank", "said", "shape"),
    [
        (0, "is a **scalar**", "shape ()"),
        (1, "A list of 4 scalars is a **vector**", "shape (4,)"),
        (2, "A list of 3 vectors is a **matrix**", "shape (3, 4)"),
        (3, "A list of 2 matrices is a **3-D array**", "shape (2, 3, 4)"),
    ],
)
def test_each_rung_is_a_list_of_the_one_below(rank, said, shape):
    widget = explore.ladder(np.arange(24).reshape(2, 3, 4)).set(rank=rank)
    assert said in widget.picture.caption
    assert [line for line in words(widget) if line.startswith("shape")][-1] == shape


def test_it_draws_the_learners_values():
    assert "b'wren'" in words(explore.ladder(tf.constant(["robin", "wren"])))


def test_a_tensor_without_values_is_refused():
    with pytest.raises(ValueError, match="no first value"):
        explore.ladder([[], []])
    with tf.Graph().as_default(), pytest.raises(TypeError, match="symbolic tensor"):
        explore.ladder(tf.constant([1, 2]))
