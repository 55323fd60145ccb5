"""The grader's `check`: where a notebook calls it, the answer is tried on the grader's inputs."""

from collections.abc import Callable, Collection
from typing import Any

from tutorlib.classroom.sandbox.lacks import describe
from tutorlib.classroom.sandbox.shell import GradingShell
from tutorlib.exercises import notebook
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.checker import Checker
from tutorlib.exercises.journal import Failure, journal_of


class Checks:
    def __init__(
        self, shell: GradingShell, exercises: dict[str, Any], reply: Callable[..., None]
    ) -> None:
        self.shell = shell
        self.exercises = exercises  # each one's question and inputs
        self.reply = reply
        self.skipped: Collection[str] = ()  # at this step, their check did not come back

    def listen_to(self, lesson: str) -> None:
        """From now on, `open_lesson(lesson)` gives a `check` that comes here."""
        checks = self

        class ListeningChecker(Checker):
            def check(self, name: Any) -> None:
                if self.lesson == lesson:
                    checks.check(name)

        notebook.Checker = ListeningChecker  # type: ignore[misc]
        notebook.speak = lambda language: None  # the grader says which language a run is in

    def check(self, asked: Any) -> None:
        namespace = self.shell.user_ns
        if callable(asked):  # check(my_function), without the quotes
            names = [name for name in self.exercises if namespace.get(name) is asked]
            asked = names[0] if len(names) == 1 else None
        if isinstance(asked, str) and asked in self.exercises:
            self.try_answer(asked, journal_of(self.shell).failure(asked))

    def try_answer(self, name: str, failure: Failure | None = None) -> None:
        self.reply(checking=name)
        self.reply(checked=self._report(name, failure))

    def _report(self, name: str, failure: Failure | None) -> dict[str, Any]:
        shell, exercise = self.shell, self.exercises[name]
        if name in self.skipped:
            return {"skipped": True}
        if failure:
            return {"unrun": describe(failure.error)}
        try:
            with shell.lookout.watching() as lacks:
                results = attempt(
                    exercise["question"], exercise["inputs"], shell.user_ns, journal_of(shell)
                )
        except BaseException as error:  # such as KeyboardInterrupt, which no attempt catches
            return {"raised": describe(error)}
        behind = shell.losses.lack_behind(name) if shell.losses else ""
        is_borrowed = "parameters" in exercise["question"] and not callable(shell.user_ns.get(name))
        return {"results": results, "lack": behind or "".join(lacks), "borrowed": is_borrowed}
