"""The project installed as its users install it, and used outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.browser import lab, returning

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[2]
USE = """
import sys
import tutorlib
from tutorlib import datasets, tf
from tutorlib.workspace.folder import copy_missing
from tutorlib.exercises import open_lesson
from pathlib import Path

assert "site-packages" in tutorlib.__file__
assert len(datasets.digits()[0]) == 1797
copy_missing(Path(), sys.argv[1])
check, hint, solution = open_lesson("00_start_here", language=sys.argv[1])
bill = lambda prices, counts: tf.reduce_sum(prices * counts)
check("bill")
"""


def run(*command, cwd, **options):
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that building leaves ours clean."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0")[:-1]:
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def binder(repository, tmp_path_factory):
    """Binder's steps, replayed in a clean environment. The later tests reuse its dependencies."""
    home, prefix = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("venv")
    run("git", "clone", repository, home, cwd=home)
    venv.create(prefix, with_pip=True)
    run(prefix / "bin/pip", "install", "-r", "binder/requirements.txt", cwd=home)
    path = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run("./binder/postBuild", cwd=home, env={"PATH": path, "HOME": str(home)})
    return home, prefix / "bin"


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", out, cwd=repository)  # by way of the sdist
    return next(out.glob("*.whl"))


def test_binder_opens_on_the_first_lesson(binder):
    home, _ = binder
    (saved,) = home.glob(".jupyter/lab/workspaces/default*")
    current = json.loads(saved.read_bytes())["data"]["layout-restorer:data"]["main"]["current"]
    assert current == "notebook:tutorlib-lessons/00_start_here.ipynb"
    assert (home / current.removeprefix("notebook:")).exists()


def test_the_guides_binder_link_leads_to_the_folder_of_the_first_tab(binder, tmp_path):
    home, tools = binder
    guide = (home / "docs" / "instructors.md").read_text(encoding="utf-8")
    linked = Path(re.search(r"mybinder.org/\S+urlpath=lab/tree/(\S+)", guide)[1])
    shutil.copytree(home / ".jupyter/lab/workspaces", tmp_path / "workspaces")
    command = [tools / "jupyter-lab", "--allow-root"]
    with lab.server(home, command, home=tmp_path, settings={}) as address, lab.chromium() as page:
        lab.Notebook(page, address)
        first_tab = Path(page.evaluate(f"{lab.PANEL}.context.path"))
        lab.Notebook(page, address, str(linked)).run_all()
        assert page.evaluate(f"{lab.PANEL}.context.path") == str(first_tab.with_name(linked.name))
        lab.expect(page.get_by_text(lab.NEWS)).to_have_count(0)


def test_coming_back_on_binder(binder, tmp_path, tmp_path_factory):
    command = [binder[1] / "jupyter-lab", "--allow-root"]
    returning.assert_stills_outlive_the_server(tmp_path, tmp_path_factory.mktemp("home"), command)
    returning.assert_the_extensions_work(tmp_path, tmp_path_factory.mktemp("home"), command)


def test_repo2docker_copies_the_source_before_installing_it(repository):
    command = ["-m", "repo2docker", "--no-build", "--user-id=1000", "--user-name=learner", "."]
    dockerfile = run(sys.executable, *command, cwd=repository)
    assert "py-2d3-2e11" in dockerfile  # the lock file for Python 3.11, its name escaped
    steps = ["src/ ${REPO_DIR}", '-r "binder/requirements.txt"', "binder/postBuild"]
    places = [dockerfile.index(step) for step in steps]
    assert places == sorted(places)


def test_the_wheel_holds_the_package_the_course_and_the_lessons_and_no_more(wheel, repository):
    tracked = run("git", "ls-files", "tutorlib", "course", "lessons", cwd=repository).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    settings = {name for name in packed if ".data/data/etc/" in name}
    assert {Path(name).name for name in settings} == {"tutorlib.ipy", "tutorlib.json"}
    assert packed - settings == {f"tutorlib/{name.removeprefix('tutorlib/')}" for name in tracked}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_outside_the_checkout(
    source, wheel, repository, binder, tmp_path, tmp_path_factory
):
    _, tools = binder
    target = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(tools / "pip", "uninstall", "-y", "tutorlib", cwd=tmp_path)
    run(tools / "pip", "install", target, cwd=tmp_path)
    assert "Correct" in run(tools / "python", "-c", USE, "en", cwd=tmp_path)
    chinese = tmp_path_factory.mktemp("中文")
    assert "正确" in run(tools / "python", "-c", USE, "zh", cwd=chinese)
    assert "从这里开始" in (chinese / "00_start_here.ipynb").read_text(encoding="utf-8")
    assert run(tools / "tutorlib", "progress", cwd=tmp_path).startswith("1 of ")
    command = [tools / "jupyter-lab", "--allow-root"]
    returning.assert_the_extensions_work(tmp_path, tmp_path_factory.mktemp("home"), command)
    run(tools / "pytest", "--nbval", "--nbval-current-env", "00_start_here.ipynb", cwd=tmp_path)
