"""A graph with its scopes folded, and a way to look inside each."""

import itertools
from typing import Any

from tutorlib.language import phrase
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Choice, Label, Widget, as_is
from tutorlib.views.snapshot.folding import Group, comfortably_open, opened_to, outline
from tutorlib.views.snapshot.graph import snapshot_graph
from tutorlib.views.widgets.graphs._examples import scoped_graph

View = Group | frozenset[Group]  # a group to see inside, or all those that are open

_MOST_LISTED = 300


def graph(graph: Any = None, *, every_node: bool = False) -> Widget:
    """Draw a graph, and open its name scopes one at a time.

    explore.graph(tf.get_default_graph())
    explore.graph(graph, every_node=True)    # also the nodes that fill and read each variable
    """
    nodes = snapshot_graph(scoped_graph() if graph is None else graph)
    return folded(outline(nodes, tuck_variables=not every_node))


def look_inside(root: Group) -> Choice:
    """A menu of the ways to fold a graph. `unfolded` draws the one that is chosen."""
    overview = frozenset(comfortably_open(root))
    views: dict[str, Any] = {phrase("overview"): overview}
    if len(overview) > 1:
        views[phrase("all folded")] = frozenset({root})
    for group in itertools.islice(root.groups(), _MOST_LISTED):
        views[as_is(f"{group.name}/")] = group
    return Choice(phrase("Look inside"), views)


def unfolded(root: Group, view: View) -> GraphDiagram:
    return GraphDiagram(root, opened_to(root, view) if isinstance(view, Group) else set(view))


def folded(root: Group) -> Widget:
    def paint(view: View) -> draw.Picture:
        return unfolded(root, view).picture()

    count = len(root.nodes)
    title = (
        phrase("A graph of 1 node")
        if count == 1
        else Label(phrase("A graph of {count:,} nodes"), count=count)
    )
    return Widget(title, paint, view=look_inside(root))
