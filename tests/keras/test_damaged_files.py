"""A bad file gets an error that names the cause. It runs no code, and changes no model."""

import base64
import json
import marshal
import random
import subprocess
import sys
import zipfile

import h5py
import numpy as np
import pytest

from tutorlib import tf
from tutorlib.engine.checkpoints.files import write_arrays

keras, layers = tf.keras, tf.keras.layers
KERNEL = "layers/dense_1/vars/0"


def small():
    x = inputs = keras.Input((2,), name="in")
    for name in ("first", "last"):
        x = layers.Dense(2, name=name)(x)
    model = keras.Model(inputs, x)
    model.compile("sgd", "mse", metrics=[keras.metrics.AUC()])
    model.optimizer.build(model.trainable_weights)
    return model


@pytest.fixture
def path(tmp_path):
    small().save(tmp_path / "model.keras")
    return tmp_path / "model.keras"


@pytest.fixture
def weights(tmp_path):
    small().save_weights(tmp_path / "model.weights.h5")
    return tmp_path / "model.weights.h5"


def replace(path, name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path) as archive:
        members = {x: archive.read(x) for x in archive.namelist()} | {name: content}
    with zipfile.ZipFile(path, "w", method) as archive:
        for member, value in members.items():
            if value is not None:
                archive.writestr(member, value)


def description(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("config.json"))


def assert_refused(path, words):
    model = small()
    before = model.get_weights()
    with pytest.raises((ValueError, OSError), match=words) as caught:
        model.load_weights(path)
    assert path.name in str(caught.value)
    np.testing.assert_equal(model.get_weights(), before)


@pytest.mark.parametrize("share", [0, 0.3, 0.99])
def test_a_file_that_is_cut_short(path, weights, share):
    for file in (path, weights):
        file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
        assert_refused(file, "cut short|truncated file")


def external_link(file, other):
    file[KERNEL] = h5py.ExternalLink(other, KERNEL)


def virtual(file, other):
    layout = h5py.VirtualLayout((2, 2), "f4")
    layout[:] = h5py.VirtualSource(other, KERNEL, (2, 2))
    file.create_virtual_dataset(KERNEL, layout)


def many_names(file, _):
    file[KERNEL] = np.zeros(10_000)
    for name in "abc":
        file[name] = file[KERNEL]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda file, _: None, "lacks the entry"),
        (lambda file, _: file.create_dataset(KERNEL, (2, 3), "f4"), r"received \[\(2, 3\)"),
        (lambda file, _: file.create_dataset(KERNEL, (10**6, 10**6), "f4"), "expands to"),
        (lambda file, _: file.create_dataset(KERNEL, (2, 2), "f4", compression=1), "compressed"),
        (lambda file, _: file.create_dataset(KERNEL, data=["a"]), "does not hold numbers"),
        (lambda file, x: file.create_dataset(KERNEL, (2, 2), "f4", external=x), "other files"),
        (lambda file, _: file.update({KERNEL: h5py.SoftLink("/vars")}), "SoftLink"),
        (lambda file, _: file.update({KERNEL: file["layers"]}), "groups repeat"),
        (lambda file, _: file.create_group("a/" * 500), "nested over"),
        (external_link, "ExternalLink"),
        (virtual, "virtual"),
        (many_names, "expands to"),
    ],
)
def test_bad_weights(path, weights, damage, words, tmp_path):
    small().save_weights(other := str(tmp_path / "other.weights.h5"))
    with h5py.File(weights, "a") as file:
        del file[KERNEL]
        damage(file, other)
    replace(path, "model.weights.h5", weights.read_bytes())
    assert_refused(weights, words)
    with pytest.raises(ValueError, match=words):
        keras.models.load_model(path)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("config.json", None, "has no config.json"),
        ("config.json", "{", "not JSON"),
        ("config.json", "[" * 200 + "]" * 200, "nested over"),
        ("config.json", "[" * 10**5, "nested over"),
        ("config.json", " " * 2**25, "expand to"),
        ("contents.json", " " * 2**25, "expand to"),
    ],
    ids=range(6),
)
def test_bad_members(path, name, content, words):
    replace(path, name, content)
    assert_refused(path, words)


def test_a_zip_may_be_deflated_and_no_more(path):
    replace(path, "notes.txt", "Zipped again.")
    assert keras.models.load_model(path).count_params() == 12
    replace(path, "notes.txt", "", zipfile.ZIP_BZIP2)
    assert_refused(path, "other than deflate")


def function(module, name):
    return {"module": module, "class_name": "function", "config": name}


def fed_by(name):
    tensor = {"class_name": "__keras_tensor__", "config": {"keras_history": [name, 0, 0]}}
    return [{"args": [tensor], "kwargs": {}}]


POWER = {"module": "keras.src.ops.numpy", "class_name": "Power"}


