"""Make trials: inputs, what the solution does with them, and what each known mistake does."""

import hashlib
from typing import Any

import numpy as np

from tutorlib.exercises import source
from tutorlib.exercises.attempt import Question, Result, attempt
from tutorlib.exercises.compare import digests
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.declare import Bounds, CodeExercise, Exercise
from tutorlib.exercises.inputs import describe_input
from tutorlib.exercises.values import Data, to_python

Trial = dict[str, Any]

PRACTICE_SEED = "practice"
PRACTICE_VERSION = 1


def make_trials(exercise: Exercise, seed: int | str, with_mistakes: bool = True) -> list[Trial]:
    """The same seed always gives the same trials."""
    question = exercise.question()
    givens = _givens(exercise, seed)
    bounds = exercise.bounds if isinstance(exercise, CodeExercise) else {}

    def results_of(code: str) -> list[Result]:
        namespace = source.run(code, dict(exercise.place.namespace), exercise.name)
        return [_within(bounds, result) for result in attempt(question, givens, namespace)]

    expected = results_of(exercise.solution_code())
    for result in expected:
        if "value" not in result:
            error = result.get("error")
            trouble = "{type} at `{line}`: {message}".format(**error) if error else result
            raise CourseError(f"the solution to {exercise.name} fails with {trouble}")
    if bounds:
        expected = [_within(bounds, result, wanted=True) for result in expected]
    known = exercise.mistake_codes() if with_mistakes else []
    mistakes = [(message, results_of(code)) for message, code in known]
    return [
        {
            "given": given,
            "expected": expected[index],
            "mistakes": [{"message": text, "result": results[index]} for text, results in mistakes],
        }
        for index, given in enumerate(givens)
    ]


def _givens(exercise: Exercise, seed: int | str) -> list[Data]:
    entropy = hashlib.sha256(f"{seed} {exercise.name}".encode()).digest()
    rng = np.random.default_rng(list(entropy))
    drawn: list[Any] = [{}]
    if isinstance(exercise, CodeExercise) and exercise.given:
        makers = [exercise.given] if callable(exercise.given) else exercise.given
        drawn = [makers[n % len(makers)](rng) for n in range(max(exercise.trials, len(makers)))]
    return [
        {
            "seed": int(rng.integers(2**31 - 1)),
            "inputs": {name: describe_input(value) for name, value in inputs.items()},
        }
        for inputs in drawn
    ]


def _within(bounds: Bounds, result: Result, wanted: bool = False) -> Result:
    """Replace each bounded measurement by the range it falls in: too low, wanted or too high."""
    if not bounds or result.get("value", {}).get("kind") != "dict":
        return result
    items = dict(result["value"]["items"])
    for key, (low, high) in bounds.items():
        measured = to_python(items[key])
        if not wanted and not (isinstance(measured, int | float) and np.isfinite(measured)):
            continue
        if not wanted and low is not None and measured < low:
            low, high = None, low
        elif not wanted and high is not None and measured > high:
            low, high = high, None
        items[key] = {"kind": "range", "low": low, "high": high}
    return result | {"value": {"kind": "dict", "items": items}}


def practice(exercise: Exercise) -> dict[str, Any]:
    """What lets a student check an answer without being handed the solution."""
    question: Question = exercise.question()
    # A choice's wrong options would give away the right one.
    trials = make_trials(exercise, PRACTICE_SEED, with_mistakes=exercise.kind != "choice")
    if not isinstance(exercise, CodeExercise):
        answer = trials[0]["expected"]["value"]
        trials[0]["expected"] = {"value": {"kind": "sealed", "digests": digests(question, answer)}}
    return {"question": question, "trials": trials}
