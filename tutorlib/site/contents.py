"""The folder that every learner begins with. What they save lies over it, in their browser."""

import json
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import Any

from tutorlib.classroom.build import build
from tutorlib.exercises.course import Course
from tutorlib.site import Files
from tutorlib.workspace.folder import copy_missing

_LONG_AGO = "2000-01-01T00:00:00Z"


def fill(folder: Path, course: Course) -> None:
    """Our lessons as `start` hands them out, or an instructor's release as `build` makes it."""
    if course.is_builtin:
        copy_missing(folder, course.language)
    else:
        build(course, folder)


def served(files: Files) -> Files:
    """The files where JupyterLite looks for them, with a listing of each folder."""
    listings: dict[PurePosixPath, dict[str, Any]] = defaultdict(dict)
    for name, content in files.items():
        path = PurePosixPath(name)
        kind = "notebook" if path.suffix == ".ipynb" else "file"
        listings[path.parent][path.name] = _entry(path, kind, len(content))
        for folder in path.parents[:-1]:
            listings[folder.parent][folder.name] = _entry(folder, "directory", 0)
    return {f"files/{name}": content for name, content in files.items()} | {
        str("api/contents" / folder / "all.json"): json.dumps(
            {"content": [*each.values()]}
        ).encode()
        for folder, each in listings.items()
    }


def _entry(path: PurePosixPath, kind: str, size: int) -> dict[str, Any]:
    return {
        "name": path.name,
        "path": str(path),
        "type": kind,
        "size": size,
        "mimetype": "application/octet-stream",
        "writable": True,
        "created": _LONG_AGO,
        "last_modified": _LONG_AGO,
    }
