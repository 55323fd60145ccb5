"""Questions on validation, convolution and preparing data."""

from random import Random

import numpy as np

from tutorlib.exercises.drills.answers import NUMBER, SHAPE, Form, Kind, figures
from tutorlib.exercises.drills.parts._common import (
    WHAT_SHAPE,
    becomes,
    chain,
    lengths,
    nested,
    table,
)
from tutorlib.exercises.drills.parts.learning import model_code
from tutorlib.exercises.drills.question import Names, Question
from tutorlib.language import sentences, tr
from tutorlib.views import draw


def _losses(rng: Random) -> tuple[list[float], list[float], int]:
    """Training and validation losses, and the epoch at which the second is lowest."""
    best, low = rng.randint(2, 4), rng.randint(40, 60)
    falling = sorted(rng.sample(range(low + 3, 99), best - 1), reverse=True)
    rising = rng.sample(range(low + 2, low + 25), 7 - best)
    training = sorted(rng.sample(range(5, 70), 7), reverse=True)
    return [n / 100 for n in training], [n / 100 for n in [*falling, low, *rising]], best


def _curves(training: list[float], validation: list[float], best: int) -> draw.Chart:
    epochs = range(1, 8)
    chart = draw.Chart(
        (0.5, 7.5), (0, 1), width=320, x_label=tr("epoch"), y_label=tr("loss"), x_ticks=epochs
    )
    if training:
        chart.line(epochs, training, label=tr("training", context="a curve of losses"))
    chart.line(
        epochs, validation, colour=draw.ORANGE, label=tr("validation", context="a curve of losses")
    )
    return chart.points(
        best,
        validation[best - 1],
        colour=draw.FOCUS,
        radius=6,
        label=tr("best", context="an epoch"),
    )


def best_epoch(rng: Random) -> Question:
    training, validation, best = _losses(rng)
    return Question(
        tr("These are the losses after epochs 1 to 7. Which **epoch's** weights should you keep?"),
        f"loss     = {training}\nval_loss = {validation}",
        NUMBER,
        tr(
            "Go by the validation loss, which is lowest after epoch {best}. The training loss "
            "keeps falling after that, but the model does no better on examples that it has not "
            "trained on.",
            best=best,
        ),
        best,
        lambda: _curves(training, validation, best),
        observe=lambda names: names["tf"].argmin(validation) + 1,
    )


def early_stop(rng: Random) -> Question:
    _, validation, best = _losses(rng)
    patience = rng.randint(1, 3)

    def last_epoch(names: Names) -> int:
        keras = names["tf"].keras
        stopper, model = names["_"], keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
        model.compile(loss="mse")
        stopper.set_model(model)
        stopper.on_train_begin()
        for epoch, loss in enumerate(validation):
            stopper.on_epoch_end(epoch, {"val_loss": loss})
            if getattr(model, "stop_training", False):
                break
        return epoch + 1

    return Question(
        tr(
            "With no stopping, epochs 1 to 7 would give these losses. With this callback, how many "
            "**epochs** are run?"
        ),
        f"# val_loss: {validation}\ntf.keras.callbacks.EarlyStopping(patience={patience})",
        NUMBER,
        tr(
            "Epoch {best} is the best. The patience is how many epochs in a row may fail to beat "
            "the best, so training stops after epoch {best} + {patience} = {last}.",
            best=best,
            patience=patience,
            last=best + patience,
        ),
        best + patience,
        lambda: _curves([], validation, best).vline(
            best + patience, label=tr("stop", context="where training ends")
        ),
        observe=last_epoch,
    )


