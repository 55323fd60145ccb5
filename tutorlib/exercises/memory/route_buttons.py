"""The course map in a notebook, with buttons that choose a route."""

from functools import partial
from typing import Any

import ipywidgets
from IPython.display import display

from tutorlib.exercises import cards, overview
from tutorlib.exercises.memory.noting import keep, recorded
from tutorlib.exercises.memory.plan import Plan, choose_route, make_plan
from tutorlib.exercises.progress import clock
from tutorlib.language import phrase, tr

_LABELS = {"short": phrase("Take the short route"), "full": phrase("Take the full route")}


class MapWithButtons:
    """The map stays outside the widget: Jupyter opens a link to a lesson only from plain HTML."""

    def __init__(self, plan: Plan) -> None:
        layout = {"width": "auto", "height": "36px"}
        self.buttons = {route.name: ipywidgets.Button(layout=layout) for route in plan.routes}
        for name, button in self.buttons.items():
            button.on_click(partial(self._choose, name))
        self._label(plan)
        self.trouble = ipywidgets.HTML()
        row = ipywidgets.Box([*self.buttons.values()], layout={"flex_flow": "row wrap"})
        self._heading = display(overview.heading(plan), display_id=True)
        display(cards.Live(ipywidgets.VBox([row, self.trouble]), cards.together([])))
        self._details = display(overview.details(plan), display_id=True)

    def _label(self, plan: Plan) -> None:
        for name, button in self.buttons.items():
            label = tr(_LABELS[name]) if name in _LABELS else name
            button.description = ("◉ " if name == plan.route else "○ ") + label

    def _choose(self, route: str, _button: Any) -> None:
        trouble = keep(choose_route(recorded(), route, clock.now()))
        self.trouble.value = str(trouble.html) if trouble else ""
        plan = make_plan(recorded(), clock.now())
        self._label(plan)
        self._heading.update(overview.heading(plan))
        self._details.update(overview.details(plan))
