"""Checks, guesses and the map in Chinese: no English is left, and no verdict changes."""

import re
from dataclasses import replace

import pytest
from IPython import get_ipython
from markdown_it import MarkdownIt

from tests.course.proof import through_json, verdict_on
from tests.exercises.sample import write_course
from tests.exercises.test_guesses import TYPED, page, parts
from tests.exercises.test_journal import card
from tests.language.english import english_in
from tests.memory.conftest import learner
from tutorlib.exercises import cards, notebook, overview
from tutorlib.exercises.course import Course
from tutorlib.exercises.feedback import hint_card, verdict_card
from tutorlib.exercises.progress import Fact
from tutorlib.exercises.trials import PRACTICE_SEED, make_trials
from tutorlib.language import speak, speaking
from tutorlib.language.unspaced import with_emphasis_mended
from tutorlib.language.wrapping import columns

__all__ = ["card", "learner", "page"]  # fixtures

DECLARED = """
@exercise(
    given=lambda rng: {"x": rng.numbers(rng.shape(2), -9, 9, 0.5), "k": rng.number(2, 9.0)},
    method=[method.no_loop(), method.in_tensorflow()],
    assumes=[assume.positive("k")],
    hints=["先求和。", "再乘 {k}。"],
)
def sums(x, k):
    "求和。"
    return tf.reduce_sum(x, 1) * k

@sums.mistake("轴 {0} 选错了。")
def _(x, k): return tf.reduce_sum(x, 0) * k

@exercise(given=lambda rng: {"x": as_variable(rng.number(1, 9.0))}, method=[method.tape()])
def slope(x):
    "求斜率。"
    with tf.GradientTape() as tape:
        y = x * x
    return {"slope": [tape.gradient(y, x)]}

@slope.mistake("在块外计算了。")
def _(x):
    y = x * x
    with tf.GradientTape() as tape:
        pass
    return {"slope": [tape.gradient(y, x)]}

@build_graph(given=lambda rng: {"side": as_feed(rng.number(1, 9.0))})
def area():
    "求面积。"
    return tf.compat.v1.placeholder(tf.float32, [], name="side") ** 2

@area.mistake("占位符没有名字。")
def _(): return tf.compat.v1.placeholder(tf.float32, []) ** 2

@predict("shape")
def outline():
    "形状是什么？"
    return tf.zeros([2, 3])
"""
SUMS = [
    "tf.reduce_sum(x, 1) * k",
    "tf.reduce_sum(x, 0) * k",
    "tf.reduce_mean(x, 1) * k",
    "tf.reduce_sum(x, 1)",
    "tf.reduce_sum(x[:, :3], 1) * k",
    "tf.reduce_sum(abs(x), 1) * k",
    "tf.reduce_sum(x * x / x, 1) * k",
    "tf.squeeze(tf.reduce_sum(x, 1)) * k",
    "tf.stack([tf.reduce_sum(row) for row in x]) * k",
    "tf.constant(x.numpy().sum(1)) * k",
    "tf.cast(tf.reduce_sum(x, 1) * k, tf.int32)",
    "x.numpy",
    "iter(x)",
    "print(k)",
    "...",
]
ANSWERS = [
    *(("sums", f"def sums(x, k): return {expression}") for expression in SUMS),
    ("sums", "sums = 3"),
    ("slope", "def slope(x): return {'slope': [2 * x]}"),
    ("slope", "def slope(x): return {'slope': [x, x]}"),
    ("slope", "def slope(x): return {'rise': x}"),
    *(("outline", f"outline = {it}") for it in ["(2, 3)", "(3, 2)", "6", "'2, 3'", "'报错'"]),
]


@pytest.fixture(scope="module")
def exercises(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("course"), DECLARED).folder
    return {it: Course(folder, it).lessons["01_sample"].exercises() for it in ("en", "zh")}


def figures(verdict):
    """What a verdict says, apart from its words."""
    told = [sorted(re.findall(r"`[^`]*`", text)) for text in [verdict.reason, *verdict.clues]]
    return replace(verdict, reason="", clues=told, trial=verdict.trial.get("given"), result={})


@pytest.mark.parametrize(("name", "code"), ANSWERS)
def test_a_verdict_is_the_same_and_is_given_in_chinese(exercises, name, code):
    english = verdict_on(exercises["en"][name], code)
    speak("zh")
    exercise = exercises["zh"][name]
    verdict = verdict_on(exercise, code)
    assert figures(verdict) == figures(english)
    assert not english_in(verdict_card(exercise.question(), verdict).text)


@pytest.mark.parametrize("name", ["sums", "slope", "area"])
@pytest.mark.parametrize(("released", "checked"), [("en", "zh"), ("zh", "en")])
def test_a_mistake_is_recognised_from_a_release_in_another_language(
    exercises, name, released, checked
):
    exercise = exercises[released][name]
    ((message, code),) = exercise.mistake_codes()
    with speaking(released):
        trials = through_json(make_trials(exercise, PRACTICE_SEED))
    with speaking(checked):
        assert verdict_on(exercise, code, trials).mistake == message


