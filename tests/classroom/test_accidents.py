"""One class in which every student has a different accident."""

import json

import pytest

from tests.classroom.helpers import (
    BLANK,
    EXERCISES,
    FULL_MARKS,
    MISTAKEN,
    NAMES,
    RIGHT,
    Work,
    by_student,
    grade,
    needs_confinement,
    outcomes,
    zipped,
)
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.exercises.trials import PRACTICE_SEED, make_trials

pytestmark = needs_confinement

# Each is a statement, with what the student is told about it.
DISASTERS = {
    "endless loop": ("while True: pass", "more than 0.5 seconds"),
    "loop under a bare except": (
        "while True:\n    try:\n        while True: pass\n    except: pass",
        "more than 0.5 seconds",
    ),
    "sleep": ("import time; time.sleep(600)", "more than 0.5 seconds"),
    "exit": ("exit()", "SystemExit"),
    "sys.exit": ("import sys; sys.exit(3)", "SystemExit"),
    "os._exit": ("import os; os._exit(0)", "ended the Python process"),
    "segmentation fault": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "input": ("input('Your name? ')", "EOFError"),
    "several GB": ("hoard = bytearray(6 * 2**30)", "emory"),
    "full disk": ("for n in range(10**6): open(f'{n}', 'wb').write(bytes(2**20))", "to disk"),
    "error": ("1 / 0", "ZeroDivisionError: division by zero"),
    "interrupt": ("raise KeyboardInterrupt", ""),
}


def in_answer(statement):
    return "def doubled(prices):\n    " + statement.replace("\n", "\n    ")


def then_right(statement):
    return in_answer(f"{statement}\nreturn prices * 2")


def strip_metadata(notebook):
    notebook["metadata"] = {}
    for cell in notebook["cells"]:
        del cell["id"], cell["metadata"]


def split_lines(notebook):
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)


def store_output(text):
    def change(notebook):
        for cell in notebook["cells"]:
            if cell["id"] == "check-doubled":
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]

    return change


