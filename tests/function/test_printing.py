"""TensorFlow prints these from C++, where a recorded program cannot catch them."""

import sys

import pytest

from tutorlib import tf


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: [tf.range(10)], "[0 1 2 ... 7 8 9]"),
        (lambda: [tf.constant([1 / 3, 0.1, 1e6, 2.0])], "[0.333333343 0.1 1e+06 2]"),
        (lambda: [tf.constant(1 / 3, tf.float64)], "0.33333333333333331"),
        (lambda: [tf.reshape(tf.range(4), [2, 2, 1])], "[[[0]\n  [1]]\n\n [[2]\n  [3]]]"),
        (lambda: [tf.constant("a")], "a"),
        (lambda: ["x", tf.constant("a"), tf.constant([True])], 'x "a" [1]'),
        (lambda: [{"b": tf.constant([3, 4]), "a": "x"}, None], "{'a': 'x', 'b': [3 4]} None"),
    ],
)
def test_formats(make, text, capsys):
    tf.print(*make())
    assert capsys.readouterr().err == text + "\n"


def test_prints_in_every_call_and_in_order(capsys):
    count = tf.Variable(0)

    @tf.function
    def step(n):
        for i in tf.range(n):
            if i % 2 == 0:
                tf.print(count, end=" ", output_stream=sys.stdout)
            count.assign_add(1)

    step(3), step(3)
    assert capsys.readouterr().out == "0 2 3 5 "
