"""What an answer's wrong numbers have in common, when no one rule gives all of its numbers."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutorlib.exercises.compare import agreement
from tutorlib.exercises.diagnosis.case import Case, is_numeric
from tutorlib.exercises.running import Question
from tutorlib.exercises.saying import Saying, saying
from tutorlib.exercises.values import to_array
from tutorlib.language import phrase, sentences, tr

Places = Iterator[tuple[str, np.ndarray]]  # each with its message, not yet filled in

LEAST_INPUTS = 3  # with a wrong number
LEAST_FOR_A_SIDE = 6  # fewer could easily all be too high, or too low, by chance
LEAST_FOR_A_RANGE = 12  # fewer say little about what a right number can be
CHANCE = 1e-4  # strict, as many kinds of place are tried, and neighbours go wrong together


class Attempt(NamedTuple):
    """The numbers of one trial."""

    inputs: dict[str, np.ndarray]
    want: np.ndarray
    got: np.ndarray
    is_wrong: np.ndarray


def misses(question: Question, cases: Sequence[Case]) -> str | None:
    """Where the wrong numbers are, and in what way they are wrong."""
    attempts = [attempt for case in cases if (attempt := _attempt(question, case))]
    failed = [attempt for attempt in attempts if attempt.is_wrong.any()]
    if len(attempts) < len(cases) or len(failed) < LEAST_INPUTS:
        return None
    want = np.concatenate([attempt.want[attempt.is_wrong] for attempt in failed])
    got = np.concatenate([attempt.got[attempt.is_wrong] for attempt in failed])
    if cases[0].trial["expected"]["value"].get("dtype") == "bool":
        how = _one_sided(want, got, len(failed))
    else:
        ways = chain(_alike(want, got), _out_of_range(attempts), _side(want, got, len(failed)))
        with np.errstate(all="ignore"):
            how = next(ways, None)
    return sentences(_where(failed), how) or None


def _attempt(question: Question, case: Case) -> Attempt | None:
    """Only for one array of the right shape. Of several, no sentence would say which is meant."""
    pairs = list(case.pairs())
    if len(pairs) != 1 or not all(map(is_numeric, pairs[0][1:])):
        return None
    want, got = map(to_array, pairs[0][1:])
    if want.shape != got.shape or (want.dtype == bool) != (got.dtype == bool):
        return None
    inputs = {name: to_array(data) for name, data in case.inputs.items() if is_numeric(data)}
    return Attempt(inputs, want.astype(float), got.astype(float), ~agreement(question, want, got))


def _one_sided(want: np.ndarray, got: np.ndarray, inputs: int) -> str | None:
    if inputs < LEAST_FOR_A_SIDE or set(got) not in ({0}, {1}):
        return None
    return tr(
        "Every miss was a `{yours}` that should be `{right}`, never the reverse.",
        yours=bool(got[0]),
        right=bool(want[0]),
    )


def _alike(want: np.ndarray, got: np.ndarray) -> Iterator[str]:
    if len(np.unique(want)) < 2 or not np.isfinite([want, got]).all():
        return
    if (got == got[0]).all():
        yield tr("Wherever it was wrong, it gave `{value:.7g}`.", value=got[0])
    gap = got[0] - want[0]
    if np.allclose(got - want, gap, rtol=1e-4, atol=0):
        if gap > 0:
            yield tr("Wherever it was wrong, it was too high by {gap:.5g}.", gap=gap)
        else:
            yield tr("Wherever it was wrong, it was too low by {gap:.5g}.", gap=-gap)
    if (got == -want).all():
        yield tr("Wherever it was wrong, only the sign was wrong.")


def _out_of_range(attempts: Sequence[Attempt]) -> Iterator[str]:
    """Something that is true of every right number, and not of the answer's."""
    want = np.concatenate([attempt.want for attempt in attempts], axis=None)
    got = np.concatenate([attempt.got for attempt in attempts], axis=None)
    if len(attempts) < LEAST_FOR_A_RANGE or not np.isfinite(want).all():
        return
    wrong = got[np.concatenate([attempt.is_wrong for attempt in attempts], axis=None)]
    if want.min() >= 0 > wrong.min():
        yield tr("It gave negative numbers, but no right number was negative.")
    if want.min() >= 0 and want.max() <= 1 < wrong.max():
        yield tr("It gave numbers above 1, but every right number was from 0 to 1.")
    if want.min() < 0 <= got.min() and (want < 0).sum() >= LEAST_FOR_A_SIDE:
        yield tr("It never gave a negative number, though some of the right ones are negative.")
    if len(np.unique(want)) < LEAST_FOR_A_RANGE:
        return
    for name in attempts[0].inputs:
        if all(_all_among(each.want, each.inputs.get(name, [])) for each in attempts) and any(
            not _all_among(each.got[each.is_wrong], each.inputs[name]) for each in attempts
        ):
            yield tr(
                "Every right number was one of those in `{name}`. Some of yours were not.",
                name=name,
            )


