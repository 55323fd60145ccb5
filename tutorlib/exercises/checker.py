"""A lesson's check, hint and solution, working on the notebook's own variables."""

import difflib
import json
from collections import Counter
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorlib.core import platform
from tutorlib.exercises import cards, feedback
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.blank import is_starter, why_blank
from tutorlib.exercises.check_mode import mode
from tutorlib.exercises.course import PRACTICE_SUFFIX, Course, CourseError
from tutorlib.exercises.declare import Exercise, Written
from tutorlib.exercises.diagnosis import alike
from tutorlib.exercises.journal import Journal, journal_of
from tutorlib.exercises.judge import Outcome, Verdict, judge
from tutorlib.exercises.library import uses_tensorflow
from tutorlib.exercises.progress import Fact, Standing
from tutorlib.exercises.running import Question, run_once
from tutorlib.exercises.trials import (
    PRACTICE_SEED,
    PRACTICE_VERSION,
    Trial,
    add_mistakes,
    define,
    is_training_to_a_bar,
    make_trials,
    trials_of_the_bar,
)
from tutorlib.exercises.unrun import unrun_verdict
from tutorlib.language import listed, tr

if TYPE_CHECKING:
    from tutorlib.exercises.memory.logbook import Logbook


SECONDS, LEAST_SECONDS = 120, 10  # for all of an answer's trials, and for any one
TENSORFLOW_SLOWER = 10


def present(card: Any) -> None:
    from IPython import get_ipython
    from IPython.display import display

    if card is None:
        return
    if get_ipython():
        display(card)
    else:
        print(card.text)


def has_a_page() -> bool:
    """Whether a learner is at a notebook, where they can tap a button."""
    from IPython import get_ipython

    return not mode() and hasattr(get_ipython(), "kernel")


def _journal(namespace: dict[str, Any]) -> Journal:
    from IPython import get_ipython

    shell = get_ipython()
    return journal_of(shell) if shell and shell.user_ns is namespace else Journal(namespace)


