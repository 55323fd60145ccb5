"""Decisions reach every output, and outlast regrading."""

import shutil
import zipfile
from dataclasses import fields, replace
from datetime import timedelta

import pytest

from tests.classroom import essays
from tests.classroom.essays import CURE, DTYPE, FILES, exercise_row, graded, notebook, totals
from tests.classroom.helpers import by_student, command, rows, run
from tests.classroom.test_outputs import Page
from tutorlib.classroom.desk.server import Desk
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.grade import Grading, update
from tutorlib.classroom.lms.lateness import LatePolicy, Penalty, parse_due
from tutorlib.classroom.marker import Marker
from tutorlib.classroom.options import ClassOptions
from tutorlib.classroom.recipe import read_recipe, write_recipe
from tutorlib.classroom.sandbox.limits import Limits


def mark(student, exercise="", lesson="01_means", **settings):
    about = {"student": student, "lesson": lesson, "exercise": exercise}
    lines = [f"{name} = {value!r}" for name, value in (about | settings).items() if value != ""]
    return "\n".join(["[[mark]]", *lines])


DECISIONS = [
    '[[owner]]\nfile = "Li Wei.ipynb"\nstudents = ["Li Wei (106)"]',
    '[[rubric]]\nlesson = "01_means"\nexercise = "why_cast"\ntext = "Is vague"\npoints = -0.5',
    mark("Ada Sample", "why_cast", rubric=[DTYPE, "Is vague"], comment="Name the <dtype>."),
    mark("102", "why_cast", rubric=[DTYPE, CURE]),
    mark("104", "why_cast", score=3),
    mark("104", "row_means", score=1.5),
    mark("109", lesson="", score=4, comment="Marked from the PDF."),
    mark("108", score=2),
]
TOTALS = {"101": "4.5", "102": "4", "104": "5.5", "106": "1", "108": "2", "109": "4"}


def decide(out, *entries):
    with (out / "decisions.toml").open("a", encoding="utf-8") as file:
        file.write("".join(f"\n{entry}\n" for entry in entries))


def given_totals(out):
    return {key: total for key, total in totals(out).items() if total}


@pytest.fixture(scope="module")
def undecided(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("undecided"))


def copy_of(out, folder):
    return shutil.copytree(out.parent, folder, dirs_exist_ok=True) / "out"


@pytest.fixture(scope="module")
def decided(undecided, tmp_path_factory):
    out = copy_of(undecided, tmp_path_factory.mktemp("decided"))
    decide(out, *DECISIONS)
    done = run(command("mark", out, "--update"))
    assert "6 of 9 students have a total" in done.stdout, done.stderr
    return out


@pytest.mark.parametrize(
    ("owners", "own_marks", "expected"),
    [
        (["108"], [], {"108": "2"}),
        (["108"], [mark("108", "why_cast", score=1)], {"108": "1"}),
        (["101"], [], {}),  # who has other work
        (["108", "109"], [], {}),
        ([], [], {}),
    ],
)
def test_marks_follow_a_file_to_its_only_owner(tmp_path, owners, own_marks, expected):
    out = graded(tmp_path, {"101.ipynb": notebook(), "Untitled.ipynb": notebook("Integers.")})
    decide(out, mark("Untitled", "why_cast", score=2), *own_marks)
    update(out)
    decide(out, f'[[owner]]\nfile = "Untitled.ipynb"\nstudents = {owners}')
    update(out)
    marked = [it for it in rows(out / "exercises.csv") if it["exercise"] == "why_cast"]
    scores = {it["student"]: it["score"] for it in marked if it["score"] not in ("", "0")}
    assert scores == ({"Flo Absent": expected["108"]} if expected else {})
    shown = {it["student"] for it in Desk(out).decisions()["decisions"] if it["kind"] == "mark"}
    assert shown == {*expected} | ({"Untitled"} if own_marks or not expected else set())


