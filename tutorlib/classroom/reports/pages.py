"""Self-contained web pages."""

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tutorlib.classroom.reports.sheets import number
from tutorlib.exercises.cards import inline

WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
MARKED_UP = re.compile(r"(`[^`]+`|(?<![\w*)\]])\*\*(?=[\w`])[^*]+(?<=\S)\*\*(?![\w*]))")


def _quoting(text: str) -> Markup:
    """Our `code` and **bold**, in a sentence that may quote a student's x**2 or __init__.py."""
    pieces = enumerate(MARKED_UP.split(text))
    return Markup("").join(inline(piece) if at % 2 else piece for at, piece in pieces)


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
        page = self.templates.get_template(template).render(values)
        (self.folder / path).write_text(page, encoding="utf-8", errors="replace")