def test_tasks_starters_and_hints_are_chinese_and_an_authors_braces_stay(exercises):
    speak("zh")
    for exercise in exercises["zh"].values():
        assert not english_in(exercise.task())
    assert not english_in(exercises["zh"]["outline"].starter_code())
    hints = hint_card(exercises["zh"]["sums"].question(), 2).text
    assert "再乘 {k}。" in hints and not english_in(hints)


@pytest.mark.parametrize(
    ("typed", "to_retype"),
    [
        ("（2，3）", "（，）"),
        ("【7、8】", "【、】"),
        ("７", "７"),
        ("－7。5", "－。"),
        ("—7", "—"),
        ("“A”", "“”"),
        ('"A”', "”"),
        ('len（"甲，乙"）  # 注意：', "（）"),
    ],
)
def test_an_input_methods_characters_in_code_are_named(card, typed, to_retype):
    speaks = "from tutorlib.language import speak; speak('zh')"
    text = card(speaks, f"whole_mean = {typed}", 'check("whole_mean")')
    assert "".join(re.findall("把 `(.)` 改成", text)) == to_retype


def test_a_check_explains_an_indent_of_wide_spaces(card):
    assert "a plain space" in card("if True:\n\u3000\u3000whole_mean = 7", 'check("whole_mean")')


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        ("print（1）", "`(` in place of `（` and `)` in place of `）`"),
        ("x = 1\ny = x\u200b + 1", "the line afresh, without its invisible character"),
        ("x = 3² + 1", "`**2` in place of `²`"),
        ("x = [1, 2]。", "type nothing in place of the last `。`."),
        ("x = 3。", "`.` in place of `。`"),
        ("tf.reduce——sum([1])", "type `_` or `-` in place of `——`."),
        ("x = 6 、 2", "`,`, `/` or `\\` in place of `、`"),
        ("x = “1，2”", 'type `"` in place of `“` and `"` in place of `”`.'),
        ("x = 2 · 3", "`*` in place of `·`"),
    ],
)
def test_any_cell_that_stops_at_a_lookalike_says_so_once(card, monkeypatch, capsys, cell, advice):
    monkeypatch.setattr(notebook, "_opened", None)
    monkeypatch.setattr(notebook, "has_a_page", lambda: True)
    for _ in range(2):  # which runs the lesson's first cell twice
        assert advice in card(cell)
    capsys.readouterr()
    for other in (cell, "print(1", "1 / 0"):
        get_ipython().run_cell(other)
    assert capsys.readouterr().out.count("Switch your keyboard") == 1


@pytest.mark.parametrize(
    ("asks", "code", "shows", "typed"),
    [
        ("shape", "tf.zeros([2, 3])", "(2, 3)", "（２，３）"),
        ("value", "tf.constant(-1.5)", "-1.5", "－１。５"),
        ("value", "tf.constant([4, -7])", "-7", "【４、−７】"),
        ("dtype", "tf.constant(1)", "int32", "“ｉｎｔ３２”"),
    ],
)
def test_a_guess_from_an_input_method_is_understood(page, asks, code, shows, typed):
    speak("zh")
    live = page(TYPED.format(asks=asks, code=code, shows=shows)).run()
    shown, (field, send, _), _ = parts(live)
    field.value = typed
    send.click()
    assert "✓ 猜对了" in shown.value


def test_the_map_is_chinese_and_its_columns_line_up(learner):
    learner.finish("01", "02")
    learner.finish("03", after=[Fact.HINT])
    learner.wait(days=3)
    speak("zh")
    plan = learner.plan
    text = overview.course_map(plan).text
    titles = "|".join(re.escape(lesson.title) for lesson in plan.lessons)
    assert not english_in(re.sub(titles, "", text))
    rows = re.findall(r"(?m)^  \d\d  .* 分钟", text)
    assert len(rows) > 20 and len(set(map(columns, rows))) == 1


@pytest.mark.parametrize(
    ("text", "bold"),
    [("**注意：**轴", "注意："), ("用**`code`**是", "<code>code</code>"), ("叫**“阶”**的", "“阶”")],
)
def test_bold_needs_no_spaces_in_chinese(text, bold):
    for html in (cards.inline(text), MarkdownIt().render(with_emphasis_mended(text))):
        assert f"<strong>{bold}</strong>" in str(html).replace("\u200b", "")


@pytest.mark.parametrize(
    "text", ["a**`x`**b", "`**注：**轴`", "```\n**注：**轴\n```", "$甲*(b)*乙$", "**注**：轴"]
)
def test_other_asterisks_are_left_alone(text):
    assert with_emphasis_mended(text) == text


def test_wide_advice_is_rejoined_without_spaces_and_only_within_a_sentence():
    full = "轴" * 38
    assert f"{full}消失。" in cards.error_text(f"Oh.\n  {full}\n  消失。").html
    assert f"{full}。\n" in cards.error_text(f"Oh.\n  {full}。\n  消失。").html
