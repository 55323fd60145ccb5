"""What a student's own computer may have had, and the grader lacks, and what that leaves unset."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from IPython.core.error import UsageError

from tutorlib.classroom.names import names_used
from tutorlib.exercises.origins import names_bound

ANY_NAME = "*"  # what `from x import *` and `%run` may set
# Errors are known by their words, since that is all that an attempt keeps of them.
_LACKS = {
    "tutorlib lacks something that TensorFlow has": r"TensorFlow has .*, but tutorlib does not",
    "real TensorFlow lacks something that tutorlib has": r"tutorlib's own `tf`",
    "the grader lacks a package": r"\AModuleNotFoundError",
    "the grader lacks a file": r"\AFileNotFoundError|No such file or directory|File `.*` not found",
    "the grader allows no network": r"\A(URLError|ConnectionError|gaierror)",
    "the grader allows no other programs or folders": r"\APermission(Denied)?Error",
}
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|not enough space on the disk")


def describe(error: BaseException) -> str:
    try:
        message = str(error)
    except BaseException:
        message = ""
    if isinstance(error, SyntaxError):
        message = f"{error.msg} (line {error.lineno})"
    if isinstance(error, EOFError):
        message = "input() has nobody to ask while grading"
    return f"{type(error).__name__}: {message[:300]}".removesuffix(": ")


def our_lack(error: str) -> str:
    """Why this error may be our fault, or "" if it is not."""
    lack = next((lack for lack, words in _LACKS.items() if re.search(words, error)), "")
    return lack and f"{lack} ({' '.join(error.split())[:300]})"


def tells_of_a_full_disk(error: str) -> bool:
    return bool(_DISK_FULL.search(error))


def may_work_elsewhere(error: BaseException) -> bool:
    """On their own computer there was also a keyboard, and perhaps Colab's magics."""
    kinds = (OSError, EOFError, ImportError, UsageError)
    return isinstance(error, kinds) or bool(our_lack(describe(error)))


class Losses:
    """The names that were left unset or half made, because a statement was passed over."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self._lost: dict[str, str] = {}  # each name, and the error that lost it
        self._made_from: dict[str, set[str]] = defaultdict(set)

    def ran(self, statement: ast.stmt) -> None:
        used = _used(statement)
        for name in names_bound(statement):
            if name not in used and not isinstance(statement, ast.AugAssign):
                self._lost.pop(name, None)
                self._made_from[name].clear()
            self._made_from[name] |= used

    def passes_over(self, statement: ast.stmt, error: BaseException) -> bool:
        """Whether this failure comes of a lack, or of an earlier one. If so, note what it loses."""
        if may_work_elsewhere(error):
            cause = describe(error)
        elif not (cause := next(self._causes(_used(statement)), "")):
            return False
        for name in _changed(statement):
            if not isinstance(self.namespace.get(name), ModuleType):
                self._lost[name] = cause
        return True

    def lack_behind(self, name: str) -> str:
        """A lack of ours that has spoiled this name, or something that it is made from."""
        return next(filter(None, map(our_lack, self._causes({name}))), "")

    def _causes(self, names: set[str]) -> Iterator[str]:
        needed = [*sorted(names), ANY_NAME]
        for name in needed:
            if name in self._lost:
                yield self._lost[name]
            needed += sorted(self._made_from[name].difference(needed))


def _used(statement: ast.stmt) -> set[str]:
    return names_used(ast.unparse(statement))


def _changed(statement: ast.stmt) -> set[str]:
    """What it binds, and what it may fill in, as `rows.append(…)` and `table[key] = …` do."""
    if ast.unparse(statement).startswith("get_ipython().run_line_magic('run'"):
        return {ANY_NAME}
    changed = names_bound(statement)
    for node in ast.walk(statement):
        target: ast.AST = node
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            target = node.func
        elif not isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            changed.add(target.id)
    return changed
