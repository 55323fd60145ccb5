"""The switches with which programs quieten TensorFlow, or make it talk."""

import warnings
from typing import Any


def get_logger() -> Any:
    """Python's logger named "tensorflow".

    >>> tf.get_logger().name
    'tensorflow'
    """
    import logging

    logger = logging.getLogger("tensorflow")
    if not logger.hasHandlers():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        logger.addHandler(handler)
    return logger


def set_verbosity(level: int, alsologtostdout: bool = False) -> None:
    """How much AutoGraph should say about its work. Here it says nothing.

    >>> tf.autograph.set_verbosity(0)
    """
    if level > 0:
        warnings.warn("tutorlib's AutoGraph keeps no log. See tf.autograph.to_code.", stacklevel=3)


def set_log_device_placement(enabled: bool) -> None:
    """Whether to log where each op runs. Here the answer is always the same.

    >>> tf.debugging.set_log_device_placement(False)
    """
    if enabled:
        warnings.warn("tutorlib logs no placements: every op runs on CPU:0.", stacklevel=3)
