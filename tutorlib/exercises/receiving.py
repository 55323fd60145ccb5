"""Answers that a notebook cannot mark: written ones, and those whose key a release keeps secret."""

from tutorlib.exercises.compare import capitalised, problem
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.stated import misformed
from tutorlib.exercises.verdict import Outcome, Trial, Verdict
from tutorlib.language import phrase, tr

MARKED_LATER = phrase(
    "Your answer is well formed. Whether it is right is marked after you hand it in."
)


def receive(question: Question, trial: Trial, result: Result) -> Verdict:
    """Say only whether the answer has the form that is asked for."""
    if result.get("untouched"):
        return Verdict(Outcome.NOT_ATTEMPTED, tr("The code is still as it came."))
    if "value" not in result:
        outcome = Outcome.CRASHED if "error" in result else Outcome.WRONG
        return Verdict(outcome, str(problem(question, {}, result)), None, trial, result)
    value = result["value"]
    if question["kind"] == "written":
        if value["kind"] != "text":
            return Verdict(Outcome.WRONG, tr("Write your answer as text, between the quotes."))
        reason = tr("A person will read and mark this after you hand it in.")
        return Verdict(Outcome.RECEIVED, reason, text=str(value["value"]).strip())
    if "parameters" in question:
        fault = tr("it gives `None`: has it a `return`?") if value["kind"] == "none" else None
    else:
        fault = misformed(question, value)
    if fault:
        return Verdict(Outcome.WRONG, capitalised(fault))
    return Verdict(Outcome.RECEIVED, tr(MARKED_LATER))
