"""Lesson 09: any formula is a graph."""

from collections import Counter

from tutorlib import tf
from tutorlib.views import draw, parse
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Text, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import ancestors, snapshot_graph

INPUTS = {"a": 5.0, "b": 3.0, "c": 2.0}
EXAMPLES = ["a*b + (a + b)", "a + b*c", "(a + b) * c", "(a + b) * (a + b)", "square(a + b)", "2*a"]


def formula_graph(formula: str = EXAMPLES[0]) -> Widget:
    """Type a formula in a, b and c, and see the graph that it builds.

    explore.formula_graph("sqrt(a*a + b*b)")
    """
    typed = Text("Formula", formula, lambda text: parse.formula(text, [*INPUTS]), examples=EXAMPLES)
    return Widget("From formula to graph", paint, formula=typed)


def paint(formula: parse.Formula) -> draw.Picture:
    with tf.Graph().as_default() as graph:
        result = formula(*(tf.constant(value, name=name) for name, value in INPUTS.items()))
    nodes = ancestors(snapshot_graph(graph), {result.op.name})
    picture = GraphDiagram(outline(nodes)).picture()
    constants = Counter(node.kind for node in nodes)["constant"]
    return draw.Picture(
        picture.drawing,
        f"**{draw.count(len(nodes), 'node')}**: {draw.count(constants, 'constant')} and "
        f"{len(nodes) - constants} more, one for each operator or function. "
        f"The last arrow is the tensor `{result.name}`.",
        alt=picture.alt,
    )
