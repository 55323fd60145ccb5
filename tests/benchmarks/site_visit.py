"""The site beside a bare JupyterLite: python -m tests.benchmarks.site_visit

Each visit has a new browser profile, and they take turns. The site is timed, in each language, from
its front page to the verdict of the first check, and JupyterLite to the end of `import numpy`.
Bytes are what a host that gzips would send meanwhile.
"""

import gzip
import hashlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.lab import PANEL
from tests.browser.visiting import DESKTOP, SOLUTIONS, browser, hosted
from tutorlib.exercises.course import Course
from tutorlib.site import packages, preview
from tutorlib.site.build import build_site
from tutorlib.site.languages import languages_of

ROUNDS = 3
# What IPython brings with it in Pyodide's own distribution. The kernel also loads jedi.
WITH_IPYTHON = """asttokens decorator executing ipython-pygments-lexers matplotlib-inline
    prompt-toolkit pure-eval pygments stack-data traitlets wcwidth"""
DEPENDS = {"ipython": WITH_IPYTHON.split(), "jedi": ["parso"]}

RUN = f"""async sources => {{
    const panel = {PANEL}, notebook = panel.content;
    await panel.sessionContext.ready;
    for (const [holding, source] of sources) {{
        const at = notebook.widgets.findIndex(
            cell => cell.model.type === "code" && cell.model.sharedModel.source.includes(holding));
        if (source) notebook.widgets[at].model.sharedModel.source = source;
        notebook.activeCellIndex = at;
        await jupyterapp.commands.execute("notebook:run-cell");
    }}
    return JSON.stringify(notebook.activeCell.model.outputs.toJSON());
}}"""


def build_bare(scratch, out):
    """JupyterLite as its own builder makes it, with the same Pyodide and the same wheels."""
    venv.create(scratch / "venv", with_pip=True)
    python, wheels = scratch / "venv/bin/python", packages.wheels()
    pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    lite = [wheels["jupyterlite-core"], wheels["jupyterlite-pyodide-kernel"], "jupyter-server"]
    subprocess.run([*pip, "install", *lite], check=True)
    (source := scratch / "source/files").mkdir(parents=True)
    notebook = new_notebook(cells=[new_code_cell("import numpy; numpy.ones(2).sum()")])
    notebook.metadata.kernelspec = {"name": "python", "display_name": "Python"}
    nbformat.write(notebook, source / "bare.ipynb")
    kernel = {"pyodideUrl": "./pyodide/pyodide.mjs", "disablePyPIFallback": True}
    settings = {"@jupyterlite/pyodide-kernel-extension:kernel": kernel}
    config = {"jupyter-config-data": {"exposeAppInBrowser": True, "litePluginSettings": settings}}
    (source.parent / "jupyter-lite.json").write_text(json.dumps(config), encoding="utf-8")
    command = [python, "-m", "jupyterlite_core", "build", "--no-sourcemaps", "--output-dir", out]
    subprocess.run(command, cwd=source.parent, check=True, capture_output=True)

    pyodide = shutil.copytree(packages.node_modules() / "pyodide", out / "pyodide")
    subprocess.run([*pip, "download", "jedi==0.19.2", "--dest", pyodide], check=True)
    for name in ["numpy", "micropip", "comm", "ipython", *DEPENDS["ipython"]]:
        shutil.copy(wheels[name], pyodide)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    for wheel in pyodide.glob("*.whl"):
        name = packages.name_of(wheel.name)
        lock["packages"][name] = {
            "name": name,
            "version": wheel.name.split("-")[1],
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [name],
            "depends": DEPENDS.get(name, []),
        }
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def run_cells(page, *sources):
    page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")
    page.evaluate(f"sources => {{ ({RUN})(sources).then(last => window.last = last) }}", sources)
    return page.wait_for_function("window.last").json_value()


def to_the_first_check(page, address):
    page.goto(address)
    page.click("#start")
    name = "doubled_prices"
    cells = ["open_lesson(", None], [f"{name} =", SOLUTIONS[name]], [f'check("{name}")', None]
    assert "✓" in run_cells(page, *cells)


def to_numpy(page, address):
    page.goto(f"{address}notebooks/?path=bare.ipynb")
    assert "2.0" in run_cells(page, ["numpy", None])


def visit(site, journey, locale):
    """Seconds, and megabytes."""
    sent = []

    class Counting(preview.Handler):
        def copyfile(self, source, outputfile):
            sent.append(Path(source.name))
            super().copyfile(source, outputfile)

    with (
        tempfile.TemporaryDirectory() as profile,
        hosted(site, handler=Counting) as address,
        browser(profile, DESKTOP | {"locale": locale}) as chromium,
    ):
        began = time.perf_counter()
        journey(chromium.pages[0], address)
        seconds, files = time.perf_counter() - began, list(sent)
    return seconds, sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def main(rounds):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        build_site(Course.builtin(), scratch / "course")
        build_bare(scratch, scratch / "bare")
        tags = [language.tag for language in languages_of(Course.builtin())]
        journeys = {tag: (scratch / "course", to_the_first_check, tag) for tag in tags}
        journeys["bare"] = scratch / "bare", to_numpy, "en"
        visits = [{name: visit(*each) for name, each in journeys.items()} for _ in range(rounds)]
    waits = {}
    for name in journeys:
        seconds, megabytes = zip(*(each[name] for each in visits), strict=True)
        waits[name] = statistics.median(seconds)
        spread = ", ".join(f"{each:.1f}" for each in seconds)
        print(f"{name:<7}{max(megabytes):6.2f} MB {waits[name]:5.1f} s ({spread})")
    for tag in tags:
        print(f"In {tag}, the course takes {waits[tag] / waits['bare']:.2f} times as long.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
