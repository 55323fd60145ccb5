"""What grading leaves for the marking page: a line of JSON a student, then one for the class.

It holds what the grader made of each answer. The page lays the decisions over that.
"""

import json
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tutorlib.classroom.decisions.file import People
from tutorlib.classroom.desk.groups import Answer, grouped
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.results import SNAPSHOT, Results


class Snapshot:
    def __init__(self, results: Path) -> None:
        self.results = Results(results)
        self.path = self.results.private / SNAPSHOT
        self.stamp = self._stamp()
        with self.path.open(encoding="ascii") as lines:
            *students, self.whole = map(json.loads, lines)
        self.revision: str = self.whole["revision"]
        self.students = {student["key"]: student for student in students}
        self.people = People((it["key"], it["name"], it.get("formerKey", "")) for it in students)
        self.pages = {student["page"] for student in students}
        self.given: dict[tuple[str, str], list[Answer]] = defaultdict(list)
        self.given_by: dict[str, list[Answer]] = defaultdict(list)
        for student in students:
            for lesson in student["lessons"]:
                for exercise, answer in lesson.pop("answers").items():
                    answer.update(
                        student=student["key"], lesson=lesson["lesson"], exercise=exercise
                    )
                    self.given_by[student["key"]].append(answer)
                    self.given[lesson["lesson"], exercise].append(answer)

    def is_replaced(self) -> bool:
        return self._stamp() != self.stamp

    def overview(self) -> dict[str, Any]:
        questions = []
        for question in self.whole["questions"]:
            answers = self.given[question["lesson"], question["exercise"]]
            waiting = [_brief(each) for each in answers if each["waits"]]
            held = _groups([each for each in answers if each["outcome"] == "held"])
            questions.append(question | {"waiting": waiting, "held": held})
        students = list(self.students.values())
        return self.whole | {"snapshot": self.stamp, "students": students, "questions": questions}

    def answers(self, lesson: str, exercise: str) -> dict[str, Any]:
        return {"groups": _groups(self.given.get((lesson, exercise), []))}

    def student(self, key: str) -> dict[str, Any]:
        return {"answers": self.given_by.get(key, [])}

    def notebook(self, student: str, lesson: str) -> dict[str, Any]:
        for each in self.students.get(student, {}).get("lessons", []):
            book: Any = SimpleNamespace(lesson=each["lesson"], digest=each["digest"])
            if each["lesson"] == lesson and (saved := self.results.load(book)):
                cells = sorted(saved.marked.cells + each["notes"], key=lambda it: it["position"])
                return {"path": each["path"], "cells": cells}
        return {"path": "no notebook", "cells": []}

    def _stamp(self) -> str:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            raise not_graded(self.results.folder) from None
        return f"{status.st_mtime_ns} {status.st_ino}"


def not_graded(folder: Path) -> GradingError:
    return GradingError(
        f"{folder} has no results to mark. First run: tutorlib grade SUBMISSIONS --out {folder}"
    )


def _brief(answer: Answer) -> Answer:
    return {name: answer[name] for name in ("student", "work", "waits")}


def _groups(answers: list[Answer]) -> list[list[dict[str, Any]]]:
    return [group.shown() for group in grouped(answers)]
