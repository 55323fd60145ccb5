import math
from collections import Counter

import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, exercise, method, predict, repair

BY_OPS = "Use TensorFlow's ops on whole tensors, with no loop over the values."
WHOLE_TENSORS = [method.in_tensorflow(BY_OPS), method.no_loop(BY_OPS)]
LARGE = 1_000_003  # its multiples have too many digits to survive a trip through float32


def in_one_go(say):
    """Python may loop to prepare a list, but TensorFlow must not be called for each item."""
    return method.builds_once(say, "The larger the input, the more ops it runs.")


def scale(rng):
    return rng.pick([1] * 6 + [LARGE])


def beads(rng, *shape):
    """Whole numbers in most trials, and floats in the others."""
    step, times = rng.pick([(1, 1), (1, 1), (0.5, 1)] * 2 + [(1, LARGE)])
    return rng.numbers(shape, -9, 99, step) * times


@predict(
    "value",
    title="Follow the thread",
    hints=[
        "Write the six values in one line, in reading order. Then cut the line into rows of 2.",
        "The rows are `[5, 8]`, then two more. Row 1 is the second of them.",
    ],
    why="The thread is 5, 8, 2, 7, 4, 9. Cut into twos, its second row is the end of one old row "
    "and the start of the next.",
)
def refolded_bead():
    """What values does the last line give?"""
    piece = tf.constant([[5, 8, 2], [7, 4, 9]])
    return tf.reshape(piece, [-1, 2])[1]


refolded_bead.mistake(
    "That is an old column. A reshape never reads downwards: it follows the rows.", answer=[8, 4]
)
refolded_bead.mistake("That is row 1 before the reshape. The new rows hold 2.", answer=[7, 4, 9])
refolded_bead.mistake(
    "That is how the old row 1 begins. The 2 did not fit into the new row 0, so it starts row 1.",
    answer=[7, 4],
)
refolded_bead.mistake("That is row 0. Rows count from 0, so `[1]` is the second.", answer=[5, 8])
refolded_bead.mistake("That is row 2, the last. `[1]` is the second of the three.", answer=[4, 9])


@exercise(
    given=lambda rng: {"pieces": beads(rng, *rng.shape(3))},
    method=WHOLE_TENSORS,
    title="One thread for each piece",
    prompt="Laying each picture of a batch out as one row is called **flattening**. Many networks "
    "begin with it.",
    hints=[
        "The result is a matrix. How many rows has it? Ask `pieces.shape`.",
        "Keep the length of axis 0, and let `-1` work out the other.",
    ],
    why="Each piece's beads are already together on the thread, so merging the last two axes is "
    "a plain reshape.",
)
def unpick_all(pieces):
    """`pieces` has shape (count, rows, columns).

    Return a matrix with one row for each piece, in reading order.
    """
    # -1 works out as rows × columns.
    return tf.reshape(pieces, [pieces.shape[0], -1])


@unpick_all.mistake(
    "That ties all the pieces into one thread. The result should be a matrix, with a row for each "
    "piece."
)
def _(pieces):
    return tf.reshape(pieces, [-1])


@unpick_all.mistake(
    "That merges the first two axes, so a row is still one row of a piece. Each row should hold a "
    "whole piece."
)
def _(pieces):
    return tf.reshape(pieces, [-1, pieces.shape[2]])


@unpick_all.mistake("The two lengths are the wrong way round. The number of pieces comes first.")
def _(pieces):
    return tf.reshape(pieces, [-1, pieces.shape[0]])


@unpick_all.mistake(
    "Only one length can be left to `-1`. The number of pieces is `pieces.shape[0]`."
)
def _(pieces):
    return tf.reshape(pieces, [-1, -1])


@unpick_all.mistake(
    "That reads each piece down its columns. Reading order goes along the rows, which a plain "
    "reshape keeps."
)
def _(pieces):
    return tf.reshape(tf.transpose(pieces, [0, 2, 1]), [pieces.shape[0], -1])


@repair(
    given=lambda rng: {"log": rng.numbers(3 * rng.length(), 0, 40) * scale(rng)},
    assumes=[assume.not_negative("log", say="")],
    method=WHOLE_TENSORS,
    title="The stock book",
    prompt="Every evening the weaver adds three numbers to one long list: the red, green and blue "
    "beads she used. So `[5, 1, 9, 6, 2, 8]` is two days, and should become "
    "`[[5, 6], [1, 2], [9, 8]]`. This code gets the shape right, and the numbers wrong.",
    hints=[
        "Which numbers stand together in the list: one colour's, or one day's? A reshape can only "
        "make rows out of neighbours.",
        "It takes two steps. Fold the list into a row for each day, and then swap the axes.",
    ],
    why="Reshape to the shape that the data is already in, and then transpose to the one you want.",
)
def by_colour(log):
    """Return a row for each colour: shape (3, days)."""
    by_day = tf.reshape(log, [-1, 3])  # (days, 3): the order it was written in
    return tf.transpose(by_day)


