"""Run one notebook's steps in a sandbox, and judge what comes back out here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.plan import Action, Cell
from tutorlib.classroom.sandbox.lacks import our_lack, tells_of_a_full_disk
from tutorlib.classroom.sandbox.runner import WROTE_OVER, Job, Run, Sandbox
from tutorlib.classroom.unjudged import Unjudged
from tutorlib.exercises.judge import judge
from tutorlib.exercises.library import on_tensorflow
from tutorlib.exercises.verdict import Outcome, Verdict
from tutorlib.language import phrase, tr

DISK_FULL = phrase("the grader's temporary disk was full")
KILLED = phrase("something killed its process, perhaps because the machine was short of memory")


class Ending(NamedTuple):
    """Why a cell did not finish: one or the other."""

    error: str = ""
    stop: str = ""

    def __str__(self) -> str:
        return self.stop or tr("raised {error}", error=self.error)


@dataclass
class Sighting:
    """What one check or try of an answer saw."""

    verdict: Verdict
    step: Action
    error: str = ""  # what the answer raised
    lack: str = ""  # why the fault may be ours
    is_unrun: bool = False  # its cell failed, so there was nothing new to try
    is_borrowed: bool = False  # a function's name holds something else, such as its result

    @property
    def is_no_answer(self) -> bool:
        return self.is_borrowed or self.verdict.outcome == Outcome.NOT_ATTEMPTED


class Replay:
    """When a step kills its process, a new one runs the steps again without the part that did."""

    def __init__(self, key: AnswerKey, sandbox: Sandbox, files: Mapping[str, Path]) -> None:
        self.key = key
        self.sandbox = sandbox
        self.files = files
        self.seconds_left = sandbox.limits.notebook_seconds
        self.errors: dict[Cell, Ending] = {}
        self.outputs: dict[int, str] = {}  # by position
        self.stopped: dict[Cell, str] = {}
        self.unjudged = Unjudged(key)
        self.met_a_lack = False
        self.our_trouble = ""  # something that may have spoiled any answer
        self._cut_at: dict[Cell, int] = {}
        self._past_limits: dict[Cell, dict[int, str]] = defaultdict(dict)  # by statement
        self._lost_checks: dict[Action, dict[str, str]] = defaultdict(dict)

    def checks(
        self, cells: Sequence[Cell], names: Collection[str], forgiving: bool = False
    ) -> dict[str, Sighting]:
        """Run All, and give what the notebook's own last check of each of these answers saw."""
        job = Job(self.key.name, self._exercises(names), self.files, forgiving)
        return self._complete(cells, job)

    def tries(self, steps: Sequence[Action]) -> dict[str, Sighting]:
        """Try the answers that are named among the steps, taking no notice of any check."""
        names = [step for step in steps if isinstance(step, str)]
        for name in names:
            self._lost_checks.pop(name, None)
        last = max(map(steps.index, names), default=-1)
        return self._complete(steps[: last + 1], Job("", self._exercises(names), self.files, True))

    def _exercises(self, names: Collection[str]) -> dict[str, Any]:
        return {
            name: {
                "question": self.key.questions[name],
                "inputs": [trial["given"] for trial in self.key.trials[name]],
            }
            for name in names
        }

    def _complete(self, steps: Sequence[Action], job: Job) -> dict[str, Sighting]:
        reports: dict[str, tuple[int, dict]] = {}
        while job.exercises and steps and self.seconds_left > 0 and self.our_trouble != DISK_FULL:
            messages = [self._message(step, job.forgiving) for step in steps]
            run = self.sandbox.run(messages, self.seconds_left, job)
            self._take_in(steps, run)
            at = len(run.done)
            reports |= run.checks
            if at == len(steps) or not self._leave_out(steps[at], run):
                break
            if run.checking:
                reports[run.checking] = at, {"skipped": True}
            elif at == len(steps) - 1 and not job.forgiving:
                break
        return {
            name: self._sighting(name, steps[at], report)
            for name, (at, report) in reports.items()
            if name in job.exercises
        }

    def _message(self, step: Action, forgiving: bool) -> dict[str, Any]:
        if isinstance(step, str):
            return {"try": step, "skip": list(self._lost_checks[step])}
        code = on_tensorflow(step.code) if self.sandbox.python.has_tensorflow else step.code
        past_limits = self._past_limits[step]
        stops = [self._cut_at[step]] if step in self._cut_at else []
        return {
            "code": code,
            "stop": min(stops if forgiving else [*stops, *past_limits], default=None),
            "over": list(past_limits.items()),
            "skip": list(self._lost_checks[step]),
            "own": step.code not in self.key.provided.code,
        }

    def _take_in(self, steps: Sequence[Action], run: Run) -> None:
        self.seconds_left -= run.seconds
        self.met_a_lack |= run.met_a_lack
        if run.disk_was_full or any(map(tells_of_a_full_disk, run.done)):
            self.our_trouble = DISK_FULL
        elif run.was_killed:
            self.our_trouble = KILLED
        for step, error, output in zip(steps, run.done, run.outputs, strict=False):
            if isinstance(step, Cell):
                self.outputs.setdefault(step.position, output)
                if error:
                    self.errors[step] = Ending(error)
                elif step not in self.stopped:
                    self.errors.pop(step, None)

    def _leave_out(self, step: Action, run: Run) -> bool:
        """Drop whatever stopped this run. False if the next run would be no different."""
        if isinstance(step, str):
            run.checking = step
        if run.checking and run.checking not in self._lost_checks[step]:
            self._lost_checks[step][run.checking] = run.stopped
            return True
        statement = max(run.statement, 0)
        if isinstance(step, str) or self._cut_at.get(step) == statement:
            return False
        self.stopped[step], self.errors[step] = run.stopped, Ending(stop=run.stopped)
        if run.ended_itself or statement in self._past_limits[step]:
            self._cut_at[step] = statement  # what it defined before that still counts
        else:  # the student's own computer set no limits, so the rest of the cell ran there
            self._past_limits[step][statement] = tr(
                "the grader has limits ({event})", event=event(step, run.stopped)
            )
            self.met_a_lack = True
        return True

    def _sighting(self, name: str, step: Action, report: dict) -> Sighting:
        def crashed(reason: str, **details: Any) -> Sighting:
            return Sighting(Verdict(Outcome.CRASHED, reason[:500]), step, **details)

        match report:
            case {"skipped": True}:
                cause = self._lost_checks[step].get(name, tr(WROTE_OVER))
                return crashed(tr("The answer {what_happened}.", what_happened=cause))
            case {"unrun": str(error)}:
                return crashed(in_its_cell(Ending(error)), is_unrun=True)
            case {"raised": str(error)}:
                return crashed(it_raised(error))
        results = report.get("results")
        try:
            verdict = judge(self.key.questions[name], self.key.trials[name], results)
            self.unjudged.note(name, step, results, verdict)
        except Exception as error:  # no one student's results may stop the class
            lack = tr("tutorlib could not judge it ({error})", error=type(error).__name__)
            return crashed("", lack=lack)
        errors = _errors_in(results)
        if any(map(tells_of_a_full_disk, errors)):
            self.our_trouble = DISK_FULL
        lack = next(
            filter(None, starmap(our_lack, errors.items())), str(report.get("lack", ""))[:400]
        )
        raised = "".join(_errors_in([verdict.result]))
        return Sighting(verdict, step, raised, lack, is_borrowed=bool(report.get("borrowed")))


def event(cell: Cell, what_happened: Ending | str) -> str:
    return tr("{cell} {what_happened}", cell=cell, what_happened=what_happened)


def in_its_cell(ending: Ending) -> str:
    return tr("Its cell {what_happened}", what_happened=ending)


def it_raised(error: str) -> str:
    return tr("It raised {error}", error=error)


def _errors_in(results: Any) -> dict[str, str]:
    """Each error, with its reason if it gave one."""
    found = {}
    for result in results if isinstance(results, list) else ():
        match result:
            case {"error": {"type": str(kind), "message": str(message), **rest}}:
                found[f"{kind}: {message}"] = str(rest.get("reason", ""))
    return found
