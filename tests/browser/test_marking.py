"""An instructor marks a class from the keyboard."""

import shutil

import pytest

from tests.browser import lab
from tests.browser.lab import expect
from tests.classroom import essays
from tests.classroom.essays import FILES, MARKUP, exercise_row, graded, notebook, serving, totals

pytestmark = pytest.mark.browser


class Desk:
    def __init__(self, page, address):
        self.page, self.trouble = page, []
        origin = address.partition("/?")[0]
        page.on("pageerror", lambda error: self.trouble.append(error))
        page.on("request", lambda it: it.url.startswith(origin) or self.trouble.append(it.url))
        page.goto(address)
        self.main = page.locator("main")
        expect(self.main.locator(".card").first).to_be_visible()

    def press(self, keys, shows=None):
        for key in keys.split():
            self.page.keyboard.press(key)
        if shows:
            self.shows(shows)

    def answer(self, key, *typed, shows=None):
        """Open a dialog, and fill in its fields."""
        self.press(key)
        for index, text in enumerate(typed):
            self.press("Tab" if index else "")
            self.page.keyboard.type(text)
        self.press("Enter", shows)

    def shows(self, words):
        expect(self.main).to_contain_text(words)

    def wait_for_the_sheets(self):
        status = self.page.get_by_role("status")
        expect(status).to_contain_text("up to date", timeout=120_000)
        assert not self.trouble


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("class"))


@pytest.fixture
def out(results, tmp_path):
    return shutil.copytree(results.parent, tmp_path, dirs_exist_ok=True) / "out"


def test_a_whole_class_is_marked_by_keyboard(out):
    with serving(out) as (address, _), lab.chromium(1360, 820) as page:
        desk = Desk(page, address)
        desk.shows("Li Wei, number 106")
        desk.press("2 Enter", "the grader lacks a package")
        desk.press("o", 'check("row_means")')
        desk.answer("s", "1.5", shows="1.5 / 2")
        desk.press("Enter", "it is a PDF")
        desk.answer("s", "4", shows="4 / 6")
        desk.answer("e", "2027-03-08", shows="Extended until 2027-03-08")

        desk.press("Enter", "3 like answers")
        desk.shows("Why does tf.reduce_mean([1, 2]) give 1?")
        expect(page.locator("mark")).to_have_text("inputs")
        desk.press("1", "2 / 3")
        desk.press("a a", "Bo Test, apart from the group")
        desk.press("2", "3 / 3")
        desk.press("Escape")
        desk.answer("r", "Is vague", "-0.5", shows="1.5 / 3")
        desk.answer("c", "Name the dtype.", shows="Name the dtype.")
        desk.press("Enter f", "Di Example")
        desk.press("Enter", MARKUP)
        desk.press("f k u", "Not marked")
        desk.press("0", "Nothing left to decide")
        desk.shows(f"print({MARKUP!r})")
        assert (
            not page.locator("body :is(img, script)").count() and page.title() == "Marking: Means"
        )

        desk.press("[", "Similar code")
        expect(page.locator(".sides h2")).to_have_text(["Ada Sample", "Cy Trial"])
        desk.wait_for_the_sheets()
        expected = ["4.5", "4", "4.5", "5.5", "", "1", "3", "", "4"]
        assert [total for _, total in sorted(totals(out).items())] == expected
        assert exercise_row(out, "Cy Trial", "why_cast")["reason"].endswith("Name the dtype.")

        desk.answer("/", "ada", shows="4.5 / 6")
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Their feedback page").click()
        expect(opened.value.locator("main")).to_contain_text("Is vague")


def test_a_mark_that_follows_its_file_stays_on_the_page(tmp_path):
    out = graded(tmp_path, {"Untitled.ipynb": notebook()})
    with serving(out) as (address, _), lab.chromium() as page:
        desk = Desk(page, address)
        desk.answer("s", "Flo")
        desk.press("Enter", "Model answer")
        desk.press("f", "3 / 3")
        desk.shows("Flo Absent")
        desk.wait_for_the_sheets()
        desk.shows("3 / 3")
        assert exercise_row(out, "Flo Absent", "why_cast")["score"] == "3"


