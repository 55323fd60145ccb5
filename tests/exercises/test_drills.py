import re
from ast import literal_eval
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from tutorlib.exercises.drills.drill import Drill
from tutorlib.exercises.drills.questions import TOPICS, Question


@pytest.mark.parametrize("topic", TOPICS)
def test_every_question_can_be_answered_and_they_keep_coming(topic):
    drill, seen = Drill([topic], seed=0), set()
    for _ in range(150):
        seen.add(drill.question.code)
        assert drill.submit(str(drill.question.answer())), drill.reply.text
    assert drill.right == drill.streak == 150
    assert len(seen) > 75


def test_broadcasting_answers_agree_with_numpy():
    rng, answers = Random(0), []
    for question in (TOPICS["broadcasting"](rng) for _ in range(100)):
        try:
            answers.append(np.broadcast_shapes(*question.given.values()))
        except ValueError:
            answers.append("error")
        assert question.answer() == answers[-1]
    assert 10 < answers.count("error") < 50


def peeled(items):
    return (len(items), *peeled(items[0])) if isinstance(items, list) else ()


def by_its_explanation(question):
    """What a learner gets by doing as the explanation says, with no engine."""
    why, code, x = question.why, question.expression, question.given.get("x")
    if why.startswith("The rank is how many"):
        return len(x)
    if why.startswith("Count the opening square"):
        return re.split(r"\d", code)[0].count("[")
    if why.startswith("Peel"):
        return peeled(list(literal_eval(code.removeprefix("tf.constant"))))
    if why.startswith("A number with no square"):
        return None if "[" in code else ()
    if why.startswith("A single index"):
        parts = code[2:-1].split(", ")
        picks = [{":": n, ":2": 2, "1:": n - 1}.get(p) for p, n in zip(parts, x, strict=False)]
        return (*filter(None, picks), *x[len(parts) :])
    if why.startswith("Line the shapes"):
        rank = max(map(len, question.given.values()))
        pairs = list(
            zip(*((1,) * (rank - len(s)) + s for s in question.given.values()), strict=True)
        )
        return tuple(map(max, pairs)) if all(a == b or 1 in (a, b) for a, b in pairs) else "error"
    if said := re.match(r"Axis . disappears.* each (row|column)", why):
        op, rows = re.match(r"tf.reduce_(\w+)\((.*), axis", code).groups()
        lines = literal_eval(rows) if said[1] == "row" else zip(*literal_eval(rows), strict=True)
        return list(map({"sum": sum, "max": max, "min": min}[op], lines))
    if said := re.match(r"Axis (-?\d) has size (\d)", why):
        sizes, axis = list(x), int(said[1])
        assert sizes[axis] == int(said[2])
        sizes[axis] = 1 if "leaves a 1" in why else None
        return tuple(filter(None, sizes))
    asked_for = re.findall(r"tf\.((?:float|u?int)\d+)", code)
    if why.startswith("A NumPy array"):
        return "float64" if re.search(r"\d\.\d", code) else "int64"
    if why.startswith("`dtype=`"):
        return asked_for[0] if "float" in asked_for[0] else "error"
    if asked_for:
        return asked_for[0] if len(set(asked_for)) == 1 else "error"
    return re.findall(r"`(\w+)`", why)[-1]


@pytest.mark.parametrize("topic", TOPICS)
def test_following_the_explanation_gives_the_engines_answer(topic):
    rng = Random(1)
    for question in (TOPICS[topic](rng) for _ in range(500)):
        assert by_its_explanation(question) == question.answer(), question


@pytest.mark.tensorflow
@pytest.mark.parametrize("topic", TOPICS)
def test_real_tensorflow_gives_the_same_answers(topic, monkeypatch):
    import tensorflow

    rng = Random(0)
    questions = [TOPICS[topic](rng) for _ in range(150)]
    ours = [question.answer() for question in questions]
    monkeypatch.setattr("tutorlib.tf", tensorflow)
    monkeypatch.setattr("tutorlib.core.errors.InvalidArgumentError", tensorflow.errors.OpError)
    assert [question.answer() for question in questions] == ours


@pytest.mark.parametrize("typed", ["", "(2,", "two", "open('made', 'w')", "9**9**9", "<b>x</b>"])
@pytest.mark.parametrize("topic", TOPICS)
def test_a_typo_costs_nothing_and_is_never_run(topic, typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drill = Drill([topic], seed=0)
    question = drill.question
    assert not drill.submit(typed)
    assert (drill.question, drill.answered) == (question, 0)
    assert "<b>x" not in drill.reply.html
    assert not list(tmp_path.iterdir())


def test_the_controls():
    drill = Drill(["axis"], seed=0)
    drill.question = Question("shape", "tf.reduce_sum(x, axis=0)", "Because.", {"x": (2, 3)})
    asked, controls, reply = drill.panel().children
    field, submit, give_up = controls.children
    field.value = "(2,)"
    submit.click()
    assert "You said (2,). The shape is (3,)." in reply.value
    assert field.value == ""
    give_up.click()
    assert "0 of 2 right" in asked.value


def test_pressing_again_keeps_the_mark_and_counts_once():
    drill = Drill(["rank"], seed=0)
    _, controls, reply = drill.panel().children
    field, submit, _ = controls.children
    field.value = "9"
    with ThreadPoolExecutor(4) as presses:
        for _ in range(4):
            presses.submit(submit.click)
    assert "You said 9" in reply.value
    assert drill.answered == 1


def test_the_still_is_the_same_every_time():
    first, second = (Drill(["rank", "dtype"]).view().still for _ in range(2))
    assert first == second
