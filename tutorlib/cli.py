"""The `tutorlib` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from tutorlib import __version__
from tutorlib.language import speak, speaking, spoken, tr

_FOLDER_HELP = "your folder of lessons (default: this one, or tutorlib-lessons inside it)"


def _start(args: argparse.Namespace) -> None:
    from tutorlib.workspace import lab
    from tutorlib.workspace.folder import prepare

    if {"-h", "--help"} & set(args.rest):
        args.parser.print_help()
        return
    ours = argparse.ArgumentParser("tutorlib start", add_help=False, allow_abbrev=False)
    ours.add_argument("--language", metavar="CODE")
    asked, rest = ours.parse_known_args(args.rest)
    folder, options = lab.folder_and_options(rest)
    print(*prepare(folder, asked.language), sep="\n", flush=True)
    lab.open_lab(folder, options)


def _speak_as_in(folder: Path) -> Path:
    """A learner's commands answer in the language of their lessons."""
    from tutorlib.workspace.folder import language_in

    speak(language_in(folder))
    return folder


def _progress(args: argparse.Namespace) -> None:
    from tutorlib.exercises import overview, progress
    from tutorlib.exercises.course import CourseError
    from tutorlib.exercises.memory.plan import choose_route, make_plan
    from tutorlib.exercises.progress import clock
    from tutorlib.workspace.folder import find_folder

    folder = _speak_as_in(find_folder(args.folder))
    if not folder.is_dir():
        raise CourseError(f"there is no folder {folder}")
    if not (any(folder.glob("*.ipynb")) or (folder / progress.FILE_NAME).exists()):
        raise CourseError(
            f"there are no lessons in {folder.resolve()}: name your folder, as in "
            'tutorlib progress "my lessons", or begin with tutorlib start'
        )
    record = progress.read(folder)
    if args.route is not None:
        record = choose_route(record, args.route, clock.now())
        if unsaved := progress.save(folder, record):
            raise CourseError(unsaved)
    print(overview.course_map(make_plan(record, clock.now())).text)
    if trouble := progress.trouble(folder):
        print(f"\n{trouble}", file=sys.stderr)


def _bundle(args: argparse.Namespace) -> None:
    from tutorlib.exercises import bundle
    from tutorlib.exercises.keeping.restore import settle
    from tutorlib.workspace.folder import find_folder

    folder = _speak_as_in(find_folder(args.folder))
    settle(folder)
    content, summary = bundle.pack(folder)
    print(tr("Saved {file}", file=bundle.save(content, args.out or Path())), summary, sep="\n")


def _restore(args: argparse.Namespace) -> int:
    from tutorlib.exercises import bundle
    from tutorlib.exercises.keeping.restore import restore
    from tutorlib.workspace.folder import DEFAULT_FOLDER, find_folder

    folder = find_folder(args.folder)
    if args.folder is None and not any(folder.glob("*.ipynb")):
        folder = DEFAULT_FOLDER
    done = restore(bundle.unpack(args.bundle, str(args.bundle)), _speak_as_in(folder))
    _speak_as_in(folder)  # a new folder has only now got a language
    for line in [*(tr("Restored {file}", file=path) for path in done.written), *done.notes]:
        print(line)
    if done.written:
        print(
            tr("If one of these is open, choose File > Reload Notebook from Disk before you save.")
        )
    for failure in done.failures:
        print(f"tutorlib: {failure}", file=sys.stderr)
    if not done.failures:
        print(tr("Your work is in {folder}", folder=folder.resolve()))
    return 1 if done.failures else 0


def _build(args: argparse.Namespace) -> None:
    from tutorlib.classroom.build import build_each
    from tutorlib.classroom.releases import release_folder
    from tutorlib.exercises.course import Course, shipped_lessons

    if args.course:
        course = Course(args.course, args.language)
        default = release_folder(course, args.out, args.solved)
    else:
        course = Course.builtin(args.language)
        default = Path("solved") if args.solved else shipped_lessons(course.language)
    for path in build_each(course, args.out or default, args.solved, args.lessons):
        print(path, flush=True)
    if not course.is_builtin:  # ours are proved by the tests
        from tutorlib.classroom.audit import audit

        for finding in audit(course, args.lessons):
            print(f"\n{finding}", flush=True)


def _translate(args: argparse.Namespace) -> int:
    from tutorlib.classroom.catalogues import update_catalogues
    from tutorlib.exercises.course import Course

    left = update_catalogues(
        Course(args.course) if args.course else Course.builtin(), args.language
    )
    print(*left or ["Everything is translated."], sep="\n")
    return 1 if left else 0


