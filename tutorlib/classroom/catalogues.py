"""Keep a language's catalogues in step with the English, and say what is left to do in them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path

import polib

from tutorlib.exercises.course import Course, CourseError, catalogue_file
from tutorlib.language import ENGLISH
from tutorlib.language.catalogue import library_file, plural_rule, read
from tutorlib.language.marked import library_messages
from tutorlib.language.messages import Message, Say
from tutorlib.language.proofreading import faults, faults_of_a_form

_BAD_PLURAL_FORMS = (
    "its Plural-Forms header is missing or mistyped, or has too few forms. Give it your "
    "language's rule, as Poedit does. English's is nplurals=2; plural=n != 1;"
)
_IN_UTF_8 = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
}

Found = Iterable[tuple[str, Message]]  # each with the file that it is in
Walks = dict[str, Callable[[Say], object]]  # by the file that each goes through


@dataclass
class CatalogueFile:
    path: Path
    messages: Callable[[], Found]

    def stored(self) -> polib.POFile:
        return read(self.path)

    def wanted(self) -> dict[tuple[str, str], polib.POEntry]:
        """An empty entry for each message of the English."""
        entries: dict[tuple[str, str], polib.POEntry] = {}
        for place, (text, note, context, plural) in self.messages():
            entry = polib.POEntry(msgid=text, msgctxt=context or None, comment=note)
            entry.flags = ["python-brace-format"] * _has_only_plain_placeholders(text)
            entry = entries.setdefault((text, context), entry)
            if plural:
                entry.msgid_plural, entry.msgstr_plural = plural, {0: ""}
            if (place, "") not in entry.occurrences:
                entry.occurrences.append((place, ""))
        return entries

    def updated(self) -> polib.POFile:
        """A reworded message keeps its old translation, marked fuzzy until someone has read it."""
        file, wanted = self.stored(), self.wanted()
        old = {
            _key(entry): entry
            for entry in file
            if entry.msgstr or any(entry.msgstr_plural.values())
        }
        gone = {text: entry for (text, _), entry in old.items() if _key(entry) not in wanted}
        for key, entry in wanted.items():
            alike = [] if key in old else get_close_matches(entry.msgid, gone, n=1, cutoff=0.75)
            before = gone[alike[0]] if alike else old.get(key)
            if before:
                _take_over(entry, before, is_doubtful=bool(alike))
            if entry.msgid_plural and (rule := plural_rule(file)):
                written = {n: form for n, form in entry.msgstr_plural.items() if form}
                entry.msgstr_plural = dict.fromkeys(range(rule[0]), "") | written
        for entry in gone.values():
            entry.obsolete = True  # kept as a comment, in case the English comes back
        file[:] = [*wanted.values(), *gone.values()]
        file.metadata = {"Language": self.path.parent.name} | file.metadata | _IN_UTF_8
        return file

    def update(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.updated().save(str(self.path), newline="\n")

    def problems(self) -> Iterator[str]:
        stored, wanted = {_key(it): it for it in self.stored() if not it.obsolete}, self.wanted()
        for key in wanted | stored:
            found = entry_faults(stored.get(key, wanted.get(key))) if key in wanted else ["stale"]
            yield from (f"{key[0][:60]!r}: {fault}" for fault in found)


def _key(entry: polib.POEntry) -> tuple[str, str]:
    return entry.msgid, entry.msgctxt or ""


def _take_over(entry: polib.POEntry, before: polib.POEntry, is_doubtful: bool) -> None:
    forms = before.msgstr_plural or {0: before.msgstr}
    if entry.msgid_plural:
        entry.msgstr_plural = forms
    else:
        entry.msgstr = forms[max(forms)]
    entry.tcomment = before.tcomment
    entry.fuzzy = is_doubtful or before.fuzzy or before.msgid_plural != entry.msgid_plural


def _has_only_plain_placeholders(text: str) -> bool:
    """Then a translator's editor can check them. It would stumble over `{x!r}` or a formula."""
    rest, count = re.subn(r"\{[a-z_]+\}", "", text)
    return bool(count) and not re.search(r"[{}$]", rest)


def entry_faults(entry: polib.POEntry) -> list[str]:
    if not entry.translated():
        return ["the English has changed" if entry.fuzzy else "not translated"]
    if not entry.msgid_plural:
        return list(faults(entry.msgid, entry.msgstr))
    forms = entry.msgstr_plural.values()
    found = (it for form in forms for it in faults_of_a_form(entry.msgid, entry.msgid_plural, form))
    return list(dict.fromkeys(found))


def _recorded(walks: Walks) -> Found:
    found: list[tuple[str, Message]] = []

    def record(place: str, message: Message) -> str:
        found.append((place, message))
        return message.text

    for place, walk in walks.items():
        walk(partial(record, place))
    return found


def catalogue_files(course: Course, language: str) -> dict[str, CatalogueFile]:
    """One for each lesson, one for the other pages and, with our own course, the library's."""
    walks: dict[str, Walks] = {
        name: {"lesson.md": lesson.script_said_by, "exercises.py": lesson.source_said_by}
        for name, lesson in course.lessons.items()
    }
    walks["reference"] = {"course.toml": course.titles_said_by, "reference": course.pages_said_by}
    files = {
        name: CatalogueFile(catalogue_file(course.folder, language, name), partial(_recorded, walk))
        for name, walk in walks.items()
    }
    if course.is_builtin:
        files["library"] = CatalogueFile(library_file(language), library_messages)
    return files


def update_catalogues(course: Course, language: str) -> list[str]:
    """Returns what is left for the translator to do, line by line."""
    if language == ENGLISH or not re.fullmatch(r"[a-z]{2,3}(_[A-Za-z]{2,4})?", language):
        raise CourseError(f"{language!r} should be a language other than English, such as pt_BR")
    left = []
    for file in catalogue_files(course, language).values():
        file.update()
        entries = file.stored()
        current = [entry for entry in entries if not entry.obsolete]
        forms, _ = plural_rule(entries) or (0, None)
        if any(len(entry.msgstr_plural) > forms for entry in current):
            left.append(f"{file.path}: {_BAD_PLURAL_FORMS}")
        if count := sum(not entry.translated() for entry in current):
            left.append(f"{file.path}: {count} of {len(current)} messages to translate or review")
        for entry in entries.translated_entries():
            left += [f"{file.path}:{entry.linenum}: {fault}" for fault in entry_faults(entry)]
    return left
