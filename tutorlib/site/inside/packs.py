"""Fetch a package when it is first imported, and a language's text when it is first read.

This runs before tutorlib is there to import.
"""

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
        index = json.loads(read("packs.json"))
        self._homes: dict[str, list[str]] = index["modules"]
        self._file_homes = {str(folder / path): pack for path, pack in index["files"].items()}
        self._unpacked: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        missing = [pack for pack in self._homes.get(name, []) if pack not in self._unpacked]
        for pack in missing:
            self._fetch(pack, name)
        return PathFinder.find_spec(name, path) if missing else None

    def filling_first(self, open_file: Callable[..., Any]) -> Callable[..., Any]:
        """A file that waits in a pack is empty until it is opened, so its folder lists it."""

        def opened(path: Path, *arguments: Any, **options: Any) -> Any:
            pack = self._file_homes.get(str(path))
            if pack and pack not in self._unpacked:
                self._fetch(pack, path.name)
            return open_file(path, *arguments, **options)

        return opened

    def _fetch(self, pack: str, wanted: str) -> None:
        try:
            content = self._read(f"packs/{pack}.tgz")
        except Exception:
            # Not an ImportError, which a caller would take to mean that there is no such thing.
            raise ConnectionError(pack if pack == "tutorlib" else _advice(wanted)) from None
        self._unpack(content)
        self._unpacked.add(pack)

    def _unpack(self, content: bytes) -> None:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for entry in archive:  # several times quicker here than extractall
                if file := archive.extractfile(entry):
                    path = self._folder / entry.name
                    if not path.parent.is_dir():
                        path.parent.mkdir(parents=True)
                    with open(path, "wb") as unpacked:  # `path.open` would fetch it again
                        unpacked.write(file.read())
        importlib.invalidate_caches()


def _advice(name: str) -> str:
    from tutorlib.language import tr

    return tr(
        "{name} has not been downloaded yet. Connect to the internet, and run this cell again.",
        name=name,
    )


def install(read: Callable[[str], Any]) -> None:
    """`read` is JavaScript's: it gives a file of the runtime's folder as a Uint8Array."""
    folder = Path(sysconfig.get_path("purelib")).resolve()  # Pyodide begins it with //
    sys.meta_path.append(finder := PackFinder(lambda name: read(name).to_bytes(), folder))
    Path.open = finder.filling_first(Path.open)  # type: ignore[method-assign]
