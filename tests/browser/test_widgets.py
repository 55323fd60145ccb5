"""Widgets as a learner meets them, in JupyterLab."""

import io

import pytest
from PIL import Image

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser

CELLS = [
    "from tutorlib import explore, show, tf\nshow(tf.constant(['<script>']))",
    "explore.brackets()",
    "explore.session_run()",
    """
import itertools
from tutorlib.views import draw
from tutorlib.views.shell import Job, Widget
Widget(
    "Endless",
    lambda rounds: draw.Picture(draw.text("busy"), f"round {rounds}"),
    rounds=Job("Train", lambda: itertools.count()),
)""",
    "print('the kernel', 'is free')",
    """from tutorlib.views import draw
from tutorlib.views.shell import Choice, Widget
names = ["overview", "all folded", "network/", "gradients/", "GradientDescent/"]
Widget("Crowded", lambda box: draw.Picture(draw.text(box)), box=Choice("Look inside", names))""",
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    path = lab.write_notebook(tmp_path_factory.mktemp("lab") / "widgets.ipynb", *CELLS)
    with lab.opened(path, width=800, height=2200) as notebook:
        notebook.run_all()
        yield notebook


def test_a_typo_and_its_mending(notebook):
    widget = notebook.widget("Count the brackets")
    widget.get_by_label("Values", exact=True).fill("[[[1]]")
    expect(widget.get_by_role("alert")).to_contain_text("don't pair up")
    notebook.page.keyboard.press("End")
    notebook.page.keyboard.type("]")
    expect(widget.get_by_role("status")).to_contain_text("its rank is 3")
    expect(widget.get_by_role("alert")).to_have_count(0)


def test_a_run_by_keyboard_alone(notebook):
    widget, keyboard = notebook.widget("Step through a run"), notebook.page.keyboard
    widget.get_by_label("answer", exact=True).focus()
    keyboard.press("Tab")
    keyboard.press("ArrowRight")
    expect(widget.get_by_role("status")).to_contain_text("a (Const) gives 5")
    keyboard.press("Tab")
    while not widget.get_by_role("button", name="Next").evaluate("e => e.matches(':focus')"):
        keyboard.press("Tab")
        assert widget.evaluate("e => e.contains(document.activeElement)")
    for _ in range(4):
        keyboard.press("Enter")
    expect(widget.get_by_role("status")).to_contain_text("It returns 23")


def test_a_job_leaves_the_kernel_free_and_can_be_paused(notebook):
    widget, cell = notebook.widget("Endless"), notebook.cell("the kernel")
    widget.get_by_role("button", name="Train").click()
    expect(widget.get_by_role("status")).not_to_have_text("round 0")
    notebook.run(cell, "print('the kernel', 'answers')")
    expect(cell).to_contain_text("the kernel answers")
    widget.get_by_role("button", name="Pause").click()
    expect(widget.get_by_role("button", name="Train")).to_be_visible()
    widget.get_by_role("button", name="Reset").click()
    expect(widget.get_by_role("status")).to_have_text("round 0")


def test_nothing_overflows_at_800_pixels(notebook):
    overflow = "all => all.map(e => e.scrollWidth - e.clientWidth)"
    assert notebook.page.locator(".tl-widget").evaluate_all(overflow) == [0, 0, 0, 0]
    assert set(notebook.page.locator(".tl-widget .widget-label").evaluate_all(overflow)) == {0}


def test_stills_and_widgets_follow_the_theme(notebook):
    def brightness():
        still = notebook.cell("show(").get_by_alt_text("<script>")
        live = notebook.widget("Count the brackets").get_by_role("img")
        shots = [Image.open(io.BytesIO(each.screenshot())) for each in (still, live)]
        return [shot.convert("L").getpixel((8, 8)) for shot in shots]

    assert min(brightness()) > 200
    notebook.use_dark_theme()
    assert max(brightness()) < 60


def test_a_stepper_follows_the_fetches(notebook):
    widget = notebook.widget("Step through a run")
    widget.get_by_label("answer", exact=True).uncheck()
    expect(widget.get_by_role("status")).to_contain_text("Nothing is fetched")
    widget.get_by_label("total", exact=True).check()
    expect(widget.get_by_role("slider")).to_have_attribute("aria-valuemax", "3.0")
    for _ in range(4):
        widget.get_by_role("button", name="Next").click()
    expect(widget.get_by_role("status")).to_contain_text("It returns 8")


def test_fast_typing_loses_no_keys(notebook):
    widget, typed = notebook.widget("Count the brackets"), "[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]"
    box = widget.get_by_label("Values", exact=True)
    box.fill("")
    box.press_sequentially(typed, delay=3)
    expect(widget.get_by_role("status")).to_contain_text("its rank is 4")
    expect(box).to_have_value(typed)
