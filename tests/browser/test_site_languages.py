"""Visitors who read Chinese, English, or both."""

import re
import shutil
import zipfile
from contextlib import contextmanager

import pytest

from tests.browser import visiting
from tests.browser.visiting import FIRST, SOLUTIONS, Lesson, browser, dialog, expect, hosted
from tests.classroom.helpers import COURSE, RIGHT
from tests.language.english import english_in
from tutorlib.cli import main
from tutorlib.site import preview

pytestmark = pytest.mark.browser

IN_CHINA = {"locale": "zh-CN"}


@contextmanager
def watched(site):
    """Yields its address, and the files that the host has been asked for."""
    asked = []

    class Watching(preview.Handler):
        def send_head(self):
            asked.append(self.path.partition("?")[0].split("/", 2)[-1])
            return super().send_head()

    with hosted(site, handler=Watching) as address:
        yield address, asked


def choose(page, language):
    page.locator("#languages").get_by_role("button", name=language).click()


def carry_on(page, title, label):
    dialog(page, title).get_by_role("button", name=label, exact=True).click()


def wait_until_stored(page):
    page.wait_for_selector("html[data-offline=ready]", state="attached")


def test_in_chinese_then_in_english_and_back(built_site, tmp_path):
    profile, device = tmp_path / "profile", visiting.DESKTOP | IN_CHINA
    with watched(built_site) as (address, asked), browser(profile, device) as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#start")).to_have_text("开始学习")
        expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
        assert english_in(page.locator("body").inner_text()) == []
        page.click("#start")
        lesson = Lesson(page)
        expect(page.locator("#jp-MainMenu")).to_contain_text("运行")
        page.locator("#jp-MainMenu").get_by_text("运行").click()
        expect(page.locator(".lm-Menu")).to_contain_text("单元格类型")  # which the pack misses
        page.locator("#jp-MainMenu").get_by_text("设置").hover()
        expect(page.locator(".lm-Menu")).to_contain_text("主题")
        expect(page.locator(".lm-Menu")).not_to_contain_text("语言")  # the front page has it
        page.locator("#jp-MainMenu").get_by_text("帮助").hover()
        expect(page.locator(".lm-Menu")).to_contain_text("快捷")
        expect(page.locator(".lm-Menu")).not_to_contain_text("About")
        page.keyboard.press("Escape")
        expect(page).to_have_title(re.compile("^00 从这里开始"))
        lesson.begin()
        expect(lesson.check("bill", SOLUTIONS["bill"])).to_contain_text("✓ 正确")
        lesson.run(lesson.cell("explore.cafe()"))
        cafe = lesson.widget("从点单到账单")
        cafe.locator(".tl-name-coffees .noUi-handle").press("ArrowRight")
        expect(cafe).to_contain_text("账单是 11.5")
        lesson.type(lesson.answer_cell("each_pays"), "# 我的答案")
        wait_until_stored(page)
        assert [name for name in asked if re.match("files/|runtime/packs/en/", name)] == []

        front = chromium.new_page()
        front.goto(address)
        choose(front, "English")
        dialog(page, "语言已切换")
        carry_on(front, "The language has been changed", "Carry on")
        expect(front.locator("#map")).to_contain_text("mastered: 1")
        with page.expect_navigation():
            page.locator(".tl-dialog button").click()
        lesson = Lesson(page)
        expect(page.locator("#jp-MainMenu")).to_contain_text("Run")
        expect(lesson.answer_cell("each_pays")).to_contain_text("# 我的答案")
        lesson.begin()
        expect(lesson.check("bill")).to_contain_text("✓ Correct")
        lesson.type(lesson.answer_cell("what_flows"), "# typed in English")
        in_english = visiting.download(page, tmp_path / "in English.zip")

        choose(front, "简体中文")
        carry_on(front, "语言已切换", "继续")

    with browser(profile, device) as chromium:  # the host has gone
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#offline")).to_contain_text("不联网也能学")
        expect(page.locator("#map")).to_contain_text("已掌握：1")
        page.click("#continue")
        Lesson(page)
        page.reload()
        lesson = Lesson(page)
        expect(lesson.answer_cell("each_pays")).to_contain_text("# 我的答案")
        expect(lesson.answer_cell("what_flows")).to_contain_text("# typed in English")
        lesson.begin()
        expect(lesson.check("bill")).to_contain_text("✓ 正确")
        lesson = Lesson(page, address, "16_gradient_descent.ipynb")
        lesson.begin()
        lesson.run(plot := lesson.cell("import matplotlib"))
        expect(plot).to_contain_text("预先存好的结果")

    with hosted(built_site) as address, browser(tmp_path / "another", device) as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#lasting")).not_to_be_empty()
        (tmp_path / "photo.zip").write_text("not a zip", encoding="utf-8")
        visiting.restore(page, tmp_path / "photo.zip")
        expect(dialog(page, "什么也没有恢复")).to_contain_text("photo.zip 不是")
        carry_on(page, "什么也没有恢复", "关闭")
        visiting.restore(page, in_english)
        with page.expect_navigation():
            carry_on(page, "学习成果已找回", "继续")
        lesson = Lesson(page, address, FIRST)
        expect(lesson.cell("open_lesson(")).to_contain_text('language="zh"')
        expect(lesson.answer_cell("what_flows")).to_contain_text("# typed in English")


