"""Read a CSV file as a spreadsheet saves it."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from tutorlib.classroom.errors import GradingError

SIZE_LIMIT = 50 * 2**20
Table = list[list[str]]


def readings(path: Path) -> Iterator[Table]:
    """The file's rows, once for each separator, likeliest first. Blank rows are left out.

    The caller knows what its header looks like, so it is the one to pick a reading.
    """
    text = _text(path)
    csv.field_size_limit(SIZE_LIMIT)  # a Moodle worksheet holds whole essays
    for separator in sorted(",;\t|", key=text.count, reverse=True):
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        yield [row for row in reader if "".join(row).strip() and not row[0].startswith("sep=")]


def plain(text: str) -> str:
    """Letters and digits alone, in one case and form, for comparing names and headings."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _text(path: Path) -> str:
    if path.stat().st_size > SIZE_LIMIT:
        raise GradingError(f"{path} is past the limit of {SIZE_LIMIT // 2**20} MB.")
    data = path.read_bytes()
    advice = 'In your spreadsheet, save it as "CSV UTF-8".'
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise GradingError(f"{path} is a workbook, not a CSV file. {advice}")
    try:
        return unicodedata.normalize("NFC", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise GradingError(
            f"{path}, line {line}: the text is not UTF-8, and does not say which older encoding "
            f"it is in, so names could be misread. {advice}"
        ) from error
