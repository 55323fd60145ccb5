import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_tensor, choice, exercise, predict, repair, right, wrong


@exercise(
    given=[
        lambda rng: {"trays": 2, "rows": 3, "columns": rng.integers(4, 7)},
        lambda rng: {"trays": 3, "rows": rng.integers(4, 6), "columns": 2},
    ],
    title="Empty trays",
    prompt="A rack holds several trays, and each tray has rows and columns of places for buns. "
    "Make one tensor for the whole rack, with the trays along axis 0.",
    hints=[
        "The three lengths go into one list, outermost first.",
        "`tf.zeros` makes floats unless you pass `dtype=`.",
    ],
    why="The shape is a single argument, and `dtype=` overrides the usual `float32`.",
)
def empty_trays(trays, rows, columns):
    """Return int32 zeros: `trays` trays, each `rows` by `columns`."""
    # A rack is a list of trays, so the trays are axis 0.
    return tf.zeros([trays, rows, columns], dtype=tf.int32)


@empty_trays.mistake("The shape is right, but `tf.zeros` makes `float32` unless you give a dtype.")
def _(trays, rows, columns):
    return tf.zeros([trays, rows, columns])


@empty_trays.mistake(
    "`zeros_like` copies the shape **of** what you give it, and that list is a vector of three "
    "numbers. To use the numbers as a shape, call `tf.zeros`."
)
def _(trays, rows, columns):
    return tf.zeros_like([trays, rows, columns])


@empty_trays.mistake(
    "The shape is **one** argument, so put the three lengths in a list. Without it, `rows` is "
    "taken for the dtype."
)
def _(trays, rows, columns):
    return tf.zeros(trays, rows, columns, dtype=tf.int32)


@empty_trays.mistake("The rack is a list of trays, so `trays` comes first in the shape.")
def _(trays, rows, columns):
    return tf.zeros([rows, columns, trays], dtype=tf.int32)


@empty_trays.mistake(
    "The shape is **one** argument, so put the three lengths in a list. Without it, only `trays` "
    "is taken for the shape."
)
def _(trays, rows, columns):
    return tf.zeros(trays, rows, columns)


@empty_trays.mistake("That is a single tray. The shape needs an axis for the trays, too.")
def _(trays, rows, columns):
    return tf.zeros([rows, columns], dtype=tf.int32)


def shelves_of(*shape):
    return lambda rng: {"stock": rng.integers(2, 30, shape), "price": rng.integers(1, 6) + 0.5}


@exercise(
    given=[shelves_of(2, 3), shelves_of(4), shelves_of(2, 1, 2)],
    title="Everything one price",
    prompt="In the last hour of the day, everything on the shelves costs the same.",
    hints=[
        "There is no `fill_like`, but you know how to ask a tensor for its shape.",
        "`tf.fill` takes a shape and then a value, and `stock.shape` is a shape.",
    ],
    why="The shape comes from `stock` and the dtype from `price`, which is just what is needed.",
)
def price_labels(stock, price):
    """`stock` is an int32 tensor of any shape. `price` is a float.

    Return a float32 tensor of the same shape, with `price` in every place.
    """
    # tf.ones_like(stock, dtype=tf.float32) * price works too.
    return tf.fill(stock.shape, price)


@price_labels.mistake(
    "`ones_like` copies the dtype as well as the shape, and `int32` cannot be multiplied by a "
    "float. Give it a `dtype=`, or use `tf.fill`."
)
def _(stock, price):
    return tf.ones_like(stock) * price


@price_labels.mistake("That is what each shelf's stock is worth. Only the **shape** of it matters.")
def _(stock, price):
    return tf.cast(stock, tf.float32) * price


@price_labels.mistake("`len` gives only the length of axis 0. Use the whole shape.")
def _(stock, price):
    return tf.fill([len(stock)], price)


@price_labels.mistake(
    "`zeros_like` copies the dtype as well as the shape, and a float cannot be added to `int32`. "
    "Give it a `dtype=`, or use `tf.fill`."
)
def _(stock, price):
    return tf.zeros_like(stock) + price