def test_an_english_visitor_stores_no_chinese_lessons(built_site, tmp_path):
    device = visiting.TABLET | {"locale": "fr-FR"}
    with watched(built_site) as (address, asked), browser(tmp_path, device) as chromium:
        lesson = Lesson(page := chromium.pages[0], address, FIRST)
        lesson.begin()
        lesson.check("bill", SOLUTIONS["bill"])
        wait_until_stored(page)
    # A drill takes answers in every language.
    assert {name for name in asked if "zh" in name} == {"runtime/packs/catalogue-zh.tgz"}

    with browser(tmp_path, device) as chromium:
        page = chromium.pages[0]
        page.goto(address)
        choose(page, "简体中文")
        carry_on(page, "The language was not changed", "Close")
        expect(page.locator("#map")).to_contain_text("mastered: 1")
        page.click("#continue")
        expect(Lesson(page).answer_cell("bill")).to_contain_text("reduce_sum")


def test_the_builder_can_say_what_a_new_visitor_gets(tmp_path):
    site = tmp_path / "host/course"
    assert main(["site", str(site), "--language", "zh"]) == 0
    with hosted(site) as address, browser(tmp_path / "profile") as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#start")).to_have_text("开始学习")
        choose(page, "English")
        expect(page.locator("#start")).to_have_text("Start")
        page.goto(f"{address}tree/")
        expect(page.locator("#jp-MainMenu")).to_contain_text("File")
        expect(page.locator(".jp-DirListing-content")).to_contain_text(FIRST)
        assert "ago" not in page.locator(".jp-DirListing-content").inner_text()


def test_an_assignment_in_chinese(tmp_path):
    source = shutil.copytree(COURSE.folder, tmp_path / "source")
    (source / "course.toml").write_text('title = "商店"\nlanguage = "zh"', encoding="utf-8")
    site = tmp_path / "host/week 1"
    assert main(["site", str(site), "--course", str(source)]) == 0
    with hosted(site) as address, browser(tmp_path / "profile") as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#map")).to_contain_text("已完成 0 道")
        expect(page.locator("#map a").first).to_contain_text(COURSE.lesson("01").title)
        expect(page.locator("#languages")).to_have_count(0)
        page.click("#start")
        lesson = Lesson(page)
        expect(page.locator("#jp-MainMenu")).to_contain_text("运行")
        lesson.begin()
        expect(lesson.check("row_totals", RIGHT["row_totals"])).to_contain_text("✓ 正确")
        with page.expect_download() as started:
            page.locator("#tl-bar").get_by_text("下载学习成果").click()
        with zipfile.ZipFile(started.value.path()) as archive:
            assert b"axis=1" in archive.read("01_shop.ipynb")
        carry_on(page, "学习成果已下载", "关闭")
        visiting.restore(page, started.value.path())
        dialog(page, "学习成果已找回")
