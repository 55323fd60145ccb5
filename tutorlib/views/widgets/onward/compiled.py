"""Lesson 21: a traced graph beside the Python that our engine compiles it to."""

import re
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.engine.compiler import Program
from tutorlib.language import listed, phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.draw.diagram import diagram
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Stepper, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import snapshot_graph
from tutorlib.views.widgets.onward._tracing import fresh_copy, unheard

_LINE_LENGTH, _MOST_LINES = 29, 12


def compiled(function: Any = None, *arguments: Any) -> Widget:
    """Trace a function for these arguments, and step through the Python that its graph becomes.

    explore.compiled(lambda x: tf.reduce_sum(x * x), tf.constant([1.0, 2.0]))
    explore.compiled(my_function, tf.TensorSpec([None, 3]), 2.5)
    """
    if function is None:
        function, arguments = (lambda kg: tf.reduce_sum(3.0 + 1.5 * kg)), (tf.ones([3]),)
    with unheard():
        copy = fresh_copy(function, getattr(function, "input_signature", None))
        trace = copy.get_concrete_function(*arguments)
    feeds = trace.graph.arguments
    program = trace.plan.program_for(tuple(feed.dims for feed in feeds))
    lines = program.source.splitlines()
    running = program.nodes
    nodes_of_line = [
        [feed.op for feed in feeds],
        *running,
        [output.op for output in trace.outputs],
    ]
    graph = GraphDiagram(outline(snapshot_graph(trace.graph)))

    def boxes_of(nodes: Any) -> set[Any]:
        return {graph.group_of[node.name] for node in nodes}

    needed = boxes_of(trace.plan.nodes) | boxes_of(nodes_of_line[0])
    arrows = [
        replace(wire.arrow(), state="" if wire.source in needed else "idle") for wire in graph.wires
    ]

    def summary() -> str:
        tally = tr(
            "The graph has {nodes}, and **{ops}** must run in each call.",
            nodes=trn("{count:,} node", "{count:,} nodes", len(graph.nodes)),
            ops=trn("{count:,} op", "{count:,} ops", sum(map(len, running))),
        )
        if any(box.key not in needed and box.kind != "end" for box in graph.boxes):
            return sentences(tally, tr("The result does not need the faded nodes."))
        return tally

    def paint(line: int) -> draw.Picture:
        now = boxes_of(nodes_of_line[line])
        boxes = [
            replace(box, state="now" if box.key in now else "" if box.key in needed else "idle")
            for box in graph.boxes
        ]
        both = draw.flow(
            draw.titled(tr("The traced graph"), diagram(boxes, arrows, direction="TB")),
            draw.titled(tr("What a call runs"), _listing(lines, line, program)),
            align="start",
            width=draw.WIDTH + 60,
        )
        names = listed(f"`{node.name}`" for node in nodes_of_line[line]) or tr("none")
        if line == 0:
            meaning = tr(
                "The tensor arguments arrive, one for each placeholder: {names}.", names=names
            )
        elif line == len(lines) - 1:
            meaning = tr("The results are handed back: {names}.", names=names)
        elif len(nodes_of_line[line]) > 1:
            meaning = tr(
                "This line runs these nodes on a few rows at a time: {names}.", names=names
            )
        else:
            meaning = tr("This line is the node {names}.", names=names)
        return draw.Picture(both, f"{meaning}\n{summary()}")

    return Widget(phrase("From a graph to a program"), paint, line=Stepper(len(lines) - 1, 1))


def _listing(lines: list[str], chosen: int, program: Program) -> draw.Drawing:
    """The lines around the chosen one, and the values of the constants that they name."""
    first = max(0, min(chosen - _MOST_LINES // 2, len(lines) - _MOST_LINES))
    shown = lines[first : first + _MOST_LINES]
    rows = []
    for at, line in enumerate(shown, first):
        now, indent = at == chosen, 16 * bool(at)
        pieces = textwrap.wrap(line.strip(), _LINE_LENGTH - 4)
        row = draw.Drawing(_LINE_LENGTH * 7.6, 22 * len(pieces))
        if now:
            row.rect(0, 0, row.width, row.height, fill=draw.GLOW, tint=0.35, stroke=draw.FOCUS)
        for down, piece in enumerate(pieces):
            x, y = 6 + indent + 12 * bool(down), 11 + 22 * down
            row.text(x, y, piece, size=12, mono=True, bold=now, align="start")
        rows.append(row)
    known = []
    for name in dict.fromkeys(re.findall(r"\bc\d+\b", " ".join(shown))):
        value = program.value_of(name)
        if isinstance(value, np.ndarray | np.generic):
            known.append(draw.code(f"{name} = {draw.brief(value)}", size=12, colour=draw.MUTED))
    notes = [draw.note(tr("Known before any call:")), *known] if known else []
    code = draw.box(draw.column(*rows, gap=0), tint=0.05, pad=4)
    part = tr(
        "Lines {first} to {last} of {total}",
        first=first + 1,
        last=first + len(shown),
        total=len(lines),
    )
    return draw.column(
        code, draw.note(part) if shown != lines else None, *notes, gap=5, align="start"
    )
