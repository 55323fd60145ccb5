"""The verdict on an answer whose cell failed, so that no earlier answer is judged for it."""

import unicodedata

from tutorlib.exercises.journal import Failure
from tutorlib.exercises.judge import Outcome, Verdict
from tutorlib.exercises.running import MAX_TEXT, Question

# Input methods and word processors write these. Full-width forms are found by their Unicode data.
_LOOKALIKES = dict(zip("“”‘’。、【】−–×", "\"\"''.,[]--*", strict=True))


def unrun_verdict(question: Question, failure: Failure) -> Verdict:
    error = failure.error
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    described = {"type": type(error).__name__, "message": message[:MAX_TEXT], "line": failure.line}
    reason = (
        f"The cell with your answer stopped at an error before it set `{question['name']}`, so "
        "there is nothing new to check. Mend that cell and run it again."
    )
    clue = _lookalikes(failure) or _bare_word(question, error)
    return Verdict(
        Outcome.CRASHED, reason, result={"error": described}, clues=[clue] if clue else []
    )


def _lookalikes(failure: Failure) -> str | None:
    """Python stops at the first such character, which is how we know that it is not in a string."""
    error = failure.error
    if not (isinstance(error, SyntaxError) and "U+" in error.msg):
        return None
    code = failure.line.partition("#")[0]
    plain = {
        c: _LOOKALIKES.get(c) or unicodedata.normalize("NFKC", c) for c in code if not c.isascii()
    }
    swaps = [f"`{p}` in place of `{c}`" if p != " " else "a plain space in place of the wide one"
             for c, p in plain.items() if p.isascii() and not p.isalpha()]  # fmt: skip
    if not swaps:
        return None
    return (
        "That line has full-width or typographic punctuation, which Python cannot read. Switch "
        f"your keyboard to English, and type {' and '.join(swaps)}."
    )


def _bare_word(question: Question, error: BaseException) -> str | None:
    word = getattr(error, "name", None) if isinstance(error, NameError) else None
    if word and word.upper() in question.get("letters", ()):
        return f'A letter needs quotes around it: `"{word.upper()}"`.'
    if word and question.get("asks") == "dtype":
        return "A dtype's name starts with `tf.`, as in `tf.int16`."
    return None
