"""The update rules change arrays in place, and nobody may be able to tell."""

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.ops.nn import updates

ADAM = [0.1, 0.1, 0.001, 1e-7]


def adam_variables(shape):
    return tf.Variable(tf.ones(shape)), [tf.Variable(tf.zeros(shape)) for _ in range(2)]


@pytest.mark.parametrize("shape", [(), (3,), (600, 500)])
def test_adam_follows_its_formula_at_every_size(shape):
    weight, slots = adam_variables(shape)
    w, m, v = np.ones(shape), 0.0, 0.0
    for g in np.random.default_rng(0).normal(size=(3, *shape)).astype("float32"):
        updates.adam(weight, tf.constant(g), slots, ADAM)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        w = w - 0.1 * m / (np.sqrt(v) + 1e-7)
    np.testing.assert_allclose(weight, w, atol=1e-4)


@pytest.mark.parametrize("sparse", [False, True])
def test_tensors_read_earlier_keep_their_values(sparse):
    weight, slots = adam_variables((2, 2))
    gradient = tf.ones((2, 2))
    if sparse:
        gradient = tf.IndexedSlices(gradient, tf.constant([0, 1]))
    updates.adam(weight, gradient, slots, ADAM)
    held = [weight.value(), slots[0].value(), tf.reshape(slots[1], [-1])[:2]]
    before = [x.numpy() for x in held]
    updates.adam(weight, gradient, slots, ADAM)
    np.testing.assert_equal([x.numpy() for x in held], before)
    assert not np.array_equal(weight, before[0])


def test_a_variable_does_not_change_the_tensor_it_started_from():
    start = tf.ones([2])
    updates.descent(tf.Variable(start), start, [], [0.5])
    assert start.numpy().tolist() == [1, 1]


def test_a_tape_differentiates_at_the_value_it_saw():
    weight = tf.Variable([3.0])
    updates.descent(weight, tf.ones([1]), [], [1.0])
    with tf.GradientTape() as tape:
        square = weight * weight
    updates.descent(weight, tf.ones([1]), [], [1.0])
    assert tape.gradient(square, weight).numpy().tolist() == [4]


def test_a_sparse_step_under_a_tape_does_not_copy_the_table():
    layer, optimizer, places = tf.keras.layers.Embedding(50, 2), tf.keras.optimizers.SGD(), []
    for _ in range(3):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(layer(tf.constant([1, 1, 4])))
        optimizer.apply(tape.gradient(loss, layer.weights), layer.weights)
        places.append(layer.embeddings._cell.array.ctypes.data)
    assert places[0] == places[1] == places[2]


def test_every_row_gives_what_the_dense_gradient_would():
    (sparse, sparse_slots), (dense, dense_slots) = adam_variables((4, 2)), adam_variables((4, 2))
    for rows in ([0, 0, 2], [3, 1, 3]):
        gradient = tf.IndexedSlices(tf.ones((3, 2)), tf.constant(rows), tf.constant([4, 2]))
        updates.adam(sparse, gradient, sparse_slots, ADAM, every_row=True)
        updates.adam(dense, tf.convert_to_tensor(gradient), dense_slots, ADAM)
    np.testing.assert_allclose(sparse, dense, rtol=1e-6)


def test_a_decaying_average_reaches_zero_without_becoming_denormal():
    weight, velocity = tf.Variable([1.0]), tf.Variable([1e-25])
    for _ in range(300):
        updates.momentum(weight, tf.zeros([1]), [velocity], [0.1, 0.9, 1.0])
        assert not 0 < velocity.numpy()[0] < np.finfo("float32").tiny
    assert velocity.numpy()[0] == 0


def test_a_row_out_of_range_changes_nothing():
    weight = tf.Variable(tf.ones((2, 1)))
    with pytest.raises(tf.errors.InvalidArgumentError, match="has 2 rows"):
        updates.descent(weight, tf.IndexedSlices(tf.ones((2, 1)), tf.constant([0, -1])), [], [1.0])
    assert weight.numpy().tolist() == [[1], [1]]
