"""Self-contained web pages."""

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tutorlib.classroom.reports.sheets import number
from tutorlib.classroom.sayable import said
from tutorlib.exercises.cards import inline
from tutorlib.language import ENGLISH, spoken, tr
from tutorlib.language.catalogue import of_the_library
from tutorlib.language.wrapping import WIDE

WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
LETTER = rf"[^\W{WIDE}]"  # of a script that has spaces between its words
MARKED_UP = re.compile(
    rf"(`[^`]+`|(?<!{LETTER}|[*)\]])\*\*(?=[\w`])[^*]+(?<=\S)\*\*(?!{LETTER}|\*))"
)


def _quoting(text: str) -> Markup:
    """Our `code` and **bold**, in a sentence that may quote a student's x**2 or __init__.py."""
    pieces = enumerate(MARKED_UP.split(text))
    return Markup("").join(inline(piece) if at % 2 else piece for at, piece in pieces)


def _status_said(status: str) -> str:
    words = {
        "correct": tr("correct", context="a status"),
        "partly right": tr("partly right", context="a status"),
        "wrong": tr("wrong", context="a status"),
        "not attempted": tr("not attempted", context="a status"),
        "crashed": tr("crashed", context="a status"),
        "held": tr("held", context="a status"),
        "received": tr("received", context="a status"),
        "marked": tr("marked", context="a status"),
        "unreadable": tr("unreadable", context="a status"),
        "missing": tr("missing", context="a status"),
    }
    return words.get(status, status)


def _language_tag() -> str:
    """With its region, by which a browser chooses the forms of Chinese characters."""
    locale = spoken() != ENGLISH and of_the_library(spoken()).locale
    return (locale or spoken()).replace("_", "-")


class Pages:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.taken: set[str] = set()
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader("tutorlib.classroom.reports"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters["number"] = lambda value: "–" if value is None else number(value)
        self.templates.filters["prose"] = inline
        self.templates.filters["quoting"] = _quoting
        self.templates.filters |= {"said": said, "status_said": _status_said}
        self.templates.globals |= {"tr": tr}
        (folder / "feedback").mkdir()

    def feedback_path(self, student: str) -> str:
        """A file name that is safe on any system, and nobody else's even where case is ignored."""
        stem = re.sub(r"[^\w-]+", "_", student)[:60].strip("_-") or "student"
        name, copies = stem, 1
        while name.casefold() in self.taken or WINDOWS_DEVICES.fullmatch(name):
            copies += 1
            name = f"{stem}-{copies}"
        self.taken.add(name.casefold())
        return f"feedback/{name}.html"

    def write(self, path: str, template: str, **values: Any) -> None:
        page = self.templates.get_template(template).render(values, language=_language_tag())
        (self.folder / path).write_text(page, encoding="utf-8", errors="replace")
