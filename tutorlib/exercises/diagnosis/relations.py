"""How an answer's numbers relate to the right ones, where the same holds on every input."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

import numpy as np

from tutorlib.exercises.compare import agreement, problem
from tutorlib.exercises.diagnosis.case import Case, is_numeric, parts
from tutorlib.exercises.running import Question
from tutorlib.exercises.saying import Saying, saying
from tutorlib.exercises.values import Data, to_array
from tutorlib.language import phrase, tr

Change = Callable[[np.ndarray], np.ndarray]
Finding = Callable[..., str]  # a clause, which waits for its subject: `yours`

NEAR = 0.01
VARIED = 3  # how many different values it takes to show a rule
_CHANGES: dict[str, Change] = {
    phrase("{yours} are the right ones with every sign the wrong way round"): np.negative,
    phrase("{yours} are the right ones with every minus sign dropped"): np.abs,
    phrase("{yours} are the right ones with every negative turned into 0"): partial(np.maximum, 0),
    phrase("{yours} are the right ones with the fractions cut off"): np.trunc,
    phrase("{yours} are the right ones rounded down"): np.floor,
    phrase("{yours} are the right ones rounded up"): np.ceil,
    phrase("{yours} are the right ones rounded to whole numbers"): np.round,
    phrase("{yours} are the squares of the right ones"): np.square,
    phrase("{yours} are the square roots of the right ones"): np.sqrt,
    phrase("{yours} are the right ones turned upside down, 1 ÷ each"): lambda want: 1 / want,
    phrase("{yours} are the right ones with the axes in the opposite order"): np.transpose,
    phrase("{yours} are the right ones in reverse order"): lambda want: np.atleast_1d(want)[::-1],
    phrase("{yours} are the right ones sorted"): lambda want: np.sort(np.atleast_1d(want)),
    phrase("{yours} are the right ones added up into one"): np.sum,
    phrase("{yours} are the right ones averaged into one"): np.mean,
}
_BY_A_SIZE: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    phrase("{yours} are the right ones multiplied by {size}"): np.multiply,
    phrase("{yours} are the right ones divided by {size}"): np.divide,
    phrase("{yours} are the right ones divided by {size}, with the fractions cut off"): (
        lambda want, size: np.trunc(want / size)
    ),
}


def _finding(message: str, **values: object) -> Finding:
    return partial(tr, message, **values)  # type: ignore[arg-type]


def relation(question: Question, cases: Sequence[Case], shown: Case) -> str | None:
    if any("value" not in case.result for case in cases):
        return None
    values = [parts(case.result) for case in cases]
    wanted = [parts(case.trial["expected"]) for case in cases]
    if len(cases) > 2 and values.count(values[0]) == len(cases) > wanted.count(wanted[0]):
        return tr("It gives the same result for every input.")
    if not (arrays := _lined_up(question, cases, shown)):
        return None
    with np.errstate(all="ignore"):
        found = _an_input(question, cases, arrays) or next(_fitting(question, arrays, cases), None)
    if not found:
        return None
    yours = (
        tr("your numbers") if len(values[0]) == 1 else tr("your numbers in the first wrong part")
    )
    return tr("On every input tried, {finding}.", finding=found(yours=yours))


def _lined_up(
    question: Question, cases: Sequence[Case], shown: Case
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The first wrong part of `shown` in every case, right one first, if it is always numbers."""
    differing = (
        n for n, want, got in shown.pairs() if problem(question, {"value": want}, {"value": got})
    )
    place = next(differing, None)
    pairs = [(want, got) for case in cases for n, want, got in case.pairs() if n == place]
    if len(pairs) < max(2, len(cases)) or not all(map(is_numeric, sum(pairs, ()))):
        return []
    return [(to_array(want).astype(float), to_array(got).astype(float)) for want, got in pairs]


def _equal(question: Question, want: np.ndarray, got: np.ndarray) -> bool:
    return want.shape == got.shape and bool(agreement(question, want, got).all())


def _an_input(
    question: Question, cases: Sequence[Case], arrays: Sequence[tuple[np.ndarray, np.ndarray]]
) -> Finding | None:
    if all(_equal(question, *pair) for pair in arrays):
        return _finding(phrase("{yours} are right"))
    for name in cases[0].inputs:
        given = [case.inputs.get(name, {}) for case in cases]
        if all(map(is_numeric, given)) and all(
            _equal(question, to_array(data).astype(float), got)
            for data, (_, got) in zip(given, arrays, strict=True)
        ):
            return _finding(
                phrase("{yours} are those that `{name}` came with, unchanged"), name=name
            )
    return None


def _fitting(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]], cases: Sequence[Case]
) -> Iterator[Finding]:
    if len({got.tobytes() for _, got in arrays}) < VARIED:
        return
    if all(_equal(question, want.ravel(), got.ravel()) for want, got in arrays):
        yield _finding(
            phrase("{yours} are right and in the right order, and only the shape differs")
        )
    changes = {_finding(message): change for message, change in _CHANGES.items()}
    for finding, change in (changes | _scalings(arrays)).items():
        if all(_equal(question, np.asarray(change(want)), got) for want, got in arrays):
            yield finding
    yield from _scaled_by_a_size(question, arrays, cases)
    if all(_equal(question, np.sort(want, None), np.sort(got, None)) for want, got in arrays):
        yield _finding(phrase("{yours} are the right ones in other places"))
    if any(want.shape != got.shape for want, got in arrays):
        return
    wanted, yours = (np.concatenate(side, axis=None) for side in zip(*arrays, strict=True))
    yield from _held_back(question, wanted, yours)
    has_fractions = (wanted % 1).any() or (yours % 1).any()
    if has_fractions and np.allclose(yours, wanted, NEAR, NEAR):
        yield _finding(
            phrase(
                "{yours} are very near the right ones, as if something were rounded or had a tiny "
                "amount added"
            )
        )
    yield from _moved_along(question, arrays)
    yield from _line_by_line(question, arrays)


