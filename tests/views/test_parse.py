import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorlib import tf
from tutorlib.views import parse

PARSERS = [parse.nested, parse.number, parse.numbers, parse.shape, parse.index, parse.formula]


@pytest.mark.parametrize(
    ("parser", "text", "value"),
    [
        (parse.nested, " [[1, -2.5], (3, 4)] ", [[1, -2.5], [3, 4]]),
        (parse.nested, "［1，2］", [1, 2]),
        (parse.nested, "[“a，b”, b'c', True]", ["a，b", b"c", True]),
        (parse.nested, "[1+2j, -inf]", [1 + 2j, -math.inf]),
        (parse.number, "−3", -3),
        (parse.numbers, "4", [4]),
        (parse.numbers, "1, 2.5", [1, 2.5]),
        (parse.shape, "()", ()),
        (parse.shape, "3", (3,)),
        (parse.shape, "[2, 0]", (2, 0)),
        (parse.index, "[0, 1:3]", (0, slice(1, 3))),
        (parse.index, "..., ::-1, tf.newaxis", (..., slice(None, None, -1), None)),
        (parse.index, "0:0", (slice(0, 0),)),
    ],
)
def test_reads(parser, text, value):
    assert parser(text) == value


def test_unknown_lengths_are_allowed_only_on_request():
    assert parse.shape("None, 3", unknown=None) == (None, 3)
    assert parse.shape("-1, 3", unknown=-1) == (-1, 3)
    for text in ("None, 3", "-1, 3"):
        with pytest.raises(parse.InputError):
            parse.shape(text)


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        (parse.nested, "[[1, 2]", "2 `\\[` against 1"),
        (parse.nested, "[1 2]", "no comma"),
        (parse.nested, "['a]", "never closed"),
        (parse.nested, "[apple]", "put it in quotes"),
        (parse.nested, "true", "`True`"),
        (parse.nested, "[" * 7 + "]" * 7, "6 levels"),
        (parse.nested, "1," * 400, "too long"),
        (parse.shape, "2.5", "whole number"),
        (parse.shape, "1000, 1000", "too large"),
        (parse.index, "[0][1]", "one pair of brackets"),
        (parse.formula, "2x", "`2\\*x`"),
        (parse.formula, "y + 1", "`y` has no value"),
    ],
)
def test_names_the_typo(parser, text, message):
    with pytest.raises(parse.InputError, match=message):
        parser(text)


@pytest.mark.parametrize("parser", PARSERS)
def test_code_is_never_run(parser, tmp_path):
    target = tmp_path / "made"
    with pytest.raises(parse.InputError):
        parser(f"open({str(target)!r}, 'w')")
    assert not target.exists()


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize("text", ["-" * 599 + "1", "(" * 299 + ")" * 299, "1+" * 299 + "1", "\0"])
def test_tangled_text_is_refused_politely(parser, text):
    with pytest.raises(parse.InputError):
        parser(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("[](),:.-+*/ '0129ejx\\\n#", max_size=12), st.sampled_from(PARSERS))
def test_any_text_gives_a_value_or_a_message(text, parser):
    try:
        assert parser(text) is not None
    except parse.InputError as error:
        assert str(error)


def test_a_formula_can_be_differentiated():
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = parse.formula("x^2 + 2*x - sin(0*x)")(x)
    assert (float(y), float(tape.gradient(y, x))) == (15, 8)


def test_a_formula_gives_one_answer_for_each_input():
    assert parse.formula("5", ("w", "b"))(np.zeros(2), b=np.zeros(2)).numpy().tolist() == [5, 5]


def test_a_huge_power_is_infinite_and_quick():
    assert float(parse.formula("9**9**9")(1)) == math.inf
