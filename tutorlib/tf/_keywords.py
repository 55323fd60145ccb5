"""Say why a keyword was refused: it is old, it is misspelt, or tutorlib lacks it."""

import re
from difflib import get_close_matches
from inspect import signature
from traceback import walk_tb

from tutorlib.core.errors import explained
from tutorlib.tf._missing import listing

_REFUSAL = r"([\w.<>]+)\(\) got an unexpected keyword argument '(\w+)'[^\n]*"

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


def _advice(function_name: str, keyword: str, accepted: list[str]) -> str:
    name = function_name.removesuffix(".__init__")
    if keyword in listing()["keywords"].get(function_name, "").split():
        return f"TensorFlow has the argument `{keyword}` of {name}, but tutorlib does not."
    if keyword == "keep_prob" and "rate" in accepted:
        return "Today you give the share that is dropped: rate=1 - keep_prob."
    meanings = {old: new for old, new in _MEANS.items() if new in accepted}
    meanings.update({known: known for known in accepted})
    if alike := get_close_matches(keyword, meanings, n=1, cutoff=0.7):
        return f"Did you mean `{meanings[alike[0]]}`?"
    return f"{name} takes: {', '.join(accepted)}."


def explain_keyword(error: BaseException) -> None:
    """Add advice to Python's own error for a keyword that one of our functions does not take."""
    refusal = re.fullmatch(_REFUSAL, str(error))
    if not refusal:
        return
    for frame, _ in walk_tb(error.__traceback__):
        function = frame.f_locals.get("function")  # the function that `public` tried to call
        ours = str(getattr(function, "__module__", "")).startswith("tutorlib.")
        if callable(function) and ours and getattr(function, "__qualname__", "") == refusal[1]:
            accepted = [name for name in signature(function).parameters if name != "self"]
            error.args = (explained(refusal[0], _advice(refusal[1], refusal[2], accepted)),)
            return
