"""The record tells the truth about a learner's cells, however often they are run."""

import pytest

from tutorlib.exercises import checker, progress
from tutorlib.exercises.asking_for_help import HelpButtons
from tutorlib.exercises.cards import inline
from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.course import Course
from tutorlib.exercises.memory import logbook
from tutorlib.exercises.progress import Fact, How, Standing

CHOICE, PREDICTION, FUNCTION = "network_rank", "rainfall_rank", "kind_of"
FIRST_TRY = How.FIRST_TRY, Standing.MASTERED


def wrong(learner, name, number=0):
    return learner.check(name, learner.lesson.exercises()[name].mistake_codes()[number][1])


def outcome(learner, name):
    return learner.history(name).how, learner.history(name).standing


@pytest.mark.parametrize(
    ("name", "tries", "expected"),
    [
        (CHOICE, [], FIRST_TRY),
        (CHOICE, [0], (How.RETRIED, Standing.SHAKY)),
        (CHOICE, [0, 0, 0], (How.RETRIED, Standing.SHAKY)),
        (CHOICE, [0, 1], (How.GUESSED, Standing.SHAKY)),
        (PREDICTION, [0, 1, 2], (How.GUESSED, Standing.SHAKY)),
        (FUNCTION, [0, 1, 2], (How.RETRIED, Standing.MASTERED)),
    ],
)
def test_wrong_tries(learner, name, tries, expected):
    for number in tries:
        learner.open("01")
        wrong(learner, name, number)
        assert outcome(learner, name) == (None, Standing.TRIED)
        learner.wait(days=1)
    learner.open("01")
    assert ("shaky" in learner.solve(name)) == (expected[1] is Standing.SHAKY)
    assert outcome(learner, name) == expected


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        (CHOICE, "network_rank = B"),
        (CHOICE, "network_rank = “B”"),
        (CHOICE, "network_rank = 'BB'"),
        (CHOICE, "network_rank = 2"),
        (PREDICTION, "rainfall_rank = '1'"),
        (PREDICTION, "rainfall_rank = (1"),
        (PREDICTION, "rainfal_rank = 1"),
        (FUNCTION, "def kind_of(tensor)\n    return 1"),
        (FUNCTION, "def kind_of(tensor):\nreturn 1"),
        (FUNCTION, "def kind_of(tensor):\n    return tnesor.ndim"),
    ],
)
def test_a_slip_is_not_a_wrong_idea(learner, name, slip):
    learner.open("01")
    assert "✓ Correct" not in learner.check(name, slip)
    learner.solve(name)
    assert outcome(learner, name) == FIRST_TRY


def test_one_answer_spelt_two_ways_is_one_try(learner):
    learner.open("01")
    for letter in ("A", "a", "Ａ."):
        learner.check(CHOICE, f"{CHOICE} = {letter!r}")
    learner.solve(CHOICE)
    assert learner.history(CHOICE).how is How.RETRIED


@pytest.mark.parametrize("hours", [1, -30])
@pytest.mark.parametrize(
    ("cell", "how"),
    [
        ("hint('rainfall_rank')", How.HINTED),
        ("solution('rainfall_rank')", How.REVEALED),
        ("rainfall_rank = tf.rank([1, 2]).numpy()\ncheck('rainfall_rank')", How.REVEALED),
    ],
)
def test_help_counts_before_solving_and_not_after_whatever_the_clock_does(
    learner, cell, how, hours
):
    learner.open("01")
    learner.run(cell)
    learner.solve("gust_rank")
    learner.wait(hours=hours)
    learner.solve(PREDICTION)
    learner.run(cell.replace(PREDICTION, "gust_rank"))
    assert outcome(learner, PREDICTION) == (how, Standing.SHAKY)
    assert outcome(learner, "gust_rank") == FIRST_TRY


def test_running_everything_again_changes_not_a_byte(learner):
    def run_all():
        learner.open("01")
        learner.run(f"look_back()\nreview()\ncourse_map('short')\nhint({CHOICE!r})")
        wrong(learner, PREDICTION)
        wrong(learner, FUNCTION)
        learner.check("gust_rank", "gust_rank = ...")
        learner.solve(CHOICE)
        learner.run(f"solution({CHOICE!r})")
        return (learner.folder / progress.FILE_NAME).read_bytes()

    first = run_all()
    learner.wait(days=1)
    assert run_all() == first


def test_help_is_on_no_page_until_its_button_is_tapped(learner, monkeypatch):
    monkeypatch.setattr(checker, "has_a_page", lambda: True)
    stills = []
    monkeypatch.setattr("IPython.display.update_display", lambda data, **_: stills.append(data))
    learner.open("01")
    hint = inline(learner.lesson.exercises()[PREDICTION].hints[0])
    wrong(learner, PREDICTION)
    card, buttons = learner.seen[-2:]
    assert "<details" not in card.html
    assert hint not in buttons.shown.value + buttons._still()["text/html"]

    buttons.buttons[Fact.HINT].click()
    assert hint in buttons.shown.value
    assert hint in stills[-1]["text/html"]
    assert Fact.HINT in learner.history(PREDICTION).goes[0]

    wrong(learner, PREDICTION)
    card, buttons = learner.seen[-2:]
    assert hint in card.html
    assert "Expected" not in card.html
    assert list(buttons.buttons) == [Fact.ANSWER]
    buttons.buttons[Fact.ANSWER].click()
    learner.solve(PREDICTION)
    assert learner.history(PREDICTION).how is How.REVEALED
    wrong(learner, PREDICTION)
    assert not isinstance(learner.seen[-1], HelpButtons)


def test_a_stored_lesson_holds_no_hints(learner, monkeypatch):
    monkeypatch.setenv(MODE_VARIABLE, "unrecorded")
    learner.open("01")
    assert "To get help" in learner.run(f"check({CHOICE!r})")
    assert "<details" not in learner.seen[-1].html
    wrong(learner, CHOICE)
    assert not learner.record


@pytest.mark.parametrize(
    ("days", "cells", "help", "standing"),
    [
        (1, "aa", "", Standing.MASTERED),
        (0, "aa", "", Standing.SHAKY),
        (1, "aa", "hint('kind_of')", Standing.SHAKY),
        (1, "ab", "", Standing.SHAKY),  # Run All, over a spare starter and an old answer
    ],
)
def test_a_shaky_exercise_is_mastered_by_doing_it_again(
    learner, monkeypatch, days, cells, help, standing
):
    learner.open("01")
    learner.run("solution('kind_of')")
    assert "on another day" in learner.solve(FUNCTION)
    learner.wait(days=days)
    learner.open("01")
    monkeypatch.setattr(logbook, "_running_cell", lambda: cells[0])
    learner.check(FUNCTION, "kind_of = ...")
    learner.run(help)
    monkeypatch.setattr(logbook, "_running_cell", lambda: cells[1])
    learner.solve(FUNCTION)
    assert outcome(learner, FUNCTION) == (How.REVEALED, standing)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", Course.builtin().lessons)
def test_no_known_mistake_leaves_a_first_try(learner, lesson):
    learner.open(lesson)
    for name, exercise in learner.lesson.exercises().items():
        for number in range(
            len(exercise.mistake_codes()) * (exercise.kind in ("choice", "predict"))
        ):
            with pytest.MonkeyPatch.context() as patch:
                noted = []
                patch.setattr(logbook.Logbook, "note", lambda _, *facts, n=noted: n.extend(facts))
                wrong(learner, name, number)
            assert noted[1].startswith("wrong "), (name, number)
