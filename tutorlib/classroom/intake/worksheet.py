"""Moodle's offline grading worksheet, whose headings come in the site's language."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.intake.table import Table, plain, readings

IDENTIFIER = re.compile(r"\s*[^\d,;\t|]*[^\d\s,;|]\s*(\d+)\s*")  # "Participant 12", "参与者12"
NUMBER = re.compile(r"\s*\d+([.,]\d+)?\s*")
GRADE = re.compile(rf"{NUMBER.pattern}|\s*")
NO_ROWS = "it needs Identifier, Full name, Grade and Maximum Grade, then a row for each student"


class Worksheet:
    def __init__(self, path: Path) -> None:
        faults = []
        for table in readings(path):
            if not (fault := self._find_columns(table)):
                return
            faults.append(fault)
        raise GradingError(
            f"{path} is not a Moodle grading worksheet with grades in points: "
            f"{next((fault for fault in faults if fault != NO_ROWS), NO_ROWS)}."
        )

    def people(self) -> list[Person]:
        return [self._person(row) for row in self.rows]

    def filled(self, shares: Mapping[Person, float]) -> Iterator[list[str]]:
        """The same rows, with each share (0 to 1) of the maximum written in as the grade."""
        yield self.header
        for row in self.rows:
            row = row.copy()
            if (share := shares.get(self._person(row))) is not None:
                maximum = row[self.maximum]
                grade = f"{share * float(maximum.replace(',', '.')):.2f}"
                row[self.grade] = grade.replace(".", ",") if "," in maximum else grade
            yield row

    def _person(self, row: list[str]) -> Person:
        number = re.findall(r"\d+", row[self.identifier])[-1]
        anonymous = self.headings[self.name] == "status"
        name = " ".join(row[self.identifier if anonymous else self.name].split())
        addresses = tuple(cell.strip() for cell in row if re.fullmatch(r"\s*\S+@\S+\s*", cell))
        return Person(name, addresses, "moodle", number)

    def _find_columns(self, table: Table) -> str:
        """Return what is wrong with the table, or "" if nothing is."""
        start = next((at for at, row in enumerate(table) if len(list(filter(None, row))) >= 4), 0)
        if len(table) < start + 2 or len(table[start]) < 4:
            return NO_ROWS
        self.header = [heading.strip() for heading in table[start]]
        width = len(self.header)
        self.rows = [row + [""] * (width - len(row)) for row in table[start + 1 :]]
        self.headings = [plain(heading) for heading in self.header]
        columns = list(zip(*self.rows, strict=False))[:width]

        def where(heading: str, otherwise: int) -> int:
            return self.headings.index(heading) if heading in self.headings else otherwise

        # In any language the identifier comes first and the name second, and the grade stands
        # just before the last column that holds one number all the way down.
        constant = [
            at
            for at, cells in enumerate(columns)
            if NUMBER.fullmatch(cells[0]) and len({*cells}) == 1
        ]
        self.identifier = where(
            "identifier", next((at for at in range(width) if self.header[at]), 0)
        )
        self.name = where("fullname", self.identifier + 1)
        self.maximum = where("maximumgrade", max(constant, default=-1))
        self.grade = where("grade", self.maximum - 1)
        if self.grade < 0 or self.maximum < 0 or self.name >= width:
            return "no column holds a maximum grade"
        for at, pattern in (
            (self.identifier, IDENTIFIER),
            (self.maximum, NUMBER),
            (self.grade, GRADE),
        ):
            for number, cell in enumerate(columns[at], 1):
                if not pattern.fullmatch(cell):
                    return f"student {number} has {cell[:40]!r} under {self.header[at]!r}"
        return ""
