"""The teams on the roster, and which of them a path names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.intake.words import Phrase, Vocabulary, outermost

TEAM_WORDS = ("{}", "team {}", "group {}", "第{}组", "{}组", "小组{}")
SECTION_WORDS = ("{}", "section {}", "sec {}", "class {}", "{}班")
NUMBERED = re.compile(
    r"(?:team|group|groupe|gruppe|grupo|gruppo|equipo|equipe|grp|gr|g|第|小组|组)?0*(\d+)(?:小?组)?"
)
LONGEST_NUMBERED = 10  # characters
People = frozenset[Person]


@dataclass(frozen=True)
class Team:
    members: People = frozenset()
    doubt: str = ""  # why they are only offered


class Teams:
    def __init__(
        self, people: Sequence[Person], vocabulary: Vocabulary, are_course_wide: bool
    ) -> None:
        """`are_course_wide` says that no two teams have one name, as in a Moodle worksheet."""
        self.vocabulary = vocabulary
        self.members: dict[str, set[Person]] = defaultdict(set)
        self.sections: dict[str, set[str]] = defaultdict(set)
        players = [person for person in people if person.team]
        for person in players:
            for form in TEAM_WORDS:
                self.members[Phrase(form.format(person.team)).key].add(person)
            for form in SECTION_WORDS if person.section and not are_course_wide else ():
                self.sections[Phrase(form.format(person.section)).key].add(person.section)
        self.numbered: dict[str, set[str]] = defaultdict(set)
        for name in {person.team for person in players}:
            if number := _number(Phrase(name).words):
                self.numbered[number].add(Phrase(name).key)
        self.count = len({person.team for person in players})
        self.longest = max(map(len, [*self.members, *self.sections]), default=0)
        self.cross_sections = are_course_wide or _cross_sections(players)
        self.customary: Collection[str] = ()
        self.team_folders: set[tuple[str, ...]] = set()

    def learn_customs(self, paths: Iterable[list[str]], customary: Collection[str]) -> None:
        """Find the folders where work goes by the names of teams."""
        self.customary = customary
        named: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for start in {(*path[: end + 1],) for path in paths for end in range(len(path))}:
            named[start[:-1]].update(each.team for each in self._within(start[-1])[0])
        enough = 3 if self.count > 2 else 2
        self.team_folders = {folder for folder, teams in named.items() if len(teams) >= enough}

    def called(self, name: str) -> People:
        """Everyone in a team of just this name, whatever their section."""
        return frozenset(self.members.get(Phrase(name).key, ()))

    def of(self, person: Person) -> People:
        everyone = self.called(person.team)
        return everyone if self.cross_sections else _in(everyone, {person.section})

    def named_beside(self, person: Person, texts: Sequence[str]) -> People:
        """The person's own team, if the path names it."""
        named = (team for text in texts if person.team for *_, team in self._teams_in(Phrase(text)))
        return self.of(person) if any(person in team for team in named) else frozenset()

    def in_path(self, texts: Sequence[str], depth: int) -> Team:
        """The team that one part of a path names."""
        everyone, written = self._within(texts[depth])
        team = self.in_section(everyone, texts[: depth + 1])
        if team.members and not team.doubt and self._may_be_only_a_word(written, texts, depth):
            return Team(team.members, f"{written} may be the team's name, or only a word")
        return team

    def in_section(self, everyone: People, texts: Sequence[str]) -> Team:
        """Each section may have its own Team 1."""
        theirs = {person.section for person in everyone} - {""}
        if not theirs:
            return Team(everyone)
        name = min(person.team for person in everyone)
        named = {section for text in texts for *_, section in self._sections_in(Phrase(text))}
        if named and not named & theirs:
            return Team(everyone, f"the roster has no team {name} in section {min(named)}")
        if len(theirs) == 1 or (self.cross_sections and not named):
            return Team(everyone)
        if len(named & theirs) == 1 and not self.cross_sections:
            return Team(_in(everyone, named))
        doubt = f"the team {name} is in {len(theirs)} sections, and may be one team or several"
        return Team(everyone, doubt)

    def _within(self, text: str) -> tuple[People, str]:
        """The one team whose name is all that is telling in the text, and that name as written."""
        if not self.members:
            return frozenset(), ""
        phrase = Phrase(text)
        telling = {
            at for at in self.vocabulary.telling(phrase) if phrase.words[at] not in self.customary
        }.difference(*(range(start, end) for start, end, _ in self._sections_in(phrase)))
        teams = {
            team: phrase.written(start, end)
            for start, end, team in self._teams_in(phrase)
            if all(start <= at < end for at in telling)
        }
        return teams.popitem() if len(teams) == 1 else (frozenset(), "")

    def _teams_in(self, phrase: Phrase) -> Iterator[tuple[int, int, People]]:
        """`Team 06` and `G6` are the roster's `Group 6`, if no other team has that number."""
        runs = []
        for start, end, key in phrase.runs(max(self.longest, LONGEST_NUMBERED)):
            if key.isdecimal():
                continue
            if key in self.members and len(key) > 2:
                runs.append((start, end, key))
            elif len(names := self.numbered.get(_number(phrase.words[start:end]), ())) == 1:
                runs.append((start, end, min(names)))
        for start, end, key in outermost(runs):
            yield start, end, frozenset(self.members[key])

    def _sections_in(self, phrase: Phrase) -> Iterator[tuple[int, int, str]]:
        """A section called A or 1 needs a word beside it, or a folder to itself."""
        for start, end, key in phrase.runs(self.longest):
            is_plain = end - start > 1 or (len(key) > 2 and not key.isdecimal())
            if is_plain or len(phrase.words) == 1:
                yield from ((start, end, section) for section in self.sections.get(key, ()))

    def _may_be_only_a_word(self, written: str, texts: Sequence[str], depth: int) -> bool:
        """As red may be in `red_version`, or in somebody's own folder. `Team Red` is not."""
        is_initial = re.fullmatch(r"[a-z]\W?\d+", written.lower())  # G6 may be a room
        is_marked = len(Phrase(written).words) > 1 and not is_initial
        is_marked = is_marked or written.lower().startswith(("team", "group"))
        if is_marked or (*texts[:depth],) in self.team_folders:
            return False
        above = [text for text in texts[:depth] if not any(self._sections_in(Phrase(text)))]
        return written != texts[depth] or any(map(self.vocabulary.label, above))


def _number(words: Sequence[str]) -> str:
    """Of a team that is known only by one."""
    match = sum(map(str.isdecimal, words)) == 1 and NUMBERED.fullmatch("".join(words))
    return match[1] if match else ""


def _in(people: People, sections: Collection[str]) -> People:
    return frozenset(person for person in people if person.section in sections)


def _cross_sections(players: list[Person]) -> bool:
    """They do if cutting teams up by section would mostly give teams of one."""
    sizes = Counter((person.team, person.section) for person in players if person.section)
    spread = Counter(team for team, _ in sizes)
    pieces = [size for (team, _), size in sizes.items() if spread[team] > 1]
    return not pieces or pieces.count(1) > len(pieces) / 2
