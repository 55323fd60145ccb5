"""The current lesson, with what a learner typed into their copies of it.

Text is never merged within a cell: a cell that they typed in arrives whole, as they left it.
"""

import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tutorlib.exercises.cell_names import names_defined, names_used
from tutorlib.exercises.keeping.matching import ANSWER, CHECK, Copy
from tutorlib.exercises.keeping.saved import Cell, Json, digest_of
from tutorlib.language import listed, phrase, tr

NEW_STARTER = phrase(
    "This exercise has changed since you answered it. Your answer is below, as you left it. "
    "It now starts like this:"
)
BOTH_CHANGED = phrase("You had changed this cell, and so has the course. Your version comes first.")
SECOND_VERSION = phrase(
    "You had two versions of this cell. The first is kept as text, and does not run."
)
NAMES_GONE = phrase(
    "The lesson no longer defines {names}, which your next cell uses. The cells that did are in "
    "your old file, in the folder `old-copies`."
)
MAY_FAIL = "raises-exception"  # Jupyter's tag for a cell whose error does not stop Run All

_STARTER_NOTE = re.compile(r"\*[^\n]+\*\n\n````python\n(.*)\n````", re.DOTALL)
_HELPER = re.compile(r"^(?:def|class|(?:from .* )?import(?: .* as)?) +(\w+)", re.MULTILINE)
_BEFORE, _INSTEAD, _AFTER = -1, 0, 1


class _Spot(NamedTuple):
    """Where a typed cell goes, relative to one of the current lesson's cells."""

    place: int
    side: int


def _stored(kind: str, text: str) -> Json:
    """A cell that has not been run, since its old output came from the old lesson."""
    cell = {"cell_type": kind, "metadata": {}, "source": text.splitlines(keepends=True)}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def _note(words: str, code: str = "") -> Json:
    return _stored("markdown", f"*{words}*" + f"\n\n````python\n{code}\n````" * bool(code))


def _carried(cell: Cell, kind: str = "") -> Json:
    kept = {key: cell.stored.get(key) for key in ("metadata", "attachments")}  # tags and pictures
    return _stored(kind or cell.kind, cell.text) | {
        key: value for key, value in kept.items() if isinstance(value, dict) and value
    }


def _is_outdated_note(cell: Cell, copy: Copy) -> bool:
    """An earlier merge's note on a starter that has now changed again."""
    note = _STARTER_NOTE.fullmatch(cell.text)
    starter = digest_of(note[1]) if note else None
    return starter in copy.origin.digests and all(starter != new.digest for new in copy.lesson)


def _spots(copy: Copy) -> dict[int, _Spot]:
    """An edit goes to its own cell. An added cell follows the lesson's cell that it followed."""
    counterparts, typed = copy.counterparts(), set(copy.typed)
    spots, place = {}, -1
    for at, cell in enumerate(copy.cells):
        place = counterparts.get(at, place)
        if at not in typed or _is_outdated_note(cell, copy):
            continue
        if at not in counterparts:
            spots[at] = _Spot(place, _AFTER)
        elif cell.digest != copy.lesson[place].digest:
            spots[at] = _Spot(place, _INSTEAD)
    # An earlier try that follows a spare starter still comes before the answer.
    slots = {spot.place: at for at, spot in spots.items() if spot.side == _INSTEAD}
    for at, spot in spots.items():
        if spot.side == _AFTER and at < slots.get(spot.place, -1):
            spots[at] = _Spot(spot.place, _BEFORE)
    # When exercises change places, a helper must stay ahead of the answers that call it.
    for at in reversed(spots):
        if spots[at].side == _AFTER and copy.cells[at].kind == "code":
            names = set(_HELPER.findall(copy.cells[at].text))
            for user, spot in spots.items():
                if user > at and copy.cells[user].kind == "code" and names & copy.cells[user].words:
                    spots[at] = min(spots[at], _Spot(spot.place, spot.side or _BEFORE))
    return spots


