import pytest

from tests.browser import lab
from tests.browser.lab import expect

pytestmark = pytest.mark.browser

TAPPED = """from random import Random
from tutorlib.exercises.drills.asking import Round
from tutorlib.exercises.drills.parts import gradients, graphs
some, one = graphs.which_nodes_run(Random(0)), gradients.is_it_none(Random(0))
print("tap", *some.answer())
Round("Tapped", [some, one]).view()"""
CELLS = ["from tutorlib.exercises import check_up, drill, final", "drill('rank')", TAPPED]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    lab.write_notebook(folder / "01_rank.ipynb", "'the first lesson'")
    with lab.opened(lab.write_notebook(folder / "a.ipynb", *CELLS, "check_up()")) as book:
        book.run_all()
        yield book


def test_enter_sends_the_whole_text_once_even_after_leaving_the_box(notebook):
    drill = notebook.cell("drill('rank')")
    box = drill.get_by_label("Answer")
    for answered, before, after in [(1, "", "98765"), (2, "98765", ""), (3, "987", "61")]:
        box.press_sequentially(before)
        box.blur()
        box.press("End")
        box.press_sequentially(f"{after}\n")
        expect(drill).to_contain_text(f"0 of {answered} right")
        expect(drill).to_contain_text(f"You said {before}{after}.")
        expect(box).to_have_value("")
    box.press_sequentially("77")
    drill.get_by_role("button", name="Check").click()
    expect(drill).to_contain_text("You said 77.")
    expect(drill.locator(".tl-live img")).to_be_visible()


def test_answers_by_tapping(notebook):
    cell = notebook.cell("Tapped")
    for name in cell.locator(".jp-RenderedText").first.inner_text().split()[1:]:
        cell.get_by_role("button", name=f"☐ {name}").click()
    cell.get_by_role("button", name="Check").click()
    expect(cell).to_contain_text("1 of 1 right")
    cell.get_by_role("button", name="Zero").click()
    expect(cell).to_contain_text("of 2 right")


def test_the_check_up_ends_with_a_link_that_opens_the_lesson(notebook):
    cell = notebook.cell("check_up()")
    for answered in range(1, 9):
        cell.get_by_role("button", name="Show me").click()
        expect(cell).to_contain_text(f"0 of {answered} right")
    cell.get_by_role("link", name="01 · ").click()
    notebook.page.wait_for_function(f"{lab.PANEL}.context.path === '01_rank.ipynb'")
    expect(notebook.page.locator(".jp-NotebookPanel")).to_have_count(2)
