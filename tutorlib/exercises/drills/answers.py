"""The kinds of answer: how each is taken from a result, read from typing, compared and written."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

import numpy as np

from tutorlib.exercises.drills.typed_words import in_english
from tutorlib.language import listed, tr
from tutorlib.views import parse
from tutorlib.views.parse.syntax import pythonic

FAILS = "error"  # the answer when the code raises
SAYS_IT_FAILS = re.compile(r"(?i)(it )?((raises|gives) )?(an? )?[a-z]*error|(it )?fails")
LABEL = re.compile(r"(?i)^(the )?(answer|dtype|epoch|model|rank|shape|value)\b( is\b)?\s*[:=]?\s*")
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


class Kind(StrEnum):
    RANK = "rank"
    SHAPE = "shape"
    DTYPE = "dtype"
    NUMBER = "number"
    NUMBERS = "numbers"
    TEXT = "text"
    ONE = "one"  # of the options
    SOME = "some"


EXAMPLES = {
    Kind.RANK: "2",
    Kind.SHAPE: "(2, 3)",
    Kind.DTYPE: "int16",
    Kind.NUMBER: "2.5",
    Kind.NUMBERS: "[4, 7]",
    Kind.TEXT: "abc",
}


@dataclass(frozen=True)
class Form:
    """What an answer looks like. Answers are plain data, so that a quiz can store them."""

    kind: Kind
    may_fail: bool = False
    options: dict[str, str] = field(default_factory=dict)  # each answer, and its English label
    places: int | None = None  # the decimal places that are enough, if the answer may be rounded

    def of(self, result: Any) -> Any:
        """The answer, given what the question's code came to."""
        match self.kind:
            case Kind.RANK:
                return len(result.shape)
            case Kind.SHAPE:
                return list(result.shape)
            case Kind.DTYPE:
                return result.dtype.name
            case Kind.NUMBER | Kind.NUMBERS:
                return np.asarray(result, float).round(5).tolist()
            case Kind.SOME:
                return [option for option in self.options if option in result]
        return str(result)

    def label(self, option: str) -> str:
        """What an option's button says. One that is its own label is a name in the code."""
        return option if self.options[option] == option else tr(self.options[option])

    def read(self, typed: str) -> Any:
        """What the learner typed, as an answer. It is parsed, never run.

        The language being spoken makes no difference, so a quiz is marked alike in all of them.
        """
        if self.kind is Kind.TEXT:  # a Chinese keyboard gives these for the keys / and _
            typed = typed.replace("、", "/").replace("——", "_")
        word = _plain(_plain(typed))  # again, for what was inside quotes
        try:
            return self._read(word)
        except parse.InputError:
            labels = [label for option, label in self.options.items() if label != option]
            for english in in_english(word, labels):
                with suppress(parse.InputError):
                    return self._read(english)
            raise

    def _read(self, word: str) -> Any:
        if self.kind is not Kind.TEXT:
            word = LABEL.sub("", word).rstrip(".!。")
        if SAYS_IT_FAILS.fullmatch(word) and self.kind is not Kind.SOME:
            return FAILS
        if self.options:
            return self._chosen(word)
        if self.kind in (Kind.RANK, Kind.NUMBER) and word.lower() in DIGITS:
            word = str(DIGITS.index(word.lower()))
        if not word:
            raise parse.InputError(
                tr("Type an answer first, such as `{example}`.", example=EXAMPLES[self.kind])
            )
        match self.kind:
            case Kind.RANK if re.fullmatch(r"[0-9]{1,9}(\.0*)?", word):
                return int(float(word))
            case Kind.RANK:
                raise parse.InputError(tr("A rank is one whole number, such as `2`."))
            case Kind.SHAPE:
                return _shape(word)
            case Kind.DTYPE:
                return _dtype(word)
            case Kind.NUMBER:
                return _number(word)
            case Kind.NUMBERS:
                return _numbers(word)
        return word

    def _chosen(self, typed: str) -> str | list[str]:
        known = {name.lower(): key for key, label in self.options.items() for name in (key, label)}
        named = set(re.findall(r"\w+", typed.lower())) - {"and"}
        choices = listed(f"`{self._to_type(option)}`" for option in self.options)
        if self.kind is Kind.ONE:
            if digit := re.fullmatch(r"([0-9])(\.0*)?", typed):
                typed = typed if typed in known else DIGITS[int(digit[1])]
            if typed.lower() not in known:
                raise parse.InputError(tr("Choose one of these: {choices}.", choices=choices))
            return known[typed.lower()]
        if re.fullmatch("".join(f"(?:{re.escape(key)})?" for key in self.options), typed.lower()):
            named = {key for key in self.options if key in typed.lower()}  # run together: "acd"
        if not named or not named <= known.keys():
            raise parse.InputError(tr("Choose one or more of these: {choices}.", choices=choices))
        return [option for option in self.options if option.lower() in named]

    def _to_type(self, option: str) -> str:
        """An option is an English word, so a translated label takes its place."""
        return option if self.label(option) == self.options[option] else self.label(option)

    def agree(self, given: Any, answer: Any) -> bool:
        if self.kind not in (Kind.NUMBER, Kind.NUMBERS) or FAILS in (given, answer):
            return bool(given == answer)
        rounding = 0 if self.places is None else 0.5 * 10.0**-self.places
        if np.shape(given) != np.shape(answer):
            return False
        return bool(np.allclose(given, answer, rtol=1e-6, atol=rounding + 2e-5))

    def write(self, answer: Any) -> str:
        """An answer as a person would type it."""
        if answer == FAILS:
            return FAILS
        match self.kind:
            case Kind.SHAPE:
                return str(tuple(answer))
            case Kind.NUMBER | Kind.NUMBERS:
                return figures(answer)
            case Kind.ONE:
                return self._to_type(answer)
            case Kind.SOME:
                return ", ".join(answer)
        return str(answer)


