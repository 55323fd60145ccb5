"""Sums written out in a caption. The sign between the two sides must be true as it is printed."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from tutorlib.language import tr
from tutorlib.views import draw
from tutorlib.views.draw.numerals import DIGITS, element, plain

EQUALS, NEARLY, BECOMES = "=", "≈", "→"
_MOST_CHECKED = 256  # floats in one sum; a longer one is only ever said to be near its result
_BY_HAND: dict[str, Any] = {
    "sum": sum,
    "mean": lambda terms: Fraction(sum(terms), len(terms)),
    "prod": lambda terms: _product(terms),
    "min": min,
    "max": max,
}


def _product(terms: Sequence[Any]) -> Any:
    if 0 in terms:
        return 0
    is_vast = sum(math.log2(abs(term)) for term in terms) > 2000  # too slow, and fits no dtype
    return math.inf if is_vast else math.prod(terms)


def relation(reduction: str, terms: Any, result: Any, digits: int = DIGITS) -> tuple[str, str]:
    """The sign to write between some terms and the engine's result, and any reason for it."""
    terms, result = np.asarray(terms), element(result)
    if isinstance(plain(result), int):
        by_hand = _BY_HAND[reduction](terms.tolist())
        if by_hand == int(result):
            return EQUALS, ""
        if abs(by_hand - int(result)) < 1:
            return BECOMES, tr("integers drop the fraction")
        return BECOMES, tr("`{dtype}` wraps round", dtype=result.dtype)
    if not np.isfinite(terms).all():
        return BECOMES, ""
    if not np.isfinite(result):
        return BECOMES, tr("`{dtype}` overflows", dtype=result.dtype)
    if len(terms) > _MOST_CHECKED:
        return NEARLY, ""
    *printed, total = (Fraction(draw.number(each, digits)) for each in (*terms, result))
    by_hand = _BY_HAND[reduction](printed)
    if by_hand == total:
        return EQUALS, ""
    if abs(by_hand - total) <= abs(total) / 10:
        return NEARLY, ""
    return BECOMES, tr("the numbers are rounded")


def because(claim: str, *reasons: str) -> str:
    """A sentence that makes the claim, with these reasons if there are any."""
    if given := dict.fromkeys(filter(None, reasons)):
        return tr(
            "{claim}, as {reasons}.",
            claim=claim,
            reasons=tr(" and ", context="between reasons").join(given),
        )
    return tr("{claim}.", claim=claim)
