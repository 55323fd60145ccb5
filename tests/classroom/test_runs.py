"""Whole runs: repeating, interrupting and refusing them."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.classroom.helpers import (
    BLANK,
    COURSE,
    MISTAKEN,
    NAMES,
    Work,
    command,
    grade,
    needs_confinement,
    outcomes,
    rows,
    run,
    write,
)
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build import build
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.grade import Grading
from tutorlib.classroom.results import Results
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.classroom.scaffold import new_course
from tutorlib.exercises.course import Course


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and ".tutorlib" not in path.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_same_seed_gives_the_same_results_and_originals_are_untouched(tmp_path):
    files = {"ada.ipynb": bytes(Work(**MISTAKEN))}
    first, again = (contents(grade(tmp_path / name, files)) for name in ("first", "again"))
    assert first == again
    assert contents(tmp_path / "first" / "in") == files
    reseeded = contents(grade(tmp_path / "first", files, seed="resit"))
    assert reseeded["feedback/ada.html"] != first["feedback/ada.html"]


def test_a_second_run_notices_what_changed(tmp_path):
    out = grade(tmp_path, {"ada.ipynb": Work(**BLANK), "bob.ipynb": Work(), "cy.ipynb": b""})
    (tmp_path / "in" / "cy.ipynb").unlink()
    for saved in out.glob(".tutorlib/marked/*"):
        saved.write_bytes(saved.read_bytes()[:40])
    grade(tmp_path, {"ada.ipynb": Work()})
    assert [row["score"] for row in rows(out / "grades.csv")] == ["8", "8"]
    assert sorted(os.listdir(out / "feedback")) == ["ada.html", "bob.html"]


@needs_confinement
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_nothing_half_done_and_resumes(tmp_path, how):
    endless = Work().insert("import time; time.sleep(600)", before="answer-bill")
    write(tmp_path / "in", {"a.ipynb": Work(), "b.ipynb": Work(**BLANK), "c.ipynb": endless})
    # A background job, as pytest may be, hands its children an ignored Ctrl-C.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    options = ["--out", "out", "--course", COURSE.folder, "--jobs", 1]
    arguments = command("grade", "in", *options, first=listen)
    where = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, **where) as grader:
        family = []
        while len(list(tmp_path.glob("out/.tutorlib/marked/*"))) < 2 or len(family) < 3:
            assert grader.poll() is None
            time.sleep(0.05)
            family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(getattr(signal, how))
    assert grader.returncode != 0
    assert contents(tmp_path / "out") == {}
    survivors = psutil.wait_procs(family, timeout=20)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in survivors)
    assert not list(tmp_path.glob("tutorlib-*")), "students' code is left in the temporary folder"

    write(tmp_path / "in", {"c.ipynb": Work(**MISTAKEN)})
    resumed = run(arguments, **where)
    assert "earlier run: 2" in resumed.stdout and "1/1" in resumed.stderr
    assert [row["score"] for row in rows(tmp_path / "out" / "grades.csv")] == ["8", "0", "0"]


def test_runs_that_would_lose_something_are_refused(tmp_path):
    write(tmp_path, {"in/ada.ipynb": Work(), "mine/grades.csv": "mine", "other/a.ipynb": "{}"})

    def refusal(submissions, out, **options):
        with pytest.raises(GradingError) as caught:
            Grading(
                tmp_path / submissions, tmp_path / out, COURSE, allow_unconfined=True, **options
            ).run()
        return str(caught.value)

    assert "no folder or zip" in refusal("nowhere", "out")
    assert "would overwrite" in refusal("in", "in")
    assert "would overwrite" in refusal("in", "out", moodle=tmp_path / "out" / "moodle.csv")
    assert "not written by tutorlib" in refusal("in", "mine")
    assert "pass --course" in refusal("other", "out", jobs=1)
    with Results(tmp_path / "out").opened():
        assert "Another run" in refusal("in", "out")
    assert contents(tmp_path / "mine") == {"grades.csv": b"mine"}


def test_results_inside_the_submissions_are_not_taken_for_a_student(tmp_path):
    write(tmp_path, {"ada.ipynb": Work()})
    for _ in range(2):
        summary = Grading(tmp_path, tmp_path / "out", COURSE, jobs=1, allow_unconfined=True).run()
    assert [line.name for line in summary.lines] == ["ada"]


def test_the_grader_and_nbval_agree_on_every_exercise(tmp_path):
    build(COURSE, tmp_path, only=["01"])
    crashing = "def bill(prices):\n    return prices / None"
    work = Work(doubled=MISTAKEN["doubled"], cheapest=BLANK["cheapest"], bill=crashing)
    write(tmp_path, {"01_shop.ipynb": work})
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--check-exercises", "-v", "01_shop.ipynb"]
    verdicts = re.findall(r"::Cell \d+ (PASSED|FAILED)", run(nbval, cwd=tmp_path).stdout)
    ids = [cell["id"] for cell in work.cells if cell["cell_type"] == "code"]
    passed = {cell: verdict == "PASSED" for cell, verdict in zip(ids, verdicts, strict=True)}
    graded = outcomes(grade(tmp_path, {"ada.ipynb": work}), "ada")
    assert set(graded.values()) == {"correct", "wrong", "not attempted", "crashed"}
    assert [passed[f"check-{name}"] for name in NAMES] == [graded[n] == "correct" for n in NAMES]


@pytest.mark.slow
def test_every_lesson_of_the_course_can_be_graded(tmp_path):
    course = Course.builtin()
    files = {
        f"{student}/{name}.ipynb": json.dumps(assemble(lesson, solved=student == "solved"))
        for name, lesson in course.lessons.items()
        for student in ("solved", "blank")
    }
    out = grade(tmp_path, files, course=course, lessons=list(course.lessons), jobs=2)
    expected = {"solved": "correct", "blank": "not attempted"}
    found = rows(out / "exercises.csv")
    others = [row for row in found if row["status"] != expected[row["student"]]]
    assert [(row["lesson"][:2], row["status"]) for row in others] == [
        (project, "received") for project in ("27", "28") for _written_answer in range(2)
    ]
    with_exercises = {name for name, lesson in course.lessons.items() if lesson.exercise_names}
    assert {row["lesson"] for row in found} == with_exercises


def test_a_notebook_is_graded_for_the_lessons_it_really_holds(tmp_path):
    joined = Work()
    joined.cells += Work("02").cells
    first_cell = Work("02").cells[1]["source"]
    files = {"joined.ipynb": joined, "copied.ipynb": Work().set("cell-1", first_cell)}
    found = rows(grade(tmp_path, files, lessons=["01", "02"]) / "grades.csv")
    full = [(row["student"], row["lesson"]) for row in found if row["score"] == row["max_score"]]
    assert full == [("copied", "01_shop"), ("joined", "01_shop"), ("joined", "02_stock")]
    assert found[1]["status"] == "missing"


READS_DATA = """
import numpy as np
from tutorlib.exercises import exercise

