from tutorlib import tf
from tutorlib.exercises import exercise, method, predict


def some_numbers(rng):
    return {"x": rng.uniform(3, 9, 3).round(1)}


@exercise(given=some_numbers)
def double(x):
    """Return twice x."""
    return x * 2


@exercise(given=some_numbers, method=[method.tape()])
def slope(x):
    """Return the slope of x * x."""
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x * x
    return tape.gradient(y, x)


@predict("rank", self_check=True)
def width():
    """What is the rank?"""
    return tf.ones((5, 3))
