"""What a check, a hint or a solution adds to the record of an exercise."""

from pathlib import Path

from tutorlib.exercises import progress
from tutorlib.exercises.cards import Card
from tutorlib.exercises.check_mode import mode
from tutorlib.exercises.course import Course
from tutorlib.exercises.memory.noting import keep, topic_of
from tutorlib.exercises.progress import Fact, History, Progress, Standing, clock
from tutorlib.exercises.progress.facts import wrong_pick
from tutorlib.exercises.running import Question
from tutorlib.exercises.stated import digests, is_only_misspelt
from tutorlib.exercises.verdict import Outcome, Verdict

_TYPING_ERRORS = {"SyntaxError", "IndentationError", "TabError", "NameError", "AttributeError"}


def _facts_of(question: Question, verdict: Verdict, is_set: bool) -> list[str]:
    if verdict.outcome is Outcome.NOT_ATTEMPTED:
        return []
    if verdict.outcome is Outcome.CORRECT:
        return [Fact.SOLVED]
    if verdict.outcome is Outcome.RECEIVED and not is_set:
        return [Fact.WRITTEN, Fact.SOLVED]
    can_be_wrong = "parameters" in question or question["kind"] in ("choice", "predict")
    if not can_be_wrong or question.get("secret"):
        return [Fact.TRIED]
    if verdict.is_computed:
        return [Fact.ANSWER]
    if "parameters" in question:
        never_ran = verdict.outcome is Outcome.CRASHED and not verdict.trial
        is_typo = verdict.result.get("error", {}).get("type") in _TYPING_ERRORS
        return [Fact.TRIED if never_ran or (is_typo and not verdict.mistake) else Fact.WRONG]
    yours = verdict.result.get("value")
    if yours is None or (is_only_misspelt(question, yours) and not verdict.mistake):
        return [Fact.TRIED]
    return [wrong_pick(digests(question, yours)[0][:6])]


def _running_cell() -> str | None:
    from IPython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent().get("metadata", {}).get("cellId") if kernel else None


class Logbook:
    """One lesson's part of the record. Each entry returns a card if it could not be saved."""

    def __init__(self, folder: Path, lesson: str) -> None:
        self.folder, self.lesson = folder, lesson
        self._seen_blank_from: dict[str, str | None] = {}

    def history(self, name: str) -> History:
        return History() if mode() else progress.read(self.folder).history(self.lesson, name)

    def note(self, name: str, *facts: str) -> Card | None:
        history = self.history(name)
        # Run All may pass a check of the starter and then, in another cell, one of an old answer.
        was_emptied = self._seen_blank_from.get(name, "") == _running_cell()
        if not facts or (Fact.SOLVED in facts and history.how and not was_emptied):
            return None
        return self._keep(name, history.noting(clock.now(), *facts))

    def note_verdict(self, question: Question, verdict: Verdict, is_set: bool) -> Card | None:
        """`is_set` says that this is an assignment, whose written answers someone will mark."""
        return self.note(question["name"], *_facts_of(question, verdict, is_set))

    def how_to_master(self, name: str) -> Card | None:
        from tutorlib.exercises.overview import how_to_master

        topic = topic_of(Course.builtin().lesson(self.lesson), name)
        return how_to_master(name, topic.title if topic else None)

    def note_starter(self, name: str) -> Card | None:
        """The answer has been cleared. On another day, that begins a shaky exercise again."""
        self._seen_blank_from[name] = _running_cell()
        history, now = self.history(name), clock.now()
        is_later = clock.day_of(history.solved_at, now) != now.date()
        if history.standing is Standing.SHAKY and not history.is_open and is_later:
            return self._keep(name, history.begun_again())
        return None

    def _keep(self, name: str, history: History) -> Card | None:
        return keep(Progress({self.lesson: {name: history}}), self.folder)
