"""Whose is each file? Each path makes a claim, which the rest of the class may put in doubt."""

from collections.abc import Collection, Mapping

from tutorlib.classroom.intake.accounts import Downloads, Parts, Upload
from tutorlib.classroom.intake.claims import Claim, Claims
from tutorlib.classroom.intake.directory import Directory
from tutorlib.classroom.intake.layout import Layout
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.ownership import Ownership, doubt_what_clashes
from tutorlib.classroom.intake.teams import Teams
from tutorlib.classroom.intake.words import Vocabulary, bare_names
from tutorlib.exercises.bundle import MANIFEST
from tutorlib.exercises.course import Course


def find_owners(
    files: Mapping[Parts, Collection[str] | None],
    source: str,
    course: Course,
    lists: ClassLists,
    receipts: Mapping[str, str],
) -> dict[Parts, Ownership]:
    """`files` gives the lessons in each piece of work, and None for any other file.

    `source` is the name of the folder or zip that holds them all.
    """
    names = [[lesson.name, *lesson.exercise_names] for lesson in course.lessons.values()]
    vocabulary = Vocabulary([course.title, *(name for each in names for name in each)])
    directory = Directory(lists.people, vocabulary, {})
    teams = Teams(lists.people, vocabulary, bool(lists.worksheet and lists.worksheet.has_groups))
    readers = [Claims(directory, teams, lists.worksheet)]
    if lists.aliases:
        wider = Directory(lists.people, vocabulary, lists.aliases)
        readers.append(Claims(wider, teams, lists.worksheet))
    downloads = Downloads(files, vocabulary, course.lessons, readers[0].vouch, receipts)
    for claims in readers:
        claims.compare_numbering(downloads.uploads)
    found, others = {}, {}
    for path, lessons in files.items():
        if uploaded := downloads.find(path):
            depth, upload = uploaded
            claim, name = _of_upload(readers, upload, path, depth), upload.account.name
            found[path] = Ownership(claim, lessons, path[:depth], name or upload.account.id, upload)
        else:
            others[path] = lessons
    layout = Layout(others, source, vocabulary, course.lessons)
    for claims in readers:
        claims.directory.learn_customs({name for path in others for name in bare_names(path)})
    teams.learn_customs(map(bare_names, others), directory.customary)
    for path, lessons in others.items():
        pile = layout.piles[path]
        claim = _of_path(
            readers, (f"{source}.zip",) if layout.is_one_learner else _outer(path, files)
        )
        place = path[: claim.depth] if claim.owners and not layout.is_one_learner else pile.within
        found[path] = Ownership(claim, lessons, place, layout.names[pile], pile=pile)
    work = {path: each for path, each in found.items() if each.lessons is not None}
    doubt_what_clashes(work)
    if lists.people:
        _offer_owners(work, directory)
    return found


def _of_upload(readers: list[Claims], upload: Upload, path: Parts, depth: int) -> Claim:
    """The roster's unknown columns are tried only where its known ones say nothing."""
    for claims in readers:
        claim = claims.of_upload(upload, path, depth)
        if claim.owners or claim.doubt:
            break
    return claim


def _of_path(readers: list[Claims], path: Parts) -> Claim:
    known, *wider = readers
    claim = known.of_path(path)
    if claim.doubt or not wider:
        return claim
    other = wider[0].of_path(path)
    near = claim.owners or frozenset(known.directory.likely(bare_names(path), ()))
    if other.owners and near and not near & other.owners:
        doubt = "it fits a column of the roster that was not understood, and is like another name"
        return Claim(doubt=doubt, likely=near | other.owners)
    return claim if claim.owners else other


def _outer(path: Parts, files: Collection[Parts]) -> Parts:
    """A bundle is one person's, so the names inside it do not count."""
    for end in range(1, len(path)):
        if (*path[:end], MANIFEST) in files:
            return (*path[:end], "")
    return path


def _offer_owners(work: Mapping[Parts, Ownership], directory: Directory) -> None:
    idle = set(directory.people).difference(*(each.claim.owners for each in work.values()))
    for path, each in work.items():
        if each.claim.owners:
            continue
        each.likely = sorted(each.claim.likely, key=lambda one: (one not in idle, repr(one)))
        if not each.claim.doubt:
            texts = bare_names(path)
            if each.upload:
                texts = [each.name, *bare_names((each.upload.original or path[-1],))]
            each.likely = [*dict.fromkeys(each.likely + directory.likely(texts, idle))]
