"""A newcomer's first session: `tutorlib start`, a lesson, a wrong answer and a right one."""

import sys
import zipfile

import pytest

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser


def test_a_first_session(tmp_path):
    command = [sys.executable, "-m", "tutorlib.cli", "start", "我的 lessons"]
    with lab.server(tmp_path, command) as address, lab.chromium() as page:
        without_token = address.format(path="api/contents").partition("?")[0]
        assert page.request.get(without_token).status == 403

        notebook = lab.Notebook(page, address)
        expect(notebook.cells.first).to_contain_text("Start here")
        expect(notebook.cell("show(orders)").locator(".jp-OutputArea img")).to_be_visible()
        notebook.run_all()
        expect(page.locator("[data-mime-type$=stderr], [data-mime-type$=error]")).to_have_count(0)

        cafe = notebook.widget("From the order to the bill")
        expect(cafe).to_contain_text("the bill is 8.0")
        cafe.locator(".tl-name-coffees .noUi-handle").press("ArrowRight")
        expect(cafe).to_contain_text("the bill is 11.5")

        answer, check = notebook.cell("def bill("), notebook.cell('check("bill")')
        expect(check).to_contain_text("Not attempted")
        notebook.run(answer, "def bill(prices, counts): return prices * counts")
        notebook.run(check)
        for text in ("Not yet", "Halfway there", "Given prices", "Expected", "Yours"):
            expect(check).to_contain_text(text)
        expect(check).not_to_contain_text("There are two steps")
        check.get_by_role("button", name="Give me a hint").click()
        expect(check.get_by_text("There are two steps").first).to_be_visible()
        notebook.run(answer, "def bill(prices, counts): return tf.reduce_sum(prices * counts)")
        notebook.run(check)
        expect(check).to_contain_text("✓ Correct")

        notebook.command("docmanager:save")
        saving = notebook.cell("download_link()")
        notebook.run(saving)
        expect(saving).to_contain_text("last saved")
        with page.expect_download() as download:
            saving.locator("a[download]").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert b"tf.reduce_sum(prices * counts)" in archive.read("00_start_here.ipynb")
            assert b"solved" in archive.read("tutorlib-progress.json")

        course_map = notebook.cell("course_map()")
        notebook.run(course_map)
        expect(course_map).to_contain_text("00 · 1 of 4")
        course_map.locator("a", has_text="Rank").last.click()
        expect(page.locator(".jp-mod-current.lm-TabBar-tab")).to_contain_text("01_rank.ipynb")
        page.wait_for_function(f"{lab.PANEL}.sessionContext.session?.kernel?.status === 'idle'")
        notebook.run_all()

        drill = notebook.cell('drill("rank")')
        for answered in (1, 2):  # typed faster than the kernel hears it, and the same twice
            drill.locator("input").press_sequentially("98765\n")
            expect(drill).to_contain_text(f"0 of {answered} right")
            expect(drill).to_contain_text("You said 98765")
            expect(drill.locator("input")).to_have_value("")


@pytest.mark.skipif(sys.platform == "win32", reason="a login shell is a POSIX matter")
def test_the_terminal_finds_tutorlib(tmp_path):
    command = [sys.executable, "-m", "tutorlib.cli", "start", "."]
    with lab.server(tmp_path, command) as address, lab.chromium() as page:
        lab.Notebook(page, address).command("terminal:create-new")
        page.locator(".xterm-helper-textarea").focus()
        page.wait_for_function(f"{lab.PANEL}.content.session?.connectionStatus === 'connected'")
        page.keyboard.type("tutorlib --version > part 2>&1; mv part said\n")
        for _ in range(300):
            if (tmp_path / "said").exists():
                break
            page.wait_for_timeout(100)
        assert (tmp_path / "said").read_text(encoding="utf-8").startswith("tutorlib 0.")