@predict(
    "value",
    title="When the timer rings",
    hints=[
        "The arguments are start, limit and step.",
        "Start at 5 and keep adding 10. Is the limit itself allowed?",
    ],
    why="It goes up in tens from 5, and stops before it reaches 35.",
)
def timer_rings():
    """What values does this give? Answer with a list."""
    return tf.range(5, 35, 10)


timer_rings.mistake("`range` stops **before** its limit.", answer=[5, 15, 25, 35])
timer_rings.mistake("The start is included. Only the limit is left out.", answer=[15, 25])
timer_rings.mistake(
    "The step is the third argument, not the first.", answer=[5, 10, 15, 20, 25, 30]
)


@exercise(
    given=lambda rng: {
        "cold": 10.0 * rng.integers(2, 5),
        "hot": 10.0 * rng.integers(18, 25),
        "minutes": rng.integers(4, 7),
    },
    title="Warming the oven",
    hints=[
        "You know both ends, and you want both included. Which function is that?",
        "Count the readings for 2 minutes: minute 0, minute 1, minute 2.",
    ],
    why="`linspace` includes both ends, and there is always one more reading than there are gaps.",
)
def warm_up(cold, hot, minutes):
    """An oven warms steadily from `cold` to `hot` in `minutes` minutes.

    Return its temperature at minute 0, 1, 2 and so on, ending with
    `hot`, as a float32 vector. `cold` and `hot` are floats.
    """
    # The minutes are the gaps between readings, so there is one reading more.
    return tf.linspace(cold, hot, minutes + 1)


@warm_up.mistake("One reading short. Minute 0 counts too, so 5 minutes need 6 readings.")
def _(cold, hot, minutes):
    return tf.linspace(cold, hot, minutes)


@warm_up.mistake("The step is right, but `range` stops before `hot`. Which function includes it?")
def _(cold, hot, minutes):
    return tf.range(cold, hot, (hot - cold) / minutes)


@warm_up.mistake("`range` takes its third argument as a step in degrees, not as a count.")
def _(cold, hot, minutes):
    return tf.range(cold, hot, minutes)


def a_tensor(result):
    assert tf.is_tensor(result), "Return a tensor."
    return np.asarray(result)


def many_raffles(answer, days, tickets):
    winners = a_tensor(answer(days, tickets))
    _, wins = np.unique(winners, return_counts=True)
    assert winners.dtype.kind == "f" or wins.min() > 0.7 * wins.max(), (
        "Some tickets win far more often than others. All should be equally likely."
    )
    return {
        "shape": winners.shape,
        "dtype": winners.dtype.name,
        "tickets that won": np.unique(winners.astype(int)).tolist(),
    }


@repair(
    given=lambda rng: {"days": 1000 * rng.integers(5, 9), "tickets": rng.integers(4, 8)},
    observe=many_raffles,
    title="A fair raffle",
    prompt="Each day one numbered ticket wins a cake. One customer has begun to complain.",
    hints=[
        "Run the check, and look at which tickets won. Whose is missing?",
        "`maxval` is the first number that can **not** be drawn.",
    ],
    why="`maxval` is left out, so it has to be one more than the highest ticket.",
)
def raffle(days, tickets):
    """Return an int32 winner for each day, from 1 to `tickets`."""
    # minval can be drawn, and maxval cannot.
    return tf.random.uniform([days], minval=1, maxval=tickets + 1, dtype=tf.int32)


@raffle.starter
def _(days, tickets):
    """Return an int32 winner for each day, from 1 to `tickets`."""
    return tf.random.uniform([days], 1, tickets, dtype=tf.int32)


@raffle.mistake("The last ticket can win now, but so can ticket 0, and nobody has that one.")
def _(days, tickets):
    return tf.random.uniform([days], minval=0, maxval=tickets + 1, dtype=tf.int32)


@raffle.mistake("That is the right number of tickets, but they run from 0. Shift them up by one.")
def _(days, tickets):
    return tf.random.uniform([days], minval=0, maxval=tickets, dtype=tf.int32)


@raffle.mistake("Adding 1 lets the last ticket win, but now ticket 1 never does.")
def _(days, tickets):
    return tf.random.uniform([days], minval=1, maxval=tickets, dtype=tf.int32) + 1


