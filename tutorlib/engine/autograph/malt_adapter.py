"""Have the library diastatic-malt turn a function's `if`, `for` and `while` into calls."""

import ast
import importlib.util  # malt uses `util` without importing it
from typing import Any

from malt.core import converter, unsupported_features_checker
from malt.impl.api import PyToPy
from malt.lang import directives
from malt.pyct import anno, naming, transformer

# Modules of malt.converters, in the order in which they must run.
_PASSES = """functions break_statements continue_statements return_statements control_flow
    conditional_expressions logical_expressions variables"""
_PLACE = ("lineno", "col_offset", "end_lineno", "end_col_offset")


def with_statements_as_calls(tree: ast.FunctionDef) -> ast.FunctionDef | None:
    """None if the function has Python that malt cannot follow, such as an `else` after a loop."""
    nodes = list(ast.walk(tree))
    names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
    info = transformer.EntityInfo(tree.name, "", "", future_features=(), namespace=names)
    program = converter.ProgramContext(converter.STANDARD_OPTIONS)
    context = transformer.Context(info, naming.Namer(names), program)
    for node in nodes:
        _prepare(node)
    passes = [importlib.import_module(f"malt.converters.{name}") for name in _PASSES.split()]
    try:
        unsupported_features_checker.verify(tree)
        tree = PyToPy().initial_analysis(tree, context)
        for step in passes:
            tree = step.transform(tree, context)
        return _placed(tree, (1, 0, 1, 0))
    except Exception:  # as in TensorFlow, the function then runs as it was written
        return None


def _prepare(node: Any) -> None:
    if hasattr(node, "lineno"):
        anno.setanno(node, anno.Basic.ORIGIN, tuple(getattr(node, key) for key in _PLACE))
    if isinstance(node, ast.For | ast.While):
        call = getattr(node.body[0], "value", None)
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("set_loop_options"):
            options = {keyword.arg: keyword.value for keyword in call.keywords}
            anno.setanno(node, anno.Basic.DIRECTIVES, {directives.set_loop_options: options})
            node.body[0] = ast.Pass()


def _placed(tree: Any, place: tuple[int, ...]) -> Any:
    """A tree that Python can compile, in which new code has the line of what it replaced.

    Malt's own trees are only good for printing, so print it, parse that, and copy the places over.
    """
    fresh = ast.parse(ast.unparse(ast.fix_missing_locations(tree))).body[0]
    waiting: list[Any] = [(tree, fresh, place)]
    while waiting:
        old, new, place = waiting.pop()
        same = type(old) is type(new)
        place = anno.getanno(old, anno.Basic.ORIGIN, place) if same else place
        vars(new).update(zip(_PLACE, place, strict=True) if "lineno" in new._attributes else ())
        olds = list(ast.iter_child_nodes(old)) if same else []
        waiting += [
            (olds[i] if i < len(olds) else None, child, place)
            for i, child in enumerate(ast.iter_child_nodes(new))
        ]
    return fresh
