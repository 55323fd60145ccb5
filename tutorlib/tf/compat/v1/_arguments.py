"""Most functions of TensorFlow 1 are today's, with their arguments in another order or name."""

import sys
from collections.abc import Callable
from inspect import cleandoc, signature
from typing import Any

from tutorlib import tf
from tutorlib.core.errors import unsupported

_RENAMED = {
    **dict.fromkeys(["dim", "dimension", "reduction_indices", "squeeze_dims"], "axis"),
    **dict.fromkeys(["input_tensor", "string_tensor", "tensor", "value"], "input"),
    "device_name_or_function": "device_name",
    "filter": "filters",
    "keep_dims": "keepdims",
    "msg": "message",
    "output_dtype": "dtype",
    "preferred_dtype": "dtype_hint",
    "t": "x",
}


def either(new_name: str, new: Any, old_name: str, old: Any) -> Any:
    """Whichever was given, of an argument's two names."""
    if old is None:
        return new
    if new is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'.")
    return old


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """Each parameter with its default, as `taking` reads them."""
    return [str(x.replace(annotation=x.empty)) for x in signature(function).parameters.values()]


def taking(parameters: str, like: Any, body: Callable[..., Any], name: str = "") -> Any:
    """A function with the name and help of `like`, which gives `body` each parameter by name."""
    # Python itself matches arguments to parameters, so a wrong call fails in Python's own words.
    matched = eval(f"lambda {parameters}: locals()", {"tf": tf})

    def function(*args: Any, **kwargs: Any) -> Any:
        return body(**matched(*args, **kwargs))

    matched.__qualname__ = function.__qualname__ = function.__name__ = name or like.__name__
    matched.__annotations__ = like.__annotations__
    function.__signature__ = signature(matched)  # type: ignore[attr-defined]
    function.__doc__, function.__module__ = like.__doc__, like.__module__
    return function


def adapted(today: Callable[..., Any], parameters: str, name: str = "") -> Any:
    """Today's function, with TensorFlow 1's parameters, and its `name` if that was another.

    Those that it no longer has, under either name, steered only TensorFlow's speed or devices.
    """
    todays = signature(today).parameters

    def forward(data: Any = None, **given: Any) -> Any:
        if data is not None:
            advice = "Use tf.Assert(condition, data)."
            raise unsupported("the argument `data` of its assertions", advice)
        for old, new in renamed.items():
            given[new] = either(new, given.get(new), old, given[old])
        left_out = [x for x in optional if given[x] is None and olds[x].default is None]
        return today(**{x: given[x] for x in todays if x in given and x not in left_out})

    function = taking(parameters, today, forward, name)
    olds = signature(function).parameters
    renamed = {x: _RENAMED[x] for x in olds if x in _RENAMED and x not in todays}
    optional = [x for x in olds if x in todays and todays[x].default is not todays[x].empty]
    old_names = {name: today.__name__, **renamed} if name else renamed
    notes = [f"`{old}` is the old name for `{new}`." for old, new in old_names.items()]
    function.__doc__ = "\n\n".join([cleandoc(today.__doc__ or ""), *notes])
    function.__module__ = sys._getframe(1).f_globals["__name__"]
    return function
