"""How the notebook's names got their values, which the values themselves cannot tell.

A cell that fails leaves an earlier answer in place, and a prediction that was computed looks like
one that was typed. So the journal reads each cell as it is run.
"""

import ast
import difflib
import re
import traceback
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from tutorlib.exercises.origins import Origin, names_bound, origin_of

# For a cell that is not valid Python, where only its look can say what it was meant to define.
_MEANT_TO_BIND = re.compile(r"(?m)^[ \t]*(?:(?:def|class)\s+(\w+)|(\w+)\s*(?:=(?!=)|\(.*\)\s*:))")
_ANSWER_CELL = "answer-"


class Failure(NamedTuple):
    error: BaseException
    line: str
    left: Any  # what the name still held


class _Binding(NamedTuple):
    origin: Origin
    statement: ast.stmt
    cell: Sequence[ast.stmt]


class Journal:
    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self._bindings: dict[str, _Binding] = {}
        self._failures: dict[str, Failure] = {}
        self._latest: Sequence[ast.stmt] = ()

    def note(self, statement: ast.stmt, cell: Sequence[ast.stmt]) -> None:
        """Take in one statement of a cell."""
        if not (names := names_bound(statement)):
            return
        origin, self._latest = origin_of(statement, self._origin), cell
        for name in names:
            self._bindings[name] = _Binding(origin, statement, cell)
            self._failures.pop(name, None)

    def _origin(self, name: str) -> Origin:
        if name in self._bindings:
            return self._bindings[name].origin
        return Origin.of_value(self.namespace[name]) if name in self.namespace else Origin.TYPED

    def is_computed(self, name: str, asked_about: str) -> bool:
        """Whether code worked this value out, or it is the last line of the code `asked_about`."""
        if name not in self._bindings:
            return False
        origin, statement, _ = self._bindings[name]
        value, asked = getattr(statement, "value", None), _statements(asked_about)
        if value and asked and ast.unparse(value) == ast.unparse(asked[-1]):
            return any(
                isinstance(node, ast.Call | ast.BinOp | ast.Name) for node in ast.walk(value)
            )
        return origin is Origin.COMPUTED

    def typed_beside(self, name: str) -> set[str]:
        """The plain constants and helpers that were written in the same cell as this name."""
        cell = self._bindings[name].cell if name in self._bindings else None
        return {
            other
            for other, binding in self._bindings.items()
            if binding.cell is cell and binding.origin is Origin.TYPED
        }

    def misspelling(self, name: str) -> str | None:
        """A name much like this one, which the last cell that set anything set in its place."""
        latest = [
            other for other, binding in self._bindings.items() if binding.cell is self._latest
        ]
        alike = difflib.get_close_matches(name, latest, n=1, cutoff=0.85)
        return alike[0] if alike and name not in latest else None

    def failure(self, name: str) -> Failure | None:
        """Why the latest cell that was meant to set this name did not."""
        failure = self._failures.get(name)
        return failure if failure and failure.left is self.namespace.get(name) else None

    def cell_starts(self, python: str) -> None:
        """Take in the whole cell now, since a check may stand in the same cell as its answer."""
        cell = _statements(python)
        for statement in cell:
            self.note(statement, cell)

    def cell_failed(self, python: str, error: BaseException, cell_id: str | None) -> None:
        cell, lines = _statements(python), python.splitlines()
        frames = traceback.walk_tb(error.__traceback__)
        reached = next((n for frame, n in frames if frame.f_globals is self.namespace), None)
        if reached is None:  # it never started
            reached = getattr(error, "lineno", None) or 1
            found = _MEANT_TO_BIND.findall(unicodedata.normalize("NFKC", python))
            unset = {first or second for first, second in found}
            unset |= {(cell_id or "").removeprefix(_ANSWER_CELL)}
        else:
            unrun = [statement for statement in cell if (statement.end_lineno or 0) >= reached]
            unset = {name for statement in unrun for name in names_bound(statement)}
        line = lines[reached - 1].strip() if 0 < reached <= len(lines) else ""
        for name in unset:
            self._failures[name] = Failure(error, line, self.namespace.get(name))


def _statements(python: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(python).body
    except (SyntaxError, ValueError, RecursionError):
        return []


@cache
def journal_of(shell: Any) -> Journal:
    """The one journal of an IPython shell, which from now on reads every cell."""
    journal = Journal(shell.user_ns)

    def python(info: Any) -> str:
        try:
            return shell.transform_cell(info.raw_cell)
        except Exception:  # IPython reports it, when it tries the same
            return info.raw_cell

    def ended(result: Any) -> None:
        if result and (error := result.error_before_exec or result.error_in_exec):
            journal.cell_failed(python(result.info), error, result.info.cell_id)

    shell.events.register("pre_run_cell", lambda info: journal.cell_starts(python(info)))
    shell.events.register("post_run_cell", ended)
    return journal
