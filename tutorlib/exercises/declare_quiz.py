"""A quiz, as an instructor declares it. See docs/instructors.md."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorlib.exercises.declare import Exercise
from tutorlib.exercises.drills.topics import named
from tutorlib.exercises.quizzes.papers import paper, paper_code
from tutorlib.exercises.running import Question
from tutorlib.exercises.source import Place
from tutorlib.language import tr

if TYPE_CHECKING:
    from tutorlib.exercises.quizzes.bank import Bank

MOST_QUESTIONS = 30


@dataclass(kw_only=True)
class Quiz(Exercise):
    """Drill questions that differ for each student, with an equal share of the points for each."""

    topics: list[str]  # of each question in turn

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.self_check:
            raise ValueError(f"{self.name}: a quiz has no self_check. For practice, use drill()")

    @property
    def file(self) -> Path:
        return Path(self.place.namespace["__file__"]).with_name(f"{self.name}.quiz.json")

    @cached_property
    def bank(self) -> "Bank":
        from tutorlib.exercises.quizzes import bank

        if self.file.exists():
            english = bank.read(self.file, self.topics)
        else:
            english = bank.draw(self.name, self.topics)
        return bank.with_translations(english, self.name, self.topics)

    def keep(self) -> None:
        """Fix the questions for good, before any student sees them."""
        from tutorlib.exercises.bundle import write_whole
        from tutorlib.exercises.quizzes.bank import file_content

        if not self.file.exists():
            write_whole(self.file, file_content(self.topics, self.bank))

    def right_answers(self, student: str) -> list[str]:
        from tutorlib.exercises.quizzes.judging import form_of

        items = paper(self.bank, paper_code(self.bank, student))
        return [form_of(item).write(item["answer"]) for item in items]

    def cell(self, student: str, answers: Sequence[str]) -> str:
        entries = {'"id"': student, '"paper"': student and paper_code(self.bank, student)}
        entries |= {str(number): answer for number, answer in enumerate(answers, 1)}
        lines = [
            f"    {key}: {json.dumps(text, ensure_ascii=False)}," for key, text in entries.items()
        ]
        return "\n".join([f"{self.name} = {{", *lines, "}"])

    def starter_code(self) -> str:
        advice = tr("# Type your student ID. Run this cell, and then the next one.")
        return f"{advice}\n{self.cell('', [''] * len(self.topics))}"

    def solution_code(self) -> str:
        return self.cell("example", self.right_answers("example"))

    def task(self) -> str:
        how = tr(
            "Your questions are your own, and they depend on your student ID. The check below "
            "shows them, and you type your answers in the next cell."
        )
        return f"{self.prompt}\n\n{how}".strip()

    def question(self) -> Question:
        from tutorlib.exercises.quizzes.bank import without_answers

        return super().question() | {"bank": without_answers(self.bank)}


def quiz(*topics: str, questions: int = 5, **settings: Any) -> Quiz:
    """So many questions, on these drill topics in turn: `quiz("axis", "product", questions=6)`."""
    place = Place.of_caller()
    if not topics:
        raise ValueError('a quiz needs its topics, as in quiz("axis", "product")')
    named(topics)
    if not isinstance(questions, int) or not len(topics) <= questions <= MOST_QUESTIONS:
        raise ValueError(
            f"questions is a whole number from {len(topics)}, one for each topic, to "
            f"{MOST_QUESTIONS}"
        )
    in_turn = [topics[at % len(topics)] for at in range(questions)]
    return Quiz(place=place, name=place.assigned_name(), kind="quiz", topics=in_turn, **settings)
