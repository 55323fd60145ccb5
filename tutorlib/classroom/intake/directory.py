"""Look people up by what a file's name says. A look-up costs the same in a class of any size."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.intake.words import (
    Phrase,
    Vocabulary,
    is_long_number,
    is_unspaced,
    outermost,
)

OFFERED = 5  # likely owners
COMMON = 50  # a word in more names than this suggests nobody
SPELLED_OUT = str.maketrans(
    dict(zip("äöüøåÄÖÜØÅ", ["ae", "oe", "ue", "oe", "aa"] * 2, strict=True))
)
SEPARATOR = re.compile(r"[\W_]+")
PARTICLES = {"de", "del", "da", "di", "dos", "la", "van", "von", "bin", "binti", "al", "jr"}


@dataclass(frozen=True)
class Mention:
    """Some words that fit people on the roster."""

    people: frozenset[Person]
    written: str
    kind: str  # "number", "login" or "name"
    is_firm: bool = True  # if not, the words may well mean something or someone else
    is_turned: bool = False  # a name in another order than the roster's
    rivals: frozenset[Person] = frozenset()  # whom it would fit if written otherwise


@dataclass(frozen=True)
class _Entry:
    person: Person
    kind: str
    literal: str  # empty for a spelling that the roster does not have
    is_turned: bool = False


_Run = tuple[int, int, list[_Entry]]  # where some words start and end, and whom they fit


class Directory:
    def __init__(
        self, people: Sequence[Person], vocabulary: Vocabulary, aliases: Mapping[Person, list[str]]
    ) -> None:
        self.people = people
        self.vocabulary = vocabulary
        self.entries: dict[str, list[_Entry]] = defaultdict(list)
        self.by_word: dict[str, set[Person]] = defaultdict(set)
        self._near: dict[str, set[Person]] = defaultdict(set)
        for person in people:
            for key, entry in _entries(person):
                self.entries[key].append(entry)
            for word in Phrase(person.name).words:
                self.by_word[word].add(person)
            for alias in aliases.get(person, ()):
                entry = _Entry(person, "number" if alias.isdecimal() else "login", alias.casefold())
                self.entries[Phrase(alias).key].append(entry)
        self.longest = max(map(len, self.entries), default=0)
        self.customary: set[str] = set()

    def learn_customs(self, names: Iterable[str]) -> None:
        """A word that stands beside three people's names, such as a course's code, is no name."""
        beside = defaultdict(set)
        for phrase in map(Phrase, names):
            for start, end, entries in self._found(phrase):
                for word in phrase.words[:start] + phrase.words[end:]:
                    if end - start > 1 or is_long_number(phrase.words[start]):
                        beside[word].add(entries[0].person)
        self.customary = {
            word for word, people in beside.items() if len(people) > 2 and word not in self.by_word
        }

    def mentions(self, text: str) -> list[Mention]:
        """Everyone whom the text names. A name inside a longer one does not count."""
        phrase = Phrase(text)
        found = list(self._found(phrase))
        telling = set(self.vocabulary.telling(phrase))
        # A lone letter says nothing, but for the O of O'Neil.
        telling.update(at - 1 for at in range(1, len(phrase.words)) if phrase.gap(at) in ("'", "’"))
        # Xiao Li and Li Wei overlap in Xiao Li Wei, so neither accounts for its words.
        covering = defaultdict(set)
        for start, end, entries in found:
            for at in range(start, end):
                covering[at].add(entries[0].person)
        runs = [range(start, end) for start, end, _ in found if end - start > 1]
        apart = [run for run in runs if all(len(covering[at]) == 1 for at in run)]
        # The words that might be more of a name. So might a username, as in will_lee.
        spare = {
            at
            for at, word in enumerate(phrase.words)
            if word not in self.customary
            if at in telling
            or (word in self.by_word and not is_unspaced(word) and phrase.words.count(word) == 1)
        }.difference(*apart)
        return [
            self._mention(phrase, start, end, entries, spare)
            for start, end, entries in found
            if not self._is_a_label(phrase, start, end)
        ]

    def _is_a_label(self, phrase: Phrase, start: int, end: int) -> bool:
        """The 101 of CS101 is nobody's number, nor the 2 of `work 2`."""
        key = "".join(phrase.words[start:end])
        if not key.isdecimal() or end - start == len(phrase.words):
            return False
        is_code = len(key) < 5 and _runs_on(phrase, start, end)
        return len(key) < 3 or is_code or key in self.customary

    def exactly(self, text: str) -> Mention | None:
        """Whom the whole text names, as when an LMS wrote it."""
        entries = self.entries.get(Phrase(text).key)
        return _best_fit(entries, text, is_firm=True) if entries else None

    def with_login(self, username: str) -> set[Person]:
        entries = self.entries.get(Phrase(username).key, [])
        return {e.person for e in entries if e.kind != "name" and e.literal == username.casefold()}

    def likely(self, texts: Iterable[str], idle: Collection[Person]) -> list[Person]:
        """Those who share words with the texts, or are one slip away. The idle come first."""
        votes: Counter[Person] = Counter()
        for phrase in map(Phrase, texts):
            telling = set(self.vocabulary.telling(phrase))
            for word in {phrase.words[at] for at in telling} - self.customary:
                if len(people := self.by_word.get(word, ())) <= COMMON and not is_unspaced(word):
                    votes.update(people)
            close: set[Person] = set()
            for start, end, key in phrase.runs(self.longest + 1):
                if telling.intersection(range(start, end)):
                    exact = self.entries.get(key, [])[:COMMON]
                    votes.update({entry.person: 2 for entry in exact})
                    close.update(*(self._one_slip_from(slip) for slip in _slips(key)))
            votes.update(dict.fromkeys(close, 2))
        ranked = sorted(votes, key=lambda each: (-votes[each] - (each in idle) * 1.5, repr(each)))
        return ranked[:OFFERED]

    def _one_slip_from(self, slip: str) -> Collection[Person]:
        if not self._near:  # most classes never need this
            for key, entries in self.entries.items():
                for each in _slips(key):
                    self._near[each].update(entry.person for entry in entries)
        people = self._near.get(slip, ())
        return people if len(people) <= COMMON else ()

    def _found(self, phrase: Phrase) -> Iterator[_Run]:
        def is_entry(start: int, end: int, key: str) -> bool:
            # The date 2027-3-1 is not the number 202731.
            return key in self.entries and (
                not key.isdecimal()
                or end - start == 1
                or any(entry.literal == phrase.written(start, end) for entry in self.entries[key])
            )

        runs = outermost(run for run in phrase.runs(self.longest) if is_entry(*run))
        found = [(start, end, self.entries[key]) for start, end, key in runs]
        for at, run in enumerate(found):
            if not (0 < at < len(found) - 1 and _straddles(*found[at - 1 : at + 2])):
                yield run

    def _mention(
        self, phrase: Phrase, start: int, end: int, entries: list[_Entry], spare: set[int]
    ) -> Mention:
        written, words = phrase.written(start, end), phrase.words[start:end]
        key, people = "".join(words), {entry.person for entry in entries}
        if len(words) == len(phrase.words):
            is_firm = key not in self.vocabulary.known or any(e.kind == "name" for e in entries)
        elif key.isdecimal():
            is_firm = is_long_number(key)
        elif (
            key in self.customary
            or not self._says_something(written, entries)
            or (len(words) == 1 and self.vocabulary.may_be_only_a_word(phrase, start))
        ):
            is_firm = False
        elif any(word.isdecimal() for word in words):
            is_firm = not _runs_on(phrase, start, end)
        else:
            is_shared = len(words) == 1 and not self.by_word.get(key, people) <= people
            is_firm = not is_shared and not self._is_in_longer_name(phrase, start, end, spare)
        if all(entry.kind == "login" for entry in entries):
            # A username that is a surname says little beside another given name.
            beside = [phrase.words[at] for at in spare.intersection((start - 1, end))]
            if beside and all(word in self.by_word for word in (*words, *beside)):
                is_firm = False
            is_firm = is_firm and not _is_another_username(phrase, start, end, entries)
        if len(words) < len(phrase.words) or not written.islower():
            # Li_Wei may be the username li_wei, or how someone else types their name.
            names = [entry for entry in entries if entry.kind == "name"]
            entries = [replace(e, literal="") if names and e.kind != "name" else e for e in entries]
        return _best_fit(entries, written, is_firm)

    def _says_something(self, written: str, entries: list[_Entry]) -> bool:
        """A username such as `lab` or `hw1` may be only a word."""
        is_full_name = any(e.kind == "name" and len(Phrase(e.literal).words) > 1 for e in entries)
        return is_full_name or bool(self.vocabulary.label(written))

    def _is_in_longer_name(self, phrase: Phrase, start: int, end: int, spare: set[int]) -> bool:
        """Is Ann Lee here only a part of Mary Ann Lee, who is not on the roster?"""
        joints = {phrase.gap(at) for at in range(start + 1, end)}
        for beside, edge in ((start - 1, start), (end, end - 1)):
            if not 0 <= beside < len(phrase.words):
                continue
            word, gap = phrase.words[beside], phrase.gap(max(beside, edge))
            if word.isdecimal():
                if not joints and not gap and beside == end and not is_long_number(word):
                    return True  # the username ada2 is not ada
            elif gap == "@":
                continue
            elif is_unspaced(word) and end - start > 2 and 2 * beside - edge in spare:
                continue  # no name is two characters longer than one of three
            elif beside in spare and is_unspaced(word) == is_unspaced(phrase.words[edge]):
                cases = {phrase.written(at, at + 1)[0].isupper() for at in (beside, edge)}
                # Someone may be called Final, but not in `Ann Lee final`.
                is_a_name = word in self.by_word and word not in self.vocabulary.known
                is_alike = len(cases) == 1 or word in PARTICLES or is_a_name
                is_joined = gap in joints or (not is_unspaced(word) and gap in ("", "-", "'", " "))
                if (is_alike and is_joined) or not joints:
                    return True
        return False

    def contradiction(self, person: Person, text: str) -> str:
        """A word that may be someone else's number, or the name of whoever mistyped theirs."""
        phrase, own = Phrase(text), Phrase(person.name).words
        words = [phrase.words[at] for at in self.vocabulary.telling(phrase)]
        words = [word for word in words if word not in self.customary]
        known = {word for each in (*person.numbers, *person.logins) for word in Phrase(each).words}
        lengths = {len(word) for word in known if is_long_number(word)}
        if not any(is_long_number(word) and word in known for word in words):
            return next((w for w in words if w.isdecimal() and len(w) in lengths), "")
        if own and not set(own).intersection(words) and not is_unspaced(own[0]):
            return next((w for w in words if w in self.by_word and w not in known), "")
        return ""


