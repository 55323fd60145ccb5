"""A learner on the built site, from its front page to a bundle that is graded."""

import csv
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.browser import visiting
from tests.browser.visiting import FIRST, SOLUTIONS, Lesson, browser, dialog, expect, hosted

pytestmark = pytest.mark.browser

TRAINING = """
model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
model.compile(tf.keras.optimizers.SGD(0.1), "mse")
x = tf.constant([[0.0], [1.0], [2.0]])
model.fit(x, 3 * x + 1, epochs=200, verbose=0)
print("learnt", round(float(model(tf.constant([[10.0]]))[0, 0])))
"""
LATER_PACKAGES = """
import contourpy, malt, rich, tensorboardX.proto.event_pb2, numpy as np
print("fft", np.fft.fft([1, 1]).real)
"""


def tutorlib(*arguments):
    command = [sys.executable, "-m", "tutorlib.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_from_the_front_page_to_a_grade(built_site, tmp_path):
    requests, failures = [], []
    with hosted(built_site) as address, browser(tmp_path / "profile") as chromium:
        chromium.on("request", lambda request: requests.append(request.url))
        chromium.on("response", lambda reply: reply.status == 404 and failures.append(reply.url))
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("main")).to_contain_text("in this browser, on this device")
        expect(page.locator("#continue")).to_be_hidden()
        page.click("#start")

        lesson = Lesson(page)
        lesson.run(lesson.cell("explore.cafe()"))
        expect(lesson.cell("explore.cafe()")).to_contain_text("Run the first cell first")
        lesson.begin()
        expect(lesson.check("bill", "def bill(prices, counts): return prices")).to_contain_text(
            "Not yet"
        )
        for name in ("doubled_prices", "bill"):
            expect(lesson.check(name, SOLUTIONS[name])).to_contain_text("✓ Correct")
        lesson.run(lesson.cell("explore.cafe()"))
        cafe = lesson.widget("From the order to the bill")
        cafe.locator(".tl-name-coffees .noUi-handle").press("ArrowRight")
        expect(cafe).to_contain_text("the bill is 11.5")
        expect(lesson.run_new(TRAINING)).to_contain_text("learnt 31")
        expect(page.locator(".jp-OutputArea", has_text="Traceback")).to_have_count(0)

        lesson.type(lesson.answer_cell("each_pays"), "# typed just before a reload")
        page.reload()
        lesson = Lesson(page)
        expect(lesson.answer_cell("each_pays")).to_contain_text("typed just before a reload")
        expect(lesson.cell("explore.cafe()").locator(".tl-still")).to_be_visible()
        page.wait_for_selector("html[data-offline=ready]", state="attached")
    assert failures == []
    hosts = {urlsplit(url).netloc for url in requests if url.startswith("http")}
    assert hosts == {urlsplit(address).netloc}

    # The host has gone, and the browser starts afresh.
    with browser(tmp_path / "profile") as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#map")).to_contain_text("2 of")
        expect(page.locator("#offline")).to_contain_text("works without a connection")
        page.click("#continue")
        lesson = Lesson(page)
        expect(lesson.answer_cell("each_pays")).to_contain_text("typed just before a reload")
        expect(lesson.answer_cell("each_pays")).to_be_in_viewport()
        page.locator("a", has_text="Next:").click()
        page.wait_for_url("**/notebooks/?path=01_rank.ipynb")
        lesson = Lesson(page)
        lesson.begin()
        expect(lesson.run_new(LATER_PACKAGES)).to_contain_text("fft [2. 0.]")
        page.locator("a", has_text="Save your work").last.click()
        expect(page.locator("h2", has_text="Keep your work")).to_be_in_viewport()
        (tmp_path / "handed in").mkdir()
        work = visiting.download(page, tmp_path / "handed in/ada.zip")

    tutorlib("restore", work, tmp_path / "at home")
    assert "typed just before" in (tmp_path / "at home" / FIRST).read_text(encoding="utf-8")
    options = ["--lessons", "00", "--out", tmp_path / "results", "--allow-unconfined"]
    tutorlib("grade", work.parent, *options)
    with (tmp_path / "results/totals.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert float(row["total"]) == 2

    with hosted(built_site) as address, browser(tmp_path / "another") as chromium:
        lesson = Lesson(page := chromium.pages[0], address, FIRST)
        lesson.type(lesson.answer_cell("what_flows"), "# typed in the other browser")
        (tmp_path / "photo.zip").write_text("not a zip", encoding="utf-8")
        visiting.restore(page, tmp_path / "photo.zip")
        refusal = dialog(page, "Nothing was restored")
        expect(refusal).to_contain_text("photo.zip is not a zip file")
        refusal.get_by_role("button", name="Close").click()

        lesson.run(cell := lesson.cell("restore_button()"))
        with page.expect_file_chooser() as chooser:
            cell.locator("a", has_text="Choose your zip").click()
        chooser.value.set_files(work)
        with page.expect_navigation():
            dialog(page, "Your work is back").get_by_role("button", name="Carry on").click()
        lesson = Lesson(page)
        expect(lesson.answer_cell("each_pays")).to_contain_text("typed just before a reload")
        expect(lesson.answer_cell("what_flows")).to_contain_text("typed in the other browser")
        page.click(".tl-home")
        expect(page.locator("#map")).to_contain_text("2 of")


def test_by_touch_on_a_tablet(built_site, tmp_path):
    with hosted(built_site) as address, browser(tmp_path, visiting.TABLET) as chromium:
        page = chromium.pages[0]
        page.goto(address)
        page.locator("#map a", has_text="Start here").first.tap()
        lesson = Lesson(page)
        stored = lesson.cell("with expect_error():").locator(".jp-OutputArea")
        expect(stored).to_contain_text("raised on purpose")
        assert "\n," not in "".join(page.locator(".jp-OutputArea").all_text_contents())
        lesson.wait_for_python()
        for source in ("open_lesson(", "explore.cafe()"):
            lesson.cell(source).locator(".tl-run").tap()
        cafe = lesson.widget("From the order to the bill")
        expect(cafe).to_contain_text("the bill is 8.0")
        cafe.locator(".tl-name-coffees .noUi-base").tap()
        expect(cafe).not_to_contain_text("the bill is 8.0")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(page.locator("#tl-bar").get_by_text("Download my work")).to_be_in_viewport(ratio=1)


def test_a_stuck_or_crashed_python_costs_no_work(built_site, tmp_path):
    with hosted(built_site) as address, browser(tmp_path / "profile") as chromium:
        lesson = Lesson(page := chromium.pages[0], address, FIRST)
        banner = page.locator("#tl-banner")
        output = lesson.run_new("while True: print('again')", wait=False)
        expect(output).to_contain_text("The rest is left out")
        expect(banner).to_contain_text("still running")
        visiting.download(page, tmp_path / "while stuck.zip")
        banner.get_by_role("button", name="Stop it").click()
        expect(banner).to_contain_text("Python was stopped")
        expect(lesson.run_new("6 * 7")).to_contain_text("42")

        lesson.run_new("import os; os.abort()", wait=False)
        expect(banner).to_contain_text("Python crashed")
        expect(lesson.run_new("7 * 8")).to_contain_text("56")

        # Another tab may delete a file that this Python has seen.
        lesson.run_new("import os, pathlib; pathlib.Path('gone.txt').write_text('x')")
        page.evaluate("jupyterapp.serviceManager.contents.delete('gone.txt')")
        expect(lesson.run_new("os.path.exists('gone.txt')")).to_contain_text("False")
    tutorlib("restore", tmp_path / "while stuck.zip", tmp_path / "at home")
    assert "while True: print" in (tmp_path / "at home" / FIRST).read_text(encoding="utf-8")
