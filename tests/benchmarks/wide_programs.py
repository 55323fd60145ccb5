"""Whole programs of the kinds that learners write. Each takes `tf` and returns what to time."""

import gzip
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from programs import floats, rng

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


def foreign_operands(tf):
    x, array = tf.constant(floats(3, 4)), floats(3, 4)
    return lambda: (tf.reduce_sum((x + array) * [1, 2, 3, 4]), tf.matmul([[1.0, 2, 3]], x).numpy())


def scalar_descent(tf):
    x = tf.Variable(3.0, dtype=tf.float64)

    def run():
        with tf.GradientTape() as tape:
            y = (x - 1) ** 2 + tf.sin(x) / 3
        x.assign_sub(0.1 * tape.gradient(y, x))
        return float(y)

    return run


def seeded_draws(tf):
    def run():
        tf.random.set_seed(1)
        return tf.random.normal([20, 5]), tf.random.uniform([20])

    return run


def classifier(tf, sizes, dropout=0.0):
    hidden = [tf.keras.layers.Dense(size, "relu") for size in sizes[1:-1]]
    hidden += [tf.keras.layers.Dropout(dropout)] if dropout else []
    return tf.keras.Sequential(
        [tf.keras.Input(sizes[:1]), *hidden, tf.keras.layers.Dense(sizes[-1])]
    )


def own_loop(tf, sizes, batches, compiled):
    """Dropout, one-hot labels and Adam, on NumPy batches of these sizes in turn."""
    model, adam = classifier(tf, sizes, 0.2), tf.keras.optimizers.Adam()
    data = cycle([(floats(n, sizes[0]), rng.integers(sizes[-1], size=n)) for n in batches])

    def step(x, y):
        with tf.GradientTape() as tape:
            labels, logits = tf.one_hot(y, sizes[-1]), model(x, training=True)
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(labels, logits))
        weights = model.trainable_variables
        adam.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))

    if compiled:
        specs = [tf.TensorSpec([None, sizes[0]]), tf.TensorSpec([None], tf.int64)]
        step = tf.function(step, input_signature=specs)
    return lambda: [step(*next(data)) for _ in batches]


def v1_network(tf, sizes, batch, summaries=False):
    v1 = tf.compat.v1
    with tf.Graph().as_default():
        x, y = (v1.placeholder(tf.float32, [None, size]) for size in (sizes[0], sizes[-1]))
        w1, w2 = (tf.Variable(floats(*sizes[i : i + 2]) * 0.1) for i in (0, 1))
        b1, b2 = (tf.Variable(tf.zeros([size])) for size in sizes[1:])
        logits = tf.matmul(tf.nn.relu(tf.matmul(x, w1) + b1), w2) + b2
        loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(y, logits))
        fetches = [v1.train.AdamOptimizer().minimize(loss), loss]
        session = v1.Session()
        session.run(v1.global_variables_initializer())
        labels = np.eye(sizes[-1])[rng.integers(sizes[-1], size=batch)]
        feeds = {x: floats(batch, sizes[0]), y: labels}
        if not summaries:
            return partial(session.run, fetches, feeds)
        v1.summary.scalar("loss", loss), v1.summary.histogram("w1", w1)
        fetches.append(v1.summary.merge_all())
        folder = tempfile.TemporaryDirectory()
        writer = v1.summary.FileWriter(folder.name)
    return lambda kept=folder: writer.add_summary(session.run(fetches, feeds)[-1], 1)


def long_graph(tf, runs_each):
    """A chain of 200 nodes, run at its end or as each one is added."""

    def run():
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            x = y = tf.compat.v1.placeholder(tf.float32, [3])
            for step in range(100):
                y = y * 0.99 + 1.0
                if runs_each or step == 99:
                    session.run(y, {x: [1, 2, 3]})

    return run


def tensor_loop(tf):
    @tf.function
    def collatz(n):
        steps = 0
        while n != 1:
            if n % 2 == 0:  # noqa: SIM108 (as a learner writes it)
                n = n // 2
            else:
                n = 3 * n + 1
            steps += 1
        return steps

    return partial(collatz, tf.constant(27))


