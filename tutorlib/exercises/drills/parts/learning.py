"""Questions on one-hot rows and softmax, batches, clipping, and a model's parameters."""

import math
from itertools import pairwise
from random import Random

import numpy as np

from tutorlib import explore
from tutorlib.exercises.drills.answers import NUMBER, NUMBERS, SHAPE, Form, Kind, figures
from tutorlib.exercises.drills.parts._common import (
    WHAT_SHAPE,
    WHAT_VALUES,
    all_different,
    becomes,
    chain,
    lengths,
    table,
)
from tutorlib.exercises.drills.question import Question
from tutorlib.language import sentences, tr
from tutorlib.views import draw
from tutorlib.views.widgets.learning._logits import class_bars, class_names

ROUNDED = Form(Kind.NUMBER, places=2)


def one_hot_row(rng: Random) -> Question:
    depth = rng.randint(3, 5)
    labels = [rng.randint(0, depth) for _ in range(3)]
    at = rng.randrange(3)
    rows = [[int(place == label) for place in range(depth)] for label in labels]
    why = tr(
        "Row {row} is for the label {label}, so its 1 is in place {label}, counting from 0.",
        row=at,
        label=labels[at],
    )
    if labels[at] == depth:
        why = tr(
            "The classes are 0 to {last}. The label {label} is none of them, so its row is all "
            "zeros.",
            last=depth - 1,
            label=depth,
        )
    marks = {(at, place): draw.PICKED for place in range(depth)}
    return Question(
        tr(WHAT_VALUES),
        f"tf.one_hot({labels}, depth={depth})[{at}]",
        NUMBERS,
        why,
        rows[at],
        lambda: becomes(
            draw.tensor(labels, {(at,): draw.PICKED}), "one_hot", draw.tensor(rows, marks)
        ),
    )


def _shares(logits: list[float]) -> draw.Drawing:
    raised = np.exp(logits)
    return draw.row(
        class_names([tr("class {number}", number=at) for at in range(len(logits))]),
        class_bars(tr("exponentials"), raised, (0, raised.max()), lambda value: f"{value:.4g}"),
        class_bars(tr("÷ their total"), raised / raised.sum(), (0, 1)),
        align="end",
    )


def share_of_the_total(rng: Random) -> Question:
    raised = [rng.randint(1, 8) for _ in range(rng.randint(2, 4))]
    at, total = rng.randrange(len(raised)), sum(raised)
    return Question(
        tr(
            "The exponentials of an example's logits are `{exponentials}`. What **probability** "
            "does softmax give to class {number}?",
            exponentials=raised,
            number=at,
        ),
        "",
        ROUNDED,
        tr(
            "Divide its exponential by the total of them all: {exponential} ÷ {total}. Classes "
            "count from 0.",
            exponential=raised[at],
            total=total,
        ),
        raised[at] / total,
        lambda: _shares([*map(math.log, raised)]),
        setup=f"tf.nn.softmax(tf.math.log({[*map(float, raised)]}))[{at}]",
    )


def level_logits(rng: Random) -> Question:
    level, count = float(rng.randint(-4, 6)), rng.choice([2, 3, 4, 5])
    logits, at = [level] * count, rng.randrange(count)
    return Question(
        tr("What is this **probability**?"),
        f"tf.nn.softmax({logits})[{at}]",
        ROUNDED,
        tr(
            "Equal logits have equal exponentials, so each of the {count} classes gets 1 ÷ "
            "{count}.",
            count=count,
        ),
        1 / count,
        lambda: _shares(logits),
    )


def shifted_logits(rng: Random) -> Question:
    logits = [float(value) for value in rng.sample(range(-1, 3), 3)]
    shift, at = rng.choice([-3, -2, 2, 3, 5]), rng.randrange(3)
    shares = np.exp(logits) / np.exp(logits).sum()
    moved = [logit + shift for logit in logits]
    known = tr(
        "# tf.nn.softmax({logits}) is about {shares}",
        logits=logits,
        shares=shares.round(2).tolist(),
    )
    return Question(
        tr("What is this **probability**?"),
        f"{known}\ntf.nn.softmax({moved})[{at}]",
        ROUNDED,
        tr(
            "Every logit has changed by the same {shift}. That multiplies all the exponentials by "
            "one number, so their shares stay as they were.",
            shift=shift,
        ),
        shares[at],
        lambda: draw.column(
            draw.titled(str(logits), _shares(logits)), draw.titled(str(moved), _shares(moved))
        ),
    )


