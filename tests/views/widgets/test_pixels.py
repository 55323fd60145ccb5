import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore

BATCH = np.arange(60).reshape(3, 4, 5)


@pytest.mark.parametrize("batch", [BATCH, BATCH[..., None]])
def test_each_slider_moves_along_its_own_axis(batch):
    widget = explore.pixels(batch).set(picture=0, row=0, column=0)
    assert "images[2, 0, 0] is 40" in words(widget.set(picture=2))
    assert "images[2, 3, 0] is 55" in words(widget.set(row=3))
    assert "images[2, 3, 1] is 56" in words(widget.set(column=1))


def test_one_picture_is_not_a_batch():
    with pytest.raises(ValueError, match=r"shape \(4, 5\)"):
        explore.pixels(BATCH[0])
