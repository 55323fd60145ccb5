"""What one notebook may use."""

import os
from dataclasses import dataclass
from pathlib import Path

from tutorlib.language import tr

MB = 2**20
BLOCK = 4096  # what even an empty file takes from a disk
REPLY_LIMIT = 32 * MB
THREAD_LIMIT = 64
CANNOT_REPLY = 228  # the exit code of a process that found no room for its replies


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 20.0
    exercise_seconds: float = 20.0
    memory_mb: int = 1024
    disk_mb: int = 100

    @property
    def notebook_seconds(self) -> float:
        return 30 * max(self.cell_seconds, self.exercise_seconds)

    @property
    def out_of_memory(self) -> str:
        return tr("needed more than {size} MB of memory", size=self.memory_mb)

    @property
    def out_of_disk(self) -> str:
        return tr("wrote more than {size} MB to disk", size=self.disk_mb)


# It takes longer to trace and to start, and its threads' stacks count as memory.
TENSORFLOW_LIMITS = Limits(cell_seconds=120.0, exercise_seconds=120.0, memory_mb=2048)


def holds_more_than(folder: Path, limit: int) -> bool:
    """Is the folder too full? Counting stops at the limit, however many files there are."""
    pending = [str(folder)]
    while pending and limit >= 0:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    limit -= max(BLOCK, entry.stat(follow_symlinks=False).st_size)
                    if limit < 0:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # removed while we looked
        except OSError:
            return True  # what cannot be counted could hold anything
    return limit < 0
