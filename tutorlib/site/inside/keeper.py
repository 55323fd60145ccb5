"""The jobs that a page asks of tutorlib. web/keeper-worker.js gives each a copy of the folder.

They run apart from any notebook's Python, so they work when that is stuck.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tutorlib.exercises import bundle
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.keeping.assignment import assignments_in, newest_copy
from tutorlib.exercises.keeping.editions import Editions, shipped, stamp_in
from tutorlib.exercises.keeping.restore import restore, settle_for_good
from tutorlib.exercises.keeping.saved import parse
from tutorlib.exercises.keeping.upgrade import upgrade
from tutorlib.language import ENGLISH, speaking, spoken
from tutorlib.site.inside.front import front_of
from tutorlib.workspace.folder import prepare


def _front(folder: Path, _zip: Path, _name: str) -> Any:
    return front_of(folder)


def _upgrade(folder: Path, _zip: Path, _name: str) -> Any:
    _, *notes = prepare(folder, spoken())  # the first line only says where the folder is
    return {"notes": [note.strip() for note in notes], "moved": _moved(folder)}


def _bundle(folder: Path, zip_file: Path, _name: str) -> Any:
    content, summary = bundle.pack(folder)
    zip_file.write_bytes(content)
    return {"notes": [summary], "name": bundle.FILE_NAME}


def _restore(folder: Path, zip_file: Path, name: str) -> Any:
    contents = bundle.unpack(zip_file, name)
    # To open an assignment is to save it, and a blank one must not take the restored one's name.
    for blank in {str(path) for path, _ in contents}.intersection(assignments_in(folder)):
        if _is_untouched(folder / blank):
            (folder / blank).unlink()
    done = restore(contents, folder)
    settle_for_good(folder)  # every page was stopped first, so none can save over this
    if shipped(spoken()):  # the zip's lessons may be in another language
        upgrade(Editions(folder, language=spoken()))
    written = [path.relative_to(folder).as_posix() for path in done.written]
    return {
        "notes": [*done.failures, *done.notes],
        "written": [name for name in written if name.endswith(".ipynb")],
        "isWhole": not done.failures,
        "moved": _moved(folder),
    }


def _is_untouched(path: Path) -> bool:
    saved = parse(path.read_bytes())
    stamp = stamp_in(saved) if saved else None
    return bool(saved and stamp and stamp.digests == [cell.digest for cell in saved.cells])


def _moved(folder: Path) -> dict[str, str]:
    """Each assignment that has changed, and the copy in which to carry on."""
    newest = {name: newest_copy(folder / name).name for name in assignments_in(folder)}
    return {name: copy for name, copy in newest.items() if copy != name}


_JOBS: dict[str, Callable[[Path, Path, str], Any]] = {
    "front": _front,
    "upgrade": _upgrade,
    "bundle": _bundle,
    "restore": _restore,
}


def run(job: str, folder: str, zip_file: str, zip_name: str = "", language: str = ENGLISH) -> str:
    """The answer, as JSON."""
    try:
        with speaking(language):
            return json.dumps(_JOBS[job](Path(folder), Path(zip_file), zip_name))
    except CourseError as error:
        return json.dumps({"error": str(error)})