class NotSolved(Exception):
    """Raised by a strict check."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class Checker:
    def __init__(self, lesson: str, namespace: dict[str, Any]) -> None:
        self.lesson = lesson
        self.namespace = namespace
        self.journal = _journal(namespace)
        self.folder = Path.cwd()
        self.hints_asked: Counter[str] = Counter()
        self._trials: dict[tuple[Any, ...], list[Trial]] = {}

    def check(self, name: Any) -> None:
        """Try your answer to an exercise and say how it went: `check("its_name")`."""
        if mode() == "off" or not (question := self._question(name)):
            return
        verdict, name = self._verdict(question), question["name"]
        other = None if verdict.is_accepted else self.journal.misspelling(name)
        if other and other not in (self._released or self._exercises()):
            note = tr(
                "Your last cell set `{other}`, but the check looks at `{name}`.",
                other=other,
                name=name,
            )
            verdict = replace(verdict, clues=[note, *verdict.clues])
        unsaved = self._note(question, verdict)
        card = self._show(question, verdict)
        present(unsaved)
        if mode() == "strict" and not verdict.is_accepted:
            raise NotSolved(card.text)

    def _note(self, question: Question, verdict: Verdict) -> cards.Card | None:
        name = question["name"]
        answer = self.namespace.get(name)
        if answer is ... or is_starter(question, answer):
            return self._logbook.note_starter(name)
        return self._logbook.note_verdict(question, verdict, bool(self._released))

    def _show(self, question: Question, verdict: Verdict) -> cards.Card:
        """Help is on the card only where taking it can no longer change the record."""
        name, history = question["name"], self._logbook.history(question["name"])
        offers = feedback.help_on_offer(question, verdict)
        offers = {fact: card for fact, card in offers.items() if history.would_count(fact)}
        why = "" if self._released else self._exercises()[name].why
        card = feedback.verdict_card(question, verdict, why, held_back=offers)
        exercise = None if self._released else self._exercises()[name]
        if isinstance(exercise, Written) and verdict.is_accepted:
            card = feedback.rubric_card(question, exercise.rubric)
        if verdict.is_accepted and history.standing is Standing.SHAKY and not self._released:
            card = cards.together([card, self._logbook.how_to_master(name)])
        present(cards.together([card, feedback.how_to_ask()]) if offers and mode() else card)
        if offers and has_a_page():
            from tutorlib.exercises.asking_for_help import HelpButtons

            present(HelpButtons(offers, partial(self._logbook.note, name)))
        return card

    def hint(self, name: Any) -> None:
        """Show one more hint for an exercise each time you ask: `hint("its_name")`."""
        if mode() != "off" and (question := self._question(name)):
            self.hints_asked[question["name"]] += 1
            present(feedback.hint_card(question, self.hints_asked[question["name"]]))
            if question["hints"]:
                present(self._logbook.note(question["name"], Fact.HINT))

    def solution(self, name: Any) -> None:
        """Show one way to solve an exercise, and why it works: `solution("its_name")`."""
        if mode() == "off" or not (question := self._question(name)):
            return
        if self._released:
            present(cards.box(cards.BLUE, tr("This assignment comes without its solutions")))
        else:
            exercise = self._exercises()[question["name"]]
            present(feedback.solution_card(question, exercise.solution_code(), exercise.why))
            present(self._logbook.note(question["name"], Fact.ANSWER))

    @cached_property
    def _logbook(self) -> "Logbook":
        from tutorlib.exercises.memory.logbook import Logbook

        return Logbook(self.folder, self.lesson)

    @property
    def _released(self) -> dict[str, Any] | None:
        return self.release["exercises"] if self.release else None

    @cached_property
    def release(self) -> dict[str, Any] | None:
        """An instructor's lesson is checked from the practice file beside the notebook."""
        path = self.folder / (self.lesson + PRACTICE_SUFFIX)
        if not path.exists() and self.lesson in Course.builtin().lessons:
            return None
        try:
            content = json.loads(path.read_bytes())
            version, _ = content["version"], content["exercises"]
        except (OSError, ValueError, LookupError, TypeError):
            raise CourseError(
                tr(
                    "{file} is missing or damaged. The checks need it in the same folder as "
                    "this notebook: fetch it again from where the notebook came.",
                    file=path.name,
                )
            ) from None
        if version not in range(1, PRACTICE_VERSION + 1):
            raise CourseError(
                tr("{file} was made by a later tutorlib: upgrade yours.", file=path.name)
            )
        return content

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
        advice = tr(
            "Give its name in quotes: {names}", names=listed(f'`"{key}"`' for key in likely)
        )
        title = tr("This lesson has no exercise {name}", name=name)
        card = cards.box(cards.GREY, title, cards.words(advice))
        present(card)
        if mode() == "strict":
            raise NotSolved(card.text)
        return None

    def _verdict(self, question: Question) -> Verdict:
        name = question["name"]
        if failure := self.journal.failure(name):
            return unrun_verdict(question, failure)
        if reason := why_blank(question, self.namespace):
            return Verdict(Outcome.NOT_ATTEMPTED, reason)
        trials = self._practice(name)
        seconds = max(LEAST_SECONDS, SECONDS // len(trials))
        seconds *= TENSORFLOW_SLOWER if uses_tensorflow(self.namespace) else platform.SLOWER
        givens = [trial["given"] for trial in trials]
        results = attempt(question, givens, self.namespace, self.journal, seconds)
        verdict = judge(question, trials, results)
        if self._released or not verdict.trial or verdict.outcome is Outcome.NOT_ATTEMPTED:
            return verdict
        # Only now are mistakes worth running, and only those that fail as this answer did.
        exercise, given = self._exercises()[name], verdict.trial["given"]
        likely = [
            (message, code)
            for message, code in exercise.mistake_codes()
            if alike(question, run_once(question, given, define(exercise, code)), verdict.result)
        ]
        if not likely:
            return verdict
        return judge(question, add_mistakes(exercise, self._solved(name), likely), results)

    def _practice(self, name: str) -> list[Trial]:
        if self._released:
            return self._released[name]["trials"]
        if is_training_to_a_bar(exercise := self._exercises()[name]):
            return trials_of_the_bar(exercise, PRACTICE_SEED)
        return self._solved(name)

    def _solved(self, name: str) -> list[Trial]:
        key = (name, uses_tensorflow(self.namespace))
        if key not in self._trials:
            exercise = self._exercises()[name]
            self._trials[key] = make_trials(exercise, PRACTICE_SEED, with_mistakes=False)
        return self._trials[key]
