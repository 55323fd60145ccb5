"""Redraw the README's pictures from the lessons' own widgets: python docs/pictures/draw.py"""

from pathlib import Path

from tutorlib import explore

WIDGETS = {
    "tape": explore.tape_steps(step=7),
    "broadcasting": explore.broadcasting(),
    "descent": explore.line_fit(),
}

for name, widget in WIDGETS.items():
    Path(__file__).with_name(f"{name}.svg").write_text(widget.picture.svg(), encoding="utf-8")
