"""The class as a whole: running counts, fed one student at a time."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from tutorlib.classroom.gradebook import Gradebook, Grades, Status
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
        self, book: Gradebook, title: str, strays: list[str], confined: bool, resumed: int
    ) -> None:
        self.book = book
        self.lessons = [book.keys[name] for name in book.assigned]
        numbers = ", ".join(name.partition("_")[0] for name in book.assigned)
        self.title = title or (
            self.lessons[0].title if len(self.lessons) == 1 else f"Lessons {numbers}"
        )
        self.intake = strays
        self.strays = getattr(strays, "strays", strays)
        self.confined = confined
        self.resumed = resumed
        self.lines: list[Line] = []
        self.exercises: dict[tuple[str, str], ExerciseCounts] = {}
        self.mistakes: Counter[tuple[str, str]] = Counter()

    def add(self, grades: Grades, page: str) -> None:
        statuses = {grade.status for grade in grades.lessons}
        worst = [Status.UNREADABLE, Status.CRASHED, Status.GRADED, Status.MISSING]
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
        return []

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
