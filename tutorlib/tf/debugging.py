"""`tf.debugging`: stop with a clear error when something is not as it should be."""

from tutorlib.ops import checks
from tutorlib.tf._logging import set_log_device_placement
from tutorlib.tf._namespace import publish

__getattr__ = publish(globals(), [checks])
