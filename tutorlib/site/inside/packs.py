"""Fetch a package when it is first imported. This runs before tutorlib is there to import."""

import importlib
import io
import json
import sys
import sysconfig
import tarfile
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


class PackFinder:
    """The last finder that Python asks, so it hears only of modules that are not here yet."""

    def __init__(self, read: Callable[[str], bytes], folder: Path) -> None:
        self._read, self._folder = read, folder
        self._homes: dict[str, list[str]] = json.loads(read("packs.json"))["modules"]
        self._unpacked: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        missing = [pack for pack in self._homes.get(name, []) if pack not in self._unpacked]
        for pack in missing:
            try:
                content = self._read(f"packs/{pack}.tgz")
            except Exception:
                # Not an ImportError, which a caller would take to mean that there is no such thing.
                raise ConnectionError(
                    f"{name} has not been downloaded yet. Connect to the internet, "
                    "and run this cell again."
                ) from None
            self._unpack(content)
            self._unpacked.add(pack)
        return PathFinder.find_spec(name, path) if missing else None

    def _unpack(self, content: bytes) -> None:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for entry in archive:  # several times quicker here than extractall
                if file := archive.extractfile(entry):
                    path = self._folder / entry.name
                    if not path.parent.is_dir():
                        path.parent.mkdir(parents=True)
                    path.write_bytes(file.read())
        importlib.invalidate_caches()


def install(read: Callable[[str], Any]) -> None:
    """`read` is JavaScript's: it gives a file of the runtime's folder as a Uint8Array."""
    folder = Path(sysconfig.get_path("purelib"))
    sys.meta_path.append(PackFinder(lambda name: read(name).to_bytes(), folder))