def figures(value: Any) -> str:
    """A number or nested lists of them, with no needless zeros."""
    if np.ndim(value):
        return f"[{', '.join(map(figures, value))}]"
    return np.format_float_positional(round(float(value), 5) + 0.0, trim="-")


def _plain(typed: str) -> str:
    return unicodedata.normalize("NFKC", pythonic(typed)).strip(" \"'`")


def _shape(typed: str) -> list[int | None]:
    typed = re.sub(r"(?i)^(?:tf\.)?TensorShape\((.*)\)$", r"\1", typed)
    typed = re.sub(r"(?i)none|\?", "None", typed)
    typed = re.sub(r"(?<=[\de])(?:\s*(?:[xX×*]|by)\s*|\s+)(?=[\dN])", ", ", typed)
    typed = re.sub(r"(?<=\d)\.0*(?!\d)", "", typed)
    return list(parse.shape(typed, most_rank=9, most_elements=10**18, unknown=None))


def _dtype(typed: str) -> str:
    from tutorlib import tf

    try:
        return tf.as_dtype(re.sub(r"^(tf|np)\.| ", "", typed.lower())).name
    except TypeError:
        raise parse.InputError(tr("Type the name of a dtype, such as `int16`.")) from None


def _without_fractions(typed: str) -> str:
    def divided(found: re.Match[str]) -> str:
        if not Fraction(found[2]):
            raise parse.InputError(tr("A fraction cannot have 0 underneath."))
        return repr(float(Fraction(found[1]) / Fraction(found[2])))

    digits = r"(\d{1,12}(?:\.\d{1,12})?)"
    typed = re.sub(rf"(?<![\d.]){digits}\s*%", r"\1/100", typed)
    return re.sub(rf"(?<![\d.]){digits}\s*/\s*{digits}(?![\d.])", divided, typed)


def _finite(value: Any) -> Any:
    try:
        numbers = np.asarray(value, float)
    except (ValueError, TypeError, OverflowError):
        raise parse.InputError(
            tr("Type ordinary numbers, with the same count in each row.")
        ) from None
    if not np.isfinite(numbers).all():
        raise parse.InputError(tr("Type ordinary numbers, such as `3` or `-0.5`."))
    return numbers.tolist()


def _number(typed: str) -> float:
    return _finite(parse.number(_without_fractions(typed)))


def _numbers(typed: str) -> list[Any]:
    typed = re.sub(r"(?i),? and ", ", ", typed)
    typed = re.sub(r"(?<=[\d.\]])\s+(?=-?[\d.]|\[)|(?<=\])(?=\[)", ", ", _without_fractions(typed))
    if typed.count("[") > 1:
        return _finite(parse.nested(typed if re.match(r"\[\s*\[", typed) else f"[{typed}]"))
    return _finite(parse.numbers(typed, most=30))


RANK, SHAPE, NUMBER, NUMBERS, TEXT = map(
    Form, (Kind.RANK, Kind.SHAPE, Kind.NUMBER, Kind.NUMBERS, Kind.TEXT)
)
SHAPE_OR_FAILS = Form(Kind.SHAPE, may_fail=True)