def choose_a_model(rng: Random) -> Question:
    training, validation, test = (
        [score / 100 for score in rng.sample(range(low, low + 12), 3)] for low in (88, 76, 75)
    )
    best = validation.index(max(validation))
    scores = {"training": training, "validation": validation, "test": test}
    rows = [f"{name:<10} = {values}" for name, values in scores.items()]
    code = "\n".join([tr("# the accuracy of models A, B and C"), *rows])
    why = tr(
        "Choose by the validation set. Choosing by the test set would make its score too hopeful."
    )
    if rng.random() < 0.5:
        return Question(
            tr("Which model should you **choose**?"),
            code,
            Form(Kind.ONE, options={name: name for name in "ABC"}),
            why,
            "ABC"[best],
            lambda: table({**scores}, [best]),
            observe=lambda names: "ABC"[int(names["tf"].argmax(validation))],
        )
    return Question(
        tr("Choose a model in the proper way. Which **accuracy** should you report for it?"),
        code,
        NUMBER,
        tr(
            "The validation set chooses model {model}. Report its score on the test set, which "
            "took no part in the choice.",
            model="ABC"[best],
        ),
        test[best],
        lambda: table({**scores}, [best]),
        observe=lambda names: test[int(names["tf"].argmax(validation))],
    )


def size_of_a_split(rng: Random) -> Question:
    total = rng.choice([100, 200, 500, 1000])
    first = total * rng.choice([5, 6, 7]) // 10
    second = first + total * rng.choice([10, 15, 20]) // 100
    counts = {"train": first, "validation": second - first, "test": total - second}
    asked = rng.choice(["validation", "test"])
    cells = [
        draw.titled(
            name,
            draw.cell(
                str(count), draw.PICKED if name == asked else draw.PLAIN, width=520 * count / total
            ),
        )
        for name, count in counts.items()
    ]
    return Question(
        tr("How many **examples** is this?"),
        f"train = x[:{first}]\nvalidation = x[{first}:{second}]\ntest = x[{second}:]\nlen({asked})",
        NUMBER,
        tr(
            "The {total} examples are cut at {first} and at {second}, and each is in exactly one "
            "set.",
            total=total,
            first=first,
            second=second,
        ),
        counts[asked],
        lambda: draw.row(*cells, gap=3),
        {"x": (total, rng.randint(2, 9))},
    )


