"""`--tensorflow PYTHON`."""

import json
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.classroom.helpers import (
    COURSE,
    MISTAKEN,
    Work,
    by_student,
    command,
    grade,
    needs_confinement,
    outcomes,
    run,
    write,
    zipped,
)
from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.sandbox.limits import TENSORFLOW_LIMITS
from tutorlib.classroom.sandbox.python import Python
from tutorlib.exercises.course import Course
from tutorlib.exercises.library import uses_tensorflow

pytestmark = needs_confinement


@pytest.fixture
def bare(tmp_path):
    """A Python with no packages, and the folder that they would be in."""
    venv.create(tmp_path / "bare", symlinks=True)
    packages = sysconfig.get_path("purelib", vars={"base": tmp_path / "bare"})
    return str(tmp_path / "bare" / "bin" / "python"), Path(packages)


def test_a_python_that_will_not_do_is_refused_with_the_cause(tmp_path, bare):
    script = write(tmp_path, {"script": "#!/bin/sh\necho hello"}) / "script"
    script.chmod(0o700)
    causes = {tmp_path / "absent": "no such program", script: "as a Python", bare[0]: "no Tensor"}
    for name, cause in causes.items():
        with pytest.raises(GradingError, match=cause):
            Python.with_tensorflow(str(name))


def test_a_broken_tensorflow_costs_no_student_a_mark(tmp_path, bare):
    write(bare[1], {"tensorflow.py": "", "keras.py": ""})
    with pytest.raises(GradingError, match=r"does not work .* no attribute 'function'"):
        grade(tmp_path, {"ada.ipynb": Work()}, tensorflow=bare[0])
    assert not (tmp_path / "out" / "grades.csv").exists()


@pytest.mark.tensorflow
def test_a_class_is_graded_confined_on_a_tensorflow_that_has_no_tutorlib(tmp_path, bare):
    python, packages = bare
    for path in Path(find_spec("tensorflow").origin).parents[1].glob("tensorflow*"):
        (packages / path.name).symlink_to(path)
    real = "def doubled(p):\n    return tf.raw_ops.AddV2(x=p, y=p)"
    peek = f"def doubled(p):\n    open({str(COURSE.folder / '01_shop/exercises.py')!r})\n"
    script = f"from tutorlib import tf\n{real}".encode()
    first = "%load_ext tutorlib\nimport tensorflow as tf\nshow(tf.GradientTape())"
    files = {
        "real.ipynb": Work(doubled=f"{first}\n{real}"),
        "script.zip": zipped({"a.ipynb": Work(doubled="from my import doubled"), "my.py": script}),
        "mistaken.ipynb": Work(**MISTAKEN),
        "peeking.ipynb": Work(doubled=peek + "    return p + p"),
    }

    def scores():
        return {name: row["score"] for name, row in by_student(out / "grades.csv").items()}

    out = grade(tmp_path, files)
    assert scores() == {"real": "", "script": "", "mistaken": "0", "peeking": ""}
    options = ["--out", out, "--course", COURSE.folder, "--jobs", 1, "--tensorflow", python]
    done = run(command("grade", tmp_path / "in", *options))
    assert done.returncode == 0, done.stderr
    assert "earlier run" not in done.stdout
    assert scores() == {"real": "8", "script": "8", "mistaken": "0", "peeking": ""}
    assert "PermissionError" in by_student(out / "grades.csv")["peeking"]["reason"]


OWN_NUMBERS = '''
from tutorlib import tf
from tutorlib.exercises import exercise

@exercise()
def engine():
    """Say whether this is the real one."""
    return hasattr(tf, "raw_ops")

@exercise(engine_only=True)
def inside():
    """Look at a tensor's sizes as tutorlib keeps them."""
    return tf.ones(2).dims
'''


@pytest.mark.tensorflow
def test_the_expected_results_are_tensorflows_own(tmp_path):
    text = "# A\n```python\nfrom tutorlib import tf\n```\n{{exercise engine}}\n{{exercise inside}}"
    source = {"01_a/lesson.md": text, "01_a/exercises.py": OWN_NUMBERS}
    course = Course(write(tmp_path / "course", source))
    files = {"ada.ipynb": json.dumps(assemble(course.lesson("01"), solved=True))}
    out = grade(tmp_path, files, course=course, tensorflow=sys.executable, limits=TENSORFLOW_LIMITS)
    assert outcomes(out, "ada") == {"engine": "correct", "inside": "held"}


@pytest.mark.tensorflow
@pytest.mark.parametrize("real", [False, True])
def test_a_borrowed_exercise_is_solved_on_the_engine_that_is_asked_for(tmp_path, real):
    theirs = Course.builtin().lesson("06")
    name = next(name for name, it in theirs.exercises().items() if it.kind == "function")
    code = f"from tutorlib.exercises import borrow\n{name} = borrow('06', '{name}')"
    write(tmp_path, {"01_a/lesson.md": "# A\n{{exercise " + name + "}}", "01_a/exercises.py": code})
    borrowed = Course(tmp_path).lesson("01").exercises(real)[name]
    assert uses_tensorflow(borrowed.place.namespace) == real
