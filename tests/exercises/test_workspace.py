"""tutorlib start, bundle and restore."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from tests.memory.records import states, version_1
from tutorlib.cli import main
from tutorlib.exercises import bundle, progress
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.keeping import editions
from tutorlib.workspace.lab import lab_arguments, open_lab

FIRST = "00_start_here.ipynb"
MANIFEST = {bundle.MANIFEST: '{"version": 1}'}


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """The command lines that JupyterLab was given."""
    monkeypatch.chdir(tmp_path)
    launched = []
    monkeypatch.setattr(
        "tutorlib.workspace.lab.open_lab", lambda *args: launched.append(lab_arguments(*args))
    )
    return launched


def type_into(path, text):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(text))
    nbformat.write(notebook, path)


def zipped(files):
    with zipfile.ZipFile("given.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "given.zip"


def test_start_copies_what_is_missing_and_overwrites_nothing(lab):
    folder = Path("我的 lessons")
    assert main(["start", str(folder), "--port", "9000"]) == 0
    (folder / FIRST).write_text("mine", encoding="utf-8")
    (folder / "reference" / "glossary.ipynb").unlink()
    main(["start", "--no-browser", str(folder)])
    assert (folder / FIRST).read_text(encoding="utf-8") == "mine"
    assert (folder / "reference" / "glossary.ipynb").exists()
    assert lab[0][-2:] == ["--port", "9000"]
    assert f"--LabApp.default_url=/lab/tree/{FIRST}" in lab[0]
    assert not any("token" in option or "ip=" in option for option in lab[0])


def test_an_options_value_is_not_taken_for_the_folder(lab):
    main(["start", "--port", "9000", "--allow-root", "--LabApp.default_url=/lab"])
    assert [path.name for path in Path().iterdir()] == ["tutorlib-lessons"]
    assert lab[0][1:] == ["--port", "9000", "--allow-root", "--LabApp.default_url=/lab"]


def test_work_travels_in_a_bundle_and_nothing_is_lost():
    main(["start"])
    old, new = Path("tutorlib-lessons"), Path("new")
    type_into(old / FIRST, "first = '答案'")
    progress.save(old, version_1({"a": {"x": "solved", "y": "tried"}}))
    assert main(["bundle"]) == 0
    assert not zipfile.Path("tutorlib-work.zip", "reference/glossary.ipynb").exists()
    main(["start", "new"])
    progress.save(new, version_1({"a": {"y": "solved"}}))
    assert main(["restore", "tutorlib-work.zip", "new"]) == 0
    assert nbformat.read(new / FIRST, 4).cells == nbformat.read(old / FIRST, 4).cells
    assert states(new) == {"a": {"x": "solved", "y": "solved"}}

    type_into(new / FIRST, "second = 2")
    for _ in range(2):
        main(["restore", "tutorlib-work.zip", "new"])
    last_cells = nbformat.read(new / FIRST, 4).cells[-2:]
    assert [cell.source for cell in last_cells] == ["first = '答案'", "second = 2"]
    assert not list(new.glob("*restored*"))


def test_work_done_in_the_shipped_folder_itself_is_not_replaced(monkeypatch):
    main(["start", "checkout"])
    monkeypatch.setattr(editions, "shipped_lessons", lambda language="en": Path("checkout"))
    type_into(Path("checkout", FIRST), "mine = 1")
    main(["restore", zipped(MANIFEST | {FIRST: "{}"}), "checkout"])
    assert b"mine = 1" in Path("checkout", FIRST).read_bytes()


def test_a_bundle_holds_only_work_and_keeps_earlier_bundles():
    for name in ("a.ipynb", "sub/b.ipynb", ".ipynb_checkpoints/c.ipynb", "diary.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("{}", encoding="utf-8")
    main(["bundle"])
    main(["bundle"])
    for name in ("tutorlib-work.zip", "tutorlib-work (1).zip"):
        with zipfile.ZipFile(name) as archive:
            assert archive.namelist() == [bundle.MANIFEST, "a.ipynb", "sub/b.ipynb"]


def test_a_bundle_zipped_again_on_a_mac_restores():
    files = {f"work/{name}": text for name, text in (MANIFEST | {"a.ipynb": "{}"}).items()}
    main(["restore", zipped(files | {"__MACOSX/work/._a.ipynb": "", "work/run.py": ""}), "out"])
    assert [path.name for path in Path("out").iterdir()] == ["a.ipynb"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (MANIFEST | {"a.ipynb": "", "../b.ipynb": ""}, "outside the folder"),
        (MANIFEST | {"..\\b.ipynb": ""}, "outside the folder"),
        (MANIFEST | {"C:/b.ipynb": ""}, "outside the folder"),
        (MANIFEST | {"a.ipynb": "x" * 2000}, "more than a bundle may"),
        ({"a.ipynb": ""}, "not a tutorlib bundle"),
        ({bundle.MANIFEST: json.dumps({"version": 2})}, "later tutorlib"),
    ],
)
def test_a_bad_bundle_is_refused_whole(files, said, capsys, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_BYTES", 1000)
    assert main(["restore", zipped(files), "out"]) == 1
    assert said in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["given.zip"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["restore", "cut.zip"], "not a zip file"),
        (["restore", "absent.zip"], "there is no file"),
        (["restore", "."], "is a folder"),
        (["progress"], "no lessons in"),
        (["bundle"], "no notebooks"),
        (["progress", "absent"], "no folder absent"),
        (["build", "99"], "no lesson '99'"),
        (["build", "--course", "."], "not a course"),
        (["start", "cut.zip"], "cut.zip"),
    ],
)
def test_bad_input_gets_one_clear_line(command, said, capsys):
    Path("cut.zip").write_bytes(b"PK\x03\x04")
    assert main(command) == 1
    assert said in capsys.readouterr().err


def test_jupyterlab_is_not_opened_with_widgets_that_it_cannot_draw(monkeypatch, tmp_path):
    monkeypatch.setattr("tutorlib.workspace.lab.version", {"ipywidgets": "7.7.1"}.get)
    with pytest.raises(CourseError, match="upgrade ipywidgets"):
        open_lab(tmp_path, [])
