"""Every fast path gives what the plain one gives, on both sides of the size at which it starts.

A row of THRESHOLDS names the constant that switches a path on, a value that switches it off, and a
program to run at sizes around the switch. Paths that no constant switches have tests below. Others
have files in engine/: test_single_numbers.py, test_compiler.py, test_fusion.py and test_loops.py.
"""

import math

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.core import arrays, blocks, cores
from tutorlib.ops import shortcuts, sums

NEVER = 10**15
KINDS = ("ordinary", "constant", "cancelling", "special", "strided")


def values(kind, *shape, dtype=np.float32):
    """A tensor. Only the special ones hold nan, inf, -0 and numbers near the ends of the range."""
    random = np.random.default_rng(shape)
    x = random.normal(size=shape)
    if kind == "constant":
        x[...] = 0.1
    elif kind == "cancelling":
        x += random.choice([-1000, 1000], shape)
    elif kind == "special":
        odd = [np.nan, np.inf, -np.inf, -0.0, 0.0, 1e-42, -200]
        x.flat[random.choice(x.size, min(x.size, len(odd)), replace=False)] = odd[: x.size]
    elif kind == "strided":
        return tf.transpose(tf.constant(x.T.astype(dtype)))[::-1]
    return tf.constant(x.astype(dtype))


def with_gradients(function, *inputs):
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        result = function(*inputs)
    return [result, *tape.gradient(result, inputs)]


def extremes(kind, n):
    x = values(kind, 40, n)
    return [tf.reduce_max(x, 1), tf.reduce_min(x, -1, True), tf.nn.softmax(x)]


def choices(kind, n):
    x = values(kind, n, 1)
    return [tf.where(x > 0, x, -x), tf.where(x < 0, -0.0, x), tf.where(x > 0, x, [[1.0, np.nan]])]


def images(kind, n):
    x, filters = values(kind, n, 24, 24, 8), values("ordinary", 3, 3, 8, 2)
    return [
        *with_gradients(lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), x, filters),
        *with_gradients(lambda x: tf.nn.max_pool(x, 3, 2, "SAME"), x),
    ]


def trained(kind, n):
    results = []
    v1 = tf.compat.v1.train
    for optimizer in (v1.GradientDescentOptimizer(0.1), v1.AdamOptimizer(), v1.RMSPropOptimizer(1)):
        weights = tf.Variable(values("ordinary", n, 128))
        for _ in range(2):
            optimizer.apply_gradients([(values(kind, n, 128), weights)])
        results += [weights, *optimizer.variables()]
    return results


def drawn(kind, n):
    seed = [KINDS.index(kind), 7]
    tf.random.set_seed(seed[0])
    order = next(iter(tf.data.Dataset.range(n).shuffle(n).batch(n)))
    return [tf.random.stateless_uniform([n], seed), tf.random.stateless_normal([n], seed), order]


def chain(x):
    y = tf.nn.relu(x * 3 - 1) + x
    return tf.sigmoid(y) * y, tf.nn.softmax(-y), tf.reshape(y, [-1])[::2], tf.cast(y > 0, tf.int32)


def compiled(kind, n):
    return tf.function(chain, autograph=False)(values(kind, n, 1))


def one_by_one(kind, n):
    x, row = values(kind, n, 1024), values("ordinary", 1024)
    pooled = [
        f(tf.reshape(x, [n, 8, 8, 16]), 3, 2, "SAME") for f in (tf.nn.max_pool, tf.nn.avg_pool)
    ]
    return [*chain(x), 2 - x, tf.nn.bias_add(x, row), tf.reduce_mean(x, 1), *pooled]


def folded(kind, n):
    x = values(kind, n, 1).numpy()
    return tf.function(lambda: chain(tf.constant(x)), autograph=False)()


def many_shapes(kind, n):
    function = tf.function(chain, [tf.TensorSpec([None, None])], autograph=False)
    return [y for rows in range(1, n + 1) for y in function(values(kind, rows, 3))]


def many_plans(kind, n):
    x = values(kind, n).numpy()
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        total = tf.Variable(x)
        session.run(total.initializer)
        steps = [total.assign_add(x * step) for step in range(n)]
        return [session.run(step) for step in steps * 2]


