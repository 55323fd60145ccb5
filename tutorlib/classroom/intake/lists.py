"""The class as the instructor's lists give it: a roster, a Moodle worksheet, or both."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from tutorlib.classroom.intake.roster import Person, Roster, identifier
from tutorlib.classroom.intake.table import TableFile, tidy
from tutorlib.classroom.intake.words import Phrase, is_long_number
from tutorlib.classroom.intake.worksheet import Worksheet
from tutorlib.classroom.options import ClassOptions


class ClassLists:
    def __init__(self, roster: Path | None, moodle: Path | None, options: ClassOptions) -> None:
        self.options = options
        self.encodings: dict[str, str] = {}  # by file name
        self.worksheet = Worksheet(self._open(moodle)) if moodle else None
        self.roster = Roster(self._open(roster)) if roster else None
        listed = self.roster.people if self.roster else []
        participants = self.worksheet.people if self.worksheet else []
        pairs = _same_people(listed, participants)
        # Each person's row of the roster. The worksheet may add people who have none.
        self.rows = {
            _joined(person, pairs.get(person)): row
            for person, row in (self.roster.rows.items() if self.roster else ())
        }
        paired = set(pairs.values())
        self.people = [*self.rows, *(each for each in participants if each not in paired)]
        self.keys = _keys(self.people)
        self.notices: list[str] = []
        self.aliases: dict[Person, list[str]] = {}  # from columns that were not understood
        if self.roster:
            self._try_unknown_columns(self.roster)

    def _try_unknown_columns(self, roster: Roster) -> None:
        tried, passed = [], []
        for at in roster.unknown_columns:
            cells = {person: identifier(tidy(row[at])) for person, row in self.rows.items()}
            heading = tidy(roster.header[at])[:40] or f"column {at + 1}"
            if aliases := _aliases(cells):
                tried.append(heading)
            else:
                passed.append(heading)
            for person, alias in aliases.items():
                self.aliases.setdefault(person, []).append(alias)
        for headings, fate in ((tried, "used only for exact matches"), (passed, "passed over")):
            if headings:
                self.notices.append(
                    f"Columns of {roster.path.name} that were not understood, and were {fate}: "
                    f"{', '.join(headings[:10])}{' and more' * (len(headings) > 10)}. "
                    "The known headings include name, id, username, email, section and team."
                )

    def _open(self, path: Path) -> TableFile:
        file = TableFile(path, self.options.encoding)
        if file.encoding:
            self.encodings[path.name] = file.encoding
        return file


def _aliases(cells: dict[Person, str]) -> dict[Person, str]:
    """A column's cells, if it tells people apart and does not name their partners."""
    keys = {
        person: Phrase(cell).key
        for person, cell in cells.items()
        if is_long_number(cell) or (len(cell) > 1 and any(map(str.isalpha, cell)))
    }
    if len(set(keys.values())) < 0.8 * len(cells):
        return {}
    signs = {
        person: {*_name(person), *Phrase(person.name).words}
        | {Phrase(each).key for each in _identifiers(person)}
        for person in cells
    }
    anyones = set().union(*signs.values())
    borrowed = sum(key in anyones and key not in signs[person] for person, key in keys.items())
    return {person: cells[person] for person in keys} if borrowed < len(keys) / 2 else {}


def _same_people(listed: list[Person], participants: list[Person]) -> dict[Person, Person]:
    """Pair the two lists by what fits one person in each: numbers and logins, then names."""
    pairs: dict[Person, Person] = {}
    for signs in (_identifiers, _name, _name_in_any_order):
        taken = set(pairs.values())
        fits: dict[str, tuple[list[Person], list[Person]]] = defaultdict(lambda: ([], []))
        for side, people in enumerate((listed, participants)):
            for person in people:
                for sign in () if person in pairs or person in taken else signs(person):
                    fits[sign][side].append(person)
        for ours, theirs in fits.values():
            if len(ours) == len(theirs) == 1 and ours[0] not in pairs and theirs[0] not in taken:
                numbers = {*ours[0].numbers}, {*theirs[0].numbers}
                if signs is _identifiers or not all(numbers):
                    pairs[ours[0]] = theirs[0]
                    taken.add(theirs[0])
    return pairs


def _identifiers(person: Person) -> list[str]:
    logins = [login.casefold() for login in person.logins]
    return list(dict.fromkeys([*person.numbers, *logins, *(x.partition("@")[0] for x in logins)]))


def _name(person: Person) -> list[str]:
    return [Phrase(person.name).key]


def _name_in_any_order(person: Person) -> list[str]:
    return [" ".join(sorted(Phrase(person.name).words))]


def _joined(person: Person, participant: Person | None) -> Person:
    if participant is None:
        return person
    return replace(
        person,
        name=participant.name if person.name in (*person.numbers, *person.logins) else person.name,
        numbers=tuple(dict.fromkeys(person.numbers + participant.numbers)),
        logins=tuple(dict.fromkeys(person.logins + participant.logins)),
        team=participant.team or person.team,
        moodle=participant.moodle,
    )


def _keys(people: list[Person]) -> dict[Person, str]:
    """What decisions call each person by: the most lasting thing that is theirs alone."""

    def choices(person: Person) -> list[str]:
        marks = [person.moodle, person.section, person.team]
        return [
            *person.numbers,
            *person.logins,
            *([f"canvas {person.canvas}"] if person.canvas else []),
            person.name,
            *(f"{person.name} ({mark})" for mark in (*person.numbers, *marks) if mark),
            f"{person.name} ({' '.join([*filter(None, marks), f'row {person.twin + 1}'])})",
        ]

    counts = Counter(choice for person in people for choice in set(choices(person)))
    return {
        person: next((choice for choice in choices(person) if counts[choice] == 1), repr(person))
        for person in people
    }