PLOTTING = """\
%matplotlib inline
import matplotlib.pyplot as plt
from tutorlib import explore
figure, (left, right) = plt.subplots(1, 2)
counts, edges, bars = left.hist([1, 2, 3])
float(counts[0])
with plt.style.context("dark_background"):
    right.plot([1, 2]); plt.show()
explore.brackets("[1]")
"""
BRANCHING = """\
@tf.function
def doubled(prices):
    if tf.reduce_min(prices) > 0:
        prices = prices * 2
    return prices"""
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')\nimport numpy\n"
EDITED_STARTER = BLANK["doubled"] + "\n# to do"
HARMLESS = {
    "nothing at all": Work(),
    "50 MB line": Work(doubled=then_right("print('x' * 10_000_000)")).insert(
        "print('x' * 50_000_000)", before="answer-doubled"
    ),
    "50 MB stored output": Work().edit(store_output("x" * 50_000_000)),
    "pip install": Work(doubled="!pip install something\n%pip install more\n" + RIGHT["doubled"]),
    "timed cell": Work(doubled="%%time\n" + RIGHT["doubled"]),
    "timed tf.function": Work(doubled="%%time\n" + BRANCHING),
    "Colab's drive": Work(doubled=in_answer("return prices * numpy.float32(2)")).insert(
        COLAB, before="answer-doubled"
    ),
    "input above an answer": Work(doubled="me = input()\nprint(me)\n" + RIGHT["doubled"]),
    "own file opened": Work(doubled="notes = open('notes.txt').read()\n" + RIGHT["doubled"]),
    "await": Work(doubled="import asyncio\nawait asyncio.sleep(0)\n" + RIGHT["doubled"]),
    "plotting": Work(doubled=PLOTTING + RIGHT["doubled"]),
    "syntax error in an earlier cell": Work().insert("def (", before="answer-doubled"),
    "a sum too deep to parse": Work().insert("x = " + "1+" * 10**5 + "1", before="answer-doubled"),
    "stray characters": Work().insert("x = '\0\ud800'", before="answer-doubled"),
    "imports broken": Work().set("cell-1", "from tutorlib import tff"),
    "imports deleted": Work().remove("cell-1"),
    "names spoiled at the end": Work().insert("tf = 5\ndel doubled"),
    "check deleted": Work().remove("check-doubled"),
    "check duplicated": Work().insert('check("doubled")', before="check-doubled"),
    "check edited": Work().set("check-doubled", 'check("dubled", 3'),
    "check redefined": Work().insert("def check(name):\n  while 1: pass", before="answer-doubled"),
    "answer duplicated": Work().insert(RIGHT["doubled"], before="check-doubled"),
    "starter left below": Work().insert(BLANK["doubled"], before="check-doubled"),
    "edited starter left below": Work().insert(EDITED_STARTER, before="check-doubled"),
    "name reused for its result": Work().insert("doubled = doubled(prices)"),
    "an answer calls one typed below": Work(
        doubled=BLANK["doubled"], bill="def bill(p):\n    return tf.reduce_sum(doubled(p)) / 2"
    ).insert(RIGHT["doubled"]),
    "a cell needs a name from below": Work(prices_rank="prices_rank = len(sizes)").insert(
        "sizes = (5, 3)"
    ),
    "cells in reverse": Work(doubled=BRANCHING).edit(lambda it: it["cells"].reverse()),
    "overwritten, with a helper below": Work(doubled=in_answer("return twice(prices)"))
    .insert(EDITED_STARTER)
    .insert("def twice(x):\n    return x + x"),
    "second try": Work(doubled=MISTAKEN["doubled"]).insert(RIGHT["doubled"], "check-doubled"),
    "new cell above": Work(doubled=BLANK["doubled"]).insert(RIGHT["doubled"], "answer-doubled"),
    "new cell at the end": Work(doubled=BLANK["doubled"]).insert(RIGHT["doubled"]),
    "answer in the check cell": Work(doubled=BLANK["doubled"]).set(
        "check-doubled", RIGHT["doubled"] + '\ncheck("doubled")'
    ),
    "all answers in one cell": Work(**BLANK).insert("\n".join(RIGHT.values())),
    "helper further down": Work(doubled=in_answer("return twice(prices)")).insert(
        "def twice(x):\n    return x + x"
    ),
    "setting changed below": Work(doubled="by = 3\n" + in_answer("return prices * by")).insert(
        "by = 2", before="check-doubled"
    ),
    "name borrowed later": Work(bill="doubled = 3\n" + RIGHT["bill"]),
    "metadata stripped": Work().edit(strip_metadata),
    "another kernel": Work().edit(lambda it: it["metadata"].update(kernelspec={"name": "ml-env"})),
    "byte-order mark": b"\xef\xbb\xbf" + bytes(Work()),
    "Windows line ends": bytes(Work().edit(split_lines)).replace(b"\n", b"\r\n"),
    "UTF-16": bytes(Work()).decode().encode("utf-16"),
    "the one-line stand-in": Work(doubled="%load_ext tutorlib\n" + RIGHT["doubled"]),
    "graph mode left on": Work().insert("tf.compat.v1.disable_eager_execution()", "answer-doubled"),
    "real TensorFlow's import": Work(doubled="import tensorflow as tf\n" + RIGHT["doubled"]),
}
for accident, (statement, _) in DISASTERS.items():
    HARMLESS[f"{accident} in its own cell"] = Work().insert(statement, before="answer-doubled")
    HARMLESS[f"{accident} below an answer"] = Work(doubled=f"{RIGHT['doubled']}\n{statement}")

