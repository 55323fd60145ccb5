import re

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import explore, tf

CORNERS = np.float32(np.eye(4) * [[1], [2], [3], [4]])  # 2 × 2 pictures with one lit pixel


def brightest(rows):
    return 2 * rows


def test_it_lists_the_models_mistakes_surest_first():
    widget = explore.misread(brightest, CORNERS, [0, 0, 2, 1])
    assert "**2 of 4**" in widget.picture.caption
    assert "Picture 3 is labelled **1**, and the model answers **3**" in widget.picture.caption
    assert "Picture 1 is labelled **0**" in widget.set(mistake=2).picture.caption


def test_probabilities_are_not_put_through_softmax_again():
    plain = explore.misread(brightest, CORNERS, [0, 0, 2, 1])
    soft = explore.misread(lambda rows: tf.nn.softmax(2 * rows), CORNERS, [0, 0, 2, 1])
    assert soft.picture.caption == plain.picture.caption


@pytest.mark.parametrize(
    ("moved", "lit", "lands"), [("right", 0, 1), ("down", 0, 2), ("left", 3, 2), ("up", 3, 1)]
)
def test_pictures_move_the_way_that_is_named(moved, lit, lands):
    widget = explore.misread(brightest, CORNERS[[lit]], [lit])
    assert "No mistakes to show" in words(widget)
    assert f"answers **{lands}**" in widget.set(moved=moved).picture.caption


def test_one_pixel_ruins_a_dense_network():
    widget = explore.misread()
    still, *moved = (
        float(re.search(r"([\d.]+)%", widget.set(moved=way).picture.caption)[1])
        for way in widget.controls["moved"].options
    )
    assert still > 90 and max(moved) < 70


@pytest.mark.parametrize(
    ("model", "pixels", "message"),
    [
        (brightest, CORNERS.reshape(4, 2, 2), "one row of pixels"),
        (lambda rows: rows.argmax(1), CORNERS, "a row of scores"),
        (lambda rows: rows * np.nan, CORNERS, "nan"),
    ],
)
def test_unsuitable_arguments_are_refused(model, pixels, message):
    with pytest.raises(ValueError, match=message):
        explore.misread(model, pixels, [0, 1, 2, 3])
