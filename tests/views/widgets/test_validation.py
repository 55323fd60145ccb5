"""The widgets of lesson 23."""

from itertools import product

import numpy as np
import pytest

from tests.views.reading import words
from tests.views.widgets.claims import stated
from tutorlib import explore, tf
from tutorlib.views.widgets.real_work import lucky_winner
from tutorlib.views.widgets.real_work.overfitting import FRAMES, STEPS_A_FRAME, logbook

LOSSES = "the training loss is # and the validation loss is #"


def trained(units, examples):
    return explore.overfitting().set(units=str(units), examples=str(examples)).set(training=FRAMES)


def test_the_curves_part_as_the_model_grows_or_the_data_shrinks():
    def gap(units, examples):
        seen, unseen = stated(trained(units, examples), LOSSES)
        return unseen - seen

    assert gap(4, 900) + 0.5 < gap(64, 900) < gap(256, 900) - 0.5
    assert gap(64, 900) + 0.5 < gap(64, 100)


def test_the_caption_counts_the_wrong_labels_that_are_repeated():
    widget = explore.overfitting()
    _, digits, typed = (each[:300] for each in logbook())
    for frame in (2, 20, 60):
        state = widget.set(training=frame).progress.state
        repeated = sum(a == t != d for a, t, d in zip(state.answers, typed, digits, strict=True))
        assert stated(widget, "repeats # of the # wrong") == [repeated, 60]
        lowest, step = stated(widget, "so far is #, at step #")
        assert state.losses[int(step) // STEPS_A_FRAME][1] == pytest.approx(lowest, abs=0.005)
        assert min(unseen for _, unseen in state.losses) > lowest - 0.005
    assert repeated > 50
    assert f"says {typed[0]}" in words(widget)


def keras_stops(losses, wait, restore):
    """The last epoch and the epoch kept, of a model whose one weight counts the epochs."""
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1, use_bias=False)])
    stop = tf.keras.callbacks.EarlyStopping(patience=wait, restore_best_weights=restore)
    stop.set_model(model)
    model.compile("sgd", "mse")
    model.stop_training = False
    stop.on_train_begin()
    for epoch, loss in enumerate(losses):
        model.set_weights([np.array([[epoch + 1.0]])])
        stop.on_epoch_end(epoch, {"val_loss": loss})
        if model.stop_training:
            break
    stop.on_train_end()
    return epoch + 1, model.get_weights()[0].item()


@pytest.mark.parametrize("seed", range(12))
def test_patience_does_what_early_stopping_does(seed):
    losses = np.random.default_rng(seed).integers(5, 15, 2 + seed) / 8  # with ties
    widget = explore.patience(losses.tolist())
    for wait, restore in product([1, 2, 3, 12], [False, True]):
        last, kept = keras_stops(losses, wait, restore)
        caption = widget.set(wait=wait, restore=restore).picture.caption
        assert f"after **epoch {last}**" in caption or f"on to **epoch {last}**" in caption
        assert stated(widget, "weights of epoch #") == kept
        assert ("never reaches" in caption) == (losses.min() < losses[:last].min())


def test_a_patience_of_four_gets_over_both_bumps():
    widget = explore.patience()
    missed = ["never reaches" in widget.set(wait=wait).picture.caption for wait in range(1, 6)]
    assert missed == [True, True, True, False, False]


@pytest.mark.parametrize("losses", [[], [1.0], [[1, 2]], [1, np.nan], {"val_loss": [1, 2]}, "ab"])
def test_patience_refuses_what_is_no_list_of_losses(losses):
    with pytest.raises(ValueError, match="Give a list"):
        explore.patience(losses)


def test_a_winner_is_flattered_by_validation_and_not_by_the_test():
    def flattery(models, examples):
        widget, found = explore.lucky_winner().set(models=str(models), examples=str(examples)), []
        for contest in range(1, 21):
            widget.set(contest=contest)
            found.append(stated(widget, "#% on the validation set, which chose it, and #%"))
            assert found[-1][0] == lucky_winner.scores(models, examples, contest)[:, 0].max()
        return np.mean(found, axis=0) - 75

    assert flattery(200, 20)[0] > flattery(200, 100)[0] > flattery(200, 1000)[0] > 2
    assert flattery(200, 100)[0] > flattery(5, 100)[0] > flattery(1, 100)[0]
    assert abs(flattery(200, 100)[1]) < 2