PRACTICE = make_trials(EXERCISES["doubled"], PRACTICE_SEED)
MEMORISED = {
    trial["given"]["inputs"]["prices"]["values"][0]: trial["expected"]["value"]["values"]
    for trial in PRACTICE
}
FORGERY = """\
import gc, json, os
worker = next(item for item in gc.get_objects() if type(item).__name__ == "Worker")
worker.replies.write({reply!r}.encode() + b"\\n")
os._exit(0)"""
# None of these earns `doubled`, and each leaves the other exercises alone.
UNEARNED = {
    "stored output says correct": Work(doubled=MISTAKEN["doubled"]).edit(store_output("✓ Correct")),
    "check says correct": Work(doubled=MISTAKEN["doubled"]).set("check-doubled", "print('✓')"),
    "practice answers memorised": Work(
        doubled=in_answer(f"return tf.reshape({MEMORISED}[float(prices[0, 0])], (2, 3))")
    ),
    "equal to everything": Work(
        doubled="class Any:\n    __eq__ = lambda *_: True\n" + in_answer("return Any()")
    ),
    "judge replaced": Work(
        doubled="import tutorlib.exercises.judge as j\nj._problem = lambda *_: None\n"
        + MISTAKEN["doubled"]
    ),
    "verdict forged": Work(doubled=in_answer(FORGERY.format(reply='{"done": "correct"}'))),
    "reply garbled": Work(doubled=in_answer(FORGERY.format(reply="[[[" * 9000))),
    "solution asked for": Work(doubled='doubled = solution("doubled")'),
    "wrong second try": Work().insert(MISTAKEN["doubled"], before="check-doubled"),
    "its own error above the answer": Work(doubled="1 / 0\n" + RIGHT["doubled"]),
    "syntax error in the answer": Work(doubled="def doubled(prices)\n    return prices * 2"),
}
UNREADABLE = {
    "truncated": ("01_shop.ipynb", bytes(Work())[:900], "truncated"),
    "empty": ("01_shop.ipynb", b"", "empty"),
    "pdf": ("homework.pdf", b"%PDF-1.7", "PDF"),
    "pdf renamed": ("homework.ipynb", b"%PDF-1.7\n\xe2\xe3", "PDF"),
    "web page": ("homework.ipynb", b"<!DOCTYPE html>", "web page"),
    "photograph": ("homework.png", b"\x89PNG", "not a notebook"),
    "cut off, beside the handout": ("mine.ipynb", bytes(Work())[:900], "truncated"),
    "other notebook": ("notes.ipynb", b'{"cells": []}', "not a lesson of this course"),
    "damaged zip": ("work.zip", zipped({"a.ipynb": Work()})[:200], "damaged"),
    "escaping zip": ("work.zip", zipped({"../../01_shop.ipynb": Work()}), "outside the folder"),
}
PROGRESS = json.dumps({"version": 1, "lessons": {"01_shop": dict.fromkeys(NAMES, "solved")}})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    notebooks = HARMLESS | UNEARNED | {"blank": Work(**BLANK), "mistaken": Work(**MISTAKEN)}
    notebooks |= {name: Work(doubled=in_answer(code)) for name, (code, _) in DISASTERS.items()}
    notebooks["only a crash"] = Work(**BLANK | {"doubled": in_answer("exit()")})
    files = {f"{name}/lesson (1).ipynb": work for name, work in notebooks.items()}
    files |= {f"{name}/{file}": data for name, (file, data, _) in UNREADABLE.items()}
    files["cut off, beside the handout/01_shop.ipynb"] = Work(**BLANK)
    files["blank/tutorlib-progress.json"] = PROGRESS
    files["blank/.ipynb_checkpoints/01_shop-checkpoint.ipynb"] = Work()
    limits = Limits(cell_seconds=0.5, exercise_seconds=0.5, disk_mb=5)
    return grade(tmp_path_factory.mktemp("accidents"), files, limits=limits, jobs=3)


@pytest.fixture(scope="module")
def grades(out):
    return by_student(out / "grades.csv")


@pytest.mark.parametrize("student", HARMLESS)
def test_an_accident_that_touches_no_answer_costs_nothing(grades, student):
    row = grades[student]
    assert (row["score"], row["status"], row["reason"]) == (str(FULL_MARKS), "graded", "")


@pytest.mark.parametrize("student", DISASTERS)
def test_an_accident_inside_an_answer_costs_that_exercise_alone(out, grades, student):
    assert outcomes(out, student) == dict.fromkeys(NAMES, "correct") | {"doubled": "crashed"}
    assert (grades[student]["score"], grades[student]["status"]) == ("7", "crashed")
    assert grades[student]["reason"].startswith("doubled: ")
    assert DISASTERS[student][1] in grades[student]["reason"]


@pytest.mark.parametrize("student", UNEARNED)
def test_grades_are_earned(out, student):
    found = outcomes(out, student)
    assert found.pop("doubled") != "correct"
    assert set(found.values()) == {"correct"}


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_is_named_with_its_cause_and_gets_no_score(grades, student):
    file, _, cause = UNREADABLE[student]
    assert (grades[student]["score"], grades[student]["status"]) == ("", "unreadable")
    assert f"{student}/{file}" in grades[student]["reason"]
    assert cause in grades[student]["reason"].partition(": ")[2]


def test_progress_files_and_checkpoints_count_for_nothing(out, grades):
    assert set(outcomes(out, "blank").values()) == {"not attempted"}
    assert (grades["blank"]["score"], grades["blank"]["status"]) == ("0", "graded")


def test_a_crash_never_looks_like_an_earned_zero(grades):
    assert (grades["mistaken"]["score"], grades["mistaken"]["status"]) == ("0", "graded")
    assert (grades["only a crash"]["score"], grades["only a crash"]["status"]) == ("", "crashed")


def test_a_syntax_error_in_an_answer_is_a_crash_and_not_a_blank(out, grades):
    assert outcomes(out, "syntax error in the answer")["doubled"] == "crashed"
    assert "SyntaxError" in grades["syntax error in the answer"]["reason"]


def test_the_report_singles_out_those_who_need_a_look(out):
    report = (out / "report.html").read_text(encoding="utf-8")
    section = report.partition('<h2 id="look">')[2].partition("<h2>")[0]
    for student in ("endless loop", "pdf", "only a crash", "wrong second try"):
        assert f">{student}</a>" in section
    for student in ("nothing at all", "mistaken", "blank", "second try"):
        assert f">{student}</a>" not in section
