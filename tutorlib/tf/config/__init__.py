"""The devices that TensorFlow can use, and its switches. Here there is one device: this CPU."""

from typing import Any, NamedTuple

from tutorlib.engine.tracing.function import functions_run_eagerly, run_functions_eagerly
from tutorlib.tf._namespace import publish


class PhysicalDevice(NamedTuple):
    name: str
    device_type: str


class LogicalDevice(NamedTuple):
    name: str
    device_type: str


def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    """The hardware of one type, or of any.

    >>> tf.config.list_physical_devices("GPU")
    []
    """
    return [PhysicalDevice("/physical_device:CPU:0", "CPU")] if device_type in (None, "CPU") else []


def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
    """The devices that `tf.device` can name.

    >>> tf.config.list_logical_devices()
    [LogicalDevice(name='/device:CPU:0', device_type='CPU')]
    """
    return [LogicalDevice("/device:CPU:0", "CPU")] if device_type in (None, "CPU") else []


def set_visible_devices(devices: Any, device_type: str | None = None) -> None:
    """Choose the hardware to use. Programs call it to hide GPUs, of which there are none here.

    >>> tf.config.set_visible_devices([], "GPU")
    """
    for device in devices if isinstance(devices, list) else [devices]:
        if device not in list_physical_devices():
            raise ValueError(f"Unrecognized device: {device!r}")


def set_soft_device_placement(enabled: bool) -> None:
    """Let an op run elsewhere if its device is missing. Here, every op runs on the CPU anyway.

    >>> tf.config.set_soft_device_placement(True)
    """


get_visible_devices = list_physical_devices
experimental_run_functions_eagerly = run_functions_eagerly
experimental_functions_run_eagerly = functions_run_eagerly

publish(globals(), submodules=["experimental"])
