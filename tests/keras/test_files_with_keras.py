"""A model saved on either side goes on, on the other, with the same numbers."""

import importlib
import os

import numpy as np
import pytest

from tests.keras.saved.models import (
    ACTIVATIONS,
    assert_alike,
    behaviour,
    own_objects,
    restart_dropout,
    trained,
)
from tutorlib import tf as ours

pytestmark = [pytest.mark.tensorflow, pytest.mark.filterwarnings("error:Skipping variable")]

FIRST = int(os.environ.get("TUTORLIB_TEST_SEED", "0"))
SEEDS = range(FIRST, FIRST + 40)


@pytest.fixture(params=["to Keras", "from Keras"])
def sides(request):
    real = importlib.import_module("tensorflow")
    return (ours, real) if request.param == "to Keras" else (real, ours)


def loaded(tf, path):
    return tf.keras.models.load_model(path, own_objects(tf.keras) | {"relu": tf.nn.relu})


@pytest.mark.parametrize("seed", SEEDS)
def test_a_whole_model_crosses_over(sides, seed, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.keras"
    model, x, y = trained(writer, seed)
    model.save(path)
    found = behaviour(reader, loaded(reader, path), x, y)
    restart_dropout(model)
    assert_alike(found, behaviour(writer, model, x, y))


@pytest.mark.parametrize("seed", SEEDS)
def test_weights_cross_over(sides, seed, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.weights.h5"
    (model, x, y), (other, _, _) = trained(writer, seed), trained(reader, seed)
    model.save_weights(path)
    for variable in (*other.weights, *other.optimizer.variables):
        variable.assign(variable * 0 + 7)
    other.load_weights(path)
    assert_alike(behaviour(reader, other, x, y), behaviour(writer, model, x, y))


def test_every_loss_and_metric_crosses_over(sides, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.keras"
    keras, metrics = writer.keras, []
    for family in ("losses", "metrics"):
        for name, ours_of_it in vars(getattr(ours.keras, family)).items():
            if not callable(ours_of_it) or name.startswith(("_", "sparse", "Sparse")):
                continue
            if name not in (
                "get",
                "Loss",
                "Reduction",
                "Metric",
                "Mean",
                "Sum",
                "MeanMetricWrapper",
            ):
                found = getattr(getattr(keras, family), name)
                wrapped = found() if isinstance(found, type) else found
                if not isinstance(wrapped, keras.Metric):
                    wrapped = keras.metrics.MeanMetricWrapper(wrapped, name=f"{family}_{name}")
                metrics.append(wrapped)
    model = keras.Sequential([keras.Input((6,)), keras.layers.Dense(6, "softmax")])
    model.compile("sgd", "mse", metrics=metrics, run_eagerly=True)
    x = np.eye(6, dtype="float32")
    model.train_on_batch(x, x)
    model.save(path)
    assert_alike(behaviour(reader, loaded(reader, path), x, x), behaviour(writer, model, x, x))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_other_dtypes_cross_over(sides, dtype, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.keras"
    layer = writer.keras.layers.Dense(2, dtype=dtype)
    writer.keras.Sequential([writer.keras.Input((3,)), layer]).save(path)
    kernel = loaded(reader, path).get_weights()[0]
    assert kernel.dtype.name == dtype
    assert kernel.tolist() == layer.get_weights()[0].tolist()


def test_a_part_of_a_model_crosses_over_as_a_file_and_as_json(sides, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.keras"
    keras, x = writer.keras, np.eye(2, dtype="float32")
    middle = keras.layers.Dense(2)(keras.Input((3,)))
    model = keras.Model(middle, keras.layers.Dense(4)(middle))
    model.save(path)
    np.testing.assert_allclose(loaded(reader, path)(x), model(x), rtol=1e-6)
    assert reader.keras.models.model_from_json(model.to_json()).count_params() == 12


def test_every_activation_crosses_over_as_a_step_of_its_own(sides, tmp_path):
    (writer, reader), path = sides, tmp_path / "model.keras"
    inputs, x = writer.keras.Input((9,)), np.linspace(-4, 4, 9, dtype="float32")[None]
    steps = [getattr(writer.keras.activations, name)(inputs) for name in ACTIVATIONS[1:]]
    model = writer.keras.Model(inputs, steps)
    model.save(path)
    np.testing.assert_allclose(loaded(reader, path)(x), model(x), atol=2e-6)
