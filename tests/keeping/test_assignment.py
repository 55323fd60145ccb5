"""An instructor's release: opened by `start`, and changed after students have pulled it."""

import shutil
import subprocess

import nbformat
import pytest

from tests.exercises.sample import write_course
from tutorlib.classroom.build import build
from tutorlib.cli import main
from tutorlib.exercises import open_lesson
from tutorlib.exercises.keeping.assignment import newest_copy
from tutorlib.workspace.lab import lab_arguments

NAME = "01_sample.ipynb"
EXERCISE = """
@exercise(given=lambda rng: {{"x": rng.normal(size=2)}}, points={})
def {}(x):
    "Task."
    return -x
"""
FIRST, INSERTED = EXERCISE.format(1, "first"), EXERCISE.format(2.5, "inserted")
ANSWER = "def first(x):\n    return 0 - x  # mine"


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """A release, and the same folder after an exercise was put in front and it was built again."""
    top = tmp_path_factory.mktemp("versions")
    build(write_course(top / "course", FIRST), top / "before")
    shutil.copytree(top / "before", top / "after")
    build(write_course(top / "changed course", INSERTED + FIRST), top / "after")
    return top / "before", top / "after"


def git(folder, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)


def answer(path, keeps_metadata=True):
    notebook = nbformat.read(path, 4)
    next(cell for cell in notebook.cells if cell.id == "answer-first").source = ANSWER
    notebook.metadata = notebook.metadata if keeps_metadata else {}
    nbformat.write(notebook, path)


@pytest.mark.parametrize("keeps_metadata", [True, False])
@pytest.mark.parametrize("was_indented", [False, True])
def test_a_pull_keeps_the_notebook_whole_and_brings_the_new_one(
    versions, tmp_path, monkeypatch, capsys, keeps_metadata, was_indented
):
    upstream, student = tmp_path / "upstream", tmp_path / "student"
    shutil.copytree(versions[0], upstream)
    if was_indented:  # as the first release wrote them
        nbformat.write(nbformat.read(upstream / NAME, 4), upstream / NAME)
    git(upstream, "init", "-b", "main")
    git(upstream, "add", ".")
    git(upstream, "commit", "-m", "Set")
    git(tmp_path, "clone", "upstream", "student")
    answer(student / NAME, keeps_metadata)
    saved = (student / NAME).read_bytes()
    shutil.copytree(versions[1], upstream, dirs_exist_ok=True)
    git(upstream, "commit", "-am", "Change")
    # What nbgitpuller does.
    git(student, "commit", "-am", "Automatic commit")
    git(student, "fetch")
    git(student, "merge", "-Xours", "origin/main")
    assert (student / NAME).read_bytes() == saved

    monkeypatch.chdir(student)
    for _ in range(2):
        open_lesson("01_sample")
        assert "01_sample (updated 1).ipynb" in capsys.readouterr().out
    updated = nbformat.read(student / "01_sample (updated 1).ipynb", 4)
    ids = [cell.id for cell in updated.cells if cell.id.startswith(("task", "answer"))]
    assert ids == ["task-inserted", "answer-inserted", "task-first", "answer-first"]
    assert [cell.id for cell in updated.cells if cell.source == ANSWER] == ["answer-first"]
    assert len(list(student.glob("*.ipynb"))) == 2
    monkeypatch.setenv("JPY_SESSION_NAME", "release/01_sample (updated 1).ipynb")
    open_lesson("01_sample")
    assert capsys.readouterr().out == ""


def test_an_unchanged_release_makes_no_copy(versions, tmp_path):
    shutil.copytree(versions[1], tmp_path, dirs_exist_ok=True)
    answer(tmp_path / NAME)
    assert newest_copy(tmp_path / NAME) == tmp_path / NAME


def test_a_release_shows_points_and_holds_no_solution(versions):
    text = (versions[1] / NAME).read_text(encoding="utf-8")
    assert "Inserted (2.5 points)" in text
    assert "First (1 point)" in text
    assert not any(b"return -x" in path.read_bytes() for path in versions[1].iterdir())


@pytest.mark.parametrize("from_inside", [False, True])
def test_start_opens_a_release_and_adds_nothing(versions, tmp_path, monkeypatch, from_inside):
    shutil.copytree(versions[1], tmp_path / "release")
    monkeypatch.chdir(tmp_path / "release" if from_inside else tmp_path)
    before, launched = sorted(tmp_path.rglob("*")), []
    monkeypatch.setattr(
        "tutorlib.workspace.lab.open_lab", lambda *given: launched.extend(lab_arguments(*given))
    )
    assert main(["start"] if from_inside else ["start", "release"]) == 0
    assert f"--LabApp.default_url=/lab/tree/{NAME}" in launched
    assert sorted(tmp_path.rglob("*")) == before
