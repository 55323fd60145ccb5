"""A notebook's marks, as they are saved and reported."""

from dataclasses import dataclass, field
from typing import Any

from tutorlib.exercises.verdict import Outcome

HELD = "held"  # a mark's outcome when the fault may be the grader's
MARKED = "marked"  # its status once a person has given the score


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


@dataclass
class Marked:
    marks: list[Mark]
    cell_errors: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a person to look
    # The notebook as it ran: each cell's position, source, output and error, as plain text.
    cells: list[dict[str, Any]] = field(default_factory=list)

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
