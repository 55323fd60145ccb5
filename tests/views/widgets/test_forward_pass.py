import numpy as np
import pytest

from tutorlib import explore

WEIGHTS = [np.eye(4), [-0.5] * 4, 4 * np.eye(4)[:, :2], [0, 0]]
PIXELS = [[1, 0, 0, 0], [0, 1, 1, 1]]


def test_it_follows_the_learners_weights():
    widget = explore.forward_pass(WEIGHTS, PIXELS, [0, 0])
    assert "lights 1 of the 4" in widget.picture.caption
    assert "**0**, with probability 0.88" in widget.picture.caption  # the softmax of 2 and 0
    assert "✗" not in widget.picture.svg()
    second = widget.set(picture=1).picture
    assert "lights 3 of the 4" in second.caption and "answers **1**" in second.caption
    assert "✗" in second.svg()


def test_other_weights_are_refused():
    with pytest.raises(ValueError, match="w1, b1, w2, b2"):
        explore.forward_pass(WEIGHTS[:2], PIXELS, [0, 0])
