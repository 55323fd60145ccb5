"""Pictures, controls and input boxes in Chinese. test_every_widget.py walks each widget."""

import random
import re

import numpy as np
import pytest

from tests.language.english import english_in
from tests.views.lettering import english_left, faults
from tests.views.reading import words
from tests.views.test_graph_sweeps import program
from tests.views.test_tape_sweep import MOVES
from tests.views.widgets.awkward import NUMBERS, arrays, corners
from tutorlib import explore, tf
from tutorlib.language import speaking
from tutorlib.views import draw, parse
from tutorlib.views.draw.tapes import TapeStory
from tutorlib.views.shell import Choice, Widget, as_is
from tutorlib.views.showing import view_of
from tutorlib.views.snapshot.tape import Recording

v1 = tf.compat.v1


@pytest.fixture(autouse=True)
def chinese():
    with speaking("zh"):
        yield


def assert_reads_well(view):
    assert (faults(view), english_left(view)) == ([], [])


def numbers_in(text):
    return set(re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", text))


def test_an_option_is_shown_in_chinese_and_set_in_english():
    widget = explore.winners()
    field = widget.panel.inputs["extreme"].field
    assert (field.description, list(dict(field.options))) == ("寻找", ["最大值", "最小值"])
    field.index = 1
    assert widget.settings["extreme"] == "smallest" and "argmin" in widget.picture.caption


def test_a_learners_name_is_not_taken_for_a_message():
    choice = Choice("Row", [as_is("vector"), "matrix"])
    widget = Widget("", lambda node: draw.Picture(draw.text(node)), node=choice)
    assert list(dict(widget.panel.inputs["node"].field.options)) == ["vector", "矩阵"]


def test_a_picture_says_its_language():
    assert ' lang="zh-CN"' in view_of([1]).svg()
    with speaking("en"):
        assert "lang=" not in view_of([1]).svg()


@pytest.mark.parametrize(
    "text", ["每一层括号就是一个轴，形状是 (2, 3)。" * 6, "W" * 90, "mm ww " * 30]
)
@pytest.mark.parametrize("width", [70, 150, 400])
def test_a_note_keeps_within_its_width_and_loses_nothing(text, width):
    note = draw.note(text, width=width)
    assert note.width <= width
    assert "".join(words(note)).replace(" ", "") == text.replace(" ", "")
    assert not any(line[0] in "，。" for line in words(note))


def test_wide_characters_take_two_places_when_text_is_shortened():
    assert draw.shorten("张量" * 9, 9) == "张量张量…"


def test_spaces_stay_only_beside_latin_letters_and_in_code():
    assert (
        draw.prose("是 约 **向量** 和 `你 好` 。 共 2 个")
        == "是约<b>向量</b>和 <code>你 好</code>。共 2 个"
    )


def test_chinese_strings_are_drawn_decoded_and_the_caption_says_so():
    picture = view_of(tf.constant(["苹果".encode(), b"pear", b"\xff"]))
    assert {"'苹果'", "b'pear'", r"b'\xff'"} <= set(words(picture))
    assert "UTF-8" in picture.caption and not view_of(tf.constant(["pear"])).caption


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [
        (parse.shape, "（２，３）", "(2, 3)"),
        (parse.nested, "【【１。５，－２】，［３、４］】", "[[1.5, -2], [3, 4]]"),
        (parse.nested, "【“你好，世界”】", "['你好，世界']"),
        (parse.index, "……，１：－１", "..., 1:-1"),
        (lambda text: float(parse.formula(text)(3.0)), "（ｘ＋１）＊＊２÷４", "(x+1)**2/4"),
        (lambda text: float(parse.formula(text)(3.0)), "x……2、4", "x^2/4"),
    ],
)
def test_what_a_chinese_keyboard_types_is_understood(read, typed, meant):
    assert read(typed) == read(meant)


@pytest.mark.parametrize(
    "read", [parse.shape, parse.nested, parse.index, parse.number, parse.numbers, parse.formula]
)
def test_typos_are_explained_in_chinese(read):
    rng, messages = random.Random(0), set()
    pieces = [*"[](),:;.-*=|'x120 三{", "1.5", "None", "true", "sin", "..."]
    for _ in range(500):
        try:
            read("".join(rng.choices(pieces, k=rng.randint(0, 5))))
        except parse.InputError as error:
            messages.add(str(error))
    assert len(messages) > 20 and english_in("\n".join(messages)) == []


@pytest.mark.parametrize("kind", NUMBERS)
@pytest.mark.parametrize("name", ["reducing", "winners", "centring", "pairing", "matrix_product"])
def test_captions_give_the_same_numbers_in_both_languages(name, kind):
    tensors = arrays(kind, *[(3, 3)] * (1 + (name in ("pairing", "matrix_product"))))
    for widget in corners(getattr(explore, name)(*tensors), most=3):
        if widget.error is None:
            caption = widget.picture.caption
            assert english_left(widget) == []
            with speaking("en"):
                assert numbers_in(widget.set().picture.caption) == numbers_in(caption)


@pytest.mark.parametrize(
    "make",
    [
        lambda: tf.Variable([[1 / 3, 2]], name="权重"),
        lambda: tf.constant([["一个很长很长很长的句子", "梨"]] * 2),
        lambda: np.where(np.eye(30), np.nan, 1),
        lambda: tf.ones([9, 16, 16, 3]),
        lambda: tf.zeros([0, 3]),
        lambda: tf.SparseTensor([[0, 1], [0, 1]], [4, 2], [3, 3]),
    ],
)
def test_a_tensor(make):
    assert_reads_well(view_of(make()))


@pytest.mark.parametrize("seed", range(4))
def test_a_graph_and_its_run(seed):
    with tf.Graph().as_default() as graph, v1.Session() as session:
        tensors, feeds = program(random.Random(seed), 5)
        session.run(v1.global_variables_initializer())
        assert_reads_well(view_of(graph))
        assert_reads_well(view_of(tensors[-1]))
        widget = explore.session_run(tensors[-2:], feeds, session)
        for step in widget.controls["step"].samples():
            assert english_left(widget.set(step=step)) == []


def test_a_run_does_not_pass_bytes_off_as_text():
    with tf.Graph().as_default(), v1.Session() as session:
        widget = explore.session_run(tf.constant("你好"), {}, session)
        assert "`'你好'.encode()`" in widget.set(step=1).picture.caption


@pytest.mark.parametrize("move", MOVES)
def test_a_tape(move):
    x, table = tf.Variable(0.5, dtype=tf.float64), tf.Variable(tf.ones(3, tf.float64))
    with tf.GradientTape(persistent=True) as tape:
        results = tf.nest.flatten(move(x * 1, x * 2, table))
    recording = Recording(tape, {"输入的权重": x})
    targets = [it for it in recording.results() if any(it is y for y in results)]
    story = TapeStory(recording.walk(targets))
    for step in range(len(story.moments)):
        assert english_left(story.picture(step)) == []
    assert faults(story.picture(step)) == []