def product(kind, n):
    x, square = values(kind, n, 64), values("constant", 64, 64)
    return [x @ square, tf.matmul(square, x, transpose_b=True)]


def long_product(kind, n):
    return [values(kind, 3, n) @ values("ordinary", n, 2)]


def narrow_product(kind, n):
    wide, narrow = values(kind, n, 300), values(kind, n, 10)
    weights = values("ordinary", 300, 10)
    return [wide @ weights, tf.matmul(narrow, weights, transpose_b=True)]


def totals(kind, n):
    x = values(kind, n, 4, 8)
    axes = (0, 1, -1, [2, 0], [], [0, 1, 2], None)
    return [tf.reduce_sum(y, axis, keep) for y in (x, x * -0.0) for axis in axes for keep in (0, 1)]


def best_few(kind, n):
    x = values(kind, n, 64)
    kinds = x, tf.round(x), tf.cast(x * 999, tf.int32), tf.cast(x, tf.bfloat16), x[None, ::-1]
    return [y for one in kinds for k in (0, 1, 5, 31, 32) for y in tf.math.top_k(one, k)]


# The constant, a value for it that turns the path off (or on), the program, and sizes to give it.
THRESHOLDS = [
    ("ops.shortcuts._SHORT_ROW", 0, extremes, (1, 31, 32)),
    ("ops.shortcuts._FEW_ROWS", NEVER, extremes, (1, 31, 32, 100)),
    ("ops.shortcuts._MANY_CHOICES", NEVER, choices, (4095, 4096)),
    ("ops.sums._FEW_TERMS", 0, lambda kind, n: [tf.reduce_sum(values(kind, n, 50), 0)], (7, 8)),
    ("ops.sums._MANY_TERMS", NEVER, totals, (511, 512)),
    ("ops.nn.activations._MANY", NEVER,
     lambda kind, n: [tf.nn.relu(values(kind, n, 1)), tf.nn.elu(values(kind, n))], (16383, 16384)),
    ("ops.reductions.sorting._MANY", NEVER, best_few, (63, 64)),
    ("core.cores.BLOCK", NEVER,
     lambda kind, n: [tf.nn.softmax(values(kind, n, 512))], (1023, 1024)),
    ("core.cores.BLOCK", NEVER, totals, (2**14, 2**14 + 1)),
    ("core.cores.BLOCK", NEVER, trained, (2048, 2049)),
    ("core.cores.BLOCK", NEVER, images, (6, 7, 57)),
    ("core.cores.BLOCK", NEVER, compiled, (2**18, 2**18 + 1)),
    ("core.blocks._WORTH_SHARING", NEVER,
     lambda kind, n: [tf.function(tf.tanh)(values(kind, n, 1024))], (1023, 1024)),
    ("core.blocks._WORTH_SHARING", NEVER, one_by_one, (511, 512, 1024)),
    ("core.loops.busy.ENOUGH", 0, one_by_one, (300, 1024)),
    ("core.loops.busy.ENOUGH", 0, totals, (512, 2**14 + 1)),
    ("core.loops.busy.ENOUGH", 0, compiled, (2**18 + 1,)),
    ("core.loops.busy.ENOUGH", 0, trained, (400, 410, 2049, 4000)),
    ("core.memory.WORTH_KEEPING", NEVER, one_by_one, (1024,)),
    ("core.memory.WORTH_KEEPING", NEVER, compiled, (2**17 - 1, 2**17)),
    ("ops.nn.convolution._SHARES_AT_ONCE", 1, images, (13,)),
    ("ops.linalg.blas.SMALL", NEVER, product, (64, 65)),
    ("ops.linalg.blas.LONG", NEVER, long_product, (1024, 1025, 1280)),
    ("ops.linalg.blas._UNCOPIED", 0, narrow_product, (1400, 1536, 3001)),
    ("ops.linalg.blas._WORTH_A_CORE", NEVER, product, (2929, 2930, 5859, 5860)),
    ("ops.random.philox._FEW_BLOCKS", 0, drawn, (768, 769)),
    ("ops.random.philox._BLOCKS_AT_ONCE", NEVER, drawn, (32768, 32769)),
    ("data.shuffling._MOST_BLOCKS", NEVER, drawn, (16380, 16390)),
    ("engine.graph.Graph.constant_limit", 0,
     lambda kind, n: tf.function(lambda x: [x * tf.zeros([n])])(values(kind, n)), (999, 1000)),
    ("engine.compiler._WORTH_REUSING", NEVER, compiled, (2047, 2048)),
    ("engine.simplifier._LARGEST_FOLDED", 0, folded, (4096, 4097)),
    ("core.inference._LONGEST_SHAPE", 0, folded, (32, 33)),
    ("engine.tracing.func_graph._LARGEST_CONSTANT", 0,
     lambda kind, n: (lambda x: tf.function(lambda: chain(x))())(values(kind, n)), (128, 129)),
    ("engine.plan._MOST_SHAPES", NEVER, many_shapes, (8, 11)),
    ("engine.tracing.function._MOST_SHORTCUTS", 0, many_shapes, (3,)),
    ("engine.session._MOST_PLANS", 2, many_plans, (4,)),
]  # fmt: skip


