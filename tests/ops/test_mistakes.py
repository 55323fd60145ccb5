"""An error has TensorFlow's searchable words, and under them a way forward."""

import pytest

from tutorlib import tf

MISTAKES = [
    ("tf.concat(x, x)", "concat_dim", "one list"),
    ("tf.concat(0, [x, x])", "tensors first", "tf.concat([a, b], 0)"),
    ("tf.concat([x, tf.ones([3, 3])], 1)", "Dimension 0 in both shapes", "all the other axes"),
    ("tf.stack([x, x[0]])", "Shapes of all inputs must match", "tf.concat"),
    ("tf.split(x, 2, 1)", "should evenly divide the split dimension", "list of the sizes"),
    ("tf.reshape(x, [6 / 2, 2])", "attr 'Tshape' of float", "//"),
    ("tf.reshape(x, [None, 2])", "Attempt to convert a value (None)", "-1"),
    ("tf.reverse(x, 0)", "'dims' must be 1-dimension", "axis=[0]"),
    ("tf.gather(x, [2])", "indices[0] = 2 is not in [0, 2)", "count from 0"),
    ("tf.gather_nd(x[0], [0, 2])", "index innermost dimension length", "[[0], [2]]"),
    ("tf.slice(x, [1, 1], [2, 3])", "Expected size[0] in [0, 1]", "sizes, not ends"),
    ("tf.range(5, 0)", "Requires start <= limit when delta > 0: 5/0", "count down"),
    ("tf.one_hot(x, 3)", "attr 'TI' of float", "tf.cast(labels, tf.int32)"),
    ("tf.linalg.inv(x[:, :2])", "Input is not invertible", "determinant is 0"),
    ("tf.linalg.solve(tf.eye(2), [1.0, 2.0])", "must have the same rank", "tf.newaxis"),
    ("tf.constant(1)[0]", "Attempting to slice scalar input", "x.numpy()"),
    ("tf.constant([1]) + 0.5", "cannot compute AddV2 as input #1", "tf.cast"),
    ("tf.strings.split(['a b', 'c'])", "TensorFlow has ragged tensors", "one at a time"),
]


@pytest.mark.parametrize(("source", "words", "advice"), MISTAKES)
def test_mistake(source, words, advice):
    with pytest.raises((ValueError, NotImplementedError, tf.errors.OpError)) as caught:
        eval(source, {"tf": tf, "x": tf.ones([2, 3])})
    first, _, rest = str(caught.value).partition("\n")
    assert words in first
    assert advice in rest


@pytest.mark.parametrize("source", ["9.0 / tf.constant(2)", "tf.constant([9.0], tf.int32)"])
def test_a_graph_has_its_own_words_for_a_fraction(source):
    with tf.Graph().as_default(), pytest.raises(TypeError, match=r"Expected int32, but got 9\.0 "):
        eval(source, {"tf": tf})
