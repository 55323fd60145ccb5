"""Rosters and Moodle worksheets, as spreadsheets save them."""

import io

import openpyxl
import pytest

from tests.classroom.helpers import write
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.roster import Person
from tutorlib.classroom.options import ClassOptions


def read_roster(path, **options):
    return ClassLists(path, None, ClassOptions(**options)).people


def read_worksheet(path):
    return ClassLists(None, path, ClassOptions()).worksheet


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


ROSTER = "Name,Email\nZoë Sample,zoe@example.org\n张伟,wei@example.org\n"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 7,Zoë Sample,Submitted,,20.00,-\n"
    "Participant 8,张伟,No submission,3.00,20.00,-\n"
)
SAVED_AS = {
    "plain": str.encode,
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "on Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "on an old Mac": lambda text: text.replace("\n", "\r").encode(),
    "with semicolons": lambda text: text.replace(",", ";").encode(),
    "with a separator line": lambda text: ("sep=;\n" + text.replace(",", ";")).encode(),
    "as Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "under a title": lambda text: f"Spring term,\n,\n{text},\n\n".encode(),
    "with spaces": lambda text: text.replace(",", " , ").encode(),
    "as a workbook": lambda text: workbook([line.split(",") for line in text.splitlines()]),
    "on Chinese Windows": lambda text: text.encode("gb18030"),
    "with accents apart": lambda text: text.replace("ë", "e\u0308").encode(),
}


@pytest.fixture
def saved(tmp_path):
    return lambda data: write(tmp_path, {"list.csv": data}) / "list.csv"


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_roster_reads_the_same(saved, how):
    assert read_roster(saved(SAVED_AS[how](ROSTER))) == [
        Person("Zoë Sample", logins=("zoe@example.org",)),
        Person("张伟", logins=("wei@example.org",)),
    ]


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_worksheet_reads_the_same(saved, how):
    worksheet = read_worksheet(saved(SAVED_AS[how](WORKSHEET)))
    assert worksheet.people == [Person("Zoë Sample", moodle="7"), Person("张伟", moodle="8")]
    assert [row[worksheet.grade].strip() for row in worksheet.rows] == ["", "3.00"]


@pytest.mark.parametrize(
    ("encoding", "used", "text"),
    [
        ("cp1252", "cp1252", "Vorname;Name\nJürgen;Müller\nZoë;Lefèvre\nJosé;Núñez\n"),
        ("gbk", "gb18030", "序号,学号,姓名\n1,2027001,张伟\n2,2027002,王小芳\n"),
        ("big5", "big5", "學號,姓名\n2027001,陳雅婷\n2027002,許志豪\n"),
    ],
)
def test_excels_plain_csv(saved, encoding, used, text):
    expected = read_roster(saved(text))
    lists = ClassLists(saved(text.encode(encoding)), None, ClassOptions())
    assert lists.people == expected and lists.encodings["list.csv"].startswith(used)


def test_plain_ascii_is_not_taken_for_an_old_code_page(saved):
    lists = ClassLists(saved(b"name,id\nAda Sample,701\n"), None, ClassOptions())
    assert (lists.encodings, lists.notices) == ({"list.csv": "utf-8"}, [])


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_a_named_code_page_leaves_unicode_alone(saved, encoding):
    path = saved("name\nИван Петров\n".encode(encoding))
    assert read_roster(path, encoding="cp1251") == [Person("Иван Петров")]


def test_a_workbook_with_a_sheet_for_each_section(saved):
    head = ["学号", "姓名"]
    data = workbook([["名单"], head, [2027001, "张伟"]], [head, [2027002.0, "王芳"]], [["notes"]])
    assert read_roster(saved(data)) == [Person("张伟", ("2027001",)), Person("王芳", ("2027002",))]


@pytest.mark.parametrize("number", ["2027001.0", '"2,027,001"', "２０２７００１", "'2027001"])
def test_a_number_as_a_spreadsheet_shows_it(saved, number):
    assert read_roster(saved(f"name,id\n-,-\nAda,{number}\n")) == [Person("Ada", ("2027001",))]


def test_keys_do_not_depend_on_the_order_of_rows(saved):
    rows = ["Li Wei,7,,A", "Li Wei,,lw,A", "Li Wei,,,B", "Ada Sample,,,A"]

    def keys(rows):
        path = saved("\n".join(["name,id,username,section", *rows]))
        return ClassLists(path, None, ClassOptions()).keys

    assert keys(rows) == keys(rows[::-1])
    assert list(keys(rows).values()) == ["7", "lw", "Li Wei (B)", "Ada Sample"]


def test_a_roster_and_a_worksheet_are_joined_only_where_it_is_clear(tmp_path):
    sheet = "Identifier,Full name,Email,Grade,Maximum Grade\n" + "".join(
        f"Participant {number},{name},{address},,10\n"
        for number, name, address in [(1, "Li Wei", "b@x.org"), (2, "Bo Test", ""), (3, "Cy", "")]
    )
    roster = "name,username\nLi Wei,a\nLi Wei,b\nTest Bo,c\nCy,d\nCy,e\n"
    write(tmp_path, {"roster.csv": roster, "sheet.csv": sheet})
    lists = ClassLists(tmp_path / "roster.csv", tmp_path / "sheet.csv", ClassOptions())
    numbers = {key: person.moodle for person, key in lists.keys.items()}
    assert numbers == {"a": "", "b": "1", "c": "2", "d": "", "e": "", "Cy (3)": "3"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ada\nbob\n", ["ada", "bob"]),
        ('"Sample, Ada"\n"Sample, Bob"\n', ["Sample, Ada", "Sample, Bob"]),
        ("Last name,First name\nSample,Ada\n", ["Ada Sample"]),
        ("username\nada\nada\n", ["ada"]),
        ("Li Wei\nLi Wei\n", ["Li Wei", "Li Wei"]),
        ("姓,名\n张,伟\n", ["张伟"]),
        ("Vorname;Name\nAda;Sample\n", ["Ada Sample"]),
        ('Student,ID,Section\n  Points Possible,,\n"Sample, Ada",5,A\n', ["Sample, Ada"]),
    ],
)
def test_kinds_of_roster(saved, text, names):
    assert [person.name for person in read_roster(saved(text))] == names


@pytest.mark.parametrize(
    ("read", "data", "cause"),
    [
        (read_roster, "name,id\nAda,2.027E+11\n", "rounded the student number"),
        (read_roster, b"\xd0\xcf\x11\xe0", "old or a locked"),
        (read_roster, b"PK\3\4", "workbook"),
        (read_roster, b"", "lists no students"),
        (read_roster, b"ada,1\nbob,2\n", "no heading row"),
        (read_worksheet, ROSTER, "not a Moodle grading worksheet"),
        (read_worksheet, WORKSHEET.replace("20.00", "Pass or fail"), "grades in points"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(saved, read, data, cause):
    with pytest.raises(GradingError, match=cause):
        read(saved(data))
