"""A learner's own folder of lessons."""

import os
from contextlib import suppress
from pathlib import Path

from tutorlib.exercises.keeping.assignment import assignments_in, newest_copy
from tutorlib.exercises.keeping.editions import Editions, shipped
from tutorlib.exercises.keeping.files import write_whole
from tutorlib.exercises.keeping.restore import settle_for_good
from tutorlib.exercises.keeping.upgrade import upgrade
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE

DEFAULT_FOLDER = Path("tutorlib-lessons")


def first_lesson() -> str:
    return min(shipped())


def is_a_release(folder: Path) -> bool:
    """An assignment that was put among a learner's lessons does not make their folder one."""
    return bool(assignments_in(folder)) and not (folder / first_lesson()).exists()


def first_notebook(folder: Path) -> str:
    """What JupyterLab opens on."""
    if is_a_release(folder):
        return newest_copy(folder / assignments_in(folder)[0]).name
    return first_lesson()


def find_folder(given: Path | None) -> Path:
    """The folder a learner means: the one named, this one if their work is here, or the default."""
    if given is not None:
        return given
    is_here = Path(PROGRESS_FILE).exists() or Path(first_lesson()).exists()
    return DEFAULT_FOLDER if not is_here and DEFAULT_FOLDER.is_dir() else Path()


def copy_missing(folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing is overwritten."""
    return _copy_missing(Editions(folder))


def _copy_missing(editions: Editions) -> list[Path]:
    copied = []
    for name, source in shipped().items():
        if not os.path.lexists(target := editions.folder / name):
            current = editions.current.get(name)
            write_whole(target, current.fresh_copy() if current else source.read_bytes())
            copied.append(target)
    with suppress(OSError):  # a folder that is only for reading still opens
        editions.write_ledger()
    return copied


def prepare(folder: Path) -> list[str]:
    """Give `folder` every lesson, up to date. Returns what to tell the learner, line by line."""
    if is_a_release(folder):
        copies = [newest_copy(folder / name).name for name in assignments_in(folder)]
        return [f"Your assignment is in {folder.resolve()}: {', '.join(copies)}"]
    settled = settle_for_good(folder)
    editions = Editions(folder)
    copied = _copy_missing(editions)
    done = upgrade(editions)
    counts = f"{len(copied)} notebooks added, {len(done.replaced) + len(done.merged)} updated"
    return [
        f"Your lessons are in {folder.resolve()} ({counts}).",
        *(f"  {path.name}: your restored work was saved over, and is back." for path in settled),
        *(
            f"  {name}: your work is in the new lesson. The old file is {old.relative_to(folder)}"
            for name, old in done.merged.items()
        ),
        *(f"  {name} was left as it is: {reason}." for name, reason in done.left.items()),
    ]
