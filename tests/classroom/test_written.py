"""Whatever is written under a written question waits for a person."""

import json

import pytest

from tests.classroom.essays import COURSE, KEEPS, LESSON, exercise_row
from tests.classroom.helpers import Work, grade
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.results import SNAPSHOT
from tutorlib.exercises.values import encode

RELEASED = json.dumps(assemble(COURSE.lesson(LESSON), solved=True, course=COURSE))
BLANK = COURSE.lesson(LESSON).exercises()["why_cast"].starter_code()
ANSWER, CHECK, TASK = "answer-why_cast", "check-why_cast", "task-why_cast"


class Essay(Work):
    def __init__(self, code=BLANK):
        self.notebook = json.loads(RELEASED)
        self.cells = self.notebook["cells"]
        self.set(ANSWER, code)

    def note(self, text, before=None):
        at = self._index(before) if before else len(self.cells)
        self.cells.insert(at, {"cell_type": "markdown", "source": text, "metadata": {}})
        return self

    def add_to(self, cell_id, text):
        return self.set(cell_id, self.cells[self._index(cell_id)]["source"] + text)


# Each with the text that the marking page shows.
WRITTEN = {
    "inside": (Essay(f'why_cast = "{KEEPS}"'), KEEPS),
    "in Markdown above": (Essay().note(KEEPS, before=ANSWER), KEEPS),
    "in Markdown at the end": (Essay().note(KEEPS), KEEPS),
    "in other Markdown at the end": (Essay().note("No idea."), "No idea."),
    "in the question": (Essay().add_to(TASK, f"\n\n{KEEPS}"), KEEPS),
    "in place of its cells": (Essay().remove(ANSWER).remove(CHECK).note(KEEPS), KEEPS),
    "with the question deleted": (Essay().remove(TASK).note(KEEPS, before=ANSWER), KEEPS),
    "in a comment": (Essay(f"# {KEEPS}\n{BLANK}"), f"# {KEEPS}"),
    "beside the check": (Essay().add_to(CHECK, f"\n# {KEEPS}"), f"# {KEEPS}"),
    "below the quotes": (Essay(f"{BLANK}\n{KEEPS}"), KEEPS),
    "with a quote too many": (Essay('why_cast = r"""\nIt is "int""""'), 'It is "int""""'),
    "under another name": (Essay(f'answer = "{KEEPS}"'), f'answer = "{KEEPS}"'),
    "in both places": (Essay('why_cast = "See below."').note(KEEPS), f"See below.\n\n{KEEPS}"),
    "under an older wording": (Essay(f'why_cast = "{KEEPS}"').add_to(TASK, " Be brief."), KEEPS),
}
BLANKS = {
    "untouched": Essay(),
    "emptied": Essay("why_cast = ''").add_to(CHECK, '\nhint("why_cast")'),
    "notes elsewhere": Essay().note("My name", before="cell-0").note("Hard!", before=TASK),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    works = BLANKS | {name: work for name, (work, _) in WRITTEN.items()}
    files = {f"{name}/a.ipynb": work for name, work in works.items()}
    return grade(tmp_path_factory.mktemp("written"), files, course=COURSE)


@pytest.mark.parametrize("student", WRITTEN)
def test_words_under_the_question_reach_the_marking_page(out, student):
    row = exercise_row(out, student, "why_cast")
    assert (row["score"], row["status"]) == ("", "received")
    lines = (out / ".tutorlib" / SNAPSHOT).read_text(encoding="ascii").splitlines()
    record = next(line for line in lines if json.loads(line).get("name") == student)
    assert f'"text": {json.dumps(WRITTEN[student][1])}' in record


@pytest.mark.parametrize("student", BLANKS)
def test_a_blank_needs_nobody(out, student):
    row = exercise_row(out, student, "why_cast")
    assert (row["score"], row["status"]) == ("0", "not attempted")


def test_a_gap_left_in_an_answer_is_named_with_its_article():
    assert encode(...)["value"] == "an ellipsis"
