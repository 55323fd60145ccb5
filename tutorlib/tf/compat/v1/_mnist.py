"""The handwritten digits, as `tensorflow.examples.tutorials.mnist.input_data` gave them in 1.15."""

import gzip
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tutorlib import tf as v2
from tutorlib.core.errors import unsupported
from tutorlib.core.values import Array

_FILES = [
    f"{part}-{kind}-ubyte.gz"
    for part in ("train", "t10k")
    for kind in ("images-idx3", "labels-idx1")
]


class DataSet:
    """Images and their labels, dealt out in shuffled batches."""

    def __init__(self, images: Array, labels: Array, seed: int | None = None) -> None:
        self.images, self.labels, self.num_examples = images, labels, len(images)
        self.epochs_completed = 0
        self._chance = np.random.default_rng(np.random.randint(2**31) if seed is None else seed)
        self._undealt = np.zeros(0, int)
        self._dealt = 0

    def next_batch(self, batch_size: int, shuffle: bool = True) -> tuple[Array, Array]:
        """The next images and labels. Each is dealt once before any is dealt again."""
        if not self.num_examples:
            raise ValueError("This part of the data set has no examples.")
        while len(self._undealt) < batch_size:
            order = (self._chance.permutation if shuffle else np.arange)(self.num_examples)
            self._undealt = np.concatenate([self._undealt, order])
        batch, self._undealt = self._undealt[:batch_size], self._undealt[batch_size:]
        self._dealt += batch_size
        self.epochs_completed = (self._dealt - 1) // self.num_examples
        return self.images[batch], self.labels[batch]


class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet


def read_data_sets(
    train_dir: str,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = v2.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
) -> Datasets:
    """Read MNIST's four files from a folder or, if it lacks them, from Keras's download."""
    if fake_data:
        raise unsupported("`fake_data`")
    paths = [Path(train_dir, name) for name in _FILES]
    if all(path.is_file() for path in paths):
        images, labels, test_images, test_labels = map(_read_idx, paths)
    else:
        from tutorlib.tf.keras.datasets import mnist

        (images, labels), (test_images, test_labels) = mnist.load_data()
    if not 0 <= validation_size <= len(images):
        raise ValueError(
            f"Validation size should be between 0 and {len(images)}. Received: {validation_size}."
        )

    def part(images: Array, labels: Array) -> DataSet:
        _, rows, columns = images.shape
        images = images.reshape((-1, rows * columns) if reshape else (-1, rows, columns, 1))
        if v2.as_dtype(dtype) is v2.float32:
            images = images * np.float32(1 / 255)
        return DataSet(images, np.eye(10)[labels] if one_hot else labels, seed)

    return Datasets(
        train=part(images[validation_size:], labels[validation_size:]),
        validation=part(images[:validation_size], labels[:validation_size]),
        test=part(test_images, test_labels),
    )


def _read_idx(path: Path) -> Array:
    """The fourth byte is the rank. The size of each axis follows, and then the values."""
    try:
        content = gzip.decompress(path.read_bytes())
        shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
        return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, IndexError):
        raise ValueError(f"{path} is damaged. Delete it, and run this again.") from None