def shape_after_filters(rng: Random) -> Question:
    side, channels = rng.choice([6, 8, 10, 12, 28]), rng.choice([1, 1, 3])
    filters, size, batch = rng.choice([2, 4, 5, 16]), rng.choice([3, 3, 5]), rng.choice([1, 7, 32])
    is_padded, is_pooled = rng.random() < 0.3, rng.random() < 0.4
    after = side if is_padded else side - size + 1
    layers = [
        f'Conv2D({filters}, {size}, padding="same")' if is_padded else f"Conv2D({filters}, {size})"
    ]
    why = tr(
        "A filter {size} wide fits in {side} - {size} + 1 = {places} places each way.",
        size=size,
        side=side,
        places=after,
    )
    why = tr('With `padding="same"`, the picture keeps its size.') if is_padded else why
    why = sentences(why, tr("Each filter makes one channel."))
    shapes = [[batch, after, after, filters]]
    if is_pooled:
        layers.append("MaxPooling2D(2)")
        shapes.append([batch, after // 2, after // 2, filters])
        why = sentences(why, tr("Pooling then halves the rows and the columns."))
    x, notes = (
        (batch, side, side, channels),
        [
            tr("pictures", context="an axis of images"),
            tr("rows", context="an axis of images"),
            tr("columns", context="an axis of images"),
            tr("channels", context="an axis of images"),
        ],
    )
    rows = [[draw.code("x"), lengths(x, notes=notes)]]
    rows += [
        [draw.code(layer), lengths(shape, notes=notes)]
        for layer, shape in zip(layers, shapes, strict=True)
    ]
    code = f"{model_code(x[1:], layers)}\nmodel(x)"
    return Question(
        tr(WHAT_SHAPE),
        code,
        SHAPE,
        why,
        shapes[-1],
        lambda: draw.grid(rows, align="end", valign="start"),
        {"x": x},
    )


def _square(name: str, rows: list[list[int]]) -> str:
    return f"{name} = [" + f",\n{' ' * (len(name) + 4)}".join(map(str, rows)) + "]"


def _window(top: int, left: int) -> dict[tuple[int, int], draw.Mark]:
    return {(top + down, left + across): draw.PICKED for down in (0, 1) for across in (0, 1)}


def one_filtered_cell(rng: Random) -> Question:
    image, weights = nested(rng, (3, 3), 0, 5), nested(rng, (2, 2), -1, 2)
    top, left = rng.randrange(2), rng.randrange(2)
    pairs = [
        (image[row][column], weights[row - top][column - left])
        for row, column in _window(top, left)
    ]
    total = sum(m * n for m, n in pairs)
    working = " + ".join(f"{m} × {n}" if n >= 0 else f"{m} × ({n})" for m, n in pairs)

    def convolved(names: Names) -> float:
        x, w = np.float32(image).reshape(1, 3, 3, 1), np.float32(weights).reshape(2, 2, 1, 1)
        return names["tf"].nn.conv2d(x, w, 1, "VALID")[0, top, left, 0]

    return Question(
        tr(
            "The filter `weights` slides over `image`, with no padding and no bias. What is the "
            "**value** at `[{top}, {left}]` of the result?",
            top=top,
            left=left,
        ),
        f"{_square('image', image)}\n{_square('weights', weights)}",
        NUMBER,
        tr(
            "Put the filter's top left corner on `[{top}, {left}]`. Multiply the pairs, and add: "
            "{working} = {total}.",
            top=top,
            left=left,
            working=working,
            total=total,
        ),
        total,
        lambda: becomes(
            draw.row(
                draw.tensor(image, _window(top, left), title="image"),
                draw.tensor(weights, title="weights"),
            ),
            "",
            draw.cell(str(total), draw.PICKED),
        ),
        observe=convolved,
    )


def one_pooled_cell(rng: Random) -> Question:
    image, row, column = nested(rng, (4, 4)), rng.randrange(2), rng.randrange(2)
    window = _window(2 * row, 2 * column)
    largest = max(image[down][across] for down, across in window)

    def pooled(names: Names) -> float:
        pool = names["tf"].keras.layers.MaxPooling2D(2)
        return pool(np.float32(image).reshape(1, 4, 4, 1))[0, row, column, 0]

    return Question(
        tr(
            "`image` goes through `MaxPooling2D(2)`. What is the **value** in row {row}, column "
            "{column} of the result?",
            row=row,
            column=column,
        ),
        _square("image", image),
        NUMBER,
        tr(
            "The picture is cut into 2 × 2 blocks that do not overlap, and each gives its largest "
            "value."
        ),
        largest,
        lambda: becomes(draw.tensor(image, window), "max", draw.cell(str(largest), draw.PICKED)),
        observe=pooled,
    )


def parameters_of_filters(rng: Random) -> Question:
    side, channels = rng.choice([8, 16, 28, 100]), rng.choice([1, 1, 2, 3])
    filters, size = rng.choice([2, 3, 4, 5, 10]), rng.choice([2, 3, 3])
    each = size * size * channels
    steps = [
        (tr("+ 1 bias"), str(each + 1)),
        (tr("× {filters} filters", filters=filters), str((each + 1) * filters)),
    ]
    return Question(
        tr("How many **numbers** does this model have to learn?"),
        model_code((side, side, channels), [f"Conv2D({filters}, {size})"]),
        NUMBER,
        tr(
            "Each filter has {size} × {size} weights for each input channel, and one bias. The "
            "same weights are used everywhere, so the size of the picture does not matter.",
            size=size,
        ),
        (each + 1) * filters,
        lambda: chain(f"{size} × {size} × {channels} = {each}", *steps),
        observe=lambda names: names["model"].count_params(),
    )


def standardised(rng: Random) -> Question:
    mean, spread = rng.randrange(20, 100, 10), rng.choice([2, 4, 5, 10])
    score = rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 2, 3])
    value, other = mean + score * spread, (mean + rng.choice([-10, 5, 10]), spread * 2)
    facts = tr(
        "# training set: mean {mean}, standard deviation {spread}\n"
        "# test set:     mean {test_mean}, standard deviation {test_spread}",
        mean=mean,
        spread=spread,
        test_mean=other[0],
        test_spread=other[1],
    )
    if rng.random() < 0.3:
        return Question(
            tr(
                "A test example's value is {score:g} after standardising. What was it **before**?",
                score=score,
            ),
            facts,
            NUMBER,
            tr(
                "Undo the steps, with the training set's numbers: multiply by the standard "
                "deviation, and add the mean."
            ),
            value,
            lambda: chain(
                f"{score:g}", (f"× {spread}", figures(value - mean)), (f"+ {mean}", figures(value))
            ),
            setup=f"tf.constant({score:.1f}) * {spread} + {mean}",
        )
    return Question(
        tr(
            "A test example has the value {value:g}. What is it after **standardising**?",
            value=value,
        ),
        facts,
        NUMBER,
        tr(
            "Subtract the mean, and divide by the standard deviation. Both come from the training "
            "set, even for a test example."
        ),
        score,
        lambda: chain(
            figures(value), (f"- {mean}", figures(value - mean)), (f"÷ {spread}", f"{score:g}")
        ),
        setup=f"(tf.constant({value:.1f}) - {mean}) / {spread}",
    )


