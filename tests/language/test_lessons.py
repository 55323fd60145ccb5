"""Each translated lesson beside its English. Select one with `-k 06_`."""

import ast
import re
import subprocess
import sys
from urllib.parse import unquote

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tests.course.proof import prove
from tests.course.test_lessons import shown
from tests.language.english import english_in
from tutorlib.classroom.assembly import assemble, reference_notebooks
from tutorlib.classroom.build import build
from tutorlib.exercises.course import Course, shipped_lessons
from tutorlib.exercises.trials import PRACTICE_SEED, draw_givens
from tutorlib.language import speaking
from tutorlib.language.anchors import KEPT_ANCHOR
from tutorlib.language.catalogue import languages
from tutorlib.language.wrapping import CELL_COLUMNS, columns

ENGLISH = Course.builtin("en")

every_lesson = pytest.mark.parametrize("name", ENGLISH.lessons)


@pytest.fixture(params=languages()[1:])
def course(request):
    return Course.builtin(request.param)


def what_it_does(cell):
    """Code, without its comments and docstrings, or the language that it opens the lesson in."""
    source = re.sub(r', language="\w+"\)$', ")", cell.source)
    tree = ast.parse(TransformerManager().transform_cell(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)


@every_lesson
@pytest.mark.parametrize("solved", [False, True])
def test_the_cells_and_their_code_are_those_of_the_english(course, name, solved):
    """Changing language finds each cell by its position."""
    ours, theirs = (assemble(it.lessons[name], solved, it).cells for it in (ENGLISH, course))
    assert [(c.id, c.cell_type) for c in theirs] == [(c.id, c.cell_type) for c in ours]
    exercises = ENGLISH.lessons[name].exercises()
    in_words = [f"answer-{key}" for key, each in exercises.items() if each.kind == "written"]
    for english, translated in zip(ours, theirs, strict=True):
        if english.cell_type == "code" and english.id not in in_words:
            assert what_it_does(translated) == what_it_does(english)
            room = max(CELL_COLUMNS + 8, *map(len, english.source.splitlines()))
            assert [line for line in translated.source.splitlines() if columns(line) > room] == []


@every_lesson
def test_exercises_are_tried_on_the_same_inputs(course, name):
    for key, exercise in course.lessons[name].exercises().items():
        english = ENGLISH.lessons[name].exercises()[key]
        theirs, ours = (repr(draw_givens(it, PRACTICE_SEED)) for it in (exercise, english))
        assert theirs == ours, key


@every_lesson
def test_no_english_prose_is_left_in_chinese(name):
    chinese = Course.builtin("zh")
    cells = assemble(chinese.lessons[name], course=chinese).cells
    prose = [re.sub("<[^>]*>", "", c.source) for c in cells if c.cell_type == "markdown"]
    for exercise in chinese.lessons[name].exercises().values():
        prose += [exercise.why, *exercise.hints, *(said for said, _ in exercise.mistakes)]
    assert english_in("\n".join(re.sub("“[^”]*”", "", text) for text in prose)) == []


def test_links_to_sections_lead_to_them(course):
    lessons = {f"{name}.ipynb": assemble(it, course=course) for name, it in course.lessons.items()}
    targets, links = set(), set()
    for name, notebook in lessons.items():
        for cell in notebook.cells:
            kept = [f"{name}#{it}" for it in KEPT_ANCHOR.findall(cell.source)]
            targets |= {f"{name}#cell-id={cell.id}", *kept}
            found = re.findall(r"\]\(([\w.]*)(#[^)]+)\)", cell.source)
            links |= {(file or name) + unquote(section) for file, section in found}
    assert len(links) > 3 and links - targets == set()


def test_the_shipped_notebooks_are_current(course):
    wanted = {f"{name}.ipynb": assemble(it, course=course) for name, it in course.lessons.items()}
    for name, notebook in (wanted | reference_notebooks(course)).items():
        stored = nbformat.read(shipped_lessons(course.language) / name, as_version=4)
        assert [cell.source for cell in stored.cells] == [cell.source for cell in notebook.cells], (
            f"run `tutorlib build --language {course.language}`"
        )


def test_an_english_lesson_loads_no_catalogue():
    program = (
        "import sys; from tutorlib import tf, show; from tutorlib.exercises import open_lesson\n"
        "open_lesson('01_rank')[1]('nothing'); assert not {'polib', 'babel'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.slow
@every_lesson
def test_every_solution_and_declared_mistake_is_judged_as_in_english(course, name):
    with speaking(course.language):
        for exercise in course.lessons[name].exercises().values():
            prove(exercise)


@pytest.mark.slow
@every_lesson
def test_nbval_runs_the_solved_lesson(course, name, tmp_path):
    (path,) = build(course, tmp_path, solved=True, only=[name])
    cards = [shown(c) for c in nbformat.read(path, 4).cells if c.id.startswith("check-")]
    assert [card for card in cards if not re.search("[✓✎]", card)] == []
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-lax", path.name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
