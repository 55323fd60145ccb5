"""Make trials: inputs, what the solution does with them, and what each known mistake does."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.exercises import source
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.credit import part_of
from tutorlib.exercises.declare import CodeExercise, Exercise, Given
from tutorlib.exercises.declare_quiz import Quiz
from tutorlib.exercises.diagnosis import marks_of
from tutorlib.exercises.draws import TURNS, Draws
from tutorlib.exercises.inputs import describe_input
from tutorlib.exercises.running import Result
from tutorlib.exercises.stated import digests
from tutorlib.exercises.values import Data
from tutorlib.exercises.verdict import Trial

PRACTICE_SEED = "practice"
PRACTICE_VERSION = 3  # version 1 has no conduct and no rules of method, and is read in the same way
BEFORE_QUIZZES = 2  # a release with no quiz keeps this version, so that an older tutorlib opens it
PLAIN_TRIALS = 4  # for a `given` that seeks no edges
FRESH_TRIALS = 8
MOST_DRAWS = 200
_HARMLESS = {"from a tape", "unused", "notebook variables"}


def make_trials(exercise: Exercise, seed: int | str, with_mistakes: bool = True) -> list[Trial]:
    """The same seed always gives the same trials."""
    trials = _trials_on(exercise, draw_givens(exercise, seed))
    return add_mistakes(exercise, trials, exercise.mistake_codes()) if with_mistakes else trials


def is_training_to_a_bar(exercise: Exercise) -> bool:
    """Whether the task is to train a model, on no drawn inputs, until it meets its bounds."""
    if not isinstance(exercise, CodeExercise) or exercise.given:
        return False
    return bool(exercise.bounds) and any(rule["kind"] == "gradients" for rule in exercise.method)


def trials_of_the_bar(exercise: Exercise, seed: int | str) -> list[Trial]:
    """All that judges such a task, made without the wait for the solution's own training."""
    assert isinstance(exercise, CodeExercise)
    value = {"kind": "dict", "items": _ranges(exercise)}
    conduct: dict[str, Any] = {"from a tape": None, "unused": [], "notebook variables": []}
    expected = {"value": value, "after": {}, "printed": "", "conduct": conduct}
    givens = draw_givens(exercise, seed)
    return [{"given": given, "expected": expected, "mistakes": []} for given in givens]


def grading_trials(exercise: Exercise, seed: str) -> list[Trial]:
    """The practice trials, so that no seed lets a near miss through, and some that nobody saw."""
    givens = draw_givens(exercise, PRACTICE_SEED)
    if isinstance(exercise, CodeExercise) and exercise.given:
        givens += draw_givens(exercise, f"grading {seed}")[:FRESH_TRIALS]
    return add_mistakes(exercise, _trials_on(exercise, givens), exercise.mistake_codes())


def define(exercise: Exercise, code: str) -> dict[str, Any]:
    """The namespace of a notebook in which this cell has been run."""
    return source.run(code, dict(exercise.place.namespace), exercise.name)


def _trials_on(exercise: Exercise, givens: Sequence[Data]) -> list[Trial]:
    results = attempt(exercise.question(), givens, define(exercise, exercise.solution_code()))
    for result in results:
        if "value" not in result:
            error = result.get("error")
            trouble = "{type} at `{line}`: {message}".format(**error) if error else result
            raise CourseError(f"the solution to {exercise.name} fails with {trouble}")
        if absent := [key for key in getattr(exercise, "parts", ()) if not part_of(result, key)]:
            raise CourseError(f"the result of {exercise.name} has no part {absent[0]!r}")
    return [
        {"given": given, "expected": as_expected(exercise, result), "mistakes": []}
        for given, result in zip(givens, results, strict=True)
    ]


def add_mistakes(
    exercise: Exercise, trials: Sequence[Trial], mistakes: Sequence[tuple[str, str]]
) -> list[Trial]:
    question, givens = exercise.question(), [trial["given"] for trial in trials]
    found: list[Trial] = [trial | {"mistakes": []} for trial in trials]
    for message, code in mistakes:
        results = attempt(question, givens, define(exercise, code))
        if "conduct" in results[0]:
            results[0]["marks"] = marks_of(message, results, trials[0]["expected"]["conduct"])
            del results[0]["conduct"]
        credit = exercise.credits.get(code, 0)
        for trial, result in zip(found, results, strict=True):
            trial["mistakes"].append({"message": message, "credit": credit, "result": result})
    return found


