"""Put near misses through an exercise's trials, and tell those that pass from right answers."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tutorlib.exercises.compare import problem
from tutorlib.exercises.declare import CodeExercise, Exercise
from tutorlib.exercises.describe import describe
from tutorlib.exercises.library import random_streams_kept
from tutorlib.exercises.mutation.edits import edits
from tutorlib.exercises.mutation.stretching import stretched
from tutorlib.exercises.running import run_once
from tutorlib.exercises.trials import (
    PRACTICE_SEED,
    Trial,
    as_expected,
    define,
    draw_givens,
    make_trials,
)
from tutorlib.exercises.values import encode, leaves, to_python

# How many inputs are drawn, each to be stretched as well. An author who sets `trials` wants fewer.
WIDE, WIDE_PER_TRIAL = 96, 4
PATIENT_SECONDS = 120  # a busy machine must not make a right answer look wrong


class NearMiss(NamedTuple):
    code: str
    is_caught: bool
    fails_on: Trial | None = None  # if it is not caught, and this is None, it seems to be right
    fault: str = ""

    def __str__(self) -> str:
        inputs = self.fails_on["given"]["inputs"] if self.fails_on else {}
        given = [f"Given {name}: {describe(data)}" for name, data in inputs.items()]
        return "\n".join([self.code, "", *given, self.fault]).strip()


def survivors(exercise: Exercise) -> list[NearMiss]:
    """The wrong answers that the practice trials would pass. The grader's include those trials."""
    return [miss for miss in near_misses(exercise) if miss.fails_on]


def near_misses(exercise: Exercise) -> Iterator[NearMiss]:
    if exercise.kind in ("written", "quiz"):
        return
    bench = _Bench(exercise)
    declared = [code for _, code in exercise.mistake_codes()]
    for code in [*declared, *edits(exercise.solution_code(), bench.probe)]:
        if bench.first_failure(code, bench.practice, bench.seconds):
            yield NearMiss(code, True)
        elif failure := bench.first_failure(code, bench.wide, PATIENT_SECONDS):
            yield NearMiss(code, False, *failure)
        elif code in declared:
            yield NearMiss(code, False, bench.practice[0], "This is declared as a mistake.")
        else:
            yield NearMiss(code, False)


class _Bench:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.question = exercise, exercise.question()
        self.practice = make_trials(exercise, PRACTICE_SEED, with_mistakes=False)
        self.solution = define(exercise, exercise.solution_code())
        began = time.process_time()
        run_once(self.question, self.practice[0]["given"], self.solution)
        self.seconds = 1 + 50 * (time.process_time() - began)  # an edit may make a loop endless

    def probe(self, code: str) -> list[Any]:
        """The values that this code passes to `seen` on the first trial, in plain Python."""
        values = []

        def seen(value: Any) -> Any:
            with suppress(Exception):
                data = encode(value)
                values.append(None if data["kind"] == "other" else to_python(data))
            return value

        with suppress(Exception):
            namespace = define(self.exercise, code)
            namespace["seen"] = seen
            run_once(self.question, self.practice[0]["given"], namespace, self.seconds)
        return values

    @random_streams_kept()
    def first_failure(
        self, code: str, trials: Sequence[Trial], seconds: float
    ) -> tuple[Trial, str] | None:
        try:
            namespace = define(self.exercise, code)
        except Exception as error:
            return self.practice[0], repr(error)
        for trial in trials:
            result = run_once(self.question, trial["given"], namespace, seconds)
            if fault := problem(self.question, trial["expected"], result):
                return trial, fault
        return None

    @cached_property
    def wide(self) -> list[Trial]:
        """Many more inputs, wherever the task allows them and the solution has a sound result."""
        exercise = self.exercise
        if not (isinstance(exercise, CodeExercise) and exercise.given):
            return []
        times = WIDE_PER_TRIAL if exercise.trials else max(1, WIDE // len(self.practice))
        drawn = draw_givens(exercise, "wide", times)
        others = stretched([given["inputs"] for given in drawn], np.random.default_rng(0))
        givens = drawn + [
            given | {"inputs": each} for given, each in zip(drawn, others, strict=False)
        ]
        return [trial for given in givens if (trial := self._trial(exercise, given))]

    def _trial(self, exercise: CodeExercise, given: dict[str, Any]) -> Trial | None:
        try:
            if not exercise.allows(given["inputs"]):
                return None
        except (ValueError, IndexError):  # the assumption makes no sense of such an input
            return None
        result = run_once(self.question, given, self.solution, self.seconds)
        if "value" not in result or not _is_finite(result["value"]):
            return None
        expected = as_expected(exercise, result)
        return (
            None
            if problem(self.question, expected, result)
            else {"given": given, "expected": expected}
        )


def _is_finite(data: dict[str, Any]) -> bool:
    floats = [part for part in leaves(data) if part.get("dtype", "").startswith("float")]
    return all(np.isfinite(part["values"]).all() for part in floats)
