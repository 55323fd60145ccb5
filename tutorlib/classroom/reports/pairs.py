"""The class's pairs of similar submissions, ready to show side by side."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.intake.members import Notebook
from tutorlib.classroom.similar import Comparison, Line, shared_lines

SHOWN_PAIRS = 200  # for each lesson


@dataclass
class Side:
    names: str
    path: str
    lines: list[Line]


@dataclass
class ShownPair:
    lesson: str
    share: float
    sides: list[Side]


class Pairs:
    """It is given the attempts that count. A team's file is one submission."""

    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self.keys: dict[str, AnswerKey] = {}
        self.owners: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self.notebooks: dict[str, list[Notebook]] = defaultdict(list)

    def add(self, name: str, key: AnswerKey, notebook: Notebook) -> None:
        self.keys[key.name] = key
        if notebook.path not in (owners := self.owners[key.name]):
            self.notebooks[key.name].append(notebook)
        owners.setdefault(notebook.path, []).append(name)

    def __iter__(self) -> Iterator[ShownPair]:
        for lesson, notebooks in self.notebooks.items():
            comparison = Comparison(self._provided(self.keys[lesson]))
            for notebook in notebooks:
                comparison.add(self._code(notebook))
            for pair in comparison.pairs()[:SHOWN_PAIRS]:
                sides = [
                    self._side(notebooks[at], pair.phrases) for at in (pair.first, pair.second)
                ]
                yield ShownPair(lesson, pair.share, sides)

    def _provided(self, key: AnswerKey) -> list[str]:
        """The solutions and foreseen mistakes are what anyone might write, public or not."""
        exercises = key.exercises.values()
        mistakes = [code for each in exercises for _, code in each.mistake_codes()]
        return [*key.provided.code, *(each.solution_code() for each in exercises), *mistakes]

    def _code(self, notebook: Notebook) -> list[str]:
        return [code for _, code in self.intake.cells(notebook)]

    def _side(self, notebook: Notebook, phrases: set[int]) -> Side:
        names = ", ".join(self.owners[notebook.lesson][notebook.path])
        return Side(names, notebook.path, shared_lines(self._code(notebook), phrases))
