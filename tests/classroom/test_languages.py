"""A class that works in two languages, and an assignment that is written in Chinese."""

import html
import json
import re
import shutil
from datetime import datetime

import pytest

from tests.classroom.helpers import by_student, grade, rows, write
from tests.language.english import english_in
from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.catalogues import catalogue_files
from tutorlib.classroom.desk.groups import grouped
from tutorlib.classroom.grade import Grading, update
from tutorlib.classroom.intake.notebook import read_notebook
from tutorlib.classroom.lms.lateness import LatePolicy, Penalty
from tutorlib.classroom.marks import Mark, Marked
from tutorlib.classroom.options import ClassOptions
from tutorlib.classroom.releases import release_folder
from tutorlib.classroom.reports.pages import _quoting
from tutorlib.classroom.sample import sample_class
from tutorlib.classroom.scaffold import new_course
from tutorlib.classroom.written import Writing
from tutorlib.exercises.course import Course, CourseError
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.verdict import Outcome, Verdict
from tutorlib.language import speaking, spoken

MORE = '''
from tutorlib.exercises import quiz


def tried_once(answer):
    assert answer() == 7, "That is not a week."
    return True


@exercise(title="A week", observe=tried_once)
def week():
    """Return the days in a week."""
    return 7


why = written("Say why it is so.", title="The reason", rubric={"Names the axis": 1})
shapes = quiz("axis", questions=2, title="The quiz")
'''
SLOTS = "\n{{exercise week}}\n\n{{exercise why}}\n\nThat was the hard one.\n\n{{exercise shapes}}\n"
CHINESE = {
    "# Homework 1": "# 第一次作业",
    "That is not a week.": "这不是一周。",
    "That gives one total a day. Add along the other axis.": "这是**每天**的总和。",
    "Names the axis": "指出了轴",
}
SLIP = "def shop_totals(sales):\n    return tf.reduce_sum(sales, axis=0)"
RIGHT = SLIP.replace("0", "1")
HAND_INS = {
    "blank": {},
    "right": {"shop_totals": RIGHT, "total_shape": "total_shape = (4,)"},
    "mistaken": {"shop_totals": SLIP, "week": "def week():\n    return 6"},
    "crashing": {"shop_totals": SLIP.replace("0", "5"), "total_shape": "total_shape = (4,"},
    "full-width": {"total_shape": "total_shape = (4，)"},
    "lacking": {"shop_totals": "import helpers\nshop_totals = helpers.totals"},
    "leaving": {"shop_totals": "import os\nos._exit(3)"},
    "borrowing": {"shop_totals": [RIGHT, "shop_totals = shop_totals(tf.ones((2, 2)))"]},
    "torn": {"total_shape": ["total_shape = (4,)", 'check("total_shape")', "total_shape = (7,)"]},
    "writing": {"why": 'why = "轴 1 消失了"'},
    "quizzed": {"shapes": 'shapes = {"id": "s1", "paper": "" 1: "(3,)"}'},
}
FORMS = ("en", "zh", "changed", "changed back", "headless", "headless en")