@pytest.mark.parametrize(
    ("entry", "config", "error", "words"),
    [
        ({"class_name": "LSTM"}, {}, NotImplementedError, "has keras.layers.LSTM, but tutorlib"),
        ({"class_name": "Dunce"}, {}, TypeError, "Could not locate class or function 'Dunce'"),
        ({"module": "subprocess", "class_name": "Popen"}, {}, TypeError, "Could not locate"),
        (POWER | {"class_name": "Einsum"}, {}, NotImplementedError, "keras.ops.einsum"),
        (POWER | {"inbound_nodes": [{"args": [9, 9**9], "kwargs": {}}]}, {}, ValueError, "no tens"),
        ({"inbound_nodes": fed_by("last")}, {}, ValueError, "in a loop"),
        ({"inbound_nodes": fed_by("nobody")}, {}, ValueError, "nobody"),
        ({}, {"activation": function("os", "system")}, TypeError, "Could not locate"),
        ({}, {"activation": function("builtins", "eval")}, TypeError, "Could not locate"),
        ({}, {"activation": function("keras.utils", "get_file")}, Exception, "get_file"),
        ({}, {"activation": function("keras.layers", "__getattr__")}, TypeError, "not locate"),
        ({}, {"activation": function("tensorflow", "write_file")}, TypeError, "not locate"),
        ({}, {"activation": "mish"}, NotImplementedError, "mish"),
        ({}, {"dtype": "mixed_float16"}, NotImplementedError, "mixed precision"),
        ({}, {"lora_rank": 2}, NotImplementedError, "lora_rank"),
        ({}, {"units": 10**10}, ValueError, "far more than the file holds"),
        ({}, {"units": 3}, ValueError, "'first' expected variables of shapes"),
        ({}, {"units": "two"}, ValueError, "Dense cannot be made"),
    ],
)
def test_bad_layers(path, entry, config, error, words):
    described = description(path)
    layer = described["config"]["layers"][1]
    layer.update(entry, config=layer["config"] | config)
    replace(path, "config.json", json.dumps(described))
    with pytest.raises(error, match=words):
        keras.models.load_model(path)


def test_a_bad_metric_does_not_keep_the_layers_from_loading(path):
    described = description(path)
    described["compile_config"]["metrics"][0]["config"]["num_thresholds"] = 10**11
    replace(path, "config.json", json.dumps(described))
    with pytest.raises(ValueError, match=r"(?s)compile=False.*far more than"):
        keras.models.load_model(path)
    assert not keras.models.load_model(path, compile=False).compiled


@pytest.mark.parametrize("safe_mode", [True, False])
def test_marshalled_code_is_never_run(path, tmp_path, safe_mode):
    code = compile(f"open({str(tmp_path / 'ran')!r}, 'w').close()", "<lambda>", "exec")
    packed = {"code": base64.b64encode(marshal.dumps(code)).decode()}
    described = description(path)
    config = {"function": {"class_name": "__lambda__", "config": packed}}
    described["config"]["layers"][1].update(class_name="Lambda", config=config)
    replace(path, "config.json", json.dumps(described))
    with pytest.raises(ValueError, match="Python lambda, which is disallowed"):
        keras.models.load_model(path, safe_mode=safe_mode)
    assert not (tmp_path / "ran").exists()


def test_models_that_each_call_the_last_many_times(path):
    layer = {"module": "keras.layers", "class_name": "Identity", "config": {}}
    start = {**layer, "class_name": "InputLayer", "config": {"batch_shape": [None, 2]}}
    for number in range(20):
        again = {"class_name": "", "config": {}, "shared_object_id": number}
        config = {"name": "m", "layers": [start, layer | {"shared_object_id": number}]}
        config["layers"] += [again] * 200
        layer = {"module": "keras", "class_name": "Sequential", "config": config}
    replace(path, "config.json", json.dumps(layer))
    with pytest.raises(ValueError, match="would call over 10,000 layers"):
        keras.models.load_model(path)


def test_the_first_format_has_the_same_limits(path):
    config = {"is": "dict", "items": [["input_dim", 10**6], ["output_dim", 10**6]]}
    layer = {"is": "layer", "number": 0, "name": "e", "trainable": True, "config": config}
    layer["class"] = {"is": "name", "module": "layers", "name": "Embedding"}
    write_arrays(path, {}, {"kind": "keras model", "model": layer, "input_shape": [None, 1]})
    with pytest.raises(ValueError, match="far more than the file holds"):
        keras.models.load_model(path)


def test_files_of_keras_2_are_named_as_such(path, tmp_path):
    with h5py.File(tmp_path / "old.h5", "w") as file:
        file["model_weights/dense/kernel:0"] = np.ones((2, 2))
    replace(path, "metadata.json", '{"keras_version": "2.15.0"}')
    for file in (path, tmp_path / "old.h5"):
        with pytest.raises(NotImplementedError, match="of Keras 2"):
            keras.models.load_model(file)


def test_a_changed_byte_is_noticed_or_harmless(path):
    content, pick = path.read_bytes(), random.Random(0)
    expected, refused = keras.models.load_model(path).get_weights(), 0
    for _ in range(60):
        damaged = bytearray(content)
        damaged[pick.randrange(len(content))] ^= 1 << pick.randrange(8)
        path.write_bytes(damaged)
        try:
            found = keras.models.load_model(path).get_weights()
        except (ValueError, OSError, NotImplementedError):
            refused += 1
        else:
            np.testing.assert_equal(found, expected)
    assert refused > 50


@pytest.mark.parametrize("method", ["save", "save_weights"])
def test_a_save_that_fails_leaves_the_earlier_file(path, weights, method, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        getattr(small(), method)(path if method == "save" else weights)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_h5py_waits_for_the_first_file():
    code = "import sys; from tutorlib import tf; tf.keras.models; sys.exit('h5py' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
