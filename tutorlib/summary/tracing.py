"""Record the graph of a tf.function by calling it between `trace_on` and `trace_export`."""

import warnings
from typing import Any

from tutorlib.engine.tracing.function import graph_collectors
from tutorlib.summary import default_writer

_wanted = {"graph": True}


def trace_on(graph: bool = True, profiler: bool = False, profiler_outdir: Any = None) -> None:
    """Start to gather the graphs that functions make. One that was traced before makes none.

    >>> tf.summary.trace_on()
    >>> tf.summary.trace_off()
    """
    if profiler:
        warnings.warn("TensorFlow has a profiler, but tutorlib does not.", stacklevel=3)
    if not graph_collectors:
        graph_collectors.append([])
    _wanted["graph"] = graph


def trace_export(name: str, step: Any = None, profiler_outdir: Any = None) -> None:
    """Write the last graph that was gathered to the default writer, and stop gathering.

    >>> tf.summary.trace_export("square", step=0)
    Traceback (most recent call last):
    ValueError: Must enable trace before export through tf.summary.trace_on.
    """
    if not graph_collectors:
        raise ValueError("Must enable trace before export through tf.summary.trace_on.")
    if (graphs := graph_collectors.pop()) and _wanted["graph"]:
        default_writer.graph(graphs[-1])  # a function's trace ends after those of any it calls


def trace_off() -> None:
    """Stop gathering, and write nothing.

    >>> tf.summary.trace_off()
    """
    graph_collectors.clear()
