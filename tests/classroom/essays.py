"""A small class with something of everything to decide, and `tutorlib mark` serving it."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.classroom.helpers import by_student, command, rows, write
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.grade import Grading
from tutorlib.exercises.course import Course

COURSE = Course(Path(__file__).parent / "essay_course")
LESSON = "01_means"
SOLVED = json.dumps(assemble(COURSE.lesson(LESSON), solved=True))
DTYPE, CURE = COURSE.lesson(LESSON).exercises()["why_cast"].rubric
MARKUP = "<img src=x onerror=document.title=1><script>document.title=1</script>"
KEEPS = "The numbers are integers, so the mean is an integer too."
COLUMNS = "def row_means(marks):\n    return tf.reduce_mean(marks, axis=0)"
LACKING = "def row_means(marks):\n    import not_installed\n    return not_installed.mean(marks)"
SHORTCUT = "def row_means(marks):\n    return tf.constant(marks.numpy().mean(axis=1))"
ROUNDABOUT = """\
def row_means(marks):
    ones = tf.ones((tf.shape(marks)[1], 1), dtype=marks.dtype)
    sums = tf.squeeze(tf.matmul(marks, ones), axis=[-1])
    return sums * (1.0 / tf.cast(tf.size(marks[0]), tf.float32))"""
DISGUISED = ROUNDABOUT.replace("ones =", "# my own idea\n    w =").replace(", ones)", ", w)")


def notebook(why=KEEPS, note="", **answers):
    content = json.loads(SOLVED)
    answers["why_cast"] = f'why_cast = r"""\n{why}\n"""'
    for cell in content["cells"]:
        cell["source"] = answers.get(cell["id"].removeprefix("answer-"), cell["source"])
    if note:
        content["cells"].insert(0, {"cell_type": "markdown", "source": note, "metadata": {}})
    return json.dumps(content)


ROSTER = f"""id,name
101,Ada Sample
102,Bo Test
103,Cy Trial
104,Di Example
105,Li Wei
106,Li Wei
107,Eve {MARKUP}
108,Flo Absent
109,Gus Paper
"""
FILES = {
    "101.ipynb": notebook(row_means=ROUNDABOUT),
    "102.ipynb": notebook(
        KEEPS.lower().rstrip("."), row_means=COLUMNS, means_rank="means_rank = 2"
    ),
    "103.ipynb": notebook(KEEPS.replace("numbers", "inputs"), row_means=DISGUISED),
    "104.ipynb": notebook("It is int32. Cast it to float32 first.", row_means=LACKING),
    "Li Wei.ipynb": notebook("", note="Li Wei, number 106", row_means=SHORTCUT),
    "107.ipynb": notebook(MARKUP, note=MARKUP, means_rank=f"print({MARKUP!r})\nmeans_rank = 1"),
    "109.pdf": "%PDF",
}


def graded(folder, files=FILES, **options):
    write(folder, {"roster.csv": ROSTER})
    write(folder / "in", files)
    options = {"roster": folder / "roster.csv", "jobs": 1, "allow_unconfined": True} | options
    Grading(folder / "in", folder / "out", COURSE, **options).run()
    return folder / "out"


def totals(out):
    return {row["key"]: row["total"] for row in by_student(out / "totals.csv").values()}


def exercise_row(out, student, exercise):
    found = rows(out / "exercises.csv")
    return next(row for row in found if (row["student"], row["exercise"]) == (student, exercise))


@contextmanager
def serving(out):
    """Yields the address and the process, which is then stopped as a person would stop it."""
    arguments = command("mark", out, "--no-browser")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0], process
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=300)
