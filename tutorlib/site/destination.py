"""Write a site into a folder, touching no file that an earlier build did not put there."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tutorlib.exercises.course import CourseError
from tutorlib.exercises.keeping.files import write_whole
from tutorlib.exercises.keeping.saved import load_json
from tutorlib.site import Files

RECORD = "tutorlib-site.json"


def written_before(folder: Path) -> list[str]:
    """The files of the site in `folder`. A folder that holds something else is refused."""
    if not folder.exists() or (folder.is_dir() and {p.name for p in folder.iterdir()} <= {".git"}):
        return []
    with suppress(OSError):
        match load_json((folder / RECORD).read_bytes()):
            case {"version": 1, "files": list(names)} if all(_is_inside(folder, n) for n in names):
                return names
    raise CourseError(
        f"{folder} is already there, and is not a site that tutorlib built. "
        "Name a new or empty folder."
    )


def _is_inside(folder: Path, name: object) -> bool:
    return isinstance(name, str) and (folder / name).resolve().is_relative_to(folder.resolve())


def _record(folder: Path, names: Iterable[str]) -> None:
    write_whole(folder / RECORD, json.dumps({"version": 1, "files": sorted(names)}).encode())


def write(files: Files, folder: Path) -> None:
    before = set(written_before(folder))
    _record(folder, before | files.keys())  # first, so that an interrupted build can be run again
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in before - files.keys():
        (folder / name).unlink(missing_ok=True)
    _record(folder, files)
