"""Questions on rank, shape, dtypes and making tensors."""

import math
from random import Random
from typing import Any

from tutorlib import explore
from tutorlib.exercises.drills.answers import (
    FAILS,
    NUMBER,
    NUMBERS,
    RANK,
    SHAPE,
    Form,
    Kind,
    figures,
)
from tutorlib.exercises.drills.parts._common import (
    WHAT_SHAPE,
    WHAT_VALUE,
    WHAT_VALUES,
    all_different,
    axis_names,
    becomes,
    chain,
    lengths,
    nested,
    sizes,
)
from tutorlib.exercises.drills.question import Question, Shape
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw

WHAT_RANK = phrase("What is the **rank** of this tensor?")
WHAT_DTYPE = phrase("What is the **dtype** of the result?")
DTYPE = Form(Kind.DTYPE, may_fail=True)
NUMERIC = ["float16", "float32", "float64", "int8", "int32", "int64", "uint8"]


def _small_shape(rng: Random) -> Shape:
    rank = rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4])
    while True:
        shape = tuple(rng.choice([1, 1, 2, 2, 3, 4]) for _ in range(rank))
        if math.prod(shape) <= 12:
            return shape


def rank_by_brackets(rng: Random) -> Question:
    shape = _small_shape(rng)
    values = nested(rng, shape)
    why = tr(
        "Each opening square bracket before the first number is one axis. Count: {rank}.",
        rank=len(shape),
    )
    code = f"tf.constant({values})"
    return Question(
        tr(WHAT_RANK), code, RANK, why, len(shape), lambda: explore.brackets(values).picture.drawing
    )


def rank_by_shape(rng: Random) -> Question:
    shape = tuple(rng.choice([1, 1, 2, 3, 4, 5, 7, 10, 28]) for _ in range(rng.randrange(6)))
    why = tr(
        "The rank is how many numbers the shape has, whatever they are. Count: {rank}.",
        rank=len(shape),
    )
    notes = axis_names(shape)
    return Question(
        tr(WHAT_RANK), "x", RANK, why, len(shape), lambda: lengths(shape, notes=notes), {"x": shape}
    )


def rank_by_story(rng: Random) -> Question:
    axes = {
        phrase("{count} shops"): tr("shops", context="an axis of sales"),
        phrase("{count} days"): tr("days", context="an axis of sales"),
        phrase("{count} products"): tr("products", context="an axis of sales"),
        phrase("{count} years"): tr("years", context="an axis of sales"),
        phrase("{count} towns"): tr("towns", context="an axis of sales"),
    }
    things = rng.sample(list(axes), rng.randint(2, 4))
    shape = sizes(rng, len(things))
    counted = " × ".join(tr(thing, count=n) for n, thing in zip(shape, things, strict=True))
    return Question(
        tr(
            "A tensor of sales has an axis for each of these: {axes}. What is its **rank**?",
            axes=counted,
        ),
        "",
        RANK,
        tr(
            "The rank counts the axes, and not what is along them. Count: {rank}.", rank=len(things)
        ),
        len(things),
        lambda: lengths(shape, notes=[axes[thing] for thing in things]),
        setup=f"tf.zeros({shape})",
    )


def shape_by_peeling(rng: Random) -> Question:
    shape = _small_shape(rng)
    values = nested(rng, shape)
    why = tr("Peel the brackets from the outside in, and count the items in each layer.")
    why = why if shape else tr("A number with no square brackets has no axes: its shape is empty.")
    code = f"tf.constant({values})"
    return Question(
        tr(WHAT_SHAPE), code, SHAPE, why, list(shape), lambda: explore.peel(values).picture.drawing
    )


