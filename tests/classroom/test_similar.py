"""Finding pairs of submissions that share unusual code."""

import random

import pytest

from tests.classroom.copiers import SOLUTIONS, generated
from tests.classroom.essays import DISGUISED, ROUNDABOUT
from tutorlib.classroom.shapes import shape, tokens
from tutorlib.classroom.similar import Comparison, shared_lines


def pairs_in(students, provided=SOLUTIONS):
    comparison = Comparison(provided)
    for cells in students:
        comparison.add(cells)
    return comparison.pairs()


@pytest.mark.parametrize("size", [30, 200])
def test_disguised_copies_are_found_and_few_others(size):
    classes = [generated(seed, size, size // 10) for seed in range(600 // size)]
    found = [{(pair.first, pair.second) for pair in pairs_in(cells)} for cells, _ in classes]
    caught = sum(len(ours & known) for ours, (_, known) in zip(found, classes, strict=True))
    assert caught >= 54  # of 60: some copied from a student who wrote little of their own
    assert sum(map(len, found)) - caught <= 6


@pytest.mark.parametrize(
    ("code", "other", "is_same"),
    [
        ("def f(x):\n  return x + 1", "def g(y):  # mine\n\n    'x'\n    return y+1", False),
        ("def f(x):\n  return x + 1", 'def g(y):  # mine\n    """Adds."""\n    return y+1', True),
        ("f(a, 'b')", 'f(\n    a,\n    "b",\n)', True),
        ("a - b + a", "a - b + b", False),
        ("tf.sum(x, axis=1)", "tf.sum(x, keepdims=1)", False),
        ("x.shape", "x.dtype", False),
        ("def broken(x:\n 'open", "def 坏(y:\n 'open", True),
    ],
)
def test_a_shape_ignores_only_what_changes_nothing(code, other, is_same):
    assert (shape(tokens(code)) == shape(tokens(other))) == is_same


def test_what_the_course_gave_or_many_wrote_is_not_unusual():
    others = [SOLUTIONS] * 20
    assert len(pairs_in([[ROUNDABOUT], [DISGUISED], *others])) == 1
    assert not pairs_in([[ROUNDABOUT], [DISGUISED], *others], [*SOLUTIONS, ROUNDABOUT])
    assert not pairs_in([[ROUNDABOUT]] * 8 + others)
    assert not pairs_in([[ROUNDABOUT]]) and not pairs_in([[], []])


def test_a_copy_is_found_where_no_single_answer_is_unusual():
    chance = random.Random(0)
    ways = [
        [f"def f(x): return tf.task{task}(x, axis={way})" for way in range(5)] for task in range(10)
    ]
    students = [[chance.choice(each) for each in ways] for _ in range(40)]
    students[7] = [code.replace("(x", "(values") for code in students[3]]
    assert [(pair.first, pair.second) for pair in pairs_in(students)] == [(3, 7)]


def test_only_the_shared_lines_are_picked_out():
    copy = ["x = 1", f"import os\n\n{DISGUISED}"]
    [pair] = pairs_in([[ROUNDABOUT], copy])
    lines = shared_lines(copy, pair.phrases)
    assert lines == [
        ("import os", False),
        ("", False),
        *((it, True) for it in DISGUISED.split("\n")),
    ]
