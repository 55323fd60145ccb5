import numpy as np
import pytest

from tests.views.jobs import run_job
from tutorlib import explore
from tutorlib.views.widgets.learning.decision_regions import FRAMES, MODELS

SEPALS = "sepal length and sepal width"
END = len(FRAMES)


def test_the_loss_falls_until_most_irises_are_right():
    widget = explore.decision_regions()
    frame = widget.progress.state
    assert frame.losses[-1][0] < frame.losses[0][0] / 2
    assert f"**{frame.right[0].sum()} of 120**" in widget.picture.caption
    assert frame.right[1].size == 30 and frame.right[1].mean() > 0.9
    assert "With random weights" in widget.set(training=0).picture.caption


@pytest.mark.parametrize("model", MODELS)
def test_only_relu_bends_a_border(model):
    beliefs = explore.decision_regions().set(model=model).set(training=20).progress.state.map
    odds = np.log(beliefs[..., 1] / beliefs[..., 2])
    is_flat = all(np.abs(np.diff(odds, 2, axis)).max() < 1e-4 for axis in (0, 1))
    assert is_flat == (model != "two layers with relu")


def test_the_network_overfits_the_sepals():
    widget = explore.decision_regions().set(pair=SEPALS, model="two layers with relu")
    training, held_out = np.transpose(widget.set(training=END).progress.state.losses)
    assert held_out[-1] > held_out.min() + 0.05
    assert training[-1] < training[held_out.argmin()] - 0.05


def test_training_runs_beside_the_caller_and_stops_when_told():
    widget = explore.decision_regions().set(training=0)
    widget._listeners.append(lambda: widget.progress.steps == 2 and widget.stop())
    run_job(widget, widget.start)
    assert widget.error is None
    assert widget.progress.steps == 2 < END


def test_it_learns_the_learners_own_points_in_any_units():
    points = np.random.default_rng(0).uniform(0, 1000, (50, 2))
    widget = explore.decision_regions(points, points[:, 0] > 500, classes=["near", "far"])
    assert widget.progress.state.right[0].mean() > 0.9
    assert "far" in widget.picture.svg()


@pytest.mark.parametrize(
    ("features", "labels", "words"),
    [
        (np.zeros(20), np.zeros(20), "Give a table"),
        (np.full((20, 2), np.nan), np.zeros(20), "nan"),
        (np.zeros((20, 2)), np.zeros((20, 3)), "one-hot"),
    ],
)
def test_unsuitable_data_is_refused(features, labels, words):
    with pytest.raises(ValueError, match=words):
        explore.decision_regions(features, labels)
