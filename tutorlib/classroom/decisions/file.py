"""decisions.toml. A change rewrites only its own entry, so a person's notes and layout stay."""

import hashlib
import os
import re
import shutil
import tomllib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w
from filelock import FileLock

from tutorlib.classroom.decisions.records import Decision, Given, Invalid, Subject, decision
from tutorlib.classroom.errors import GradingError

NAME = "decisions.toml"
VERSION = 1
WHO = "# student: "
OPENING = f"""\
# Your decisions. Grading again never undoes one. Keep this file with your records.
# `tutorlib mark` writes here. After editing by hand, run `tutorlib mark RESULTS --update`.
#
#   [[mark]]                        [[extension]]
#   student = "Ada Sample"          student = "Ada Sample"
#   lesson = "01_homework"          until = "2027-03-08 17:00"
#   exercise = "bill"
#   score = 1.5                     [[owner]]
#   comment = "Nearly."             file = "Untitled3.ipynb"
#                                   students = ["Ada Sample"]
#
# A mark with no exercise is for the lesson, and one with no lesson is for the total.
# `work` is filled in for you. It records what you decided on, so that a change is pointed out.

version = {VERSION}
"""
# Strings are matched only to step over them: a # or a [ inside one means nothing.
PIECE = re.compile(
    r"""^[ \t]*(?P<heading>\[\[?[ \t]*\w+[ \t]*\]\]?)|(?P<note>\#.*)"""
    r'|"""(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"'
    r"|'''[\s\S]*?'{3,5}|'[^'\n]*'",
    re.MULTILINE,
)
LESSON_NUMBER = re.compile(r"""^([ \t]*lesson[ \t]*=[ \t]*)["']\d+["']""", re.MULTILINE)


class Conflict(GradingError):
    """Somebody else has decided the same thing meanwhile."""


class Change(NamedTuple):
    """None stands for no decision."""

    before: Decision | None
    after: Decision | None


class Stamp(NamedTuple):
    """What is filled in for an entry that was written by hand. Either may be empty."""

    work: str
    lesson: str  # its full name, by which the marking page knows it


class People:
    """Whom a decision's `student` stands for. From each one's key, name and former key."""

    def __init__(self, people: Iterable[tuple[str, str, str]] = ()) -> None:
        people = list(people)
        names = {key: name for key, name, _ in people}
        # A person may write a name for a key. One student's name never hides another's key.
        self.keys = {name: key for key, name in names.items() if name not in names}
        self.heirs = {former: key for key, _, former in people if former}

    def for_the_heir(self, each: Any, staying: Container[Subject] = ()) -> Any:
        """A mark that names a former key, with the present one, unless it is `staying` there."""
        if isinstance(each, Given) and each.student in self.heirs and each.subject not in staying:
            return replace(each, student=self.heirs[each.student])
        return each


NOBODY = People()


@dataclass
class Decisions:
    text: str
    all: dict[Subject, Decision]

    @property
    def revision(self) -> str:
        return _digest(self.text)

    def of_kind(self, kind: type[Any]) -> Iterator[Any]:
        return (each for each in self.all.values() if isinstance(each, kind))


