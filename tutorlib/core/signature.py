"""The inputs that an op takes, read from a line such as "params indices:index axis:ints".

A bare name is a tensor that must have the same dtype as the other bare names, and `*values` is any
number of them. After a colon comes another kind:

    any       a tensor with a dtype of its own
    index     a tensor of int32 or int64
    bool      a tensor of booleans
    ints      an axis or a shape, which the kernel receives as an int or a tuple
    axes      the same, or None; it must come last, and a graph leaves a None out
    variable  a variable, which the kernel receives as its Cell
"""

from collections.abc import Sequence
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType
from tutorlib.core.values import TensorBase

SHARED, ANY, INDEX, BOOL, INTS, AXES, VARIABLE = KINDS = (
    "shared", "any", "index", "bool", "ints", "axes", "variable",
)  # fmt: skip

# The dtypes allowed for each kind that has a dtype of its own.
OWN_DTYPES = {
    ANY: dtypes.ANY,
    INDEX: dtypes.INDICES,
    BOOL: dtypes.BOOL,
    INTS: dtypes.INDICES,
    AXES: dtypes.INDICES,
}


class Signature:
    def __init__(self, takes: str) -> None:
        words = [word.partition(":") for word in takes.split()]
        self._names = [name.lstrip("*") for name, _, _ in words]
        # Picking from KINDS rejects a misspelt kind and lets callers compare with `is`.
        self._kinds = [KINDS[KINDS.index(kind or SHARED)] for _, _, kind in words]
        self._repeated = next((i for i, word in enumerate(words) if word[0][0] == "*"), None)
        self.fixed_kinds = tuple(self._kinds) if self._repeated is None else None

    def kinds(self, count: int) -> Sequence[str]:
        """The kind of each of `count` inputs."""
        at, kinds = self._repeated, self._kinds
        if at is None:
            return kinds[:count]
        return kinds[:at] + [kinds[at]] * (count - len(kinds) + 1) + kinds[at + 1 :]

    def names(self, count: int) -> Sequence[str]:
        """The name of each of `count` inputs."""
        at, names = self._repeated, self._names
        if at is None:
            return names[:count]
        repeats = [f"{names[at]}_{i}" for i in range(count - len(names) + 1)]
        return names[:at] + repeats + names[at + 1 :]


def shared_dtype(inputs: Sequence[Any], kinds: Sequence[str]) -> DType | None:
    """The dtype that Python values must take: that of the first tensor among them."""
    for position, value in enumerate(inputs):
        if isinstance(value, TensorBase) and kinds[position] is SHARED:
            return value.dtype
    return None
