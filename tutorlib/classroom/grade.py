"""`tutorlib grade`: from what was handed in to grades and feedback."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from tutorlib.classroom.answer_key import AnswerKey, course_in
from tutorlib.classroom.course_data import data_files
from tutorlib.classroom.decisions.applying import Applying, owners
from tutorlib.classroom.decisions.file import Decisions, DecisionsFile, People
from tutorlib.classroom.desk.records import as_line, class_record
from tutorlib.classroom.desk.snapshot import not_graded
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.gradebook import Gradebook
from tutorlib.classroom.intake.collect import Intake, Notebook
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.words import Phrase
from tutorlib.classroom.marker import Marker, progress
from tutorlib.classroom.recipe import Recipe, class_wide, read_recipe, write_recipe
from tutorlib.classroom.reports.summary import Summary
from tutorlib.classroom.reports.write import write_reports
from tutorlib.classroom.results import OUTPUTS, RECIPE, SNAPSHOT, Results
from tutorlib.classroom.sandbox import confine
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.classroom.sandbox.python import Python
from tutorlib.classroom.sandbox.runner import Sandbox
from tutorlib.classroom.workroom import workroom
from tutorlib.language import ENGLISH, speaking


class Grading(Recipe):
    """Follow a recipe: collect the notebooks, mark them and write the reports."""

    def run(self) -> Summary:
        self.submissions, self.out = self.submissions.resolve(), self.out.resolve()
        results = Results(self.out)
        grading = self._like_the_class(results) if self._is_a_regrade(results) else self
        summary = grading.write(results, is_update=False)
        if DecisionsFile(self.out).revision() != grading.revision:  # someone was marking meanwhile
            summary, resumed = update(self.out), summary.resumed
            summary.resumed = resumed
        return summary

    def _is_a_regrade(self, results: Results) -> bool:
        return bool(self.students) and (results.private / RECIPE).exists()

    def _like_the_class(self, results: Results) -> "Grading":
        """The last full run's options hold. Only how these notebooks are run may differ."""
        last = Grading(out=self.out, **read_recipe(results.private / RECIPE, self.out))
        before, unsaid = class_wide(last), class_wide(Grading(last.submissions, self.out))
        asked = class_wide(self).items()
        if changed := [name for name, value in asked if value not in (before[name], unsaid[name])]:
            raise GradingError(
                f"The class was graded with other values for {', '.join(changed)}, and --student "
                "changes nobody else's results. Use the same ones, or grade the whole class, "
                "without --student."
            )
        raised = {  # a limit that was raised for the class stays so, unless another is given
            name: max(limit, getattr(last.limits, name))
            for name, limit in vars(self.limits).items()
            if limit == getattr(Limits, name)
        }
        return replace(
            last,
            students=self.students,
            limits=replace(self.limits, **raised),
            tensorflow=self.tensorflow or last.tensorflow,
            jobs=self.jobs,
            allow_unconfined=self.allow_unconfined,
        )

    @speaking(ENGLISH)
    def write(self, results: Results, is_update: bool) -> Summary:
        self.confined = self._can_confine()
        self._protect_inputs()
        decisions = DecisionsFile(self.out).read()
        options = replace(self.options, owners={**self.options.owners, **owners(decisions)})
        lists = ClassLists(self.roster, self.moodle, options)
        assigned = sorted({self.course.lesson(word).name for word in self.lessons})
        python = Python.with_tensorflow(self.tensorflow) if self.tensorflow else Python.ours()
        self.results = results
        with (
            self.results.opened(),
            workroom() as work,
            self._sandboxes(work, python) as sandboxes,  # they warm up while we read
        ):
            intake = self._collect(work, lists)
            wanted = {*assigned, *(notebook.lesson for notebook in intake.notebooks)}
            course = course_in(self.course, ENGLISH)
            keys = {
                name: AnswerKey(lesson, self.seed, course)
                for name, lesson in course.lessons.items()
                if name in wanted
            }
            marker = Marker(intake, keys, self.results, sandboxes)
            if is_update:
                resumed = marker.mark_new()
            elif self.students:
                chosen = [book for name in self.students for book in _notebooks_of(name, intake)]
                resumed = marker.mark_again(chosen)
            else:
                resumed = marker.mark_class()
            decisions = DecisionsFile(self.out).by_key(decisions, _people(intake))
            decided, late = Applying(decisions, intake.members, keys), self.options.late
            book = Gradebook(
                intake.members, keys, marker.marked, self.attempts, assigned, late, decided
            )
            summary = Summary(book, self.assignment, intake, self.confined, resumed)
            self._publish(summary, decisions, python)
        return summary

    def _publish(self, summary: Summary, decisions: Decisions, python: Python) -> None:
        draft, file = self.results.draft, DecisionsFile(self.out)
        file.begin()
        with (draft / SNAPSHOT).open("w", encoding="ascii") as snapshot:
            write_reports(draft, summary, snapshot)
            self.revision = file.stamp(decisions.revision, summary.book.decided.unstamped())
            snapshot.write(as_line(class_record(summary, self.revision)))
        if self._is_a_regrade(self.results):  # one student's limits do not become the class's
            shutil.copyfile(self.results.private / RECIPE, draft / RECIPE)
        else:
            write_recipe(draft / RECIPE, self, self.tensorflow and python.executable)
        self.results.publish()

    def _can_confine(self) -> bool:
        obstacle = confine.obstacle()
        if obstacle and not self.allow_unconfined:
            raise GradingError(
                f"Students' code cannot be confined here: {obstacle}. It could read and change "
                "your files, the solutions among them, and use the network. Grade on a recent "
                "Linux, or pass --allow-unconfined if you accept that."
            )
        return not obstacle

    @property
    def _lists(self) -> list[Path]:
        return [path.resolve() for path in (self.roster, self.moodle) if path]

    def _protect_inputs(self) -> None:
        if not self.submissions.exists():
            raise GradingError(f"There is no folder or zip at {self.submissions}.")
        for path in (self.submissions, self.course.folder, *self._lists):
            replaced = any(path.is_relative_to(self.out / name) for name in OUTPUTS)
            if replaced or self.submissions == self.out:
                raise GradingError(f"The results would overwrite {path}. Choose another --out.")

    @contextmanager
    def _sandboxes(self, work: Path, python: Python) -> Iterator[list[Sandbox]]:
        hidden = [self.submissions, self.out, self.course.folder, work, *self._lists]
        data = data_files(self.course.folder)
        with ExitStack() as stack:
            sandboxes = []
            for number in range(self.jobs or min(len(self.students) or _cores(), _cores())):
                folder = work / f"worker {number}"
                sandbox = Sandbox(folder, self.limits, self.confined, hidden, data, python)
                stack.callback(sandbox.process.close)
                sandboxes.append(sandbox)
            yield sandboxes

    def _collect(self, spool: Path, lists: ClassLists) -> Intake:
        intake = Intake(self.course, spool, lists)
        skip = {self.out, self.course.folder, *self._lists} - {self.submissions}
        intake.collect(self.submissions, skip, partial(progress, "Reading", "file"))
        if not intake.notebooks and not (self.lessons and intake.problems):
            causes = "".join(f"\n  {text}" for text in (intake.problems + intake.strays)[:20])
            raise GradingError(
                f"{self.submissions} holds no readable notebook of this course. "
                f"For an assignment of your own, pass --course.{causes}"
            )
        return intake


