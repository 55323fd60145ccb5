"""What a student's code may use up: memory, disk, threads and time."""

import time

import psutil
import pytest

from tests.classroom.helpers import Work, by_student, error_of, grade, needs_confinement, outcomes
from tutorlib.classroom.sandbox import runner
from tutorlib.classroom.sandbox.limits import Limits

pytestmark = needs_confinement


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = bytearray(300 * 2**20)", "200 MB of memory"),
        ("x = []\nwhile True: x.append(bytearray(2**20))", "200 MB of memory"),
        ("open('big', 'wb').write(bytes(3 * 2**20))", "2 MB to disk"),
        ("for n in range(600): open(str(n), 'w')", "2 MB to disk"),
        ("for n in range(10**9): os.mkdir(str(n))", "2 MB to disk"),
        (
            "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "for file in files: file.write(bytes(2**20))\ntime.sleep(60)",
            "2 MB to disk",
        ),
        (
            "import threading, time\nthreading.stack_size(2**16)\n"
            "for _ in range(99): threading.Thread(target=time.sleep, args=[60]).start()\n"
            "time.sleep(60)",
            "64 threads",
        ),
    ],
)
def test_limits(confined, code, cause):
    assert cause in error_of(confined, code)
    assert error_of(confined, "x = bytearray(100 * 2**20); open('a', 'wb').write(x[:2**20])") == ""


def test_busy_work_loses_none_of_its_memory_to_a_compiler(confined):
    code = """
import sys
from tutorlib import tf
x = tf.ones([1000, 1000])
for _ in range(100): tf.nn.softmax(x)
assert "llvmlite" not in sys.modules
"""
    assert error_of(confined, code) == ""


def test_what_comes_back_is_limited(confined, monkeypatch):
    monkeypatch.setattr(runner, "REPLY_LIMIT", 2**20)
    code = "for fd in filter(os.path.exists, range(3, 99)): os.write(fd, bytes(2**20))"
    assert error_of(confined, code) == "returned more than 1 MB"


def test_a_notebook_of_endless_loops_ends(tmp_path):
    work = Work()
    for number in range(200):
        work.insert(f"while {number + 1}: pass", before="answer-bill")
    out = grade(tmp_path, {"ada.ipynb": work}, limits=Limits(0.05, 0.1))
    assert "bill: The answer was not reached" in by_student(out / "grades.csv")["ada"]["reason"]
    assert outcomes(out, "ada")["doubled"] == "correct"


def test_drawing_is_real_and_nothing_is_rendered_for_the_page(confined):
    spy = """
import matplotlib.figure, matplotlib.pyplot as plt
from tutorlib import explore, show, tf
drawn, draw = [], matplotlib.figure.Figure.draw
matplotlib.figure.Figure.draw = lambda *details: drawn.append(draw(*details))
plt.plot([1]); plt.show(); display(plt.figure()); display(widget := explore.brackets())
assert not drawn and "panel" not in vars(widget)
plt.title("a"); plt.savefig("plot.png")
assert drawn and plt.imread("plot.png").ndim == 3
with tf.Graph().as_default() as graph:
    tf.constant(1) + 1; show(graph)
"""
    assert error_of(confined, spy) == ""


def test_even_unconfined_it_leaves_no_process(unconfined):
    message = error_of(
        unconfined, "import subprocess; raise KeyError(subprocess.Popen(['sleep', '60']).pid)"
    )
    deadline = time.monotonic() + 10
    with pytest.raises(psutil.NoSuchProcess):
        process = psutil.Process(int(message.split()[-1]))
        while time.monotonic() < deadline:
            if process.status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(process.pid)
