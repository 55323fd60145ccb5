"""How a question and the reply to an answer look."""

from typing import Any

from markupsafe import Markup

from tutorlib.engine.modes import sandbox
from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, words
from tutorlib.exercises.course import Lesson
from tutorlib.exercises.drills.answers import FAILS, Form, Kind
from tutorlib.exercises.drills.question import Question
from tutorlib.language import sentences, tr
from tutorlib.views import draw


def asked(wording: str, shown: str, form: Form) -> Card:
    notes = []
    if form.places is not None:
        notes.append(
            tr("Give a fraction, or round to {places} decimal places.", places=form.places)
        )
    if form.may_fail:
        notes.append(tr("If the code fails, the answer is `error`."))
    listing = code(shown) if shown else None
    return cards.together([words(wording), listing, words(sentences(*notes), quiet=True)])


def _is_labelled(form: Form, answer: Any) -> bool:
    return form.kind is Kind.ONE and answer in form.options


def _said(form: Form, given: Any) -> str:
    if given == FAILS:
        return tr("✗ You said that the code fails.")
    if _is_labelled(form, given):
        return tr("✗ You said “{label}”.", label=form.label(given))
    return tr("✗ You said {answer}.", answer=form.write(given))


def _truth(form: Form, answer: Any) -> str:
    if answer == FAILS:
        return tr("The code fails.")
    if form.places is not None and round(answer, form.places + 1) != answer:
        return tr("The answer is about {answer}.", answer=f"{answer:.{form.places + 1}f}")
    if _is_labelled(form, answer):
        return tr("The answer is “{label}”.", label=form.label(answer))
    return tr("The answer is {answer}.", answer=form.write(answer))


def marked(question: Question, given: Any, answer: Any) -> Card:
    """The mark for an answer, which is None if the learner asked to be shown."""
    form = question.form
    truth = _truth(form, answer)
    recalled = [
        words(tr("You were asked: {question}", question=question.wording), quiet=True),
        code(question.shown) if question.shown else None,
    ]
    if given is not None and form.agree(given, answer):
        why = cards.folded(tr("See why"), *recalled, words(question.why), picture(question))
        return box(cards.GREEN, sentences(tr("✓ Right."), truth), why)
    explained = [*recalled, words(question.why), picture(question)]
    if given is None:
        return box(cards.BLUE, truth, *explained)
    return box(cards.AMBER, sentences(_said(form, given), truth), *explained)


def lesson_link(lesson: Lesson) -> Card:
    title = lesson.title.replace("`", "")
    return cards.link(f"{lesson.number} · {title}", f"{lesson.name}.ipynb")


def picture(question: Question) -> Card:
    with sandbox(seed=0):
        image = draw.Picture(question.picture(), question.why).img()
    return Card(
        Markup('<div style="margin-top:6px;overflow-x:auto">{}</div>').format(Markup(image)), ""
    )
