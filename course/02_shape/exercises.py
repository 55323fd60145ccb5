from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong

NO_LOOP = "Index the tensor itself, with no loop."
BY_INDEXING = [method.no_loop(NO_LOOP), method.in_tensorflow(NO_LOOP)]


@predict(
    "shape",
    title="Peel the snacks",
    hints=[
        "Three brackets open before the 4, so the shape has three numbers.",
        "Without the outer brackets there are two items. The first is `[[4, 0, 7]]`: how many "
        "items are directly inside that?",
    ],
    why="There are 2 items inside the outer brackets, 1 inside the first of those, and 3 in that.",
)
def snacks_shape():
    """These are sales at the snack counter. What is the shape?"""
    return tf.constant([[[4, 0, 7]], [[2, 9, 5]]])


snacks_shape.mistake(
    "One axis is missing. `[[4, 0, 7]]` is a list with one item in it, and that is an axis too.",
    answer=(2, 3),
)
snacks_shape.mistake(
    "That is inside out. A shape starts with the **outermost** brackets.", answer=(3, 1, 2)
)
snacks_shape.mistake(
    "The 1 is in the wrong place. The outer brackets hold two items: look for the comma between "
    "`]]` and `[[`.",
    answer=(1, 2, 3),
)
snacks_shape.mistake(
    "A 1 at the end would mean that each number has its own brackets, as in `[4]`. Here the "
    "innermost lists hold three.",
    answer=(2, 3, 1),
)
snacks_shape.mistake(
    "6 is how many values there are. A shape has a length for each level of brackets.", answer=(6,)
)


shape_to_list = choice(
    "Now the other way round. Which of these has shape `(2, 1)`?",
    wrong("`[2, 1]`", "Those are its values. It is one list of two numbers, with shape `(2,)`."),
    right("`[[6], [9]]`", "Two items, each a list of one: two rows and a single column."),
    wrong("`[[6, 9]]`", "The outer brackets hold one item, which holds two. That is `(1, 2)`."),
    wrong("`[[6, 9], [4]]`", "One row of 2 and one of 1 is not rectangular, so it has no shape."),
    title="From shape to brackets",
    hints=[
        "The shape has two numbers, so the list must open with two brackets.",
        "The first number counts the items in the outer list. The second counts those in "
        "each item.",
    ],
)


@predict(
    "value",
    title="One showing",
    hints=[
        "Positions count from 0, so `1` is the second row.",
        "`-1` is the last item of that row, and `-2` is the one before it.",
    ],
    why="Row 1 is `[20, 41, 57, 44]`, and the second from its end is 57.",
)
def one_showing():
    """What number does the last line pick out?"""
    screen = tf.constant([[12, 25, 48, 31], [20, 41, 57, 44]])
    return screen[1, -2]


one_showing.mistake(
    "48 is in the right column, but in row 0. Rows count from 0, so row 1 is the second.", answer=48
)
one_showing.mistake(
    "41 is in the right row, at position 1, or -3. From the end, counting starts at -1: that is "
    "the 44.",
    answer=41,
)
one_showing.mistake("That is position -1, the last. Go back one more.", answer=44)
one_showing.mistake(
    "25 is in row 0. Row 1 is the **second** row, and a minus counts from its end.", answer=25
)
one_showing.mistake(
    "20 is in the right row, but at its start. `-2` is the second from the **end**.", answer=20
)
one_showing.mistake(
    "31 is the last of row 0. Row 1 is the second row, and `-2` is one before its last.", answer=31
)


@predict(
    "shape",
    title="The shape of a slice",
    hints=[
        "Take the three parts one at a time. Which are slices, and which is a number?",
        "`1:` keeps one of the 2 screens. `2` is a number. `1:3` keeps positions 1 and 2.",
    ],
    why="The slice `1:` keeps its axis with length 1, the number removes the days, and `1:3` keeps "
    "two showings.",
)
def slice_shape():
    """`sales` has shape (2, 3, 4). What shape does the last line give?"""
    screen = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]
    sales = tf.constant([screen, screen])
    return sales[1:, 2, 1:3]


