"""What an instructor's assignment adds: secret answers, written ones and partial credit."""

import json

import pytest

from tests.course.proof import results_of, verdict_on
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.judge import judge
from tutorlib.exercises.trials import practice

PREDICTION = '@predict("{}")\ndef f():\n    "What?"\n    return tf.ones([6, 7]) * 19 * 43\n'
CHOICE = 'f = choice("Which?", wrong("One", "Too few.", credit=0.25), right("Two", "A pair."))'
CONSTANT = '@exercise({})\ndef f():\n    "Task."\n    return tf.constant(19) * 43\n'
OBSERVED = "def look(answer):\n    assert answer() == 817\n    return 1\n" + CONSTANT.format(
    "observe=look"
)
WRITTEN = (
    'f = written("Why?", points=3, rubric={"Names the dtype": 3}, model_answer="It is int32.")'
)
TWO_PARTS = """
@exercise(given=lambda rng: {"x": rng.numbers(rng.length(), -9, 9.0)}, parts={0: 0.25, 1: 0.75},
          method=[method.no_loop()],
)
def f(x):
    "Task."
    return [tf.reduce_min(x), tf.reduce_max(x)]

@f.mistake("They have changed places.", credit=0.5)
def _(x):
    return [tf.reduce_max(x), tf.reduce_min(x)]
"""


def in_a_release(exercise, code):
    released = json.loads(json.dumps(practice(exercise)))
    question, trials = released["question"], released["trials"]
    verdict = judge(question, trials, results_of(exercise, code, trials, question))
    return verdict.outcome, verdict_card(question, verdict).text


@pytest.mark.parametrize(
    ("declared", "right", "wrong", "misformed"),
    [
        (PREDICTION.format("shape"), "f = (6, 7)", "f = (7,)", "f = 6"),
        (PREDICTION.format("rank"), "f = 2", "f = 3", "f = (2,)"),
        (PREDICTION.format("dtype"), "f = tf.float32", "f = 'int32'", "f = 'decimal'"),
        (CHOICE, "f = 'B'", "f = 'A'", "f = 'C'"),
        (
            CONSTANT.format(""),
            "def f(): return tf.constant(817)",
            "def f(): return 1",
            "def f(): pass",
        ),
        (OBSERVED, "def f(): return 817", "def f(): return 1", "f = 817"),
    ],
)
def test_a_release_says_only_that_an_answer_is_well_formed(
    declare, declared, right, wrong, misformed
):
    exercise = declare(declared)
    assert in_a_release(exercise, right) == in_a_release(exercise, wrong)
    assert in_a_release(exercise, right)[0] == "received"
    assert in_a_release(exercise, misformed)[0] == "wrong"
    assert in_a_release(exercise, exercise.starter_code())[0] == "not attempted"
    assert [verdict_on(exercise, code).credit == 1 for code in (right, wrong)] == [True, False]
    released = practice(exercise)
    assert [(trial["expected"], trial["mistakes"]) for trial in released["trials"]] == [({}, [])]
    assert not any(secret in str(released["question"]) for secret in ("817", "Too few", "A pair"))


def test_an_author_may_let_students_check_for_themselves(declare):
    exercise = declare(CONSTANT.format("self_check=True"))
    assert in_a_release(exercise, "def f(): return tf.constant(817)")[0] == "correct"


def test_a_written_answer_is_kept_for_a_person(declare):
    exercise = declare(WRITTEN)
    typed = exercise.starter_code().replace('"""\n', '"""\nIt\'s "int32": C:\\new, 整数', 1)
    verdict = verdict_on(exercise, typed)
    assert (verdict.outcome, verdict.text) == ("received", 'It\'s "int32": C:\\new, 整数')
    assert verdict.credit == 0
    assert verdict_on(exercise, exercise.starter_code()).outcome == "not attempted"
    assert in_a_release(exercise, typed)[0] == "received"
    assert "dtype" not in str(practice(exercise))
    assert "int32" not in str(practice(exercise))


@pytest.mark.parametrize(
    ("returned", "credit"),
    [
        ("tf.reduce_min(x), tf.reduce_max(x)", 1),
        ("tf.reduce_min(x), x[0]", 0.25),
        ("None, tf.reduce_max(x)", 0.75),
        ("-tf.reduce_min(-x), tf.reduce_min(x)", 0.5),
        ("x[0], x[-1]", 0),
        ("min(v for v in x), x[0]", 0),
        ("1 / 0", 0),
    ],
)
def test_partial_credit(declare, returned, credit):
    assert verdict_on(declare(TWO_PARTS), f"def f(x): return {returned}").credit == credit


def test_a_wrong_option_may_earn_something(declare):
    exercise = declare(CHOICE.replace("right(", 'wrong("None", "Too few."), right('))
    assert [verdict_on(exercise, f"f = '{letter}'").credit for letter in "ABC"] == [0.25, 0, 1]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("0.75}", "0.85}"), "at most 1"),
        (("1: 0.75", "2: 0.75"), "no part 2"),
        (("=0.5", "=2"), "share"),
    ],
)
def test_credit_that_cannot_be_is_refused(declare, change, said):
    with pytest.raises(CourseError, match=said):
        practice(declare(TWO_PARTS.replace(*change)))
