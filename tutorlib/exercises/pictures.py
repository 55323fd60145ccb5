"""The tensors in a check's feedback, drawn as they are everywhere else in the course."""

import math

from markupsafe import Markup

from tutorlib.exercises.cards import Card, code
from tutorlib.exercises.compare import agreement
from tutorlib.exercises.describe import describe, heading
from tutorlib.exercises.running import Question
from tutorlib.exercises.values import Data, to_array
from tutorlib.views import draw


def drawn(question: Question, data: Data, expected: Data | None = None) -> Card:
    """A picture of `data`, with the cells that differ from `expected` marked; or else its text."""
    shape = data.get("shape")
    if shape is None or data["kind"] == "number" or not 0 < math.prod(shape) <= 200:
        return code(describe(data))
    values, marks = to_array(data), None
    if expected and expected.get("shape") == shape:
        marks = draw.where(~agreement(question, to_array(expected), values), draw.WRONG)
    grid = draw.tensor(values, marks, most=8, width=400, digits=4)
    label = draw.text(heading(data), size=12, colour=draw.MUTED)
    text = describe(data)
    picture = draw.Picture(draw.column(label, grid, gap=6, align="start"), alt=text)
    return Card(Markup(picture.img()), code(text).text)
