"""Guesses, tapped and typed, and the short route's way past a section."""

import nbformat
import pytest

from tests.browser import lab
from tests.browser.lab import expect
from tutorlib.classroom.assembly import assemble
from tutorlib.exercises.course import Course

pytestmark = pytest.mark.browser


def written(number, folder):
    course = Course.builtin()
    lesson = course.lesson(number)
    path = folder / f"{lesson.name}.ipynb"
    nbformat.write(assemble(lesson, course=course), path)
    return path


def test_a_result_is_held_back_until_a_guess_is_tapped_or_typed(tmp_path):
    with lab.opened(written("01", tmp_path)) as notebook:
        notebook.run_all()

        cell = notebook.cell('guess_first("three_readings")')
        tapped = cell.locator(".jp-OutputArea")
        expect(tapped).to_contain_text("Guess first")
        expect(tapped).not_to_contain_text("float32", use_inner_text=True)
        tapped.get_by_role("button", name="The shape", exact=True).click()
        expect(tapped).to_contain_text("You guessed: The shape · The answer: The dtype")
        expect(tapped).to_contain_text("<dtype: 'float32'>", use_inner_text=True)
        expect(tapped.get_by_role("button")).to_have_count(0)

        typed = notebook.cell('guess_first("length")').locator(".jp-OutputArea")
        typed.locator("input").press_sequentially("2x\n")
        expect(typed).to_contain_text("That could not be read")
        typed.locator("input").clear()
        typed.locator("input").press_sequentially("2\n")
        expect(typed).to_contain_text("✓ You guessed right: 2")
        expect(typed).not_to_contain_text("That could not be read")


def test_the_way_past_a_section_leads_to_a_heading_with_punctuation(tmp_path):
    with lab.opened(written("20", tmp_path)) as notebook:
        notebook.page.get_by_role("link", name="Third way: Keras").click()
        expect(notebook.page.locator("h2", has_text="Third way: Keras")).to_be_in_viewport()
