"""A notebook outlives its kernel: each widget is either alive, or a still that says what to do."""

import shutil
import sys
from importlib.resources import files

import pytest

from tests.browser import lab, returning
from tests.browser.lab import expect
from tests.browser.returning import CELLS, WIDGETS, assert_shows, obey
from tutorlib.classroom.build import build
from tutorlib.exercises.course import Course

pytestmark = pytest.mark.browser

START = [sys.executable, "-m", "tutorlib.cli", "start", "."]


@pytest.mark.parametrize("command", [None, START], ids=["jupyter lab", "tutorlib start"])
def test_across_server_restarts(tmp_path, tmp_path_factory, command):
    returning.assert_stills_outlive_the_server(tmp_path, tmp_path_factory.mktemp("home"), command)


def test_while_the_server_stays_up(tmp_path):
    path = lab.write_notebook(tmp_path / "mine.ipynb", *CELLS)
    with lab.server(tmp_path, settings={}) as address, lab.chromium(height=3600) as page:
        notebook = lab.Notebook(page, address, path.name)
        notebook.run_all()
        notebook.command("docmanager:save")

        notebook.command("application:close")
        notebook.command("docmanager:open", path=path.name)
        assert_shows(notebook, live=WIDGETS)
        notebook = lab.Notebook(page, address, path.name)
        assert_shows(notebook, live=WIDGETS)
        notebook.widget("Count the brackets").get_by_label("Values", exact=True).fill("[[[[1]]]]")
        expect(notebook.widget("Count the brackets")).to_contain_text("its rank is 4")

        session = f"{lab.PANEL}.sessionContext"
        crash = f"void {session}.session.kernel.requestExecute({{code: 'import os; os._exit(1)'}})"
        replace = f"{session}.changeKernel({{name: 'python3'}}).then(() => {{}})"
        for ending in (f"{session}.restartKernel()", crash, replace, f"{session}.shutdown()"):
            page.wait_for_function(f"{session}.session?.kernel?.status === 'idle'")
            notebook.run_all()
            assert_shows(notebook, live=WIDGETS)
            page.evaluate(ending)
            if ending is crash:
                page.get_by_role("dialog").get_by_role("button").last.click()
            assert_shows(notebook, live=0)


def test_a_newcomer_obeys_a_still(tmp_path):
    [path] = build(Course.builtin(), tmp_path, only=["01_rank"])
    with lab.server(tmp_path, START, settings={}) as address, lab.chromium() as page:
        notebook = lab.Notebook(page, address, path.name)
        assert set(page.locator(".jp-InputPrompt").all_inner_texts()) <= {"", "[ ]:"}
        cell = notebook.cell('drill("rank")')
        obey(notebook, cell)
        expect(cell.get_by_label("Answer")).to_be_visible()
        expect(page.locator("[data-mime-type$=stderr], [data-mime-type$=error]")).to_have_count(0)
        expect(page.get_by_text(lab.NEWS)).to_have_count(0)


def test_plain_jupyterlab_keeps_its_news(tmp_path):
    with lab.server(tmp_path, settings={}) as address, lab.chromium() as page:
        page.goto(address.format(path="lab"))
        expect(page.get_by_text(lab.NEWS)).to_be_visible()


@pytest.fixture
def home(tmp_path_factory):
    """With the files that installing tutorlib puts in an environment's `etc`."""
    home = tmp_path_factory.mktemp("home")
    for name, folder in [
        ("tutorlib.json", home / "config" / "jupyter_server_config.d"),
        ("tutorlib.ipy", home / "ipython" / "profile_default" / "startup"),
    ]:
        folder.mkdir(parents=True)
        shutil.copy(files("tutorlib.workspace") / "etc" / name, folder)
    return home


def test_what_installing_turns_on(tmp_path, home):
    returning.assert_the_extensions_work(tmp_path, home, None)
