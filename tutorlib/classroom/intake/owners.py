"""Whose is each file? Each path makes a claim, which the rest of the class may put in doubt."""

from collections.abc import Collection, Mapping

from tutorlib.classroom.intake.accounts import Downloads, Parts
from tutorlib.classroom.intake.claims import Claims
from tutorlib.classroom.intake.directory import Directory
from tutorlib.classroom.intake.layout import Layout
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.ownership import Ownership, doubt_what_clashes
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
    directory = Directory(lists.people, vocabulary)
    claims = Claims(directory, lists.worksheet.anonymous if lists.worksheet else "")
    downloads = Downloads(files, vocabulary, course.lessons, claims.vouch, receipts)
    claims.compare_numbering(downloads.uploads)
    found, others = {}, {}
    for path, lessons in files.items():
        if uploaded := downloads.find(path):
            depth, upload = uploaded
            claim, name = claims.of_upload(upload, path, depth), upload.account.name
            found[path] = Ownership(claim, lessons, path[:depth], name or upload.account.id, upload)
        else:
            others[path] = lessons
    layout = Layout(others, source, vocabulary, course.lessons)
    directory.learn_customs({name for path in others for name in bare_names(path)})
    for path, lessons in others.items():
        pile = layout.piles[path]
        claim = claims.of_path((f"{source}.zip",) if layout.is_one_learner else _outer(path, files))
        place = path[: claim.depth] if claim.owners and not layout.is_one_learner else pile.within
        found[path] = Ownership(claim, lessons, place, layout.names[pile], pile=pile)
    work = {path: each for path, each in found.items() if each.lessons is not None}
    doubt_what_clashes(work)
    if lists.people:
        _offer_owners(work, directory)
    return found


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
