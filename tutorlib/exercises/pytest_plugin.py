"""Makes nbval fit the lessons, wherever they are. Other notebooks are left alone.

pytest --nbval lessons                      the stored outputs are what the code gives
pytest --nbval --check-exercises FILE       every exercise is solved
"""

from collections.abc import Iterator
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("nbval").addoption(
        "--check-exercises",
        action="store_true",
        help="With --nbval: fail the check cell of each tutorlib exercise that is wrong or blank, "
        "instead of comparing outputs.",
    )


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if options.check_exercises and not (options.nbval or options.nbval_lax):
        raise pytest.UsageError("--check-exercises goes with --nbval")


class _Output(str):
    """Text that nbval will find equal to any that differs only as machines do."""

    def __ne__(self, other: object) -> bool:
        from tutorlib.exercises.outputs import alike

        return not alike(self, str(other))


def _count_as_run(cells: list[Any]) -> None:
    """nbval compares only cells with an execution count, and a lesson is handed out with none."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    has_outputs = any(cell.outputs for cell in code)
    is_as_built = has_outputs and all(cell.execution_count is None for cell in code)
    for cell in code:
        if cell.execution_count is None and (cell.outputs or is_as_built):
            cell.execution_count = 0


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: Any) -> Iterator[None]:
    cells = item.parent.nb.cells if type(item).__name__ == "IPyNbCell" else []
    if not any("open_lesson(" in cell.source for cell in cells):
        return (yield)
    from tutorlib.exercises.check_mode import MODE_VARIABLE

    _count_as_run(cells)
    strict = item.config.option.check_exercises
    if strict:
        item.options["check"] = False
        item.cell.outputs = []
    sanitize = item.sanitize
    item.sanitize = lambda value: _Output(sanitize(value)) if isinstance(value, str) else value
    with pytest.MonkeyPatch.context() as patch:  # the kernel starts during the first cell's setup
        patch.setenv(MODE_VARIABLE, "strict" if strict else "unrecorded")
        return (yield)
