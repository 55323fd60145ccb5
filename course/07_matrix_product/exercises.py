from contextlib import suppress

import numpy as np

from tutorlib import tf
from tutorlib.exercises import choice, exercise, predict, repair, right, wrong


def small(rng, *shape):
    """Whole numbers that are easy to multiply, none of them the same."""
    return rng.choice(np.arange(1, max(10, np.prod(shape) + 1)), shape, replace=False)


def a_glass(rng):
    fruits = rng.integers(3, 5)
    return {"scoops": small(rng, fruits), "grams": small(rng, fruits)}


@exercise(
    given=a_glass,
    title="Sugar in a glass",
    hints=[
        "First find the sugar that comes from each fruit.",
        "That is a vector. One reduction turns it into the answer.",
    ],
    why="Multiply the pairs and add them up: a dot product.",
)
def sugar_in_a_glass(scoops, grams):
    """Return the total sugar in a drink, as a scalar tensor.

    For each fruit, `scoops` says how many scoops go in, and `grams`
    says how much sugar one scoop has.
    """
    from_each_fruit = scoops * grams
    return tf.reduce_sum(from_each_fruit)


@sugar_in_a_glass.mistake("That is the sugar from each fruit. Now add them up.")
def _(scoops, grams):
    return scoops * grams


@sugar_in_a_glass.mistake(
    "Adding first mixes the fruits up: the banana's scoops meet the mango's sugar. Multiply first."
)
def _(scoops, grams):
    return tf.reduce_sum(scoops) * tf.reduce_sum(grams)


@sugar_in_a_glass.mistake(
    "Each scoop brings that many grams, so **multiply** the pairs before you add up."
)
def _(scoops, grams):
    return tf.reduce_sum(scoops + grams)


@predict(
    "value",
    title="One cell by hand",
    hints=[
        "Cell `[0, 1]` needs row 0 of `drinks` and column 1 of `facts`.",
        "The row is 1, 2, 3. Read the column downwards: 5, 1, 2.",
    ],
    why="Row 0 dotted with column 1 is 1 × 5 + 2 × 1 + 3 × 2.",
)
def one_cell():
    """Work out just the one cell that the last line asks for."""
    drinks = tf.constant([[1, 2, 3], [4, 0, 1]])
    facts = tf.constant([[2, 5], [3, 1], [4, 2]])
    return tf.matmul(drinks, facts)[0, 1]


one_cell.mistake(
    "That is one cell times one cell. The product uses a whole row and a whole column.", answer=10
)
one_cell.mistake(
    "That is cell `[1, 0]`. The first number picks the row of the first matrix.", answer=12
)
one_cell.mistake("That uses column 0. Column 1 is the second number of each row.", answer=20)
one_cell.mistake("Those are the right three products. Add them up.", answer=[5, 2, 6])


def some_days(days, drinks, fruits):
    return lambda rng: {"sold": small(rng, days, drinks), "recipes": small(rng, drinks, fruits)}


@repair(
    given=[some_days(2, 2, 2), some_days(2, 3, 4), some_days(3, 2, 3)],
    title="The shopping list",
    prompt="In its first two days the bar had two drinks and two fruits, so this code ran. It also "
    "ordered the wrong amount of everything.",
    hints=[
        "Monday's bananas are a total over all the drinks. Does `*` add anything up?",
        "The drinks are the columns of `sold` and the rows of `recipes`.",
    ],
    why="A day's row of sales, dotted with a fruit's column of scoops, is that day's use of it.",
)
def fruit_used(sold, recipes):
    """Return the scoops used, with shape (days, fruits).

    `sold` is (days, drinks) and `recipes` is (drinks, fruits).
    """
    # The drinks are summed away.
    return sold @ recipes


@fruit_used.starter
def _(sold, recipes):
    """Return the scoops used, with shape (days, fruits).

    `sold` is (days, drinks) and `recipes` is (drinks, fruits).
    """
    return sold * recipes


@fruit_used.mistake(
    "The right product, in the wrong order. The result's rows come from the **first** matrix, and "
    "they should be days."
)
def _(sold, recipes):
    return recipes @ sold


