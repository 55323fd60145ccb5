"""Whether a wrong answer is one of the mistakes that its exercise declares.

Giving the same varied wrong numbers on varied inputs is evidence of making the same mistake. The
same error, None, zeros or one false property is not, since many causes share those. Then the answer
must also have gone the same way as the mistake.
"""

import hashlib
import math
import re
from collections.abc import Sequence
from typing import Any

from tutorlib.exercises.compare import problem
from tutorlib.exercises.diagnosis.case import Case, parts
from tutorlib.exercises.diagnosis.clues import strays
from tutorlib.exercises.method import Conduct
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import leaves

VARIED = 3  # how many different wrong numbers make a coincidence unlikely
_INCIDENTAL_OPS = {"Const", "Identity", "ReadVariableOp", "NoOp", "_EagerConst"}
_SAME_OPS = {"Pow": "Square", "Add": "AddV2", "ExpandDims": "StridedSlice"}


def recognise(question: Question, cases: Sequence[Case]) -> dict[str, Any] | None:
    """The declared mistake that this answer makes, if there is evidence of one."""
    for index, mistake in enumerate(cases[0].trial["mistakes"]):
        known = [case.trial["mistakes"][index]["result"] for case in cases]
        if not all(alike(question, k, case.result) for k, case in zip(known, cases, strict=True)):
            continue
        if "parameters" not in question:  # a stated answer has nothing to it but its value
            return mistake
        marks, conduct = known[0].get("marks", {}), cases[0].result.get("conduct", {})
        words = set(conduct.get("words", ()))
        if not words.issuperset(marks.get("quoted", ())):
            continue
        went_its_way = (
            conduct
            and marks.get("route") == _route(conduct)
            and words.issuperset(marks["called"])
            and not strays(cases[0])
        )
        if went_its_way or _has_telling_values(question, cases):
            return mistake
    return None


def marks_of(message: str, results: Sequence[Result], model: Conduct) -> dict[str, Any]:
    """What tells a mistake from others with the same results. `model` is the solution's conduct.

    A message that quotes the mistake's own code is true only of an answer that has that code. An
    error hides the steps still to come, so the calls on the failing line stand in for them.
    """
    conduct = results[0]["conduct"]
    quoted = set(re.findall(r"[A-Za-z_]\w*", " ".join(re.findall("`(.*?)`", message))))
    lines = " ".join(result["error"]["line"] for result in results if "error" in result)
    called = set(re.findall(r"(\w+)\(", lines)) & set(conduct["words"])
    return {
        "quoted": sorted(quoted & set(conduct["words"]) - set(model["words"])),
        "called": sorted(called),
        "route": _route(conduct),
    }


def alike(question: Question, known: Result, result: Result) -> bool:
    if "error" in known:
        return "error" in result and _gist(known["error"]) == _gist(result["error"])
    if "value" in known:
        return "value" in result and not problem(question, known, result)
    return _complaint(known, "") == _complaint(result, None)


def _complaint(result: Result, absent: str | None) -> str | None:
    """Ours are compared in English. An observer's are in the language of its own text."""
    return result.get("in English", result.get("complaint", absent))


def _gist(error: dict[str, str]) -> tuple[str, str]:
    """An error's class and first sentence, without the addresses and node names that vary."""
    message = re.split(r"(?m)^\s*\w+(?:Error|Exception): ", error["message"])[-1]
    message = re.sub(r"\{\{.*?\}\}|0x\w+|\S*:\d+\S*|_\d+\b|<.*>|(?<=\[)(1, ?)+", "", message)
    return error["type"], message.strip().partition("\n")[0]


def _has_telling_values(question: Question, cases: Sequence[Case]) -> bool:
    """Whether the wrong values could hardly have come about in another way."""
    wrong: set[Any] = set()
    for case in cases:
        if not case.problem or "value" not in case.result:
            continue
        inputs = [part for data in case.inputs.values() for part in leaves(data)]
        wanted, yours = parts(case.trial["expected"]), parts(case.result)
        for place, part in enumerate(yours):
            # Values that were handed back untouched, or are right, say nothing of what went wrong.
            right = [wanted[place]] if len(wanted) == len(yours) else wanted
            if part["kind"] == "text" and part not in right:
                wrong.add(part["value"])
            elif "shape" in part and not any(
                _same_values(question, part, p) for p in right + inputs
            ):
                values = [value for value in part["values"] if _is_telling(value)]
                wrong |= {(tuple(part["shape"]), *values)} if values else set()
    return len(wrong) >= VARIED


def _is_telling(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, int | float) and 0 < abs(value) < math.inf)


def _same_values(question: Question, one: dict[str, Any], other: dict[str, Any]) -> bool:
    lenient = question | {"match": "values"}
    return "shape" in other and not problem(lenient, {"value": other}, {"value": one})


def _route(conduct: Conduct) -> str:
    """The way that an answer went, as a digest, since a release must not show its ops."""

    def kinds(ops: Sequence[str]) -> list[str]:
        return sorted({_SAME_OPS.get(op, op) for op in ops} - _INCIDENTAL_OPS)

    cause = re.sub(r"[\d\s]+", " ", conduct["why none"])
    route = [kinds(conduct[key]) for key in ("ops", "taped", "fetched", "calls")]
    return hashlib.sha256(
        ascii([route, conduct["returns"], not conduct["discarded"], cause]).encode()
    ).hexdigest()[:16]
