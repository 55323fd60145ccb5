"""Whether a result was computed from the inputs by ops, or by way of NumPy or plain Python.

Only our own engine shows enough for this. On real TensorFlow nothing is seen, so nothing is broken.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from tutorlib.core.arrays import to_array
from tutorlib.engine.eager import Eager
from tutorlib.engine.tensor import EagerTensor
from tutorlib.exercises.conduct.authorship import Authorship
from tutorlib.exercises.values import tensors_in

_RUN, _READ = Eager.run.__code__, Eager.read.__code__
_NEW_VARIABLE = Eager.add_variable.__code__
_CONVERT = to_array.__code__
_EXIT = inspect.unwrap(EagerTensor.__array__).__code__
_WAYS_OUT = {"call", "numpy", "__array__", "_scalar", "__float__", "__int__"}
_ABOUT_SHAPES = ("Shape", "Size", "Rank")


class Lineage:
    def __init__(self, authorship: Authorship) -> None:
        self.authorship = authorship
        self.is_broken = False
        self.most_brought_in = 0  # values in the largest list or array that became a tensor
        self._followed: dict[int, Any] = {}  # keeping each tensor stops its id from being reused
        self._taken_out: list[np.ndarray] = []
        self._lost_track = False

    def start_from(self, arguments: Any) -> None:
        self._followed |= {id(tensor): tensor for tensor in tensors_in(arguments)}

    def end_at(self, result: Any) -> None:
        if self._taken_out and not self._lost_track:
            self.is_broken |= not self._is_from_ops(result)

    def _is_from_ops(self, result: Any) -> bool:
        """A value that is taken out only at the very end has still been worked out by ops."""
        if id(result) in self._followed or result is None or isinstance(result, str):
            return True
        with suppress(ValueError, TypeError):
            values = np.asarray(result)
            if any(np.array_equal(values, each) for each in self._taken_out):
                return True
        if isinstance(result, dict | list | tuple):
            return all(
                map(self._is_from_ops, result.values() if isinstance(result, dict) else result)
            )
        return not (np.isscalar(result) or hasattr(result, "__array__"))

    def tracer_for(self, frame: FrameType) -> Callable[..., Any] | None:
        """Look at a call into the engine, and say how to follow it if it needs following."""
        if frame.f_code is _CONVERT and self.authorship.frames_below(frame) is not None:
            self._entry(frame.f_locals["value"])
        elif frame.f_code is _EXIT and id(frame.f_locals["self"]) in self._followed:
            self._exit(frame)
        elif frame.f_code is _NEW_VARIABLE and self.authorship.frames_below(frame) is not None:
            self._lost_track = True  # it may start from a tensor that we follow
        elif frame.f_code is _RUN or frame.f_code is _READ:
            frame.f_trace_lines = False
            return self._step
        return None

    def _step(self, frame: FrameType, event: str, result: Any) -> Callable[..., Any]:
        given = frame.f_locals
        if event == "return" and (frame.f_code is _READ or given["op"].type not in _ABOUT_SHAPES):
            inputs = given["inputs"] if frame.f_code is _RUN else given["variable"]
            if any(id(tensor) in self._followed for tensor in tensors_in(inputs)):
                self.start_from(result)
        return self._step

    def _entry(self, value: Any) -> None:
        self.most_brought_in = max(self.most_brought_in, _count(value))
        # An array that comes back changed has had a step of the working done to it.
        if isinstance(value, np.ndarray) and value.ndim and any(x.ndim for x in self._taken_out):
            self.is_broken |= not any(np.array_equal(value, x) for x in self._taken_out)

    def _exit(self, frame: FrameType) -> None:
        between = self.authorship.frames_below(frame)
        if between is None:
            return
        ours = [
            each for each in between if str(each.f_globals.get("__name__")).startswith("tutorlib")
        ]
        if all(each.f_code.co_name in _WAYS_OUT for each in ours):
            self._taken_out.append(frame.f_locals["self"].known)
        elif frame.f_locals["self"].dims:  # as tf.constant(tensor) does: a fair way to go on
            self._lost_track = True


def _count(value: Any) -> int:
    if isinstance(value, list | tuple | range):
        return len(value) and len(value) * _count(value[0])
    return value.size if isinstance(value, np.ndarray) else int(np.isscalar(value))
