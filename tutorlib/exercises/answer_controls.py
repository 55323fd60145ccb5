"""The button and the box with which a drill or a guess is answered."""

from collections.abc import Callable
from typing import Any


def button(
    label: str, action: Callable[[], Any], style: str = "", *, layout: dict[str, str]
) -> Any:
    import ipywidgets

    made = ipywidgets.Button(description=label, button_style=style, layout=layout)
    made.on_click(lambda _: action())
    return made


def answer_box(label: str, on_enter: Callable[[], Any]) -> Any:
    import ipywidgets

    def on_key(_field: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message.get("event") == "submit":
            on_enter()

    field = ipywidgets.Text(description=label, style={"description_width": "auto"})
    # The text is sent whole: keys.js makes it leave the browser just before its Enter does.
    field.continuous_update = False
    field.on_msg(on_key)
    return field
