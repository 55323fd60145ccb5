"""Read surprises.txt: small programs, each with what real TensorFlow gave for it.

A line is `program ==> outcome`. The outcome is a repr, with floats cut to five digits, or the class
of an error. A program that starts with `graph:` is built in a graph.
"""

import contextlib
import re
from pathlib import Path

import numpy as np

_TEXT = Path(__file__).with_name("surprises.txt").read_text(encoding="utf-8")
SURPRISES = dict(line.split(" ==> ") for line in _TEXT.splitlines())


def _gradients(tf, function, *values):
    variables = [tf.Variable(value) for value in values]
    with tf.GradientTape() as tape:
        target = function(*variables)
    return [
        g if g is None else (type(g).__name__, tf.convert_to_tensor(g).numpy())
        for g in tape.gradient(target, variables)
    ]


def outcome(tf, program):
    in_graph = program.startswith("graph: ")
    with tf.Graph().as_default() if in_graph else contextlib.nullcontext():
        names = {
            "tf": tf,
            "np": np,
            "t": tf.constant([[1.5, 2], [3, 4]]),
            "v": tf.Variable([1.0, 2.0]),
            "s": tf.SparseTensor([[0, 1], [1, 0]], [1.0, 2.0], [2, 2]),
            "x": tf.compat.v1.placeholder(tf.float32, [None, 3]) if in_graph else None,
            "gradients": lambda *arguments: _gradients(tf, *arguments),
        }
        try:
            text = repr(eval(program.removeprefix("graph: "), names))
        except Exception as error:
            return type(error).__name__
    # TensorFlow caches scalars by value, so the sign of a zero depends on what ran before.
    text = re.sub(r"-(?=0\.0*(?![0-9]))", "", text)
    text = re.sub(r"\d+\.\d*(e[-+]\d+)?", lambda number: f"{float(number[0]):.5g}", text)
    return re.sub(r"(?<=[\[(]) | (?=[],])", "", " ".join(text.split()))
