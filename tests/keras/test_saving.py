import json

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
    (tmp_path / "新 folder").mkdir()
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
    with pytest.warns(UserWarning, match="Skipping variable loading for optimizer"):
        second.load_weights(path)
    np.testing.assert_equal(first.get_weights(), second.get_weights())
    assert float(second.optimizer.learning_rate) == 0.5


@pytest.mark.parametrize(("units", "words"), [((3, 2), r"\(3, 2\)"), ((3, 1, 1), r"received \[\]")])
@pytest.mark.filterwarnings("ignore:Skipping variable loading")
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
    with pytest.warns(UserWarning, match="could not be loaded"):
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


def test_a_checkpoint_waits_for_weights_and_slots(tmp_path):
    first = trained(3, 1)
    saved = tf.train.Checkpoint(model=first).save(tmp_path / "checkpoint")
    second = tf.keras.Sequential([tf.keras.layers.Dense(3), tf.keras.layers.Dense(1)])
    second.compile("adam", "mse")
    checkpoint = tf.train.Checkpoint(model=second)
    checkpoint.restore(saved)
    assert first.train_on_batch(X, X[:, 1]) == second.train_on_batch(X, X[:, 1])
    np.testing.assert_equal(first.get_weights(), second.get_weights())


# Whole models

keras, layers = tf.keras, tf.keras.layers


class Scale(layers.Layer):
    def __init__(self, start, **kwargs):
        super().__init__(**kwargs)
        self.offset = start * 2  # no attribute keeps the argument itself

    def build(self, input_shape):
        self.factor = self.add_weight((input_shape[-1],), "random_normal")

    def call(self, x):
        return x * self.factor + self.offset


class Net(keras.Model):
    def __init__(self, width):
        super().__init__()
        self.hidden, self.last = layers.Dense(width, relu), layers.Dense(1)

    def call(self, x):
        return self.last(self.hidden(x))


def relu(x):
    """Not the function that Keras has under this name."""
    return x * x


def stacked():
    penalty = keras.regularizers.L2(0.5)
    model = keras.Sequential([
        layers.Normalization(),
        layers.Reshape((2, 1, 1)),
        layers.Conv2D(2, 1, activation=tf.nn.leaky_relu, kernel_regularizer=penalty),
        layers.BatchNormalization(gamma_constraint=keras.constraints.MaxNorm(0.5)),
        layers.Flatten(),
        layers.Lambda(tf.square),
        layers.Dense(2, kernel_initializer=tf.ones_initializer(), trainable=False),
        layers.Dense(1, activity_regularizer="l1"),
    ])  # fmt: skip
    model.layers[0].adapt(X)
    return model


def wired():
    inputs, shared = keras.Input((2,), name="pair"), layers.Dense(2, "tanh")
    inner = keras.Sequential([shared, Scale(3)])
    x = layers.concatenate([inner(inputs), 1 - shared(inputs * np.array([1.0, 2.0], "float32"))])
    return keras.Model(inputs, layers.Dense(1)(keras.activations.sigmoid(x[..., 1:])))


def subclassed():
    model = Net(3)
    model.hidden.trainable = False
    return model


@pytest.mark.parametrize("make", [stacked, wired, subclassed])
def test_a_loaded_model_trains_on_exactly_as_the_saved_one(make, tmp_path):
    first = make()
    rate = keras.optimizers.schedules.ExponentialDecay(0.1, 2, 0.5)
    metrics = ["mae", keras.metrics.MeanSquaredError(name="squares")]
    first.compile(keras.optimizers.Adam(rate, 0.8), keras.losses.Huber(0.3), metrics=metrics)
    first.fit(X, X[:, 0], epochs=2, verbose=0)
    first.save(tmp_path / "模型.keras")
    own = {"Scale": Scale, "Net": Net, "relu": relu}
    second = keras.models.load_model(tmp_path / "模型.keras", own)
    histories = [x.fit(X, X[:, 1], epochs=2, verbose=0, shuffle=False) for x in (first, second)]
    assert histories[0].history == histories[1].history
    np.testing.assert_equal(first.get_weights(), second.get_weights())


def test_a_clone_has_the_same_layers_and_weights_of_its_own():
    steps = [layers.Lambda(lambda x: x + 1), layers.Lambda(lambda x: x * 3)]
    first = keras.Sequential([keras.Input((2,)), *steps, wired()])
    second = keras.models.clone_model(first)
    assert not np.array_equal(first(X), second(X))
    second.set_weights(first.get_weights())
    np.testing.assert_array_equal(first(X), second(X))


@pytest.mark.parametrize(
    ("layer", "error", "words"),
    [
        (Scale(1), TypeError, "custom_objects={'Scale'"),
        (layers.Lambda(lambda x: x), ValueError, "no code"),
    ],
)
def test_code_is_never_taken_from_a_file(layer, error, words, tmp_path):
    keras.Sequential([keras.Input((2,)), layer]).save(tmp_path / "model.keras")
    with pytest.raises(error, match=words):
        keras.models.load_model(tmp_path / "model.keras")


@pytest.mark.parametrize(("module", "name"), [("os", "system"), ("layers", "__getattr__")])
def test_a_description_can_name_only_what_keras_offers(module, name):
    description = {"version": 1, "model": {"is": "name", "module": module, "name": name}}
    with pytest.raises(TypeError, match="Could not locate"):
        keras.models.model_from_json(json.dumps(description))


def test_a_checkpoint_of_the_whole_model_serves_for_its_weights_too(tmp_path):
    first, second = trained(3, 1), trained(3, 1)
    saving = keras.callbacks.ModelCheckpoint(tmp_path / "best.keras")
    first.fit(X, X[:, 0], verbose=0, callbacks=[saving])
    second.load_weights(tmp_path / "best.keras")
    np.testing.assert_equal(first.get_weights(), second.get_weights())


def test_weights_alone_are_not_a_model(path):
    trained(1).save_weights(path)
    with pytest.raises(ValueError, match=r"use model\.load_weights"):
        keras.models.load_model(path)


def test_saving_makes_no_folder(tmp_path):
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    for save, name in ((model.save, "a.keras"), (model.save_weights, "a.weights.h5")):
        with pytest.raises(FileNotFoundError):
            save(tmp_path / "absent" / name)


def test_a_clone_is_compiled_afresh():
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, kernel_initializer="zeros")])
    model.compile("adam", "mae")
    model.fit(np.ones((2, 1)), np.ones(2), verbose=0)
    clone = keras.models.clone_model(model)
    assert clone.optimizer.iterations.numpy() == 0
    assert clone.fit(np.ones((2, 1)), np.ones(2), verbose=0).history == {"loss": [1.0]}
