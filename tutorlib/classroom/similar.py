"""Pairs of submissions that share unusual code. They are for a person to judge, and change no mark.

A phrase is a run of tokens, by its shape. Two submissions are alike if they share many phrases that
few others have. Short exercises have no such phrases, so two are also alike if more of their whole
cells are the same than chance would give. What the course provides counts for nothing.

Only what is rare brings submissions together, so the work grows in step with the class.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from statistics import median_low

import numpy as np

from tutorlib.classroom.shapes import shape, tokens

LENGTHS = (12, 36)  # tokens: in a large class, every short phrase is written by many
FEW = (3, 20)  # submissions: a tenth of the class, within these bounds
LEAST_SHARED = 30  # phrases: about three lines of code
LEAST_SHARE = 0.5  # of the unusual code of whichever submission has less
BEYOND_TYPICAL = 2  # times what a typical student shares with whoever is most like them
RUN = 3  # whole cells in a row, for two submissions to be compared by their cells
BY_CHANCE = 0.05  # honest pairs that a class may be expected to show, by their cells
SHOWN_LINES = 200

Line = tuple[str, bool]  # its text, and whether it is shared
Two = tuple[int, int]  # submissions, by the order in which they were added


@dataclass
class Pair:
    first: int
    second: int
    share: float
    phrases: set[int]


class Comparison:
    """One lesson's submissions. Only numbers for their phrases and cells are kept."""

    def __init__(self, provided: Iterable[str]) -> None:
        self.provided = {phrase for code in provided for phrase, _ in _phrases(code)}
        self.phrases: list[np.ndarray] = []
        self.cells: list[list[int]] = []

    def add(self, cells: Iterable[str]) -> None:
        own = [{phrase for phrase, _ in _phrases(code)} - self.provided for code in cells]
        self.phrases.append(np.fromiter(set().union(*own), np.int64))
        self.cells.append(list(dict.fromkeys(hash(frozenset(each)) for each in own if each)))

    def pairs(self) -> list[Pair]:
        """The most alike come first."""
        shares = dict(self._by_cells())
        for two, share in self._by_phrases():
            shares[two] = max(share, shares.get(two, 0))
        pairs = []
        for (first, second), share in shares.items():
            both = np.intersect1d(self.phrases[first], self.phrases[second])
            pairs.append(Pair(first, second, share, set(both.tolist())))
        return sorted(pairs, key=lambda it: (-it.share * len(it.phrases), it.first, it.second))

    def _by_phrases(self) -> Iterator[tuple[Two, float]]:
        unusual, shared = Counter[int](), Counter[Two]()
        for writers, count in _circles(self.phrases).items():
            unusual.update(dict.fromkeys(writers, count))
            shared.update(dict.fromkeys(combinations(writers, 2), count))
        enough = max(LEAST_SHARED, BEYOND_TYPICAL * self._typical(shared))
        for two, count in shared.items():
            share = count / min(unusual[each] for each in two)
            if count >= enough and share >= LEAST_SHARE:
                yield two, share

    def _typical(self, shared: Counter[Two]) -> int:
        """Exercises have only so many answers, so honest people coincide. This is by how much."""
        closest = [0] * len(self.phrases)
        for two, count in shared.items():
            for each in two:
                closest[each] = max(closest[each], count)
        return median_low(closest) if len(closest) >= 2 * FEW[0] else 0

    def _by_cells(self) -> Iterator[tuple[Two, float]]:
        size = len(self.cells)
        writers = Counter(cell for cells in self.cells for cell in cells)
        runs = [
            np.array(
                [hash(tuple(cells[at : at + RUN])) for at in range(len(cells) - RUN + 1)], np.int64
            )
            for cells in self.cells
        ]
        for two in {two for circle in _circles(runs) for two in combinations(circle, 2)}:
            fewer, more = sorted((set(self.cells[each]) for each in two), key=len)
            same = fewer & more
            chance = math.prod((writers[cell] - 1) / (size - 1) for cell in same)
            ways = math.comb(size, 2) * math.comb(len(fewer), len(same))
            if chance < BY_CHANCE / ways and (share := len(same) / len(fewer)) >= LEAST_SHARE:
                yield two, share


def _circles(holdings: Sequence[np.ndarray]) -> Counter[tuple[int, ...]]:
    """For each small circle of submissions, how many things they hold and nobody else does."""
    circles = Counter[tuple[int, ...]]()
    if (size := len(holdings)) > 1:
        things = np.concatenate(holdings)
        order = np.argsort(things, kind="stable")
        holders = np.repeat(np.arange(size, dtype=np.int32), list(map(len, holdings)))[order]
        _, starts, counts = np.unique(things[order], return_index=True, return_counts=True)
        is_rare = counts <= np.clip(size // 10, *FEW)
        spans = zip(starts[is_rare], (starts + counts)[is_rare], strict=True)
        circles.update(tuple(holders[start:end].tolist()) for start, end in spans)
    return circles


def shared_lines(cells: Iterable[str], phrases: set[int]) -> list[Line]:
    """The cells that hold any of the phrases, a blank line apart."""
    lines: list[Line] = []
    for code in cells:
        spans = [span for phrase, span in _phrases(code) if phrase in phrases]
        if marked := {number for span in spans for number in span}:
            lines += [(text, at in marked) for at, text in enumerate(code.split("\n"))]
            lines.append(("", False))
    return lines[:-1][:SHOWN_LINES]


@lru_cache(maxsize=256)  # most cells are the lesson's own, and the same for everyone
def _phrases(code: str) -> Sequence[tuple[int, range]]:
    """Each phrase's number, and the lines that it covers."""
    found = tokens(code)
    runs = (found[at : at + size] for size in LENGTHS for at in range(len(found) - size + 1))
    return [(hash(shape(run)), range(run[0].line, run[-1].line + 1)) for run in runs]
