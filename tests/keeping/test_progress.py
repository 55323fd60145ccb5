"""No record is dropped, whatever the order, and with no lock."""

import errno
import io
import json
import os
import zipfile
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import reduce
from multiprocessing import get_context
from operator import or_
from pathlib import Path
from random import Random

import pytest

from tests.memory.records import states, version_1
from tutorlib.exercises import bundle, progress
from tutorlib.exercises.keeping.restore import restore
from tutorlib.exercises.progress import Fact, History, How, Progress, Standing, store
from tutorlib.exercises.progress.facts import wrong_pick

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)


def solving(name):
    return Progress({"a": {name: History().noting(NOW, Fact.SOLVED)}})


def in_the_file(folder):
    return progress.parse((folder / progress.FILE_NAME).read_bytes())


def any_record(rng):
    record = version_1({"a": {rng.choice("xyz"): rng.choice(["solved", "tried"])}})
    for _ in range(rng.randrange(20)):
        now, name = NOW + timedelta(hours=rng.randrange(-60, 60)), rng.choice("uvwxyz")
        history = record.history("a", name)
        fact = rng.choice([*Fact, wrong_pick("1"), wrong_pick("2"), wrong_pick("3")])
        history = history.noting(now, fact) if history.is_open else history.begun_again()
        record = (record | Progress({"a": {name: history}})).choosing(rng.choice("sf"), now)
        record = record.answering(rng.choice("pq"), rng.random() < 0.5, now)
    return record | Progress(drilled=frozenset(rng.choice("pq")))


def test_records_merge_in_any_order_and_survive_the_file():
    rng = Random(0)
    for _ in range(100):
        records = [any_record(rng) for _ in range(3)]
        whole = reduce(or_, records)
        again = rng.sample(records * 2, 6)
        assert progress.encode(again[0] | reduce(or_, again[1:])) == progress.encode(whole)
        assert progress.parse(progress.encode(whole)) == whole
        assert whole.solved("a") == set().union(*(each.solved("a") for each in records))


@pytest.mark.parametrize(("hours", "how"), [(-1, How.REVEALED), (1, How.FIRST_TRY)])
def test_a_solution_read_on_another_machine_counts_only_if_it_came_first(hours, how):
    read = History().noting(NOW + timedelta(hours=hours), Fact.ANSWER)
    assert (History().noting(NOW, Fact.SOLVED) | read).how is how


def test_eight_processes_record_at_once(tmp_path):
    news = [solving(str(n)) for n in range(160)]
    with ProcessPoolExecutor(8, mp_context=get_context("spawn")) as pool:
        assert set(pool.map(progress.save, [tmp_path] * 160, news)) == {None}
    assert len(in_the_file(tmp_path).solved("a")) == 160
    assert len(list((tmp_path / ".tutorlib/progress").iterdir())) <= 8


@pytest.mark.parametrize("dies", [False, True])
@pytest.mark.parametrize("step", range(7))
def test_another_notebook_may_save_or_this_one_die_at_any_step(tmp_path, monkeypatch, step, dies):
    progress.save(tmp_path, solving("before"))
    steps = []

    def interrupted(action):
        def act(*arguments, **options):
            steps.append(action)
            if len(steps) == step + 1:
                progress.save(tmp_path, solving("other"))
                if dies:
                    raise KeyboardInterrupt
            return action(*arguments, **options)

        return act

    monkeypatch.setattr(store, "write_whole", interrupted(store.write_whole))
    for name in ("read_bytes", "unlink"):
        monkeypatch.setattr(Path, name, interrupted(getattr(Path, name)))
    if dies:
        with pytest.raises(KeyboardInterrupt):
            progress.save(tmp_path, solving("ours"))
        assert progress.read(tmp_path).solved("a") >= {"before", "other"}
    else:
        progress.save(tmp_path, solving("ours"))
        assert in_the_file(tmp_path).solved("a") == {"before", "other", "ours"}


def test_version_1_files_and_slips_migrate_whole(tmp_path):
    def write(name, lessons):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"version": 1, "lessons": lessons}), "utf-8-sig")

    write(progress.FILE_NAME, {"a": {"x": "solved", "y": "tried", "z": "tried"}})
    write(".tutorlib/progress/0123456789abcdef.json", {"a": {"y": "solved"}, "b": {"w": "tried"}})
    progress.save(tmp_path, solving("z") | solving("x"))
    record = in_the_file(tmp_path)
    for name in "xyz":
        assert record.history("a", name).how is How.UNKNOWN
        assert record.history("a", name).standing is Standing.SOLVED
    assert record.history("b", "w").standing is Standing.TRIED


def test_a_bundle_carries_everything(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    records = any_record(Random(1)), any_record(Random(2))
    progress.save(here, records[0])
    progress.save(there, records[1])
    (there / "a.ipynb").write_bytes(b"{}")
    content = bundle.pack(there)[0]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert progress.parse(archive.read(progress.FILE_NAME)) == records[1]
    assert not restore(bundle.unpack(io.BytesIO(content), "work.zip"), here).failures
    assert progress.read(here) == records[0] | records[1]


def test_a_lost_file_comes_back_and_a_later_releases_slip_stays(tmp_path):
    progress.save(tmp_path, solving("x"))
    later = tmp_path / ".tutorlib/progress/later.json"
    later.write_bytes(b'{"version": 3}')
    (tmp_path / progress.FILE_NAME).unlink()
    progress.save(tmp_path, solving("y"))
    assert in_the_file(tmp_path).solved("a") == {"x", "y"}
    assert later.exists()


@pytest.mark.parametrize(
    "change",
    [
        {"lessons": {"a": {"x": "solved"}}},
        {"lessons": {"a": {"x": [{"solved": 10**30}]}}},
        {"topics": {"rank": {"yesterday": [1, 0]}}},
        {"topics": {"rank": {"2027-01-01": [1, 2, 3]}}},
        {"topics": []},
        {"drilled": 1},
        {"route": None},
    ],
)
def test_damage_anywhere_is_a_value_error(change):
    content = json.loads(progress.encode(solving("x"))) | change
    with pytest.raises(ValueError, match=r"not a progress file|isoformat"):
        progress.parse(json.dumps(content).encode())


def test_the_learner_is_told_when_the_disk_is_full(tmp_path, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "this folder: No space left" in progress.save(tmp_path, solving("x"))
    assert states(tmp_path) == {}
