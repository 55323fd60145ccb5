"""The instructor's commands. Their modules load only when one is used."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorlib.classroom.errors import GradingError, is_disk_full
from tutorlib.classroom.options import ClassOptions
from tutorlib.classroom.sandbox.limits import TENSORFLOW_LIMITS, Limits
from tutorlib.language import ENGLISH

if TYPE_CHECKING:
    from tutorlib.classroom.reports.summary import Summary
    from tutorlib.exercises.course import Course

LIMITS = {
    "cell_seconds": (float, "time for one cell"),
    "exercise_seconds": (float, "time for all the trials of one answer"),
    "memory_mb": (int, "memory for one notebook"),
    "disk_mb": (int, "disk space for one notebook"),
}


def register(subparsers: Any) -> None:
    def command(name: str, purpose: str, run: Callable[[argparse.Namespace], None]) -> Callable:
        parser = subparsers.add_parser(name, help=purpose, description=purpose)
        parser.set_defaults(run=lambda args: _explaining_errors(run, args))
        return parser.add_argument

    def course_option(add: Callable) -> None:
        add("--course", type=Path, metavar="DIR", help="your own course (default: tutorlib's)")
        add("--lessons", nargs="+", default=[], metavar="NN", help="the lessons that were set")

    add = command("grade", "grade a folder or an LMS download of notebooks", _grade)
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    course_option(add)
    add("--roster", type=Path, metavar="FILE", help="the class list, or a Canvas gradebook")
    add("--moodle", type=Path, metavar="CSV", help="a Moodle grading worksheet to fill in")
    add("--assignment", default="", metavar="NAME", help="the title, and the column in Canvas")
    add("--attempts", choices=["best", "latest"], default="best", help="which of several counts")
    ClassOptions.declare(add)
    add(
        "--student",
        dest="students",
        action="append",
        default=[],
        metavar="NAME",
        help="run this student's notebooks again, and nobody else's; it can be repeated",
    )
    add("--tensorflow", default="", metavar="PYTHON", help="grade on this Python's real TensorFlow")
    add("--seed", default="", metavar="TEXT", help="another seed gives other inputs")
    add("--jobs", type=_positive(int), metavar="N", help="notebooks at once (default: every core)")
    for name, (kind, purpose) in LIMITS.items():
        flag, default = "--" + name.replace("_", "-"), getattr(Limits, name)
        if (longer := getattr(TENSORFLOW_LIMITS, name)) != default:
            default = f"{default}, or {longer} on TensorFlow"
        add(flag, type=_positive(kind), metavar="N", help=f"{purpose} ({default})")
    add("--allow-unconfined", action="store_true", help="grade even where code cannot be confined")

    add = command("mark", "settle held cases and mark written answers, in a browser", _mark)
    add("results", type=Path, metavar="RESULTS", help="the folder that `grade` wrote")
    add("--update", action="store_true", help="only apply decisions.toml to the results")
    add("--no-browser", action="store_true", help="print the address, and open nothing")
    add("--port", type=int, choices=range(2**16), default=0, metavar="N", help="(any free one)")

    add = command("new-course", "start a course folder for your own assignments", _new_course)
    add("folder", type=Path, metavar="DIR")
    add("--pick", nargs="+", default=[], metavar="NN[:NAME]", help="our exercises to start from")
    add("--language", default=ENGLISH, metavar="CODE", help="zh for a course written in Chinese")

    add = command("sample-class", "make up submissions to try grading on", _sample_class)
    add("folder", type=Path, metavar="DIR")
    course_option(add)
    add("--students", type=_positive(int), default=12, metavar="N", help="how many (12)")
    add("--messy", action="store_true", help="as a Canvas download, with cases for you to decide")


def _grade(args: argparse.Namespace) -> None:
    # jsonschema would spend over a second on this optional grammar, for links that we never check.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from tutorlib.classroom.grade import Grading

    options = (
        "roster moodle lessons assignment attempts seed jobs allow_unconfined tensorflow students"
    )
    limits = {name: getattr(args, name) for name in LIMITS if getattr(args, name)}
    grading = Grading(
        args.submissions,
        args.out,
        _course(args),
        limits=replace(TENSORFLOW_LIMITS if args.tensorflow else Limits(), **limits),
        options=ClassOptions.from_arguments(args),
        **{name: getattr(args, name) for name in options.split()},
    )
    try:
        summary = grading.run()
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to carry on.", file=sys.stderr)
        raise SystemExit(130) from None
    except OSError as error:
        if not is_disk_full(error):
            raise
        raise GradingError(
            f"The disk that holds {tempfile.gettempdir()} or {args.out} is full. Make room, or set "
            "TMPDIR to another folder, and run the same command again to carry on."
        ) from error
    _tell(summary, args.out)


def _mark(args: argparse.Namespace) -> None:
    if args.update:
        from tutorlib.classroom.grade import update

        _tell(update(args.results), args.results)
    else:
        from tutorlib.classroom.desk.server import serve

        serve(args.results, args.port, not args.no_browser)


def _tell(summary: "Summary", out: Path) -> None:
    lessons = ", ".join(summary.book.assigned)
    print(f"{len(summary.totals)} of {len(summary.lines)} students have a total for {lessons}.")
    if summary.resumed:
        print(f"Notebooks already marked by an earlier run: {summary.resumed}.")
    if not summary.confined:
        print("Students' code ran unconfined.")
    print(f"Handed in nothing: {len(summary.absent)}. To look at: {len(summary.need_a_look)}.")
    if summary.strays:
        print(f"Files that belong to nobody: {len(summary.strays)}.")
    for notice in summary.notices:
        print(notice)
    for outdated in summary.outdated[:10]:
        print(f"  {outdated}")
    if summary.undecided:
        print(f"To decide, run: tutorlib mark {shlex.quote(str(out))}")
    print(f"Start with {out / 'report.html'}")


def _new_course(args: argparse.Namespace) -> None:
    from tutorlib.classroom.scaffold import new_course

    lesson = new_course(args.folder, args.pick, args.language)
    print(f"Edit lesson.md and exercises.py in {lesson}, then use `tutorlib build --course`.")


def _sample_class(args: argparse.Namespace) -> None:
    from tutorlib.classroom.sample import sample_class

    sample_class(args.folder, _course(args), args.lessons, args.students, args.messy)
    print(f"Wrote {args.folder / 'submissions'} and {args.folder / 'roster.csv'}")


def _course(args: argparse.Namespace) -> "Course":
    from tutorlib.exercises.course import Course

    return Course(args.course) if args.course else Course.builtin()


def _explaining_errors(run: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> int:
    try:
        run(args)
    except GradingError as error:
        print(f"tutorlib: {error}", file=sys.stderr)
        return 1
    return 0


def _positive(kind: type) -> Callable[[str], Any]:
    def positive_number(text: str) -> Any:
        if not 0 < kind(text) < 10**9:
            raise ValueError(text)
        return kind(text)

    return positive_number
