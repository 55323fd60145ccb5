"""A learner's notebooks and progress as one zip, to hand in or to carry out of Binder."""

import base64
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from markupsafe import Markup

from tutorlib.core.files import replacing
from tutorlib.exercises import cards, progress
from tutorlib.exercises.course import CourseError, shipped_lessons

FILE_NAME = "tutorlib-work.zip"
MANIFEST = "tutorlib-bundle.json"
VERSION = 1
MAX_BYTES = 500_000_000
MAX_FILES = 2_000


def _is_work(name: str) -> bool:
    return name.endswith((".ipynb", ".practice.json")) or name == progress.FILE_NAME


def _work_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not Path(parent, name, "pyvenv.cfg").exists()
        )
        yield from (Path(parent, name) for name in sorted(files) if _is_work(name))


def _check_size(sizes: list[int], what: object) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise CourseError(
            f"{what} holds more than a bundle may: {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB"
        )


def pack(folder: Path) -> tuple[bytes, str]:
    """The zip's content, and how many notebooks are in it, in words."""
    pages = {page.name: _cells(page.read_bytes()) for page in shipped_lessons().glob("*/*.ipynb")}
    paths = [  # the glossary and its like are nobody's work
        path
        for path in _work_in(folder)
        if path.name not in pages or _cells(path.read_bytes()) != pages[path.name]
    ]
    notebooks = sum(path.suffix == ".ipynb" for path in paths)
    if not notebooks:
        raise CourseError(f"there are no notebooks in {folder}")
    _check_size([path.stat().st_size for path in paths], folder)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION}))
        for path in paths:
            archive.write(path, path.relative_to(folder))
    return content.getvalue(), f"{notebooks} notebook{'s' * (notebooks > 1)}"


def save(content: bytes, out: Path) -> Path:
    """Write the zip to a file or into a folder. An earlier file of that name is kept."""
    wanted = out / FILE_NAME if out.is_dir() else out
    path = next(path for path in _names_like(wanted, "") if not os.path.lexists(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    return path


def _names_like(path: Path, label: str) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem} ({label}{number})") for number in count(1))


def link(folder: Path | None) -> cards.Card | cards.Live:
    """The download link; with no folder, only what a lesson shows before it is run."""
    import ipywidgets

    def card(*parts: cards.Card | None) -> cards.Card:
        return cards.box(cards.BLUE, "Save your work", *parts)

    still = card(cards.words("Run this cell to get a link."))
    if folder is None:
        return still
    try:
        content, notebooks = pack(folder)
    except (CourseError, OSError) as error:
        return card(cards.words(f"There is nothing to download: {error}."))
    # The zip is inside the link, so it works behind any proxy; and the link is inside a widget,
    # so it is not saved with the notebook and packed into the next bundle.
    anchor = Markup('<a download="{0}" href="data:application/zip;base64,{1}"><u>⬇ {0}</u></a>')
    anchor = anchor.format(FILE_NAME, base64.b64encode(content).decode("ascii"))
    note = f"Your progress and {notebooks}, as last saved before you ran this cell."
    live = card(cards.Card(anchor, FILE_NAME), cards.words(note))
    return cards.Live(ipywidgets.HTML(str(live.html)), still)


def _unpack(bundle: Path) -> dict[Path, bytes]:
    """Everything is read and checked before anything is written."""
    if bundle.is_dir():  # Safari unzips what it downloads
        raise CourseError(f"{bundle} is a folder: compress it into a zip, and restore that")
    if not bundle.exists():
        raise CourseError(f"there is no file {bundle.resolve()}")
    try:
        with zipfile.ZipFile(bundle) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _check_size([entry.file_size for entry in entries], bundle)
            files = {PureWindowsPath(entry.filename): archive.read(entry) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise CourseError(f"{bundle} is not a zip file, or is damaged: {error}") from None
    for path in files:
        if path.anchor or ".." in path.parts:
            raise CourseError(f"{bundle} has an entry that points outside the folder: {path}")
    # Unzipped and zipped again, a bundle usually gains a folder at the top.
    manifests = [path for path in files if path.name == MANIFEST]
    match _json(files[manifests[0]]) if len(manifests) == 1 else None:
        case {"version": 1}:
            top = manifests[0].parent
        case {"version": int()}:
            raise CourseError(f"{bundle} was made by a later tutorlib: upgrade yours")
        case _:
            raise CourseError(f"{bundle} is not a tutorlib bundle: it needs one {MANIFEST}")
    return {
        Path(*path.relative_to(top).parts): content
        for path, content in files.items()
        if path.is_relative_to(top) and _is_work(path.name)
        if not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    }


def _json(content: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return None


def _cells(content: bytes) -> object:
    """What was typed into a notebook, leaving out outputs, which merely running it changes."""
    match _json(content):
        case {"cells": list(cells)} if all(isinstance(cell, dict) for cell in cells):
            return list(filter(None, ("".join(cell.get("source", "")) for cell in cells)))
    return content


def restore(bundle: Path, folder: Path) -> list[Path]:
    """Put a bundle's work into `folder`, and return the files written.

    Progress is merged. A lesson that nobody has typed in is replaced; beside any other file that
    differs, the bundle's copy is saved under a new name.
    """
    files = _unpack(bundle)
    for relative in files:
        if not (folder / relative).resolve().is_relative_to(folder.resolve()):
            raise CourseError(f"{folder / relative} is a link to somewhere outside {folder}")
    written = []
    for relative, content in files.items():
        target = folder / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        if relative.name == progress.FILE_NAME:
            with suppress(ValueError, RecursionError, progress.NewerFormatError):
                progress.record(target.parent, progress.parse(content))
        elif place := _place_for(target, relative, content):
            write_whole(place, content)
            written.append(place)
    return written


def _place_for(target: Path, relative: Path, content: bytes) -> Path | None:
    if not target.exists():
        return target
    shipped = shipped_lessons() / relative
    if shipped.is_file() and not shipped.samefile(target):  # some work in a checkout's lessons/
        untouched = _cells(shipped.read_bytes())
        if _cells(content) == untouched:
            return None
        if _cells(target.read_bytes()) == untouched:
            return target
    places = _names_like(target, "restored ")
    while os.path.lexists(place := next(places)):
        if _cells(place.read_bytes()) == _cells(content):
            return None
    return place


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
