"""`tutorlib start` in a folder that an earlier release filled."""

import json
import os

import pytest

from tests.keeping.notebooks import (
    EDITORS,
    FIRST,
    answer,
    answer_in,
    as_colab,
    as_jupyter,
    by_id,
    cell,
    dump,
    load,
    snapshot,
    texts,
)
from tutorlib.exercises.keeping import merge
from tutorlib.workspace.folder import prepare

MINE = "def bill(prices, counts):\n    return tf.reduce_sum(prices * counts)  # 我的"


@pytest.fixture
def path(folder, lesson):
    prepare(folder)
    return folder / FIRST


def reworded(lesson, cell_id="cell-1", more="\n\nSome new words."):
    by_id(lesson)[cell_id]["source"] += more
    return lesson


@pytest.mark.parametrize("editor", EDITORS)
def test_running_and_saving_is_not_typing(folder, path, lesson, release, editor):
    copy = load(path)
    copy["cells"] += [cell(""), dict(by_id(copy)["answer-bill"])]
    path.write_bytes(editor(copy))
    shipped = release(reworded(lesson), "1.1")
    assert prepare(folder) == [f"Your lessons are in {folder} (0 notebooks added, 1 updated)."]
    assert load(path)["cells"] == load(shipped / FIRST)["cells"]
    assert not (folder / "old-copies").exists()


def test_a_new_picture_reaches_only_a_copy_with_no_typing(folder, path, lesson, release):
    picture = [{"output_type": "stream", "name": "stdout", "text": "new"}]
    by_id(lesson)["cell-4"]["outputs"] = picture
    release(lesson, "1.1")
    prepare(folder)
    assert by_id(load(path))["cell-4"]["outputs"] == picture
    answer(path, bill=MINE)
    before = path.read_bytes()
    by_id(lesson)["cell-4"]["outputs"] = []
    release(lesson, "1.2")
    prepare(folder)
    assert path.read_bytes() == before


def test_the_old_file_is_kept_and_named_and_the_next_start_does_nothing(
    folder, path, lesson, release
):
    answer(path, bill=MINE)
    before = path.read_bytes()
    by_id(lesson)["check-bill"]["outputs"] = [{"output_type": "stream", "text": "Not attempted"}]
    release(reworded(lesson), "1.1")
    said = prepare(folder)
    (old,) = (folder / "old-copies").iterdir()
    assert old.read_bytes() == before
    assert old.name in said[1]
    assert answer_in(path, "bill") == MINE
    assert by_id(load(path))["check-bill"]["outputs"] == []
    after = snapshot(folder)
    assert len(prepare(folder)) == 1
    assert snapshot(folder) == after


def test_a_cell_that_needs_a_dropped_name_is_noted_once_and_stops_nothing(folder, lesson, release):
    lesson["cells"].append(cell("scores = 1\nkept = 2") | {"id": "last"})
    release(lesson, "1.1")
    prepare(folder)
    copy = load(path := folder / FIRST)
    copy["cells"] += [cell("print(kept)"), cell("print(scores)")]
    path.write_bytes(as_jupyter(copy))
    for version in ("1.2", "1.3"):
        by_id(lesson)["last"]["source"] = f"kept = {version}"
        release(lesson, version)
        prepare(folder)
        note = f"*{merge.NAMES_GONE.format(names='`scores`')}*"
        assert texts(path)[-4:] == [f"kept = {version}", "print(kept)", note, "print(scores)"]
        tags = [each["metadata"].get("tags") for each in load(path)["cells"][-3:]]
        assert tags == [None, None, ["raises-exception"]]


def test_only_the_latest_starter_is_shown_above_an_answer(folder, path, lesson, release):
    answer(path, bill=MINE)
    for version, changed in [("1.1", "answer-bill"), ("1.2", "answer-bill"), ("1.3", "cell-1")]:
        release(reworded(lesson, changed, f"\n# {version}"), version)
        prepare(folder)
        starter = by_id(lesson)["answer-bill"]["source"]
        note = f"*{merge.NEW_STARTER}*\n\n````python\n{starter}\n````"
        assert texts(path)[texts(path).index(MINE) - 1] == note
        assert len(texts(path)) == len(lesson["cells"]) + 1


@pytest.mark.parametrize("editor", EDITORS)
def test_an_edit_replaces_its_cell_unless_that_changed_too(folder, path, lesson, release, editor):
    copy = load(path)
    by_id(copy)["cell-8"]["source"] = "prices + 2"
    mine = by_id(copy)["cell-6"]["source"] = by_id(copy)["cell-6"]["source"].replace("3.0", "10.0")
    path.write_bytes(editor(copy))
    release(reworded(lesson, "cell-6", "\norders.shape"), "1.1")
    prepare(folder)
    expected = [each["source"] for each in lesson["cells"]]
    expected[8] = "prices + 2"
    expected[6:6] = [f"*{merge.BOTH_CHANGED}*", mine]
    assert texts(path) == expected


