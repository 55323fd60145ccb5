import json
import re
import shutil
from pathlib import Path

import pytest
from markupsafe import escape

from tests.classroom.helpers import by_student, grade, rows, write
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.audit import audit
from tutorlib.classroom.build import build
from tutorlib.exercises.checker import Checker
from tutorlib.exercises.course import Course, CourseError
from tutorlib.exercises.drills.parts import operations, tensors
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.quizzes import bank, papers
from tutorlib.exercises.verdict import Outcome, Verdict

LESSON = "# Week 1\n\n```python\nfrom tutorlib import tf\n```\n\n{{exercise shapes}}\n"
QUIZ = 'quiz("axis", "product", questions=6, points=3)'
NAMES = ["Ana", "Ben", "Cho", "Dev", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo", "Kim"]
IDS = {name: f"s10{at:02}" for at, name in enumerate(NAMES)}


def new_course(folder, declared=QUIZ):
    exercises = f"from tutorlib.exercises import quiz\n\nshapes = {declared}\n"
    return Course(write(folder, {"01_week/lesson.md": LESSON, "01_week/exercises.py": exercises}))


def quiz_of(course):
    return Course(course.folder).lesson("01").exercises()["shapes"]


def cell(quiz, student, misses=0):
    return quiz.cell(student, ["987"] * misses + quiz.right_answers(student)[misses:])


def notebook(course, *cells):
    book = assemble(course.lesson("01"))
    at = [each.id for each in book.cells].index("answer-shapes")
    book.cells[at].source = cells[0]
    book.cells += [book.cells[at] | {"source": code, "id": "more"} for code in cells[1:]]
    return json.dumps(book)


def a_later_tutorlib(monkeypatch):
    monkeypatch.setitem(operations.FORMS, "axis", tensors.FORMS["shape"])


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("quiz") / "course")
    build(course, course.folder.parent / "release")
    return course


@pytest.fixture
def check(course, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(course.folder.parent / "release", tmp_path / "student"))

    def check(code):
        exec(code, namespace := {})
        Checker("01_week", namespace).check("shapes")
        return capsys.readouterr().out

    return check


@pytest.fixture(scope="module")
def results(course, tmp_path_factory):
    quiz, folder = quiz_of(course), tmp_path_factory.mktemp("class")
    own = {name: cell(quiz, IDS[name]) for name in NAMES}
    cells = {
        "Ana": [own["Ana"].replace('"s1000"', '" S-1000"')],
        "Ben": [re.sub(r'"([\d(\[].*)"', r"\1", cell(quiz, IDS["Ben"], misses=2))],  # no quotes
        "Cho": [own["Ana"]],
        "Dev": [own["Ana"].replace(IDS["Ana"], IDS["Dev"])],
        "Eli": [cell(quiz, "s10044")],
        "Fay": [cell(quiz, "s10055").replace("s10055", IDS["Fay"])],  # mended after answering
        "Gus": [quiz.starter_code()],
        "Hal": [cell(quiz, "<b>x</b>")],
        "Ida": [cell(quiz, "<b>x</b>")],
        "Jo": [cell(quiz, IDS["Jo"], misses=3), own["Jo"]],
        "Kim": [own["Gus"]],
    }
    write(folder, {"roster.csv": "name,id\n" + "".join(f"{n},{IDS[n]}\n" for n in NAMES)})
    files = {f"{name}/01_week.ipynb": notebook(course, *each) for name, each in cells.items()}
    with pytest.MonkeyPatch.context() as patch:
        a_later_tutorlib(patch)
        return grade(folder, files, course=Course(course.folder), roster=folder / "roster.csv")


def page(results, name):
    (path,) = (results / "feedback").glob(f"*{name}*")
    return path.read_text(encoding="utf-8")