def _entries(person: Person) -> Iterator[tuple[str, _Entry]]:
    for number in person.numbers:
        for form in {number, number.lstrip("0") or number}:  # spreadsheets drop leading zeros
            yield Phrase(form).key, _Entry(person, "number", form.casefold())
    for login in person.logins:
        for form in {login, login.partition("@")[0]}:
            yield Phrase(form).key, _Entry(person, "login", form.casefold())
    if person.name in (*person.numbers, *person.logins):
        return
    if person.name.isdecimal():  # a roster of one number a line
        yield person.name, _Entry(person, "number", person.name)
        return
    family, comma, given = person.name.partition(",")
    spoken = f"{given.strip()} {family}" if comma else person.name
    yield Phrase(person.name).key, _Entry(person, "name", person.name.casefold())
    for name in {spoken, spoken.translate(SPELLED_OUT)}:
        words = name.split()
        yield Phrase(name).key, _Entry(person, "name", name.casefold() * (name == spoken))
        for cut in range(1, len(words)):
            yield Phrase(" ".join(words[cut:] + words[:cut])).key, _Entry(person, "name", "", True)


def _best_fit(entries: list[_Entry], written: str, is_firm: bool) -> Mention:
    """Li Wei and Wei Li, or José and Jose, are told apart only when written as on the roster."""
    everyone = frozenset(entry.person for entry in entries)
    fits = [entry for entry in entries if entry.literal == written.casefold()] or entries
    people = frozenset(entry.person for entry in fits)
    kind = "name" if any(entry.kind == "name" for entry in fits) else fits[0].kind
    is_turned = "," not in written and all(entry.is_turned for entry in fits)
    return Mention(people, written, kind, is_firm, is_turned, everyone - people)


