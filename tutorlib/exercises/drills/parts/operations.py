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
    becomes,
    lengths,
    nested,
    sizes,
)
from tutorlib.exercises.drills.question import Question, Shape
from tutorlib.views import draw
from tutorlib.views.widgets.operations._merging import struck_shape
from tutorlib.views.widgets.operations.broadcasting import LINED_UP, ledger
from tutorlib.views.widgets.operations.matrix_shapes import dominoes


def _lined_up(a: Shape, b: Shape) -> tuple[Any, str]:
    """What two shapes broadcast to, and why."""
    pairs = list(zip_longest(a[::-1], b[::-1], fillvalue=1))
    for m, n in pairs:
        if m != n and 1 not in (m, n):
            return FAILS, f"Lined up from the right, {m} meets {n}. Only a 1 can stretch."
    why = (
        "Line the shapes up from the right. A missing axis counts as 1, and a 1 stretches to "
        "match the other length."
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
        WHAT_SHAPE, "a + b", SHAPE_OR_FAILS, why, answer, lambda: ledger(a, b, LINED_UP), given
    )


def broadcast_a_column(rng: Random) -> Question:
    rows, columns = sizes(rng, 2)
    a, length = (
        rng.choice([(rows, columns), (columns,), (rows,)]),
        rng.choice([rows, rows, columns]),
    )
    answer, why = _lined_up(a, (length, 1))
    return Question(
        WHAT_SHAPE,
        "b = v[:, tf.newaxis]\na + b",
        SHAPE_OR_FAILS,
        f"`b` is a column, of shape `{(length, 1)}`. {why}",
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
        WHAT_VALUES,
        f"a = tf.constant({a})\nb = tf.constant({b})\na + b",
        NUMBERS,
        "A vector is repeated for every row, and a column for every column. Then the cells in "
        "the same place are added.",
        np.add(a, b).tolist(),
        lambda: explore.broadcasting(a, b).picture.drawing,
    )


