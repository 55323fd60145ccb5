"""Run a notebook's cells in a terminal, with IPython to understand their `%` and `!` lines."""

import re
import sys
import tempfile
import warnings
from collections.abc import Mapping
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tutorlib.tf._importing import stand_in

# A notebook's first lines often install TensorFlow itself, which is what tutorlib stands in for.
_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\b(un)?install\b")
_NEEDS_NO_NOTE = ("matplotlib", "config")  # they set up a notebook's pictures


class _Compiler(CachingCompiler):
    cell_name = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.cell_name


class _Echo(DisplayHook):
    def write_output_prompt(self) -> None:
        """A cell's last value is printed with no "Out[1]:" before it."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        print(format_dict["text/plain"])


class _Shell(InteractiveShell):
    def system(self, command: str) -> None:
        if _INSTALLS.search(command):
            _skip(f"!{command}")
        else:
            sys.stdout.flush()
            self.system_raw(self.var_expand(command, depth=1))

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "tensorflow_version":  # Colab's way to choose a generation
            stand_in(v1=line.strip().startswith("1"))
        elif (
            self.find_line_magic(magic_name) is None
            or _INSTALLS.search(f"{magic_name} {line}")
            or (magic_name in ("load_ext", "reload_ext") and "tutorlib" not in line)
        ):
            _skip(f"%{magic_name} {line}")
        elif magic_name not in _NEEDS_NO_NOTE:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """The runner prints errors, as it does for a script."""

    showsyntaxerror = showindentationerror = showtraceback


def _skip(line: str) -> None:
    print(f"tutorlib: skipped {line.strip()}", file=sys.stderr)


def run_cells(cells: Mapping[str, str], echo: bool, names: Mapping[str, Any] | None = None) -> None:
    """Run cells, given by name, until one raises. With `echo`, print each one's last value."""
    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    with tempfile.TemporaryDirectory() as profile, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "To exit: use")
        shell = _Shell.instance(
            config=config, ipython_dir=profile, compiler_class=_Compiler, displayhook_class=_Echo,
            ast_node_interactivity="last_expr" if echo else "none",
        )  # fmt: skip
        shell.user_ns.update(names or {}, exit=sys.exit, quit=sys.exit)
        try:
            for name, code in cells.items():
                shell.compile.cell_name = name
                shell.run_cell(code, store_history=True).raise_error()
        finally:
            _Shell.clear_instance()
            sys.modules["__main__"] = main