def forget_choices():
    sums._total_dtype.cache_clear()
    sums._subtotal.cache_clear()
    blocks._kernel_for.cache_clear()


# These add in another order, so they are held to the last digits of their largest value.
ADD_UP = ("_FEW_TERMS", "_WORTH_A_CORE", "_UNCOPIED", "LONG")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("constant", "other", "program", "sizes"), THRESHOLDS, ids=[row[0] for row in THRESHOLDS]
)
def test_a_threshold_changes_no_result(constant, other, program, sizes, kind, monkeypatch):
    def results():
        forget_choices()
        found = [np.asarray(x) for size in sizes for x in program(kind, size)]
        forget_choices()
        return found

    monkeypatch.setattr(cores, "count", lambda: 3)
    usual = results()
    name = constant.rpartition(".")[2]
    monkeypatch.setattr(f"tutorlib.{constant}", other)
    for ours, plain in zip(usual, results(), strict=True):
        if name in ADD_UP or (name, program) == ("BLOCK", images):
            largest = np.abs(plain[np.isfinite(plain)]).max(initial=1)
            np.testing.assert_allclose(ours, plain, 0, 2e-6 * largest, strict=True)
        else:
            np.testing.assert_array_equal(ours, plain, strict=True)
            assert np.array_equal(np.signbit(ours[ours == 0]), np.signbit(plain[plain == 0]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", [np.float32, np.float16, tf.bfloat16.as_numpy_dtype])
@pytest.mark.parametrize("shape", [(8, 3), (3000, 1), (3000, 64), (3000, 65), (20, 1100)])
def test_every_kind_of_sum_is_rounded_once(shape, dtype, kind):
    x = values(kind, *shape, dtype=dtype)
    row, exact = tf.zeros(shape[1:], dtype), x.numpy().astype(np.float64)
    ways = [
        tf.reduce_sum(x, 0),
        tf.reduce_sum(tf.transpose(x), 1),
        tf.reduce_sum(x[None, :, None], [0, 1, 2]),
        tf.einsum("ij->j", x),
        with_gradients(lambda row: tf.nn.bias_add(x, row) * x, row)[1],
        with_gradients(lambda row: tf.tile(row[None], [shape[0], 1]) * x, row)[1],
    ]
    with np.errstate(all="ignore"):
        expected = exact.sum(0).astype(dtype).astype(np.float64)
    for total in ways:
        np.testing.assert_allclose(total.numpy().astype(np.float64), expected, 2e-7)


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 4), (2, 3, 4)])
@pytest.mark.parametrize("terms", [1025, 2048, 50_001, 200_000])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_long_product_of_tenths_keeps_its_digits(shape, terms, flipped):
    *stack, rows, columns = shape
    a = tf.ones([*stack, terms, rows] if flipped else [*stack, rows, terms])
    product = tf.matmul(a, tf.fill([terms, columns], 0.1), transpose_a=flipped)
    np.testing.assert_allclose(product, np.full(shape, terms / 10, "f"), 3e-6, strict=True)


@pytest.mark.parametrize("terms", [1024, 1025, 1280, 3000])
def test_a_long_product_takes_each_term_once(terms):
    a, b = (tf.round(values("ordinary", *shape) * 9) for shape in [(2, 5, terms), (terms, 3)])
    np.testing.assert_array_equal(a @ b, a.numpy().astype(int) @ b.numpy().astype(int))
    with pytest.raises(tf.errors.InvalidArgumentError, match="Matrix size-incompatible"):
        a[0] @ tf.concat([b, b], 0)