def reduced_values(rng: Random) -> Question:
    table, axis = nested(rng, rng.choice([(2, 3), (3, 2)])), rng.randrange(2)
    name = rng.choice(["sum", "sum", "max", "min"])
    why = [
        "Axis 0 disappears, which leaves one number for each column.",
        "Axis 1 disappears, which leaves one number for each row.",
    ][axis]
    return Question(
        WHAT_VALUES,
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
        f"Axis 0 disappears. For each column, `{name}` says which row wins, counting from 0.",
        f"Axis 1 disappears. For each row, `{name}` says which column wins, counting from 0.",
    ][axis]
    return Question(
        WHAT_VALUES,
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
    why = f"Axis {axis} has length {shape[axis]}, and it is the one that disappears."
    if keep:
        why = f"Axis {axis} has length {shape[axis]}, and `keepdims` leaves a 1 in its place."
    return Question(
        WHAT_SHAPE,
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
        "The inner lengths are equal, and are summed away. The outer ones are left.",
    )
    for shape in shapes[1:]:
        if so_far[1] != shape[0]:
            joints.append((so_far, shape, ()))
            why = (
                f"A row of length {so_far[1]} cannot be paired with a column of length {shape[0]}."
            )
            break
        joints.append((so_far, shape, so_far := (so_far[0], shape[1])))
    given: dict[str, Shape] = dict(zip("abc", shapes, strict=False))
    return Question(
        WHAT_SHAPE,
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
    why = f"Row {row} of `a` meets column {column} of `b`: {working} = {total}."
    if inner == 2 and rng.random() < 0.25:
        m, n, operator = a[row][column], b[row][column], "*"
        total, why = m * n, f"`*` pairs only the cells in the same place: {m} × {n} = {m * n}."
    settings = {"row": row, "column": column} | ({"operator": "a * b"} if operator == "*" else {})
    return Question(
        WHAT_VALUE,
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
        WHAT_SHAPE,
        "x @ weights + bias",
        SHAPE,
        f"The product sums the {features} away, and leaves `{result}`. The bias is added to every "
        "row, which changes no length.",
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
    why = f"There are {size} values, so `-1` stands for {size} ÷ {known} = {size // known}."
    if size % known:
        why = f"There are {size} values, and {size} cannot be divided exactly by {known}."

    def picture() -> draw.Drawing:
        end = lengths(result, [None, None])
        end = draw.cell(f"{size} ÷ {known}", draw.WRONG, width=90) if size % known else end
        return becomes(lengths(shape), f"{size} values", end)

    answer = FAILS if size % known else result
    code = f"tf.reshape(x, {asked})"
    return Question(WHAT_SHAPE, code, SHAPE_OR_FAILS, why, answer, picture, {"x": shape})


def axes_moved(rng: Random) -> Question:
    shape = sizes(rng, rng.randint(2, 3))
    axes: list[Any] = list(range(len(shape)))
    if rng.random() < 0.5:
        at = rng.randint(0, len(shape))
        axes.insert(at, None)
        code, why = f"tf.expand_dims(x, axis={at})", f"A new axis of length 1 becomes axis {at}."
    elif len(shape) == 2:
        axes, code, why = [1, 0], "tf.transpose(x)", "Rows and columns change places."
    else:
        axes = rng.choice([[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]])
        code = f"tf.transpose(x, perm={axes})"
        why = f"`perm` lists the old axes in their new order, so old axis {axes[0]} comes first."
    result = [1 if axis is None else shape[axis] for axis in axes]

    def picture() -> draw.Drawing:
        before = lengths(shape, notes=[f"axis {at}" for at in range(len(shape))])
        notes = ["new" if axis is None else f"was axis {axis}" for axis in axes]
        return becomes(before, "", lengths(result, axes, notes))

    return Question(WHAT_SHAPE, code, SHAPE, why, result, picture, {"x": shape})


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
        why = (
            f"`stack` needs equal shapes. It makes a new axis {axis}, with a place for each tensor."
        )
    else:
        result[axis] += b[axis]
        fits = a[1 - axis] == b[1 - axis]
        why = f"`concat` adds up the lengths of axis {axis}. Those of the other axis must be equal."
    if not fits and how == "stack":
        why = f"`stack` needs equal shapes, and `{a}` is not `{tuple(b)}`."
    elif not fits:
        other = 1 - axis
        why = f"`concat` needs equal lengths on axis {other}, and {a[other]} is not {b[other]}."

    def picture() -> draw.Drawing:
        inputs = draw.grid([["a", lengths(a)], ["b", lengths(b)]], gap=8)
        axes: list[int | None] = [0, 1]
        axes[axis : axis + (how == "concat")] = [None]
        end = lengths(result, axes) if fits else draw.cell("no fit", draw.WRONG, width=90)
        return becomes(inputs, f"{how}, axis={axis}", end)

    code, given = f"tf.{how}([a, b], axis={axis})", {"a": a, "b": tuple(b)}
    return Question(
        WHAT_SHAPE, code, SHAPE_OR_FAILS, why, result if fits else FAILS, picture, given
    )


def follow_a_row(rng: Random) -> Question:
    height, width = rng.choice([(2, 3), (3, 2), (2, 4)])
    table, row = all_different(rng, (height, width)), rng.randrange(width)
    if rng.random() < 0.5:
        name, code, after = "transpose", "tf.transpose(x)", np.transpose(table)
        why = f"Columns become rows, so row {row} of the result is column {row} of `x`."
    else:
        name, code = "reshape", f"tf.reshape(x, [{width}, {height}])"
        after = np.reshape(table, (width, height))
        why = (
            f"`reshape` keeps the reading order, and starts a new row after every {height} values."
        )

    def marked(values: Any) -> draw.Drawing:
        return draw.tensor(values, draw.where(np.isin(values, after[row])))

    return Question(
        WHAT_VALUES,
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
