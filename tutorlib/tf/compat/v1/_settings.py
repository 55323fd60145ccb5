"""Switches between the two generations of TensorFlow, and the settings that a session accepts."""

from textwrap import indent
from typing import Any, ClassVar

from tutorlib.core.dimension import Dimension
from tutorlib.core.settings import v1_settings
from tutorlib.core.tracebacks import Public
from tutorlib.engine import modes


def enable_eager_execution(
    config: Any = None, device_policy: Any = None, execution_mode: Any = None
) -> None:
    """Run ops as soon as they are called, which is how TensorFlow 2 starts."""
    modes.enable_eager_execution()


def disable_v2_tensorshape() -> None:
    """Make `shape[i]` a Dimension, with the number in `.value`, and print None as ?."""
    v1_settings.wrap_size = Dimension


def enable_v2_tensorshape() -> None:
    """Make `shape[i]` a plain number or None."""
    v1_settings.wrap_size = None


def disable_v2_behavior() -> None:
    """Behave as TensorFlow 1 did: graphs, sizes as Dimensions, and its older variables."""
    modes.disable_eager_execution()
    disable_v2_tensorshape()
    disable_resource_variables()


def enable_v2_behavior() -> None:
    """Undo `disable_v2_behavior`."""
    modes.enable_eager_execution()
    enable_v2_tensorshape()
    enable_resource_variables()


def enable_resource_variables() -> None:
    """Use the kind of variable that TensorFlow 2 uses."""
    v1_settings.use_resource = True


def disable_resource_variables() -> None:
    """Use the older kind: fetched beside a step that changes it, it gives the new value."""
    v1_settings.use_resource = False


def dimension_value(dimension: Any) -> Any:
    """The number in a size, whether or not it is a Dimension."""
    return dimension.value if isinstance(dimension, Dimension) else dimension


class _Settings(Public):
    """Named fields with defaults. They choose devices and threads, so none changes a result."""

    _defaults: ClassVar[dict[str, Any]]  # a class stands for a new, empty object of that class

    def __init__(self, **fields: Any) -> None:
        for name, default in self._defaults.items():
            setattr(self, name, default() if isinstance(default, type) else default)
        for name, value in fields.items():
            if name not in self._defaults:
                raise ValueError(f'Protocol message {type(self).__name__} has no "{name}" field.')
            if value is not None:
                setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._defaults:
            raise AttributeError(f'Protocol message {type(self).__name__} has no "{name}" field.')
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        lines = []
        for name, value in vars(self).items():
            if isinstance(value, dict):
                lines += [f'{name} {{\n  key: "{k}"\n  value: {v}\n}}\n' for k, v in value.items()]
            elif isinstance(value, _Settings):
                lines += [f"{name} {{\n{indent(repr(value), '  ')}}}\n"] if repr(value) else []
            elif value:
                text = f'"{value}"' if isinstance(value, str) else str(value).lower()
                lines.append(f"{name}: {text}\n")
        return "".join(lines)


class GPUOptions(_Settings):
    """How a session would use a graphics card."""

    _defaults: ClassVar = {
        "per_process_gpu_memory_fraction": 0.0,
        "allocator_type": "",
        "allow_growth": False,
        "visible_device_list": "",
    }


class ConfigProto(_Settings):
    """A session's settings. They are about devices and threads, and tutorlib uses only this CPU.

    >>> tf.compat.v1.ConfigProto(allow_soft_placement=True).gpu_options.allow_growth
    False
    """

    _defaults: ClassVar = {
        "device_count": dict,
        "intra_op_parallelism_threads": 0,
        "inter_op_parallelism_threads": 0,
        "gpu_options": GPUOptions,
        "allow_soft_placement": False,
        "log_device_placement": False,
        "use_per_session_threads": False,
    }


class RunOptions(_Settings):
    """Asks a run for timings. Tutorlib records none."""

    NO_TRACE, SOFTWARE_TRACE, HARDWARE_TRACE, FULL_TRACE = range(4)
    _defaults: ClassVar = {"trace_level": NO_TRACE, "report_tensor_allocations_upon_oom": False}


class RunMetadata(_Settings):
    """Where a run would leave its timings. It stays empty."""

    _defaults: ClassVar = {}
