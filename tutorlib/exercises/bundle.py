"""A learner's notebooks and progress as one zip, to hand in or to carry out of Binder."""

import base64
import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from markupsafe import Markup

from tutorlib.core.platform import IN_BROWSER
from tutorlib.exercises import cards, progress
from tutorlib.exercises.course import PRACTICE_SUFFIX, CourseError
from tutorlib.exercises.keeping.editions import LEDGER, Editions
from tutorlib.exercises.keeping.files import NOT_IN_ZIPS, escaped, names_like, write_whole
from tutorlib.exercises.keeping.saved import last_saved, load_json, parse
from tutorlib.exercises.keeping.upgrade import copy_of, is_kept_unchanged
from tutorlib.language import listed, sentences, tr, trn

FILE_NAME = "tutorlib-work.zip"
MANIFEST = "tutorlib-bundle.json"
VERSION = 1
MAX_BYTES = 500_000_000
MAX_FILES = 2_000

Contents = list[tuple[PurePosixPath, bytes]]
Folders = dict[Path, list[str]]  # the names of the files in each


def _is_work(name: str) -> bool:
    is_scrap = name.startswith((".~", "._"))  # left by an autosave, or by macOS
    return name.endswith((".ipynb", PRACTICE_SUFFIX)) and not is_scrap


def _folders_in(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not os.path.exists(Path(parent, name, "pyvenv.cfg"))
        )
        yield Path(parent), sorted(files)


def _check_size(sizes: list[int], what: object) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise CourseError(
            tr(
                "{name} holds more than a bundle may: {files:,} files or {megabytes} MB",
                name=what,
                files=MAX_FILES,
                megabytes=MAX_BYTES // 10**6,
            )
        )


def _entry_name(path: Path, folder: Path) -> str:
    return "/".join(escaped(part, NOT_IN_ZIPS) for part in path.relative_to(folder).parts)


def _is_nobodys_work(editions: Editions, path: Path, content: bytes) -> bool:
    """The glossary and its like; and an old copy, which a grader would take for a second try."""
    name, saved = _entry_name(path, editions.folder), parse(content)
    if "/" in name and name in editions.current:
        return (copy := copy_of(editions, name, saved)) is not None and not copy.typed
    return saved is not None and is_kept_unchanged(path, saved)


def _gather(folder: Path, folders: Folders) -> tuple[dict[Path, bytes], list[Path]]:
    """The files to pack, and those that cannot be read, such as a link to nothing."""
    paths = [parent / name for parent in folders for name in filter(_is_work, folders[parent])]
    sizes = {path: path.stat().st_size for path in paths if os.path.isfile(path)}
    _check_size(list(sizes.values()), folder)
    files = {}
    for path in sizes:
        with suppress(OSError):
            files[path] = last_saved(path)
    unreadable = [path for path in paths if path not in files]
    editions = Editions(folder)
    files = {
        path: each for path, each in files.items() if not _is_nobodys_work(editions, path, each)
    }
    for parent in folders:
        if record := progress.read(parent):
            files[parent / progress.FILE_NAME] = progress.encode(record)
    with suppress(OSError):
        files[folder / LEDGER] = (folder / LEDGER).read_bytes()
    return files, unreadable


def _other_files(folder: Path, folders: Folders) -> list[str]:
    """Such as the learner's own data, which they might take to be in the bundle."""
    ours = (".", progress.FILE_NAME, Path(FILE_NAME).stem)
    return [
        _entry_name(parent / name, folder)
        for parent, names in folders.items()
        for name in names
        if not (_is_work(name) or name.startswith(ours) or name.endswith(".pyc"))
    ]


def pack(folder: Path) -> tuple[bytes, str]:
    """The zip's content, and a sentence or two on what is in it."""
    folders = dict(_folders_in(folder))
    files, unreadable = _gather(folder, folders)
    notebooks = sum(path.suffix == ".ipynb" for path in files)
    if not notebooks:
        raise CourseError(tr("there are no notebooks in {folder}", folder=folder))
    _check_size([0, *map(len, files.values())], folder)  # the manifest counts too
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION}))
        for path, each in files.items():
            archive.writestr(_entry_name(path, folder), each)
    summary = trn(
        "It holds your progress and {count} notebook.",
        "It holds your progress and {count} notebooks.",
        notebooks,
    )
    if unreadable:
        names = listed(_entry_name(path, folder) for path in unreadable)
        left_out = tr("These cannot be read, and are left out: {names}", names=names)
        summary = sentences(summary, left_out)
    if others := _other_files(folder, folders):
        words = tr("Other files are not in it, such as {names}.", names=listed(others[:3]))
        summary = sentences(summary, words)
    return content.getvalue(), summary


