"""What `check` knows of the cells that made an answer: whether they ran, and who did the sums."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from tutorlib.exercises.check_mode import MODE_VARIABLE

OPENING = """
import math
import numpy as np
from tutorlib import tf
from tutorlib.exercises import open_lesson
check, hint, solution = open_lesson("06_reducing")
"""
AVERAGES = "def student_averages(marks):\n    return tf.reduce_mean(marks, axis=1)\n"


@pytest.fixture
def card(monkeypatch, tmp_path):
    """Run these cells in a new notebook, and give what the last of them shows."""
    monkeypatch.setenv(MODE_VARIABLE, "unrecorded")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def card(*cells):
        for cell in (OPENING, *cells):
            code, cell_id = cell if isinstance(cell, tuple) else (cell, None)
            with capture_output() as shown:
                shell.run_cell(code, store_history=True, cell_id=cell_id)
        return shown.outputs[-1].data["text/plain"]

    yield card
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    "code",
    [
        "whole_mean = 7",
        "whole_mean = (7 + 8 + 8 + 8) // 4  # the fraction goes",
        "total = 31\nwhole_mean = math.floor(total / 4)",
        "from math import trunc\nwhole_mean = trunc(sum([7, 8, 8, 8]) / 4)",
        "whole_mean = tf.constant(7)",
        "whole_mean = np.int32(7)",
        "whole_mean = tf.reduce_mean([7, 8])\nwhole_mean = 7",
        "whole_mean = 7\nprint(tf.reduce_mean([7, 8, 8, 8]))",
    ],
)
def test_a_typed_prediction_passes(card, code):
    assert card(code, 'check("whole_mean")').startswith("✓")


@pytest.mark.parametrize(
    "cells",
    [
        ["whole_mean = tf.reduce_mean(tf.constant([7, 8, 8, 8]))"],
        ["whole_mean = int(tf.reduce_mean([7, 8, 8, 8]).numpy())"],
        ["mean = tf.reduce_mean([7, 8, 8, 8]).numpy().item()", "whole_mean = mean"],
        ["globals().update(seen=tf.reduce_mean([7, 8, 8, 8]))", "whole_mean = seen"],
        ["from tutorlib.tf import reduce_mean as mean", "whole_mean = mean([7, 8, 8, 8])"],
        ["def mean(): return tf.reduce_mean([7, 8, 8, 8])", "whole_mean = mean()"],
        ["marks = tf.constant([7, 8])", "whole_mean = marks[0]"],
        ["whole_mean = tf.constant(31) // 4"],
        ["whole_mean = tf.reduce_mean([1, 2])"],
    ],
)
def test_a_computed_prediction_is_not_judged(card, cells):
    text = card(*cells, 'check("whole_mean")')
    assert text.startswith("✗")
    assert "foresee" in text
    assert "Expected" not in text


def test_an_answer_may_share_a_cell_with_its_check(card):
    assert card("whole_mean = seven", 'whole_mean = 7\ncheck("whole_mean")').startswith("✓")
    assert "foresee" in card('whole_mean = tf.reduce_max([7])\ncheck("whole_mean")')


@pytest.mark.parametrize(
    ("name", "earlier", "broken", "said"),
    [
        (
            "school_shape",
            "school_shape = (6, 3)",
            "school_shape = （6，3）",
            "`,` in place of `，`",
        ),
        (
            "school_shape",
            "school_shape = (25, 4)",
            "school_shape ＝ (6, 3)",
            "`=` in place of `＝`",
        ),
        (
            "rows_or_columns",
            "rows_or_columns = ...",
            "rows_or_columns = “B”",
            '`"` in place of `“`',
        ),
        ("rows_or_columns", "", "rows_or_columns = b", 'quotes around it: `"B"`'),
        ("student_averages", AVERAGES, AVERAGES.replace(":", ""), "SyntaxError"),
        ("student_averages", AVERAGES, AVERAGES.replace("    ", ""), "IndentationError"),
        ("student_averages", AVERAGES, "import nowhere\n" + AVERAGES, "import nowhere"),
        ("whole_mean", "whole_mean = 7", ("whole mean = 8", "answer-whole_mean"), "SyntaxError"),
    ],
)
def test_an_earlier_answer_is_not_judged_for_a_cell_that_failed(card, name, earlier, broken, said):
    text = card(earlier, broken, f'check("{name}")')
    assert f"before it set `{name}`" in text
    assert said in text


@pytest.mark.parametrize(
    "cells",
    [
        [AVERAGES + "student_averages(nothing)"],
        [AVERAGES, "student_averages(1, 2)"],
        [AVERAGES, "student_averages(tf.ones([2, 2])"],
        [AVERAGES.replace(":", ""), AVERAGES],
        [AVERAGES.replace(":", ""), "%%time\n" + AVERAGES],
    ],
)
def test_an_answer_that_was_set_is_judged_whatever_else_failed(card, cells):
    assert card(*cells, 'check("student_averages")').startswith("✓")


def test_a_notebook_variable_is_named_but_not_the_answers_own_constant(card):
    code = "AXIS = 0\ndef student_averages(table):\n    return tf.reduce_mean(marks, AXIS)"
    text = card("marks = tf.ones([2, 3])", code, 'check("student_averages")')
    assert "uses `marks`, which is not an argument" in text
    assert "never uses its argument `table`" in text
    assert "AXIS" not in text


@pytest.mark.parametrize("earlier", ["", "whole_mean = ...", "whole_mean = 8"])
def test_a_misspelt_name_is_pointed_out(card, earlier):
    assert "set `whole_means`, but" in card(earlier, "whole_means = 7", 'check("whole_mean")')
    assert "whole_means" not in card("whole_mean = 8", 'check("whole_mean")')


def test_an_endless_loop_is_stopped_once(card, monkeypatch):
    monkeypatch.setattr("tutorlib.exercises.checker.SECONDS", 0)
    monkeypatch.setattr("tutorlib.exercises.checker.LEAST_SECONDS", 0.2)
    code = "calls = []\ndef student_averages(m):\n    calls.append(1)\n    while True: m = m + 0"
    text = card(code, 'check("student_averages")\nassert len(calls) == 1')
    assert "a loop that never ends" in text
