"""Which files go together, judging only by how they are laid out. It errs towards splitting."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from tutorlib.classroom.intake.accounts import Parts
from tutorlib.classroom.intake.words import ENDING, Vocabulary, stem
from tutorlib.exercises.bundle import MANIFEST


@dataclass(frozen=True, slots=True)
class Pile:
    """Files that look like one person's."""

    name: str
    within: Parts = ()  # the folders above it
    is_loose: bool = False  # only a file's own name says so
    is_split: bool = False  # its folder may after all be one person's


class Layout:
    def __init__(
        self,
        files: Mapping[Parts, Collection[str] | None],
        source: str,
        vocabulary: Vocabulary,
        lessons: Collection[str],
    ) -> None:
        """`files` gives the lessons in each piece of work, and None for any other file."""
        self.files = files
        self.vocabulary = vocabulary
        self.lessons = lessons
        self.source = source
        paths = list(files)
        tops = {path[0] for path in paths if files[path] is not None}
        as_released = {"reference", *(f"{lesson}.ipynb" for lesson in lessons)}
        self.is_one_learner = (MANIFEST,) in files or bool(tops and tops <= as_released)
        if self.is_one_learner:
            self.piles = dict.fromkeys(paths, Pile(source))
        else:
            self.piles = dict(self._sort(paths, 0))
        self.names = self._names()

    def _sort(
        self, paths: list[Parts], depth: int, is_split: bool = False
    ) -> Iterator[tuple[Parts, Pile]]:
        folders = defaultdict(list)
        for path in paths:
            if len(path) > depth + 1:
                folders[path[depth]].append(path)
            else:
                yield path, Pile(self._file_name(path[depth]), path[:depth], True, is_split)
        for folder, inside in folders.items():
            is_zip = folder.lower().endswith(".zip")
            name = self._file_name(folder) if is_zip else folder
            is_grouping = name == self.source or self.vocabulary.is_grouping(name)
            if self._holds_several(inside, depth + 1, name, is_grouping, len(folders) == 1):
                yield from self._sort(inside, depth + 1, not is_grouping and len(folders) > 1)
            else:
                pile = Pile(name, inside[0][:depth], False, is_split)
                yield from ((path, pile) for path in inside)

    def _holds_several(
        self, paths: list[Parts], depth: int, name: str, is_grouping: bool, is_alone: bool
    ) -> bool:
        """Whatever differs between the names of two notebooks may be their authors."""
        if (*paths[0][:depth], MANIFEST) in self.files:
            return False
        own = set(self.vocabulary.label(name).split())
        labels, tops = defaultdict(set), defaultdict(set)
        for path in paths:
            below = " ".join([*path[depth:-1], stem(path[-1])])
            label = frozenset(self.vocabulary.label(below).split())
            if label & own:  # `ada/ada2.ipynb` is a second try
                label = frozenset(word for word in label - own if not word.isdecimal())
            for lesson in self.files[path] or ():
                labels[lesson].update([label] if label else [])
                tops[lesson].add(path[depth])
        if (is_grouping and not own) or name == self.source:
            return any(labels.values()) or any(len(each) > 1 for each in tops.values())
        if is_alone and any(len(each) > 2 for each in tops.values()):
            return all(len(path) > depth + 1 for path in paths) or any(labels.values())
        return any(len(each) > 1 for each in labels.values())

    def _file_name(self, filename: str) -> str:
        """`ada.ipynb`, `ada (1).ipynb` and `ada_01_rank.ipynb` are all Ada's."""
        name = stem(filename)
        for word in (*self.lessons, "tutorlib-work"):
            name = name.removesuffix(word).removeprefix(word)
        # Nameless downloads such as `homework (1).ipynb` may come from different people.
        if not self.vocabulary.label(name):
            return ENDING.sub("", filename, count=1) or filename
        return name.strip(" _-")

    def _names(self) -> dict[Pile, str]:
        """One name in two folders is one person only if the folders are for different lessons."""
        taught: dict[Parts, set[str]] = defaultdict(set)
        places: dict[str, set[Parts]] = defaultdict(set)
        for path, pile in self.piles.items():
            if (lessons := self.files[path]) is not None:
                taught[pile.within].update(lessons)
                places[pile.name].add(pile.within)
        shared = set()
        for name, folders in places.items():
            lessons = [lesson for within in folders for lesson in taught[within]]
            is_nameless = len(folders) > 1 and not self.vocabulary.label(name)
            if is_nameless or len(lessons) > len(set(lessons)):
                shared.add(name)
        return {
            pile: "/".join((*pile.within * (pile.is_split or pile.name in shared), pile.name))
            for pile in self.piles.values()
        }
