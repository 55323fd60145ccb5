"""From marked notebooks to each student's grades: which attempt counts, and what is missing."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.decisions.applying import Applying
from tutorlib.classroom.intake.members import Member, Notebook
from tutorlib.classroom.lms.lateness import LatePolicy
from tutorlib.classroom.marks import Mark, Marked
from tutorlib.classroom.quiz_ids import QuizIds
from tutorlib.classroom.reports.sheets import number
from tutorlib.classroom.sayable import said, sayable
from tutorlib.language import phrase, sentences, tr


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
    needs_a_score: bool = False  # no mark of an exercise, and no file's owner, would settle it
    is_set: bool = False  # the score is the instructor's own
    comment: str = ""

    def set(self, score: float) -> None:
        self.status, self.score, self.is_set = Status.GRADED, score, True
        self.reason, self.late, self.deduction = "The instructor set this score.", "", 0

    @property
    def only_awaits_marking(self) -> bool:
        """Written answers wait as a matter of course, and nothing is amiss."""
        waiting = self.marked.waiting if self.marked else []
        return bool(waiting) and not any(mark.held for mark in waiting)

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
    is_set: bool = False  # the total is the instructor's own
    remark: str = ""  # their comment on the whole

    @property
    def comment(self) -> str:
        """A few words for the student, to stand beside the grade."""
        parts = [self.remark]
        for grade in self.lessons:
            parts.append(grade.comment)
            if grade.score is None:
                continue
            title, score, most = grade.key.title, number(grade.score), number(grade.key.max_score)
            parts.append(tr("{title}: {score} of {most}.", title=title, score=score, most=most))
            lost = [mark.title for mark in grade.marks if (mark.score or 0) < mark.points]
            if lost and not grade.is_set:
                titles = tr("; ", context="between the titles of exercises").join(lost)
                parts.append(_with_full_stop(tr("Look again at: {titles}", titles=titles)))
            parts += [
                tr("{title}: {comment}", title=mark.title, comment=mark.comment)
                for mark in grade.marks
                if mark.comment
            ]
            parts.append(said(grade.late))
        parts = [text for text in map(str.strip, parts) if text]
        return sentences(*map(_with_full_stop, parts[:-1]), *parts[-1:])


@dataclass
class Gradebook:
    """Gives one student's grades at a time, so that a large class needs no more memory."""

    members: list[Member]
    keys: Mapping[str, AnswerKey]
    marked: Callable[[Notebook], Marked]
    attempts: str
    assigned: Sequence[str]  # the lessons that make up the total
    late: LatePolicy
    decided: Applying

    def __post_init__(self) -> None:
        self.late = self.decided.extending(self.late)
        self.assigned = self.assigned or self._lessons_most_did()
        self.max_total = sum(self.keys[lesson].max_score for lesson in self.assigned)
        self.has_roster = any(member.person for member in self.members)
        with_quizzes = [name for name, key in self.keys.items() if key.has_a_quiz]
        self.quiz_ids = QuizIds(self.members, with_quizzes, self.marked)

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
        lessons, doubts = [], list(hand_in.notes)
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
                lessons.append(grade)
            elif name in self.assigned:
                lessons.append(_without_work(member, key))
        grades = self._totalled(member, lessons)
        if not (lessons and all(grade.is_set for grade in lessons)):
            doubts = hand_in.problems[:20] + doubts
        doubts += [doubt for grade in lessons if not grade.is_set for doubt in _doubts(grade)]
        doubts += [f"{file.path} may be theirs: {file.cause}." for file in hand_in.held[:20]]
        missing = [grade.key for grade in lessons if grade.status == Status.MISSING]
        doubts += filter(None, (_unowned(member, key) for key in missing if not grades.is_set))
        if self.has_roster and not member.person:
            doubts.append("This name does not match exactly one person on the roster.")
        if grades.total is None and any(grade.needs_a_score for grade in lessons):
            doubts.append("No total is exported until you decide on one.")
        grades.doubts = doubts
        return grades

    def _totalled(self, member: Member, lessons: list[LessonGrade]) -> Grades:
        for grade in lessons:
            key = grade.key
            is_open = _held_files(member, key) or (grade.marked and grade.marked.waiting)
            has_no_score = grade.score is None and grade.status != Status.MISSING
            grade.needs_a_score = has_no_score and not is_open
            score, grade.comment = self.decided.to_whole(member, key.name, key.max_score)
            if score is not None:
                grade.set(score)
        counted = [grade for grade in lessons if grade.key.name in self.assigned]
        total, remark = self.decided.to_whole(member, "", self.max_total)
        if total is not None:
            if len(counted) == 1:  # the sheet of lessons must not disagree with the total
                counted[0].set(total)
            return Grades(member, lessons, total, [], True, remark)
        present = [grade.score for grade in counted if grade.status != Status.MISSING]
        total = sum(score or 0 for score in present) if present and None not in present else None
        return Grades(member, lessons, total, [], False, remark)

    def _lesson(self, member: Member, key: AnswerKey, notebooks: list[Notebook]) -> LessonGrade:
        def rank(grade: LessonGrade) -> tuple:
            """What is held counts at its most, so that it is chosen if it might turn out best."""
            assert grade.marked and grade.notebook
            waiting = sum(mark.points for mark in grade.marked.waiting)
            merit = (grade.marked.score + waiting - grade.deduction, grade.status != Status.HELD)
            order = grade.notebook.order
            # A blank copy that was attached as well is no attempt.
            choice = (order, merit) if self.attempts == "latest" else (merit, order)
            return grade.marked.attempted, choice

        # Decisions come after the choice, or marking one attempt would bring up the other.
        attempts = (
            self._attempt(member, key, book, self.quiz_ids.vetted(book, self.marked(book)))
            for book in notebooks
        )
        grade = max(attempts, key=rank)
        assert grade.marked and grade.notebook
        for mark in grade.marks:
            self.decided.to_mark(member, key.name, mark)
        grade = self._attempt(member, key, grade.notebook, grade.marked)
        assert grade.marked and grade.notebook
        reasons, problems = [grade.reason, grade.notebook.note], member.hand_in.problems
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

    def _attempt(
        self, member: Member, key: AnswerKey, notebook: Notebook, marked: Marked
    ) -> LessonGrade:
        lateness = self.late.judge(notebook.timing, member.key, key.name)
        waiting = marked.waiting
        reasons = [f"{mark.exercise}: {mark.reason}" for mark in marked.crashes]
        reasons += [f"{mark.exercise}: {mark.held or 'it waits for a mark.'}" for mark in waiting]
        if not marked.attempted:
            reasons.append("No exercise was attempted.")
        earned = marked.score + sum(mark.points for mark in waiting)
        deduction = min(earned, (lateness.share or 0) * key.max_score)
        late = lateness.words
        if deduction:
            cost = phrase("{lateness} That costs {points}.")
            late = sayable(cost, lateness=late, points=number(deduction))
        status = Status.CRASHED if marked.crashes else Status.GRADED
        if waiting or (lateness.share is None and earned):
            status = Status.HELD
        is_sure = marked.score or any(mark.given is not None for mark in marked.marks)
        has_score = status == Status.GRADED or (status == Status.CRASHED and is_sure)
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
    return LessonGrade(key, Status.MISSING, _unowned(member, key) or "Nothing was handed in.")


