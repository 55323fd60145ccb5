"""A box in a Chinese widget, typed into through an input method."""

import pytest

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser

ECHO = """from tutorlib.language import speak
from tutorlib.views import draw
from tutorlib.views.shell import Text, Widget
speak("zh")
heard = []
def paint(text):
    heard.append(text)
    return draw.Picture(draw.text("picture"), "|".join(heard))
echo = Widget("Echo", paint, text=Text("Values", ""))
echo"""


def test_the_kernel_hears_only_finished_text_and_a_repaint_leaves_the_rest_alone(tmp_path):
    with lab.opened(lab.write_notebook(tmp_path / "a.ipynb", ECHO)) as notebook:
        notebook.run_all()
        page, widget = notebook.page, notebook.widget("Echo")
        expect(page.locator(".tl-live")).to_have_attribute("lang", "zh-CN")
        box, caption = widget.get_by_label("值", exact=True), widget.get_by_role("status")
        method = page.context.new_cdp_session(page)

        def compose(text):
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            method.send("Input.imeSetComposition", {"text": text, **caret})

        box.click()
        compose("ni")
        method.send("Input.insertText", {"text": "你"})
        compose("ha")  # while the repaint for the first character is on its way
        expect(caption).to_have_text("|你")
        expect(box).to_have_value("你ha")
        compose("hao")
        method.send("Input.insertText", {"text": "好"})
        expect(caption).to_have_text("|你|你好")
        expect(box).to_have_value("你好")