@pytest.mark.parametrize("width", [1, 64, 65])
def test_the_mean_of_many_tenths(width):
    assert (tf.reduce_mean(tf.fill([200_000, width], 0.1), 0).numpy() == np.float32(0.1)).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "source",
    [
        *("tf.nn.relu(x)", "tf.nn.leaky_relu(x)", "tf.nn.gelu(x)", "tf.math.erf(x)", "x ** 3"),
        *("tf.nn.softmax(x)", "tf.nn.bias_add(x, [0.5] * 8)", "tf.cast(x, tf.int32) % 7"),
        *("tf.einsum('ij,ik->i', x, x)", "tf.argmax(x, 1)", "tf.math.reduce_std(x, 1)"),
    ],
)
def test_a_row_gives_the_same_alone_and_among_many(source, kind):
    x = values(kind, 3000, 8)
    together = eval(source, {"tf": tf, "x": x}).numpy()
    for row in [0, *np.flatnonzero(~(np.abs(x.numpy()) < 100).all(1))[:8]]:
        alone = eval(source, {"tf": tf, "x": x[row : row + 1]}).numpy()
        np.testing.assert_array_equal(alone[0], together[row], strict=True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("power", [1, 2])
def test_powers_that_are_products(power, kind):
    x = values(kind, 50, 2)
    np.testing.assert_allclose(x**power, x ** tf.fill([50, 2], float(power)), 2e-7)


@pytest.mark.parametrize("dtype", [None, tf.int32, tf.int64, tf.float32, tf.float64])
@pytest.mark.parametrize("size", [0, 1, 2**24 + 1, 2**31 - 1, 2**31, 2**53 + 1, 2**62 - 1, 2**62])
def test_one_python_number_converts_as_a_list_of_it_does(size, dtype):
    numbers = [size, -size]
    if dtype is None or dtype.is_floating:
        numbers += [size + 0.1, -float(size), math.inf, math.nan]
    for number in numbers:
        alone, listed = arrays.to_array(number, dtype), arrays.to_array([number], dtype)
        assert (alone.dtype, alone.tobytes()) == (listed.dtype, listed.tobytes())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_denormal_is_cleared_and_nothing_else(dtype):
    info = np.finfo(dtype)
    edges = [0, info.smallest_subnormal, info.tiny - info.smallest_subnormal, info.tiny, 1, 2]
    sizes = np.array([*edges, info.max, np.inf, np.nan], dtype)
    numbers = [*sizes, *-sizes]
    pairs = [[a, b] for a in numbers for b in numbers]
    for given in [[], *numbers, *pairs, np.transpose(pairs)]:
        x = np.array(given, dtype)
        plain = np.where(np.abs(x) < info.tiny, np.copysign(dtype(0), x), x)
        shortcuts.clear_denormals(x)
        assert x.tobytes() == plain.tobytes()


@pytest.mark.parametrize("other", [0.0, np.nan])
def test_a_denormal_chance_is_zero_whatever_another_row_holds(other):
    assert tf.nn.softmax([[other, 0.0], [-95.0, 0.0]])[1].numpy().tolist() == [0, 1]


@pytest.mark.parametrize("method", ["assign_add", "assign_sub"])
@pytest.mark.parametrize("name", ["int8", "uint8", "int64", "float16", "bfloat16", "complex64"])
def test_a_single_number_is_updated_as_a_list_of_it_is(name, method):
    start, delta = (tf.cast(tf.constant([x]), name) for x in (100.3, 90.7))
    alone, listed = tf.Variable(start[0]), tf.Variable(start)
    for _ in range(4):  # far enough for a byte to wrap round
        getattr(alone, method)(tf.reduce_sum(delta))
        getattr(listed, method)(delta)
        np.testing.assert_array_equal(alone.numpy(), listed.numpy()[0], strict=True)


@pytest.mark.parametrize("count", [64, 65])
def test_truncated_draws_do_not_depend_on_how_many_are_asked_for(count):
    few, many = (tf.random.stateless_truncated_normal([n], [1, 2]) for n in (count, 500))
    np.testing.assert_array_equal(few, many[:count])
