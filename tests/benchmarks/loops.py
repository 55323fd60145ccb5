"""Large compiled work of many shapes: with loops, before it has them, and on TensorFlow.

Run it in an environment that has both tutorlib and TensorFlow, on a machine that is otherwise idle:

    python tests/benchmarks/loops.py [words from the rows to run]
"""

import sys
from functools import partial

import programs as p
from timing import clean_environment, time_rows, written

CHAINS = {
    "softmax": lambda tf, x, y: tf.nn.softmax(x / 0.7),
    "log-softmax loss": lambda tf, x, y: -tf.reduce_sum(y * tf.nn.log_softmax(x), -1),
    "squared error": lambda tf, x, y: tf.reduce_mean(tf.square(x - y), -1),
    "polynomial": lambda tf, x, y: ((0.5 * x + 1.5) * x - y) * x + 2.0,
    "approximate gelu": lambda tf, x, y: tf.nn.gelu(x + y, approximate=True),
    "Huber loss": lambda tf, x, y: tf.where(abs(x - y) < 1, (x - y) ** 2 / 2, abs(x - y) - 0.5),
    "gated unit": lambda tf, x, y: tf.sigmoid(x) * tf.tanh(y) + x,
}
SHAPES = (701, 601), (30_000, 50), (64, 30_000), (3_001, 3_000)


def chain(tf, formula, shape):
    function = tf.function(partial(formula, tf), autograph=False)
    return partial(function, tf.constant(p.floats(*shape)), tf.constant(p.floats(*shape)))


def v1_step(tf, name, settings, shape):
    v1 = tf.compat.v1
    with tf.Graph().as_default():
        gradient, weights = tf.Variable(p.floats(*shape)), tf.Variable(p.floats(*shape))
        optimizer = getattr(v1.train, f"{name}Optimizer")(*settings)
        step = optimizer.apply_gradients([(gradient, weights)])
        session = v1.Session()
        session.run(v1.global_variables_initializer())
    return partial(session.run, step)


def network(tf, batch, hidden):
    return p.by_function(tf, p.Network(batch, hidden))


def without_loops(program):
    sys.modules["llvmlite"] = None
    from tutorlib import tf

    return program(tf)


PROGRAMS = {
    **{
        f"{name}, {shape[0]}×{shape[1]}": partial(chain, formula=formula, shape=shape)
        for name, formula in CHAINS.items()
        for shape in SHAPES
    },
    **{
        f"v1 {name}, {shape[0]}×{shape[1]}": partial(
            v1_step, name=name, settings=settings, shape=shape
        )
        for name, *settings in [
            ("GradientDescent", 0.01), ("Momentum", 0.01, 0.9), ("Adam",), ("RMSProp", 0.01)
        ]
        for shape in SHAPES
    },
    **{
        f"784-{hidden}-10, batch {batch}": partial(network, batch=batch, hidden=hidden)
        for batch, hidden in [(256, 1000), (700, 900), (500, 2000), (3000, 300)]
    },
}  # fmt: skip
ROWS = {row: (program, partial(without_loops, program)) for row, program in PROGRAMS.items()}


def main(words):
    clean_environment()
    print("| Work | With loops | TensorFlow | Without | Faster by | Faster by, without |")
    print("|---|---|---|---|---|---|")
    rows = [row for row in ROWS if all(word in row for word in words)]
    for row, times in time_rows("loops", "ROWS", rows):
        ours, theirs, without = times.values()
        cells = *map(written, times.values()), f"{theirs / ours:.2f}×", f"{theirs / without:.2f}×"
        print("|", " | ".join([row, *cells]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
