"""Bring the lessons in a learner's folder up to date."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from tutorlib.exercises.course import PRACTICE_SUFFIX
from tutorlib.exercises.keeping.editions import Current, Editions, first_release, stamp_in
from tutorlib.exercises.keeping.files import names_like, write_whole
from tutorlib.exercises.keeping.matching import Copy
from tutorlib.exercises.keeping.merge import merge
from tutorlib.exercises.keeping.saved import Saved, read
from tutorlib.language import speaking, tr

OLD_COPIES = "old-copies"


@dataclass
class Upgrades:
    replaced: list[str] = field(default_factory=list)
    merged: dict[str, Path] = field(default_factory=dict)  # with where the old file is kept
    left: dict[str, str] = field(default_factory=dict)  # with the reason


def keep_old(folder: Path, name: str, saved: Saved) -> Path:
    """Keep a notebook that is about to be merged. Its name says what it held when it was kept."""
    wanted = folder / OLD_COPIES / f"{Path(name).stem}.{saved.digest[:6]}.ipynb"
    places = names_like(wanted)
    while os.path.lexists(place := next(places)):
        if place.is_file() and place.read_bytes() == saved.content:
            return place
    write_whole(place, saved.content)
    return place


def is_kept_unchanged(path: Path, saved: Saved) -> bool:
    """Whether this is an old copy, all of whose work is therefore also in the lesson itself."""
    return path.parent.name == OLD_COPIES and f".{saved.digest[:6]}" in path.name


def copy_of(editions: Editions, name: str, saved: Saved | None) -> Copy | None:
    """None for a notebook that is not our lesson `name`."""
    is_instructors = (editions.folder / name).with_suffix(PRACTICE_SUFFIX).exists()
    if saved is None or is_instructors or not (origin := editions.origin(name, saved)):
        return None
    return Copy(saved, origin, editions.twin(name, saved).saved.cells)


def upgrade(editions: Editions) -> Upgrades:
    """Each file is replaced in one step, after its old copy is safe, so a crash loses nothing."""
    done = Upgrades()
    for name, current in editions.current.items():
        path = editions.folder / name
        if path.is_file() and not path.is_symlink():
            try:
                _upgrade_one(editions, name, current, done)
            except OSError as error:
                done.left[name] = tr("it could not be updated: {error}", error=error)
    return done


def _upgrade_one(editions: Editions, name: str, current: Current, done: Upgrades) -> None:
    path = editions.folder / name
    if not (saved := read(path)):
        done.left[name] = tr("it is damaged, or not a notebook. Rename it to get a fresh copy")
    elif (stamp := stamp_in(saved)) and stamp.build == current.edition.build and not stamp.is_later:
        pass
    elif not (copy := copy_of(editions, name, saved)):
        done.left[name] = tr("it is not our lesson. Rename it to get ours")
    elif copy.origin.is_later:
        done.left[name] = tr(
            "it comes from a later tutorlib, {release}", release=copy.origin.release
        )
    elif not copy.typed:
        write_whole(path, current.fresh_copy())
        done.replaced.append(name)
    elif copy.origin.digests != current.edition.digests or copy.origin in first_release():
        with speaking(editions.languages[name]):
            cells = merge(current.saved.cells, [copy])
        old = keep_old(editions.folder, name, saved)
        write_whole(path, current.saved.rewritten(cells, edition=current.edition.to_json()))
        done.merged[name] = old
