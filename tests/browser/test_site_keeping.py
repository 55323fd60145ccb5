"""Work on the site outlives second tabs, crashes, a full disk and a new version."""

import json
import shutil
import zipfile
from contextlib import suppress

import pytest

from tests.browser import visiting
from tests.browser.visiting import FIRST, SOLUTIONS, Lesson, browser, dialog, expect, hosted
from tests.classroom.helpers import COURSE, RIGHT
from tutorlib.exercises.course import Course, shipped_lessons
from tutorlib.exercises.keeping import editions
from tutorlib.site.build import build_site

pytestmark = pytest.mark.browser


def test_two_tabs_lose_nothing(built_site, tmp_path):
    with hosted(built_site) as address, browser(tmp_path) as chromium:
        one = Lesson(chromium.pages[0], address, FIRST)
        one.type(one.answer_cell("bill"), "# from the first tab")
        two = Lesson(chromium.new_page(), address, FIRST)
        expect(two.answer_cell("bill")).to_contain_text("from the first tab")
        two.type(two.answer_cell("each_pays"), "# from the second tab")

        paused = dialog(one.page, "Another tab has taken over")
        for key in ("Escape", "Escape", "Control+s"):
            one.page.keyboard.press(key)
        one.command("docmanager:save")
        with one.page.expect_navigation():
            paused.get_by_role("button", name="Carry on here").click()
        one = Lesson(one.page)
        expect(one.answer_cell("bill")).to_contain_text("from the first tab")
        expect(one.answer_cell("each_pays")).to_contain_text("from the second tab")
        dialog(two.page, "Another tab has taken over")

        # Different lessons run side by side, and share one record of progress.
        two = Lesson(two.page, address, "01_rank.ipynb")
        name, exercise = next(iter(Course.builtin().lesson("01").exercises().items()))
        one.begin()
        two.begin()
        expect(one.check("bill", SOLUTIONS["bill"])).to_contain_text("✓ Correct")
        expect(two.check(name, exercise.solution_code())).to_contain_text("✓ Correct")
        expect(one.check("each_pays", SOLUTIONS["each_pays"])).to_contain_text("✓ Correct")
        two.page.goto(address)
        expect(two.page.locator("#map")).to_contain_text("3 of")


def test_typing_outlives_a_crashed_tab_and_a_full_disk(built_site, tmp_path):
    from playwright.sync_api import Error

    with hosted(built_site) as address, browser(tmp_path / "profile") as chromium:
        lesson = Lesson(page := chromium.new_page(), address, FIRST)
        lesson.type(lesson.answer_cell("bill"), "# typed before the crash")
        page.wait_for_timeout(500)
        with page.expect_event("crash"), suppress(Error):
            page.goto("chrome://crash")
        page.close()
        lesson = Lesson(page := chromium.pages[0], address, FIRST)
        expect(lesson.answer_cell("bill")).to_contain_text("typed before the crash")

        page.evaluate("""() => {
            IDBObjectStore.prototype.put = () => { throw new Error("The disk is full") }
        }""")
        lesson.type(lesson.answer_cell("bill"), "# typed on a full disk")
        expect(page.locator("#tl-banner")).to_contain_text("could not save")
        expect(page.locator("#tl-status")).to_contain_text("Not saved")
        with zipfile.ZipFile(visiting.download(page, tmp_path / "work.zip")) as archive:
            assert b"typed on a full disk" in archive.read(FIRST)


def add_a_paragraph(path, text):
    notebook = json.loads(path.read_bytes())
    cell = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": text}
    notebook["cells"].insert(1, cell)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def test_a_redeployed_site_brings_new_lessons_and_keeps_answers(built_site, tmp_path, monkeypatch):
    site = shutil.copytree(built_site, tmp_path / "host/course")
    with hosted(site) as address, browser(tmp_path / "profile") as chromium:
        untouched = Lesson(chromium.new_page(), address, "01_rank.ipynb")
        lesson = Lesson(page := chromium.pages[0], address, FIRST)
        lesson.type(lesson.answer_cell("bill"), "# my answer")

        lessons = shutil.copytree(shipped_lessons(), tmp_path / "lessons")
        for name in (FIRST, "01_rank.ipynb", "02_shape.ipynb"):
            add_a_paragraph(lessons / name, "A new paragraph.")
        monkeypatch.setattr(
            editions, "shipped_lessons", lambda it="en": lessons / it.removeprefix("en")
        )
        build_site(Course.builtin(), site)

        page.reload()
        news = dialog(page, "The course has been updated")
        expect(news).to_contain_text(f"{FIRST}: your work is in the new lesson")
        news.get_by_role("button", name="Carry on").click()
        lesson = Lesson(page)
        expect(lesson.cells.nth(1)).to_contain_text("A new paragraph.")
        expect(lesson.answer_cell("bill")).to_contain_text("# my answer")
        dialog(untouched.page, "The course has been updated")
        untouched.page.close()

    with browser(tmp_path / "profile") as chromium:  # the new version is whole, with no host
        page = chromium.pages[0]
        for name in ("01_rank.ipynb", "02_shape.ipynb"):
            expect(Lesson(page, address, name).cells.nth(1)).to_contain_text("A new paragraph.")
        page.locator("#tl-bar").get_by_text("Files").click()
        page.locator(".jp-DirListing-item", has_text="old-copies").dblclick()
        expect(kept := page.locator(".jp-DirListing-item")).to_have_count(1)
        expect(kept).to_contain_text("00_start_here")


def test_an_assignment_is_solved_changed_and_carried_over(tmp_path):
    source = shutil.copytree(COURSE.folder, tmp_path / "source")
    (source / "data").mkdir()
    (source / "data/prices.csv").write_bytes(b"caf\xe9,2.0")
    (source / "data/prices.json").write_bytes(b"[2.0, NaN]")
    build_site(Course(source), site := tmp_path / "host/week 1")
    with hosted(site) as address, browser(tmp_path / "profile") as chromium:
        page = chromium.pages[0]
        page.goto(address)
        page.click("#start")
        lesson = Lesson(page)
        lesson.begin()
        expect(lesson.check("row_totals", RIGHT["row_totals"])).to_contain_text("✓")
        expect(lesson.run_new('solution("bill")')).to_contain_text("without its solutions")
        reading = "[open(f'data/prices.{kind}', 'rb').read() for kind in ('csv', 'json')]"
        expect(lesson.run_new(reading)).to_contain_text(r"[b'caf\xe9,2.0', b'[2.0, NaN]']")
        work = visiting.download(page, tmp_path / "work.zip")

        text = source / "01_shop/lesson.md"
        text.write_text(text.read_text("utf-8") + "\nA correction.\n", encoding="utf-8")
        build_site(Course(source), site)
        page.goto(address)
        dialog(page, "The course has been updated").get_by_role("button", name="Carry on").click()
        expect(page.locator("#map")).to_contain_text("1 solved")
        page.click("#continue")
        page.wait_for_url("**/*updated*")
        expect(Lesson(page).answer_cell("row_totals")).to_contain_text("axis=1")
        expect(page.locator(".jp-Notebook")).to_contain_text("A correction.")

    with hosted(site) as address, browser(tmp_path / "another") as chromium:
        Lesson(page := chromium.pages[0], address, "01_shop.ipynb").wait_for_python()
        visiting.restore(page, work)
        with page.expect_navigation():
            dialog(page, "Your work is back").get_by_role("button", name="Carry on").click()
        expect(Lesson(page).answer_cell("row_totals")).to_contain_text("axis=1")
