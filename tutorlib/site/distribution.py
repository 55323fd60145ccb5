"""The packages that are built for browsers only in Pyodide's own distribution."""

import hashlib
import json
from pathlib import Path
from typing import Any

from tutorlib.exercises.course import CourseError
from tutorlib.site import Files, packages

WANTED = ["matplotlib", "h5py", "pillow", "ml-dtypes"]


def extras(folder: Path, abi: str) -> dict[str, Files]:
    """Those of WANTED that the distribution has, with the packages that they were built for."""
    listed = _listed(folder, abi)
    waiting = [
        name for name in WANTED if name in listed and (folder / listed[name]["file_name"]).is_file()
    ]
    if not waiting:
        raise CourseError(
            f"{folder} has none of {', '.join(WANTED)}. Give the full Pyodide distribution, "
            "not the one called core."
        )
    found: dict[str, Files] = {}
    while waiting:
        if (name := packages.name_of(waiting.pop().replace("-", "_"))) not in found:
            if name not in listed:
                raise CourseError(f"{folder} is incomplete: it does not list {name}")
            found[name] = _contents(folder, listed[name])
            waiting += listed[name]["depends"]
    return found


def _listed(folder: Path, abi: str) -> dict[str, Any]:
    try:
        lock = json.loads((folder / "pyodide-lock.json").read_bytes())
        theirs, listed = lock["info"]["abi_version"], dict(lock["packages"])
    except (OSError, ValueError, LookupError, TypeError):
        raise CourseError(
            f"{folder} is not a Pyodide distribution: unpack one, and give the folder that holds "
            "its pyodide-lock.json"
        ) from None
    if theirs != abi:
        pins = json.loads((packages.PINS / "package.json").read_bytes())
        raise CourseError(
            f"the packages in {folder} are built for another Pyodide. "
            f"Use the distribution of Pyodide {pins['dependencies']['pyodide']}."
        )
    return listed


def _contents(folder: Path, entry: dict[str, Any]) -> Files:
    path = folder / entry["file_name"]
    if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != entry["sha256"]:
        raise CourseError(f"{path} is missing or damaged: unpack the distribution again")
    return packages.unzipped(path)
