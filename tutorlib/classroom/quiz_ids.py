"""Did each student answer their own quiz?

A quiz is marked on the questions of the ID typed in it, so a slip in that ID costs nothing. Here
the ID is set beside the class list: someone else's holds the mark, and nobody's is reported.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from tutorlib.classroom.intake.members import Member, Notebook
from tutorlib.classroom.marks import Mark, Marked
from tutorlib.exercises.quizzes.papers import plain_id
from tutorlib.language import speaking, tr


def _comparable(text: str) -> str:
    return plain_id(text.partition("@")[0]).lstrip("0")


def _ids(member: Member) -> set[str]:
    words = member.name.replace(",", " ").split()
    names = ["".join(words[at:] + words[:at]) for at in range(len(words))]
    listed = [*member.person.numbers, *member.person.logins] if member.person else []
    return set(map(_comparable, [*names, *listed, member.canvas_id])) - {""}


class QuizIds:
    def __init__(
        self,
        members: Sequence[Member],
        lessons: Collection[str],
        marked: Callable[[Notebook], Marked],
    ) -> None:
        """`lessons` are those that have a quiz."""
        self.members = {member.key: member for member in members}
        self.owners: dict[str, set[str]] = defaultdict(set)  # by ID
        self.typists: dict[tuple[str, str, str], set[str]] = defaultdict(set)
        self.authors: dict[str, set[str]] = defaultdict(set)  # by path: a team has several
        for member in members if lessons else ():
            for each in _ids(member):
                self.owners[each].add(member.key)
            for book in member.hand_in.notebooks:
                self.authors[book.path].add(member.key)
                for mark in marked(book).marks if book.lesson in lessons else ():
                    self.typists[_use(book, mark)].add(member.key)

    def vetted(self, book: Notebook, marked: Marked) -> Marked:
        for mark in marked.marks:
            if mark.quiz_id:
                self._vet(book, mark, marked.doubts)
        return marked

    def _vet(self, book: Notebook, mark: Mark, doubts: list[str]) -> None:
        authors, owners = self.authors[book.path], self.owners[_comparable(mark.quiz_id)]
        if owners and owners <= authors:
            return
        typed = f"{mark.exercise}: the quiz has the ID “{mark.quiz_id[:60]}”"
        claimants = self.typists[_use(book, mark)] | (set() if owners & authors else owners)
        if others := sorted(self.members[key].name for key in claimants - authors):
            doubts.append(
                f"{typed}, which belongs to or was also typed by {', '.join(others[:5])}."
            )
            if mark.needs_a_person:
                return
            _hold(mark, book.language)
        elif not (owners or mark.needs_a_person) and any(map(self._has_a_listed_id, authors)):
            doubts.append(f"{typed}, which is not on the roster. Its own questions were marked.")

    def _has_a_listed_id(self, key: str) -> bool:
        person = self.members[key].person
        return bool(person and (person.numbers or person.logins))


def _hold(mark: Mark, language: str) -> None:
    def cause(reason: str) -> str:
        return tr(
            "The quiz was answered under an ID that another student has or used. For that "
            "ID: {result} That would earn {score:g} of {points:g}.",
            result=reason,
            score=mark.automatic,
            points=mark.points,
        )

    card, translated = mark.card, mark.translated
    with speaking(language):
        translated = translated | {"held": cause(translated.get("reason", mark.reason))}
    mark.hold(cause(mark.reason))
    mark.card, mark.translated = card, translated


def _use(book: Notebook, mark: Mark) -> tuple[str, str, str]:
    """Those who share this were asked the same questions."""
    return book.lesson, mark.exercise, plain_id(mark.quiz_id)
