"""The process-wide switches with which `tf.compat.v1` brings back TensorFlow 1's ways."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class V1Settings:
    wrap_size: Callable[[Any], Any] | None = None  # for the sizes that a TensorShape hands out
    use_resource: bool = True  # False asks for the older kind of variable


v1_settings = V1Settings()
