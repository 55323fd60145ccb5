"""The class as a whole: running counts, fed one student at a time."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from tutorlib.classroom.decisions.applying import Outdated
from tutorlib.classroom.gradebook import Gradebook, Grades, Status
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.marks import Mark
from tutorlib.classroom.reports.pairs import ShownPair
from tutorlib.classroom.sayable import sayable
from tutorlib.exercises.judge import Outcome
from tutorlib.language import listed, spoken, tr

BINS = 10
WAITING = "waiting"


@dataclass
class Line:
    """A student's line in the report."""

    name: str
    page: str
    total: float | None
    status: Status
    doubts: list[str]
    cause: str  # of any status but graded


@dataclass
class ExerciseCounts:
    lesson: str
    title: str
    outcomes: Counter[str] = field(default_factory=Counter)

    def add(self, mark: Mark) -> None:
        """What a person has marked counts as correct only with full marks."""
        if mark.given is not None:
            self.outcomes[Outcome.CORRECT if mark.given == mark.points else Outcome.WRONG] += 1
        else:
            self.outcomes[WAITING if mark.needs_a_person else mark.outcome] += 1

    @property
    def share_correct(self) -> float | None:
        known = self.outcomes.total() - self.outcomes[WAITING]
        is_telling = known > self.outcomes[Outcome.NOT_ATTEMPTED] or not self.outcomes[WAITING]
        return self.outcomes[Outcome.CORRECT] / known if is_telling else None


class Summary:
    def __init__(
        self, book: Gradebook, title: str, intake: Intake, confined: bool, resumed: int
    ) -> None:
        self.book = book
        self.lessons = [book.keys[name] for name in book.assigned]
        self.title = title or sayable(self._title_of_lessons)
        self.intake = intake
        self.strays = intake.strays
        self.names = {member.key: member.name for member in book.members}
        self.confined = confined
        self.resumed = resumed
        self.lines: list[Line] = []
        self.outdated: list[Outdated] = []
        self.pairs: list[ShownPair] = []
        self.unmarked = self.held_scores = 0
        self.exercises: dict[tuple[str, str], ExerciseCounts] = {}
        self.mistakes: Counter[tuple[str, str]] = Counter()

    def _title_of_lessons(self) -> str:
        if len(self.lessons) == 1:
            return self.lessons[0].in_language(spoken()).title
        return tr("Lessons {numbers}", numbers=listed(key.lesson.number for key in self.lessons))

    def add(self, grades: Grades, page: str) -> None:
        statuses = {grade.status for grade in grades.lessons}
        worst = [Status.HELD, Status.UNREADABLE, Status.CRASHED, Status.GRADED, Status.MISSING]
        status = next((each for each in worst if each in statuses), Status.MISSING)
        status = Status.GRADED if grades.is_set else status
        causes = (each.reason for each in grades.lessons if each.status == status != Status.GRADED)
        cause = "You set the total." if grades.is_set else next(causes, "")
        self.lines.append(
            Line(grades.member.name, page, grades.total, status, grades.doubts, cause)
        )
        for grade in grades.lessons:
            if grade.marked and not (grade.is_set or grades.is_set):
                self.held_scores += sum(bool(mark.held) for mark in grade.marked.waiting)
                self.unmarked += sum(not mark.held for mark in grade.marked.waiting)
            for mark in grade.marks if grade.key.name in self.book.assigned else ():
                counts = ExerciseCounts(grade.key.name, mark.title)
                counts = self.exercises.setdefault((grade.key.name, mark.exercise), counts)
                counts.add(mark)
                if mark.mistake:
                    self.mistakes[mark.exercise, mark.mistake] += 1

    @property
    def notices(self) -> list[str]:
        """What the instructor should know about the run as a whole."""
        notices = [f"{what}: {count}." for what, count in self.undecided.items()]
        if self.pairs:
            notices.append(f"Pairs of submissions that share unusual code: {len(self.pairs)}.")
        encodings = self.intake.encodings.items()
        if old := [f"{name} as {used}" for name, used in encodings if not used.startswith("utf")]:
            some = ", ".join(old[:3]) + f" and {len(old) - 3} more" * (len(old) > 3)
            notices.append(f"Read {some}. If names look wrong, pass --encoding.")
        notices += self.intake.lists.notices
        late = self.book.late
        if (late.due or late.penalty) and (undated := self._undated()):
            notices.append(f"Notebooks with no date to judge by, taken as on time: {undated}.")
        return notices

    @property
    def undecided(self) -> dict[str, int]:
        """What `tutorlib mark` is needed for."""
        counts = {
            "Files whose owner is in doubt": len(self.intake.held),
            "Scores that are held": self.held_scores,
            "Written answers to mark": self.unmarked,
            "Decisions that no longer fit": len(self.outdated),
        }
        return {what: count for what, count in counts.items() if count}

    def _undated(self) -> int:
        timings = [book.timing for book in self.intake.notebooks]
        has_due = bool(self.book.late.due)
        return sum(each.is_late is None and not (each.written and has_due) for each in timings)

    @property
    def totals(self) -> list[float]:
        return [line.total for line in self.lines if line.total is not None]

    @property
    def median(self) -> float | None:
        return statistics.median(self.totals) if self.totals else None

    @property
    def need_a_look(self) -> list[Line]:
        return [line for line in self.lines if line.doubts]

    @property
    def absent(self) -> list[Line]:
        return [line for line in self.lines if line.status == Status.MISSING]

    @property
    def hardest(self) -> list[tuple[tuple[str, str], ExerciseCounts]]:
        shares = {name: counts.share_correct for name, counts in self.exercises.items()}
        return sorted(
            self.exercises.items(), key=lambda it: (shares[it[0]] is None, shares[it[0]] or 0)
        )

    @property
    def distribution(self) -> dict[str, int]:
        """A bar for each score where there are few, else one for each tenth of the maximum."""
        most, totals = self.book.max_total, self.totals
        if most <= 12 and all(value == int(value) for value in (most, *totals)):
            return {str(score): totals.count(score) for score in range(int(most) + 1)}
        tenths = Counter(min(int(BINS * total / most + 1e-9), BINS - 1) for total in totals)
        return {f"{100 * step // BINS}%+": tenths[step] for step in range(BINS)}
