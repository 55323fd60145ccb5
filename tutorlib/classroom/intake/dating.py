"""When a notebook was handed in, by the word of its LMS, Moodle's worksheet or its path."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from tutorlib.classroom.intake.accounts import Parts
from tutorlib.classroom.intake.members import Member, Notebook
from tutorlib.classroom.intake.ownership import Ownership
from tutorlib.classroom.intake.words import Phrase, Vocabulary, bare_names, is_unspaced, outermost
from tutorlib.classroom.lms.lateness import UNDATED, Timing
from tutorlib.classroom.sayable import sayable
from tutorlib.language import phrase

LATE = re.compile(
    r"late(batch|work|hw|submissions?)?|overdue|pastdue|tardy|belated|verspatet(e[nrs]?)?|zuspat"
    r"|enretard|atrasad[oa]s?|(com|em)atraso|conretraso|tardi[oa]s?|fueradeplazo|inritardo|telaat"
    r"|[迟遲补補晚]提?交|(延[迟遲]|[过過]期|超[时時])提?交|[逾超]期|遅延|遅刻|지각"
)
# These also mean afternoon, out of date, a timeout, or an extension.
PERHAPS_LATE = re.compile(
    r"delayed|retards?|tarde|retraso|atraso|ritardo|[过過]期|超[时時]|延[迟遲期]|遅れ"
)
DENIALS = {
    "not",
    "no",
    "non",
    "never",
    "nicht",
    "nao",
    "pas",
    "sin",
    "sem",
    "niet",
    "未",
    "非",
    "不",
    "没",
    "无",
}
ORDINARY = Vocabulary(["sorry very day days hour hours handed turned"])
SEVERAL_VERSIONS = phrase(
    "Moodle dates only the last version, which is late, and the downloads hold different versions. "
    "Pass over those that do not count, or set the score."
)


def timing_of(path: Parts, owner: Ownership, lesson: str, member: Member) -> Timing:
    """What the LMS wrote comes before any word in the path."""
    texts, upload = bare_names(path), owner.upload
    if upload and upload.timing != UNDATED:
        return upload.timing
    if upload:
        texts[len(owner.place)] = upload.original
    person = member.person
    names = [lesson, *((person.name, *person.logins, person.team) if person else ())]
    signs = {text: _says_late(Phrase(text), names) for text in texts}
    if True in signs.values():
        return Timing(is_late=True)
    for text in (text for text, sign in signs.items() if sign is None):
        doubt = phrase('"{text}" may mean that it is late. Rename it, excuse it, or set the score.')
        return Timing(is_late=True, doubt=sayable(doubt, text=text))
    return UNDATED


def doubt_versions(dated: Collection[tuple[Parts, Notebook]]) -> dict[Notebook, Notebook]:
    """Of one person's notebooks, by download, those that the worksheet's date may not be for."""
    downloads: dict[str, dict[Parts, set[str]]] = defaultdict(lambda: defaultdict(set))
    for place, book in dated:
        downloads[book.lesson][place].add(book.file_digest)
    return {
        book: replace(book, timing=replace(book.timing, doubt=sayable(SEVERAL_VERSIONS)))
        for _, book in dated
        if any(book.file_digest not in digests for digests in downloads[book.lesson].values())
    }


def _says_late(phrase: Phrase, names: list[str]) -> bool | None:
    """None if the word may belong to another, as in `late fusion` or a stranger's Lara Late."""
    marks = [
        run for run in phrase.runs(15) if LATE.fullmatch(run[2]) or PERHAPS_LATE.fullmatch(run[2])
    ]
    if not marks:
        return False
    named = _positions_of(names, phrase)
    telling = set(ORDINARY.telling(phrase)) - named
    answer: bool | None = False
    for start, end, key in outermost(marks):
        if start in named or DENIALS.intersection(phrase.words[max(start - 1, 0) : start]):
            continue
        written = phrase.written(start, end)
        stands_out = is_unspaced(written) or (written.isupper() and not phrase.text.isupper())
        joined = [
            beside
            for beside, edge in ((start - 1, start), (end, end))
            if beside in telling
            and len(phrase.gap(edge)) < 2
            and phrase.gap(edge) not in ("(", "[")
        ]
        if LATE.fullmatch(key) and (stands_out or not joined):
            return True
        answer = None
    return answer


def _positions_of(names: list[str], phrase: Phrase) -> set[int]:
    """Where the names' words stand. Each counts once, so Lara Late can be late too."""
    positions = set()
    for words in (Phrase(name).words for name in names):
        found = {phrase.words.index(word) for word in words if word in phrase.words}
        if len(found) >= min(len(words), 2):
            positions |= found
    return positions
