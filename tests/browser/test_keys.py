"""Keys pressed in a widget work its controls, and leave the notebook alone."""

import pytest

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser

EVERY_CONTROL = """from tutorlib.views import draw
from tutorlib.views.shell import *
Widget(
    "Every control",
    lambda **values: draw.Picture(draw.text("picture"), str(values)),
    menu=Choice("Menu", [f"{letter} is a rather long name" for letter in "xyma"]),
    choice=Choice("Choice", ["left", "right"]),
    slider=Slider("Slider", 0, 0, 100),
    tick=Toggle("Tick"),
    presses=Buttons("Do", ["push"]),
    text=Text("Text", "a", examples=["b", "c"]),
    following=lambda choice: Several("Following", [choice, "other"]),
    step=Stepper(3),
)"""
CELLS = ["'above'", EVERY_CONTROL, "from tutorlib.exercises import drill\ndrill('rank')", "'below'"]
SHORTCUTS = [
    *"mabddxvrzyjk1",
    *["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Shift+M", "Shift+ArrowDown"],
    *["Control+Shift+ArrowUp", "Alt+Enter"],
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with lab.opened(lab.write_notebook(tmp_path_factory.mktemp("lab") / "a.ipynb", *CELLS)) as book:
        book.run_all()
        yield book


def state(notebook):
    return notebook.page.evaluate(
        f"""{lab.PANEL}.content.widgets.map(cell => [
            cell.model.type, cell.model.id, cell.model.sharedModel.source,
            cell.model.executionCount, {lab.PANEL}.content.isSelectedOrActive(cell),
        ])"""
    )


def assert_shortcuts_do_nothing(notebook, where):
    before = state(notebook)
    for key in SHORTCUTS:
        notebook.page.keyboard.press(key)
        assert state(notebook) == before, f"{key} in {where}"


def test_the_keys_work_the_controls(notebook):
    widget = notebook.widget("Every control")
    for control, key, result in [
        (widget.get_by_label("Menu", exact=True), "ArrowDown", "'menu': 'y is"),
        (widget.get_by_label("Menu", exact=True), "m", "'menu': 'm is"),
        (widget.get_by_role("button", name="right"), "Enter", "'choice': 'right'"),
        (widget.get_by_role("slider").first, "ArrowUp", "'slider': 1,"),
        (widget.get_by_label("Tick", exact=True), "Space", "'tick': True"),
        (widget.get_by_role("button", name="push"), "Space", "'presses': ['push']"),
        (widget.locator(".tl-examples select"), "ArrowDown", "'text': 'b'"),
    ]:
        control.press(key)
        expect(widget.get_by_role("status")).to_contain_text(result)
    widget.locator(".noUi-target").first.click()
    notebook.page.keyboard.press("End")
    expect(widget.get_by_role("status")).to_contain_text("'slider': 100,")


@pytest.mark.parametrize("source", ["Every control", "drill("])
def test_after_tabbing_to_any_control(notebook, source):
    live = notebook.cell(source).locator(".tl-live")
    live.locator("select, input").first.focus()
    stops = 0
    while live.evaluate("e => e.contains(document.activeElement)"):
        assert_shortcuts_do_nothing(notebook, f"stop {stops}")
        notebook.page.keyboard.press("Tab")
        stops += 1
    assert stops >= 3


def test_after_clicking_any_part(notebook):
    parts = "button, input, label, svg, pre, .noUi-target, .noUi-handle, .tl-title, .tl-caption"
    found = notebook.page.locator(".tl-live").locator(parts).filter(visible=True)
    assert found.count() > 20
    for number in range(found.count()):
        found.nth(number).click()
        assert_shortcuts_do_nothing(notebook, f"part {number}")


def test_enter_twice_keeps_a_drills_mark(notebook):
    drill = notebook.cell("drill(")
    notebook.run(drill)
    notebook.wait_for_widgets()
    for answered, pause in enumerate((0, 50, 400), 1):
        drill.locator("input").press_sequentially(f"9{answered}\n")
        notebook.page.wait_for_timeout(pause)
        notebook.page.keyboard.press("Enter")
        notebook.page.wait_for_timeout(600)  # for anything that the second Enter sets off
        expect(drill).to_contain_text(f"You said 9{answered}")
        expect(drill).to_contain_text(f"0 of {answered} right")


def test_a_front_end_that_hears_keys_on_their_way_down(notebook):
    """As Notebook 7 does."""
    notebook.page.evaluate("document.addEventListener('keydown', jupyterapp, true)")
    try:
        notebook.widget("Every control").get_by_role("slider").first.focus()
        assert_shortcuts_do_nothing(notebook, "a slider")
    finally:
        notebook.page.evaluate("document.removeEventListener('keydown', jupyterapp, true)")


def test_saving_and_moving_on_still_work(notebook):
    page, tick = notebook.page, notebook.widget("Every control").get_by_label("Tick", exact=True)
    assert page.evaluate(f"{lab.PANEL}.model.dirty")
    tick.click()
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{lab.PANEL}.model.dirty")
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{lab.PANEL}.content.activeCellIndex === 2")
