import pytest

from tests.views.reading import words
from tutorlib import explore


@pytest.mark.parametrize("machines", range(1, 6))
def test_the_shares_add_up_to_the_whole_gradient_even_when_uneven(machines):
    caption = explore.replicas().set(machines=machines).picture.caption
    assert caption.count("**-13.00**") == 2


def test_each_share_comes_from_that_machines_examples():
    drawn = words(explore.replicas([1, 2, 3], [0, 0, 0], w=1.5).set(machines=2))
    assert {"share 5.00", "share 9.00", "gradient 14.00"} <= set(drawn)


def test_vectors_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="same length"):
        explore.replicas([1, 2, 3], [1, 2])
