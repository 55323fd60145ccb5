"""Each cell of each solved lesson says under Pyodide what it says natively, errors and all."""

import re

import pytest

from tests.pyodide.node import as_shipped, shown
from tutorlib.classroom.assembly import VARIES_TAG, assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course
from tutorlib.exercises.outputs import alike
from tutorlib.language import speaking, tr
from tutorlib.site.inside.lacking import STORED

pytestmark = pytest.mark.pyodide

COURSE = Course.builtin()

# What a cell must hold, to be one that shows its stored result for lack of a package.
NEEDS = {"matplotlib": "import matplotlib", "h5py": "load_model("}
# Sums are rounded in another order there, and training in these lessons makes that grow.
LONG_TRAINING = {"20", "23", "24", "25", "27", "28"}
MOST_POINTS = 2  # by which a percentage may then differ

PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?)%")
CHECKSUM = re.compile(r"tl-still-\d+")  # of a text whose last digits may differ


def agree(native, there, is_trained):
    native, there = (CHECKSUM.sub("", text) for text in (native, there))
    if not is_trained:
        return alike(native, there)
    pairs = zip(PERCENTAGE.findall(native), PERCENTAGE.findall(there), strict=False)
    is_near = all(abs(float(one) - float(other)) <= MOST_POINTS for one, other in pairs)
    return is_near and alike(PERCENTAGE.sub("%", native), PERCENTAGE.sub("%", there))


@pytest.mark.parametrize(
    ("name", "language"),
    [*((name, "en") for name in COURSE.lessons), ("16_gradient_descent", "zh")],
)
def test_solved_lesson(pyodide, name, language):
    notebook = assemble(Course.builtin(language).lessons[name], solved=True)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    results = pyodide.run((cell.source for cell in cells), files=as_shipped(name, language))
    execute(notebook, name, strict=True)
    different = []
    for cell, result in zip(cells, results, strict=True):
        assert not result["error"], f"{cell.source}\n{result['error']}"
        native, there = shown(cell), shown(result)
        if package := next((each for each, sign in NEEDS.items() if sign in cell.source), None):
            with speaking(language):
                line = tr(STORED, package=package)
            assert result["outputs"].pop()["data"]["text/plain"] == line
            there = shown(result)
        varies = VARIES_TAG in cell.metadata.get("tags", [])
        if not (varies or agree(native, there, name[:2] in LONG_TRAINING)):
            different.append((cell.source, native, there))
    assert different == []
