"""Nodes that stop a run when something is wrong. In TensorFlow 1, `data` came before `message`."""

from tutorlib.tf import debugging
from tutorlib.tf.compat.v1._arguments import adapted

_OPTIONS = "data=None, summarize=None, message=None, name=None"

assert_equal = adapted(debugging.assert_equal, f"x, y, {_OPTIONS}")
assert_greater = adapted(debugging.assert_greater, f"x, y, {_OPTIONS}")
assert_greater_equal = adapted(debugging.assert_greater_equal, f"x, y, {_OPTIONS}")
assert_less = adapted(debugging.assert_less, f"x, y, {_OPTIONS}")
assert_less_equal = adapted(debugging.assert_less_equal, f"x, y, {_OPTIONS}")
assert_none_equal = adapted(debugging.assert_none_equal, f"x, y, {_OPTIONS}")
assert_negative = adapted(debugging.assert_negative, f"x, {_OPTIONS}")
assert_non_negative = adapted(debugging.assert_non_negative, f"x, {_OPTIONS}")
assert_positive = adapted(debugging.assert_positive, f"x, {_OPTIONS}")
assert_near = adapted(debugging.assert_near, f"x, y, rtol=None, atol=None, {_OPTIONS}")
assert_rank = adapted(debugging.assert_rank, f"x, rank, {_OPTIONS}")
