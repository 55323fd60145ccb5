"""TensorFlow 2.21 has no v1 layers to compare with, so these are held to NumPy."""

import numpy as np
import pytest

from tutorlib.tf.compat import v1 as tf

BATCH = np.random.default_rng(0).normal(3, 2, (6, 4)).astype("f")


@pytest.fixture(autouse=True)
def session():
    with tf.Session(graph=tf.Graph()) as session:
        yield session


def names():
    return [variable.name for variable in tf.global_variables()]


def test_dense(session):
    x = tf.placeholder(tf.float32, [None, 4])
    y = tf.layers.dense(x, 3, tf.nn.relu, bias_initializer=tf.constant_initializer(0.5))
    last = tf.layers.dense(y, 1, use_bias=False)
    tf.global_variables_initializer().run()
    kernel, bias, _ = session.run(tf.global_variables())
    assert names() == ["dense/kernel:0", "dense/bias:0", "dense_1/kernel:0"]
    assert (y.name, last.shape) == ("dense/Relu:0", (None, 1))
    assert bias.tolist() == [0.5] * 3
    assert 0 < np.abs(kernel).max() <= np.sqrt(6 / 7)
    np.testing.assert_allclose(y.eval({x: BATCH}), np.maximum(BATCH @ kernel + 0.5, 0), rtol=1e-5)


def test_dense_works_on_the_last_axis_in_the_dtype_of_its_input():
    y = tf.layers.dense(np.ones((2, 5, 4)), 3, "tanh")
    assert (y.shape, y.dtype) == ((2, 5, 3), tf.float64)


def test_layers_share_their_variables_under_reuse():
    for reuse in False, True:
        with tf.variable_scope("net", reuse=reuse):
            tf.layers.dense(tf.layers.dense(BATCH, 2, use_bias=False), 1, use_bias=False)
        tf.layers.dense(BATCH, 2, use_bias=False, name="head", reuse=reuse)
    assert names() == ["net/dense/kernel:0", "net/dense_1/kernel:0", "head/kernel:0"]
    with pytest.raises(ValueError, match="head/kernel already exists"):
        tf.layers.dense(BATCH, 2, name="head")


def test_regularizers_and_frozen_layers():
    tf.layers.dense(
        tf.ones([2, 3]), 1, kernel_initializer=tf.ones_initializer(), trainable=False,
        kernel_regularizer=tf.nn.l2_loss, activity_regularizer=tf.reduce_sum,
    )  # fmt: skip
    tf.global_variables_initializer().run()
    assert [loss.eval() for loss in tf.losses.get_regularization_losses()] == [1.5, 3]
    assert tf.trainable_variables() == []


@pytest.mark.parametrize(
    ("shape", "words"),
    [(None, "found ndim=None"), ([3], "min_ndim=2"), ([3, None], "should be defined")],
)
def test_dense_needs_to_know_its_width(shape, words):
    with pytest.raises(ValueError, match=words):
        tf.layers.dense(tf.placeholder(tf.float32, shape), 1)


def test_convolution_pooling_and_flattening():
    x = tf.placeholder(tf.float32, [None, 4, 4, 1])
    sums = tf.layers.conv2d(x, 2, 3, padding="same", kernel_initializer=tf.ones_initializer)
    largest = tf.layers.flatten(tf.layers.max_pooling2d(sums, 2, 2))
    mean = tf.layers.flatten(tf.layers.average_pooling2d(sums, (2, 2), (2, 2)))
    tf.global_variables_initializer().run()
    feed = {x: np.ones((1, 4, 4, 1))}
    assert largest.shape == (None, 8)
    assert (largest.eval(feed).tolist(), mean.eval(feed).tolist()) == ([[9] * 8], [[6.25] * 8])


def test_dropout_acts_only_in_training():
    training, ones = tf.placeholder(tf.bool), tf.ones([200])
    y = tf.layers.dropout(ones, 0.75, training=training)
    assert set(y.eval({training: True})) == {0, 4}
    assert set(y.eval({training: False})) == set(tf.layers.dropout(ones).eval()) == {1}


def test_batch_normalization_follows_the_batches_only_when_its_updates_run(session):
    training = tf.placeholder(tf.bool)
    y = tf.layers.batch_normalization(BATCH, momentum=0.5, training=training)
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    tf.global_variables_initializer().run()

    def normalised(mean, variance):
        return pytest.approx((BATCH - mean) / np.sqrt(variance + 1e-3), abs=1e-5)

    assert y.eval({training: True}) == normalised(BATCH.mean(0), BATCH.var(0))
    session.run(updates, {training: False})
    assert y.eval({training: False}) == normalised(0, 1)
    session.run(updates, {training: True})
    assert y.eval({training: False}) == normalised(BATCH.mean(0) / 2, (1 + BATCH.var(0)) / 2)
    assert [v.op.name.split("/")[1] for v in tf.trainable_variables()] == ["gamma", "beta"]
