"""The `tf` that a notebook uses, ours or the real one, and how to borrow it leaving no trace."""

import copy
import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from importlib import import_module
from types import FrameType
from typing import Any

import numpy as np

from tutorlib.engine.modes import fresh_default_graph, sandbox

_FROM_OURS = re.compile(
    r"(?m)^([ \t]*)from tutorlib(\.tf[\w.]*)? import[ \t]*(\([^)]*\)|[\w*, \t]*[\w*])"
)
_IMPORT_OURS = re.compile(r"(?m)^([ \t]*import )tutorlib\.tf\b")
_streams_are_kept = ContextVar("streams are kept", default=False)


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
def random_streams_kept() -> Iterator[None]:
    """Put Python's and NumPy's random streams back. That is slow: only the outer block does."""
    if _streams_are_kept.get():
        yield
        return
    python_state, numpy_state = random.getstate(), np.random.get_state()
    token = _streams_are_kept.set(True)
    try:
        yield
    finally:
        _streams_are_kept.reset(token)
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@contextmanager
def isolated(real: bool, in_graph: bool, seed: int) -> Iterator[None]:
    """Run eagerly, or in a fresh default graph, whatever mode the notebook is in.

    Random streams start from `seed`; afterwards they and Keras's name counters are as they were.
    """
    tf = load_tf(real)
    with ExitStack() as stack:
        stack.enter_context(random_streams_kept())
        stack.enter_context(_tensorflow_state() if real else _engine_state(seed))
        random.seed(seed)
        np.random.seed(seed)
        tf.random.set_seed(seed)
        if in_graph:
            stack.enter_context(_tensorflow_graph() if real else fresh_default_graph())
        yield


@contextmanager
def functions_run_eagerly(real: bool) -> Iterator[None]:
    config = load_tf(real).config
    before = config.functions_run_eagerly()
    config.run_functions_eagerly(True)
    try:
        yield
    finally:
        config.run_functions_eagerly(before)


@contextmanager
def tensorflow_ops_told_to(listener: Callable[[str, FrameType], None]) -> Iterator[None]:
    """Have real TensorFlow give the type of each op that it runs, or adds to a graph."""
    callbacks = import_module("tensorflow.python.framework.op_callbacks")

    def callback(op_type: str | bytes, *_: Any, **__: Any) -> None:
        listener(op_type.decode() if isinstance(op_type, bytes) else op_type, sys._getframe())

    callbacks.add_op_callback(callback)
    try:
        yield
    finally:
        callbacks.remove_op_callback(callback)


@contextmanager
def _tensorflow_graph() -> Iterator[None]:
    """As our `fresh_default_graph`."""
    context = import_module("tensorflow.python.eager.context")
    graphs = import_module("tensorflow.python.framework.ops")._default_graph_stack
    outer = graphs.stack, graphs._global_default_graph
    graphs.stack, graphs._global_default_graph = [], None
    try:
        with context.graph_mode():
            yield
    finally:
        graphs.stack, graphs._global_default_graph = outer


@contextmanager
def _engine_state(seed: int) -> Iterator[None]:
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
