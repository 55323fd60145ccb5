"""A cause is stated only on evidence. Otherwise a card says what was seen."""

import re

import pytest

from tests.course.proof import verdict_on
from tutorlib.exercises.feedback import verdict_card

SHOP = """
@exercise(given=lambda rng: {"x": rng.numbers(rng.shape(2), -9, 9, 0.5), "k": rng.number(2, 9.0)})
def f(x, k):
    "Task."
    return tf.reduce_sum(x, 1) * k

@f.mistake("That adds down the columns.")
def _(x, k): return tf.reduce_sum(x, 0) * k

@f.mistake("`len(x)` counts the rows.")
def _(x, k): return tf.reduce_sum(x, 1) * len(x)

@f.mistake("Rounding small numbers leaves nothing.")
def _(x, k): return tf.round(tf.reduce_sum(x, 1) / 1e6)

@f.mistake("The cast made integers.")
def _(x, k): return tf.reduce_sum(tf.cast(x, tf.int32), 1) * x[:, 0]
"""
SLOPE = """
@exercise(given=lambda rng: {"x": as_variable(rng.number(1, 9.0))}, method=[method.tape()])
def f(x):
    "Task."
    with tf.GradientTape() as tape:
        y = x * x
    return tape.gradient(y, x)

@f.mistake("The work was done outside the block.")
def _(x):
    y = x * x
    with tf.GradientTape() as tape:
        pass
    return tape.gradient(y, x)
"""


def card(exercise, code):
    return verdict_card(exercise.question(), verdict_on(exercise, code)).text


@pytest.mark.parametrize(
    ("expression", "mistake"),
    [
        ("(tf.ones([1, len(x)]) @ x)[0] * k", "That adds down the columns."),
        ("len(x) * tf.reduce_sum(x, -1)", "`len(x)` counts the rows."),
        ("x.shape[0] * tf.reduce_sum(x, -1)", None),  # the message would quote what is not there
        ("tf.round(tf.reduce_sum(x, -1) / 1e7)", "Rounding small numbers leaves nothing."),
        ("tf.zeros([len(x)])", None),  # zeros have many causes
        ("tf.reduce_sum(tf.cast(x, tf.int32), -1) * x[:, -1]", "The cast made integers."),
        ("tf.range(len(x)) * x[:, 0]", None),  # and so has an error
    ],
)
def test_a_mistake_is_recognised_on_evidence(declare, expression, mistake):
    assert verdict_on(declare(SHOP), f"def f(x, k): return {expression}").mistake == mistake


@pytest.mark.parametrize(
    ("expression", "seen"),
    [
        ("tf.reduce_mean(x, 1) * k", "divided by the length of axis 1 of `x`"),
        ("tf.reduce_sum(x, 1)", "divided by `k`"),
        ("tf.reduce_sum(x, 1)", "never uses its argument `k`"),
        ("tf.reduce_sum(x, 1) * k + 1", "too high by 1"),
        ("abs(tf.reduce_sum(x, 1)) * k", "minus sign dropped"),
        ("tf.sort(tf.reduce_sum(x, 1)) * k", "sorted"),
        ("tf.reduce_sum(x) * k", "added up into one"),
        ("x + 0 * k", "those that `x` came with"),
        (
            "tf.reduce_sum(x[:, :3], 1) * k",
            "just those in which the number of entries along axis 1 of `x` is below 4",
        ),
        ("tf.reduce_sum(x, 1) * min(k, 5)", "just those in which `k` is below 6"),
        ("tf.reduce_sum(x * x / x, 1) * k", "`nan` can come from"),
        ("tf.reduce_sum(x, 1) * k + 0.003 * tf.sin(x[:, 0])", "very near the right ones"),
        ("tf.stack(x, x, axis=1) * k", "go in one list"),
        (
            "tf.squeeze(tf.reduce_sum(x, 1)) * k",
            "others, the number of entries along axis 0 of `x` is 1",
        ),
    ],
)
def test_what_was_seen_is_said(declare, expression, seen):
    assert seen in card(declare(SHOP), f"def f(x, k): return {expression}")


TABLE = """
@exercise(given=lambda rng: {"x": rng.numbers((rng.length(3), rng.length(3)), -9, 9, 0.5)})
def f(x):
    "Task."
    return 2 * x
"""


