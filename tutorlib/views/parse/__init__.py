"""Text typed into a widget, turned into values. It is read as a syntax tree and never run."""

from tutorlib.views.parse.formulas import Formula, formula
from tutorlib.views.parse.literals import as_typed, index, nested, number, numbers, shape
from tutorlib.views.parse.syntax import InputError, pythonic

__all__ = [
    "Formula",
    "InputError",
    "as_typed",
    "formula",
    "index",
    "nested",
    "number",
    "numbers",
    "pythonic",
    "shape",
]