def accuracy(rng: Random) -> Question:
    logits = [all_different(rng, (1, 3))[0] for _ in range(4)]
    predicted = [row.index(max(row)) for row in logits]
    labels = [best if rng.random() < 0.5 else rng.randrange(3) for best in predicted]
    hits = [at for at in range(4) if labels[at] == predicted[at]]
    marks = dict.fromkeys(enumerate(predicted), draw.PICKED)
    return Question(
        tr("Each row of `logits` is one example. What is the **accuracy**, from 0 to 1?"),
        f"logits = {logits}\nlabels = {labels}",
        NUMBER,
        tr(
            "The largest logits are in places `{places}`. Matches with the labels: {hits} out of "
            "4.",
            places=predicted,
            hits=len(hits),
        ),
        len(hits) / 4,
        lambda: becomes(
            draw.tensor(logits, marks),
            "argmax",
            table({tr("predicted", context="a row of classes"): predicted, "labels": labels}, hits),
        ),
        observe=lambda names: np.mean(names["tf"].argmax(logits, axis=1).numpy() == labels),
    )


def _dealt(examples: int, size: int, drop: bool) -> draw.Drawing:
    """One epoch, with a box for each batch."""
    full, rest = divmod(examples, size)
    boxes = [
        draw.titled(tr("batch {number}", number=at + 1), draw.cell(str(size), width=56))
        for at in range(full)
    ]
    if rest:
        last = draw.cell(str(rest), draw.GHOST if drop else draw.PICKED, width=56)
        boxes.append(
            draw.titled(tr("dropped") if drop else tr("batch {number}", number=full + 1), last)
        )
    return draw.column(
        draw.text(tr("{examples} examples", examples=examples)),
        draw.flow(*boxes, gap=8),
        align="start",
    )


def _batching(rng: Random) -> tuple[int, int, bool, str, str]:
    """Examples, batch size, whether the remainder is dropped, the call, and how it divides."""
    size = rng.choice([3, 4, 5, 8, 10, 20, 25, 50, 100])
    full = rng.randint(2, 7)
    rest = rng.randrange(1, size) if rng.random() < 0.8 else 0
    drop = rng.random() < 0.3
    examples = full * size + rest
    why = tr(
        "{examples} examples make exactly {full} batches of {size}.",
        examples=examples,
        full=full,
        size=size,
    )
    if rest:
        fate = tr("They are dropped.") if drop else tr("They make one smaller batch.")
        why = sentences(
            tr(
                "{examples} examples fill {full} batches of {size}, with {rest} left over.",
                examples=examples,
                full=full,
                size=size,
                rest=rest,
            ),
            fate,
        )
    return examples, size, drop, f"batch({size}{', drop_remainder=True' * drop})", why


def count_steps(rng: Random) -> Question:
    examples, size, drop, call, why = _batching(rng)
    each = examples // size if drop else math.ceil(examples / size)
    epochs = rng.choice([1, 2, 3, 5, 10])
    return Question(
        tr("What is the **value** of `steps` at the end?"),
        f"dataset = tf.data.Dataset.from_tensor_slices(x).{call}\nsteps = 0\n"
        f"for epoch in range({epochs}):\n    for batch in dataset:\n        steps += 1",
        NUMBER,
        sentences(
            why,
            tr(
                "Each batch is one step, in every epoch: {batches} × {epochs} = {steps}.",
                batches=each,
                epochs=epochs,
                steps=each * epochs,
            ),
        ),
        each * epochs,
        lambda: _dealt(examples, size, drop),
        {"x": (examples, 2)},
        observe=lambda names: names["steps"],
    )


