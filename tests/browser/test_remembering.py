"""A learner takes help on one day, and comes back on the next."""

from random import Random

import pytest

from tests.browser import lab
from tests.browser.lab import expect
from tutorlib.classroom.build import build
from tutorlib.exercises import progress
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.memory.sitting import Sitting
from tutorlib.exercises.progress import How, Standing

pytestmark = pytest.mark.browser

LESSON, EXERCISE = Course.builtin().lesson("01"), "rainfall_rank"
TOMORROW = """from datetime import timedelta
from random import Random
from tutorlib.exercises import course_map, review
from tutorlib.exercises.memory import views
from tutorlib.exercises.progress import clock
today = clock.now
clock.now = lambda: today() + timedelta(days=1)
views.Random = lambda: Random(0)"""


def answer_and_check(page, address):
    notebook = lab.Notebook(page, address, f"{LESSON.name}.ipynb")
    return notebook, notebook.cell(f"{EXERCISE} = "), notebook.cell(f'check("{EXERCISE}")')


def test_help_today_and_a_review_tomorrow(tmp_path):
    build(Course.builtin(), tmp_path, only=[LESSON.name])
    lab.write_notebook(tmp_path / "tomorrow.ipynb", TOMORROW, "course_map()", "review()")
    hint = LESSON.exercises()[EXERCISE].hints[0]
    with lab.chromium() as page:
        with lab.server(tmp_path) as address:
            notebook, answer, check = answer_and_check(page, address)
            notebook.run_all()
            assert not progress.read(tmp_path)
            notebook.run(answer, f"{EXERCISE} = 5")
            notebook.run(check)
            expect(check).to_contain_text("Not yet")
            expect(check).not_to_contain_text(hint)
            check.get_by_role("button", name="Give me a hint").click()
            expect(check.get_by_text(hint).first).to_be_visible()
            expect(check.locator(".tl-still")).to_contain_text(hint)
            notebook.command("docmanager:save")

        with lab.server(tmp_path) as address:  # which does not trust the notebook
            notebook, answer, check = answer_and_check(page, address)
            expect(check.get_by_text(hint)).to_be_visible()
            notebook.run(answer, f"{EXERCISE} = 1")
            notebook.run_all()
            expect(check).to_contain_text("shaky")
            notebook.command("docmanager:save")

            notebook = lab.Notebook(page, address, "tomorrow.ipynb")
            notebook.run_all()
            course_map, review = notebook.cell("course_map()"), notebook.cell("review()")
            expect(course_map).to_contain_text("Take a five-minute review")
            course_map.get_by_role("button", name="Take the short route").click()
            expect(course_map).to_contain_text("◉ The short route")
            for number, question in enumerate(Sitting([TOPICS["rank"]] * 3, Random(0)), start=1):
                expect(review).to_contain_text(f"question {number} of 3")
                review.locator("input").press_sequentially(f"{question.answer()}\n")
            expect(review).to_contain_text("now mastered: 1.1")

            course_map.get_by_text(f"1.1 {EXERCISE}").click()
            expect(page.locator(".jp-mod-current.lm-TabBar-tab")).to_contain_text(LESSON.name)
            page.wait_for_function(f"{lab.PANEL}.content.activeCell.model.id === 'task-{EXERCISE}'")
    history = progress.read(tmp_path).history(LESSON.name, EXERCISE)
    assert (history.how, history.standing) == (How.HINTED, Standing.MASTERED)
