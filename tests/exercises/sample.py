"""Small courses to test with. The main one is made of the examples in the authors' manual."""

import re
import textwrap
from pathlib import Path

from tutorlib.exercises.course import Course

MANUAL = Path(__file__).parents[2] / "docs" / "writing-a-lesson.md"
IMPORTS = "import numpy as np\nfrom tutorlib import tf\nfrom tutorlib.exercises import *\n"
DECLARED = re.compile(
    r"^(?:\)\n|@[a-z_]+\(.*\)\n)(?:@.*\n)?(?:def|class) ([a-z]\w*)"
    r"|^(\w+) = (?:choice|borrow|written)",
    re.M | re.I,
)


def manual_examples():
    text = MANUAL.read_text(encoding="utf-8").partition("## The exercises")[2]
    return "\n\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


def names_in(code):
    return [function or other for function, other in DECLARED.findall(code)]


def write_course(folder, code, opening="from tutorlib import tf"):
    code = IMPORTS + textwrap.dedent(code)
    lesson = folder / "01_sample"
    lesson.mkdir(parents=True)
    lines = ["{{exercise " + name + "}}" for name in names_in(code)]
    text = "\n\n".join(["# Sample", f"```python\n{opening}\n```", *lines])
    (lesson / "lesson.md").write_text(text, encoding="utf-8")
    (lesson / "exercises.py").write_text(code, encoding="utf-8")
    return Course(folder)
