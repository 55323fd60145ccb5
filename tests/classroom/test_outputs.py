"""The files that an instructor gets."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from tests.classroom.helpers import (
    BLANK,
    MISTAKEN,
    NAMES,
    Work,
    by_student,
    grade,
    rows,
    write,
    zipped,
)

SCRIPT = "<script>alert(1)</script>"
GRADEBOOK = """\
Student,ID,SIS User ID,Section,Quiz (77)
    Points Possible,,,,10
"Sample, Zoë",101,s1,Lab A,9
张伟,102,s2,Lab B,8
"Sample, Absent",103,s3,Lab A,
"Sample, Pat",104,s4,Lab A,
"""
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 7,Li Wei,Submitted,,100.00,-,
Participant 8,Li Wei,Submitted,,100.00,-,"Good,
really"
Participant 9,Absent Sample,No submission,,100.00,-,
Participant 10,Pat Sample,Submitted,55.00,100.00,-,
"""
SIX = Work(row_totals=MISTAKEN["row_totals"])


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("canvas"), {"gradebook.csv": GRADEBOOK})
    files = {
        "samplezo_101_900_01_shop.ipynb": Work(),
        "samplezo_LATE_101_950_01_shop-1.ipynb": SIX,
        "_102_901_01_shop.ipynb": SIX,
        "samplepat_104_902_essay.pdf": b"%PDF",
        "visitor_105_903_a.ipynb": Work(row_totals=MISTAKEN["row_totals"], bill=BLANK["bill"]),
    }
    return grade(folder, files, roster=folder / "gradebook.csv", assignment="Week 1")


def test_grades_csv(canvas):
    found = rows(canvas / "grades.csv")
    assert list(found[0]) == ["student", "lesson", "score", "max_score", "status", "reason"]
    assert [list(row.values())[:5] for row in found] == [
        ["Sample, Absent", "01_shop", "", "8", "missing"],
        ["Sample, Pat", "01_shop", "", "8", "unreadable"],
        ["Sample, Zoë", "01_shop", "8", "8", "graded"],
        ["visitor", "01_shop", "4", "8", "graded"],
        ["张伟", "01_shop", "6", "8", "graded"],
    ]
    assert found[2]["reason"] == "The best of 2 attempts counts: samplezo_101_900_01_shop.ipynb"


def test_exercises_csv_has_a_row_for_every_student_and_exercise(canvas):
    found = rows(canvas / "exercises.csv")
    assert [row["exercise"] for row in found] == NAMES * 5
    assert [row["score"] for row in found[-6:]] == ["1", "1", "0", "1", "1", "2"]
    assert {row["score"] for row in found[:12]} == {""}


def test_canvas_file_leaves_out_whoever_has_no_total(canvas):
    assert (canvas / "canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,Section,Week 1",
        "Points Possible,,,8",
        '"Sample, Zoë",101,Lab A,8',
        "visitor,105,,4",
        "张伟,102,Lab B,6",
    ]


def test_excel_is_told_that_the_files_are_utf_8(canvas):
    assert {path.read_bytes()[:3] for path in canvas.glob("*.csv")} == {b"\xef\xbb\xbf"}


def test_the_class_report(canvas):
    text = Page(canvas / "report.html").text
    assert "6 of 8is the median" in text
    assert "Handed in nothing Sample, Absent" in text
    assert "essay.pdf: it is a PDF" in text
    assert "does not match exactly one person on the roster" in text
    assert re.search(r"hardest first.{0,80}Row totals", text)
    assert "2row_totalsThat adds up each column." in text
    html = (canvas / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'aria-label="1 scored (\d)"', html) == ["4", "6", "8"]


def test_feedback_explains_the_mistake_and_names_no_classmate(canvas):
    text = Page(canvas / "feedback" / "张伟.html").text
    for words in ("6 of 8", "That adds up each column.", "Expected", "Yours", "axis=0"):
        assert words in text
    assert "axis=1" not in text and "Zoë" not in text


