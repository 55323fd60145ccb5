"""The capstone reads at least 95% of the validation digits in each way, and tests once."""

import json

import nbformat
import pytest

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course
from tutorlib.exercises.library import on_tensorflow

REPORT = """import json
print(json.dumps([tf.__name__, len(valid_labels), *map(float, [by_tape, by_session, by_keras])]))"""


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.tensorflow)])
def test_tape_session_and_keras_each_reach_95_percent(real):
    notebook = assemble(Course.builtin().lessons["20_classifier"])
    for cell in notebook.cells:
        cell.source = on_tensorflow(cell.source) if real else cell.source
    notebook.cells.append(nbformat.v4.new_code_cell(REPORT))
    execute(notebook, "20_classifier", strict=False)

    library, held_out, *accuracies = json.loads(notebook.cells[-1].outputs[0].text)
    assert (library == "tensorflow", held_out) == (real, 359)
    assert min(accuracies) >= 0.95
    assert max(accuracies) - min(accuracies) < 0.005, "the lesson says that they are the same"


def test_only_the_chosen_model_meets_the_test_set():
    cells = assemble(Course.builtin().lessons["20_classifier"], solved=True).cells
    uses = [cell.source for cell in cells if "test_pixels" in cell.source]
    assert len(uses) == 2 and "= testing" in uses[0] and "chosen(test_pixels)" in uses[1]
