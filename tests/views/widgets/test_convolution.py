"""The widgets of lesson 24."""

import random
from itertools import product

import numpy as np
import pytest

from tests.views.widgets.claims import stated
from tutorlib import datasets, explore, tf
from tutorlib.views.parse import InputError
from tutorlib.views.shell.pad import strokes
from tutorlib.views.widgets.real_work._filters import FILTERS
from tutorlib.views.widgets.real_work.two_readers import EXAMPLES, sample_readers, scanned

IMAGES, _ = datasets.digits()


def test_a_window_s_number_is_the_sum_of_its_products():
    rng, widget = np.random.default_rng(0), explore.sliding_filter()
    for place in range(36):
        weights, digit = rng.integers(-9, 10, (3, 3)), place % 10
        widget.set(weights=str(weights.tolist()), digit=digit, place=place)
        row, column = map(int, stated(widget, "row #, column #"))
        assert 6 * row + column == place
        window = IMAGES[digit, row : row + 3, column : column + 3]
        assert stated(widget, "add up to #") == np.sum(window * weights)


@pytest.mark.parametrize("text", ["[1, 2, 3]", "[[1, 2, 3]]", str([[0.5] * 3] * 3), "7"])
def test_a_filter_is_three_rows_of_three_small_numbers(text):
    assert isinstance(explore.sliding_filter().set(weights=text).error, InputError)


def feature_map(digit, weights, down, right):
    box = np.roll(np.pad(IMAGES[digit], 3), (down, right), (0, 1))  # with one more for "same"
    windows = np.lib.stride_tricks.sliding_window_view(box, (3, 3))
    return np.maximum((windows * weights).sum(axis=(2, 3)), 0)


@pytest.mark.parametrize("name", FILTERS)
def test_pooling_s_counts_and_maxima(name):
    widget = explore.pooling().set(weights=name)
    for digit, down, right in product([1, 4, 7], [-2, 0, 1], [-1, 0, 2]):
        widget.set(digit=digit, down=down, right=right)
        maps = [feature_map(digit, FILTERS[name], *move) for move in [(down, right), (0, 0)]]
        pooled = [each.reshape(6, 2, 6, 2).max(axis=(1, 3)) for each in maps]
        assert stated(widget, "# of the 144") == np.sum(maps[0] != maps[1])
        assert stated(widget, "# of the 36") == np.sum(pooled[0] != pooled[1])
        assert stated(widget, "is #. For a centred digit it is #") == [each.max() for each in maps]


def test_the_convolutional_network_reads_digits_that_the_dense_one_cannot():
    widget, dense_right = explore.two_readers(), 0
    for name, drawing in EXAMPLES.items():
        widget.set(strokes=drawing)
        assert stated(widget, "convolutional network reads #") == int(name[2])
        dense_right += stated(widget, "dense network reads #") == int(name[2])
    assert 1 <= dense_right <= 3


def test_the_caption_is_what_the_models_say_of_the_scan():
    def ink_on_the_left(boxes):
        return np.eye(10)[[int(boxes[0, :, :6].sum() > boxes[0, :, 6:].sum())]] * 0.5 + 0.05

    widget = explore.two_readers(ink_on_the_left, lambda boxes: np.arange(10.0)[np.newaxis])
    for right, answer in [(-2, 1), (2, 0)]:
        widget.set(strokes=EXAMPLES["a 0"], right=right)
        assert stated(widget, "dense network reads #, with probability #") == [answer, 0.55]
        assert stated(widget, "convolutional network reads #, with probability #") == [9, 0.63]


@pytest.mark.parametrize("drawing", ["0,0 100,100 0,100", "90,90 95,99 99,90", "50,5 50,20"])
def test_a_resized_drawing_is_as_large_as_a_training_digit(drawing):
    ink = scanned(strokes(drawing), True, 0, 0) > 0.3
    assert ink.any(axis=1).sum() in (8, 9)
    assert ink.any(axis=0).sum() <= 7


@pytest.mark.parametrize("drawing", ["50,50", "10,50 90,50", "0,0;100,100"])
def test_a_dot_or_a_dash_leaves_ink(drawing):
    assert explore.two_readers().set(strokes=drawing).error is None
    assert 0 < scanned(strokes(drawing), True, 0, 0).max() <= 1


def test_the_widget_s_own_readers_leave_keras_s_seeds_and_names_alone():
    sample_readers.cache_clear()
    tf.keras.backend.clear_session()
    before = random.getstate()
    sample_readers()
    assert (random.getstate(), tf.keras.layers.Dense(1).name) == (before, "dense")


def test_two_readers_needs_two_models_that_give_scores():
    with pytest.raises(ValueError, match="two models"):
        explore.two_readers(np.ravel)
    with pytest.raises(ValueError, match="a row of scores"):
        explore.two_readers(np.ravel, np.ravel)
