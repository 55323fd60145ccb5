"""Whether a statement's value was typed out, as a prediction should be, or worked out by code."""

import ast
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from types import ModuleType
from typing import Any

# These hold a value as it was typed, so `tf.constant([2, 4])` is as good a prediction as [2, 4].
_WRAPPERS = {
    *("constant", "convert_to_tensor", "TensorShape", "as_dtype", "array", "asarray", "dtype"),
    *("float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8"),
}
_POCKET_CALCULATORS = ("math", "fractions")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Origin(Enum):
    TYPED = "literals, and arithmetic on them"
    LIBRARY = "a module, or a name in one such as tf.float32"
    WRAPPED = "typed values, put in a tensor or an array"
    COMPUTED = "anything else"

    @classmethod
    def of_value(cls, value: Any) -> "Origin":
        return cls.of_module(value.__name__) if isinstance(value, ModuleType) else cls.COMPUTED

    @classmethod
    def of_module(cls, name: str | None) -> "Origin":
        return cls.TYPED if name in _POCKET_CALCULATORS else cls.LIBRARY


def origin_of(statement: ast.stmt, known: Callable[[str], Origin]) -> Origin:
    """`known` gives the origin of a name that the statement reads."""
    if isinstance(statement, ast.Import):
        return Origin.of_module(statement.names[0].name)
    if isinstance(statement, ast.ImportFrom):
        return Origin.of_module(statement.module)
    nodes = list(ast.walk(statement))
    loops = (node for node in nodes if isinstance(node, ast.comprehension))
    own = {name for loop in loops for name in names_bound(loop.target)}
    is_updated = isinstance(statement, ast.AugAssign)

    def origins(parts: Iterable[ast.AST]) -> set[Origin]:
        names = (part for part in parts if isinstance(part, ast.Name))
        read = {name.id for name in names if is_updated or isinstance(name.ctx, ast.Load)}
        return set(map(known, read - own))

    everything = origins(nodes)
    if everything & {Origin.WRAPPED, Origin.COMPUTED}:
        return Origin.COMPUTED
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    if not (calls := [call for call in calls if Origin.LIBRARY in origins(ast.walk(call.func))]):
        return Origin.LIBRARY if Origin.LIBRARY in everything else Origin.TYPED
    held = list(_items(getattr(statement, "value", None)))
    if all(call in held and ast.unparse(call.func).split(".")[-1] in _WRAPPERS for call in calls):
        return Origin.WRAPPED
    return Origin.COMPUTED


def _items(node: ast.AST | None) -> Iterator[ast.AST | None]:
    if isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            yield from _items(item)
    else:
        yield node


def names_bound(node: ast.AST) -> set[str]:
    """The notebook's names that a top-level statement may set."""
    if isinstance(node, _SCOPES):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.comprehension | ast.Lambda):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in names_bound(child)}
