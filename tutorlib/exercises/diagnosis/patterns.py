"""What sets the inputs that an answer fails on apart from those that it gets right."""

from collections.abc import Iterator, Sequence

import numpy as np

from tutorlib.exercises.diagnosis.case import Case
from tutorlib.exercises.values import Data, leaves

ENOUGH = 2  # inputs on each side


def pattern(cases: Sequence[Case]) -> str | None:
    failed = [set(_features(case.inputs)) for case in cases if case.problem]
    passed = [set(_features(case.inputs)) for case in cases if not case.problem]
    if not passed:
        return None
    count = f"It was right on {len(passed)} of the {len(cases)} inputs tried"
    if min(len(failed), len(passed)) >= ENOUGH:
        if only_passed := set.intersection(*passed) - set.union(*failed):
            return f"{count}: just those in which {min(only_passed)[1]}."
        # Of what all the failures share, the feature that is rarest among the others.
        shared = {f: sum(f in each for each in passed) for f in set.intersection(*failed)}
        best = min(sorted(shared), key=shared.__getitem__, default=None)
        if best and shared[best] <= len(passed) / 4:
            return f"{count}. In all of the others, {best[1]}."
    return f"{count}."


def _features(inputs: dict[str, Data]) -> Iterator[tuple[int, str]]:
    """Facts about an input, each with a rank: the lower, the more it would explain."""
    for name, data in inputs.items():
        shape = data.get("shape", [len(data["items"])] if "items" in data else [])
        if "shape" in data and data["kind"] != "number":
            yield 3, f"`{name}` has rank {len(shape)}"
        for axis, length in enumerate(shape):
            which = f"axis {axis} of `{name}`" if len(shape) > 1 else f"`{name}`"
            yield 1, f"{which} has length {length}"
            if length > 7:
                yield 5, f"{which} is longer than 7"
        if len(shape) == 2 and shape[0] == shape[1]:
            yield 2, f"`{name}` is square"
        parts = [
            part for part in leaves(data) if part.get("dtype", "").startswith(("float", "int"))
        ]
        values = np.array([value for part in parts for value in part["values"]])
        verb = "holds" if shape else "is"
        if not shape and values.size:
            yield 1, f"`{name}` is {values[0]:g}"
        facts = {
            "a negative number": (values < 0).any(),
            "a zero": bool(shape) and (values == 0).any(),
            "a number with a fraction": (values[np.isfinite(values)] % 1 != 0).any(),
            "some value more than once": len(np.unique(values)) < len(values),
        }
        yield from ((4, f"`{name}` {verb} {fact}") for fact, holds in facts.items() if holds)
