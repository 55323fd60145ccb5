"""The widgets of lesson 25 say what is so."""

import csv
import re

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import datasets, explore, tf

RATES = 10 ** np.arange(-7, 0.1, 0.25)


def centred(grams):
    with open(datasets.path("penguins"), encoding="utf-8", newline="") as file:
        birds = [bird for bird in csv.DictReader(file) if bird["sex"] != "NA"]
    table = np.array(
        [
            [
                float(bird["body_mass_g"]) / grams,
                float(bird["bill_depth_mm"]),
                bird["sex"] == "male",
            ]
            for bird in birds
        ]
    )
    table -= table.mean(axis=0)
    return table[:, :2], table[:, 2:]


def by_a_tape(columns, target, rate, steps):
    weights, losses = tf.Variable(np.zeros((2, 1))), []
    for _ in range(steps + 1):
        reached = weights.numpy()
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(tf.matmul(columns, weights) - target))
        losses.append(float(loss))
        if losses[-1] > 1e20:
            break
        weights.assign_sub(rate * tape.gradient(loss, weights))
    return reached, losses


@pytest.mark.parametrize(("unit", "grams"), [("grams", 1), ("kilograms", 1000)])
@pytest.mark.parametrize("steps", [1, 7, 40])
def test_each_ending_is_that_of_a_real_descent(unit, grams, steps):
    columns, target = centred(grams)
    widget = explore.scaling().set(grams=unit, steps=steps)
    for rate in RATES:
        *lines, closing = widget.set(raw_rate=rate, scaled_rate=rate).picture.caption.split("\n")
        for line, inputs in zip(lines, [columns, columns / columns.std(axis=0)], strict=True):
            best = np.linalg.lstsq(inputs, target)[0]
            least = np.mean((inputs @ best - target) ** 2)
            weights, losses = by_a_tape(inputs, target, rate, steps)
            assert f"{least:.3f}" in closing
            assert ("runs away" in line) == (losses[-1] > losses[0])
            assert ("has arrived" in line) == (losses[-1] <= 1.01 * least)
            assert "runs away" in line or f"{losses[-1]:.3f}" in line
            if "not arrived" in line:
                shares = [int(share) for share in re.findall(r"(-?\d+)%", line)]
                assert shares == pytest.approx(100 * (weights / best).ravel(), abs=0.51)


def test_no_rate_arrives_in_grams_but_one_does_in_kilograms():
    widget = explore.scaling()
    measured, standardised, _ = widget.picture.caption.split("\n")
    assert "bill depth at 0%" in measured and "has arrived" in standardised
    for unit, can_arrive in [("grams", False), ("kilograms", True)]:
        captions = [widget.set(grams=unit, raw_rate=rate).picture.caption for rate in RATES]
        assert any("measured: it **has arrived" in each for each in captions) == can_arrive
        assert all(standardised in each for each in captions)


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_of_a_confusion_matrix_can_be_counted(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(2, 11)
    labels, answers = rng.integers(count, size=(2, rng.integers(1, 40)))
    names = [f"kind {at}" for at in range(count)]
    widget = explore.confusion(labels, answers, names)
    assert widget.picture.width <= 688
    for truth, answer in rng.integers(count, size=(8, 2)):
        caption = widget.set(truth=names[truth], answer=names[answer]).picture.caption
        cell, row, column, whole = caption.split("\n")
        really, said, right = labels == truth, answers == answer, labels == answers
        assert f"**{np.sum(really & said)}**" in cell
        assert f"{right.sum()} of {len(labels)}: an accuracy of {right.mean():.0%}" in whole
        if really.any():
            assert f"{right[really].sum()} of the {really.sum()}" in row
            assert f"of {right[really].mean():.0%}" in row
        else:
            assert "no recall" in row
        if said.any():
            assert f"for {said.sum()}, and is right for {right[said].sum()}" in column
            assert f"of {right[said].mean():.0%}" in column
        else:
            assert "no precision" in column


def test_it_opens_on_the_commonest_mistake():
    widget = explore.confusion([0, 1, 1, 1, 2], [1, 2, 2, 1, 2], ["ant", "bee", "cat"])
    assert "Really bee, and called cat: **2**" in widget.picture.caption


def test_one_mistake_in_many_is_not_rounded_away():
    assert ">99%" in words(explore.confusion([0] * 1000, [1] + [0] * 999))


def test_flags_will_do_for_answers():
    flags = np.array([0.9, 0.2, 0.6]) >= 0.5
    assert "2 of 3" in explore.confusion([1, 0, 0], flags).picture.caption


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [[0.9, 0.1], [0.2, 0.8]]), "argmax"),
        (([0, 1], [0.2, 0.8]), "class numbers"),
        ((["cat", "dog"], [0, 1]), "class numbers"),
        (([0, 1], [0, np.nan]), "class numbers"),
        (([0, 2], [0, 1], ["cat", "dog"]), "from 0 to 1"),
        (([0, 50], [0, 1]), "room for 10"),
        (([0, 1], [0, 1], ["cat", "cat"]), "different name"),
    ],
)
def test_unsuitable_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        explore.confusion(*arguments)
