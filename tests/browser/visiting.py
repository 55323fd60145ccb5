"""A built site on loopback, and a learner who visits it in Chromium."""

import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from tests.browser.lab import Notebook
from tutorlib.exercises.course import Course
from tutorlib.site import preview

FIRST = "00_start_here.ipynb"
SOLUTIONS = {
    name: exercise.solution_code()
    for name, exercise in Course.builtin().lesson("00").exercises().items()
}
PATIENCE = 150_000  # milliseconds: Python starts slowly on a busy machine
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


def expect(locator):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect(locator)


@contextmanager
def hosted(folder, port=0, handler=preview.Handler):
    """Yields the address of a site that is under a path, as it is on GitHub Pages."""
    with preview.listen(Path(folder).parent, port, handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{server.address}{quote(Path(folder).name)}/"
        finally:
            server.shutdown()


@contextmanager
def browser(profile, device=DESKTOP):
    """Chromium, which keeps its storage in `profile` from one start to the next."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), **device
        )
        context.set_default_timeout(PATIENCE)
        try:
            yield context
        finally:
            context.close()


class Lesson(Notebook):
    """A notebook of the site. With no name, the one that the page is on its way to."""

    def __init__(self, page, address=None, name=None):
        self.page = page
        if name:
            page.goto(f"{address}notebooks/?path={quote(name)}")
        page.wait_for_selector(".tl-run")

    def wait_for_python(self):
        self.page.wait_for_selector("html[data-python=idle]", state="attached")

    def run(self, cell, source=None):
        self.wait_for_python()
        super().run(cell, source)

    def type(self, cell, source):
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+A")
        self.page.keyboard.insert_text(source)

    def answer_cell(self, exercise):
        return self.cell(f'check("{exercise}")').locator(
            "xpath=preceding-sibling::*[contains(@class, 'jp-CodeCell')][1]"
        )

    def begin(self):
        self.run(self.cell("open_lesson("))

    def check(self, exercise, source=None):
        """Run an answer and its check. Returns the check's output."""
        self.run(self.answer_cell(exercise), source)
        self.run(cell := self.cell(f'check("{exercise}")'))
        return cell.locator(".jp-OutputArea")

    def run_new(self, source, wait=True):
        """Run code in a new cell under the current one. Returns its output."""
        self.wait_for_python()
        self.command("notebook:insert-cell-below")
        at = self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")
        self.type(cell := self.cells.nth(at), source)
        if wait:
            self.command("notebook:run-cell")
        else:
            cell.locator(".tl-run").click()
        return cell.locator(".jp-OutputArea")


def dialog(page, title):
    """Waits for one of the site's dialogs."""
    found = page.locator(".tl-dialog", has=page.locator("h2", has_text=title))
    found.wait_for()
    return found


def download(page, to):
    with page.expect_download() as started:
        page.locator("#tl-bar").get_by_text("Download my work").click()
    started.value.save_as(to)
    dialog(page, "in your downloads").get_by_role("button", name="Close").click()
    expect(page.locator(".tl-dialog")).to_have_count(0)
    return to


def restore(page, file):
    with page.expect_file_chooser() as chooser:
        page.locator("#tl-bar [href='#restore-my-work']").click()
    chooser.value.set_files(file)
