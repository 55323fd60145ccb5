"""The class as a whole: running counts, fed one student at a time."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from tutorlib.classroom.gradebook import Gradebook, Grades, Status
from tutorlib.classroom.intake.collect import Intake
from tutorlib.exercises.judge import Outcome

BINS = 10


@dataclass
class Line:
    """A student's line in the report."""

    name: str
    page: str
    total: float | None
    status: Status
    doubts: list[str]


@dataclass
class ExerciseCounts:
    lesson: str
    title: str
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def share_correct(self) -> float:
        return self.outcomes[Outcome.CORRECT] / self.outcomes.total()


class Summary:
    def __init__(
        self, book: Gradebook, title: str, intake: Intake, confined: bool, resumed: int
    ) -> None:
        self.book = book
        self.lessons = [book.keys[name] for name in book.assigned]
        numbers = ", ".join(name.partition("_")[0] for name in book.assigned)
        self.title = title or (
            self.lessons[0].title if len(self.lessons) == 1 else f"Lessons {numbers}"
        )
        self.intake = intake
        self.strays = intake.strays
        self.names = {member.key: member.name for member in book.members}
        self.confined = confined
        self.resumed = resumed
        self.lines: list[Line] = []
        self.exercises: dict[tuple[str, str], ExerciseCounts] = {}
        self.mistakes: Counter[tuple[str, str]] = Counter()

    def add(self, grades: Grades, page: str) -> None:
        statuses = {grade.status for grade in grades.lessons}
        worst = [Status.HELD, Status.UNREADABLE, Status.CRASHED, Status.GRADED, Status.MISSING]
        status = next((each for each in worst if each in statuses), Status.MISSING)
        self.lines.append(Line(grades.member.name, page, grades.total, status, grades.doubts))
        for grade in grades.lessons:
            for mark in grade.marks if grade.key.name in self.book.assigned else ():
                counts = ExerciseCounts(grade.key.name, mark.title)
                counts = self.exercises.setdefault((grade.key.name, mark.exercise), counts)
                counts.outcomes[mark.outcome] += 1
                if mark.mistake:
                    self.mistakes[mark.exercise, mark.mistake] += 1

    @property
    def notices(self) -> list[str]:
        """What the instructor should know about the run as a whole."""
        held, notices = self.intake.held, list(self.intake.outdated)
        if held:
            notices.insert(0, f"Files whose owner is in doubt: {len(held)}.")
        encodings = self.intake.encodings.items()
        if old := [f"{name} as {used}" for name, used in encodings if not used.startswith("utf")]:
            listed = ", ".join(old[:3]) + f" and {len(old) - 3} more" * (len(old) > 3)
            notices.append(f"Read {listed}. If names look wrong, pass --encoding.")
        late = self.book.late
        if (late.due or late.penalty) and (undated := self._undated()):
            notices.append(f"Notebooks with no date to judge by, taken as on time: {undated}.")
        return notices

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
        return sorted(self.exercises.items(), key=lambda pair: pair[1].share_correct)

    @property
    def distribution(self) -> dict[str, int]:
        """A bar for each score where there are few, else one for each tenth of the maximum."""
        most, totals = self.book.max_total, self.totals
        if most <= 12 and all(value == int(value) for value in (most, *totals)):
            return {str(score): totals.count(score) for score in range(int(most) + 1)}
        tenths = Counter(min(int(BINS * total / most + 1e-9), BINS - 1) for total in totals)
        return {f"{100 * step // BINS}%+": tenths[step] for step in range(BINS)}
