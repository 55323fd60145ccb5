"""Run cells as Jupyter would, with nothing shown and nobody at the keyboard."""

import ast
import asyncio
import errno
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tutorlib.classroom.sandbox.nothing import Nothing
from tutorlib.exercises.journal import Journal

# These can change what later cells find. The rest (%pip, %matplotlib, %timeit) are passed over.
LINE_MAGICS = {"time", "run", "cd", "env"}
# These run their cell as it is, so it is enough to take them off.
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*\n?")
# On the student's own computer there was a keyboard, their files, and packages such as Colab's.
MISSING_HERE = (EOFError, FileNotFoundError, ImportError)


class OverLimit(Exception):
    """The process is out of memory or disk, and is no place to run further cells."""


class GradingShell(InteractiveShell):
    def __init__(self) -> None:
        super().__init__(config=Config(HistoryManager={"enabled": False}))
        self.builtin_trap.activate()
        self.journal = Journal(self.user_ns)
        self.user_ns.update(exit=sys.exit, quit=sys.exit)
        self.display_formatter.format = lambda *args, **kwargs: ({}, {})  # type: ignore[method-assign, union-attr]

    def run_statements(self, code: str, stop: int | None, starting: Callable[[int], None]) -> str:
        """Run a cell, up to statement number `stop`. Return its first error, or "" if it had none.

        An error ends the cell, unless it comes from something that is missing only here.
        """
        first_error = ""
        try:
            while WRAPPING_MAGIC.match(code):
                code = WRAPPING_MAGIC.sub("", code)
            python = self.transform_cell(code)
            filename = self.compile.cache(python)  # tf.function reads a function's source
            cell = ast.parse(python, filename).body[:stop]
            for index, statement in enumerate(cell):
                starting(index)
                try:
                    self._run_statement(statement, filename)
                    self.journal.note(statement, cell)
                except MISSING_HERE as error:
                    first_error = first_error or _describe(error)
                except NameError:
                    if not first_error:  # else the name is one that the failed line would give
                        raise
        except BaseException as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.EFBIG:
                raise OverLimit from error
            return first_error or _describe(error)
        return first_error

    def _run_statement(self, statement: ast.stmt, filename: str) -> None:
        module = ast.Module([statement], [])
        compiled = compile(module, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        uses = Nothing.uses
        try:
            result = eval(compiled, self.user_ns)
            if compiled.co_flags & inspect.CO_COROUTINE:
                asyncio.run(result)
        except (TypeError, ValueError, AttributeError):
            if Nothing.uses == uses:  # else a stand-in may be at fault, and not the student
                raise

    def system(self, command: str) -> None:
        """`!pip install …` does nothing, and the rest of its cell still runs."""

    system_piped = system_raw = system

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return []

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in LINE_MAGICS or (magic_name == "load_ext" and "tutorlib" in line):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name == "writefile":
            super().run_cell_magic(magic_name, line, cell)


def _describe(error: BaseException) -> str:
    try:
        message = str(error)
    except BaseException:
        message = ""
    if isinstance(error, SyntaxError):
        message = f"{error.msg} (line {error.lineno})"
    if isinstance(error, EOFError):
        message = "input() has nobody to ask while grading"
    return f"{type(error).__name__}: {message[:300]}".removesuffix(": ")
