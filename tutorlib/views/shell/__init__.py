"""A widget is some controls, and a function from their values to a Picture."""

from tutorlib.views.shell.controls import Buttons, Choice, Several, Slider, Stepper, Text, Toggle
from tutorlib.views.shell.job import Job
from tutorlib.views.shell.labels import Label, as_is
from tutorlib.views.shell.pad import Pad
from tutorlib.views.shell.widget import Widget

__all__ = [
    "Buttons",
    "Choice",
    "Job",
    "Label",
    "Pad",
    "Several",
    "Slider",
    "Stepper",
    "Text",
    "Toggle",
    "Widget",
    "as_is",
]
