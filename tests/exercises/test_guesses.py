"""Guesses, and the rest of what lesson.md adds to Markdown."""

import re

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build import build
from tutorlib.exercises.course import Course, CourseError
from tutorlib.exercises.guessing import asking
from tutorlib.exercises.guessing.cards import DIFFERS
from tutorlib.exercises.guessing.holding import hold_cell
from tutorlib.exercises.script import read_script

TAPPED = """::: guess total shows="sum 6"
What is the <sum>?

- [ ] `5`
  You left <one> out.
- [x] Six

```python
print("sum", sum(marks))
```

All three were **added**.
:::
"""
TYPED = """::: guess third asks={asks} shows="{shows}"
What comes out?

```python
{code}
```

It is divided.
:::
"""
FIRST = "# Title\n\nWords.\n\n```python\nfrom tutorlib import tf\nmarks = [1, 2, 3]\n```\n\n"


def course_of(folder, **texts):
    for name, text in texts.items():
        (folder / name[1:]).mkdir(parents=True)
        (folder / name[1:] / "lesson.md").write_text(text, encoding="utf-8")
    return Course(folder)


class Page:
    """A shell that runs one guess's cell, and what it then presented."""

    def __init__(self, text, monkeypatch):
        (self.guess,) = read_script(text).pieces
        self.shell, self.made, self.shown = InteractiveShell.instance(), {}, []
        monkeypatch.setattr(asking, "present", self.shown.append)
        self.shell.user_ns.update(marks=[1, 2, 3], hold=self.hold)
        self.shell.run_cell("from tutorlib import tf")

    def hold(self):
        hold_cell(self.shell, lambda held: asking.Asking(self.guess, self.made, held).present())

    def run(self, code=None):
        self.shown.clear()
        self.shell.run_cell(f"hold()\n\n{code or self.guess.code}")
        return self.shown[-1] if self.shown else None


@pytest.fixture
def page(monkeypatch):
    yield lambda text: Page(text, monkeypatch)
    InteractiveShell.clear_instance()


def parts(live):
    _, shown, controls, trouble = live.widget.children
    return shown, controls.children, trouble


def test_the_result_and_the_explanation_wait_for_a_tap(page, capsys):
    live = page(TAPPED).run()
    shown, (five, six), _ = parts(live)
    assert "sum 6" not in capsys.readouterr().out + shown.value
    assert "added" not in shown.value and "&lt;sum&gt;" in shown.value
    assert [five.description, six.description] == ["5", "Six"]
    five.click()
    six.click()  # too late
    for said in ["You guessed: <code>5</code>", "The answer: Six", "&lt;one&gt;", "sum 6", "added"]:
        assert said in shown.value


def test_the_still_folds_the_result_away_but_lets_nbval_compare_it(page):
    still = page(TAPPED).run().still
    before, folded = still.html.split("<details")
    assert "Six" in before and "sum 6" not in before and "added" not in before
    assert "sum 6" in folded and "added" in folded and "sum 6" in still.text


def test_a_guess_is_asked_for_once(page):
    cell = page(TAPPED)
    parts(cell.run())[1][1].click()
    assert cell.run().text.startswith("✓ You guessed right: Six")


@pytest.mark.parametrize(
    ("asks", "code", "shows", "right", "wrong"),
    [
        ("value", "tf.constant(1.0) / 3", "0.333", ["0.33", "1/3", ".3333"], ["0.3", "3"]),
        ("value", "tf.constant(0.004)", "0.004", ["0.004"], ["0", "0.005"]),
        ("value", "tf.constant(marks) * 2", "6", ["2 4 6", "[2., 4, 6]"], ["2, 4", "6 4 2"]),
        ("shape", "tf.zeros([2, 3])", "(2, 3)", ["2x3", "[2, 3]"], ["3, 2", "6"]),
        ("rank", "tf.zeros([2, 3])", "(2, 3)", ["2"], ["3", "error"]),
        ("dtype", "tf.constant(marks)", "int32", ["tf.int32"], ["int64"]),
    ],
)
def test_a_typed_guess_is_held_against_the_last_line(page, asks, code, shows, right, wrong):
    cell = page(TYPED.format(asks=asks, code=code, shows=shows))
    for typed in right + wrong:
        cell.made.clear()
        shown, (field, submit, _), _ = parts(cell.run())
        field.value = typed
        submit.click()
        assert ("You guessed right" in shown.value) == (typed in right), typed
        assert "It is divided" in shown.value


