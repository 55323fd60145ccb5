"""Work that has turned into loops gives what NumPy gave, bit for bit."""

import subprocess
import sys
import tracemalloc
from itertools import product
from unittest.mock import Mock

import ml_dtypes
import numpy as np
import pytest

from tutorlib import tf
from tutorlib.core import blocks, cores
from tutorlib.core.loops import busy
from tutorlib.ops import sums
from tutorlib.ops.nn import updates

pytest.importorskip("llvmlite")

from tutorlib.core.loops import machine_code, stages

FLOATS = np.float32, np.float64


@pytest.fixture(autouse=True)
def loops(monkeypatch):
    """Everything is busy at once. This lists the functions in each loop that is made."""
    made, compiled = [], machine_code.compiled

    def spy(terms, inputs, outputs):
        made.append([term.function.__name__ for term in terms])
        return compiled(terms, inputs, outputs)

    monkeypatch.setattr(machine_code, "compiled", spy)
    monkeypatch.setattr(busy, "ENOUGH", 0)
    blocks._kernel_for.cache_clear()
    with np.errstate(all="ignore"):
        yield made
    blocks._kernel_for.cache_clear()


def numbers(*shape, dtype=np.float32, seed=0):
    return np.random.default_rng([seed, *shape]).normal(size=shape).astype(dtype)


def edges(dtype):
    info = ml_dtypes.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, info.eps, 1 / 3, 1, 7, info.max, np.inf, np.nan]
    return np.array([*sizes, *np.negative(sizes)], dtype)


def assert_same(ours, plain):
    ours, plain = np.asarray(ours), np.asarray(plain)
    np.testing.assert_array_equal(ours, plain, strict=True)
    assert np.array_equal(np.signbit(ours[ours == 0]), np.signbit(plain[plain == 0]))


def check(function, *arrays):
    def work(*given):
        return function(*given[: len(arrays)])

    expected = function(*arrays)
    found = busy.looped(work, work, len(arrays))(*arrays, *[None] * len(expected))
    for ours, plain in zip(found, expected, strict=True):
        assert_same(ours, plain)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("ufunc", [f for f in machine_code._ON_FLOATS if f is not np.where])
def test_each_instruction_rounds_as_numpy_does(ufunc, dtype, loops):
    pairs = np.array(list(product(edges(dtype), repeat=2))).T
    if ufunc in (np.maximum, np.minimum):  # NumPy leaves a tie of 0 and -0 to the processor
        pairs = pairs[:, pairs.any(0)]
    x, y = np.hstack([pairs, numbers(2, 1001, dtype=dtype) ** 5]).copy("C")
    check(lambda x, y: [ufunc(*(x, y)[: ufunc.nin]), -x], x, y)
    assert loops == [[ufunc.__name__, "negative"]]


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_product_and_a_sum_are_each_rounded(dtype):
    x, y = numbers(2, 1000, dtype=dtype)
    check(lambda x, y, z: [x * y + z, x / 3 * 3, x + y - y, x * 0, x + 0], x, y, -x * y)


@pytest.mark.parametrize("source", [bool, np.float16, np.int32, *FLOATS])
@pytest.mark.parametrize("target", [bool, np.float16, *FLOATS])
def test_conversions(source, target):
    x = np.tile(edges(np.float64), 3).astype(source)
    check(lambda x: [x.astype(target), np.where(x, 0.1, x.astype(np.float32)), x * 0.1], x)


@pytest.mark.parametrize("length", [8, 9, 31, 32, 33, 64, 100])
def test_rows_of_any_length_are_reduced(length, loops):
    x = numbers(2, 20, length)
    x[0, np.arange(20), np.arange(20) * 7 % length] = edges(np.float32)
    x[1, :2] = [[-0.0], [-np.inf]]

    def reduced(x):
        total = np.add.reduce(abs(x), -1, np.float64, keepdims=True).astype(np.float32)
        highest = np.maximum.reduce(x, 2, keepdims=True)
        return [total, x - highest, np.minimum.reduce(x / total, -1, keepdims=False)]

    check(reduced, x)
    assert len(loops) == 1


