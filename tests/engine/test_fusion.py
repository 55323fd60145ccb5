"""Chains that run in blocks give what their steps give one by one, and keep little memory."""

import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.core import blocks, cores, memory
from tutorlib.core.loops import busy
from tutorlib.engine import compiler
from tutorlib.ops.nn.activations import Elu

N = 13  # the tensors are square, so that a vector can be taken for a row or for a column


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(cores, "count", lambda: 3)
    monkeypatch.setattr(cores, "BLOCK", 8)
    monkeypatch.setattr(blocks, "_WORTH_SHARING", 1)
    monkeypatch.setattr(compiler, "_WORTH_REUSING", 2)
    for module in (compiler, memory):
        monkeypatch.setattr(module, "WORTH_KEEPING", 32)
    blocks._kernel_for.cache_clear()
    yield
    blocks._kernel_for.cache_clear()


def along(reduce, axis, keepdims):
    return lambda a, b: reduce(a, axis, keepdims) if a.shape.rank else a


STEPS = [
    *(tf.add, tf.subtract, tf.multiply, tf.maximum, tf.math.divide_no_nan, tf.math.floormod),
    tf.math.squared_difference,
    lambda a, b: a * a,
    lambda a, b: 0.5 - a,
    lambda a, b: a**2,
    lambda a, b: a + np.arange(N * N).reshape(N, N),
    lambda a, b: tf.add_n([a + b, b * a]),
    lambda a, b: tf.where(a > b, a, b),
    lambda a, b: tf.cast(tf.logical_or(a > 0, b < 0), a.dtype),
    lambda a, b: tf.cast(tf.cast(a > 0, tf.int32) * 3 // 2, a.dtype),
    lambda a, b: tf.abs(tf.complex(tf.cast(a, tf.float32), 1.0)),
    *(lambda a, b, t=t: tf.cast(a, t) for t in ("float16", "bfloat16", "float32", "float64")),
    *(
        lambda a, b, f=f: f(a)
        for f in (tf.nn.relu, tf.nn.relu6, tf.nn.leaky_relu, tf.nn.elu, tf.nn.gelu, tf.sigmoid)
    ),
    *(lambda a, b, f=f: f(a) for f in (tf.tanh, tf.identity, tf.transpose, tf.stop_gradient)),
    lambda a, b: tf.math.rsqrt(tf.abs(a) + 1),
    lambda a, b: tf.nn.bias_add(a, b) if a.shape[1:] == b.shape == (N,) else a,
    lambda a, b: tf.nn.max_pool(a, 2, 1, "SAME") if a.shape.rank == 3 else a,
    lambda a, b: a[::-1] if a.shape.rank else a,
    lambda a, b: a @ b if a.shape == b.shape == (N, N) else a,
    *(
        lambda a, b, f=f, axis=axis: f(a, axis) if a.shape.rank else a
        for f in (tf.nn.softmax, tf.nn.log_softmax)
        for axis in (0, -1)
    ),
    *(
        along(reduce, axis, keepdims)
        for reduce, keepdims in [(tf.reduce_sum, False), (tf.reduce_mean, True), (tf.reduce_max, 0)]
        for axis in (0, -1, None)
    ),
]


@pytest.mark.parametrize(
    ("seed", "as_loops"), [*product(range(150), [False]), *product(range(150, 190), [True])]
)
def test_random_steps_in_blocks_give_what_they_give_in_one_piece(seed, as_loops, monkeypatch):
    if as_loops:
        monkeypatch.setattr(busy, "ENOUGH", 0)
    rng = np.random.default_rng(seed)
    shapes = [(), (N,), (N, 1), (1, N), (N, 1, N), (N, N), (N, N), (N, N)]
    arrays = [rng.normal(size=shapes[i]).astype("float32") for i in rng.integers(8, size=4)]
    inputs = [tf.transpose(x.T.copy()) if rng.random() < 0.15 else tf.constant(x) for x in arrays]
    recipe = [(rng.choice(STEPS), *rng.integers(-min(i + 4, 5), 0, 2)) for i in range(16)]
    returned = [-1, *rng.integers(-16, 0, 3)]

    def cook(weights, *values):
        values = [*values, weights.read_value()]
        for step, i, j in recipe:
            values.append(step(values[i], tf.cast(values[j], values[i].dtype)))
            if i == j and values[-1].shape == weights.shape:
                weights.assign_sub(tf.cast(values[-1], tf.float32))
        return [values[i] for i in returned]

    def three_runs(function):
        weights = tf.Variable(np.eye(N, dtype="float32"))
        return [y for _ in range(3) for y in function(weights, *inputs)] + [weights]

    found = three_runs(tf.function(cook, autograph=False)) + three_runs(cook)
    monkeypatch.setattr(cores, "BLOCK", 10**9)
    for ours, plain in zip(found, three_runs(cook) * 2, strict=True):
        assert (ours.dtype, ours.shape) == (plain.dtype, plain.shape)
        # Only a float64 sum can show the order of its terms.
        np.testing.assert_allclose(tf.cast(ours, "float64"), tf.cast(plain, "float64"), 1e-9, 1e-12)
    for tensor, array in zip(inputs, arrays, strict=True):
        np.testing.assert_array_equal(tensor, array)


def lines(function, *inputs):
    plan = function.get_concrete_function(*inputs).plan
    program = plan.program_for(tuple(x.dims for x in inputs))
    return [[node.type for node in nodes] for nodes in program.nodes]


def test_a_chain_waits_for_steps_that_do_not_need_it():
    bias = tf.Variable(tf.ones([N]))
    function = tf.function(lambda x: tf.reduce_sum(tf.nn.softmax(x * 2 + bias), 0))
    assert lines(function, tf.ones([N, N])) == [
        ["ReadVariableOp"], ["Mul", "AddV2", "Softmax"], ["Sum"]
    ]  # fmt: skip


def test_the_steps_between_two_layers_are_one_chain():
    def between(x, bias):
        return tf.nn.max_pool(tf.nn.relu(tf.nn.bias_add(x, bias)), 2, 2, "VALID")

    chains = lines(tf.function(between), tf.ones([N, 4, 4, N]), tf.ones([N]))
    assert chains == [["BiasAdd", "Relu", "MaxPool"]]


@pytest.mark.parametrize("source", ["x + x[:5]", "tf.reduce_sum(x, 2)", "tf.nn.bias_add(x, x)"])
def test_a_mistake_is_worded_alike_for_large_and_small_tensors(source, monkeypatch):
    def words():
        with pytest.raises(tf.errors.InvalidArgumentError) as caught:
            eval(source, {"tf": tf, "x": tf.ones([N, N])})
        return str(caught.value)

    in_blocks = words()
    monkeypatch.setattr(cores, "BLOCK", 10**9)
    assert words() == in_blocks


@pytest.mark.parametrize("shape", [(), (N,), (N, 1)])
def test_a_gradient_that_is_stretched_to_fit_runs_in_blocks_too(shape):
    x = tf.Variable(tf.eye(N))
    with tf.GradientTape() as tape:
        y = tf.nn.relu(x)
    np.testing.assert_array_equal(tape.gradient(y, x, tf.fill(shape, 2.0)), 2 * np.eye(N))


def test_an_input_that_every_block_reads_is_not_overwritten():
    def weighted(x):
        return tf.reduce_sum(x * tf.reduce_sum(x, 0), 1)

    x = tf.reshape(tf.range(N * N, dtype=tf.float32), [N, N])
    np.testing.assert_array_equal(tf.function(weighted)(x), weighted(x))


@pytest.mark.parametrize("fusing", [1, 10**9])
def test_a_transposed_tensor_is_not_copied_into_another_order(fusing, monkeypatch):
    monkeypatch.setattr(blocks, "_WORTH_SHARING", fusing)
    function = tf.function(lambda x: tf.transpose(x) * 2 + 1)
    assert function(tf.ones([N, N]))._array.flags.f_contiguous


def test_the_first_step_to_fail_is_blamed_wherever_its_bad_value_is():
    function = tf.function(lambda x, y: (1 // x) ** y)
    with pytest.raises(tf.errors.InvalidArgumentError, match="Integer division by zero"):
        function(tf.range(99, -1, -1), tf.range(-1, 99))


@pytest.mark.parametrize("row", [0, N - 1])
@pytest.mark.parametrize(
    ("raised", "seen"),
    [(MemoryError, tf.errors.ResourceExhaustedError), (KeyError, tf.errors.InternalError)],
)
def test_an_error_in_a_block_names_its_node(raised, seen, row, monkeypatch):
    def kernel(x):
        if np.isinf(x).any():
            raise raised
        return x.copy()

    monkeypatch.setattr(Elu, "kernel", kernel)
    function = tf.function(lambda x: tf.nn.elu(x * 2, name="bend") + 1)
    x = np.ones((N, N), "float32")
    x[row] = np.inf
    with pytest.raises(seen, match="node 'bend'"):
        function(tf.constant(x))
    assert (function(tf.ones([N, N])).numpy() == 3).all()


def test_one_core_starts_no_thread(monkeypatch):
    monkeypatch.setattr(cores, "count", lambda: 1)
    monkeypatch.setattr(cores, "_helpers", None)
    monkeypatch.setattr(threading.Thread, "start", None)
    weights, x = tf.Variable(tf.ones([300, 300])), tf.ones([300, 300])
    tf.keras.optimizers.SGD(1.0).apply_gradients([(x, weights)])
    assert not tf.function(lambda x: tf.nn.relu(x @ weights - 1))(x).numpy().any()


def test_threads_can_call_one_function_and_keep_views_of_its_results():
    function = tf.function(lambda x: ((x + 1) * (x - 1))[1:, 0])
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: function(tf.fill([N, N], float(n))), range(200)))
    assert [set(y.numpy()) for y in results] == [{n * n - 1} for n in range(200)]


def megabytes_in_arrays():
    traces = tracemalloc.take_snapshot().traces
    return round(sum(x.size for x in traces if x.domain == np.lib.tracemalloc_domain) / 2**20, 1)


def test_spare_memory_is_reused_and_bounded_and_goes_with_its_function(monkeypatch):
    monkeypatch.setattr(cores, "BLOCK", 2**16)
    monkeypatch.setattr(memory, "_MOST_KEPT", 4 * 2**20)
    function, x = tf.function(lambda x: x * 2 + 1, autograph=False), tf.ones([512, 512])
    tracemalloc.start()
    try:
        results = [function(x) for _ in range(20)]
        assert megabytes_in_arrays() >= 20
        del results
        kept = megabytes_in_arrays()
        assert 3 < kept <= 4
        result = function(x)
        assert megabytes_in_arrays() < kept + 1
        assert all(function(x[:rows]).shape[0] == rows for rows in range(300, 320))  # new traces
        assert megabytes_in_arrays() <= 5
        del function
        gc.collect()
        assert megabytes_in_arrays() < 2
        assert (result.numpy() == 3).all()
    finally:
        tracemalloc.stop()


def test_spare_memory_goes_back_only_to_the_thread_that_had_it():
    spares = memory.Spares()

    def address():
        return spares.lend(12345).ctypes.data

    with ThreadPoolExecutor(1) as other:
        first = address(), other.submit(address).result()
        assert first[0] != first[1]
        assert (address(), other.submit(address).result()) == first
