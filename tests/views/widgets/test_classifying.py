"""The widgets of lesson 17."""

import pytest

from tests.views.reading import words
from tutorlib import explore


def test_a_label_with_no_column_is_pointed_out():
    widget = explore.one_hot_rows([1, 2, 3, 4], depth=4)
    assert "There is no column 4" in widget.picture.caption
    assert words(widget).count("✗") == 1
    assert "`(4, 5)`" in widget.set(depth=5).picture.caption
    assert "exactly one 1" in widget.picture.caption
    assert "There is no column -1" in widget.set(labels="0, -1").picture.caption
    assert "whole numbers" in widget.set(labels="0.5").message


def test_softmax_shares_out_the_exponentials():
    widget = explore.softmax_bars([1, 2, 3, 4], ["a", "b", "c", "d"])
    assert {"0.03", "0.09", "0.24", "0.64", "54.6"} <= set(words(widget))
    widget.set(shift=-3)
    assert {"0.03", "0.09", "0.24", "0.64"} <= set(words(widget)) and "54.6" not in words(widget)
    assert "**a** gets" in widget.set(logit_0=5).picture.caption
    widget.set(logit_1=5, logit_2=5, logit_3=5)
    assert "**0.25**, in a tie" in widget.picture.caption


def test_the_gradient_is_the_probabilities_minus_the_one_hot_row():
    widget = explore.cross_entropy([1, 2, 3, 4], label=1)
    assert "**2.44**" in widget.picture.caption and "-0.91" in words(widget)
    assert "**0.37**" in widget.set(step=3).picture.caption
    widget.set(label="class 3", step=0)
    assert "**0.44**" in widget.picture.caption and "-0.36" in words(widget)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: explore.one_hot_rows([[0, 1]]), "vector"),
        (lambda: explore.softmax_bars([[1, 2], [3, 4]]), "one example"),
        (lambda: explore.softmax_bars([1, 2], ["cat"]), "2 different names"),
        (lambda: explore.cross_entropy([1, 2], label=2), "from 0 to 1"),
    ],
)
def test_unsuitable_arguments_are_explained(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()
