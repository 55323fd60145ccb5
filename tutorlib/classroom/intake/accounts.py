"""The names that Canvas, Moodle, Blackboard and Brightspace give to the files in a download."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from tutorlib.classroom.intake.words import Vocabulary, is_long_number
from tutorlib.classroom.lms.lateness import UNDATED, Timing

Parts = tuple[str, ...]

CANVAS = re.compile(
    r"(?P<name>(?:[a-z0-9_]|[^\x00-\x7f])*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)"
    r"_(?:(?P<upload>[1-9]\d*)_(?P<original>.+)|(?:link|text)\.html)"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)"
    r"_(?:(?P<upload>\d+)_(?P<original>.+)|(?:link|text)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]*_?(?P<original>.*)")
# The word before the date is "attempt", in the site's language.
BLACKBOARD = re.compile(
    r"(?P<prefix>.+_.+)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).){0,25}20\d\d(?:(?! - ).){3,25})"
    r"(?: - (?P<original>.+))?"
)


@dataclass(frozen=True, slots=True)
class Account:
    lms: str
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Upload:
    """What an LMS has written into one part of a path."""

    account: Account
    original: str = ""  # the student's own name for the file, where the part is a file
    number: str = ""  # Canvas's, for the file
    timing: Timing = UNDATED
    usernames: tuple[str, ...] = ()  # what Blackboard's may be, longest first

    @property
    def order(self) -> int:
        """Larger is later; 0 where the LMS does not say."""
        at = self.timing.at
        return int(f"{at:%Y%m%d%H%M%S}") if at else int(self.number or 0)


class Downloads:
    """Finds the LMS's part of each path. Canvas's form is so plain that it needs support."""

    def __init__(
        self,
        paths: Iterable[Parts],
        vocabulary: Vocabulary,
        lessons: Collection[str],
        vouch: Callable[[Upload], bool | None],
        receipts: Mapping[str, str],
    ) -> None:
        """`vouch` gives the roster's view of a name in Canvas's form, if it has one."""
        self.lessons = tuple(lessons)
        self.receipts = receipts
        self.vocabulary = vocabulary
        self.uploads: dict[Parts, Upload] = {}
        folders: dict[Parts, dict[Parts, Upload]] = defaultdict(dict)
        for start in {path[: end + 1] for path in paths for end in range(len(path))}:
            if upload := self._parse(start[-1]):
                folders[start[:-1]][start] = upload
        for found in folders.values():
            accounts = {upload.account for upload in found.values()}
            assignment = _shared_start([a.id for a in accounts if a.lms == "blackboard"])
            canvas = [a for a in accounts if a.lms == "canvas" and _could_be_a_name(a, vocabulary)]
            is_crowd = len({a.name for a in canvas}) > 1 and len({a.id for a in canvas}) > 1
            believed = set(canvas) if is_crowd else self._lone_accounts(canvas, found.values())
            for start, upload in found.items():
                account = upload.account
                if account.lms == "blackboard":
                    upload = self._blackboard(upload, assignment)
                elif account.lms == "canvas":
                    view = vouch(upload)
                    if not (account in believed if view is None else view):
                        continue
                self.uploads[start] = upload

    def find(self, path: Parts) -> tuple[int, Upload] | None:
        """The outermost counts: what lies inside it was named by the student."""
        starts = (path[: end + 1] for end in range(len(path)))
        return next(((len(s) - 1, self.uploads[s]) for s in starts if s in self.uploads), None)

    def _parse(self, part: str) -> Upload | None:
        if found := MOODLE.fullmatch(part):
            account = Account("moodle", found["id"] or "", found["name"] or "Participant")
            return Upload(account, found["original"])
        found = BLACKBOARD.fullmatch(part)
        if found and (found["word"] == "attempt" or self.vocabulary.label(found["word"])):
            time = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
            account = Account("blackboard", found["prefix"], "")
            return Upload(account, found["original"] or "", timing=Timing(time))
        if found := BRIGHTSPACE.fullmatch(
            part.removesuffix(".zip") if part.count(" - ") < 3 else part
        ):
            # A file's name cannot hold the colon of 9:05.
            time = re.sub(
                r"(?<=\d{4})(\D+\d\d?)[_h]?(\d\d)(?!\d)", r"\1:\2", found["time"], count=1
            )
            account = Account("brightspace", found["id"], found["name"])
            return Upload(account, found["original"] or "", timing=Timing(time))
        if found := CANVAS_ANONYMOUS.fullmatch(part):
            account = Account("canvas anonymous", found["id"], f"anon_{found['id']}")
        elif found := CANVAS.fullmatch(part):
            # In `ada_2027001_10_sessions.ipynb`, the 10 is the lesson's and not an upload's.
            if found["upload"] and part.startswith(self.lessons, found.start("upload")):
                return None
            account = Account("canvas", found["id"], found["name"])
        else:
            return None
        timing = Timing(is_late=bool(found["late"]))
        return Upload(account, found["original"] or "", found["upload"] or "", timing)

    def _lone_accounts(self, accounts: list[Account], uploads: Iterable[Upload]) -> set[Account]:
        """`sampleada_101_9001_…` may be all of a download. `stats_101_2027001_…` is no account."""
        originals = defaultdict(list)
        for upload in uploads:
            if upload.original.endswith((".ipynb", ".zip")):
                originals[upload.account].append(upload.original)

        def is_believable(account: Account) -> bool:
            names = originals[account]  # Canvas never gives two of one person's files one name
            labels = {self.vocabulary.label(name) for name in names} - {""}
            is_id = len(account.id) == 3 or is_long_number(account.id)
            is_one_persons = len(labels) < 2 and len(set(names)) == len(names)
            return is_id and is_one_persons and not re.search(r"\d", account.name)

        return set(filter(is_believable, accounts))

    def _blackboard(self, upload: Upload, assignment: str) -> Upload:
        """An assignment and a username may both hold underscores. The receipt tells them apart.

        Without one, the assignment is the start that the whole download shares, or else the
        first piece with any plain words and numbers after it.
        """
        prefix = upload.account.id
        pieces = prefix.split("_")
        endings = ["_".join(pieces[cut:]) for cut in range(1, len(pieces))]
        if stated := self.receipts.get(prefix):
            usernames = [stated]
        else:
            shared = max(assignment.count("_"), 1)
            plain = takewhile(str.isdecimal if assignment else self._is_plain, pieces[shared:-1])
            usernames = endings[: shared + len(list(plain))]
        account = Account("blackboard", usernames[-1], usernames[-1])
        return replace(upload, account=account, usernames=tuple(usernames))

    def _is_plain(self, piece: str) -> bool:
        """A lone letter may well be an initial."""
        return piece.isdecimal() or (len(piece) > 1 and not self.vocabulary.label(piece))


def receipt_username(filename: str, head: bytes) -> tuple[str, str] | None:
    """Blackboard's receipt starts "Name: Ada Sample (ada)". Give its prefix and that username."""
    found = BLACKBOARD.fullmatch(filename)
    if not found or found["original"]:
        return None
    names = re.findall(r"\(([^()\n]+)\)\s", head.decode("utf-8", "replace"))
    return found["prefix"], next((n for n in names if found["prefix"].endswith(f"_{n}")), "")


def _shared_start(prefixes: list[str]) -> str:
    if len(prefixes) < 2:
        return ""
    shared = ""
    for pieces in zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False):
        if len(set(pieces)) > 1:
            return shared if len(set(pieces)) > len(prefixes) / 2 else ""  # several assignments
        shared += pieces[0] + "_"
    return shared


def _could_be_a_name(account: Account, vocabulary: Vocabulary) -> bool:
    return not account.name or bool(vocabulary.label(account.name))
