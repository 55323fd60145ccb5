"""What sets the inputs that an answer fails on apart from those that it gets right."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tutorlib.exercises.diagnosis.case import Case
from tutorlib.exercises.values import Data, leaves

Fact = tuple[int, str]  # the lower its rank, the more it would explain

# Any two inputs have something in common. A pattern is told only if chance would seldom make it.
CHANCE = 0.002
LEAST_FAILURES = 3


def pattern(cases: Sequence[Case]) -> str | None:
    right = [case.inputs for case in cases if not case.problem]
    wrong = [case.inputs for case in cases if case.problem]
    if not right:
        return None
    count = f"It was right on {len(right)} of the {len(cases)} inputs tried"
    if len(wrong) < LEAST_FAILURES or 1 / math.comb(len(cases), len(wrong)) > CHANCE:
        return f"{count}."
    passed, failed = ([set(_facts(inputs)) for inputs in side] for side in (right, wrong))
    if only_passed := set.intersection(*passed) - set.union(*failed):
        return f"{count}: just those in which {min(only_passed)[1]}."
    if limit := next(_limits(right, wrong), None):
        return f"{count}: just those in which {limit}."
    # Of what all the failures share, the fact that is rarest among the others.
    shared = {fact: sum(fact in each for each in passed) for fact in set.intersection(*failed)}
    if best := min(sorted(shared), key=shared.__getitem__, default=None):
        ways = math.comb(shared[best] + len(wrong), len(wrong))
        if ways / math.comb(len(cases), len(wrong)) <= CHANCE:
            return f"{count}. In all of the others, {best[1]}."
    return f"{count}."


def _limits(right: list[dict[str, Data]], wrong: list[dict[str, Data]]) -> Iterator[str]:
    """Each amount that is smaller in every right input than in any wrong one, or larger."""
    passed, failed = ([dict(_amounts(inputs)) for inputs in side] for side in (right, wrong))
    for name in passed[0]:
        if all(name in amounts for amounts in passed + failed):
            good, bad = ([amounts[name] for amounts in side] for side in (passed, failed))
            if max(good) < min(bad):
                yield f"{name} is {max(good):g} or less"
            elif min(good) > max(bad):
                yield f"{name} is {min(good):g} or more"


def _amounts(inputs: dict[str, Data]) -> Iterator[tuple[str, float]]:
    for name, data in inputs.items():
        yield from ((f"the number of entries {axis}", length) for axis, length in _axes(name, data))
        if (values := _numbers(data)).size and not _axes(name, data):
            yield f"`{name}`", values[0]
        elif values.size:
            yield f"the largest number in `{name}`", values.max()
            yield f"the smallest number in `{name}`", values.min()


def _facts(inputs: dict[str, Data]) -> Iterator[Fact]:
    for name, data in inputs.items():
        axes, values = _axes(name, data), _numbers(data)
        yield from ((1, f"the number of entries {axis} is {length}") for axis, length in axes)
        if "shape" in data and data["kind"] != "number":
            yield 3, f"`{name}` has rank {len(axes)}"
        if len(axes) == 2 and axes[0][1] == axes[1][1]:
            yield 2, f"`{name}` is square"
        if values.size and not axes:
            yield 1, f"`{name}` is {values[0]:g}"
        facts = {
            "a negative number": (values < 0).any(),
            "a zero": bool(axes) and (values == 0).any(),
            "a number with a fraction": (values[np.isfinite(values)] % 1 != 0).any(),
            "some value more than once": len(np.unique(values)) < len(values),
        }
        verb = "holds" if axes else "is"
        yield from ((4, f"`{name}` {verb} {fact}") for fact, holds in facts.items() if holds)


def _axes(name: str, data: Data) -> list[tuple[str, int]]:
    shape = data.get("shape", [len(data["items"])] if "items" in data else [])
    if len(shape) == 1:
        return [(f"in `{name}`", shape[0])]
    return [(f"along axis {axis} of `{name}`", length) for axis, length in enumerate(shape)]


def _numbers(data: Data) -> np.ndarray:
    parts = [part for part in leaves(data) if part.get("dtype", "").startswith(("float", "int"))]
    return np.array([value for part in parts for value in part["values"]])
