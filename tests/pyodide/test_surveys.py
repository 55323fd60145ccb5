"""Conformance cases, drills, widgets and exercises say the same under Pyodide as natively."""

import json

import pytest

from tests.conformance.programs import CASES
from tests.pyodide import surveys
from tutorlib.exercises.outputs import alike
from tutorlib.exercises.trials import PRACTICE_SEED, make_trials

pytestmark = pytest.mark.pyodide

NO_THREADS = "RuntimeError: can't start new thread"
NO_H5PY = "ModuleNotFoundError: No module named 'h5py'"
INT32 = "int32"  # the program makes a NumPy array of integers, and names no dtype
AS_A_KEY = "as a dict key"  # Python 3.14 puts words of its own around the same message

# Each case that differs, with what it then says.
DIFFERENT_CASES = {
    "exact: threads that add to one variable lose nothing": NO_THREADS,
    "exact: threads share a traced function": NO_THREADS,
    "exact: threads share an iterator": NO_THREADS,
    "exact: a tape does not hear another thread": NO_THREADS,
    "habits: a model saved and loaded": NO_H5PY,
    "habits: Adamax and Nadam": NO_H5PY,
    "keras: callbacks": NO_H5PY,
    "keras: saving weights": NO_H5PY,
    "keras_fitting: a checkpoint makes its folder": NO_H5PY,
    "exact: half floats are added up in more precision": "No module named 'ml_dtypes'",
    "exact: arrays of booleans and of numbers in one list": INT32,
    "pipelines: changing an array afterwards leaves the dataset alone": INT32,
    "keras: nested outputs": INT32,
    "mistakes: indexing with an array of positions": INT32,
    "syllabus: features paired with labels": INT32,
    "tensors: the dtypes of Python numbers and of NumPy numbers": INT32,
    "tracing: NumPy arguments are tensors": INT32,
    "tracing_together: map_fn over nothing, and over text": INT32,
    "corners: a variable as a key": AS_A_KEY,
    "mistakes: a tensor as a dictionary key": AS_A_KEY,
    "tracing_together: a symbolic tensor is unhashable": AS_A_KEY,
    # Two of C's types have 32 bits there, and NumPy has a class for each.
    "syllabus_graph: interactive session and eval": "numpy.intc",
    # WebAssembly's NumPy takes the other zero as the maximum of -0 and 0.
    "exact: relu of minus zero at two sizes": "-inf",
    # The pure Python protobuf writes a whole float with its point.
    "v1_training_graph: summaries are nodes that give protocol buffers": "min: -1.0",
}
NEWER_PYTHON = {title for title, words in DIFFERENT_CASES.items() if words == AS_A_KEY}


def surveyed(pyodide, name, *arguments):
    cell = f"""
import json, pathlib, sys
from tests.pyodide import surveys
found = surveys.{name}(*json.loads(pathlib.Path("arguments.json").read_bytes()))
sys.stdout.publish_stream_callback("result", json.dumps(found))  # past the limit on output
"""
    (result,) = pyodide.run([cell], files={"arguments.json": json.dumps(arguments).encode()})
    assert not result["error"], result["error"]
    return json.loads(result["outputs"][-1]["text"])


def differences(pyodide, name, *arguments):
    native, there = getattr(surveys, name)(*arguments), surveyed(pyodide, name, *arguments)
    assert native and native.keys() == there.keys()
    return {k: (native[k], there[k]) for k in native if not alike(native[k], there[k])}


def test_conformance_cases(pyodide):
    found = differences(pyodide, "cases", *sorted(path.stem for path in CASES.glob("*.txt")))
    assert {title: found[title] for title in found.keys() - DIFFERENT_CASES.keys()} == {}
    assert DIFFERENT_CASES.keys() - found.keys() <= NEWER_PYTHON, "these no longer differ"
    for title, (_, there) in found.items():
        assert DIFFERENT_CASES[title] in there


def test_drills(pyodide):
    assert differences(pyodide, "drills", 10) == {}


def test_widgets(pyodide):
    assert differences(pyodide, "widgets") == {}


def test_exercises_draw_the_same_inputs(pyodide):
    assert differences(pyodide, "inputs") == {}


def test_trials_made_natively_accept_the_solutions(pyodide):
    """An exercise with bounds trains, which is slow, and its lesson has shown that it passes."""
    trials = {
        title: make_trials(exercise, PRACTICE_SEED, with_mistakes=False)
        for title, exercise in surveys.exercises()
        if exercise.kind != "written" and not getattr(exercise, "bounds", None)
    }
    assert surveyed(pyodide, "verdicts", trials) == dict.fromkeys(trials, "CORRECT")
