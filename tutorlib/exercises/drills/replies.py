"""How a question and the reply to an answer look."""

from typing import Any

from markupsafe import Markup

from tutorlib.engine.modes import sandbox
from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, words
from tutorlib.exercises.course import Lesson
from tutorlib.exercises.drills.answers import FAILS, Form, Kind
from tutorlib.exercises.drills.question import Question
from tutorlib.views import draw


def asked(wording: str, shown: str, form: Form) -> Card:
    notes = []
    if form.places is not None:
        notes.append(f"Give a fraction, or round to {form.places} decimal places.")
    if form.may_fail:
        notes.append("If the code fails, the answer is `error`.")
    listing = code(shown) if shown else None
    return cards.together([words(wording), listing, words(" ".join(notes), quiet=True)])


def spoken(form: Form, answer: Any) -> str:
    """An answer as it appears in a sentence."""
    is_labelled = form.kind is Kind.ONE and answer in form.options
    return f"“{form.options[answer]}”" if is_labelled else form.write(answer)


def _truth(form: Form, answer: Any) -> str:
    if answer == FAILS:
        return "The code fails."
    if form.places is not None and round(answer, form.places + 1) != answer:
        return f"The answer is about {answer:.{form.places + 1}f}."
    return f"The answer is {spoken(form, answer)}."


def marked(question: Question, given: Any, answer: Any) -> Card:
    """The mark for an answer, which is None if the learner asked to be shown."""
    form = question.form
    truth = _truth(form, answer)
    recalled = [
        words(f"You were asked: {question.wording}", quiet=True),
        code(question.shown) if question.shown else None,
    ]
    if given is not None and form.agree(given, answer):
        why = cards.folded("See why", *recalled, words(question.why), picture(question))
        return box(cards.GREEN, f"✓ Right. {truth}", why)
    explained = [*recalled, words(question.why), picture(question)]
    if given is None:
        return box(cards.BLUE, truth, *explained)
    return box(cards.AMBER, f"✗ You said {spoken(form, given)}. {truth}", *explained)


def lesson_link(lesson: Lesson) -> Card:
    title = lesson.title.replace("`", "")
    return cards.link(f"{lesson.number} · {title}", f"{lesson.name}.ipynb")


def picture(question: Question) -> Card:
    with sandbox(seed=0):
        image = draw.Picture(question.picture(), question.why).img()
    return Card(
        Markup('<div style="margin-top:6px;overflow-x:auto">{}</div>').format(Markup(image)), ""
    )