@raffle.mistake("Without `dtype=tf.int32` the draws are floats, and nobody holds ticket 2.7.")
def _(days, tickets):
    return tf.random.uniform([days], minval=1, maxval=tickets + 1)


def weigh_the_loaves(answer, count, target, limit):
    weights = a_tensor(answer(count, target, limit))
    misses = np.abs(weights.astype(float) - target) / limit
    worst = misses.max()
    # Words rather than numbers, so that two random batches of the same kind are alike.
    reaches = ["well inside the limit", "at the limit", "past the limit"]
    is_bell = np.mean(misses < worst / 2) > 0.6
    is_piled_up = np.mean(misses > 0.999 * worst) > 0.01
    assert not is_piled_up, "Many loaves miss by exactly the same amount. Draw those again instead."
    return {
        "shape": weights.shape,
        "dtype": weights.dtype.name,
        "centred on the target": bool(abs(np.mean(weights, dtype=float) - target) < 0.2 * limit),
        "worst miss": reaches[np.searchsorted([0.9, 1.001], worst)],
        "bell-shaped": bool(is_bell),
        "has a sharp edge": bool(np.mean(misses > 0.9 * worst) > 0.01),
    }


@exercise(
    given=lambda rng: {
        "count": 1000 * rng.integers(20, 30),
        "target": 100.0 * rng.integers(4, 10),
        "limit": 10.0 * rng.integers(1, 4),
    },
    observe=weigh_the_loaves,
    title="Loaves that pass inspection",
    hints=[
        "Which of the three functions makes a bell that never strays past a certain point?",
        "It is cut off at 2 × `stddev` from the mean. What `stddev` puts that at `limit`?",
    ],
    why="A truncated normal reaches two standard deviations each way, so `stddev` is half "
    "the limit.",
)
def inspected_loaves(count, target, limit):
    """Return a float32 vector of `count` random weights.

    They should make a bell around `target`, cut off exactly `limit`
    grams to either side of it.
    """
    # The cut is at 2 × stddev, and we want it at the limit.
    return tf.random.truncated_normal([count], mean=target, stddev=limit / 2)


@inspected_loaves.mistake("The cut is at **two** standard deviations, so these stray twice as far.")
def _(count, target, limit):
    return tf.random.truncated_normal([count], mean=target, stddev=limit)


@inspected_loaves.mistake("A plain normal has no edge: some loaves always land past the limit.")
def _(count, target, limit):
    return tf.random.normal([count], mean=target, stddev=limit / 2)


@inspected_loaves.mistake("Those stay inside the limit, but they are spread evenly, not in a bell.")
def _(count, target, limit):
    return tf.random.uniform([count], target - limit, target + limit)


def three_runs(answer, seed):
    first, second, other = (answer(each) for each in (seed, seed, seed + 1))
    assert isinstance(first, tuple | list) and len(first) == 2, "Return two tensors."
    first, second, other = ([a_tensor(day) for day in run] for run in (first, second, other))
    return {
        "shapes": [day.shape for day in first],
        "Saturday differs from Sunday": not np.array_equal(*first),
        "the same seed gives the same weekend": all(map(np.array_equal, first, second)),
        "another seed gives another weekend": not np.array_equal(first[0], other[0]),
    }


@repair(
    given=lambda rng: {"seed": rng.integers(1, 100)},
    observe=three_runs,
    title="The same day twice",
    prompt="This trial run can be replayed, as it should be. But its Sunday is suspiciously like "
    "its Saturday.",
    hints=[
        "What does setting a seed do to the list of random numbers?",
        "It goes back to the start. How many times in one weekend do you want that?",
    ],
    why="One seed at the start fixes the whole sequence, and each draw still moves on to "
    "new numbers.",
)
def trial_weekend(seed):
    """Return five loaf weights for each of two days. The days must differ,
    but the same `seed` must always give the same weekend."""
    tf.random.set_seed(seed)  # once, before anything is drawn
    saturday = tf.random.normal([5], mean=800, stddev=10)
    sunday = tf.random.normal([5], mean=800, stddev=10)
    return saturday, sunday


