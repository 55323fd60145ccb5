"""What a student saw is what they get, and a fault that may be ours holds the score."""

import pytest

from tests.classroom import messy
from tests.classroom.helpers import (
    BLANK,
    COURSE,
    FULL_MARKS,
    MISTAKEN,
    NAMES,
    RIGHT,
    Work,
    by_student,
    grade,
    needs_confinement,
    outcomes,
    rows,
    write,
    zipped,
)
from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.marking import SHOWN_NOTEBOOK, Marking
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.exercises.course import Course, CourseError

pytestmark = needs_confinement

CHECK = 'check("doubled")'
BY = "def doubled(prices):\n    return prices * by"


def inside(*lines):
    return "\n    ".join(["def doubled(prices):", *lines])


def then(work, *cells):
    for code in cells:
        work.insert(code)
    return work


def shows_correct(work):
    card = {"text/plain": "✓ Correct: Doubled\n    Right on all 4 inputs."}
    [cell] = [cell for cell in work.cells if cell.get("id") == "check-doubled"]
    cell["outputs"] = [{"output_type": "display_data", "data": card, "metadata": {}}]
    return work


def with_files(work, **files):
    return zipped({"01_shop.ipynb": work} | {name: text.encode() for name, text in files.items()})


EARNED = {
    "helper mended": then(Work(doubled=f"by = 3\n{BY}"), "by = 2", CHECK),
    "checked in a loop": then(Work(doubled=f"by = 3\n{BY}"), f"by = 2\nfor n in {NAMES}: check(n)"),
    "spoiled after its check": then(Work(), MISTAKEN["doubled"]),
    "spoiled in the cell of its check": Work(doubled=f"by = 2\n{BY}").set(
        "check-doubled", f"{CHECK}\nby = 3"
    ),
    "an error keeps it safe": then(Work(doubled=f"by = 2\n{BY}"), "import absent\nby = 3", CHECK),
    "it hung and was mended": then(Work(doubled=inside("while 1: pass")), RIGHT["doubled"], CHECK),
    "mended among others": then(
        Work(doubled=MISTAKEN["doubled"], bill=MISTAKEN["bill"]), "\n".join(RIGHT.values())
    ),
    "a choice made below its check": then(
        Work(which_axis=BLANK["which_axis"]), RIGHT["which_axis"]
    ),
    "a choice put in form": then(Work(which_axis="which_axis = 0"), RIGHT["which_axis"]),
    "a choice spelt again": then(Work(), "which_axis = 'b'"),
    "a choice changed and checked": then(
        Work(which_axis=MISTAKEN["which_axis"]), RIGHT["which_axis"], 'check("which_axis")'
    ),
    "a choice's name is reused": then(Work(), "for which_axis in range(2): pass"),
    "a database": Work(
        doubled="import sqlite3\ndb = sqlite3.connect('a.db')\n"
        "db.executescript('create table t(k); pragma journal_mode=wal; insert into t values(2)')\n"
        f"[(by,)] = sqlite3.connect('a.db').execute('select k from t')\n{BY}"
    ),
    "a user name": Work(
        doubled=f"import getpass, os\nby = 1 + (getpass.getuser() == os.environ['USERNAME'])\n{BY}"
    ),
    "a workbook": Work(
        doubled="import openpyxl\nbook = openpyxl.Workbook()\nbook.active['A1'] = 2\n"
        f"book.save('a.xlsx')\nby = openpyxl.load_workbook('a.xlsx').active['A1'].value\n{BY}"
    ),
    "libraries fail above": Work(
        doubled="import os, sqlite3, time\nos.environ['CONDA_PREFIX']\ntime.clock()\n"
        f"sqlite3.connect('/no/such/a.db')\n{RIGHT['doubled']}"
    ),
    "mended on Colab": then(
        Work(doubled=f"by = 3\n{BY}"),
        "%tensorflow_version 2.x\nfrom google.colab import drive\ndrive.mount('x')\nby = 2",
        CHECK,
    ),
    "a lost name is used in a later cell": Work(
        doubled=f"sns.set_theme()\n{RIGHT['doubled']}"
    ).insert("import absent as sns", before="answer-doubled"),
    "a program is started": Work(doubled=f"import os\nos.fork() or os._exit(0)\nby = 2\n{BY}"),
    "a plot is measured": Work(
        doubled=f"import matplotlib.pyplot as plt\nby = len(plt.subplots(1, 2)[1])\n{BY}"
    ),
    "figures close with their cell": Work(doubled=f"by = 2 + len(plt.get_fignums())\n{BY}").insert(
        "import matplotlib.pyplot as plt\nplt.plot([1])", before="answer-doubled"
    ),
    "a widget is read": Work(doubled=f"import ipywidgets\nby = ipywidgets.IntText(2).value\n{BY}"),
    "own script": with_files(
        Work(doubled="from mine import doubled"), **{"mine.py": "doubled = lambda p: p + p"}
    ),
    "a slow statement above": Work(doubled=f"by = 1\nwhile by: pass\nby = 2\n{BY}"),
    "a large statement above": Work(doubled=f"hoard = bytearray(2**33)\nby = 2\n{BY}"),
    "one import of two is missing": Work(doubled=f"import absent, math\nby = math.sqrt(4)\n{BY}"),
    "it does without a package": Work(
        doubled=f"try:\n    from absent import by\nexcept ImportError:\n    by = 2\n{BY}"
    ),
    "own data": with_files(
        Work(doubled=f"by = int(open('my/by.txt').read())\n{BY}"), **{"my/by.txt": "2"}
    ),
    "own script named as a module of Python's": with_files(
        Work(doubled=f"import resource\n{RIGHT['doubled']}"), **{"resource.py": "raise SystemExit"}
    ),
}
WRONG = {
    "helper spoiled": then(Work(doubled=f"by = 2\n{BY}"), "by = 3", CHECK),
    "wrong, beside something that is missing": Work(doubled=MISTAKEN["doubled"]).insert(
        "import absent\nnotes = open('absent.txt').read()", before="answer-doubled"
    ),
    "wrong, beside what was not found or run": Work(
        doubled="import os\nis_colab = os.path.exists('/content')\nhere = !ls\nme = input()\n"
        "%tensorflow_version 2.x\nimport absent\nabsent.set_option(1)\n" + MISTAKEN["doubled"]
    ),
    "wrong, below a library's failure": Work(
        doubled=f"import os\nos.environ['CONDA_PREFIX']\n{MISTAKEN['doubled']}"
    ),
    "wrong, below a slow statement": Work(doubled=f"while 1: pass\n{MISTAKEN['doubled']}"),
    "wrong, and catches its own error": Work(
        doubled=inside("try: 1 / 0", "except Exception: return prices")
    ),
    "wrong, from a file that is found": Work(doubled=f"import os\nby = os.path.isdir('.')\n{BY}"),
    "wrong, though it shows Correct": shows_correct(Work(doubled=MISTAKEN["doubled"])),
}
CRASHED = {
    "a misspelt op": Work(doubled=inside("return tf.multipy(prices, 2)")),
    "the engine's error above": Work(doubled=f"tf.ones(2) + tf.ones(3)\n{RIGHT['doubled']}"),
    "a misspelt op above": Work(doubled=f"tf.multipy\n{RIGHT['doubled']}"),
    "its own error, through a library": Work(
        doubled=f"import re\nre.sub('a', lambda _: 1 / 0, 'a')\n{RIGHT['doubled']}"
    ),
    "an error of its own": Work(doubled=inside("return 1 / 0")),
}
HELD = {
    "a name": (Work(doubled=inside("return tf.raw_ops.Mul(x=prices, y=2.0)")), "tf.raw_ops"),
    "a name above": (Work(doubled=f"by = tf.raw_ops.Abs(x=2.0)\n{BY}"), "tf.raw_ops"),
    "a package": (Work(doubled=inside("import absent")), "lacks a package"),
    "a package above": (
        Work(doubled=inside("return twice(prices)")).insert(
            "import absent\ndef twice(x):\n    return absent.add(x, x)", before="answer-doubled"
        ),
        "'absent'",
    ),
    "a script": (Work(doubled=BLANK["doubled"] + "\nfrom mine import *"), "'mine'"),
    "a script that is run": (Work(doubled="%run mine.py"), "mine.py"),
    "a path": (Work(doubled=inside("open('C:/Users/by.txt')")), "lacks a file"),
    "a path that leaves a wrong value": (
        Work(doubled=f"by = 1\nby = int(open('by.txt').read())\n{BY}"),
        "by.txt",
    ),
    "a path that leaves a list empty": (
        Work(doubled=f"seen = []\nseen.extend(open('by.txt'))\nby = len(seen)\n{BY}"),
        "by.txt",
    ),
    "a package, caught": (Work(doubled=inside("try: import absent", "except: pass")), "'absent'"),
    "a name, caught": (
        Work(doubled=f"try: by = tf.raw_ops.Abs(x=2.0)\nexcept Exception: by = 1\n{BY}"),
        "tf.raw_ops",
    ),
    "a package, caught in a script": (
        with_files(
            Work(doubled=f"from mine import by\n{BY}"),
            **{"mine.py": "try: from absent import by\nexcept ImportError: by = 1"},
        ),
        "'absent'",
    ),
    "a path that is tested": (
        Work(doubled=f"from pathlib import Path\nif Path('by.txt').exists(): by = 2\n{BY}"),
        "by.txt",
    ),
    "a pattern that fits nothing": (
        Work(doubled=f"import glob\nby = int(open(glob.glob('*.by')[0]).read())\n{BY}"),
        "*.by",
    ),
    "a folder that gives nothing": (
        Work(doubled=f"import os\nby = 0\nfor _ in os.walk('mine'): by += 1\n{BY}"),
        "mine",
    ),
    "what a program prints": (Work(doubled=f"said = !echo 2\nby = int(said[0])\n{BY}"), "!echo"),
    "a variable of the environment": (
        Work(doubled=f"import os\nby = int(os.environ['FACTOR'])\n{BY}"),
        "FACTOR",
    ),
    "what is typed": (Work(doubled=f"by = int(input())\n{BY}"), "keyboard"),
    "what a magic sets": (Work(doubled=f"%store -r by\n{BY}"), "%store"),
    "text in a code page": (
        Work(doubled=f"open('t', 'wb').write(b'\\xcb')\nby = 2 * len(open('t').read())\n{BY}"),
        "UTF-8",
    ),
    "a setting of TensorFlow's": (
        Work(doubled=inside("return tf.transpose(prices.T) * 2")).insert(
            "tf.experimental.numpy.experimental_enable_numpy_behavior()", before="answer-doubled"
        ),
        "tf.experimental",
    ),
    "a setting that only the inputs feel": (
        Work(doubled=inside("return prices.T * 2")).insert(
            "from tensorflow.python.ops.numpy_ops import np_config\n"
            "np_config.enable_numpy_behavior()",
            before="answer-doubled",
        ),
        "tensorflow.python",
    ),
    "a rare method of a tensor": (
        Work(doubled=inside("return prices.cpu() * 2")),
        "EagerTensor.cpu",
    ),
    "the work of a slow statement": (
        Work(
            doubled="import time\nseen = []\ndef train():\n    time.sleep(99)\n    seen.append(1)\n"
            f"train()\nby = 1 + len(seen)\n{BY}"
        ),
        "more than 2 seconds",
    ),
    "a stored Correct that raises": (shows_correct(Work(doubled=inside("1 / 0"))), "ZeroDivision"),
    "a stored Correct that is slow": (
        shows_correct(Work(doubled=f"by = 1\nwhile by: pass\n{BY}")),
        "more than 2 seconds",
    ),
}
A, B = "which_axis = 'A'", "which_axis = 'B'"
HEDGED = {
    "right, then wrong": then(Work(which_axis=B), A),
    "wrong, then right": then(Work(which_axis=A), B),
    "in the cell of its check": Work().set("check-which_axis", f'check("which_axis")\n{A}'),
    "behind a missing package": Work(which_axis=A).insert(f"import absent\n{B}", "answer-bill"),
    "never checked": then(Work().remove("check-which_axis"), f"{A}\n{RIGHT['bill']}"),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    works = EARNED | WRONG | CRASHED | HEDGED | {name: work for name, (work, _) in HELD.items()}
    files = {f"{n}/a.{'zip' if isinstance(w, bytes) else 'ipynb'}": w for n, w in works.items()}
    return grade(tmp_path_factory.mktemp("run all"), files, limits=Limits(2, 2), jobs=2)


@pytest.mark.parametrize("student", EARNED)
def test_what_the_last_check_sees_earns_its_points(out, student):
    row = by_student(out / "grades.csv")[student]
    assert (row["score"], row["reason"]) == (str(FULL_MARKS), "")


@pytest.mark.parametrize("student", WRONG | CRASHED)
def test_a_fault_of_the_students_own_is_not_held(out, student):
    assert outcomes(out, student)["doubled"] == ("wrong" if student in WRONG else "crashed")
    assert by_student(out / "grades.csv")[student]["score"] == str(FULL_MARKS - 1)


@pytest.mark.parametrize("student", HELD)
def test_a_fault_that_may_be_ours_holds_the_score(out, student):
    assert outcomes(out, student) == dict.fromkeys(NAMES, "correct") | {"doubled": "held"}
    row = by_student(out / "grades.csv")[student]
    assert (row["score"], row["status"]) == ("", "held")
    assert HELD[student][1] in row["reason"]


@pytest.mark.parametrize("student", HEDGED)
def test_two_answers_that_no_check_judged_are_held_with_both_values(out, student):
    assert outcomes(out, student) == dict.fromkeys(NAMES, "correct") | {"which_axis": "held"}
    reason = by_student(out / "grades.csv")[student]["reason"]
    assert "'A'" in reason and "'B'" in reason


@pytest.mark.parametrize(
    ("lesson", "name", "outcome"),
    [(COURSE.lesson("01"), "prices_rank", "held"), (messy.LESSON, "width", "correct")],
)
def test_a_changed_prediction_is_held_unless_its_check_judges_it(confined, lesson, name, outcome):
    key = AnswerKey(lesson, "")
    cells = [key.code[0], f"{name} = 5", f'check("{name}")', f"{name} = 2"]
    marks = Marking(list(enumerate(cells, 1)), key, confined, {}, ()).run().marks
    assert [mark.outcome for mark in marks if mark.exercise == name] == [outcome]


def test_messy_notebooks_get_what_a_real_kernel_shows(tmp_path):
    faults, counts = messy.compare(range(12, 17), tmp_path)
    assert faults == []
    assert counts["✓", "correct", True] and counts["✗", "wrong", True]


def test_course_data_is_under_data_and_beside_the_notebook(tmp_path):
    def reading(name):
        work = messy.Messy(0)
        work.cells = [messy.SETUP, f"def double(x): return x * int(open({name!r}).read())"]
        return messy.nbformat.writes(work.notebook()).encode()

    files = {
        "under.ipynb": reading("data/two.txt"),
        "beside.ipynb": reading("two.txt"),
        "stale copy.zip": zipped({"a.ipynb": reading("data/two.txt"), "data/two.txt": b"7"}),
    }
    found = rows(grade(tmp_path, files, course=messy.COURSE) / "grades.csv")
    assert [row["score"] for row in found] == ["1"] * 3


def test_a_notebook_of_helpers_can_be_run(confined, tmp_path):
    helpers = messy.Messy(0)
    helpers.cells = ["import absent", "def double(x): return x * 2"]
    write(tmp_path, {"mine.ipynb": messy.nbformat.writes(helpers.notebook())})
    key, files = AnswerKey(messy.LESSON, ""), {"mine.ipynb": tmp_path / "mine.ipynb"}
    cells = [(1, key.code[0]), (2, "%run mine.ipynb"), (3, 'check("double")')]
    marks = Marking(cells, key, confined, files, ()).run().marks
    assert [mark.exercise for mark in marks if mark.outcome == "correct"] == ["double"]


def test_the_notebook_is_kept_as_it_ran_within_bounds(confined):
    key = AnswerKey(messy.LESSON, "")
    cells = [key.code[0], "print('a')\n1 + 1", "1 / 0", *["print('x' * 10**6)"] * 150]
    record = Marking(list(enumerate(cells, 1)), key, confined, {}, ()).run().cells
    assert record[1] == {"position": 2, "source": cells[1], "output": "a\n2\n", "error": ""}
    assert record[2]["error"] == "ZeroDivisionError: division by zero"
    assert record[3]["output"].startswith("xxx")
    assert sum(len(cell["output"]) for cell in record) <= SHOWN_NOTEBOOK


def test_a_solution_that_needs_a_lesson_cell_is_refused_with_the_cause(tmp_path):
    code = (messy.LESSON.folder / "exercises.py").read_text(encoding="utf-8")
    text = messy.LESSON.text + "\n```python\nrate = 2\n```\n"
    write(tmp_path, {"01_a/lesson.md": text, "01_a/exercises.py": code.replace("* 2", "* rate")})
    with pytest.raises(CourseError, match=r"double uses `rate`, which only a cell of lesson\.md"):
        AnswerKey(Course(tmp_path).lesson("01"), "")
