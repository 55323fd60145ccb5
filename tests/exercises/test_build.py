"""Loading a course, building it, releasing it without its solutions, and nbval."""

import re
import subprocess
import sys

import nbformat
import pytest

from tests.exercises.sample import write_course
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build import build
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course, CourseError, shipped_lessons
from tutorlib.exercises.outputs import alike

ONE = '@exercise()\ndef one():\n    "Task."\n    return 1\n'


@pytest.fixture(scope="module")
def release(manual_course, tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    build(manual_course, out)
    return out


def test_a_release_holds_no_solution(release, manual_course):
    text = "".join(path.read_text(encoding="utf-8") for path in release.iterdir())
    assert "Which axis should disappear?" in text
    for secret in ("axis=1", "sides + 1, dtype", "* 1.2", "lines up with the original", "= (2,)"):
        assert secret not in text
    for exercise in manual_course.lessons["01_sample"].exercises().values():
        assert exercise.why not in text


def test_building_again_gives_the_same_bytes(release, manual_course, tmp_path):
    build(manual_course, tmp_path)
    for path in release.iterdir():
        assert (tmp_path / path.name).read_bytes() == path.read_bytes()


def test_students_check_a_release_in_graph_mode_without_disturbing_it(release, manual_course):
    notebook = assemble(manual_course.lessons["01_sample"], solved=True)
    notebook.cells[1].source += "\ntf.compat.v1.disable_eager_execution()"
    last = "assert not tf.compat.v1.get_default_graph().get_operations()\nsolution('spend')"
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    files = {path.name: path.read_bytes() for path in release.glob("*.json")}
    execute(notebook, "sample", strict=True, files=files)
    assert "without its solutions" in notebook.cells[-1].outputs[0].data["text/plain"]


def nbval(path, *options):
    """The numbers of the cells that failed."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-current-env",
        *options,
        path.name,
    ]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")
    assert " passed" in done.stdout, done.stdout + done.stderr
    return [int(number) for number in re.findall(r"^FAILED .*::Cell (\d+)", done.stdout, re.M)]


@pytest.mark.parametrize("solved", [False, True])
def test_a_guess_cells_output_is_stored_only_when_solved(tmp_path, solved):
    write_course(tmp_path, ONE)
    with (tmp_path / "01_sample" / "lesson.md").open("a", encoding="utf-8") as text:
        text.write('\n\n```python tags=["guess"]\nx = 6\nx * 7\n```\n\n```python\nx\n```\n')
    [path] = build(Course(tmp_path), tmp_path / "out", solved)
    guess, after = nbformat.read(path, as_version=4).cells[-2:]
    assert guess.source.endswith("# Guess first, then run this cell.")
    assert [output.data["text/plain"] for output in guess.outputs] == ["42"] * solved
    assert after.outputs[0].data["text/plain"] == "6"
    assert (after.execution_count, after.outputs[0].execution_count).count(None) == 2 * (not solved)
    assert nbval(path) == []


def test_nbval_compares_a_lesson_that_has_no_execution_counts(tmp_path):
    write_course(tmp_path, ONE)
    sources = ["from tutorlib import explore\nexplore.brackets()", "x = 6", "x * 7", "x + 1"]
    with (tmp_path / "01_sample" / "lesson.md").open("a", encoding="utf-8") as text:
        text.writelines(f"\n\n```python\n{source}\n```\n" for source in sources)
    [path] = build(Course(tmp_path), tmp_path / "out")
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert {cell.execution_count for cell in cells} == {None}
    assert [set(output.data) for output in cells[-4].outputs] == [{"text/html", "text/plain"}]
    cells[-3].source += "\nprint('unexpected')"
    cells[-2].source = "x * 8"
    nbformat.write(notebook, path)
    assert nbval(path) == [len(cells) - 3, len(cells) - 2]


def test_the_switch_fails_exactly_the_wrong_and_blank_exercises(tmp_path):
    notebook = nbformat.read(shipped_lessons() / "00_start_here.ipynb", as_version=4)
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    cells["answer-doubled_prices"].source = "doubled_prices = [4, 7, 8]"
    cells["answer-bill"].source = "def bill(prices, counts): return prices"
    cells["answer-what_flows"].source = "what_flows = 'c'"
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    failed = nbval(tmp_path / "mine.ipynb", "--check-exercises")
    assert [list(cells)[number] for number in failed] == ["check-bill", "check-each_pays"]
    assert not (tmp_path / "tutorlib-progress.json").exists()


def test_plain_nbval_forgives_a_last_digit_and_nothing_more(tmp_path):
    notebook = nbformat.read(shipped_lessons() / "00_start_here.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    ends = [cell.source.splitlines()[-1] for cell in cells]
    rounded, wrong = ends.index("prices"), ends.index("prices + 0.5")
    for number, stored in ((rounded, "3.4999998"), (wrong, "3.6")):
        data = cells[number].outputs[0].data
        data["text/plain"] = re.sub(r"\d\.5", stored, data["text/plain"])
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert nbval(tmp_path / "mine.ipynb") == [wrong]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("[0.29999998 1.        ]", "[0.3 1. ]", True),
        ("loss 0.124", "loss 0.125", True),
        ("1.2e-08", "-3e-09", True),
        ("<at 0x7f12ab34cd56>", "<at 0x7f99ab34cd00>", True),
        ("<cell>:1: UserWarning", "/tmp/ipykernel_12/345.py:1: UserWarning", True),
        ("0.5", "0.6", False),
        ("shape=(1000,)", "shape=(1001,)", False),
        ("1.5 float32", "1.5 float64", False),
        ("accuracy 97%", "accuracy 95.5%", True),
        ("accuracy 97%", "accuracy 93%", False),
        ("0.5%", "0.5", False),
    ],
)
def test_outputs_alike(one, other, expected):
    assert alike(one, other) == expected


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "exercises.py, line 4: ZeroDivisionError"),
        ("@exercise()\ndef one():\n    return 1", "needs a docstring"),
        (ONE.replace("exercise()", "repair()"), "needs its broken code"),
        (ONE.replace("exercise()", "exercise(points=-1)"), "points is a number"),
        (ONE.replace("exercise()", "exercise(hint='a')"), "hint"),
        (ONE + ONE, "exactly once"),
        (ONE + "two = one", "two should be called one"),
        ("pick = choice('?', wrong('a', 'b'), wrong('c', 'd'))", "needs one right"),
        ("nope = borrow('00', 'nope')", "it has doubled_prices"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, code, said):
    with pytest.raises(CourseError, match=said):
        write_course(tmp_path, code).lessons["01_sample"].exercises()


def test_a_broken_solution_stops_the_build(tmp_path):
    with pytest.raises(CourseError, match=r"solution to one .*ZeroDivisionError"):
        build(write_course(tmp_path, ONE.replace("1", "1 / 0")), tmp_path / "out")


def test_borrowing_leaves_the_original_alone(tmp_path):
    course = write_course(tmp_path, "bill = borrow('00_start_here', 'bill', points=3)")
    assert course.lessons["01_sample"].exercises()["bill"].points == 3
    assert Course.builtin().lesson("00").exercises()["bill"].points == 1


def test_source_saved_on_windows_builds_the_same_notebook(tmp_path):
    clean = assemble(write_course(tmp_path, ONE).lessons["01_sample"], solved=True)
    for path in (tmp_path / "01_sample").iterdir():
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert assemble(Course(tmp_path).lessons["01_sample"], solved=True) == clean


def test_a_notebook_is_recognised_by_its_code():
    course = Course.builtin()
    for lesson in course.lessons.values():
        cells = [cell.source for cell in assemble(lesson).cells if cell.cell_type == "code"]
        assert course.recognise("\n".join(cells)) is lesson
        assert course.recognise("\n".join(cells[1:])) is lesson or not lesson.exercise_names
    assert course.recognise("bill = 3") is None
