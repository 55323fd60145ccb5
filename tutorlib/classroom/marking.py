"""Mark one notebook. An answer is what the student's own last check of it sees on Run All.

If that is not right, the answer may still be rescued from an accident. A rescue never takes away,
and never gives a second try at an answer that the student's check did not judge.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.marks import Mark, Marked
from tutorlib.classroom.plan import Cell, Plan
from tutorlib.classroom.replay import Replay, Sighting, event, in_its_cell, it_raised
from tutorlib.classroom.sandbox.runner import Sandbox
from tutorlib.classroom.written import Writing
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.quizzes.judging import Sheet, judge_sheet, quiz_card
from tutorlib.exercises.verdict import Outcome, Verdict
from tutorlib.language import sentences, tr

SHOWN_CODE = 3_000  # characters
SHOWN_CARD = 100_000
SHOWN_NOTEBOOK = 200_000
EARLIER_ANSWERS = 5  # how many later cells may be passed over on the way back to a real answer


class Marking:
    def __init__(
        self,
        cells: list[tuple[int, str]],
        key: AnswerKey,
        sandbox: Sandbox,
        files: Mapping[str, Path],
        shown_correct: Collection[str],
        notes: Sequence[tuple[int, str]] = (),
    ) -> None:
        self.cells = cells
        self.writing = Writing(cells, notes, key) if key.written else None
        self.key = key
        self.plan = Plan(cells, key)
        self.replay = Replay(key, sandbox, files)
        self.shown_correct = shown_correct
        self.seen: dict[str, Sighting] = {}

    def run(self) -> Marked:
        self.seen = self.replay.checks(self.plan.as_handed_in, self.key.questions)
        self._run_all_forgivingly()
        self._try_where_written()
        self._look_for_second_answers()
        marks = [self._mark(name) for name in self.key.questions]
        errors = {cell.position: (cell, error) for cell, error in self.replay.errors.items()}
        cell_errors = [
            event(cell, error)
            for cell, error in errors.values()
            if cell.code not in self.key.provided.code  # some lesson cells fail on purpose
        ]
        return Marked(marks, cell_errors[:20], self._doubts(marks), self._record())

    def _outcome(self, name: str) -> Outcome | None:
        return self.seen[name].verdict.outcome if name in self.seen else None

    def _unaccepted(self) -> list[str]:
        accepted = {name for name, seen in self.seen.items() if seen.verdict.is_accepted}
        return [name for name in self.key.questions if name not in accepted]

    def _run_all_forgivingly(self) -> None:
        """Let the checks see what they would on a computer that has what this one lacks."""
        names = self._unaccepted()
        if not self.replay.met_a_lack:
            was_mended = [(cell.position, cell.code) for cell in self.plan.mended] != self.cells
            failed = [name for name in names if self._outcome(name) in (None, Outcome.CRASHED)]
            names = failed if was_mended else []
        for name, again in self.replay.checks(self.plan.mended, names, forgiving=True).items():
            if name not in self.seen or again.verdict.credit >= self.seen[name].verdict.credit:
                self.seen[name] = again

    def _try_where_written(self) -> None:
        """Look for the answers that no check had a fair sight of."""
        plan, replay = self.plan, self.replay
        names = [name for name in self._unaccepted() if self._was_missed(name)]
        found = replay.tries(plan.steps(names))
        for _ in range(EARLIER_ANSWERS):
            empty = [name for name, seen in found.items() if seen.is_no_answer]
            found |= replay.tries(plan.steps([name for name in empty if plan.pass_over(name)]))
        # It may need a helper or an import from further down, or be mended there among others.
        too_soon = {cell for cell, ending in replay.errors.items() if "NameError" in ending.error}
        early = [
            name
            for name, seen in found.items()
            if not seen.verdict.is_accepted
            and (
                seen.error.startswith("NameError")
                or plan.answer(name) in too_soon
                or plan.written[name][-1:] not in ([], [plan.answer(name)])
            )
        ]
        self._keep_the_better(found, replay.tries(plan.steps_ending_with(early, again=too_soon)))
        self._keep_the_better(self.seen, found)

    def _look_for_second_answers(self) -> None:
        """Even a right answer is in doubt if the student, not told so, went on to change it."""
        names = [
            name
            for name, seen in self.seen.items()
            if len(self.replay.unjudged.answers[name]) == 1
            and self.plan.may_change(name, seen.step)
        ]
        self.replay.tries(self.plan.steps_to_the_end(names))

    def _keep_the_better(self, kept: dict[str, Sighting], others: dict[str, Sighting]) -> None:
        def merit(seen: Sighting) -> tuple:
            is_answer = not (seen.is_unrun or seen.is_no_answer)
            verdict = seen.verdict
            return (
                verdict.is_accepted,
                verdict.credit,
                is_answer,
                bool(seen.lack),
                verdict.outcome == Outcome.WRONG,
            )

        for name, other in others.items():
            if name not in kept or merit(other) > merit(kept[name]):
                kept[name] = other

    def _was_missed(self, name: str) -> bool:
        if not (seen := self.seen.get(name)):
            return True
        assert isinstance(seen.step, Cell)
        written, position = self.plan.written, seen.step.position
        below = {other for other in written if any(c.position > position for c in written[other])}
        if name in below or seen.is_unrun or seen.error.startswith("NameError"):
            return True
        if written[name] and seen.is_no_answer:
            return True
        # It may call another answer, which is still the starter here and is typed further down.
        starters = {cell.code for cell in self.plan.as_handed_in if cell.position < position}
        stale = {other for other in below if self.key.provided.starters[other] & starters}
        return bool(stale and stale & self.plan.needs(name))

    def _answer_cell(self, name: str) -> Cell | None:
        seen = self.seen.get(name)
        if seen and isinstance(check := seen.step, Cell):
            above = [cell for cell in self.plan.written[name] if cell.position <= check.position]
            if above:
                return above[-1]
        return self.plan.answer(name)

    def _mark(self, name: str) -> Mark:
        question, cell, seen = (
            self.key.questions[name],
            self._answer_cell(name),
            self.seen.get(name),
        )
        mark = Mark(name, question["title"], question["points"], Outcome.CRASHED, "")
        mark.code = cell.code[:SHOWN_CODE] if cell else ""
        if seen is None:
            mark.reason = tr("The answer was not reached in the notebook's time.")
        elif self._outcome(name) == Outcome.NOT_ATTEMPTED and cell in self.replay.errors:
            mark.reason = in_its_cell(self.replay.errors[cell])
        else:
            _fill_in(mark, question, seen)
        if outside := self._words_outside(mark):
            mark.outcome, mark.card = Outcome.RECEIVED, ""
            mark.text = f"{mark.text}\n\n{outside}".strip()
            mark.reason = "A person will read this, with what was written outside the quotes."
        elif conflict := self.replay.unjudged.conflict(name):
            mark.hold(conflict)
        elif not (seen and seen.verdict.is_accepted) and (cause := self._our_fault(mark, seen)):
            mark.hold(tr("The fault may be the grader's: {cause}.", cause=_unstopped(cause)))
        elif question["kind"] == "quiz" and mark.outcome == Outcome.CRASHED:
            self._read_a_broken_quiz(mark)
        return mark

    def _read_a_broken_quiz(self, mark: Mark) -> None:
        """One lost comma or quote stops the cell, and must not cost every answer in it."""
        question, (trial, *_) = self.key.questions[mark.exercise], self.key.trials[mark.exercise]
        sheet = Sheet.in_text(question, mark.code)
        verdict = judge_sheet(question, trial, {}, sheet)
        is_read = any(sheet.answers)
        reading = [tr("Its text was read line by line."), verdict.reason] if is_read else []
        mark.hold(sentences(tr("{sentence}.", sentence=_unstopped(mark.reason)), *reading))
        if is_read:
            mark.quiz_id, mark.card = sheet.student, str(quiz_card(question, verdict, sheet).html)

    def _unread_in_quiz(self, name: str) -> list[str]:
        question, seen = self.key.questions[name], self.seen.get(name)
        if question["kind"] != "quiz" or not seen or not seen.verdict.result:
            return []
        sheet = Sheet.of(question, seen.verdict.result)
        return sheet.unread(seen.verdict.trial["expected"]["bank"]) if sheet else []

    def _words_outside(self, mark: Mark) -> str:
        if self.writing and mark.exercise in self.key.written:
            return self.writing.outside(mark.exercise, mark.text)
        return ""

    def _our_fault(self, mark: Mark, seen: Sighting | None) -> str:
        if cause := tr(self.replay.our_trouble) or (seen and seen.lack):
            return cause
        if mark.exercise in self.key.engine_only:
            return tr("this exercise looks inside tutorlib's engine, which real TensorFlow is not")
        if mark.exercise not in self.shown_correct:
            return ""
        if mark.outcome == Outcome.CRASHED or (seen and seen.error):
            happened = it_raised(_headline(seen.error)) if seen and seen.error else mark.reason
        else:
            happened = next((event(cell, how) for cell, how in self.replay.stopped.items()), "")
        return happened and tr(
            "the notebook shows Correct, but it did not run here. {event}", event=happened
        )

    def _doubts(self, marks: list[Mark]) -> list[str]:
        doubts = [f"{cell} {cause}." for cell, cause in self.replay.stopped.items()][:20]
        unaccepted = self._unaccepted()
        for mark in marks:
            name, written = mark.exercise, self.plan.written[mark.exercise]
            if name not in unaccepted or mark.needs_a_person:
                continue
            if mark.outcome == Outcome.CRASHED and (not mark.card or "NameError" in mark.reason):
                doubts.append(f"{name}: {mark.reason}")
            elif unread := self._unread_in_quiz(name):
                quoted = ", ".join(f"“{typed[:40]}”" for typed in unread[:5])
                doubts.append(f"{name}: what could not be read was marked wrong: {quoted}.")
            elif name in self.shown_correct:
                doubts.append(f"{name} shows Correct in the notebook, but is not when run afresh.")
            elif len({cell.code for cell in written}) > 1:
                doubts.append(f"{name} has several answers, and the one that counts is not right.")
            elif not written and not self.plan.starter(name):
                doubts.append(f"No cell defines {name}.")
        return doubts

    def _record(self) -> list[dict[str, Any]]:
        errors = {cell.position: it.error or it.stop for cell, it in self.replay.errors.items()}
        record, room = [], SHOWN_NOTEBOOK
        for position, code in self.cells:
            texts = {
                "source": code[:SHOWN_CODE],
                "output": self.replay.outputs.get(position, ""),
                "error": errors.get(position, ""),
            }
            if (room := room - sum(map(len, texts.values()))) < 0:
                break
            record.append({"position": position, **texts})
        return record


def _fill_in(mark: Mark, question: dict[str, Any], seen: Sighting) -> None:
    verdict = seen.verdict
    mark.outcome, mark.mistake = verdict.outcome, verdict.mistake
    mark.partial, mark.text, mark.is_shortcut = verdict.partial, verdict.text, verdict.is_shortcut
    mark.reason = sentences(verdict.reason, *verdict.clues)[:500]
    if verdict.outcome == Outcome.WRONG or (verdict.outcome == Outcome.CRASHED and verdict.result):
        mark.card = _card(question, verdict)
    if question["kind"] == "quiz" and verdict.outcome != Outcome.NOT_ATTEMPTED:
        _fill_in_quiz(mark, question, verdict)
    if verdict.mistake:  # it may raise, but the author foresaw it: no accident
        mark.outcome = Outcome.WRONG
    elif verdict.outcome == Outcome.CRASHED and seen.error:
        mark.reason = it_raised(_headline(seen.error))  # the card advises; this is the cause


def _fill_in_quiz(mark: Mark, question: dict[str, Any], verdict: Verdict) -> None:
    if sheet := Sheet.of(question, verdict.result):
        if verdict.outcome == Outcome.RECEIVED:
            mark.hold(verdict.reason)
        mark.quiz_id, mark.card = sheet.student, _card(question, verdict)


def _unstopped(sentence: str) -> str:
    return sentence.removesuffix(".").removesuffix("。")


def _headline(error: str) -> str:
    return error.partition("\n")[0][:480].removesuffix(": ")


def _card(question: dict[str, Any], verdict: Verdict) -> str:
    try:
        html = verdict_card(question, verdict, interactive=False).html
    except Exception:  # the result it shows came from the student, and can be anything
        return ""
    return str(html) if len(html) <= SHOWN_CARD else ""
