"""Which cells a lesson came with. Whatever else a copy of it holds, the learner typed.

An edition is written into each copy's metadata, and into its folder's ledger in case an editor
drops that. The first release did neither, so its editions are in first_release.json.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tutorlib import __version__
from tutorlib.exercises.course import language_opened, shipped_lessons
from tutorlib.exercises.keeping.files import OURS, write_whole
from tutorlib.exercises.keeping.saved import Json, Saved, load_json, parse, read
from tutorlib.language import ENGLISH

LEDGER = f"{OURS}/editions.json"


class Mark(NamedTuple):
    """What is remembered of one of a lesson's cells."""

    digest: str
    kind: str
    id: str


@dataclass(frozen=True)
class Edition:
    lesson: str  # the file's name within the folder of lessons
    release: str
    build: str  # a digest of the whole file, so it differs even if only a picture does
    marks: tuple[Mark, ...]

    @staticmethod
    def of(lesson: str, saved: Saved, release: str) -> "Edition":
        marks = tuple(Mark(cell.digest, cell.kind, cell.id) for cell in saved.cells)
        return Edition(lesson, release, hashlib.sha256(saved.content).hexdigest()[:12], marks)

    @staticmethod
    def from_json(value: Any) -> "Edition | None":
        with suppress(TypeError, KeyError, AttributeError):
            marks = tuple(Mark(*mark.split(" ")) for mark in value["cells"].split(","))
            return Edition(str(value["lesson"]), str(value["release"]), str(value["build"]), marks)
        return None

    def to_json(self) -> Json:
        cells = ",".join(map(" ".join, self.marks))
        return {"lesson": self.lesson, "release": self.release, "build": self.build, "cells": cells}

    @cached_property
    def digests(self) -> list[str]:
        return [mark.digest for mark in self.marks]

    @property
    def is_later(self) -> bool:
        """Whether it came with a later tutorlib than this one."""
        return _numbers(self.release) > _numbers(__version__)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]


class Current(NamedTuple):
    """A lesson as this tutorlib ships it."""

    saved: Saved
    edition: Edition

    def fresh_copy(self) -> bytes:
        return self.saved.rewritten(edition=self.edition.to_json())


def editions_in(ledger: bytes) -> list[Edition]:
    match load_json(ledger):
        case {"version": 1, "editions": list(values)}:
            return list(filter(None, map(Edition.from_json, values)))
    return []


def ledger_of(editions: Iterable[Edition]) -> bytes:
    values = [edition.to_json() for edition in editions]
    return f"{json.dumps({'version': 1, 'editions': values}, indent=1)}\n".encode()


@cache
def first_release() -> list[Edition]:
    """Its lessons were handed out looking as if they had been run, so none is ever up to date."""
    return editions_in(Path(__file__).with_name("first_release.json").read_bytes())


def shipped(language: str = ENGLISH) -> dict[str, Path]:
    """Our lessons and reference pages, by their names within a folder of lessons."""
    source = shipped_lessons(language)
    paths = sorted([*source.glob("*.ipynb"), *source.glob("reference/*.ipynb")])
    return {path.relative_to(source).as_posix(): path for path in paths}


def is_shipped(language: str) -> bool:
    return language == ENGLISH or (
        language.isidentifier() and shipped(language).keys() == shipped().keys()
    )


def language_of(saved: Saved | None) -> str | None:
    """None if the notebook does not say, or if we have no lessons in that language."""
    if saved is None:
        return None
    code = "\n".join(cell.text for cell in saved.cells if cell.kind == "code")
    named = (
        language_opened(code) if "open_lesson(" in code else saved.metadata("tutorlib", "language")
    )
    return named if isinstance(named, str) and is_shipped(named) else None


def language_at(path: Path) -> str | None:
    with suppress(OSError):
        return language_of(read(path))
    return None


def stamp_in(saved: Saved) -> Edition | None:
    return Edition.from_json(saved.metadata("tutorlib", "edition"))


def likeliest(editions: Iterable[Edition], saved: Saved) -> Edition:
    """The edition whose cells are nearest to a notebook's."""
    held = {cell.digest for cell in saved.cells}
    return min(editions, key=lambda edition: len(held.symmetric_difference(edition.digests)))


def _as_built(saved: Saved) -> bool:
    """People also work straight in a checkout's lessons/. Their typing must not pass for ours."""
    if stamp := stamp_in(saved):
        return stamp.digests == [cell.digest for cell in saved.cells]
    return not saved.metadata("language_info", "version")  # which editors add when they save


def _built(name: str, language: str) -> Current | None:
    saved = parse((shipped_lessons(language) / name).read_bytes())
    return (
        Current(saved, Edition.of(name, saved, __version__)) if saved and _as_built(saved) else None
    )


class Editions:
    """Every edition that a lesson in one folder may be a copy of."""

    def __init__(
        self,
        folder: Path,
        more: Iterable[Edition] = (),
        language: str | None = None,
        for_new_lessons: str = ENGLISH,
    ) -> None:
        """With no `language`, each lesson keeps its own, and a missing one follows the others."""
        self.folder = folder
        names = shipped()
        own = {name: language or language_at(folder / name) for name in names}
        spoken = list(filter(None, own.values()))
        self.language = max(spoken, key=spoken.count, default=for_new_lessons)
        self.languages = {name: own[name] or self.language for name in names}
        self.current: dict[str, Current] = {}
        if folder.resolve() not in (shipped_lessons(it).resolve() for it in {ENGLISH, *spoken}):
            built = {name: _built(name, self.languages[name]) for name in names}
            self.current = {name: lesson for name, lesson in built.items() if lesson}
        self._recorded: list[Edition] = []
        with suppress(OSError):
            self._recorded = editions_in((folder / LEDGER).read_bytes())
        now = [lesson.edition for lesson in self.current.values()]
        self._known = list(dict.fromkeys([*now, *self._recorded, *more]))

    def write_ledger(self) -> None:
        if set(self._known) != set(self._recorded):
            write_whole(self.folder / LEDGER, ledger_of(self._known))

    def twin(self, name: str, saved: Saved) -> Current:
        """The current lesson in a copy's own language. Cell for cell, it is like any other's."""
        language = language_of(saved) or ENGLISH
        return (language != self.languages[name] and _built(name, language)) or self.current[name]

    def origin(self, name: str, saved: Saved) -> Edition | None:
        """The edition that a notebook is a copy of, or None if it is not our lesson `name`."""
        if stamp := stamp_in(saved):
            return stamp if stamp.lesson == name else None
        # A tie goes to what was in this folder before, the latest first.
        candidates = [
            *self._recorded,
            *first_release(),
            *self._known,
            self.twin(name, saved).edition,
        ]
        edition = likeliest([each for each in candidates if each.lesson == name], saved)
        shared = len({cell.digest for cell in saved.cells}.intersection(edition.digests))
        opens_it = any(f'open_lesson("{Path(name).stem}")' in cell.text for cell in saved.cells)
        return edition if shared >= (3 if opens_it else len(edition.marks) / 3) else None