slice_shape.mistake(
    "That has one axis, but there are two slices, and each keeps its axis. `1:` does too, though "
    "only one screen is left on it.",
    answer=(2,),
)
slice_shape.mistake(
    "`2` is a number, so its axis goes altogether. To keep it you would write `2:3`.",
    answer=(1, 1, 2),
)
slice_shape.mistake(
    "The 1 is right. A slice stops **before** its end: `1:3` is positions 1 and 2.", answer=(1, 3)
)
slice_shape.mistake("`1:` starts at position 1, so it leaves out screen 0.", answer=(2, 2))
slice_shape.mistake(
    "That has three axes, but only the two slices keep theirs. `2` picks the one day at position "
    "2, and its axis goes.",
    answer=(1, 2, 2),
)
slice_shape.mistake("Those are the values. What is their shape?", answer=[[10, 11]])
slice_shape.mistake(
    "That has three axes, but the number `2` removes one. And `1:3` stops **before** position 3.",
    answer=(1, 1, 3),
)


def some_sales(rng):
    scale = rng.pick([1] * 6 + [1_000_003])  # too many digits to survive a trip through float32
    return {"sales": rng.numbers(rng.shape(3), 0, 60) * scale}


@repair(
    given=some_sales,
    assumes=[assume.not_negative("sales", say="")],
    method=BY_INDEXING,
    title="Opening day",
    prompt="Whoever wrote this meant *all the screens, day 0*. It runs, but the numbers are wrong.",
    hints=[
        "`sales[:]` is the whole tensor again. So which axis does the `[0]` after it work on?",
        "To reach axis 1, put both parts inside one pair of brackets, with a comma between them.",
    ],
    why="Each new pair of brackets starts again at axis 0. Only a comma moves on to the next axis.",
)
def opening_day(sales):
    """`sales` has shape (screens, days, showings).

    Return day 0 alone, with shape (screens, showings).
    """
    # `:` keeps every screen, and 0 picks a day. The showings are not mentioned, so all stay.
    return sales[:, 0]


@opening_day.starter
def _(sales):
    """`sales` has shape (screens, days, showings).

    Return day 0 alone, with shape (screens, showings).
    """
    return sales[:][0]


@opening_day.mistake("That is the first **showing** of every day. The days are on axis 1.")
def _(sales):
    return sales[:, :, 0]


@opening_day.mistake(
    "The right numbers, but the axis of the days is still there. A slice keeps its axis, and a "
    "number removes it."
)
def _(sales):
    return sales[:, :1]


@opening_day.mistake("That is the second day. Positions count from 0.")
def _(sales):
    return sales[:, 1]


@opening_day.mistake(
    "That is screen 0, on every day. All the screens, along axis 0, must stay. The day is picked "
    "along axis 1."
)
def _(sales):
    return sales[0, :]


@opening_day.mistake("That is the **last** day. The first is at position 0.")
def _(sales):
    return sales[:, -1]


@opening_day.mistake(
    "That is day 0 on screen 0 alone. Every screen must stay, so no number should pick along axis "
    "0."
)
def _(sales):
    return sales[0, 0]


@opening_day.mistake(
    "That is day 0, but with only one screen or one showing, that axis goes too. Remove just the "
    "axis of the days."
)
def _(sales):
    return tf.squeeze(sales[:, :1])


poster_batch = choice(
    "The cinema has 32 colour posters, each 400 pixels wide and 600 high. What is the shape of the "
    "batch that holds them all?",
    wrong("`(32, 400, 600, 3)`", "Rows come before columns, and 600 high means 600 rows."),
    wrong("`(32, 600, 400)`", "That has one number for each pixel: enough for grey, not colour."),
    right("`(32, 600, 400, 3)`", "Which poster, which row, which column, which channel."),
    wrong("`(600, 400, 3, 32)`", "A batch is a list of pictures, so the 32 is outermost: axis 0."),
    title="A batch of posters",
    hints=[
        "Work out the shape of one poster first. How many rows of pixels does it have?",
        "The batch axis goes in front of that, and the channels stay at the end.",
    ],
)


