"""An error keeps TensorFlow's words, our advice and its reason apart."""

import pickle
from textwrap import indent

import pytest

from tutorlib import tf
from tutorlib.core.errors import Reason, message_of

v1 = tf.compat.v1


def raised(source):
    with tf.Graph().as_default():
        stranger = tf.constant(1.0)
    with pytest.raises(Exception) as caught:
        exec(source, {"tf": tf, "v1": v1, "stranger": stranger})
    return caught.value


IN_A_GRAPH = "with tf.Graph().as_default(): x = tf.ones([2]); "


@pytest.mark.parametrize(
    ("source", "words", "reason"),
    [
        ("tf.ones([2]) + tf.ones([3])", "Incompatible shapes", Reason.SHAPES_CLASH),
        (IN_A_GRAPH + "x + tf.ones([3])", "Dimensions must be equal", Reason.SHAPES_CLASH),
        (IN_A_GRAPH + "x + stranger", "Tensor(", Reason.OTHER_GRAPH),
        (IN_A_GRAPH + "v1.Session().run(stranger)", "Argument `fetch`", Reason.OTHER_GRAPH),
        (IN_A_GRAPH + "v1.Session().run(x, {stranger: 1})", "Cannot interpret", Reason.OTHER_GRAPH),
        (IN_A_GRAPH + "x * 'a'", "Expected float32 passed", None),
        ("tf.saved_model", "module 'tensorflow' has no", Reason.NOT_IN_TUTORLIB),
        ("tf.data.Dataset.range(3).cache('file')", "TensorFlow has", Reason.NOT_IN_TUTORLIB),
        ("tf.py_function(lambda: tf.raw_ops, [], [])", "AttributeError", Reason.NOT_IN_TUTORLIB),
        ("tf.reduce_sum([1], dim=0)", "reduce_sum() got an unexpected keyword", None),
        ("tf.ones([2]).set_shape([3])", "Tensor's shape", None),
    ],
)
def test_the_parts(source, words, reason):
    error = raised(source)
    message = message_of(error)
    assert message.words.startswith(words) and "\n" not in message.words
    assert message.reason is reason
    assert message.advice and all(indent(it, "  ") in str(error) for it in message.advice)
    assert vars(message_of(pickle.loads(pickle.dumps(error)))) == vars(message)


def test_pythons_own_error_has_only_words():
    message = message_of(raised("1 / 0"))
    assert (message.words, message.advice, message.reason) == ("division by zero", (), None)


@pytest.mark.parametrize(
    "source",
    [
        "tf.zeros([2**40, 2**40])",
        "tf.range(2**62)",
        "tf.tile([[1.0]], [2**31 - 1, 2**31 - 1])",
        "tf.one_hot(tf.broadcast_to(0, [2]), tf.constant(2**62, tf.int64))",
        "tf.random.normal([2**31 - 1, 2**31 - 1])",
        "tf.eye(2**31 - 1)",
        "tf.repeat([1.0], [2**62])",
        "tf.scatter_nd([[0, 0]], [1.0], [2**31 - 1, 2**31 - 1])",
    ],
)
def test_a_result_too_large_for_numpy_to_count_is_no_fault_of_ours(source):
    assert type(raised(source)) is tf.errors.ResourceExhaustedError
