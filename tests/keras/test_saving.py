import numpy as np
import pytest

from tutorlib import tf

X = np.arange(8.0).reshape(4, 2)


def trained(*units, optimizer="adam"):
    model = tf.keras.Sequential([tf.keras.Input((2,)), *map(tf.keras.layers.Dense, units)])
    model.compile(optimizer, "mse")
    model.fit(X, X[:, :1], verbose=0)
    return model


@pytest.fixture
def path(tmp_path):
    return tmp_path / "新 folder" / "model.weights.h5"


def test_training_goes_on_exactly_where_it_stopped(path):
    first, second = trained(3, 1), trained(3, 1)
    first.fit(X, X[:, 0], epochs=2, verbose=0)
    first.save_weights(path)
    second.load_weights(path)
    assert first.train_on_batch(X, X[:, 1]) == second.train_on_batch(X, X[:, 1])
    np.testing.assert_equal(first.get_weights(), second.get_weights())


def test_the_state_of_another_optimizer_is_left_out(path):
    first, second = trained(1), trained(1, optimizer=tf.keras.optimizers.SGD(0.5))
    first.save_weights(path)
    second.load_weights(path)
    np.testing.assert_equal(first.get_weights(), second.get_weights())
    assert float(second.optimizer.learning_rate) == 0.5


@pytest.mark.parametrize(("units", "words"), [((3, 2), r"\(3, 2\)"), ((3,), "has 4 weights")])
def test_another_model_is_refused_and_left_as_it_was(path, units, words):
    trained(3, 1).save_weights(path)
    other = trained(*units)
    before = other.get_weights()
    with pytest.raises(ValueError, match=words):
        other.load_weights(path)
    np.testing.assert_equal(other.get_weights(), before)


def test_skip_mismatch_loads_what_fits(path):
    first, other = trained(3, 1), trained(3, 2)
    first.save_weights(path)
    other.load_weights(path, skip_mismatch=True)
    np.testing.assert_equal(other.get_weights()[:2], first.get_weights()[:2])


def test_an_unbuilt_model_cannot_load(path):
    trained(1).save_weights(path)
    with pytest.raises(ValueError, match="not yet been built"):
        tf.keras.Sequential([tf.keras.layers.Dense(1)]).load_weights(path)


def test_a_file_is_not_overwritten_against_orders(path):
    trained(1).save_weights(path)
    content = path.read_bytes()
    with pytest.raises(FileExistsError):
        trained(1).save_weights(path, overwrite=False)
    assert path.read_bytes() == content


def test_files_that_are_not_ours_say_so(path):
    model = trained(1)
    model.save_weights(path)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(tf.errors.DataLossError, match=r"model\.weights\.h5"):
        model.load_weights(path)
    path.write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(100))
    with pytest.raises(NotImplementedError, match="HDF5"):
        model.load_weights(path)


def test_a_checkpoint_waits_for_weights_and_slots(tmp_path):
    first = trained(3, 1)
    saved = tf.train.Checkpoint(model=first).save(tmp_path / "checkpoint")
    second = tf.keras.Sequential([tf.keras.layers.Dense(3), tf.keras.layers.Dense(1)])
    second.compile("adam", "mse")
    checkpoint = tf.train.Checkpoint(model=second)
    checkpoint.restore(saved)
    assert first.train_on_batch(X, X[:, 1]) == second.train_on_batch(X, X[:, 1])
    np.testing.assert_equal(first.get_weights(), second.get_weights())
