"""The widgets of lesson 26."""

from itertools import product

import pytest

from tests.views.reading import words
from tests.views.widgets.claims import stated
from tutorlib import explore
from tutorlib.views.widgets.real_work.next_hut import FILLERS, HUTS, OTHER_WALKERS
from tutorlib.views.widgets.real_work.stencil import PATTERNS

SOLUTIONS = {
    "cliff": ("column", "<", "3"),
    "slope": ("row", ">=", "6 - column"),
    "path": ("abs(column - row)", "<", "2"),
    "mountain": ("row", ">", "abs(3 - column) + 1"),
    "crossroads": ("(row - column) * (row + column - 6)", "==", "0"),
    "lake": ("abs(row - 3)**2 + abs(column - 3)**2", "<", "6"),
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_can_be_cut_by_its_own_comparison_only(pattern):
    widget = explore.stencil().set(pattern=pattern)
    for name, (left, compare, right) in SOLUTIONS.items():
        widget.set(left=left, compare=compare, right=right)
        assert ("Every cell matches" in widget.picture.caption) == (name == pattern)


def test_the_cells_that_differ_are_counted_and_marked():
    widget = explore.stencil()
    differing = sum((r > c) != (r + c >= 6) for r, c in product(range(7), repeat=2))
    assert stated(widget, "differ: # of 49") == differing == words(widget).count("✗")


def test_a_filler_spoils_just_the_rows_where_it_is_below_the_distance():
    widget = explore.next_hut()
    for place, filler in product(range(21), FILLERS):
        widget.set(place=place, filler=str(filler))
        spoiled = sum(
            km > HUTS[0] and filler < next(hut for hut in HUTS if hut >= km) - km
            for km in (place, *OTHER_WALKERS)
        )
        assert words(widget).count("✗") == spoiled
        if spoiled:
            assert stated(widget, "minimum in # of the 3") == spoiled
        else:
            assert "every row is right" in widget.picture.caption
