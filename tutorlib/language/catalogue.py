"""Read a gettext catalogue: English messages, each with its translation."""

import gettext
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import polib

from tutorlib.language.proofreading import faults_of_a_form

LOCALE = Path(__file__).with_name("locale")
_UNFINISHED = re.compile(r'^(?:msg\S+ +)?".*[^"\s] *$', re.MULTILINE)


class UnknownLanguage(ValueError):
    """tutorlib has no catalogue for this language."""


def read(path: Path) -> polib.POFile:
    """Empty if there is no such file."""
    try:
        text = path.read_text("utf-8-sig") if path.exists() else ""
        if line := _UNFINISHED.search(text):  # polib would take its last letter for the quote
            number = text.count("\n", 0, line.start()) + 1
            raise OSError(f"line {number} has no closing quote")
        return polib.pofile(text, encoding="utf-8", wrapwidth=0)
    except UnicodeDecodeError:
        raise OSError(f"{path} cannot be read as a catalogue: save it as UTF-8") from None
    except OSError as error:
        raise OSError(f"{path} cannot be read as a catalogue: {error}") from None


def plural_rule(file: polib.POFile) -> tuple[int, Callable[[int], int]] | None:
    """How many forms there are, and which one a count takes. None if the header does not say."""
    rule = re.search(
        r"nplurals *= *(\d+) *; *plural *=([^;]+)", file.metadata.get("Plural-Forms", "")
    )
    with suppress(ValueError):
        return (int(rule[1]), gettext.c2py(rule[2])) if rule else None
    return None


class Catalogue:
    """A message stays in English if its translation is missing, marked as doubtful, or faulty."""

    def __init__(self, path: Path) -> None:
        file = read(path)
        self._entries = {(it.msgid, it.msgctxt or ""): it for it in file.translated_entries()}
        self._rule = plural_rule(file)
        self.locale: str = file.metadata.get("Language", "")  # with its region, as in zh_CN

    def translate(self, message: str, context: str = "") -> str:
        entry = self._entries.get((message, context))
        return entry.msgstr if entry and _is_sound(message, message, entry.msgstr) else message

    def translate_plural(self, one: str, many: str, count: float) -> str | None:
        if not (self._rule and (entry := self._entries.get((one, "")))):
            return None
        whole = int(count) if count % 1 == 0 else 2  # gettext has no forms for a fraction
        form = entry.msgstr_plural.get(self._rule[1](whole), "")
        return form if _is_sound(one, many, form) else None


@cache
def _is_sound(one: str, many: str, translation: str) -> bool:
    return bool(translation) and not faults_of_a_form(one, many, translation)


def languages() -> list[str]:
    """English, which needs no catalogue, and those that have one."""
    return ["en", *sorted(path.parent.name for path in LOCALE.glob("*/tutorlib.po"))]


def library_file(language: str) -> Path:
    return LOCALE / language / "tutorlib.po"


@cache
def of_the_library(language: str) -> Catalogue:
    if language not in languages():
        known = ", ".join(languages())
        raise UnknownLanguage(f"there is no language {language!r}; there are {known}")
    return Catalogue(library_file(language))
