"""A Jupyter server extension, for notebooks saved when a widget and its still were one output.

JupyterLab prefers the widget, long dead, and shows an error. So it is left out as they are opened.
"""

import re
from typing import Any

_OUR_STILL = re.compile(r'<div><p><b>.*?</b> Run the cell to get the|<div class="tutorlib-card')


def keep_only_stills(notebook: Any) -> None:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if _OUR_STILL.match(data.get("text/html", "")):
                data.pop("application/vnd.jupyter.widget-view+json", None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    # There is a hook for saving but none for opening. Every opened notebook passes this method.
    mark_trusted_cells = server.contents_manager.mark_trusted_cells

    def on_opening(notebook: Any, path: str = "") -> None:
        mark_trusted_cells(notebook, path)  # first, as the signature is of the saved notebook
        keep_only_stills(notebook)

    server.contents_manager.mark_trusted_cells = on_opening
