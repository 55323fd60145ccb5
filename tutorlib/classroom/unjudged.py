"""Answers that a private release's `check` receives without saying whether they are right.

The student cannot have been guided to a second one, so to take the better would give two tries.
"""

from collections import defaultdict
from typing import Any

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.plan import Action, Cell
from tutorlib.exercises.course import Course
from tutorlib.exercises.describe import describe
from tutorlib.exercises.judge import judge
from tutorlib.exercises.quizzes.judging import Sheet
from tutorlib.exercises.stated import digests
from tutorlib.exercises.trials import has_a_secret_key
from tutorlib.exercises.verdict import Outcome, Verdict
from tutorlib.language import ENGLISH, tr

SHOWN_VALUE = 100  # characters


class Unjudged:
    def __init__(self, key: AnswerKey) -> None:
        self.key = key
        is_private = key.lesson.folder.parent != Course.builtin(ENGLISH).folder
        self.names = {
            name
            for name, exercise in key.exercises.items()
            if is_private and name not in key.written and has_a_secret_key(exercise)
        }
        # Each exercise's different answers, in words. Two spellings of one answer share a key.
        self.answers: dict[str, dict[str, str]] = defaultdict(dict)

    def note(self, name: str, step: Action, results: Any, verdict: Verdict) -> None:
        """Keep what a check or a try saw, if the student's own check would have received it."""
        if name not in self.names:
            return
        question = self.key.questions[name]
        if not judge(question | {"secret": True}, self.key.trials[name], results).is_accepted:
            return
        value = results[0]["value"]
        words = " ".join(describe(value).replace("`", "'").split())
        if verdict.outcome == Outcome.CORRECT:
            meaning = verdict.outcome.value
        elif question["kind"] == "quiz":
            meaning = repr(Sheet.of(question, results[0]))
        else:
            meaning = repr(words if "parameters" in question else digests(question, value))
        self.answers[name].setdefault(meaning, _with_its_place(words[:SHOWN_VALUE], step))

    def conflict(self, name: str) -> str:
        """Why a person must say which answer is meant, or ""."""
        if len(answers := self.answers[name]) < 2:
            return ""
        return tr(
            "The notebook answers both {answers}, and its check does not say which is right.",
            answers=tr(" and ", context="between two answers").join(answers.values()),
        )


def _with_its_place(answer: str, step: Action) -> str:
    if isinstance(step, Cell):
        return tr("`{answer}` (at its check in cell {number})", answer=answer, number=step.position)
    return tr("`{answer}` (unchecked)", answer=answer)
