"""Checks on tensors, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.debugging import *

# isort: split
from tutorlib.tf.compat.v1._assertions import (
    assert_all_finite,
    assert_equal,
    assert_greater,
    assert_greater_equal,
    assert_less,
    assert_less_equal,
    assert_near,
    assert_negative,
    assert_non_negative,
    assert_none_equal,
    assert_positive,
    assert_rank,
)
from tutorlib.tf.math import is_finite, is_inf, is_nan

publish(globals())
