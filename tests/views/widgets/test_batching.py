"""The widgets of lesson 18."""

import re

import pytest

from tests.views.reading import words
from tutorlib import explore


def batches(widget):
    dealt = []
    for word in words(widget):
        if word.startswith("step "):
            dealt.append([])
        elif word.isdigit():
            dealt[-1].append(int(word))
    return dealt


def test_batches_are_dealt_in_order_with_a_short_last_one():
    widget = explore.dealing(10, 4)
    assert batches(widget) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]] * 3
    assert "Step 7 is batch 1 of epoch 3" in widget.set(step=7).picture.caption
    assert "**2 steps an epoch**" in widget.set(drop=True).picture.caption
    assert words(widget).count("left out") == 3
    assert "**10 steps an epoch**, so 30" in widget.set(size=1).picture.caption


def test_only_shuffling_first_changes_who_shares_a_batch():
    widget = explore.dealing(10, 4, shuffle=True)
    mixed = batches(widget)
    for epoch in (0, 3, 6):
        assert sorted(n for batch in mixed[epoch : epoch + 3] for n in batch) == list(range(10))
    assert len(set(map(frozenset, mixed))) > 3
    assert len(set(map(tuple, batches(widget.set(order="batch, then shuffle"))))) == 3


def test_only_a_large_buffer_brings_late_examples_forward():
    widget = explore.shuffle_buffer(100, 30)
    assert "**0 of class 1**" in widget.picture.caption
    late = re.search(r"(\d+) of class 1", widget.set(size=100).picture.caption)
    assert 5 <= int(late[1]) <= 15
    before = widget.picture.svg()
    assert widget.set(presses=("Next epoch",)).picture.svg() != before


def losses(widget):
    return [float(loss) for loss in re.findall(r"\d+\.\d\d", widget.picture.caption)]


def test_small_batches_get_further_on_the_same_data():
    widget = explore.batch_paths()
    small, whole = losses(widget)
    assert "**24 steps**" in widget.picture.caption and small < whole / 3
    assert losses(widget.set(size="32")) == pytest.approx([whole, whole])
    shuffled = losses(widget.set(size="4", epochs=1))
    assert losses(widget.set(shuffle=False))[0] != shuffled[0]
