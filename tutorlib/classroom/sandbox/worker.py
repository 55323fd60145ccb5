"""A warm process that forks once for each notebook.

It starts as a new program, so it has none of the grader's memory, environment or open files. Only
a fork reads a job, so no student inherits a trace of the one before.

In its folder, `job.json` lists the steps and `replies.jsonl` gets a line as each ends. A line on
standard input starts a fork; standard output gives the fork's id, then its exit code.
"""

import gc
import importlib
import json
import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil

from tutorlib.classroom.sandbox import confine
from tutorlib.classroom.sandbox.limits import MB, Limits, holds_more_than
from tutorlib.classroom.sandbox.nothing import draw_nothing
from tutorlib.classroom.sandbox.shell import GradingShell, OverLimit
from tutorlib.core import cores
from tutorlib.exercises.attempt import attempt
from tutorlib.tf.importing import stand_in

WARM_MODULES = (
    "tutorlib.tf.compat.v1",
    "tutorlib.tf.keras",
    "tutorlib.tf.data",
    "tutorlib.summary.file_writer",
    "tutorlib.engine.why_none",
    "malt",
    "numpy.random",
)


class Worker:
    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / "settings.json").read_bytes())
        self.folder = folder
        self.scratch = folder / "scratch"
        self.limits = Limits(**settings["limits"])
        self.room = settings["room"]
        self.shell = GradingShell.instance()
        draw_nothing()
        _warm_up()
        stand_in()  # `import tensorflow` gives tutorlib's
        hidden = [Path(path) for path in settings["hidden"]]
        self.rules = confine.Confinement(self.scratch, hidden) if settings["confined"] else None

    def serve(self) -> None:
        confine.die_with_parent()
        gc.freeze()  # or each fork's first collection would copy every page
        while os.read(0, 1):
            if (child := os.fork()) == 0:
                confine.die_with_parent()
                os.setsid()
                self.run_job()
            os.write(1, b"%d\n" % child)
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # only an unconfined student can start others
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))

    def run_job(self) -> NoReturn:
        leave = os._exit
        try:
            steps = json.loads((self.folder / "job.json").read_bytes())
            self.replies = (self.folder / "replies.jsonl").open("ab", buffering=0)
            self._shut_in()
            self._reply(ready=True)
            for step in steps:
                self._run_step(step)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            leave(0)

    def _shut_in(self) -> None:
        os.chdir(self.scratch / "home")
        sys.path.insert(0, "")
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
            self.rules.enter()
        void = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(void, stream)
        os.close(void)
        random.seed(0)
        np.random.seed(0)

    def _run_step(self, step: dict[str, Any]) -> None:
        outcome: Any
        try:
            if "code" in step:
                outcome = self.shell.run_statements(step["code"], step["stop"], self._starting)
            else:
                shell = self.shell
                outcome = attempt(step["question"], step["inputs"], shell.user_ns, shell.journal)
        except OverLimit as error:
            memory = isinstance(error.__cause__, MemoryError)
            self._give_up(self.limits.out_of_memory if memory else self.limits.out_of_disk)
        if holds_more_than(self.scratch, self.room):
            self._give_up(self.limits.out_of_disk)
        self._reply(done=outcome)

    def _starting(self, statement: int) -> None:
        if statement:
            self._reply(statement=statement)

    def _give_up(self, cause: str) -> NoReturn:
        self._reply(stopped=cause)
        os._exit(0)

    def _reply(self, **message: Any) -> None:
        self.replies.write(json.dumps(message).encode("ascii") + b"\n")


def _warm_up() -> None:
    """Load now what every notebook would otherwise load for itself."""
    for name in WARM_MODULES:
        with suppress(Exception):  # a notebook that needs it will say what is wrong
            importlib.import_module(name)
    cores.count()  # finding this out reads /proc, which a confined process may not


if __name__ == "__main__":
    worker = Worker(Path(sys.argv[1]))
    if sys.argv[2] == "serve":
        worker.serve()
    else:
        worker.run_job()
