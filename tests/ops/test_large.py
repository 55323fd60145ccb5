"""Large inputs take shortcuts, which must agree with NumPy, and are refused if they cannot fit."""

import math

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.core import memory
from tutorlib.ops.indexing.indexed_slices import sum_repeated_rows


def numbers(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


@pytest.mark.parametrize("shape", [(3000, 4), (40, 50, 3), (4, 3000)])
@pytest.mark.parametrize("axis", [0, -1, 1, (0, 1), None])
@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("name", ["sum", "mean", "max", "min"])
def test_reductions(name, shape, axis, keepdims):
    x = numbers(*shape)
    result = getattr(tf, f"reduce_{name}")(x, axis, keepdims).numpy()
    expected = getattr(np, name)(x, axis, keepdims=keepdims)
    np.testing.assert_allclose(result, expected, 1e-4, 1e-3, strict=True)


@pytest.mark.parametrize("other", [np.float32(np.nan), numbers(100), numbers(2, 1, 100)])
def test_where(other):
    x = numbers(100, 100)
    x[0, :3] = np.inf, np.nan, -0.0
    for pair in ((x.T, other), (other, x), (other, other)):
        result, expected = tf.where(x > 0, *pair).numpy(), np.where(x > 0, *pair)
        assert (result.shape, result.tobytes()) == (expected.shape, expected.tobytes())


@pytest.mark.parametrize("power", [1, 2, 3, 4, 5])
def test_powers(power):
    x = numbers(2000)
    np.testing.assert_allclose(tf.constant(x) ** power, x**power, 1e-6)


def test_erf():
    x = np.array([*np.linspace(-6, 6, 2001), 1e-20, 1e30, -np.inf, np.nan], np.float32)
    np.testing.assert_allclose(tf.math.erf(x), [math.erf(value) for value in x], 3e-6)


@pytest.mark.parametrize("x", [numbers(30, 100), numbers(30, 100).round()], ids=["apart", "ties"])
def test_top_k(x):
    np.testing.assert_array_equal(tf.math.top_k(x, 5).indices, (-x).argsort(kind="stable")[:, :5])


def test_einsum():
    a, b = numbers(5, 40, 30), numbers(1, 30, 20)
    np.testing.assert_allclose(tf.einsum("...ij,...jk->...ik", a, b), a @ b, atol=1e-4)


def test_repeated_rows_are_added_up():
    values, indices = sum_repeated_rows(np.array([[1.0], [2.0], [4.0]]), np.array([7, 3, 7]))
    assert (values.tolist(), indices.tolist()) == ([[2.0], [5.0]], [3, 7])


def test_a_chance_too_small_for_full_precision_is_zero():
    assert tf.nn.softmax([0.0, -100.0]).numpy().tolist() == [1.0, 0.0]


TOO_LARGE = [
    "tf.zeros([n, n])",
    "tf.ones([n, 1]) + tf.ones([n])",
    "tf.ones([n, 1]) @ tf.ones([1, n])",
    "tf.range(n * n)",
    "tf.linspace(0.0, 1.0, n * n)",
    "tf.eye(n)",
    "tf.one_hot(tf.range(n), n)",
    "tf.tile(tf.ones([1, 1]), [n, n])",
    "tf.repeat(tf.ones([n]), n)",
    "tf.pad(tf.ones([1, 1]), [[0, n], [0, n]])",
    "tf.broadcast_to(1, [n, n])",
    "tf.gather(tf.ones([1, n]), tf.zeros([n], tf.int32))",
    "tf.scatter_nd([[0, 0]], [1], [n, n])",
    "tf.sparse.to_dense(tf.SparseTensor([[0, 0]], [1], [n, n]))",
    "tf.tensordot(tf.ones([n]), tf.ones([n]), 0)",
    "tf.random.normal([n, n])",
    "tf.function(lambda x: x + x[:, None], autograph=False)(tf.ones([n]))",
]


@pytest.mark.parametrize("source", TOO_LARGE)
def test_a_result_beyond_a_containers_limit_is_refused(source, monkeypatch):
    monkeypatch.setattr(memory, "LIMIT", 1_000_000)
    with pytest.raises(tf.errors.ResourceExhaustedError, match="OOM when allocating tensor"):
        eval(source, {"tf": tf, "n": 1000})


def test_relu():
    x = numbers(5000)
    x[:3] = np.nan, np.inf, -np.inf
    np.testing.assert_array_equal(tf.nn.relu(x).numpy(), np.maximum(x, 0), strict=True)


@pytest.mark.parametrize("axis", [0, 1, (1, 2), (0, 1, 2), (-2, -3), (0, 2)])
@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("name", ["sum", "max"])
def test_reductions_over_many_short_rows(name, axis, keepdims):
    x = numbers(67, 71, 3, 5)
    result = getattr(tf, f"reduce_{name}")(x, axis, keepdims).numpy()
    expected = getattr(np, name)(x, axis, keepdims=keepdims)
    np.testing.assert_allclose(result, expected, 1e-4, 1e-3, strict=True)


@pytest.mark.parametrize("axis", [4, -5, (1, 1), (2, -2), (3, 4), (-5, 0)])
def test_large_reductions_refuse_a_bad_axis(axis):
    with pytest.raises(tf.errors.InvalidArgumentError, match="Invalid reduction"):
        tf.reduce_sum(numbers(67, 71, 3, 5), axis)


@pytest.mark.parametrize("x", [numbers(32, 101, 7), numbers(3001, 7), numbers(7, 3000).T])
def test_bias_add(x):
    np.testing.assert_array_equal(tf.nn.bias_add(tf.constant(x), numbers(7)), x + numbers(7))


@pytest.mark.parametrize("divisor", [7, -7, 1, -1])
def test_remainders(divisor):
    x = np.array([*range(-1000, 1000), -(2**31), 2**31 - 1], np.int32)
    assert (tf.constant(x) % divisor).numpy().tolist() == [n % divisor for n in x.tolist()]


@pytest.mark.parametrize(("stride", "gap"), [(1, 1), (2, 1), (1, 2)])
def test_convolution(stride, gap):
    images, filters = numbers(4, 20, 18, 8), numbers(3, 2, 8, 5)
    windows = np.lib.stride_tricks.sliding_window_view(images, (2 * gap + 1, gap + 1), (1, 2))
    windows = windows[:, ::stride, ::stride, :, ::gap, ::gap]
    result = tf.nn.conv2d(images, filters, stride, "VALID", dilations=gap)
    np.testing.assert_allclose(result, np.einsum("bijchw,hwcf->bijf", windows, filters), atol=1e-4)


@pytest.mark.parametrize("lower", [True, False])
def test_triangular_solve(lower):
    matrix, rhs = numbers(3, 101, 101) / 20 + np.eye(101, dtype=np.float32), numbers(3, 101, 2)
    triangle = np.tril(matrix) if lower else np.triu(matrix)
    result = tf.linalg.triangular_solve(matrix, rhs, lower)
    np.testing.assert_allclose(result, np.linalg.solve(triangle, rhs), atol=1e-5, strict=True)


@pytest.mark.parametrize("multiples", [(2, 1), (1, 20), (0, 3), (1, 1)])
def test_the_gradient_of_tile(multiples):
    x = tf.Variable(numbers(3, 4))
    with tf.GradientTape() as tape:
        y = tf.tile(x, multiples) ** 2
    np.testing.assert_allclose(tape.gradient(y, x), x * 2 * math.prod(multiples), 1e-6)