def _moved_along(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]]
) -> Iterator[Finding]:
    """As when positions are counted from 1, or a slice starts one place off."""
    for axis in range(min(want.ndim for want, _ in arrays)):
        lines = [(want.swapaxes(0, axis), got.swapaxes(0, axis)) for want, got in arrays]
        early = [(want[1:], got[:-1]) for want, got in lines]
        late = [(want[:-1], got[1:]) for want, got in lines]
        for message, overlaps in (
            (
                phrase("{yours} are the right ones, but one place too early along axis {axis}"),
                early,
            ),
            (phrase("{yours} are the right ones, but one place too late along axis {axis}"), late),
        ):
            telling = sum(len(np.unique(want)) >= VARIED for want, _ in overlaps)
            if telling >= VARIED and all(_equal(question, *pair) for pair in overlaps):
                yield _finding(message, axis=axis)


def _line_by_line(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]]
) -> Iterator[Finding]:
    """As when the wrong amount is taken away, or divided by, and the rest is right."""
    if not all(want.size for want, _ in arrays):
        return
    groupings: dict[tuple[str, str], Change] = {
        (
            phrase("{yours} are all off by the same amount, which depends on the input"),
            phrase("{yours} are the right ones times one factor, which depends on the input"),
        ): lambda array: array.reshape(1, -1)
    }
    if all(want.ndim == 2 for want, _ in arrays):
        groupings[
            phrase("{yours} are off by one amount in each row"),
            phrase("{yours} are the right ones times one factor for each row"),
        ] = np.asarray
        groupings[
            phrase("{yours} are off by one amount in each column"),
            phrase("{yours} are the right ones times one factor for each column"),
        ] = np.transpose
    for (added, scaled), as_rows in groupings.items():
        tables = [(as_rows(want), as_rows(got)) for want, got in arrays]
        telling = sum(
            any(
                min(len(np.unique(right)), len(np.unique(yours))) >= VARIED
                and not _equal(question, right, yours)
                for right, yours in zip(want, got, strict=True)
            )
            for want, got in tables
        )
        if telling < VARIED:
            continue
        if all(_equal(question, want + (got - want)[:, :1], got) for want, got in tables):
            yield _finding(added)
        if all(_equal(question, want * _best_factors(want, got), got) for want, got in tables):
            yield _finding(scaled)


def _best_factors(want: np.ndarray, got: np.ndarray) -> np.ndarray:
    return np.asarray(np.nan_to_num((want * got).sum(axis=1) / (want**2).sum(axis=1)))[:, None]


def _held_back(question: Question, wanted: np.ndarray, yours: np.ndarray) -> Iterator[Finding]:
    """A limit that the numbers never pass, as when a filler or a starting value wins."""
    if len(np.unique(yours)) < VARIED:
        return
    if _equal(question, np.maximum(wanted, yours.min()), yours):
        message = phrase("{yours} are the right ones, except that they never go below {limit:.7g}")
        yield _finding(message, limit=yours.min())
    if _equal(question, np.minimum(wanted, yours.max()), yours):
        message = phrase("{yours} are the right ones, except that they never go above {limit:.7g}")
        yield _finding(message, limit=yours.max())


def _scalings(arrays: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[Finding, Change]:
    """The factor and the difference that would explain the largest right number."""
    fitting = [(want, got) for want, got in arrays if want.shape == got.shape and want.any()]
    if not fitting:
        return {}
    want, got = fitting[0]
    right, yours = want.flat[np.abs(want).argmax()], got.flat[np.abs(want).argmax()]
    if not (np.isfinite(right) and np.isfinite(yours)):
        return {}
    gap, factor = yours - right, yours / right
    if gap > 0:
        added = _finding(phrase("{yours} are too high by {gap:.5g}"), gap=gap)
    else:
        added = _finding(phrase("{yours} are too low by {gap:.5g}"), gap=abs(gap))
    scaled = _finding(phrase("{yours} are {factor:.5g} times the right ones"), factor=factor)
    return {added: lambda want: want + gap, scaled: lambda want: want * factor}


def _scaled_by_a_size(
    question: Question, arrays: Sequence[tuple[np.ndarray, np.ndarray]], cases: Sequence[Case]
) -> Iterator[Finding]:
    """As when a sum stands in for a mean, or a factor is left out."""
    factors = [dict(_factors(case.inputs)) for case in cases]
    for label in factors[0]:
        for message, change in _BY_A_SIZE.items():
            if all(
                label in each and _equal(question, change(want, each[label]), got)
                for each, (want, got) in zip(factors, arrays, strict=True)
            ):
                yield _finding(message, size=label.said)
    for over, under in permutations(factors[0], 2):
        if all(
            {over, under} <= each.keys() and _equal(question, want * each[over] / each[under], got)
            for each, (want, got) in zip(factors, arrays, strict=True)
        ):
            message = phrase(
                "{yours} are the right ones multiplied by {over}, and divided by {under}"
            )
            yield _finding(message, over=over.said, under=under.said)


def _factors(inputs: dict[str, Data]) -> Iterator[tuple[Saying, float]]:
    for name, data in inputs.items():
        if data.get("shape") == [] and is_numeric(data):
            yield saying(phrase("`{argument}`"), argument=name), float(data["values"][0])
        for axis, length in enumerate(data.get("shape", ())):
            message = phrase("the length of axis {axis} of `{name}`")
            yield saying(message, axis=axis, name=name), length
