from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong

BY_OPS = "Use TensorFlow's ops on whole tensors, with no loop over the values."
WHOLE_TENSORS = [method.in_tensorflow(BY_OPS), method.no_loop(BY_OPS)]


def amounts(rng, **shapes):
    """A tensor of each shape, with nothing negative: all int32, or all float32."""
    step, most = rng.pick([1, 1, 0.5]), rng.pick([12] * 6 + [900])
    return {name: rng.numbers(shape, 0, most, step) for name, shape in shapes.items()}


def a_glass(rng):
    fruits = rng.length()
    return amounts(rng, scoops=fruits, grams=fruits)


@exercise(
    given=a_glass,
    assumes=[
        assume.not_negative(
            "scoops",
            "grams",
            say="The two vectors have the same dtype, and nothing in them is negative.",
        )
    ],
    method=WHOLE_TENSORS,
    match="any dtype",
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
    "That is all the scoops times all the grams, so the banana's scoops meet the mango's sugar. "
    "Each fruit's scoops should meet only its own."
)
def _(scoops, grams):
    return tf.reduce_sum(scoops) * tf.reduce_sum(grams)


@sugar_in_a_glass.mistake(
    "That adds scoops to grams. Each scoop brings that many grams, so **multiply** the pairs "
    "before you add up."
)
def _(scoops, grams):
    return tf.reduce_sum(scoops + grams)


@sugar_in_a_glass.mistake("That is the average sugar from a fruit. The drink holds their sum.")
def _(scoops, grams):
    return tf.reduce_mean(scoops * grams)


@sugar_in_a_glass.mistake(
    "The number is right, but it sits in a 1 × 1 matrix. A scalar has no axes."
)
def _(scoops, grams):
    return scoops[tf.newaxis, :] @ grams[:, tf.newaxis]


@sugar_in_a_glass.mistake(
    "The fractions of the scoops and the grams have been cut off. Multiply the two as they come, "
    "fractions and all."
)
def _(scoops, grams):
    return tf.reduce_sum(tf.cast(scoops, tf.int32) * tf.cast(grams, tf.int32))


@sugar_in_a_glass.mistake(
    "Half scoops have been cut down to whole ones. Multiply the scoops as they come."
)
def _(scoops, grams):
    return tf.reduce_sum(tf.cast(tf.cast(scoops, tf.int32), grams.dtype) * grams)


@sugar_in_a_glass.mistake(
    "That is the sugar from the sweetest part of the drink alone. Add up all the fruits."
)
def _(scoops, grams):
    return tf.reduce_max(scoops * grams)


@sugar_in_a_glass.mistake(
    "That multiplies every fruit's scoops by every fruit's sugar, and keeps the table. Each fruit "
    "should meet only its own, and those products add up to one number."
)
def _(scoops, grams):
    return scoops[:, tf.newaxis] * grams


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
    "10 is what `*` would give for 2 and 5. Here a whole row is dotted with a whole column.",
    answer=10,
)
one_cell.mistake(
    "That is cell `[1, 0]`. The first number picks the row of the first matrix.", answer=12
)
one_cell.mistake("That is cell `[0, 0]`. Column 1 is the second number of each row.", answer=20)
one_cell.mistake("Those are the right three products. Add them up.", answer=[5, 2, 6])
one_cell.mistake(
    "That is cell `[1, 1]`. Rows count from 0, so use the first row of `drinks`.", answer=22
)


def some_days(rng):
    days, drinks, fruits = rng.shape(3)
    return amounts(rng, sold=(days, drinks), recipes=(drinks, fruits))


def two_of_each(rng):
    return {"sold": rng.integers(1, 9, (2, 2)), "recipes": rng.integers(1, 9, (2, 2))}


