"""What one path says about its owner, read against the roster."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from tutorlib.classroom.intake.accounts import Account, Parts, Upload
from tutorlib.classroom.intake.directory import Directory, Mention
from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.intake.teams import People, Team, Teams
from tutorlib.classroom.intake.words import Phrase, bare_names, is_long_number
from tutorlib.classroom.intake.worksheet import Worksheet


class Basis(Enum):
    ID = auto()  # a number, a username or an LMS account
    NAME = auto()
    TURNED_NAME = auto()
    TEAM = auto()


@dataclass(frozen=True, slots=True)
class Claim:
    """With no owners and no doubt, the path names nobody on the roster."""

    owners: People = frozenset()
    basis: Basis | None = None
    depth: int = 0  # which part of the path first says so
    doubt: str = ""  # why it is held
    likely: People = frozenset()
    team: People = frozenset()  # the owner's, if the path names that too

    def doubted(self, doubt: str) -> "Claim":
        return replace(self, owners=frozenset(), doubt=doubt, likely=self.owners | self.likely)


class Claims:
    def __init__(self, directory: Directory, teams: Teams, worksheet: Worksheet | None) -> None:
        self.directory = directory
        self.teams = teams
        self.worksheet = worksheet
        self.anonymous = {Phrase(worksheet.anonymous if worksheet else "").key, "participant"}
        self.by_canvas = {person.canvas: person for person in directory.people if person.canvas}
        self.by_moodle = {person.moodle: person for person in directory.people if person.moodle}
        self.renumbered: set[Parts] = set()  # downloads of another assignment than the worksheet's

    def compare_numbering(self, uploads: Mapping[Parts, Upload]) -> None:
        """Moodle's numbers hold for one assignment. The names beside them show for which."""
        votes: Counter[Parts] = Counter()
        for place, account in {(start[:-1], each.account) for start, each in uploads.items()}:
            if account.lms == "moodle" and (named := self.directory.exactly(account.name)):
                agrees = self.by_moodle.get(account.id) in named.people
                votes[place] += 1 if agrees else -1
        self.renumbered = {place for place, count in votes.items() if count < 0}

    def vouch(self, upload: Upload) -> bool | None:
        """Is this name in Canvas's form really Canvas's? None if the roster does not show."""
        account, directory = upload.account, self.directory
        if directory.exactly(account.name) or self.teams.called(account.name):
            return True
        if is_long_number(upload.number) and directory.exactly(upload.number):
            return None if account.id in self.by_canvas else False
        is_a_name = not account.name or directory.vocabulary.label(account.name)
        return True if account.id in self.by_canvas and is_a_name and len(account.id) > 2 else None

    def of_path(self, path: Parts) -> Claim:
        texts = bare_names(path)
        found = [(depth, m) for depth, t in enumerate(texts) for m in self.directory.mentions(t)]
        firm = [(depth, mention) for depth, mention in found if mention.is_firm]
        if not firm:
            return self._of_team(texts, [mention for _, mention in found])
        depth, mentions = firm[0][0], [mention for _, mention in firm]
        # A name that might be part of a longer one still speaks against anybody else.
        doubtful = [mention for _, mention in found if not mention.is_firm]
        mentions += [m for m in doubtful if m.kind == "name" and len(Phrase(m.written).words) > 1]
        everyone = frozenset().union(*(mention.people for mention in mentions))
        agreed = everyone.intersection(*(mention.people | mention.rivals for mention in mentions))
        if not agreed:
            return self._of_several(mentions, everyone, depth)
        agreed = agreed.intersection(*(mention.people for mention in mentions)) or agreed
        for _, mention in found:  # even a short number tells namesakes apart
            if mention.kind == "number":
                agreed = agreed & mention.people or agreed
        claim = self._one_of(agreed, mentions, path[:depth], depth)
        for person in claim.owners:
            for text in texts[depth : firm[-1][0] + 1]:
                if word := self.directory.contradiction(person, text):
                    return claim.doubted(f"it names {person.name}, but {word} is not theirs")
            claim = replace(claim, team=self.teams.named_beside(person, texts))
        return claim

    def of_upload(self, upload: Upload, path: Parts, depth: int) -> Claim:
        """An LMS knows who uploaded a file, so what the student called it does not count."""
        account, directory = upload.account, self.directory
        team = self.teams.called(account.name)
        person = self._known(account, path[:depth])
        # In Canvas the number beside a group's name is one member's.
        if team and (not person or (account.lms == "canvas" and person in team)):
            claim = _of_all(self.teams.in_section(team, bare_names(path)[:depth]), depth)
            if person and claim.owners and person not in claim.owners:
                return Claim(doubt=f"{person.name} sent it for another section's team", likely=team)
            return claim
        if account.lms == "moodle" and (members := self._moodle_group(account.name, person)):
            return Claim(members, Basis.TEAM, depth)
        if person:
            return Claim(frozenset([person]), Basis.ID, depth)
        if account.lms == "blackboard":
            return self._of_blackboard(upload, depth)
        if account.lms == "canvas anonymous" or (account.lms == "canvas" and self.by_canvas):
            return Claim()
        if named := directory.exactly(account.name):
            numbered = directory.with_login(account.id) if account.lms == "canvas" else set()
            people = named.people & numbered or named.people
            return self._one_of(people, [named], path[:depth], depth)
        if account.lms == "canvas":
            # The roster may be in another script than Canvas. Then only a number will do.
            claim = self.of_path((upload.original,))
            is_numbered = claim.basis == Basis.ID and self._has_number(upload.original)
            return Claim(claim.owners, Basis.NAME, depth) if is_numbered else Claim()
        # Sites may put a number, a username or a group beside the name.
        claim = self.of_path((*path[:depth], f"{account.name}.ipynb"))
        if claim.basis == Basis.TEAM or claim.depth < depth:
            return Claim()
        return claim

    def _moodle_group(self, name: str, known: Person | None) -> People:
        """Only where a group hands in as one does Moodle write `Group-Member`."""
        for cut in (at for at, character in enumerate(name) if character == "-"):
            named = self.directory.exactly(name[cut + 1 :])
            fits = frozenset([known]) if known else named.people if named else frozenset()
            if len(fits) == 1 and fits <= self.teams.called(name[:cut]):
                [sender] = fits
                team = self.teams.of(sender)
                return team if all(self._is_alike(sender, each) for each in team) else frozenset()
        return frozenset()

    def _is_alike(self, one: Person, other: Person) -> bool:
        """Does the worksheet show both as having handed in, or neither?"""
        sheet = self.worksheet
        if not (sheet and one.moodle and other.moodle):
            return True
        return sheet.is_absent(one.moodle) == sheet.is_absent(other.moodle)

    def _has_number(self, text: str) -> bool:
        return any(each.kind == "number" for each in self.directory.mentions(text))

    def _known(self, account: Account, place: Parts) -> Person | None:
        if account.lms == "canvas":
            return self.by_canvas.get(account.id)
        person = self.by_moodle.get(account.id) if account.lms == "moodle" else None
        if not person or place in self.renumbered:
            return None
        # The number may be a group's, so the name must agree.
        exact = self.directory.exactly(account.name)
        named = [exact] if exact else self.directory.mentions(account.name)
        is_hidden = Phrase(account.name).key in self.anonymous
        return person if is_hidden or any(person in each.people for each in named) else None

    def _of_blackboard(self, upload: Upload, depth: int) -> Claim:
        fits = frozenset().union(*map(self.directory.with_login, upload.usernames))
        if len(fits) > 1:
            return Claim(doubt="its name ends in more than one username", likely=fits)
        if fits:
            return Claim(fits, Basis.ID, depth)
        named = self.directory.exactly(upload.account.name)
        if named and not any(person.logins for person in named.people):
            return self._one_of(named.people, [named], (), depth)
        return Claim()

    def _one_of(self, people: People, mentions: list[Mention], above: Parts, depth: int) -> Claim:
        if len(people) > 1:
            folders = {Phrase(part).key for part in above}
            people = frozenset(each for each in people if folder_names(each) & folders) or people
        if len(people) > 1:
            doubt = f"{mentions[0].written} fits {len(people)} people on the roster"
            return Claim(depth=depth, doubt=doubt, likely=people)
        if any(mention.kind != "name" and not mention.rivals for mention in mentions):
            return Claim(people, Basis.ID, depth)
        basis = Basis.TURNED_NAME if all(each.is_turned for each in mentions) else Basis.NAME
        rivals = frozenset().union(*(mention.rivals for mention in mentions)) - people
        return Claim(people, basis, depth, likely=rivals)

    def _of_several(self, mentions: list[Mention], everyone: People, depth: int) -> Claim:
        # One's name beside another's number is a slip, even between teammates.
        named = {m.people for m in mentions if m.kind == "name"}
        is_clear = all(m.is_firm and len(m.people) == 1 for m in mentions)
        is_clear = is_clear and len(named) in (0, len(everyone))
        one = next(iter(everyone))
        if is_clear and everyone in (self.teams.of(one), self.teams.called(one.team)):
            return Claim(everyone, Basis.TEAM, depth)
        names = ", ".join(dict.fromkeys(mention.written for mention in mentions))
        return Claim(depth=depth, doubt=f"it names more than one person ({names})", likely=everyone)

    def _of_team(self, texts: list[str], hints: list[Mention]) -> Claim:
        hinted = frozenset().union(*(mention.people for mention in hints))
        for depth, text in enumerate(texts):
            team = self.teams.in_path(texts, depth)
            if team.members:
                # `Group A/Ada Smaple.ipynb` is one person's work.
                near = self.directory.likely(texts[depth + 1 :], team.members)
                if hinted or team.members.intersection(near):
                    team = Team(
                        team.members, f"it may be the work of all of {text}, or of one member"
                    )
                return _of_all(team, depth)
        return Claim(likely=hinted)


def _of_all(team: Team, depth: int) -> Claim:
    claim = Claim(team.members, Basis.TEAM, depth)
    return claim.doubted(team.doubt) if team.doubt else claim


def folder_names(person: Person) -> set[str]:
    """What a folder for their section or team may be called."""
    names = [name for name in (person.section, person.team) if name]
    return {Phrase(f"{word} {name}").key for name in names for word in ("", "section", "group")}