@trial_weekend.starter
def _(seed):
    """Return five loaf weights for each of two days. The days must differ,
    but the same `seed` must always give the same weekend."""
    tf.random.set_seed(seed)
    saturday = tf.random.normal([5], mean=800, stddev=10)
    tf.random.set_seed(seed)
    sunday = tf.random.normal([5], mean=800, stddev=10)
    return saturday, sunday


@trial_weekend.mistake(
    "The days differ now, but the weekend can't be replayed. Set the seed before the "
    "**first** draw."
)
def _(seed):
    saturday = tf.random.normal([5], mean=800, stddev=10)
    sunday = tf.random.normal([5], mean=800, stddev=10)
    return saturday, sunday


@trial_weekend.mistake("Every weekend is the same one now. Use the `seed` that is passed in.")
def _(seed):
    tf.random.set_seed(7)
    saturday = tf.random.normal([5], mean=800, stddev=10)
    sunday = tf.random.normal([5], mean=800, stddev=10)
    return saturday, sunday


which_maker = choice(
    "The baker wants to test a cake recipe at exactly 9 oven temperatures, evenly spaced, with 160 "
    "the coolest and 200 the hottest. Which call gives them?",
    right("`tf.linspace(160.0, 200.0, 9)`", "Both ends and a count: 160, 165, and so on to 200."),
    wrong("`tf.range(160, 200, 9)`", "That goes up in steps of 9, which gives five temperatures."),
    wrong("`tf.range(160, 200, 5)`", "The step is right, but it stops at 195: only eight of them."),
    wrong(
        "`tf.random.uniform([9], 160, 200)`",
        "Uniform means equally **likely**, not equally spaced. Nine draws will bunch and "
        "leave gaps.",
    ),
    title="The right tool",
    hints=[
        "For each call, work out how many numbers it gives, and what the last one is.",
        "Two of the three functions never give their upper end.",
    ],
)


@predict(
    "shape",
    title="The shape of a shape",
    hints=[
        "First find the shape of `rack[0]`. A number in an index removes its axis.",
        "`tf.shape` puts those lengths into a vector. How many values does that vector hold?",
    ],
    why="`rack[0]` has three axes, so `tf.shape` gives the vector `[4, 6, 1]`, which holds "
    "3 values.",
)
def shape_twice():
    """`tf.shape` returns a tensor. What is the shape of **that tensor**?"""
    rack = tf.ones([5, 4, 6, 1])
    return tf.shape(rack[0])


shape_twice.mistake(
    "Those are the **values** in the result. They sit in a vector: what is its shape?",
    answer=(4, 6, 1),
)
shape_twice.mistake("`rack` has four axes, but the `[0]` removes one.", answer=(4,))
shape_twice.mistake("The axis of length 1 is an axis too, and has its entry.", answer=(2,))
shape_twice.mistake("The result has one axis, yes. How long is that axis?", answer=(1,))


@predict(
    "value",
    title="Space, slice and cast",
    hints=[
        "Write out `hours` first: five numbers from 0 to 6, so four gaps.",
        "They are 1.5 apart. Keep positions 1, 2 and 3, and then cut off the fractions.",
    ],
    why="`hours` is 0, 1.5, 3, 4.5, 6. The slice drops both ends, and the cast cuts off the "
    "halves.",
)
def cut_and_cast():
    """What values does the last line give? Answer with a list."""
    hours = tf.linspace(0.0, 6.0, 5)
    return tf.cast(hours[1:-1], tf.int32)


cut_and_cast.mistake("That is the slice. Now cast it to integers.", answer=[1.5, 3, 4.5])
cut_and_cast.mistake("A cast does not round: it cuts the fraction off.", answer=[2, 3, 5])
cut_and_cast.mistake("A cast never rounds up: 1.5 just loses its fraction.", answer=[2, 3, 4])
cut_and_cast.mistake("A slice stops before its end, so `-1` is left out.", answer=[1, 3, 4, 6])
cut_and_cast.mistake(
    "`linspace` includes both ends, so five numbers have four gaps, each of 1.5.", answer=[1, 2, 3]
)