SHAPES = (), (1,), (35,), (4, 1), (4, 35), (3, 1, 1), (3, 1, 35), (3, 4, 1), (1, 4, 35), (3, 4, 35)


@pytest.mark.parametrize("first", SHAPES)
def test_shapes_broadcast(first):
    for second in SHAPES[SHAPES.index(first) :]:
        x, y = numbers(*first), numbers(*second, seed=1)
        check(lambda x, y: [x * y - x, y + 1], x, y)


def along_rows(ufunc, dtype=None):
    def reduced(x, _):
        if x.ndim < 2 or x.shape[-1] == 1:
            return x * 3
        x = np.square(x) if dtype else x
        # In NumPy too, which of 0 and -0 wins a tie depends on the order. Adding 0 hides that.
        return ufunc.reduce(x, -1, dtype, keepdims=True).astype(np.float32) + 0

    return reduced


STEPS = [
    *(np.add, np.subtract, np.multiply, np.divide, np.arctan2),
    *(lambda x, y, f=f: f(x) for f in (np.tanh, np.exp, np.abs, np.square, np.floor)),
    *(along_rows(np.add, np.float64), along_rows(np.maximum), along_rows(np.minimum)),
    lambda x, y: np.where(x < y, x, 0.5),
    lambda x, y: x * ((x > 0) ^ (np.sin(y) > 0)),
    lambda x, y: (x.astype(np.float64) / 3).astype(np.float32),
]


@pytest.mark.parametrize("seed", range(60))
def test_random_work_whose_last_result_may_take_the_place_of_an_input(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(stages, "_MOST_TERMS", rng.choice([3, 64]))
    arrays = [numbers(*SHAPES[i], seed=seed) for i in (-1, *rng.integers(2, len(SHAPES), size=3))]
    recipe = [(rng.choice(STEPS), *rng.integers(-min(i + 4, 6), 0, 2)) for i in range(20)]
    returned = np.unique(rng.integers(-20, 0, 3))

    def work(*given):
        values = list(given[:4])
        for step, i, j in recipe:
            values.append(step(values[i], values[j]))
        return [*(values[i] for i in returned), np.tanh(values[-1]) - values[0]]

    expected = work(*arrays)
    places = [None] * len(returned) + [arrays[0] if seed % 2 else None]
    for ours, plain in zip(busy.looped(work, work, 4)(*arrays, *places), expected, strict=True):
        np.testing.assert_array_equal(ours, plain, strict=True)


def own_array(x):
    return np.add(x, 1, np.empty(x.shape, x.dtype)) * 2


@pytest.mark.parametrize(
    "function",
    [
        own_array,
        lambda x: x * 2 + np.arange(9),
        lambda x: (x + 1) * x.item(0),
        lambda x: x * 2 + 1 if np.all(x < 9) else x,
        lambda x: x[::-1] * 2 + 1,
        lambda x: np.add.reduce(x * 2, -1, keepdims=True),  # in float32, the order shows
        lambda x: np.add.reduce(x * 2, -1, np.float64, keepdims=True),  # and so if terms cancel
        lambda x: np.maximum.reduce(x * 2, 0, keepdims=True),
        lambda x: np.add.accumulate(x * 2),
        lambda x: np.tanh(np.exp(x)),
    ],
)
def test_what_cannot_be_followed_is_left_to_numpy(function, loops):
    check(lambda x: [function(x)], numbers(3, 9))
    assert not loops


@pytest.mark.parametrize("y", [numbers(9, 80)[:, ::2], numbers(40, 9).T, numbers(0, 9, 1)])
def test_an_array_that_is_scattered_or_empty_is_left_to_numpy(y, loops):
    check(lambda x, y: [x * y + 1], numbers(40), y)
    assert not loops


@pytest.mark.parametrize("place", [np.zeros(39, "f"), np.zeros(40, "e")])
def test_no_loop_writes_to_a_place_of_another_size(place, loops):
    busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)(numbers(40), place)
    assert not loops


