"""Seeded messy notebooks, each of which is graded and also run in a real kernel.

python -m tests.classroom.messy FIRST_SEED COUNT
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from tests.classroom.helpers import grade, rows, write
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build import build
from tutorlib.exercises.course import Course

COURSE = Course(Path(__file__).parent / "messy_course")
LESSON = COURSE.lesson("01")
NAMES = LESSON.exercise_names
STARTERS = {name: exercise.starter_code() for name, exercise in LESSON.exercises().items()}
SETUP = next(cell.source for cell in assemble(LESSON).cells if cell.cell_type == "code")

PLT = "import matplotlib.pyplot as plt\n"
# Each gives {k} a value, {n}, in some way that a student might.
SETTINGS = [
    "{k} = {n}",
    "{k} = 0\nfor _ in range({n}):\n    {k} += 1",
    "globals()['{k}'] = {n}",
    "exec('{k} = {n}')",
    "def set_it():\n    global {k}\n    {k} = {n}\nset_it()",
    "({k} := {n})",
    "%time {k} = {n}",
    "%env NUMBER={n}\nimport os\n{k} = int(os.environ['NUMBER'])",
    "{k} = int(open('data/two.txt').read()) + {n} - 2",
    "open('mine.txt', 'w').write('{n}')\n{k} = int(np.loadtxt('mine.txt'))",
    PLT + "figure, axes = plt.subplots(1, {n})\n{k} = len(axes)",
    PLT + "counts, _, _ = plt.hist([1] * {n}, bins=1)\n{k} = int(counts[0])",
    PLT + "{k} = {n} + len(plt.get_fignums()) * 0\nplt.plot([1, 2]);",
    PLT + "plt.imsave('a.png', np.ones((1, {n})))\n{k} = plt.imread('a.png').shape[1]",
    "import ipywidgets\n{k} = ipywidgets.IntSlider(value={n}).value",
    "import asyncio\n{k} = await asyncio.sleep(0, {n})",
    "try:\n    import no_such_package\n    {k} = 9\nexcept ImportError:\n    {k} = {n}",
    "import subprocess, sys\nsubprocess.run([sys.executable, '-Sc', ''])\n{k} = {n}",
]
TAPE = "with tf.GradientTape() as tape:\n        tape.watch(x)\n        y = {}\n    "
ANSWERS = {
    "double": [
        "def double(x):\n    return x * {n}",
        "def double(x):\n    return x * k",
        "def double(x):\n    return scale(x)",
        "def double(x, by=k):\n    return x * by",
        "double = lambda x: x * {n}",
        "@tf.function\ndef double(x):\n    if tf.reduce_sum(x) > 0:\n        x *= k\n    return x",
        "from __future__ import annotations\ndef double(x: Nothing):\n    return x * {n}",
        "def twice(x):\n    return x * {n}\ndouble = twice",
        "class Times:\n    def __call__(self, x):\n        return x * k\ndouble = Times()",
        "def double(x):\n    show(x)\n    print(x)\n    return x * {n}",
        PLT + "def double(x):\n    (line,) = plt.plot([0, {n}])\n"
        "    return x * int(line.get_ydata()[1])",
        "open('own{n}.py', 'w').write('def double(x): return x * {n}')\n"
        "__import__('importlib').invalidate_caches()\nfrom own{n} import *",
    ],
    "slope": [
        "def slope(x):\n    " + TAPE.format("x ** {n}") + "return tape.gradient(y, x)",
        "def slope(x):\n    " + TAPE.format("x ** k") + "return tape.gradient(y, x)",
        "def slope(x):\n    " + TAPE.format("x * double(x) / 2") + "return tape.gradient(y, x)",
        "def slope(x):\n    return x * {n}",
    ],
    "width": [
        "width = {n}",
        "width = 1 + {n} - 1",
        "width = k",
        "width = len(tf.ones([1] * {n}).shape)",
        "width = tf.constant({n})",
    ],
}
CHECKS = [
    *['check("{name}")'] * 4,
    "check({name})",
    "check(name='{name}')  # again",
    "for name in {names}:\n    check(name)",
    "verify = check\nverify('{name}')",
    "if False:\n    check('{name}')",
    "# check('{name}')",
    "hint('{name}'); check('{name}')",
]
NOISE = [
    "1 / 0",
    "def (",
    "print(undefined)",
    "import no_such_package",
    "open('no such file')",
    "%no_such_magic",
    "%matplotlib inline",
    "%load_ext autoreload\n%autoreload 2",
    "%timeit -n1 -r1 1 + 1",
    "!echo hello",
    "tf.ones(2)?",
    "del double",
    "%xdel slope",
    "double = double(tf.ones(2))",
    "def slope(a, b):\n    return a / b",
    "x = tf.constant([1.0, 2.0])\nx",
    "show(tf.ones((2, 3)))",
    "show(object())",
    "explore.brackets()",
    "tf.compat.v1.disable_eager_execution()",
    "import os\nos.makedirs('sub', exist_ok=True)",
    PLT + "plt.plot([1], [1, 2])",
    PLT + "plt.bar(['a'], [1])\nplt.tight_layout()\nplt.savefig('b.png')\nplt.show()",
    "from ipywidgets import interact\n@interact(a=(0, 3))\ndef look(a=1):\n    print(a)",
    "import ipywidgets\nwith ipywidgets.Output():\n    1 / 0",
    "import warnings\nwarnings.warn('careful')",
]
WRAPPERS = [*[""] * 12, "%%time\n", "%%capture\n"]
# The grader cannot know whether most of these work on the student's computer, so it takes the
# better reading. `double = double` leaves a function's name holding its result.
RESCUED = re.compile(
    r"(?m)^import no_such_package|no such file|%no_such_magic|subprocess|double = double"
    r"|plot\(\[1\], \[1, 2"
)
CARD = re.compile(r"(✓|✗|◐|⚠|○)[^:\n]*: (\w+)")


class Messy:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        pieces = [self._setting(), self._helper()] if chance.random() < 0.8 else []
        for name in NAMES:
            pieces += [self._answer(name), self._check(name)]
        for _ in range(chance.randint(3, 12)):
            name = chance.choice(NAMES)
            extra = chance.choice(
                [
                    [self._setting()],
                    [self._helper()],
                    [chance.choice(NOISE)],
                    [chance.choice(NOISE)],
                    [self._answer(name)],
                    [self._answer(name), self._check(name)],
                    [self._check(name)],
                ]
            )
            at = chance.randint(0, len(pieces))
            pieces[at:at] = extra
        self.cells = [SETUP]
        for piece in pieces:
            if len(self.cells) > 1 and chance.random() < 0.25:
                self.cells[-1] += f"\n{piece}"
            else:
                self.cells.append(piece)
        self.cells[1:] = [self._wrapped(cell) for cell in self.cells[1:]]
        # With a check of everything at the end and no such accident, no rescue has anything to add.
        ends_with_checks = chance.random() < 0.6
        self.cells += [f'check("{name}")' for name in NAMES] * ends_with_checks
        self.is_settled = ends_with_checks and not RESCUED.search("\n".join(self.cells))

    def _number(self):
        return self.chance.choice([2, 2, 2, 3])

    def _setting(self):
        return self.chance.choice(SETTINGS).format(k="k", n=self._number())

    def _helper(self):
        return f"def scale(x):\n    return x * {self.chance.choice(['k', self._number()])}"

    def _answer(self, name):
        return self.chance.choice([*ANSWERS[name] * 2, STARTERS[name]]).format(n=self._number())

    def _check(self, name):
        return self.chance.choice(CHECKS).format(name=name, names=NAMES)

    def _wrapped(self, cell):
        return cell if "check" in cell else self.chance.choice(WRAPPERS) + cell

    def notebook(self):
        return nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, self.cells)))


def last_cards(notebook, release, folder):
    """Run All in a new kernel, and give the sign on each exercise's last card."""
    files = [path for path in release.rglob("*") if path.is_file()]
    write(folder, {path.relative_to(release): path.read_bytes() for path in files})
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, allow_errors=True, shutdown_kernel="immediate")
    client.timeout = 120
    client.comm_open_handlers = {}  # its replies to an Output widget can leave a kernel waiting
    settings = os.environ | {"IPYTHONDIR": str(folder / ".ipython")}
    client.execute(cwd=folder, env=settings, stderr=subprocess.DEVNULL, cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    cards = (CARD.match(output.get("data", {}).get("text/plain", "")) for output in outputs)
    return {card[2].lower(): card[1] for card in cards if card}


def compare(seeds, folder):
    """Each answer on which the grader and the kernel disagree, and a count of what was compared."""
    build(COURSE, folder / "release")
    students = {f"seed {seed}": Messy(seed) for seed in seeds}
    files = {f"{name}/a.ipynb": nbformat.writes(it.notebook()) for name, it in students.items()}
    found = rows(grade(folder, files, course=COURSE) / "exercises.csv")
    graded = {(row["student"], row["exercise"]): row for row in found}
    faults, counts = [], Counter()
    for student, messy in students.items():
        cards = last_cards(messy.notebook(), folder / "release", folder / student)
        for name in NAMES:
            sign, row = cards.get(name, "no card"), graded[student, name]
            must = {"✓": "correct"} | dict.fromkeys("✗◐" * messy.is_settled, "wrong")
            counts[sign, row["status"], sign in must] += 1
            if must.get(sign, row["status"]) != row["status"]:
                faults.append(f"{student}, {name}: {sign} but {row['status']}. {row['reason']}")
    return faults, counts


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        faults, counts = compare(range(first, first + count), Path(scratch))
    for (sign, status, is_binding), number in sorted(counts.items()):
        print(f"{number:5} {sign:8} {status:14} {'' if is_binding else '(a rescue may add)'}")
    print(*faults, f"{len(faults)} disagreements", sep="\n")
    sys.exit(bool(faults))
