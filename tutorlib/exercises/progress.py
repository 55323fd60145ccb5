"""Which exercises a learner has solved, kept in a file beside their notebooks.

Several notebooks may record at once. So each result is first saved as a slip, a small file of its
own, which needs no lock. Whoever holds the lock moves the slips into the file. Reading takes in
both, so a lock that is stuck, or that the disk does not support, loses nothing and delays nobody.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tutorlib.exercises.keeping.files import OURS, write_whole
from tutorlib.exercises.keeping.saved import load_json

FILE_NAME = "tutorlib-progress.json"
VERSION = 1
SOLVED, TRIED = "solved", "tried"
_SLIPS = f"{OURS}/progress"
_LOCK = ".tutorlib-progress.lock"

Progress = dict[str, dict[str, str]]  # lesson -> exercise -> SOLVED or TRIED


class NewerFormatError(Exception):
    """A later release wrote the file, so this one must leave it alone."""


def parse(content: bytes) -> Progress:
    """Raises ValueError if the content is damaged."""
    match load_json(content):
        case {"version": int(version)} if version > VERSION:
            raise NewerFormatError
        case {"version": 1, "lessons": dict(lessons)} if all(
            isinstance(states, dict) for states in lessons.values()
        ):
            return lessons
    raise ValueError("not a progress file")


def parse_or_empty(content: bytes) -> Progress:
    with suppress(ValueError, NewerFormatError):
        return parse(content)
    return {}


def encode(progress: Progress) -> bytes:
    text = json.dumps({"version": VERSION, "lessons": progress}, indent=1, sort_keys=True)
    return f"{text}\n".encode()


def solved(progress: Progress, lesson: str) -> set[str]:
    return {name for name, state in progress.get(lesson, {}).items() if state == SOLVED}


def _combined(records: Iterable[Progress]) -> Progress:
    """What was once solved stays solved, so the order makes no difference."""
    progress: Progress = {}
    for each in records:
        for lesson, states in each.items():
            known = progress.setdefault(lesson, {})
            known |= {name: state for name, state in states.items() if known.get(name) != SOLVED}
    return progress


def _slips(folder: Path) -> set[Path]:
    with suppress(OSError):
        return set((folder / _SLIPS).glob("*.json"))
    return set()


def read(folder: Path) -> Progress:
    records = []
    for path in [*_slips(folder), folder / FILE_NAME]:  # a slip that has just gone is in the file
        with suppress(OSError):
            records.append(parse_or_empty(path.read_bytes()))
    return _combined(records)


def trouble(folder: Path) -> str | None:
    """Why `read` may be missing something, if the file is there but of no use."""
    path = folder / FILE_NAME
    try:
        parse(path.read_bytes())
    except FileNotFoundError:
        pass
    except NewerFormatError:
        return f"{path} was written by a later tutorlib: upgrade yours to read it."
    except (OSError, ValueError):
        return f"{path} cannot be read. Run your notebooks again and the checks will rebuild it."
    return None


def record(folder: Path, news: Progress) -> str | None:
    """Add to the record. If that cannot be done, return a sentence that tells the learner."""
    content = encode(news)
    try:
        # Named after its content, so that slips cannot pile up without end.
        write_whole(folder / _SLIPS / f"{hashlib.sha256(content).hexdigest()[:16]}.json", content)
    except OSError as error:
        return (
            f"Results cannot be saved in this folder: {error.strerror or error}. "
            "Put that right, and then try again."
        )
    with suppress(OSError, NotImplementedError, NewerFormatError):  # the slip stays, and counts
        _file_slips(folder)
    return None


def _file_slips(folder: Path) -> None:
    from filelock import FileLock

    path = folder / FILE_NAME
    # Nobody waits for the lock: its holder looks again for new slips after letting it go.
    while _slips(folder):
        with FileLock(folder / _LOCK, timeout=0):
            filed, records = _slips(folder), []
            try:
                records.append(parse(path.read_bytes()))
            except FileNotFoundError:
                pass
            except ValueError:
                os.replace(path, folder / f"{FILE_NAME}.damaged")
            records += [parse_or_empty(slip.read_bytes()) for slip in filed]
            write_whole(path, encode(_combined(records)))
            for slip in filed:
                slip.unlink(missing_ok=True)
