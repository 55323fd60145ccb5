"""Which nodes a `session.run` computes: its fetches, and all that they depend on."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any


def types_run(tf: Any, session: Any, fetches: Any, seen: set[Any]) -> Iterator[str]:
    """The type of each such node that is not yet in `seen`. An initializer is a "Variable"."""
    graph, waiting = session.graph, []
    for fetch in tf.nest.flatten(fetches):
        with suppress(TypeError, ValueError, KeyError):  # the run itself will say what is wrong
            element = graph.as_graph_element(fetch)
            waiting.append(element.op if tf.is_tensor(element) else element)
    initializers = {variable.initializer for variable in graph.get_collection("variables")}
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += [*node.control_inputs, *(tensor.op for tensor in node.inputs)]
            yield "Variable" if node in initializers else node.type
