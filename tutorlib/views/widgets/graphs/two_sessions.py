"""Lesson 12: one graph, two sessions, two states."""

from typing import Any

import tutorlib.tf.compat.v1 as tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.values import written
from tutorlib.views.shell import Buttons, Widget
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import ancestors, snapshot_graph
from tutorlib.views.snapshot.run import new_session
from tutorlib.views.snapshot.tensor import framework_of

History = list[tuple[str, Any]]  # each action, and what the variable held after it (None: nothing)

SESSIONS = ("A", "B")
INITIALISE, UPDATE = phrase("initialise"), phrase("update")
ACTIONS = {
    phrase("A: initialise"): ("A", INITIALISE),
    phrase("A: update"): ("A", UPDATE),
    phrase("B: initialise"): ("B", INITIALISE),
    phrase("B: update"): ("B", UPDATE),
}
OPENING = [("A", INITIALISE), ("A", UPDATE), ("A", UPDATE), ("B", INITIALISE)]
_REMEMBERED = 4


def stamp_card() -> tuple[Any, Any]:
    with tf.Graph().as_default():
        stamps = tf.Variable(0, name="stamps")
        return stamps, stamps.assign_add(tf.constant(1, name="one"), name="stamp")


def two_sessions(variable: Any = None, update: Any = None) -> Widget:
    """Run one graph in two sessions, and see that each keeps its own value for a variable.

    explore.two_sessions()
    explore.two_sessions(stamps, stamps.assign_add(1))
    """
    if variable is None:
        variable, update = stamp_card()
    if getattr(variable, "initializer", None) is None or update is None:
        raise TypeError(tr("two_sessions needs a variable of a graph, and a node that updates it."))
    graph, name = variable.graph, variable.op.name
    nodes = ancestors(snapshot_graph(graph), {getattr(update, "op", update).name, name})
    plan = GraphDiagram(outline(nodes)).picture().drawing
    initialise = [each.initializer for each in graph.get_collection("variables")]
    errors = framework_of(graph).errors
    opened: dict[str, tuple[Any, History]] = {}

    def catch_up(who: str, actions: list[str]) -> History:
        """Run the actions that are new. The session lives on, or a random value would not."""
        session, history = opened.get(who, (None, []))
        if not history or [action for action, _ in history] != actions[: len(history)]:
            session, history = opened[who] = new_session(graph), []
        for action in actions[len(history) :]:
            try:
                for node in initialise if action == INITIALISE else [update]:
                    session.run(node)  # one by one, as a first value may read an earlier variable
                history.append((action, session.run(variable)))
            except (errors.FailedPreconditionError, errors.NotFoundError):
                history.append((action, None))
        return history

    def paint(presses: list[tuple[str, str]]) -> draw.Picture:
        histories = {s: catch_up(s, [does for who, does in presses if who == s]) for s in SESSIONS}
        latest = presses[-1][0] if presses else ""
        cards = draw.row(*(card(s, name, histories[s], s == latest) for s in SESSIONS), gap=20)
        drawing = draw.column(draw.titled(tr("one graph: no values"), plan), cards, gap=18)
        return draw.Picture(drawing, explain(name, latest, histories))

    return Widget(
        phrase("One graph, two sessions"),
        paint,
        presses=Buttons("", ACTIONS, OPENING, reset=phrase("New sessions")),
    )


def card(session: str, name: str, history: History, active: bool) -> draw.Drawing:
    value = history[-1][1] if history else None
    held = (
        draw.cell(tr("no value"), draw.GHOST)
        if value is None
        else draw.cell(written(value, 18), draw.Mark(draw.VALUE, strong=True))
    )
    log = draw.Drawing(250, 17 * _REMEMBERED)
    for at, (action, after) in enumerate(history[-_REMEMBERED:]):
        outcome = tr("✗ refused") if after is None else f"→ {written(after, 18)}"
        colour = draw.BAD if after is None else draw.MUTED
        for x, words in ((0, tr(action)), (80, outcome)):
            log.text(x, 17 * at + 8, words, size=12, colour=colour, mono=True, align="start")
    inside = draw.column(
        draw.text(tr("session {session}", session=session), bold=True),
        draw.row(draw.code(draw.shorten(name, 14)), held, gap=10),
        log,
        gap=8,
        align="start",
    )
    return draw.box(
        inside, colour=draw.FOCUS if active else draw.RULE, tint=0.05, pad=12, weight=1 + active
    )


def explain(name: str, latest: str, histories: dict[str, History]) -> str:
    if not latest:
        return tr(
            "Two new sessions. Neither has a value for `{name}` yet. Try an update.", name=name
        )
    action, value = histories[latest][-1]
    if value is None:
        return tr(
            "**The run fails.** Session {session} has no value for `{name}` to update. Each "
            "session must be initialised for itself.",
            session=latest,
            name=name,
        )
    (other,) = set(SESSIONS) - {latest}
    theirs = histories[other][-1][1] if histories[other] else None
    now = written(value, 60)
    return sentences(
        tr(
            "`{name}`: session {session} set it to its initial value `{value}`.",
            name=name,
            session=latest,
            value=now,
        )
        if action == INITIALISE
        else tr(
            "`{name}`: session {session} ran the update, and has `{value}`.",
            name=name,
            session=latest,
            value=now,
        ),
        tr("Session {session} still has no value.", session=other)
        if theirs is None
        else tr("Session {session} still has `{value}`.", session=other, value=written(theirs, 60)),
    )
