"""The one folder that a student's process may write to. It is laid out afresh for each."""

import shutil
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from tutorlib.classroom.errors import is_disk_full
from tutorlib.classroom.sandbox.limits import BLOCK
from tutorlib.exercises.library import on_tensorflow

LEAST_FREE = 2**18  # bytes. With fewer, a write may have failed, and a library may have hidden it.


class Scratch:
    def __init__(self, folder: Path, data: Mapping[str, Path], for_tensorflow: bool) -> None:
        self.folder = folder
        self.data = data
        self.for_tensorflow = for_tensorflow
        folder.mkdir(parents=True)

    def fill(self, own_files: Mapping[str, Path]) -> int:
        """Copy in the course's data and the student's files, and return the bytes that they take.

        Colab puts an uploaded file beside the notebook, so the data is there too. Where two files
        want one name, the first has it.
        """
        home, taken = self.folder / "home", 0
        home.mkdir(exist_ok=True)
        beside = {name.removeprefix("data/"): path for name, path in self.data.items()}
        for name, source in (*self.data.items(), *own_files.items(), *beside.items()):
            parts = PurePosixPath(name).parts
            if ".." not in parts and (copy := home.joinpath(*parts)).is_relative_to(home):
                taken += self._copy(source, copy) + BLOCK * len(parts)
        return taken

    def _copy(self, source: Path, copy: Path) -> int:
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.touch(exist_ok=False)
        except OSError as error:  # the name is taken, or is not one that this system allows
            if is_disk_full(error):
                raise
            return 0
        if self.for_tensorflow and copy.suffix == ".py":
            code = on_tensorflow(source.read_bytes().decode("utf-8-sig", "surrogateescape"))
            copy.write_bytes(code.encode("utf-8", "surrogateescape"))
        else:
            shutil.copyfile(source, copy)
        return copy.stat().st_size

    def empty(self) -> None:
        """The folder itself stays, since the confinement rules are tied to it."""
        with suppress(OSError):
            (self.folder / "home").rmdir()  # usually all there is
        for path in list(self.folder.iterdir()):
            with suppress(OSError, RecursionError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if leftovers := list(self.folder.iterdir()):
            # Moved, so that even what resists deletion is out of the next student's reach.
            with (
                suppress(RecursionError),
                tempfile.TemporaryDirectory(
                    dir=self.folder.parent, ignore_cleanup_errors=True
                ) as bin,
            ):
                for path in leftovers:
                    if not path.is_symlink():
                        path.chmod(stat.S_IRWXU)
                    path.rename(Path(bin, path.name))

    def is_on_a_full_disk(self) -> bool:
        return shutil.disk_usage(self.folder).free < LEAST_FREE
