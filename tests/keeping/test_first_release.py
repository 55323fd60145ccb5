"""What learners saved with the first release, met by today's lessons."""

import csv

import nbformat
import pytest

from tests.classroom.helpers import needs_confinement
from tests.keeping.notebooks import (
    EDITORS,
    FIRST,
    OLD_ANSWERS,
    OLD_BUNDLE,
    answer_in,
    as_jupyter,
    by_id,
    load,
    loads,
    old_lessons,
    texts,
)
from tests.memory.records import states
from tutorlib.classroom.build_run import execute
from tutorlib.cli import main
from tutorlib.exercises.course import shipped_lessons
from tutorlib.workspace.folder import prepare


def solve(lesson, notebook):
    for name, text in OLD_ANSWERS.get(lesson, {}).items():
        by_id(notebook)[f"answer-{name}"]["source"] = text
    return notebook


def fill(folder, editor, solved):
    for name, content in old_lessons().items():
        notebook = solve(name.removesuffix(".ipynb"), loads(content)) if solved else loads(content)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(editor(notebook))


@pytest.mark.parametrize("editor", EDITORS)
def test_blank_lessons_become_todays(folder, editor):
    fill(folder, editor, solved=False)
    assert len(prepare(folder)) == 1
    for name in old_lessons():
        assert texts(folder / name) == texts(shipped_lessons() / name)


@pytest.mark.parametrize("editor", EDITORS)
def test_solved_lessons_become_todays_and_hold_their_answers(folder, editor):
    fill(folder, editor, solved=True)
    assert not [line for line in prepare(folder) if "was left" in line]
    for lesson, answers in OLD_ANSWERS.items():
        name = f"{lesson}.ipynb"
        expected = [
            answers.get(each["id"].removeprefix("answer-"), each["source"])
            for each in load(shipped_lessons() / name)["cells"]
        ]
        now = [text.replace("\r\n", "\n") for text in texts(folder / name)]
        assert [text for text in now if not text.startswith("*This exercise has")] == expected
        assert not any(cell.get("execution_count") for cell in load(folder / name)["cells"])


def test_a_bundle_restores_into_todays_lessons(folder):
    prepare(folder)
    assert main(["restore", str(OLD_BUNDLE), str(folder)]) == 0
    assert answer_in(folder / FIRST, "bill").endswith("# 我的答案")
    now = texts(folder / FIRST)
    assert now[now.index('check("bill")') + 1] == "Note to self: multiply first."
    assert any("10.0]]" in text for text in now)
    assert set(by_id(load(shipped_lessons() / FIRST))) <= set(by_id(load(folder / FIRST)))
    assert texts(shipped_lessons() / FIRST)[0] == now[0]
    assert texts(folder / "01_rank.ipynb") == texts(shipped_lessons() / "01_rank.ipynb")
    assert [texts(path) for path in folder.glob("A* notes.ipynb")] == [["mine = 1"]]
    assert states(folder) == {"00_start_here": {"bill": "solved", "doubled_prices": "tried"}}


@pytest.mark.slow
@needs_confinement
def test_solved_lessons_get_full_marks_as_they_are(tmp_path):
    fill(tmp_path / "class" / "ada", as_jupyter, solved=True)
    assert main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "out"), "--jobs=1"]) == 0
    with open(tmp_path / "out" / "exercises.csv", encoding="utf-8-sig") as file:
        marks = {(row["lesson"], row["exercise"]): row["status"] for row in csv.DictReader(file)}
    answered = [(lesson, name) for lesson, answers in OLD_ANSWERS.items() for name in answers]
    assert [key for key in answered if marks[key] != "correct"] == []


@pytest.mark.slow
@pytest.mark.parametrize("lesson", OLD_ANSWERS)
def test_a_solved_lesson_runs_as_it_is_and_every_check_passes(lesson):
    notebook = nbformat.from_dict(solve(lesson, loads(old_lessons()[f"{lesson}.ipynb"])))
    execute(notebook, lesson, strict=True)
    assert all("Correct" in str(by_id(notebook)[f"check-{name}"]) for name in OLD_ANSWERS[lesson])
