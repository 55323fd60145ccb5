"""A learner's own folder of lessons."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tutorlib.exercises.course import CourseError, require_language
from tutorlib.exercises.keeping.assignment import assignments_in, newest_copy
from tutorlib.exercises.keeping.editions import Editions, is_shipped, language_at, shipped
from tutorlib.exercises.keeping.files import write_whole
from tutorlib.exercises.keeping.restore import settle_for_good
from tutorlib.exercises.keeping.upgrade import upgrade
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE
from tutorlib.language import ENGLISH, listed, speaking, tr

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


def copy_missing(folder: Path, language: str | None = None) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing is overwritten."""
    return _copy_missing(Editions(folder, language=language))


def _copy_missing(editions: Editions) -> list[Path]:
    copied = []
    for name, source in shipped(editions.language).items():
        if not os.path.lexists(target := editions.folder / name):
            current = editions.current.get(name)
            write_whole(target, current.fresh_copy() if current else source.read_bytes())
            copied.append(target)
    with suppress(OSError):  # a folder that is only for reading still opens
        editions.write_ledger()
    return copied


def language_in(folder: Path) -> str:
    """That of the notebook which opens first."""
    return language_at(folder / first_notebook(folder)) or ENGLISH


def prepare(folder: Path, language: str | None = None) -> list[str]:
    """Give `folder` every lesson, up to date. Returns what to tell the learner, line by line."""
    if language:
        require_language(language)
    with speaking(language or language_in(folder)):
        if is_a_release(folder):
            copies = listed(newest_copy(folder / name).name for name in assignments_in(folder))
            return [
                tr("Your assignment is in {folder}: {files}", folder=folder.resolve(), files=copies)
            ]
        if language and not is_shipped(language):
            raise CourseError(
                f"not every lesson is built yet: run tutorlib build --language {language}"
            )
        return list(_bring_up_to_date(folder, language))


def _bring_up_to_date(folder: Path, language: str | None) -> Iterator[str]:
    settled = settle_for_good(folder)
    editions = Editions(folder, language=language)
    copied = _copy_missing(editions)
    done = upgrade(editions)
    yield tr(
        "Your lessons are in {folder} ({added} notebooks added, {updated} updated).",
        folder=folder.resolve(),
        added=len(copied),
        updated=len(done.replaced) + len(done.merged),
    )
    for path in settled:
        yield "  " + tr("{name}: your restored work was saved over, and is back.", name=path.name)
    for name, old in done.merged.items():
        yield "  " + tr(
            "{name}: your work is in the new lesson. The old file is {old}",
            name=name,
            old=old.relative_to(folder),
        )
    for name, reason in done.left.items():
        yield "  " + tr("{name} was left as it is: {reason}.", name=name, reason=reason)
