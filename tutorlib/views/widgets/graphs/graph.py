"""A graph with its scopes folded, and a way to look inside each."""

import itertools
from typing import Any

from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Choice, Widget
from tutorlib.views.snapshot.folding import Group, comfortably_open, opened_to, outline
from tutorlib.views.snapshot.graph import snapshot_graph
from tutorlib.views.widgets.graphs._examples import scoped_graph

_MOST_LISTED = 300


def graph(graph: Any = None, *, every_node: bool = False) -> Widget:
    """Draw a graph, and open its name scopes one at a time.

    explore.graph(tf.get_default_graph())
    explore.graph(graph, every_node=True)    # also the nodes that fill and read each variable
    """
    nodes = snapshot_graph(scoped_graph() if graph is None else graph)
    return folded(outline(nodes, tuck_variables=not every_node))


def folded(root: Group) -> Widget:
    views: dict[str, Any] = {"overview": comfortably_open(root)}
    if len(views["overview"]) > 1:
        views["all folded"] = {root}
    for group in itertools.islice(root.groups(), _MOST_LISTED):
        views[f"{group.name}/"] = group

    def paint(view: Group | set[Group]) -> draw.Picture:
        opened = opened_to(root, view) if isinstance(view, Group) else view
        return GraphDiagram(root, opened).picture()

    title = f"A graph of {draw.count(len(root.nodes), 'node')}"
    return Widget(title, paint, view=Choice("Look inside", views))
