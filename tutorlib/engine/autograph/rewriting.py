"""Find a function's source, rewrite it, and compile the copy under the same file and lines."""

import ast
import copy
import dis
import inspect
import linecache
import re
import tokenize
from functools import lru_cache
from importlib import import_module
from operator import attrgetter
from types import CellType, CodeType, FunctionType
from typing import Any
from weakref import WeakValueDictionary

_BRANCHING = (ast.If, ast.For, ast.While, ast.IfExp, ast.BoolOp, ast.Not)
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_FRAMING = ("RESUME", "RETURN", "COPY_FREE_VARS", "MAKE_CELL")  # instructions that are not its body
_start, _end = attrgetter("lineno", "col_offset"), attrgetter("end_lineno", "end_col_offset")
_COPIES: WeakValueDictionary[int, CodeType] = WeakValueDictionary()
_HELPERS = "ag__"  # the name by which rewritten code reaches statements.py


def rewritten(function: FunctionType) -> FunctionType:
    """The rewritten copy, or the function itself if it has no source or is a copy already."""
    original = function.__code__
    if id(original) in _COPIES or original.co_flags & _RESUMABLE:
        return function
    code = _rewritten_code(original, id(original))
    if code is None:
        return function
    cells = dict(zip(original.co_freevars, function.__closure__ or (), strict=True))
    cells[_HELPERS] = CellType(import_module("tutorlib.engine.autograph.statements"))
    closure = tuple(cells[name] for name in code.co_freevars)
    twin = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


@lru_cache(maxsize=1024)
def _rewritten_code(code: CodeType, identity: int) -> CodeType | None:
    """`identity` keeps apart code that is equal, but comes from another file or reading of it."""
    tree = _rewritten_tree(code)
    if tree is None:
        return None
    # The copy is compiled inside a function that has its free names, so that they stay free, and
    # inside a class named as its own, so that private names are spelt the same.
    owners = re.findall(r"(\w+)\.(?!<locals>)", code.co_qualname)
    free = ", ".join([_HELPERS, *code.co_freevars])
    module: Any = ast.parse(f"def outer({free}):\n class ___{''.join(owners[-1:])}: pass")
    module.body[0].body[0].body = [tree]
    found = compile(module, code.co_filename, "exec", dont_inherit=True)
    for _ in range(3):
        found = next(x for x in found.co_consts if isinstance(x, CodeType))
    return _registered(found, found.co_qualname, code.co_qualname)


def _registered(code: CodeType, compiled_as: str, known_as: str) -> CodeType:
    """Name a copy and the functions inside it as the learner did, and mark all as rewritten."""
    inner = [
        _registered(x, compiled_as, known_as) if isinstance(x, CodeType) else x
        for x in code.co_consts
    ]
    name = code.co_qualname.replace(compiled_as, known_as, 1)
    code = code.replace(co_consts=tuple(inner), co_qualname=name, co_name=name.rpartition(".")[2])
    _COPIES[id(code)] = code
    return code


def _rewritten_tree(code: CodeType) -> ast.FunctionDef | None:
    tree = _definition(code)
    if tree is None:
        return None
    if any(
        isinstance(node, _BRANCHING) or len(getattr(node, "ops", ())) > 1 for node in ast.walk(tree)
    ):
        from tutorlib.engine.autograph.malt_adapter import with_statements_as_calls

        tree = with_statements_as_calls(tree) or _definition(code)
    own = code.co_varnames[0] if code.co_argcount and "__class__" in code.co_freevars else None
    return _CallsConverted(own).visit(tree)


def to_code(entity: Any, recursive: bool = True, experimental_optional_features: Any = None) -> str:
    """The Python that runs in a function's place while it is traced.

    >>> def size(x):
    ...     return x if x > 0 else -x
    >>> "if_exp" in tf.autograph.to_code(size)
    True
    """
    tree = _rewritten_tree(getattr(entity, "python_function", entity).__code__)
    if tree is None:
        raise ValueError(f"Unable to locate the source code of {entity}.")
    return ast.unparse(tree) + "\n"


def _definition(code: CodeType) -> Any:
    """The function as a bare `def`: its decorators, defaults and hints have done their work."""
    linecache.checkcache(code.co_filename)  # the module may have been edited and reloaded
    lines = linecache.getlines(code.co_filename)
    try:
        tree = _lambda_in(lines, code) if code.co_name == "<lambda>" else _def_in(lines, code)
    except (SyntaxError, IndexError, tokenize.TokenError):
        return None  # the file is not what it was when Python read it
    if tree is not None:
        parameters = tree.args
        tree.decorator_list, tree.returns = [], None
        parameters.defaults, parameters.kw_defaults = [], [None] * len(parameters.kwonlyargs)
        for parameter in ast.iter_child_nodes(parameters):
            parameter.annotation = None  # type: ignore[attr-defined]
    return tree


def _def_in(lines: list[str], code: CodeType) -> Any:
    above = code.co_firstlineno - 1
    source = "".join(inspect.getblock(lines[above:]))
    tree: Any
    if source[0].isspace():
        tree = ast.parse("\n" * (above - 1) + f"if True:\n{source}").body[0].body[0]  # type: ignore[attr-defined]
    else:
        tree = ast.parse("\n" * above + source).body[0]
    return tree if isinstance(tree, ast.FunctionDef) and tree.name == code.co_name else None


@lru_cache(maxsize=8)
def _lambdas(source: str) -> list[ast.Lambda]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda)]


def _lambda_in(lines: list[str], code: CodeType) -> Any:
    """Of the lambdas on its line, the innermost whose body holds all its instructions."""
    places: list[Any] = [
        step.positions
        for step in dis.get_instructions(code)
        if step.positions and step.positions.end_col_offset and not step.opname.startswith(_FRAMING)
    ]

    def holds(body: Any) -> bool:
        return all(_start(body) <= _start(x) and _end(x) <= _end(body) for x in places)

    on_line = [x for x in _lambdas("".join(lines)) if x.lineno == code.co_firstlineno]
    found = [x for x in on_line if holds(x.body)]
    if not found or not places:
        return None
    node = copy.deepcopy(found[-1])
    tree: Any = ast.parse("def lambda_(): return").body[0]
    tree.args, tree.body[0].value = node.args, node.body
    ast.copy_location(tree.body[0], node.body)
    return ast.copy_location(tree, node)


class _CallsConverted(ast.NodeTransformer):
    """Rewrite `f(x)` as `ag__.converted(f)(x)`."""

    def __init__(self, self_name: str | None) -> None:
        self._self_name = self_name

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        callee = node.func
        if getattr(getattr(callee, "value", None), "id", None) == _HELPERS:
            return node
        if getattr(callee, "id", None) == "super" and not node.args and self._self_name:
            # It may have moved into an inner function, where Python could not fill these in.
            node.args = [ast.Name(name, ast.Load()) for name in ("__class__", self._self_name)]
            return ast.fix_missing_locations(node)
        place = {key: getattr(callee, key) for key in callee._attributes}
        helpers = ast.Name(_HELPERS, ast.Load(), **place)
        node.func = ast.Call(
            ast.Attribute(helpers, "converted", ast.Load(), **place), [callee], [], **place
        )
        return node
