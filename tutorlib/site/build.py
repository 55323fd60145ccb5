"""Put a site together."""

import tempfile
from pathlib import Path

from tqdm import tqdm

from tutorlib.exercises.course import Course
from tutorlib.site import contents, destination, packages, pages
from tutorlib.site.inside.front import front_of
from tutorlib.site.jupyter import jupyter
from tutorlib.site.runtime import files_in, runtime

_STEPS = 6


def build_site(course: Course, out: Path, pyodide: Path | None = None) -> None:
    """`pyodide` is a full Pyodide distribution, to take matplotlib and h5py from."""
    destination.written_before(out)  # refuse at once, not after a minute's work
    bar = tqdm(total=_STEPS, bar_format="{desc:<28} {bar:24} {n}/{total} [{elapsed}]")

    def begin(step: str) -> None:
        bar.n += bool(bar.desc)
        bar.set_description_str(step)

    with bar, tempfile.TemporaryDirectory() as scratch:
        begin("Fetching Pyodide with npm")
        packages.node_modules()
        begin("Fetching wheels with pip")
        packages.wheels()
        begin("Packing Python")
        python = runtime(with_course=course.is_builtin, pyodide=pyodide)
        begin("Preparing the lessons")
        contents.fill(folder := Path(scratch), course)
        lessons = {name: each for name, each in files_in(folder).items() if name[0] != "."}
        begin("Unpacking JupyterLite")
        files, config = jupyter()
        begin("Writing the site")
        files |= {f"runtime/{name}": each for name, each in python.items()}
        files |= contents.served(lessons)
        files |= pages.pages(course, front_of(folder), lessons, config)
        destination.write(files | pages.service_worker(files), out)
        begin("Done")