def shape_of_a_slice(rng: Random) -> Question:
    shape = sizes(rng, rng.randint(2, 4))
    parts = [rng.choice(["0", "-1", ":", ":2", "1:"]) for _ in range(rng.randint(1, len(shape)))]
    every = parts + [""] * (len(shape) - len(parts))
    picks = [
        {"": n, ":": n, ":2": 2, "1:": n - 1}.get(p) for p, n in zip(every, shape, strict=True)
    ]
    kept = [axis for axis, count in enumerate(picks) if count]
    result = [picks[axis] for axis in kept]
    why = tr(
        "A single index removes its axis. A slice keeps it, with as many items as it picks. An "
        "axis that is not mentioned stays whole."
    )

    def picture() -> draw.Drawing:
        notes = [
            f"[{part}]" if part else tr("whole", context="an axis that is not sliced")
            for part in every
        ]
        after = lengths(
            result,
            kept,
            [
                tr("was {length}", context="an axis's earlier length", length=shape[axis])
                for axis in kept
            ],
        )
        return becomes(lengths(shape, notes=notes), "", after)

    return Question(
        tr(WHAT_SHAPE), f"x[{', '.join(parts)}]", SHAPE, why, result, picture, {"x": shape}
    )


def value_at_an_index(rng: Random) -> Question:
    height, width = rng.choice([(2, 3), (3, 2), (3, 3), (2, 4)])
    table = all_different(rng, (height, width))
    row, column = rng.randrange(-1, height), rng.randrange(-1, width)
    why = tr(
        "The first index picks the row, and the second the column. 0 is the first, and -1 the last."
    )
    rows, columns = [row % height], [column % width]
    answer: Any = table[row][column]
    index = f"{row}, {column}"
    if rng.random() < 0.5:
        index, rows, answer = f":, {column}", [*range(height)], [line[column] for line in table]
        why = sentences(why, tr("A `:` takes every row."))
    marks = {(down, across): draw.PICKED for down in rows for across in columns}
    wording, form = (tr(WHAT_VALUES), NUMBERS) if len(rows) > 1 else (tr(WHAT_VALUE), NUMBER)
    code = f"x = tf.constant({table})\nx[{index}]"
    return Question(wording, code, form, why, answer, lambda: draw.tensor(table, marks))


def count_of_values(rng: Random) -> Question:
    shape = tuple(rng.choice([1, 2, 2, 3, 4, 5, 10]) for _ in range(rng.randint(2, 4)))
    size = math.prod(shape)
    return Question(
        tr("How many **values** does `x` hold?"),
        "tf.size(x)",
        NUMBER,
        tr(
            "Multiply the lengths of the axes: {working} = {size}.",
            working=" × ".join(map(str, shape)),
            size=size,
        ),
        size,
        lambda: becomes(
            lengths(shape),
            tr("multiply", context="an arrow's label"),
            draw.cell(str(size), draw.PICKED),
        ),
        {"x": shape},
    )


def dtype_from_python(rng: Random) -> Question:
    m, n = rng.sample(range(1, 10), 2)
    named = rng.choice(NUMERIC)
    numpy = tr("A NumPy array keeps its own dtype.")
    value, kind, dtype, why = rng.choice(
        [
            (f"[{m}, {n}]", "int", "int32", tr("Python's whole numbers become `int32`.")),
            (f"{m}.{n}", "float", "float32", tr("Python's decimals become `float32`.")),
            (f"[{m}, {n}.0]", "int, float", "float32", tr("One decimal makes them all `float32`.")),
            (f'"{m}.{n}"', "str", "string", tr("Anything in quotes is a `string`, even digits.")),
            (f"[True, {m > n}]", "bool", "bool", tr("`True` and `False` are `bool`.")),
            (f"{m} + {n}j", "complex", "complex128", tr("Complex numbers become `complex128`.")),
            (f"np.array([{m}, {n}], np.{named})", f"np.{named}", named, numpy),
            (
                f"np.array([{m}.5, {n}.0])",
                "np.float64",
                "float64",
                sentences(numpy, tr("Its decimals have 64 bits.")),
            ),
        ]
    )
    code = f"tf.constant({value})"
    return Question(
        tr(WHAT_DTYPE), code, DTYPE, why, dtype, lambda: chain(kind, ("tf.constant", dtype))
    )


