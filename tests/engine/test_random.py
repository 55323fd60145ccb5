"""Seeded draws, against numbers that TensorFlow 2.21 gave."""

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.engine.modes import sandbox


def test_each_kind_of_draw_follows_the_global_seed():
    tf.random.set_seed(1)
    assert tf.random.uniform([3]).numpy() == pytest.approx([0.16513085, 0.9014813, 0.6309742])
    assert tf.random.normal([2]).numpy() == pytest.approx([0.40308788, -1.0880208], 1e-5)
    assert tf.random.truncated_normal([9])[-2:].numpy() == pytest.approx([0.888299, 1.259856], 1e-5)
    assert tf.random.shuffle(tf.range(9)).numpy().tolist() == [1, 0, 5, 3, 8, 7, 2, 6, 4]
    assert tf.random.uniform([3], 0, 9, tf.int64).numpy().tolist() == [7, 6, 4]
    assert tf.random.uniform([3], -5, 9, tf.int32).numpy().tolist() == [2, -1, -4]


def test_an_op_seed_keeps_its_own_sequence():
    tf.random.set_seed(0)
    orders = [tf.random.shuffle(tf.range(7), seed=3).numpy().tolist() for _ in range(2)]
    assert orders == [[1, 5, 0, 2, 4, 3, 6], [0, 4, 5, 2, 6, 1, 3]]


def test_dropout_follows_the_seed():
    tf.random.set_seed(3)
    kept = tf.nn.dropout(tf.ones([2, 5]), 0.3).numpy() > 0
    assert kept.tolist() == [[0, 1, 1, 0, 1], [1, 0, 1, 1, 1]]


@pytest.mark.parametrize("draw", [tf.random.uniform, tf.random.normal, tf.random.truncated_normal])
def test_a_long_draw_begins_as_a_short_one_does(draw):
    tf.random.set_seed(5)
    short = draw([40])
    tf.random.set_seed(5)
    np.testing.assert_allclose(draw([50_000])[:40], short, 1e-6)


def test_every_session_replays_a_seeded_graph():
    with tf.Graph().as_default():
        tf.random.set_seed(1)
        noise = tf.random.normal([2])
        for _ in range(2):
            session = tf.compat.v1.Session()
            assert session.run(noise) == pytest.approx([0.3052047, 0.5671378], 1e-5)
            assert session.run(noise) != pytest.approx([0.3052047, 0.5671378], 1e-5)


def test_a_sandbox_leaves_the_sequence_alone():
    tf.random.set_seed(1)
    with sandbox():
        tf.random.set_seed(9)
        tf.random.uniform([5])
    assert tf.random.uniform([1]).numpy() == pytest.approx([0.16513085])
