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


def test_the_still_is_the_same_every_time():
    first, second = (Drill(["rank", "dtype"]).view().still for _ in range(2))
    assert first == second
