"""The verdict on an answer whose cell failed, so that no earlier answer is judged for it."""

from tutorlib.exercises.journal import Failure
from tutorlib.exercises.judge import Outcome, Verdict
from tutorlib.exercises.lookalikes import what_to_retype
from tutorlib.exercises.running import MAX_TEXT, Question
from tutorlib.language import tr


def unrun_verdict(question: Question, failure: Failure) -> Verdict:
    error = failure.error
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    described = {"type": type(error).__name__, "message": message[:MAX_TEXT], "line": failure.line}
    reason = tr(
        "The cell with your answer stopped at an error before it set `{name}`, so "
        "there is nothing new to check. Mend that cell and run it again.",
        name=question["name"],
    )
    clue = what_to_retype(error) or _bare_word(question, error)
    return Verdict(
        Outcome.CRASHED, reason, result={"error": described}, clues=[clue] if clue else []
    )


def _bare_word(question: Question, error: BaseException) -> str | None:
    word = getattr(error, "name", None) if isinstance(error, NameError) else None
    if word and word.upper() in question.get("letters", ()):
        return tr('A letter needs quotes around it: `"{letter}"`.', letter=word.upper())
    if word and question.get("asks") == "dtype":
        return tr("A dtype's name starts with `tf.`, as in `tf.int16`.")
    return None
