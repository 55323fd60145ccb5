"""Say why a keyword was refused: it is old, it is misspelt, or tutorlib lacks it."""

import re
from difflib import get_close_matches
from inspect import signature
from traceback import walk_tb
from types import FunctionType

from tutorlib.core.errors import explained
from tutorlib.core.tracebacks import public
from tutorlib.tf._missing import listing

_REFUSAL = r"([\w.<>]+)\(\) got an unexpected keyword argument '(\w+)'"

# A keyword of TensorFlow 1, of NumPy or of a slip of memory, and the keyword that it may mean.
_MEANS = {
    "reduction_indices": "axis",
    "squeeze_dims": "axis",
    "dimension": "axis",
    "dim": "axis",
    "type": "dtype",
    "shape": "dims",
    "size": "shape",
    "value": "input",
    "tensor": "input",
    "targets": "labels",
    "lr": "learning_rate",
}


def explain_keyword(error: BaseException) -> None:
    """Add advice to Python's own error for a keyword that one of our functions does not take."""
    # Python 3.13 adds a guess of its own to the line, which the advice here replaces.
    if "\n" not in str(error) and (refusal := re.match(_REFUSAL, str(error))):
        for frame, _ in walk_tb(error.__traceback__):
            function = frame.f_locals.get("function")  # what `public` tried to call
            ours = frame.f_globals.get("__name__") == public.__module__
            if ours and isinstance(function, FunctionType) and function.__qualname__ == refusal[1]:
                error.args = (explained(refusal[0], _advice(function, refusal[2])),)


def _advice(function: FunctionType, keyword: str) -> str:
    name = function.__qualname__.removesuffix(".__init__")
    lacking = listing()["keywords"].get(f"{function.__module__}.{function.__qualname__}", "")
    if keyword in lacking.split():
        return f"TensorFlow has the argument `{keyword}` of {name}, but tutorlib does not."
    accepted = [known for known in signature(function).parameters if known != "self"]
    if keyword == "keep_prob" and "rate" in accepted:
        return "Today you give the share that is dropped: rate=1 - keep_prob."
    meanings = {old: new for old, new in _MEANS.items() if new in accepted}
    meanings.update({known: known for known in accepted})
    if alike := get_close_matches(keyword, meanings, n=1, cutoff=0.7):
        return f"Did you mean `{meanings[alike[0]]}`?"
    return f"{name} takes: {', '.join(accepted)}."
