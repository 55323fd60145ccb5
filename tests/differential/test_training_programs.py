"""Random uses of `fit`, `evaluate` and `predict` must do the same here as on the real Keras.

To search further, set TUTORLIB_SEEDS to a range of seeds, such as 1000:1200.
"""

import os

import pytest

from tests.differential.training import first_difference, observe, program
from tutorlib import tf

pytestmark = pytest.mark.tensorflow

SEEDS = range(*map(int, os.environ.get("TUTORLIB_SEEDS", "0:40").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_training(real, seed):
    source = program(seed)
    assert first_difference(observe(tf, source), observe(real, source)) is None, source
