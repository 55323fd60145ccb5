"""The Widget: what a notebook shows, live or as a still."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from tutorlib.language import sentences, tr
from tutorlib.views.draw import prose
from tutorlib.views.shell import live
from tutorlib.views.shell.state import WidgetState

if TYPE_CHECKING:
    from tutorlib.views.shell.panel import Panel


class Widget(WidgetState):
    """Controls above a picture. `paint` takes their values by name and returns a Picture.

    A control that depends on earlier ones is given as a function of their values:

        Widget("Pick an axis", paint, shape=Text("Shape", "2, 3", parse.shape),
               axis=lambda shape: Choice("Axis", range(len(shape))))

    All of it runs in the engine's sandbox, apart from the learner's graph, tapes and seeds.
    Nothing is computed until the widget is displayed or asked for its picture.
    """

    @cached_property
    def panel(self) -> "Panel":
        """The live controls and picture, as ipywidgets."""
        from tutorlib.views.shell.panel import Panel

        with self.lock:
            panel = Panel(self._current())
            self._listeners.append(panel.refresh)
        return panel

    def html(self) -> str:
        """What a notebook shows while no kernel has run it: a still of the widget."""
        still = f"<p>{prose(self.message)}</p>" if self.error else self.picture.html()
        is_question = self.title.endswith(("?", "？"))
        title = f"**{self.title}**" if is_question else tr("**{title}.**", title=self.title)
        how = tr(
            "To get the controls for this picture, {how_to_wake}", how_to_wake=tr(live.HOW_TO_WAKE)
        )
        invitation = sentences(title, how)
        return f"<div><p>{prose(invitation)}</p>{still}</div>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return live.bundle(self.panel.root, self.html(), repr(self))

    def _ipython_display_(self) -> None:
        live.display_apart(self._repr_mimebundle_())
