"""Every op, layer and optimizer as a program to time: small and large, eager and compiled.

The ops are the rows of tests/ops/table.py, which has to reach every op that there is.
"""

import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from programs import floats, rng

sys.path.append(str(Path(__file__).parents[2]))
from tests.ops import table

SIZES, MODES = ("small", "large"), ("eager", "compiled")

# Rows of the table spell out some sizes. These do the same work in a way that can grow.
LARGE_ONLY = """
    tf.broadcast_to(c, m.shape); tf.unstack(m, axis=1); tf.split(m, 4, 1)
    tf.gather(m, i % 7 * 50); tf.gather(m, tf.argsort(m), batch_dims=1)
    tf.gather_nd(m, tf.stack([i, i], 1)); tf.scatter_nd(i[:, None], n, n.shape)
    tf.one_hot(j % 10, 10); tf.range(k, 200000); tf.eye(k + 500)
    tf.math.segment_sum(n, tf.sort(i)); tf.math.segment_max(n, tf.sort(i))
    tf.nn.softmax_cross_entropy_with_logits(p, m); tf.nn.dropout(m, 0.5); tf.random.shuffle(m)
    tf.random.uniform(m.shape); tf.random.normal(m.shape); tf.random.truncated_normal(m.shape)
    tf.random.normal(m.shape, seed=1); tf.random.categorical(m, 1)
    tf.reduce_sum(m, 0); tf.reduce_sum(m, 1); tf.reduce_max(m, 0); tf.argmax(m, 0)
    tf.transpose(m) + n; tf.reduce_mean(images, [1, 2]); tf.nn.max_pool(images, 3, 2, "VALID")
"""


def large_input(name, three_axes):
    """The table's input, with every axis of 2 or 3 made long."""
    small = table.INPUTS[name]
    longer = {1: 1, 2: 32, 3: 96} if three_axes else {1: 1, 2: 400, 3: 600}
    shape = {"images": (32, 28, 28, 8), "filters": (3, 3, 8, 16)}.get(name)
    shape = shape or tuple(longer[size] for size in small.shape)
    if small.dtype.kind != "f":
        return rng.choice(small.ravel(), shape) if shape else small
    values = rng.uniform(small.min(), small.max(), shape)
    return values / 50 + 4 * np.eye(shape[-1]) if name == "square" else values


def finished(tf, function, inputs, mode, sources=None):
    """The function on these inputs, and its gradient too if there are `sources`."""

    def with_gradient(*inputs):
        floating = [x for x in inputs if x.dtype.is_floating]
        with tf.GradientTape() as tape:
            tape.watch(floating)
            results = tf.nest.flatten(function(*inputs))
        return tape.gradient([y for y in results if y.dtype.is_floating], [*floating, *sources])

    run = function if sources is None else with_gradient
    if sources is not None and all(gradient is None for gradient in run(*inputs)):
        return None
    return partial(tf.function(run, autograph=False) if mode == "compiled" else run, *inputs)


def op(tf, row, size, mode, gradient):
    names = table.inputs_of(row)
    three_axes = not {"t", "square", "text"}.isdisjoint(names) or "diag(m" in row
    arrays = [table.INPUTS[x] if size == "small" else large_input(x, three_axes) for x in names]
    if "float64" not in row:
        arrays = [x.astype("float32") if x.dtype.kind == "f" else x for x in arrays]
    inputs = list(map(tf.constant, arrays))
    function = eval(f"lambda {', '.join(names)}: {row}", {"tf": tf, "np": np})
    try:
        function(*inputs)
        return finished(tf, function, inputs, mode, [] if gradient else None)
    except (tf.errors.OpError, ValueError, TypeError, LookupError):
        return None  # the row does not fit these inputs, or TensorFlow has no gradient for it