def pictures(rng, *shape):
    return rng.numbers(shape, 0, 255)


def grey_batch(rng):
    return {"batch": pictures(rng, *rng.shape(3))}


def colour_batch(rng):
    return {"batch": pictures(rng, *rng.shape(3), 3)}


def three_pixels_wide(rng):
    """Grey, though its last axis is as long as a colour batch's."""
    return {"batch": rng.integers(0, 256, (2, 4, 3))}


@exercise(
    given=[grey_batch, colour_batch, three_pixels_wide],
    assumes=[
        assume.not_negative("batch", say=""),
        assume.that(lambda batch: batch.shape[3:] in [(), (3,)]),
    ],
    title="Numbers in one picture",
    prompt="A program that reads pictures needs one input for each number in them: for "
    "MNIST, 28 × 28 = 784.",
    hints=[
        "All the pictures are the same size, so measure any one of them.",
        "An index picks out one picture, and one of the three measuring operations counts values.",
    ],
    why="`batch[0]` removes the batch axis, and `tf.size` multiplies all the lengths that "
    "are left.",
    match="values",
)
def numbers_per_picture(batch):
    """Return how many numbers one picture of `batch` holds.

    The batch may be grey (rank 3) or colour (rank 4, three channels).
    """
    # This works for any rank, so it needs no special case for colour.
    return tf.size(batch[0])


@numbers_per_picture.mistake(
    "That counts the numbers in the whole batch. Only one picture's should count."
)
def _(batch):
    return tf.size(batch)


@numbers_per_picture.mistake(
    "Rows × columns is right for grey pictures, but a colour one has three numbers in each pixel."
)
def _(batch):
    return batch.shape[1] * batch.shape[2]


@numbers_per_picture.mistake(
    "That is the shape of one picture. Its size is those lengths multiplied."
)
def _(batch):
    return tf.shape(batch[0])


@numbers_per_picture.mistake(
    "A grey batch has no axis 3. Is there an operation that counts values at any rank?"
)
def _(batch):
    return batch.shape[1] * batch.shape[2] * batch.shape[3]


@numbers_per_picture.mistake("Right for colour, but a grey picture has one number in each pixel.")
def _(batch):
    return batch.shape[1] * batch.shape[2] * 3


@numbers_per_picture.mistake("That counts only the picture's rows. You want its **size**.")
def _(batch):
    return len(batch[0])


@numbers_per_picture.mistake("That is how many pictures there are. Measure one of them.")
def _(batch):
    return len(batch)


@numbers_per_picture.mistake("That is how many axes a picture has. You want its **size**.")
def _(batch):
    return tf.rank(batch[0])


@numbers_per_picture.mistake(
    "A batch may hold just one picture, and then there is no picture 1. Measure picture 0."
)
def _(batch):
    return tf.size(batch[1])


@numbers_per_picture.mistake(
    "That takes every picture to be as wide as it is high. The rows and the columns may differ."
)
def _(batch):
    return batch.shape[1] ** 2 * (3 if batch.ndim == 4 else 1)


@numbers_per_picture.mistake(
    "That adds the lengths of a picture's axes. 28 rows of 28 hold 28 **times** 28 numbers."
)
def _(batch):
    return sum(batch.shape[1:])


@numbers_per_picture.mistake(
    "That takes a batch for grey only when it holds 3 pictures. `len(batch)` counts the pictures: "
    "the rank is `batch.ndim`."
)
def _(batch):
    return batch.shape[1] * batch.shape[2] * (1 if len(batch) == 3 else 3)


