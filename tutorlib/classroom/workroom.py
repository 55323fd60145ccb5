"""The temporary folder that holds students' code during a run, and is gone however the run ends."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = "tutorlib-grading-"
# Its input ends when the grader does, even by `kill -9`. Students' code may take a moment more.
JANITOR = """
import os, shutil, sys, time
sys.stdin.read()
for _ in range(50):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
"""


@contextmanager
def workroom() -> Iterator[Path]:
    _clear_abandoned_rooms()
    room = tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)
    folder = Path(room.name).resolve()
    janitor = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", JANITOR, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    with janitor, room, FileLock(folder / "lock"):
        (folder / "locked").touch()
        yield folder


def _clear_abandoned_rooms() -> None:
    """A power cut takes the janitor too. A room whose lock is free has nobody in it."""
    for sign in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/locked"):
        with suppress(OSError):  # it is in use, or another user's
            if not sign.parent.is_symlink():
                FileLock(sign.with_name("lock")).acquire(blocking=False).lock.release()
                shutil.rmtree(sign.parent)
