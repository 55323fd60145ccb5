import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorlib import tf

STEPS = {
    "shuffle": lambda data, n: data.shuffle(n + 1, seed=n),
    "take": lambda data, n: data.take(n * 3),
    "skip": lambda data, n: data.skip(n),
    "repeat": lambda data, n: data.repeat(n % 3),
    "shard": lambda data, n: data.shard(n + 1, n),
    "cache": lambda data, n: data.cache(),
}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(sorted(STEPS)), st.integers(0, 6)), max_size=4))
def test_batching_by_row_numbers_is_the_same_as_batching_elements(steps):
    table = tf.data.Dataset.from_tensor_slices(np.arange(34).reshape(17, 2))
    results = []
    for data in (table, table.map(tf.identity)):
        for name, n in steps:
            data = STEPS[name](data, n)
        batches = data.batch(4)
        results.append([batch.numpy().tolist() for batch in batches])
        assert len(batches) == len(results[-1])
    assert results[0] == results[1]


def test_an_unseeded_shuffle_is_fair():
    data = tf.data.Dataset.range(3).shuffle(3).batch(3).repeat(1200)
    _, counts = np.unique(list(data.as_numpy_iterator()), axis=0, return_counts=True)
    assert len(counts) == 6
    assert counts.min() > 120


def test_a_huge_range_takes_no_memory():
    assert [int(n) for n in tf.data.Dataset.range(10**15).shuffle(1).take(2)] == [0, 1]


def test_a_dataset_keeps_its_own_copy_of_what_was_fed():
    v1, values = tf.compat.v1, np.arange(3)
    with tf.Graph().as_default(), v1.Session() as session:
        fed = v1.placeholder(tf.int64, [None])
        iterator = v1.data.make_initializable_iterator(v1.data.Dataset.from_tensor_slices(fed))
        session.run(iterator.initializer, {fed: values})
        values[0] = 9
        assert session.run(iterator.get_next()) == 0


def test_a_missing_step_says_that_tensorflow_has_it():
    with pytest.raises(AttributeError, match=r"TensorFlow has Dataset\.rebatch"):
        tf.data.Dataset.range(2).rebatch(1)


def test_a_map_inside_a_function_reads_the_variable_it_is_given_under_a_tape():
    @tf.function
    def doubled(v):
        return tf.data.Dataset.from_tensors(2.0).map(lambda x: x * v).get_single_element()

    with tf.GradientTape():
        assert [float(doubled(tf.Variable(x))) for x in (1.0, 5.0)] == [2.0, 10.0]


def test_listing_a_dataset_while_tracing_is_refused_and_does_not_hang():
    with pytest.raises(TypeError, match="Only a plain `for` statement"):
        tf.function(lambda: list(iter(tf.data.Dataset.range(3))))()
