"""Hand each file to its owners, or hold it. The instructor's word comes before any claim."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from tutorlib.classroom.intake.accounts import Parts
from tutorlib.classroom.intake.claims import Basis
from tutorlib.classroom.intake.companions import Companions
from tutorlib.classroom.intake.dating import doubt_versions, timing_of
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.members import HeldFile, Member, Notebook
from tutorlib.classroom.intake.ownership import Ownership
from tutorlib.classroom.intake.reading import NOT_A_LESSON, Found, Kind
from tutorlib.classroom.intake.spool import Spool
from tutorlib.classroom.lms.lateness import UNDATED
from tutorlib.classroom.sayable import sayable
from tutorlib.exercises.bundle import MANIFEST
from tutorlib.language import phrase


class Sorting:
    def __init__(
        self,
        found: Mapping[Parts, Found],
        owners: Mapping[Parts, Ownership],
        lists: ClassLists,
        spool: Spool,
    ) -> None:
        self.lists = lists
        self.spool = spool
        self.held: list[HeldFile] = []
        self.strays: list[str] = []
        self.settled: list[HeldFile] = []  # by the instructor
        self.found = found
        self.owners = owners
        self.keys = lists.keys
        self.members = {key: Member(key, person.name, person) for person, key in self.keys.items()}
        self.companions = Companions(found, owners)
        self.imported: set[Parts] = set()  # scripts and notebooks that a lesson uses
        self.dated: dict[str, list[tuple[Parts, Notebook]]] = defaultdict(list)  # by the worksheet
        self.asides: dict[str, list[str]] = defaultdict(list)
        self.decisions = dict(lists.options.owners)

    def run(self) -> list[Member]:
        # Work comes first: only it can make a member, or find a use for a script.
        for path in sorted(self.found, key=lambda path: (self.found[path].kind.value, path)):
            file = self.found[path]
            members = self._decided(path)
            members = self._claimed(path) if members is None else members
            notebooks = self._notebooks(path) if file.kind == Kind.LESSON else []
            for member in members:
                self._give(member, path, notebooks)
        for key, causes in self.asides.items():
            if not self.members[key].has_files:
                self.members[key].hand_in.problems += causes[:5]
        for key, dated in self.dated.items():
            hand_in, doubted = self.members[key].hand_in, doubt_versions(dated)
            hand_in.notebooks = [doubted.get(book, book) for book in hand_in.notebooks]
        self._note_idle_teammates()
        self._note_former_keys()
        unowned = [file for file in self.held if file.listed_as]
        for key in self.keys.values():
            self.members[key].hand_in.unowned = unowned
        return _named_apart(list(self.members.values()))

    def _decided(self, path: Parts) -> list[Member] | None:
        text, digest = "/".join(path), self.found[path].digest
        if not (fits := [key for key in ((text, digest), (text, "")) if key in self.decisions]):
            return None
        chosen = {}
        words, *_ = [self.decisions.pop(key) for key in fits]
        for word in words:
            if not (member := self._called(word)):
                return None
            chosen[member.key] = member
        owner, lessons = self.owners[path], self.found[path].lessons
        likely = tuple(self.keys[person] for person in owner.likely)
        cause = owner.claim.doubt or "you have said whose it is"
        self.settled.append(HeldFile(text, digest, cause, likely, lessons))
        members = [self.members.setdefault(key, member) for key, member in chosen.items()]
        owner = self.owners[path]
        if len(members) == 1 and owner.upload and owner.lms == "canvas" and not owner.claim.owners:
            members[0].uploads.append(owner.upload)  # so their grade goes to that account
        return members

    def _called(self, word: str) -> Member | None:
        """The member with this key, or the only one with this name."""
        fits = self._everyone.get(word, [])
        fits = [member for member in fits if member.key == word] or fits
        if not fits and not self.keys:  # with no roster, the instructor may name anyone
            return Member(word, word)
        return fits[0] if len(fits) == 1 else None

    @cached_property
    def _everyone(self) -> dict[str, list[Member]]:
        """Those on the roster and those who are listed under a name of their own."""
        members = {key: replace(member) for key, member in self.members.items() if member.person}
        for each in self.owners.values():
            if each.lessons is not None and not (each.claim.owners or each.claim.doubt):
                uploads, key = [each.upload] if each.upload else [], self._own_key(each)
                members[key] = Member(key, each.name, uploads=uploads)
        called = defaultdict(list)
        for shown in _named_apart([replace(member) for member in members.values()]):
            for word in {shown.key, shown.name}:
                called[word].append(members[shown.key])
        return called

    def _claimed(self, path: Parts) -> list[Member]:
        file, owner = self.found[path], self.owners[path]
        if path in self.imported and file.kind == Kind.FAULTY:
            return []
        if owner.claim.owners:
            members = [self.members[self.keys[person]] for person in owner.claim.owners]
        elif owner.claim.doubt:
            self._hold(path, owner.claim.doubt)
            return []
        elif self._is_stray(path):
            if file.kind != Kind.DATA or (file.size and path[-1] != "index.html"):
                self.strays.append(f"{'/'.join(path)}: {file.cause}, and was passed over")
            return []
        else:
            key = self._own_key(owner)
            members = [self.members.setdefault(key, Member(key, owner.name))]
            if self.keys:
                self._hold(path, "it names nobody on the roster for certain", key)
            elif owner.pile and owner.pile.is_split:
                self._hold(path, "its folder may hold one person's work or several people's", key)
        if owner.upload and owner.claim.basis != Basis.TEAM:
            members[0].uploads.append(owner.upload)
        return members

    def _is_stray(self, path: Parts) -> bool:
        """A loose file that is not work does not make a student."""
        owner = self.owners[path]
        if not owner.pile or self._own_key(owner) in self.members:
            return False
        return self.found[path].kind == Kind.DATA and owner.pile.is_loose

    def _own_key(self, owner: Ownership) -> str:
        if owner.upload:
            account = owner.upload.account
            # A Moodle number alone may be a group's in one download and a person's in another.
            name = f" {account.name}" if account.lms == "moodle" else ""
            key = f"{account.lms} {account.id}{name}"
        else:
            key = owner.name
        is_taken = key in self.members and self.members[key].person
        return f"{key} (not on the roster)" if is_taken else key

    def _hold(self, path: Parts, cause: str, listed_as: str = "") -> None:
        file, owner = self.found[path], self.owners[path]
        if owner.lessons is None:
            return
        likely = tuple(self.keys[person] for person in owner.likely)
        held = HeldFile("/".join(path), file.digest, cause, likely, file.lessons, listed_as)
        self.held.append(held)
        for key in likely:
            self.members[key].hand_in.held.append(held)

    def _notebooks(self, path: Parts) -> list[Notebook]:
        file, owner, spool = self.found[path], self.owners[path], self.spool
        code = "\n".join(source for _, source in spool.record(file.content)["cells"])
        companions = self.companions.of(path, code)
        digests = {name: self.found[each].digest for name, each in companions.items()}
        scripts = [name for name in companions if name.endswith(".py")]
        words = set(re.findall(r"\w+", code)) if scripts else ()
        if any(PurePosixPath(name).stem in words for name in scripts):
            self.imported.update(companions[name] for name in scripts)
        self.imported.update(each for name, each in companions.items() if name.endswith(".ipynb"))
        digest = spool.put_record({"content": file.content, "files": digests})
        order = owner.upload.order if owner.upload else 0
        return [
            Notebook(
                "/".join(path),
                lesson,
                order,
                digest,
                file.digest,
                upload=owner.upload,
                language=file.language,
                is_all_english=file.is_all_english,
            )
            for lesson in file.lessons
        ]

    def _give(self, member: Member, path: Parts, notebooks: list[Notebook]) -> None:
        file = self.found[path]
        text = sayable(phrase("{file}: {cause}"), file="/".join(path), cause=file.cause)
        member.hand_in.language = file.language or member.hand_in.language
        in_bundle = any((*path[:end], MANIFEST) in self.found for end in range(len(path)))
        is_scratch = in_bundle and file.cause == NOT_A_LESSON
        if file.kind == Kind.LESSON:
            member.hand_in.notebooks += [self._dated(member, each, path) for each in notebooks]
        elif file.kind in (Kind.FAULTY, Kind.SCRIPT) and not (is_scratch or path in self.imported):
            member.hand_in.problems.append(text)
        else:
            self.asides[member.key].append(text)

    def _dated(self, member: Member, notebook: Notebook, path: Parts) -> Notebook:
        """The worksheet dates the work that was handed in to its own assignment."""
        worksheet, upload, person = self.lists.worksheet, notebook.upload, member.person
        owner = self.owners[path]
        notebook = replace(notebook, timing=timing_of(path, owner, notebook.lesson, member))
        if not (worksheet and person and person.moodle and upload and owner.lms == "moodle"):
            return notebook
        if owner.claim.basis != Basis.TEAM and upload.account.id != person.moodle:
            return notebook
        if status := worksheet.draft_status(person.moodle):
            notebook = replace(notebook, note=f'Moodle has this work as "{status}".')
        if (timing := worksheet.timing(person.moodle)) != UNDATED:
            notebook = replace(notebook, timing=timing)
            self.dated[member.key].append((owner.place, notebook))
        return notebook

    def _note_former_keys(self) -> None:
        """Where all that was listed under one name is now all of one person's work."""
        listed, holders = defaultdict(set), defaultdict(list)
        for path, owner in self.owners.items():
            if self.found[path].kind == Kind.LESSON and not (
                owner.claim.owners or owner.claim.doubt
            ):
                listed[self._own_key(owner)].add("/".join(path))
        for member in self.members.values():
            holders[frozenset(book.path for book in member.hand_in.notebooks)].append(member)
        for key, paths in listed.items():
            if key not in self.members and len(heirs := holders[frozenset(paths)]) == 1:
                heirs[0].former_key = key

    def _note_idle_teammates(self) -> None:
        teams = defaultdict(list)
        for person, key in self.keys.items():
            teams[person.team].append((person.section, self.members[key]))
        teams.pop("", None)
        for team, members in teams.items():
            senders = [(section, member) for section, member in members if member.has_files]
            sections = {section for section, _ in senders}
            for section, member in members if senders else ():
                if member.has_files:
                    continue
                if len(senders) == 1:
                    member.hand_in.notes.append(
                        f"Of the team {team}, only {senders[0][1].name} handed in work. "
                        "It counts for them alone until you say that it is the team's."
                    )
                elif section not in sections:
                    member.hand_in.notes.append(
                        f"The team {team} of another section handed in work. "
                        "It is taken to be another team."
                    )


def _named_apart(members: list[Member]) -> list[Member]:
    """No two rows of a sheet bear the same name."""
    namesakes = Counter(member.name for member in members)
    for member in members:
        person = member.person
        if person:
            marks = [person.canvas, *person.numbers, person.moodle, *person.logins, person.section]
        else:
            marks = [upload.account.id for upload in member.uploads] or ["not on the roster"]
        if namesakes[member.name] > 1 and any(marks):
            member.name += f" ({next(filter(None, marks))})"
    namesakes = Counter(member.name for member in members)
    for member in members:
        if namesakes[member.name] > 1:
            member.name = member.key
    return sorted(members, key=lambda member: (member.name.casefold(), member.name))
