"""`show`: choose the right picture for whatever the learner points at."""

from typing import Any

import numpy as np

from tutorlib.engine.modes import sandbox
from tutorlib.language import tr
from tutorlib.views import explore
from tutorlib.views.draw.graphs import GraphDiagram
from tutorlib.views.draw.portrait import portrait
from tutorlib.views.snapshot.folding import outline
from tutorlib.views.snapshot.graph import ancestors, snapshot_graph
from tutorlib.views.snapshot.tensor import snapshot_tensor

_PLAIN_VALUES = (bool, int, float, complex, str, bytes, list, tuple, range, np.ndarray, np.generic)


def show(*things: Any) -> None:
    """Draw a tensor, a graph or a gradient tape.

    show(tf.constant([[1, 2], [3, 4]]))   # also a variable, sparse tensor, NumPy array or list
    show(graph)                           # also a session's, or a concrete function's
    show(total.op)                        # one node, and all that it depends on
    show(tape)                            # step forward, then backward
    """
    from IPython.display import display

    for thing in things:
        # A list of tensors, such as a tape's gradients, is drawn one tensor at a time.
        items = thing if isinstance(thing, list | tuple) else ()
        if any(hasattr(item, "shape") and not np.isscalar(item) for item in items):
            show(*thing)
        else:
            display(thing if thing is None else view_of(thing))


def view_of(thing: Any) -> Any:
    """The Picture or Widget that `show` displays."""
    if isinstance(thing, _PLAIN_VALUES) or hasattr(thing, "dtype") or hasattr(thing, "dense_shape"):
        with sandbox():
            return portrait(snapshot_tensor(thing))
    if hasattr(thing, "watched_variables"):
        return explore.tape_steps(thing)
    if hasattr(graph := getattr(thing, "graph", thing), "get_operations"):
        nodes = snapshot_graph(graph)
        root = outline(
            ancestors(nodes, {thing.name}) if hasattr(thing, "control_inputs") else nodes
        )
        if any(root.groups()):
            from tutorlib.views.widgets.graphs.graph import folded

            return folded(root)
        return GraphDiagram(root).picture()
    if hasattr(thing, "get_concrete_function"):
        raise TypeError(
            tr(
                "A tf.function has one graph for each kind of input. "
                "Choose one by giving an example: "
                "show(function.get_concrete_function(example))."
            )
        )
    raise TypeError(
        tr(
            "show() draws tensors, variables, arrays, lists, graphs and tapes, "
            "but this is of type {kind}.",
            kind=type(thing).__name__,
        )
    )
