"""Lesson 11: sliders feed a graph's placeholders."""

import copy
from typing import Any

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.runs import RunStory
from tutorlib.views.shell import Several, Slider, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import Node, ancestors
from tutorlib.views.snapshot.run import Rehearsal

_MOST_SLIDERS = 4


def line() -> tuple[Any, dict[Any, float]]:
    with tf.Graph().as_default():
        x, w, b = (tf.placeholder(tf.float32, [], name=name) for name in "xWb")
        return tf.add(tf.multiply(w, x, name="product"), b, name="y"), {x: 3, w: 1, b: 1}


def feeding(
    result: Any = None, feed_dict: Any = None, *, low: float = 0, high: float = 10
) -> Widget:
    """Feed each scalar placeholder from a slider, and watch the values flow to `result`.

    `feed_dict` gives the sliders' starting values. Its first placeholder runs along the chart.

    explore.feeding()
    explore.feeding(fare, {distance: 3.0, rate: 2.0}, low=0, high=20)
    """
    if result is None:
        result, feed_dict = line()
    if getattr(result, "graph", None) is None:
        raise TypeError("feeding needs a tensor of a graph, computed from placeholders.")
    rehearsal = Rehearsal(result.graph, feed_dict)
    nodes = ancestors(rehearsal.nodes, {result.op.name})
    starts = starting_values(nodes, rehearsal.feeds)
    labels = {name.removesuffix(":0"): name for name in starts}
    diagram = GraphDiagram(outline(nodes))
    session = rehearsal.scratch_session()
    sweep = np.linspace(low, high, 21)
    first = next(iter(starts))

    def curve(feeds: dict[str, float]) -> np.ndarray:
        return np.array([session.run(result, feeds | {first: x}) for x in sweep])

    heights = draw.extent([0], 2 * curve(starts), margin=0.02)

    def paint(fed: list[str], **sliders: float) -> draw.Picture:
        attempt = copy.copy(rehearsal)
        values = dict(zip(starts, sliders.values(), strict=True))
        attempt.feeds = feeds = {name: values[name] for name in fed}
        run = attempt.run([result.name])
        story = RunStory(diagram, run, [result.name], fed)
        flow = story.picture(len(story.order))
        if run.failed:
            return flow
        answer, ys = run.values[result.name], curve(feeds)
        written = ", ".join(f"{name.removesuffix(':0')}: {x}" for name, x in feeds.items())
        caption = f"`session.run({result.op.name}, {{{written}}})` gives **{draw.brief(answer)}**. "
        caption += "The graph never changes: only the feeds do."
        if np.ndim(answer):
            return draw.Picture(flow.drawing, caption)
        chart = draw.Chart(
            (low, high),
            draw.extent(heights, answer, margin=0),
            width=400,
            height=130,
            x_label=first.removesuffix(":0"),
            y_label=result.op.name,
        )
        chart.line(sweep, ys).points(values[first], answer, colour=draw.FOCUS, radius=6)
        chart.text(values[first], answer, draw.number(answer), dy=-15)
        return draw.Picture(draw.column(flow.drawing, chart, gap=14), caption)

    step = (high - low) / 20
    sliders = {
        f"slider_{at}": Slider(label, starts[name], low, high, step)
        for at, (label, name) in enumerate(labels.items())
    }
    return Widget("Feed the placeholders", paint, **sliders, fed=Several("Feed", labels, labels))


def starting_values(nodes: list[Node], given: dict[str, Any]) -> dict[str, float]:
    holes = {
        node.outputs[0].tensor: node.outputs[0] for node in nodes if node.kind == "placeholder"
    }
    suitable = all(not hole.shape and hole.dtype.startswith("float") for hole in holes.values())
    if not (suitable and 1 <= len(holes) <= _MOST_SLIDERS):
        raise ValueError(
            f"Sliders can feed 1 to {_MOST_SLIDERS} placeholders, each a float scalar. "
            "For any other graph, use explore.session_run(result, feed_dict)."
        )
    return {name: float(given.get(name, 1)) for name in (*given, *holes) if name in holes}
