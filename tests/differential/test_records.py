"""What the plain suite holds tutorlib to must be what real TensorFlow does."""

import pytest

from tests.ops.surprises import SURPRISES, outcome

pytestmark = pytest.mark.tensorflow


def test_surprises_are_tensorflows(real):
    assert {program: outcome(real, program) for program in SURPRISES} == SURPRISES
