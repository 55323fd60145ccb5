"""A check of open-ended training judges as if the solution had been trained too, and is not."""

import pytest

from tutorlib.exercises import checker, source, trials
from tutorlib.exercises.course import Course

BARS = [
    pytest.param(exercise, id=exercise.name)
    for lesson in Course.builtin().lessons.values()
    for exercise in lesson.exercises().values()
    if trials.is_training_to_a_bar(exercise)
]


@pytest.mark.parametrize("exercise", BARS)
def test_the_bar_is_all_that_a_verdict_takes_from_the_solution(exercise):
    solved = trials.make_trials(exercise, trials.PRACTICE_SEED, with_mistakes=False)
    expected = solved[0]["expected"]
    assert expected["conduct"]["notebook functions"] == []
    expected["conduct"] = {key: expected["conduct"][key] for key in trials._HARMLESS}
    assert trials.trials_of_the_bar(exercise, trials.PRACTICE_SEED) == solved


def test_a_right_answer_does_not_wait_for_the_solution(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(checker, "make_trials")
    exercise = Course.builtin().lesson("24").exercises()["postcode_reader"]
    namespace = source.run(exercise.solution_code(), dict(exercise.place.namespace), "cell")
    checker.Checker("24_convolution", namespace).check("postcode_reader")
    assert "Correct" in capsys.readouterr().out
