"""Drive every row of the table eagerly, as a graph, and through finite differences."""

import inspect

import numpy as np
import pytest

from tests.ops import promises
from tests.ops.table import INPUTS, ROWS, inputs_of
from tests.ops.table_of_programs import PROGRAMS, SESSION_PROGRAMS, UPDATES
from tutorlib import tf

# As in TensorFlow, these cannot be differentiated twice.
FIRST_ORDER_ONLY = {"py_function", "tf.nn.moments(t, [0, 1])"}


@pytest.fixture(autouse=True)
def used(monkeypatch):
    return promises.watch(monkeypatch)


class Row:
    """A function of some of the table's inputs."""

    def __init__(self, source):
        if callable(source):
            self.call, self.names = source, list(inspect.signature(source).parameters)
        else:
            self.names = inputs_of(source)
            self.call = lambda **inputs: eval(source, {"tf": tf, "np": np, **inputs})
        self.variable = tf.Variable(INPUTS["m"]) if "w" in self.names else None
        self.names = [name for name in self.names if name != "w"]
        self.arrays = [INPUTS[name] for name in self.names]

    def __call__(self, *tensors):
        inputs = dict(zip(self.names, tensors, strict=True))
        if self.variable is not None:
            self.variable.assign(INPUTS["m"])
            inputs["w"] = self.variable
        return [tf.convert_to_tensor(y) for y in tf.nest.flatten(self.call(**inputs))]


def floats(tensors):
    return [x for x in tensors if x.dtype is tf.float64]


def score(results):
    """One number that bends with every element of the results, and with each in its own way."""
    total = tf.constant(0, tf.float64)
    for y in floats(results):
        weights = tf.cos(tf.cast(tf.range(tf.size(y)), tf.float64))
        flat = tf.reshape(y, [-1])
        total += tf.reduce_sum(weights * (flat + flat * flat / 4))
    return total


def derivative(function):
    """The function that gives the gradient of the score, for each input of floats."""

    def gradients(*tensors):
        with tf.GradientTape() as tape:
            tape.watch(floats(tensors))
            total = score(function(*tensors))
        found = tape.gradient(total, floats(tensors), unconnected_gradients="zero")
        return [tf.convert_to_tensor(gradient) for gradient in found]

    return gradients


def eagerly(function, arrays):
    return function(*map(tf.constant, arrays))


def assert_same(results, expected):
    assert len(results) == len(expected)
    for result, wanted in zip(map(np.asarray, results), map(np.asarray, expected), strict=True):
        assert (result.shape, result.dtype) == (wanted.shape, wanted.dtype)
        if result.dtype.kind in "fc":
            np.testing.assert_allclose(result, wanted, 1e-9, 1e-11, equal_nan=False)
        else:
            np.testing.assert_array_equal(result, wanted)


def check_slopes(function, arrays):
    gradients = iter(eagerly(derivative(function), arrays))
    for position, x in enumerate(arrays):
        if x.dtype == np.float64:
            step = np.random.default_rng(position).normal(size=x.shape) * 1e-6
            up, down = (
                float(
                    score(eagerly(function, [*arrays[:position], moved, *arrays[position + 1 :]]))
                )
                for moved in (x + step, x - step)
            )
            gradient = next(gradients).numpy()
            assert gradient.shape == x.shape
            noise = 1e-14 * (1 + abs(up))
            assert (gradient * step).sum() == pytest.approx((up - down) / 2, rel=1e-5, abs=noise)


def check_graphs(function, arrays):
    expected = eagerly(function, arrays)
    for hide in (False, True):
        signature = [
            tf.TensorSpec([None] * x.ndim if hide else x.shape, tf.constant(x).dtype)
            for x in arrays
        ]
        traced = tf.function(function, signature, autograph=False).get_concrete_function()
        assert_same(eagerly(traced, arrays), expected)
        for static, result in zip(traced.structured_outputs, expected, strict=True):
            assert static.shape.is_compatible_with(result.shape)
            assert static.dtype is result.dtype


def drive(row, orders=2):
    functions = [row]
    for _ in range(orders if any(x.dtype == np.float64 for x in row.arrays) else 0):
        check_slopes(functions[-1], row.arrays)
        functions.append(derivative(functions[-1]))
    check_graphs(lambda *xs: [y for function in functions for y in function(*xs)], row.arrays)


def expected_of(expression):
    row = Row(expression)
    return eagerly(row, row.arrays)


@pytest.mark.parametrize("source", ROWS)
def test_row(source):
    drive(Row(source), 1 if source in FIRST_ORDER_ONLY else 2)


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    program, expression = PROGRAMS[name]
    row = Row(program)
    assert_same(eagerly(row, row.arrays), expected_of(expression))
    drive(row, 1 if name in FIRST_ORDER_ONLY else 2)


@pytest.mark.parametrize("name", SESSION_PROGRAMS)
def test_session_program(name):
    program, expression = SESSION_PROGRAMS[name]
    row, expected = Row(program), expected_of(expression)
    dtypes = [tf.constant(x).dtype for x in row.arrays]
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        feeds = list(map(tf.compat.v1.placeholder, dtypes, (x.shape for x in row.arrays)))
        results = session.run(row(*feeds), dict(zip(feeds, row.arrays, strict=True)))
    assert_same(results, expected)


@pytest.mark.parametrize("name", UPDATES)
def test_update(name):
    """A sparse step on every row is the dense step, eagerly and in a graph, and goes downhill."""
    update, start = UPDATES[name], INPUTS["m"]
    kinds = update.dense.signature.fixed_kinds
    slot_count, settings = kinds.count("variable") - 1, [0.1] * (kinds.count("shared") - 1)
    sparse = tf.IndexedSlices(tf.constant(INPUTS["n"][:, :1] * start[0]), tf.constant([1, 0, 1]))
    sparse.dense_shape = tf.constant(start.shape)
    dense, ends = tf.convert_to_tensor(sparse), []
    for gradient in (dense, sparse):
        for wrap in (lambda step: step, tf.function):
            variable = tf.Variable(start)
            slots = [tf.Variable(np.zeros_like(start)) for _ in range(slot_count)]
            numbers = [tf.constant(number, tf.float64) for number in settings]
            wrap(lambda v=variable, g=gradient, s=slots, n=numbers: update(v, g, s, n) and None)()
            ends.append(variable.numpy())
    assert_same(ends[1:], ends[:1] * 3)
    assert (np.sign(start - ends[0]) == np.sign(dense)).all()


def test_every_op_has_a_row(used):
    for source in (*ROWS, *(program for program, _ in PROGRAMS.values())):
        row = Row(source)
        signature = [tf.TensorSpec(x.shape, tf.constant(x).dtype) for x in row.arrays]
        second = row if getattr(source, "__name__", "") in FIRST_ORDER_ONLY else derivative(row)
        eagerly(derivative(second), row.arrays)
        if callable(source) or "k" in row.names:  # some ops appear only in a graph
            tf.function(derivative(second), signature, autograph=False).get_concrete_function()
    for name in SESSION_PROGRAMS:
        test_session_program(name)
    for name in UPDATES:
        test_update(name)
    missing = [name for op, name in promises.every_op().items() if op not in used]
    assert not missing, f"Add a row to tests/ops/table.py that uses: {', '.join(missing)}"
