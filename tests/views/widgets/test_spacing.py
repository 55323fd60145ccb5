import pytest

from tests.views.reading import elements, words
from tutorlib import explore


def test_range_leaves_out_the_stop_and_linspace_lands_on_it():
    widget = explore.spacing(0, 60, 15, 5)
    drawn = [line for line in words(widget) if line[0].isdigit()]
    assert drawn == ["0", "15", "30", "45", "0.0", "15.0", "30.0", "45.0", "60.0"]


def test_each_control_moves_the_dots():
    widget = explore.spacing(0, 60, 15, 5)
    assert "**5 numbers** and stops before 61" in widget.set(stop=61).picture.caption
    assert "**3 numbers**" in widget.set(stop=60, delta=20).picture.caption
    assert "6 gaps of **10**" in widget.set(num=7).picture.caption
    assert len(elements(widget, "circle")) == 3 + 7
    assert "only one number" in widget.set(num=1).picture.caption


def test_fractional_steps():
    assert "shape (4,), float32" in words(explore.spacing(0.0, 1.0, 0.25, 3))


@pytest.mark.parametrize("arguments", [(5, 0, 1), (0, 5, 0), (0, 10**9, 1)])
def test_what_cannot_be_drawn_is_refused(arguments):
    with pytest.raises(ValueError, match="runs upwards"):
        explore.spacing(*arguments)
