"""The class once its files are sorted: who handed in what, and what is held."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tutorlib.classroom.intake.accounts import Upload
from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.lms.lateness import UNDATED, Timing
from tutorlib.language import ENGLISH


@dataclass(frozen=True, slots=True)
class Notebook:
    path: str
    lesson: str
    order: int  # larger is later; 0 where the LMS does not say
    digest: str  # of all that its marks depend on: notebooks that share it are run once
    file_digest: str = ""  # of its bytes
    timing: Timing = UNDATED
    upload: Upload | None = None
    note: str = ""  # for the instructor, if this attempt counts
    language: str = ENGLISH  # of its feedback
    is_all_english: bool = True  # none of its cells can be another language's


@dataclass(frozen=True, slots=True)
class HeldFile:
    """Work whose owner a person has to name."""

    path: str
    digest: str
    cause: str
    likely: tuple[str, ...]  # members' keys, likeliest first
    lessons: tuple[str, ...] = ()
    listed_as: str = ""  # the key that it is graded under meanwhile, if it names nobody

    def may_hold(self, lesson: str) -> bool:
        return lesson in self.lessons or not self.lessons


@dataclass
class HandIn:
    notebooks: list[Notebook] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # "file name: cause"
    notes: list[str] = field(default_factory=list)  # for the instructor
    held: list[HeldFile] = field(default_factory=list)  # which may be theirs
    unowned: Sequence[HeldFile] = ()  # the class's files that name nobody on the roster
    language: str = ""  # of a file of theirs, even one that cannot be graded


@dataclass
class Member:
    """One person, with everything they handed in."""

    key: str  # the same on every run, whatever the download or the roster's order
    name: str
    person: Person | None = None
    hand_in: HandIn = field(default_factory=HandIn)
    uploads: list[Upload] = field(default_factory=list)  # from their own LMS account
    former_key: str = ""  # their work was graded under this until it was given to them

    @property
    def has_files(self) -> bool:
        return bool(self.hand_in.notebooks or self.hand_in.problems)

    @property
    def canvas_id(self) -> str:
        ids = {each.account.id for each in self.uploads if each.account.lms == "canvas"}
        if self.person and self.person.canvas:
            return self.person.canvas
        return ids.pop() if len(ids) == 1 else ""
