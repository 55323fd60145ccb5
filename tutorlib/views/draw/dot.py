"""Ask Graphviz where boxes and arrows should go. It is given sizes only, never anyone's text."""

import json
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tutorlib.views.draw.canvas import Area, Point
from tutorlib.views.draw.style import WIDTH

Size = tuple[int, int]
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
    arrows: tuple[tuple[int, int, Size], ...],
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
    by_length = sorted(range(len(arrows)), key=lambda at: abs(arrows[at][0] - arrows[at][1]))
    lines = [
        f"digraph{{rankdir={direction};nodesep=0.3;ranksep=0.3;nslimit=4;mclimit=0.5;newrank=true",
        'node[shape=box,fixedsize=true,label=""];edge[arrowsize=0.75]',
    ]
    for at, ((width, height), frame) in enumerate(boxes):
        opening = "".join(
            f"subgraph cluster{each}{{margin=9;labeljust=l;label={_room(headings[each])};"
            for each in frame
        )
        lines.append(f"{opening}n{at}[width={width / 72},height={height / 72}]{'}' * len(frame)}")
    for at in sorted(by_length[:_MOST_ROUTED]):
        source, target, size = arrows[at]
        lines.append(f"n{source}->n{target}[id={at}" + f",label={_room(size)}" * any(size) + "]")
    return _read(_run("\n".join([*lines, "}"])), boxes, arrows, direction)


def _room(size: Size) -> str:
    """An empty label of an exact size, so that the layout depends on no font."""
    return (
        f'<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="{size[0]}" '
        f'height="{size[1]}"><tr><td></td></tr></table>>'
    )


def _run(source: str) -> dict[str, Any]:
    import pygraphviz

    with _graphviz:
        return json.loads(pygraphviz.AGraph(string=source).draw(format="json0", prog="dot"))


def _read(
    answer: dict[str, Any],
    boxes: tuple[tuple[Size, Frame], ...],
    arrows: tuple[tuple[int, int, Size], ...],
    direction: str,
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
    routed = {int(edge["id"]): edge for edge in answer.get("edges", []) if "pos" in edge}
    routes = []
    for at, (source, target, _) in enumerate(arrows):
        if edge := routed.get(at):
            tip, *curve = map(point, edge["pos"].split())
            label = point(edge["lp"]) if "lp" in edge else None
            if label and direction == "LR":  # between two lines, it could belong to either
                label = _on_curve(curve, label[0])
            routes.append(Route(curve, tip, label))
        else:
            start = areas[source].edge_towards(areas[target].centre)
            neck, tip = (areas[target].edge_towards(start, gap) for gap in (6, 0))
            routes.append(Route([start, start, neck, neck], tip, None, straight=True))
    return Placement(width, height, areas, routes, frames)


def _on_curve(curve: list[Point], x: float) -> Point:
    """The point of a curve that is nearest to being level with x."""
    t = np.linspace(0, 1, 24)[:, np.newaxis]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points = np.vstack([weights @ curve[at : at + 4] for at in range(0, len(curve) - 1, 3)])
    return x, float(points[np.abs(points[:, 0] - x).argmin(), 1])