@by_colour.starter
def _(log):
    """Return a row for each colour: shape (3, days)."""
    return tf.reshape(log, [3, -1])


@by_colour.mistake(
    "A good first step: that has a row for each day. The result needs the two axes swapped, for a "
    "row for each colour."
)
def _(log):
    return tf.reshape(log, [-1, 3])


@by_colour.mistake(
    "The list was cut into three long runs, which mixes the colours, and a transpose cannot "
    "separate them. It must first be folded into rows of 3, with shape `(days, 3)`."
)
def _(log):
    return tf.transpose(tf.reshape(log, [3, -1]))


@by_colour.mistake(
    "That is the list as it came. A vector has no axes to swap, but a matrix with a row for each "
    "day has two."
)
def _(log):
    return tf.transpose(log)


@by_colour.mistake(
    "That suits two days only. The log may hold any number of days, which `-1` in a reshape can "
    "work out."
)
def _(log):
    return tf.transpose(tf.reshape(log, [2, 3]))


@by_colour.mistake(
    "The shape is right, but each row is still a run of neighbours in the list. Each should hold "
    "every third number. Transposing a **matrix** with a row for each day does that: neither a "
    "reshape nor the transpose of a vector moves any number."
)
def _(log):
    return tf.reshape(tf.reshape(log, [-1, 3]), [3, -1])


@exercise(
    given=lambda rng: {"picture": beads(rng, *rng.shape(2), 3)},
    assumes=[assume.that(lambda picture: picture.shape[2] == 3, "There are three channels.")],
    method=WHOLE_TENSORS,
    title="One colour at a time",
    prompt="A printer wants a picture as three separate tables: all the red, all the green, and "
    "all the blue.",
    hints=[
        "The axes change order, so this is a transpose. Number the old axes: rows 0, columns 1, "
        "channels 2.",
        "Read out the shape you want, (channels, rows, columns), using those numbers.",
    ],
    why="`perm` lists the old axes in their new order: channels (2), rows (0), columns (1).",
)
def colour_layers(picture):
    """Turn (rows, columns, channels) into (channels, rows, columns)."""
    # Old axis 2 comes first. The rows and columns follow, in their old order.
    return tf.transpose(picture, perm=[2, 0, 1])


@colour_layers.mistake(
    "The shape is right and the picture is scrambled: red, green and blue still take turns along "
    "the thread, as after any reshape. Each layer should hold one colour, which takes a transpose "
    "that moves the channels to the front."
)
def _(picture):
    return tf.reshape(picture, [3, picture.shape[0], picture.shape[1]])


@colour_layers.mistake(
    "That reverses all the axes, so the rows and columns have swapped too. The rows should still "
    "come before the columns: `perm` sets the order."
)
def _(picture):
    return tf.transpose(picture)


@colour_layers.mistake(
    "That gives (columns, channels, rows). `perm` lists where each new axis **comes from**, not "
    "where each old one should go."
)
def _(picture):
    return tf.transpose(picture, perm=[1, 2, 0])


@predict(
    "shape",
    title="Sewn and piled",
    hints=[
        "`concat` adds up the lengths on one axis. What shape is `wide`?",
        "`wide` is `(4, 10)`. `stack` puts in a new axis, as long as the list it is given.",
    ],
    why="`concat` makes axis 1 longer, 5 + 5. `stack` then puts a new axis of length 3 in front.",
)
def pile_shape():
    """What shape does the last line give?"""
    piece = tf.ones([4, 5])
    wide = tf.concat([piece, piece], axis=1)
    return tf.stack([wide, wide, wide], axis=0)


pile_shape.mistake(
    "That is what a second `concat` would give. `stack` adds an axis.", answer=(12, 10)
)
pile_shape.mistake("`concat` adds no axis: it makes axis 1 longer.", answer=(3, 4, 2, 5))
pile_shape.mistake("`axis=1` joins side by side, so it is the 5 that doubles.", answer=(3, 8, 5))
pile_shape.mistake("`axis=0` puts the new axis first, not last.", answer=(4, 10, 3))
pile_shape.mistake(
    "That is the shape of `wide`. The last line piles up three of them.", answer=(4, 10)
)
pile_shape.mistake("The 3 is right, but `wide` is two pieces side by side.", answer=(3, 4, 5))


def two_threads(rng):
    first, second = beads(rng, 2, rng.length())
    return {"first": first, "second": second}


