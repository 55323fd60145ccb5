"""Small graphs for the widgets to show when they are given none."""

from typing import Any

import tutorlib.tf.compat.v1 as tf


def product_plus_sum() -> Any:
    """The last tensor of the course's first graph: 5 × 3 + (5 + 3)."""
    with tf.Graph().as_default():
        a, b = tf.constant(5, name="a"), tf.constant(3, name="b")
        product, total = tf.multiply(a, b, name="product"), tf.add(a, b, name="total")
        return tf.add(product, total, name="answer")


def scoped_graph() -> Any:
    """Two layers and a loss, each in a name scope."""
    with tf.Graph().as_default() as graph:
        signal = tf.placeholder(tf.float32, [None, 4], name="features")
        for name, shape in {"hidden": [4, 8], "output": [8, 1]}.items():
            with tf.name_scope(name):
                weights = tf.Variable(tf.zeros(shape), name="weights")
                signal = tf.tanh(tf.matmul(signal, weights))
        with tf.name_scope("loss"):
            tf.reduce_mean(tf.square(signal))
        return graph
