import re

from tests.views.reading import words
from tutorlib import explore


def right_of_all(widget):
    return [int(n) for n in re.search(r"(\d+) of (\d+)", widget.picture.caption).groups()]


def test_it_starts_at_chance_and_learns_to_read_most_digits():
    widget = explore.learning_to_read()
    right, total = right_of_all(widget)
    assert right < 0.2 * total and "by luck" in widget.picture.caption
    assert sum("✗" in word for word in words(widget)) > 16
    widget.set(training=1000)
    assert right_of_all(widget)[0] > 0.9 * total and "After 12,800 looks" in widget.picture.caption
    assert sum("✓" in word for word in words(widget)) > 20
