"""The benchmark's programs, each written once for any `tf` and once in bare NumPy.

A program takes `tf`, does its set-up, and returns the function to time.
"""

from functools import partial

import numpy as np

rng = np.random.default_rng(0)


def floats(*shape):
    return rng.normal(size=shape).astype("float32")


def mixed_ops(tf):
    a, b, row = tf.constant(floats(3, 4)), tf.constant(floats(4, 3)), tf.constant(floats(4))

    def run():
        x = tf.nn.relu(tf.matmul(a + row, b) * 0.5)
        y = tf.concat([tf.transpose(x), tf.square(x)], axis=0)
        z = tf.nn.softmax(tf.reshape(y, [2, 9]))
        return tf.reduce_sum(z, axis=1), tf.argmax(z[0])

    return run


class Regression:
    """A line through 100 points."""

    x, y = floats(100), floats(100)
    start = (np.float32(0), np.float32(0))

    @staticmethod
    def loss(tf, weights, x, y):
        slope, intercept = weights
        return tf.reduce_mean(tf.square(slope * x + intercept - y))

    def by_hand(self):
        x, y, weights = self.x, self.y, list(self.start)

        def run():
            error = weights[0] * x + weights[1] - y
            weights[0] -= 0.01 * 2 * (error * x).mean()
            weights[1] -= 0.01 * 2 * error.mean()
            return (error * error).mean()

        return run


class Network:
    """784 pixels, one hidden layer, 10 classes."""

    def __init__(self, batch, hidden):
        self.x, self.y = floats(batch, 784), rng.integers(10, size=batch)
        self.start = (
            *(floats(784, hidden) * 0.03, np.zeros(hidden, "float32")),
            *(floats(hidden, 10) * 0.03, np.zeros(10, "float32")),
        )

    @staticmethod
    def loss(tf, weights, x, y):
        w1, b1, w2, b2 = weights
        logits = tf.matmul(tf.nn.relu(tf.matmul(x, w1) + b1), w2) + b2
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits)
        return tf.reduce_mean(losses)

    @staticmethod
    def gradients_by_hand(weights, x, y):
        w1, b1, w2, b2 = weights
        hidden = np.maximum(x @ w1 + b1, 0)
        logits = hidden @ w2 + b2
        chances = np.exp(logits - logits.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        chances[np.arange(len(y)), y] -= 1
        chances /= len(y)
        back = chances @ w2.T * (hidden > 0)
        return x.T @ back, back.sum(0), hidden.T @ chances, chances.sum(0)

    def by_hand(self):
        weights = [w.copy() for w in self.start]

        def run():
            for w, g in zip(weights, self.gradients_by_hand(weights, self.x, self.y), strict=True):
                g *= 0.01
                w -= g

        return run


def training_step(tf, problem):
    weights = [tf.Variable(w) for w in problem.start]

    def step(x, y):
        with tf.GradientTape() as tape:
            loss = problem.loss(tf, weights, x, y)
        for w, gradient in zip(weights, tape.gradient(loss, weights), strict=True):
            w.assign_sub(0.01 * gradient)
        return loss

    return step


def by_tape(tf, problem):
    step, x, y = training_step(tf, problem), tf.constant(problem.x), tf.constant(problem.y)
    return lambda: step(x, y)


def by_function(tf, problem):
    step = tf.function(training_step(tf, problem))
    x, y = tf.constant(problem.x), tf.constant(problem.y)
    return lambda: step(x, y)


def by_session(tf, problem):
    v1 = tf.compat.v1
    with tf.Graph().as_default():
        x, y = (v1.placeholder(a.dtype, [None, *a.shape[1:]]) for a in (problem.x, problem.y))
        loss = problem.loss(tf, [tf.Variable(w) for w in problem.start], x, y)
        train = v1.train.GradientDescentOptimizer(0.01).minimize(loss)
        session = v1.Session()
        session.run(v1.global_variables_initializer())
    return lambda: session.run([train, loss], {x: problem.x, y: problem.y})


def first_trace(tf):
    return lambda: by_function(tf, Regression())()


def first_graph(tf):
    return lambda: by_session(tf, Regression())()


def batches(tf):
    data = tf.data.Dataset.from_tensor_slices((floats(3200, 8), rng.integers(3, size=3200)))
    batched = data.shuffle(3200).batch(32)
    return lambda: sum(1 for _ in batched)


def keras_fit(tf, sizes, examples, optimizer):
    layers = [tf.keras.layers.Dense(size, activation="relu") for size in sizes[1:-1]]
    model = tf.keras.Sequential(
        [tf.keras.Input(sizes[:1]), *layers, tf.keras.layers.Dense(sizes[-1])]
    )
    model.compile(optimizer, tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    x, y = floats(examples, sizes[0]), rng.integers(sizes[-1], size=examples)
    return lambda: model.fit(x, y, batch_size=32, verbose=0)


def adam_by_hand(examples):
    problem = Network(examples, 128)
    weights = [w.copy() for w in problem.start]
    means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))

    def run():
        for step, rows in enumerate(rng.permutation(examples).reshape(-1, 32), 1):
            gradients = problem.gradients_by_hand(weights, problem.x[rows], problem.y[rows])
            rate = 0.001 * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for w, g, mean, square in zip(weights, gradients, means, squares, strict=True):
                mean += 0.1 * (g - mean)
                square += 0.001 * (g * g - square)
                w -= rate * mean / (np.sqrt(square) + 1e-7)

    return run


def large_softmax(tf, compiled=False):
    def chances(x):
        return tf.nn.softmax(x * 2.0 + 1.0)

    return partial(tf.function(chances) if compiled else chances, tf.constant(floats(2000, 1000)))


def large_chain(tf):
    """A layer normalisation, and then a gate."""

    @tf.function
    def gated(x, scale):
        centred = x - tf.reduce_mean(x, -1, keepdims=True)
        variance = tf.reduce_mean(tf.square(centred), -1, keepdims=True)
        y = centred * tf.math.rsqrt(variance + 1e-5) * scale
        return y * tf.sigmoid(y)

    return partial(gated, tf.constant(floats(40, 100, 500)), tf.constant(floats(500)))


def large_softmax_by_hand():
    x = floats(2000, 1000)

    def run():
        scores = x * 2.0 + 1.0
        chances = np.exp(scores - scores.max(1, keepdims=True))
        return chances / chances.sum(1, keepdims=True)

    return run