@predict(
    "shape",
    title="Three dominoes",
    hints=[
        "Take the first two matrices, and write down the shape of their product.",
        "`(7, 4) @ (4, 3)` is `(7, 3)`. Now put that beside `(3, 2)`.",
    ],
    why="The drinks disappear, and then the fruits. Only the two ends are left: days × facts.",
)
def chain_shape():
    """A week's sales, the recipes and the fruit facts. What shape is the product?"""
    week = tf.ones([7, 4])
    scoops = tf.ones([4, 3])
    facts = tf.ones([3, 2])
    return week @ scoops @ facts


chain_shape.mistake("That is the first product. There is one more to go.", answer=(7, 3))
chain_shape.mistake("Those are the inner lengths, which are summed away.", answer=(4, 3))
chain_shape.mistake(
    "A product of matrices is a matrix. Each pair of inner lengths disappears altogether.",
    answer=(7, 4, 3, 2),
)
chain_shape.mistake(
    "The right two lengths, but the rows come from the **first** matrix.", answer=(2, 7)
)


which_chain = choice(
    "Each of 50 pictures is a row of 64 pixels, so `x` has shape `(50, 64)`. You want `x @ w` to "
    "hold 10 scores for each picture. What shape must `w` have?",
    wrong("`(10, 64)`", "Then the inner lengths are 64 and 10. The 64 must come first."),
    wrong(
        "`(50, 10)`",
        "That is the shape of the result. `w` must have a row for each **column** of `x`.",
    ),
    wrong("`(50, 64)`", "Equal shapes suit `*`. For `@`, the inner lengths would be 64 and 50."),
    right(
        "`(64, 10)`",
        "`(50, 64) @ (64, 10)` is `(50, 10)`. There is no 50 in `w`, so the same `w` works for any "
        "number of pictures.",
    ),
    title="The missing domino",
    hints=[
        "Write it out: `(50, 64) @ (?, ?)` gives `(50, 10)`.",
        "One of the two lengths must match its neighbour. The other survives into the result.",
    ],
)


def days_from(fewest):
    return lambda rng: {"days": fewest + rng.integers(2)}


@exercise(
    given=[days_from(3), days_from(5)],
    title="A matrix that keeps count (a puzzle)",
    prompt="Build the matrix that turns daily takings into takings **so far**. For three days, "
    "`[[50, 80, 30]] @ running_totals(3)` should be `[[50, 130, 160]]`. Write that 3 × 3 matrix on "
    "paper first, one column at a time.",
    hints=[
        "Column 0 picks day 0. Column 1 adds days 0 and 1. Where are the ones?",
        "There is a 1 wherever the row number is no greater than the column number. Compare a "
        "column of `tf.range(days)` with a row of it, as in lesson 05.",
    ],
    why="Column `j` has ones in rows 0 to `j`, so its dot product adds up the days as far as `j`.",
)
def running_totals(days):
    """Return int32 ones and zeros, of shape (days, days)."""
    day = tf.range(days)[:, tf.newaxis]  # down: the day that may be counted
    up_to = tf.range(days)  # across: the day that the total runs to
    return tf.cast(day <= up_to, tf.int32)


@running_totals.mistake(
    "That triangle adds up the days still to come. Column 0 should hold a single 1, at the top."
)
def _(days):
    return tf.cast(tf.range(days)[:, tf.newaxis] >= tf.range(days), tf.int32)


@running_totals.mistake("Each total stops a day short. A day counts towards its own total.")
def _(days):
    return tf.cast(tf.range(days)[:, tf.newaxis] < tf.range(days), tf.int32)


@running_totals.mistake(
    "That is the identity, which picks out each day alone. Column 1 must add days 0 **and** 1."
)
def _(days):
    return tf.eye(days)


@running_totals.mistake("The pattern is right. Now cast `True` and `False` to 1 and 0.")
def _(days):
    return tf.range(days)[:, tf.newaxis] <= tf.range(days)


def a_tasting(drinks, fruits):
    return lambda rng: {
        "scoops": small(rng, drinks, fruits) * 1.0,
        "weights": rng.integers(2, 5, (fruits, 1)) / 2,
        "bias": float(rng.integers(1, 4)),
        "stars": rng.choice(np.arange(1.0, 6), drinks, replace=False),
    }


