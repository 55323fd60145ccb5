"""Processor time of each solved lesson under Pyodide, in Node: its cells, and its slowest cell.

python -m tests.benchmarks.browser_lessons [LESSON ...]

It fails if a cell takes more than 15 seconds. A check is let off, since it trains several times.
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.pyodide.node import Pyodide
from tutorlib.classroom.assembly import assemble
from tutorlib.exercises.course import Course

MOST_SECONDS = 15


def main():
    course, slowest = Course.builtin(), 0
    with tempfile.TemporaryDirectory() as folder, closing(Pyodide(Path(folder))) as pyodide:
        for lesson in map(course.lesson, sys.argv[1:] or course.lessons):
            cells = [c.source for c in assemble(lesson, solved=True).cells if c.cell_type == "code"]
            seconds = [result["seconds"] for result in pyodide.run(cells)]
            print(f"{lesson.name:<28}{sum(seconds):5.1f} s {max(seconds):5.1f} s", flush=True)
            timed = zip(cells, seconds, strict=True)
            slowest = max(slowest, *(each for cell, each in timed if not cell.startswith("check(")))
    sys.exit(slowest > MOST_SECONDS)


if __name__ == "__main__":
    main()
