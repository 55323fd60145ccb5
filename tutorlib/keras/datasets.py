"""Well-known data sets. Each is downloaded when first asked for, checked, and kept.

They are kept where Keras keeps them: in `datasets` under $KERAS_HOME, or else under ~/.keras.
"""

import gzip
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zipfile import BadZipFile

import numpy as np

from tutorlib.core.context import temporarily
from tutorlib.core.errors import failure
from tutorlib.core.platform import IN_BROWSER
from tutorlib.keras.lookup import refuse

# ruff: noqa: E501 (a checksum cannot be split)
ORIGIN = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/"
SHA256 = {
    "mnist.npz": "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1",
    "boston_housing.npz": "f553886a1f8d56431e820c5b82552d9d95cfcb96d1e678153f8839538947dff5",
    "train-images-idx3-ubyte.gz": "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
    "train-labels-idx1-ubyte.gz": "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
    "t10k-images-idx3-ubyte.gz": "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
    "t10k-labels-idx1-ubyte.gz": "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
}

Split = tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def get_file(
    fname: Any = None,
    origin: str | None = None,
    *,
    file_hash: str | None = None,
    cache_subdir: Any = "datasets",
    cache_dir: Any = None,
    **others: Any,
) -> str:
    """The path of a file in Keras's cache, after downloading it unless it is there and intact.

    >>> tf.keras.utils.get_file("marks.csv")
    Traceback (most recent call last):
    ValueError: Please specify the "origin" argument (URL of the file to download).
    """
    refuse("get_file", **others)
    if origin is None:
        raise ValueError('Please specify the "origin" argument (URL of the file to download).')
    if IN_BROWSER:
        advice = "This site downloads no data. Upload a file yourself, or use tutorlib.datasets."
        raise failure(OSError, f"URL fetch failure on {origin}", advice)
    import pooch  # it is slow to load

    path = _cache(cache_subdir, cache_dir) / (fname or Path(urlsplit(origin).path).name)
    checksum = file_hash and f"{'md5' if len(file_hash) == 32 else 'sha256'}:{file_hash}"

    def download(url: str, output_file: Any, _: Any) -> None:
        print(f"Downloading data from {url}", flush=True)
        pooch.HTTPDownloader(timeout=30)(url, output_file, None)

    try:
        with temporarily(pooch.get_logger(), disabled=True):
            return pooch.retrieve(origin, checksum, path.name, path.parent, downloader=download)
    except ValueError as error:
        words = "Incomplete or corrupted file detected. The file hash does not match."
        raise failure(ValueError, words, f"Nothing was kept from {origin}. Try again.") from error
    except OSError as error:
        advice = f"With no connection here, fetch that file elsewhere and save it as {path}."
        raise failure(OSError, f"URL fetch failure on {origin}: {error}", advice) from None


def _load(read: Callable[[Any], Any], name: str, saved_as: Any = None, folder: str = "") -> Any:
    """A copy that is there already is used, however it got there, unless it is damaged."""
    path = _cache(Path("datasets", folder)) / (saved_as or name)
    with suppress(OSError, EOFError, ValueError, BadZipFile, zlib.error):
        return read(path)
    return read(get_file(path, ORIGIN + name, file_hash=SHA256[name]))


def _cache(subdir: Any, home: Any = None) -> Path:
    return Path(home or os.environ.get("KERAS_HOME") or "~/.keras", subdir).expanduser().absolute()


def _arrays_in(path: Any) -> dict[str, np.ndarray]:
    with open(path, "rb") as file, np.load(file) as arrays:
        return dict(arrays)


def _unzipped(path: Any) -> bytes:
    return gzip.decompress(Path(path).read_bytes())


def load_mnist(path: Any = "mnist.npz") -> Split:
    """Handwritten digits (LeCun and Cortes; CC BY-SA 3.0): 60,000 to train on and 10,000 to test.

    Write `(x_train, y_train), (x_test, y_test) = tf.keras.datasets.mnist.load_data()`. An image is
    28 by 28 numbers from 0 to 255, and a label is its digit.
    """
    arrays = _load(_arrays_in, "mnist.npz", path)
    return (arrays["x_train"], arrays["y_train"]), (arrays["x_test"], arrays["y_test"])


def load_fashion_mnist() -> Split:
    """Ten kinds of clothes (Zalando SE; MIT licence), arranged exactly as MNIST is."""

    def read(name: str, header: int) -> np.ndarray:
        content = _load(_unzipped, f"{name}-ubyte.gz", folder="fashion-mnist")
        return np.frombuffer(content, np.uint8, offset=header)

    train, test = (
        (read(f"{part}-images-idx3", 16).reshape(-1, 28, 28), read(f"{part}-labels-idx1", 8))
        for part in ("train", "t10k")
    )
    return train, test


def load_boston_housing(
    path: Any = "boston_housing.npz", test_split: float = 0.2, seed: int = 113
) -> Split:
    """House prices of the 1970s with 13 features (Harrison and Rubinfeld).

    One feature rests on a racist assumption, so study this set rather than rely on it.
    """
    arrays = _load(_arrays_in, "boston_housing.npz", path)
    order = np.random.RandomState(seed).permutation(len(arrays["x"]))
    x, y = arrays["x"][order], arrays["y"][order]
    at = int(len(x) * (1 - test_split))
    return (x[:at], y[:at]), (x[at:], y[at:])