def add_to(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    lesson = new_course(folder := tmp_path_factory.mktemp("course"))
    add_to(lesson / "exercises.py", MORE)
    add_to(lesson / "lesson.md", SLOTS)
    for file in catalogue_files(Course(folder), "zh").values():
        entries = file.updated()
        for at, entry in enumerate(entries):
            entry.msgstr = CHINESE.get(entry.msgid, f"第 {at} 句译文")
        file.path.parent.mkdir(parents=True, exist_ok=True)
        entries.save(str(file.path))
    return Course(folder)


def notebook(course, form, answers):
    """A student who `changed` has only the first cell of the new language."""
    language = "zh" if form in ("zh", "changed back", "headless") else "en"
    course = Course(course.folder, language)
    made = assemble(course.lesson("01"), course=course)
    first, cells = next(it for it in made.cells if it.cell_type == "code"), []
    if form == "changed":
        first.source = first.source.removesuffix(")") + ', language="zh")'
    elif form == "changed back":
        first.source = first.source.replace(', language="zh"', "")
        del made.metadata.tutorlib["language"]
    for cell in made.cells:
        if not (cell is first and form.startswith("headless")):
            cells.append(cell)
        # Answers go in new cells, so that the starters stay.
        typed = answers.get(cell.id.removeprefix("answer-"), [])
        for code in [typed] if isinstance(typed, str) else typed:
            cells.append({"cell_type": "code", "source": code})
    return json.dumps(made | {"cells": cells})


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    files = {
        f"{name} {form}/work.ipynb": notebook(course, form, answers)
        for name, answers in HAND_INS.items()
        for form in FORMS
    }
    files["both/a.ipynb"] = notebook(course, "en", HAND_INS["mistaken"])
    files["both/b.ipynb"] = notebook(course, "zh", HAND_INS["right"])
    files["cut/work.ipynb"] = notebook(course, "zh", {})[:-50]
    files["slow/work (late).ipynb"] = notebook(course, "zh", HAND_INS["right"])
    options = ClassOptions(late=LatePolicy({"": datetime(2027, 3, 1)}, Penalty(0.25)))
    return grade(tmp_path_factory.mktemp("class"), files, course=course, jobs=2, options=options)


def page(out, student):
    return (out / "feedback" / f"{student.replace(' ', '_')}.html").read_text("utf-8")


def prose_of(page):
    """Without code, and without the first line of an error, which is Python's or TensorFlow's."""
    text = re.sub(r"(?s)<(style|pre|code)\b.*?</\1>", "\n", page)
    return re.sub(r"\w+Error: .*", "", html.unescape(re.sub(r"<[^>]+>", "\n", text)))


def results_of(out, student):
    lines = (out / ".tutorlib" / "snapshot.jsonl").read_text().splitlines()
    record = next(it for it in map(json.loads, lines) if it.get("name") == student)
    (lesson,) = record["lessons"]
    answers = [(it["outcome"], it["score"], it["reason"]) for it in lesson["answers"].values()]
    texts = [it["text"] for it in lesson["answers"].values()]
    return record["total"], record["doubts"], lesson["status"], lesson["notes"], answers, texts


@pytest.mark.parametrize("name", HAND_INS)
def test_the_language_changes_nothing_that_the_instructor_sees(out, name):
    for form in ("zh", "changed", "changed back"):
        assert results_of(out, f"{name} {form}") == results_of(out, f"{name} en")
    assert results_of(out, f"{name} headless") == results_of(out, f"{name} headless en")
    assert spoken() == "en"


def test_the_hand_ins_cover_every_outcome(out):
    found = {(it["student"], it["exercise"]): it["status"] for it in rows(out / "exercises.csv")}
    assert set(found.values()) == {*Outcome, "held", "unreadable"}
    assert found["borrowing zh", "shop_totals"] == "correct"
    assert found["blank changed back", "why"] == "not attempted"


@pytest.mark.parametrize("name", HAND_INS)
def test_feedback_is_in_the_notebooks_language(out, name):
    for form in ("zh", "changed", "headless"):
        text = page(out, f"{name} {form}")
        assert '<html lang="zh-CN">' in text
        assert english_in(prose_of(text).replace(f"{name} {form}", "")) == []
    assert '<html lang="en">' in page(out, f"{name} changed back")


def test_a_mistake_is_told_in_chinese_and_counted_in_english(out):
    assert "这是<strong>每天</strong>的总和。" in page(out, "mistaken zh")
    assert "这不是一周。" in page(out, "mistaken zh")
    report = (out / "report.html").read_text("utf-8")
    assert re.search(rf"<strong>{len(FORMS)}</strong>.*That gives one total a day", report)
    assert not re.search("[\u4e00-\u9fff]", report)


def test_feedback_says_which_punctuation_to_retype(out):
    assert "Switch your keyboard to English" in page(out, "full-width en")
    assert "把 <code>，</code> 改成 <code>,</code>" in page(out, "full-width zh")


def test_the_better_of_two_languages_counts(out):
    assert by_student(out / "totals.csv")["both"]["total"] == "3"
    assert 'lang="zh-CN"' in page(out, "both")


def test_lateness_and_unreadable_files(out):
    comment = by_student(out / "totals.csv")["slow"]["comment"]
    assert comment.startswith("第一次作业：得 1.5 分，满分 6 分。请再看看")
    assert comment.endswith("这份作业迟交了。因此扣 1.5 分。")
    assert "因此扣 1.5 分" in page(out, "slow")
    assert by_student(out / "grades.csv")["slow"]["reason"] == "It is late. That costs 1.5."
    assert "被截断或已损坏" in page(out, "cut")
    assert "truncated or damaged" in by_student(out / "grades.csv")["cut"]["reason"]


def test_a_rubric_is_ticked_in_english_and_read_in_chinese(out):
    mark = 'student = "writing zh"\nlesson = "01"\nexercise = "why"\nrubric = ["Names the axis"]'
    add_to(out / "decisions.toml", f"\n[[mark]]\n{mark}\n")
    before = page(out, "mistaken zh")
    update(out)
    assert "指出了轴" in page(out, "writing zh")
    assert page(out, "mistaken zh") == before


def test_a_new_translation_runs_only_its_own_notebooks_again(course, tmp_path):
    course = Course(shutil.copytree(course.folder, tmp_path / "course"))
    files = {f"{it}/a.ipynb": notebook(course, it, HAND_INS["mistaken"]) for it in ("en", "zh")}
    out = grade(tmp_path, files, course=course)
    catalogue = course.folder / "locale" / "zh" / "01_homework.po"
    catalogue.write_text(catalogue.read_text("utf-8").replace("的总和", "的合计"), "utf-8")
    summary = Grading(tmp_path / "in", out, course, jobs=1, allow_unconfined=True).run()
    assert summary.resumed == 1
    assert "的合计" in page(out, "zh")


def test_words_are_not_taken_from_a_run_that_went_otherwise():
    marked = Marked([Mark("a", "A", 1, Outcome.WRONG, "No.")])
    marked.take_words_from(Marked([Mark("a", "A", 1, Outcome.CORRECT, "对。")]))
    assert marked.marks[0].translated == {}


@pytest.mark.parametrize("outcome", [Outcome.CORRECT, Outcome.WRONG, Outcome.NOT_ATTEMPTED])
def test_a_stored_verdict_is_read_in_chinese(outcome):
    question = {"kind": "choice", "title": "题"}
    with speaking("zh"):
        cards = [
            verdict_card(question, Verdict(each, ""), interactive=False)
            for each in (Outcome.CORRECT, outcome)
        ]
    outputs = [{"data": {"text/plain": card.text}} for card in cards]
    cell = {"cell_type": "code", "source": 'check("a")\ncheck("b")', "outputs": outputs}
    _, correct = read_notebook(json.dumps({"cells": [cell]}).encode())
    assert correct == ({"a", "b"} if outcome == Outcome.CORRECT else {"a"})


def test_a_course_that_is_written_in_chinese(tmp_path):
    lesson = new_course(tmp_path / "课程", language="zh").rename(tmp_path / "课程" / "01_作业")
    add_to(lesson / "exercises.py", '\n原因 = written("为什么？", model_answer="没了。变短。")\n')
    add_to(lesson / "lesson.md", "\n{{exercise 原因}}\n")
    course = Course(tmp_path / "课程")
    sample_class(tmp_path / "class", course, [], 8)
    out = tmp_path / "out"
    Grading(tmp_path / "class" / "submissions", out, course, jobs=2, allow_unconfined=True).run()
    found = {(row["exercise"], row["status"]) for row in rows(out / "exercises.csv")}
    assert {("原因", "received"), ("原因", "not attempted"), ("shop_totals", "correct")} <= found
    for path in (out / "feedback").iterdir():
        assert english_in(prose_of(path.read_text("utf-8"))) == []


def test_prose_that_an_earlier_release_left_unmended_is_not_an_answer(tmp_path):
    lesson, prose = new_course(tmp_path), "**注意：**先想一想，\n再作答。"
    add_to(lesson / "exercises.py", MORE)
    add_to(
        lesson / "lesson.md",
        f"\n{{{{exercise why}}}}\n\n{prose}\n{SLOTS.replace('{{exercise why}}', '')}",
    )
    key = AnswerKey(Course(tmp_path).lesson("01"), "seed")
    answer = [(1, key.questions["why"]["starter"])]
    assert Writing(answer, [(2, prose)], key).outside("why", "") == ""
    assert Writing(answer, [(2, "轴消失了，\n对吧")], key).outside("why", "") == "轴消失了，\n对吧"


def test_picked_exercises_come_in_the_courses_language(tmp_path):
    new_course(tmp_path, ["00"], "zh")
    course = Course(tmp_path)
    cells = assemble(course.lesson("01"), course=course).cells
    assert english_in("\n".join(it.source for it in cells if it.cell_type == "markdown")) == []


def test_each_language_has_its_own_release(course, tmp_path):
    chinese = Course(course.folder, "zh")
    assert release_folder(course, None).name == "release"
    assert release_folder(chinese, None).name == "release-zh"
    write(tmp_path, {"01_homework.ipynb": notebook(course, "en", {})})
    assert release_folder(course, tmp_path) == tmp_path
    with pytest.raises(CourseError, match="its own folder"):
        release_folder(chinese, tmp_path)


@pytest.mark.parametrize(
    ("other", "groups"),
    [
        ("因为是沿着轴一求和，所以结果要用tf.cast转为浮点数", 1),
        ("因为是沿着轴零求和，所以结果要用tf.cast转成浮点数", 2),
        ("因为未沿着轴一求和，所以结果要用tf.cast转成浮点数", 2),
    ],
)
def test_chinese_answers_are_grouped_unless_a_number_or_a_negation_differs(other, groups):
    texts = ["因为是沿着轴一求和，所以结果要用tf.cast转成浮点数", other]
    answers = [{"text": text, "outcome": "received", "waits": True} for text in texts]
    assert len(grouped(answers)) == groups


def test_bold_needs_no_spaces_around_it():
    assert _quoting("是**每天**的，长**2 + 宽**2") == "是<strong>每天</strong>的，长**2 + 宽**2"
