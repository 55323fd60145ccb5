"""Answers that are stated and not run: predictions and choices."""

import hashlib
import re
import unicodedata
from typing import Any

import numpy as np

from tutorlib.exercises.running import Question
from tutorlib.exercises.values import Data, to_python
from tutorlib.language import phrase, tr

_NUMBERS = r"[-\d.,()\[\] ]+"
_QUOTED = phrase("the quotes make that a string. If you mean numbers, leave them off.")
_DTYPE = r"(u?int|b?float|complex)\d+|bool|string"
_WORDS_FOR_AN_ERROR = ("error", "报错", "出错", "错误")
_RUNS = {
    "rank": phrase("this code runs without an error. What rank does it give?"),
    "shape": phrase("this code runs without an error. What shape does it give?"),
    "dtype": phrase("this code runs without an error. What dtype does it give?"),
    "value": phrase("this code runs without an error. What value does it give?"),
}
_NOT_THAT = {
    "rank": phrase("that is not the rank this code gives."),
    "shape": phrase("that is not the shape this code gives."),
    "dtype": phrase("that is not the dtype this code gives."),
    "value": phrase("that is not the value this code gives."),
}


def _stated(question: Question, data: Data) -> Any:
    """A prediction or a choice, with differences of spelling removed."""
    value = to_python(data)
    if not isinstance(value, str) or question.get("asks") == "value":
        return value
    value = unicodedata.normalize("NFKC", value).strip()  # an input method's Ｃ is a C
    return (
        value.strip(" .。()").upper() if question["kind"] == "choice" else value.removeprefix("tf.")
    )


def _same(want: Any, got: Any, margin: float) -> bool:
    if isinstance(want, list | tuple) and isinstance(got, list | tuple):
        return len(want) == len(got) and all(map(_same, want, got, [margin] * len(want)))
    if isinstance(want, bool) != isinstance(got, bool):  # though Python counts True as 1
        return False
    if isinstance(want, float) and isinstance(got, int | float):
        return bool(np.isclose(got, want, rtol=0, atol=margin, equal_nan=True))
    return bool(want == got)


def digests(question: Question, data: Data) -> list[str]:
    """A stated answer in a form that can be checked but not read. A half may round either way."""

    def rounded(value: Any, nudge: float) -> Any:
        if isinstance(value, list | tuple):
            return [rounded(item, nudge) for item in value]
        if isinstance(value, int | float):
            return round(value + nudge, question.get("decimals", 0)) + 0.0
        return value

    texts = [f"{question['name']} {rounded(_stated(question, data), n)!r}" for n in (-1e-9, 1e-9)]
    return sorted({hashlib.sha256(text.encode("utf-8")).hexdigest() for text in texts})


def misformed(question: Question, yours: Data) -> str | None:
    """What is wrong with an answer's form, which can be said without knowing the right one."""
    got, asks = _stated(question, yours), question.get("asks")
    if not asks:
        letters = question["letters"]
        if got in letters:
            return None
        return tr("answer with one letter in quotes, from A to {last}.", last=letters[-1])
    if isinstance(got, str) and asks in ("rank", "shape") and re.fullmatch(_NUMBERS, got):
        return tr(_QUOTED)
    if asks == "shape" and not isinstance(got, list | tuple):
        return tr(
            "a shape is a tuple. With one axis it needs a comma, as in `(7,)`; with none, `()`."
        )
    if asks == "rank" and not (type(got) in (int, float) and got % 1 == 0):
        return tr("a rank is one whole number: how many axes there are.")
    if asks == "dtype" and not re.fullmatch(_DTYPE, str(got)):
        return tr("answer with one of TensorFlow's dtypes, such as `tf.int16`.")
    return None


def _says_it_fails(got: Any) -> bool:
    return isinstance(got, str) and got.strip().lower() in _WORDS_FOR_AN_ERROR


def is_only_misspelt(question: Question, yours: Data) -> bool:
    """Whether an answer is in a form that no right answer has, and so tests no idea."""
    got = _stated(question, yours)
    if question.get("asks") and _says_it_fails(got):
        return False
    is_quoted = isinstance(got, str) and re.fullmatch(_NUMBERS, got)
    return bool(is_quoted or misformed(question, yours))


def stated_difference(question: Question, expected: Data, yours: Data) -> str | None:
    got, asks = _stated(question, yours), question.get("asks")
    margin = 0.5001 * 10 ** -question.get("decimals", 0)
    if expected["kind"] == "sealed":
        same = bool(set(expected["digests"]) & set(digests(question, yours)))
        same &= asks == "value" or not isinstance(got, bool)
    else:
        same = _same(_stated(question, expected), got, margin)
    if same:
        return None
    if asks and _says_it_fails(got):
        return tr(_RUNS[asks])
    if fault := misformed(question, yours):
        return fault
    if not asks:
        return tr("{letter} is not the one.", letter=got)
    if isinstance(got, str) and re.fullmatch(_NUMBERS, got):
        return tr(_QUOTED)
    if asks == "value" and expected["kind"] != "sealed":
        return _how_far_off(_stated(question, expected), got, margin)
    return tr(_NOT_THAT[asks])


def _how_far_off(want: Any, got: Any, margin: float) -> str:
    """What is wrong with a predicted value, without giving the value away."""
    if isinstance(want, list | tuple) and isinstance(got, list | tuple):
        if len(got) < len(want):
            return tr("your list has too few items.")
        if len(got) > len(want):
            return tr("your list has too many items.")
        misses = [n for n in range(len(want)) if not _same(want[n], got[n], margin)]
        if len(misses) < len(want):
            return tr(
                "part of it is right. Look again at item {index}, counting from 0.", index=misses[0]
            )
    elif isinstance(want, list | tuple):
        return tr("this code gives values along an axis, so answer with a list, such as `[7, 9]`.")
    elif isinstance(got, list | tuple):
        return tr("this code gives a single value, so answer without brackets.")
    elif isinstance(want, bool) and not isinstance(got, bool):
        return tr("this code gives `True` or `False`.")
    elif isinstance(got, bool) and not isinstance(want, bool):
        return tr("this code does not give `True` or `False`.")
    return tr(_NOT_THAT["value"])
