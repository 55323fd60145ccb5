"""Which notebooks are run again, and what a full disk or a killed grader leaves behind."""

import os
import shlex
import shutil
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

import tutorlib
from tests.classroom.helpers import (
    BLANK,
    COURSE,
    MISTAKEN,
    RIGHT,
    Work,
    by_student,
    command,
    grade,
    needs_confinement,
    run,
    write,
)
from tutorlib.classroom import marker
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.lms.lateness import LatePolicy, Penalty
from tutorlib.classroom.options import ClassOptions
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.classroom.sandbox.python import Python
from tutorlib.classroom.workroom import PREFIX, workroom

OPTIONS = ["grade", "in", "--out", "out", "--course", COURSE.folder, "--jobs", 1]
HELD = Work(doubled="def doubled(prices):\n    import absent")


@pytest.fixture
def ran(monkeypatch):
    """Whose notebooks have been run."""
    names, mark = [], marker.Marker._mark

    def noting(self, notebook, *rest):
        names.append(Path(notebook.path).stem)
        return mark(self, notebook, *rest)

    monkeypatch.setattr(marker.Marker, "_mark", noting)
    return names


def scores(out):
    return {name: row["score"] for name, row in by_student(out / "grades.csv").items()}


def test_a_held_score_is_never_taken_from_an_earlier_run(tmp_path, ran):
    for _ in range(2):
        grade(tmp_path, {"ada.ipynb": Work(), "bob.ipynb": HELD})
    assert ran == ["ada", "bob", "bob"]


def test_one_student_is_run_again_with_other_limits_and_the_rest_stand(tmp_path, ran, monkeypatch):
    hungry = Work(doubled="def doubled(p):\n    bytearray(150 * 2**20)\n    return p + p")
    files = {"Ada.ipynb": hungry, "bob.ipynb": Work(**BLANK), "cy.ipynb": HELD}
    out = grade(tmp_path, files, limits=Limits(memory_mb=100))
    assert scores(out) == {"Ada": "7", "bob": "0", "cy": ""}
    ran.clear()
    for _ in range(2):
        grade(tmp_path, {"dee.ipynb": Work()}, students=["ada"])
    assert ran == ["Ada", "Ada"]
    assert scores(out) == {"Ada": "8", "bob": "0", "cy": "", "dee": ""}
    assert "without --student" in by_student(out / "grades.csv")["dee"]["reason"]
    assert len(os.listdir(out / "feedback")) == 4

    with pytest.raises(GradingError, match='Try "bob"'):
        grade(tmp_path, {}, students=["bo"])
    with pytest.raises(GradingError, match="other values for --attempts, --seed"):
        grade(tmp_path, {}, students=["Ada"], seed="resit", attempts="latest")
    monkeypatch.setattr(marker, "_own_code", lambda: "upgraded")
    with pytest.raises(GradingError, match="no longer stand"):
        grade(tmp_path, {}, students=["Ada"])
    assert scores(out)["Ada"] == "8"


def test_one_student_is_regraded_on_the_options_that_the_class_had(tmp_path):
    large = Work(doubled="def doubled(p):\n    open('f', 'w').truncate(2**27)\n    return p + p")
    files = {
        "601-1 - Ada Sample - Mar 1, 2027 900 AM/a.ipynb": large,
        "602-1 - Bo Test - Mar 3, 2027 900 AM/a.ipynb": Work(),
    }
    roster = write(tmp_path, {"r.csv": "name\nAda Sample\nBo Test\nCy Absent"}) / "r.csv"
    late = LatePolicy({"": datetime(2027, 3, 2)}, Penalty(0.5))
    options = {"roster": roster, "seed": "a", "assignment": "Shop", "limits": Limits(disk_mb=999)}
    out = grade(tmp_path, files, options=ClassOptions(late=late), **options)
    assert scores(out) == {"Ada Sample": "8", "Bo Test": "4", "Cy Absent": ""}

    def kept():
        return [path.read_bytes() for path in (*out.glob("*.csv"), out / ".tutorlib/recipe.json")]

    before = sorted(kept())
    grade(tmp_path, {}, students=["Ada Sample"], limits=Limits(cell_seconds=99))
    assert sorted(kept()) == before


def test_a_mark_does_not_outlive_a_change_of_packages(tmp_path, ran, monkeypatch):
    grade(tmp_path, {"ada.ipynb": Work()})
    python = Python.ours()
    assert "numpy-" in python.contents
    upgraded = replace(python, contents=python.contents.replace("numpy-", "numpy-9"))
    monkeypatch.setattr(Python, "ours", lambda: upgraded)
    grade(tmp_path, {})
    assert ran == ["ada", "ada"]


def test_a_mark_does_not_outlive_a_change_in_tutorlibs_code(tmp_path):
    shutil.copytree(Path(tutorlib.__file__).parent, tmp_path / "tutorlib")
    write(tmp_path, {"in/ada.ipynb": Work()})
    arguments = command(*OPTIONS, "--allow-unconfined")
    assert run(arguments, cwd=tmp_path).returncode == 0
    assert "earlier run: 1" in run(arguments, cwd=tmp_path).stdout
    with (tmp_path / "tutorlib" / "ops" / "shape.py").open("a", encoding="utf-8") as file:
        file.write("# mended\n")
    again = run(arguments, cwd=tmp_path)
    assert again.returncode == 0 and "earlier run" not in again.stdout


def on_a_small_disk(size, arguments, folder):
    """Run a command whose temporary folder is a disk of its own, seen by no other process."""
    (folder / "small").mkdir(exist_ok=True)
    script = f"mount -t tmpfs -o size={size} none small && exec {shlex.join(arguments)}"
    settings = os.environ | {"TMPDIR": str(folder / "small")}
    return run(["unshare", "-rm", "sh", "-c", script], cwd=folder, env=settings)


@needs_confinement
def test_a_full_disk_holds_the_score_until_there_is_room(tmp_path):
    if not shutil.which("unshare") or on_a_small_disk("1m", ["true"], tmp_path).returncode:
        pytest.skip("a disk cannot be mounted here")
    saving = "open('model', 'wb').write(bytes(8 * 2**20))\n"
    hushed = f"try:\n    {saving}    by = 2\nexcept OSError:\n    by = 0\n"
    files = {
        "ada.ipynb": Work(doubled=saving + RIGHT["doubled"]),
        "bob.ipynb": Work(doubled=hushed + "def doubled(p): return p * by"),
        "cy.ipynb": Work(**MISTAKEN),
    }
    write(tmp_path / "in", files)
    assert on_a_small_disk("4m", command(*OPTIONS), tmp_path).returncode == 0
    assert scores(tmp_path / "out") == {"ada": "", "bob": "", "cy": "0"}
    assert "disk was full" in by_student(tmp_path / "out" / "grades.csv")["bob"]["reason"]
    refused = on_a_small_disk("8k", command(*OPTIONS), tmp_path)
    assert refused.returncode == 1 and "is full. Make room" in refused.stderr
    assert "earlier run: 1" in run(command(*OPTIONS), cwd=tmp_path).stdout
    assert scores(tmp_path / "out") == {"ada": "8", "bob": "8", "cy": "0"}


def test_a_room_that_a_power_cut_left_is_cleared_and_one_in_use_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write(tmp_path, {f"{PREFIX}old/locked": "", f"{PREFIX}old/code": "", f"{PREFIX}mine/a": ""})
    with workroom() as first, workroom() as second:
        assert set(os.listdir(tmp_path)) == {first.name, second.name, f"{PREFIX}mine"}
    assert os.listdir(tmp_path) == [f"{PREFIX}mine"]
