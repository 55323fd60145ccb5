"""The engine against TensorFlow and against bare NumPy, on the work that a learner waits for.

Run it in an environment that has both tutorlib and TensorFlow, on a machine that is otherwise idle:

    python tests/benchmarks/engine.py [words from the rows to run]
"""

import json
import subprocess
import sys
import time
from functools import partial

import programs as p
from timing import clean_environment, time_rows, written

LINE, NETWORK, WIDE = p.Regression(), p.Network(32, 128), p.Network(1024, 1024)


def on(way, problem):
    return partial(way, problem=problem), problem.by_hand


# Each row: the program for any `tf`, the same in bare NumPy, and the aim as a multiple of
# TensorFlow's speed.
ROWS = {
    "a dozen mixed ops on small tensors": (p.mixed_ops, None, 5),
    "small regression step, by tape": (*on(p.by_tape, LINE), 10),
    "small regression step, by Session.run": (*on(p.by_session, LINE), 5),
    "small regression step, by tf.function": (*on(p.by_function, LINE), 5),
    "first trace of that step": (p.first_trace, None, 5),
    "build that training graph and run it": (p.first_graph, None, 5),
    "Dataset shuffle and batch, 100 batches": (p.batches, None, 5),
    "Keras epoch, 4-16-3, 1,024 examples": (
        partial(p.keras_fit, sizes=[4, 16, 3], examples=1024, optimizer="sgd"), None, 5,
    ),
    "784-128-10, batch 32, by tape": (*on(p.by_tape, NETWORK), 5),
    "784-128-10, batch 32, by Session.run": (*on(p.by_session, NETWORK), 2),
    "784-128-10, batch 32, by tf.function": (*on(p.by_function, NETWORK), 2),
    "784-128-10, 500 steps of Keras fit with Adam": (
        partial(p.keras_fit, sizes=[784, 128, 10], examples=16_000, optimizer="adam"),
        partial(p.adam_by_hand, 16_000),
        2,
    ),
    "784-1024-10, batch 1024, by tape": (*on(p.by_tape, WIDE), 1),
    "784-1024-10, batch 1024, by tf.function": (*on(p.by_function, WIDE), 1),
    "elementwise and softmax, 2 million values": (p.large_softmax, p.large_softmax_by_hand, None),
    "elementwise and softmax, by tf.function": (
        partial(p.large_softmax, compiled=True), p.large_softmax_by_hand, 1,
    ),
    "normalise and gate, 2 million values, by tf.function": (p.large_chain, None, 1),
}  # fmt: skip

FIRST_OP = {
    "tutorlib": "from tutorlib import tf; tf.constant(1.0) + 1",
    "TensorFlow": "import tensorflow as tf; tf.constant(1.0) + 1",
    "NumPy": "import numpy as np; np.float32(1) + 1",
}
PEAK_MEMORY = "; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def start_up():
    """Seconds for a new process to import a library and run one op, and its peak memory in MB."""
    seconds, megabytes = {}, {}
    for name, program in [*FIRST_OP.items()] * 4:
        start = time.perf_counter()
        command = [sys.executable, "-c", program + PEAK_MEMORY]
        printed = subprocess.check_output(command, stderr=subprocess.DEVNULL)
        seconds[name] = min(seconds.get(name, 1e9), time.perf_counter() - start)
        megabytes[name] = json.loads(printed) / 1024
    return seconds, megabytes


def report(row, times, aim):
    ours, theirs, bare = times.values()
    against_numpy = f"{ours / bare:.2f}" if bare else ""
    cells = [row, *map(written, times.values()), f"{theirs / ours:.1f}×", f"{aim}×" if aim else ""]
    print("|", " | ".join([*cells, against_numpy]), "|", flush=True)


def main(words):
    clean_environment()
    print("| Work | tutorlib | TensorFlow | Bare NumPy | Faster by | Aim | Time ÷ NumPy's |")
    print("|---|---|---|---|---|---|---|")
    if not words:
        seconds, megabytes = start_up()
        sizes = ", ".join(f"{size:.0f}" for size in megabytes.values())
        report(f"import and first op ({sizes} MB)", seconds, 20)
    rows = [row for row in ROWS if all(word in row for word in words)]
    for row, times in time_rows("engine", "ROWS", rows):
        report(row, times, ROWS[row][2])


if __name__ == "__main__":
    main(sys.argv[1:])
