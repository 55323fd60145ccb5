"""A warm process that forks once for each notebook.

It starts as a new program, so it has none of the grader's memory, environment or open files. Only
a fork reads a job, so no student inherits a trace of the one before.

In its folder, `job.json` lists the steps, `language` says what to speak, and `replies.jsonl` says
how they go. A line on standard input starts a fork; standard output gives the fork's id, then its
exit code.
"""

import gc
import importlib
import json
import mimetypes
import os
import pkgutil
import random
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil

from tutorlib.classroom.sandbox import confine
from tutorlib.classroom.sandbox.checks import Checks
from tutorlib.classroom.sandbox.lacks import Losses
from tutorlib.classroom.sandbox.limits import CANNOT_REPLY, MB, Limits, holds_more_than
from tutorlib.classroom.sandbox.process import HOME_VARIABLES
from tutorlib.classroom.sandbox.python import package_folders
from tutorlib.classroom.sandbox.shell import GradingShell, OverLimit
from tutorlib.core import cores
from tutorlib.core.loops import busy
from tutorlib.exercises.journal import journal_of
from tutorlib.exercises.library import on_tensorflow
from tutorlib.language import speak
from tutorlib.tf._importing import stand_in
from tutorlib.views import widgets

WARM_MODULES = (
    "tutorlib.tf.compat.v1",
    "tutorlib.tf.keras",
    "tutorlib.tf.data",
    "tutorlib.summary.file_writer",
    "tutorlib.engine.why_none",
    "difflib",
    "ipywidgets",
    "pygraphviz",
    "malt",
    "numpy.random",
)


class Worker:
    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / "settings.json").read_bytes())
        self.folder = folder
        self.scratch = folder / "scratch"
        self.limits = Limits(**settings["limits"])
        self.shell = GradingShell.instance()
        _warm_up(self.shell)
        self.on_tensorflow = settings["tensorflow"]
        if self.on_tensorflow:
            _warm_up_tensorflow(self.shell)
        else:
            stand_in()  # `import tensorflow` gives tutorlib's
        hidden = [Path(path) for path in settings["hidden"]]
        self.rules = None
        if settings["confined"]:
            self.rules = confine.Confinement(self.scratch, hidden, settings["lent"])

    def serve(self) -> None:
        confine.die_with_parent()
        gc.freeze()  # or each fork's first collection would copy every page
        while os.read(0, 1):
            self.take_up_language()
            if (child := os.fork()) == 0:
                confine.die_with_parent()
                os.setsid()
                self.run_job()
            os.write(1, b"%d\n" % child)
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # only an unconfined student can start others
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))

    def take_up_language(self) -> None:
        """Before any fork, so that a catalogue is read only once."""
        speak((self.folder / "language").read_text("ascii"))

    def run_job(self) -> NoReturn:
        leave = os._exit
        try:
            job = json.loads((self.folder / "job.json").read_bytes())
            self.room = job["room"]
            self.replies = (self.folder / "replies.jsonl").open("ab", buffering=0)
            self._shut_in()
            self._move_in(job)
            self._reply(ready=True)
            for step in job["steps"]:
                self._run_step(step)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            leave(0)

    def _shut_in(self) -> None:
        if sys.platform == "linux":
            import resource

            memory = psutil.Process().memory_info().vms + self.limits.memory_mb * MB
            for kind, most in (
                (resource.RLIMIT_AS, memory),
                (resource.RLIMIT_FSIZE, self.limits.disk_mb * MB),
                (resource.RLIMIT_NOFILE, 128),
                (resource.RLIMIT_CORE, 0),
            ):
                ceiling = resource.getrlimit(kind)[1]
                most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
                resource.setrlimit(kind, (most, most))
        if self.rules:
            if self.on_tensorflow:
                self.rules.allow_own_command_line()
            self.rules.enter()
        void = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(void, stream)
        os.close(void)

    def _move_in(self, job: dict[str, Any]) -> None:
        """Only now may a student's own files be found by an import."""
        os.chdir(self.scratch / "home")
        os.environ.update(dict.fromkeys(HOME_VARIABLES, os.getcwd()))
        tempfile.tempdir = None
        # As in a kernel, they come after Python's own modules and before its packages.
        sys.path.insert(min(map(sys.path.index, package_folders()), default=0), "")
        sys.stdout = sys.stderr = self.shell.transcript
        self.shell.lookout.start(os.getcwd())
        random.seed(0)
        np.random.seed(0)
        self.checks = Checks(self.shell, job["exercises"], self._reply)
        self.checks.listen_to(job["lesson"])
        if job["forgiving"]:
            self.shell.losses = Losses(self.shell.user_ns)
            journal_of(self.shell)  # the cell that opens the lesson may be anywhere

    def _run_step(self, step: dict[str, Any]) -> None:
        shell, error, output = self.shell, "", ""
        self.checks.skipped = step.get("skip", ())
        try:
            if "code" in step:
                shell.lookout.is_own_cell, over = step.get("own", False), dict(step.get("over", ()))
                error = shell.run_statements(step["code"], step["stop"], over, self._starting)
                output = shell.transcript.text
            else:
                self.checks.try_answer(step["try"])
        except OverLimit as excess:
            memory = isinstance(excess.__cause__, MemoryError)
            self._give_up(self.limits.out_of_memory if memory else self.limits.out_of_disk)
        if holds_more_than(self.scratch, self.room):
            self._give_up(self.limits.out_of_disk)
        self._reply(done=error, output=output, lacking=shell.lookout.has_noted)

    def _starting(self, statement: int) -> None:
        if statement:
            self._reply(statement=statement)

    def _give_up(self, cause: str) -> NoReturn:
        self._reply(stopped=cause)
        os._exit(0)

    def _reply(self, **message: Any) -> None:
        line = json.dumps(message).encode("ascii") + b"\n"
        with suppress(OSError):
            if self.replies.write(line) == len(line):
                return
        os._exit(CANNOT_REPLY)


def _warm_up(shell: GradingShell) -> None:
    """Load now what every notebook would otherwise load for itself."""
    every_widget = pkgutil.walk_packages(widgets.__path__, f"{widgets.__name__}.")
    for name in (*WARM_MODULES, *(module.name for module in every_widget)):
        with suppress(Exception):  # a notebook that needs it will say what is wrong
            importlib.import_module(name)
    mimetypes.knownfiles.clear()  # they are out of reach, and Python has a table of its own
    cores.count()  # finding this out reads /proc, which a confined process may not
    busy.ENOUGH = sys.maxsize  # LLVM would take its memory out of the student's limit
    # The first figure loads its backend, and the first cell much of IPython.
    importlib.import_module("matplotlib.pyplot").subplots()
    shell.run_cell("pass")


def _warm_up_tensorflow(shell: GradingShell) -> None:
    """Import it, but run no op: that would start threads, which a fork does not inherit."""
    importlib.import_module("tensorflow")
    importlib.import_module("keras")
    shell.extension_manager.loaded.add("tutorlib")  # type: ignore[union-attr]  # or it would stand in
    # The grader has changed the notebook's own cells, but not those of one that it calls with %run.
    shell.input_transformers_post.append(
        lambda lines: on_tensorflow("".join(lines)).splitlines(keepends=True)
    )


if __name__ == "__main__":
    worker = Worker(Path(sys.argv[1]))
    if sys.argv[2] == "serve":
        worker.serve()
    else:
        worker.take_up_language()
        worker.run_job()
