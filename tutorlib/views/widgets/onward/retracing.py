"""Lesson 21: which calls of a tf.function find a graph, and which must trace a new one."""

from collections.abc import Callable
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Toggle, Widget
from tutorlib.views.shell.labels import shown
from tutorlib.views.widgets.onward._tracing import fresh_copy, unheard

CALLS: dict[str, Callable[[], Any]] = {
    phrase("tensor [2., 4.]"): lambda: tf.constant([2.0, 4.0]),
    phrase("tensor [9., 1.]"): lambda: tf.constant([9.0, 1.0]),
    phrase("tensor [1., 2., 3.]"): lambda: tf.constant([1.0, 2.0, 3.0]),
    phrase("tensor 2."): lambda: tf.constant(2.0),
    phrase("tensor 7."): lambda: tf.constant(7.0),
    "Python 2.0": lambda: 2.0,
    "Python 7.0": lambda: 7.0,
}
TRACED, REUSED, REFUSED = phrase("traced"), phrase("reused"), phrase("refused")
_MOST_LISTED = 8


def retracing(function: Any = None) -> Widget:
    """Call a function of one argument in different ways, and see the graphs that it collects.

    explore.retracing()
    explore.retracing(lambda kg: 3.0 + 1.5 * kg)
    """

    def paint(signature: bool, calls: list[str]) -> draw.Picture:
        specs = [tf.TensorSpec([None], tf.float32)] if signature else None
        traced = fresh_copy(function or (lambda kg: 3.0 + 1.5 * kg), specs)
        graphs: list[Any] = []
        lines: list[tuple[draw.Drawing, int | None]] = []
        last = tr("Nothing has been called yet, so there is no graph. Press a button.")
        for at, call in enumerate(calls):
            graph, outcome, last = _call(traced, call, graphs)
            colour = {TRACED: draw.ORANGE, REUSED: draw.GOOD, REFUSED: draw.BAD}[outcome]
            badge = draw.pill(tr(outcome), colour=colour)
            line = draw.row(draw.code(f"{at + 1}. {shown(call)}", size=13), badge)
            lines.append((line.named(("call", at)), graph))
        recent = list(enumerate(lines))[-_MOST_LISTED:]
        log = [line for _, (line, _) in recent] or [draw.note(tr("none yet"))]
        shelf = [_card(at, graph) for at, graph in enumerate(graphs)] or [draw.note(tr("none yet"))]
        both = draw.row(
            draw.titled(
                tr("Calls") if len(calls) <= _MOST_LISTED else tr("The latest calls"),
                draw.column(*log, gap=10, align="end"),
            ),
            draw.titled(tr("Graphs it keeps"), draw.column(*shelf, gap=8, align="start")),
            gap=110,
            align="start",
        )
        for at, (_, graph) in recent:
            if graph is not None:
                start, end = both.anchors["call", at], both.anchors["graph", graph]
                both.arrow((start.x + start.width + 4, start.centre[1]), (end.x - 3, end.centre[1]))
        traces = trn("{count:,} trace", "{count:,} traces", traced.experimental_get_tracing_count())
        tally = tr(
            "{calls}, **{traces}**.",
            calls=trn("{count:,} call", "{count:,} calls", len(calls)),
            traces=traces,
        )
        return draw.Picture(both, sentences(tally, last))

    return Widget(
        phrase("Trace, or reuse?"),
        paint,
        signature=Toggle(phrase("input_signature: a float32 vector of any length")),
        calls=Buttons(phrase("Call it with"), list(CALLS), reset=phrase("Start over")),
    ).set(calls=tuple(CALLS)[:3])


def _call(traced: Any, call: str, graphs: list[Any]) -> tuple[int | None, str, str]:
    """Which graph serves this call, how it was come by, and that in a sentence."""
    try:
        with unheard():
            graph = traced.get_concrete_function(CALLS[call]())
    except Exception as error:  # the learner's function may fail on this kind of argument
        reason = draw.shorten(str(error).strip().partition("\n")[0], 200).replace("`", "")
        return (
            None,
            REFUSED,
            tr(
                "The last call raised `{error}`: {reason}",
                error=type(error).__name__,
                reason=reason,
            ),
        )
    if graph in graphs:
        return graphs.index(graph), REUSED, tr("The last call found a graph, so no Python ran.")
    graphs.append(graph)
    return len(graphs) - 1, TRACED, tr("No graph suited the last call, so the Python ran.")


def _card(at: int, graph: Any) -> draw.Drawing:
    given = graph.structured_input_signature[0][0]
    words: list[str | draw.Span]
    if isinstance(given, tf.TensorSpec):
        words = [
            tr("any {dtype} of shape", dtype=given.dtype.name),
            " ",
            *draw.shape_spans(given.shape.as_list()),
        ]
    else:
        words = [tr("only the number {number}", number=given)]
    return draw.box(draw.text(words, size=13), colour=draw.PURPLE, pad=6).named(("graph", at))
