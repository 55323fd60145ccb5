"""Moodle's offline grading worksheet, whose headings come in the site's language."""

import re
from datetime import timedelta

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.roster import ROLES, Person
from tutorlib.classroom.intake.table import Table, TableFile, plain, tidy
from tutorlib.classroom.lms.lateness import Timing
from tutorlib.classroom.sayable import sayable
from tutorlib.language import phrase

IDENTIFIER = re.compile(r"\s*([^\d,;\t|]*[^\d\s,;|])\s*(\d+)\s*")  # "Participant 12", "参与者12"
NUMBER = re.compile(r"\s*\d+([.,]\d+)?\s*")
GRADE = re.compile(rf"{NUMBER.pattern}|\s*")
DATE = re.compile(r"(?=.{8,70}$).*\d{4}.*\d[:.h]\d\d.*")
STATUS = {"status", "statut", "estado", "stato", "状态", "狀態", "状態", "ステータス", "статус"}
DRAFT = re.compile(
    "draft|entwurf|brouillon|borrador|rascunho|bozza|concept|草稿|下書き|черновик", re.IGNORECASE
)
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
NO_ROWS = "it needs Identifier, Full name, Grade and Maximum Grade, then a row for each student"


class Worksheet:
    def __init__(self, file: TableFile) -> None:
        faults = []
        for table in file.readings(verbatim=True):
            if not (fault := self._find_columns(table)):
                break
            faults.append(fault)
        else:
            raise GradingError(
                f"{file.path} is not a Moodle grading worksheet with grades in points: "
                f"{next((fault for fault in faults if fault != NO_ROWS), NO_ROWS)}."
            )
        self._find_optional_columns()
        self.people = [self._person(row) for row in self.rows]
        self._rows = {
            person.moodle: row for person, row in zip(self.people, self.rows, strict=True)
        }
        self._flags_lateness = any(map(self._is_surely_late, self.rows))
        # What stands for everyone's name in a download made under blind marking.
        self.anonymous = tidy(re.sub(r"\d", "", self.rows[0][self.identifier]))

    @property
    def instructors_columns(self) -> range:
        """The feedback columns, which end the row."""
        width = len(self.header)
        return range(width if self.comments is None else self.comments, width)

    @property
    def has_groups(self) -> bool:
        return any(person.team for person in self.people)

    def is_absent(self, number: str) -> bool:
        return self._is_undated(self._rows[number])

    def draft_status(self, number: str) -> str:
        """Moodle's words, if the participant uploaded work and did not submit it."""
        status = tidy(self._cell(self._rows[number], self.status))
        return status if DRAFT.match(status) else ""

    def _is_undated(self, row: list[str]) -> bool:
        return self._cell(row, self.submitted).strip() == "-"

    def timing(self, number: str) -> Timing:
        """Moodle's own view of a participant's lateness, which allows for its extensions."""
        row = self._rows[number]
        late, extended = self._status_notes(row)
        written = tidy(self._cell(row, self.submitted))
        counts = re.findall(rf"(\d+) ({'|'.join(SECONDS)})s?\b", late) * late.endswith(" late")
        late_by = timedelta(seconds=sum(int(count) * SECONDS[unit] for count, unit in counts))
        # Where it calls nobody late, the assignment may have no due date in Moodle.
        is_late = bool(late) if self._flags_lateness or extended else None
        written = written if DATE.fullmatch(written) else ""
        if late and not self._is_surely_late(row):
            doubt = sayable(phrase('Moodle says "{status}", and gives no date.'), status=late)
            return Timing(is_late=True, doubt=doubt)
        return Timing(written, is_late, late_by or None)

    def _is_surely_late(self, row: list[str]) -> bool:
        """With no date beside it, a span in another language may be how long work is overdue."""
        late = self._status_notes(row)[0]
        return late.endswith(" late") or bool(late and not self._is_undated(row))

    def _status_notes(self, row: list[str]) -> tuple[str, bool]:
        """In any language: "Submitted - 2 days 3 hours late - Extension granted until DATE"."""
        notes = [note.strip() for note in re.split(" [-–] ", self._cell(row, self.status))[1:]]
        spans = [note for note in notes if re.search(r"\d", note) and not DATE.fullmatch(note)]
        late = next((span for span in spans if "overdue" not in span), "")
        return late, any(map(DATE.fullmatch, notes))

    def _person(self, row: list[str]) -> Person:
        number = re.findall(r"\d+", row[self.identifier])[-1]
        name = tidy(self._cell(row, self.name)) or tidy(row[self.identifier])
        details = [
            (ROLES.get(self.headings[at]), tidy(row[at]))
            for at in range(len(self.header))
            if row[at].strip() and at != self.identifier
            if at < self.grade or self.headings[at] in ROLES
        ]
        numbers = tuple(cell for role, cell in details if role == "number")
        logins = tuple(
            cell for role, cell in details if role == "login" or re.fullmatch(r"\S+@\S+", cell)
        )
        return Person(name, numbers, logins, team=tidy(self._cell(row, self.team)), moodle=number)

    @staticmethod
    def _cell(row: list[str], column: int | None) -> str:
        return "" if column is None else row[column]

    def _where(self, *headings: str) -> int | None:
        return next((at for at, heading in enumerate(self.headings) if heading in headings), None)

    def _find_columns(self, table: Table) -> str:
        """Return what is wrong with the table, or "" if nothing is."""
        start = next((at for at, row in enumerate(table) if len(list(filter(None, row))) >= 4), 0)
        if len(table) < start + 2 or len(table[start]) < 4:
            return NO_ROWS
        self.header = [heading.strip() for heading in table[start]]
        width = len(self.header)
        self.rows = [row + [""] * (width - len(row)) for row in table[start + 1 :]]
        self.headings = [plain(heading) for heading in self.header]
        self.columns = list(zip(*self.rows, strict=False))[:width]

        def where(heading: str, otherwise: int) -> int:
            return self.headings.index(heading) if heading in self.headings else otherwise

        # In any language the identifier comes first, and the grade stands just before the last
        # column that holds one number all the way down.
        constant = [
            at
            for at, cells in enumerate(self.columns)
            if NUMBER.fullmatch(cells[0]) and len({*cells}) == 1
        ]
        self.identifier = where(
            "identifier", next((at for at in range(width) if self.header[at]), 0)
        )
        self.maximum = where("maximumgrade", max(constant, default=-1))
        self.grade = where("grade", self.maximum - 1)
        if self.grade < 0 or self.maximum < 0:
            return "no column holds a maximum grade"
        for at, pattern in (
            (self.identifier, IDENTIFIER),
            (self.maximum, NUMBER),
            (self.grade, GRADE),
        ):
            for number, cell in enumerate(self.columns[at], 1):
                if not pattern.fullmatch(cell):
                    return f"student {number} has {cell[:40]!r} under {self.header[at]!r}"
        return ""

    def _find_optional_columns(self) -> None:
        """Moodle's order is name, status, group, grade, maximum, two dates, then the comments."""
        self.status = self._where(*STATUS)
        self.name = self._where("fullname")
        if self.name is None and self.identifier + 1 not in (self.status, len(self.header)):
            self.name = self.identifier + 1
        self.team = self._where(*(heading for heading, role in ROLES.items() if role == "team"))
        if self.team is None and self.status == self.grade - 2 and self._where("grade") is None:
            self.team = self.grade - 1
        dates = [
            at
            for at, cells in enumerate(self.columns)
            if at > self.maximum
            and all(cell.strip() == "-" or DATE.fullmatch(cell.strip()) for cell in cells)
        ]
        self.submitted = self._where("lastmodifiedsubmission")
        self.comments = self._where("feedbackcomments")
        if self._where("maximumgrade") is None and len(dates) > 1:
            self.submitted = dates[0]
            self.comments = dates[1] + 1 if dates[1] + 1 < len(self.header) else None
