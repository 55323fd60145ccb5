"""From marked notebooks to each student's grades: which attempt counts, and what is missing."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.intake.members import Member, Notebook
from tutorlib.classroom.lms.lateness import LatePolicy
from tutorlib.classroom.marks import Mark, Marked
from tutorlib.classroom.reports.sheets import number


class Status(StrEnum):
    GRADED = "graded"
    HELD = "held"
    CRASHED = "crashed"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class LessonGrade:
    key: AnswerKey
    status: Status
    reason: str
    score: float | None = None  # None: nobody can say yet that this is a zero
    marked: Marked | None = None
    notebook: Notebook | None = None  # the attempt that counts
    late: str = ""  # a sentence or two, if it is
    deduction: float = 0  # for lateness; already taken off the score

    @property
    def path(self) -> str:
        return self.notebook.path if self.notebook else ""

    @property
    def marks(self) -> list[Mark]:
        return self.marked.marks if self.marked else []


@dataclass
class Grades:
    member: Member
    lessons: list[LessonGrade]
    total: float | None
    doubts: list[str]

    @property
    def comment(self) -> str:
        """A few words for the student, to stand beside the grade."""
        sentences = []
        for grade in self.lessons:
            if grade.score is None:
                continue
            most = number(grade.key.max_score)
            sentences.append(f"{grade.key.title}: {number(grade.score)} of {most}.")
            if lost := [mark.title for mark in grade.marks if (mark.score or 0) < mark.points]:
                sentences.append(f"Look again at: {'; '.join(lost)}.")
            sentences += [grade.late] * bool(grade.late)
        return " ".join(sentences)


@dataclass
class Gradebook:
    """Gives one student's grades at a time, so that a large class needs no more memory."""

    members: list[Member]
    keys: Mapping[str, AnswerKey]
    marked: Callable[[Notebook], Marked]
    attempts: str
    assigned: Sequence[str]  # the lessons that make up the total
    late: LatePolicy = field(default_factory=LatePolicy)

    def __post_init__(self) -> None:
        self.assigned = self.assigned or self._lessons_most_did()
        self.max_total = sum(self.keys[lesson].max_score for lesson in self.assigned)
        self.has_roster = any(member.person for member in self.members)

    def __iter__(self) -> Iterator[Grades]:
        return map(self._grades, self.members)

    def _lessons_most_did(self) -> list[str]:
        """A bundle holds every lesson, and one stray notebook must not raise the maximum."""
        worked = [
            {book.lesson for book in member.hand_in.notebooks if self.marked(book).attempted}
            for member in self.members
        ]
        if not any(worked):
            worked = [{book.lesson for book in each.hand_in.notebooks} for each in self.members]
        counts = Counter(lesson for lessons in worked for lesson in lessons)
        enough = min(sum(map(bool, worked)) / 2, max(counts.values(), default=0))
        return [lesson for lesson in self.keys if counts and counts[lesson] >= enough]

    def _grades(self, member: Member) -> Grades:
        hand_in = member.hand_in
        lessons, doubts = [], hand_in.problems[:20] + hand_in.notes
        for name, key in self.keys.items():
            notebooks = [book for book in hand_in.notebooks if book.lesson == name]
            if notebooks:
                grade = self._lesson(member, key, notebooks)
                assert grade.marked
                if name not in self.assigned:
                    if not grade.marked.attempted:
                        continue
                    doubts.append(f"{name} is graded, but is not among the lessons in the total.")
                if len({book.digest for book in notebooks}) > 1:
                    doubts.append(self._attempts_note(notebooks, grade.path))
                doubts += grade.marked.doubts
                if grade.status == Status.HELD:
                    doubts.append(f"{name} is held. {grade.reason}")
                lessons.append(grade)
            elif name in self.assigned:
                lessons.append(_without_work(member, key))
        doubts += [f"{file.path} may be theirs: {file.cause}." for file in hand_in.held[:20]]
        if self.has_roster and not member.person:
            doubts.append("This name does not match exactly one person on the roster.")
        counted = [grade for grade in lessons if grade.key.name in self.assigned]
        present = [grade.score for grade in counted if grade.status != Status.MISSING]
        total = sum(score or 0 for score in present) if present and None not in present else None
        if None in present:
            doubts.append("No total is exported until you decide on one.")
        return Grades(member, lessons, total, doubts)

    def _lesson(self, member: Member, key: AnswerKey, notebooks: list[Notebook]) -> LessonGrade:
        def rank(grade: LessonGrade) -> tuple:
            """What is held counts at its most, so that it is chosen if it might turn out best."""
            assert grade.marked and grade.notebook
            waiting = sum(mark.points for mark in _waiting(grade.marked))
            merit = (grade.marked.score + waiting - grade.deduction, grade.status != Status.HELD)
            order = grade.notebook.order
            # A blank copy that was attached as well is no attempt.
            choice = (order, merit) if self.attempts == "latest" else (merit, order)
            return grade.marked.attempted, choice

        grade = max((self._attempt(member, key, book) for book in notebooks), key=rank)
        assert grade.marked
        reasons, problems = [grade.reason], member.hand_in.problems
        if len(notebooks) > 1:
            reasons.append(self._attempts_note(notebooks, grade.path))
        reasons += [f"Not graded: {problem}" for problem in problems]
        if not grade.marked.attempted:  # the work may well be in another file
            if held := _held_files(member, key):
                grade.status, grade.score = Status.HELD, None
                reasons += held
            elif problems:
                grade.status, grade.score = Status.UNREADABLE, None
        grade.reason = _join(reasons)
        return grade

    def _attempt(self, member: Member, key: AnswerKey, notebook: Notebook) -> LessonGrade:
        marked = self.marked(notebook)
        lateness = self.late.judge(notebook.timing, member.key, key.name)
        waiting = _waiting(marked)
        reasons = [f"{mark.exercise}: {mark.reason}" for mark in marked.crashes]
        reasons += [f"{mark.exercise}: {mark.held or 'it waits for a mark.'}" for mark in waiting]
        if not marked.attempted:
            reasons.append("No exercise was attempted.")
        earned = marked.score + sum(mark.points for mark in waiting)
        deduction = min(earned, (lateness.share or 0) * key.max_score)
        late = lateness.words + f" That costs {number(deduction)}." * bool(deduction)
        status = Status.CRASHED if marked.crashes else Status.GRADED
        if waiting or (lateness.share is None and earned):
            status = Status.HELD
        has_score = status == Status.GRADED or (status == Status.CRASHED and marked.score)
        score = marked.score - deduction if has_score else None
        reason = _join([*reasons, late])
        return LessonGrade(key, status, reason, score, marked, notebook, late, deduction)

    def _attempts_note(self, notebooks: list[Notebook], path: str) -> str:
        dated = self.attempts == "latest" and len({book.order for book in notebooks}) > 1
        return f"The {'latest' if dated else 'best'} of {len(notebooks)} attempts counts: {path}"


def _without_work(member: Member, key: AnswerKey) -> LessonGrade:
    if held := _held_files(member, key):
        return LessonGrade(key, Status.HELD, _join(held))
    if member.hand_in.problems:
        return LessonGrade(key, Status.UNREADABLE, _join(member.hand_in.problems))
    return LessonGrade(key, Status.MISSING, "Nothing was handed in.")


def _held_files(member: Member, key: AnswerKey) -> list[str]:
    files = [file for file in member.hand_in.held if key.name in file.lessons or not file.lessons]
    return [f"{file.path} may be theirs: {file.cause}." for file in files]


def _waiting(marked: Marked) -> list[Mark]:
    """Marks that are held, or that a person has yet to give."""
    crashed = {mark.exercise for mark in marked.crashes}
    return [mark for mark in marked.marks if mark.score is None and mark.exercise not in crashed]


def _join(reasons: list[str]) -> str:
    return " | ".join(filter(None, reasons))[:2000]