def last_batch(rng: Random) -> Question:
    examples, size, drop, call, why = _batching(rng)
    one = rng.choice([(), (2,), (4,), (8, 8)])
    return Question(
        tr("What is the **shape** of the last batch?"),
        f"tf.data.Dataset.from_tensor_slices(x).{call}",
        SHAPE,
        sentences(
            why,
            tr(
                "Axis 0 of a batch counts its examples, and each example has shape `{shape}`.",
                shape=one,
            ),
        ),
        [size if drop else examples % size or size, *one],
        lambda: _dealt(examples, size, drop),
        {"x": (examples, *one)},
        observe=lambda names: list(names["_"])[-1],
    )


def inside_a_batch(rng: Random) -> Question:
    size = rng.randint(2, 4)
    values = rng.sample(range(1, 30), rng.randint(size + 2, 9))
    batches = [values[at : at + size] for at in range(0, len(values), size)]
    asked = rng.randrange(1, len(batches))

    def hand(at: int) -> draw.Drawing:
        cells = [draw.cell(str(n), draw.PICKED if at == asked else draw.PLAIN) for n in batches[at]]
        return draw.titled(f"[{at}]", draw.box(draw.row(*cells, gap=2), tint=0, pad=4))

    return Question(
        tr(WHAT_VALUES),
        f"x = {values}\ndataset = "
        f"tf.data.Dataset.from_tensor_slices(x).batch({size})\nlist(dataset)[{asked}]",
        NUMBERS,
        tr(
            "The examples are dealt in order, {size} at a time. The list of batches counts from 0.",
            size=size,
        ),
        batches[asked],
        lambda: draw.flow(*map(hand, range(len(batches))), gap=8),
    )


def _two_gradients(rng: Random) -> tuple[list[int], int, str, str]:
    """Two gradients whose norm is a whole number, that norm, their code and the working."""
    *sides, norm = rng.choice(
        [(3, 4, 5), (6, 8, 10), (9, 12, 15), (12, 16, 20), (5, 12, 13), (30, 40, 50)]
    )
    pair = [side * rng.choice([1, 1, -1]) for side in rng.sample(sides, 2)]
    code = f"gradients = [tf.constant({pair[0]}.0), tf.constant({pair[1]}.0)]"
    return (
        pair,
        norm,
        code,
        tr(
            "The global norm is √({first} + {second}) = {norm}.",
            first=pair[0] ** 2,
            second=pair[1] ** 2,
            norm=norm,
        ),
    )


def clipped(rng: Random) -> Question:
    pair, norm, code, why = _two_gradients(rng)
    limit = norm * rng.choice([0.1, 0.2, 0.5, 0.5, 1.2, 2] if norm != 13 else [0.5, 2])
    scale = min(1, limit / norm)
    fate = tr(
        "That is over the limit, so both are multiplied by {limit} ÷ {norm}.",
        limit=figures(limit),
        norm=norm,
    )
    return Question(
        tr("What are the two **values** in `clipped`?"),
        f"{code}\nclipped, norm = tf.clip_by_global_norm(gradients, {limit:.1f})",
        NUMBERS,
        sentences(why, fate if scale < 1 else tr("That is within the limit, so nothing changes.")),
        [value * scale for value in pair],
        lambda: explore.clipping(pair, limit).picture.drawing,
        observe=lambda names: [float(value) for value in names["clipped"]],
    )


def norm_before_clipping(rng: Random) -> Question:
    pair, norm, code, why = _two_gradients(rng)
    limit = rng.randint(1, 12)
    return Question(
        tr("What is the **value** of `norm`?"),
        f"{code}\nclipped, norm = tf.clip_by_global_norm(gradients, {limit}.0)",
        NUMBER,
        sentences(why, tr("The function returns the norm as it was before any clipping.")),
        norm,
        lambda: explore.clipping(pair, limit).picture.drawing,
        observe=lambda names: names["norm"],
    )


