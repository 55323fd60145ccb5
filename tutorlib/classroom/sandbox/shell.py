"""Run cells as Jupyter does, with nobody at the keyboard and only their text kept."""

import ast
import errno
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import lru_cache
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from tutorlib.classroom.sandbox.lacks import NO_PROGRAMS, Losses, describe, shown_by
from tutorlib.classroom.sandbox.lookout import Lookout
from tutorlib.exercises.cards import Card
from tutorlib.exercises.running import _Printed

# These would only spend time, wait for a person or start another program.
IDLE_MAGICS = {
    *("timeit", "debug", "pdb", "pinfo", "pinfo2", "tensorboard"),
    *("pip", "uv", "conda", "mamba", "micromamba"),
    *("script", "bash", "sh", "cmd", "perl", "ruby", "python", "python2", "python3", "pypy"),
}


class OverLimit(Exception):
    """The process is out of memory or disk, and is no place to run further cells."""


class _Transcript(_Printed):
    encoding = "UTF-8"


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """There is no "Out[1]:" before it."""


class _Displays(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        print(data.get("text/plain", ""))

    def clear_output(self, wait: bool = False) -> None:
        """What was printed stays in the record."""


class GradingShell(InteractiveShell):
    """An error ends its cell. Once `losses` is set, one that may not occur elsewhere does not."""

    def __init__(self) -> None:
        config = Config(HistoryManager={"enabled": False})
        super().__init__(config=config, displayhook_class=_LastValue, display_pub_class=_Displays)
        self.user_ns.update(exit=sys.exit, quit=sys.exit)
        self.display_formatter.format = self._as_text  # type: ignore[method-assign, union-attr]
        cleaner = self.input_transformer_manager  # the journal reads each cell as well
        cleaner.transform_cell = lru_cache(maxsize=1)(cleaner.transform_cell)
        self.transcript = _Transcript()
        self.losses: Losses | None = None
        self.lookout = Lookout(self.user_ns)
        self.ast_transformers.append(self.lookout)
        self._errors: list[BaseException] = []
        self._next = 0  # statements are numbered as they start
        self._stop: int | None = None
        self._past_limits: Mapping[int, str] = {}
        self._starting: Callable[[int], None] = lambda number: None

    def run_statements(
        self,
        code: str,
        stop: int | None,
        past_limits: Mapping[int, str],
        starting: Callable[[int], None],
    ) -> str:
        """Run a cell, up to statement number `stop`. Return its first error, or "" if none."""
        self._next, self._stop, self._past_limits, self._starting = 0, stop, past_limits, starting
        self._errors, self.transcript.text = [], ""
        if stop == 0:
            return ""
        try:
            unreadable = self.run_cell(code, store_history=True).error_before_exec
        except Exception as escaped:  # IPython lets a few through, such as a sum too deep to parse
            unreadable = escaped
        errors = [error for error in (*self._errors, unreadable) if error is not None]
        for error in self._errors:
            if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.EFBIG:
                raise OverLimit from error
        self.lookout.has_noted |= any(map(self.lookout.lack_behind, errors))
        return describe(errors[0]) if errors else ""

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        """IPython's own way with each statement, one at a time. True if the cell failed."""
        for statement in nodelist:
            if (number := self._next) == self._stop:
                break
            self._next += 1
            if self.losses and number in self._past_limits:
                self.losses.left_out(statement, self._past_limits[number])
                continue
            self._starting(number)
            shown = interactivity if statement is nodelist[-1] else "none"
            for part in _parts(statement) if self.losses else [statement]:
                with self.lookout.watching() as lacks:
                    failed = await super().run_ast_nodes([part], cell_name, shown, compiler, result)
                if self._ends_its_cell(part, failed, "".join(lacks), result):
                    return True
        return False

    def _ends_its_cell(self, statement: ast.stmt, failed: bool, lack: str, result: Any) -> bool:
        if not failed:
            if self.losses:
                self.losses.ran(statement, lack)
            return False
        if (error := result.error_in_exec) is None:  # it could not be compiled
            return True
        self._errors.append(error)
        if self.losses and self.losses.passes_over(
            statement, self.lookout.lack_behind(error) or lack
        ):
            result.error_in_exec = None
        return result.error_in_exec is not None

    def _as_text(self, value: Any, *args: Any, **kwargs: Any) -> tuple[dict[str, str], dict]:
        """Only text is asked for, so no figure or widget is ever rendered for the page."""
        as_text = self.display_formatter.formatters["text/plain"]  # type: ignore[union-attr]
        return {"text/plain": value.text if isinstance(value, Card) else as_text(value) or ""}, {}

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """A cell's error is reported in a line, and a traceback is slow to lay out."""

    showsyntaxerror = showindentationerror = showtraceback

    def _tee(self, channel: str) -> AbstractContextManager:  # type: ignore[override]
        """IPython would keep all that is printed, without limit."""
        return nullcontext()

    def enable_gui(self, gui: str | None = None) -> None:
        """There are no windows."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Figures are inline, whichever way is asked for."""
        return None, "inline"

    def system(self, command: str) -> None:
        """`!pip install …` does nothing, and the rest of its cell still runs."""

    system_piped = system_raw = system

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        self.lookout.note(shown_by(NO_PROGRAMS, f"!{cmd[:300]}"))
        return SList() if split else ""

    def find_line_magic(self, magic_name: str) -> Any:
        return _do_nothing if magic_name in IDLE_MAGICS else super().find_line_magic(magic_name)

    def find_cell_magic(self, magic_name: str) -> Any:
        if magic_name not in IDLE_MAGICS:
            return super().find_cell_magic(magic_name)

        def declined(line: str, cell: str) -> None:
            if "--out" in line or "--err" in line:  # it was to keep what the program printed
                self.lookout.note(shown_by(NO_PROGRAMS, f"%%{magic_name}"))

        return declined


def _parts(statement: ast.stmt) -> list[ast.stmt]:
    """In `import a, b`, the lack of one need not cost the other."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    parts = [copy(statement) for _ in statement.names]
    for part, name in zip(parts, statement.names, strict=True):
        part.names = [name]
    return [*parts]


def _do_nothing(line: str) -> None:
    pass