@pytest.mark.parametrize("shape", [(7, 8), (7, 32), (3, 5, 70), (1, 33), (1, 1, 9)])
def test_rows_are_added_up(shape, loops):
    def total(x):
        return np.add.reduce(x, tuple(range(x.ndim - 1)), np.float64, keepdims=False)

    x = numbers(*shape) * 1024
    x.flat[:3], x[..., -1] = (np.nan, np.inf, -np.inf), -0.0
    check(lambda x: [x * 2, total(x + 1), (x - total(x)).astype(np.float32)], x.round())
    assert len(loops) == 3


@pytest.mark.parametrize("dtype", [np.float16, np.int32, *FLOATS])
def test_an_input_that_is_changed_in_place_gets_its_new_values(dtype, loops):
    def work(x, total, place):
        total += np.floor(x * 4 + 1).astype(total.dtype)
        return [(x * 2 + 1).astype(total.dtype) - total]

    x, totals = numbers(50), np.ones((2, 50), dtype)
    run = busy.looped(work, work, 2)
    for _ in range(3):
        assert_same(run(x, totals[0], None)[0], work(x, totals[1], None)[0])
    assert_same(*totals)
    assert loops


@pytest.mark.parametrize("dtype", [np.float16, tf.bfloat16.as_numpy_dtype, *FLOATS])
@pytest.mark.parametrize("name", [k for k, x in vars(updates).items() if type(x) is updates.Update])
def test_an_optimizer_step_is_one_loop_unless_it_is_of_half_floats(name, dtype, loops, monkeypatch):
    update = getattr(updates, name)
    settings = len(update.dense.signature.fixed_kinds) - update._slots - 2
    tiny = ml_dtypes.finfo(dtype).tiny

    def three_steps():
        variables = [
            tf.Variable(np.full((6, 20), 2 * tiny, dtype)) for _ in range(1 + update._slots)
        ]
        for seed in range(3):
            gradient = numbers(6, 20, dtype=dtype, seed=seed)
            gradient[0], gradient[1] = 0, edges(dtype)
            update(variables[0], tf.constant(gradient), variables[1:], [0.4] * settings)
        return [x.numpy().astype(np.float64) for x in variables]

    monkeypatch.setattr(cores, "BLOCK", 100)
    found = three_steps()
    assert len(loops) == (dtype in FLOATS)
    monkeypatch.setattr(cores, "BLOCK", 10**9)
    for ours, plain in zip(found, three_steps(), strict=True):
        assert_same(ours, plain)


def test_a_chain_is_loops_around_what_only_numpy_does(loops, monkeypatch):
    monkeypatch.setattr(blocks, "_WORTH_SHARING", 1)
    monkeypatch.setattr(cores, "count", lambda: 1)
    monkeypatch.setattr(cores, "BLOCK", 200)

    def chain(x):
        return tf.nn.relu(tf.math.erf(tf.nn.softmax(x**2 + 1)) - 0.1)

    x = tf.constant(numbers(10, 30))
    found = tf.function(chain)(x)
    assert loops[::-1] == [
        ["multiply", "add", "maximum", "subtract", "less", "where"],
        ["converted", "add", "converted", "divide"],
        ["subtract", "maximum"],
    ]
    monkeypatch.setattr(cores, "BLOCK", 10**9)
    assert_same(found.numpy(), chain(x).numpy())


def test_loops_are_made_once_and_only_for_busy_work(loops, monkeypatch):
    monkeypatch.setattr(busy, "ENOUGH", 1000)
    run = busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)
    for size, calls, made in (100, 10, 0), (50, 10, 0), (100, 1, 1), (100, 50, 1), (50, 11, 2):
        for _ in range(calls):
            run(numbers(size), None)
        assert len(loops) == made


