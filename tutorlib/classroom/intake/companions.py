"""The scripts and data files that a student handed in with a notebook."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping

from tutorlib.classroom.intake.accounts import Parts
from tutorlib.classroom.intake.files import MB
from tutorlib.classroom.intake.ownership import Ownership
from tutorlib.classroom.intake.reading import Found, Kind

FILE_COUNT = 200
TOTAL_SIZE = 50 * MB
CANVAS_REPEAT = re.compile(r"-\d+(?=\.\w+$)")  # it keeps a second utils.py as utils-1.py
UPWARD_PATH = re.compile(r"""["'](\.\.[^"'\n]*)["']""")
Named = tuple[Parts, Parts]  # the name that a notebook opens a file by, and the file's path


class Companions:
    def __init__(self, found: Mapping[Parts, Found], owners: Mapping[Parts, Ownership]) -> None:
        self.found = found
        self.owners = owners
        self.below: dict[Hashable, list[Named]] = defaultdict(list)
        for path, file in found.items():
            if file.is_spooled:
                sender, own = self._as_sent(path)
                for end in range(len(own)):
                    self.below[sender, own[:end]].append((own[end:], path))

    def of(self, notebook: Parts, code: str) -> dict[str, Parts]:
        """Each one's path, by the name that the notebook opens it by. The nearest come first."""
        sender, own = self._as_sent(notebook)
        near = self.below.get((sender, own[:-1]), [])
        near = sorted(near, key=lambda pair: (len(pair[0]), pair[0]))
        wanted = [
            *(pair for pair in near if self._is_data_or_script(pair[1]) or pair[0][-1] in code),
            *self._before_renaming(near, code),
            *self._on_search_path(sender, own[:-1], code),
        ]
        chosen, room = {}, TOTAL_SIZE
        for parts, path in wanted[:FILE_COUNT]:
            name, size = "/".join(parts), self.found[path].size
            is_new = name not in chosen and path != notebook
            if is_new and size <= room and not {"", ".", ".."}.intersection(parts):
                room -= size
                chosen[name] = path
        return chosen

    def _is_data_or_script(self, path: Parts) -> bool:
        return self.found[path].kind in (Kind.SCRIPT, Kind.DATA)

    def _before_renaming(self, near: list[Named], code: str) -> Iterator[Named]:
        """The latest upload comes first. Data is renamed only if the notebook asks for it."""
        uploads = [
            (upload.order, CANVAS_REPEAT.sub("", name[0]), path)
            for name, path in near
            if (upload := self.owners[path].upload) and upload.number and len(name) == 1
        ]
        for _, name, path in sorted(uploads, reverse=True):
            if self.found[path].kind == Kind.SCRIPT or name in code:
                yield (name,), path

    def _on_search_path(self, sender: Hashable, folder: Parts, code: str) -> Iterator[Named]:
        """Scripts that it imports from a folder above. Python finds them beside it just as well."""
        for way in dict.fromkeys([*UPWARD_PATH.findall(code), ".."]) if "sys.path" in code else ():
            target = posixpath.normpath(posixpath.join(*folder, re.sub(r"\\+", "/", way)))
            parts = () if target == "." else tuple(target.split("/"))
            for name, path in sorted(self.below.get((sender, parts), [])):
                if self.found[path].kind == Kind.SCRIPT:
                    yield name, path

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
