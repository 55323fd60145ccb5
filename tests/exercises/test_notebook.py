"""check, hint and solution as a learner calls them, and the progress that they keep."""

import json

import pytest

from tests.memory.records import states
from tutorlib.cli import main
from tutorlib.exercises import course_map, expect_error, progress
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.memory import noting

RIGHT = "def bill(p, c): return tf.reduce_sum(c * p)\ncheck('bill')"
WRONG = "def bill(p, c): return p * c\ncheck('bill')"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a cell of lesson 00, and returns what it showed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("IPython.get_ipython", lambda: None)
    monkeypatch.setattr(noting, "_opened", [])
    namespace = {"course_map": course_map, "expect_error": expect_error}

    def run(code):
        exec(code, namespace)
        return capsys.readouterr().out

    run("from tutorlib import tf\nfrom tutorlib.exercises import open_lesson")
    run("check, hint, solution = open_lesson('00_start_here')")
    return run


def state(folder):
    return states(folder).get("00_start_here", {}).get("bill")


def test_from_blank_to_solved(run, tmp_path, capsys):
    assert "Not attempted" in run("check('bill')")
    assert not list(tmp_path.iterdir())
    shown = run(WRONG)
    assert all(part in shown for part in ("Halfway there", "Given prices", "Expected", "Yours"))
    assert state(tmp_path) == "tried"
    assert "✓ Correct" in run(RIGHT)
    run(WRONG)
    assert state(tmp_path) == "solved"
    assert "● mastered: 1" in run("course_map()")
    assert main(["progress"]) == 0
    assert capsys.readouterr().out.startswith("1 of ")


def test_hints_come_one_at_a_time(run):
    first, second, third = (run("hint('bill')") for _ in range(3))
    assert "Hint 1 of 2" in first
    assert "reduce_sum" not in first
    assert "reduce_sum" in second
    assert 'solution("bill")' in third
    assert "return tf.reduce_sum(costs)" in run("solution('bill')")


def test_a_name_may_be_mistyped_or_unquoted(run):
    assert '"bill"' in run("check('bil')")
    assert "✓ Correct" in run(RIGHT.replace("'bill'", "bill"))
    assert "in quotes" in run("check(3)")


@pytest.mark.parametrize(
    "damage",
    [b"", b'{"version": 1, "les', b"\xff\xfe\0", b"[]", b'{"version":1,"lessons":{"a":3}}'],
)
def test_a_damaged_progress_file_is_set_aside(run, tmp_path, damage):
    (tmp_path / progress.FILE_NAME).write_bytes(damage)
    assert run("course_map()").startswith("0 of ")
    assert "cannot be read" in progress.trouble(tmp_path)
    assert "✓ Correct" in run(RIGHT)
    assert state(tmp_path) == "solved"
    assert (tmp_path / f"{progress.FILE_NAME}.damaged").read_bytes() == damage


def test_a_later_releases_progress_is_left_alone(run, tmp_path):
    (tmp_path / progress.FILE_NAME).write_text('{"version": 3}', encoding="utf-8")
    assert "✓ Correct" in run(RIGHT)
    assert json.loads((tmp_path / progress.FILE_NAME).read_bytes()) == {"version": 3}


def test_a_folder_that_cannot_be_written_does_not_break_a_check(run, tmp_path):
    (tmp_path / ".tutorlib").touch()  # unlike permissions, this stops root as well
    shown = run(RIGHT)
    assert "✓ Correct" in shown
    assert "Your progress was not saved" in shown
    assert state(tmp_path) is None


def test_checks_can_be_turned_off(run, monkeypatch):
    monkeypatch.setenv("TUTORLIB_CHECKS", "off")
    assert run(f"{RIGHT}\nhint('bill')\nsolution('bill')\ncourse_map()") == ""


def test_a_missing_practice_file_is_named(run):
    with pytest.raises(CourseError, match=r"week_1\.practice\.json is missing"):
        run("open_lesson('week_1')[0]('anything')")


def test_an_expected_error_is_shown_and_an_unrun_cell_is_not_hidden(run):
    assert "ZeroDivisionError (raised on purpose)" in run("with expect_error(): 1 / 0")
    assert "No error" in run("with expect_error(): 1 / 1")
    with pytest.raises(NameError):
        run("with expect_error(): defined_in_a_cell_above")
