"""What a student's own computer may have had, and the grader lacks, and what that leaves unset."""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from IPython.core.error import UsageError

from tutorlib.core.advice import advised
from tutorlib.core.errors import Message, Reason
from tutorlib.exercises.cell_names import names_used
from tutorlib.exercises.lookalikes import what_to_retype
from tutorlib.exercises.origins import names_bound
from tutorlib.language import phrase, sentences, tr

NO_PROGRAMS = phrase("the grader runs no other programs")
ANY_NAME = "*"  # what `from x import *` and `%run` may set
_OUR_LACKS: dict[str, str] = {
    Reason.NOT_IN_TUTORLIB: phrase("tutorlib lacks something that TensorFlow has"),
    Reason.NOT_IN_TENSORFLOW: phrase("real TensorFlow lacks something that tutorlib has"),
}
# Python's errors and other libraries' give no reason: an attempt keeps their class and words.
_LACKS = {
    phrase("the grader lacks a package"): r"\AModuleNotFoundError",
    phrase(
        "the grader lacks a file"
    ): r"\AFileNotFoundError|No such file or directory|File `.*` not found",
    phrase("the grader allows no network"): r"\A(URLError|ConnectionError|gaierror)",
    phrase("the grader allows no other programs or folders"): r"\APermission(Denied)?Error",
    phrase(
        "the grader reads text as UTF-8, which Windows may not"
    ): r"\AUnicodeDecodeError: 'utf-8'",
}
_ELSEWHERE = {
    EOFError: phrase("the grader has no keyboard"),
    UsageError: phrase("the grader lacks a magic"),
    ImportError: phrase("the grader's packages may be other versions"),
    OSError: phrase("the grader is not the student's computer"),
}
_TENSORFLOW = ("tensorflow", "keras", "tutorlib.tf")
_FIXED = (FunctionType, type, int, float, str, tuple)
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|not enough space on the disk")


def describe(error: BaseException) -> str:
    try:
        message = str(advised(error))
    except BaseException:
        message = ""
    if isinstance(error, SyntaxError):
        message = tr("{error} (line {number})", error=error.msg, number=error.lineno)
        message = sentences(message, what_to_retype(error))
    if isinstance(error, EOFError):
        message = tr("input() has nobody to ask while grading")
    return f"{type(error).__name__}: {message[:300]}".removesuffix(": ")


def shown_by(lack: str, evidence: str) -> str:
    """`lack` is marked with `phrase`."""
    return tr("{lack} ({evidence})", lack=tr(lack), evidence=evidence)


def our_lack(error: str, reason: str = "") -> str:
    """Why this error may be our fault, or "" if it is not."""
    by_words = (lack for lack, words in _LACKS.items() if re.search(words, error))
    lack = _OUR_LACKS.get(reason) or next(by_words, "")
    return lack and shown_by(lack, " ".join(error.split())[:300])


def our_lack_in(error: Any) -> str:
    """`our_lack`, for the exception itself."""
    words = describe(error)
    messages = (part for part in error.args if isinstance(part, Message))
    return our_lack(words, next((message.reason or "" for message in messages), ""))


def tells_of_a_full_disk(error: str) -> bool:
    return bool(_DISK_FULL.search(error))


def lack_in(error: BaseException) -> str:
    """Why a statement that failed with this may have worked on the student's computer, or ""."""
    words = describe(error)
    kinds = (lack for kind, lack in _ELSEWHERE.items() if isinstance(error, kind))
    return our_lack_in(error) or next((shown_by(lack, words) for lack in kinds), "")


class Losses:
    """The names that were left unset or half made, for a lack of the grader's."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self._lost: dict[str, str] = {}  # each name, and the lack that lost it
        self._made_from: dict[str, set[str]] = defaultdict(set)
        self._imported: set[str] = set()
        self._lost_setting = ""  # a call that may have changed how all of TensorFlow behaves

    def ran(self, statement: ast.stmt, lack: str) -> None:
        """It raised no error, though it may have gone on without something that it asked for."""
        used = self._read(statement)
        for name in names_bound(statement):
            if name not in used and not isinstance(statement, ast.AugAssign):
                self._lost.pop(name, None)
                self._made_from[name].clear()
            self._made_from[name] |= used
        if lack:
            self._lose(_changed(statement), lack)

    def passes_over(self, statement: ast.stmt, lack: str) -> bool:
        """Whether this failure comes of a lack, or of an earlier one. If so, note what it loses."""
        used = self._read(statement)
        if not (lack := lack or self._cause(used)):
            return False
        self._lose(_changed(statement), lack)
        if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            is_a_setting = _root(call.func) in self._imported
            if is_a_setting and re.search(r"(?i)tensorflow|keras", lack):
                self._lost_setting = lack
        return True

    def left_out(self, statement: ast.stmt, lack: str) -> None:
        """It was doing real work, as `train(model)` does, on anything that it was given."""
        given = self._made_of(self._read(statement)) & self.namespace.keys()
        changeable = {name for name in given if not isinstance(self.namespace[name], _FIXED)}
        self._lose(_changed(statement) | changeable, lack)

    def lack_behind(self, name: str) -> str:
        """A lack of ours that has spoiled this name, or something that it is made from."""
        modules = (self.namespace.get(each) for each in self._made_of({name}))
        # A function is given tensors, so it uses TensorFlow without naming it.
        uses_tf = callable(self.namespace.get(name)) or any(
            _is_tensorflow(each) for each in modules
        )
        return self._cause({name}) or (self._lost_setting if uses_tf else "")

    def _read(self, statement: ast.stmt) -> set[str]:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._imported |= names_bound(statement)
        return names_used(ast.unparse(statement))

    def _lose(self, names: set[str], lack: str) -> None:
        for name in names:
            if not isinstance(self.namespace.get(name), ModuleType):
                self._lost[name] = lack

    def _cause(self, names: set[str]) -> str:
        needed = [*sorted(self._made_of(names)), ANY_NAME]
        return next((self._lost[name] for name in needed if name in self._lost), "")

    def _made_of(self, names: set[str]) -> set[str]:
        needed = list(names)
        for name in needed:
            needed += self._made_from[name].difference(needed)
        return set(needed)


def _is_tensorflow(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith(_TENSORFLOW)


def _changed(statement: ast.stmt) -> set[str]:
    """What it binds, and what it may fill in, as `rows.append(…)` and `table[key] = …` do."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                [ast.Constant(magic), ast.Constant(str(line)), *_],
            )
        ):
            sets_any = magic == "run" or (magic, line) == ("store", "-r")
            return {ANY_NAME} if sets_any else set(re.findall(r"\w+", line))
    changed = names_bound(statement)
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            changed.add(_root(node.func))
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            changed.add(_root(node))
    return changed - {""}


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