@exercise(
    given=[a_tasting(3, 2), a_tasting(4, 3)],
    title="A bigger tasting",
    prompt="This time the tasters' stars come as a plain vector. Write down the shape of each step "
    "before you trust it.",
    hints=[
        "The predictions are `scoops @ weights + bias`. What shape are they, and what shape is "
        "`stars`?",
        "A column minus a vector gives every pair. Make them the same shape before you subtract.",
    ],
    why="A product with a column is a column, and it has to match `stars` before they meet. The "
    "sum would hide the mistake, since it gives a scalar either way.",
)
def tasting_loss(scoops, weights, bias, stars):
    """Predict each drink's stars. Return the sum of the squared misses.

    Shapes: `scoops` is (drinks, fruits), `weights` is (fruits, 1) and
    `stars` is (drinks,). `bias` is a number.
    """
    predicted = scoops @ weights + bias  # (drinks, 1)
    misses = predicted[:, 0] - stars  # (drinks,), not (drinks, drinks)
    return tf.reduce_sum(tf.square(misses))


@tasting_loss.mistake(
    "The silent trap of lesson 05: `(drinks, 1)` minus `(drinks,)` compares every prediction with "
    "every drink's stars. Make the shapes match first."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square(scoops @ weights + bias - stars))


@tasting_loss.mistake("The shapes are right, but the bias has been left out of the predictions.")
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ weights)[:, 0] - stars))


@tasting_loss.mistake("Square each miss **before** adding, or too high and too low would cancel.")
def _(scoops, weights, bias, stars):
    return tf.square(tf.reduce_sum((scoops @ weights + bias)[:, 0] - stars))


@tasting_loss.mistake("That is the mean of the squared misses. This loss is their sum.")
def _(scoops, weights, bias, stars):
    return tf.reduce_mean(tf.square((scoops @ weights + bias)[:, 0] - stars))


@tasting_loss.mistake(
    "A prediction is a total over the fruits, so it needs `@`. `*` only pairs cells."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square(scoops * weights + bias - stars[:, tf.newaxis]))


def two_matrices(rows, inner, columns):
    return lambda rng: {"a": small(rng, rows, inner), "b": small(rng, inner, columns)}


def without_matmul(answer, a, b):
    product = answer(a, b)
    # Run in a graph, the answer leaves a list of the ops it uses. One that reads values cannot.
    with tf.Graph().as_default() as graph, suppress(Exception):
        answer(tf.constant(a.numpy()), tf.constant(b.numpy()))
    assert not any("MatMul" in op.type or op.type == "Einsum" for op in graph.get_operations()), (
        "That uses the ready-made product. Build your own from `*` and `tf.reduce_sum`."
    )
    return product


@exercise(
    given=[two_matrices(2, 3, 4), two_matrices(3, 2, 2)],
    observe=without_matmul,
    title="A home-made product (a puzzle)",
    prompt="Use only `tf.newaxis`, `*` and `tf.reduce_sum`: no `@`, and no `tf.matmul`. Stretch "
    "first, so that all the products you need are in one tensor of rank 3, and then reduce.",
    hints=[
        "Every `a[i, k]` must be multiplied by every `b[k, j]`. Those products fill a tensor of "
        "shape `(L, M, N)`.",
        "`(L, M, 1)` times `(M, N)` broadcasts to that. Then make the `M` disappear.",
    ],
    why="A matrix product is a broadcast and a reduction. The real one is quicker, because it "
    "never stores all `L × M × N` products.",
)
def home_made(a, b):
    """`a` is (L, M) and `b` is (M, N). Return their matrix product."""
    products = a[:, :, tf.newaxis] * b  # (L, M, 1) * (M, N) → (L, M, N)
    return tf.reduce_sum(products, axis=1)  # the inner axis disappears


@home_made.mistake("Those are all the right products. Now add them up along the inner axis.")
def _(a, b):
    return a[:, :, tf.newaxis] * b


@home_made.mistake("The products are right, but in `(L, M, N)` the axis to be rid of is the `M`.")
def _(a, b):
    return tf.reduce_sum(a[:, :, tf.newaxis] * b, axis=2)


@home_made.mistake(
    "The two `M` axes are not lining up. `b` has an axis after its `M`, so `a` needs one there too."
)
def _(a, b):
    return tf.reduce_sum(a[:, tf.newaxis] * b, axis=1)


@home_made.mistake(
    "The numbers are right, but `@` did the work. Use `*` and `tf.reduce_sum` in its place."
)
def _(a, b):
    return a @ b
