"""Names that TensorFlow keeps, or once kept, under `experimental`."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.config import (
    get_visible_devices,
    list_logical_devices,
    list_physical_devices,
    set_visible_devices,
)


def enable_op_determinism() -> None:
    """Make every op give the same result in every run, as all of them do here already.

    >>> tf.config.experimental.enable_op_determinism()
    """


def set_memory_growth(device: object, enable: bool) -> None:
    """Take a GPU's memory only as it is needed. It is an error for the CPU.

    >>> for gpu in tf.config.list_physical_devices("GPU"):
    ...     tf.config.experimental.set_memory_growth(gpu, True)
    """
    raise ValueError("Cannot set memory growth on non-GPU and non-Pluggable devices")


publish(globals())