@exercise(given=lambda rng: {"count": rng.integers(1, 9)})
def cost(count):
    "Multiply by the price in the file."
    return count * float(np.loadtxt("data/店 1/price.txt"))
"""


def test_a_courses_data_reaches_its_release_and_each_student_afresh(tmp_path):
    text = "# Costs\n```python\nimport numpy as np\nopen('data/店 1/price.txt').close()\n```\n"
    source = {"01_a/lesson.md": text + "{{exercise cost}}", "01_a/exercises.py": READS_DATA}
    data = {"data/店 1/price.txt": "3", "data/large": bytes(2**21), "data/.hidden": ""}
    course = Course(write(tmp_path / "course", source | data))
    [solved] = build(course, tmp_path / "release", solved=True)
    assert set(contents(tmp_path / "release" / "data")) == {"店 1/price.txt", "large"}

    work = solved.read_text(encoding="utf-8")
    files = {
        "a.ipynb": work.replace("price.txt').close()", "price.txt', 'w').write('9')"),
        "b.ipynb": work,
        "c.ipynb": work.replace("count * float(", "count * 3.0 or ("),
    }

    def scores():
        out = grade(tmp_path, files, course=course, limits=Limits(disk_mb=1))
        return [row["score"] for row in rows(out / "grades.csv")]

    assert scores() == ["0", "1", "1"]
    write(course.folder, {"data/店 1/price.txt": "9"})
    assert scores() == ["1", "1", "0"]


def test_a_course_can_start_from_picked_exercises(tmp_path):
    first, last = map(Course.builtin().lesson, ["00", "22"])
    name = "TinyTape"  # it uses tables that a cell of its lesson defines
    new_course(tmp_path / "mine", [first.number, f"{last.number}:{name}"])
    course = Course(tmp_path / "mine")
    [lesson] = course.lessons.values()
    assert lesson.exercise_names == [*first.exercise_names, name]
    out = grade(tmp_path, {"ada.ipynb": json.dumps(assemble(lesson, solved=True))}, course=course)
    assert set(outcomes(out, "ada").values()) == {"correct"}
    with pytest.raises(GradingError, match="not empty"):
        new_course(tmp_path / "mine")
