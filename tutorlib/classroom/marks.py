"""A notebook's marks, as they are saved and reported."""

from dataclasses import dataclass, field
from typing import Any

from tutorlib.exercises.verdict import Outcome

HELD = "held"  # a mark's outcome when the fault may be the grader's
MARKED = "marked"  # its status once a person has given the score
WORDS = ("reason", "mistake", "card", "held")  # the fields of a mark that a run puts into words


@dataclass
class Mark:
    exercise: str
    title: str
    points: float
    outcome: str
    reason: str
    mistake: str | None = None
    code: str = ""
    card: str = ""  # HTML, escaped by the same code that draws it in a notebook
    partial: float = 0  # the share of the points that a wrong answer still earns
    text: str = ""  # a written answer
    held: str = ""  # why the grader cannot say
    is_shortcut: bool = False  # the results are right, and the method is not
    quiz_id: str = ""  # the student ID that chose a quiz's questions
    translated: dict[str, Any] = field(default_factory=dict)  # its WORDS, for the student
    # The instructor's part, which comes from their decisions afresh on every run.
    given: float | None = None
    items: dict[str, float] = field(default_factory=dict)  # of the rubric
    comment: str = ""

    @property
    def credit(self) -> float:
        return 1 if self.outcome == Outcome.CORRECT else self.partial

    @property
    def needs_a_person(self) -> bool:
        return self.outcome in (Outcome.RECEIVED, HELD)

    @property
    def automatic(self) -> float | None:
        """To have no score is not the same as a score of nothing."""
        if self.needs_a_person or self.outcome == Outcome.CRASHED:
            return None
        return self.points * self.credit

    @property
    def score(self) -> float | None:
        return self.automatic if self.given is None else self.given

    @property
    def status(self) -> str:
        return self.outcome if self.given is None else MARKED

    def hold(self, cause: str) -> None:
        self.outcome, self.held, self.reason = HELD, cause, cause
        self.mistake, self.card, self.partial, self.is_shortcut = None, "", 0, False
        self.translated = {}


@dataclass
class Marked:
    marks: list[Mark]
    cell_errors: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a person to look
    # The notebook as it ran: each cell's position, source, output and error, as plain text.
    cells: list[dict[str, Any]] = field(default_factory=list)
    translated_errors: list[str] | None = None  # None until `take_words_from`

    @property
    def has_words(self) -> bool:
        """Will the student's page say more than the scores?"""
        explained = (Outcome.WRONG, Outcome.CRASHED, HELD)
        return bool(self.cell_errors) or any(m.card or m.outcome in explained for m in self.marks)

    def take_words_from(self, again: "Marked") -> None:
        """`again` was run in the student's language. Where it went otherwise, English stays."""
        for mark, other in zip(self.marks, again.marks, strict=True):
            if (mark.outcome, mark.credit) == (other.outcome, other.credit):
                mark.translated = {name: getattr(other, name) for name in WORDS}
        is_alike = len(again.cell_errors) == len(self.cell_errors)
        self.translated_errors = again.cell_errors if is_alike else []

    @property
    def score(self) -> float:
        return sum(mark.score or 0 for mark in self.marks)

    @property
    def held(self) -> str:
        return " ".join(dict.fromkeys(mark.held for mark in self.marks if mark.held))

    @property
    def crashes(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.status == Outcome.CRASHED]

    @property
    def waiting(self) -> list[Mark]:
        """Marks that are held, or that a person has yet to give."""
        return [mark for mark in self.marks if mark.needs_a_person and mark.given is None]

    @property
    def attempted(self) -> bool:
        return any(mark.status != Outcome.NOT_ATTEMPTED for mark in self.marks)
