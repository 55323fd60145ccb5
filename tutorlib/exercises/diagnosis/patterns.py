"""What sets the inputs that an answer fails on apart from those that it gets right."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from tutorlib.exercises.diagnosis.case import Case
from tutorlib.exercises.saying import Saying, saying
from tutorlib.exercises.values import Data, leaves
from tutorlib.language import phrase, sentences, tr

Fact = tuple[int, Saying]  # whether it is an edge or some particular value, and its words

# Any few inputs have something in common. A pattern is told only if chance would seldom make it.
CHANCE = 0.004
LEAST_FAILURES = 3  # for all but an edge that no right input has
LARGE = 100
_EDGE, _PARTICULAR, _RANK = 1, 2, 3


def pattern(cases: Sequence[Case]) -> str | None:
    right = [case.inputs for case in cases if not case.problem]
    wrong = [case.inputs for case in cases if case.problem]
    if not right:
        return None
    count = tr(
        "It was right on {right} of the {tried} inputs tried.", right=len(right), tried=len(cases)
    )

    def just_those(fact: Saying) -> str:
        return tr(
            "It was right on {right} of the {tried} inputs tried: just those in which {fact}.",
            right=len(right),
            tried=len(cases),
            fact=fact.said,
        )

    def in_the_others(fact: Saying) -> str:
        return sentences(count, tr("In all of the others, {fact}.", fact=fact.said))

    arrangements = math.comb(len(cases), len(wrong))
    if 1 / arrangements > CHANCE:
        return count
    passed, failed = ([set(_facts(inputs)) for inputs in side] for side in (right, wrong))
    # For each edge that all the failures are at, how many of the others are at it too.
    edges = sorted(words for kind, words in set.intersection(*failed) if kind == _EDGE)
    also = {words: sum((_EDGE, words) in facts for facts in passed) for words in edges}
    edge = min(edges, key=also.__getitem__, default=None)
    if edge and not also[edge]:
        return in_the_others(edge)
    if len(wrong) < LEAST_FAILURES:
        return count
    if only_passed := set.intersection(*passed) - set.union(*failed):
        return just_those(max(sorted(only_passed), key=itemgetter(0))[1])
    if limit := next(_limits(right, wrong), None):
        return just_those(limit)
    if edge and math.comb(also[edge] + len(wrong), len(wrong)) / arrangements <= CHANCE / 2:
        return in_the_others(edge)
    return count


def _limits(right: list[dict[str, Data]], wrong: list[dict[str, Data]]) -> Iterator[Saying]:
    """Each amount that is smaller in every right input than in any wrong one."""
    passed, failed = ([dict(_amounts(inputs)) for inputs in side] for side in (right, wrong))
    for name in passed[0]:
        if all(name in amounts for amounts in passed + failed):
            good, bad = ([amounts[name] for amounts in side] for side in (passed, failed))
            if max(good) < min(bad):
                yield saying(phrase("{amount} is below {limit:g}"), amount=name, limit=min(bad))


def _amounts(inputs: dict[str, Data]) -> Iterator[tuple[Saying, float]]:
    for name, data in inputs.items():
        axes, values = _axes(name, data), _numbers(data)
        yield saying(phrase("the rank of `{name}`"), name=name), len(axes)
        yield from axes
        if values.size and not axes:
            yield saying(phrase("`{argument}`"), argument=name), values[0]
        elif values.size:  # among small numbers, any boundary would be a coincidence
            largest = saying(phrase("the largest number in `{name}`"), name=name)
            yield largest, max(values.max(), LARGE)


def _facts(inputs: dict[str, Data]) -> Iterator[Fact]:
    for name, data in inputs.items():
        axes, values = _axes(name, data), _numbers(data)
        for entries, length in axes:
            fact = saying(phrase("{entries} is {length}"), entries=entries, length=length)
            yield _EDGE if length <= 1 else _PARTICULAR, fact
        if "shape" in data and data["kind"] != "number":
            yield _RANK, saying(phrase("`{name}` has rank {rank}"), name=name, rank=len(axes))
        if len(axes) == 2 and axes[0][1] == axes[1][1]:
            yield _EDGE, saying(phrase("`{name}` is square"), name=name)
        if values.size and not axes:
            yield _PARTICULAR, saying(phrase("`{name}` is {value:g}"), name=name, value=values[0])
        _, counts = np.unique(values, return_counts=True, equal_nan=False)
        edges = {
            phrase("a negative number"): (values < 0).any(),
            phrase("a zero"): (values == 0).any(),
            phrase("a number with a fraction"): (values[np.isfinite(values)] % 1 != 0).any(),
            phrase("some value more than once"): (counts > 1).any(),
            phrase("some value three times or more"): (counts > 2).any(),
            phrase("a `False`"): data.get("dtype") == "bool" and not all(data["values"]),
            phrase("a `nan`"): np.isnan(values).any(),
        }
        has = phrase("`{name}` holds {edge}") if axes else phrase("`{name}` is {edge}")
        for edge in filter(edges.get, edges):
            yield _EDGE, saying(has, name=name, edge=saying(edge))


def _axes(name: str, data: Data) -> list[tuple[Saying, int]]:
    shape = data.get("shape", [len(data["items"])] if "items" in data else [])
    if len(shape) == 1:
        entries = phrase("the number of entries in `{name}`")
    else:
        entries = phrase("the number of entries along axis {axis} of `{name}`")
    return [(saying(entries, axis=axis, name=name), length) for axis, length in enumerate(shape)]


def _numbers(data: Data) -> np.ndarray:
    parts = [part for part in leaves(data) if part.get("dtype", "").startswith(("float", "int"))]
    return np.array([value for part in parts for value in part["values"]])