def test_a_lesson_may_be_given_by_number_and_comments_stay_apart(undecided, tmp_path):
    out = copy_of(undecided, tmp_path)
    decide(
        out,
        mark("101", "why_cast", lesson="01", score=1, comment="Vague"),
        mark("101", lesson="", comment="See me"),
        mark("102", lesson="01", score=1),
        mark("102", score=2),
    )
    [twice] = update(out).outdated
    assert "decides the same thing" in twice.cause
    assert given_totals(out)["102"] == "2"
    assert exercise_row(out, "Ada Sample", "why_cast")["score"] == "1"
    assert by_student(out / "totals.csv")["Ada Sample"]["comment"].startswith("See me. ")
    assert (out / "decisions.toml").read_text(encoding="utf-8").count("lesson = '01'") == 1


def test_written_work_has_no_score_until_it_is_marked(undecided):
    assert not given_totals(undecided)
    assert exercise_row(undecided, "Ada Sample", "why_cast")["score"] == ""
    assert exercise_row(undecided, "Bo Test", "row_means")["score"] == "1"
    assert "until your instructor has marked" in Page(undecided / "feedback/Ada_Sample.html").text


def test_the_report_gives_every_case_its_cause(undecided):
    text = Page(undecided / "report.html").text
    assert "Written answers to mark: 5." in text and "Scores that are held: 1." in text
    assert "Li Wei.ipynb Li Wei fits 2 people on the roster. Li Wei (105); Li Wei (106)" in text
    everyone = text.partition("Everyone")[2]
    for cause in ("it waits for a mark", "lacks a package", "it is a PDF", "Nothing was handed in"):
        assert cause in everyone
    assert "Ada Sample and Cy Trial" in text.partition("Similar code")[2]


def test_decisions_reach_the_sheets(decided):
    assert given_totals(decided) == TOTALS
    assert sorted(row["Means"] for row in rows(decided / "canvas.csv")[1:]) == sorted(
        TOTALS.values()
    )
    lessons = by_student(decided / "grades.csv")
    assert [lessons[name]["score"] for name in ("Di Example", "Gus Paper")] == ["5.5", "4"]
    row = exercise_row(decided, "Ada Sample", "why_cast")
    assert (row["score"], row["status"]) == ("1.5", "marked") and "Is vague" in row["reason"]
    assert "Name the <dtype>." in by_student(decided / "totals.csv")["Ada Sample"]["comment"]


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ("Ada_Sample", ["4.5 of 6", essays.KEEPS, f"{DTYPE} (+2)", "(−0.5)", "Name the <dtype>."]),
        ("Bo_Test", ["partly right", "1 / 2", "a column: look at axis.", "Expected1"]),
        ("Li_Wei_106", ["Your results are right, but", "Do the working with TensorFlow's ops."]),
        ("Gus_Paper", ["4 of 6", "Your instructor set this total.", "Marked from the PDF."]),
        ("Flo_Absent", ["2 of 6", "Your instructor set this score."]),
    ],
)
def test_decisions_reach_the_feedback(decided, page, said):
    text = Page(decided / "feedback" / f"{page}.html").text
    assert [words for words in said if words not in text] == []
    assert "Try again" not in text and "**" not in text and "Cy Trial" not in text


def test_the_report_quotes_a_mistake_as_the_feedback_has_it(decided):
    assert "That is one mean a column: look at axis." in Page(decided / "report.html").text


def test_a_clue_is_on_the_feedback_page(tmp_path):
    stray = "kept = tf.ones((2, 3))\ndef row_means(marks):\n    return tf.reduce_mean(kept, axis=1)"
    out = graded(tmp_path, {"101.ipynb": notebook(row_means=stray)})
    text = Page(out / "feedback/Ada_Sample.html").text
    assert "Your function uses kept, which is not an argument" in text and "`" not in text