def test_a_helper_stays_ahead_of_an_answer_that_moves(folder, path, lesson, release):
    copy = load(path)
    copy["cells"].insert(18, cell("def total(x):\n    return tf.reduce_sum(x)"))
    by_id(copy)["answer-bill"]["source"] = "def bill(p, c):\n    return total(p * c)"
    dump(copy, path)
    cells = lesson["cells"]
    lesson["cells"] = cells[:5] + cells[18:21] + cells[5:18] + cells[21:]
    release(lesson, "1.1")
    prepare(folder)
    assert [text[:9] for text in texts(path)[6:9]] == ["def total", "def bill(", 'check("bi']


def test_a_pasted_picture_comes_with_its_note(folder, path, lesson, release):
    copy, picture = load(path), {"a.png": {"image/png": "AAAA"}}
    copy["cells"].append(
        cell("![](attachment:a.png) \ud83d", "markdown") | {"attachments": picture}
    )
    path.write_bytes(json.dumps(copy).encode())
    release(reworded(lesson), "1.1")
    prepare(folder)
    assert load(path)["cells"][-1]["attachments"] == picture
    assert texts(path)[-1].endswith("\ud83d")


@pytest.mark.parametrize("editor", EDITORS)
def test_an_earlier_tutorlib_leaves_a_later_lesson(folder, lesson, release, editor):
    release(reworded(json.loads(json.dumps(lesson))), "1.10")
    prepare(folder)
    (folder / FIRST).write_bytes(before := editor(load(folder / FIRST)))
    release(lesson, "1.9")
    assert "later tutorlib, 1.10" in prepare(folder)[1]
    assert (folder / FIRST).read_bytes() == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b'"source"', b'"sauce"', 1),
        lambda content: b'{"cells": [3]}',
        lambda content: b"[" * 100_000,
        lambda content: json.dumps({"cells": [cell("from tutorlib import tf")]}).encode(),
        lambda content: content.replace(b'"lesson": "00', b'"lesson": "07'),
    ],
)
def test_a_damaged_file_or_another_notebook_is_left_and_named(folder, path, lesson, release, spoil):
    path.write_bytes(before := spoil(path.read_bytes()))
    release(reworded(lesson), "1.1")
    assert f"{FIRST} was left as it is" in prepare(folder)[1]
    assert path.read_bytes() == before


def test_an_instructors_lesson_and_a_renamed_copy_are_left(folder, path, lesson, release):
    before = path.read_bytes()
    path.with_suffix(".practice.json").write_bytes(b"{}")
    (folder / "mine.ipynb").write_bytes(before)
    release(reworded(lesson), "1.1")
    prepare(folder)
    assert path.read_bytes() == (folder / "mine.ipynb").read_bytes() == before


@pytest.mark.parametrize("stamp", [3, {}, {"cells": "a b", "lesson": FIRST}, {"cells": None}])
def test_a_damaged_stamp_is_as_good_as_none(folder, path, lesson, release, stamp):
    answer(path, bill=MINE)
    dump(load(path) | {"metadata": {"tutorlib": {"edition": stamp}}}, path)
    release(reworded(lesson), "1.1")
    prepare(folder)
    assert answer_in(path, "bill") == MINE
    assert len(texts(path)) == len(lesson["cells"])


def test_a_copy_of_an_unknown_edition_loses_nothing(folder, lesson, release):
    copy = reworded(json.loads(json.dumps(lesson)), "cell-3", " Only this edition says so.")
    by_id(copy)["answer-bill"]["source"] = MINE
    folder.mkdir()
    (folder / FIRST).write_bytes(as_colab(copy))
    release(reworded(reworded(lesson), "cell-5"), "1.1")
    prepare(folder)
    assert answer_in(folder / FIRST, "bill") == MINE
    assert by_id(lesson)["cell-5"]["source"] in texts(folder / FIRST)
    assert any("Only this edition" in text for text in texts(folder / FIRST))


def test_typing_in_the_shipped_folder_never_passes_for_the_lesson(folder, lesson, release):
    worked_in = json.loads(as_jupyter(json.loads(json.dumps(lesson))))
    by_id(worked_in)["answer-bill"]["source"] = MINE
    shipped = release(worked_in, "1.0")
    before = snapshot(shipped)
    prepare(shipped)
    assert snapshot(shipped) == before
    prepare(folder)
    release(reworded(lesson), "1.1")
    prepare(folder)
    assert answer_in(folder / FIRST, "bill") == MINE


@pytest.mark.parametrize("survived", range(3))
@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_a_crash_at_any_write_loses_nothing(
    folder, path, lesson, release, monkeypatch, survived, error
):
    answer(path, bill=MINE)
    before = path.read_bytes()
    release(reworded(lesson), "1.1")
    writes = iter(range(10))

    def fsync(_):
        if next(writes) == survived:
            raise error

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        try:
            prepare(folder)
        except KeyboardInterrupt:
            assert path.read_bytes() == before
    assert next(writes) > survived
    assert answer_in(path, "bill") == MINE
    prepare(folder)
    assert answer_in(path, "bill") == MINE
    assert by_id(lesson)["cell-1"]["source"] in texts(path)
    assert [old.read_bytes() for old in (folder / "old-copies").iterdir()] == [before]
