"""Lesson 10: choose what to fetch, and step through the run."""

from functools import lru_cache
from typing import Any

from tutorlib.core import nest
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.runs import RunStory, fetch_label
from tutorlib.views.shell import Label, Several, Stepper, Widget, as_is
from tutorlib.views.snapshot.folding import neighbourhood, outline
from tutorlib.views.snapshot.run import Rehearsal, Run
from tutorlib.views.widgets.graphs._examples import product_plus_sum
from tutorlib.views.widgets.graphs.graph import View, look_inside, unfolded

_ROOM = 14  # boxes, and tick boxes; only what the fetches need may take more


def session_run(
    fetches: Any = None, feed_dict: Any = None, session: Any = None, *, step: int = 0
) -> Widget:
    """Step through `session.run(fetches, feed_dict)`, one node at a time.

    It runs on a copy of the session's variables, so the session itself is left as it was.
    With no session, variables start at their initial values. `step=-1` opens at the end.
    It draws what the fetches need, and the nodes that were built with them.

    explore.session_run(total)
    explore.session_run([loss, train], {x: [1.0, 2.0]}, session)
    """
    fetches = product_plus_sum() if fetches is None else fetches
    graph = graph_of(nest.flatten(fetches), session)
    rehearsal = Rehearsal(graph, feed_dict, session)
    asked = nest.map_structure(lambda fetch: graph.as_graph_element(fetch).name, fetches)
    chosen = nest.flatten(asked)
    wanted = {name.partition(":")[0] for name in (*chosen, *rehearsal.feeds)}
    root = outline(neighbourhood(rehearsal.nodes, wanted, _ROOM))
    views, overview = look_inside(root), GraphDiagram(root)
    offered = on_offer(overview, chosen)
    whole: View = views.value(views.start)

    @lru_cache(maxsize=8)  # so that a random op keeps its value from one step to the next
    def run(*names: str) -> Run:
        return rehearsal.run(names)

    @lru_cache(maxsize=8)
    def story(view: View, *ticked: str) -> RunStory:
        arranged = asked if {*ticked} == {*chosen} else ticked[0] if len(ticked) == 1 else [*ticked]
        return RunStory(unfolded(root, view), run(*ticked), arranged, list(rehearsal.feeds))

    def paint(fetches: list[str], step: int, view: View = whole) -> draw.Picture:
        return story(view, *fetches).picture(step)

    return Widget(
        phrase("Step through a run"),
        paint,
        fetches=Several(
            phrase("Fetch"), offered, [label for label in offered if offered[label] in chosen]
        ),
        **({"view": views} if any(group.parts for group in overview.groups) else {}),
        step=lambda fetches, view=whole: Stepper(len(story(view, *fetches).order), step),
    )


def graph_of(fetches: list[Any], session: Any) -> Any:
    if fetches and session is not None:
        return session.graph
    if fetches and (graph := getattr(fetches[0], "graph", None)) is not None:
        return graph
    raise TypeError(
        tr(
            "session_run needs tensors or nodes of a graph to fetch. An eager tensor already has "
            "its value: use show(tensor). To fetch by name, pass the session too."
        )
    )


def on_offer(diagram: GraphDiagram, chosen: list[str]) -> dict[str, str]:
    """What can be ticked, as {label: name}: the learner's fetches, and the latest other nodes."""
    nodes = [group.nodes[0] for group in diagram.groups if not group.parts]
    nodes = [node for node in nodes if node.kind != "variable" and "/" not in node.name]
    names = [node.outputs[0].tensor if node.outputs else node.name for node in nodes]
    offered: dict[str, str] = {}
    for name in dict.fromkeys([*names[-_ROOM:], *chosen]):
        label = as_is(fetch_label(name))
        if label in offered:  # a node and its tensor are different fetches
            label = as_is(name) if ":" in name else Label(phrase("{name} (node)"), name=name)
        offered[label] = name
    return offered
