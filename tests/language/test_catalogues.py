"""The catalogues of every language, and the tools that keep them."""

import polib
import pytest

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.catalogues import CatalogueFile, catalogue_files
from tutorlib.cli import main
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills import typed_words
from tutorlib.exercises.translated import translated_exercises
from tutorlib.language import all_of, sentences, speaking, spoken, trn
from tutorlib.language.catalogue import Catalogue, UnknownLanguage, languages, of_the_library
from tutorlib.language.markdown import translated_markdown
from tutorlib.language.messages import Message
from tutorlib.language.proofreading import faults
from tutorlib.language.unspaced import mended
from tutorlib.language.wrapping import columns, wrap

COURSE = Course.builtin()
LESSON = """\
# Totals

Add up
the `marks`.

```python
from tutorlib import tf  # our engine
```

{{exercise total}}
"""
EXERCISES = '''\
from tutorlib import tf
from tutorlib.exercises import exercise


def summed(answer, marks):
    result = answer(marks)
    assert result is not None, f"It gave {result!r} for {len(marks):d} marks."
    return result


@exercise(given=lambda rng: {"marks": rng.numbers(3, 1, 9)}, observe=summed, hints=["Reduce."])
def total(marks):
    """Add the marks."""
    return tf.reduce_sum(marks, name="all of them")  # no axis
'''
CHINESE = {
    "# Totals": "# 总和",
    "Add up the `marks`.": "把 `marks` 加起来。",
    "our engine": "我们的引擎",
    "It gave {result!r} for {len(marks):d} marks.": "{len(marks):d} 个成绩得到了 {result!r}。",
    "Reduce.": "归约。",
    "Add the marks.": "把成绩加起来。",
    "no axis": "不指定轴",
    "mine": "我的课",
}


@pytest.fixture
def course(tmp_path):
    (lesson := tmp_path / "mine" / "01_totals").mkdir(parents=True)
    (lesson / "lesson.md").write_text(LESSON, encoding="utf-8")
    (lesson / "exercises.py").write_text(EXERCISES, encoding="utf-8")
    return lesson.parent


def translate(course):
    return main(["translate", "zh", "--course", str(course)])


def fill_in(course, **saving):
    for path in course.glob("locale/zh/*.po"):
        file = polib.pofile(str(path))
        for entry in file:
            entry.msgstr = CHINESE[entry.msgid]
        path.write_text(str(file), **{"encoding": "utf-8"} | saving)


@pytest.mark.parametrize("language", languages()[1:])
@pytest.mark.parametrize("name", catalogue_files(COURSE, "zh"))
def test_no_entry_is_missing_stale_or_faulty(language, name):
    problems = list(catalogue_files(COURSE, language)[name].problems())
    assert problems == [], f"run `tutorlib translate {language}`"


@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_a_course_is_translated_with_no_code(course, capsys, saving):
    assert translate(course) == 1
    assert "7 of 7 messages to translate" in capsys.readouterr().out
    fill_in(course, **saving)
    chinese = Course(course, "zh")
    cells = [cell.source for cell in assemble(chinese.lesson("01"), solved=True).cells]
    assert (chinese.title, cells[0]) == ("我的课", "# 总和\n\n把 `marks` 加起来。")
    assert "# 我们的引擎" in cells[1] and 'language="zh"' in cells[1]
    assert cells[3].endswith(
        '"""把成绩加起来。"""\n    return tf.reduce_sum(marks, name="all of them")  # 不指定轴'
    )
    exec(chinese.lesson("01").exercises()["total"].question()["observer"], names := {})
    with pytest.raises(AssertionError, match="2 个成绩得到了 None。"):
        names["observe"](lambda marks: None, [1, 2])
    assert translate(course) == 0
    assert Course(course).lesson("01").title == "Totals"


def test_a_reworded_message_stays_english_until_it_is_reviewed(course):
    translate(course)
    fill_in(course)
    text = course / "01_totals" / "lesson.md"
    text.write_text(LESSON.replace("Add up", "Add up all"), encoding="utf-8")
    file = catalogue_files(Course(course), "zh")["01_totals"]
    assert sorted(line.split(": ")[1] for line in file.problems()) == ["not translated", "stale"]
    assert translate(course) == 1
    assert [entry.msgstr for entry in file.stored().fuzzy_entries()] == ["把 `marks` 加起来。"]
    assert "Add up all" in assemble(Course(course, "zh").lesson("01")).cells[0].source


