"""A folder's record. Several notebooks may save at once, and none takes a lock.

To save, we merge every file that we find into a new slip with a name of its own, and only then
delete the slips that we read. So whatever is deleted is in a newer slip, and usually one is left.
The file beside the notebooks is a copy of it, which is also read: so a learner can carry it away,
or put one there.
"""

import os
import uuid
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path

from tutorlib.exercises.keeping.files import OURS, write_whole
from tutorlib.exercises.progress.contents import NewerFormatError, Progress, encode, parse
from tutorlib.language import tr

FILE_NAME = "tutorlib-progress.json"
_SLIPS = f"{OURS}/progress"


def _slips(folder: Path) -> set[Path]:
    with suppress(OSError):
        return set((folder / _SLIPS).glob("*.json"))
    return set()


def _records(folder: Path) -> dict[Path, Progress]:
    """Every file that can be read. If a slip goes meanwhile, a newer one has taken its place."""
    records, seen = {}, set()
    waiting = _slips(folder) | {folder / FILE_NAME}
    while waiting:
        for path in waiting:
            with suppress(OSError, ValueError, NewerFormatError):
                records[path] = parse(path.read_bytes())
        seen |= waiting
        waiting = set() if waiting <= records.keys() else _slips(folder) - seen
    return records


def read(folder: Path) -> Progress:
    return reduce(or_, _records(folder).values(), Progress())


def trouble(folder: Path) -> str | None:
    """Why `read` may be missing something, if the file is there but of no use."""
    path = folder / FILE_NAME
    try:
        parse(path.read_bytes())
    except FileNotFoundError:
        pass
    except NewerFormatError:
        return tr("{path} was written by a later tutorlib: upgrade yours to read it.", path=path)
    except (OSError, ValueError):
        return tr(
            "{path} cannot be read. Run your notebooks again and the checks will rebuild it.",
            path=path,
        )
    return None


def save(folder: Path, news: Progress) -> str | None:
    """Add to the record. If that cannot be done, return a sentence that tells the learner."""
    records, copy = _records(folder), folder / FILE_NAME
    progress = reduce(or_, records.values(), news)
    if progress == records.get(copy, Progress()):
        return None
    try:
        write_whole(folder / _SLIPS / f"{uuid.uuid4().hex}.json", encode(progress))
    except OSError as error:
        return tr(
            "Results cannot be saved in this folder: {reason}. Put that right, and then try again.",
            reason=error.strerror or error,
        )
    for slip in records.keys() - {copy}:
        with suppress(OSError):
            slip.unlink()
    with suppress(OSError, NewerFormatError):  # the slip counts without it
        _copy_out(folder, progress)
    return None


def _copy_out(folder: Path, progress: Progress) -> None:
    path = folder / FILE_NAME
    try:
        parse(path.read_bytes())
    except FileNotFoundError:
        pass
    except ValueError:
        os.replace(path, folder / f"{FILE_NAME}.damaged")
    written = None
    while progress != written:  # we may have written over a newer copy, from another notebook
        write_whole(path, encode(progress))
        written, progress = progress, progress | read(folder)