def test_each_student_gets_credit_for_their_own_questions_and_no_copy_passes(results):
    found = {
        row["student"]: (row["score"], row["status"]) for row in rows(results / "exercises.csv")
    }
    assert found == {
        "Ana": ("3", "correct"),
        "Ben": ("2", "wrong"),
        "Eli": ("3", "correct"),
        "Gus": ("0", "not attempted"),
    } | dict.fromkeys(["Cho", "Dev", "Fay", "Hal", "Ida", "Jo", "Kim"], ("", "held"))


def test_the_instructor_is_told_why(results):
    reasons = {name: row["reason"] for name, row in by_student(results / "exercises.csv").items()}
    assert "That would earn 3 of 3" in reasons["Cho"]
    assert "By the code, 6 of 6" in reasons["Fay"]
    report = (results / "report.html").read_text(encoding="utf-8")
    assert "typed by Ana" in report
    assert "“s10044”, which is not on the roster" in report
    assert "<b>x" not in report


@pytest.fixture(scope="module")
def slips(course, tmp_path_factory):
    quiz, folder = quiz_of(course), tmp_path_factory.mktemp("slips")
    own = {name: cell(quiz, IDS[name]) for name in NAMES}
    first = {name: quiz.right_answers(IDS[name])[0] for name in NAMES}

    def starting(name, typed):
        return re.sub(r"(?m)^( +1: ).*", lambda line: line[1] + typed, own[name])

    cells = {
        "Ana": [starting("Ana", f'"{first["Ana"]}"')],  # no comma
        "Ben": [starting("Ben", f"“{first['Ben']}”，")],
        "Cho": [starting("Cho", "unsure,")],
        "Dev": [starting("Dev", '"about 3 or 4",')],
        "Eli": [starting("Eli", '"",'), f'shapes[1] = "{first["Eli"]}"'],
        "Fay": [own["Fay"], "print(shapes)"],
        "Gus": [re.sub(r"\b[A-Z]{7}\b", "", own["Gus"])],
        "Hal": [re.sub(r"\b[A-Z]{7}\b", "", cell(quiz, IDS["Hal"], misses=1))],
        "Ida": [starting("Fay", "unsure,")],
    }
    write(folder, {"roster.csv": "name,id\n" + "".join(f"{n},{IDS[n]}\n" for n in cells)})
    files = {f"{name}/01_week.ipynb": notebook(course, *each) for name, each in cells.items()}
    return grade(folder, files, course=Course(course.folder), roster=folder / "roster.csv")


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("Ana", "held", "line by line. 6 of 6"),
        ("Ben", "held", "line by line. 6 of 6"),
        ("Cho", "held", "line by line. 5 of 6"),
        ("Dev", "wrong", "5 of 6"),
        ("Eli", "held", "answers both"),
        ("Fay", "correct", "6 of 6"),
        ("Gus", "correct", "6 of 6"),
        ("Hal", "held", "By the ID, 5 of 6"),
    ],
)
def test_a_slip_in_the_answer_cell_does_not_cost_the_quiz(slips, name, status, reason):
    row = by_student(slips / "exercises.csv")[name]
    assert row["status"] == status
    assert reason in row["reason"]


def test_an_unread_answer_and_a_broken_copy_are_pointed_out(slips):
    report = (slips / "report.html").read_text(encoding="utf-8")
    assert "“about 3 or 4”" in report
    assert "typed by Fay" in report
    assert page(slips, "Gus").count("✗ Question") == 0


def test_a_check_after_a_failed_answer_cell_says_so(course):
    quiz = quiz_of(course)
    error = {"type": "NameError", "line": "shapes = {1: zero}", "message": "zero"}
    failed = Verdict(Outcome.CRASHED, "Its cell failed.", result={"error": error})
    assert "Its cell failed." in verdict_card(quiz.question(), failed, interactive=False).text


def test_feedback_shows_the_students_own_questions(course, results):
    kept = quiz_of(course).bank
    for name in ("Ana", "Ben"):
        for item in papers.paper(kept, papers.paper_code(kept, IDS[name])):
            assert escape(item["code"]) in page(results, name)
    assert page(results, "Ben").count("✗ Question") == 2
    assert "Ana" not in page(results, "Cho")