def fill_a_gap(rng: Random) -> Question:
    middle, step = rng.randint(8, 30), rng.randint(1, 3)
    known = rng.sample([middle - step, middle, middle + step], 3)
    train = [*map(str, known)]
    train.insert(rng.randrange(4), "np.nan")
    return Question(
        tr(
            "Gaps are filled with the column's mean, in the proper way. Which **value** fills the "
            "gap in `test`?"
        ),
        f"train = [{', '.join(train)}]\ntest = [{middle + rng.randint(4, 20)}, np.nan]",
        NUMBER,
        tr(
            "Use the training set alone, and leave its own gap out: {total} ÷ 3 = {mean}.",
            total=sum(known),
            mean=middle,
        ),
        middle,
        lambda: becomes(
            table({tr("known in train"): known}),
            tr("mean", context="an arrow's label"),
            draw.cell(str(middle), draw.PICKED),
        ),
        observe=lambda names: np.nanmean(names["train"]),
    )


def baseline(rng: Random) -> Question:
    common = rng.randrange(3)
    train = rng.sample(
        [common] * 4 + [(common + 1) % 3] * 2 + [rng.choice([common, (common + 2) % 3])], 7
    )
    test = [rng.choice([common, 0, 1, 2]) for _ in range(rng.choice([4, 5]))]
    hits = [at for at, label in enumerate(test) if label == common]
    return Question(
        tr(
            "A baseline always predicts the commonest training label. What is its **accuracy** on "
            "the test set, from 0 to 1?"
        ),
        f"train_labels = {train}\ntest_labels = {test}",
        NUMBER,
        tr(
            "The commonest training label is {label}. Matches in the test set: {hits} out of "
            "{count}.",
            label=common,
            hits=len(hits),
            count=len(test),
        ),
        len(hits) / len(test),
        lambda: table(
            {
                tr("predicted", context="a row of classes"): [common] * len(test),
                "test_labels": test,
            },
            hits,
        ),
        observe=lambda names: np.mean(np.bincount(train).argmax() == np.array(test)),
    )


FORMS = {
    "validation": [best_epoch, early_stop, choose_a_model, choose_a_model, size_of_a_split],
    "convolution": [
        *[shape_after_filters] * 2,
        one_filtered_cell,
        one_pooled_cell,
        parameters_of_filters,
    ],
    "scaling": [standardised, standardised, fill_a_gap, baseline],
}