def test_a_translation_outlives_its_english_and_comes_back_with_it(course):
    translate(course)
    fill_in(course)
    text = course / "01_totals" / "lesson.md"
    text.write_text(LESSON.replace("Add up\nthe `marks`.", ""), encoding="utf-8")
    assert translate(course) == translate(course) == 0
    text.write_text(LESSON, encoding="utf-8")
    assert translate(course) == 0
    assert "加起来" in assemble(Course(course, "zh").lesson("01"), solved=False).cells[0].source


def test_only_plain_placeholders_are_flagged_for_a_translators_editor(tmp_path):
    texts = ["{count} rows", "no rows", "{count} in {x!r}", r"$\frac{a}{b}$", "{a} in `{1: 2}`"]
    file = CatalogueFile(tmp_path / "new.po", lambda: [("a.md", Message(it)) for it in texts])
    assert [entry.msgid for entry in file.updated() if entry.flags] == ["{count} rows"]


def test_a_damaged_catalogue_is_named(course, capsys):
    translate(course)
    (course / "locale" / "zh" / "01_totals.po").write_text('msgid "a"\nnonsense', encoding="utf-8")
    assert translate(course) == 1
    assert main(["build", "--course", str(course), "--language", "zh"]) == 1
    assert capsys.readouterr().err.count("01_totals.po") == 2


@pytest.mark.parametrize(
    ("english", "translation", "fault"),
    [
        ("Use `axis=0`.", "用 `axis=1`。", "code"),
        ("Use `axis=0`.", "用 axis=0。", "code"),
        ("{count} rows", "{n} 行", "placeholders"),
        ("{share:.0%} right", "对了 {share}", "placeholders"),
        ("{count} rows", "{count} 行}", "brace"),
        ("See [it](01_rank.ipynb).", "见[它](02_shape.ipynb)。", "links"),
        ("So $x^2$.", "即 $x^3$。", "formulas"),
        ("## Recap", "# 小结", "headings"),
        ("- one\n- two", "- 一和二", "lists"),
        ("**Note:** axes", "**注意：轴", "asterisks"),
        ("## Run a cell", "## 运行\n单元格", "line break"),
        ("One.\nTwo.", "一。\n```", "fence"),
    ],
)
def test_a_faulty_translation_is_found(english, translation, fault):
    (found,) = faults(english, translation)
    assert fault in found


def written(path, header, *entries):
    path.write_text("\n\n".join([f'msgid ""\nmsgstr "{header}\\n"', *entries]), encoding="utf-8")
    return path


def test_a_faulty_translation_is_not_shown(tmp_path):
    entries = 'msgid "{a} of {b}"\nmsgstr "{b} 中的 {c}"', 'msgid "{a} to {b}"\nmsgstr "{a} 到 {b}"'
    catalogue = Catalogue(written(tmp_path / "a.po", "Language: zh", *entries))
    assert catalogue.translate("{a} of {b}") == "{a} of {b}"
    assert catalogue.translate("{a} to {b}") == "{a} 到 {b}"


def test_a_lost_closing_quote_is_refused(tmp_path):
    with pytest.raises(OSError, match="no closing quote"):
        Catalogue(written(tmp_path / "a.po", "Language: zh", 'msgid "Bill"\nmsgstr "账单'))


@pytest.mark.parametrize(
    ("rule", "slots", "form"),
    [
        ("nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;", 3, "b {count}"),
        ("nplurals=INTEGER; plural=EXPRESSION;", 2, None),
        ("nplurals=3; plural=(n;", 2, None),
    ],
)
def test_plurals_follow_the_header_and_stay_english_without_one(tmp_path, rule, slots, form):
    entry = 'msgid "a pea"\nmsgid_plural "{count} peas"\nmsgstr[0] "a"\nmsgstr[1] "b {count}"'
    path = written(tmp_path / "a.po", f"Plural-Forms: {rule}", entry)
    assert Catalogue(path).translate_plural("a pea", "{count} peas", 3) == form
    file = CatalogueFile(path, lambda: [("a.py", Message("a pea", plural="{count} peas"))])
    assert len(file.updated()[0].msgstr_plural) == slots


