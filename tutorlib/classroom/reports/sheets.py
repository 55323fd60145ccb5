"""CSV files that a spreadsheet opens properly."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class Verbatim(str):
    """The instructor's own text, which goes back to the LMS just as it came."""


Value = str | float | None
# Moodle's worksheet marks an empty date with a lone "-", and wants it back unchanged.
FORMULA = re.compile(r"(?!-$)\s*[=+\-@＝＋－＠]|[\t\r]")
# Where the list separator is ";", Excel splits a line there and pays no heed to our quotes.
SPLIT_FORMULA = re.compile(r'([;\t\r\n][\s"]{0,20})(?=[=+@]|-\S)')


@contextmanager
def sheet(path: Path) -> Iterator[Callable[[Sequence[Value]], object]]:
    """A function that writes one row. The byte-order mark tells Excel that this is UTF-8."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        yield lambda row: writer.writerow(map(_cell, row))


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def _cell(value: Value) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return number(value)
    if isinstance(value, Verbatim):
        return value
    text = SPLIT_FORMULA.sub(r"\1'", value.replace("\0", ""))
    return "'" + text if FORMULA.match(text) else text
