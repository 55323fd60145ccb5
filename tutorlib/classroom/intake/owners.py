"""Whose file is this? Names as Canvas, Moodle, Blackboard and people give them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tutorlib.classroom.intake.files import File, Unreadable

CANVAS = re.compile(r"(?P<name>.*?)(?:_(?i:late))?_(?P<id>[1-9]\d*)_(?P<order>[1-9]\d*)_.+")
CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<order>\d+)_.+")
MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_.*")
BLACKBOARD = re.compile(
    r"(?P<stem>(?P<prefix>.+)_attempt_(?P<order>\d{4}(?:-\d\d){5}))(?:_.+|(?P<receipt>\.txt))"
)
LMS_NAMES = (MOODLE, BLACKBOARD, CANVAS_ANONYMOUS, CANVAS)
ENDING = re.compile(r"(\.ipynb)?(\.\w{1,5})?$", re.IGNORECASE)
FOLDER_DEPTH = 2  # how far down to look for an LMS's download
COPY_MARK = re.compile(r"^(Copy[ _]of[ _])+|( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)+$")


@dataclass(frozen=True, order=True)
class Student:
    name: str
    lms: str = ""
    id: str = ""  # what tells them from a namesake in that LMS


@dataclass(frozen=True)
class Owned:
    file: File
    student: Student
    order: int = 0  # larger is later; 0 where the LMS does not say
    loose: bool = False  # nothing but its own name says whose it is


def find_owners(
    files: Sequence[File], source: str, lessons: Collection[str], zipped: bool
) -> Iterator[Owned]:
    """Give each file its student. `source` is the name of the folder or zip that held them."""
    depth = 0
    while _is_wrapper([file.parts[depth:] for file in files], source, lessons, zipped):
        depth += 1
    tops = [file.parts[depth] for file in files]
    holding_work = {top for file, top in zip(files, tops, strict=True) if file.looks_like_work}
    as_released = {"reference", *(f"{lesson}.ipynb" for lesson in lessons)}
    if "tutorlib-bundle.json" in tops or (holding_work and holding_work <= as_released):
        yield from (Owned(file, Student(source)) for file in files)  # one learner's own folder
        return
    yield from _owners(files, depth, lessons, FOLDER_DEPTH)


def is_lms_download(found: Iterable[Owned]) -> bool:
    """One person's files can look like an LMS's by chance, but not like several people's."""
    accounts = {owned.student for owned in found if owned.student.lms}
    return len({each.name for each in accounts}) > 1 and len({each.id for each in accounts}) > 1


def _owners(
    files: Sequence[File], depth: int, lessons: Collection[str], deeper: int
) -> Iterator[Owned]:
    usernames = dict(_blackboard_usernames(files, depth))
    folders = defaultdict(list)
    for file in files:
        top = file.parts[depth]
        if found := MOODLE.fullmatch(top):
            yield Owned(file, Student(found["name"] or "Participant", "moodle", found["id"]))
        elif found := BLACKBOARD.fullmatch(top):
            prefix = found["prefix"]
            student = Student(usernames.get(prefix, prefix.split("_")[-1]), "blackboard", prefix)
            yield Owned(file, student, int(found["order"].replace("-", "")))
        elif len(file.parts) > depth + 1:
            folders[top].append(file)
        elif found := CANVAS_ANONYMOUS.fullmatch(top):
            student = Student(f"anon_{found['id']}", "canvas anonymous", found["id"])
            yield Owned(file, student, int(found["order"]))
        elif found := _canvas_name(top, lessons):
            student = Student(found["name"] or found["id"], "canvas", found["id"])
            yield Owned(file, student, int(found["order"]))
        else:
            yield Owned(file, Student(_flat_name(top, lessons)), loose=True)
    for name, inside in folders.items():
        # A folder is a student's, unless it holds the download for a week or a section.
        download = list(_owners(inside, depth + 1, lessons, deeper - 1)) if deeper else []
        if is_lms_download(download):
            yield from download
        else:
            yield from (Owned(file, Student(name)) for file in inside)


def _canvas_name(filename: str, lessons: Collection[str]) -> re.Match[str] | None:
    """In `ada_2027001_10_sessions.ipynb`, the 10 is the lesson's and not an upload's number."""
    found = CANVAS.fullmatch(filename)
    return None if found and filename.startswith(tuple(lessons), found.start("order")) else found


def _flat_name(filename: str, lessons: Collection[str]) -> str:
    """`ada.ipynb`, `ada (1).ipynb` and `ada_01_rank.ipynb` are all Ada's."""
    stem = ENDING.sub("", filename) or filename
    name = COPY_MARK.sub("", stem)
    for word in (*lessons, "tutorlib-work"):
        name = name.removesuffix(word).removeprefix(word)
    # Nameless downloads such as `01_rank (1).ipynb` may come from different people.
    return name.strip(" _-") or stem


def _is_wrapper(
    paths: list[tuple[str, ...]], source: str, lessons: Collection[str], zipped: bool
) -> bool:
    """Is everything inside one folder that stands for the class, and not for a student?"""
    tops = {path[0] for path in paths}
    if len(tops) != 1 or any(len(path) == 1 for path in paths):
        return False
    [top] = tops
    if MOODLE.fullmatch(top):
        return False
    inside = {path[1] for path in paths}
    if top == source or any(lms.fullmatch(name) for name in inside for lms in LMS_NAMES):
        return True
    notebooks = [name for name in inside if name.endswith(".ipynb")]
    if not notebooks:
        return len({path[1] for path in paths if path[-1].endswith((".ipynb", ".zip"))}) > 1
    if any(name.startswith(tuple(lessons)) for name in notebooks):
        return False
    return zipped and len({_flat_name(name, lessons) for name in notebooks}) > 1


def _blackboard_usernames(files: Sequence[File], depth: int) -> Iterator[tuple[str, str]]:
    """An assignment and a username may both hold underscores; the receipt tells them apart."""
    for file in files:
        found = BLACKBOARD.fullmatch(file.parts[depth])
        if found and found["receipt"]:
            with suppress(Unreadable):
                named = re.search(r"\(([^()\n]+)\)\s", file.head(500).decode("utf-8", "replace"))
                if named and found["prefix"].endswith("_" + named[1]):
                    yield found["prefix"], named[1]
