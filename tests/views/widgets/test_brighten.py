import pytest

from tests.views.reading import words
from tutorlib import explore, tf

PHOTO = [[0, 100], [200, 250]]


@pytest.mark.parametrize(
    ("amount", "held", "said"),
    [
        (5, [250, 255, 255], "Nothing has gone past"),
        (10, [250, 4, 255], "**1 value** went past"),
        (100, [250, 94, 255], "**2 values** went past"),
    ],
)
def test_the_brightest_pixel_wraps_or_is_capped(amount, held, said):
    widget = explore.brighten(tf.constant(PHOTO, tf.uint8)).set(amount=amount)
    assert [int(line.split()[-1]) for line in words(widget) if "holds" in line] == held
    assert said in widget.picture.caption


def test_other_dtypes_are_refused():
    with pytest.raises(ValueError, match="this has dtype int32"):
        explore.brighten(PHOTO)
