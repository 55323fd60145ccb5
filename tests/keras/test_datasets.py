"""The loaders, against a server on this machine that holds small stand-ins for the real files."""

import gzip
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.keras import datasets

IMAGES = np.arange(3 * 28 * 28).astype("uint8").reshape(3, 28, 28)
LABELS = np.array([7, 0, 9], "uint8")


@pytest.fixture
def served(tmp_path, monkeypatch):
    folder = tmp_path / "served"
    folder.mkdir()
    np.savez(folder / "mnist.npz", x_train=IMAGES, y_train=LABELS, x_test=IMAGES[:1], y_test=[7])
    np.savez(folder / "boston_housing.npz", x=np.arange(10.0)[:, None], y=np.arange(10.0))
    for part in ("train", "t10k"):
        images, labels = bytes(16) + IMAGES.tobytes(), bytes(8) + LABELS.tobytes()
        (folder / f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
        (folder / f"{part}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(labels))
    sums = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.iterdir()}
    assert sums.keys() == datasets.SHA256.keys()

    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(datasets, "ORIGIN", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(datasets, "SHA256", sums)
    monkeypatch.setenv("KERAS_HOME", str(tmp_path / "我的 keras"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "我的 keras" / "datasets"


@pytest.mark.parametrize("name", ["mnist", "fashion_mnist"])
def test_a_set_is_downloaded_once(served, capsys, name):
    load = getattr(tf.keras.datasets, name).load_data
    load()
    assert "Downloading data from http://127.0.0.1" in capsys.readouterr().out
    for file in served.iterdir():
        file.unlink()
    (images, labels), _ = load()
    assert capsys.readouterr().out == ""
    np.testing.assert_array_equal(images, IMAGES, strict=True)
    np.testing.assert_array_equal(labels, LABELS, strict=True)


def test_files_go_where_keras_keeps_them(served, cache):
    tf.keras.datasets.mnist.load_data()
    tf.keras.datasets.fashion_mnist.load_data()
    assert (cache / "mnist.npz").exists()
    assert (cache / "fashion-mnist" / "t10k-labels-idx1-ubyte.gz").exists()


def test_houses_keep_their_prices_when_split(served):
    (x, y), (x_test, y_test) = tf.keras.datasets.boston_housing.load_data()
    assert (len(x), len(x_test)) == (8, 2)
    assert [*x[:, 0], *x_test[:, 0]] == [*y, *y_test] != sorted([*y, *y_test])


def test_a_wrong_download_is_refused_and_not_kept(served, cache):
    (served / "mnist.npz").write_bytes(b"<html>Sign in to the campus network</html>")
    with pytest.raises(ValueError, match="hash does not match"):
        tf.keras.datasets.mnist.load_data()
    assert list(cache.iterdir()) == []


def test_a_damaged_copy_is_fetched_again(served, cache):
    cache.mkdir(parents=True)
    (cache / "mnist.npz").write_bytes((served / "mnist.npz").read_bytes()[:100])
    assert tf.keras.datasets.mnist.load_data()[0][1].tolist() == [7, 0, 9]


def test_a_copy_from_elsewhere_is_read_and_left_alone(served, cache, capsys):
    cache.mkdir(parents=True)
    np.savez_compressed(cache / "mnist.npz", **np.load(served / "mnist.npz"))
    content = (cache / "mnist.npz").read_bytes()
    assert tf.keras.datasets.mnist.load_data()[0][1].tolist() == [7, 0, 9]
    assert (capsys.readouterr().out, (cache / "mnist.npz").read_bytes()) == ("", content)


def test_a_failed_download_says_where_to_put_the_file(served, cache):
    (served / "mnist.npz").unlink()
    with pytest.raises(OSError, match="URL fetch failure") as raised:
        tf.keras.datasets.mnist.load_data()
    assert str(cache / "mnist.npz") in str(raised.value)
