"""The last caption of a stepped tape."""

from tutorlib import explore, tf


def test_a_tapes_answer_gives_a_small_gradient_in_full_and_subtracts_a_negative_share():
    x, w = tf.Variable(2.0), tf.Variable(tf.ones([3, 2]))
    with tf.GradientTape() as tape:
        total = tf.reduce_sum(w * 0.125) + tf.square(x) - 3 * x
    caption = explore.tape_steps(tape, total, step=-1).picture.caption
    assert "[[0.125 0.125] [0.125 0.125] [0.125 0.125]]" in caption
    assert "`4.0` − `3.0` = `1.0`" in caption