@exercise(
    given=two_threads,
    method=WHOLE_TENSORS,
    title="One of each (a puzzle)",
    prompt="Make two threads into one, taking a bead from each in turn: `[1, 2, 3]` and "
    "`[10, 20, 30]` become `[1, 10, 2, 20, 3, 30]`. Two operations are enough.",
    hints=[
        "Which **matrix** has 1, 10, 2, 20, 3, 30 as its reading order?",
        "One with a row for each pair. Stack the threads as its two columns, and pull it straight.",
    ],
    why="Stacking on the last axis makes partners into neighbours, and a reshape reads them off.",
)
def alternate(first, second):
    """Merge two vectors of equal length, taking turns."""
    pairs = tf.stack([first, second], axis=1)  # (n, 2): a row for each pair
    return tf.reshape(pairs, [-1])


@alternate.mistake(
    "That is all of one thread and then all of the other. They should take turns, as they do in a "
    "matrix whose every **row** holds a bead from each."
)
def _(first, second):
    return tf.concat([first, second], axis=0)


@alternate.mistake("The reading order is right. Now pull the matrix straight, into a vector.")
def _(first, second):
    return tf.stack([first, second], axis=1)


@alternate.mistake(
    "The second thread has been taken for an axis. Give the two as **one list**: "
    "`tf.stack([first, second], axis=...)`."
)
def _(first, second):
    return tf.stack(first, second)


@alternate.mistake(
    "`concat` needs an axis that is already there, and a vector has no axis 1. `tf.stack` makes "
    "one."
)
def _(first, second):
    return tf.concat([first, second], axis=1)


@alternate.mistake("The threads take turns, but `second` is going first.")
def _(first, second):
    return tf.reshape(tf.stack([second, first], axis=1), [-1])


@alternate.mistake(
    "That puts the beads in order of size. They should take turns, whatever their values."
)
def _(first, second):
    return tf.sort(tf.concat([first, second], axis=0))


CALLS = 60


def priced(designs, prices):
    return tuple(
        zip(map(tuple, np.asarray(designs).tolist()), np.asarray(prices).tolist(), strict=True)
    )


def orders_of_a_fair_shuffle(stall):
    """How many different orders to expect in so many calls. Equal items can swap unseen."""
    swaps = math.prod(map(math.factorial, Counter(stall).values()))
    chance = swaps / math.factorial(len(stall))
    return sum((1 - chance) ** call for call in range(CALLS))


def many_shuffles(answer, designs, prices):
    stall, orders = priced(designs, prices), set()
    for _ in range(CALLS):
        result = answer(designs, prices)
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        assert is_pair and all(
            tf.is_tensor(part) or isinstance(part, np.ndarray) for part in result
        ), "Return two tensors: `return new_designs, new_prices`."
        shapes = [np.shape(part) for part in result]
        assert shapes == [np.shape(designs), np.shape(prices)], (
            f"Your two tensors have shapes `{shapes[0]}` and `{shapes[1]}`. They should be the "
            f"designs and then the prices, with shapes `{designs.shape}` and `{prices.shape}`."
        )
        orders.add(priced(*result))
    rows = Counter(design for design, _ in stall)
    assert all(design in rows for order in orders for design, _ in order), (
        "Some rows that came back are not among the designs. Each must stay whole and unchanged."
    )
    charged = {price for order in orders for _, price in order}
    strange = charged - {price for _, price in stall}
    assert not strange, f"A price of {min(strange, default=0)} came back, which no design has."
    assert all(set(order) <= set(stall) for order in orders), (
        "Some designs came back with a price that is not their own."
    )
    assert all(Counter(order) == Counter(stall) for order in orders), (
        "In some calls, a design came back more than once, and another was lost."
    )
    fair = orders_of_a_fair_shuffle(stall)
    assert len(orders) > 1 or fair == 1, f"All {CALLS} calls gave the same order."
    assert len(orders) > 0.6 * fair, (
        f"{CALLS} calls gave only {len(orders)} different orders, where a fair shuffle gives "
        f"about {fair:.0f}. Every order should be possible."
    )
    return "a fair shuffle"


def a_stall(rng):
    count, length = rng.pick([5, 1, 3, 24, 2, 8]), rng.length(most=6)
    times = rng.pick([1, 1, 1, LARGE])
    return {
        "designs": rng.numbers((count, length), 0, 99) * rng.pick([1, 1, LARGE, 1]),
        "prices": rng.numbers(count, 0, 60) * times,
    }


def with_repeats(rng):
    """Two designs are alike but for their prices, and two others cost the same."""
    designs, prices = rng.integers(1, 99, (3, 2)), rng.choice(60, 3, replace=False) + 1
    return {"designs": designs[[0, 1, 0, 2]], "prices": prices[[0, 1, 2, 1]]}


