"""Questions on broadcasting, reducing, the matrix product and rearranging."""

import math
from itertools import zip_longest
from random import Random
from typing import Any

import numpy as np

from tutorlib import explore
from tutorlib.exercises.drills.answers import FAILS, NUMBER, NUMBERS, SHAPE, SHAPE_OR_FAILS
from tutorlib.exercises.drills.parts._common import (
    WHAT_SHAPE,
    WHAT_VALUE,
    WHAT_VALUES,
    all_different,
    axis_names,
    becomes,
    lengths,
    nested,
    sizes,
)
from tutorlib.exercises.drills.question import Question, Shape
from tutorlib.language import sentences, tr
from tutorlib.views import draw
from tutorlib.views.widgets.operations._merging import struck_shape
from tutorlib.views.widgets.operations.broadcasting import LINED_UP, ledger
from tutorlib.views.widgets.operations.matrix_shapes import dominoes


def _lined_up(a: Shape, b: Shape) -> tuple[Any, str]:
    """What two shapes broadcast to, and why."""
    pairs = list(zip_longest(a[::-1], b[::-1], fillvalue=1))
    for m, n in pairs:
        if m != n and 1 not in (m, n):
            return FAILS, tr(
                "Lined up from the right, {first} meets {second}. Only a 1 can stretch.",
                first=m,
                second=n,
            )
    why = tr(
        "Line the shapes up from the right. A missing axis counts as 1, and a 1 stretches to match "
        "the other length."
    )
    return [max(pair) for pair in reversed(pairs)], why


def broadcast_shape(rng: Random) -> Question:
    full = sizes(rng, rng.randint(2, 3))
    first, second = (tuple(rng.choice([n, n, 1]) for n in full) for _ in range(2))
    second = second[rng.randrange(len(second)) :]
    if rng.random() < 0.25:  # the commonest slip: a tensor that matches from the left
        first, second = full, full[:-1]
    a, b = rng.sample([first, second], 2)
    answer, why = _lined_up(a, b)
    given = {"a": a, "b": b}
    return Question(
        tr(WHAT_SHAPE), "a + b", SHAPE_OR_FAILS, why, answer, lambda: ledger(a, b, LINED_UP), given
    )


def broadcast_a_column(rng: Random) -> Question:
    rows, columns = sizes(rng, 2)
    a, length = (
        rng.choice([(rows, columns), (columns,), (rows,)]),
        rng.choice([rows, rows, columns]),
    )
    answer, why = _lined_up(a, (length, 1))
    return Question(
        tr(WHAT_SHAPE),
        "b = v[:, tf.newaxis]\na + b",
        SHAPE_OR_FAILS,
        sentences(tr("`b` is a column, of shape `{shape}`.", shape=(length, 1)), why),
        answer,
        lambda: ledger(a, (length, 1), LINED_UP),
        {"a": a, "v": (length,)},
    )


def broadcast_values(rng: Random) -> Question:
    a = nested(rng, rng.choice([(2, 2), (2, 1), (2,)]), 1)
    b = (10 * np.array(nested(rng, (2, 1) if np.ndim(a) == 1 else (2,), 1))).tolist()
    if np.shape(a) == (2, 2) and rng.random() < 0.5:
        b = [[value] for value in b]
    return Question(
        tr(WHAT_VALUES),
        f"a = tf.constant({a})\nb = tf.constant({b})\na + b",
        NUMBERS,
        tr(
            "A vector is repeated for every row, and a column for every column. Then the cells in "
            "the same place are added."
        ),
        np.add(a, b).tolist(),
        lambda: explore.broadcasting(a, b).picture.drawing,
    )