def test_a_typo_reveals_nothing(page):
    cell = page(TYPED.format(asks="rank", code="tf.zeros([7])", shows="(7,)"))
    shown, (field, submit, _), trouble = parts(cell.run())
    field.value = "a few"
    submit.click()
    assert "whole number" in trouble.value and "(7,)" not in shown.value


@pytest.mark.parametrize(
    ("before", "code", "printed"),
    [("marks = [4]", None, "sum 4"), ("", 'print("sum", 6, "always")', "sum 6 always")],
)
def test_a_changed_cell_or_input_gets_its_result_and_no_verdict(
    page, capsys, before, code, printed
):
    cell = page(TAPPED)
    cell.shell.run_cell(before)
    assert cell.run(code).text == DIFFERS
    assert printed in capsys.readouterr().out


def test_a_comment_is_no_change(page):
    assert parts(page(TAPPED).run("# mine\nprint( 'sum', sum(marks))"))


def test_a_failing_cell_shows_its_error_and_holds_no_later_cell(page, capsys):
    cell = page(TAPPED)
    assert cell.run('print("so far")\nmissing') is None
    cell.shell.run_cell("print('later'); 6 * 7")
    printed = capsys.readouterr().out
    assert all(text in printed for text in ["NameError", "so far", "later", "42"])


def test_a_release_carries_its_guesses(tmp_path):
    (path,) = build(course_of(tmp_path / "course", _01_a=FIRST + TAPPED), tmp_path / "release")
    cell = nbformat.read(path, as_version=4).cells[-1]
    assert cell.source.startswith('guess_first("total")\n')
    assert [output.data["text/plain"].split() for output in cell.outputs] == [
        ["<Guess", "first>", "sum", "6"]
    ]


def test_the_build_refuses_a_guess_without_its_evidence(tmp_path):
    course = course_of(tmp_path / "course", _01_a=FIRST + TAPPED.replace("sum 6", "sum 7"))
    with pytest.raises(CourseError, match="total does not show 'sum 7'"):
        build(course, tmp_path / "release")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TAPPED.replace("[x]", "[ ]"), "exactly one ticked"),
        (TAPPED.replace("[ ]", "[x]"), "exactly one ticked"),
        (TAPPED.replace(' shows="sum 6"', ""), "shows="),
        (TAPPED.replace('6"\n', "6\n"), "closing quotation"),
        (TAPPED.removesuffix(":::\n"), "only ::: to end it"),
        (TAPPED.removesuffix(":::\n") + TAPPED, "only ::: to end it"),
        (TAPPED + TAPPED, "two guesses are called total"),
        (TAPPED.replace("```python", "```text"), "one python fence"),
        ("::: note A\n```python\n1\n```\n:::\n", "cannot hold a code cell"),
        ("{{needs}}\n", "{{needs 10}}"),
        ("+++\nminutes = 'many'\n+++\n# A", "minutes = 45"),
    ],
)
def test_a_slip_in_a_lesson_is_named(tmp_path, text, said):
    with pytest.raises(CourseError, match=f"(?s)lesson.md: .*{re.escape(said)}"):
        course_of(tmp_path, _01_a=text).lesson("01").exercise_names  # noqa: B018


def test_what_a_fence_holds_is_only_shown():
    text = "````text\n{{stop}}\n```\n::: note A\n````\n"
    assert read_script(text).pieces == [text]


def test_signposts_link_to_lessons_and_past_a_section(tmp_path):
    second = f"""+++
minutes = 40
needs = ["01"]
+++
{FIRST}
::: symbols
$x^2$
:::

## Extra

{{{{needs 01}}}}

{{{{stop}}}}

## The `end`?
"""
    course = course_of(tmp_path, _01_a=FIRST, _02_b=second)
    text = "\n".join(cell.source for cell in assemble(course.lesson("02"), course=course).cells)
    assert text.startswith("# Title\n\nAbout 40 minutes · Builds on [01 Title](01_a.ipynb)\n")
    assert "</summary>\n\n$x^2$\n\n</details>" in text
    assert "go on to [The `end`?](#The-end?)" in text and "place to stop" in text


def built(number):
    course = Course.builtin()
    return [cell.source for cell in assemble(course.lesson(number), course=course).cells]


def test_the_end_of_a_route_leads_to_a_lesson_that_it_prepares_for():
    assert "[After the short route: Did it learn? →](23_did_it_learn.ipynb)" in built("20")[-1]
    assert "Next on the short route" in built("18")[-1]
    assert "route" not in built("17")[-1] + built("21")[-1] + built("29")[-1]


def test_a_lesson_looks_back_only_if_there_is_something_to_ask():
    assert "look_back()" not in built("01")
    assert "look_back()" in built("02")
