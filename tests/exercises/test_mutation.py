"""Trials seek out the edges, and near misses show up the trials that do not."""

import numpy as np
import pytest

from tests.exercises.sample import manual_examples, names_in, write_course
from tutorlib.cli import main
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.draws import TURNS, Draws
from tutorlib.exercises.mutation import survivors
from tutorlib.exercises.trials import PRACTICE_SEED, draw_givens, grading_trials, practice

AVERAGE = """
@exercise({})
def f(x):
    "Task."
    return tf.reduce_sum(x, 1) / x.shape[1]
"""
NARROW = AVERAGE.format('given=lambda rng: {"x": rng.uniform(1, 9, (3, 4))}')
VARIED = 'given=lambda rng: {"x": rng.numbers(rng.shape(2), %d, 9, 0.5)}'


@pytest.fixture
def exercise(tmp_path):
    return lambda code: write_course(tmp_path, code).lessons["01_sample"].exercises()["f"]


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_reaches_every_edge(seed):
    bits = np.random.PCG64(seed)
    draws = [Draws(bits, turn) for turn in range(TURNS)]
    tables = [rng.numbers(rng.shape(2), -5, 5, 0.5) for rng in draws]
    edges = {
        "one row": lambda t: t.shape[0] == 1 < t.shape[1],
        "one column": lambda t: t.shape[1] == 1 < t.shape[0],
        "square": lambda t: t.shape[0] == t.shape[1] > 1,
        "tall": lambda t: t.shape[0] >= 40,
        "wide": lambda t: t.shape[1] >= 40,
        "ends and zero": lambda t: {-5, 0, 5} <= {*t.flat},
        "all negative": lambda t: t.size > 1 and t.max() < 0,
        "all alike": lambda t: t.size > 1 and t.max() == t.min(),
    }
    assert [name for name, holds in edges.items() if not any(map(holds, tables))] == []
    assert all(abs(table).max() <= 5 and not (table % 0.5).any() for table in tables)
    assert {-2, 0, 3} <= {rng.number(-2, 3) for rng in draws}


def test_narrow_trials_are_shown_up(exercise):
    codes = "\n".join(miss.code for miss in survivors(exercise(NARROW)))
    for slip in ("/ 4", "x = abs(x)", "x = x[:3]", "tf.squeeze("):
        assert slip in codes


@pytest.mark.parametrize(
    ("settings", "slips"),
    [(VARIED % -9, 0), (VARIED % 0, 4), (VARIED % 0 + ', assumes=[assume.not_negative("x")]', 0)],
)
def test_an_input_is_either_tried_or_ruled_out(exercise, settings, slips):
    assert len(survivors(exercise(AVERAGE.format(settings)))) == slips


@pytest.mark.parametrize("name", names_in(manual_examples()))
def test_the_manuals_examples_let_no_near_miss_pass(manual_course, name):
    assert survivors(manual_course.lessons["01_sample"].exercises()[name]) == []


def test_build_prints_each_wrong_answer_that_would_pass(tmp_path, capsys):
    course = write_course(tmp_path, NARROW)
    assert main(["build", "--course", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    count = len(survivors(course.lessons["01_sample"].exercises()["f"]))
    assert printed.count("01_sample, f: this wrong answer would pass") == count
    assert "return tf.reduce_sum(x, 1) / 4" in printed
    assert "Given x" in printed


def test_trials_obey_the_assumptions(exercise):
    settings = VARIED % -9 + ", assumes=[assume.that(lambda x: len(x) > 1 and x.std() > 0)]"
    inputs = [each["inputs"]["x"] for each in draw_givens(exercise(AVERAGE.format(settings)), 0)]
    assert len(inputs) == TURNS
    assert all(x["shape"][0] > 1 and len({*x["values"]}) > 1 for x in inputs)


def test_an_assumption_that_cannot_be_met_is_named(exercise):
    settings = VARIED % 0 + ", assumes=[assume.that(lambda x: x.min() < 0)]"
    with pytest.raises(CourseError, match="never meets"):
        draw_givens(exercise(AVERAGE.format(settings)), 0)


def test_the_grader_adds_inputs_that_follow_its_seed(exercise):
    made = exercise(AVERAGE.format(VARIED % 0))
    one, other = ([trial["given"] for trial in grading_trials(made, seed)] for seed in "ab")
    assert one[:TURNS] == other[:TURNS] == draw_givens(made, PRACTICE_SEED)
    assert all(a != b for a, b in zip(one[TURNS:], other[TURNS:], strict=True))
    assert len(one) > TURNS


def test_a_release_does_not_spell_out_the_solution(exercise):
    released = str(
        practice(exercise(NARROW + '@f.mistake("No.")\ndef _(x): return tf.reduce_sum(x)'))
    )
    assert "reduce_sum" not in released
    assert "Sum" not in released
