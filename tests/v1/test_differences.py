"""Keep docs/differences.md true."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conformance.programs import programs_in, run_program
from tests.v1.tensorflow_names import resolve
from tutorlib import tf

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).with_name("differences.txt")


def rows(heading):
    """The cells of each row of the table under a heading."""
    page = (ROOT / "docs" / "differences.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("|")][2:]


def names_under(heading):
    """A row's names are in the module of its first cell, unless they begin with `tf.`."""
    for module, names in rows(heading):
        for name in re.findall(r"`([\w.]+)`", names):
            yield name if name.startswith("tf.") else f"{module.strip('`')}.{name}"


def expected(code, where):
    return re.search(rf"(?m)^# {where}: (.+)$", code)[1]


def test_what_is_listed_as_covered_exists():
    paths = list(names_under("Covered"))
    assert len(paths) > 100
    for path in paths:
        resolve(tf, path)


@pytest.mark.parametrize("path", list(names_under("Not covered")))
def test_what_is_listed_as_lacking_says_so(path):
    with pytest.raises(AttributeError, match=f"TensorFlow has {path}, but tutorlib does not"):
        resolve(tf, path)


def test_each_difference_has_a_program_that_shows_it():
    programs = programs_in(PROGRAMS)
    assert [row[0] for row in rows("Differences")] == list(programs)
    assert all(expected(code, "here") != expected(code, "TensorFlow") for code in programs.values())


@pytest.mark.parametrize("subject", programs_in(PROGRAMS))
def test_our_side_of_a_difference(subject, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = programs_in(PROGRAMS)[subject]
    try:
        run_program(tf, code, graph_mode=False)
    except Exception as error:
        print(type(error).__name__)
    assert capsys.readouterr().out.strip() == expected(code, "here")


@pytest.mark.tensorflow
def test_tensorflows_side_of_each_difference(tmp_path):
    copy = Path(shutil.copy(PROGRAMS, tmp_path))
    subprocess.run([sys.executable, "-m", "tests.conformance.programs", copy], cwd=ROOT, check=True)
    outcomes = json.loads(copy.with_suffix(".json").read_bytes())
    assert {key: (x["printed"] + (x["error"] or "")).strip() for key, x in outcomes.items()} == {
        subject: expected(code, "TensorFlow") for subject, code in programs_in(PROGRAMS).items()
    }
