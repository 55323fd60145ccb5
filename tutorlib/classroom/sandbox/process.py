"""Start a student's process: a fork of a warm worker on Linux, a new Python elsewhere."""

import os
import select
import site
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.sandbox.python import Python

# They lead to a student's files only once the process is confined: libraries read settings there.
HOME_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")


class NewProcesses:
    """One Python for each job: slow, but it needs no fork."""

    def __init__(self, folder: Path, python: Python) -> None:
        self.folder = folder
        self.python = python
        self.worker: subprocess.Popen[bytes] | None = None
        self.student: psutil.Process | None = None

    def start(self) -> None:
        self.worker = self._launch("once")
        self.student = psutil.Process(self.worker.pid)

    def wait(self, seconds: float) -> int | None:
        """The student's exit code, or None if the process is still going after that long."""
        assert self.worker
        with suppress(subprocess.TimeoutExpired):
            self.worker.communicate(timeout=seconds)
        return self.worker.returncode

    def kill(self) -> None:
        if self.student:
            with suppress(psutil.Error):
                for process in (*self.student.children(recursive=True), self.student):
                    with suppress(psutil.Error):
                        process.kill()

    def close(self) -> None:
        self.kill()
        if self.worker and self.worker.returncode is None:
            self.worker.kill()
            self.worker.communicate()

    def failure(self) -> GradingError:
        log = (self.folder / "worker.log").read_text(encoding="utf-8", errors="replace")
        return GradingError(f"A grading process failed, through no fault of a student.\n{log}")

    def _launch(self, mode: str) -> subprocess.Popen[bytes]:
        module = "tutorlib.classroom.sandbox.worker"
        with (self.folder / "worker.log").open("wb") as log:
            return subprocess.Popen(
                self.python.command(module, self.folder, mode),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=self.folder,
                env=_environment(self.folder),
                start_new_session=True,  # Ctrl-C is for the grader, and is no student's crash
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # so on Windows
            )


class WarmForks(NewProcesses):
    def __init__(self, folder: Path, python: Python) -> None:
        super().__init__(folder, python)
        self.worker = self._launch("serve")

    def start(self) -> None:
        assert self.worker and self.worker.stdin
        with suppress(BrokenPipeError):
            self.worker.stdin.write(b"\n")
        self.student = None
        with suppress(psutil.NoSuchProcess):  # it has finished already
            self.student = psutil.Process(self._read_number())

    def wait(self, seconds: float) -> int | None:
        assert self.worker and self.worker.stdout
        ended = select.select([self.worker.stdout], [], [], seconds)[0]
        return self._read_number() if ended else None

    def _read_number(self) -> int:
        assert self.worker and self.worker.stdout
        if not (line := self.worker.stdout.readline()):
            raise self.failure()
        return int(line)


def _environment(folder: Path) -> dict[str, str]:
    """Made from nothing, bar what the system needs to start a Python."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(HOME_VARIABLES, str(folder)),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"),
        **dict.fromkeys(("USER", "USERNAME", "LOGNAME"), "student"),
        "PATH": os.defpath,
        "IPYTHONDIR": str(folder / "ipython"),
        "MPLCONFIGDIR": str(folder / "matplotlib"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPL_IGNORE_SYSTEM_FONTS": "1",
        "TF_NUM_INTRAOP_THREADS": "1",
        "TF_NUM_INTEROP_THREADS": "2",
        "TF_CPP_MIN_LOG_LEVEL": "2",
        "CUDA_VISIBLE_DEVICES": "-1",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PIP_NO_INDEX": "1",
        "TUTORLIB_CHECKS": "off",
    }
