"""Surveys that run both natively and under Pyodide. Each gives texts by title, to be compared."""

import io
import json
import tempfile
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout
from random import Random

from tests.conformance.programs import CASES, programs_in, run_program
from tests.resetting import reset_engine
from tutorlib import explore, tf
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.judge import judge
from tutorlib.exercises.trials import PRACTICE_SEED, define, draw_givens


def _outcome(code, graph_mode):
    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        redirect_stdout(printed),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="default"),
    ):
        try:
            run_program(tf, code, graph_mode)
        except Exception as error:
            print(f"{type(error).__name__}: {error}")
    reset_engine()
    return printed.getvalue().replace(folder, "FOLDER")


def cases(*names):
    """What each conformance case prints, and the whole text of its error."""
    return {
        f"{name}: {title}": _outcome(code, name.endswith("_graph"))
        for name in names
        for title, code in programs_in(CASES / f"{name}.txt").items()
    }


def drills(rounds):
    questions = {
        f"{name}, form {number}, seed {seed}": form(Random(seed))
        for name, topic in TOPICS.items()
        for number, form in enumerate(topic.forms)
        for seed in range(rounds)
    }
    return {
        title: "\n".join([each.wording, each.shown, each.form.write(each.answer()), each.why])
        for title, each in questions.items()
    }


def widgets():
    """What each widget says as its controls, one by one, go to their last samples."""
    said = {}
    for name in dir(explore):
        widget = getattr(explore, name)()
        for moved in widget.names:
            for setting in widget.controls[moved].samples()[-1:]:
                widget.set(**{moved: setting})
            said[f"{name}: {moved}"] = widget.message or widget.picture.caption
    return said


def exercises():
    for name, lesson in Course.builtin().lessons.items():
        for exercise in lesson.exercises().values():
            yield f"{name}: {exercise.name}", exercise


def inputs():
    """What each exercise's answer is tried on, dtypes and all."""
    return {title: json.dumps(draw_givens(each, PRACTICE_SEED)) for title, each in exercises()}


def verdicts(trials):
    """How each solution fares on trials that were made elsewhere, as a practice file's are."""
    found = {}
    for title, exercise in exercises():
        if title in trials:
            question, answer = exercise.question(), define(exercise, exercise.solution_code())
            results = attempt(question, [trial["given"] for trial in trials[title]], answer)
            found[title] = judge(question, trials[title], results).outcome.name
    return found