class DecisionsFile:
    def __init__(self, results: Path) -> None:
        self.path = results / NAME
        self.private = results / ".tutorlib"

    def begin(self) -> None:
        with self._lock():
            if not self.path.exists():
                self._write(OPENING)

    def revision(self) -> str:
        return _digest(self._text())

    def read(self, people: People = NOBODY) -> Decisions:
        text = self._text()
        return Decisions(text, self._decisions(_entries(text), people))

    def by_key(self, decisions: Decisions, people: People) -> Decisions:
        """The same revision, now that the class is known."""
        return Decisions(decisions.text, self._decisions(_entries(decisions.text), people))

    def change(self, changes: Sequence[Change], people: People) -> tuple[str, str]:
        """Make all of the changes or none. Return the revisions before and after."""
        with self._lock():
            text = self._text()
            entries = _entries(text)
            standing = self._decisions(entries, people)
            added, names = {}, {key: name for name, key in people.keys.items()}
            for change in changes:
                # A page may not have heard yet that a mark has been handed down.
                before, after = (people.for_the_heir(each, standing) for each in change)
                either = before or after
                assert either
                now = standing.get(either.subject)
                if now == after:
                    continue
                if now != before:
                    raise Conflict("This was decided elsewhere meanwhile. Here is how it stands.")
                if now:
                    entries[now.line] = _rewritten(entries[now.line], after, names)
                else:
                    added[either.subject] = f"\n{_written(either, names)}"
            new = "".join(entries.values()).rstrip() + "\n" + "".join(added.values())
            self._write(new)
        return _digest(text), _digest(new)

    def stamp(self, revision: str, stamps: Mapping[int, Stamp]) -> str:
        """Fill in the entries at these lines, unless the file has changed meanwhile."""
        with self._lock():
            text = self._text()
            if not stamps or _digest(text) != revision:
                return revision
            entries = _entries(text)
            for line, (work, lesson) in stamps.items():
                if lesson:
                    entries[line] = LESSON_NUMBER.sub(rf'\1"{lesson}"', entries[line], count=1)
                if work and "work" not in _parsed_table(entries[line])[1]:
                    entries[line] = entries[line].replace("\n", f'\nwork = "{work}"\n', 1)
            self._write(text := "".join(entries.values()))
        return _digest(text)

    def _lock(self) -> FileLock:
        return FileLock(self.private / "decisions.lock")

    def _text(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return OPENING
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise self._error(line, "this is not UTF-8. Save the file again as UTF-8") from error

    def _write(self, text: str) -> None:
        """Whenever the power fails, the file is the old one or the new one."""
        path = self.path.resolve()
        draft = path.with_name(f".{path.name}.new")
        with draft.open("w", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)

    def _decisions(self, entries: dict[int, str], people: People) -> dict[Subject, Decision]:
        found: dict[Subject, Decision] = {}
        for line, entry in entries.items():
            try:
                if not line:
                    _check_opening(entry)
                    continue
                each = _by_key(_parsed(entry, line), people.keys)
            except tomllib.TOMLDecodeError as error:
                words, _, place = str(error).rpartition(" (at ")
                within = re.match(r"line (\d+)", place)
                below = int(within[1]) - 1 if within else entry.rstrip().count("\n")
                advice = 'Each line is like name = "text in quotes", or score = 1.5'
                raise self._error(max(line, 1) + below, f"{words}. {advice}") from error
            except Invalid as error:
                at = re.search(rf"^[ \t]*{re.escape(error.setting)}[ \t]*=", entry, re.MULTILINE)
                below = entry.count("\n", 0, at.start()) if at else 0
                raise self._error(max(line, 1) + below, str(error)) from error
            if other := found.get(each.subject):
                raise self._error(line, f"line {other.line} decides the same thing. Keep one")
            found[each.subject] = each
        return _handed_down(found, people)

    def _error(self, line: int, words: str) -> GradingError:
        return GradingError(f"{self.path}, line {line}: {words}{'' if words[-1] in '.?' else '.'}")


def _entries(text: str) -> dict[int, str]:
    """The text cut before each heading, by the heading's line. The opening is entry 0."""
    starts = [piece.start() for piece in PIECE.finditer(text) if piece["heading"]]
    entries: dict[int, str] = {}
    line = 1
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        entries[line if entries else 0] = text[start:end]
        line += text.count("\n", start, end)
    return entries


def _check_opening(text: str) -> None:
    settings = tomllib.loads(text)
    version = settings.pop("version", None)
    if version is None:
        raise Invalid(f"the file must begin with version = {VERSION}")
    if version != VERSION:
        words = f"this tutorlib reads version {VERSION} of the file, and not {version!r}"
        raise Invalid(f"{words}. Upgrade tutorlib", "version")
    for name in settings:
        raise Invalid(f"{name} needs a heading above it, such as [[mark]]", name)


@lru_cache(maxsize=100_000)  # the file is read again for every keystroke of marking
def _parsed_table(entry: str) -> tuple[str, dict[str, Any]]:
    (kind, tables), *others = tomllib.loads(entry).items()
    if others or not isinstance(tables, list) or len(tables) > 1:
        raise Invalid("a heading is a plain word in double brackets, such as [[mark]]")
    return kind, tables[0]


@lru_cache(maxsize=100_000)
def _parsed(entry: str, line: int) -> Decision:
    return decision(*_parsed_table(entry), line)


def _by_key(each: Any, keys: Mapping[str, str]) -> Decision:
    if getattr(each, "student", None) in keys:
        return replace(each, student=keys[each.student])
    return each


def _handed_down(found: dict[Subject, Decision], people: People) -> dict[Subject, Decision]:
    """Marks follow a file to the owner that it is given, unless the owner has such a mark."""
    for each in list(found.values()):
        moved = people.for_the_heir(each)
        if moved.subject not in found:
            del found[each.subject]
            found[moved.subject] = moved
    return found


def _written(each: Decision, names: Mapping[str, str]) -> str:
    """A student's key is often a number, so their name goes beside the heading."""
    name = "".join(filter(str.isprintable, names.get(getattr(each, "student", ""), "")))
    return f"[[{each.kind}]]{name and f'  {WHO}{name}'}\n{tomli_w.dumps(each.settings())}"


def _rewritten(entry: str, after: Decision | None, names: Mapping[str, str]) -> str:
    notes = [piece["note"] for piece in PIECE.finditer(entry) if piece["note"]]
    kept = "".join(f"{note}\n" for note in notes if not note.startswith(WHO))
    text = (_written(after, names) if after else "") + kept
    return text and f"{text}\n"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:16]
