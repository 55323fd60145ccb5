"""Which cells to run, and where to try an answer that the student's own checks did not see."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.exercises.cell_names import names_defined, names_used
from tutorlib.language import tr

CHECK_LINE = re.compile(r"""\s*((check|hint|solution)\(["']\w*["']\);?\s*)?(#.*)?""")
# These run their cell as one statement, and hide its source from tf.function.
WRAPPING_MAGICS = re.compile(r"\A(\s*%%(time|prun)\b.*\n?)+")


@dataclass(frozen=True)
class Cell:
    position: int
    code: str

    def __str__(self) -> str:
        """Nobody counts cells, so say how it starts too."""
        start = self.code.strip().partition("\n")[0].replace("`", "'")
        start = start[:40] + "…" * (len(start) > 40)
        return tr("Cell {number} (`{start}`)", number=self.position, start=start)


Action = Cell | str  # run a cell, or try the exercise of that name


class Plan:
    def __init__(self, cells: list[tuple[int, str]], key: AnswerKey) -> None:
        self.provided = provided = key.provided
        self.checks = {position for position, code in cells if _only_checks(code)}
        self.as_handed_in = [Cell(*cell) for cell in cells]
        while self.as_handed_in and self._cannot_matter(self.as_handed_in[-1]):
            self.as_handed_in.pop()
        self.mended = [Cell(position, WRAPPING_MAGICS.sub("", code)) for position, code in cells]
        if all(cell.code not in provided.setups for cell in self.mended):
            # A slip among the imports would cost it all.
            self.mended.insert(0, Cell(0, key.code[0]))
        self.cells = [cell for cell in self.mended if cell.position not in self.checks]
        self.written: dict[str, list[Cell]] = {name: [] for name in key.questions}
        self.answered: dict[Cell, set[str]] = {}
        for cell in self.cells:
            if cell.code not in provided.code:
                self.answered[cell] = key.questions.keys() & names_defined(cell.code)
                for name in self.answered[cell]:
                    self.written[name].append(cell)
        # An untouched starter must not blank out the real answer, wherever that is.
        replaced = {
            code for name, own in self.written.items() if own for code in provided.starters[name]
        }
        self.cells = [cell for cell in self.cells if cell.code not in replaced]
        self.overwritten: set[str] = set()  # names that a later cell gives to something else

    def _cannot_matter(self, cell: Cell) -> bool:
        """At the end of a notebook, the lesson's own cells come after every check."""
        return cell.code in self.provided.code and cell.position not in self.checks

    def answer(self, name: str) -> Cell | None:
        """The last cell in which the student defined the name.

        One that also answers another exercise may be borrowing the name, so it comes second.
        """
        alone = [cell for cell in self.written[name] if len(self.answered[cell]) == 1]
        return next(reversed(alone or self.written[name]), None)

    def needs(self, name: str) -> set[str]:
        """The names that this answer reads, itself or through the student's helpers."""
        needed, pending = {name}, {cell: names_defined(cell.code) for cell in self.answered}
        while found := [cell for cell, defined in pending.items() if defined & needed]:
            for cell in found:
                needed |= names_used(cell.code)
                del pending[cell]
        return needed

    def starter(self, name: str) -> Cell | None:
        return next((it for it in self.cells if it.code in self.provided.starters[name]), None)

    def steps(self, names: Collection[str]) -> list[Action]:
        """Each answer is tried where its check would be, out of reach of accidents further down."""
        cells = self.cells
        due: dict[int, list[str]] = {}
        for name in names:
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
        steps: list[Action] = []
        for index, cell in enumerate(cells):
            steps += [cell, *due.get(index, [])]
        return steps

    def pass_over(self, name: str) -> bool:
        """Let an earlier cell be the answer, if there is one."""
        cell = self.answer(name)
        if cell is None or len(self.written[name]) == 1:
            return False
        self.written[name].remove(cell)
        self.overwritten.add(name)
        return True

    def may_change(self, name: str, checked_in: Action) -> bool:
        """Might the notebook end with another value than the one that was seen at this step?"""
        cells = [cell for cell, names in self.answered.items() if name in names]
        # A cell that only reads the name can still change a dict or a list: `shapes[6] = "zero"`.
        cells += [cell for cell in self.answered if name in names_used(cell.code)]
        return len(set(cells)) > 1 or (
            isinstance(checked_in, Cell) and any(c.position >= checked_in.position for c in cells)
        )

    def steps_to_the_end(self, names: Collection[str]) -> list[Action]:
        """Try these answers as the student's last cell leaves them."""
        last = max((cell.position for cell in self.answered), default=0)
        return [*(cell for cell in self.cells if cell.position <= last), *names]

    def steps_ending_with(self, names: Collection[str], again: Collection[Cell]) -> list[Action]:
        """Run everything, then some cells once more, and only then try these answers."""
        answers = [self.answer(name) for name in self.overwritten.intersection(names)]
        twice = {*again, *answers}
        return [*self.cells, *(cell for cell in self.cells if cell in twice), *names]


def _only_checks(code: str) -> bool:
    return all(CHECK_LINE.fullmatch(line.strip()) for line in code.splitlines())