def _unowned(member: Member, key: AnswerKey) -> str:
    """A name in another script, or no name at all, suggests nobody, so it may be anybody's."""
    paths = [file.path for file in member.hand_in.unowned if file.may_hold(key.name)]
    if not paths:
        return ""
    listed = ", ".join(paths[:3]) + f" and {len(paths) - 3} more" * (len(paths) > 3)
    return f"Nothing for {key.name} bears their name, but some work has no known owner: {listed}."


def _held_files(member: Member, key: AnswerKey) -> list[str]:
    files = [file for file in member.hand_in.held if file.may_hold(key.name)]
    return [f"{file.path} may be theirs: {file.cause}." for file in files]


def _doubts(grade: LessonGrade) -> list[str]:
    if not grade.marked:
        return []
    settled = {mark.exercise for mark in grade.marks if mark.given is not None}
    doubts = [each for each in grade.marked.doubts if each.split()[0].rstrip(":") not in settled]
    if grade.notebook and grade.notebook.note:
        doubts.append(grade.notebook.note)
    if grade.score is None and not grade.only_awaits_marking:
        state = "is held" if grade.status == Status.HELD else "has no score"
        doubts.append(f"{grade.key.name} {state}. {grade.reason}")
    return doubts


def _with_full_stop(text: str) -> str:
    has_one = text.rstrip("\"')”’）").endswith(tuple(".!?…:。！？："))
    return text if has_one else tr("{sentence}.", sentence=text)


def _join(reasons: list[str]) -> str:
    return " | ".join(filter(None, reasons))[:2000]
