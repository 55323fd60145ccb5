"""Read a table as a spreadsheet saves it: a CSV file or an .xlsx workbook."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.decoding import SHEETS, likeliest_encoding

SIZE_LIMIT = 50 * 2**20
COLUMN_LIMIT = 1_000
Table = list[list[str]]


class TableFile:
    def __init__(self, path: Path, encoding: str = "") -> None:
        self.path = path
        if not path.is_file():
            raise GradingError(f"There is no file at {path}.")
        self._check_size(path.stat().st_size)
        data = path.read_bytes()
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise GradingError(
                f"{path} is an old or a locked Excel workbook. Save it as .xlsx or as CSV, "
                "with no password."
            )
        self.encoding = ""  # a workbook has none
        self._sheets: list[Table] = []
        if data.startswith(b"PK\3\4"):
            self._sheets = self._workbook(data)
        else:
            self._text = self._decoded(data, encoding)

    def readings(self, verbatim: bool = False) -> Iterator[Table]:
        """The rows of each sheet, or by each separator, likeliest first. Blank rows are left out.

        The caller knows what its header looks like, so it is the one to pick a reading.
        """
        for rows in self._sheets or self._separated(verbatim):
            yield [row for row in rows if "".join(row).strip() and not row[0].startswith("sep=")]

    @property
    def is_workbook(self) -> bool:
        return bool(self._sheets)

    def _separated(self, verbatim: bool) -> Iterator[Iterator[list[str]]]:
        csv.field_size_limit(SIZE_LIMIT)  # a Moodle worksheet holds whole essays
        for separator in sorted(",;\t|", key=self._text.count, reverse=True):
            lines = io.StringIO(self._text, newline="")
            yield csv.reader(lines, delimiter=separator, skipinitialspace=not verbatim)

    def _decoded(self, data: bytes, encoding: str) -> str:
        self.encoding = likeliest_encoding(data, SHEETS, encoding)
        try:
            return data.decode(self.encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise GradingError(
                f"{self.path} is not text in {self.encoding}. "
                'Name its encoding with --encoding, or save it as .xlsx or "CSV UTF-8".'
            ) from error

    def _workbook(self, data: bytes) -> list[Table]:
        import openpyxl

        try:
            self._check_size(sum(e.file_size for e in zipfile.ZipFile(io.BytesIO(data)).infolist()))
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not needed
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                return [_rows(sheet) for sheet in sheets] or [[]]
        except GradingError:
            raise
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise GradingError(
                f"{self.path} is not an .xlsx workbook that can be read ({error}). "
                "Save it again as .xlsx or as CSV."
            ) from error

    def _check_size(self, size: int) -> None:
        if size > SIZE_LIMIT:
            raise GradingError(f"{self.path} is past the limit of {SIZE_LIMIT // 2**20} MB.")


def plain(text: str) -> str:
    """Letters and digits alone, in one case and form, for comparing headings."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def tidy(cell: str) -> str:
    """One space between words, and no ".0" from a spreadsheet that took an id for a number."""
    words = unicodedata.normalize("NFC", cell).replace("\0", "").split()
    return re.sub(r"^(\d+)\.00?$", r"\1", " ".join(words))


def _rows(sheet: Any) -> Table:
    sheet.reset_dimensions()  # some programs record the wrong size
    return [[_shown(cell) for cell in row[:COLUMN_LIMIT]] for row in sheet.iter_rows()]


def _shown(cell: Any) -> str:
    """A number formatted as 000000 keeps its leading zeros."""
    if isinstance(cell.value, int) and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else str(cell.value)
