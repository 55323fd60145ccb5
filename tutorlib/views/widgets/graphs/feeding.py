"""Lesson 11: sliders feed a graph's placeholders."""

import copy
import itertools
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.runs import RunStory
from tutorlib.views.draw.values import written
from tutorlib.views.shell import Several, Slider, Widget, as_is
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import Node, ancestors
from tutorlib.views.snapshot.run import Rehearsal

Range = tuple[float, float]

_MOST_SLIDERS = 4
_LABEL_WIDTH = 56  # pixels: enough for 107.25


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
        raise TypeError(tr("feeding needs a tensor of a graph, computed from placeholders."))
    rehearsal = Rehearsal(result.graph, feed_dict)
    nodes = ancestors(rehearsal.nodes, {result.op.name})
    starts = starting_values(nodes, rehearsal.feeds)
    labels = {as_is(name.removesuffix(":0")): name for name in starts}
    diagram = GraphDiagram(outline(nodes))
    first = next(iter(starts))
    ends = {name: (min(low, start), max(high, start)) for name, start in starts.items()}
    sweep = np.union1d(np.linspace(*ends[first], 21), starts[first])

    def answers(all_feeds: Iterable[dict[str, float]]) -> np.ndarray:
        """The result for each, or nan where the run fails."""
        found = []
        for feeds in all_feeds:
            with rehearsal.scratch_session() as session:  # a run may change a variable
                try:
                    found.append(session.run(result, feeds))
                except rehearsal.tf.errors.OpError:
                    found.append(np.nan)
        return np.array(found, float)

    def curve(feeds: dict[str, float]) -> np.ndarray:
        return answers(feeds | {first: x} for x in sweep)

    @cache
    def scales() -> tuple[Range, Range]:
        """Two, so that the axis holds still: one near the start, and one for the sliders' ends."""
        corners = (dict(zip(ends, each, strict=True)) for each in itertools.product(*ends.values()))
        near = draw.extent([0], 2 * curve(starts), margin=0)
        return near, draw.extent(near, answers(corners), margin=0)

    def heights(ys: np.ndarray) -> Range:
        near, far = scales()
        fits = draw.extent(near, ys, margin=0) == near
        return draw.extent(near if fits else far, ys, margin=0.08)  # room for the whole dot

    def paint(fed: list[str], **sliders: float) -> draw.Picture:
        attempt = copy.copy(rehearsal)
        values = dict(zip(starts, sliders.values(), strict=True))
        attempt.feeds = feeds = {name: values[name] for name in fed}
        run = attempt.run([result.name])
        story = RunStory(diagram, run, result.name, fed, _LABEL_WIDTH)
        flow = story.picture(len(story.order))
        if run.failed:
            return flow
        answer = run.values[result.name]
        given = ", ".join(f"{name.removesuffix(':0')}: {x}" for name, x in feeds.items())
        call = f"session.run({result.op.name}, {{{given}}})"
        caption = tr(
            "`{call}` gives **{answer}**. The graph never changes: only the feeds do.",
            call=call,
            answer=written(answer, 110),
        )
        if np.ndim(answer) or np.asarray(answer).dtype.kind not in "biuf" or first not in feeds:
            return draw.Picture(flow.drawing, caption)
        ys = curve(feeds)
        chart = draw.Chart(
            draw.extent(sweep, margin=0.02),
            heights(np.append(ys, answer)),
            width=400,
            height=130,
            x_label=first.removesuffix(":0"),
            y_label=result.op.name,
        )
        chart.line(sweep, ys).points(values[first], answer, colour=draw.FOCUS, radius=6)
        at_the_top = chart.at(values[first], answer)[1] < 24
        chart.text(values[first], answer, written(answer, 14), dy=16 if at_the_top else -15)
        return draw.Picture(draw.column(flow.drawing, chart, gap=14), caption)

    step = (high - low) / 20
    sliders = {
        f"slider_{at}": Slider(label, starts[name], low, high, step)
        for at, (label, name) in enumerate(labels.items())
    }
    return Widget(
        phrase("Feed the placeholders"),
        paint,
        **sliders,
        fed=Several(phrase("Feed"), labels, labels),
    )


def starting_values(nodes: list[Node], given: dict[str, Any]) -> dict[str, float]:
    holes = {
        node.outputs[0].tensor: node.outputs[0] for node in nodes if node.kind == "placeholder"
    }
    suitable = all(not hole.shape and hole.dtype.startswith("float") for hole in holes.values())
    if not (suitable and 1 <= len(holes) <= _MOST_SLIDERS):
        raise ValueError(
            tr(
                "Sliders can feed 1 to {most} placeholders, each a float scalar. For any other "
                "graph, use explore.session_run(result, feed_dict).",
                most=_MOST_SLIDERS,
            )
        )
    return {name: float(given.get(name, 1)) for name in (*given, *holes) if name in holes}
