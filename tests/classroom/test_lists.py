"""Rosters and Moodle worksheets, as spreadsheets save them."""

import pytest

from tests.classroom.helpers import write
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.owners import Student
from tutorlib.classroom.intake.roster import Person, match, read_roster
from tutorlib.classroom.intake.worksheet import Worksheet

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
    "with accents apart": lambda text: text.replace("ë", "e\u0308").encode(),
}


@pytest.fixture
def saved(tmp_path):
    return lambda data: write(tmp_path, {"list.csv": data}) / "list.csv"


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_roster_reads_the_same(saved, how):
    assert read_roster(saved(SAVED_AS[how](ROSTER))) == [
        Person("Zoë Sample", ("zoe@example.org",)),
        Person("张伟", ("wei@example.org",)),
    ]


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_worksheet_reads_the_same(saved, how):
    worksheet = Worksheet(saved(SAVED_AS[how](WORKSHEET)))
    zoe, wei = worksheet.people()
    assert (zoe.name, zoe.id, wei.name, wei.id) == ("Zoë Sample", "7", "张伟", "8")
    assert [row[3].strip() for row in worksheet.filled({zoe: 0.75})] == ["Grade", "15.00", "3.00"]


def test_a_worksheet_in_another_language(saved):
    text = (
        "ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Geändert\n"
        'Teilnehmer/in7,Zoë Sample,123,Abgegeben,,"10,00",-\n'
    )
    worksheet = Worksheet(saved(text))
    [zoe] = worksheet.people()
    assert (zoe.name, zoe.id) == ("Zoë Sample", "7")
    assert list(worksheet.filled({zoe: 0.25}))[1][2:6] == ["123", "Abgegeben", "2,50", "10,00"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ada\nbob\n", ["ada", "bob"]),
        ('"Sample, Ada"\n"Sample, Bob"\n', ["Sample, Ada", "Sample, Bob"]),
        ("Last name,First name\nSample,Ada\n", ["Ada Sample"]),
        ("username\nada\nada\n", ["ada"]),
        ('Student,ID,Section\n  Points Possible,,\n"Sample, Ada",5,A\n', ["Sample, Ada"]),
    ],
)
def test_kinds_of_roster(saved, text, names):
    assert [person.name for person in read_roster(saved(text))] == names


@pytest.mark.parametrize(
    ("read", "data", "cause"),
    [
        (read_roster, "name\nZoë\n".encode("cp1252"), "line 2: the text is not UTF-8"),
        (read_roster, "name\n张伟\n".encode("gbk"), "not UTF-8"),
        (read_roster, b"PK\3\4", "workbook"),
        (read_roster, b"", "lists no students"),
        (read_roster, b"ada,1\nbob,2\n", "no heading row"),
        (Worksheet, ROSTER, "not a Moodle grading worksheet"),
        (Worksheet, WORKSHEET.replace("20.00", "Pass or fail"), "grades in points"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(saved, read, data, cause):
    with pytest.raises(GradingError, match=cause):
        read(saved(data))


def test_matching_never_guesses_between_two_people():
    ada = Person("Ada Sample", ("as12@example.org",))
    people = [ada, Person("Li Wei", ("lw1",)), Person("Li Wei", ("lw2",))]
    students = [*map(Student, ["sample_ada", "AS12", "Li Wei", "lw2", "nobody"])]
    pairs = {student.name: person for student, person in match(students, people).items()}
    assert pairs == {"sample_ada": ada, "AS12": ada, "lw2": people[2]}


def test_a_name_as_written_or_with_its_id_tells_people_apart():
    people = [Person("Li Wei", ("701",)), Person("Wei Li", ("702",))]
    students = [*map(Student, ["Li Wei", "702_Wei Li", "li_wei"])]
    assert match(students, people) == dict(zip(students, people, strict=False))


def test_two_accounts_are_never_merged_into_one_person():
    students = [Student("Li Wei", "moodle", "7"), Student("Li Wei", "moodle", "8")]
    assert match(students, [Person("Li Wei")]) == {}
    listed = Person("Li Wei", (), "moodle", "8")
    assert match(students, [listed]) == {students[1]: listed}
