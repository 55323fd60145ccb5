import json
import re
from dataclasses import replace
from random import Random

import pytest

from tests.language.english import english_in
from tutorlib.exercises.drills import answers
from tutorlib.exercises.drills.answers import Form, Kind
from tutorlib.exercises.drills.asking import Round
from tutorlib.exercises.drills.drill import drill_view
from tutorlib.exercises.drills.exam import exam
from tutorlib.exercises.drills.parts.gradients import GRADIENT_KINDS, LOSS_CHANGES
from tutorlib.exercises.drills.placing import CheckUp
from tutorlib.exercises.drills.python_questions import SKILLS
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.language import speaking
from tutorlib.language.wrapping import WIDE
from tutorlib.views import draw
from tutorlib.views.parse import InputError

MAKERS = {name: each.question for name, each in (TOPICS | SKILLS).items()}
SOME = Form(Kind.SOME, options={name: name for name in "abcd"})


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def questions(topic, count):
    rng = Random(0)
    return [MAKERS[topic](rng) for _ in range(count)]


def is_chinese(text):
    return bool(re.search(f"[{WIDE}]", text)) and not english_in(text)


def numbers_in(text):
    return set(re.findall(r"-?\d+(?:\.\d+)?", text))


@pytest.mark.parametrize("topic", MAKERS)
def test_a_seed_gives_the_same_question_in_chinese(topic):
    with speaking("zh"):
        chinese = questions(topic, 150)
    for ours, english in zip(chinese, questions(topic, 150), strict=True):
        assert (ours.form, ours.reasoned) == (english.form, english.reasoned)
        assert re.sub("#.*", "#", ours.shown) == re.sub("#.*", "#", english.shown)
        assert numbers_in(ours.shown) == numbers_in(english.shown)
        assert numbers_in(ours.wording) >= numbers_in(english.wording)
        assert numbers_in(ours.why) >= numbers_in(english.why)
        assert is_chinese(ours.wording), ours.wording
        assert is_chinese(ours.why), ours.why
        assert not english_in("\n".join(re.findall("#.*", ours.shown)))


@pytest.mark.parametrize("topic", MAKERS)
def test_a_chinese_question_is_marked_and_drawn(topic):
    with speaking("zh"):
        for question in questions(topic, 12):
            asking = Round("", [question])
            assert asking.submit(question.form.write(question.reasoned))
            assert asking.right == 1
            assert "**" not in re.sub(r"(?s)<pre.*?</pre>|<img.*?>", "", asking.reply.html)
            picture = draw.Picture(question.picture())
            assert picture.width <= 760
            assert not english_in("\n".join(re.findall(">([^<]+)</text>", picture.svg())))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("form", "answer", "accepted", "refused"),
    [
        (answers.RANK, 2, ["２", "二", "两", "2阶", "二阶", "阶是 2。", "答案：２"], ["三阶"]),
        (
            answers.SHAPE,
            [2, 3],
            ["（2，3）", "【２、３】", "形状是（2，3）。", "2＊3"],
            ["（3、2）"],
        ),
        (answers.SHAPE, [], ["（）", "【】"], ["零"]),
        (answers.SHAPE, [None, 4], ["（None，4）", "（？，4）", "形状为(None, 4)"], ["（1，4）"]),
        (answers.NUMBER, -0.25, ["－0。25", "—１／４", "－２５％", "“－0。25”"], ["0。25"]),
        (answers.NUMBER, 3, ["第3轮", "三次", "3 个", "3。"], ["第四轮"]),
        (answers.NUMBERS, [1.5, -2], ["【1。5，－2】", "1。5、-2", "1.5和-2"], ["1、5、-2"]),
        (answers.NUMBERS, [[1, 2], [3, 4]], ["【【1，2】，【3，4】】"], ["1、2、3、4"]),
        (Form(Kind.DTYPE), "int32", ["ｉｎｔ３２", "tf。int32", "数据类型是int32"], ["报错"]),
        (
            answers.SHAPE_OR_FAILS,
            "error",
            ["报错", "会报错！", "代码会出错。", "error"],
            ["（2，）"],
        ),
        (answers.TEXT, "a/b_1:0", ["a、b——1：0", "“a／b＿1：０”"], ["a、b：0"]),
        (answers.TEXT, "2.5", ["2。5", "“2。5”"], ["2。4"]),
        (GRADIENT_KINDS, "zero", ["零", "０", "是零", "Zero"], ["别的数", "None"]),
        (GRADIENT_KINDS, "other", ["别的数", "“别的数”", "another number"], ["零"]),
        (LOSS_CHANGES, "lower", ["更低", "会更低。", "lower"], ["更高", "不变"]),
        (Form(Kind.ONE, options={"A": "A", "C": "C"}), "C", ["模型C", "选Ｃ"], ["模型 A"]),
        (SOME, ["a", "c", "d"], ["a、c、d", "a，c和d", "节点a、c 与 d"], ["a和c"]),
    ],
)
def test_the_ways_to_type_in_chinese(form, answer, accepted, refused, language):
    with speaking(language):
        for typed in accepted + refused:
            assert form.agree(form.read(typed), answer) == (typed in accepted), typed


@pytest.mark.parametrize("typed", ["不会报错", "十二", "二三", "三分之一", "不知道", "答案"])
def test_chinese_that_is_not_understood_is_not_guessed_at(typed):
    with speaking("zh"), pytest.raises(InputError) as refusal:
        replace(answers.NUMBER, may_fail=True).read(typed)
    assert is_chinese(str(refusal.value))


def test_options_are_offered_in_chinese_and_stay_english_as_data():
    with speaking("zh"):
        question = next(each for each in questions("descent", 50) if each.form == LOSS_CHANGES)
        asking = Round("", [question])
        buttons = asking.panel().options[:3]
        assert [button.description for button in buttons] == ["更低", "不变", "更高"]
        asking.submit("?")
        assert "`更低`、`不变`、`更高`" in asking.reply.text
        buttons[list(LOSS_CHANGES.options).index(question.answer())].click()
        assert json.dumps(question.form.options, ensure_ascii=False).isascii()
    assert asking.right == 1


@pytest.mark.parametrize(
    "start", [lambda: CheckUp(Random(0)).round, lambda: exam("short", Random(0))]
)
def test_the_check_up_and_the_final_end_in_chinese(start):
    with speaking("zh"):
        asking = start()
        while asking.question:
            assert is_chinese(asking.card().text.partition("\n")[0])
            asking.give_up()
        prose = [line for line in asking.card().text.splitlines() if not re.match(r"\d\d ·", line)]
    assert all(map(is_chinese, prose)), prose


def test_a_drill_names_its_topics_in_chinese():
    with speaking("zh"):
        assert drill_view(["rank", "axis"]).text == "<速练：阶、沿轴归约>"
        assert all(is_chinese(topic.title) for topic in TOPICS.values())
