"""Losses that give one number for a whole batch."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import _losses

publish(globals(), [_losses])