SHAPES = {
    "rows": ((8, 16), (256, 512)),
    "pair": ((8, 16), (256, 512)),
    "ids": ((8, 5), (128, 100)),
    "series": ((4, 12, 4), (64, 100, 32)),
    "images": ((2, 8, 8, 3), (32, 28, 28, 16)),
}
LAYERS = {
    "rows": """Dense(64, 'relu'); Dropout(0.3); BatchNormalization(); LayerNormalization();
        Normalization(mean=1.0, variance=2.0); Activation('tanh'); ELU(); LeakyReLU(); ReLU();
        Softmax(); Rescaling(0.5); Identity(); Lambda(abs); Reshape((-1, 4))""",
    "pair": "Add(); Average(); Concatenate(); Maximum(); Multiply(); Subtract()",
    "ids": "Embedding(1000, 32)",
    "series": """Dense(32); Conv1D(32, 5); MaxPooling1D(); AveragePooling1D(2); Permute((2, 1));
        GlobalAveragePooling1D(); GlobalMaxPooling1D()""",
    "images": """Conv2D(32, 3); Conv2D(32, 5, 2, 'same'); Conv2DTranspose(8, 3, 2); Flatten();
        MaxPooling2D(); AveragePooling2D(2); GlobalAveragePooling2D(); GlobalMaxPooling2D();
        UpSampling2D(); ZeroPadding2D(); BatchNormalization()""",
}


def layer(tf, row, takes, size, mode, gradient):
    name = row.partition("(")[0]
    made = eval(row, {name: getattr(tf.keras.layers, name)})
    shape = SHAPES[takes][SIZES.index(size)]
    x = tf.constant(rng.integers(1000, size=shape) if takes == "ids" else floats(*shape))

    def function(x):
        return made([x, x] if takes == "pair" else x, training=True)

    function(x)
    return finished(tf, function, [x], mode, made.trainable_weights if gradient else None)


OPTIMIZERS = "SGD(); SGD(momentum=0.9); Adam(); AdamW(); RMSprop(); Adagrad(); Adadelta()"
V1_OPTIMIZERS = """GradientDescentOptimizer(0.01); MomentumOptimizer(0.01, 0.9); AdamOptimizer();
    RMSPropOptimizer(0.01); AdagradOptimizer(0.01); AdadeltaOptimizer()"""
WEIGHTS = {"small": [(4, 16), (16,), (16, 3), (3,)], "large": [(784, 512), (512,), (512, 10)]}


def optimizer(tf, row, size, mode):
    name = row.partition("(")[0]
    made = eval(row, {name: getattr(tf.keras.optimizers, name)})
    weights = [tf.Variable(floats(*shape)) for shape in WEIGHTS[size]]

    def step(*gradients):
        made.apply_gradients(zip(gradients, weights, strict=True))

    return finished(tf, step, [tf.constant(floats(*shape)) for shape in WEIGHTS[size]], mode)


def v1_optimizer(tf, row, size):
    v1, name = tf.compat.v1, row.partition("(")[0]
    with tf.Graph().as_default():
        pairs = [(tf.constant(floats(*s)), tf.Variable(floats(*s))) for s in WEIGHTS[size]]
        step = eval(row, {name: getattr(v1.train, name)}).apply_gradients(pairs)
        session = v1.Session()
        session.run(v1.global_variables_initializer())
    return partial(session.run, step)


def listed(text):
    return [row.strip() for row in text.replace("\n", ";").split(";") if row.strip()]


def all_rows():
    """Each program, by its group and its name."""
    for size, mode, gradient in product(SIZES, MODES, (False, True)):
        how = {"size": size, "mode": mode, "gradient": gradient}
        group = f"{size}, {mode}{', with gradient' * gradient}"
        for row in table.ROWS + listed(LARGE_ONLY) * (size == "large"):
            yield (f"ops, {group}", row), partial(op, row=row, **how)
        for takes, rows in LAYERS.items():
            for row in listed(rows):
                program = partial(layer, row=row, takes=takes, **how)
                yield (f"layers, {group}", f"{row} on {takes}"), program
    for size in SIZES:
        for mode, row in product(MODES, listed(OPTIMIZERS)):
            program = partial(optimizer, row=row, size=size, mode=mode)
            yield (f"optimizers, {size}, {mode}", row), program
        for row in listed(V1_OPTIMIZERS):
            program = partial(v1_optimizer, row=row, size=size)
            yield (f"optimizers, {size}, Session.run", row), program
