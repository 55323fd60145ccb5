"""Pairs of submissions that share unusual code. They are for a person to judge, and change no mark.

A phrase is a run of tokens, by its shape. It is unusual if the course does not contain it and few
submissions do. Only unusual phrases bring two submissions together, and each brings a bounded
number, so the work grows in step with the class.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from statistics import median_low

import numpy as np

from tutorlib.classroom.shapes import shape, tokens

LENGTHS = (12, 36)  # tokens: in a large class, every short phrase is written by many
LEAST_SHARED = 30  # phrases: about three lines of code
BEYOND_CHANCE = 2  # times what a typical student shares with whoever is most like them
LEAST_SHARE = 0.5  # of the unusual phrases of whichever submission has fewer
FEW = (3, 20)  # submissions: a tenth of the class, within these bounds
SHOWN_LINES = 200

Line = tuple[str, bool]  # its text, and whether it is shared


@dataclass
class Pair:
    first: int  # the submissions, in the order that they were added
    second: int
    share: float
    phrases: set[int]


class Comparison:
    """One lesson's submissions. Only a number for each phrase is kept, and none of their code."""

    def __init__(self, provided: Iterable[str]) -> None:
        self.provided = _phrases_in(provided)
        self.submissions: list[np.ndarray] = []

    def add(self, cells: Iterable[str]) -> None:
        self.submissions.append(np.fromiter(_phrases_in(cells) - self.provided, np.int64))

    def pairs(self) -> list[Pair]:
        """The most alike come first."""
        circles: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for phrase, writers in self._unusual():
            circles[writers].append(phrase)
        unusual, shared = Counter[int](), Counter[tuple[int, int]]()
        for writers, phrases in circles.items():
            unusual.update(dict.fromkeys(writers, len(phrases)))
            shared.update(dict.fromkeys(combinations(writers, 2), len(phrases)))
        rare = {phrase for writers, them in circles.items() if writers[1:] for phrase in them}
        enough = max(LEAST_SHARED, BEYOND_CHANCE * self._typical(shared))
        pairs = []
        for (first, second), count in shared.items():
            share = count / min(unusual[first], unusual[second])
            if count >= enough and share >= LEAST_SHARE:
                both = np.intersect1d(self.submissions[first], self.submissions[second])
                pairs.append(Pair(first, second, share, rare.intersection(both.tolist())))
        return sorted(pairs, key=lambda it: (-it.share * len(it.phrases), it.first, it.second))

    def _typical(self, shared: Counter[tuple[int, int]]) -> int:
        """Short exercises have few answers, so honest people coincide. This is by how much."""
        closest = [0] * len(self.submissions)
        for pair, count in shared.items():
            for each in pair:
                closest[each] = max(closest[each], count)
        return median_low(closest) if len(closest) >= 2 * FEW[0] else 0

    def _unusual(self) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Each unusual phrase, with the submissions that hold it."""
        size = len(self.submissions)
        if size < 2:
            return
        few = np.clip(size // 10, *FEW)
        phrases = np.concatenate(self.submissions)
        writers = np.repeat(np.arange(size, dtype=np.int32), list(map(len, self.submissions)))
        order = np.argsort(phrases, kind="stable")
        phrases, writers = phrases[order], writers[order]
        for phrase, start, count in zip(
            *np.unique(phrases, return_index=True, return_counts=True), strict=True
        ):
            if count <= few:
                yield int(phrase), tuple(writers[start : start + count].tolist())


def shared_lines(cells: Iterable[str], phrases: set[int]) -> list[Line]:
    """The cells that hold any of the phrases, a blank line apart."""
    lines: list[Line] = []
    for code in cells:
        spans = [span for phrase, span in _phrases(code) if phrase in phrases]
        if marked := {number for span in spans for number in span}:
            lines += [(text, at in marked) for at, text in enumerate(code.split("\n"))]
            lines.append(("", False))
    return lines[:-1][:SHOWN_LINES]


def _phrases_in(cells: Iterable[str]) -> set[int]:
    return {phrase for code in cells for phrase, _ in _phrases(code)}


@lru_cache(maxsize=512)  # most cells are the lesson's own, and the same for everyone
def _phrases(code: str) -> Sequence[tuple[int, range]]:
    """Each phrase's number, and the lines that it covers."""
    found = tokens(code)
    runs = (found[at : at + size] for size in LENGTHS for at in range(len(found) - size + 1))
    return [(hash(shape(run)), range(run[0].line, run[-1].line + 1)) for run in runs]
