"""What the recorded cases cannot show: costs, isolation, and what we refuse or explain."""

import copy
import pickle
import random
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from tensorboardX.proto.graph_pb2 import GraphDef

from tutorlib import tf
from tutorlib.keras.callbacks import progbar
from tutorlib.keras.state import private_keras_state

keras, layers = tf.keras, tf.keras.layers
X = np.linspace(0, 1, 20, dtype="float32").reshape(10, 2)
Y = X.sum(1)


def line(**options):
    model = keras.Sequential([keras.Input((2,)), layers.Dense(1, kernel_initializer="ones")])
    model.compile("adam", "mse", **options)
    return model


def wide():
    model = keras.Sequential([layers.Dense(3)])
    model.compile("sgd", "mse")
    return model


def test_a_warning_points_at_the_learners_line():
    with pytest.warns(UserWarning, match="Do not pass an `input_shape`") as caught:
        layers.Conv2D(1, 1, input_shape=(2, 2, 1))
    assert caught[0].filename == __file__


def test_batches_of_every_size_share_two_traces():
    seen = []
    model = keras.Sequential([keras.Input((2,)), layers.Lambda(lambda x: seen.append(x) or x)])
    seen.clear()
    for size in range(1, 11):
        np.testing.assert_array_equal(model.predict(X, size, verbose=0), X)
    assert [x.shape.as_list() for x in seen] == [[1, 2], [None, 2]]


def test_running_eagerly_gives_the_same_history():
    traced, eager = (
        line(run_eagerly=eagerly, metrics=["mae"]).fit(X, -Y, 4, 3, verbose=0).history
        for eagerly in (False, True)
    )
    for name in ("loss", "mae"):
        assert traced[name] == pytest.approx(eager[name])


def test_data_is_neither_changed_nor_shared_nor_kept():
    x = X.copy()
    model = keras.Sequential([keras.Input((2,)), layers.ReLU(), layers.Dense(1)])
    model.compile("sgd", "mse")
    model.fit(x, Y, shuffle=False, verbose=0)
    same = keras.Sequential([layers.Identity()])
    same.predict(x, verbose=0)[:] = same.predict_on_batch(x)[:] = -1
    np.testing.assert_array_equal(x, X)
    alive, same = weakref.ref(x), same.predict(x, verbose=0)
    del x
    assert alive() is None


class Frame:
    """As much of a pandas DataFrame as Keras looks at."""

    columns = None

    def __init__(self, values, *dtypes):
        self.values, self.shape, self.dtypes = values, values.shape, list(map(np.dtype, dtypes))

    def __array__(self, dtype=None, copy=None):
        return self.values


class Series:
    to_frame, dtypes, shape = None, Y.dtype, (3,)

    def __array__(self, dtype=None, copy=None):
        return Y[:3]


def test_a_frame_of_mixed_columns_and_a_series_train_as_arrays_do():
    table = np.array([[0.5, True], [1.5, False], [2.0, True]], object)
    ours = line().fit(Frame(table, float, bool), Series(), validation_split=0.3, verbose=0)
    plain = line().fit(table.astype(float), Y[:3], validation_split=0.3, verbose=0)
    assert ours.history == plain.history


@pytest.mark.parametrize(
    ("second", "dtype", "words"),
    [("3", object, "Invalid dtype: object"), (True, bool, "Failed to convert a NumPy array")],
)
def test_a_frame_with_no_column_of_floats_is_not_converted(second, dtype, words):
    with pytest.raises(ValueError, match=words):
        line().fit(Frame(np.array([[1, second]] * 3, object), int, dtype), Series(), verbose=0)


def test_a_variable_keeps_the_batch_that_it_was_given():
    last, x = tf.Variable(tf.zeros([10, 2])), X.copy()
    keras.Sequential([layers.Lambda(last.assign)]).predict(x, verbose=0)
    x[:] = 0
    np.testing.assert_array_equal(last, X)


