"""Finish a module of re-exports, so that it behaves as one of TensorFlow's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from tutorlib.core.tracebacks import public
from tutorlib.tf._missing import missing_name


def publish(
    namespace: dict[str, Any],
    all_of: Sequence[ModuleType] = (),
    submodules: Iterable[str] = (),
    borrowed: Mapping[str, str] | None = None,
) -> Callable[[str], Any]:
    """Tidy the tracebacks of a module's functions, and explain the names that it lacks.

    It gains every public function and class that the modules in `all_of` define, in the place of
    any that it had under the same name.

    `submodules` load on first use, which keeps `import tutorlib.tf` quick. So do `borrowed` names:
    it maps another module to the names that it lends, with spaces between them.
    """
    module, lazy = namespace["__name__"], frozenset(submodules)
    lenders = {name: lender for lender, names in (borrowed or {}).items() for name in names.split()}
    for name in [name for name, x in namespace.items() if any(x is y for y in (publish, *all_of))]:
        del namespace[name]
    for source in all_of:
        for name, value in vars(source).items():
            is_own = isinstance(value, FunctionType | type) and value.__module__ == source.__name__
            if is_own and not name.startswith("_"):
                namespace[name.rstrip("_")] = value  # `tuple_` keeps clear of Python's `tuple`
    for name, value in namespace.items():
        if isinstance(value, FunctionType) and not name.startswith("_"):
            namespace[name] = _public_once(value)

    def __getattr__(name: str) -> Any:
        if name in lazy:
            return import_module(f"{module}.{name}")
        if name in lenders:
            return getattr(import_module(lenders[name]), name)
        raise missing_name(module, name)

    namespace["__getattr__"] = public(__getattr__)
    namespace["__dir__"] = lambda: sorted({*namespace, *lazy, *lenders})
    return namespace["__getattr__"]  # a module that names it tells type checkers it has more


@cache
def _public_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Aliases stay one object: `tf.exp is tf.math.exp`."""
    return function if function.__code__ is public(function).__code__ else public(function)
