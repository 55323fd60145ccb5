import re

import pytest

from tests.views.reading import words
from tutorlib import explore


def measured(widget, fact):
    """One of the figures beside the uniform, normal and truncated charts."""
    lines = words(widget)
    return [float(lines[at + 1]) for at, line in enumerate(lines) if line == fact]


@pytest.mark.parametrize(("mean", "stddev"), [(800, 10), (785, 10), (800, 5)])
def test_only_the_normal_passes_two_standard_deviations(mean, stddev):
    widget = explore.distributions(800, 10).set(mean=mean, stddev=stddev)
    assert measured(widget, "average") == pytest.approx([mean] * 3, abs=stddev / 10)
    for fact in ("lowest", "highest"):
        uniform, normal, truncated = (abs(x - mean) / stddev for x in measured(widget, fact))
        assert 1.9 < uniform <= 2 and normal > 3 and 1.9 < truncated <= 2


def test_many_draws_settle_on_the_true_share():
    caption = explore.distributions().set(count="100,000").picture.caption
    assert int(re.search(r"([\d,]+) of 100,000", caption)[1].replace(",", "")) in range(4300, 4800)


def test_drawing_again_gives_other_numbers():
    widget = explore.distributions().set(count="10")
    before = measured(widget, "average")
    assert measured(widget.set(again=("Draw again",)), "average") != before


def test_a_spread_of_zero_is_refused():
    with pytest.raises(ValueError, match="more than 0"):
        explore.distributions(stddev=0)
