"""What tests/pyodide shows in Node, where a browser's own stack and event loop could differ."""

import pytest

from tests.browser.visiting import Lesson, browser, expect, hosted
from tests.pyodide.test_kernel import ENDLESS, LONG_LOOP

pytestmark = pytest.mark.browser


def test_a_plot_a_training_widget_and_deep_recursion(built_site, tmp_path):
    with hosted(built_site) as address, browser(tmp_path / "profile") as chromium:
        lesson = Lesson(chromium.new_page(), address, "19_network_tools.ipynb")
        lesson.run(lesson.cell("open_lesson"))

        lesson.run(plot := lesson.cell("import matplotlib"))
        expect(plot).to_contain_text("this is the cell's stored result")
        expect(plot.locator(".jp-OutputArea img")).to_be_visible()

        output = lesson.run_new("explore.decision_regions().set(training=0)")
        caption, go = output.get_by_role("status"), output.locator(".tl-go")
        before = caption.inner_text()
        go.click()
        expect(caption).not_to_have_text(before)
        output.get_by_role("button", name="Pause").click()
        expect(go).not_to_have_text("Pause")

        imports = "from tutorlib.exercises import expect_error"
        output = lesson.run_new("\n".join([imports, *ENDLESS, LONG_LOOP]))
        expect(output).to_contain_text("10000.0")
        expect(output.get_by_text("RecursionError (raised on purpose)")).to_have_count(len(ENDLESS))
