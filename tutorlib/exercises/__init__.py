"""Exercises: declared once by an author, then checked in a notebook or by the grader.

A check has three steps, joined by plain data so that each can run in its own process:

    trials.make_trials   runs the solution and the known mistakes on generated inputs
    attempt.attempt      runs the learner's answer on the same inputs
    judge.judge          compares the two, and feedback.verdict_card words the result
"""

from tutorlib.exercises import assume, method
from tutorlib.exercises.course import borrow
from tutorlib.exercises.declare import (
    build_graph,
    choice,
    exercise,
    predict,
    repair,
    right,
    written,
    wrong,
)
from tutorlib.exercises.declare_quiz import quiz
from tutorlib.exercises.inputs import as_feed, as_numpy, as_placeholder, as_tensor, as_variable
from tutorlib.exercises.notebook import (
    check_up,
    course_map,
    download_link,
    drill,
    expect_error,
    final,
    guess_first,
    look_back,
    open_lesson,
    restore_button,
    review,
)

__all__ = [
    "as_feed",
    "as_numpy",
    "as_placeholder",
    "as_tensor",
    "as_variable",
    "assume",
    "borrow",
    "build_graph",
    "check_up",
    "choice",
    "course_map",
    "download_link",
    "drill",
    "exercise",
    "expect_error",
    "final",
    "guess_first",
    "look_back",
    "method",
    "open_lesson",
    "predict",
    "quiz",
    "repair",
    "restore_button",
    "review",
    "right",
    "written",
    "wrong",
]