def test_a_student_is_led_from_their_id_to_handing_in(course, check):
    quiz = quiz_of(course)
    code = quiz.starter_code()
    assert "Step 1 of 3" in check(code)
    said = check(code := code.replace('"id": ""', '"id": "s1"'))
    assert "Question" not in said
    paper = re.search(r"\b[A-Z]{7}\b", said)[0]
    said = check(code := code.replace('"paper": ""', f'"paper": "{paper.lower()}"'))
    assert "Step 3 of 3" in said
    assert said.count("Question") == 6
    assert "Ready to hand in" not in check(code.replace('1: ""', '1: "(2,"'))
    assert "Ready to hand in" in check(cell(quiz, "s1"))
    assert "does not go with this ID" in check(cell(quiz, "s1").replace('"s1"', '"s2"'))
    assert "should be a dict" in check("shapes = 3")


def test_neither_the_release_nor_its_check_gives_an_answer_away(course, check):
    quiz = quiz_of(course)
    said = [check(cell(quiz, "s1", misses)) for misses in (0, 6)]
    assert len({re.sub(r"Yours:\n.*", "", each) for each in said}) == 1
    release = json.loads(Path("01_week.practice.json").read_bytes())["exercises"]["shapes"]
    assert {key for items in release["question"]["bank"] for it in items for key in it} == {
        "wording",
        "code",
        "form",
        "translations",
    }
    assert release["trials"][0]["expected"] == {}
    assert not list(Path().rglob("*.quiz.json"))


def test_students_get_different_papers(course):
    kept = quiz_of(course).bank
    drawn = {str(papers.paper(kept, papers.paper_code(kept, f"s{n}"))) for n in range(300)}
    assert len(drawn) == 300


def test_the_way_that_a_paper_is_picked_never_changes():
    kept = [[{"wording": f"{place}", "code": f"é{n}"} for n in range(40)] for place in range(3)]
    code = papers.paper_code(kept, "Ｓ-1042 李")
    assert (code, [item["code"] for item in papers.paper(kept, code)]) == (
        "RFMGXYW",
        ["é8", "é38", "é13"],
    )


def test_a_lost_file_of_questions_holds_the_marks(course, tmp_path, monkeypatch):
    files = {"Ana/01_week.ipynb": notebook(course, cell(quiz_of(course), "Ana"))}
    a_later_tutorlib(monkeypatch)
    out = grade(tmp_path, files, course=new_course(tmp_path / "course"))
    assert by_student(out / "exercises.csv")["Ana"]["status"] == "held"


def test_a_released_quiz_cannot_be_changed_by_accident(course, tmp_path):
    copy = shutil.copytree(course.folder, tmp_path / "course")
    assert quiz_of(new_course(copy, QUIZ.replace("points=3", "points=9"))).points == 9
    with pytest.raises(CourseError, match="holds 6 questions on axis, product"):
        quiz_of(new_course(copy, 'quiz("axis")'))
    (copy / "01_week/shapes.quiz.json").write_text("[", encoding="utf-8")
    with pytest.raises(CourseError, match="is damaged"):
        quiz_of(new_course(copy))


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ("quiz()", "needs its topics"),
        ('quiz("axes")', "but not 'axes'"),
        ('quiz("axis", questions=0)', "questions is a whole number"),
        ('quiz("axis", questions=999)', "to 30"),
        ('quiz("axis", self_check=True)', "no self_check"),
    ],
)
def test_a_bad_declaration_is_named(declared, cause, tmp_path):
    with pytest.raises(CourseError, match=cause):
        quiz_of(new_course(tmp_path, declared))


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_the_longest_quiz_on_any_topic_has_choices_in_every_place(topic):
    assert min(map(len, bank.draw("shapes", [topic] * 30))) >= 5


def test_the_audit_passes_over_a_quiz(course):
    assert list(audit(course)) == ["No near miss passes."]
