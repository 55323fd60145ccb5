"""Bundling and restoring, whatever the files are called and whenever Jupyter saves."""

import io
import os
import sys
import zipfile

import nbformat
import pytest

from tests.keeping.notebooks import (
    FIRST,
    OLD_BUNDLE,
    answer,
    answer_in,
    as_colab,
    by_id,
    cell,
    dump,
    load,
    snapshot,
    texts,
)
from tests.memory.records import version_1
from tutorlib.cli import main
from tutorlib.exercises import bundle, progress
from tutorlib.exercises.keeping import restore
from tutorlib.exercises.keeping.chooser import Chooser
from tutorlib.workspace.folder import prepare

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names")


@pytest.fixture
def yesterday(tmp_path, lesson):
    prepare(tmp_path / "yesterday")
    answer(tmp_path / "yesterday" / FIRST, bill="bill = 'yesterday'")
    return tmp_path / "yesterday"


def carry(source, folder):
    return restore.restore(bundle.unpack(io.BytesIO(bundle.pack(source)[0]), "zip"), folder)


def notes(text):
    return {"cells": [cell(text)], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def test_a_bundle_names_the_files_that_it_does_not_hold(yesterday):
    bundle.save(bundle.pack(yesterday)[0], yesterday)
    assert "Other files" not in bundle.pack(yesterday)[1]
    (yesterday / "my table.csv").write_text("1,2", encoding="utf-8")
    assert bundle.pack(yesterday)[1].endswith("Other files are not in it, such as my table.csv.")


@posix_only
@pytest.mark.parametrize("on_windows", [False, True])
def test_no_file_name_defeats_a_bundle(yesterday, folder, monkeypatch, on_windows):
    monkeypatch.setattr(restore, "_ON_WINDOWS", on_windows)
    gbk = [os.fsdecode(name.encode("gbk")) for name in ("笔记", "作业" * 60)]
    stems = ["A: notes", "A%3A notes", "C:/x", "..\\up", "a\\b", "con", "what?", "dot./x"]
    stems += ["new\nline", "é" * 124, "-rf", "$(x) `y`", "答案 🎉", *gbk, f"{gbk[0]}/x"]
    for number, stem in enumerate(stems):
        dump(notes(f"mine = {number}"), yesterday / f"{stem}.ipynb")
    (yesterday / "gone.ipynb").symlink_to("nowhere")
    (yesterday / "loop.ipynb").symlink_to("loop.ipynb")
    os.mkfifo(yesterday / "pipe.ipynb")
    os.utime(yesterday / FIRST, (0, 0))
    assert "left out: gone.ipynb, loop.ipynb, pipe.ipynb" in bundle.pack(yesterday)[1]
    assert not carry(yesterday, folder).failures
    found = [texts(path)[0] for path in folder.rglob("*.ipynb") if path.name != FIRST]
    assert sorted(found) == sorted(f"mine = {number}" for number in range(len(stems)))
    assert (folder / "A: notes.ipynb").exists() != on_windows
    assert (folder / "%63on.ipynb").exists() == on_windows
    assert not carry(yesterday, folder).written


@posix_only
def test_restoring_goes_round_whatever_is_in_the_way(yesterday, folder, tmp_path):
    names = ["gone.ipynb", "folder.ipynb", "mine.ipynb", "file/a.ipynb", "link/a.ipynb"]
    for name in names:
        dump(notes(name), yesterday / name)
    dump(notes("today"), folder / "mine.ipynb")
    (outside := tmp_path / "outside").mkdir()
    (folder / "link").symlink_to(outside)
    (folder / "gone.ipynb").symlink_to(outside / "gone")
    (folder / FIRST).symlink_to(outside / "gone")
    (folder / "folder.ipynb").mkdir()
    (folder / "file").touch()
    done = carry(yesterday, folder)
    assert len(done.written) == len(names) + 1
    assert all("(restored 1)" in str(path) for path in done.written)
    assert texts(folder / "mine.ipynb") == ["today"]
    assert not list(outside.iterdir())


def test_a_bundle_made_in_the_middle_of_an_autosave_is_whole(yesterday, folder):
    path = yesterday / FIRST
    path.with_name(f".~{FIRST}").write_bytes(path.read_bytes())
    path.write_bytes(path.read_bytes()[:500])
    assert carry(yesterday, folder).written == [folder / FIRST]
    assert answer_in(folder / FIRST, "bill") == "bill = 'yesterday'"


@pytest.mark.parametrize("solved_yesterday", [False, True])
def test_work_on_both_sides_is_joined(yesterday, folder, solved_yesterday):
    answer(yesterday / FIRST, what_flows="what_flows = 'C'")
    state = ["tried", "solved"][solved_yesterday]
    progress.save(yesterday, version_1({"00_start_here": {"bill": state}}))
    prepare(folder)
    answer(folder / FIRST, bill="bill = 'today'", doubled_prices="doubled_prices = 19")
    carry(yesterday, folder)
    other, used = ["bill = 'yesterday'", "bill = 'today'"][:: -1 if solved_yesterday else 1]
    assert answer_in(folder / FIRST, "bill") == used
    assert answer_in(folder / FIRST, "doubled_prices") == "doubled_prices = 19"
    assert answer_in(folder / FIRST, "what_flows") == "what_flows = 'C'"
    notebook = load(folder / FIRST)
    assert [each["source"] for each in notebook["cells"] if each["cell_type"] == "raw"] == [other]
    nbformat.validate(notebook)
    before = (folder / FIRST).read_bytes()
    assert not carry(yesterday, folder).written
    assert (folder / FIRST).read_bytes() == before


@pytest.mark.parametrize("then", ["start", "bundle"])
def test_a_save_from_the_open_page_does_not_undo_a_restore(yesterday, folder, tmp_path, then):
    prepare(folder)
    page = load(folder / FIRST)
    carry(yesterday, folder)
    page["cells"].append(cell("typed = 'before reloading'"))
    dump(page, folder / FIRST)
    if then == "start":
        assert "is back" in prepare(folder)[1]
    else:
        assert main(["bundle", str(folder), "--out", str(tmp_path / "out.zip")]) == 0
        with zipfile.ZipFile(tmp_path / "out.zip") as archive:
            assert b"'yesterday'" in archive.read(FIRST)
    assert answer_in(folder / FIRST, "bill") == "bill = 'yesterday'"
    assert texts(folder / FIRST)[-1] == "typed = 'before reloading'"


def test_restored_work_can_then_be_changed_or_thrown_away(yesterday, folder):
    carry(yesterday, folder)
    answer(folder / FIRST, bill="bill = 'better'")
    assert not restore.settle(folder)
    (folder / FIRST).unlink()
    prepare(folder)
    prepare(folder)
    assert "yesterday" not in answer_in(folder / FIRST, "bill")


def test_a_bundle_knows_its_editions_when_its_notebooks_do_not(yesterday, folder, lesson, release):
    (yesterday / FIRST).write_bytes(as_colab(load(yesterday / FIRST)))
    lesson["cells"][0]["source"] = "# A new beginning"
    release(lesson, "1.1")
    content = io.BytesIO(bundle.pack(yesterday)[0])
    restore.restore(bundle.unpack(content, "zip"), folder)
    by_id(lesson)["answer-bill"]["source"] = "bill = 'yesterday'"
    assert texts(folder / FIRST) == [each["source"] for each in lesson["cells"]]


@pytest.mark.parametrize("typed_here", [False, True])
def test_a_later_releases_lesson_is_not_taken_back(yesterday, folder, lesson, release, typed_here):
    lesson["cells"][0]["source"] = "# An earlier beginning"
    release(lesson, "0.9")
    prepare(folder)
    if typed_here:
        answer(folder / FIRST, bill="bill = 'today'")
    (written,) = carry(yesterday, folder).written
    assert texts(written) == texts(yesterday / FIRST)
    assert (written.name != FIRST) == typed_here


def test_an_old_copy_is_bundled_only_if_it_has_been_typed_in_since(yesterday, lesson, release):
    del lesson["cells"][1]
    release(lesson, "1.1")
    prepare(yesterday)
    assert "1 notebook." in bundle.pack(yesterday)[1]
    answer(next((yesterday / "old-copies").iterdir()), bill="bill = 'later'")
    assert "2 notebooks." in bundle.pack(yesterday)[1]


def test_the_chooser_names_a_wrong_file_and_offers_a_zip_that_is_in_the_folder(folder, lesson):
    prepare(folder)
    (folder / "tutorlib-work (1).zip").write_bytes(OLD_BUNDLE.read_bytes())
    (folder / "photos.zip").write_bytes(b"")
    chooser = Chooser(folder)
    before = snapshot(folder)
    file = {"name": "<b>.pdf", "type": "", "size": 4, "last_modified": 0, "content": b"%PDF"}
    if chooser.upload.has_trait("_counter"):  # ipywidgets 7 sends a file in three parts
        chooser.upload.set_state({"metadata": [file], "data": [memoryview(b"%PDF")], "_counter": 1})
    else:
        chooser.upload.set_state({"value": [file]})
    assert "&lt;b&gt;.pdf is not a zip file" in chooser.card.value
    assert snapshot(folder) == before
    _, button = chooser.widget.children[1].children
    button.click()
    assert "Your work is back" in chooser.card.value
    assert answer_in(folder / FIRST, "doubled_prices").endswith("19")
