"""A compiled graph does arithmetic on single numbers with Python's operators."""

import operator
from itertools import product

import numpy as np
import pytest

from tutorlib import tf

NUMBERS = {
    "float32": [0.0, -0.0, 0.1, 3e38, np.inf, np.nan],
    "float64": [0.0, 0.1, -1e308, np.nan],
    "int32": [0, -3, 2**31 - 1],
    "int64": [0, 7, -(2**63)],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", NUMBERS)
@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "truediv", "lt", "le", "gt", "ge", "eq", "ne"]
)
def test_they_give_what_eager_execution_gives(name, dtype):
    def twice(x, y):  # the negations give NumPy scalars, where a feed is an array with no axes
        return getattr(operator, name)(-x, -y), getattr(operator, name)(x, 3)

    compiled = tf.function(twice, autograph=False)
    for pair in product(NUMBERS[dtype], repeat=2):
        x, y = (tf.constant(number, dtype) for number in pair)
        assert repr(compiled(x, y)) == repr(twice(x, y))


def test_a_mistake_inside_a_loop_names_its_own_node():
    @tf.function(autograph=False)
    def countdown(n):
        return tf.while_loop(lambda n: n > -5, lambda n: [n - 1 + 0 * (6 // n)], [n])

    with pytest.raises(tf.errors.InvalidArgumentError, match="Integer division by zero") as caught:
        countdown(tf.constant(2))
    assert "floordiv" in str(caught.value)