def update(out: Path) -> Summary:
    """Write the results again with today's decisions, as the class was last graded."""
    results = Results(out := out.resolve())
    if not (results.private / RECIPE).exists():
        raise not_graded(out)
    with results.turn, results.writing:
        recipe = read_recipe(results.private / RECIPE, out)
        return Grading(out=out, jobs=1, **recipe).write(results, is_update=True)


def _people(intake: Intake) -> People:
    return People((member.key, member.name, member.former_key) for member in intake.members)


def _notebooks_of(name: str, intake: Intake) -> list[Notebook]:
    """The student is named as in grades.csv, with the words in any order."""
    members = intake.members
    found = [each for each in members if name in (each.name, each.key)]
    words = sorted(Phrase(name).words)
    found = found or [each for each in members if sorted(Phrase(each.name).words) == words]
    if len(found) != 1:
        names = [each.name for each in members]
        likely = [each for each in names if name.casefold() in each.casefold()][:5]
        likely = likely or get_close_matches(name, names)
        advice = " or ".join(f'"{each}"' for each in likely) or "a name from grades.csv"
        raise GradingError(f'No one student is called "{name}". Try {advice}.')
    if not found[0].hand_in.notebooks:
        raise GradingError(f"{found[0].name} handed in no notebook that can be run.")
    return found[0].hand_in.notebooks


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
