"""Decide an outcome from plain data alone: the trials, and what the learner's answer did."""

from collections.abc import Sequence
from typing import Any

from tutorlib.exercises import method
from tutorlib.exercises.compare import problem
from tutorlib.exercises.credit import parts_earned
from tutorlib.exercises.describe import describe
from tutorlib.exercises.diagnosis import Case, clues, recognise, strays
from tutorlib.exercises.method import Conduct
from tutorlib.exercises.receiving import receive
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data, size, to_python
from tutorlib.exercises.verdict import Outcome, Trial, Verdict
from tutorlib.language import phrase, sentences, tr

MAX_REASON = 500
MAX_CLUE = 1_000
NOT_A_PREDICTION = phrase(
    "Your cell has code work this out, and the exercise is to foresee it. Work it out in your "
    "head or on paper, and type what you expect in plain Python."
)


def judge(question: Question, trials: Sequence[Trial], results: Any) -> Verdict:
    try:
        return _judge(question, trials, results)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        # Results come from the learner's process, which can send anything at all.
        return Verdict(Outcome.CRASHED, tr("The answer gave a result that could not be read."))


def _judge(question: Question, trials: Sequence[Trial], results: Sequence[Result]) -> Verdict:
    if all("blank" in result for result in results):
        return Verdict(Outcome.NOT_ATTEMPTED, str(results[0]["blank"]))
    if results[0].get("computed"):
        return Verdict(Outcome.WRONG, tr(NOT_A_PREDICTION), is_computed=True)
    if question["kind"] == "quiz":
        from tutorlib.exercises.quizzes.judging import judge_quiz

        return judge_quiz(question, trials[0], results[0])
    if question["kind"] == "written" or question.get("secret"):
        return receive(question, trials[0], results[0])
    was_stopped = any("stopped" in result for result in results)
    cases = [
        Case(trial, result, problem(question, trial["expected"], result))
        for trial, result in zip(trials, results, strict=True)
        if not (was_stopped and "skipped" in result)
    ]
    if not (failures := [case for case in cases if case.problem]):
        return _judge_the_method(question, cases)
    # Code that is broken on purpose is shown on an ordinary input, where its fault is plain to see.
    is_untouched = results[0].get("untouched")
    shown = failures[0] if is_untouched else min(failures, key=lambda c: _bulk(c.trial["given"]))
    trial, result, reason = shown.trial, shown.result, _cut(str(shown.problem), MAX_REASON)
    for data in [result.get("value"), *result.get("after", {}).values()]:
        if data is not None:
            describe(data)  # whatever is passed on must be fit to show
    if is_untouched:
        reason = sentences(tr("The code is still as it came."), reason)
        return Verdict(Outcome.NOT_ATTEMPTED, reason, None, trial, result)
    outcome = Outcome.CRASHED if "error" in result else Outcome.WRONG
    mistake = recognise(question, cases) or {}
    seen = [_cut(clue, MAX_CLUE) for clue in clues(question, cases, shown, bool(mistake))]
    partial = max(mistake.get("credit", 0), parts_earned(question, cases))
    # A wrong result's parts need not line up with the solution's, so those are not compared.
    conduct = all("value" in result for result in results) and results[0].get("conduct")
    if conduct and (breach := _breach(question, conduct, model={})):
        partial, seen = 0, [*seen, sentences(tr("The method counts here too."), breach)]
    return Verdict(
        outcome,
        reason,
        mistake.get("message"),
        trial,
        result,
        seen,
        has_strays=bool(strays(cases[0])),
        partial=partial,
    )


def _breach(question: Question, conduct: Conduct, model: Conduct) -> str | None:
    for rule in question.get("method", ()):
        if seen := method.breach(rule, conduct, model):
            return sentences(seen, rule["say"])
    return None


def _judge_the_method(question: Question, cases: Sequence[Case]) -> Verdict:
    if breach := _breach(question, cases[0].result.get("conduct", {}), cases[0].model):
        return Verdict(Outcome.WRONG, breach, is_shortcut=True)
    if len(cases) == 1:
        return Verdict(Outcome.CORRECT, _scores(cases[0]))
    if len(cases) == 2:
        return Verdict(Outcome.CORRECT, tr("Right on both inputs."))
    return Verdict(Outcome.CORRECT, tr("Right on all {count} inputs.", count=len(cases)))


def _scores(case: Case) -> str:
    """What was measured against a bound, so that the learner can try to do better."""
    if (expected := case.trial["expected"]["value"])["kind"] != "dict":
        return ""
    yours = case.result["value"]["items"]
    scores = [
        tr("Your result for `{name}` is {score:.4g}.", name=name, score=to_python(yours[name]))
        for name, wanted in expected["items"].items()
        if wanted["kind"] == "range"
    ]
    return sentences(*scores)


def _bulk(given: Data) -> tuple[bool, int, int]:
    """How much there is to read in an input. An empty one comes last: it would show nothing."""
    sizes = [size(data) for data in given["inputs"].values()]
    return 0 in sizes, sum(sizes), len(str(given["inputs"]))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} …"
