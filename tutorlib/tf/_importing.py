"""Answer `import tensorflow` and `import keras` with tutorlib's own modules.

Nothing is installed under those names: this lasts only as long as the Python process.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import reduce
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from tutorlib.core.context import default_mode, set_default_mode
from tutorlib.core.dimension import with_value
from tutorlib.core.errors import explained, failure, message_of
from tutorlib.core.settings import v1_settings
from tutorlib.engine.modes import disable_eager_execution

_V2, _V1, _KERAS = "tutorlib.tf", "tutorlib.tf.compat.v1", "tutorlib.tf.keras"

# Tutorials reach into a few of TensorFlow's private modules, too.
_IN_BOTH = {
    "keras": _KERAS,
    "tensorflow.python.keras": _KERAS,
    "tensorflow.python.framework.ops": _V1,
    "tensorflow.python.client.device_lib": "tutorlib.engine.graphs.devices",
}
_IN_V2 = {"tensorflow": _V2}
_IN_V1 = {"tensorflow": _V1, "tensorflow.examples.tutorials.mnist.input_data": f"{_V1}._mnist"}

_undoing = ExitStack()


class _Finder(Loader):
    def __init__(self, aliases: dict[str, str]) -> None:
        self._aliases = aliases

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not _is_ours(name):
            return None
        return ModuleSpec(name, self, loader_state=self._find(name), is_package=True)

    def _find(self, name: str) -> Any:
        """Our module for this name, or None for a package that only leads to one."""
        if name not in self._aliases and any(a.startswith(f"{name}.") for a in self._aliases):
            return None
        known = max((a for a in self._aliases if f"{name}.".startswith(f"{a}.")), key=len)
        rest = name.removeprefix(known).split(".")[1:]
        cause = explained("")
        try:
            found = reduce(getattr, rest, import_module(self._aliases[known]))
            if isinstance(found, ModuleType | SimpleNamespace):
                return found
        except AttributeError as error:
            cause = message_of(error)
        raise failure(ModuleNotFoundError, f"No module named '{name}'", *cause.advice)

    def exec_module(self, module: Any) -> None:
        name, ours = module.__name__, module.__spec__.loader_state
        if ours is None:
            parent, _, child = name.rpartition(".")
            _undoing.callback(vars(sys.modules[parent]).pop, child, None)
            return
        sys.modules[name] = ours  # Python hands out whatever it finds here afterwards
        if not hasattr(ours, "__path__"):  # Python would look for nothing inside such a module
            for child, part in vars(ours).items():
                if isinstance(part, ModuleType | SimpleNamespace) and not child.startswith("_"):
                    sys.modules[f"{name}.{child}"] = part  # type: ignore[assignment]


def _is_ours(name: str) -> bool:
    return name.partition(".")[0] in ("tensorflow", "keras")


def _take_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _is_ours(name)}


def stand_in(v1: bool = False) -> Callable[[], None]:
    """From now on, `import tensorflow` gives `tutorlib.tf`. The result is a function to undo that.

    With `v1` it gives `tutorlib.tf.compat.v1`, in graph mode, and sizes have a `.value`.
    """
    _undoing.close()
    finder: Any = _Finder({**_IN_BOTH, **(_IN_V1 if v1 else _IN_V2)})
    _undoing.callback(sys.modules.update, _take_modules())
    _undoing.callback(_take_modules)
    sys.meta_path.insert(0, finder)
    _undoing.callback(sys.meta_path.remove, finder)
    _undoing.callback(set_default_mode, default_mode())
    _undoing.callback(setattr, v1_settings, "wrap_size", v1_settings.wrap_size)
    _undoing.callback(setattr, v1_settings, "use_resource", v1_settings.use_resource)
    if v1:
        disable_eager_execution()
        v1_settings.wrap_size = with_value
    return _undoing.close
