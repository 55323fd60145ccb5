"""Decide which cells to run, and when to try each answer. Answers are known by name alone."""

import re
import symtable
import warnings
from collections.abc import Collection
from dataclasses import dataclass

from tutorlib.classroom.answer_key import AnswerKey

CHECK_LINE = re.compile(r"""\s*((check|hint|solution)\(["']\w*["']\);?\s*)?(#.*)?""")
# Magics, shell lines and help are not Python, and `del` would be taken for a definition.
IDLE_LINE = re.compile(r"^([ \t]*)(?:(?:%%?[a-z]|![^=]|\?|del ).*|[\w.]+\?\??$)", re.MULTILINE)
BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    position: int
    code: str


Step = Cell | str  # run a cell, or try the exercise of that name


class Plan:
    def __init__(self, cells: list[tuple[int, str]], key: AnswerKey) -> None:
        self.key = key
        self.checks = {position for position, code in cells if _only_checks(code)}
        self.cells = [Cell(*cell) for cell in cells if cell[0] not in self.checks]
        if all(cell.code != key.setup for cell in self.cells):
            self.cells.insert(0, Cell(0, key.setup))  # a slip among the imports would cost it all
        self.written: dict[str, list[Cell]] = {name: [] for name in key.questions}
        self.answered: dict[Cell, set[str]] = {}
        for cell in self.cells:
            if cell.code not in key.released:
                self.answered[cell] = key.questions.keys() & names_defined(cell.code)
                for name in self.answered[cell]:
                    self.written[name].append(cell)

    def answer(self, name: str) -> Cell | None:
        """The last cell in which the student defined the name.

        One that also answers another exercise may be borrowing the name, so it comes second.
        """
        alone = [cell for cell in self.written[name] if len(self.answered[cell]) == 1]
        return next(reversed(alone or self.written[name]), None)

    def starter(self, name: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.code == self.key.starters[name]), None)

    def steps(self) -> list[Step]:
        """Each answer is tried where its check would be, out of reach of accidents further down."""
        cells = self._ordered_cells()
        due: dict[int, list[str]] = {}
        for name in self.key.questions:
            cell = self.answer(name) or self.starter(name)
            index = cells.index(cell) if cell else len(cells) - 1
            for later in range(index, len(cells)):
                # The student's own cells between an answer and its check are part of the answer.
                if later > index and self.answered.get(cells[later]) != set():
                    break
                if cells[later].position + 1 in self.checks:
                    index = later
                    break
            due.setdefault(index, []).append(name)
        steps: list[Step] = []
        for index, cell in enumerate(cells):
            steps += [cell, *due.get(index, [])]
        return steps

    def steps_ending_with(self, names: Collection[str]) -> list[Step]:
        return [*self._ordered_cells(), *names]

    def _ordered_cells(self) -> list[Cell]:
        """An untouched starter goes ahead of the real answer, so it cannot blank it out."""
        answers = {self.key.starters[name]: self.answer(name) for name in self.key.questions}

        def place(cell: Cell) -> float:
            answer = answers.get(cell.code)
            return min(cell.position, answer.position - 0.5) if answer else cell.position

        return sorted(self.cells, key=place)


def names_defined(code: str) -> set[str]:
    """The global names that a cell gives a value to, even if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(IDLE_LINE.sub(r"\1pass", code), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {function or variable for function, variable in BINDING.findall(code)}
    return {
        symbol.get_name()
        for symbol in table.get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }


def _only_checks(code: str) -> bool:
    return all(CHECK_LINE.fullmatch(line.strip()) for line in code.splitlines())
