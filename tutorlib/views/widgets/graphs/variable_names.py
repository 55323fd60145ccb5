"""Lesson 12: when asking for a variable by name makes one, finds one, or fails."""

from typing import Any

import tutorlib.tf.compat.v1 as tf
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Widget, as_is
from tutorlib.views.shell.labels import shown

REUSE = {
    as_is("get_variable"): None,
    phrase("with reuse=True"): True,
    phrase("with AUTO_REUSE"): tf.AUTO_REUSE,
}
CALLS = [*REUSE, as_is("tf.Variable")]
_REMEMBERED = 6


def variable_names(scope: str = "shop", name: str = "price") -> Widget:
    """Ask for the same variable name again and again, in four ways.

    explore.variable_names()
    explore.variable_names("layer", "weights")
    """

    def ask(call: str) -> Any:
        if call == "tf.Variable":
            with tf.name_scope(f"{scope}/"):
                return tf.Variable(0.0, name=name)
        with tf.variable_scope(scope, reuse=REUSE[call]):
            return tf.get_variable(name, [], initializer=tf.zeros_initializer())

    def paint(calls: list[str]) -> draw.Picture:
        log: list[list[draw.Drawing]] = []
        caption, latest = tr("An empty graph. What will `reuse=True` find?"), None
        with tf.Graph().as_default():
            for call in calls:
                before = len(tf.global_variables())
                try:
                    latest = ask(call)
                except ValueError as error:
                    latest, outcome = None, draw.text("✗ ValueError", colour=draw.BAD)
                    caption = f"`{str(error).partition('. ')[0]}.`"
                else:
                    made = len(tf.global_variables()) > before
                    verb = draw.Span(
                        tr("+ makes") if made else tr("= finds"), draw.GOOD if made else draw.BLUE
                    )
                    outcome = draw.text([verb, " ", draw.Span(latest.name, mono=True)])
                    caption = explain(call, made, latest.name)
                log.append([draw.code(shown(call), size=13), outcome])
            boxes = [
                draw.cell(each.name, draw.PICKED if each is latest else draw.Mark(draw.ORANGE))
                for each in tf.global_variables()
            ]
        asked = draw.grid(log[-_REMEMBERED:], row_gap=6, align="start")
        held = draw.column(*boxes[-_REMEMBERED:], gap=4, align="start")
        headings = [
            tr('asking for "{name}" in scope "{scope}"', name=name, scope=scope),
            tr(
                "the graph has {variables}",
                variables=trn("{count:,} variable", "{count:,} variables", len(boxes)),
            ),
        ]
        table = [[draw.text(each, size=13, bold=True) for each in headings], [asked, held]]
        return draw.Picture(
            draw.grid(table, gap=40, row_gap=8, align="start", valign="start"), caption
        )

    return Widget(
        phrase("Make it, or find it?"),
        paint,
        calls=Buttons("", CALLS, [CALLS[0], *CALLS[:2]], reset=phrase("New graph")),
    )


def explain(call: str, made: bool, name: str) -> str:
    if call == "tf.Variable":
        return tr("`tf.Variable` always makes a new one. This one is called `{name}`.", name=name)
    if made:
        return tr(
            "`get_variable` had not made that variable before, so it makes `{name}`.", name=name
        )
    return tr(
        "Reuse is allowed, so it hands back the very same variable, `{name}`. Nothing is added.",
        name=name,
    )
