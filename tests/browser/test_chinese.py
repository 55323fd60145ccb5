"""`tutorlib start --language zh`: the menus, a lesson and its links."""

import sys

import pytest

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser

START = [sys.executable, "-m", "tutorlib.cli", "start"]


def test_a_first_session_in_chinese(tmp_path):
    command = [*START, "--language", "zh", "我的课"]
    with lab.server(tmp_path, command) as address, lab.chromium() as page:
        notebook = lab.Notebook(page, address)
        expect(page.locator("#jp-MainMenu")).to_contain_text("内核")
        expect(notebook.cells.first).to_contain_text("从这里开始")

        notebook.cells.first.get_by_role("link", name="找回学习成果").click()
        expect(page.locator(".jp-Cell h2", has_text="找回学习成果")).to_be_in_viewport()
        restoring = notebook.cell("restore_button()")
        notebook.run(restoring)  # with no other cell run
        expect(restoring.get_by_role("button", name="选择存档包")).to_be_visible()

        notebook.run_all()
        answer, check = notebook.cell("def bill("), notebook.cell('check("bill")')
        notebook.run(answer, "def bill(prices，counts): return prices * counts")
        expect(answer).to_contain_text("全角")
        notebook.run(answer, "def bill(prices, counts): return prices * counts")
        notebook.run(check)
        expect(check).to_contain_text("做对一半了")
        notebook.run(answer, "def bill(prices, counts): return tf.reduce_sum(prices * counts)")
        notebook.run(check)
        expect(check).to_contain_text("✓ 正确")

        notebook.cells.last.get_by_role("link", name="下一课").click()
        expect(page.locator(".jp-mod-current.lm-TabBar-tab")).to_contain_text("01_rank.ipynb")
        expect(notebook.cells.last).to_contain_text("下一课：形状")
        notebook.cells.last.get_by_role("link", name="课程地图").click()
        expect(page.locator(".jp-Cell h2", has_text="课程地图")).to_be_in_viewport()