@pytest.mark.parametrize("axis", [0, 1, 2, (0, 1), (1, 2), None])
def test_a_sum_whose_terms_cancel_stays_the_same(axis, monkeypatch):
    x = numbers(70, 90, 100)
    x[[0, 60]] += np.float32([[[1e20]], [[-1e20]]]) * np.sign(x[1])
    x[:, 3, 2], x[:, 3, 77] = 1e15, -1e15

    def totals():
        sums._subtotal.cache_clear()
        function = tf.function(lambda x: tf.reduce_mean(x * 2 + 1, axis))
        return [np.asarray(y) for y in (function(x), tf.reduce_sum(x, axis))]

    found = totals()
    monkeypatch.setattr(busy, "ENOUGH", 10**15)
    blocks._kernel_for.cache_clear()
    for ours, plain in zip(found, totals(), strict=True):
        assert_same(ours, plain)


@pytest.mark.parametrize("error", [RecursionError, MemoryError, ImportError, PermissionError])
def test_work_goes_on_if_loops_cannot_be_made(error, monkeypatch):
    monkeypatch.setattr(machine_code, "compiled", Mock(side_effect=error))
    run = busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)
    assert [run(np.ones(1), None) for _ in range(3)] == [[3]] * 3
    assert machine_code.compiled.call_count == 1


@pytest.mark.parametrize("error", [TimeoutError, KeyboardInterrupt])
def test_an_interruption_gets_through_and_the_loops_are_made_later(error, loops, monkeypatch):
    run = busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)
    with monkeypatch.context() as interrupted, pytest.raises(error):
        interrupted.setattr(machine_code, "compiled", Mock(side_effect=error))
        run(np.ones(1), None)
    assert (run(np.ones(1), None), len(loops)) == ([3], 1)


def test_a_loop_runs_when_nothing_can_be_imported_any_more(monkeypatch):
    run = busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)
    run(np.ones(1), None)
    with monkeypatch.context() as shutting_down:
        shutting_down.setattr("builtins.__import__", None)
        found = run(np.ones(1), None)
    assert found == [3]


def test_nobody_waits_while_another_thread_makes_loops(loops):
    run = busy.looped(*[lambda x, place: [x * 2 + 1]] * 2, 1)
    with busy._making:
        assert run(np.ones(1), None) == [3]
    assert not loops
    assert run(np.ones(1), None) == [3]
    assert len(loops) == 1


def test_a_long_chain_keeps_few_arrays(loops):
    def work(x, place):
        for _ in range(300):
            x = x + np.tanh(x * 0.5)
        for _ in range(2000):
            x = x * 0.999
        return [x]

    run, x = busy.looped(work, work, 1), numbers(2**15)
    assert_same(run(x, None)[0], work(x, None)[0])
    tracemalloc.start()
    try:
        run(x, None)
        assert tracemalloc.get_traced_memory()[1] < 8 * x.nbytes
    finally:
        tracemalloc.stop()


TRAINING = """
import hashlib, sys
{}
from tutorlib import tf
tf.keras.utils.set_random_seed(0)
model = tf.keras.Sequential([tf.keras.Input([600]), tf.keras.layers.Dense(600)])
model.compile("adam", "mse")
x = tf.random.normal([200, 600])
model.fit(x, x, batch_size=1, verbose=0)
print(hashlib.sha256(model.get_weights()[0]).hexdigest(), bool(sys.modules.get("llvmlite")))
"""


def test_a_computer_without_llvmlite_trains_to_the_same_weights():
    with_it, without = (
        subprocess.check_output([sys.executable, "-c", TRAINING.format(line)], text=True).split()
        for line in ("", "sys.modules['llvmlite'] = None")
    )
    assert (with_it[1], without) == ("True", [with_it[0], "False"])
