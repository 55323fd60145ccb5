"""What a learner who comes back to a notebook must see, however JupyterLab was installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser import lab
from tests.browser.lab import expect

CELLS = [
    "from tutorlib import explore, show, tf\nfrom tutorlib.exercises import download_link, drill",
    "explore.brackets()",
    "x = tf.Variable(3.0)\nwith tf.GradientTape() as tape:\n    y = x * x",
    "print('before')\nshow(tape, x, tape)\nprint('after')",
    "drill('rank')",
    "download_link()",
]
WIDGETS = 5


def assert_shows(notebook, live):
    page = notebook.page
    notebook.wait_for_widgets()
    expect(page.locator(".tl-live:visible")).to_have_count(live)
    expect(page.locator(".tl-still:visible")).to_have_count(WIDGETS - live)
    expect(page.locator(".jupyter-widgets-disconnected:visible")).to_have_count(0)
    text = page.locator(".jp-Notebook:visible").inner_text()
    assert "model not found" not in text and "before\n" in text and "after\n" in text
    if not live:
        assert text.count("Run All Above") == WIDGETS - 1  # the link needs no other cell
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(4)


def is_trusted(notebook):
    return notebook.page.evaluate(f"{lab.PANEL}.model.cells.get(1).trusted")


def obey(notebook, cell):
    """Do as a still says."""
    cell.locator(".tl-still").first.click()
    notebook.page.get_by_role("menuitem", name="Run", exact=True).click()
    notebook.page.locator(".lm-Menu").get_by_text("Run All Above Selected Cell").click()
    notebook.page.keyboard.press("Shift+Enter")


def assert_stills_outlive_the_server(folder, home, command):
    path = lab.write_notebook(folder / "mine.ipynb", *CELLS)
    with lab.chromium(height=3600) as page:
        with lab.server(folder, command, home=home) as address:
            notebook = lab.Notebook(page, address, path.name)
            notebook.run_all()
            assert_shows(notebook, live=WIDGETS)
            notebook.command("docmanager:save")
        size = path.stat().st_size
        assert size < 100_000 and b"application/zip" not in path.read_bytes()

        for its_home in (home, home, None):  # the last is another computer
            with lab.server(folder, command, home=its_home) as address:
                notebook = lab.Notebook(page, address, path.name)
                assert is_trusted(notebook) == bool(its_home)
                assert_shows(notebook, live=0)
                notebook.command("docmanager:save")
                assert path.stat().st_size == pytest.approx(size, abs=200)
                obey(notebook, notebook.cell("show(tape"))
                expect(page.locator(".tl-live:visible")).to_have_count(3)
                assert_shows(notebook, live=3)
                notebook.command("docmanager:save")


def assert_the_extensions_work(folder, home, command):
    """An old notebook opens with its stills, and a NameError is explained only in a lesson."""
    opening = "from tutorlib.exercises import open_lesson\ncheck, *_ = open_lesson('00_start_here')"
    lesson = lab.write_notebook(folder / "lesson.ipynb", opening, "check('bill')", "typo")
    path = Path(shutil.copy(Path(__file__).with_name("data") / "one_output_widgets.ipynb", folder))
    trust = [sys.executable, "-m", "jupyter", "trust", path]
    subprocess.run(trust, env=lab.private_environment(home), check=True)
    with lab.server(folder, command, home=home) as address, lab.chromium(height=2000) as page:
        notebook = lab.Notebook(page, address, path.name)
        assert is_trusted(notebook)
        for words in ("to get the controls", "to answer as many", "to get a link"):
            expect(page.get_by_text(words)).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)

        advice = "Run the first cell first"
        notebook.run(cell := notebook.cell("explore.brackets"))
        expect(cell).to_contain_text("NameError")
        expect(cell).not_to_contain_text(advice)
        notebook.command("docmanager:save")

        notebook = lab.Notebook(page, address, lesson.name)
        notebook.run(cell := notebook.cell("check('bill')"))
        expect(cell).to_contain_text(advice)
        notebook.run_all()
        expect(notebook.cell("typo")).to_contain_text("NameError")
        expect(page.get_by_text(advice)).to_have_count(0)
