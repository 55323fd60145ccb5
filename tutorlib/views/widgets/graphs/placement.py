"""Lesson 13: put nodes on two devices, and count what has to cross between them."""

import math
from dataclasses import replace
from typing import Any

import tutorlib.tf.compat.v1 as tf
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw
from tutorlib.views.draw.diagram import diagram
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.shell import Label, Several, Widget, as_is
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import Edge, snapshot_graph

HOME, AWAY = "CPU:0", "GPU:0"
_MOST_BOXES = 24


def wind_farms() -> Any:
    with tf.Graph().as_default() as graph:
        totals = []
        for farm in ("north", "south"):
            wind = tf.placeholder(tf.float32, [1000], name=farm)
            with tf.device("/gpu:0" if farm == "south" else None):
                power = tf.square(wind, name=f"{farm}_power")
            totals.append(tf.reduce_sum(power, name=f"{farm}_total"))
        tf.add(totals[0], totals[1], name="both")
        return graph


def placement(graph: Any = None) -> Widget:
    """Move a graph's nodes between two devices, and count the numbers that would cross.

    It is only a plan: nothing runs, and the graph itself is not changed.

    explore.placement(tf.get_default_graph())
    """
    root = outline(snapshot_graph(wind_farms() if graph is None else graph))
    whole = GraphDiagram(root)
    if not 1 <= len(whole.groups) <= _MOST_BOXES:
        raise ValueError(
            tr(
                "There is room for 1 to {most} boxes here, and this graph needs {needed}. Gather "
                "its nodes into name scopes.",
                most=_MOST_BOXES,
                needed=len(whole.groups),
            )
        )
    # A small constant, such as the axes of a sum, goes wherever the node that reads it goes.
    follows = {
        wire.source: wire.target for wire in whole.wires if wire.readers and is_setting(wire.source)
    }
    options = {as_is(group.name): group for group in whole.groups if group not in follows}
    names: dict[Any, str] = {group: draw.shorten(name, 30) for name, group in options.items()}
    start = [group for group in options.values() if group.nodes[-1].device not in ("", HOME)]

    def paint(away: list[Any]) -> draw.Picture:
        device: dict[Any, str] = {group: AWAY if group in away else HOME for group in whole.groups}
        device |= {constant: device[reader] for constant, reader in follows.items()}
        device |= {wire.target: device[wire.source] for wire in whole.wires if not wire.readers}
        arrows = []
        crossing: dict[str, Edge] = {}
        for wire in whole.wires:
            arrow = wire.arrow()
            if device[wire.source] != device[wire.target]:
                crossing |= {edge.tensor: edge for edge in wire.tensors}  # each is sent only once
                label = draw.pill(
                    tr("sends {amount}", amount=amount(wire.tensors)), colour=draw.BAD, bold=True
                )
                arrow = replace(arrow, colour=draw.BAD, weight=2.5, label=label)
            arrows.append(arrow)
        # The frames now show devices, so a node's scope has to go back into its title.
        boxes = [
            replace(box, frames=(device[box.key],), tag="", title=names.get(box.key, box.title))
            for box in whole.boxes
        ]
        moved = sum(device[group] == AWAY for group in whole.groups)
        return draw.Picture(
            diagram(boxes, arrows, direction="TB"),
            explain(moved, len(whole.groups), [*crossing.values()]),
        )

    return Widget(
        phrase("Split the graph"),
        paint,
        away=Several(Label(phrase("On {device}"), device=AWAY), options, start),
    )


def is_setting(group: Any) -> bool:
    return not group.parts and group.nodes[0].value is not None


def amount(edges: list[Edge]) -> str:
    """How many numbers the tensors hold, as far as their static shapes tell."""
    shapes: list[Any] = [edge.shape for edge in edges]
    known = [shape for shape in shapes if shape is not None and None not in shape]
    total = f"{sum(map(math.prod, known)):,}"
    return total if len(known) == len(shapes) else f"{total} + ?" if known else "?"


def explain(away: int, boxes: int, crossing: list[Edge]) -> str:
    if away in (0, boxes):
        return tr(
            "Everything is on one device. **Nothing crosses**, and the other device sits idle."
        )
    return tr(
        "{boxes} on {home} and {moved} on {away}. Crossing between them when all of it runs: "
        "**{tensors}**. Numbers to copy: **{amount}**.",
        boxes=trn("{count:,} box", "{count:,} boxes", boxes - away),
        home=HOME,
        moved=away,
        away=AWAY,
        tensors=trn("{count:,} tensor", "{count:,} tensors", len(crossing)),
        amount=amount(crossing),
    )
