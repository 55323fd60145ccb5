import re
import threading
from ast import literal_eval
from itertools import islice
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from tutorlib import tf
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills import answers
from tutorlib.exercises.drills.answers import Form, Kind
from tutorlib.exercises.drills.asking import Result, Round, endless
from tutorlib.exercises.drills.drill import drill_view
from tutorlib.exercises.drills.exam import exam
from tutorlib.exercises.drills.placing import STAGES, CheckUp
from tutorlib.exercises.drills.python_questions import SKILLS
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.views import draw
from tutorlib.views.parse import InputError

COURSE = Course.builtin()
MAKERS = {name: each.question for name, each in (TOPICS | SKILLS).items()}


def questions(topic, count, seed=0):
    rng = Random(seed)
    return [MAKERS[topic](rng) for _ in range(count)]


def first(topic, wanted):
    return next(each for each in questions(topic, 200) if wanted(each))


def right(question):
    return question.form.write(question.answer())


def wrong(question):
    if question.form.options:
        return next(each for each in question.form.options if each != right(question))
    return "int16" if question.form.kind is Kind.DTYPE else "987"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("topic", MAKERS)
def test_the_explanation_leads_to_the_engines_answer(topic):
    for question in questions(topic, 200):
        assert question.form.agree(question.reasoned, question.answer()), question


@pytest.mark.parametrize("topic", MAKERS)
def test_the_arithmetic_in_an_explanation_is_true(topic):
    for question in questions(topic, 200):
        for working, said in re.findall(
            r"([-√(\d][-+×÷(). \d]*) = (-?\d+(?:\.\d+)?)", question.why
        ):
            code = working.split(". ")[-1].replace("×", "*").replace("÷", "/")
            assert eval(code.replace("√", "np.sqrt")) == pytest.approx(float(said)), question.why


@pytest.mark.tensorflow
@pytest.mark.parametrize("topic", TOPICS)
def test_real_tensorflow_gives_the_same_answers(topic):
    import tensorflow

    for question in questions(topic, 200, seed=1):
        assert question.form.agree(question.answer(tensorflow), question.answer()), question


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_has_hundreds_of_questions_and_no_one_answer_for_most(topic):
    drawn = questions(topic, 600)
    assert len({(each.wording, each.shown) for each in drawn}) > 300
    given = [str(each.reasoned) for each in drawn]
    assert max(map(given.count, set(given))) < 300


@pytest.mark.parametrize("topic", MAKERS)
def test_right_is_right_and_a_miss_gets_its_picture(topic):
    for question in questions(topic, 30):
        asking = Round("", [question] * 3)
        assert asking.submit(right(question))
        assert asking.submit(wrong(question))
        assert question.why in asking.reply.text
        asking.give_up()
        assert [result for _, result in asking.results] == list(Result)
        assert "<img" in asking.reply.html
        picture = draw.Picture(question.picture())
        assert picture.width <= 760, question
        assert list(ElementTree.fromstring(picture.svg()).iterfind(".//{*}text"))


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_a_topic_names_exercises_of_its_lesson(topic):
    assert topic.exercises
    assert set(topic.exercises) <= set(COURSE.lesson(topic.lesson).exercise_names)


def test_the_short_route_needs_nothing_from_the_lessons_that_it_skips():
    short = {lesson.number for lesson in COURSE.routes["short"]}
    skipped = r"session|placeholder|tf\.(zeros|ones|range|reshape|transpose|random|function)"
    for topic in (name for name, each in TOPICS.items() if each.lesson in short):
        assert not [each for each in questions(topic, 100) if re.search(skipped, each.shown)]


def test_broadcasting_agrees_with_numpy():
    found = []
    for question in (each for each in questions("broadcasting", 200) if each.code == "a + b"):
        try:
            found.append(list(np.broadcast_shapes(*question.given.values())))
        except ValueError:
            found.append("error")
        assert question.answer() == found[-1]
    assert 10 < found.count("error") < 50


def test_a_rank_is_the_count_of_opening_brackets():
    for question in (each for each in questions("rank", 100) if "constant" in each.code):
        values = literal_eval(question.code.removeprefix("tf.constant"))
        assert question.answer() == np.ndim(values) == re.split(r"\d", question.code)[0].count("[")


