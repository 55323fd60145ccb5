"""Whose code is behind a call: the learner's, or that of the observer which is trying it out."""

import inspect
from collections.abc import Mapping
from types import FrameType
from typing import Any

from tutorlib.exercises.running import OBSERVER_FILE, run_once


class Authorship:
    def __init__(self, answer: Any, namespace: Mapping[str, Any]) -> None:
        # An answer may have been imported from a file of the learner's own.
        home = getattr(inspect.unwrap(answer), "__globals__", namespace)
        is_library = str(home.get("__name__")).startswith(("tutorlib.", "tensorflow.", "keras."))
        self._homes = {id(namespace), id(namespace if is_library else home)}

    def wrote(self, frame: FrameType) -> bool:
        return id(frame.f_globals) in self._homes

    def frames_below(self, frame: FrameType | None) -> list[FrameType] | None:
        """The library's frames from here out to the learner's. None if it is not their work."""
        between: list[FrameType] = []
        while frame and frame.f_code is not run_once.__code__:
            if self.wrote(frame):
                return between
            if frame.f_code.co_filename.startswith(OBSERVER_FILE):
                break
            between.append(frame)
            frame = frame.f_back
        return None