def test_a_deep_copy_trains_apart_from_its_original():
    model = line()
    model.fit(X, -Y, verbose=0)
    twin, before = copy.deepcopy(model), model.get_weights()
    twin.fit(X, -Y, verbose=0)
    np.testing.assert_equal(model.get_weights(), before)
    model.fit(X, -Y, verbose=0)
    np.testing.assert_equal(model.get_weights(), twin.get_weights())


def test_a_long_chain_of_layers_needs_no_recursion():
    x = start = keras.Input((1,))
    for _ in range(1500):
        x = x + 1
    assert keras.Model(start, x)(tf.zeros([1, 1])).numpy().tolist() == [[1500]]


def test_private_state_uses_up_no_names_and_no_seeds():
    def first_weights():
        layer = layers.Dense(2)
        layer.build((None, 2))
        return layer.name, layer.kernel.numpy().tolist()

    before = random.getstate()
    with private_keras_state(5):
        first = first_weights()
    with private_keras_state(5):
        assert first_weights() == first
    assert random.getstate() == before
    assert layers.Dense(1).name == "dense"


def test_training_is_not_passed_to_another_thread_or_past_an_interrupt():
    dropout, results = layers.Dropout(1.0), []

    def elsewhere(x):
        thread = threading.Thread(target=lambda: results.append(float(dropout(x))))
        thread.start()
        thread.join()
        results.append(float(dropout(x)))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        layers.Lambda(elsewhere)(tf.ones(()), training=True)
    assert [*results, float(dropout(tf.ones(())))] == [1, 0, 1]


def test_unseeded_dropout_drops_its_share_afresh_in_each_step():
    with private_keras_state():
        layer = layers.Dropout(0.25)
    drop = tf.function(lambda: layer(tf.ones([10_000]), training=True))
    first, second = drop().numpy(), drop().numpy()
    assert np.mean(first == 0) == pytest.approx(0.25, abs=0.03)
    assert first.mean() == pytest.approx(1, abs=0.04)
    assert not np.array_equal(first, second)


def test_the_bar_is_redrawn_by_the_clock_and_not_for_each_batch(capsys, monkeypatch):
    monkeypatch.setattr(progbar.time, "monotonic", lambda: 1.0)
    line().fit(X, Y, batch_size=1)
    assert capsys.readouterr().out.count("\r") == 2


def test_adapting_in_batches_measures_the_whole():
    layer = layers.Normalization()
    layer.adapt(tf.data.Dataset.from_tensor_slices(X**2).batch(3))
    np.testing.assert_allclose(layer.mean[0], (X**2).mean(0), rtol=1e-5)
    np.testing.assert_allclose(layer.variance[0], (X**2).var(0), rtol=1e-5)


def test_tensorboard_gets_a_point_for_each_epoch(tmp_path):
    board = keras.callbacks.TensorBoard(tmp_path, histogram_freq=1)
    history = line().fit(X, -Y, None, 2, 0, [board], validation_data=(X, Y)).history
    for folder, name in (("train", "loss"), ("validation", "val_loss")):
        (file,) = (tmp_path / folder).iterdir()
        events = tf.compat.v1.train.summary_iterator(str(file))
        steps = [e.step for e in events for x in e.summary.value if x.tag == "epoch_loss"]
        assert steps == [0, 1] == list(range(len(history[name])))


def graphs_written(model, folder, **options):
    model.compile("sgd", "mse")
    board = keras.callbacks.TensorBoard(folder, **options)
    model.fit(X, Y, epochs=2, verbose=0, callbacks=[board])
    (file,) = (folder / "train").iterdir()
    events = tf.compat.v1.train.summary_iterator(str(file))
    graphs = [GraphDef.FromString(event.graph_def) for event in events if event.graph_def]
    return [{node.name: list(node.input) for node in graph.node} for graph in graphs]