def dtype_asked_for(rng: Random) -> Question:
    value, named = f"{rng.randrange(10)}.{rng.randint(1, 9)}", rng.choice(NUMERIC)
    if rng.random() < 0.4:
        code, why = (
            f"tf.cast(tf.constant({value}), tf.{named})",
            tr("`cast` gives the dtype you ask for."),
        )
        steps = [("tf.constant", "float32"), ("tf.cast", named)]
        return Question(tr(WHAT_DTYPE), code, DTYPE, why, named, lambda: chain(value, *steps))
    answer = named if "float" in named else FAILS
    return Question(
        tr(WHAT_DTYPE),
        f"tf.constant({value}, dtype=tf.{named})",
        DTYPE,
        tr(
            "For a Python decimal, `dtype=` can choose any float. To get an integer takes a `cast`."
        ),
        answer,
        lambda: chain(value, (f"dtype=tf.{named}", answer)),
    )


def dtypes_mixed(rng: Random) -> Question:
    m, n = rng.sample(range(1, 10), 2)
    first = rng.choice(NUMERIC)
    second = rng.choice([first, first, "float32", "int32", "float64"])
    answer = first if first == second else FAILS
    pair = [draw.cell(first), draw.code("+"), draw.cell(second)]
    end = draw.cell(answer, draw.RIGHT if first == second else draw.WRONG, width=90)
    return Question(
        tr(WHAT_DTYPE),
        f"a = tf.constant({m}, tf.{first})\nb = tf.constant({n}, tf.{second})\na + b",
        DTYPE,
        tr("Two tensors must have the same dtype to be added, and the result has it too.")
        if first == second
        else tr(
            "Two tensors must have the same dtype to be added, and `{first}` is not `{second}`.",
            first=first,
            second=second,
        ),
        answer,
        lambda: becomes(draw.row(*pair, gap=8), "", end),
    )


def cast_to_whole(rng: Random) -> Question:
    values = [sign * (rng.randrange(6) + rng.choice([0.2, 0.5, 0.7, 0.9])) for sign in (1, -1)]
    rng.shuffle(values)
    cut = [math.trunc(value) for value in values]
    return Question(
        tr(WHAT_VALUES),
        f"tf.cast(tf.constant({values}), tf.int32)",
        NUMBERS,
        tr("A cast to an integer cuts off the fraction, which moves towards 0. It does not round."),
        cut,
        lambda: becomes(draw.tensor(values), "tf.cast", draw.tensor(cut)),
    )


def overflow(rng: Random) -> Question:
    start, extra = rng.randrange(200, 256, 5), rng.randrange(10, 70, 10)
    total = start + extra
    steps = [(f"+ {extra}", str(total))] + [("− 256", str(total - 256))] * (total > 255)
    if total > 255:
        why = tr(
            "A `uint8` holds 0 to 255. The sum, {total}, starts again from 0, so it loses 256.",
            total=total,
        )
    else:
        why = tr(
            "A `uint8` holds 0 to 255. The sum, {total}, fits, so nothing is lost.", total=total
        )
    code = f"tf.constant({start}, tf.uint8) + {extra}"
    return Question(
        tr(WHAT_VALUE), code, NUMBER, why, total % 256, lambda: chain(str(start), *steps)
    )


def _number_line(values: list[float], left_out: float | None = None) -> draw.Drawing:
    cells = [draw.cell(figures(value), draw.PICKED) for value in values]
    step = draw.text(tr("steps of {step}", step=figures(values[1] - values[0])), colour=draw.MUTED)
    if left_out is None:
        return draw.column(draw.row(*cells, gap=4), step)
    ghost = draw.row(
        draw.cell(figures(left_out), draw.GHOST),
        draw.note(tr("left out", context="the end of a range")),
        gap=6,
    )
    return draw.column(draw.row(*cells, ghost, gap=4), step, align="start")


