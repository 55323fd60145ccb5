"""An event file: a series of protocol buffers, each framed by its length and two checksums."""

import os
import socket
import struct
import threading
import time
import weakref
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import google_crc32c
from tensorboardX.proto.event_pb2 import Event

from tutorlib.core.errors import DataLossError, FailedPreconditionError, NotFoundError, failure
from tutorlib.engine.graphs.graph_def import graph_def

_MOST_VALUES = 256  # TensorBoard does not show the values of larger constants
_LENGTH, _CHECKSUM = struct.Struct("<Q"), struct.Struct("<I")
_files_made = count()


class EventFile:
    """A new file in `logdir`. An event is on disk once `write` returns, so none can be lost."""

    def __init__(self, logdir: str | os.PathLike[str], suffix: str = "") -> None:
        maker = f"{socket.gethostname()}.{os.getpid()}.{next(_files_made)}"
        self.path = Path(logdir, f"events.out.tfevents.{int(time.time())}.{maker}{suffix}")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("xb")
        except OSError as error:
            words = f"Cannot write summaries in {logdir}: {error.strerror}"
            raise failure(
                FailedPreconditionError, words, "Choose a folder in which you may make files."
            ) from None
        self.close = weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self.write(Event(file_version="brain.Event:2"))

    @property
    def closed(self) -> bool:
        return self._file.closed

    def write(self, event: Any, step: Any = None) -> None:
        event.wall_time = event.wall_time or time.time()
        if step is not None:
            event.step = int(step)
        content = event.SerializeToString()
        with self._lock:
            self._file.write(_checked(_LENGTH.pack(len(content))) + _checked(content))
            self._file.flush()


def graph_event(graph: Any) -> Any:
    """The event that fills TensorBoard's Graphs tab, from a graph or a GraphDef."""
    if hasattr(graph, "nodes"):
        graph = graph_def(graph, add_shapes=True, most_values=_MOST_VALUES)
    elif type(graph).__name__ != "GraphDef":
        words = "The passed graph must be an instance of `Graph` or the deprecated `GraphDef`"
        raise failure(TypeError, words, "For a session's graph, pass session.graph.")
    return Event(graph_def=graph.SerializeToString())


def _checked(content: bytes) -> bytes:
    """The content and its CRC-32C, rotated and offset as the file format requires."""
    crc = google_crc32c.value(content)
    return content + _CHECKSUM.pack(((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def summary_iterator(path: str | os.PathLike[str]) -> Iterator[Any]:
    """The events in one event file, in the order in which they were written."""
    if not os.path.isfile(path):
        raise NotFoundError(None, None, f"{path}; No such file or directory")
    with open(path, "rb") as file:

        def read(size: int) -> bytes:
            start, framed = file.tell(), file.read(size + _CHECKSUM.size)
            if framed != _checked(framed[:size]):
                raise DataLossError(None, None, f"corrupted record at {start} in {path}")
            return framed[:size]

        while file.peek(1):
            (length,) = _LENGTH.unpack(read(_LENGTH.size))
            yield Event.FromString(read(length))
