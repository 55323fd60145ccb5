"""No check's record is dropped."""

import errno
import io
import json
import os
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import filelock
import pytest

from tutorlib.exercises import bundle, progress


def in_the_file(folder):
    stored = json.loads((folder / progress.FILE_NAME).read_bytes())
    assert stored["version"] == 1
    return stored["lessons"]


def test_eight_processes_record_at_once(tmp_path):
    news = [{f"lesson {n % 8}": {f"exercise {n}": "solved"}} for n in range(320)]
    with ProcessPoolExecutor(8, mp_context=get_context("spawn")) as pool:
        assert set(pool.map(progress.record, [tmp_path] * 320, news)) == {None}
    assert sum(map(len, in_the_file(tmp_path).values())) == 320


def test_a_stuck_lock_loses_nothing(tmp_path):
    (tmp_path / "a.ipynb").write_bytes(b"{}")
    expected = {"a": {"x": "solved", "y": "tried"}}
    with filelock.FileLock(tmp_path / ".tutorlib-progress.lock"):
        for name, state in [("x", "solved"), ("x", "tried"), ("y", "tried")]:
            assert progress.record(tmp_path, {"a": {name: state}}) is None
        assert progress.read(tmp_path) == expected
        with zipfile.ZipFile(io.BytesIO(bundle.pack(tmp_path)[0])) as archive:
            assert progress.parse(archive.read(progress.FILE_NAME)) == expected
    progress.record(tmp_path, {"b": {"z": "tried"}})
    assert in_the_file(tmp_path) == expected | {"b": {"z": "tried"}}
    (tmp_path / progress.FILE_NAME).unlink()
    assert progress.read(tmp_path) == {}


@pytest.mark.parametrize("error", [NotImplementedError(), OSError(errno.ENOLCK, "No locks")])
def test_a_disk_without_locks_loses_nothing(tmp_path, monkeypatch, error):
    def acquire(*_, **__):
        raise error

    monkeypatch.setattr(filelock.FileLock, "acquire", acquire)
    for name in "xy":
        assert progress.record(tmp_path, {"a": {name: "solved"}}) is None
    assert progress.read(tmp_path) == {"a": {"x": "solved", "y": "solved"}}


def test_the_learner_is_told_when_the_disk_is_full(tmp_path, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "this folder: No space left" in progress.record(tmp_path, {"a": {"x": "solved"}})
    assert progress.read(tmp_path) == {}
