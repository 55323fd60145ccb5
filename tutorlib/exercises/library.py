"""The `tf` that a notebook uses, ours or the real one, and how to borrow it leaving no trace."""

import copy
import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

import numpy as np

_FROM_OURS = re.compile(
    r"(?m)^([ \t]*)from tutorlib(\.tf[\w.]*)? import[ \t]*(\([^)]*\)|[\w*, \t]*[\w*])"
)
_IMPORT_OURS = re.compile(r"(?m)^([ \t]*import )tutorlib\.tf\b")


def uses_tensorflow(namespace: Mapping[str, Any]) -> bool:
    """Whether the name `tf` stands for real TensorFlow here."""
    return str(getattr(namespace.get("tf"), "__name__", "")).startswith("tensorflow")


def load_tf(real: bool) -> Any:
    return import_module("tensorflow" if real else "tutorlib.tf")


def on_tensorflow(source: str) -> str:
    """The same code with its imports of our `tf` changed to real TensorFlow, line for line."""
    return _IMPORT_OURS.sub(r"\1tensorflow", _FROM_OURS.sub(_from_tensorflow, source))


def _from_tensorflow(statement: re.Match[str]) -> str:
    indent, inside, listed = statement.groups()
    if inside:
        return statement[0].replace("tutorlib.tf", "tensorflow", 1)
    names = [name.split() for name in re.sub(r"#.*|[()]", "", listed).split(",") if name.strip()]
    swapped = [f"import tensorflow as {name[-1]}" for name in names if name[0] == "tf"]
    if not swapped:
        return statement[0]
    if others := [" ".join(name) for name in names if name[0] != "tf"]:
        swapped.append(f"from tutorlib import {', '.join(others)}")
    return indent + "; ".join(swapped) + "\n" * listed.count("\n")


@contextmanager
def isolated(real: bool, in_graph: bool, seed: int) -> Iterator[Any]:
    """Run eagerly, or in a fresh graph (which is yielded), whatever mode the notebook is in.

    Random streams start from `seed`; afterwards they and Keras's name counters are as they were.
    """
    tf = load_tf(real)
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        stack.enter_context(_tensorflow_state() if real else _engine_state(seed))
        random.seed(seed)
        np.random.seed(seed)
        tf.random.set_seed(seed)
        yield stack.enter_context(tf.Graph().as_default()) if in_graph else None


@contextmanager
def _engine_state(seed: int) -> Iterator[None]:
    from tutorlib.engine.modes import sandbox
    from tutorlib.keras.state import private_keras_state

    with sandbox(), private_keras_state(seed):
        yield


@contextmanager
def _tensorflow_state() -> Iterator[None]:
    context = import_module("tensorflow.python.eager.context")
    with ExitStack() as stack:
        stack.enter_context(context.eager_mode())
        for name in ("_seed", "_rng"):
            before = copy.copy(getattr(context.context(), name, None))
            stack.callback(setattr, context.context(), name, before)
        if keras := sys.modules.get("keras.src.backend.common.global_state"):
            names = "object_name_uids"
            stack.callback(keras.set_global_attribute, names, keras.get_global_attribute(names))
            keras.set_global_attribute(names, None)
        yield
