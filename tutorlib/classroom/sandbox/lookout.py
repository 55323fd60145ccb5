"""Notice the lacks that no error names: what a student's code went without, or a library met."""

import ast
import builtins
import glob
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from itertools import dropwhile
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from tutorlib.classroom.sandbox.lacks import describe, lack_in, our_lack, our_lack_in, shown_by
from tutorlib.language import phrase, tr

CAUGHT = "_grader_caught"
# Python and the engine fail here just as they do for the student.
ALIKE_EVERYWHERE = ("builtins", "__main__", "tutorlib", "tensorflow", "keras")
# These say "there is no such file" by finding nothing.
FILE_QUESTIONS = {
    os.path: ("exists", "isfile", "isdir"),
    Path: ("exists", "is_file", "is_dir", "glob", "rglob"),
    glob: ("glob", "iglob"),
    os: ("walk",),
}


class Lookout(ast.NodeTransformer):
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.home = ""  # where the student's own scripts are
        self.is_own_cell = False  # the lesson's cells and starters are left exactly as they are
        self.has_noted = False
        self._noted: list[str] = []

    def start(self, home: str) -> None:
        self.home = home
        setattr(builtins, CAUGHT, lambda: self.note(our_lack_in(sys.exception())))
        sys.meta_path.append(self)
        for owner, names in FILE_QUESTIONS.items():
            for name in names:
                setattr(owner, name, self._overheard(getattr(owner, name)))

    def note(self, lack: str) -> None:
        if lack and not self._noted:
            self._noted.append(lack)
            self.has_noted = True

    @contextmanager
    def watching(self) -> Iterator[list[str]]:
        """Gives a list, which gets the first lack that this block meets outside any inner one."""
        outer, self._noted = self._noted, []
        try:
            yield self._noted
        finally:
            self._noted = outer

    def lack_behind(self, error: BaseException) -> str:
        """Why a statement that failed with this may have worked for the student, or ""."""
        if not (lack := lack_in(error)) and self._comes_from_a_library(error):
            lack = phrase("a library may behave otherwise on the student's computer")
            return shown_by(lack, describe(error))
        return lack

    def _comes_from_a_library(self, error: BaseException) -> bool:
        """Was it raised in one, or of a kind that one defines, or for a name that one lacks?"""
        if not isinstance(error, Exception) or isinstance(error, SyntaxError | RecursionError):
            return False
        every_frame = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        frames = list(dropwhile(lambda frame: not self._is_own(frame), every_frame))
        if called := [frame.f_globals for frame in frames if not self._is_own(frame)]:
            return not self._is_own(frames[-1]) and all(map(self._is_library, called))
        lacking = error.obj if isinstance(error, AttributeError) else None
        sources = (lacking, sys.modules.get(type(error).__module__))
        return any(isinstance(it, ModuleType) and self._is_library(vars(it)) for it in sources)

    def _is_library(self, module: Mapping[str, Any]) -> bool:
        package = str(module.get("__name__")).partition(".")[0]
        is_own_script = str(module.get("__file__")).startswith(self.home)
        return package not in ALIKE_EVERYWHERE and not is_own_script

    def visit_Module(self, node: ast.Module) -> ast.AST:
        """Have each `except` say what it caught."""
        for part in ast.walk(node) if self.is_own_cell else ():
            if isinstance(part, ast.ExceptHandler):
                telling = ast.Expr(ast.Call(ast.Name(CAUGHT, ast.Load()), [], []))
                part.body.insert(0, ast.copy_location(telling, part.body[0]))
        return node

    def find_spec(self, name: str, *where: Any) -> None:
        """As the last finder of modules, this hears only of those that are missing."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("importlib"):
            frame = frame.f_back
        if self._is_own(frame):
            self.note(our_lack(f"ModuleNotFoundError: No module named {name!r}"))

    def _overheard(self, ask: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(ask)
        def asking(*args: Any, **kwargs: Any) -> Any:
            found = ask(*args, **kwargs)
            if not self._is_own(sys._getframe(1)):
                return found
            sought = ", ".join(map(str, args or kwargs.values()))[:300]
            lack = tr("the grader lacks a file (nothing was found at {path})", path=sought)
            if isinstance(found, Iterator):
                return self._noting_if_empty(found, lack)
            if not found:
                self.note(lack)
            return found

        return asking

    def _noting_if_empty(self, found: Iterator[Any], lack: str) -> Iterator[Any]:
        for item in found:
            lack = ""
            yield item
        self.note(lack)

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_globals is self.namespace or frame.f_code.co_filename.startswith(self.home)
