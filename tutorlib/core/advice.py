"""Add advice to the errors that Python itself raises for a keyword or an attribute."""

from collections.abc import Callable, Iterable
from functools import cache
from inspect import signature
from typing import Any

from tutorlib.core.errors import Message, explained, lacking, message_of
from tutorlib.language import listed, tr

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


@cache
def listing() -> dict[str, Any]:
    """The names in TensorFlow's modules, those that only moved, and what ours lack."""
    import json
    from pathlib import Path

    listed = json.loads(Path(__file__).with_name("tensorflow_names.json").read_bytes())
    listed["modules"] = {module: names.split() for module, names in listed["modules"].items()}
    return listed


def advised(error: BaseException) -> BaseException:
    """Say so if TensorFlow's class has the missing attribute, and ours does not."""
    if type(error) is not AttributeError or not error.name or error.name.startswith("_"):
        return error
    message = message_of(error)
    for cls in () if message.advice else type(error.obj).__mro__:
        lacked = listing()["attributes"].get(f"{cls.__module__}.{cls.__qualname__}", "")
        if error.name in lacked.split():
            error.args = (explained(message.words, lacking(f"{cls.__name__}.{error.name}")),)
            break
    return error


def advise_on_keywords(
    error: Exception, function: Callable[..., Any], given: Iterable[str]
) -> None:
    """Say why a keyword was refused: it is old, it is misspelt, or tutorlib lacks it."""
    if type(error) is not TypeError or any(isinstance(part, Message) for part in error.args):
        return
    parameters = signature(function).parameters
    if any(known.kind is known.VAR_KEYWORD for known in parameters.values()):
        return
    if keyword := next((name for name in given if name not in parameters), None):
        words = f"{function.__qualname__}() got an unexpected keyword argument '{keyword}'"
        error.args = (explained(words, _advice(function, keyword)),)


def _advice(function: Callable[..., Any], keyword: str) -> str:
    from difflib import get_close_matches

    name = function.__qualname__.removesuffix(".__init__")
    lacked = listing()["keywords"].get(f"{function.__module__}.{function.__qualname__}", "")
    if keyword in lacked.split():
        return lacking(f"the argument `{keyword}` of {name}")
    accepted = [known for known in signature(function).parameters if known != "self"]
    if keyword == "keep_prob" and "rate" in accepted:
        return tr("Today you give the share that is dropped: rate=1 - keep_prob.")
    meanings = {old: new for old, new in _MEANS.items() if new in accepted}
    meanings.update({known: known for known in accepted})
    if alike := get_close_matches(keyword, meanings, n=1, cutoff=0.7):
        return tr("Did you mean `{name}`?", name=meanings[alike[0]])
    return tr("{name} takes: {keywords}.", name=name, keywords=listed(accepted))