def test_a_header_with_too_few_forms_loses_none(tmp_path):
    file = CatalogueFile(tmp_path / "pl.po", lambda: [("a.py", Message("a day", plural="days"))])
    entries, forms = file.updated(), {0: "dzień", 1: "dni", 2: "dni!"}
    entries.metadata["Plural-Forms"] = "nplurals=2; plural=n != 1;"
    entries[0].msgstr_plural = forms
    entries.save(str(file.path))
    assert file.updated()[0].msgstr_plural == forms
    assert Catalogue(file.path).translate_plural("a day", "days", 1.5) == "dni"


def test_a_digits_words_do_not_depend_on_their_place(monkeypatch):
    polish = {typed_words.DIGITS: "1 jeden, 3 trzy, 2 dwa / dwie, cztery"}
    monkeypatch.setattr(of_the_library("zh"), "translate", lambda it: polish.get(it, it))
    assert next(typed_words.in_english("dwie trzy cztery", [])) == "2 3 cztery"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("见 https://example.org/张量，再读。", "见 <https://example.org/张量>，再读。"),
        ("第一行，\n第二行\n- 一项\n  接着", "第一行，第二行\n- 一项接着"),
        ("怎样\n    才能，\n**重要**\n* 一项", "怎样才能，**重要**\n* 一项"),
        ("见[文档](https://example.org)。<https://example.org>。`https://example.org。`", None),
        ("## 标题\n正文\n\n甲 | 乙\n-|-\n丙 | 丁\n戊 | 己", None),
        ("```text\n甲\n乙 https://example.org。\n```", None),
        ("See https://example.org, and\nthen this.", None),
    ],
)
def test_addresses_and_wrapped_lines_in_chinese(written, shown):
    assert mended(written) == (shown or written)


def test_a_translation_cannot_add_code():
    source = 'assert False, f"It gave {1 + 1}."'
    with pytest.raises(AssertionError) as raised:
        exec(translated_exercises(source, lambda _: "'\"{1 + 1}{1 / 0}\\"))
    assert str(raised.value) == "'\"2{1 / 0}\\"


def test_markdown_is_translated_by_paragraph_and_by_cell():
    text = "> one\n> two\n\n1. three\n   four\n2. five\n\n| six | `x` |\n|---|---|\n\n$$ab$$\n"
    assert translated_markdown(text, lambda message: message.text.upper()) == (
        "> ONE TWO\n\n1. THREE FOUR\n2. FIVE\n\n| SIX | `x` |\n|---|---|\n\n$$ab$$\n"
    )


def test_a_link_to_a_chinese_heading_gets_an_anchor_that_jupyter_follows(course):
    text = LESSON + "\n见[小结](#本课-小结)和[Totals](#Totals)。\n\n## 本课 小结\n"
    (course / "01_totals" / "lesson.md").write_text(text, encoding="utf-8")
    *_, links, heading = (cell.source for cell in assemble(Course(course).lesson("01")).cells)
    assert links == "见[小结](#part-0)和[Totals](#Totals)。"
    assert heading == '## 本课 小结 <span id="part-0"></span>'


def test_wide_text_wraps_by_width_and_not_before_a_stop():
    text = "沿着 `axis = 0` 求和（每一列一个数），这根轴就消失了。"
    for width in range(12, 40):
        lines = wrap(text, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(columns, lines)) <= width
        assert not [line for line in lines if line[0] in "，。）" or line[-1] == "（"]
        assert any("`axis = 0`" in line for line in lines)


def test_lists_and_sentences_are_joined_as_the_language_does():
    assert (all_of("abc"), sentences("A.", None, "B.")) == ("a, b and c", "A. B.")
    assert trn("{count} pea", "{count} peas", 1) == "1 pea"
    with speaking("zh"):
        assert (all_of("abc"), sentences("甲。", "乙。")) == ("a、b 和 c", "甲。乙。")


def test_an_unknown_language_changes_nothing():
    with pytest.raises(UnknownLanguage, match="there are en, "), speaking("../zh"):
        pass
    assert spoken() == "en"