def test_tensorboard_gets_the_layers_and_how_they_connect(tmp_path):
    x = keras.Input((2,), name="x")
    both = [layers.Dense(1, name=name)(x) for name in "ab"]
    model = keras.Model(x, layers.Add(name="sum")(both))
    assert graphs_written(model, tmp_path / "on") == [
        {"x": [], "a": ["x"], "b": ["x"], "sum": ["a", "b"]}
    ]
    assert graphs_written(model, tmp_path / "off", write_graph=False) == []


def test_tensorboard_gets_the_layers_of_a_model_that_fit_builds(tmp_path):
    model = keras.Sequential([layers.Dense(1, name="a"), layers.ReLU(name="b")])
    assert graphs_written(model, tmp_path) == [
        {"input_layer": [], "a": ["input_layer"], "b": ["a"]}
    ]


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: layers.Embedding(3, 2, mask_zero=True),
        lambda: layers.Conv2D(2, 3, groups=2),
        lambda: layers.Conv1D(2, 3, padding="causal"),
        lambda: layers.Conv2DTranspose(2, 3, output_padding=1),
        lambda: layers.MaxPool2D(data_format="channels_first"),
        lambda: layers.UpSampling2D(interpolation="bilinear"),
        lambda: layers.Dense(2, lora_rank=1),
        lambda: layers.Dense(2, activation="mish"),
        lambda: layers.Dense(2, dtype="mixed_float16"),
        lambda: layers.BatchNormalization(renorm=True),
        lambda: layers.Softmax()(np.ones((1, 2)), mask=np.array([[True, False]])),
        lambda: keras.Input((2,), sparse=True),
        lambda: keras.optimizers.Adam(use_ema=True),
        lambda: keras.optimizers.SGD(gradient_accumulation_steps=2),
        lambda: keras.optimizers.get("lion"),
        lambda: keras.metrics.Precision(top_k=1),
        lambda: keras.metrics.AUC(curve="PR"),
        lambda: keras.metrics.AUC(multi_label=True),
    ],
)
def test_what_we_lack_is_refused_in_those_words(attempt):
    with pytest.raises(NotImplementedError, match=r"TensorFlow has .* but tutorlib does not"):
        attempt()


@pytest.mark.parametrize(
    ("attempt", "advice"),
    [
        (lambda: keras.optimizers.Adam(lr=0.1), "learning_rate=0.1"),
        (lambda: keras.optimizers.Adam().lr, "learning_rate"),
        (lambda: keras.metrics.Mean().reset_states(), r"reset_state\(\)"),
        (lambda: line().predict_classes(X), "argmax"),
        (lambda: line().predict([1.0, 2.0]), r"np\.array"),
        (lambda: line().predict(X[0]), "newaxis"),
        (lambda: wide().fit(X, Y, verbose=0), r"Dense\(1\) for a single number"),
        (lambda: layers.Dense(1, "rleu"), "Did you mean 'relu'"),
        (lambda: layers.Dense(1, activaton="relu"), "Did you mean `activation`"),
        (lambda: keras.losses.categorical_crossentropy([1], [[0.5, 0.5]]), "use sparse_"),
        (lambda: tf.square(keras.Input((1,))), "Lambda"),
    ],
)
def test_a_mistake_names_its_fix(attempt, advice):
    with pytest.raises((ValueError, AttributeError), match=advice):
        attempt()


def test_the_first_summary_uses_up_no_seed():
    """It needs a new process, because the table's library draws a number as it loads."""
    program = """
import random
from tutorlib import tf
model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
before = random.getstate()
model.summary()
assert random.getstate() == before
"""
    subprocess.run([sys.executable, "-X", "utf8", "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop", "adagrad"])
def test_a_pickled_model_trains_on_as_the_original_does(optimizer):
    x = np.arange(8, dtype="float32").reshape(4, 2)
    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(2, "tanh")])
    model.compile(optimizer, "mse")
    model.fit(x, x, verbose=0)
    twin = pickle.loads(pickle.dumps(model))
    for one in (model, twin):
        one.fit(x, x, epochs=2, shuffle=False, verbose=0)
    np.testing.assert_array_equal(twin.get_weights()[0], model.get_weights()[0])
