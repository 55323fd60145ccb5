"""Small arithmetic formulas, worked out with the engine's ops so that a tape can follow them."""

import ast
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tutorlib.language import listed, tr
from tutorlib.views.draw.words import joined
from tutorlib.views.parse.syntax import InputError, pythonic, quoted, tree
from tutorlib.views.parse.typos import FORMULA

_MOST_PARTS = 150
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_FUNCTIONS = ("abs", "cos", "exp", "log", "relu", "sigmoid", "sin", "sqrt", "square", "tanh")
_CONSTANTS = {"pi": math.pi, "e": math.e}

# Each part of a formula becomes a function of the variables' values.
_Part = Callable[[dict[str, Any]], Any]


@dataclass(frozen=True)
class Formula:
    """Call it with a value for each variable, in order or by name, to get a tensor."""

    text: str
    variables: tuple[str, ...]
    syntax: ast.expr
    _whole: _Part

    def __call__(self, *in_order: Any, **by_name: Any) -> Any:
        from tutorlib import tf

        given = dict(zip(self.variables, in_order, strict=False)) | by_name
        values = {
            name: tf.convert_to_tensor(float(value) if isinstance(value, int) else value)
            for name, value in given.items()
        }
        result = self._whole(values)
        # A formula that ignores a variable still gives one answer for each of its values.
        for value in values.values():
            if value.shape.rank and value.shape != result.shape:
                result = result + tf.zeros_like(value)
        return result


def formula(text: str, variables: Sequence[str] = ("x",)) -> Formula:
    """Read `x**2 + 3*sin(x)` and the like. `^` also means a power."""
    first = variables[0]
    powers = pythonic(text.replace("……", "^").replace("、", "/"))  # a Chinese keyboard's ^ and /
    powers = powers.replace("^", "**").replace("²", "**2").replace("³", "**3")
    root = tree(powers, f"{first}**2 + 3*{first}", FORMULA)
    if sum(isinstance(node, ast.expr) for node in ast.walk(root)) > _MOST_PARTS:
        raise InputError(tr("That formula is too long to work with here."))
    return Formula(text.strip(), tuple(variables), root, _part(root, variables))


def _part(node: ast.expr, variables: Sequence[str]) -> _Part:
    from tutorlib import tf

    def constant(number: float) -> _Part:
        return lambda values: tf.constant(number, values[variables[0]].dtype)

    match node:
        case ast.Name(id=name) if name in variables:
            return operator.itemgetter(name)
        case ast.Name(id=name) if name in _CONSTANTS:
            return constant(_CONSTANTS[name])
        case ast.Name(id=name) if name in _FUNCTIONS:
            raise InputError(
                tr(
                    "`{name}` is a function. Write `{name}({variable})`.",
                    name=name,
                    variable=variables[0],
                )
            )
        case ast.Name(id=name):
            raise InputError(
                tr(
                    "`{name}` has no value here. Use {variables}.",
                    name=name,
                    variables=joined(variables),
                )
            )
        case ast.Constant(value=int() | float() as number) if number < 1e38:
            return constant(float(number))
        case ast.Constant(value=int() | float()):
            raise InputError(tr("A number in a formula must be smaller than `1e38`."))
        case ast.UnaryOp(op=ast.UAdd()):
            return _part(node.operand, variables)
        case ast.UnaryOp(op=ast.USub()):
            negated = _part(node.operand, variables)
            return lambda values: -negated(values)
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            left, right = _part(node.left, variables), _part(node.right, variables)
            return lambda values: _OPERATORS[type(op)](left(values), right(values))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[only], keywords=[]):
            if name in _FUNCTIONS:
                function = operator.attrgetter("nn.relu" if name == "relu" else f"math.{name}")(tf)
                inner = _part(only, variables)
                return lambda values: function(inner(values))
    if isinstance(node, ast.Call) and _is_factor(node.func, variables):
        raise InputError(tr("Write `*` to multiply: `2*(x + 1)`, not `2(x + 1)`."))
    raise InputError(
        tr(
            "{part} can't be used here. A formula may hold numbers, {variables}, "
            "`+ - * / **` and the functions {functions}.",
            part=quoted(node),
            variables=listed(variables),
            functions=listed(_FUNCTIONS),
        )
    )


def _is_factor(node: ast.expr, variables: Sequence[str]) -> bool:
    """Whether this, written before a bracket, is meant to multiply it, as in `2(x + 1)`."""
    if isinstance(node, ast.Name):
        return node.id in variables or node.id in _CONSTANTS
    return not isinstance(node, ast.Attribute)
