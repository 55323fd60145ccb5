"""What a tape keeps for `why_none` and `show`. No gradient depends on it.

While it records, it notices clues beside its steps. Once it has given its gradient, it keeps no
tensor alive, and only so much of what was computed. If somebody asks, a tensor that has gone is
made again from its values, or from nan if those were let go too.
"""

import copy
import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.op import Step
from tutorlib.engine.tensor import EagerTensor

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


class _Faded:
    __slots__ = ("array", "key", "origin", "tensor")

    def __init__(self, x: EagerTensor) -> None:
        self.key, self.tensor, self.array, self.origin = id(x), weakref.ref(x), x._array, x._origin


def let_go(tape: Any) -> None:
    """Put a _Faded in the place of each tensor that the tape holds."""
    faded: dict[int, _Faded] = {}

    def fade(x: Any) -> Any:
        if type(x) is not EagerTensor:
            return x
        if (key := id(x)) not in faded:
            faded[key] = _Faded(x)
        return faded[key]

    room, left = ROOM, {id(x) for _, x in tape._clues.exits}  # why_none needs the values that left
    results = [y for step in tape.steps for y in step.outputs if type(y) is EagerTensor]
    _replace_tensors(tape, fade)
    for y in results:
        if y._array.nbytes <= room:
            room -= y._array.nbytes
        elif y.dtype.is_floating and id(y) not in left:
            faded[id(y)].array = np.broadcast_to(np.array(np.nan, y.dtype.numpy), y.dims)
            tape._clues.has_values = False


def recalled(tape: Any) -> Any:
    """A copy of a tape as it was before `let_go`, to look at."""
    if not tape._mode.eager:
        return tape
    tensors: dict[int, EagerTensor] = {}

    def revive(x: Any) -> Any:
        if type(x) is _Faded and x.key not in tensors:
            if (tensor := x.tensor()) is None:
                tensor = EagerTensor(x.array)
                tensor._origin = x.origin
            tensors[x.key] = tensor
        return tensors[x.key] if type(x) is _Faded else x

    twin = copy.copy(tape)
    twin._clues = copy.copy(tape._clues)
    _replace_tensors(twin, revive)
    keys = {key: id(tensor) for key, tensor in tensors.items()}
    twin._followed = {keys.get(key, key) for key in tape._followed}
    twin._watched = {keys.get(key, key): x for key, x in twin._watched.items()}
    return twin


def _replace_tensors(tape: Any, swap: Callable[[Any], Any]) -> None:
    def swapped(step: Step) -> Step:
        return Step(step.op, [*map(swap, step.inputs)], step.attrs, [*map(swap, step.outputs)])

    clues = tape._clues
    tape.steps = [*map(swapped, tape.steps)]
    tape._watched = {key: swap(x) for key, x in tape._watched.items()}
    if clues.skipped or clues.exits or clues.walks:
        clues.skipped = [(at, swapped(step)) for at, step in clues.skipped]
        clues.exits = [(when, swap(x)) for when, x in clues.exits]
        clues.walks = [([*map(swap, ys)], [*map(swap, found)]) for ys, found in clues.walks]
