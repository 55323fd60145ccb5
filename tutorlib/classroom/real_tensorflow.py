"""Make ready to grade on real TensorFlow, whose random numbers and ops are not all as ours."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.errors import GradingError
from tutorlib.exercises.course import CourseError, Lesson
from tutorlib.exercises.trials import Trial, grading_trials
from tutorlib.language import speaking

if TYPE_CHECKING:
    from tutorlib.classroom.answer_key import AnswerKey
    from tutorlib.classroom.sandbox.runner import Sandbox

FIRST_STEPS = "import tensorflow as tf\ntf.function(lambda x: x @ x)(tf.ones((2, 2))).numpy()"


def move_to_tensorflow(keys: Sequence["AnswerKey"], sandbox: "Sandbox") -> None:
    """Expect what the solutions give there. They run in a process that holds no student's code."""
    python = sandbox.python
    run = sandbox.run([{"code": FIRST_STEPS, "stop": None}], sandbox.limits.notebook_seconds)
    if trouble := run.stopped or run.done[0]:
        raise GradingError(
            f"The TensorFlow in {python.executable} does not work within the grader's limits and "
            f"confinement. Multiplying two small matrices went wrong: {trouble}"
        )
    lessons = [[str(key.lesson.folder), key.lesson.language, key.seed] for key in keys]
    asked = json.dumps(lessons).encode("ascii")
    done = subprocess.run(python.command(__name__), input=asked, capture_output=True)
    if done.returncode:
        log = done.stderr.decode("utf-8", "replace")[-1500:]
        raise GradingError(f"The solutions could not be run in {python.executable}.\n{log}")
    for key, trials in zip(keys, json.loads(done.stdout.splitlines()[-1]), strict=True):
        if isinstance(trials, str):
            raise GradingError(
                f"On real TensorFlow, in {key.name}, {trials}\n"
                "If the exercise is meant for tutorlib alone, declare it with engine_only=True."
            )
        key.engine_only = key.trials.keys() - trials.keys()
        key.trials |= trials


def _trials_of(lesson: Lesson, seed: str) -> dict[str, list[Trial]] | str:
    """Each exercise's trials, or why there are none."""
    try:
        with beside_data(lesson), speaking(lesson.language):
            exercises = lesson.exercises(real=True).items()
            return {name: grading_trials(it, seed) for name, it in exercises if not it.engine_only}
    except CourseError as error:
        return str(error)


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    found = [_trials_of(Lesson(Path(folder), language), seed) for folder, language, seed in asked]
    print(f"\n{json.dumps(found)}")  # on a line of its own, whatever the author's code has printed