MOVED = "Move all the rows at once, with TensorFlow's ops."


@exercise(
    given=[a_stall, with_repeats],
    trials=12,
    assumes=[
        assume.not_negative(
            "designs",
            "prices",
            say="Both are int32, a matrix and a vector, with nothing negative.",
        )
    ],
    method=[method.in_tensorflow(MOVED), in_one_go(MOVED)],
    observe=many_shuffles,
    title="Shuffle both together",
    hints=[
        "`tf.range(len(prices))` lists the positions. Shuffle that, and give the result a name.",
        "Call `tf.gather` twice, with the same shuffled positions.",
    ],
    why="There is only one random draw, so both tensors move in the same way. Examples and their "
    "right answers must be shuffled like this before a network learns from them.",
)
def shuffle_together(designs, prices):
    """Return (designs, prices) in a new random order on each call.

    Each row of `designs` must keep its own price.
    """
    order = tf.random.shuffle(tf.range(len(prices)))  # drawn once, used twice
    return tf.gather(designs, order), tf.gather(prices, order)


@shuffle_together.mistake(
    "The designs and the prices have moved differently. Both must follow the same order, from "
    "**one** shuffle of the positions."
)
def _(designs, prices):
    return tf.random.shuffle(designs), tf.random.shuffle(prices)


@shuffle_together.mistake(
    "Each design must come back exactly once. Positions that are drawn one by one can repeat, but "
    "those of a shuffled range cannot."
)
def _(designs, prices):
    order = tf.random.uniform([len(prices)], 0, len(prices), tf.int32)
    return tf.gather(designs, order), tf.gather(prices, order)


@shuffle_together.mistake(
    "The order has to come from a new random draw in each call, such as `tf.random.shuffle` makes."
)
def _(designs, prices):
    return designs, prices


@shuffle_together.mistake(
    "`set_seed` starts the random numbers again from the same place. Set no seed inside the "
    "function."
)
def _(designs, prices):
    tf.random.set_seed(4)
    order = tf.random.shuffle(tf.range(len(prices)))
    return tf.gather(designs, order), tf.gather(prices, order)


@shuffle_together.mistake(
    "Large numbers have changed on the way, as they do in `float32`. Move them as the `int32` "
    "that they are."
)
def _(designs, prices):
    both = tf.cast(tf.concat([designs, prices[:, tf.newaxis]], axis=1), tf.float32)
    both = tf.cast(tf.random.shuffle(both), tf.int32)
    return both[:, :-1], both[:, -1]