def _site(args: argparse.Namespace) -> None:
    from contextlib import nullcontext

    from tutorlib.exercises.course import Course
    from tutorlib.site.build import build_site
    from tutorlib.site.preview import listen

    course = Course(args.course, args.language) if args.course else Course.builtin()
    with listen(args.folder, args.port) if args.serve else nullcontext() as server:
        build_site(course, args.folder, args.pyodide, args.language)
        print(f"The site is in {args.folder.resolve()}. Any static host with HTTPS can serve it.")
        if server:
            print(f"See it at {server.address} (Ctrl + C stops this).", flush=True)
            server.serve_forever()


def _run(args: argparse.Namespace) -> int | None:
    from tutorlib.runner.files import run_file

    return run_file(args.file, v1=args.v1, argv=args.arguments)


def _parser() -> argparse.ArgumentParser:
    from tutorlib.classroom import commands

    parser = argparse.ArgumentParser(
        prog="tutorlib", description="An interactive course in TensorFlow. Begin: tutorlib start"
    )
    parser.add_argument("--version", action="version", version=f"tutorlib {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")

    start = subparsers.add_parser(
        "start",
        help="open the course in JupyterLab",
        usage="tutorlib start [DIR] [--language CODE] [JupyterLab options]",
        description="Put the current lessons in DIR (default: tutorlib-lessons), keeping all that "
        "you typed, and open JupyterLab there. --language zh changes them to Chinese, and "
        "--language en back to English. Options such as --port 9000 go to JupyterLab.",
        prefix_chars="\0",  # so that every option is passed on
        add_help=False,
    )
    start.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    start.set_defaults(run=_start, parser=start)

    progress = subparsers.add_parser("progress", help="show your map, and what to do next")
    progress.add_argument("--route", metavar="NAME", help="take the short route, or the full one")
    progress.set_defaults(run=_progress)

    bundle = subparsers.add_parser("bundle", help="save your notebooks and progress as one zip")
    bundle.add_argument("--out", type=Path, metavar="ZIP", help="default: tutorlib-work.zip")
    bundle.set_defaults(run=_bundle)

    restore = subparsers.add_parser("restore", help="bring back the work saved in a bundle")
    restore.add_argument("bundle", type=Path, metavar="ZIP")
    restore.set_defaults(run=_restore)
    for command in (progress, bundle, restore):
        command.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=_FOLDER_HELP)

    run = subparsers.add_parser("run", help="run a script or notebook written for TensorFlow")
    run.add_argument("--v1", action="store_true", help="give it the 1.x API, in graph mode")
    run.add_argument("file", type=Path, metavar="FILE", help="a .py or .ipynb file")
    run.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on to the script")
    run.set_defaults(run=_run)

    build = subparsers.add_parser("build", help="make notebooks from a course's source")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="names or numbers; default all")
    build.add_argument("--course", type=Path, metavar="DIR", help="your own course, not ours")
    build.add_argument("--solved", action="store_true", help="fill in the solutions")
    build.add_argument("--out", type=Path, metavar="DIR", help="where the notebooks go")
    build.add_argument("--language", metavar="CODE", help="zh for Chinese; en for English")
    build.set_defaults(run=_build)

    translate = subparsers.add_parser("translate", help="bring a language's catalogues up to date")
    translate.add_argument("language", metavar="CODE", help="such as zh, or a new one such as pt")
    translate.add_argument("--course", type=Path, metavar="DIR", help="your own course, not ours")
    translate.set_defaults(run=_translate)

    site = subparsers.add_parser("site", help="build the course as a site that needs no server")
    site.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("tutorlib-site"),
        metavar="DIR",
        help="a new folder, or a site built earlier (default: tutorlib-site)",
    )
    site.add_argument("--course", type=Path, metavar="DIR", help="your own course, not ours")
    site.add_argument(
        "--pyodide",
        type=Path,
        metavar="DIR",
        help="a Pyodide distribution, for matplotlib and h5py",
    )
    site.add_argument(
        "--language",
        metavar="CODE",
        help="what a new visitor gets, such as zh (default: their browser's language)",
    )
    site.add_argument("--serve", action="store_true", help="then preview it on this computer")
    site.add_argument("--port", type=int, default=8000, help="for --serve (default: 8000)")
    site.set_defaults(run=_site)

    commands.register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help()
        return 0
    if args.run is _run:  # the script's own errors and output are not ours to reword
        return _run(args) or 0
    from tutorlib.exercises.course import CourseError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have every character
    try:
        with speaking(spoken()):  # a command may change it
            return args.run(args) or 0
    except BrokenPipeError:  # whatever was reading has had enough
        return 1
    except (CourseError, OSError) as error:
        print(f"tutorlib: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
