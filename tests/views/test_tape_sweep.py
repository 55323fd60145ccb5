"""Generated programs: what a stepped tape shows and says is what `tape.gradient` gives."""

import random
import re

import numpy as np
import pytest

from tests.views.reading import words
from tutorlib import tf
from tutorlib.views.draw.tapes import TapeStory
from tutorlib.views.draw.words import brief
from tutorlib.views.snapshot.tape import OPAQUE, Recording


@tf.custom_gradient
def clipped(x):
    return x * 3, lambda upstream: tf.clip_by_value(upstream, -0.5, 0.5)


@tf.custom_gradient
def only_first(x, y):
    return x * y, lambda upstream: (upstream, None)


@tf.function(autograph=False)
def traced(x, y):
    return tf.cond(tf.reduce_sum(x) > 0, lambda: x * y, lambda: x + y)


@tf.function(autograph=False)
def through_an_array(x):
    return tf.reduce_sum(tf.TensorArray(x.dtype, 2).write(0, x).write(1, x * x).stack(), 0)


def as_vector(x):
    return x * tf.ones(3, tf.float64)


def slope_of(x, y):
    x = tf.identity(x)
    with tf.GradientTape() as inner:
        inner.watch(x)
        z = tf.sin(x) * y
    return inner.gradient(z, x)


# Each takes two scalars or vectors and a variable, and gives one or more scalars or vectors.
MOVES = [
    lambda x, y, table: x * y,
    lambda x, y, table: x * x - y,
    lambda x, y, table: tf.tanh(x) + 2,
    lambda x, y, table: tf.reduce_sum(x),
    lambda x, y, table: tf.add_n([x] * 5),
    lambda x, y, table: tf.unstack(as_vector(x)),
    lambda x, y, table: tf.math.top_k(as_vector(x), 3).values,
    lambda x, y, table: tf.gather(table, [0, 2, 2]) * x,
    lambda x, y, table: tf.gather(as_vector(x), 1),
    lambda x, y, table: tf.reduce_mean(table) + table[1],
    lambda x, y, table: table.assign(table * 0.5)[0],
    lambda x, y, table: tf.where(x > y, x, y),
    lambda x, y, table: tf.stop_gradient(x),
    lambda x, y, table: tf.cast(tf.cast(x, tf.int32), x.dtype),
    lambda x, y, table: tf.convert_to_tensor(x),
    lambda x, y, table: tf.abs(tf.complex(x, y * 1 + x) * (1 + 2j)),
    lambda x, y, table: tf.py_function(tf.sin, [x], x.dtype),
    lambda x, y, table: clipped(x),
    lambda x, y, table: only_first(x, x),
    lambda x, y, table: traced(x, y),
    lambda x, y, table: through_an_array(x),
    lambda x, y, table: slope_of(x, y),
]


def generated(seed):
    """A persistent tape, a name for each tensor in it, and some targets."""
    rng = random.Random(seed)
    table = tf.Variable(np.array([1.0, -2.0, 0.5, 3.0]))
    pool = [tf.Variable(np.float64(1.5)), tf.Variable(np.array([0.5, -1.0, 2.0]))]
    pool += [tf.constant(np.float64(0.75)), tf.constant(np.float64(-2.0))]
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(pool[2])
        pool.append(pool[0] * pool[2])
        for _ in range(rng.choice([1, 2, 3, 5, 8, 30])):
            x, y = rng.choice(pool[-3:]), rng.choice(pool)
            pool += tf.nest.flatten(rng.choice(MOVES)(x, y, table))
            if rng.random() < 0.2:
                tape.watch(rng.choice(pool))
    names = {f"t{at}": x for at, x in enumerate([*pool, table])}
    results = Recording(tape, names).results()[-4:]
    return tape, names, rng.sample(results, min(len(results), rng.choice([1, 1, 2])))


def same(drawn, gradient):
    if gradient is None or drawn is None:
        return drawn is gradient
    return np.allclose(drawn, tf.convert_to_tensor(gradient), 1e-9, 1e-9, equal_nan=True)


@pytest.mark.parametrize("seed", range(150))
def test_every_gradient_and_every_sum_is_the_tapes_own(seed):
    tape, names, targets = generated(seed)
    drawn = Recording(tape, names).walk(targets)
    results = [y for stop in (*drawn.sources, *drawn.steps) for y in stop.results]
    for result in [*results, *drawn.watched]:
        if result.name in names:
            assert same(result.gradient, tape.gradient(targets, names[result.name])), result.name
    for result in results:
        shares = [link.gradient for link in drawn.links if link.source is result]
        shares = [x for x in (*shares, drawn.starts.get(result)) if x is not None]
        if result.stop.kind != "scope" and result.gradient is not OPAQUE:
            assert same(result.gradient, sum(shares) if shares else None)

    story = TapeStory(drawn)
    told = [story.captions.at(*moment) for moment in story.moments]
    for said, name in re.findall(r"`([^`]+)` for `(t\d+)`", told[-1]):
        gradient = tape.gradient(targets, names[name])
        if gradient is None:
            assert said == "None"
        else:
            expected = brief(tf.convert_to_tensor(gradient), 100)
            assert numbers(said) == pytest.approx(
                numbers(expected), rel=0.02, abs=1e-9, nan_ok=True
            )
    for a, b, product in re.findall(r"`([^`]+)` × its slope `([^`]+)` = `([^`]+)`", " ".join(told)):
        assert float(a) * float(b) == pytest.approx(float(product), rel=0.03)
    for (_, stop), caption in zip(story.moments, told, strict=True):
        if "route ends" in caption:
            assert all(link.gradient is None for link in drawn.links if link.target is stop)
    if seed % 10 == 0:
        assert "∇ gradient" in " ".join(words(story.picture(len(told) - 1)))


def numbers(text):
    return [float(word) for word in text.strip("[]").split()]