def reduced_values(rng: Random) -> Question:
    table, axis = nested(rng, rng.choice([(2, 3), (3, 2)])), rng.randrange(2)
    name = rng.choice(["sum", "sum", "max", "min"])
    why = [
        tr("Axis 0 disappears, which leaves one number for each column."),
        tr("Axis 1 disappears, which leaves one number for each row."),
    ][axis]
    return Question(
        tr(WHAT_VALUES),
        f"x = tf.constant({table})\ntf.reduce_{name}(x, axis={axis})",
        NUMBERS,
        why,
        [getattr(np, name)(line) for line in (table if axis else zip(*table, strict=True))],
        lambda: explore.reducing(table, axis, name).picture.drawing,
    )


def place_of_the_best(rng: Random) -> Question:
    table, axis = all_different(rng, rng.choice([(2, 3), (3, 2), (3, 3)])), rng.randrange(2)
    name, best = rng.choice([("argmax", max), ("argmax", max), ("argmin", min)])
    lines = table if axis else [list(column) for column in zip(*table, strict=True)]
    places = [line.index(best(line)) for line in lines]
    marks = {(at, place)[:: 1 if axis else -1]: draw.PICKED for at, place in enumerate(places)}
    why = [
        tr(
            "Axis 0 disappears. For each column, `{name}` says which row wins, counting from 0.",
            name=name,
        ),
        tr(
            "Axis 1 disappears. For each row, `{name}` says which column wins, counting from 0.",
            name=name,
        ),
    ][axis]
    return Question(
        tr(WHAT_VALUES),
        f"x = tf.constant({table})\ntf.{name}(x, axis={axis})",
        NUMBERS,
        why,
        places,
        lambda: becomes(draw.tensor(table, marks), name, draw.tensor(places, indices=False)),
    )


def reduced_shape(rng: Random) -> Question:
    shape = sizes(rng, rng.randint(2, 4))
    name = rng.choice(["reduce_sum", "reduce_mean", "reduce_max", "reduce_min"])
    axis, keep = rng.randrange(len(shape)), rng.random() < 0.3
    left = [at for at in range(len(shape)) if keep or at != axis]
    result = [1 if at == axis else shape[at] for at in left]
    why = tr(
        "Axis {axis} has length {length}, and it is the one that disappears.",
        axis=axis,
        length=shape[axis],
    )
    if keep:
        why = tr(
            "Axis {axis} has length {length}, and `keepdims` leaves a 1 in its place.",
            axis=axis,
            length=shape[axis],
        )
    return Question(
        tr(WHAT_SHAPE),
        f"tf.{name}(x, axis={axis}{', keepdims=True' * keep})",
        SHAPE,
        why,
        result,
        lambda: becomes(struck_shape(shape, axis, keep, ()), "", lengths(result, left)),
        {"x": shape},
    )


def product_shape(rng: Random) -> Question:
    """Two or three matrices in a row, of which one may be the wrong way round."""
    ends = rng.sample(range(1, 10), rng.choice([3, 3, 4]))
    shapes = [(ends[at], ends[at + 1]) for at in range(len(ends) - 1)]
    if rng.random() < 0.3:
        turned = rng.randrange(len(shapes))
        shapes[turned] = shapes[turned][::-1]
    joints: list[tuple[Shape, Shape, Shape]] = []
    so_far, why = (
        shapes[0],
        tr("The inner lengths are equal, and are summed away. The outer ones are left."),
    )
    for shape in shapes[1:]:
        if so_far[1] != shape[0]:
            joints.append((so_far, shape, ()))
            why = tr(
                "A row of length {row_length} cannot be paired with a column of length "
                "{column_length}.",
                row_length=so_far[1],
                column_length=shape[0],
            )
            break
        joints.append((so_far, shape, so_far := (so_far[0], shape[1])))
    given: dict[str, Shape] = dict(zip("abc", shapes, strict=False))
    return Question(
        tr(WHAT_SHAPE),
        " @ ".join(given) if len(given) > 2 or rng.random() < 0.7 else "tf.matmul(a, b)",
        SHAPE_OR_FAILS,
        why,
        list(joints[-1][2]) or FAILS,
        lambda: draw.column(*(dominoes(*joint) for joint in joints), align="start"),
        given,
    )


