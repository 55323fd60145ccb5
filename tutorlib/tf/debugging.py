"""`tf.debugging`: stop with a clear error when something is not as it should be."""

from tutorlib.ops.checks import (
    Assert,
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
    assert_type,
    check_numerics,
)
from tutorlib.tf._logging import set_log_device_placement
from tutorlib.tf._namespace import publish

publish(globals())
