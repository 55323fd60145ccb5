"""Mark one notebook: run it in a sandbox, and judge what comes back out here."""

from dataclasses import dataclass, field
from typing import Any

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.plan import Cell, Plan, Step
from tutorlib.classroom.sandbox.runner import Sandbox
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.judge import Outcome, Verdict, judge

SHOWN_CODE = 3_000  # characters
SHOWN_CARD = 100_000
EARLIER_ANSWERS = 5  # how many later cells may be passed over on the way back to a real answer


@dataclass
class Mark:
    exercise: str
    title: str
    points: float
    outcome: str
    reason: str
    mistake: str | None = None
    code: str = ""
    card: str = ""  # HTML, escaped by the same code that draws it in a notebook

    @property
    def score(self) -> float | None:
        """A crash has no score, which is not the same as a score of nothing."""
        if self.outcome == Outcome.CRASHED:
            return None
        return self.points if self.outcome == Outcome.CORRECT else 0


@dataclass
class Marked:
    marks: list[Mark]
    cell_errors: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # reasons for a person to look

    @property
    def score(self) -> float:
        return sum(mark.score or 0 for mark in self.marks)

    @property
    def crashes(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.outcome == Outcome.CRASHED]

    @property
    def attempted(self) -> bool:
        return any(mark.outcome != Outcome.NOT_ATTEMPTED for mark in self.marks)


class Marking:
    """When a step kills its process, a new one runs the notebook again without that step."""

    def __init__(self, cells: list[tuple[int, str]], key: AnswerKey, sandbox: Sandbox) -> None:
        self.key = key
        self.plan = Plan(cells, key)
        self.sandbox = sandbox
        self.seconds_left = sandbox.limits.notebook_seconds
        self.verdicts: dict[str, Verdict] = {}
        self.errors: dict[Cell, str] = {}
        self.stopped: dict[Step, str] = {}
        self.cut_at: dict[Cell, int] = {}

    def run(self) -> Marked:
        self._complete(self.plan.steps())
        for _ in range(EARLIER_ANSWERS):
            names = [name for name in self.verdicts if self._is_no_answer(name)]
            names = [name for name in names if self.plan.pass_over(name)]
            self._try_again(names, self.plan.steps() if names else [])
        # An answer may need a helper or an import that the student wrote further down.
        too_soon = {cell for cell, error in self.errors.items() if "NameError" in error}
        early = [
            name
            for name, verdict in self.verdicts.items()
            if verdict.outcome != Outcome.CORRECT
            and ("NameError" in verdict.reason or self.plan.answer(name) in too_soon)
        ]
        self._try_again(early, self.plan.steps_ending_with(early, again=too_soon))
        marks = [self._mark(name) for name in self.key.questions]
        cell_errors = [
            f"{cell} {error}"
            for cell, error in self.errors.items()
            if cell.code not in self.key.released  # some lesson cells fail on purpose
        ]
        return Marked(marks, cell_errors[:20], self._doubts(marks))

    def _is_no_answer(self, name: str) -> bool:
        """Is the name left blank, or in use for something else, such as a function's result?"""
        verdict = self.verdicts[name]
        blank = verdict.outcome == Outcome.NOT_ATTEMPTED
        borrowed = verdict.reason.startswith(f"`{name}` should be a function")
        return borrowed or (blank and self.plan.answer(name) not in self.errors)

    def _try_again(self, names: list[str], steps: list[Step]) -> None:
        if names and self.seconds_left > 0:
            for name in names:
                del self.verdicts[name]
            self._complete(steps)

    def _complete(self, steps: list[Step]) -> None:
        while self.seconds_left > 0:
            steps = [step for step in steps if isinstance(step, Cell) or not self._settled(step)]
            while steps and isinstance(steps[-1], Cell):
                steps.pop()
            if not steps:
                return
            run = self.sandbox.run([self._message(step) for step in steps], self.seconds_left)
            self.seconds_left -= run.seconds
            for step, outcome in zip(steps, run.done, strict=False):
                if isinstance(step, str):
                    self.verdicts[step] = self._judge(step, outcome)
                elif outcome:
                    self.errors[step] = f"raised {str(outcome)[:400]}"
                elif step not in self.stopped:
                    self.errors.pop(step, None)
            if len(run.done) < len(steps):
                self._leave_out(steps[len(run.done)], run.stopped, run.statement)

    def _judge(self, name: str, results: Any) -> Verdict:
        try:
            return judge(self.key.questions[name], self.key.trials[name], results)
        except Exception as error:  # no one student's results may stop the class
            return Verdict(Outcome.CRASHED, f"It could not be judged ({type(error).__name__}).")

    def _settled(self, name: str) -> bool:
        return name in self.verdicts or name in self.stopped

    def _leave_out(self, step: Step, cause: str, statement: int) -> None:
        self.stopped[step] = cause
        if isinstance(step, Cell):
            self.errors[step] = cause
            self.cut_at[step] = max(statement, 0)  # what the cell defined before that still counts

    def _message(self, step: Step) -> dict[str, Any]:
        if isinstance(step, Cell):
            return {"code": step.code, "stop": self.cut_at.get(step)}
        inputs = [trial["given"] for trial in self.key.trials[step]]
        return {"question": self.key.questions[step], "inputs": inputs}

    def _mark(self, name: str) -> Mark:
        question, cell = self.key.questions[name], self.plan.answer(name)
        verdict = self.verdicts.get(name)
        mark = Mark(name, question["title"], question["points"], Outcome.CRASHED, "")
        mark.code = cell.code[:SHOWN_CODE] if cell else ""
        if verdict is None:
            cause = self.stopped.get(name, "was not reached in the notebook's time")
            mark.reason = f"The answer {cause}."
        elif verdict.outcome == Outcome.NOT_ATTEMPTED and cell and cell in self.errors:
            mark.reason = f"Its cell {self.errors[cell]}"
        else:
            mark.outcome, mark.mistake = verdict.outcome, verdict.mistake
            mark.reason = " ".join([verdict.reason, *verdict.clues])[:500]
            if verdict.outcome in (Outcome.WRONG, Outcome.CRASHED):
                mark.card = _card(question, verdict)
            if verdict.mistake:  # it may raise, but the author foresaw it: no accident
                mark.outcome = Outcome.WRONG
            elif verdict.outcome == Outcome.CRASHED and verdict.result:
                error = verdict.result["error"]  # the card advises; this is for the instructor
                headline = error["message"].partition("\n")[0]
                mark.reason = f"It raised {error['type']}: {headline}"[:500].removesuffix(": ")
        return mark

    def _doubts(self, marks: list[Mark]) -> list[str]:
        doubts = [f"{step} {cause}." for step, cause in self.stopped.items()][:20]
        for mark in marks:
            name, written = mark.exercise, self.plan.written[mark.exercise]
            if mark.outcome == Outcome.CORRECT or name in self.stopped:
                continue
            if mark.outcome == Outcome.CRASHED and (not mark.card or "NameError" in mark.reason):
                doubts.append(f"{name}: {mark.reason}")
            elif len({cell.code for cell in written}) > 1:
                doubts.append(f"{name} has several answers, and the one that counts is not right.")
            elif not written and not self.plan.starter(name):
                doubts.append(f"No cell defines {name}.")
        return doubts


def _card(question: dict[str, Any], verdict: Verdict) -> str:
    try:
        html = verdict_card(question, verdict, interactive=False).html
    except Exception:  # the result it shows came from the student, and can be anything
        return ""
    return str(html) if len(html) <= SHOWN_CARD else ""
