"""The drawing pad, used with a mouse and with a finger."""

import pytest

from tests.browser.lab import expect, opened, write_notebook

pytestmark = pytest.mark.browser

THREE = [(30, 20), (55, 12), (70, 26), (46, 47), (72, 60), (68, 80), (48, 88), (28, 80)]
SEVEN = [[(25, 15), (75, 14), (48, 88)], [(36, 52), (80, 51)]]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    path = tmp_path_factory.mktemp("pad") / "pad.ipynb"
    with opened(
        write_notebook(path, "from tutorlib import explore\nexplore.two_readers()")
    ) as open_:
        open_.run_all()
        yield open_


@pytest.fixture
def widget(notebook):
    widget = notebook.widget("Draw a digit")
    widget.get_by_role("combobox").select_option(label="a 0")
    expect(widget.get_by_role("status")).to_contain_text("convolutional network reads 0")
    return widget


def on_the_page(widget, stroke):
    pad = widget.get_by_role("img", name="Your digit").bounding_box()
    return [
        (pad["x"] + x * pad["width"] / 100, pad["y"] + y * pad["height"] / 100) for x, y in stroke
    ]


def test_a_mouse_draws_over_the_example_and_clear_wipes_it(notebook, widget):
    mouse = notebook.page.mouse
    for stroke in SEVEN:
        first, *others = on_the_page(widget, stroke)
        mouse.move(*first)
        mouse.down()
        for point in others:
            mouse.move(*point, steps=4)
        mouse.up()
    expect(widget.locator(".tl-dry polyline")).to_have_count(2)
    expect(widget.get_by_role("status")).to_contain_text("convolutional network reads 7")
    widget.get_by_role("button", name="Clear").click()
    expect(widget.get_by_role("status")).to_contain_text("Draw a digit")
    expect(widget.locator(".tl-pad polyline")).to_have_count(0)


def test_a_finger_draws_and_the_page_stays_still(notebook, widget):
    screen = notebook.page.context.new_cdp_session(notebook.page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    points = on_the_page(widget, THREE)
    for at, (x, y) in enumerate(points):
        touch = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(widget.get_by_role("status")).to_contain_text("convolutional network reads 3")
    assert on_the_page(widget, THREE) == points


def test_both_charts_fit_a_phone(notebook, widget):
    notebook.page.set_viewport_size({"width": 480, "height": 1200})
    notebook.page.wait_for_function("document.querySelector('.tl-widget').offsetWidth < 480")
    assert widget.locator(".tl-picture").evaluate("e => e.scrollWidth - e.clientWidth") == 0
