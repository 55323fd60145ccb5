"""Find the cells of a learner's copy in the edition it came from, and in the current lesson."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from tutorlib.exercises.keeping.editions import Edition, Mark
from tutorlib.exercises.keeping.saved import Cell, Saved

_ROLES = ANSWER, CHECK, TASK = (
    "answer-",
    "check-",
    "task-",
)  # how the ids of an exercise's cells begin
_ALIKE = 0.4  # the share of their words that two wordings of one cell have in common


def likeness(one: Cell, other: Cell) -> float:
    return len(one.words & other.words) / (len(one.words | other.words) or 1)


def _defines(cell: Cell, answer_id: str) -> bool:
    name = re.escape(answer_id.removeprefix(ANSWER))
    definition = rf"^(?:(?:def|class) +{name}\b|{name} *=)"
    return cell.kind == "code" and bool(re.search(definition, cell.text, re.MULTILINE))


def _equal(these: Sequence[str], those: Sequence[str]) -> dict[int, int]:
    """Pair the positions of equal items: in order as far as possible, then those that moved."""
    runs = SequenceMatcher(None, these, those, autojunk=False).get_matching_blocks()
    pairs = {run.a + step: run.b + step for run in runs for step in range(run.size)}
    spare = [at for at in range(len(those)) if at not in pairs.values()]
    for here, item in enumerate(these):
        if here not in pairs and (same := [at for at in spare if those[at] == item]):
            pairs[here] = same[0]
            spare.remove(same[0])
    return pairs


class Copy:
    """A learner's copy of a lesson, beside the cells of the current one.

    Ids help where they survive, but nothing relies on them: Colab replaces them all.
    """

    def __init__(self, saved: Saved, origin: Edition, lesson: Sequence[Cell]) -> None:
        self.saved, self.origin, self.lesson = saved, origin, lesson
        self.cells = saved.cells
        # For each cell that began as one of the edition's, its position there.
        self._was = _equal([cell.digest for cell in self.cells], origin.digests)
        self._duplicates = self._find_duplicates()
        self._was |= self._duplicates
        self._find_answers()
        self._find_edits()

    def mark(self, at: int) -> Mark | None:
        """What a cell began as. None for a cell that the learner added."""
        return self.origin.marks[self._was[at]] if at in self._was else None

    @property
    def typed(self) -> list[int]:
        return [
            at
            for at, cell in enumerate(self.cells)
            if not (mark := self.mark(at)) or mark.digest != cell.digest
        ]

    def _unexplained(self) -> list[int]:
        return [at for at in range(len(self.cells)) if at not in self._was]

    def _gap(self, number: int) -> range:
        """Where one of the edition's cells belongs: between its nearest surviving neighbours."""
        # The latest claim stands: an answer, not the blank starter that it left behind.
        where = {was: at for at, was in self._was.items() if at not in self._duplicates}
        start = next((where[was] for was in range(number - 1, -1, -1) if was in where), -1)
        later = (at for was, at in sorted(where.items()) if was > number and at > start)
        return range(start + 1, next(later, len(self.cells)))

    def _find_duplicates(self) -> dict[int, int]:
        """A second blank starter, or a paragraph twice, is not work. Other code may be meant."""
        idle = {
            mark.digest: number
            for number, mark in enumerate(self.origin.marks)
            if mark.kind == "markdown" or mark.id.startswith(ANSWER)
        }
        digests = {at: self.cells[at].digest for at in self._unexplained()}
        return {at: idle[digest] for at, digest in digests.items() if digest in idle}

    def _find_answers(self) -> None:
        """Every exercise takes its surest sign of an answer before any takes a weaker one."""
        waiting = {
            number: self._signs_of_answer(number)
            for number, mark in enumerate(self.origin.marks)
            if mark.id.startswith(ANSWER)
        }
        while waiting:
            for number, signs in list(waiting.items()):
                found = next(signs, None)
                if found:
                    self._was[found[-1]] = number  # of several tries, the last is the one checked
                if found != []:
                    del waiting[number]

    def _signs_of_answer(self, number: int) -> Iterator[list[int]]:
        mark, gap = self.origin.marks[number], self._gap(number)

        def code(defining: bool) -> list[int]:
            return [
                at
                for at in self._unexplained()
                if self.cells[at].kind == "code"
                and (not defining or _defines(self.cells[at], mark.id))
            ]

        yield [at for at in self._unexplained() if self.cells[at].id == mark.id]
        yield [at for at in code(defining=True) if at in gap]
        if number not in self._was.values():  # the starter is gone, so something replaced it
            yield code(defining=True)
            yield [at for at in code(defining=False) if at in gap]

    def _find_edits(self) -> None:
        """A new cell that stands where one of the edition's is missing is that cell, edited."""
        has_ids = any(self.cells[at].id == self.origin.marks[n].id for at, n in self._was.items())
        held = {cell.digest for cell in self.cells}
        absent = [cell for cell in self.lesson if cell.digest not in held]
        options = []
        for number, mark in enumerate(self.origin.marks):
            if number in self._was.values():
                continue
            # Only a digest of its text is known, unless the current lesson still has it.
            wordings = [cell for cell in absent if cell.digest == mark.digest] or absent
            for at in set(self._gap(number)).difference(self._was):
                cell = self.cells[at]
                if cell.id == mark.id if has_ids else cell.kind == mark.kind:
                    score = max((likeness(cell, wording) for wording in wordings), default=0)
                    options.append((-score, at, number))
        _take_best(options, self._was)

    def counterparts(self) -> dict[int, int]:
        """For each cell that the current lesson has a version of, that version's position."""
        roles = {c.id: at for at, c in enumerate(self.lesson) if c.id.startswith(_ROLES)}
        marks = {at: self.origin.marks[number] for at, number in sorted(self._was.items())}
        found = {at: roles[mark.id] for at, mark in marks.items() if mark.id in roles}
        self._pair_equal({at: mark.digest for at, mark in marks.items()}, found)
        self._pair_equal({at: self.cells[at].digest for at in self._unexplained()}, found)
        self._pair_unforeseen_answers(roles, found)
        self._pair_reworded(marks, found)
        return found

    def _spare(self, found: dict[int, int]) -> list[int]:
        return sorted(set(range(len(self.lesson))).difference(found.values()))

    def _pair_equal(self, digests: dict[int, str], found: dict[int, int]) -> None:
        ats, places = [at for at in digests if at not in found], self._spare(found)
        pairs = _equal([digests[at] for at in ats], [self.lesson[at].digest for at in places])
        found.update({ats[here]: places[there] for here, there in pairs.items()})

    def _pair_unforeseen_answers(self, roles: dict[str, int], found: dict[int, int]) -> None:
        """When its edition is only a guess, a copy may hold an exercise which that one lacks."""
        known = {mark.id for mark in self.origin.marks}
        for role, place in roles.items():
            is_checked = roles.get(role.replace(ANSWER, CHECK, 1)) in found.values()
            if role.startswith(ANSWER) and role not in known and is_checked:
                free = [at for at in self._unexplained() if at not in found]
                if tries := [at for at in free if _defines(self.cells[at], role)]:
                    found[tries[-1]] = place

    def _pair_reworded(self, marks: dict[int, Mark], found: dict[int, int]) -> None:
        lesson = self.lesson
        spare = [place for place in self._spare(found) if not lesson[place].id.startswith(_ROLES)]
        options = [
            (-score, at, place)
            for place in spare
            for at, mark in marks.items()
            if at not in found and mark.kind == lesson[place].kind
            if (score := likeness(self.cells[at], lesson[place])) >= _ALIKE
        ]
        _take_best(options, found)
        place = 0
        for at, mark in marks.items():  # rewritten altogether, but standing where it stood
            if place in spare and lesson[place].kind == mark.kind:
                _take_best([(0, at, place)], found)
            place = found[at] + 1 if at in found else place


def _take_best(options: list[tuple[float, int, int]], pairs: dict[int, int]) -> None:
    """Add pairs, cheapest first, using nothing twice."""
    for _, here, there in sorted(options):
        if here not in pairs and there not in pairs.values():
            pairs[here] = there
