"""Which exercises a learner has solved, kept in a file beside their notebooks."""

import json
import os
from contextlib import suppress
from pathlib import Path

from tutorlib.core.files import replacing

FILE_NAME = "tutorlib-progress.json"
VERSION = 1
SOLVED, TRIED = "solved", "tried"

Progress = dict[str, dict[str, str]]  # lesson -> exercise -> SOLVED or TRIED


class NewerFormatError(Exception):
    """A later release wrote the file, so this one must leave it alone."""


def parse(content: bytes) -> Progress:
    """Raises ValueError if the content is damaged."""
    match json.loads(content):
        case {"version": int(version)} if version > VERSION:
            raise NewerFormatError
        case {"version": 1, "lessons": dict(lessons)} if all(
            isinstance(states, dict) for states in lessons.values()
        ):
            return lessons
    raise ValueError("not a progress file")


def read(folder: Path) -> Progress:
    try:
        return parse((folder / FILE_NAME).read_bytes())
    except (OSError, ValueError, RecursionError, NewerFormatError):
        return {}


def trouble(folder: Path) -> str | None:
    """Why `read` came back empty, if the file is there but of no use."""
    path = folder / FILE_NAME
    try:
        parse(path.read_bytes())
    except FileNotFoundError:
        pass
    except NewerFormatError:
        return f"{path} was written by a later tutorlib: upgrade yours to read it."
    except (OSError, ValueError, RecursionError):
        return f"{path} cannot be read. Run your notebooks again and the checks will rebuild it."
    return None


def record(folder: Path, news: Progress) -> None:
    """Add to the file; what was once solved stays solved. Failing to save is never an error."""
    from filelock import FileLock

    path = folder / FILE_NAME
    lock = FileLock(folder / ".tutorlib-progress.lock", timeout=2)
    with suppress(OSError, NotImplementedError, NewerFormatError), lock:
        progress: Progress = {}
        try:
            progress = parse(path.read_bytes())
        except FileNotFoundError:
            pass
        except (ValueError, RecursionError):
            os.replace(path, folder / f"{FILE_NAME}.damaged")
        for lesson, states in news.items():
            known = progress.setdefault(lesson, {})
            known |= {name: state for name, state in states.items() if known.get(name) != SOLVED}
        text = json.dumps({"version": VERSION, "lessons": progress}, indent=1, sort_keys=True)
        with replacing(path) as file:
            file.write(f"{text}\n".encode())
