"""A cell needs a package that this site lacks: show its stored result, and one plain line."""

import json
from contextlib import suppress
from typing import Any

from tutorlib.core.platform import OFTEN_LACKING

STORED = (
    "This site has no {package}, so this is the cell's stored result, not one from your run. "
    "It will not follow changes that you make in other cells."
)
STOPPED = (
    "This site has no {package}, so this cell stopped at the line that needs it. That is not your "
    "mistake. You can skip this step, or download your work and run it in JupyterLab."
)


def stored_outputs(source: str) -> list[dict[str, Any]]:
    """What a cell of the open lesson showed when it was built, unless the learner changed it."""
    from tutorlib.exercises import notebook
    from tutorlib.exercises.course import shipped_lessons

    if notebook._opened:
        with suppress(OSError):  # the lesson is not one of ours, or there is no connection
            built = (shipped_lessons() / f"{notebook._opened.lesson}.ipynb").read_bytes()
            for cell in json.loads(built)["cells"]:
                if "".join(cell["source"]).strip() == source.strip():
                    return cell.get("outputs", [])
    return []


def _show_again(output: dict[str, Any]) -> None:
    from IPython.display import display

    if "text" in output:
        print("".join(output["text"]), end="")
    else:
        data = {kind: "".join(lines) for kind, lines in output["data"].items()}
        display(data, metadata=output["metadata"], raw=True)


def stand_in_for_lacking_packages(shell: Any) -> None:
    """The cell ends as if it had succeeded, so that Run All carries on."""
    running = ""

    def note(cell: Any) -> None:
        nonlocal running
        running = cell.raw_cell

    def explain(_: Any, kind: type, error: Any, trace: Any, tb_offset: int | None = None) -> None:
        from tutorlib.exercises import cards
        from tutorlib.exercises.checker import present

        if error.name not in OFTEN_LACKING:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
            return
        if outputs := stored_outputs(running):
            shell.display_pub.clear_output()  # they include whatever it has shown so far
        for output in outputs:
            _show_again(output)
        present(cards.words((STORED if outputs else STOPPED).format(package=error.name)))

    shell.events.register("pre_run_cell", note)
    shell.set_custom_exc((ModuleNotFoundError,), explain)
