"""Read a gettext catalogue: English messages, each with its translation."""

import gettext
import re
from functools import cache
from pathlib import Path

import polib

LOCALE = Path(__file__).with_name("locale")


class UnknownLanguage(ValueError):
    """tutorlib has no catalogue for this language."""


def read(path: Path) -> polib.POFile:
    """Empty if there is no such file."""
    try:
        text = path.read_text("utf-8-sig") if path.exists() else ""
        return polib.pofile(text, encoding="utf-8", wrapwidth=0)
    except (OSError, UnicodeDecodeError) as error:
        raise OSError(f"{path} cannot be read as a catalogue in UTF-8: {error}") from None


class Catalogue:
    """A message that the file lacks, or marks as doubtful, stays in English."""

    def __init__(self, path: Path) -> None:
        file = read(path)
        self._entries = {(it.msgid, it.msgctxt or ""): it for it in file.translated_entries()}
        rule = re.search(r"plural=([^;]+)", file.metadata.get("Plural-Forms", ""))
        self._form_for = gettext.c2py(rule[1] if rule else "n != 1")
        self.locale: str = file.metadata.get("Language", "")  # with its region, as in zh_CN

    def translate(self, message: str, context: str = "") -> str:
        entry = self._entries.get((message, context))
        return (entry and entry.msgstr) or message

    def translate_plural(self, one: str, count: float) -> str | None:
        entry = self._entries.get((one, ""))
        return entry.msgstr_plural.get(self._form_for(int(count))) if entry else None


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
