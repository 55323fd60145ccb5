"""How an answer's numbers relate to the right ones, where the same holds on every input."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tutorlib.exercises.compare import agreement, problem
from tutorlib.exercises.diagnosis.case import Case, parts
from tutorlib.exercises.running import Question
from tutorlib.exercises.values import Data, to_array

Change = Callable[[np.ndarray], np.ndarray]

NEAR = 0.01
_CHANGES: dict[str, Change] = {
    "the right ones with every sign the wrong way round": np.negative,
    "the right ones with every minus sign dropped": np.abs,
    "the right ones with every negative turned into 0": lambda want: np.maximum(want, 0),
    "the right ones with the fractions cut off": np.trunc,
    "the right ones rounded down": np.floor,
    "the right ones rounded up": np.ceil,
    "the right ones rounded to whole numbers": np.round,
    "the squares of the right ones": np.square,
    "the square roots of the right ones": np.sqrt,
    "the right ones turned upside down, 1 ÷ each": lambda want: 1 / want,
    "the right ones with the axes in the opposite order": np.transpose,
    "the right ones in reverse order": lambda want: np.atleast_1d(want)[::-1],
    "the right ones sorted": lambda want: np.sort(np.atleast_1d(want)),
}
_TOTALS: dict[str, Change] = {
    "the right ones added up into one": np.sum,
    "the right ones averaged into one": np.mean,
}


def relation(question: Question, cases: Sequence[Case], shown: Case) -> str | None:
    if any("value" not in case.result for case in cases):
        return None
    values = [parts(case.result) for case in cases]
    wanted = [parts(case.trial["expected"]) for case in cases]
    if len(cases) > 2 and values.count(values[0]) == len(cases) > wanted.count(wanted[0]):
        return "It gives the same result for every input."
    differing = (
        n for n, want, got in shown.pairs() if problem(question, {"value": want}, {"value": got})
    )
    if (place := next(differing, None)) is None:
        return None
    pairs = [(want, got) for case in cases for n, want, got in case.pairs() if n == place]
    if len(pairs) < max(2, len(cases)) or not all(map(_is_numeric, sum(pairs, ()))):
        return None
    arrays = [(to_array(want).astype(float), to_array(got).astype(float)) for want, got in pairs]
    with np.errstate(all="ignore"):
        words = _an_input(question, cases, arrays) or next(_fitting(question, arrays, cases), None)
    whose = "your numbers" if len(values[0]) == 1 else "your numbers in the first wrong part"
    return words and f"On every input tried, {whose} are {words}."


def _is_numeric(data: Data) -> bool:
    return data.get("dtype", "string").startswith(("float", "int", "uint", "bool"))


def _equal(question: Question, want: np.ndarray, got: np.ndarray) -> bool:
    return want.shape == got.shape and bool(agreement(question, want, got).all())


def _an_input(
    question: Question, cases: Sequence[Case], arrays: Sequence[tuple[np.ndarray, np.ndarray]]
) -> str | None:
    if all(_equal(question, *pair) for pair in arrays):
        return "right"
    for name in cases[0].inputs:
        given = [case.inputs.get(name, {}) for case in cases]
        if all(map(_is_numeric, given)) and all(
            _equal(question, to_array(data).astype(float), got)
            for data, (_, got) in zip(given, arrays, strict=True)
        ):
            return f"those that `{name}` came with, unchanged"
    return None


def _fitting(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]], cases: Sequence[Case]
) -> Iterator[str]:
    if len({got.tobytes() for _, got in arrays}) < 3:  # too few to show a rule
        return
    if all(_equal(question, want.ravel(), got.ravel()) for want, got in arrays):
        yield "right and in the right order, and only the shape differs"
    for words, change in (_CHANGES | _TOTALS | _scalings(arrays)).items():
        if all(_equal(question, np.asarray(change(want)), got) for want, got in arrays):
            yield words
    yield from _scaled_by_a_size(question, arrays, cases)
    if all(_equal(question, np.sort(want, None), np.sort(got, None)) for want, got in arrays):
        yield "the right ones in other places"
    if any(want.shape != got.shape for want, got in arrays):
        return
    wanted, yours = (np.concatenate(side, axis=None) for side in zip(*arrays, strict=True))
    yield from _held_back(question, wanted, yours)
    has_fractions = (wanted % 1).any() or (yours % 1).any()
    if has_fractions and np.allclose(yours, wanted, NEAR, NEAR):
        yield "very near the right ones, as if something were rounded or had a tiny amount added"


def _held_back(question: Question, wanted: np.ndarray, yours: np.ndarray) -> Iterator[str]:
    """A limit that the numbers never pass, as when a filler or a starting value wins."""
    if len(np.unique(yours)) < 3:
        return
    if _equal(question, np.maximum(wanted, yours.min()), yours):
        yield f"the right ones, except that they never go below {yours.min():.7g}"
    if _equal(question, np.minimum(wanted, yours.max()), yours):
        yield f"the right ones, except that they never go above {yours.max():.7g}"


def _scalings(arrays: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, Change]:
    """The factor and the difference that would explain the largest right number."""
    fitting = [(want, got) for want, got in arrays if want.shape == got.shape and want.any()]
    if not fitting:
        return {}
    want, got = fitting[0]
    right, yours = want.flat[np.abs(want).argmax()], got.flat[np.abs(want).argmax()]
    if not (np.isfinite(right) and np.isfinite(yours)):
        return {}
    side = "high" if yours > right else "low"
    return {
        f"too {side} by {abs(yours - right):.5g}": lambda want: want + (yours - right),
        f"{yours / right:.5g} times the right ones": lambda want: want * (yours / right),
    }


def _scaled_by_a_size(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]], cases: Sequence[Case]
) -> Iterator[str]:
    """As when a sum stands in for a mean, or a factor is left out."""
    factors = [dict(_factors(case.inputs)) for case in cases]
    for label in factors[0]:
        for verb, change in (("multiplied", np.multiply), ("divided", np.divide)):
            if all(
                label in each and _equal(question, change(want, each[label]), got)
                for each, (want, got) in zip(factors, arrays, strict=True)
            ):
                yield f"the right ones {verb} by {label}"


def _factors(inputs: dict[str, Data]) -> Iterator[tuple[str, float]]:
    for name, data in inputs.items():
        if data.get("shape") == [] and _is_numeric(data):
            yield f"`{name}`", float(data["values"][0])
        for axis, length in enumerate(data.get("shape", ())):
            yield f"the length of axis {axis} of `{name}`", length
