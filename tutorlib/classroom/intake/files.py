"""The files in a folder or a zip, read where they lie: no entry is ever extracted."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from tutorlib.classroom.intake.decoding import ZIP_NAMES, likeliest_encoding
from tutorlib.classroom.sayable import sayable
from tutorlib.language import phrase

MB = 2**20
FILE_LIMIT = 200 * MB
UTF8_FLAG = 0x800
ESCAPES = phrase("this zip entry points outside the folder")
LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class Unreadable(Exception):
    """A file that cannot be graded; the message is the cause, and is marked with `phrase`."""

    def __init__(self, message: str, **values: object) -> None:
        self.cause = sayable(message, **values)
        super().__init__(self.cause)


@dataclass(frozen=True)
class ZipLimit:
    entries: int
    expanded: int


CLASS_ZIP = ZipLimit(entries=200_000, expanded=20_000 * MB)
STUDENT_ZIP = ZipLimit(entries=10_000, expanded=500 * MB)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it will not be opened

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or re.fullmatch(r"([A-Za-z]:)?", self.parts[0]) is not None

    def head(self, count: int) -> bytes:
        if self.escapes:
            raise Unreadable(ESCAPES)
        if self.refusal:
            raise Unreadable(self.refusal)
        try:
            with self.open() as stream:
                return stream.read(count)
        except ZIP_ERRORS as error:
            raise Unreadable(phrase("it cannot be read ({error})"), error=str(error)) from error

    def read(self) -> bytes:
        if self.size > FILE_LIMIT:
            raise Unreadable(
                phrase("it holds {size} MB, past the limit of {limit} MB a file"),
                size=self.size // MB,
                limit=FILE_LIMIT // MB,
            )
        return self.head(self.size + 1)


def folder_files(folder: Path, skip: Collection[Path] = ()) -> Iterator[File]:
    """Every file under the folder, in name order. Links are reported, never followed."""
    pending = [folder]
    while pending:
        path = pending.pop()
        parts = _tidy(path.relative_to(folder).parts)
        if path in skip or _is_litter(parts):
            continue
        refused = partial(File, parts, 0, io.BytesIO)
        if path.is_symlink():
            yield refused(phrase("it is a link to somewhere else, and links are not followed"))
        elif path.is_file():
            yield disk_file(path, parts)
        elif path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            pending += sorted(path.iterdir(), reverse=True)
        else:
            yield refused(phrase("it is not a file or a folder that you may read"))


def disk_file(path: Path, parts: tuple[str, ...]) -> File:
    return File(parts, path.stat().st_size, lambda: path.open("rb"))


def zip_files(stream: IO[bytes], limit: ZipLimit, encoding: str = "") -> tuple[list[File], str]:
    """Every file in the zip, in name order. They can be read while the stream stays open.

    If the zip does not say how some names are encoded, the encoding that was used comes too.
    """
    try:
        archive = zipfile.ZipFile(stream)
    except ZIP_ERRORS as error:
        raise Unreadable(phrase("the zip is damaged or cut short")) from error
    entries = archive.infolist()
    if len(entries) > limit.entries:
        raise Unreadable(
            phrase("the zip has {count} entries, past the limit of {limit}"),
            count=len(entries),
            limit=limit.entries,
        )
    # An entry past FILE_LIMIT is refused by itself, and must not take its neighbours with it.
    expanded = sum(entry.file_size for entry in entries if entry.file_size <= FILE_LIMIT)
    if expanded > limit.expanded:
        raise Unreadable(
            phrase("the zip expands to {size} MB, past the limit of {limit} MB"),
            size=expanded // MB,
            limit=limit.expanded // MB,
        )
    unmarked = {entry: raw for entry in entries if (raw := _unmarked_name(entry))}
    used = (
        likeliest_encoding(b"\n".join(unmarked.values()), ZIP_NAMES, encoding) if unmarked else ""
    )
    names = {entry: name.decode(used, "replace") for entry, name in unmarked.items()}
    files = [
        _zipped_file(archive, entry, name)
        for entry in entries
        if not (name := names.get(entry, entry.filename)).endswith(("/", "\\"))
    ]
    kept = [file for file in files if file.parts and (file.escapes or not _is_litter(file.parts))]
    return sorted(kept, key=lambda file: file.parts), used


def _unmarked_name(entry: zipfile.ZipInfo) -> bytes:
    """The name's own bytes, if it goes beyond ASCII in an encoding that the zip does not state."""
    is_stated = entry.flag_bits & UTF8_FLAG or entry.filename.isascii()
    # Python 3.12 and later take the name from the zip's extra Unicode field, where there is one.
    is_stated = is_stated or entry.filename != entry.orig_filename.replace(os.sep, "/")
    return b"" if is_stated else entry.orig_filename.encode("cp437")


def _zipped_file(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> File:
    parts = _tidy(tuple(part for part in re.split(r"[/\\]+", name) if part != "."))
    return File(parts, entry.file_size, partial(archive.open, entry), _refusal(entry))


def _refusal(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & 1:
        return phrase("the zip is locked with a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python expands the other methods in one go, so no limit could hold.
        return phrase("the zip uses an unusual compression method; zip it again the ordinary way")
    return ""


def _tidy(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Names that can be written out, with accents composed (macOS stores them apart)."""
    return tuple(
        unicodedata.normalize("NFC", part.encode("utf-8", "backslashreplace").decode("utf-8"))
        for part in parts
    )


def _is_litter(parts: tuple[str, ...]) -> bool:
    return any(part in LITTER or part.startswith((".", "~$")) for part in parts)
