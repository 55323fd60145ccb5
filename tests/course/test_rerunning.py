"""Every lesson shows the same, however often its cells are run and wherever one goes back to."""

import base64
import random
import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.course.test_lessons import COURSE, every_lesson, shown, tags
from tutorlib.classroom.assembly import ENGINE_TAG, VARIES_TAG, assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.library import on_tensorflow
from tutorlib.exercises.outputs import ADDRESS, CELL_FILE

# The cell shows nodes that were added to a graph in use, so a rerun turns `share` into `share_1`.
NUMBERED_TAG = "numbered"

PICTURE = re.compile(r'data:image/svg\+xml;base64,([^"]*)')
UNSEEN = re.compile(f'{CELL_FILE.pattern}|{ADDRESS.pattern}|class="[^"]*"|(?s:<style>.*?</style>)')
NUMBERED_NAME = re.compile(r"(?<=[A-Za-z])_\d+\b")


def ways_to_run(cells):
    """What a learner does in one kernel, in turn. Checks are slow, so most are run only once."""
    checks = [cell for cell in cells if cell.id.startswith("check-")]
    taught = [cell for cell in cells if cell not in checks[1:]]
    back_to = random.Random(0).randrange(1, len(taught))
    return {
        "once": taught,
        "going back": taught[::-1],
        "all again": cells,
        "each cell twice": [cell for cell in taught for _ in range(2)],
        "the first cell, and then on from the middle": [taught[0], *taught[back_to:]],
    }


def seen(cell, outputs):
    """What a run of the cell showed, down to the words inside its pictures."""
    text = UNSEEN.sub("", shown({"outputs": outputs}))
    if NUMBERED_TAG in tags(cell):
        return NUMBERED_NAME.sub("", PICTURE.sub("", text))
    return PICTURE.sub(lambda picture: words_in(base64.b64decode(picture[1]).decode()), text)


def words_in(svg):
    return " ".join(re.findall(r">([^<]+)</t", svg))


def differences(name, cells):
    runs = [(way, cell) for way, order in ways_to_run(cells).items() for cell in order]
    notebook = new_notebook(cells=[new_code_cell(cell.source) for _, cell in runs])
    execute(notebook, name, strict=True)
    first, found = {}, {}
    for (way, cell), run in zip(runs, notebook.cells, strict=True):
        now = seen(cell, run.outputs)
        if now != first.setdefault(cell.id, now) and VARIES_TAG not in tags(cell):
            report = f"{way}:\n{cell.source}\n--- first\n{first[cell.id]}\n--- later\n{now}"
            found.setdefault(cell.id, report)
    return "\n\n".join(found.values())


@pytest.mark.slow
@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.tensorflow)])
@every_lesson
def test_a_rerun_shows_what_the_first_run_did(name, real):
    notebook = assemble(COURSE.lessons[name], solved=True)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if real:
        cells = [cell for cell in cells if ENGINE_TAG not in tags(cell)]
        for cell in cells:
            cell.source = on_tensorflow(cell.source)
        # It logs some warnings only once, and others only after several calls.
        cells[0].source += '\ntf.get_logger().setLevel("ERROR")'
    if found := differences(name, cells):
        pytest.fail(found, pytrace=False)


@every_lesson
def test_a_lesson_says_so_if_a_rerun_numbers_its_nodes(name):
    cells = assemble(COURSE.lessons[name]).cells
    if any(NUMBERED_TAG in tags(cell) for cell in cells):
        prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert re.search(r"(again|twice|second)[^`]*`\w+_1`", prose)
