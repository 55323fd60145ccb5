"""The next day on Binder: a fresh folder, lesson 00 open, and a zip in Downloads."""

import re
import shutil

import pytest

from tests.browser import lab
from tests.keeping.notebooks import FIRST, OLD_BUNDLE, answer_in
from tutorlib.workspace.folder import copy_missing

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("then", ["reload", "save and revert", "save and overwrite"])
def test_choosing_a_zip_brings_the_work_back(tmp_path, then):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    download = shutil.copy(OLD_BUNDLE, tmp_path / "tutorlib-work (1).zip")
    folder = tmp_path / "tutorlib-lessons"
    copy_missing(folder)
    with lab.server(tmp_path) as address, lab.chromium() as page:
        notebook = lab.Notebook(page, address, f"{folder.name}/{FIRST}")
        dialog = page.locator(".jp-Dialog")
        notebook.run(notebook.cell("what_flows = "), 'what_flows = "C"')
        notebook.cells.first.get_by_role("link", name="Bring back your work").click()
        restoring = notebook.cell("restore_button()")
        for _ in range(2):
            notebook.run(restoring)
            expect(restoring.get_by_role("button", name="Choose your zip")).to_have_count(1)
        notebook.command("docmanager:save")  # as an autosave does
        with page.expect_file_chooser() as chooser:
            restoring.get_by_role("button", name="Choose your zip").click()
        chooser.value.set_files(download)
        expect(restoring).to_contain_text("Your work is back")

        saved_over = then == "save and overwrite"
        if saved_over:
            notebook.cell("prices + 0.5").locator(".cm-content").fill("prices + 0.75")
            page.keyboard.press("Control+S")
            with page.expect_response(lambda response: response.request.method == "PUT"):
                dialog.get_by_role("button", name="Overwrite").click()
            for _ in range(600):
                if "我的答案" in (folder / FIRST).read_text(encoding="utf-8"):
                    break
                page.wait_for_timeout(100)
        if then == "save and revert":
            page.keyboard.press("Control+S")
        else:
            page.get_by_role("menuitem", name="File", exact=True).click()
            page.get_by_role("menuitem", name="Reload Notebook from Disk").click()
        answer = notebook.cell("我的答案")
        expect(dialog.or_(answer).first).to_be_visible()
        if dialog.count():
            dialog.get_by_role("button", name=re.compile("Reload|Revert")).click()
        expect(answer).to_contain_text("def bill")
        expect(notebook.cell("what_flows = ")).to_contain_text('"C"')
        expect(notebook.cell("prices + 0.")).to_contain_text("0.75" if saved_over else "0.5")

        for _ in range(2):
            notebook.run_all()
            expect(notebook.cell('check("bill")')).to_contain_text("✓ Correct")
            expect(notebook.cell("course_map()")).to_contain_text("00 · 2 of 4")
        expect(page.locator("[data-mime-type$=stderr], [data-mime-type$=error]")).to_have_count(0)
        notebook.cell("doubled_prices = ").locator(".cm-content").fill("doubled_prices = [4, 7, 8]")
        notebook.command("docmanager:save")
        notebook.run(saving := notebook.cell("download_link()"))
        expect(saving).to_contain_text("last saved")
    assert answer_in(folder / FIRST, "doubled_prices") == "doubled_prices = [4, 7, 8]"
    assert "= 19" not in (folder / FIRST).read_text(encoding="utf-8")
    assert not list(folder.glob("*restored*"))