def product_cell(rng: Random) -> Question:
    inner = rng.choice([2, 2, 3])
    a, b = nested(rng, (2, inner), 0, 5), nested(rng, (inner, 2), 0, 5)
    row, column = rng.randrange(2), rng.randrange(2)
    pairs = [(a[row][at], b[at][column]) for at in range(inner)]
    total, operator = sum(m * n for m, n in pairs), "@"
    working = " + ".join(f"{m} × {n}" for m, n in pairs)
    why = tr(
        "Row {row} of `a` meets column {column} of `b`: {working} = {total}.",
        row=row,
        column=column,
        working=working,
        total=total,
    )
    if inner == 2 and rng.random() < 0.25:
        m, n, operator = a[row][column], b[row][column], "*"
        total, why = (
            m * n,
            tr(
                "`*` pairs only the cells in the same place: {first} × {second} = {product}.",
                first=m,
                second=n,
                product=m * n,
            ),
        )
    settings = {"row": row, "column": column} | ({"operator": "a * b"} if operator == "*" else {})
    return Question(
        tr(WHAT_VALUE),
        f"a = tf.constant({a})\nb = tf.constant({b})\n(a {operator} b)[{row}, {column}]",
        NUMBER,
        why,
        total,
        lambda: explore.matrix_product(a, b).set(**settings).picture.drawing,
    )


def predictions_shape(rng: Random) -> Question:
    rows, features, outputs = rng.choice([5, 10, 32, 100]), *rng.sample([1, 2, 3, 4, 6, 8], 2)
    x, weights, result = (rows, features), (features, outputs), (rows, outputs)
    return Question(
        tr(WHAT_SHAPE),
        "x @ weights + bias",
        SHAPE,
        tr(
            "The product sums the {length} away, and leaves `{shape}`. The bias is added to every "
            "row, which changes no length.",
            length=features,
            shape=result,
        ),
        list(result),
        lambda: dominoes(x, weights, result),
        {"x": x, "weights": weights, "bias": (outputs,)},
    )


