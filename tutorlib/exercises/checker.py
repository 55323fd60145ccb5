"""A lesson's check, hint and solution, working on the notebook's own variables."""

import difflib
import json
import os
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from tutorlib.exercises import cards, feedback, progress
from tutorlib.exercises.attempt import Question, attempt, why_blank
from tutorlib.exercises.course import Course, CourseError
from tutorlib.exercises.declare import Exercise
from tutorlib.exercises.judge import Outcome, Verdict, judge
from tutorlib.exercises.library import uses_tensorflow
from tutorlib.exercises.trials import PRACTICE_SEED, PRACTICE_VERSION, Trial, make_trials

# Unset for a learner. Otherwise no progress is read or kept, and it is one of:
#   unrecorded  nothing else changes (building lessons, nbval)
#   strict      a check that is not correct raises (building solved lessons, --check-exercises)
#   off         checks do nothing (the grader, which checks for itself)
MODE_VARIABLE = "TUTORLIB_CHECKS"


def mode() -> str:
    return os.environ.get(MODE_VARIABLE, "")


def present(card: Any) -> None:
    from IPython import get_ipython
    from IPython.display import display

    if get_ipython():
        display(card)
    else:
        print(card.text)


class NotSolved(Exception):
    """Raised by a strict check."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class Checker:
    def __init__(self, lesson: str, namespace: dict[str, Any]) -> None:
        self.lesson = lesson
        self.namespace = namespace
        self.folder = Path.cwd()
        self.hints_asked: Counter[str] = Counter()
        self._trials: dict[tuple[Any, ...], list[Trial]] = {}

    def check(self, name: Any) -> None:
        """Try your answer to an exercise and say how it went: `check("its_name")`."""
        if mode() == "off" or not (question := self._question(name)):
            return
        verdict, name = self._verdict(question), question["name"]
        why = "" if self._released else self._exercises()[name].why
        card = feedback.verdict_card(question, verdict, why)
        present(card)
        is_correct = verdict.outcome is Outcome.CORRECT
        if mode() == "strict" and not is_correct:
            raise NotSolved(card.text)
        if not mode() and verdict.outcome is not Outcome.NOT_ATTEMPTED:
            state = progress.SOLVED if is_correct else progress.TRIED
            progress.record(self.folder, {self.lesson: {name: state}})

    def hint(self, name: Any) -> None:
        """Show one more hint for an exercise each time you ask: `hint("its_name")`."""
        if mode() != "off" and (question := self._question(name)):
            self.hints_asked[question["name"]] += 1
            present(feedback.hint_card(question, self.hints_asked[question["name"]]))

    def solution(self, name: Any) -> None:
        """Show one way to solve an exercise, and why it works: `solution("its_name")`."""
        if mode() == "off" or not (question := self._question(name)):
            return
        if self._released:
            present(cards.box(cards.BLUE, "This assignment comes without its solutions"))
        else:
            exercise = self._exercises()[question["name"]]
            present(feedback.solution_card(question, exercise.solution_code(), exercise.why))

    @cached_property
    def _released(self) -> dict[str, Any] | None:
        """An instructor's lesson is checked from the practice file beside the notebook."""
        path = self.folder / f"{self.lesson}.practice.json"
        if not path.exists() and self.lesson in Course.builtin().lessons:
            return None
        try:
            content = json.loads(path.read_bytes())
            version, exercises = content["version"], content["exercises"]
        except (OSError, ValueError, LookupError, TypeError):
            raise CourseError(
                f"{path.name} is missing or damaged. The checks need it in the same folder as "
                "this notebook: fetch it again from where the notebook came."
            ) from None
        if version != PRACTICE_VERSION:
            raise CourseError(f"{path.name} was made by a later tutorlib: upgrade yours.")
        return exercises

    def _exercises(self) -> dict[str, Exercise]:
        return Course.builtin().lesson(self.lesson).exercises(uses_tensorflow(self.namespace))

    def _question(self, name: Any) -> Question | None:
        names = list(self._released or self._exercises())
        if not isinstance(name, str):  # check(my_function), without the quotes
            same = [key for key in names if key in self.namespace and self.namespace[key] is name]
            name = same[0] if len(same) == 1 and callable(name) else repr(name)[:60]
        if name in names:
            if self._released:
                return self._released[name]["question"] | {"withheld": True}
            return self._exercises()[name].question()
        likely = difflib.get_close_matches(name, names, n=1) or names
        advice = "Give its name in quotes: " + ", ".join(f'`"{key}"`' for key in likely)
        card = cards.box(cards.GREY, f"This lesson has no exercise {name}", cards.words(advice))
        present(card)
        if mode() == "strict":
            raise NotSolved(card.text)
        return None

    def _verdict(self, question: Question) -> Verdict:
        if reason := why_blank(question, self.namespace):
            return Verdict(Outcome.NOT_ATTEMPTED, reason)
        trials = self._practice(question["name"], with_mistakes=False)
        results = attempt(question, [trial["given"] for trial in trials], self.namespace)
        verdict = judge(question, trials, results)
        if verdict.outcome in (
            Outcome.WRONG,
            Outcome.CRASHED,
        ):  # only now are mistakes worth running
            verdict = judge(question, self._practice(question["name"], with_mistakes=True), results)
        return verdict

    def _practice(self, name: str, with_mistakes: bool) -> list[Trial]:
        if self._released:
            return self._released[name]["trials"]
        key = (name, with_mistakes, uses_tensorflow(self.namespace))
        if key not in self._trials:
            self._trials[key] = make_trials(self._exercises()[name], PRACTICE_SEED, with_mistakes)
        return self._trials[key]
