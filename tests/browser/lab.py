"""A real JupyterLab on loopback, driven through Chromium."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import nbformat

QUIET = [
    "--no-browser",
    "--expose-app-in-browser",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
SETTINGS = {
    "apputils-extension/notification": '{"fetchNews": "false"}',
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # so every cell is in the page
}
NEWS = "official Jupyter news"
PANEL = "jupyterapp.shell.currentWidget"


def expect(locator):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect(locator)


def write_notebook(path, *sources):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    return path


def private_environment(home, settings=SETTINGS):
    """An environment in which Jupyter keeps its settings, layout and trust under `home`."""
    for plugin, text in settings.items():
        file = Path(home, "settings", "@jupyterlab", f"{plugin}.jupyterlab-settings")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "IPYTHONDIR": "ipython",
    }
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PATH": path} | {key: str(Path(home, to)) for key, to in folders.items()}


@contextmanager
def server(folder, command=None, *, home=None, settings=SETTINGS):
    """Serve a folder. Yields the address, with a `{path}` to fill in.

    `command` is anything that takes JupyterLab's options, such as `tutorlib start`. Servers with
    the same `home` trust each other's notebooks.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    command = command or [sys.executable, "-m", "jupyterlab", "--allow-root"]
    with tempfile.TemporaryDirectory() as scratch, open(Path(scratch, "log"), "w+b") as log:
        process = subprocess.Popen(
            [*command, *QUIET, f"--port={port}", "--ServerApp.port_retries=0"],
            cwd=folder,
            env=private_environment(home or scratch, settings) | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
        try:
            if not _comes_up(port, process):
                log.seek(0)
                raise RuntimeError(f"JupyterLab did not start:\n{log.read().decode()}")
            yield f"http://127.0.0.1:{port}/{{path}}?token={token}"
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


def _comes_up(port, process):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.1)
    return False


@contextmanager
def chromium(width=1000, height=1200):
    """Yields a page."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(60_000)
        try:
            yield page
        finally:
            browser.close()


class Notebook:
    """A notebook open in JupyterLab. With no name, it is the one that the server opens itself."""

    def __init__(self, page, address, name=None):
        self.page = page
        page.goto(address.format(path=f"lab/tree/{quote(name)}" if name else ""))
        page.wait_for_function(  # another tab may be restored first
            f"""name => window.jupyterapp && {PANEL}?.context?.path.endsWith(name)
                && {PANEL}.sessionContext.session?.kernel?.status === 'idle'""",
            arg=name or "",
        )
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def use_dark_theme(self):
        self.command("apputils:change-theme", theme="JupyterLab Dark")
        self.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_for_widgets()

    def wait_for_widgets(self):
        """Until each widget has come to life, or JupyterLab has given it up."""
        self.page.wait_for_function("!document.body.textContent.includes('Loading widget...')")

    @property
    def cells(self):
        return self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")

    def cell(self, containing):
        """The first code cell whose source holds some text."""
        editor = self.page.locator(".jp-InputArea-editor", has_text=containing)
        return self.cells.and_(self.page.locator(".jp-CodeCell")).filter(has=editor).first

    def run(self, cell, source=None):
        """Run one cell, after typing `source` over what it holds, if that is given."""
        cell.locator(".cm-content").click()
        if source is not None:
            self.page.keyboard.press("Control+A")
            self.page.keyboard.insert_text(source)
        self.command("notebook:run-cell")

    def widget(self, title):
        heading = self.page.locator(".tl-title", has_text=title)
        return self.page.locator(".tl-widget").filter(has=heading).first


@contextmanager
def opened(path, *, dark=False, width=1000, height=1200):
    """Yields a notebook file, open in a JupyterLab of its own."""
    with server(path.parent) as address, chromium(width, height) as page:
        notebook = Notebook(page, address, path.name)
        if dark:
            notebook.use_dark_theme()
        yield notebook