def _all_among(numbers: ArrayLike, given: ArrayLike) -> bool:
    return bool(np.isin(np.asarray(numbers, np.float32), np.asarray(given, np.float32)).all())


def _side(want: np.ndarray, got: np.ndarray, inputs: int) -> Iterator[str]:
    if inputs < LEAST_FOR_A_SIDE:
        return
    if (got > want).all():
        yield tr("Wherever it was wrong, it was too high, never too low.")
    if (got < want).all():
        yield tr("Wherever it was wrong, it was too low, never too high.")


def _where(failed: Sequence[Attempt]) -> str | None:
    """The kind of place that holds all the misses, if scattered misses would seldom fit in it."""
    kinds = [dict(_places(attempt)) for attempt in failed]
    chances = {}
    for sentence in kinds[0]:
        if any(sentence not in kind for kind in kinds):
            continue
        masks = [(kind[sentence], each.is_wrong) for kind, each in zip(kinds, failed, strict=True)]
        if any((is_wrong & ~mask).any() for mask, is_wrong in masks):
            continue
        if sum(not mask.all() for mask, _ in masks) >= LEAST_INPUTS:
            chances[sentence] = math.prod(mask.mean() ** wrong.sum() for mask, wrong in masks)
    best = min(chances, key=chances.__getitem__, default=None)
    return best.said if best and chances[best] <= CHANCE else None


def _places(attempt: Attempt) -> Iterator[tuple[Saying, np.ndarray]]:
    """Kinds of place in a result: each as a sentence, and a mask."""
    want = attempt.want
    for name, given in attempt.inputs.items():
        if given.shape == want.shape:
            yield from _filled_in(_elements(given), name=name)
        elif given.ndim == 2 and given.shape[:1] == want.shape:
            yield from _filled_in(_rows(given), name=name)
    yield from _filled_in(_right_numbers(want))
    for axis, at in enumerate(np.indices(want.shape)):
        yield from _filled_in(_ends(at, last=want.shape[axis] - 1), axis=axis)


def _filled_in(places: Places, **values: object) -> Iterator[tuple[Saying, np.ndarray]]:
    return ((saying(message, **values), mask) for message, mask in places)


def _elements(given: np.ndarray) -> Places:
    yield phrase("It was wrong only where `{name}` has a `nan`."), np.isnan(given)
    yield phrase("It was wrong only where `{name}` is negative."), given < 0
    if given.dtype != bool:
        yield phrase("It was wrong only where `{name}` is 0."), given == 0


def _right_numbers(want: np.ndarray) -> Places:
    yield phrase("It was wrong only where the right number is negative."), want < 0
    if want.max() > 1:
        yield phrase("It was wrong only where the right number is 0."), want == 0
        yield phrase("It was wrong only where the right number is above 1."), want > 1


def _ends(at: Any, last: int) -> Places:
    yield phrase("It was wrong only at the first position along axis {axis}."), at == 0
    yield phrase("It was wrong only at the last position along axis {axis}."), at == last
    yield phrase("It was always right at the first position along axis {axis}."), at != 0
    yield phrase("It was always right at the last position along axis {axis}."), at != last


def _rows(table: np.ndarray) -> Places:
    """Kinds of row in an input, where the result has one number for each row."""

    def holding(mask: np.ndarray, least: int = 1) -> np.ndarray:
        return np.asarray(mask.sum(axis=1) >= least)

    if table.dtype == bool:
        yield phrase("It was wrong only for rows of `{name}` that hold a `False`."), holding(~table)
    elif table.size:
        negative = holding(table < 0)
        tied = holding(table == table.max(axis=1, keepdims=True), 2)
        yield (
            phrase("It was wrong only for rows of `{name}` that hold a zero."),
            holding(table == 0),
        )
        yield phrase("It was wrong only for rows of `{name}` with a negative number."), negative
        yield phrase("It was wrong only for rows of `{name}` with a tie for largest."), tied
