"""Lesson 10: choose what to fetch, and step through the run."""

from functools import lru_cache
from typing import Any

from tutorlib.core import nest
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.runs import RunStory
from tutorlib.views.shell import Several, Stepper, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.run import Rehearsal
from tutorlib.views.widgets.graphs._examples import product_plus_sum

_MOST_OFFERED = 10


def session_run(
    fetches: Any = None, feed_dict: Any = None, session: Any = None, *, step: int = 0
) -> Widget:
    """Step through `session.run(fetches, feed_dict)`, one node at a time.

    It runs on a copy of the session's variables, so the session itself is left as it was.
    With no session, variables start at their initial values. `step=-1` opens at the end.

    explore.session_run(total)
    explore.session_run([loss, train], {x: [1.0, 2.0]}, session)
    """
    asked = nest.flatten(product_plus_sum() if fetches is None else fetches)
    graph = graph_of(asked, session)
    rehearsal = Rehearsal(graph, feed_dict, session)
    diagram = GraphDiagram(outline(rehearsal.nodes))
    chosen = [graph.as_graph_element(fetch).name for fetch in asked]

    @lru_cache(maxsize=8)  # so that a random op keeps its value from one step to the next
    def story(*names: str) -> RunStory:
        return RunStory(diagram, rehearsal.run(names), names, list(rehearsal.feeds))

    def paint(fetches: list[str], step: int) -> draw.Picture:
        return story(*fetches).picture(step)

    return Widget(
        "Step through a run",
        paint,
        fetches=Several("Fetch", on_offer(diagram, chosen), chosen),
        step=lambda fetches: Stepper(len(story(*fetches).order), step),
    )


def graph_of(fetches: list[Any], session: Any) -> Any:
    if session is not None:
        return session.graph
    if fetches and (graph := getattr(fetches[0], "graph", None)) is not None:
        return graph
    raise TypeError(
        "session_run needs tensors or nodes of a graph to fetch. An eager tensor already has its "
        "value: use show(tensor). To fetch by name, pass the session too."
    )


def on_offer(diagram: GraphDiagram, chosen: list[str]) -> dict[str, str]:
    """What can be ticked, as {label: name}: the learner's fetches, and the latest other nodes."""
    nodes = [group.nodes[0] for group in diagram.groups if not group.parts]
    nodes = [node for node in nodes if node.kind != "variable" and "/" not in node.name]
    names = [node.outputs[0].tensor if node.outputs else node.name for node in nodes]
    offered = {}
    for name in dict.fromkeys([*names[-_MOST_OFFERED:], *chosen]):
        label = name.removesuffix(":0").removesuffix("/Read/ReadVariableOp")
        offered[name if label in offered else label] = name
    return offered
