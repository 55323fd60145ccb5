"""Put a site together."""

import tempfile
from itertools import count
from pathlib import Path

from tqdm import tqdm

from tutorlib.exercises.course import Course
from tutorlib.language import speaking
from tutorlib.site import Files, contents, destination, packages, pages
from tutorlib.site.inside.front import front_of
from tutorlib.site.jupyter import jupyter, menus
from tutorlib.site.languages import Language, languages_of
from tutorlib.site.runtime import files_in, runtime

_STEPS = 6


def build_site(
    course: Course, out: Path, pyodide: Path | None = None, language: str | None = None
) -> None:
    """`pyodide` is a full Pyodide distribution, to take matplotlib and h5py from.

    `language` is the one that a new visitor gets. With none, their browser decides.
    """
    destination.written_before(out)  # refuse at once, not after a minute's work
    languages = languages_of(course, language)
    bar = tqdm(total=_STEPS, bar_format="{desc:<28} {bar:24} {n}/{total} [{elapsed}]")
    finished = count()

    def begin(step: str) -> None:
        bar.n = next(finished)
        bar.set_description_str(step)

    with bar:
        begin("Fetching Pyodide with npm")
        packages.node_modules()
        begin("Fetching wheels with pip")
        packages.wheels()
        begin("Packing Python")
        codes = [each.code for each in languages]
        python = runtime(with_course=course.is_builtin, pyodide=pyodide, languages=codes)
        begin("Unpacking JupyterLite")
        files, config = jupyter()
        begin("Preparing the lessons")
        site = pages.Site(languages, language, config)
        parts = {each.code: _part_in(each, course, site) for each in languages}
        begin("Writing the site")
        files |= {f"runtime/{name}": each for name, each in python.items()} | pages.scripts()
        for part in parts.values():
            files |= part
        files |= pages.at_their_addresses(files, site)
        destination.write(files | pages.service_worker(files, _language_of(files, parts)), out)
        begin("Done")


def _part_in(language: Language, course: Course, site: pages.Site) -> Files:
    """One language's lessons, pages and menus."""
    if course.is_builtin:
        course = Course.builtin(language.code)
    with tempfile.TemporaryDirectory() as scratch, speaking(language.code):
        contents.fill(folder := Path(scratch), course)
        lessons = {name: each for name, each in files_in(folder).items() if name[0] != "."}
        files = pages.pages(course, front_of(folder), lessons, site, language)
        files |= contents.served(lessons) | menus(language.locale)
    return {language.folder + name: each for name, each in files.items()}


def _language_of(files: Files, parts: dict[str, Files]) -> dict[str, str]:
    """The files that a visitor can do without, unless they use that language."""
    return {
        name: code
        for code, part in parts.items()
        for name in files
        if name in part or name.startswith(f"runtime/packs/{code}/")
    }
