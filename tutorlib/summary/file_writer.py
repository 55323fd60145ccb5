"""TensorFlow 1's writer, which is handed graphs and the results of summary nodes."""

import os
import warnings
from typing import Any, Self

from tensorboardX.proto.event_pb2 import Event
from tensorboardX.proto.summary_pb2 import Summary

from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.summary.events import EventFile, graph_event


class FileWriter(ExplainsMissing, TensorFlowClass, home="tensorflow.python.summary.writer.writer"):
    """Write a graph and summaries to a folder. To see them, run `tensorboard --logdir FOLDER`.

    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default() as graph:
    ...     total = tf.add(5, 3, name="total")
    ...     tf.compat.v1.summary.FileWriter(folder, graph).close()
    ...     os.listdir(folder)[0][:19]
    'events.out.tfevents'
    """

    def __init__(
        self,
        logdir: str | os.PathLike[str],
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
        session: Any = None,
    ) -> None:
        if current.mode.eager:
            raise RuntimeError(
                "v1.summary.FileWriter is not compatible with eager execution. Use "
                "`tf.summary.create_file_writer`, or a `with v1.Graph().as_default():` context"
            )
        self._logdir, self._suffix = os.fspath(logdir), filename_suffix or ""
        self._file = EventFile(logdir, self._suffix)
        if graph is not None or graph_def is not None:
            self.add_graph(graph, graph_def=graph_def)

    def get_logdir(self) -> str:
        return self._logdir

    def add_graph(self, graph: Any, global_step: Any = None, graph_def: Any = None) -> None:
        """Record the graph as it is now. Nodes added later are not in the picture."""
        self.add_event(graph_event(graph_def if graph is None else graph), global_step)

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        """Record what running a summary node gave, as the point at `global_step`."""
        if isinstance(summary, bytes):
            summary = Summary.FromString(summary)
        if not isinstance(summary, Summary):
            raise failure(
                AttributeError,
                f"'{type(summary).__name__}' object has no attribute 'value'",
                "add_summary takes the result of a summary node: session.run(summary).",
            )
        self.add_event(Event(summary=summary), global_step)

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        """Record that a run had this tag. Tutorlib has no timings to go with it."""
        self.add_event(Event(tagged_run_metadata={"tag": tag}), global_step)

    def add_event(self, event: Any, global_step: Any = None) -> None:
        if self._file.closed:
            words = "Attempting to use a closed FileWriter. The operation will be a noop"
            warnings.warn(f"{words} unless the FileWriter is explicitly reopened.", stacklevel=2)
        else:
            self._file.write(event, global_step)

    def flush(self) -> None:
        """Make sure that every event is in the file. Here, each is written at once anyway."""

    def close(self) -> None:
        self._file.close()

    def reopen(self) -> None:
        """Go on writing after `close`, in a new file."""
        if self._file.closed:
            self._file = EventFile(self._logdir, self._suffix)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