def test_regrading_from_nothing_gives_the_same_results(decided, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(decided / "decisions.toml", tmp_path / "out")
    out = graded(tmp_path)
    for name in ("decisions.toml", "grades.csv", "exercises.csv", "totals.csv", "report.html"):
        assert (out / name).read_bytes() == (decided / name).read_bytes()


def test_a_decision_about_changed_work_is_pointed_out(decided, tmp_path):
    before = (copy_of(decided, tmp_path) / "decisions.toml").read_bytes()
    changed = {
        "101.ipynb": notebook("Something else."),
        "102.ipynb": notebook(essays.KEEPS.lower().rstrip("."), note="Only other cells differ."),
        "104.ipynb": notebook("It is int32. Cast it to float32 first."),
        "Li Wei.ipynb": notebook("Another."),
    }
    out = graded(tmp_path, FILES | changed)
    assert given_totals(out) == {"102": "6", "104": "5.5", "108": "2", "109": "4"}
    text = Page(out / "report.html").text
    assert "Decisions that no longer fit: 3." in text
    assert "since your mark for Ada Sample on why_cast. It is set aside" in text
    assert "since your mark for Di Example on row_means. It still counts." in text
    assert "Li Wei.ipynb has changed since you said whose it is" in text
    assert (out / "decisions.toml").read_bytes() == before
    assert given_totals(graded(tmp_path)) == TOTALS


def test_a_decision_that_fits_nothing_is_pointed_out_and_not_used(undecided, tmp_path):
    out = copy_of(undecided, tmp_path)
    entries = {
        mark("Ada Smaple", score=1): 'Did you mean "Ada Sample"?',
        mark("101", lesson="02", score=1): "only 01_means",
        mark("101", "why_cats", score=1): 'Did you mean "why_cast"?',
        mark("101", "why_cast", score=30): "30 is more than the most, 3.",
        mark("102", "why_cast", rubric=["Gone"]): 'no item "Gone"',
        mark("108", "why_cast", score=1): "no notebook to mark",
        '[[owner]]\nfile = "gone.ipynb"\nstudents = []': "no such file",
        '[[owner]]\nfile = "Li Wei.ipynb"\nstudents = ["200"]': 'No student is called "200"',
    }
    decide(out, *entries)
    outdated = update(out).outdated
    for each, words in zip(outdated, entries.values(), strict=True):
        assert words in str(each) and "is not used" in str(each)
    assert not given_totals(out)


def test_a_decision_made_during_a_run_is_in_its_results(undecided, tmp_path, monkeypatch):
    out, mark_class = copy_of(undecided, tmp_path), Marker.mark_class
    monkeypatch.setattr(Marker, "mark_class", lambda it: decide(out, *DECISIONS) or mark_class(it))
    assert given_totals(graded(tmp_path)) == TOTALS


def test_an_extension_and_a_mark_reach_canvas_with_no_option_repeated(tmp_path):
    files = {"ada_LATE_7_900_a.ipynb": notebook(), "bo_LATE_8_901_a.ipynb": notebook()}
    late = ClassOptions(late=LatePolicy(penalty=Penalty(0.5)))
    out = graded(tmp_path, files, roster=None, options=late, assignment="Week 1")
    marks = [mark(name, "why_cast", score=2, comment="Good.") for name in ("ada", "bo")]
    decide(out, *marks, '[[extension]]\nstudent = "ada"\nuntil = "excused"')
    update(out)
    assert [row["Week 1"] for row in rows(out / "canvas.csv")] == ["6", "5", "2"]
    page = zipfile.ZipFile(out / "canvas-feedback.zip").read("bo_8_901_feedback.html").decode()
    assert "Good." in page and "It is late. That costs 3." in page
    shutil.rmtree(tmp_path / "in")
    with pytest.raises(GradingError, match="which has gone"):
        update(out)


def test_every_option_of_a_run_is_remembered(tmp_path):
    late = LatePolicy(dict([parse_due("01=2027-03-01")]), Penalty.parse("10%/day"), timedelta(1))
    chosen = {"roster": tmp_path, "moodle": tmp_path, "lessons": ["01"], "assignment": "A"}
    chosen |= {"attempts": "latest", "seed": "s", "limits": Limits(1, 2, 3, 4), "tensorflow": "py"}
    chosen |= {"allow_unconfined": True, "options": ClassOptions("gbk", late, True)}
    grading = Grading(tmp_path, tmp_path / "out", essays.COURSE, **chosen)
    write_recipe(tmp_path / "recipe", grading, "py")
    again = Grading(out=grading.out, **read_recipe(tmp_path / "recipe", grading.out))
    assert again.course.folder == grading.course.folder
    assert replace(again, course=grading.course) == grading
    # Only those that belong to one run, or come from the decisions, were left as they were.
    parts = (grading, grading.options, late)
    left = {it.name for part in parts for it in fields(part) if not getattr(part, it.name)}
    assert left == {"jobs", "students", "owners", "extensions"}
