"""Decide an outcome from plain data alone: the trials, and what the learner's answer did."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from tutorlib.exercises.attempt import FRESH_GRAPH, Question, Result
from tutorlib.exercises.compare import difference
from tutorlib.exercises.describe import describe
from tutorlib.exercises.values import Data, to_array

Trial = dict[str, Any]

MAX_REASON = 500
_OTHER_GRAPH = re.compile("is not an element of this graph|must be from the same graph")


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not attempted"
    CRASHED = "crashed"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    mistake: str | None = None
    trial: Trial = field(default_factory=dict, repr=False)  # the first that failed
    result: Result = field(default_factory=dict, repr=False)


def judge(question: Question, trials: Sequence[Trial], results: Any) -> Verdict:
    try:
        return _judge(question, trials, results)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        # Results come from the learner's process, which can send anything at all.
        return Verdict(Outcome.CRASHED, "The answer gave a result that could not be read.")


def _judge(question: Question, trials: Sequence[Trial], results: Sequence[Result]) -> Verdict:
    pairs = list(zip(trials, results, strict=True))
    if all("blank" in result for result in results):
        return Verdict(Outcome.NOT_ATTEMPTED, str(results[0]["blank"]))
    failures = [
        (problem, trial, result)
        for trial, result in pairs
        if (problem := _problem(question, trial["expected"], result))
    ]
    if not failures:
        which = "both" if len(trials) == 2 else f"all {len(trials)}"
        return Verdict(Outcome.CORRECT, f"Right on {which} inputs." if len(trials) > 1 else "")
    problem, trial, result = failures[0]
    problem = problem if len(problem) <= MAX_REASON else f"{problem[:MAX_REASON]} …"
    for data in [result.get("value"), *result.get("after", {}).values()]:
        if data is not None:
            describe(data)  # whatever is passed on must be fit to show
    if result.get("untouched"):
        reason = f"The code is still as it came. {problem}"
        return Verdict(Outcome.NOT_ATTEMPTED, reason, None, trial, result)
    outcome = Outcome.CRASHED if "error" in result else Outcome.WRONG
    mistake = _recognise(question, trials, results)
    if not mistake and (clue := _clue(trials, results, len(failures))):
        problem = f"{problem} {clue}"
    return Verdict(outcome, problem, mistake, trial, result)


def _problem(question: Question, expected: Result, result: Result) -> str | None:
    if "error" in result:
        match result["error"]:
            case {"type": str(kind), "message": str(), "line": str()}:
                return f"Running it raised `{kind}`."
        raise ValueError("not a description of an error")
    if "value" not in result:
        return str(result["complaint"] if "complaint" in result else result["blank"]) or "No."
    variables = expected.get("after", {})
    problem = None
    # When the task is only to change a Variable, it does no harm to return something as well.
    if not (variables and expected["value"]["kind"] == "none"):
        problem = difference(question, expected["value"], result["value"])
    for name, held in variables.items():
        after = result["after"][name]
        problem = problem or difference(question, held, after, f"after the call, `{name}`")
    return problem and problem[0].upper() + problem[1:]


def _recognise(
    question: Question, trials: Sequence[Trial], results: Sequence[Result]
) -> str | None:
    """The message of the known mistake that behaves as this answer does on every trial."""
    for index, mistake in enumerate(trials[0]["mistakes"]):
        known = (trial["mistakes"][index]["result"] for trial in trials)
        if all(_alike(question, *pair) for pair in zip(known, results, strict=True)):
            return mistake["message"]
    return None


def _alike(question: Question, known: Result, result: Result) -> bool:
    if "error" in known:
        return "error" in result and _gist(known["error"]) == _gist(result["error"])
    if "value" in known:
        return "value" in result and not _problem(question, known, result)
    return known.get("complaint", "") == result.get("complaint")


def _gist(error: dict[str, str]) -> tuple[str, list[str]]:
    """An error's class and opening words, without the sizes and node names that vary."""
    opening = re.sub(r"\{\{.*?\}\}|\S*\d\S*", "", error["message"]).strip().partition("\n")[0]
    return error["type"], re.findall(r"[A-Za-z]+", opening)[:8]


def _clue(trials: Sequence[Trial], results: Sequence[Result], failed: int) -> str | None:
    """What can be said of any exercise, when no particular mistake is recognised."""
    values = [result.get("value") for result in results]
    wanted = [trial["expected"]["value"] for trial in trials]
    if all(value == {"kind": "none"} for value in values) and wanted[0]["kind"] != "none":
        return "A function gives `None` when it has no `return`; printing is not returning."
    if values[0] == {"kind": "other", "value": "a function"}:
        return "A function or method does nothing until you call it, with `()`."
    if _OTHER_GRAPH.search(results[0].get("error", {}).get("message", "")):
        return FRESH_GRAPH
    if results[0].get("error", {}).get("type") == "NameError":
        return (
            "Check the name's spelling, that you have run the cell that defines it, and that "
            "TensorFlow's names start with `tf.`."
        )
    if "'NoneType'" in results[0].get("error", {}).get("message", ""):
        return (
            "Something here is `None`. That comes from a function with no `return`, or from a "
            "gradient with no route from its source to its target."
        )
    if all(map(_is_opposite, wanted, values)):
        return "Every sign is the wrong way round. Check the order of a subtraction."
    if values[0] and values.count(values[0]) == len(values) > wanted.count(wanted[0]):
        return "It is the same for every input: compute it from the arguments."
    if failed < len(trials):
        return f"It was right on {len(trials) - failed} of the {len(trials)} inputs tried."
    return None


def _is_opposite(wanted: Data, yours: Data | None) -> bool:
    if not (yours and "shape" in wanted and wanted["shape"] == yours.get("shape")):
        return False
    want, got = to_array(wanted), to_array(yours)
    signed = {want.dtype.kind, got.dtype.kind} <= {"i", "f"}
    return bool(signed and want.any() and np.allclose(got, -want, rtol=1e-3))
