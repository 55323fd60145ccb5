"""Stand-ins for everything that draws, so that pictures cost nothing while grading."""

import dis
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from typing import Any

DRAWING = ("matplotlib", "mpl_toolkits", "seaborn", "ipywidgets", "tutorlib.views")


class Nothing:
    """Accepts whatever is done to it, and gives itself back."""

    uses = 0

    def _absorb(self, *args: Any, **kwargs: Any) -> "Nothing":
        Nothing.uses += 1
        return self

    __call__ = __getitem__ = __setitem__ = __setattr__ = __enter__ = _absorb  # type: ignore[assignment, misc]
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _absorb

    def __getattr__(self, name: str) -> "Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self._absorb()

    def __exit__(self, *details: object) -> None:
        pass

    def __mro_entries__(self, bases: tuple) -> tuple:
        return ()

    def __iter__(self) -> Iterator["Nothing"]:
        # `figure, (left, right) = plt.subplots(1, 2)` needs exactly as many as it has names.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        unpacking = dis.opname[operation] == "UNPACK_SEQUENCE"
        return iter([self._absorb()] * (count if unpacking else 1))


NOTHING = Nothing()


class _DrawingImports:
    """Answers `import matplotlib.pyplot` and its like with an empty module of stand-ins."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _draws(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__getattr__ = NOTHING.__getattr__


def draw_nothing() -> None:
    for name in [name for name in sys.modules if _draws(name)]:
        del sys.modules[name]
    sys.meta_path.insert(0, _DrawingImports())


def _draws(module: str) -> bool:
    return any(module == name or module.startswith(name + ".") for name in DRAWING)
