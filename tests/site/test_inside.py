"""The Python that runs in the browser, run here."""

import importlib
import json
import sys
from pathlib import Path

import pytest

from tutorlib.exercises.keeping.assignment import release
from tutorlib.site import runtime
from tutorlib.site.inside import keeper, kernel
from tutorlib.site.inside.packs import PackFinder
from tutorlib.workspace.folder import copy_missing, first_lesson


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The packs that imports have asked for. One called `unreachable` cannot be had."""
    monkeypatch.setitem(runtime._LATER, "split", r"split/heavy(?=\.py)")
    files = runtime.packs(
        {
            "split": {
                "split/__init__.py": b"",
                "split/heavy.py": b"x = 1",
                "split/tests/a.py": b"",
            },
            "unreachable": {"unreachable.py": b""},
        }
    )
    del files["packs/unreachable.tgz"]
    asked = []
    finder = PackFinder(lambda name: asked.append(name) or files[name], tmp_path)
    asked.clear()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, finder])
    yield asked
    for name in ("split", "split.heavy"):
        sys.modules.pop(name, None)


def test_each_part_of_a_package_is_fetched_when_first_imported(fetched, tmp_path):
    importlib.import_module("split")
    assert fetched == ["packs/split.tgz"]
    assert importlib.import_module("split.heavy").x == 1
    assert fetched == ["packs/split.tgz", "packs/split-rest.tgz"]
    assert not (tmp_path / "split/tests").exists()


def test_a_text_is_listed_at_once_and_fetched_when_first_read(tmp_path, monkeypatch):
    names = ["tutorlib/lessons/01_a.ipynb", "tutorlib/lessons/pt/reference/b.ipynb"]
    files = runtime.packs({"tutorlib": dict.fromkeys(names, b"text")})
    del files["packs/pt/lessons.tgz"]
    finder = PackFinder(files.__getitem__, tmp_path)
    finder.find_spec("tutorlib")
    monkeypatch.setattr(Path, "open", finder.filling_first(Path.open))
    english, portuguese = (tmp_path / name for name in names)
    assert english.stat().st_size == portuguese.stat().st_size == 0
    assert english.read_bytes() == b"text"
    with pytest.raises(ConnectionError, match=r"b\.ipynb has not been downloaded"):
        portuguese.read_bytes()


def test_a_package_that_is_out_of_reach_is_not_called_missing(fetched):
    with pytest.raises(ConnectionError, match="unreachable has not been downloaded"):
        importlib.import_module("unreachable")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("not_in_any_pack")


@pytest.mark.parametrize(
    ("piece", "most"),
    [("x", kernel.MOST_PIECES), ("x" * (kernel.MOST_CHARACTERS // 4), 4)],
    ids=["many", "long"],
)
def test_endless_output_is_cut_short_until_the_next_cell(piece, most):
    shown = []
    limit = kernel.OutputLimit(shown.append)
    write = limit.applied_to(shown.append)
    for _ in range(2 * most):
        write(piece)
    limit.reset()
    write("next")
    assert shown == [piece] * most + [f"\n{kernel.TOO_MUCH}\n", "next"]


def test_the_keeper_carries_work_from_one_folder_to_another(tmp_path):
    def run(job, folder):
        return json.loads(keeper.run(job, str(tmp_path / folder), str(zip_file), "my work.zip"))

    (zip_file := tmp_path / "work.zip").write_bytes(b"not a zip")
    (tmp_path / "there").mkdir()
    assert run("restore", "there")["error"].startswith("my work.zip is not a zip file")
    copy_missing(tmp_path / "here")
    lesson = tmp_path / "here" / first_lesson()
    lesson.write_bytes(lesson.read_bytes().replace(b"doubled_prices = ...", b"doubled_prices = 7"))
    run("bundle", "here")
    assert run("restore", "there")["written"] == [first_lesson()]
    assert b"doubled_prices = 7" in (tmp_path / "there" / first_lesson()).read_bytes()
    assert run("front", "there")["first"] == first_lesson()


@pytest.mark.parametrize(
    ("here", "written"), [("x = ...", "hw.ipynb"), ("x = 1", "hw (restored 1).ipynb")]
)
def test_a_restored_assignment_replaces_only_a_blank_one(tmp_path, here, written):
    cell = {"cell_type": "code", "id": "answer-x", "source": "x = ...", "outputs": []}
    notebook = {"cells": [cell], "metadata": {"tutorlib": {}}}
    practice = json.dumps({"notebook": release(tmp_path / "hw.ipynb", notebook)})
    for name, answer in [("there", "x = 2"), ("here", here)]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "hw.practice.json").write_text(practice, encoding="utf-8")
        text = json.dumps(notebook).replace("x = ...", answer)
        (tmp_path / name / "hw.ipynb").write_text(text, encoding="utf-8")
    keeper.run("bundle", str(tmp_path / "there"), zip_file := str(tmp_path / "work.zip"))
    assert json.loads(keeper.run("restore", str(tmp_path / "here"), zip_file))["written"] == [
        written
    ]
    assert b"x = 2" in (tmp_path / "here" / written).read_bytes()