@pytest.mark.parametrize(
    ("owners", "then"), [(["Flo"], "Flo Absent"), (["Flo", "Gus"], "Press Enter to carry on")]
)
def test_another_answer_never_takes_the_place_of_the_one_being_read(tmp_path, owners, then):
    out = graded(tmp_path, {"101.ipynb": notebook("Ada's."), "Untitled.ipynb": notebook("Whose?")})
    with serving(out) as (address, _), lab.chromium() as page:
        reading = Desk(page, f"{address}#section=01_means/why_cast&card=01_means/why_cast/Untitled")
        reading.shows("Whose?")
        other = Desk(page.context.browser.new_page(), address)
        for owner in owners:
            other.answer("s", owner, shows=owner)
        reading.shows(then)
        reading.press("f")
        reading.wait_for_the_sheets()
        assert exercise_row(out, "Ada Sample", "why_cast")["score"] != "3"
        assert (exercise_row(out, "Flo Absent", "why_cast")["score"] == "3") == (len(owners) == 1)


@pytest.mark.parametrize(
    ("untitled", "card", "keys", "owner"),
    [
        ("Ada's.", "Untitled", "a a", ""),  # one who was being marked apart leaves the group
        ("A better attempt.", "101", "", "Ada"),  # her other file now counts
    ],
)
def test_the_page_pauses_when_a_key_would_mark_other_work(tmp_path, untitled, card, keys, owner):
    worse = notebook("Ada's.", row_means=essays.COLUMNS)
    out = graded(tmp_path, {"101.ipynb": worse, "Untitled.ipynb": notebook(untitled)})
    with serving(out) as (address, _), lab.chromium() as page:
        reading = Desk(page, f"{address}#section=01_means/why_cast&card=01_means/why_cast/{card}")
        reading.shows("Ada's.")
        reading.press(keys, keys and "Untitled, apart")
        other = Desk(page.context.browser.new_page(), address)
        other.answer("s", owner) if owner else other.press("p")
        reading.shows("Press Enter to carry on")
        reading.press("f c j x u")
        reading.press("Enter", "Not marked")
        reading.wait_for_the_sheets()
        assert "\n[[mark]]" not in (out / "decisions.toml").read_text("utf-8")


def test_no_mark_is_taken_for_work_that_is_changing_hands(tmp_path):
    out = graded(tmp_path, {"101.ipynb": notebook("Ada's."), "102.ipynb": notebook("Bo's own.")})
    with serving(out) as (address, _), lab.chromium() as page:
        typing = Desk(page.context.browser.new_page(), f"{address}#section=01_means/why_cast")
        typing.press("c", "Ada's.")
        desk = Desk(page, f"{address}#section=01_means/why_cast")
        desk.press("[ [", "Ada Sample")
        desk.answer("g", "Bo")
        desk.press("] ] f")
        expect(page.get_by_role("alert")).to_contain_text("Not saved. A file is changing hands")
        typing.shows("Press Enter to carry on")
        typing.answer("", "Too late.")
        expect(typing.page.get_by_role("alert")).to_contain_text("You wrote: Too late.")
        assert "\n[[mark]]" not in (out / "decisions.toml").read_text("utf-8")
        desk.shows("Press Enter to carry on")
        desk.press("Enter f", "3 / 3")
        desk.wait_for_the_sheets()


def test_a_second_tab_cannot_overwrite_what_it_has_not_seen(out):
    with serving(out) as (address, _), lab.chromium() as page:
        first = Desk(page, address)
        second = Desk(page.context.browser.new_page(), address)
        for desk in (first, second):
            desk.press("j", "Di Example")
        second.press("c")
        first.press("f")
        second.shows("2 / 2")
        second.answer("", "Too late.")
        expect(second.page.get_by_role("alert")).to_contain_text("You wrote: Too late.")
        second.shows("2 / 2")
        second.answer("c", "In time.")
        first.shows("In time.")
        first.wait_for_the_sheets()
        row = exercise_row(out, "Di Example", "row_means")
        assert (row["score"], row["reason"]) == ("2", "In time.")