def vector_loop(tf):
    @tf.function
    def repeated(x, count):
        total = 0.0
        for step in tf.range(count):
            x = tf.tanh(x * 0.9 + 0.1)
            total += x[step % 8]
        return total

    return partial(repeated, tf.constant(floats(8)), tf.constant(200))


def mapped(tf, before_batching):
    data = tf.data.Dataset.from_tensor_slices((floats(1000, 8, 8), rng.integers(10, size=1000)))

    def prepare(x, y):
        return tf.cast(x, tf.float32) / 255.0, tf.one_hot(y, 10)

    data = data.map(prepare).batch(32) if before_batching else data.batch(32).map(prepare)
    return lambda: sum(1 for _ in data.prefetch(1))


def embedding(tf, optimizer, compiled):
    table, made = tf.Variable(floats(100_000, 64)), getattr(tf.keras.optimizers, optimizer)()

    def step(ids):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.nn.embedding_lookup(table, ids) ** 2)
        made.apply_gradients([(tape.gradient(loss, table), table)])

    ids = tf.constant(rng.integers(100_000, size=256))
    return partial(tf.function(step) if compiled else step, ids)


def fitting(tf, model, x, y):
    loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile("adam", loss, metrics=["accuracy"])
    return partial(model.fit, x, y, batch_size=32, verbose=0)


def convolutional(tf, filters):
    layers = tf.keras.layers
    model = tf.keras.Sequential([tf.keras.Input((28, 28, 1))])
    for count in filters:
        model.add(layers.Conv2D(count, 3, activation="relu"))
        model.add(layers.MaxPooling2D())
    model.add(layers.Flatten())
    model.add(layers.Dense(10))
    return fitting(tf, model, floats(640, 28, 28, 1), rng.integers(10, size=640))


def fashion_epoch(tf):
    if not FASHION.exists():
        return None
    images, labels = (
        np.frombuffer(gzip.decompress((FASHION / f"train-{name}-ubyte.gz").read_bytes()), "uint8")
        for name in ("images-idx3", "labels-idx1")
    )
    x = images[16:].reshape(-1, 784) / np.float32(255)
    return fitting(tf, classifier(tf, [784, 128, 10]), x, labels[8:])


def predicting(tf, examples):
    return partial(classifier(tf, [64, 32, 10]).predict, floats(examples, 64), verbose=0)


SMALL, MNIST = [4, 16, 3], [784, 128, 10]
PROGRAMS = {
    "NumPy and list operands": foreign_operands,
    "descent on a float64 scalar": scalar_descent,
    "seeded draws": seeded_draws,
    **{
        f"own loop, {sizes}, {len(batches)} batch sizes, {mode}": partial(
            own_loop, sizes=sizes, batches=batches, compiled=mode == "compiled"
        )
        for sizes, batches in ((SMALL, range(20, 40)), (MNIST, [64, 50]))
        for mode in ("eager", "compiled")
    },
    "small v1 network with Adam": partial(v1_network, sizes=SMALL, batch=32),
    "small v1 network with summaries": partial(v1_network, sizes=SMALL, batch=32, summaries=True),
    "784-128-10 v1 network with Adam": partial(v1_network, sizes=MNIST, batch=100),
    "build and run a long graph": partial(long_graph, runs_each=False),
    "add nodes in a loop, running each": partial(long_graph, runs_each=True),
    "tf.function loop on scalars": tensor_loop,
    "tf.function loop on a vector": vector_loop,
    "Dataset.map, then batch": partial(mapped, before_batching=True),
    "Dataset.batch, then map": partial(mapped, before_batching=False),
    **{
        f"embedding of 100,000 rows, {name}, {mode}": partial(
            embedding, optimizer=name, compiled=mode == "compiled"
        )
        for name in ("SGD", "Adam")
        for mode in ("eager", "compiled")
    },
    "predict, 1,000 examples": partial(predicting, examples=1000),
    "convolutional network 8-16, 20 steps": partial(convolutional, filters=[8, 16]),
    "convolutional network 32-64, 20 steps": partial(convolutional, filters=[32, 64]),
    "an epoch of Fashion-MNIST": fashion_epoch,
}
