"""The cells that a lesson comes with. Whatever else a notebook holds, its student wrote."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from nbformat import NotebookNode

from tutorlib.classroom.intake.notebook import normalise


class Provided:
    """In every language that has been added: one notebook may hold cells of several."""

    def __init__(self) -> None:
        self.setups: set[str] = set()  # the cell that opens the lesson
        self.code: set[str] = set()
        self.texts: set[str] = set()  # Markdown too
        self.starters: dict[str, set[str]] = defaultdict(set)
        self.headings: dict[str, set[str]] = defaultdict(set)

    def add(self, cells: Sequence[NotebookNode], starters: Mapping[str, str]) -> None:
        code = [normalise(cell.source) for cell in cells if cell.cell_type == "code"]
        # The last line names the language, and a student may change that by hand.
        parts = [setup.rpartition("\n") for setup in (*self.setups, code[0])]
        self.setups |= {f"{imports}\n{line}" for imports, _, _ in parts for _, _, line in parts}
        self.code |= {*code, *self.setups}
        self.texts |= {normalise(cell.source) for cell in cells} | self.setups
        above = {below.source: cell.source for cell, below in pairwise(cells)}
        for name, starter in starters.items():
            self.headings[name].add(above[starter].partition("\n")[0])
            self.starters[name].add(normalise(starter))
