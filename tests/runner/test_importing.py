import gzip
import importlib
import struct
import subprocess
import sys

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.tf._importing import stand_in

MNIST = "from tensorflow.examples.tutorials.mnist import input_data as found"


@pytest.fixture(autouse=True)
def undo():
    yield
    stand_in()()


def imported(statement):
    names = {}
    exec(statement, names)
    return names["found"]


@pytest.mark.parametrize(
    ("statement", "path"),
    [
        ("import tensorflow as found", "tf"),
        ("import tensorflow.compat.v1 as found", "tf.compat.v1"),
        ("import tensorflow.compat.v2 as found", "tf"),
        ("from tensorflow.compat.v1.train import Saver as found", "tf.compat.v1.train.Saver"),
        ("import tensorflow.compat.v1.errors as found", "tf.errors"),
        ("import tensorflow.nn as found", "tf.nn"),
        ("from tensorflow import keras as found", "tf.keras"),
        ("from tensorflow.data import Dataset as found", "tf.data.Dataset"),
        ("from tensorflow.keras import layers as found", "tf.keras.layers"),
        ("from tensorflow.keras.layers import Dense as found", "tf.keras.layers.Dense"),
        ("import tensorflow.keras.backend as found", "tf.keras.backend"),
        ("from tensorflow.python.keras.models import Model as found", "tf.keras.Model"),
        ("import keras as found", "tf.keras"),
        ("from keras.datasets import mnist as found", "tf.keras.datasets.mnist"),
        (
            "from keras.datasets.mnist import load_data as found",
            "tf.keras.datasets.mnist.load_data",
        ),
        ("import keras.optimizers.schedules as found", "tf.keras.optimizers.schedules"),
    ],
)
def test_an_import_gives_the_very_same_object(statement, path):
    stand_in()
    assert imported(statement) is eval(path)
    assert tf.__name__ == tf.__spec__.name == "tutorlib.tf"


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("import tensorflow.contrib.slim", "tf.contrib went with TensorFlow 2.0"),
        ("import tensorflow.saved_model", "TensorFlow has tf.saved_model, but tutorlib does not"),
        ("from tensorflow import Session", "lives on as tf.compat.v1.Session"),
        ("from keras.layers import LSTM", "TensorFlow has tf.keras.layers.LSTM, but tutorlib does"),
        ("import tensorflow.constant", "No module named 'tensorflow.constant'"),
        (MNIST, "tutorlib run --v1"),
    ],
)
def test_a_failed_import_says_why(statement, words):
    stand_in()
    with pytest.raises(ImportError, match=words):
        imported(statement)


def test_other_packages_with_a_like_name_are_left_alone():
    stand_in()
    with pytest.raises(ModuleNotFoundError) as raised:
        importlib.import_module("tensorflow_no_such_addon")
    assert raised.value.name == "tensorflow_no_such_addon"


def test_undoing_puts_back_what_was_there(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", real := object())
    finders = list(sys.meta_path)
    undo = stand_in(v1=True)
    assert imported("from tensorflow.python.framework import ops as found") is tf.compat.v1
    undo()
    assert (sys.modules["tensorflow"], sys.meta_path) == (real, finders)
    assert "python" not in vars(tf.compat.v1)


@pytest.mark.parametrize(
    ("extension", "module", "eager"),
    [("tutorlib", tf, True), ("tutorlib.tf.compat.v1", tf.compat.v1, False)],
)
def test_one_line_in_a_notebook(extension, module, eager, tmp_path):
    cell = "import tensorflow as tf\nprint(tf.__name__, tf.executing_eagerly())"
    ipython = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}"]
    command = [*ipython, "-c", f"%load_ext {extension}\n{cell}"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert done.stdout.split()[-2:] == [module.__name__, str(eager)]


def write_mnist(folder, count):
    labels = np.arange(count, dtype=np.uint8) % 10
    images = np.broadcast_to(labels[:, None, None] * 25, (count, 28, 28))
    for part in ("train", "t10k"):
        for kind, array in (("images-idx3", images), ("labels-idx1", labels)):
            header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
            (folder / f"{part}-{kind}-ubyte.gz").write_bytes(
                gzip.compress(header + array.tobytes())
            )


def test_the_old_mnist_reader_deals_each_example_once_an_epoch(tmp_path):
    write_mnist(tmp_path, 12)
    stand_in(v1=True)
    mnist = imported(MNIST).read_data_sets(tmp_path, one_hot=True, validation_size=2)
    assert [part.num_examples for part in mnist] == [10, 2, 12]
    images, labels = map(
        np.concatenate, zip(*[mnist.train.next_batch(4) for _ in range(5)], strict=True)
    )
    assert (images.shape, images.dtype, mnist.train.epochs_completed) == ((20, 784), "float32", 1)
    assert labels[:10].sum(0).tolist() == labels[10:].sum(0).tolist() == [1] * 10
    np.testing.assert_allclose(images[:, 0], labels.argmax(1) * 25 / 255, rtol=1e-6)


def test_a_damaged_mnist_file_is_named(tmp_path):
    write_mnist(tmp_path, 12)
    damaged = tmp_path / "t10k-images-idx3-ubyte.gz"
    damaged.write_bytes(damaged.read_bytes()[:30])
    stand_in(v1=True)
    with pytest.raises(ValueError, match=r"t10k-images-idx3-ubyte\.gz is damaged"):
        imported(MNIST).read_data_sets(tmp_path)
