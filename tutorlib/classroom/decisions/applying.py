"""What decisions do to grades, and which of them no longer fit.

A score stands even when the work has changed, and is pointed out. A written answer's mark is the
exception: new words have not been read, so they wait for a mark.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.decisions.file import NAME, Decisions, Stamp
from tutorlib.classroom.decisions.records import (
    Decision,
    Extension,
    Given,
    Owner,
    RubricItem,
    Subject,
    advice,
)
from tutorlib.classroom.intake.members import Member
from tutorlib.classroom.lms.lateness import LatePolicy
from tutorlib.classroom.marks import Mark
from tutorlib.classroom.reports.sheets import number


@dataclass(frozen=True)
class Outdated:
    decision: Decision
    cause: str
    work: str = ""  # as it is now, if the decision could be kept for it

    def __str__(self) -> str:
        return f"{self.cause} ({NAME}, line {self.decision.line})"


def owners(decisions: Decisions) -> dict[tuple[str, str], Sequence[str]]:
    return {(each.file, each.work): each.students for each in decisions.of_kind(Owner)}


def answer_digest(mark: Mark) -> str:
    """An answer is its words, or else its code and what the grader made of it."""
    return _digest(mark.text.split() or [mark.code, mark.outcome, mark.automatic])


def work_digest(member: Member, lesson: str = "") -> str:
    notebooks = member.hand_in.notebooks
    digests = {book.digest for book in notebooks if lesson in ("", book.lesson)}
    return _digest(sorted(digests) or member.hand_in.problems)


class Applying:
    def __init__(
        self, decisions: Decisions, members: Sequence[Member], keys: Mapping[str, AnswerKey]
    ) -> None:
        self.members = {member.key: member for member in members}
        self.keys = keys
        self.misfits: dict[Subject, Outdated] = {}
        self.works: dict[Subject, str] = {}  # what each decision has been applied to
        self.spelled_out: dict[int, str] = {}  # lessons that were given by number, by line
        self.decisions = decisions = self._with_lessons_named(decisions)
        self.rubrics: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        for lesson, key in keys.items():
            for name, exercise in key.exercises.items():
                self.rubrics[lesson, name].update(getattr(exercise, "rubric", {}))
        for item in decisions.of_kind(RubricItem):
            self.rubrics[item.lesson, item.exercise][item.text] = item.points

    def _with_lessons_named(self, decisions: Decisions) -> Decisions:
        """A person may write a lesson's number, as on the command line."""
        names = {key.lesson.number: name for name, key in self.keys.items()}
        found: dict[Subject, Decision] = {}
        each: Any
        for each in decisions.all.values():
            if name := names.get(getattr(each, "lesson", "")):
                named = replace(each, lesson=name)
                if (other := decisions.all.get(named.subject, each)) is not each:
                    self._refuse(each, f"Line {other.line} decides the same thing.")
                    continue
                self.spelled_out[each.line], each = name, named
            found[each.subject] = each
        return Decisions(decisions.text, found)

    def extending(self, late: LatePolicy) -> LatePolicy:
        found = self.decisions.of_kind(Extension)
        granted = {(each.student, each.lesson): each.deadline for each in found}
        return replace(late, extensions={**late.extensions, **granted})

    def to_mark(self, member: Member, lesson: str, mark: Mark) -> None:
        if not (given := self._given(member, lesson, mark.exercise)):
            return
        is_written = self.keys[lesson].questions[mark.exercise]["kind"] == "written"
        if self._is_stale(given, answer_digest(mark), stands=not is_written) and is_written:
            return
        rubric = self.rubrics[lesson, mark.exercise]
        mark.comment, score = given.comment, self._score(given, mark.points)
        if given.score is None and given.rubric is not None:
            if lost := [text for text in given.rubric if text not in rubric]:
                cause = f'The rubric has no item "{lost[0]}".{advice(lost[0], rubric)}'
                return self._refuse(given, cause)
            mark.items = {text: rubric[text] for text in given.rubric}
            score = max(0, min(sum(mark.items.values()), mark.points))
        mark.given = score

    def to_whole(self, member: Member, lesson: str, most: float) -> tuple[float | None, str]:
        """The score and the comment for a lesson, or with "" for the total."""
        if not (given := self._given(member, lesson, "")):
            return None, ""
        self._is_stale(given, work_digest(member, lesson), stands=True)
        return self._score(given, most), given.comment

    def outdated(self, files: Mapping[str, str]) -> list[Outdated]:
        """Once everyone is graded. `files` has the digest of each file that was handed in."""
        for each in self.decisions.all.values():
            if isinstance(each, Owner):
                self._check_owner(each, files)
            elif each.subject not in self.works and (cause := self._unknown(each)):
                self._refuse(each, cause)
        return sorted(self.misfits.values(), key=lambda each: each.decision.line)

    def unstamped(self) -> dict[int, Stamp]:
        """For each entry written by hand, by its line: what it turned out to be about."""
        applied = ((self.decisions.all[subject], work) for subject, work in self.works.items())
        works = {each.line: work for each, work in applied if not getattr(each, "work", "")}
        return {
            line: Stamp(works.get(line, ""), self.spelled_out.get(line, ""))
            for line in {*works, *self.spelled_out}
        }

    def _given(self, member: Member, lesson: str, exercise: str) -> Any:
        return self.decisions.all.get((Given.kind, member.key, lesson, exercise))

    def _score(self, given: Given, most: float) -> float | None:
        if given.score is not None and given.score > most:
            self._refuse(given, f"{number(given.score)} is more than the most, {number(most)}.")
            return None
        return given.score

    def _is_stale(self, given: Given, work: str, stands: bool) -> bool:
        self.works[given.subject] = work
        if is_stale := given.work not in ("", work):
            fate = "It still counts." if stands else "It is set aside until you look again."
            cause = f"The work, or its result, has changed since {self._words(given)}. {fate}"
            self.misfits[given.subject] = Outdated(given, cause, work)
        return is_stale

    def _refuse(self, each: Decision, cause: str) -> None:
        words = self._words(each)
        self.misfits[each.subject] = Outdated(
            each, f"{words[0].upper()}{words[1:]} is not used. {cause}"
        )

    def _check_owner(self, owner: Owner, files: Mapping[str, str]) -> None:
        known = {*self.members, *(member.name for member in self.members.values())}
        if owner.file not in files:
            self._refuse(owner, f"There is no such file.{advice(owner.file, files)}")
        elif owner.work not in ("", files[owner.file]):
            cause = f"{owner.file} has changed since you said whose it is, so that is set aside."
            self.misfits[owner.subject] = Outdated(owner, cause, files[owner.file])
        elif strangers := [word for word in owner.students if word not in known]:
            self._refuse(
                owner, f'No student is called "{strangers[0]}".{advice(strangers[0], known)}'
            )
        else:
            self.works[owner.subject] = files[owner.file]

    def _unknown(self, each: Any) -> str:
        student, exercise = getattr(each, "student", None), getattr(each, "exercise", "")
        if student is not None and student not in self.members:
            names = (member.name for member in self.members.values())
            return f'No student is called "{student}".{self._advice(student, names)}'
        if each.lesson and each.lesson not in self.keys:
            return f'No lesson "{each.lesson}" is being graded, only {", ".join(self.keys)}.'
        if exercise and exercise not in (questions := self.keys[each.lesson].questions):
            return f'{each.lesson} has no exercise "{exercise}".{advice(exercise, questions)}'
        if isinstance(each, Given):
            return "There is no notebook to mark, though the lesson or the total can have a score."
        return ""

    def _advice(self, student: str, names: Iterable[str]) -> str:
        """Only for the first few: a whole class of strangers would take long, and tell nothing."""
        return advice(student, names) if len(self.misfits) < 20 else ""

    def _words(self, each: Any) -> str:
        if isinstance(each, Owner):
            return f"your decision on {each.file}"
        if isinstance(each, RubricItem):
            return f'the rubric item "{each.text}"'
        who = self.members[each.student].name if each.student in self.members else each.student
        if isinstance(each, Extension):
            return f"the extension for {who}"
        what = "comment" if each.score is None and each.rubric is None else "mark"
        return f"your {what} for {who} on {each.exercise or each.lesson or 'the total'}"


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode("ascii")).hexdigest()[:12]