def look_at_the_grain(answer, photos, grain):
    brightness = np.asarray(photos) / 255
    tries = np.array([a_tensor(answer(photos, grain)) for _ in range(100)])
    seen = {"shape": tries.shape[1:], "dtype": tries.dtype.name}
    if tries.shape[1:] != brightness.shape:
        return seen | {"brightness": "?", "grain": "?", "each pixel has its own grain": False}
    noise = tries - tries.mean(axis=0)
    is_scaled = np.abs(tries.mean(axis=0) - brightness).max() < max(grain, noise.std())
    scale = "pixel ÷ 255" if is_scaled else "far from pixel ÷ 255"
    if is_scaled and 0.8 < noise.std() / grain < 1.2:
        without_grain = answer(photos, 1e-6)
        scale = scale if np.allclose(without_grain, brightness, atol=2e-4) else "slightly off"
    strengths = ["too weak", "as strong as asked", "too strong"]
    is_own = noise.std(axis=1).mean() > 0.4 * noise.std() > 1e-5 and all(
        np.abs(np.diff(noise, axis=axis)).mean() > 0.5 * noise.std() for axis in (2, 3)
    )
    return seen | {
        "brightness": scale,
        "grain": strengths[np.searchsorted([0.8, 1.2], noise.std() / grain)],
        "each pixel has its own grain": bool(is_own),
    }


@exercise(
    given=lambda rng: {
        "photos": as_tensor(rng.integers(30, 256, (2, 2, rng.integers(3, 5))), tf.uint8),
        "grain": rng.integers(2, 9) / 100,
    },
    observe=look_at_the_grain,
    trials=2,
    title="Grainy photos",
    prompt="The bakery is teaching a network to spot burnt loaves. A common trick is to add "
    "a little random **noise** to the photos, so that the network learns to cope with a bad "
    "camera. Tensors of the same shape and dtype can be added with `+`.",
    hints=[
        "Take it in two halves: the photos as floats from 0 to 1, and the noise. Then add them.",
        "Cast and divide by 255. The noise needs a number for every pixel, so give it "
        "`photos.shape`.",
    ],
    why="Dividing by 255 puts the pixels between 0 and 1, and borrowing the photos' shape gives "
    "every pixel a draw of its own.",
)
def grainy_photos(photos, grain):
    """`photos` is a uint8 batch. Return a float32 batch, made like this.

    1. Scale the pixels, so that 255 becomes 1.0.
    2. Add to each its own normal draw, with mean 0 and stddev `grain`.
    """
    brightness = tf.cast(photos, tf.float32) / 255
    noise = tf.random.normal(photos.shape, stddev=grain)  # the same shape, and float32 too
    return brightness + noise


@grainy_photos.mistake(
    "The pixels still run up to 255. Divide them by 255 before adding the noise."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) + tf.random.normal(photos.shape, stddev=grain)


@grainy_photos.mistake(
    "One draw is shared by many pixels, which only makes them lighter or darker together. Give the "
    "noise the shape of `photos`."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal([], stddev=grain)


@grainy_photos.mistake(
    "The noise drowns the photo. Its `stddev` is 1 unless you pass `stddev=grain`."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal(photos.shape)


@grainy_photos.mistake("That divides the noise by 255 as well. Scale first, and add it afterwards.")
def _(photos, grain):
    return (tf.cast(photos, tf.float32) + tf.random.normal(photos.shape, stddev=grain)) / 255


@grainy_photos.mistake("The noise is `float32` and the photos are `uint8`. Cast the photos first.")
def _(photos, grain):
    return (photos + tf.random.normal(photos.shape, stddev=grain)) / 255


@grainy_photos.mistake("Nearly. The brightest pixel is 255, so that is the number to divide by.")
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 256 + tf.random.normal(photos.shape, stddev=grain)


@grainy_photos.mistake("That adds the same amount to every pixel. `grain` is the noise's `stddev`.")
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + grain


@grainy_photos.mistake("`tf.random.normal` wants a shape, not the photos: give it `photos.shape`.")
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal(photos, stddev=grain)
