"""Lesson 25's claims hold over seeds, and sensible projects meet their milestones."""

import json
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from tests.course.proof import verdict_on
from tutorlib import datasets
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.checker import Checker
from tutorlib.exercises.course import Course
from tutorlib.exercises.judge import Outcome
from tutorlib.exercises.library import on_tensorflow

LESSONS = Course.builtin().lessons

OVER_SEEDS = """
runs = []
for seed in range(3 if tf.__name__ == "tensorflow" else 8):  # each is slow on TensorFlow
    small, scaled = trained(MEASURED, seed=seed)
    said = small.predict(valid_table, verbose=0).argmax(axis=1)
    runs.append({
        "baseline": float(baseline),
        "scaled": scaled,
        "unscaled": trained(MEASURED, scale=False, seed=seed)[1],
        "with the bill": trained(WITH_BILL, seed=seed)[1][-1],
        "matrix": tf.math.confusion_matrix(valid_labels, said).numpy().tolist(),
    })
print(json.dumps(runs))
"""
SAVED = """
ours = final_model.predict(test_table, verbose=0)
print(json.dumps([str(saved), test_table.tolist(), ours.tolist()]))
"""
IN_REAL_KERAS = """
import json, sys
sys.modules["tutorlib"] = None
import keras, numpy as np
path, table = json.load(sys.stdin)
print(json.dumps(keras.models.load_model(path).predict(np.array(table), verbose=0).tolist()))
"""
A_NETWORK = """
def {name}(rows, target):
    keras = tf.keras
    keras.utils.set_random_seed({seed})
    scaler = keras.layers.Normalization()
    scaler.adapt(rows)
    hidden = [keras.layers.Dense(units, "relu") for units in {hidden}]
    model = keras.Sequential([scaler, *hidden, keras.layers.Dense(1, {activation!r})])
    model.compile(keras.optimizers.{optimizer}, {loss!r})
    model.fit(rows, target, epochs={epochs}, validation_split=0.2, verbose=0)
    return model
"""


def after_the_penguins(code, real=False):
    notebook = assemble(LESSONS["25_your_own_data"])
    notebook.cells.append(nbformat.v4.new_code_cell(f"import json\n{code}"))
    for cell in notebook.cells:
        cell.source = on_tensorflow(cell.source) if real else cell.source
    execute(notebook, "25_your_own_data", strict=False)
    outputs = notebook.cells[-1].outputs
    printed = "".join(each.text for each in outputs if each.get("name") == "stdout")
    return json.loads(printed.splitlines()[-1])  # TensorFlow's warnings come first


@pytest.mark.slow
@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.tensorflow)])
def test_the_penguins_story_holds_over_seeds(real):
    for run in after_the_penguins(OVER_SEEDS, real):
        assert run["scaled"][-1] > run["baseline"] + 0.3
        assert min(run["unscaled"]) <= run["baseline"] + 1e-6
        assert np.abs(np.diff(run["unscaled"])).max() > 0.2, "it is said to jump about"
        assert run["with the bill"] > run["scaled"][-1] + 0.05
        mistakes = np.array(run["matrix"]) * (1 - np.eye(3))
        assert mistakes[:2, :2].sum() >= 5, "Adelies and Chinstraps are confused"
        assert mistakes[2].sum() + mistakes[:, 2].sum() <= 1, "Gentoos are easy"


@pytest.mark.tensorflow
def test_real_keras_loads_the_penguin_model_without_tutorlib():
    path, table, ours = after_the_penguins(SAVED)
    theirs = subprocess.run(
        [sys.executable, "-c", IN_REAL_KERAS],
        input=json.dumps([path, table]),
        capture_output=True,
        text=True,
        check=True,
    )
    np.testing.assert_allclose(json.loads(theirs.stdout), ours, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hidden", "optimizer", "epochs"),
    [([], "SGD(0.02)", 40), ([16], "Adam(0.01)", 50), ([64, 64], "Adam()", 80)],
)
@pytest.mark.parametrize(
    ("lesson", "name", "activation", "loss"),
    [
        ("27_classification_project", "tumour_reader", "sigmoid", "binary_crossentropy"),
        ("28_regression_project", "fuel_model", None, "mse"),
    ],
)
def test_plain_networks_beat_the_baseline(
    lesson, name, activation, loss, hidden, optimizer, epochs
):
    settings = dict(locals())
    for seed in range(3):
        code = A_NETWORK.format(seed=seed, **settings)
        verdict = verdict_on(LESSONS[lesson].exercises()[name], code)
        assert verdict.outcome is Outcome.CORRECT, verdict.reason


def test_the_columns_have_the_names_in_their_files():
    def header(name):
        return datasets.path(name).read_text(encoding="utf-8").partition("\n")[0].split(",")

    plain = [name.replace(" (", " ").rstrip(")") for name in datasets.TUMOUR_MEASUREMENTS]
    assert [name.replace(" ", "_") for name in plain] == header("tumours")[:-1]
    assert list(datasets.CAR_COLUMNS) == header("cars")[:-2]


def test_an_unknown_data_set_is_refused():
    with pytest.raises(ValueError, match=r"Choose from: .*penguins"):
        datasets.path("penguin")


@pytest.mark.parametrize("lesson", ["27_classification_project", "28_regression_project"])
def test_a_learner_alone_can_mark_a_written_answer(lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(MODE_VARIABLE, "unrecorded")
    *_, report = LESSONS[lesson].exercises().values()
    checker = Checker(lesson, {report.name: "It is rather good."})
    checker.check(report.name)
    card = capsys.readouterr().out
    assert "hand it in" not in card
    assert all(line in card and line in report.task() for line in report.rubric)
    checker.solution(report.name)
    assert "I tested the model once" in capsys.readouterr().out
