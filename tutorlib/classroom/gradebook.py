"""From marked notebooks to each student's grades: which attempt counts, and what is missing."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.intake.collect import HandIn, Notebook
from tutorlib.classroom.intake.owners import Student
from tutorlib.classroom.intake.roster import Person, match
from tutorlib.classroom.marking import Mark, Marked


class Status(StrEnum):
    GRADED = "graded"
    CRASHED = "crashed"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Member:
    """One person, with everything they handed in under any spelling of their name."""

    name: str
    person: Person | None = None
    accounts: list[Student] = field(default_factory=list)
    hand_in: HandIn = field(default_factory=HandIn)

    @property
    def key(self) -> str:
        return self.name

    def id_in(self, lms: str) -> str:
        known = (*self.accounts, self.person)
        return next((entry.id for entry in known if entry and entry.lms == lms), "")


@dataclass
class LessonGrade:
    key: AnswerKey
    status: Status
    reason: str
    score: float | None = None  # None: nobody can say yet that this is a zero
    marked: Marked | None = None
    path: str = ""

    @property
    def marks(self) -> list[Mark]:
        return self.marked.marks if self.marked else []


@dataclass
class Grades:
    member: Member
    lessons: list[LessonGrade]
    total: float | None
    doubts: list[str]


def members(hand_ins: Mapping[Student, HandIn], roster: Sequence[Person]) -> list[Member]:
    pairs = match(hand_ins.keys(), roster)
    found: dict[Person | Student, Member] = {
        person: Member(person.name, person) for person in roster
    }
    for student, hand_in in sorted(hand_ins.items(), key=lambda pair: pair[0]):
        member = found.setdefault(pairs.get(student, student), Member(student.name))
        member.accounts.append(student)
        member.hand_in.notebooks += hand_in.notebooks
        member.hand_in.problems += hand_in.problems
        member.hand_in.misspelt |= hand_in.misspelt
    namesakes = Counter(member.name for member in found.values())
    for owner, member in found.items():
        mark = owner.id or next(iter(getattr(owner, "aliases", ())), "")
        if namesakes[member.name] > 1 and mark:
            member.name += f" ({mark})"
    return sorted(found.values(), key=lambda member: (member.name.casefold(), member.name))


@dataclass
class Gradebook:
    """Gives one student's grades at a time, so that a large class needs no more memory."""

    members: list[Member]
    keys: Mapping[str, AnswerKey]
    marked: Callable[[Notebook], Marked]
    attempts: str
    assigned: Sequence[str]  # the lessons that make up the total
    late: object = None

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
        problems = member.hand_in.problems
        lessons, doubts = [], problems[:20]
        for name, key in self.keys.items():
            notebooks = [book for book in member.hand_in.notebooks if book.lesson == name]
            if notebooks:
                grade = self._lesson(key, notebooks, problems)
                assert grade.marked
                if name not in self.assigned:
                    if not grade.marked.attempted:
                        continue
                    doubts.append(f"{name} is graded, but is not among the lessons in the total.")
                if len({book.digest for book in notebooks}) > 1:
                    doubts.append(self._attempts_note(notebooks, grade.path))
                doubts += grade.marked.doubts
                lessons.append(grade)
            elif name in self.assigned and problems:
                lessons.append(LessonGrade(key, Status.UNREADABLE, _join(problems)))
            elif name in self.assigned:
                lessons.append(LessonGrade(key, Status.MISSING, "Nothing was handed in."))
        if member.hand_in.misspelt and not member.person:
            doubts.append(
                "This name may be misspelt: the zip does not say how its names are encoded. "
                "Unzip it on the computer that made it, and grade the folder."
            )
        if self.has_roster and not member.person:
            doubts.append("This name does not match exactly one person on the roster.")
        counted = [grade for grade in lessons if grade.key.name in self.assigned]
        present = [grade.score for grade in counted if grade.status != Status.MISSING]
        total = sum(score or 0 for score in present) if present and None not in present else None
        if None in present:
            doubts.append("No total is exported until you decide on one.")
        return Grades(member, lessons, total, doubts)

    def _lesson(
        self, key: AnswerKey, notebooks: list[Notebook], problems: list[str]
    ) -> LessonGrade:
        def rank(notebook: Notebook) -> tuple:
            marked = self.marked(notebook)
            merit = (marked.score, marked.attempted)
            return (notebook.order, merit) if self.attempts == "latest" else (merit, notebook.order)

        notebook = max(notebooks, key=rank) if len(notebooks) > 1 else notebooks[0]
        marked = self.marked(notebook)
        reasons = [f"{mark.exercise}: {mark.reason}" for mark in marked.crashes]
        if not marked.attempted:
            reasons.append("No exercise was attempted.")
        if len(notebooks) > 1:
            reasons.append(self._attempts_note(notebooks, notebook.path))
        reasons += [f"Not graded: {problem}" for problem in problems]
        status = Status.CRASHED if marked.crashes else Status.GRADED
        if problems and not marked.attempted:  # the work may well be in the unreadable file
            status = Status.UNREADABLE
        score = marked.score if marked.score or status == Status.GRADED else None
        return LessonGrade(key, status, _join(reasons), score, marked, notebook.path)

    def _attempts_note(self, notebooks: list[Notebook], path: str) -> str:
        dated = self.attempts == "latest" and len({book.order for book in notebooks}) > 1
        return f"The {'latest' if dated else 'best'} of {len(notebooks)} attempts counts: {path}"


def _join(reasons: list[str]) -> str:
    return " | ".join(reasons)[:2000]
