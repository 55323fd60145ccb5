"""Seeded programs with one known break on the route from `x` to `y`, among harmless extras."""

import math
import random
import textwrap

import numpy as np

from tutorlib import tf

# Words by which a reader knows each cause.
PHRASES = {
    "fine": "The route is whole",
    "outside": "outside the `with` block",
    "gradient outside": "taken outside this tape",
    "late": "watched too late",
    "unwatched": "never watched it",
    "not watching": "watch_accessed_variables=False",
    "frozen": "frozen variable",
    "new variable": "new tf.Variable",
    "assigned": "at an assignment",
    "numpy": "left TensorFlow",
    "stop_gradient": "tf.stop_gradient makes",
    "paused": "stop_recording",
    "reset": "was reset",
    "not float": "only floats carry",
    "integer source": "source has dtype",
    "no rule": "no gradient passes",
    "custom": "custom gradient function returned None",
    "unused": "does not use the source",
    "swapped": "the result first",
    "constant slope": "slope is a constant",
    "no target": "lack a `return`",
    "plain target": "target is of type",
}


def named(text):
    """The causes that an explanation states, and those that it lists as possible, in order."""
    stated, _, listed = " ".join(text.split()).partition("The tape cannot ")

    def causes(words):
        found = [cause for cause, phrase in PHRASES.items() if phrase in words]
        return sorted(found, key=lambda cause: words.index(PHRASES[cause]))

    return causes(stated), causes(listed)


SMOOTH = [
    "h * h", "3 * h", "h + 0.5", "tf.sin(h)", "h * b", "h - data", "tf.tanh(h) + h", "h / 7",
    "h * noise", "tf.reduce_sum(h) * data", "tf.square(h + b)", "traced(tf.exp)(h / 9)",
    "tf.where(h > 0, h, 2 * h)", "straight_through(h)", "h / tf.cast(tf.size(h), tf.float32)",
    "tf.unstack(tf.stack([h, b * h]))[1]", "tf.reshape(dense(tf.reshape(h, [-1, 1])), h.shape)",
    "h * np.float32(1.5)", "h * tf.constant(2.0)",
]  # fmt: skip
HARMLESS = [
    "log(h.numpy())", "log(x.numpy())", "log(float(tf.reduce_sum(h)))", "side = tf.round(h) * b",
    "log(tf.argmax(tf.reshape(h, [-1])).numpy())", "side = tf.stop_gradient(h) + 1",
    "side = b * data", "meter.assign_add(tf.reduce_sum(h))", "best = tf.Variable(h)",
    "with tape.stop_recording(): side = h * 2", "side = data * 2", "log(np.mean(h))",
]  # fmt: skip
CUTS = {
    "numpy": [
        "h = tf.constant(h.numpy())", "h = tf.convert_to_tensor(np.sin(h))", "h = b * np.square(h)",
        "h = b * float(tf.reduce_sum(h))", "h = b + math.cos(tf.reduce_mean(h))",
        "h = tf.numpy_function(np.tanh, [h], tf.float32)", "h = tf.constant(h.numpy() ** 2)",
    ],
    "new variable": ["h = tf.Variable(h)", "h = tf.Variable(h * 2, trainable=False) + b"],
    "assigned": [
        "v = tf.Variable(tf.zeros(h.shape)); v.assign(h); h = v * 1",
        "total.assign_add(tf.reduce_sum(h)); total.assign_add(1.0); h = total + b",
        "h = 2 * total.assign(tf.reduce_mean(h))",
    ],
    "stop_gradient": ["h = tf.stop_gradient(h)", "h = traced(tf.stop_gradient)(h)"],
    "paused": ["with tape.stop_recording(): h = h * 2"],
    "not float": [
        "h = tf.cast(tf.cast(h, tf.int32) + 1, tf.float32)", "h = tf.cast(h > 1, tf.float32)",
        "h = tf.cast(tf.argmax(tf.reshape(h, [-1])), tf.float32)",
    ],
    "no rule": ["h = tf.round(h)", "h = h // 2", "h = traced(tf.floor)(h)"],
    "custom": ["h = gives_none(h)"],
    "unused": ["h = b * 2", "h = b * data", "h = tf.square(b - noise)"],
}  # fmt: skip
BREAKS = [
    *CUTS, "fine", "before", "after", "late", "unwatched", "rebound", "not watching", "frozen",
    "integer source", "swapped", "no target", "plain target", "constant slope", "gradient outside",
    "reset",
]  # fmt: skip
TRUE_CAUSE = {"before": "outside", "after": "outside", "rebound": "unwatched"}