@repair(
    given=[some_days, two_of_each],
    assumes=[
        assume.not_negative(
            "sold",
            "recipes",
            say="The two tables have the same dtype, and nothing in them is negative.",
        )
    ],
    method=WHOLE_TENSORS,
    match="any dtype",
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


@fruit_used.mistake(
    "That dots each day with a **row** of `recipes`. Each day must meet a **column** of `recipes` "
    "as it is given: one fruit's scoops in every drink."
)
def _(sold, recipes):
    return sold @ tf.transpose(recipes)


@fruit_used.mistake("That adds all the days together. Keep a row for each day.")
def _(sold, recipes):
    return tf.reduce_sum(sold @ recipes, axis=0)


@fruit_used.mistake(
    "That still multiplies cell by cell, and adds nothing up. Each day's row must be dotted with "
    "each fruit's column."
)
def _(sold, recipes):
    return tf.multiply(sold, recipes)


@fruit_used.mistake(
    "That sums the **days** away. It is the drinks that should go: each row of `sold`, as it is "
    "given, meets each column of `recipes`."
)
def _(sold, recipes):
    return tf.transpose(sold) @ recipes


@predict(
    "shape",
    title="Three in a chain",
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


chain_shape.mistake(
    "That is the shape of the first product. There is one more to go.", answer=(7, 3)
)
chain_shape.mistake("Those are the inner lengths, which are summed away.", answer=(4, 3))
chain_shape.mistake(
    "A product of matrices is a matrix. Each pair of inner lengths disappears altogether.",
    answer=(7, 4, 3, 2),
)
chain_shape.mistake(
    "The right two lengths, but the rows come from the **first** matrix.", answer=(2, 7)
)
chain_shape.mistake(
    "That is the shape of `scoops @ facts`. The rows of the whole product come from `week`.",
    answer=(4, 2),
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
    title="The missing shape",
    hints=[
        "Write it out: `(50, 64) @ (?, ?)` gives `(50, 10)`.",
        "One of the two lengths must match its neighbour. The other survives into the result.",
    ],
)


@exercise(
    given=lambda rng: {"days": rng.length()},
    method=[method.made_by_tensorflow("Build the matrix with TensorFlow's ops.")],
    title="A matrix that keeps count (a puzzle)",
    prompt="Build the matrix that turns daily sales into sales **so far**. For three days, "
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
    """Return an int32 tensor of ones and zeros, of shape (days, days)."""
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


@running_totals.mistake(
    "With ones everywhere, every column adds up all the days. Column 0 should pick day 0 alone."
)
def _(days):
    return tf.ones([days, days], tf.int32)


@running_totals.mistake(
    "The pattern is right, but these are floats. The sales are `int32`, and `@` needs the same "
    "dtype on both sides."
)
def _(days):
    return tf.cast(tf.range(days)[:, tf.newaxis] <= tf.range(days), tf.float32)


@running_totals.mistake(
    "That triangle adds up only the days after each day. Column 0 should hold a single 1, at the "
    "top."
)
def _(days):
    return tf.cast(tf.range(days)[:, tf.newaxis] > tf.range(days), tf.int32)


def a_tasting(rng):
    drinks, fruits = rng.shape(2)
    return {
        "scoops": rng.numbers((drinks, fruits), 0, 4, step=0.5),
        "weights": rng.numbers((fruits, 1), -2, 2, step=0.25),
        "bias": rng.number(-2, 3, step=0.5),
        "stars": rng.numbers(drinks, 0, 5, step=0.5),
    }


@exercise(
    given=a_tasting,
    assumes=[
        assume.not_negative(
            "scoops", "stars", say="The tensors are float32. No scoops or stars are negative."
        )
    ],
    method=WHOLE_TENSORS,
    match="values",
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
    "That compares every prediction with **every** drink's stars. It is the silent trap of lesson "
    "05: a column minus a vector, or a row, gives every pair. The two must have the same shape "
    "when you subtract."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square(scoops @ weights + bias - stars))


@tasting_loss.mistake("The shapes are right, but the bias has been left out of the predictions.")
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ weights)[:, 0] - stars))


@tasting_loss.mistake(
    "That is the square of the total miss. Square each miss **before** adding, or too high and "
    "too low would cancel."
)
def _(scoops, weights, bias, stars):
    return tf.square(tf.reduce_sum((scoops @ weights + bias)[:, 0] - stars))


@tasting_loss.mistake("That is the mean of the squared misses. This loss is their sum.")
def _(scoops, weights, bias, stars):
    return tf.reduce_mean(tf.square((scoops @ weights + bias)[:, 0] - stars))


@tasting_loss.mistake(
    "That pairs `scoops` with `weights` cell by cell. A prediction is a total over the fruits, "
    "which is what `@` gives."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square(scoops * weights + bias - stars[:, tf.newaxis]))


@tasting_loss.mistake("That adds up the sizes of the misses. This loss adds up their **squares**.")
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.abs((scoops @ weights + bias)[:, 0] - stars))


@tasting_loss.mistake(
    "That adds up the misses as they are, so too high and too low cancel. This loss adds up their "
    "**squares**."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum((scoops @ weights + bias)[:, 0] - stars)


@tasting_loss.mistake("Those are the right squared misses. Now add them up.")
def _(scoops, weights, bias, stars):
    return tf.square((scoops @ weights + bias)[:, 0] - stars)


@tasting_loss.mistake("The bias is being taken off each prediction. It should be added.")
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ weights - bias)[:, 0] - stars))


