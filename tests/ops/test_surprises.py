"""Where TensorFlow differs from NumPy, or from what a learner expects, so must we."""

import pytest

from tests.ops.surprises import SURPRISES, outcome
from tutorlib import tf


@pytest.mark.parametrize("program", SURPRISES)
def test_surprise(program):
    assert outcome(tf, program) == SURPRISES[program]