def program(seed, kind):
    """Source text that leaves a `tape`, a target `y` and a source `x`."""
    rng = random.Random(f"{kind} {seed}")
    value = rng.choice(["2.0", "3.0", "0.7", "[1.0, 2.0, 3.0]", "[0.3, -1.2, 2.5]"])

    def steps(least=0, options=SMOOTH):
        return [f"h = {rng.choice(options)}" for _ in range(rng.randint(least, 3))]

    def with_extras(lines):
        for _ in range(rng.randint(0, 3)):
            lines.insert(rng.randint(0, len(lines)), rng.choice(HARMLESS))
        return lines

    is_tensor = kind == "late" or rng.random() < 0.3
    make = f"tf.constant({value})" if is_tensor else f"tf.Variable({value})"
    watch, options = ["tape.watch(x)"] * is_tensor, ""
    before, after = [], []
    inside = [*steps(), *([rng.choice(CUTS[kind])] if kind in CUTS else []), *steps(1)]
    inside = with_extras(inside)
    end = rng.choice(["y = h", "y = tf.reduce_sum(h)", "y = tf.reduce_mean(h) + b"])
    match kind:
        case "before":
            before = steps(1)
        case "after":
            after = steps(1)
        case "late":
            watch = ["h = tf.sin(h)", *steps(), *watch]
        case "reset":
            watch = [*watch, *steps(1), "tape.reset()", *watch]
        case "unwatched":
            make, watch = f"tf.constant({value})", []
        case "rebound":
            make, watch = f"tf.Variable({value}) - 0.1 * b", []
        case "not watching":
            make, watch = f"tf.Variable({value})", ["tape.watch(b)"]
            options = "watch_accessed_variables=False"
        case "frozen":
            make, watch = f"tf.Variable({value}, trainable=False)", []
        case "integer source":
            make, watch = f"tf.Variable(np.int32({value}))", ["h = tf.cast(x, tf.float32)"]
        case "swapped":
            after = [end, "x, h = y, x"]
            end = "y = h"
        case "no target":
            end = "y = None"
        case "plain target":
            end = rng.choice(["y = np.sum(h)", "y = h.numpy()", "y = float(tf.reduce_sum(h))"])
        case "constant slope" | "gradient outside":
            straight = ["3 * h", "h + 0.5", "h * b", "h - data", "tf.maximum(h, 0.1)", "h / 7"]
            lines = steps(1, straight) + ["h = h * h"] * (kind == "gradient outside")
            inside = ["with tf.GradientTape() as inner:"]
            inside += [f"    {line}" for line in watch and ["inner.watch(x)"]]
            inside += [f"    {line}" for line in with_extras(lines)]
            (after if kind == "gradient outside" else inside).append("h = inner.gradient(h, x)")
            end = "y = h"
    if kind == "swapped":
        inside.append(after.pop(0))
    (after or inside).append(end)
    block = textwrap.indent("\n".join([*watch, *inside]), "    ")
    opening = f"with tf.GradientTape({options}) as tape:"
    return "\n".join([f"h = x = {make}", *before, opening, block, *after])


@tf.custom_gradient
def straight_through(x):
    return tf.round(x) + 0.25, lambda upstream: upstream


@tf.custom_gradient
def gives_none(x):
    return x * 2, lambda upstream: None


def run(text):
    """The names that a program leaves."""
    dense = tf.keras.layers.Dense(1, kernel_initializer="ones")
    names = {
        "tf": tf, "np": np, "math": math, "log": lambda value: None, "dense": dense,
        "traced": lambda f: tf.function(lambda x: f(x), autograph=False),
        "straight_through": straight_through, "gives_none": gives_none,
        "b": tf.Variable(1.25), "meter": tf.Variable(0.0), "total": tf.Variable(0.0),
        "data": tf.constant([0.5, 1.0, 4.0]), "noise": tf.random.stateless_normal([3], [1, 2]),
    }  # fmt: skip
    exec(text, names)
    return names
