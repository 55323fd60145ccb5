"""Every op, layer and optimizer, and some whole programs, against TensorFlow.

Run it in an environment that has both tutorlib and TensorFlow, on a machine that is otherwise idle:

    python tests/benchmarks/wide.py [words from the groups or rows to run]
"""

import statistics
import sys
from collections import defaultdict

from timing import clean_environment, time_rows, written
from wide_programs import PROGRAMS
from wide_rows import all_rows

ROWS = {key: (program, None) for key, program in all_rows()}
ROWS |= {("programs", name): (program, None) for name, program in PROGRAMS.items()}
WORST = 30


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(str(cell).replace("|", r"\|") for cell in cells), "|")
    print()


def report(times):
    """`times` holds tutorlib's seconds and TensorFlow's for each group and row."""
    faster = {key: theirs / ours for key, (ours, theirs) in times.items()}
    groups = defaultdict(list)
    for (group, _), ratio in faster.items():
        groups[group].append(ratio)
    print_table(
        ["Group", "Rows", "Faster by: median", "Worst", "Rows on which TensorFlow wins"],
        [
            [group, len(all_), f"{statistics.median(all_):.1f}×", f"{min(all_):.2f}×", lost]
            for group, all_ in sorted(groups.items())
            for lost in [sum(ratio < 1 for ratio in all_)]
        ],
    )
    programs = [key for key in times if key[0] == "programs"]
    for keys in (programs, sorted(times, key=faster.get)[:WORST]):
        print_table(
            ["Group", "Row", "tutorlib", "TensorFlow", "Faster by"],
            [[*key, *map(written, times[key]), f"{faster[key]:.2f}×"] for key in keys],
        )


def main(words):
    clean_environment()
    rows = [key for key in ROWS if all(word in " ".join(key) for word in words)]
    # These are timed for long enough to turn into loops.
    repeated = [key for key in rows if key[0].startswith(("programs", "optimizers"))]
    others = [key for key in rows if key not in repeated]
    times = {}
    for keys, seconds, rounds in ((others, 0.01, 1), (repeated, 0.1, 3)):
        for key, measured in time_rows("wide", "ROWS", keys, seconds, rounds):
            if measured["tutorlib"] and measured["TensorFlow"]:
                times[key] = measured["tutorlib"], measured["TensorFlow"]
    report(times)


if __name__ == "__main__":
    main(sys.argv[1:])
