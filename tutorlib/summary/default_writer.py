"""TensorFlow 2's summaries: each call writes at once, to the writer that is the default."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

import numpy as np
from tensorboardX.proto.event_pb2 import Event

from tutorlib.core import dtypes
from tutorlib.core.context import current, temporarily
from tutorlib.core.errors import Mistake, NotFoundError, failure
from tutorlib.core.op import Op
from tutorlib.core.tracebacks import Public
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.engine.tracing.function import graph_collectors
from tutorlib.ops.convert import constant, convert_to_tensor
from tutorlib.summary import values
from tutorlib.summary.events import EventFile, graph_event

__all__ = ["SummaryWriter", "create_file_writer", "flush", "graph", "histogram", "image"]
__all__ += ["record_if", "scalar", "should_record_summaries", "text", "trace_export", "trace_off"]
__all__ += ["trace_on"]


class _Defaults(threading.local):
    writer: Any = None
    step: Any = None
    condition: Any = True


_defaults = _Defaults()
_wanted = {"graph": True}  # by `trace_on`


class SummaryWriter(Public):
    """One event file. `tf.summary.scalar` and the like write to it inside `as_default()`."""

    def __init__(self, file: EventFile) -> None:
        self._file = file

    @contextmanager
    def as_default(self, step: Any = None) -> Iterator[Self]:
        """Send the block's summaries here, at `step` unless they name their own."""
        self._check_open()
        with temporarily(_defaults, writer=self, **({} if step is None else {"step": step})):
            yield self

    def set_as_default(self, step: Any = None) -> None:
        """As `as_default`, from now on."""
        self._check_open()
        _defaults.writer = self
        if step is not None:
            set_step(step)

    def flush(self) -> None:
        """Make sure that every event is in the file. Here, each is written at once anyway."""

    def close(self) -> None:
        self._file.close()

    def _check_open(self) -> None:
        if self._file.closed:
            raise RuntimeError("SummaryWriter is already closed")


def create_file_writer(
    logdir: str | os.PathLike[str],
    max_queue: int | None = None,
    flush_millis: int | None = None,
    filename_suffix: str | None = None,
    name: str | None = None,
) -> SummaryWriter:
    """Start an event file in a folder. To see it, run `tensorboard --logdir FOLDER`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writer = tf.summary.create_file_writer(folder)
    ...     with writer.as_default():
    ...         tf.summary.scalar("loss", 0.5, step=1).numpy()
    ...     writer.close()
    np.True_
    """
    if logdir is None:
        raise ValueError("Argument `logdir` cannot be None")
    suffix = ".v2" if filename_suffix is None else filename_suffix
    return SummaryWriter(EventFile(logdir, suffix))


def _write_kernel(
    step: Array, data: Array, wanted: Array, *, file: EventFile, make: Callable[[Array], Any]
) -> np.bool_:
    if wanted:
        if file.closed:
            raise Mistake("SummaryWriter is already closed", running=NotFoundError)
        file.write(Event(summary=make(data)), step)
    return np.bool_(wanted)


WriteSummary = Op(
    "WriteSummary", _write_kernel, infer=lambda *inputs, **attrs: Spec((), dtypes.bool),
    takes="step:index tensor wanted:bool", stateful=True,
)  # fmt: skip


def _write(name: str, data: TensorLike, step: Any, make: Callable[[str, Array], Any]) -> Tensor:
    if _defaults.writer is None:
        return constant(False)
    step = _defaults.step if step is None else step
    if step is None:
        raise failure(
            ValueError,
            "No step set. Please specify one either through the `step` argument or through "
            "tf.summary.experimental.set_step()",
            "The step is where the point goes along the chart, such as step=epoch.",
        )
    tag = f"{current.mode.get_name_scope()}/{name}".lstrip("/")
    return WriteSummary(
        step, data, should_record_summaries(),
        file=_defaults.writer._file, make=lambda array: make(tag, array),
    )  # fmt: skip


def scalar(name: str, data: TensorLike, step: Any = None, description: str | None = None) -> Tensor:
    """Record one number for a line chart. The result says whether there was a writer to take it.

    >>> tf.summary.scalar("loss", 0.5, step=1).numpy()
    np.False_
    """
    data = convert_to_tensor(data)
    if data.dims:
        words = f"Expected scalar shape, saw shape: {data.shape}."
        raise failure(ValueError, words, values.ONE_NUMBER)

    def make(tag: str, array: Array) -> Any:
        return values.tensor(tag, np.asarray(array, np.float32), "scalars", description)

    return _write(name, data, step, make)


def histogram(
    name: str,
    data: TensorLike,
    step: Any = None,
    buckets: int | None = None,
    description: str | None = None,
) -> Tensor:
    """Record how the numbers in a tensor are spread, in 30 equal buckets unless you say otherwise.

    >>> tf.summary.histogram("weights", [0.1, 0.2, 0.2], step=1).numpy()
    np.False_
    """

    def make(tag: str, array: Array) -> Any:
        table = values.buckets(tag, array, int(buckets or 30))
        return values.tensor(tag, table, "histograms", description)

    return _write(name, data, step, make)


def text(name: str, data: TensorLike, step: Any = None, description: str | None = None) -> Tensor:
    """Record a string, or a table of them."""
    data = convert_to_tensor(data, dtypes.string)
    return _write(name, data, step, lambda tag, x: values.tensor(tag, x, "text", description))


def image(name: str, data: TensorLike, step: Any = None, max_outputs: int = 3) -> Tensor:
    """Record the first pictures of a batch, whose values are bytes or run from 0 to 1."""
    return _write(name, data, step, lambda tag, x: values.images(tag, x, max_outputs, False))


def graph(graph_data: Any) -> bool:
    """Record a graph, such as `function.get_concrete_function(...).graph`."""
    wanted = bool(should_record_summaries())
    if wanted:
        _defaults.writer._check_open()
        _defaults.writer._file.write(graph_event(graph_data))
    return wanted


def record_if(condition: Any) -> AbstractContextManager[None]:
    """Write the block's summaries only if this boolean, or this function's result, is true."""
    return temporarily(_defaults, condition=condition)


def should_record_summaries() -> Tensor:
    """Would a summary be written now?"""
    condition = _defaults.writer is not None and _defaults.condition
    return convert_to_tensor(condition() if callable(condition) else condition)


def flush(writer: SummaryWriter | None = None, name: str | None = None) -> None:
    """Make sure that every event is in its file. Here, each is written at once anyway."""


def set_step(step: Any) -> None:
    """Choose the step of the summaries that name none."""
    _defaults.step = step


def get_step() -> Any:
    """The step that `set_step` chose, or None."""
    return _defaults.step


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
        graph(graphs[-1])  # a function's trace ends after those of any it calls


def trace_off() -> None:
    """Stop gathering, and write nothing.

    >>> tf.summary.trace_off()
    """
    graph_collectors.clear()
