"""A cell needs a package that this site lacks: show its stored result, and one plain line."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from tutorlib.core.platform import OFTEN_LACKING
from tutorlib.language import phrase, tr
from tutorlib.site.inside.skipping import SkippedImports

STORED = phrase(
    "This site has no {package}, so this is the cell's stored result, not one from your run. "
    "It will not follow changes that you make in other cells."
)
STOPPED = phrase(
    "This site has no {package}, so this cell stopped at the line that needs it. That is not your "
    "mistake. You can skip this step, or download your work and run it in JupyterLab."
)

# Gives a file as the site hands it out, by its path among the learner's files, or raises OSError.
Originals = Callable[[str], bytes]


def _cells_as_built(originals: Originals) -> list[dict[str, Any]]:
    """The open lesson's, from its own folder or, for a copy, from the nearest one above."""
    from tutorlib.exercises import notebook

    if opened := notebook._opened:
        folders = opened.folder.parts[2:]  # the first two lead to the learner's files: /drive
        for folder in PurePosixPath(*folders, "lesson").parents:
            # Some hosts answer with their front page when they have no such file.
            with suppress(OSError, ValueError):
                return json.loads(originals(str(folder / f"{opened.lesson}.ipynb")))["cells"]
    return []


def stored_outputs(source: str, originals: Originals) -> list[dict[str, Any]]:
    """What a cell of the open lesson showed when it was built, unless the learner changed it."""
    for cell in _cells_as_built(originals):
        if "".join(cell["source"]).strip() == source.strip():
            return cell.get("outputs", [])
    return []


def _show_again(output: dict[str, Any]) -> None:
    from IPython.display import display

    if "text" in output:
        print("".join(output["text"]), end="")
    elif "data" in output:
        data = {
            kind: content if kind.endswith("json") else "".join(content)
            for kind, content in output["data"].items()
        }
        display(data, metadata=output["metadata"], raw=True)


def stand_in_for_lacking_packages(shell: Any, originals: Originals) -> None:
    """The cell ends as if it had succeeded, so that Run All carries on."""
    running, skipped = "", SkippedImports()

    def note(cell: Any) -> None:
        nonlocal running
        running = cell.raw_cell

    def explain(_: Any, kind: type, error: Any, trace: Any, tb_offset: int | None = None) -> None:
        from tutorlib.exercises import cards
        from tutorlib.exercises.checker import present

        name: str = error.name
        package = skipped.packages.get(name) if isinstance(error, NameError) else name
        if package not in OFTEN_LACKING:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
            return
        if outputs := stored_outputs(running, originals):
            shell.display_pub.clear_output()  # they include whatever it has shown so far
        for output in outputs:
            _show_again(output)
        present(cards.words(tr(STORED if outputs else STOPPED, package=package)))

    shell.events.register("pre_run_cell", note)
    shell.ast_transformers.append(skipped)
    shell.set_custom_exc((ModuleNotFoundError, NameError), explain)
