"""What a tape notices beside its steps. No gradient depends on it: it is for `why_none`."""

import itertools
from collections.abc import Sequence
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.op import Step

# A tensor's `_origin`, if it has one, is GRADIENT, or else says that it was made from a plain
# value: when, by this clock, and from which type of value.
clock = itertools.count()
GRADIENT = "gradient"

ROOM = 4_000_000  # bytes: a tape must not keep alive much that it has no gradient for
_BYTES_PER_CLUE = 1_000


class Clues:
    """The things that can break a route, as far as they happen in sight of one tape."""

    paused = False
    reset = False
    complete = True  # False once something was left out for lack of room
    has_values = True  # False once a used tape has let go of a large result
    _room = ROOM

    def __init__(self) -> None:
        self.skipped: list[tuple[int, Step]] = []  # each with the count of steps recorded before it
        self.exits: list[tuple[int, Any]] = []  # when a tensor's value was taken out, and whose
        self.walks: list[tuple[list[Any], list[Any]]] = []  # targets, and the gradients found

    def note_skipped(self, step: Step, earlier: Sequence[Step]) -> None:
        if self._has_room(*step.inputs, *step.outputs):
            self.skipped.append((len(earlier), step))

    def note_exit(self, tensor: Any) -> None:
        if self._has_room():  # the tape's steps hold it anyway
            self.exits.append((next(clock), tensor))

    def note_walk(self, targets: list[Any], gradients: list[Any]) -> None:
        if self._has_room(*targets, *gradients):
            self.walks.append((targets, gradients))

    def _has_room(self, *tensors: Any) -> bool:
        room = self._room - _BYTES_PER_CLUE
        for x in tensors:
            if hasattr(x, "_array"):
                room -= x._array.nbytes
        if room < 0:
            self.complete = False
            return False
        self._room = room
        return True


def note_gradients(target: Any, gradients: list[Any]) -> None:
    """Mark these as gradients, in case somebody asks for a second derivative."""
    for gradient in gradients:
        if gradient is not None:
            gradient._origin = GRADIENT
    for tape in current.tapes:
        tape._clues.note_walk(nest.flatten(target), gradients)
