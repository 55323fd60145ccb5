"""What must hold for every exercise."""

import json

from tutorlib.exercises import source
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.judge import Outcome, judge
from tutorlib.exercises.mutation import near_misses
from tutorlib.exercises.trials import PRACTICE_SEED, grading_trials, make_trials


def through_json(data):
    return json.loads(json.dumps(data))


def results_of(exercise, code, trials, question=None):
    namespace = source.run(code, dict(exercise.place.namespace), "cell")
    givens = [trial["given"] for trial in trials]
    return through_json(attempt(through_json(question or exercise.question()), givens, namespace))


def verdict_on(exercise, code, trials=None):
    trials = trials or through_json(make_trials(exercise, PRACTICE_SEED))
    return judge(exercise.question(), trials, results_of(exercise, code, trials))


def prove(exercise):
    assert len(exercise.hints) >= 2, "give at least two hints"
    assert exercise.why, "say why the solution works, with why="
    if exercise.kind == "written":
        return _prove_written(exercise)
    messages = [message for message, _ in exercise.mistake_codes()]
    assert messages, "declare at least one mistake"
    assert len(set(messages)) == len(messages), "two mistakes share a message"
    has_inputs = bool(getattr(exercise, "given", None))
    is_random = has_inputs or getattr(exercise, "observe", None)
    for seed in [PRACTICE_SEED, 1] if is_random else [PRACTICE_SEED]:
        made = make_trials if seed == PRACTICE_SEED else grading_trials
        trials = through_json(made(exercise, seed))
        _prove_on(exercise, trials, f"with seed {seed!r}")
        if has_inputs and not exercise.observe:
            pasted = [trials[0]["expected"]] * len(trials)
            verdict = judge(exercise.question(), trials, pasted)
            assert verdict.outcome is Outcome.WRONG, "a pasted answer passes: vary the inputs more"


def _prove_written(exercise):
    assert sum(exercise.rubric.values()) == exercise.points, "the rubric shares out the points"
    assert exercise.model_answer, "a learner who is alone needs one to compare with"
    assert verdict_on(exercise, exercise.solution_code()).outcome is Outcome.RECEIVED
    assert verdict_on(exercise, exercise.starter_code()).outcome is Outcome.NOT_ATTEMPTED


def prove_by_mutation(exercise):
    misses = list(near_misses(exercise))
    assert any(miss.is_caught for miss in misses)
    passed = "\n\n-----\n".join(str(miss) for miss in misses if miss.fails_on)
    assert not passed, f"these wrong answers pass: vary `given`, or say what is assumed\n{passed}"
    practice, grading = (
        [trial["given"] for trial in trials]
        for trials in (make_trials(exercise, PRACTICE_SEED, False), grading_trials(exercise, "any"))
    )
    is_same = json.dumps(grading[: len(practice)]) == json.dumps(practice)  # nan != nan
    assert is_same, "the grader could pass what practice catches"


def _prove_on(exercise, trials, when):
    def told(code):
        verdict = verdict_on(exercise, code, trials)
        return verdict, f"{when}:\n{code}\n\n{verdict_card(exercise.question(), verdict).text}"

    verdict, story = told(exercise.solution_code())
    assert verdict.outcome is Outcome.CORRECT, f"the solution fails {story}"
    verdict, story = told(exercise.starter_code())
    assert verdict.outcome is Outcome.NOT_ATTEMPTED, f"the starter counts as an attempt {story}"
    for message, code in exercise.mistake_codes():
        verdict, story = told(code)
        assert verdict.mistake == message, f"this mistake does not draw its own message {story}"