def test_regrading_and_editing_by_hand_show_on_the_open_page(out):
    with serving(out) as (address, _), lab.chromium() as page:
        desk = Desk(page, address)
        desk.press("] ] ]", "3 like answers")
        desk.press("f", "3 / 3")
        graded(out.parent, FILES | {"101.ipynb": notebook("Who knows?"), "108.ipynb": notebook()})
        desk.shows("Press Enter to carry on")
        desk.press("Enter", "Changed since you marked it: Ada Sample (3)")
        desk.press("y", "3 / 3")
        desk.answer("/", "flo")
        desk.press("Escape", "1 of these came after you marked the group")
        desk.press("y")
        desk.wait_for_the_sheets()
        assert [totals(out)[key] for key in ("101", "108")] == ["6", "6"]

        file = out / "decisions.toml"
        text = file.read_text(encoding="utf-8")
        file.write_text(f"{text}[[mark]]\nstudent = Gus\n", encoding="utf-8")
        line = text.count("\n") + 2
        expect(page.get_by_role("alert")).to_contain_text(f"decisions.toml, line {line}")
        file.write_text(f'{text}[[mark]]\nstudent = "Gus Paper"\nscore = 5\n', encoding="utf-8")
        desk.answer("/", "gus", shows="5 / 6")
        desk.wait_for_the_sheets()


def test_a_score_is_read_as_it_was_meant_or_refused(out):
    with serving(out) as (address, _), lab.chromium() as page:
        desk = Desk(page, address)
        desk.press("j", "Return one mean a row.")
        for typed, score in [("0,2", "0.2"), ("１．５", "1.5"), (".5", "0.5")]:
            desk.answer("s", typed, shows=f"{score} / 2")
        for typed in ("1x", "1/2", "3", "-1", "0,1,2"):
            desk.answer("s", typed)
            expect(page.get_by_role("dialog")).to_be_visible()
            desk.press("Escape", "0.5 / 2")
        desk.answer("r", "Has the idea", "0,75", shows="0.75 / 2")
        desk.press("u u u u", "Not marked")
        desk.press("u")
        expect(page.locator("footer")).to_contain_text("Nothing to undo")


def test_an_old_mark_is_shown_beside_the_new_answer(out):
    with serving(out) as (address, _), lab.chromium() as page:
        desk = Desk(page, address)
        desk.answer("/", "cy", shows="Their feedback page")
        page.locator(".exercise", has_text="Row means").click()
        desk.shows("Cy Trial, apart from the group")
        desk.answer("s", "1.5", shows="1.5 / 2")
        graded(out.parent, FILES | {"103.ipynb": notebook(row_means=essays.COLUMNS)})
        page.get_by_role("button", name="Held").click()
        expect(page.locator(".pager")).to_contain_text("of 4")
        desk.press("j j j", "You gave 1.5 / 2")
        desk.shows("the grader gives 1 / 2")
        desk.shows("partly right")
        desk.shows(essays.COLUMNS)
        desk.press("m", "Cy Trial, apart from the group")
        desk.answer("s", "0.5", shows="0.5 / 2")
        desk.wait_for_the_sheets()
        scores = [exercise_row(out, it, "row_means")["score"] for it in ("Bo Test", "Cy Trial")]
        assert scores == ["1", "0.5"]


def test_no_name_is_broken_mid_word_on_a_phone(tmp_path):
    name = "Wolfeschlegel Papadopoulos-Featherstonehaugh"
    files = {f"{name}/a.ipynb": notebook(row_means=essays.LACKING)}
    out = graded(tmp_path, files, roster=None)
    broken = """word => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), lines = [];
        while (walker.nextNode()) {
            const node = walker.currentNode, at = node.data.indexOf(word), range = new Range();
            if (at < 0 || node.parentElement.closest(".path")) continue;
            range.setStart(node, at); range.setEnd(node, at + word.length);
            lines.push(range.getClientRects().length);
        }
        return lines;
    }"""
    with lab.chromium(360, 700) as page:
        for path in (out / "report.html", *out.glob("feedback/*")):
            page.goto(path.as_uri())
            assert set(page.evaluate(broken, "Featherstonehaugh")) == {1}
            assert page.evaluate("document.documentElement.scrollWidth") == 360
