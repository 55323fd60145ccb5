"""The scripts and data files that a student handed in with a notebook."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from tutorlib.classroom.intake.accounts import Parts
from tutorlib.classroom.intake.files import MB
from tutorlib.classroom.intake.ownership import Ownership
from tutorlib.classroom.intake.reading import Found, Kind

FILE_COUNT = 200
TOTAL_SIZE = 50 * MB


class Companions:
    def __init__(self, found: Mapping[Parts, Found], owners: Mapping[Parts, Ownership]) -> None:
        self.found = found
        self.owners = owners
        self.below: dict[Hashable, list[tuple[Parts, Parts]]] = defaultdict(list)
        for path, file in found.items():
            if file.kind in (Kind.SCRIPT, Kind.DATA) and file.is_spooled:
                sender, own = self._as_sent(path)
                for end in range(len(own)):
                    self.below[sender, own[:end]].append((own[end:], path))

    def of(self, notebook: Parts) -> dict[str, Parts]:
        """Each one's path, by the name that the notebook opens it by. The nearest come first."""
        sender, own = self._as_sent(notebook)
        near = self.below.get((sender, own[:-1]), [])
        chosen, room = {}, TOTAL_SIZE
        for name, path in sorted(near, key=lambda pair: (len(pair[0]), pair[0]))[:FILE_COUNT]:
            if self.found[path].size <= room and not {"", ".", ".."}.intersection(name):
                room -= self.found[path].size
                chosen["/".join(name)] = path
        return chosen

    def _as_sent(self, path: Parts) -> tuple[Hashable, Parts]:
        """Who sent a file, and its path without what the LMS added."""
        owner = self.owners[path]
        if upload := owner.upload:
            inner = path[len(owner.place) + 1 :]
            own = (upload.original, *inner) if upload.original else inner
            return (owner.place, upload.account, upload.timing.written), own
        if owner.pile and not owner.pile.is_loose:
            return owner.pile, path
        return owner.claim.owners or owner.pile, path
