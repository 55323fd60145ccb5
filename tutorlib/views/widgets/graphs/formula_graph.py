"""Lesson 09: any formula is a graph."""

import ast
import math
import operator
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.values import written
from tutorlib.views.parse.syntax import pythonic, quoted
from tutorlib.views.shell import Text, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import ancestors, snapshot_graph

INPUTS = {"a": 5.0, "b": 3.0, "c": 2.0}
EXAMPLES = ["a*b + (a + b)", "a + b*c", "(a + b) * c", "(a + b) * (a + b)", "square(a + b)", "2*a"]
_METHODS = {"Mult": "mul", "Div": "truediv", "USub": "neg", "UAdd": "pos"}  # the rest match


def formula_graph(formula: str = EXAMPLES[0]) -> Widget:
    """Type a formula in a, b and c, and see the graph that it builds.

    explore.formula_graph("sqrt(a*a + b*b)")
    """
    return Widget(
        phrase("From formula to graph"),
        paint,
        formula=Text(phrase("Formula"), formula, read, examples=EXAMPLES),
    )


def read(text: str) -> ast.expr:
    if "^" in pythonic(text):  # other boxes forgive it, but this one shows what Python would build
        raise parse.InputError(tr("In Python, `^` is not a power. Write `**`."))
    return parse.formula(text, [*INPUTS]).syntax


def work_out(part: ast.expr, inputs: dict[str, Any]) -> Any:
    """Do what Python would: a number stays a Python number until it meets a tensor."""
    match part:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name):
            return inputs[name] if name in inputs else getattr(math, name)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=operands):
            function = getattr(tf.nn if name == "relu" else tf.math, name)
        case ast.BinOp(op=op, left=left, right=right):
            function, operands = python_operator(op), [left, right]
        case ast.UnaryOp(op=op, operand=operand):
            function, operands = python_operator(op), [operand]
    values = [work_out(each, inputs) for each in operands]
    try:
        if function is operator.pow and all(type(value) is int for value in values):
            function(*map(float, values))  # too large for a float, it might take Python for ever
        return function(*values)
    except (ArithmeticError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise parse.InputError(
            tr(
                "{part} fails. {error}: {cause}",
                part=quoted(part),
                error=type(error).__name__,
                cause=cause,
            )
        ) from None


def python_operator(op: ast.AST) -> Any:
    kind = type(op).__name__
    return getattr(operator, _METHODS.get(kind, kind.lower()))


def paint(formula: ast.expr) -> draw.Picture:
    with tf.Graph().as_default() as graph:
        result = work_out(formula, {name: tf.constant(x, name=name) for name, x in INPUTS.items()})
    if not tf.is_tensor(result):
        return draw.Picture(
            GraphDiagram(outline([])).picture().drawing,
            tr(
                "**0 nodes**: with no tensor here, Python gives `{result}` at once.",
                result=written(result, 20),
            ),
        )
    nodes = ancestors(snapshot_graph(graph), {result.op.name})
    picture = GraphDiagram(outline(nodes)).picture()
    constants = sum(node.kind == "constant" for node in nodes)
    return draw.Picture(
        picture.drawing,
        tr(
            "**{nodes}**: {constants}, and {others} to compute. The last arrow is the tensor "
            "`{name}`.",
            nodes=trn("{count:,} node", "{count:,} nodes", len(nodes)),
            constants=trn("{count:,} constant", "{count:,} constants", constants),
            others=len(nodes) - constants,
            name=result.name,
        ),
        alt=picture.alt,
    )
