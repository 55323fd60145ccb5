"""A Widget on the page: its controls and its picture, as ipywidgets."""

from importlib.resources import files
from typing import Any

import ipywidgets

from tutorlib.views.draw import escape, prose
from tutorlib.views.draw.style import PAGE_CSS
from tutorlib.views.parse import InputError
from tutorlib.views.shell.inputs import Input, input_for, styled
from tutorlib.views.shell.state import WidgetState

_CSS = PAGE_CSS + files(__package__).joinpath("panel.css").read_text(encoding="utf-8")


class Panel:
    def __init__(self, widget: WidgetState) -> None:
        self.widget = widget
        self.inputs: dict[str, Input] = {}
        self._refreshing = False
        # The style sheet is sent once: replacing one makes the browser restyle the whole page.
        heading = ipywidgets.HTML(f"<style>{_CSS}</style>{escape(widget.title)}")
        self._controls = styled(ipywidgets.Box(), "tl-controls")
        self.stage = styled(ipywidgets.HTML(), "tl-stage")
        parts = [styled(heading, "tl-title"), self._controls, self.stage]
        self.root = styled(ipywidgets.VBox(parts), "tl", "tl-widget")
        self.refresh()

    def move(self, name: str, setting: Any) -> None:
        """The learner moved a control."""
        with self.widget.lock:
            if not self._refreshing:
                self.widget.set(**{name: setting})

    def refresh(self) -> None:
        """Bring the page into line with the widget."""
        self.stage.value = self._stage_html()
        self._refreshing = True
        try:
            for name, control in self.widget.controls.items():
                kind = input_for(control)
                if type(self.inputs.get(name)) is not kind:
                    self.inputs[name] = kind(self.widget, name, control, self.move)
                self.inputs[name].show(control, self.widget.settings[name])
        finally:
            self._refreshing = False
        in_order = [name for name in self.widget.names if name in self.inputs]
        self._controls.children = [self.inputs[name].root for name in in_order]

    def _stage_html(self) -> str:
        picture, error = self.widget.last_picture, self.widget.error
        shown = ""
        if picture:
            shown = (
                f'<div class="tl-picture">{picture.inline_svg()}</div>'
                f'<p class="tl-caption" role="status">{prose(picture.caption)}</p>'
            )
        if error is None:
            return shown
        # The old picture stays, dimmed, so that the page does not jump at every keystroke.
        message = self.widget.message
        words = prose(message) if isinstance(error, InputError) else f"<pre>{escape(message)}</pre>"
        return (
            f'<div class="tl-trouble"><div class="tl-stale" aria-hidden="true">{shown}</div>'
            f'<div class="tl-message" role="alert">{words}</div></div>'
        )
