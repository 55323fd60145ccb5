"""What a checkpoint keeps of an iterator: how many elements it has given."""

from typing import Any

import numpy as np

from tutorlib.data.streams import Stream
from tutorlib.engine.variable import ResourceVariable


class Place(ResourceVariable):
    """A variable whose value is the place of a cursor. Assigning to it moves the cursor."""

    def __init__(self, cursor: Any, stream: Stream) -> None:
        super().__init__(np.int64(0), trainable=False, name="place")
        self._cursor, self._stream = cursor, stream

    def numpy(self) -> Any:
        return np.int64(self._cursor.taken)

    def assign(self, value: Any, *args: Any, **kwargs: Any) -> None:
        if value < self._cursor.taken:
            self._cursor.begin(self._stream)
        for _ in range(value - self._cursor.taken):
            self._cursor.advance()