def as_expected(exercise: Exercise, result: Result) -> Result:
    """The solution's result, with a range for each bounded measurement, or a quiz's answers."""
    if isinstance(exercise, Quiz):
        return result | {"bank": exercise.bank}
    if not (isinstance(exercise, CodeExercise) and exercise.bounds):
        return result
    ranges = _ranges(exercise)
    if not ranges.keys() <= result["value"].get("items", {}).keys():
        raise CourseError(f"{exercise.name} has bounds for a key that `observe` does not return")
    return result | {"value": {"kind": "dict", "items": result["value"]["items"] | ranges}}


def _ranges(exercise: CodeExercise) -> dict[str, Data]:
    return {
        k: {"kind": "range", "low": low, "high": high} for k, (low, high) in exercise.bounds.items()
    }


def draw_givens(exercise: Exercise, seed: int | str, times: int = 1) -> list[Data]:
    """The inputs of an exercise's trials, or of so many `times` as many."""
    entropy = hashlib.sha256(f"{seed} {exercise.name}".encode()).digest()
    bits = np.random.PCG64(list(entropy))
    drawn: list[dict[str, Data]] = [{}]
    if isinstance(exercise, CodeExercise) and exercise.given:
        drawn = [_allowed_inputs(exercise, make, bits, n) for make, n in _turns(exercise, times)]
    rng = np.random.Generator(bits)
    return [{"seed": int(rng.integers(2**31 - 1)), "inputs": inputs} for inputs in drawn]


def _turns(exercise: CodeExercise, times: int) -> list[tuple[Given, int]]:
    """The generators by turns. One that seeks out edges needs more turns than one that does not."""
    makers = [exercise.given] if callable(exercise.given) else exercise.given
    seekers = [make for make in makers if _seeks_edges(make)]
    if exercise.trials or not seekers:
        count = max(exercise.trials or PLAIN_TRIALS, len(makers)) * times
        return [(makers[n % len(makers)], n // len(makers)) for n in range(count)]
    turns = range(TURNS // min(len(seekers), 2) * times)
    return [(make, n) for n in turns for make in makers if make in seekers or n < 2 * times]


def _seeks_edges(make: Given) -> bool:
    make(rng := Draws(np.random.PCG64(0), turn=0))
    return rng.varies


def _allowed_inputs(exercise: CodeExercise, make: Given, bits: Any, turn: int) -> dict[str, Data]:
    """Draw until the assumptions hold: at this turn's edges if they can, or else away from them."""
    for tries in range(MOST_DRAWS):
        rng = Draws(bits, turn if tries < MOST_DRAWS // 2 else 0, edges=tries < MOST_DRAWS // 10)
        inputs = {name: describe_input(value) for name, value in make(rng).items()}
        if exercise.allows(inputs):
            return inputs
    raise CourseError(f"{exercise.name}: `given` seldom or never meets what the exercise assumes")


def has_a_secret_key(exercise: Exercise) -> bool:
    """Whether a private release's `check` says only that an answer is well formed."""
    has_inputs = isinstance(exercise, CodeExercise) and exercise.given
    return exercise.kind == "written" or not (exercise.self_check or has_inputs)


def practice(exercise: Exercise) -> dict[str, Any]:
    """What lets a student check an answer without being handed the solution."""
    question = exercise.question()
    if has_a_secret_key(exercise):
        return _kept_secret(exercise)
    # A choice's wrong options would give away the right one.
    trials = make_trials(exercise, PRACTICE_SEED, with_mistakes=exercise.kind != "choice")
    if isinstance(exercise, CodeExercise):
        conduct = trials[0]["expected"]["conduct"]  # its names and ops would spell the solution out
        trials[0]["expected"]["conduct"] = {key: conduct[key] for key in conduct.keys() & _HARMLESS}
    else:
        answer = trials[0]["expected"]["value"]
        trials[0]["expected"] = {"value": {"kind": "sealed", "digests": digests(question, answer)}}
    return {"question": question, "trials": trials}


def _kept_secret(exercise: Exercise) -> dict[str, Any]:
    """With no input to vary, the one right answer could be read here, or found by trying."""
    (trial,) = make_trials(exercise, PRACTICE_SEED, with_mistakes=False)
    question = exercise.question() | {"secret": True, "method": [], "parts": []}
    if question.get("observer"):  # its text could give the answer away
        question["observer"] = "observe = lambda answer: True"
    return {"question": question, "trials": [trial | {"expected": {}}]}
