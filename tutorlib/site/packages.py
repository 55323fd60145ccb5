"""The pinned packages, fetched by pip and npm from wherever they are set to look, and cached."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from tutorlib.exercises.course import CourseError
from tutorlib.site import Files

PINS = Path(__file__).with_name("pins")
_WHEELS_FOR = [
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=manylinux2014_x86_64",
]


def wheels() -> dict[str, Path]:
    """Each wheel, by its package's name."""
    folder = _cached("requirements.txt", _download_wheels)
    return {name_of(path.name): path for path in sorted(folder.glob("*.whl"))}


def node_modules() -> Path:
    return _cached("package-lock.json", _install_from_npm) / "node_modules"


def name_of(wheel: str) -> str:
    return wheel.partition("-")[0].lower().replace("_", "-")


def unzipped(archive: Path | BinaryIO) -> Files:
    with zipfile.ZipFile(archive) as opened:
        return {each.filename: opened.read(each) for each in opened.infolist() if not each.is_dir()}


def cache_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("tutorlib")) / "site"


def _cached(pins: str, fetch: Callable[[Path], None]) -> Path:
    """A folder gets its name only when it is complete, so an interrupted fetch is never used."""
    folder = cache_folder() / hashlib.sha256((PINS / pins).read_bytes()).hexdigest()[:16]
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "packages")
            draft.mkdir()
            fetch(draft)
            if not folder.is_dir():  # another build may have finished first
                draft.rename(folder)
    return folder


def _download_wheels(folder: Path) -> None:
    options = ["--require-hashes", "--no-deps", "--only-binary=:all:", *_WHEELS_FOR]
    where = ["--requirement", str(PINS / "requirements.txt"), "--dest", str(folder)]
    _run("pip", [sys.executable, "-m", "pip", "download", *options, *where], folder)


def _install_from_npm(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise CourseError(
            "building a site needs npm, and it is not on the PATH. "
            "Install Node.js, which comes with npm, and run this again."
        )
    for name in ("package.json", "package-lock.json"):
        shutil.copy(PINS / name, folder)
    _run("npm", [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], folder)


def _run(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = "\n".join(done.stderr.strip().splitlines()[-8:])
        raise CourseError(f"{tool} could not fetch the site's packages. It said:\n{last_words}")
