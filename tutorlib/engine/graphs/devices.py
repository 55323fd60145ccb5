"""The names of devices. Nodes can be marked with any, but all of them run on this CPU."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tutorlib.core.errors import InvalidArgumentError, explained, unsupported


class Device(NamedTuple):
    name: str
    device_type: str


def list_local_devices(task: str = "") -> list[Device]:
    """The devices on which nodes can run."""
    return [Device(f"{task}/device:CPU:0", "CPU")]


def merged_device(outer: str, inner: str | None) -> str:
    if inner is None:
        return ""
    if callable(inner):
        raise unsupported("devices chosen by a function", 'Name one: tf.device("/cpu:0").')
    parts = {**device_parts(outer), **device_parts(inner)}
    order = ("job", "replica", "task", "device")
    return "".join(f"/{key}:{parts[key]}" for key in order if key in parts)


def device_parts(name: str) -> dict[str, str]:
    """Read a device's name, such as "/job:worker/gpu:1"."""
    parts = {}
    for part in filter(None, name.split("/")):
        key, _, value = part.partition(":")
        if key.upper() in ("CPU", "GPU", "TPU"):
            key, value = "device", f"{key.upper()}:{value or '*'}"
        elif key not in ("job", "replica", "task", "device") or not value:
            raise ValueError(
                f"Unknown attribute '{key}' is encountered while parsing the device spec: '{name}'."
            )
        parts[key] = value
    return parts


def check_devices(nodes: Iterable[Any], config: Any) -> None:
    """Refuse a node marked for a device that the session lacks, unless it may go elsewhere."""
    if getattr(config, "allow_soft_placement", False):
        return
    cpus = getattr(config, "device_count", {}).get("CPU", 1)
    available = {
        "job": ["localhost"],
        "replica": ["0"],
        "task": ["0"],
        "device": ["CPU:*", *(f"CPU:{number}" for number in range(cpus))],
    }
    for node in nodes:
        if any(value not in available[key] for key, value in device_parts(node.device).items()):
            message = explained(
                f"Cannot assign a device for operation {node.name}: {{{{node {node.name}}}}} was "
                f"explicitly assigned to {node.device} but available devices are "
                f"[ {', '.join(available['device'][1:])} ].",
                "To let the session use a device that it has, open it with\n"
                "config=tf.ConfigProto(allow_soft_placement=True).",
            )
            raise InvalidArgumentError(None, node, message)