@numbers_per_picture.mistake(
    "That takes a batch for colour only when it holds 4 pictures. `len(batch)` counts the "
    "pictures: the rank is `batch.ndim`."
)
def _(batch):
    return batch.shape[1] * batch.shape[2] * (3 if len(batch) == 4 else 1)


@numbers_per_picture.mistake(
    "That asks a grey batch for axis 3, which it does not have. `len(batch)` counts the pictures: "
    "the rank is `batch.ndim`."
)
def _(batch):
    return batch.shape[1] * batch.shape[2] * (1 if len(batch) == 3 else batch.shape[3])


def smudged_batch(rng):
    border = rng.pick([1, 2, 3, 1, 2, 1, 6])
    count, rows, columns = (rng.length(large=20) for _ in range(3))
    batch = pictures(rng, count, rows + 2 * border, columns + 2 * border)
    return {"batch": batch, "border": border}


@exercise(
    given=smudged_batch,
    trials=14,
    assumes=[
        assume.not_negative("batch", say=""),
        assume.that(
            lambda batch, border: min(batch.shape[1:]) > 2 * border,
            "There is always some picture left.",
        ),
    ],
    method=BY_INDEXING,
    title="Trim the border",
    prompt="The scanner leaves dirt all round the edge of every picture. Cut it off.",
    hints=[
        "You need three slices: all the pictures, the middle rows, and the middle columns.",
        "A negative stop counts from the end: `1:-1` leaves out the first item and the last.",
    ],
    why="`border:-border` drops the same amount from both ends, however long the axis is.",
)
def trim_border(batch, border):
    """`batch` is (pictures, rows, columns). `border` is 1 or more.

    Return every picture, with `border` pixels cut from all four sides.
    """
    # All of the pictures, then the middle of the rows, then the middle of the columns.
    return batch[:, border:-border, border:-border]


@trim_border.mistake(
    "That trims axes 0 and 1, so it throws away whole pictures. Every picture must stay: the rows "
    "and columns are axes 1 and 2."
)
def _(batch, border):
    return batch[border:-border, border:-border]


@trim_border.mistake(
    "That trims the top and the left. The bottom and the right must lose `border` pixels too."
)
def _(batch, border):
    return batch[:, border:, border:]


@trim_border.mistake(
    "That trims the top and the bottom. The left and the right, along axis 2, must be trimmed too."
)
def _(batch, border):
    return batch[:, border:-border]


@trim_border.mistake("That always trims one pixel. Each side must lose `border` pixels.")
def _(batch, border):
    return batch[:, 1:-1, 1:-1]


@trim_border.mistake(
    "Nothing is left of the pictures. A slice is empty unless it stops after it starts. Each "
    "should start `border` from the near end, and stop `border` from the far end."
)
def _(batch, border):
    return batch[:, border:border, border:border]


@trim_border.mistake(
    "The bottom and the right always lose just one pixel. They must lose `border` too."
)
def _(batch, border):
    return batch[:, border:-1, border:-1]


@trim_border.mistake(
    "That trims the left and the right. The top and the bottom, along axis 1, must be trimmed too."
)
def _(batch, border):
    return batch[:, :, border:-border]


@trim_border.mistake(
    "That trims the bottom and the right. The top and the left must lose `border` pixels too."
)
def _(batch, border):
    return batch[:, :-border, :-border]


@trim_border.mistake(
    "The bottom and the right lose one pixel too many. A slice already stops **before** its end."
)
def _(batch, border):
    return batch[:, border : -border - 1, border : -border - 1]


@trim_border.mistake(
    "That suits square pictures only: the columns stop where the rows do. Count each stop from "
    "the end of its own axis."
)
def _(batch, border):
    stop = batch.shape[1] - border
    return batch[:, border:stop, border:stop]


@trim_border.mistake(
    "That cuts pictures out of the batch, and no pixels. The rows and columns are axes 1 and 2. If "
    "you use several pairs of brackets, each starts again at axis 0."
)
def _(batch, border):
    return batch[:][border:-border][border:-border]
