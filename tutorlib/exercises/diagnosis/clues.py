"""What a failing answer's code and run show, whatever the exercise."""

import math
import re
from collections.abc import Sequence

from tutorlib.core.errors import Reason
from tutorlib.exercises.diagnosis.case import Case, parts
from tutorlib.exercises.diagnosis.misses import misses
from tutorlib.exercises.diagnosis.patterns import pattern
from tutorlib.exercises.diagnosis.relations import relation
from tutorlib.exercises.running import FRESH_GRAPH, Question
from tutorlib.exercises.values import FUNCTION, Data, leaves
from tutorlib.language import all_of, phrase, sentences, tr, trn
from tutorlib.language.wrapping import unwrapped

_PYTHONS_WORDS = {
    "multiple values for argument 'axis'": phrase(
        "`axis` was also given by position. Several tensors go in one list: `[a, b]`."
    ),
    "list indices must be integers or slices, not tuple": phrase(
        "A Python list was indexed as if it were a tensor. Two lists with no comma between them "
        "are read that way too."
    ),
    "string indices must be integers": phrase(
        "A piece of text was indexed as if it were a dictionary or a table. Print the value "
        "before the `[`, to see what it holds."
    ),
    "'dict' object has no attribute 'history'": phrase(
        "That value is a dictionary already, so it needs no `.history`. Look up a key in it."
    ),
    "'int' object has no attribute 'removeprefix'": phrase(
        "A number was given in place of a name. The first argument of `EarlyStopping` is "
        "`monitor`, so give the patience by name: `patience=...`."
    ),
    "expects 1 input(s), but it received 2": phrase(
        "If those two are the examples and their labels, `fit` needs them as separate arguments. "
        "A star spreads a pair out: `fit(*pair)`."
    ),
    "name 'np' is not defined": phrase(
        "NumPy has not been imported. If the exercise allows NumPy, run `import numpy as np`."
    ),
}


def clues(question: Question, cases: Sequence[Case], shown: Case, is_recognised: bool) -> list[str]:
    """A few sentences, the most useful first. A recognised mistake needs little added to it."""
    if "parameters" not in question:
        return []
    found = [_names_astray(cases[0]), _discarded(cases[0])]
    if not is_recognised:
        cause = _none(cases[0], shown) or _error(shown) or _uncalled(shown) or _not_finite(shown)
        found.append(cause or relation(question, cases, shown) or misses(question, cases))
        if "complaint" not in shown.result:  # an observer has said what the trouble is
            found.append(pattern(cases))
    return [clue for clue in found if clue]


def _unlike_the_solution(first: Case, key: str) -> list[str]:
    names = first.result.get("conduct", {}).get(key, [])
    return [str(name) for name in names if name not in first.model.get(key, [])][:5]


def strays(first: Case) -> list[str]:
    """The notebook's variables that the answer uses, though the task has no need of them."""
    return _unlike_the_solution(first, "notebook variables")


def _names_astray(first: Case) -> str | None:
    unused, used = _unlike_the_solution(first, "unused"), strays(first)
    if unused and not used:
        used = _unlike_the_solution(first, "notebook functions")
    ignored = all_of(f"`{name}`" for name in unused) if unused else ""
    if not used:
        return ignored and trn(
            "Your function never uses its argument {names}.",
            "Your function never uses its arguments {names}.",
            len(unused),
            names=ignored,
        )
    uses = trn(
        "Your function uses {names}, which is not an argument: it comes from elsewhere in the "
        "notebook.",
        "Your function uses {names}, which are not arguments: they come from elsewhere in the "
        "notebook.",
        len(used),
        names=all_of(f"`{name}`" for name in used),
    )
    ignores = ignored and trn(
        "It never uses its argument {names}.",
        "It never uses its arguments {names}.",
        len(unused),
        names=ignored,
    )
    return sentences(uses, ignores)


def _discarded(first: Case) -> str | None:
    if not (line := first.result.get("conduct", {}).get("discarded")):
        return None
    return tr(
        "Nothing keeps the result of `{line}`. An op makes a new tensor, and leaves its input as "
        "it was.",
        line=line,
    )


def _none(first: Case, shown: Case) -> str | None:
    conduct, result = first.result.get("conduct", {}), shown.result
    in_error = re.search(r"(?a)\bNone(Type)?\b", result.get("error", {}).get("message", ""))
    nothing = {"kind": "none"}
    in_value = "value" in result and nothing in parts(result)
    if conduct.get("why none") and (in_error or in_value or "complaint" in result):
        why = _unwrapped(conduct.get("why none, as said", conduct["why none"]))
        return sentences(tr("Your tape gave `None` for a gradient."), why)
    is_wanted = shown.trial["expected"]["value"] != nothing
    if is_wanted and (in_error or in_value) and not conduct.get("returns", True):
        return tr("Your function has no `return`, so it gives `None`; printing is not returning.")
    return None


def _unwrapped(text: str) -> str:
    """Text that was wrapped for a cell's output, with only the breaks of its list kept."""
    return "\n".join(map(unwrapped, re.split(r"\n(?=\s*(?:\d+\.|-) )", text)))


def _error(shown: Case) -> str | None:
    error = shown.result.get("error", {})
    if error.get("reason") == Reason.OTHER_GRAPH:
        return tr(FRESH_GRAPH)
    for words, meaning in _PYTHONS_WORDS.items():
        if words in error.get("message", ""):
            return tr(meaning)
    if error.get("type") == "NameError":
        return tr(
            "Check the name's spelling, that you have run the cell that defines it, and that "
            "TensorFlow's names start with `tf.`."
        )
    return None


def _uncalled(shown: Case) -> str | None:
    if shown.result.get("value") == {"kind": "other", "value": FUNCTION}:
        return tr("A function or method does nothing until you call it, with `()`.")
    return None


def _not_finite(shown: Case) -> str | None:
    def odd(found: list[Data]) -> list[float]:
        values = (value for part in found for value in part.get("values", ()))
        return [value for value in values if isinstance(value, float) and not math.isfinite(value)]

    given = [part for data in shown.inputs.values() for part in leaves(data)]
    if "value" not in shown.result or odd(given + parts(shown.trial["expected"])):
        return None
    if not (found := odd(parts(shown.result))):
        return None
    if any(map(math.isnan, found)):
        return tr("`nan` can come from 0 ÷ 0, `inf` ÷ `inf` or the root of a negative number.")
    return tr(
        "`inf` comes from a division by 0, the log of 0, or a number too large for its dtype."
    )