def values_of_a_range(rng: Random) -> Question:
    start, step = rng.randrange(10), rng.choice([1, 2, 2, 3, 4, 5, -1, -2])
    limit = start + step * rng.randint(2, 4) + rng.choice([0, 0, 1]) * (step > 1)
    values: list[float] = list(range(start, limit, step))
    arguments = f"{start}, {limit}" + f", {step}" * (step != 1)
    why = tr(
        "It starts at {start}, goes in steps of {step}, and stops before it reaches {limit}.",
        start=start,
        step=step,
        limit=limit,
    )
    return Question(
        tr(WHAT_VALUES),
        f"tf.range({arguments})",
        NUMBERS,
        why,
        values,
        lambda: _number_line(values, values[-1] + step),
    )


def values_of_a_linspace(rng: Random) -> Question:
    start, step, count = rng.randrange(8), rng.choice([0.5, 1, 2, 3, 5, 10]), rng.randint(3, 5)
    values = [start + step * at for at in range(count)]
    why = tr(
        "The last argument is how many values there are, and both ends are included. {count} "
        "values have {gaps} gaps between them, each of {step}.",
        count=count,
        gaps=count - 1,
        step=step,
    )
    code = f"tf.linspace({start:.1f}, {values[-1]:.1f}, {count})"
    return Question(tr(WHAT_VALUES), code, NUMBERS, why, values, lambda: _number_line(values))


def shape_of_a_new_tensor(rng: Random) -> Question:
    shape, value = list(sizes(rng, rng.randint(1, 3))), rng.randint(2, 9)
    maker = rng.choice(["zeros", "ones", "random.normal", "random.uniform"])
    code, result, why = rng.choice(
        [
            (
                f"tf.{maker}({shape})",
                shape,
                tr("`tf.{maker}` takes the shape that it should make.", maker=maker),
            ),
            (
                f"tf.fill({shape}, {value})",
                shape,
                tr("The shape comes first. {value} is the filling.", value=value),
            ),
            (
                f"tf.{rng.choice(['zeros', 'ones'])}_like({shape})",
                [len(shape)],
                tr(
                    "A `_like` function copies the shape of its argument. Here that is the vector "
                    "`{vector}`, whose length is {length}.",
                    vector=shape,
                    length=len(shape),
                ),
            ),
        ]
    )
    notes = axis_names(result)
    return Question(
        tr(WHAT_SHAPE),
        code,
        SHAPE,
        why,
        result,
        lambda: becomes(draw.code(code), "", lengths(result, notes=notes)),
    )


def largest_draw(rng: Random) -> Question:
    low = rng.randrange(8)
    limit = low + rng.randint(2, 7)
    return Question(
        tr("What is the **largest** value that this can give?"),
        f"tf.random.uniform([1000], minval={low}, maxval={limit}, dtype=tf.int32)",
        NUMBER,
        tr(
            "`minval` can be drawn, but `maxval` is left out. The whole number before it is "
            "{largest}.",
            largest=limit - 1,
        ),
        limit - 1,
        lambda: _number_line([*range(low, limit)], limit),
        observe=lambda names: names["_"].numpy().max(),
    )


FORMS = {
    "rank": [rank_by_brackets, rank_by_brackets, rank_by_brackets, rank_by_shape, rank_by_story],
    "shape": [
        *[shape_by_peeling] * 3,
        *[shape_of_a_slice] * 2,
        value_at_an_index,
        count_of_values,
    ],
    "dtype": [*[dtype_from_python] * 3, dtype_asked_for, dtypes_mixed, cast_to_whole, overflow],
    "making": [values_of_a_range, values_of_a_linspace, shape_of_a_new_tensor, largest_draw],
}