def test_questions_leave_the_learners_graph_and_random_numbers_alone(capsys):
    tf.random.set_seed(1)
    expected = float(tf.random.uniform([]))
    tf.random.set_seed(1)
    with tf.Graph().as_default() as graph:
        asking = Round("", islice(endless(list(TOPICS.values()), Random(0)), 150))
        while asking.question:
            asking.give_up()
    assert not graph.get_operations()
    assert float(tf.random.uniform([])) == expected
    assert capsys.readouterr() == ("", "")


SOME = Form(Kind.SOME, options={name: name for name in "abc"})


@pytest.mark.parametrize(
    ("form", "answer", "accepted", "refused"),
    [
        (answers.RANK, 3, ["3", " 3.0", "３"], ["2"]),
        (
            answers.SHAPE,
            [2, 3],
            ["[2,3]", "2 x 3", "2×3", "2 3", "shape=(2, 3)", "（2，3）"],
            ["3, 2"],
        ),
        (answers.SHAPE, [3], ["3", "(3)", "(3,)", "[3.0]"], ["(3, 1)", "()"]),
        (answers.SHAPE, [], ["()", "[]"], ["0", "1"]),
        (answers.SHAPE, [None, 4], ["(None, 4)", "none x 4", "?, 4"], ["(1, 4)"]),
        (answers.NUMBER, -0.25, ["-1/4", "-.25", "−0.250", "-25%"], ["0.25", "-0.3", "-0.249"]),
        (Form(Kind.NUMBER, places=2), 0.33333, ["1/3", "0.33", "0.333", "33%"], ["0.3", "0.34"]),
        (Form(Kind.NUMBER, places=2), 0.125, ["0.12", "0.13", "1 / 8"], ["0.11"]),
        (answers.NUMBERS, [4, -7], ["4 -7", "[4. -7.]", "(4, -7)", "8/2, -7"], ["4", "-7, 4"]),
        (answers.NUMBERS, [5], ["5", "[5]"], ["5, 5"]),
        (answers.NUMBERS, [[1, 2], [3, 4]], ["[[1 2] [3 4]]", "[1,2],[3,4]"], ["[[1,3],[2,4]]"]),
        (Form(Kind.DTYPE), "int32", ["tf.int32", "Int32", "'int32'", "int 32"], ["int64", "error"]),
        (answers.SHAPE_OR_FAILS, "error", ["error", "Error"], ["(2,)"]),
        (answers.TEXT, "a/b:0", ["a/b:0", '"a/b:0"'], ["a/b"]),
        (Form(Kind.ONE, options={"same": "No change", "up": "Up"}), "same", ["no change"], ["UP"]),
        (SOME, ["a", "c"], ["c a", "A and C", "['a', 'c']"], ["a", "a, b, c"]),
        (SOME, ["a", "c"], ["ac", "AC"], ["ab", "abc"]),
        (answers.RANK, 2, ["two", "rank 2", "The rank is 2."], ["three"]),
        (answers.SHAPE, [4, 3], ["(4, 3).", "TensorShape([4, 3])", "the shape is 4x3"], ["(4,)."]),
        (answers.SHAPE_OR_FAILS, "error", ["Error!", "it fails", "an InvalidArgumentError"], []),
        (answers.NUMBER, 3, ["epoch 3", "3.", "three"], ["epoch 4", ".3"]),
        (answers.NUMBERS, [40, 30], ["40 and 30", "40. 30."], ["30 and 40"]),
        (answers.TEXT, "model/rate:0", ["model/rate:0"], ["rate:0", "/rate:0"]),
        (Form(Kind.ONE, options={"zero": "Zero", "None": "None"}), "zero", ["0", "0.0"], ["none"]),
        (Form(Kind.ONE, options={"A": "A", "C": "C"}), "C", ["model C", "c."], ["model A"]),
    ],
)
def test_the_ways_to_type_an_answer(form, answer, accepted, refused):
    for typed in accepted + refused:
        assert form.agree(form.read(typed), answer) == (typed in accepted), typed


@pytest.mark.parametrize("kind", Kind)
def test_any_typing_is_read_or_refused_in_words(kind):
    form, rng = Form(kind, options=SOME.options if kind in (Kind.ONE, Kind.SOME) else {}), Random(0)
    pieces = [*"0129[](),./-x%e ?'٣²", "None", "nan", "inf", "1e999", "9" * 40, "int8", "[[", "]]"]
    for _ in range(1500):
        try:
            given = form.read("".join(rng.choices(pieces, k=rng.randint(0, 7))))
        except InputError:
            continue
        assert form.agree(given, given)
        assert form.write(given)