def _in_place_of(new: Cell, versions: list[tuple[Cell, bool]]) -> list[Json]:
    """The cells that stand for one of the lesson's, given the typed versions, best first."""
    (mine, is_changed), *others = versions
    cells = []
    for other, _ in others:
        cells += [_note(tr(SECOND_VERSION)), _carried(other, "raw")]
    if is_changed and not new.id.startswith(ANSWER):
        # The lesson's comes last, so that the cells below get the values which they describe.
        return [*cells, _note(tr(BOTH_CHANGED)), _carried(mine), new.stored]
    notes = [_note(tr(NEW_STARTER), new.text)] * is_changed
    return [*notes, *cells, _carried(mine) | {"id": new.id}]


def _with_gone_names_noted(
    cells: list[Json], lesson: Sequence[Cell], copies: Sequence[Copy]
) -> list[Json]:
    """A learner's cell may need a name from one of the lesson's cells that has been dropped."""
    code = {at: "".join(it["source"]) for at, it in enumerate(cells) if it["cell_type"] == "code"}
    old = [
        cell.text
        for copy in copies
        for at, cell in enumerate(copy.cells)
        if cell.kind == "code" and at not in copy.typed
    ]
    current = [new.text for new in lesson if new.kind == "code"]
    gone = {name for text in old for name in names_defined(text)}
    gone = gone.difference(vars(builtins), *map(names_defined, {*current, *code.values()}))
    code = {at: text for at, text in code.items() if text not in current}
    noted = []
    for at, cell in enumerate(cells):
        tags = cell["metadata"].get("tags")
        tags = tags if isinstance(tags, list) else []
        if at in code and MAY_FAIL not in tags and (lacking := gone & names_used(code[at])):
            names = listed(f"`{name}`" for name in sorted(lacking))
            noted.append(_note(tr(NAMES_GONE, names=names)))
            cell = cell | {"metadata": cell["metadata"] | {"tags": [*tags, MAY_FAIL]}}
        noted.append(cell)
    return noted


def merge(
    lesson: Sequence[Cell], copies: Sequence[Copy], solved: Collection[str] = ()
) -> list[Json]:
    """Where two copies disagree the first one wins, except on exercises `solved` in the last."""
    added: dict[_Spot, list[Json]] = defaultdict(list)
    versions: dict[int, list[tuple[Cell, bool]]] = defaultdict(list)
    brought: Counter[str] = Counter()
    in_lesson = {new.digest for new in lesson}
    for number, copy in enumerate(copy for copy in copies if copy.typed):
        earlier = brought.copy()
        for at, spot in _spots(copy).items():
            cell, mark = copy.cells[at], copy.mark(at)
            # A second copy adds only what neither the first nor the lesson has.
            if earlier[cell.digest] > 0 or (number and cell.digest in in_lesson):
                earlier[cell.digest] -= 1
                continue
            brought[cell.digest] += 1
            if spot.side == _INSTEAD:
                # A starter that has only changed its language still asks the same thing.
                now = (copy.lesson if mark and mark.id.startswith(ANSWER) else lesson)[spot.place]
                is_changed = mark is not None and mark.digest != now.digest
                versions[spot.place].append((cell, is_changed))
            else:
                added[spot].append(_carried(cell))

    answered = {lesson[place].id.replace(ANSWER, CHECK, 1) for place in versions}
    cells = added[_Spot(-1, _AFTER)]
    for place, new in enumerate(lesson):
        cells += added[_Spot(place, _BEFORE)]
        if place in versions:
            last_wins = new.id.removeprefix(ANSWER) in solved
            cells += _in_place_of(new, versions[place][:: -1 if last_wins else 1])
        elif new.id in answered:  # its stored card says that there is no answer
            cells.append(_carried(new) | {"id": new.id})
        else:
            cells.append(new.stored)
        cells += added[_Spot(place, _AFTER)]
    cells = _with_gone_names_noted(cells, lesson, copies)
    return [{"id": f"yours-{number}"} | cell for number, cell in enumerate(cells)]