def a_pattern(rng):
    size = rng.length(large=12) + rng.pick([1, 0, 2])
    places = rng.choice(size * size, rng.length(most=size * size), replace=False)
    return {
        "rows": (places // size).tolist(),
        "columns": (places % size).tolist(),
        "colours": (rng.numbers(len(places), 1, 300) * scale(rng)).tolist(),
        "size": size,
    }


PLACED = (
    "Give TensorFlow all the beads at once, and let it put them in their places, as it does for a "
    "`SparseTensor`."
)


@exercise(
    given=a_pattern,
    assumes=[
        assume.positive("colours", say="Colours are whole numbers from 1 up."),
        assume.that(
            lambda rows, columns: len(set(zip(rows, columns, strict=True))) == len(rows),
            "No two beads share a place.",
        ),
    ],
    method=[
        method.runs(
            "Sparse*",
            "*Scatter*",
            "*Segment*",
            "*Bincount",
            "*Assign*",
            "OneHot",
            "Equal",
            "Pad*",
            say=PLACED,
            seen="The pattern was filled in before TensorFlow saw it.",
        ),
        method.never_calls(
            "sparse.from_dense",
            say=PLACED,
            seen="The pattern was filled in before it was made sparse.",
        ),
        in_one_go(PLACED),
    ],
    match="any dtype",
    title="Sew on the beads",
    prompt="A customer sends a pattern as three Python lists, in no special order. Bead `k` has "
    "the colour `colours[k]`, and goes in row `rows[k]` and column `columns[k]`. If you "
    "make the indices as a tensor, cast it: a `SparseTensor` insists on `int64`.",
    hints=[
        "`indices` needs a `[row, column]` pair for each bead. Stack the two lists as columns.",
        "A `SparseTensor` wants its indices as `int64`, so cast them. Then reorder, and make it "
        "dense.",
    ],
    why="Stacking on axis 1 pairs each row with its column, and `reorder` moves each colour along "
    "with its position.",
)
def sew_on(rows, columns, colours, size):
    """Return the dense (size, size) pattern, with 0 for bare cloth."""
    indices = tf.cast(tf.stack([rows, columns], axis=1), tf.int64)  # (beads, 2)
    pattern = tf.SparseTensor(indices, colours, dense_shape=[size, size])
    return tf.sparse.to_dense(tf.sparse.reorder(pattern))


@sew_on.mistake(
    "The beads are not in reading order. `to_dense` needs the new tensor that `tf.sparse.reorder` "
    "returns."
)
def _(rows, columns, colours, size):
    indices = tf.cast(tf.stack([rows, columns], axis=1), tf.int64)
    return tf.sparse.to_dense(tf.SparseTensor(indices, colours, [size, size]))


@sew_on.mistake(
    "`indices` needs a `[row, column]` pair for each bead, so its shape is `(beads, 2)`. Stacking "
    "the two lists with `axis=1` gives that. It must be `int64`, too."
)
def _(rows, columns, colours, size):
    return tf.sparse.to_dense(tf.SparseTensor([rows, columns], colours, [size, size]))


@sew_on.mistake("The pattern has come out transposed. In each pair, the row comes first.")
def _(rows, columns, colours, size):
    indices = tf.cast(tf.stack([columns, rows], axis=1), tf.int64)
    return tf.sparse.to_dense(tf.sparse.reorder(tf.SparseTensor(indices, colours, [size, size])))


@sew_on.mistake(
    "That is still the sparse list of beads. Return the tensor that `tf.sparse.to_dense` makes of "
    "it."
)
def _(rows, columns, colours, size):
    indices = tf.cast(tf.stack([rows, columns], axis=1), tf.int64)
    return tf.sparse.reorder(tf.SparseTensor(indices, colours, [size, size]))


@sew_on.mistake(
    "The right places have beads, but not the right colours: this happens when the places are put "
    "in order, and the colours are not. `tf.sparse.reorder` moves both."
)
def _(rows, columns, colours, size):
    places = sorted(zip(rows, columns, strict=True))
    return tf.sparse.to_dense(tf.SparseTensor(places, colours, [size, size]))


@sew_on.mistake("The right places have beads, but every one is a 1. The values are the `colours`.")
def _(rows, columns, colours, size):
    return tf.scatter_nd(tf.stack([rows, columns], axis=1), tf.ones_like(colours), [size, size])


@predict(
    "shape",
    title="Follow the shape",
    hints=[
        "Write the shape beside each line. `x` has 24 values, so what is the `-1`?",
        "`x` is `(6, 4)` and `y` is `(6, 5)`. What does reducing axis 1 leave? Then line that up "
        "with `(3, 1)`.",
    ],
    why="`(6, 4)`, then `(6, 5)`, then `(6,)`. A vector and a column broadcast to every pair.",
)
def follow_the_shape():
    """One step from each lesson of this part. What shape does the last line give?"""
    x = tf.reshape(tf.ones([2, 3, 4]), [-1, 4])
    y = x @ tf.ones([4, 5])
    z = tf.reduce_max(y, axis=1)
    return z + tf.ones([3, 1])


follow_the_shape.mistake(
    "The 5 cannot be left: it is axis 1 of `y`, which is the one that goes.", answer=(3, 5)
)
follow_the_shape.mistake(
    "`z` is a plain vector, so it lines up with the **last** axis of `(3, 1)`.", answer=(6, 3)
)
follow_the_shape.mistake("Both sides stretch: the column's 3 rows are still there.", answer=(6,))
follow_the_shape.mistake(
    "That is `z` as a column. But the reduction leaves a plain vector, `(6,)`, and the last line "
    "adds a `(3, 1)` to it.",
    answer=(6, 1),
)
follow_the_shape.mistake("Both sides stretch: the column's 1 meets the 6 of `z`.", answer=(3, 1))
follow_the_shape.mistake(
    "The 4 cannot be left: it is the inner length of the product, which is summed away.",
    answer=(3, 4),
)
follow_the_shape.mistake("That is the shape of `y`. There are two more steps.", answer=(6, 5))


@exercise(
    given=lambda rng: {"uses": rng.numbers(rng.shape(2), 0, 1)},
    assumes=[assume.that(lambda uses: np.isin(uses, [0, 1]).all(), "`uses` is int32.")],
    method=WHOLE_TENSORS,
    title="Beads in common",
    prompt="`uses` has a row for each design and a column for each kind of bead, with a "
    "1 where the "
    "design uses that kind and a 0 where it doesn't. Which designs are alike?",
    hints=[
        "Take two rows of ones and zeros. What does their dot product count?",
        "You want every row dotted with every row, but `@` dots rows with **columns**.",
    ],
    why="A product is 1 only where both designs have a 1, so a dot product counts shared kinds. "
    "The transpose turns the rows into columns for `@`.",
)
def beads_in_common(uses):
    """Return an int32 matrix of shape (designs, designs).

    Cell [i, j] counts the kinds of bead that designs i and j both use.
    """
    # (designs, kinds) @ (kinds, designs): the kinds are summed away.
    return uses @ tf.transpose(uses)


@beads_in_common.mistake(
    "That sums the designs away, and compares kinds of bead. The kinds must be the inner axis."
)
def _(uses):
    return tf.transpose(uses) @ uses


@beads_in_common.mistake(
    "The shapes fit, but the second matrix has only been refolded. Its columns must be the "
    "designs, as they are in the transpose of `uses`."
)
def _(uses):
    return uses @ tf.reshape(uses, [uses.shape[1], uses.shape[0]])


@beads_in_common.mistake(
    "The inner lengths are kinds and designs. Both should be kinds: `(designs, kinds)` times "
    "`(kinds, designs)`."
)
def _(uses):
    return uses @ uses


@beads_in_common.mistake(
    "That also counts the kinds that **neither** design uses. A product is 1 only where both have "
    "a 1."
)
def _(uses):
    return tf.reduce_sum(tf.cast(uses[:, tf.newaxis] == uses, tf.int32), axis=2)


@beads_in_common.mistake(
    "That is `uses` as it came, which is also what `*` gives: it pairs each design only with "
    "itself. Every row must be dotted with every row."
)
def _(uses):
    return uses * uses


@beads_in_common.mistake(
    "That says only whether two designs share a kind. Count how many they share."
)
def _(uses):
    return tf.minimum(uses @ tf.transpose(uses), 1)


@beads_in_common.mistake(
    "That counts the kinds that **either** design uses. Count those that both use."
)
def _(uses):
    return tf.reduce_sum(tf.maximum(uses[:, tf.newaxis], uses), axis=2)


def colours_to_match(rng):
    wanted, stocked = rng.shape(2)
    brightest = rng.pick([20, 255])
    return {
        "pixels": rng.numbers((wanted, 3), 0, brightest),
        "stock": rng.integers(0, brightest + 1, (stocked, 3)),
    }


def a_close_match(rng):
    """The closest bead is the last: out a little in every channel, and not a lot in one."""
    pixel = rng.integers(0, 200, (1, 3))
    return {
        "pixels": pixel,
        "stock": pixel + rng.permuted([[4, 0, 0], [3, 2, 1], [2, 2, 2]], axis=1),
    }


def has_no_ties(pixels, stock):
    gaps = np.square(pixels[:, np.newaxis] - stock).sum(axis=2)
    return np.count_nonzero(gaps == gaps.min(axis=1, keepdims=True)) == len(pixels)


@exercise(
    given=[colours_to_match, a_close_match],
    assumes=[
        assume.that(
            lambda pixels, stock: np.isin([*pixels.flat, *stock.flat], range(256)).all(),
            "Colours are int32, from 0 to 255.",
        ),
        assume.that(lambda pixels: pixels.shape[1] == 3),
        assume.that(has_no_ties, "Each pixel has just one closest bead."),
    ],
    method=WHOLE_TENSORS,
    match="values",
    title="The closest bead",
    prompt="To copy a photograph, the weaver needs the bead in her stock that is nearest in "
    "colour to each pixel. The gap between two colours is the sum of the squared differences of "
    "their red, green and blue.",
    hints=[
        "Start with every pixel minus every bead. `(n, 1, 3)` minus `(kinds, 3)` gives "
        "`(n, kinds, 3)`.",
        "Square that. One reduction removes the channels, and an `argmin` removes the kinds.",
    ],
    why="Stretch to every pair, reduce to a gap for each, and pick the smallest. This is a whole "
    "method of machine learning, called nearest neighbour.",
)
def closest_bead(pixels, stock):
    """`pixels` has shape (n, 3) and `stock` has shape (kinds, 3).

    Return n positions: for each pixel, the closest row of `stock`.
    """
    differences = pixels[:, tf.newaxis, :] - stock  # (n, kinds, 3)
    gaps = tf.reduce_sum(tf.square(differences), axis=2)  # (n, kinds)
    return tf.argmin(gaps, axis=1)  # (n,)


@closest_bead.mistake(
    "That finds the closest pixel for each bead. It is the kinds of bead that should disappear."
)
def _(pixels, stock):
    return tf.argmin(tf.reduce_sum(tf.square(pixels[:, tf.newaxis] - stock), axis=2), axis=0)


@closest_bead.mistake("That is how small the smallest gap is. `tf.argmin` says which bead has it.")
def _(pixels, stock):
    return tf.reduce_min(tf.reduce_sum(tf.square(pixels[:, tf.newaxis] - stock), axis=2), axis=1)


@closest_bead.mistake(
    "That pairs the rows of `pixels` and `stock` one to one. Every pixel must meet every bead: "
    "`(n, 1, 3)` minus `(kinds, 3)`."
)
def _(pixels, stock):
    return tf.argmin(tf.reduce_sum(tf.square(pixels - stock), axis=1))


@closest_bead.mistake(
    "That goes by the plain sum of the differences, in which too much red cancels too little blue. "
    "The gap adds up their **squares**."
)
def _(pixels, stock):
    return tf.argmin(tf.reduce_sum(pixels[:, tf.newaxis] - stock, axis=2), axis=1)


@closest_bead.mistake(
    "That goes by the sizes of the differences. This gap adds up their **squares**, in which one "
    "large difference counts for more than several small ones."
)
def _(pixels, stock):
    return tf.argmin(tf.reduce_sum(tf.abs(pixels[:, tf.newaxis] - stock), axis=2), axis=1)


@closest_bead.mistake(
    "That goes by the size of the differences' total, in which too much red cancels too little "
    "blue. The gap squares each one, and then adds."
)
def _(pixels, stock):
    return tf.argmin(tf.square(tf.reduce_sum(pixels[:, tf.newaxis] - stock, axis=2)), axis=1)


@closest_bead.mistake(
    "That is the **farthest** bead. The closest has the **smallest** gap, which `tf.argmin` finds "
    "among the gaps."
)
def _(pixels, stock):
    return tf.argmax(tf.reduce_sum(tf.square(pixels[:, tf.newaxis] - stock), axis=2), axis=1)


@closest_bead.mistake(
    "Close beads tie, as they do in a mean of integers, which loses its fraction. The gap is the "
    "**sum**."
)
def _(pixels, stock):
    return tf.argmin(tf.reduce_mean(tf.square(pixels[:, tf.newaxis] - stock), axis=2), axis=1)


@closest_bead.mistake("That goes by the one channel that differs most. The gap adds up all three.")
def _(pixels, stock):
    return tf.argmin(tf.reduce_max(tf.square(pixels[:, tf.newaxis] - stock), axis=2), axis=1)


def a_photo(rng):
    shape = 2 * rng.length(large=12), 2 * rng.length(large=12)
    brightest = rng.pick([99] * 6 + [9000])
    return {"photo": rng.numbers(shape, -9, brightest, step=rng.pick([1.0, 0.5]))}


BY_HAND = (
    "Use TensorFlow's ops on whole tensors, with no loop, and no ready-made pooling, convolution "
    "or resizing."
)


@exercise(
    given=a_photo,
    method=[
        method.in_tensorflow(BY_HAND),
        method.no_loop(BY_HAND),
        method.never_runs(
            "*Pool*", "*Conv*", "Resize*", say=BY_HAND, seen="A ready-made op found the blocks."
        ),
    ],
    match="any dtype",
    title="Half the size (a puzzle)",
    prompt="The photograph has too many pixels for a bracelet. Replace each 2 × 2 block with its "
    "mean. One reshape and one reduction are enough.\n\n"
    "```text\n[[1, 3, 10, 10],\n [5, 7, 20, 40]]   →   [[4, 20]]\n```",
    hints=[
        "A reshape can split an axis in two. Split the columns into *which block* and "
        "*which of its "
        "2 columns*. Do the same for the rows.",
        "Reshape to `[rows // 2, 2, columns // 2, 2]`. Which two of those axes should disappear?",
    ],
    why="Splitting an axis keeps the reading order, and gives the inside of a block "
    "axes of its own "
    "to reduce. Networks for pictures call this average pooling.",
)
def half_size(photo):
    """`photo` is a float32 matrix, and both its lengths are even.

    Return the mean of each 2 × 2 block: half as many rows and columns.
    """
    rows, columns = photo.shape
    # block down, row in the block, block across, column in the block
    blocks = tf.reshape(photo, [rows // 2, 2, columns // 2, 2])
    return tf.reduce_mean(blocks, axis=[1, 3])


@half_size.mistake(
    "That averages runs of four along the thread, but a block takes two values from each of two "
    "rows. Split the rows and the columns separately: `rows // 2, 2`, and then the columns."
)
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_mean(tf.reshape(photo, [rows // 2, columns // 2, 4]), axis=2)


@half_size.mistake("That keeps one pixel of each block, and ignores the other three.")
def _(photo):
    return photo[::2, ::2]


@half_size.mistake(
    "That averages all the blocks together, into one 2 × 2 block. Each block needs its own mean: "
    "it is the two axes **inside** a block that should disappear."
)
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_mean(tf.reshape(photo, [rows // 2, 2, columns // 2, 2]), axis=[0, 2])


@half_size.mistake(
    "That lays the four **quarters** of the photograph on top of each other. A block is four "
    "**neighbours**, so in a split the 2 comes second: `rows // 2, 2`."
)
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_mean(tf.reshape(photo, [2, rows // 2, 2, columns // 2]), axis=[0, 2])


@half_size.mistake(
    "The blocks are right, but those are their totals. Each should be the mean of its four pixels."
)
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_sum(tf.reshape(photo, [rows // 2, 2, columns // 2, 2]), axis=[1, 3])


@half_size.mistake("The blocks are right, but that keeps the largest pixel of each. Take the mean.")
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_max(tf.reshape(photo, [rows // 2, 2, columns // 2, 2]), axis=[1, 3])


@half_size.mistake("That halves only the columns. The rows must be paired up too.")
def _(photo):
    return (photo[:, ::2] + photo[:, 1::2]) / 2


@half_size.mistake("That averages two opposite corners of each block. All four pixels count.")
def _(photo):
    return (photo[::2, ::2] + photo[1::2, 1::2]) / 2


@half_size.mistake("That halves only the rows. The columns must be paired up too.")
def _(photo):
    return (photo[::2] + photo[1::2]) / 2


@half_size.mistake(
    "That averages one pixel from each quarter of the thread, and those do not make a block. "
    "Split the rows and the columns separately: `rows // 2, 2`, and then the columns."
)
def _(photo):
    rows, columns = photo.shape
    return tf.reduce_mean(tf.reshape(photo, [4, rows // 2, columns // 2]), axis=0)


@exercise(
    given=lambda rng: {"pattern": beads(rng, *rng.shape(2))},
    method=WHOLE_TENSORS,
    title="Ready for the printer",
    prompt="A pattern printer takes a *batch* of pictures with their *channels* last, even when "
    "there is only one picture and one channel. Try `tf.expand_dims`.",
    hints=[
        "Two axes must be added, so use `tf.expand_dims` twice.",
        "The batch is axis 0. The channel is the last axis, which is -1.",
    ],
    why="Each `expand_dims` adds one axis of length 1, and no bead moves.",
)
def ready_for_the_printer(pattern):
    """`pattern` has shape (rows, columns). Return it with shape (1, rows, columns, 1)."""
    batch = tf.expand_dims(pattern, axis=0)
    return tf.expand_dims(batch, axis=-1)


@ready_for_the_printer.mistake("That has the batch axis, but no channel axis at the end.")
def _(pattern):
    return tf.expand_dims(pattern, axis=0)


@ready_for_the_printer.mistake(
    "That has the channel axis, but no batch axis in front. Each `expand_dims` gives a new tensor, "
    "so pass one result on to the next step."
)
def _(pattern):
    return tf.expand_dims(pattern, axis=-1)


@ready_for_the_printer.mistake(
    "The second new axis stands between the rows and the columns. Once there is a batch axis, the "
    "last place is 3, or -1."
)
def _(pattern):
    return tf.expand_dims(tf.expand_dims(pattern, axis=0), axis=2)


@ready_for_the_printer.mistake("Both new axes are in front. The channel axis goes last.")
def _(pattern):
    return tf.expand_dims(tf.expand_dims(pattern, axis=0), axis=1)


@ready_for_the_printer.mistake("`tf.expand_dims` adds one axis at a time. Call it twice.")
def _(pattern):
    return tf.expand_dims(pattern, axis=[0, -1])


@predict(
    "value",
    title="Plain cloth",
    hints=[
        "Each pair in `indices` is `[row, column]`. Which entries are in row 1?",
        "Row 1 has four places. Two entries land in it, and the other places hold 0.",
    ],
    why="The 5 goes to column 0 of row 1 and the 8 to column 2. Places with no entry hold 0.",
)
def plain_cloth():
    """What values does the last line give?"""
    purse = tf.SparseTensor([[0, 1], [1, 0], [1, 2], [2, 1]], [3, 5, 8, 6], dense_shape=[3, 4])
    return tf.sparse.to_dense(purse)[1]


plain_cloth.mistake(
    "Those are the row's entries. A dense row also has a 0 in every other place.", answer=[5, 8]
)
plain_cloth.mistake(
    "`dense_shape` gives each row four places, though the last has no entry.", answer=[5, 0, 8]
)
plain_cloth.mistake(
    "That is row 0. Rows count from 0, so `[1]` is the second.", answer=[0, 3, 0, 0]
)
plain_cloth.mistake("That is column 1. In each pair the row comes first.", answer=[3, 0, 6])
