"""What a lesson's cells call."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tutorlib.exercises import cards
from tutorlib.exercises.check_mode import mode
from tutorlib.exercises.checker import Checker, has_a_page, present
from tutorlib.exercises.course import PRACTICE_SUFFIX, Course
from tutorlib.exercises.lookalikes import what_to_retype
from tutorlib.exercises.memory.noting import enter
from tutorlib.exercises.script import Guess
from tutorlib.language import ENGLISH, phrase, speak, spoken, tr

Command = Callable[[str], None]

NO_ERROR = phrase("No error this time")

_opened: Checker | None = None  # this notebook's lesson
_guesses_made: dict[str, dict[str, Any]] = defaultdict(dict)  # by lesson


def open_lesson(name: str, language: str = ENGLISH) -> tuple[Command, Command, Command]:
    """The lesson's `check`, `hint` and `solution`. Each takes an exercise's name."""
    global _opened
    speak(language)
    if not _opened and has_a_page():
        from IPython import get_ipython

        get_ipython().events.register("post_run_cell", _explain_lookalikes)
    _opened = checker = Checker(name, sys._getframe(1).f_globals)
    enter(name)
    if not mode() and Path(name + PRACTICE_SUFFIX).exists():
        _point_to_the_newest_copy(Path(f"{name}.ipynb"))
    return checker.check, checker.hint, checker.solution


def _explain_lookalikes(result: Any) -> None:
    """In any cell, since Python's own message only gives the character's number."""
    if result and (advice := what_to_retype(result.error_before_exec)):
        present(cards.words(advice))


def _point_to_the_newest_copy(path: Path) -> None:
    from tutorlib.exercises.keeping.assignment import newest_copy

    with suppress(OSError):  # in a folder that is only for reading, the checks still work
        newest = newest_copy(path).name
        if newest not in (path.name, Path(os.environ.get("JPY_SESSION_NAME", "")).name):
            advice = tr(
                "The new version is `{file}`, in this folder, and the answers that you had "
                "saved were copied into it. Carry on in that notebook, and hand that one in.",
                file=newest,
            )
            present(cards.box(cards.AMBER, tr("This assignment has changed"), cards.words(advice)))


def _is_shown() -> bool:
    """Some cells work without the lesson's first, so their language is read from its file."""
    if not _opened and not mode():
        from tutorlib.exercises.keeping.editions import language_at, shipped

        speak(language_at(Path(os.environ.get("JPY_SESSION_NAME") or min(shipped()))) or spoken())
    return mode() != "off"


def guess_first(name: str) -> None:
    """Ask for your guess before showing what the rest of this cell gives."""
    from IPython import get_ipython

    if mode() == "off" or not _opened or not (shell := get_ipython()):
        return
    from tutorlib.exercises.guessing.asking import Asking
    from tutorlib.exercises.guessing.holding import hold_cell

    if _opened.release:
        guesses = {each["name"]: Guess.of(each) for each in _opened.release.get("guesses", [])}
    else:
        guesses = Course.builtin().lesson(_opened.lesson).guesses
    # A copy of an older edition may name a guess that has gone: its cell just runs.
    if guess := guesses.get(name):
        made = _guesses_made[_opened.lesson]
        hold_cell(shell, lambda held: Asking(guess, made, held).present())


@contextmanager
def expect_error(kind: type[Exception] = Exception) -> Iterator[None]:
    """Show the error that the block raises on purpose, and let the notebook carry on.

    >>> with expect_error():
    ...     1 / 0
    ZeroDivisionError (raised on purpose)
        division by zero
    """
    try:
        yield
    except kind as error:
        # An earlier cell has not been run, or a package is not here: the lesson means neither.
        lacks_a_package = isinstance(error, ModuleNotFoundError) and "." not in (error.name or ".")
        if (isinstance(error, NameError) or lacks_a_package) and kind is Exception:
            raise
        title = tr("{error} (raised on purpose)", error=type(error).__name__)
        present(cards.box(cards.RED, title, cards.error_text(str(error).strip())))
    else:
        present(cards.box(cards.GREEN, tr(NO_ERROR)))


def drill(*topics: str) -> None:
    """Endless quick questions on topics such as "shape" or "chain"; on all, if none is named."""
    if _is_shown():
        from tutorlib.exercises.drills.drill import drill_view

        present(drill_view(topics))


def check_up() -> None:
    """About five minutes of questions, to find where to start and what Python to practise."""
    if _is_shown():
        from tutorlib.exercises.drills.placing import check_up_view

        present(check_up_view())


def final(route: str = "full") -> None:
    """A mixed exam on every topic of a route, "full" or "short", with a score for each part."""
    if _is_shown():
        from tutorlib.exercises.drills.exam import final_view

        present(final_view(route))


def review() -> None:
    """Five minutes of fresh questions on what you missed, or may soon forget."""
    if _is_shown():
        from tutorlib.exercises.memory.views import review_view

        present(review_view())


def look_back() -> None:
    """Two questions from earlier lessons, to begin this one with."""
    if _is_shown():
        from tutorlib.exercises.memory.views import warm_up_view

        present(warm_up_view())


def course_map(route: str | None = None) -> None:
    """What you have mastered, and what to do next. Name a route to take it: "short" or "full"."""
    if _is_shown():
        from tutorlib.exercises.memory.views import show_map

        show_map(route)


def download_link() -> None:
    """A link that saves your notebooks and progress to your own computer, as one zip."""
    if _is_shown():
        from tutorlib.exercises import bundle
        from tutorlib.exercises.keeping.restore import settle

        if not mode():
            settle(Path.cwd())
        present(bundle.link(None if mode() else Path.cwd()))


def restore_button() -> None:
    """A button that brings back the work in a zip from `download_link`."""
    if _is_shown():
        from tutorlib.exercises.keeping.chooser import chooser

        present(chooser(None if mode() else Path.cwd()))
