"""Ask Graphviz where boxes and arrows should go. It is given sizes only, never anyone's text."""

import json
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tutorlib.core import platform
from tutorlib.views.draw.canvas import Area, Point
from tutorlib.views.draw.style import WIDTH

Size = tuple[int, int]
Link = tuple[int, int, Size, bool]  # from, to, the room for a label, and whether to route it
Frame = tuple[int, ...]  # a frame is known by its number, after those of the frames around it

_MOST_ROUTED = 110  # Graphviz slows down sharply past this many arrows; the rest go straight
_graphviz = threading.Lock()  # the library is not safe on two threads at once


@dataclass(frozen=True)
class Route:
    curve: list[Point]  # a start, then three points for each cubic piece
    tip: Point
    label: Point | None
    straight: bool = False  # it was not routed, so it may pass under boxes


@dataclass(frozen=True)
class Placement:
    width: float
    height: float
    boxes: list[Area]
    routes: list[Route]
    frames: dict[Frame, Area]


@lru_cache(maxsize=64)
def arrange(
    boxes: tuple[tuple[Size, Frame], ...],
    arrows: tuple[Link, ...],
    headings: tuple[Size, ...],
    direction: str | None,
) -> Placement:
    """Lay out left to right ("LR"), top to bottom ("TB"), or, given None, whichever fits."""
    if direction is None:
        across = arrange(boxes, arrows, headings, "LR")
        if across.width <= 1.05 * WIDTH:
            return across
        down = arrange(boxes, arrows, headings, "TB")
        return down if down.width < across.width else across
    wanted = [at for at, (*_, routed) in enumerate(arrows) if routed]
    by_length = sorted(wanted, key=lambda at: abs(arrows[at][0] - arrows[at][1]))
    lines = [
        f"digraph{{rankdir={direction};nodesep=0.22;ranksep=0.16;nslimit=4;newrank=true",
        'node[shape=box,fixedsize=true,label=""];edge[arrowsize=0.75]',
    ]

    def add_node(name: str, size: Size, frame: Frame) -> None:
        opening = "".join(
            f"subgraph cluster{each}{{margin=9;labeljust=l;label={_room(headings[each])};"
            for each in frame
        )
        measures = f"[width={size[0] / 72},height={size[1] / 72}]"
        lines.append(opening + name + measures + "}" * len(frame))

    for at, (size, frame) in enumerate(boxes):
        add_node(f"n{at}", size, frame)
    for at in sorted(by_length[:_MOST_ROUTED]):
        source, target, size, _ = arrows[at]
        if not any(size):
            lines.append(f"n{source}->n{target}[id=last{at},minlen=2]")
            continue
        # Graphviz sets a label beside its arrow, where it could belong to the next one. So each
        # label is a node, with the arrow running through it.
        shared = tuple(each for each in boxes[source][1] if each in boxes[target][1])
        add_node(f"label{at}", size, shared)
        lines.append(f"n{source}->label{at}[id=first{at},arrowhead=none]")
        lines.append(f"label{at}->n{target}[id=last{at}]")
    return _read(_run("\n".join([*lines, "}"])), boxes, arrows)


def _room(size: Size) -> str:
    """An empty label of an exact size, so that the layout depends on no font."""
    return (
        f'<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="{size[0]}" '
        f'height="{size[1]}"><tr><td></td></tr></table>>'
    )


def _run(source: str) -> dict[str, Any]:
    if platform.graphviz:
        return json.loads(platform.graphviz(source))
    import pygraphviz

    with _graphviz:
        return json.loads(pygraphviz.AGraph(string=source).draw(format="json0", prog="dot"))


def _read(
    answer: dict[str, Any],
    boxes: tuple[tuple[Size, Frame], ...],
    arrows: tuple[Link, ...],
) -> Placement:
    *_, width, height = map(float, answer["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return x, height - y

    objects = {each["name"]: each for each in answer.get("objects", [])}
    areas, frames = [], {}
    for at, ((across, down), frame) in enumerate(boxes):
        x, y = point(objects[f"n{at}"]["pos"])
        areas.append(Area(x - across / 2, y - down / 2, across, down))
        for depth, each in enumerate(frame, 1):
            left, low, right, high = map(float, objects[f"cluster{each}"]["bb"].split(","))
            frames[frame[:depth]] = Area(left, height - high, right - left, high - low)
    routed = {edge["id"]: edge["pos"] for edge in answer.get("edges", []) if "pos" in edge}
    routes = []
    for at, (source, target, *_) in enumerate(arrows):
        if last := routed.get(f"last{at}"):
            tip, *curve = map(point, last.split())
            label = None
            if first := routed.get(f"first{at}"):
                label = point(objects[f"label{at}"]["pos"])
                curve = [*map(point, first.split()), label, label, *curve]
            routes.append(Route(curve, tip, label))
        else:
            start = areas[source].edge_towards(areas[target].centre)
            neck, tip = (areas[target].edge_towards(start, gap) for gap in (6, 0))
            routes.append(Route([start, start, neck, neck], tip, None, straight=True))
    return Placement(width, height, areas, routes, frames)