@pytest.mark.parametrize(
    ("expression", "seen"),
    [
        ("2 * x - x[:, :1]", "off by one amount in each row"),
        ("2 * x - x[:1]", "off by one amount in each column"),
        ("2 * x - x[0, 0]", "all off by the same amount"),
        ("2 * x * (10 + x[:1])", "one factor for each column"),
        ("2 * x * x.shape[0] / x.shape[1]", "and divided by the length of axis 1 of `x`"),
        ("tf.concat([2 * x[1:], x[:1]], 0)", "one place too early along axis 0"),
        ("tf.concat([x[:, :1], 2 * x[:, :-1]], 1)", "one place too late along axis 1"),
        ("tf.where(x < 0, x, 2 * x)", "wrong only where `x` is negative"),
        ("tf.where(x < 0, x, 2 * x)", "too high, never too low"),
        ("tf.where(x < 0, x * x, 2 * x)", "never gave a negative number"),
        ("tf.where(x % 2 == 1, 7.0, 2 * x)", "Wherever it was wrong, it gave `7`"),
        ("tf.where(x % 2 == 1, 2 * x - 1, 2 * x)", "Wherever it was wrong, it was too low by 1"),
        ("tf.where(x % 2 == 1, -2 * x, 2 * x)", "only the sign was wrong"),
        ("tf.concat([2 * x[:-1], x[-1:] ** 3], 0)", "only at the last position along axis 0"),
    ],
)
def test_what_the_wrong_numbers_share_is_said(declare, expression, seen):
    assert seen in card(declare(TABLE), f"def f(x): return {expression}")


@pytest.mark.parametrize("seed", range(5))
def test_scattered_misses_have_nothing_in_common(declare, seed):
    code = f"""
import numpy as np
def f(x):
    dice = np.random.default_rng([{seed}, *x.shape])
    return 2 * x + np.float32(dice.normal(0, 3, x.shape) * (dice.random(x.shape) < 0.3))
"""
    text = card(declare(TABLE), code)
    assert "it should be" in text or "instead of" in text
    assert not re.search("On every input|was wrong|always right|It gave|never gave", text)


def test_no_relation_is_claimed_where_there_is_none(declare):
    code = "def f(x, k): return tf.reduce_max(x, 1) * k"
    assert "On every input" not in card(declare(SHOP), code)


def test_what_two_failures_happen_to_share_is_no_pattern(declare):
    code = "def f(x, k): return tf.reduce_sum(x, 1) * k + float(max(x.shape) >= 40)"
    assert "It was right on 22 of the 24 inputs tried.\n" in card(declare(SHOP), code)


@pytest.mark.parametrize(
    ("line", "is_named"),
    [
        ("tf.abs(x)", True),
        ("x * k", True),
        ("print(tf.abs(x))", False),
        ("tf.print(x + 1)", False),
        ("tf.debugging.assert_equal(x, x)", False),
        ("tf.Variable(x).assign_add(x)", False),
        ("[].append(x + 1)", False),
    ],
)
def test_a_result_that_is_thrown_away_is_named(declare, real, line, is_named):
    text = card(declare(SHOP), f"def f(x, k):\n    {line}\n    return x[:, 0] * k")
    assert ("Nothing keeps the result" in text) == (is_named and not real)


def test_general_advice_gives_way_to_a_stray_variable(declare, real):
    exercise, code = (
        declare(SHOP),
        "wide = tf.ones([99])\ndef f(x, k): return {} + x[0, :1] * [k, k]",
    )
    text = card(exercise, code.format("wide"))
    assert "uses `wide`" in text
    assert "lined up from the right" not in text
    assert real or "lined up from the right" in card(exercise, code.format("tf.ones([99])"))


def test_the_smallest_failing_input_is_shown(declare):
    exercise = declare(SHOP)

    def shape(expression):
        verdict = verdict_on(exercise, f"def f(x, k): return {expression}")
        return verdict.trial["given"]["inputs"]["x"]["shape"]

    assert shape("tf.reduce_sum(x, 1) * k + 1") == [1, 1]
    assert shape("tf.reduce_sum(x[:, :1], 1) * k")[1] > 1


@pytest.mark.parametrize(
    ("inside", "last", "said", "said_by_ours"),
    [
        ("y = tf.round(x)", "return tape.gradient(y, x)", "is `None`", "Round"),
        ("y = x * x", "return tape.gradient(y, other)", "uses `other`", "Your tape gave `None`"),
        ("y = x * x", "tape.gradient(y, x)", "no `return`", ""),
    ],
)
def test_none_is_put_down_to_its_own_cause(declare, real, inside, last, said, said_by_ours):
    code = (
        "other = tf.Variable(1.0)\n"
        f"def f(x):\n    with tf.GradientTape() as tape:\n        {inside}\n    {last}"
    )
    text = card(declare(SLOPE), code)
    assert "The work was done outside" not in text
    assert "method" not in text
    assert said in text
    assert real or said_by_ours in text


def test_what_was_printed_is_shown_as_a_terminal_would_leave_it(declare):
    code = r'def f(x, k): print("\x1b[1m1/9\x1b[0m\b\b\b\r9/9", end=""); print("\r\ndone")'
    assert card(declare(SHOP), code).endswith("printed:\n    9/9\n    done")


def test_gaps_in_an_input_are_no_repeats_and_explain_no_nan(declare):
    gappy = declare("""
@exercise(given=lambda rng: {"x": np.r_[1.0 : rng.length() + 1, [np.nan] * rng.pick([0, 2])]})
def f(x):
    "Task."
    return tf.reduce_sum(tf.where(tf.math.is_nan(x), 0.0, x))
""")
    said = card(gappy, "def f(x): return tf.reduce_sum(x)")
    assert "`x` holds a `nan`" in said and "0 ÷ 0" not in said
