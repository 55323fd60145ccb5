"""What the site shows while it is catching up with a learner."""

import pytest

from tests.browser.visiting import FIRST, SOLUTIONS, Lesson, browser, expect, hosted

pytestmark = pytest.mark.browser

# Keeps the map's note as it was each time that the page was drawn with an empty map.
WATCH_THE_MAP = """
window.notes = new Set();
(function look() {
  const isEmpty = /(?<!\\d)0 of \\d+ exercises/.test(document.getElementById("map")?.textContent);
  if (isEmpty && document.readyState === "complete") {
    notes.add(document.getElementById("map-note").textContent);
  }
  requestAnimationFrame(look);
})();
"""


def test_an_old_map_says_that_it_is_old(built_site, tmp_path):
    with hosted(built_site) as address, browser(tmp_path / "profile") as chromium:
        page = chromium.pages[0]
        page.goto(address)
        expect(page.locator("#map-note")).to_be_empty()
        lesson = Lesson(page, address, FIRST)
        lesson.begin()
        expect(lesson.check("bill", SOLUTIONS["bill"])).to_contain_text("✓ Correct")
        expect(page.locator(".jp-NotebookKernelStatus")).to_have_css("display", "none")

        page.add_init_script(WATCH_THE_MAP)
        page.goto(address)
        expect(page.locator("#map")).to_contain_text("mastered: 1")
        expect(page.locator("#map-note")).to_be_empty()
        expect(page.locator("#continue")).to_have_text("Continue: 00 Start here")
        (note,) = page.evaluate("[...notes]")
        assert note.startswith("Reading your progress")
