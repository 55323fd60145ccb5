"""The verdict on an answer whose cell failed, so that no earlier answer is judged for it."""

import re
import unicodedata
from functools import reduce

from tutorlib.exercises.journal import Failure
from tutorlib.exercises.judge import Outcome, Verdict
from tutorlib.exercises.running import MAX_TEXT, Question
from tutorlib.language import tr

# Input methods and word processors write these. Full-width forms are found by their Unicode data.
_LOOKALIKES = dict(zip("“”「」‘’。、【】〔〕《》−–—×÷", '""""\'\'.,[][]<>---*/', strict=True))
_QUOTES = "“”「」‘’＂＇"
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1|#.*""")


def unrun_verdict(question: Question, failure: Failure) -> Verdict:
    error = failure.error
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    described = {"type": type(error).__name__, "message": message[:MAX_TEXT], "line": failure.line}
    reason = tr(
        "The cell with your answer stopped at an error before it set `{name}`, so "
        "there is nothing new to check. Mend that cell and run it again.",
        name=question["name"],
    )
    clue = _lookalikes(failure) or _bare_word(question, error)
    return Verdict(
        Outcome.CRASHED, reason, result={"error": described}, clues=[clue] if clue else []
    )


def _unreadable(failure: Failure) -> str:
    """The part of the failing line in which lookalikes are to blame."""
    message = failure.error.msg if isinstance(failure.error, SyntaxError) else ""
    code = _STRING_OR_COMMENT.sub("", failure.line)
    if message.startswith("unterminated string"):  # as in "A”
        return "".join(c for c in code if c in _QUOTES)
    return code if "U+" in message else ""


def _lookalikes(failure: Failure) -> str | None:
    plain = {
        c: _LOOKALIKES.get(c) or unicodedata.normalize("NFKC", c)
        for c in _unreadable(failure)
        if not c.isascii()
    }
    swaps = [_swap(c, p) for c, p in plain.items() if p.isascii() and not p.isalpha()]
    if not swaps:
        return None
    return tr(
        "That line has full-width or typographic punctuation, which Python cannot read. Switch "
        "your keyboard to English, and type {swaps}.",
        swaps=reduce(_both, swaps),
    )


def _both(first: str, second: str) -> str:
    return tr("{first} and {second}", context="characters to retype", first=first, second=second)


def _swap(typed: str, plain: str) -> str:
    if plain == " ":
        return tr("a plain space in place of the wide one")
    return tr("`{plain}` in place of `{typed}`", plain=plain, typed=typed)


def _bare_word(question: Question, error: BaseException) -> str | None:
    word = getattr(error, "name", None) if isinstance(error, NameError) else None
    if word and word.upper() in question.get("letters", ()):
        return tr('A letter needs quotes around it: `"{letter}"`.', letter=word.upper())
    if word and question.get("asks") == "dtype":
        return tr("A dtype's name starts with `tf.`, as in `tf.int16`.")
    return None