def save(content: bytes, out: Path) -> Path:
    """Write the zip to a file or into a folder. An earlier file of that name is kept."""
    wanted = out / FILE_NAME if out.is_dir() else out
    path = next(path for path in names_like(wanted) if not os.path.lexists(path))
    write_whole(path, content)
    return path


def link(folder: Path | None) -> cards.Card | cards.Live:
    """The download link; with no folder, only what a lesson shows before it is run."""
    import ipywidgets

    def card(*parts: cards.Card | None) -> cards.Card:
        return cards.box(cards.BLUE, tr("Save your work"), *parts)

    still = card(cards.words(tr("Run this cell to get a link.")))
    if folder is None:
        return still
    if IN_BROWSER:
        return card(cards.link(tr("⬇ Download my work"), "#download-my-work"))
    try:
        content, summary = pack(folder)
    except (CourseError, OSError) as error:
        return card(cards.words(tr("There is nothing to download: {reason}.", reason=error)))
    # The zip is inside the link, so it works behind any proxy; and the link is inside a widget,
    # so it is not saved with the notebook and packed into the next bundle.
    anchor = Markup('<a download="{0}" href="data:application/zip;base64,{1}"><u>⬇ {0}</u></a>')
    anchor = anchor.format(FILE_NAME, base64.b64encode(content).decode("ascii"))
    when = cards.words(tr("Notebooks are as last saved before you ran this cell."), quiet=True)
    live = card(cards.Card(anchor, FILE_NAME), cards.words(summary), when)
    return cards.Live(ipywidgets.HTML(str(live.html)), still)


def is_bundle(path: Path) -> bool:
    with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return any(name.endswith(MANIFEST) for name in archive.namelist())
    return False


def _entries(source: Path | BinaryIO, name: str) -> Contents:
    if isinstance(source, Path) and source.is_dir():  # Safari unzips what it downloads
        raise CourseError(
            tr("{name} is a folder: compress it into a zip, and restore that", name=name)
        )
    if isinstance(source, Path) and not source.exists():
        raise CourseError(tr("there is no file {path}", path=source.resolve()))
    try:
        with zipfile.ZipFile(source) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _check_size([entry.file_size for entry in entries], name)
            # Some Windows programs write a backslash between folders.
            return [
                (PurePosixPath(e.filename.replace("\\", "/")), archive.read(e)) for e in entries
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise CourseError(tr("{name} is not a zip file, or is damaged", name=name)) from error


def unpack(source: Path | BinaryIO, name: str) -> Contents:
    """The work in a bundle, all read and checked. `name` is what errors call it."""
    files = _entries(source, name)
    for path, _ in files:
        if ".." in path.parts or re.match(r"([A-Za-z]:)?/", str(path)):
            raise CourseError(
                tr(
                    "{name} has an entry that points outside the folder: {path}",
                    name=name,
                    path=path,
                )
            )
    # Unzipped and zipped again, a bundle usually gains a folder at the top.
    manifests = [(path, content) for path, content in files if path.name == MANIFEST]
    match load_json(manifests[0][1]) if len(manifests) == 1 else None:
        case {"version": 1}:
            top = manifests[0][0].parent
        case {"version": int()}:
            raise CourseError(tr("{name} was made by a later tutorlib: upgrade yours", name=name))
        case _:
            raise CourseError(
                tr(
                    "{name} is not a tutorlib bundle: it needs one {manifest}",
                    name=name,
                    manifest=MANIFEST,
                )
            )
    inside = [(path.relative_to(top), each) for path, each in files if path.is_relative_to(top)]
    return [(path, content) for path, content in inside if _is_restored(path)]


def _is_restored(path: PurePosixPath) -> bool:
    if any(part.startswith((".", "__MACOSX")) for part in path.parent.parts):
        return str(path) == LEDGER
    return _is_work(path.name) or path.name == progress.FILE_NAME
