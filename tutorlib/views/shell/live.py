"""Live controls in a notebook, with the still that takes their place when the kernel has gone.

JupyterLab saves only a reference to an ipywidget, and shows an error when that leads nowhere.
So the still is an output of its own, and its style sheet shows whichever of the two is of use.
"""

import atexit
import zlib
from importlib.resources import files
from typing import Any

from tutorlib.language import phrase
from tutorlib.views.draw import escape
from tutorlib.views.draw.typesetting import lang_attribute, language_tag

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The first cell is not always enough: `show(tape)` needs the cell that recorded the tape.
HOW_TO_WAKE = phrase(
    "click this cell, choose **Run ▸ Run All Above Selected Cell**, and then run this cell."
)

_STILL_CSS, _KEYS_JS = (
    files(__package__).joinpath(name).read_text(encoding="utf-8")
    for name in ("still.css", "keys.js")
)


def bundle(widget: Any, html: str, text: str) -> dict[str, Any]:
    """An ipywidget and its still, by MIME type."""
    import ipywidgets

    name = f"tl-still-{zlib.crc32(text.encode())}"  # for front ends that still.css does not know
    # A widget's <script> is never run, but its <style> reports when it joins the page.
    head = (
        f'<style lang="{language_tag()}" onload="{escape(_KEYS_JS)}">'
        f".{name} {{ display: none }}</style>"
    )
    parts = [ipywidgets.HTML(head, layout={"display": "none"}), widget]
    frame = ipywidgets.VBox(parts).add_class("tl-live")
    atexit.register(frame.close)  # JupyterLab tells widgets of a restart, but not of a shutdown
    still = (
        f'<style>{_STILL_CSS}</style><div class="tl-still {name}"{lang_attribute()}>{html}</div>'
    )
    view = {"version_major": 2, "version_minor": 0, "model_id": frame.model_id}
    return {WIDGET_VIEW: view, "text/html": still, "text/plain": text}


def display_apart(data: dict[str, Any]) -> None:
    """Display a `bundle` as two outputs: the widget, and then its still."""
    from IPython.display import display

    display({WIDGET_VIEW: data.pop(WIDGET_VIEW)}, data, raw=True)