def _straddles(before: _Run, run: _Run, after: _Run) -> bool:
    """The `Roe & Jon` of `Ida Roe & Jon Roe` is no third name."""
    beside = {entry.person for entry in before[2] + after[2]}
    return before[1] == after[0] and all(entry.person in beside for entry in run[2])


def _is_another_username(phrase: Phrase, start: int, end: int, entries: list[_Entry]) -> bool:
    """Neither a_lee nor x_alee need be alee, and Lee Best is a name rather than lee-best."""
    written = phrase.written(start, end)
    if " " in written and not any(" " in entry.literal for entry in entries):
        return True
    pieces = len(SEPARATOR.split(written))
    if all(len(SEPARATOR.split(entry.literal)) < pieces for entry in entries):
        return True
    before = phrase.text[: phrase.spans[start][0]]
    after = phrase.text[phrase.spans[end - 1][1] :]
    return bool(re.search(r"(^|[\W_])[a-z][._]$", before) or re.match(r"[._][a-z]([\W_]|$)", after))


def _runs_on(phrase: Phrase, start: int, end: int) -> bool:
    """Is the username s123 here only the end of cs123, or the start of s123b?"""
    edges = [at for at in (start, end) if 0 < at < len(phrase.words) and not phrase.gap(at)]
    return any(phrase.words[at - 1].isascii() and phrase.words[at].isascii() for at in edges)


def _slips(key: str) -> set[str]:
    """The key, and the key without each of its characters: near spellings share one of these."""
    shortest = 2 if key and is_unspaced(key) else 5
    slips = {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))}
    return {slip for slip in slips if len(slip) >= shortest and not re.fullmatch(r"\d{,5}", slip)}
