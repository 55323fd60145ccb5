"""Run a script or a notebook that was written for TensorFlow, unchanged: `tutorlib run`."""

import io
import json
import os
import runpy
import sys
import traceback
from collections.abc import Sequence
from contextlib import ExitStack, chdir
from importlib.util import decode_source
from pathlib import Path

from tutorlib.core.tracebacks import hide_engine
from tutorlib.tf._importing import stand_in

_PLUMBING = ("tutorlib.runner", "runpy", "IPython.", "importlib.")


class UnreadableFile(Exception):
    """The file cannot be run at all."""


def run_file(path: str | os.PathLike[str], v1: bool = False, argv: Sequence[str] = ()) -> int:
    """Run a .py or .ipynb file as the main program, and give its exit code."""
    path = Path(path)
    if isinstance(sys.stdout, io.TextIOWrapper):  # as in Jupyter, any character can be printed
        sys.stdout.reconfigure(encoding="utf-8")
    with ExitStack() as undoing:
        undoing.callback(stand_in(v1))
        undoing.callback(setattr, sys, "argv", sys.argv)
        undoing.callback(setattr, sys, "path", sys.path)
        sys.argv, sys.path = [str(path), *argv], [str(path.resolve().parent), *sys.path]
        try:
            _run(path)
        except UnreadableFile as error:
            print(f"tutorlib: cannot run {path}: {error}", file=sys.stderr)
            return 2
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return stop.code or 0
            print(stop.code, file=sys.stderr)
            return 1
        except BaseException as error:
            _report(error)
            return 130 if isinstance(error, KeyboardInterrupt) else 1
    return 0


def _run(path: Path) -> None:
    if not path.is_file():
        raise UnreadableFile("it is a folder" if path.is_dir() else "there is no such file")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableFile(error.strerror) from None
    if path.suffix.lower() == ".ipynb":
        from tutorlib.runner.notebook_shell import run_cells

        cells = _code_cells(content)
        with chdir(path.parent):  # Jupyter runs a notebook in its own folder
            run_cells({f"<{path.name}, cell {number}>": code for number, code in cells}, echo=True)
    elif _needs_ipython(code := _decoded(content)):
        from tutorlib.runner.notebook_shell import run_cells

        run_cells({f"<{path.name}>": code}, echo=False, names={"__file__": str(path)})
    else:
        runpy.run_path(str(path), run_name="__main__")


def _decoded(content: bytes) -> str:
    try:
        if b"\0" not in content:
            return decode_source(content)
    except (SyntaxError, UnicodeDecodeError):
        pass
    raise UnreadableFile("it is not UTF-8 text, which Python needs. Save it again as UTF-8.")


def _needs_ipython(code: str) -> bool:
    """Was this script exported from a notebook, with its `%` and `!` lines?"""
    if not any(line.lstrip().startswith(("%", "!")) for line in code.splitlines()):
        return "get_ipython()." in code
    try:
        compile(code, "<script>", "exec", dont_inherit=True)
    except SyntaxError:
        return True
    return "get_ipython()." in code


def _code_cells(content: bytes) -> list[tuple[int, str]]:
    """Each code cell, with its place among all the cells."""
    import nbformat

    try:
        text = content.decode(json.detect_encoding(content))
        cells = nbformat.convert(nbformat.reader.reads(text), 4).cells
        return [(n, cell.source) for n, cell in enumerate(cells, 1) if cell.cell_type == "code"]
    except UnicodeDecodeError:
        raise UnreadableFile("it is not UTF-8 text. Save it again from Jupyter.") from None
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise UnreadableFile(
            "it is not a notebook, or it is damaged. From GitHub, download the raw file."
        ) from None


def _report(error: BaseException) -> None:
    """Print a traceback with only the program's own lines in it."""
    hide_engine(error)
    modules = [f.f_globals.get("__name__") for f, _ in traceback.walk_tb(error.__traceback__)]
    report = traceback.TracebackException.from_exception(error)
    lines = zip(report.stack, modules, strict=False)
    report.stack[:] = [line for line, module in lines if not str(module).startswith(_PLUMBING)]
    sys.stdout.flush()
    report.print()