@tasting_loss.mistake(
    "The bias is added once for each fruit. Add it once for each drink, after the total over the "
    "fruits."
)
def _(scoops, weights, bias, stars):
    predicted = tf.reduce_sum(scoops * weights[:, 0] + bias, axis=1)
    return tf.reduce_sum(tf.square(predicted - stars))


@tasting_loss.mistake(
    "The bias is added to every weight. It belongs after the product, once for each drink."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ (weights + bias))[:, 0] - stars))


@tasting_loss.mistake(
    "The bias is added to the finished loss. It is part of each prediction, so add it before you "
    "find the misses."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ weights)[:, 0] - stars)) + bias


@tasting_loss.mistake(
    "Only the stars have been squared. It is the whole miss, prediction minus stars, that should "
    "be squared."
)
def _(scoops, weights, bias, stars):
    predicted = (scoops @ weights + bias)[:, 0]
    return tf.reduce_sum(predicted - stars**2)


@tasting_loss.mistake(
    "That squares the predictions and the stars, and then subtracts. Subtract first, and square "
    "the miss."
)
def _(scoops, weights, bias, stars):
    predicted = (scoops @ weights + bias)[:, 0]
    return tf.reduce_sum(predicted**2 - stars**2)


@tasting_loss.mistake("That adds the stars to the predictions. A miss is one **minus** the other.")
def _(scoops, weights, bias, stars):
    predicted = (scoops @ weights + bias)[:, 0]
    return tf.reduce_sum(tf.square(predicted + stars))


@tasting_loss.mistake(
    "The first drink's prediction is used for all of them. Each drink needs its own. If you index, "
    "`[0]` takes a row, and `[:, 0]` the column."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_sum(tf.square((scoops @ weights + bias)[0] - stars))


@tasting_loss.mistake(
    "That averages the miss of every prediction against **every** drink's stars. The two must have "
    "the same shape when you subtract, and the loss is a sum."
)
def _(scoops, weights, bias, stars):
    return tf.reduce_mean(tf.square(scoops @ weights + bias - stars))


def two_matrices(rng):
    rows, inner, columns = rng.shape(3)
    step, most = rng.pick([1, 1, 0.5]), rng.pick([9] * 6 + [250])
    return {
        "a": rng.numbers((rows, inner), -most, most, step),
        "b": rng.numbers((inner, columns), -most, most, step),
    }


BY_HAND = "Use only `tf.newaxis`, `*` and `tf.reduce_sum`: no `@`, no `tf.matmul` and no loop."


@exercise(
    given=two_matrices,
    method=[
        method.never_runs(
            "*MatMul*", "Einsum", say=BY_HAND, seen="A ready-made product did the work."
        ),
        method.in_tensorflow(BY_HAND),
        method.no_loop(BY_HAND),
    ],
    match="any dtype",
    title="A home-made product (a puzzle)",
    prompt="Stretch first, so that all the products you need are in one tensor of rank 3, and "
    "then reduce.",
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


@home_made.mistake(
    "Those are all the right products. Return their sums along the inner axis, the `M`."
)
def _(a, b):
    return a[:, :, tf.newaxis] * b


@home_made.mistake("The products are right, but in `(L, M, N)` the axis to remove is the `M`.")
def _(a, b):
    return tf.reduce_sum(a[:, :, tf.newaxis] * b, axis=2)


@home_made.mistake(
    "That lines up the `M` of `a` with the `N` of `b`. `b` has an axis after its `M`, so `a` "
    "needs one there too."
)
def _(a, b):
    return tf.reduce_sum(a[:, tf.newaxis] * b, axis=1)


@home_made.mistake("That adds up along the `L`. In `(L, M, N)` the axis to remove is the `M`.")
def _(a, b):
    return tf.reduce_sum(a[:, :, tf.newaxis] * b, axis=0)


@home_made.mistake(
    "That dots the rows of `a` with the **rows** of `b`. They should meet its columns: line up "
    "the two `M` axes."
)
def _(a, b):
    return tf.reduce_sum(a[:, tf.newaxis] * b, axis=2)


@home_made.mistake("That averages the products along the inner axis. A dot product is their sum.")
def _(a, b):
    return tf.reduce_mean(a[:, :, tf.newaxis] * b, axis=1)
