"""Try a learner's answer on every input. The first result also holds the answer's "conduct".

Nothing here knows a solution, so this is all that a student's process needs when it is graded.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tutorlib.exercises.blank import is_starter, why_blank
from tutorlib.exercises.conduct import conduct_of
from tutorlib.exercises.journal import Journal
from tutorlib.exercises.library import random_streams_kept
from tutorlib.exercises.running import Question, Result, run_once
from tutorlib.exercises.values import Data


@random_streams_kept()
def attempt(
    question: Question,
    givens: Sequence[Data],
    namespace: Mapping[str, Any],
    journal: Journal | None = None,
    seconds: float | None = None,
) -> list[Result]:
    """One result for each of `givens`, from the answer that `namespace` holds under its name.

    `journal` knows how the notebook's cells made that answer. `seconds` is the time for one input.
    """
    name, journal = question["name"], journal or Journal(namespace)
    if reason := why_blank(question, namespace):
        return [{"blank": reason} for _ in givens]
    results: list[Result] = []
    for given in givens:
        results.append(run_once(question, given, namespace, seconds))
        if "stopped" in results[-1]:  # the others would keep the learner waiting as long again
            return results + [{"skipped": True}] * (len(givens) - len(results))
    if question["kind"] == "predict":
        results[0]["computed"] = journal.is_computed(name, question.get("code", ""))
    elif "parameters" in question and callable(namespace[name]):
        results[0]["conduct"] = conduct_of(question, givens, results, namespace, journal, seconds)
    if question["kind"] == "repair" and is_starter(question, namespace[name]):
        return [result | {"untouched": True} for result in results]
    return results
