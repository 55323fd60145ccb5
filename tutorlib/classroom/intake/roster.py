"""Who is in the class."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.table import Table, TableFile, plain, tidy

HEADINGS = {
    "name": "student name fullname studentname 姓名 学生姓名 學生姓名 名字 氏名 vollständigername "
    "nomcomplet nombrecompleto nomecompleto nom nombre nome naam estudiante alumno aluno étudiant",
    "first": "firstname first givenname forename 名 vorname prénom voornaam",
    "last": "lastname last surname familyname 姓 姓氏 nachname nomdefamille apellido apellidos "
    "cognome sobrenome achternaam",
    "number": "id studentid userid idnumber studentnumber studentno number sisuserid orgdefinedid "
    "学号 學號 学生学号 学籍番号 matrikelnummer matrícula matricola numéroétudiant",
    "login": "username login loginid sisloginid netid 用户名 账号 帳號 benutzername "
    "nombredeusuario usuario nomdutilisateur nomeutente nomedeusuário gebruikersnaam ユーザー名 "
    "correoelectrónico direccióndecorreo adressedecourriel メールアドレス "
    "email emailaddress mail 邮箱 电子邮件 电子邮件地址 電子郵件 emailadresse courriel correo",
    "section": "section sections class 班级 班級 教学班 sección klasse classe turma クラス",
    "team": "team teamname group groupname 小组 小組 组别 組別 分组 组号 队名 gruppe groupe équipe "
    "grupo equipo gruppo groep",
}
ROLES = {heading: role for role, headings in HEADINGS.items() for heading in headings.split()}
IDENTIFYING = {"name", "first", "last", "number", "login"}
CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent"}  # rows that are not people
NO_NUMBER = {"na", "nan", "none", "null"}
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    name: str
    numbers: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()  # usernames and addresses
    section: str = ""
    team: str = ""
    canvas: str = ""  # their user id there
    moodle: str = ""  # their participant number in the worksheet's assignment
    twin: int = 0  # tells apart rows that hold nothing but the same name


class Roster:
    """A table with headings (an LMS's gradebook will do), or one name a line."""

    def __init__(self, file: TableFile) -> None:
        self.path = file.path
        self.header: list[str] = []
        self.rows: dict[Person, list[str]] = {}
        self.points_row: list[str] = []  # in a Canvas gradebook, each assignment's points
        tables = [table for table in file.readings() if table]
        headed = [found for table in tables if (found := _under_headings(table))]
        if not file.is_workbook:  # its readings are all of the same rows
            headed = sorted(headed, key=lambda table: -_known(table[0]))[:1]
        # A workbook may have a sheet for each section.
        for header, *rows in (table for table in headed if table[0] == headed[0][0]):
            self._read(header, rows)
        if tables and not headed:
            self._read(["name"], self._one_a_line(tables[:1] if file.is_workbook else tables))
        if not self.rows:
            raise GradingError(f"{self.path} lists no students.")

    @property
    def people(self) -> list[Person]:
        return list(self.rows)

    @property
    def is_canvas(self) -> bool:
        start = [plain(heading) for heading in self.header if heading.strip()]
        has_id = start[:2] == ["student", "id"] or start[:3] == ["lastname", "firstname", "id"]
        return has_id and "section" in start

    @property
    def unknown_columns(self) -> list[int]:
        """Those that hold something and were not understood. A gradebook's are assignments."""
        headings = [plain(heading) for heading in self.header]
        if self.is_canvas or "endoflineindicator" in headings:
            return []
        return [
            at
            for at, heading in enumerate(headings)
            if heading not in ROLES and any(row[at].strip() for row in self.rows.values())
        ]

    def _one_a_line(self, tables: list[Table]) -> Table:
        if any(sum(bool(cell.strip()) for cell in row) > 1 for table in tables for row in table):
            raise GradingError(
                f"{self.path} has no heading row that says where the students are. Head a column "
                "with one of: student, name, first name and last name, id, username, email."
            )
        return [["".join(row)] for row in tables[0]]

    def _read(self, header: list[str], rows: Table) -> None:
        self.header = header
        headings, canvas = [plain(heading) for heading in header], self.is_canvas
        seen = {(person.name, person.numbers, person.logins, person.canvas) for person in self.rows}
        for row in rows:
            row = row + [""] * (len(header) - len(row))
            person = self._person(headings, row, canvas)
            if canvas and plain("".join(row[:2])) == "pointspossible":
                self.points_row = row
            if not person or [plain(cell) for cell in row] == headings:
                continue
            identity = (person.name, person.numbers, person.logins, person.canvas)
            if identity in seen and any(identity[1:]):  # listed once for each section
                continue
            seen.add(identity)
            while person in self.rows:
                person = replace(person, twin=person.twin + 1)
            self.rows[person] = row

    def _person(self, headings: list[str], row: list[str], canvas: bool) -> Person | None:
        cells = defaultdict(list)
        for heading, cell in zip(headings, map(tidy, row), strict=False):
            role = "canvas" if canvas and heading == "id" else ROLES.get(heading)
            if plain(cell) and not (role == "number" and plain(cell) in NO_NUMBER):
                cells[role].append(identifier(cell) if role in ("number", "login") else cell)
        if rounded := next(filter(ROUNDED.fullmatch, cells["number"]), None):
            raise GradingError(
                f"{self.path}: a spreadsheet has rounded the student number {rounded}. "
                "Use the original file, or format that column as text and enter it again."
            )
        names = [_name(cells), *cells["number"], *cells["login"]]
        name = next(filter(None, names), "")
        if not name or (canvas and plain(name) in CANVAS_EXTRAS):
            return None
        firsts = {role: "".join(cells[role][:1]) for role in ("section", "team", "canvas")}
        numbers, logins = (tuple(dict.fromkeys(cells[role])) for role in ("number", "login"))
        return Person(name, numbers, logins, twin=0, **firsts)


def identifier(cell: str) -> str:
    """Brightspace puts # before one. A spreadsheet may add ', or group its digits."""
    cell = unicodedata.normalize("NFKC", cell).lstrip("#'")
    return plain(cell) if re.fullmatch(r"\d{1,3}([ ,.]\d{3})+", cell) else cell


def _name(cells: dict) -> str:
    whole, first, last = (" ".join(cells[role][:1]) for role in ("name", "first", "last"))
    if whole and bool(first) != bool(last) and (first or last) not in whole:
        first, last = (first, whole) if first else (whole, last)  # "Vorname" beside "Name"
    elif whole:
        return whole
    if re.fullmatch(r"[\u3400-\u9fff\uac00-\ud7af]+", first + last):
        return last + first
    return f"{first} {last}".strip()


def _known(row: list[str]) -> int:
    roles = [ROLES[heading] for heading in map(plain, row) if heading in ROLES]
    return len(roles) if IDENTIFYING.intersection(roles) else 0


def _under_headings(table: Table) -> Table:
    """The table from its heading row on, without any title above it."""
    start = max(range(len(table[:20])), key=lambda position: _known(table[position]))
    return table[start:] if _known(table[start]) else []