def through_many_layers(rng: Random) -> Question:
    weight, most = rng.choice([(2.0, 6), (3.0, 4), (10.0, 5), (0.5, 4), (0.1, 3), (-2.0, 5)])
    layers = rng.randint(2, most)
    steps = [(f"× {weight:g}", figures(weight**at)) for at in range(1, layers + 1)]
    return Question(
        tr("What is this **gradient**?"),
        f"x = tf.Variable({rng.randint(1, 9)}.0)\nwith tf.GradientTape() as tape:\n    y = x\n"
        f"    for layer in range({layers}):\n        y = {weight} * y\ntape.gradient(y, x)",
        NUMBER,
        tr(
            "On the way back, each of the {layers} layers multiplies the gradient by {weight:g}.",
            layers=layers,
            weight=weight,
        ),
        weight**layers,
        lambda: chain("1", *steps),
    )


def _widths(rng: Random) -> list[int]:
    hidden = [rng.choice([2, 3, 4, 5, 10]) for _ in range(rng.choice([0, 1, 1]))]
    return [rng.choice([2, 3, 4, 5, 6, 8, 10, 20]), *hidden, rng.choice([1, 2, 3, 4, 5, 10])]


def model_code(shape: tuple[int, ...], layers: list[str]) -> str:
    lines = [f"tf.keras.Input(shape={shape})", *(f"tf.keras.layers.{layer}" for layer in layers)]
    return "model = tf.keras.Sequential([\n" + "".join(f"    {line},\n" for line in lines) + "])"


def _dense_model(widths: list[int]) -> str:
    hidden = [f'Dense({width}, activation="relu")' for width in widths[1:-1]]
    return model_code((widths[0],), [*hidden, f"Dense({widths[-1]})"])


def _weights_and_biases(widths: list[int]) -> draw.Drawing:
    def block(name: str, shape: tuple[int, ...]) -> draw.Drawing:
        cells = draw.tensor(
            np.zeros(shape), lambda _: draw.Mark(label=""), indices=False, size=12, most=20
        )
        return draw.titled(f"{name} {shape}: {math.prod(shape)}", cells)

    layers = [draw.column(block("w", (m, n)), block("b", (n,))) for m, n in pairwise(widths)]
    return draw.flow(*layers, gap=30, align="start")


def count_parameters(rng: Random) -> Question:
    widths = _widths(rng)
    total = sum(m * n + n for m, n in pairwise(widths))
    working = " + ".join(f"({m} × {n} + {n})" for m, n in pairwise(widths))
    return Question(
        tr("How many **numbers** does this model have to learn?"),
        _dense_model(widths),
        NUMBER,
        tr(
            "A `Dense` layer has a weight for each input and output pair, and a bias for each "
            "output: {working} = {total}.",
            working=working,
            total=total,
        ),
        total,
        lambda: _weights_and_biases(widths),
        observe=lambda names: names["model"].count_params(),
    )


def shape_of_the_weights(rng: Random) -> Question:
    widths = _widths(rng)
    return Question(
        tr("A `Dense` layer is `x @ w + b`. What is the **shape** of `w` in the last layer?"),
        _dense_model(widths),
        SHAPE,
        tr(
            "It has a row for each of the layer's inputs ({inputs}), and a column for each output "
            "({outputs}).",
            inputs=widths[-2],
            outputs=widths[-1],
        ),
        widths[-2:],
        lambda: _weights_and_biases(widths),
        observe=lambda names: names["model"].layers[-1].kernel,
    )


def shape_of_the_logits(rng: Random) -> Question:
    widths, batch = _widths(rng), rng.choice([1, 7, 16, 32, 100])
    shapes = [lengths([batch, width]) for width in widths]
    return Question(
        tr(WHAT_SHAPE),
        f"{_dense_model(widths)}\nmodel(x)",
        SHAPE,
        tr("Every example keeps its own row. Each `Dense` layer sets how long the rows are."),
        [batch, widths[-1]],
        lambda: draw.flow(shapes[0], *(draw.row(draw.arrow("Dense"), each) for each in shapes[1:])),
        {"x": (batch, widths[0])},
    )


FORMS = {
    "softmax": [one_hot_row, *[share_of_the_total] * 2, level_logits, shifted_logits, accuracy],
    "batches": [*[count_steps, last_batch] * 2, inside_a_batch],
    "clipping": [clipped, clipped, norm_before_clipping, through_many_layers],
    "parameters": [*[count_parameters] * 3, shape_of_the_weights, shape_of_the_logits],
}
