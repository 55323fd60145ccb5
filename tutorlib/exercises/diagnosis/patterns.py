"""What sets the inputs that an answer fails on apart from those that it gets right."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from tutorlib.exercises.diagnosis.case import Case
from tutorlib.exercises.values import Data, leaves

Fact = tuple[int, str]  # whether it is an edge or some particular value, and its words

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
    count = f"It was right on {len(right)} of the {len(cases)} inputs tried"
    arrangements = math.comb(len(cases), len(wrong))
    if 1 / arrangements > CHANCE:
        return f"{count}."
    passed, failed = ([set(_facts(inputs)) for inputs in side] for side in (right, wrong))
    # For each edge that all the failures are at, how many of the others are at it too.
    edges = sorted(words for kind, words in set.intersection(*failed) if kind == _EDGE)
    also = {words: sum((_EDGE, words) in facts for facts in passed) for words in edges}
    edge = min(edges, key=also.__getitem__, default=None)
    if edge and not also[edge]:
        return f"{count}. In all of the others, {edge}."
    if len(wrong) < LEAST_FAILURES:
        return f"{count}."
    if only_passed := set.intersection(*passed) - set.union(*failed):
        return f"{count}: just those in which {max(sorted(only_passed), key=itemgetter(0))[1]}."
    if limit := next(_limits(right, wrong), None):
        return f"{count}: just those in which {limit}."
    if edge and math.comb(also[edge] + len(wrong), len(wrong)) / arrangements <= CHANCE / 2:
        return f"{count}. In all of the others, {edge}."
    return f"{count}."


def _limits(right: list[dict[str, Data]], wrong: list[dict[str, Data]]) -> Iterator[str]:
    """Each amount that is smaller in every right input than in any wrong one."""
    passed, failed = ([dict(_amounts(inputs)) for inputs in side] for side in (right, wrong))
    for name in passed[0]:
        if all(name in amounts for amounts in passed + failed):
            good, bad = ([amounts[name] for amounts in side] for side in (passed, failed))
            if max(good) < min(bad):
                yield f"{name} is below {min(bad):g}"


def _amounts(inputs: dict[str, Data]) -> Iterator[tuple[str, float]]:
    for name, data in inputs.items():
        axes, values = _axes(name, data), _numbers(data)
        yield f"the rank of `{name}`", len(axes)
        yield from ((f"the number of entries {axis}", length) for axis, length in axes)
        if values.size and not axes:
            yield f"`{name}`", values[0]
        elif values.size:  # among small numbers, any boundary would be a coincidence
            yield f"the largest number in `{name}`", max(values.max(), LARGE)


def _facts(inputs: dict[str, Data]) -> Iterator[Fact]:
    for name, data in inputs.items():
        axes, values = _axes(name, data), _numbers(data)
        for axis, length in axes:
            yield _EDGE if length <= 1 else _PARTICULAR, f"the number of entries {axis} is {length}"
        if "shape" in data and data["kind"] != "number":
            yield _RANK, f"`{name}` has rank {len(axes)}"
        if len(axes) == 2 and axes[0][1] == axes[1][1]:
            yield _EDGE, f"`{name}` is square"
        if values.size and not axes:
            yield _PARTICULAR, f"`{name}` is {values[0]:g}"
        _, counts = np.unique(values, return_counts=True, equal_nan=False)
        edges = {
            "a negative number": (values < 0).any(),
            "a zero": (values == 0).any(),
            "a number with a fraction": (values[np.isfinite(values)] % 1 != 0).any(),
            "some value more than once": (counts > 1).any(),
            "some value three times or more": (counts > 2).any(),
            "a `False`": data.get("dtype") == "bool" and not all(data["values"]),
            "a `nan`": np.isnan(values).any(),
        }
        verb = "holds" if axes else "is"
        yield from ((_EDGE, f"`{name}` {verb} {edge}") for edge, holds in edges.items() if holds)


def _axes(name: str, data: Data) -> list[tuple[str, int]]:
    shape = data.get("shape", [len(data["items"])] if "items" in data else [])
    if len(shape) == 1:
        return [(f"in `{name}`", shape[0])]
    return [(f"along axis {axis} of `{name}`", length) for axis, length in enumerate(shape)]


def _numbers(data: Data) -> np.ndarray:
    parts = [part for part in leaves(data) if part.get("dtype", "").startswith(("float", "int"))]
    return np.array([value for part in parts for value in part["values"]])
