"""Bring a student's answers into an assignment that was changed after they fetched it.

nbgitpuller merges files line by line and lets the student's side win a conflict, which would mix up
a notebook's cells. So a release's notebook is a single line: a copy that the student has saved
always wins whole. The new cells reach them in the practice file, which they never edit.
"""

import json
import os
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from tutorlib import __version__
from tutorlib.exercises.course import PRACTICE_SUFFIX
from tutorlib.exercises.keeping.editions import Edition, editions_in, likeliest, stamp_in
from tutorlib.exercises.keeping.files import names_like, write_whole
from tutorlib.exercises.keeping.matching import Copy
from tutorlib.exercises.keeping.merge import merge
from tutorlib.exercises.keeping.saved import Json, Saved, load_json, parse, read


def assignments_in(folder: Path) -> list[str]:
    """The notebooks of an instructor's release, if this folder holds one."""
    names = (
        path.name.removesuffix(PRACTICE_SUFFIX) + ".ipynb"
        for path in folder.glob(f"*{PRACTICE_SUFFIX}")
    )
    return sorted(name for name in names if (folder / name).is_file())


def _edition(path: Path, saved: Saved) -> Edition:
    """Outputs make no new edition of an assignment."""
    return replace(Edition.of(path.name, saved, __version__), build=saved.digest)


def _read(path: Path) -> Saved | None:
    return read(path) if path.is_file() else None


def _history(path: Path) -> Json:
    practice = path.with_suffix(PRACTICE_SUFFIX)
    content = load_json(practice.read_bytes()) if practice.is_file() else None
    return content.get("notebook", {}) if isinstance(content, dict) else {}


def release(path: Path, notebook: Json) -> Json:
    """Stamp a notebook that is to replace `path`. Returns what its practice file must hold."""
    bare = [cell | {"outputs": []} if "outputs" in cell else cell for cell in notebook["cells"]]
    saved = parse(json.dumps(notebook | {"cells": bare}).encode())
    assert saved
    known = editions_in(json.dumps(_history(path)).encode())
    if not known and (earlier := _read(path)):  # it was built before releases had a history
        known.append(_edition(path, earlier))
    edition = _edition(path, saved)
    notebook["metadata"]["tutorlib"]["edition"] = edition.to_json()
    editions = [each for each in known if each.build != edition.build] + [edition]
    return {"version": 1, "editions": [each.to_json() for each in editions], "now": saved.document}


def newest_copy(path: Path) -> Path:
    """The student's copy of the assignment as it now stands, made beside their own if need be."""
    copies = list(takewhile(os.path.lexists, names_like(path, "updated ")))
    history = _history(path)
    editions = editions_in(json.dumps(history).encode())
    now = parse(json.dumps(history.get("now")).encode())
    if not (copies and editions and now and (mine := _read(copies[-1]))):
        return path
    origin = stamp_in(mine) or likeliest(editions, mine)
    if origin.digests == editions[-1].digests:
        return copies[-1]
    cells = merge(now.cells, [Copy(mine, origin, now.cells)])
    updated = next(name for name in names_like(path, "updated ") if name not in copies)
    write_whole(updated, now.rewritten(cells, edition=editions[-1].to_json()))
    return updated
