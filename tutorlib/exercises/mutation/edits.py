"""Near misses of a solution: the same code with one slip of the kind that learners make."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

Probe = Callable[[str], list[Any]]  # runs code on the first trial; gives what it passed to `seen`

_FAMILIES = [
    family.split()
    for family in (
        "reduce_sum reduce_mean reduce_max reduce_min reduce_prod",
        "argmax argmin",
        "maximum minimum",
        "max min sum",
        "add subtract multiply divide",
        "round floor ceil",
        "square abs sqrt",
        "zeros ones",
        "zeros_like ones_like",
        "relu sigmoid tanh abs",
        "softmax sigmoid",
        "equal greater_equal less_equal not_equal",
        "greater greater_equal less less_equal",
        "logical_and logical_or",
        "assign assign_add assign_sub",
        "stack concat",
        "normal truncated_normal uniform",
        "float32 float64 int32",
        "trainable_variables global_variables",
        "take skip",
        "any all",
    )
]
_OPERATORS: list[list[type]] = [
    [ast.Add, ast.Sub, ast.Mult],
    [ast.Div, ast.FloorDiv, ast.Mult],
    [ast.MatMult, ast.Mult],
    [ast.Pow, ast.Mult],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.Eq, ast.NotEq, ast.GtE, ast.LtE],
    [ast.And, ast.Or],
    [ast.BitAnd, ast.BitOr],
]
# Each of these is harmless on some inputs: those that are positive, whole, in order, or long.
_HABITS = ["abs({})", "tf.round({})", "tf.maximum({}, 0)", "tf.sort({})", "tf.squeeze({})"]
_LIST_HABITS = ["sorted({})", "list(dict.fromkeys({}))", "[x for x in {} if x]"]


def edits(solution: str, probe: Probe) -> list[str]:
    tree = ast.parse(solution)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    found = [*_slips(tree, probe), *_spoilt_arguments(tree, probe)]
    return [code for code in dict.fromkeys(found) if code != ast.unparse(tree)]


def _with(tree: ast.AST, old: ast.AST, new: ast.AST | str) -> str:
    """The code of `tree`, with `new` in the place of `old`."""
    node = ast.parse(new, mode="eval").body if isinstance(new, str) else new
    return ast.unparse(copy.deepcopy(tree, {id(old): node}))


def _changed(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _slips(tree: ast.Module, probe: Probe) -> Iterator[str]:
    for node in list(ast.walk(tree))[2:]:  # not the module, nor the answer's own definition
        for other in [*_siblings(node), *_omissions(node), *_habits(node)]:
            yield _with(tree, node, other)
        if _is_a_size(node):
            for size in probe(_with(tree, node, f"seen({ast.unparse(node)})"))[:1]:
                if isinstance(size, int | tuple):
                    yield _with(tree, node, repr(size))


def _siblings(node: ast.AST) -> Iterator[ast.AST]:
    """Another function, operator, number or order."""
    match node:
        case ast.Attribute(attr=name):
            yield from (_changed(node, attr=other) for other in _relatives(name, _FAMILIES))
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (_changed(node, id=other) for other in _relatives(name, _FAMILIES))
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_changed(node, op=other()) for other in _relatives(type(op), _OPERATORS))
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[other()]) for other in _relatives(type(op), _OPERATORS))
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number)):
            yield from map(ast.Constant, (number + 1, number - 1, -1))
        case ast.Constant(value=float(number)):
            yield from map(ast.Constant, (number * 2 or 1.0, number / 2))
    match node:
        case ast.BinOp(left=left, right=right, op=ast.Sub() | ast.Div() | ast.MatMult()):
            yield _changed(node, left=right, right=left)
        case ast.Call(args=[first, second, *rest]):
            yield _changed(node, args=[second, first, *rest])
        case ast.Tuple(elts=[_, _, *_] as items) | ast.List(elts=[_, _, *_] as items):
            yield _changed(node, elts=items[::-1])


def _relatives(member: Any, families: list[list[Any]]) -> list[Any]:
    return [other for family in families if member in family for other in family if other != member]


def _omissions(node: ast.AST) -> Iterator[ast.AST]:
    """A step, a setting or all but the first round of a loop, left out."""
    match node:
        case ast.Call(func=function, args=arguments, keywords=keywords):
            yield from arguments[:1]
            if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Call):
                yield function.value
            for keyword in keywords:
                yield _changed(node, keywords=[other for other in keywords if other is not keyword])
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.UnaryOp(operand=inner) | ast.Subscript(value=inner, ctx=ast.Load()):
            yield inner
        case ast.Expr() | ast.AugAssign() | ast.Assign():
            yield ast.Pass()
        case ast.If(body=body, orelse=otherwise):
            yield from (
                _changed(node, body=body, orelse=body),
                _changed(node, body=otherwise or [ast.Pass()]),
            )
        case ast.For(body=body):
            yield _changed(node, body=[*body, ast.Break()])
        case ast.comprehension(iter=items, ifs=conditions):
            yield _changed(
                node, iter=ast.parse(f"list({ast.unparse(items)})[:1]", mode="eval").body
            )
            if conditions:
                yield _changed(node, ifs=[])


def _habits(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Return) and node.value:
        for habit in _HABITS + _LIST_HABITS:
            wrapped = ast.parse(habit.format(f"({ast.unparse(node.value)})"), mode="eval").body
            yield _changed(node, value=wrapped)


def _is_a_size(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="len") | ast.Attribute(attr="shape" | "size" | "rank")):
            return True
        case ast.Subscript(
            value=ast.Attribute(attr="shape") | ast.Call(func=ast.Attribute(attr="shape"))
        ):
            return True
    return isinstance(node, ast.Attribute) and node.attr in ("shape", "ndim")


def _spoilt_arguments(tree: ast.Module, probe: Probe) -> Iterator[str]:
    """An argument taken to be as it is in the first trial, or read only in part."""
    function = tree.body[0]
    if not isinstance(function, ast.FunctionDef):
        return

    def starting_with(line: str) -> str:
        return _with(
            tree, function, _changed(function, body=[*ast.parse(line).body, *function.body])
        )

    for name in (argument.arg for argument in function.args.args):
        spoilt: list[str] = []
        match probe(starting_with(f"seen({name}); seen(getattr({name}, 'shape', None))"))[:2]:
            case [_, tuple(shape)]:
                cuts = [":," * axis + f":{n}" for axis, size in enumerate(shape) for n in (1, size)]
                spoilt = [habit.format(name) for habit in _HABITS] + [
                    f"{name}[{cut}]" for cut in cuts
                ]
            case [int() | float() | str() as value, _]:
                spoilt = [repr(value)]
            case [list(items), _]:
                spoilt = [habit.format(name) for habit in _LIST_HABITS] + [f"{name}[:{len(items)}]"]
        yield from (starting_with(f"{name} = {value}") for value in spoilt)
