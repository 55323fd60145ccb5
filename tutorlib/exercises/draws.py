"""The `rng` that an exercise's `given` receives: a NumPy generator that also seeks out the edges.

Chance alone seldom draws a tie, a zero or an axis of length 1, and those are where nearly-right
answers go wrong. So each trial has its turn at one plan for sizes and one plan for values.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

Option = TypeVar("Option")

# A number says which of the trial's lengths is singled out, in the order that they are drawn.
_SIZE_PLANS = (
    *[("usual", 0), ("least", 0), ("usual", 0), ("short", 0), ("equal", 0), ("short", 1)],
    *[("wide", 0), ("usual", 0), ("long", 0), ("short", 2), ("pair", 0), ("long", 1)],
    *[("usual", 0), ("short", 3), ("equal", 0), ("usual", 0), ("long", 2), ("usual", 0)],
    *[("pair", 0), ("usual", 0), ("short", 0), ("usual", 0), ("long", 3), ("usual", 0)],
)
_VALUE_PLANS = ("apart", "any", "ends", "any", "ties", "negative", "any", "two", "ends", "flat")
TURNS = len(_SIZE_PLANS)


class Draws(np.random.Generator):
    def __init__(self, bits: np.random.BitGenerator, turn: int, edges: bool = True) -> None:
        super().__init__(bits)
        self.turn = turn
        self.varies = False  # whether anything was drawn that changes with the turn
        self._sizes = _SIZE_PLANS[turn % TURNS]
        self._values = _VALUE_PLANS[(turn + turn // TURNS) % len(_VALUE_PLANS)] if edges else "any"
        self._lengths: list[int] = []
        self._singles = 0

    def length(self, least: int = 1, most: int | None = None, large: int = 40) -> int:
        """A size or a count: in turn small and unlike the others, `least`, equal, and `large`."""
        self.varies = True
        plan, chosen = self._sizes
        drawn, smallest = self._lengths, max(least, 2)
        if plan == "least" or (plan, chosen) == ("short", len(drawn)):
            length = least
        elif (plan, chosen) == ("long", len(drawn)):
            length = large + int(self.integers(8))
        elif plan == "wide" and len(drawn) < 3:
            length = smallest + int(self.integers(7, 11))
        elif plan == "pair":
            length = smallest
        elif plan == "equal" and drawn:
            length = drawn[0]
        else:
            unused = [n for n in range(smallest, smallest + len(drawn) + 5) if n not in drawn]
            length = int(self.choice(unused[: 5 if self.turn else 3]))
        drawn.append(max(least, length if most is None else min(length, most)))
        return drawn[-1]

    def shape(self, *ranks: int, least: int = 1) -> tuple[int, ...]:
        """A shape with one of these numbers of axes."""
        return tuple(self.length(least) for _ in range(self.pick(ranks)))

    def pick(self, options: Sequence[Option]) -> Option:
        """Each option has its turn, and is drawn at random once all have had one."""
        self.varies = True
        return options[self.turn if self.turn < len(options) else int(self.integers(len(options)))]

    def numbers(
        self, shape: Any, low: float, high: float, step: float = 1, distinct: bool = False
    ) -> np.ndarray:
        """Multiples of `step` from `low` to `high`, both included: floats if any of those is.

        In turn they are all different, tied, at the ends or zero, all negative, and all alike.
        `distinct` rules out ties, and goes past `high` if it must.
        """
        self.varies = True
        count, pool = int(np.prod(shape)), _steps(low, high, step)
        if distinct:
            pool = _steps(low, max(high, low + step * count), step).astype(pool.dtype)
            return self.choice(pool, shape, replace=False)
        if self._values == "apart" and 0 < count <= np.count_nonzero(pool):
            return self.choice(pool[pool != 0], shape, replace=False)
        if self._values in ("ties", "two", "flat"):
            pool = self.choice(
                pool, {"ties": max(2, count // 2), "two": 2, "flat": 1}[self._values]
            )
        elif self._values == "negative" and low < 0:
            pool = pool[pool < 0]
        values = np.asarray(self.choice(pool, shape))
        if self._values == "ends":
            ends = self.permutation(np.resize(_ends(pool), max(3, count // 2)))[:count]
            values.flat[self.permutation(count)[: len(ends)]] = ends
        return values

    def number(self, low: float, high: float, step: float = 1) -> Any:
        """One Python number. In some turns it is `low`, `high` or zero."""
        if self._values != "ends":
            return self.numbers((), low, high, step).item()
        self.varies = True
        self._singles += 1
        ends = _ends(_steps(low, high, step))
        return ends[(self.turn // 5 + self._singles) % len(ends)].item()


def _steps(low: float, high: float, step: float) -> np.ndarray:
    count = int((high - low) / step + 1e-9) + 1
    dtype = np.result_type(low, high, step, np.int64)  # a browser's default would be int32
    return (low + step * np.arange(count, dtype=dtype)).round(9) + 0


def _ends(pool: np.ndarray) -> np.ndarray:
    return np.unique([pool[0], pool[-1], *pool[pool == 0]])