def reshaped(rng: Random) -> Question:
    shape = tuple(rng.choice([2, 3, 4, 5, 6]) for _ in range(rng.randint(2, 3)))
    size = math.prod(shape)
    known = rng.choice([n for n in range(2, 11) if size % n == 0] + [rng.randint(2, 9)])
    order = rng.choice([1, -1])
    asked, result = [known, -1][::order], [known, size // known][::order]
    why = tr(
        "There are {size} values, so `-1` stands for {size} ÷ {known} = {length}.",
        size=size,
        known=known,
        length=size // known,
    )
    if size % known:
        why = tr(
            "There are {size} values, and {size} cannot be divided exactly by {known}.",
            size=size,
            known=known,
        )

    def picture() -> draw.Drawing:
        end = lengths(result, [None, None])
        end = draw.cell(f"{size} ÷ {known}", draw.WRONG, width=90) if size % known else end
        return becomes(lengths(shape), tr("{size} values", size=size), end)

    answer = FAILS if size % known else result
    code = f"tf.reshape(x, {asked})"
    return Question(tr(WHAT_SHAPE), code, SHAPE_OR_FAILS, why, answer, picture, {"x": shape})


def axes_moved(rng: Random) -> Question:
    shape = sizes(rng, rng.randint(2, 3))
    axes: list[Any] = list(range(len(shape)))
    if rng.random() < 0.5:
        at = rng.randint(0, len(shape))
        axes.insert(at, None)
        code, why = (
            f"tf.expand_dims(x, axis={at})",
            tr("A new axis of length 1 becomes axis {axis}.", axis=at),
        )
    elif len(shape) == 2:
        axes, code, why = [1, 0], "tf.transpose(x)", tr("Rows and columns change places.")
    else:
        axes = rng.choice([[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]])
        code = f"tf.transpose(x, perm={axes})"
        why = tr(
            "`perm` lists the old axes in their new order, so old axis {axis} comes first.",
            axis=axes[0],
        )
    result = [1 if axis is None else shape[axis] for axis in axes]

    def picture() -> draw.Drawing:
        before = lengths(shape, notes=axis_names(shape))
        notes = [
            tr("new", context="an axis") if axis is None else tr("was axis {axis}", axis=axis)
            for axis in axes
        ]
        return becomes(before, "", lengths(result, axes, notes))

    return Question(tr(WHAT_SHAPE), code, SHAPE, why, result, picture, {"x": shape})


def joined(rng: Random) -> Question:
    a = tuple(rng.sample(range(2, 6), 2))
    b = list(a)
    if rng.random() < 0.5:
        b[rng.randrange(2)] = rng.randint(1, 6)
    how = rng.choice(["concat", "concat", "stack"])
    axis = rng.randrange(2 if how == "concat" else 3)
    result = list(a)
    if how == "stack":
        result.insert(axis, 2)
        fits = b == list(a)
        why = tr(
            "`stack` needs equal shapes. It makes a new axis {axis}, with a place for each tensor.",
            axis=axis,
        )
    else:
        result[axis] += b[axis]
        fits = a[1 - axis] == b[1 - axis]
        why = tr(
            "`concat` adds up the lengths of axis {axis}. Those of the other axis must be equal.",
            axis=axis,
        )
    if not fits and how == "stack":
        why = tr(
            "`stack` needs equal shapes, and `{first}` is not `{second}`.", first=a, second=tuple(b)
        )
    elif not fits:
        other = 1 - axis
        why = tr(
            "`concat` needs equal lengths on axis {axis}, and {first} is not {second}.",
            axis=other,
            first=a[other],
            second=b[other],
        )

    def picture() -> draw.Drawing:
        inputs = draw.grid([["a", lengths(a)], ["b", lengths(b)]], gap=8)
        axes: list[int | None] = [0, 1]
        axes[axis : axis + (how == "concat")] = [None]
        end = lengths(result, axes) if fits else draw.cell(tr("no fit"), draw.WRONG, width=90)
        return becomes(inputs, f"{how}, axis={axis}", end)

    code, given = f"tf.{how}([a, b], axis={axis})", {"a": a, "b": tuple(b)}
    return Question(
        tr(WHAT_SHAPE), code, SHAPE_OR_FAILS, why, result if fits else FAILS, picture, given
    )


def follow_a_row(rng: Random) -> Question:
    height, width = rng.choice([(2, 3), (3, 2), (2, 4)])
    table, row = all_different(rng, (height, width)), rng.randrange(width)
    if rng.random() < 0.5:
        name, code, after = "transpose", "tf.transpose(x)", np.transpose(table)
        why = tr("Columns become rows, so row {row} of the result is column {row} of `x`.", row=row)
    else:
        name, code = "reshape", f"tf.reshape(x, [{width}, {height}])"
        after = np.reshape(table, (width, height))
        why = tr(
            "`reshape` keeps the reading order, and starts a new row after every {length} values.",
            length=height,
        )

    def marked(values: Any) -> draw.Drawing:
        return draw.tensor(values, draw.where(np.isin(values, after[row])))

    return Question(
        tr(WHAT_VALUES),
        f"x = tf.constant({table})\n{code}[{row}]",
        NUMBERS,
        why,
        after[row].tolist(),
        lambda: becomes(marked(table), name, marked(after)),
    )


FORMS = {
    "broadcasting": [*[broadcast_shape] * 3, broadcast_a_column, broadcast_values],
    "axis": [*[reduced_shape] * 3, *[reduced_values] * 2, place_of_the_best],
    "product": [*[product_shape] * 3, *[product_cell] * 2, predictions_shape],
    "rearranging": [reshaped, axes_moved, joined, follow_a_row],
}
