"""Grade one class with tutorlib and with nbgrader, and compare their throughput.

    python -m tests.benchmarks.grading --nbgrader VENV/bin/nbgrader    # the comparison
    python -m tests.benchmarks.grading --scaling                       # 100 against 1,000

nbgrader lives in an environment of its own, but runs notebooks in this one's kernel. Both get the
same answers in the same notebooks, and must agree on every score. For nbgrader, each check cell is
a graded test that raises unless the answer is correct.
"""

import argparse
import csv
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.sample import sample_class
from tutorlib.exercises.course import Course
from tutorlib.exercises.trials import PRACTICE_VERSION, practice

SIX_EXERCISES = Path(__file__).parents[1] / "classroom" / "course"


def measure(command, folder, **environment):
    """Seconds on the clock, seconds of processor, and the peak MB of the main process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    start, peak = time.perf_counter(), 0
    with (folder / "log").open("w", encoding="utf-8") as log:
        process = psutil.Popen(
            list(map(str, command)),
            cwd=folder,
            stdout=log,
            stderr=log,
            env=os.environ | environment,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss / 2**20)
            time.sleep(0.02)
    if process.returncode:
        sys.exit((folder / "log").read_text(encoding="utf-8"))
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return time.perf_counter() - start, processor, peak


def scores(path, student):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = csv.DictReader(stream)
        return {row[student].replace(" ", "_"): float(row["score"] or 0) for row in rows}


def make_class(folder, course, lesson, size):
    """Each notebook starts with its student's name, so no two can share a run."""
    sample_class(folder, course, [lesson.name], size + 2)
    shutil.rmtree(max((folder / "submissions").iterdir()))  # the one that is cut off


def with_tutorlib(folder, course):
    grade = ["grade", "submissions", "--course", course.folder, "--out", "results"]
    cost = measure([Path(sys.executable).with_name("tutorlib"), *grade], folder)
    return cost, scores(folder / "results" / "grades.csv", "student")


def for_nbgrader(notebook, lesson, path):
    points = {f"check-{name}": item.points for name, item in lesson.exercises().items()}
    for cell in notebook["cells"]:
        is_test, is_answer = cell["id"] in points, cell["id"].startswith("answer-")
        if is_test or is_answer:
            marks = {"grade": is_test, "locked": is_test, "solution": is_answer, "task": False}
            marks |= {"grade_id": cell["id"], "schema_version": 3}
            cell["metadata"]["nbgrader"] = marks | (
                {"points": points[cell["id"]]} if is_test else {}
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def with_nbgrader(folder, lesson, nbgrader):
    name = f"{lesson.name}.ipynb"
    for_nbgrader(assemble(lesson), lesson, folder / "source" / "work" / name)
    # nbgrader's tests must know the answers, which a release would keep secret.
    exercises = {
        key: practice(replace(item, self_check=True)) for key, item in lesson.exercises().items()
    }
    (folder / "source" / "work" / f"{lesson.name}.practice.json").write_text(
        json.dumps({"version": PRACTICE_VERSION, "exercises": exercises}), encoding="utf-8"
    )
    (folder / "nbgrader_config.py").write_text(
        "c.CourseDirectory.course_id = 'benchmark'\nc.ClearSolutions.enabled = False\n",
        encoding="utf-8",
    )
    for student in (folder / "submissions").iterdir():
        target = folder / "submitted" / student.name.replace(" ", "_") / "work" / name
        for_nbgrader(json.loads((student / name).read_bytes()), lesson, target)
    kernel = [sys.executable, "-m", "ipykernel", "install", "--prefix", folder]
    subprocess.run(kernel, check=True, capture_output=True)
    environment = {"JUPYTER_PATH": str(folder / "share" / "jupyter"), "TUTORLIB_CHECKS": "strict"}
    environment["PATH"] = f"{Path(nbgrader).parent}{os.pathsep}{os.environ['PATH']}"  # its alembic
    measure([nbgrader, "generate_assignment", "work"], folder, **environment)
    cost = measure([nbgrader, "autograde", "work"], folder, **environment)
    measure([nbgrader, "export"], folder, **environment)
    return cost, scores(folder / "grades.csv", "student_id")


def report(label, cost, size):
    clock, processor, peak = cost
    print(
        f"{label:10} {size:5} notebooks {clock:7.2f} s ({1000 * clock / size:5.0f} ms each), "
        f"processor {processor:7.2f} s, peak {peak:4.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nbgrader", help="nbgrader's executable")
    parser.add_argument("--scaling", action="store_true", help="also grade ten times as many")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", help="a built-in lesson (default: a six-exercise notebook)")
    args = parser.parse_args()
    course = Course.builtin() if args.lesson else Course(SIX_EXERCISES)
    lesson, size = course.lesson(args.lesson or "01"), args.students
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        make_class(folder, course, lesson, size)
        ours, our_scores = with_tutorlib(folder, course)
        report("tutorlib", ours, size)
        if args.nbgrader:
            theirs, their_scores = with_nbgrader(folder, lesson, args.nbgrader)
            report("nbgrader", theirs, size)
            assert our_scores == their_scores, (our_scores, their_scores)
            print(
                f"Same scores. {theirs[0] / ours[0]:.1f} times the throughput; "
                f"{theirs[1] / ours[1]:.1f} times by processor time."
            )
        if args.scaling:
            make_class(Path(scratch, "large"), course, lesson, 10 * size)
            report("tutorlib", with_tutorlib(Path(scratch, "large"), course)[0], 10 * size)


if __name__ == "__main__":
    main()
