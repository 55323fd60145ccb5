"""Lesson 09: a function's lines, beside the nodes that each of them adds."""

import inspect
import sys
import textwrap
from collections.abc import Callable
from dataclasses import replace
from types import FrameType
from typing import Any

from tutorlib import tf
from tutorlib.language import listed, phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.draw.diagram import diagram
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Stepper, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import Node, snapshot_graph

_MOST_LINES = 14  # of the source, at one time


def patio() -> None:
    length = tf.constant(5, name="length")
    width = tf.constant(3, name="width")
    paving = tf.multiply(length, width, name="paving")
    edging = tf.add(length, width, name="edging")
    tf.add(paving, edging, name="cost")


def growing_graph(build: Callable[[], Any] = patio, *, step: int = -1) -> Widget:
    """Call a function inside a fresh graph, and replay it line by line as the graph grows.

    def build():
        tf.add(tf.constant(5), 3)

    explore.growing_graph(build)
    """
    if not inspect.isfunction(build):
        raise TypeError(
            tr(
                "growing_graph needs a function that builds the graph: pass its name, with no "
                "brackets after it. To draw a finished graph, use show(graph)."
            )
        )
    source, first_line = inspect.getsourcelines(build)
    lines = textwrap.dedent("".join(source)).splitlines()
    nodes, moments = follow(build)
    whole = GraphDiagram(outline(nodes))

    def paint(step: int) -> draw.Picture:
        line, count = moments[step]
        added = nodes[moments[max(0, step - 1)][1] : count]
        return draw.Picture(
            draw.column(
                listing(lines, line - first_line), so_far(whole, nodes[:count], added), gap=18
            ),
            describe(added, count)
            if step
            else tr("The graph starts empty. Press Next to run a line."),
        )

    return Widget(phrase("Watch a graph grow"), paint, step=Stepper(len(moments) - 1, step))


def follow(build: Any) -> tuple[list[Node], list[tuple[int, int]]]:
    """The finished graph, and for each line that ran, its number and the node count after it."""
    graph = getattr(build.__globals__.get("tf"), "Graph", tf.Graph)()
    moments: list[tuple[int, int]] = []
    running = build.__code__.co_firstlineno

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal running
        if frame.f_code is not build.__code__:
            return None
        if event in ("line", "return"):
            moments.append((running, len(graph.get_operations())))
            running = frame.f_lineno
        return trace

    debugger = sys.gettrace()
    with graph.as_default():
        sys.settrace(trace)
        try:
            build()
        finally:
            sys.settrace(debugger)
    return snapshot_graph(graph), moments


def listing(lines: list[str], current: int) -> draw.Drawing:
    top = max(0, min(current - _MOST_LINES // 2, len(lines) - _MOST_LINES))
    shown = [draw.shorten(line, 80) for line in lines[top : top + _MOST_LINES]]
    width = max(draw.text_width(line, 13, mono=True) for line in shown) + 28
    sheet = draw.Drawing(width, 19 * len(shown))
    for at, line in enumerate(shown, top):
        y = 19 * (at - top)
        if at == current:
            sheet.rect(0, y, width, 19, fill=draw.GLOW, tint=0.3, stroke=None)
            sheet.arrowhead((0, y + 9.5), (14, y + 9.5), colour=draw.FOCUS, size=9)
        colour = draw.INK if at == current else draw.MUTED
        sheet.text(20, y + 9.5, line, size=13, colour=colour, mono=True, align="start")
    return sheet


def so_far(whole: GraphDiagram, nodes: list[Node], added: list[Node]) -> draw.Drawing:
    """The finished layout, with what does not exist yet left out, so that nothing jumps."""
    states: dict[Any, str] = {whole.group_of[node.name]: "" for node in nodes}
    states |= {whole.group_of[node.name]: "now" for node in added}
    arrows = [
        wire.arrow()
        if wire.source in states and (wire.target in states or not wire.readers)
        else replace(wire.arrow(), state="hidden")
        for wire in whole.wires
    ]
    return diagram(
        [replace(box, state=states.get(box.key, "hidden")) for box in whole.boxes], arrows
    )


def describe(added: list[Node], total: int) -> str:
    tally = trn(
        "The graph has {count:,} node, and holds no results.",
        "The graph has {count:,} nodes, and holds no results.",
        total,
    )
    if not added:
        return sentences(tr("This line adds **no node**."), tally)
    names = [f"`{node.name}` ({node.type})" for node in added[:5]] + ["…"] * (len(added) > 5)
    news = trn(
        "This line adds **{count:,} node**: {names}.",
        "This line adds **{count:,} nodes**: {names}.",
        len(added),
        names=listed(names),
    )
    return sentences(news, tally)
