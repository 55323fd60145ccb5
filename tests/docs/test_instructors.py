"""The instructor's guide is followed as it stands: its commands, its code and its keys."""

import re
import shlex
from pathlib import Path

import pytest

from tests.browser import lab
from tests.browser.test_marking import Desk
from tests.classroom import importers
from tests.classroom.essays import serving
from tests.classroom.helpers import by_student, command, needs_confinement, rows, run
from tutorlib.classroom.decisions.file import DecisionsFile
from tutorlib.exercises.course import Course

pytestmark = needs_confinement

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "instructors.md").read_text(encoding="utf-8")
DETAIL = (DOCS / "grading.md").read_text(encoding="utf-8")
STORY = GUIDE.partition("\n## Getting the notebooks")[0]
BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```", re.DOTALL)
KEYED_ROW = re.compile(r"^\| (.*) \| (<kbd>.*) \| .* \|$", re.MULTILINE)
START, MARK = "tutorlib start trial", "tutorlib mark results"


def follow(text, folder, by_hand):
    """Run each command, compare each output, and add other blocks to the file named above them."""
    printed = None
    for lead, language, block in BLOCK.findall(text):
        if language == "sh":
            for line in block.splitlines():
                printed = by_hand.get(line, type_in)(line, folder)
        elif language == "text":
            assert printed == block
        else:
            path = folder / re.findall(r"`([^`]+)`", lead)[-1]
            path.write_text(f"{path.read_text(encoding='utf-8')}\n{block}", encoding="utf-8")


def arguments(line):
    program, *rest = shlex.split(line)
    return command(*rest) if program == "tutorlib" else [program, *rest]


def type_in(line, folder):
    result = run(arguments(line), cwd=folder)
    assert result.returncode == 0, result.stderr
    assert "would pass" not in result.stdout
    return result.stdout


def try_as_a_student(line, folder):
    with lab.server(folder, [*arguments(line), "--allow-root"]) as address, lab.chromium() as page:
        notebook = lab.Notebook(page, address, "01_homework.ipynb")
        notebook.run(notebook.cell("open_lesson"))
        notebook.run(notebook.cell("total_shape = "), "total_shape = (4,)")
        notebook.run(notebook.cell('check("total_shape")'))
        lab.expect(page.get_by_text("Ready to hand in")).to_be_visible()
        notebook.command("docmanager:save")


def mark_by_keyboard(line, folder):
    with serving(folder / shlex.split(line)[-1]) as (address, _), lab.chromium(1060, 730) as page:
        desk = Desk(page, address)
        for seen, typing in KEYED_ROW.findall(STORY):
            for words in re.findall(r"\*\*(.+?)\*\*", seen):
                desk.shows(words)
            if "5 like answers" in seen:  # the source of the guide's picture
                desk.wait_for_the_sheets()
                page.screenshot(path=folder / "marking.png")
            for key, text in re.findall(r"<kbd>(.+?)</kbd>|`(.+?)`", typing):
                desk.press(key)
                page.keyboard.type(text)
        desk.wait_for_the_sheets()


def test_the_guide_leads_from_nothing_to_a_graded_class(tmp_path):
    follow(STORY.partition(f"```sh\n{MARK}\n")[0], tmp_path, {START: lambda line, folder: None})

    release = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("release/*"))
    for exercise in Course(tmp_path / "my-course").lesson("01").exercises().values():
        assert exercise.name in release
        answer = getattr(exercise, "model_answer", exercise.solution_code().splitlines()[-1])
        assert answer.strip() not in release
    credited = [row for row in rows(tmp_path / "results/exercises.csv") if row["status"] == "wrong"]
    reasons = [row["reason"] for row in credited if row["score"] == "1"]
    assert reasons and all(reason.startswith("That is how much was sold.") for reason in reasons)


@pytest.mark.browser
def test_the_guide_leads_through_a_whole_term(tmp_path):
    follow(STORY, tmp_path, {START: try_as_a_student, MARK: mark_by_keyboard})

    results = tmp_path / "results"
    assert {row["status"] for row in rows(results / "grades.csv")} == {"graded"}
    names = {row["ID"]: row["Student"] for row in rows(tmp_path / "sample/roster.csv")}
    _, points, grades = importers.canvas_grades(results / "canvas.csv", names)
    assert points == 10
    assert [grades[each] for each in names] == [4, 10, 4, 10, 4, 6, 7, 5, 8.5, 10, 0, 1]
    uploads = re.findall(r"_(\d+)_(\d+)_", " ".join(map(str, tmp_path.glob("sample/*/*"))))
    owners = {upload: student for student, upload in uploads}
    pages = importers.canvas_feedback(results / "canvas-feedback.zip", owners)
    assert "Get well soon." in pages["1006"] and "It is late" not in pages["1006"]
    assert "It is late" in pages["1008"]
    assert "send it again" in by_student(results / "totals.csv")["Sample Student 11"]["comment"]


def test_the_example_of_a_decisions_file_is_one(tmp_path):
    [example] = [block for _, language, block in BLOCK.findall(DETAIL) if language == "toml"]
    (tmp_path / "decisions.toml").write_text(example, encoding="utf-8")
    kinds = [each.kind for each in DecisionsFile(tmp_path).read().all.values()]
    assert sorted(kinds) == ["extension", "mark", "owner", "rubric"]


def test_every_option_of_grade_is_explained_and_no_other():
    option = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
    real = set(option.findall(run(command("grade", "--help")).stdout)) - {"--help"}
    of_others = {"--update", "--no-browser", "--port", "--nbval", "--check-exercises"}
    assert set(option.findall(DETAIL)) - of_others == real
