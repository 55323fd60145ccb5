"""Put a bundle's work into a folder, and keep it there.

A lesson that is open while it is restored, as lesson 00 always is, can be saved over by the page
that still shows it blank. So each restored lesson carries a receipt, and what was restored waits in
a hidden folder: `settle` brings it back to any lesson that has lost its receipt.
"""

import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tutorlib.exercises import progress
from tutorlib.exercises.bundle import Contents
from tutorlib.exercises.keeping.editions import LEDGER, Editions, editions_in, language_of
from tutorlib.exercises.keeping.files import NOT_ON_WINDOWS, OURS, escaped, names_like, write_whole
from tutorlib.exercises.keeping.matching import Copy
from tutorlib.exercises.keeping.merge import merge
from tutorlib.exercises.keeping.saved import Saved, last_saved, load_json, parse
from tutorlib.exercises.keeping.upgrade import OLD_COPIES, copy_of, keep_old
from tutorlib.language import ENGLISH, speaking, tr

_WAITING = f"{OURS}/restored"
_ON_WINDOWS = os.name == "nt"


@dataclass
class Restored:
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def restore(contents: Contents, folder: Path) -> Restored:
    """Work in our lessons joins what is here. No other file is ever written over."""
    files = dict(contents)
    notebooks = (parse(content) for path, content in contents if path.suffix == ".ipynb")
    language = next(filter(None, map(language_of, notebooks)), ENGLISH)
    known = editions_in(files.get(PurePosixPath(LEDGER), b""))
    editions = Editions(folder, known, for_new_lessons=language)
    solved_here = progress.read(folder)
    solved_there = progress.parse_or_empty(files.get(PurePosixPath(progress.FILE_NAME), b""))
    done = Restored()
    # Practice files go first: a notebook that has one beside it is an instructor's.
    for relative, content in sorted(contents, key=lambda file: file[0].suffix == ".ipynb"):
        name = str(relative)
        if name == LEDGER:
            continue
        try:
            if relative.name == progress.FILE_NAME:
                done.failures += _restore_progress(_parent_for(folder, relative), content)
            elif pair := _copies_to_join(editions, name, content):
                lesson = relative.stem
                solved = solved_there.solved(lesson) - solved_here.solved(lesson)
                _join(editions, *pair, solved, done)
            elif place := _place_for(
                _parent_for(folder, relative) / _local(relative.name), content
            ):
                write_whole(place, content)
                done.written.append(place)
                if place.name != _local(relative.name):
                    done.notes.append(
                        tr(
                            "Your {name} is here as {other_name}: its name was in use.",
                            name=name,
                            other_name=place.name,
                        )
                    )
        except OSError as error:
            done.failures.append(
                tr("{name} could not be restored: {error}", name=name, error=error)
            )
    if any(str(relative) in editions.current for relative in files):
        with suppress(OSError):
            editions.write_ledger()
    done.notes = list(dict.fromkeys(done.notes))
    return done


def _restore_progress(folder: Path, content: bytes) -> list[str]:
    try:
        trouble = progress.save(folder, progress.parse(content))
    except (ValueError, progress.NewerFormatError):
        trouble = tr("The record of progress cannot be read. Run your checks again to rebuild it.")
    return [trouble] if trouble else []


def _local(name: str) -> str:
    return escaped(name, NOT_ON_WINDOWS) if _ON_WINDOWS else name


def _parent_for(folder: Path, relative: PurePosixPath) -> Path:
    """The folder for a file, going round any file or link that has taken a folder's name."""
    for part in relative.parent.parts:
        folder = next(
            place
            for place in names_like(folder / _local(part), "restored ")
            if not os.path.lexists(place) or (place.is_dir() and not place.is_symlink())
        )
    return folder


def _place_for(wanted: Path, content: bytes) -> Path | None:
    """A free name for a file, or None if it is here already."""

    def typing(content: bytes) -> object:
        return saved.digest if (saved := parse(content)) else content

    places = names_like(wanted, "restored ")
    while os.path.lexists(place := next(places)):
        if place.is_file() and typing(last_saved(place)) == typing(content):
            return None
    return place


def _copies_to_join(editions: Editions, name: str, content: bytes) -> tuple[Copy, Copy] | None:
    """The folder's copy of a lesson and the bundle's, if the two can be made one."""
    path = editions.folder / name
    if name not in editions.current or path.is_symlink() or path.is_dir():
        return None
    if _parent_for(editions.folder, PurePosixPath(name)) != path.parent:
        return None
    in_folder = last_saved(path) if path.exists() else editions.current[name].fresh_copy()
    here, there = (copy_of(editions, name, parse(each)) for each in (in_folder, content))
    if not here or not there:
        return None
    # Merging would take a later release's lesson back to ours.
    cannot_merge = here.origin.is_later or (there.origin.is_later and here.typed)
    return None if cannot_merge and there.typed else (here, there)


def _receipts(saved: Saved) -> list[str]:
    receipts = saved.metadata("tutorlib", "restored")
    return receipts if isinstance(receipts, list) else []


def _join(
    editions: Editions, here: Copy, there: Copy, solved: Collection[str], done: Restored
) -> None:
    name, folder = there.origin.lesson, editions.folder
    current, path = editions.current[name], folder / name
    lesson, receipt = current.saved.cells, there.saved.digest
    with speaking(editions.languages[name]):
        cells, without_the_bundle = merge(lesson, [here, there], solved), merge(lesson, [here])
    if cells == without_the_bundle:
        if not path.exists():
            write_whole(path, here.saved.content)
        return
    receipts = [*_receipts(here.saved), receipt]
    stamped = there.saved.rewritten(edition=there.origin.to_json(), restored=receipts)
    is_current = there.origin.is_later or there.origin.digests == current.edition.digests
    if is_current and not here.typed:
        content = stamped  # with its outputs
    else:
        content = current.saved.rewritten(
            cells, edition=current.edition.to_json(), restored=receipts
        )
        for copy in (here, there):
            if copy.typed:
                keep_old(folder, name, copy.saved)
        done.notes.append(
            tr(
                "Some lessons had changed, or had work in them here too. Your work is now in the "
                "current lessons, and the notebooks as they were are in the folder {folder}.",
                folder=OLD_COPIES,
            )
        )
    waiting = {"lesson": name, "solved": sorted(solved), "notebook": stamped.decode()}
    write_whole(folder / _WAITING / f"{receipt}.json", json.dumps(waiting).encode())
    write_whole(path, content)
    done.written.append(path)


def settle(folder: Path) -> list[Path]:
    """Restore again each lesson that an open page has saved over, and return those."""
    done, editions = Restored(), None
    for record in sorted((folder / _WAITING).glob("*.json")):
        with suppress(OSError):
            match load_json(record.read_bytes()):
                case {"lesson": str(name), "solved": list(solved), "notebook": str(text)}:
                    saved = parse((folder / name).read_bytes())
                    if saved and record.stem not in _receipts(saved):
                        editions = editions or Editions(folder)
                        if pair := _copies_to_join(editions, name, text.encode()):
                            _join(editions, *pair, solved, done)
    return done.written


def settle_for_good(folder: Path) -> list[Path]:
    """Settle for the last time, when no page from before the restore is left to save."""
    written = settle(folder)
    shutil.rmtree(folder / _WAITING, ignore_errors=True)
    return written
