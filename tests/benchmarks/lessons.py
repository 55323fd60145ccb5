"""Time and peak memory of each solved lesson, from kernel start to last cell (Linux).

python tests/benchmarks/lessons.py [LESSON ...]
"""

import sys
import time

from nbformat.v4 import new_code_cell

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course

PEAK = "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"


def main():
    course = Course.builtin()
    for lesson in map(course.lesson, sys.argv[1:] or course.lessons):
        notebook = assemble(lesson, solved=True)
        notebook.cells.append(new_code_cell(PEAK))
        began = time.perf_counter()
        execute(notebook, lesson.name, strict=True)
        seconds = time.perf_counter() - began
        megabytes = int(notebook.cells[-1].outputs[0].text) / 1024
        print(f"{lesson.name:<26}{seconds:5.1f} s {megabytes:5.0f} MB", flush=True)


if __name__ == "__main__":
    main()