def test_pages_are_self_contained(canvas):
    report = Page(canvas / "report.html")
    pages = {canvas / unquote(link) for link in report.links if not link.startswith("#")}
    assert pages == set(canvas.glob("feedback/*")) and len(pages) == 4
    assert not any(Page(page).links for page in pages)


def test_the_moodle_worksheet_is_filled_in_and_otherwise_unchanged(tmp_path):
    files = {
        "Li Wei_7_assignsubmission_file/a.ipynb": Work(),
        "Li Wei_8_assignsubmission_file/a.ipynb": SIX,
        "Pat Sample_10_assignsubmission_file/a.ipynb": b"",
    }
    worksheet = write(tmp_path, {"worksheet.csv": WORKSHEET}) / "worksheet.csv"
    out = grade(tmp_path, files, moodle=worksheet)
    expected = rows(worksheet)
    expected[0]["Grade"], expected[1]["Grade"] = "100.00", "75.00"
    expected[0]["Feedback comments"] = "The shop: 8 of 8."
    assert rows(out / "moodle.csv") == expected
    assert {name: row["status"] for name, row in by_student(out / "grades.csv").items()} == {
        "Absent Sample": "missing",
        "Li Wei (7)": "graded",
        "Li Wei (8)": "graded",
        "Pat Sample": "unreadable",
    }


def test_the_latest_attempt_can_count_instead(tmp_path):
    files = {
        "HW_ada_attempt_2026-03-01-09-30-00_a.ipynb": Work(),
        "HW_ada_attempt_2026-03-02-08-00-00_a.ipynb": SIX,
    }
    assert (
        by_student(grade(tmp_path, files, attempts="latest") / "grades.csv")["ada"]["score"] == "6"
    )


def test_the_total_counts_the_lessons_that_were_set(tmp_path):
    untouched = Work("02", restocked="restocked = ...")
    files = {
        "ada.zip": zipped({"01.ipynb": Work(), "02.ipynb": untouched}),
        "bob.zip": zipped({"01.ipynb": SIX, "02.ipynb": untouched}),
        "keen.zip": zipped({"01.ipynb": SIX, "02.ipynb": Work("02")}),
    }

    def totals(**options):
        found = rows(grade(tmp_path, files, assignment="Total", **options) / "canvas.csv")
        return [row["Total"] for row in found]

    assert totals() == ["8", "8", "6", "6"]
    assert [row["lesson"][:2] for row in rows(tmp_path / "out/grades.csv")] == ["01"] * 3 + ["02"]
    assert totals(lessons=["01", "02_stock"]) == ["10", "8", "6", "8"]


def test_what_students_write_stays_text(tmp_path):
    names = ["=SUM(A1)", "+1", "@a", "-a", "a;=1+1", 'Sample, "Q"', "<img src=x>", "CON", "con"]
    answers = {
        "doubled": f"def doubled(prices):\n    print({SCRIPT!r})\n    raise KeyError({SCRIPT!r})",
        "row_totals": f"def row_totals(prices):\n    return {SCRIPT!r}",
        "bill": "def bill(prices):\n    raise type('=1+1', (Exception,), {})('\\ud800')",
        "which_axis": "which_axis = '=SUM(1, 2)'",
    }
    files = {f"{name}/<script>.ipynb": Work(**answers) for name in names}
    out = grade(tmp_path, files, assignment="=<script>")
    assert set(by_student(out / "grades.csv")) == {
        *("'" + name for name in names[:4]),
        "a;'=1+1",
        *names[5:],
    }
    for path in out.glob("*.csv"):
        cells = [cell for row in rows(path) for cell in (*row, *row.values())]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    pages = list(out.glob("feedback/*"))
    assert len({page.name.casefold() for page in pages}) == len(names)
    assert all(SCRIPT in Page(page).text for page in pages)
    assert not any({"script", "img"} & Page(page).tags for page in [*pages, out / "report.html"])
