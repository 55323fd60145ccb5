import json
import pickle
import shutil
import zipfile

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.core import dtypes
from tutorlib.engine.checkpoints.files import read_arrays, write_arrays

STORABLE = sorted(dtypes.ANY - {dtypes.resource, dtypes.variant, dtypes.string}, key=repr)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my 模型" / "weights"


def test_every_dtype_and_shape_comes_back(path):
    arrays = {dtype.name: np.ones((2, 3), dtype.numpy).T for dtype in STORABLE} | {
        "../层/kernel:0": np.arange(6.0).reshape(2, 3).T,
        "empty": np.zeros((0, 3), np.int32),
        "scalar": np.array(1.5, np.float32),
        "text": np.array([[b"", b"a\0"], [b"\xff", "é".encode()]], object),
        "word": np.array(b"a\0", object),
    }
    write_arrays(path, arrays, about={"step": 3})
    back, about = read_arrays(path)
    assert about == {"step": 3}
    assert [(k, v.dtype, v.shape, v.tolist()) for k, v in back.items()] == [
        (k, v.dtype, v.shape, v.tolist()) for k, v in arrays.items()
    ]


def test_the_first_format_stays_readable(path):
    path.parent.mkdir()
    listed = [{"name": "w", "dtype": "int16", "shape": [2]}]
    contents = {"format": "tutorlib-arrays", "version": 1, "arrays": listed, "about": None}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("contents.json", json.dumps(contents))
        archive.writestr("0", b"\x01\x00\x00\x01")
    assert read_arrays(path)[0]["w"].tolist() == [1, 256]


def test_a_failed_write_leaves_the_old_file_alone(path):
    write_arrays(path, {"w": np.ones(2)})
    with pytest.raises(TypeError):
        write_arrays(path, {"w": np.zeros(2)}, about=object())
    assert read_arrays(path)[0]["w"].tolist() == [1, 1]
    assert list(path.parent.iterdir()) == [path]


def test_no_damage_gives_wrong_values(path):
    write_arrays(path, {"w": np.arange(4.0)})
    good = path.read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :] for at in range(len(good))]
    for content in [b"", pickle.dumps({}), good[: len(good) // 2], *flipped]:
        path.write_bytes(content)
        try:
            assert read_arrays(path)[0]["w"].tolist() == [0, 1, 2, 3]
        except tf.errors.DataLossError as error:
            assert str(path) in str(error)


def test_a_later_format_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tutorlib.engine.checkpoints.files.VERSION", 2)
        write_arrays(path, {})
    with pytest.raises(tf.errors.DataLossError, match="later release"):
        read_arrays(path)


def test_a_copied_folder_never_deletes_the_originals_checkpoints(tmp_path):
    checkpoint = tf.train.Checkpoint(weight=tf.Variable(1.0))
    first = tf.train.CheckpointManager(checkpoint, tmp_path / "原", max_to_keep=1).save()
    shutil.copytree(tmp_path / "原", tmp_path / "copy")
    second = tf.train.CheckpointManager(checkpoint, tmp_path / "copy", max_to_keep=1).save()
    assert tf.train.latest_checkpoint(tmp_path / "原") == first
    assert sorted(file.name for file in (tmp_path / "copy").glob("*.index")) == ["ckpt-2.index"]
    assert tf.train.latest_checkpoint(tmp_path / "copy") == second


def test_the_list_of_checkpoints_may_be_edited_on_windows_and_is_named_if_damaged(tmp_path):
    saved = tf.train.Checkpoint(weight=tf.Variable(1.0)).save(tmp_path / "模型")
    state = tmp_path / "checkpoint"
    state.write_text(state.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert tf.train.latest_checkpoint(tmp_path) == saved
    state.write_bytes(b"\xff\0")
    with pytest.raises(tf.errors.DataLossError, match="list of checkpoints"):
        tf.train.latest_checkpoint(tmp_path)


def test_a_restore_that_does_not_fit_changes_nothing(tmp_path):
    path = tf.train.Checkpoint(a=tf.Variable(1), b=tf.Variable(2)).save(tmp_path / "model")
    a = tf.Variable(0)
    with pytest.raises(ValueError, match="incompatible tensor"):
        tf.train.Checkpoint(a=a, b=tf.Variable([0, 0])).restore(path)
    assert a.numpy() == 0


def test_a_saver_refuses_another_shape_and_changes_nothing(tmp_path):
    v1 = tf.compat.v1
    with v1.Session() as session:
        a, b, wide = tf.Variable(1), tf.Variable(2), tf.Variable([0, 0])
        session.run(v1.global_variables_initializer())
        path = v1.train.Saver({"a": b, "b": b}).save(session, tmp_path / "model")
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"b has shape \[2\] here"):
            v1.train.Saver({"a": a, "b": wide}).restore(session, path)
        assert session.run(a) == 1
        with pytest.raises(ValueError, match=r"newest checkpoint there is .*model"):
            v1.train.Saver().restore(session, f"{path}-1")


def test_an_unbuilt_model_and_optimizer_get_their_values_when_they_are_built(tmp_path):
    def make():
        layers = [tf.keras.layers.Dense(2), tf.keras.layers.BatchNormalization()]
        model, optimizer = tf.keras.Sequential(layers), tf.keras.optimizers.Adam(0.1)
        return tf.train.Checkpoint(model=model, optimizer=optimizer)

    def step(saved):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(saved.model(tf.eye(3), training=True) ** 3)
        weights = saved.model.trainable_variables
        saved.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
        return [weight.tolist() for weight in saved.model.get_weights()]

    trained, fresh = make(), make()
    step(trained)
    status = fresh.restore(trained.save(tmp_path / "model"))
    assert [step(fresh), step(fresh)] == [step(trained), step(trained)]
    status.assert_consumed()


def test_a_variable_made_while_tracing_gets_its_value(tmp_path):
    class Lazy(tf.Module):
        weight = None

        @tf.function
        def __call__(self, start):
            if self.weight is None:
                self.weight = tf.Variable(start)
            return self.weight * 2

    trained, fresh = Lazy(), Lazy()
    trained(7.0)
    tf.train.Checkpoint(net=fresh).restore(tf.train.Checkpoint(net=trained).save(tmp_path / "net"))
    assert fresh(0.0).numpy() == 14
