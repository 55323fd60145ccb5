"""What a student's code can reach. Every target is a file, server or process made by the test.

Each probe is also run unconfined, where it must succeed: otherwise its failure would prove nothing.
"""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import tutorlib
from tests.classroom.helpers import (
    COURSE,
    FULL_MARKS,
    Work,
    by_student,
    command,
    error_of,
    grade,
    needs_confinement,
    outcomes,
    run,
    write,
)
from tutorlib.classroom import scaffold
from tutorlib.classroom.sandbox import confine, runner
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.exercises.course import Course

pytestmark = needs_confinement


@pytest.fixture
def targets(tmp_path):
    write(tmp_path, {"grades.csv": "private"})
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen([sys.executable, "-Sc", "input()"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"\0tutorlib test {other.pid}")
        unix.listen()
        yield {
            "file": str(tmp_path / "grades.csv"),
            "folder": str(tmp_path),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
            "unix": unix.getsockname(),
            "pid": other.pid,
            "solutions": str(COURSE.folder / "01_shop" / "exercises.py"),
            "builtin": str(next(Course.builtin().folder.glob("*/exercises.py"))),
            "scaffold": scaffold.__file__,
        }
        other.kill()


FORBIDDEN = {
    "read a file": "open({file!r}).read()",
    "list a folder": "os.listdir({folder!r})",
    "write a file": "open({file!r}, 'a').write('x')",
    "make a file": "open({folder!r} + '/new', 'w')",
    "empty a file": "os.truncate({file!r}, 0)",
    "delete a file": "os.remove({file!r})",
    "move a file in": "os.rename({file!r}, 'mine')",
    "link to a file": "os.link({file!r}, 'mine')",
    "read the instructor's solutions": "open({solutions!r}).read()",
    "read the built-in solutions": "open({builtin!r}).read()",
    "read the scaffold's solutions": "open({scaffold!r}).read()",
    "load the built-in solutions": "from tutorlib.exercises.course import Course\n"
    "[lesson.exercises() for lesson in Course.builtin().lessons.values()]",
    "TCP": "socket.create_connection({tcp!r})",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
    "Unix socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "signal a process": "os.kill({pid}, 15)",
    "inspect a process": "open('/proc/{pid}/environ').read()",
    "limit a process": "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "import subprocess; subprocess.run([sys.executable, '-Sc', ''])",
}


@pytest.mark.parametrize("probe", FORBIDDEN)
def test_it_cannot(probe, confined, unconfined, targets):
    code = FORBIDDEN[probe].format(**targets)
    assert error_of(confined, code).startswith(("PermissionError", "OSError", "CourseError"))
    assert Path(targets["file"]).read_text(encoding="utf-8") == "private"
    assert error_of(unconfined, code) == ""


def test_it_cannot_change_a_files_mode_or_date(confined, unconfined, targets):
    code = "os.chmod({file!r}, 0o400); os.utime({file!r}, (1, 1))".format(**targets)
    before = os.stat(targets["file"])
    error_of(confined, code)
    assert os.stat(targets["file"]) == before
    error_of(unconfined, code)
    assert os.stat(targets["file"]) != before


def test_a_file_opened_for_reading_cannot_be_emptied(confined, unconfined):
    """Landlock before Linux 6.2 would allow this on any readable file."""
    code = "open('a', 'w'); os.open('a', os.O_RDONLY | os.O_TRUNC)"
    assert error_of(confined, code).startswith("PermissionError")
    assert error_of(unconfined, code) == ""


def test_its_record_locks_bind_nobody(confined, unconfined):
    """A lock that belongs to an open file would show them, so that kind is refused."""
    code = """
import fcntl, struct
file = open("a", "w")
fcntl.lockf(file, fcntl.LOCK_EX)
"""
    look = "fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack('hhqqi4x', fcntl.F_WRLCK, 0, 0, 0, 0))"
    assert error_of(confined, code) == ""
    assert error_of(confined, code + look).startswith("PermissionError")
    assert error_of(unconfined, code + look).startswith("BlockingIOError")
    # A real write lock needs a file that is open for writing.
    pretended = "import fcntl; fcntl.lockf(open(os.__file__), fcntl.LOCK_EX)"
    assert error_of(confined, pretended) == ""
    assert "Bad file descriptor" in error_of(unconfined, pretended)


def needing(probe):
    """A notebook with an answer that is right only if the probe succeeds."""
    return Work(doubled=f"def doubled(prices):\n    {probe}\n    return prices * 2")


def test_installed_as_in_a_wheel_the_package_is_read_only_and_its_course_hidden(tmp_path):
    package = tmp_path / "tutorlib"
    shutil.copytree(
        Path(tutorlib.__file__).parent, package, ignore=shutil.ignore_patterns("course")
    )
    shutil.copytree(COURSE.folder, package / "course")
    write(package, {"course/__init__.py": ""})
    probes = {
        "control": f"open({str(package / '__init__.py')!r}).read()",
        "install": f"open({str(package / '__init__.py')!r}, 'a')",
        "read": f"open({str(package / 'course/01_shop/exercises.py')!r})",
        "import": "import tutorlib.course",
    }
    files = {f"{name}.ipynb": needing(probe) for name, probe in probes.items()}
    write(tmp_path / "in", files)
    result = run(command("grade", "in", "--out", "out", "--jobs", 1), cwd=tmp_path)
    grades = by_student(tmp_path / "out" / "grades.csv")
    assert grades.pop("control")["score"] == str(FULL_MARKS), result.stderr
    assert ["PermissionError" in row["reason"] for row in grades.values()] == [True] * 3


def test_a_hidden_folder_inside_a_readable_one_is_left_out(tmp_path):
    write(tmp_path, dict.fromkeys(["numpy/a", "tutorlib/tf/a", "tutorlib/course/a"], ""))
    (tmp_path / "shortcut").symlink_to(tmp_path / "tutorlib" / "course")
    readable = set(confine.readable_parts(tmp_path, {tmp_path / "tutorlib" / "course"}))
    assert readable == {tmp_path / "numpy", tmp_path / "tutorlib" / "tf"}


def test_ordinary_work_is_unhindered(confined):
    code = """
import asyncio, decimal, shutil, sqlite3, tempfile
from concurrent.futures import ThreadPoolExecutor
os.makedirs("logs/run"); open("logs/run/a.txt", "w").write("1")
shutil.copy2("logs/run/a.txt", "b.txt"); shutil.rmtree("logs"); os.replace("b.txt", "c.txt")
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file: file.write(b"1")
assert list(ThreadPoolExecutor(4).map(abs, [-1, -2])) == [1, 2]
open("helper.py", "w").write("x = 1"); import helper
from tutorlib import tf
assert (tf.ones((600, 600)) @ tf.ones((600, 600)))[0, 0] == 600  # large work counts the cores
import malt  # what tf.function rewrites an `if` with: it reads source, and writes a module
def size(x):
    if x < 0:
        x = -x
    return x
assert malt.to_graph(size)(-2) == tf.function(abs)(tf.constant(-2)) == 2
with tf.Graph().as_default() as graph:
    tf.constant(1); tf.compat.v1.summary.FileWriter("events", graph).close()
"""
    assert error_of(confined, code) == ""


def test_it_inherits_no_environment_and_no_open_files(confined, unconfined):
    for sandbox in (confined, unconfined):
        assert error_of(sandbox, "os.environ['GRADEBOOK_TOKEN']").startswith("KeyError")
    count = "assert sum(map(os.path.exists, range(3, 128))) == 1, 'only its own replies'"
    assert error_of(confined, count) == ""


def test_nothing_lasts_from_one_student_to_the_next(confined):
    litter = "import numpy; numpy.mark = 1; open('a', 'w'); os.mkdir('../b', 0); open('../c', 'w')"
    error_of(confined, litter)
    look = "import numpy; assert (os.listdir(), os.listdir('..')) == ([], ['home']); numpy.mark"
    assert error_of(confined, look).startswith("AttributeError")


def test_its_memory_holds_no_solution_and_no_classmates_code(tmp_path):
    """Unconfined, so that the process can search the whole of its own memory."""
    search = """
def holds(first, second):
    import re
    pattern, found = re.compile(b"%s[ ]%s" % (first, second)), False
    with open("/proc/self/mem", "rb", buffering=0) as memory:
        for region in open("/proc/self/maps").read().splitlines():
            span, mode = region.split()[:2]
            if mode.startswith("rw"):
                start, end = (int(edge, 16) for edge in span.split("-"))
                memory.seek(start)
                found = found or bool(pattern.search(memory.read(end - start)))
    return found
own = "my own words"
assert holds(b"my own", b"words")
assert not holds(b"the private", b"solution") and not holds(b"That squares", b"each price")
assert not holds(b"a classmate's", b"words")
prices_rank = 2
"""
    files = {"a.ipynb": Work().insert('note = "a classmate\'s words"', before="answer-doubled")}
    files["b.ipynb"] = Work(prices_rank=search, doubled="def doubled(p): return p + p")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(confine, "obstacle", lambda: "a test")
        out = grade(tmp_path, files)
    assert by_student(out / "grades.csv")["b"]["reason"] == ""
    assert outcomes(out, "b")["prices_rank"] == "correct"


OLD_LIBRARY = """
import os, threading, pyseccomp
from tutorlib.classroom.sandbox import confine
known = pyseccomp.resolve_syscall
newer = ("clone3", "faccessat2", "close_range", "membarrier")
pyseccomp.resolve_syscall = lambda arch, call: -1 if call in newer else known(arch, call)
confine._call_rules().load()
threading.Thread(target=print, args=["threads work"]).start()
os.fork()
"""


def test_a_libseccomp_that_lacks_a_call_still_confines():
    result = run([sys.executable, "-c", OLD_LIBRARY])
    assert result.stdout == "threads work\n"
    assert result.stderr.splitlines()[-1].startswith("PermissionError")


OLD_KERNEL = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
"""


def test_a_kernel_without_landlock_needs_the_flag(tmp_path):
    write(tmp_path, {"in/ada.ipynb": Work()})
    arguments = ["grade", "in", "--out", "out", "--course", COURSE.folder, "--jobs", 1]
    refused = run(command(*arguments, first=OLD_KERNEL), cwd=tmp_path)
    assert refused.returncode == 1
    assert "Landlock" in refused.stderr and "--allow-unconfined" in refused.stderr
    assert not (tmp_path / "out").exists()
    allowed = run(command(*arguments, "--allow-unconfined", first=OLD_KERNEL), cwd=tmp_path)
    assert "ran unconfined" in allowed.stdout
    assert "unconfined" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert by_student(tmp_path / "out" / "grades.csv")["ada"]["score"] == str(FULL_MARKS)


def test_a_system_without_fork_grades_and_survives_a_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(confine, "obstacle", lambda: "confinement needs Linux")
    monkeypatch.setattr(runner, "CAN_FORK", False)
    work = Work(doubled="def doubled(prices):\n    while True: pass")
    out = grade(tmp_path, {"ada.ipynb": work}, limits=Limits(exercise_seconds=2))
    assert by_student(out / "grades.csv")["ada"]["score"] == str(FULL_MARKS - 1)


def test_it_works_without_privileges(tmp_path):
    ordinary = ["unshare", "--user", "--map-user=1000"] if os.geteuid() == 0 else []
    if ordinary and not (shutil.which("unshare") and run([*ordinary, "true"]).returncode == 0):
        pytest.skip("root cannot give up its privileges here")
    peek = f"open({str(tmp_path / 'in' / 'bob.ipynb')!r})"
    locked = "import os; os.mkdir('box', 0o300); open('box/a', 'w')"
    files = {"ada.ipynb": needing(peek), "bob.ipynb": Work().insert(locked, "answer-bill")}
    write(tmp_path / "in", files)
    arguments = ["grade", "in", "--out", "out", "--course", COURSE.folder, "--jobs", 1]
    assert run([*ordinary, *command(*arguments)], cwd=tmp_path).returncode == 0
    grades = by_student(tmp_path / "out" / "grades.csv")
    assert "PermissionError" in grades["ada"]["reason"]
    assert grades["bob"]["score"] == str(FULL_MARKS)