@pytest.mark.parametrize("typed", ["", "(2,", "twoo", "open('made', 'w')", "9**9**9", "<b>x</b>"])
def test_a_typo_costs_nothing_and_is_never_run(typed, tmp_path):
    for question in (each for topic in TOPICS for each in questions(topic, 4)):
        asking = Round("", [question])
        assert asking.submit(typed) == (question.form.kind is Kind.TEXT and bool(typed))
        assert "<b>x" not in asking.reply.html
    assert not list(tmp_path.iterdir())


def press_enter(panel):
    panel.field._handle_custom_msg({"event": "submit"}, [])


def test_enter_counts_once_and_starts_no_thread():
    told, threads = [], threading.active_count()
    asking = Round("", questions("rank", 2), lambda *outcome: told.append(outcome))
    panel = asking.panel()
    panel.field.value = "9"
    for _ in range(3):
        press_enter(panel)
    assert told == [("rank", "wrong")]
    assert "You said 9" in panel.reply.value
    assert (panel.field.value, threading.active_count()) == ("", threads)


def test_answers_that_are_tapped():
    some = first("running", lambda each: each.form.kind is Kind.SOME)
    one = first("none", lambda each: each.form.kind is Kind.ONE)
    fails = first("product", lambda each: each.reasoned == "error")
    asking = Round("", [some, one, fails], closing=lambda: None)
    panel, names = asking.panel(), list(some.form.options)
    for name in [names[-1], *some.answer(), names[-1]]:  # a second tap takes it back
        panel.options[names.index(name)].click()
    panel.check.click()
    panel.options[list(one.form.options).index(one.answer())].click()
    panel.fails.click()
    assert asking.right == 3
    assert "3 of 3 right" in panel.root.children[0].outputs[0]["data"]["text/html"]


def test_the_still_is_the_same_every_time():
    assert drill_view(["rank", "running"]).still == drill_view(["rank", "running"]).still


def test_an_unknown_topic_or_route_is_named():
    with pytest.raises(ValueError, match="but not 'axes'"):
        drill_view(["axes"])
    with pytest.raises(ValueError, match="not 'long'"):
        exam("long", Random(0))


def sit(asking, known, slips=()):
    while question := asking.question:
        is_known = question.topic in known and len(asking.results) not in slips
        asking.submit(right(question) if is_known else wrong(question))
    return asking.card()


LADDER = [name for stage in STAGES for name in stage]


@pytest.mark.parametrize("slips", [(), (6,), (7,)])
@pytest.mark.parametrize("reached", range(len(LADDER) + 1))
def test_the_check_up_starts_at_the_first_topic_that_is_not_known(reached, slips, tmp_path):
    asking = CheckUp(Random(reached)).round
    card = sit(asking, {*SKILLS, *LADDER[:reached]}, slips if reached > 4 else ())
    number = TOPICS[LADDER[reached]].lesson if LADDER[reached:] else "23"
    assert re.findall(r'href="(.*?)"', card.html) == [f"{COURSE.lesson(number).name}.ipynb"]
    assert len(asking.results) <= 16
    assert not list(tmp_path.iterdir())


def test_the_check_up_names_the_python_that_was_missed():
    card = sit(CheckUp(Random(0)).round, SKILLS.keys() - {"slicing", "format_strings"})
    named = [skill.title for skill in SKILLS.values() if skill.title in card.text]
    assert named == ["Slices", "Format strings"]


@pytest.mark.parametrize("route", ["full", "short"])
def test_the_final_covers_its_route_and_says_what_to_look_at_again(route):
    asking = exam(route, Random(0))
    card = sit(asking, TOPICS.keys() - {"axis", "descent"})
    taught = {lesson.number for lesson in COURSE.routes[route]}
    asked = [topic for topic, _ in asking.results]
    assert set(asked) == {name for name, topic in TOPICS.items() if topic.lesson in taught}
    assert len(asked) == asking.total
    assert re.findall(r'href="(\d+)', card.html) == ["06", "16"]
    assert {"full": "Operations: 3 of 4", "short": "Operations: 4 of 6"}[route] in card.text
