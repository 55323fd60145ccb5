"""Models put together at random must learn on tutorlib exactly as they do on the real Keras."""

import doctest
import importlib
import pkgutil
import random

import numpy as np
import pytest

import tutorlib.keras
from tutorlib import tf as ours
from tutorlib.keras.losses import classes
from tutorlib.keras.metrics import names

pytestmark = pytest.mark.tensorflow


@pytest.fixture(scope="module")
def real():
    return importlib.import_module("tensorflow")


def random_model(keras, pick):
    layers, optimizers = keras.layers, keras.optimizers
    activation = pick([None, "tanh", "elu", "softplus", "swish"])
    padding = pick(["same", "valid"])
    start = pick(["glorot_uniform", "he_normal", "random_normal"])
    stack = [
        keras.Input((7, 6, 2)),
        layers.Conv2D(3, pick([1, 2, (3, 2)]), pick([1, 2]), padding, activation=activation),
        pick([layers.MaxPool2D, layers.AvgPool2D])(2, pick([1, 2]), padding),
        pick([layers.Flatten, layers.GlobalAvgPool2D, layers.GlobalMaxPool2D])(),
        layers.Dense(5, "tanh", kernel_initializer=start, kernel_regularizer=pick([None, "l2"])),
        pick([layers.BatchNormalization, layers.LayerNormalization, layers.LeakyReLU])(),
        layers.Dropout(pick([0.0, 0.3])),
        layers.Dense(3, "softmax"),
    ]
    optimizer = pick([optimizers.SGD, optimizers.Adam, optimizers.RMSprop, optimizers.Adagrad])
    model = keras.Sequential(stack)
    model.compile(
        optimizer(0.01, **pick([{}, {"clipnorm": 0.1}, {"weight_decay": 0.1}])),
        pick(["categorical_crossentropy", "mse", "huber", "kld"]),
        metrics=["accuracy", "mae"],
    )
    return model


def outcome(tf, seed):
    tf.keras.utils.set_random_seed(seed)
    x, y = np.random.normal(size=(24, 7, 6, 2)), np.eye(3)[np.random.randint(3, size=24)]
    model = random_model(tf.keras, random.Random(seed).choice)
    history = model.fit(x, y, 7, epochs=2, verbose=0, validation_split=0.25).history
    return history, model.predict(x, verbose=0)


@pytest.mark.parametrize("seed", range(12))
def test_a_seeded_model_learns_the_same(real, seed):
    (history, predictions), (expected, expected_predictions) = (
        outcome(tf, seed) for tf in (ours, real)
    )
    assert list(history) == list(expected)
    np.testing.assert_allclose(list(history.values()), list(expected.values()), rtol=2e-3)
    np.testing.assert_allclose(predictions, expected_predictions, atol=2e-3)


@pytest.mark.parametrize("name", sorted({*names._BY_NAME, *classes.FUNCTIONS}))
def test_a_metric_means_the_same_by_name(real, name):
    def measured(tf):
        scores = np.random.default_rng(0).dirichlet(np.ones(7), 9).astype("float32")
        labels = np.arange(9) % 7
        answers = labels if "sparse" in name.lower() else np.eye(7)[labels]
        model = tf.keras.Sequential([tf.keras.layers.Identity()])
        model.compile(loss=lambda y_true, y_pred: y_pred, metrics=[name], run_eagerly=True)
        try:
            return model.test_on_batch(scores, answers, return_dict=True)
        except ValueError:
            return {}

    assert measured(ours) == pytest.approx(measured(real), rel=1e-4)


def test_our_examples_are_true_of_the_real_keras(real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for found in pkgutil.walk_packages(tutorlib.keras.__path__, "tutorlib.keras."):
        module = importlib.import_module(found.name)
        for example in doctest.DocTestFinder().find(module, globs={"tf": real, "np": np}):
            if "tutorlib does not" not in example.docstring:
                runner.run(example)
    assert runner.tries > 200
    assert runner.failures == 0
