"""A notebook file, as JupyterLab, Colab or VS Code saved it."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def digest_of(text: str) -> str:
    """A short name for some text. Editors change the space at the ends of lines, so that is not."""
    lines = "\n".join(line.rstrip() for line in text.splitlines()).strip("\ufeff\n")
    return hashlib.sha256(lines.encode(errors="surrogatepass")).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class Cell:
    kind: str
    text: str
    stored: Json

    @property
    def id(self) -> str:
        return str(self.stored.get("id", ""))

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))


@dataclass(frozen=True)
class Saved:
    content: bytes
    document: Json
    cells: list[Cell]  # without the empty ones

    @cached_property
    def digest(self) -> str:
        """Of the cells' text alone, so running a notebook does not change it."""
        return digest_of(" ".join(cell.digest for cell in self.cells))

    def metadata(self, *keys: str) -> Any:
        value = self.document.get("metadata")
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def rewritten(self, cells: list[Json] | None = None, **ours: Any) -> bytes:
        """The file with other cells, or with more in tutorlib's part of its metadata."""
        metadata = _as_dict(self.metadata())
        metadata = metadata | {"tutorlib": _as_dict(metadata.get("tutorlib")) | ours}
        document = self.document | {"cells": cells or self.document["cells"], "metadata": metadata}
        text = json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False)
        return f"{text}\n".encode(errors="backslashreplace")


def _as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def load_json(content: bytes) -> Any:
    """None if it is damaged."""
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return None


def _cell(stored: object) -> Cell | None:
    match stored:
        case {"cell_type": "code" | "markdown" | "raw" as kind, "source": str() | list() as lines}:
            if isinstance(stored, dict) and all(isinstance(line, str) for line in lines):
                return Cell(kind, re.sub(r"\r\n?", "\n", "".join(lines)), stored)
    return None


def parse(content: bytes) -> Saved | None:
    """None unless every cell can be read, since one that cannot might hold someone's work."""
    document = load_json(content)
    if not isinstance(document, dict) or not isinstance(document.get("cells"), list):
        return None
    cells = list(filter(None, map(_cell, document["cells"])))
    if len(cells) < len(document["cells"]):
        return None
    return Saved(content, document, [cell for cell in cells if cell.text.strip()])


def last_saved(path: Path) -> bytes:
    """A file's content, even in the middle of an autosave.

    Jupyter writes in place, and keeps the earlier content under a hidden name until it is done.
    """
    for place in (path, path.with_name(f".~{path.name}")) * 3:
        with suppress(OSError):
            if load_json(content := place.read_bytes()) is not None:
                return content
    return path.read_bytes()


def read(path: Path) -> Saved | None:
    """The notebook as it was last saved. Nearly always, one reading is enough."""
    with suppress(OSError):
        if saved := parse(path.read_bytes()):
            return saved
    return parse(last_saved(path))
