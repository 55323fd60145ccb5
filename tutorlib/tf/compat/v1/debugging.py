"""Checks on tensors, with TensorFlow 1's arguments."""

from tutorlib.ops.checks import assert_all_finite as _finite
from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import _assertions
from tutorlib.tf.compat.v1._arguments import adapted as _adapted
from tutorlib.tf.debugging import *
from tutorlib.tf.math import is_finite, is_inf, is_nan

assert_all_finite = _adapted(_finite, "t=None, msg=None, name=None, x=None, message=None")

publish(globals(), [_assertions])
