"""What is known about one file's owner, and the doubts that only the whole class can raise."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tutorlib.classroom.intake.accounts import Parts, Upload
from tutorlib.classroom.intake.claims import Basis, Claim, folder_names
from tutorlib.classroom.intake.layout import Pile
from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.intake.words import Phrase, stem

SECTION = re.compile(r"\b(sec(tion)?|class|cohort|group)(?![a-z])|班", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Ownership:
    """A file has owners on the roster, or is held in doubt, or goes under a name of its own."""

    claim: Claim
    lessons: Collection[str] | None  # None: it is not a piece of work
    place: Parts  # the folder that holds this hand-in beside other people's
    name: str
    upload: Upload | None = None
    pile: Pile | None = None
    likely: list[Person] = field(default_factory=list)

    @property
    def lms(self) -> str:
        return self.upload.account.lms if self.upload else ""


Doubts = Iterator[tuple[Ownership, str]]


def doubt_what_clashes(work: Mapping[Parts, Ownership]) -> None:
    """A claim that is good by itself is withdrawn if it would make two people into one."""
    for find in (_turned_names, _second_accounts, _second_sections, _lookalikes):
        claimed = defaultdict(list)
        for each in work.values():
            for person in each.claim.owners if each.claim.basis != Basis.TEAM else ():
                claimed[person].append(each)
        doubts = [d for person, files in claimed.items() for d in find(person, files, claimed)]
        for each, doubt in doubts:
            each.claim = each.claim.doubted(doubt)
    for each, doubt in [
        *_groups_that_are_sections(work),
        *_teams_in_two_sections(work),
        *_shared_folders(work),
    ]:
        each.claim = each.claim.doubted(doubt)
    _doubt_one_for_a_team(work.values())


def _doubt_one_for_a_team(work: Collection[Ownership]) -> None:
    """`Group 5/Kay Lam` may be the team's work, unless teammates hand in their own."""
    busy = {person for each in work for person in each.claim.owners}
    for each in work:
        teammates = each.claim.team - each.claim.owners
        if each.claim.owners and teammates and not teammates & busy:
            doubt = "it names a team and one member, and the others have no work of their own"
            each.claim = replace(each.claim, likely=each.claim.team).doubted(doubt)


def _shared_folders(work: Mapping[Parts, Ownership]) -> Doubts:
    """A folder that holds other people's work may be a marker's, or its name only a word."""
    named: dict[Parts, set[Person]] = defaultdict(set)
    for path, each in work.items():
        if each.claim.doubt and not each.upload:
            named[path[: each.claim.depth + 1]] |= each.claim.likely
    for path, each in work.items():
        folder = path[: each.claim.depth + 1]
        if each.upload or len(each.claim.owners) != 1 or folder == path:
            continue
        # A full name's own folder may well mention one partner.
        allowed = len(Phrase(stem(folder[-1])).words) > 1
        if len(named[folder] - each.claim.owners) > allowed:
            yield each, f"other work in {folder[-1]} names other people"


def _turned_names(person: Person, files: list[Ownership], _: Collection[Person]) -> Doubts:
    """Wei Li may be Li Wei, but not if Li Wei has handed in too."""
    straight = {each.lms for each in files if each.claim.basis != Basis.TURNED_NAME}
    for each in files:
        # An LMS turns every name or none.
        is_odd = each.lms in straight if each.lms else straight
        if each.claim.basis == Basis.TURNED_NAME and is_odd:
            yield each, f"{person.name} has other work, and this has the name in another order"


def _second_accounts(person: Person, files: list[Ownership], _: Collection[Person]) -> Doubts:
    """Two accounts are two people. But Moodle numbers people anew for each assignment."""

    def scopes(each: Ownership) -> list[Hashable]:
        if each.lms == "moodle":
            return [(each.place, lesson) for lesson in each.lessons or [""]]
        return [each.lms] if each.lms in ("canvas", "brightspace") else []

    for each in _unsettled(files, scopes, lambda each: each.upload and each.upload.account.id):
        yield each, f"two accounts go by the name of {person.name}, and the roster has one"


def _second_sections(person: Person, files: list[Ownership], _: Collection[Person]) -> Doubts:
    for each in _unsettled([f for f in files if _section(f)], lambda f: f.lessons or (), _section):
        if _section(each) not in folder_names(person):
            yield each, f"two sections have a {person.name}, and the roster has one"


def _section(each: Ownership) -> str:
    return next((Phrase(part).key for part in each.place[::-1] if SECTION.search(part)), "")


def _teams_in_two_sections(work: Mapping[Parts, Ownership]) -> Doubts:
    """The folders may show sections that the roster does not."""
    claimed = defaultdict(list)
    for each in work.values():
        if each.claim.basis == Basis.TEAM and each.claim.owners and _section(each):
            claimed[each.claim.owners].append(each)
    for files in claimed.values():
        for each in _unsettled(files, lambda each: each.lessons or (), _section):
            yield each, "two sections have a team of this name, and the roster has one"


def _lookalikes(person: Person, files: list[Ownership], claimed: Collection[Person]) -> Doubts:
    """Li Wei has handed in twice and Wei Li not at all, or so it seems."""
    typed = [each for each in files if not each.lms]
    for each in _unsettled(files, lambda each: each.lessons or (), id) if typed else ():
        idle = sorted(rival.name for rival in each.claim.likely if rival not in claimed)
        if idle and not each.lms:
            yield each, f"{person.name} has several hand-ins, and {idle[0]} has none"


def _unsettled(
    files: list[Ownership],
    scopes: Callable[[Ownership], Collection[Hashable]],
    sign: Callable[[Ownership], Hashable],
) -> list[Ownership]:
    """Those that rest on a name alone, and share a scope with a file of another sign."""
    signs = defaultdict(set)
    for each in files:
        for scope in scopes(each):
            signs[scope].add(sign(each))
    return [
        each
        for each in files
        if each.claim.basis != Basis.ID and any(len(signs[scope]) > 1 for scope in scopes(each))
    ]


def _groups_that_are_sections(work: Mapping[Parts, Ownership]) -> Doubts:
    """In a folder where people hand in one by one, a nameless file is not everyone's."""
    shared = {
        path[:end]
        for path, each in work.items()
        if each.claim.basis != Basis.TEAM
        for end in range(1, len(path))
    }
    for path, each in work.items():
        folder = path[: each.claim.depth + 1]
        if each.claim.basis == Basis.TEAM and folder in shared:
            yield each, f"it names nobody, and other work in {folder[-1]} is by single people"
