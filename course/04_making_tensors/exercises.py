import numpy as np

from tutorlib import tf
from tutorlib.exercises import (
    as_tensor,
    assume,
    choice,
    exercise,
    method,
    predict,
    repair,
    right,
    wrong,
)

MADE = "Let TensorFlow make the numbers, with no loop."
GENERATED = [method.no_loop(MADE), method.made_by_tensorflow(MADE)]
DRAWN = method.runs(
    *["*Uniform*", "*Normal*", "*nomial", "*Gamma*", "*Poisson*"],  # a shuffle draws no values
    say="Draw the numbers with `tf.random`.",
    seen="TensorFlow drew no random numbers.",
)


@exercise(
    given=lambda rng: {"trays": rng.length(), "rows": rng.length(), "columns": rng.length()},
    method=GENERATED,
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


@empty_trays.mistake(
    "The shape is right, but those zeros are `float32`. They should be `int32`. Most functions "
    "that make tensors take `dtype=`, but `tf.fill` follows the number that it is given: `0`, not "
    "`0.0`."
)
def _(trays, rows, columns):
    return tf.zeros([trays, rows, columns])


@empty_trays.mistake(
    "`zeros_like` copies the shape **of** what you give it, and that list is a vector of three "
    "numbers. To use the numbers as a shape, call `tf.zeros`."
)
def _(trays, rows, columns):
    return tf.zeros_like([trays, rows, columns])


@empty_trays.mistake(
    "The shape is **one** argument, so put the three lengths in a list. Without it, the second "
    "length is taken for the dtype."
)
def _(trays, rows, columns):
    return tf.zeros(trays, rows, columns, dtype=tf.int32)


@empty_trays.mistake("The rack is a list of trays, so `trays` comes first in the shape.")
def _(trays, rows, columns):
    return tf.zeros([rows, columns, trays], dtype=tf.int32)


@empty_trays.mistake(
    "The shape is **one** argument, so put the three lengths in a list. Without it, only the "
    "first is taken for the shape."
)
def _(trays, rows, columns):
    return tf.zeros(trays, rows, columns)


@empty_trays.mistake("That is a single tray. The shape needs an axis for the trays, too.")
def _(trays, rows, columns):
    return tf.zeros([rows, columns], dtype=tf.int32)


@empty_trays.mistake(
    "The rows and the columns have changed places. `rows` comes before `columns` in the shape."
)
def _(trays, rows, columns):
    return tf.zeros([trays, columns, rows], dtype=tf.int32)


def some_shelves(rng):
    stock = rng.numbers(rng.shape(2, 1, 3, 0, 4), 0, 30)
    return {"stock": as_tensor(stock), "price": rng.number(0, 6, step=0.05)}


@exercise(
    given=some_shelves,
    method=GENERATED,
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
    "float. The tensor must be `float32` before it meets `price`. Or use `tf.fill`."
)
def _(stock, price):
    return tf.ones_like(stock) * price


@price_labels.mistake("That is what each shelf's stock is worth. Only the **shape** of it matters.")
def _(stock, price):
    return tf.cast(stock, tf.float32) * price


@price_labels.mistake("That is a vector as long as axis 0. Use the whole shape of `stock`.")
def _(stock, price):
    return tf.fill([len(stock)], price)


@price_labels.mistake(
    "`zeros_like` copies the dtype as well as the shape, and a float cannot be added to `int32`. "
    "The tensor must be `float32` before it meets `price`. Or use `tf.fill`."
)
def _(stock, price):
    return tf.zeros_like(stock) + price


@price_labels.mistake(
    "`stock` is `int32`, so it cannot be multiplied by a float. Only its **shape** matters: give "
    "that to `tf.fill`."
)
def _(stock, price):
    return stock * price


@price_labels.mistake(
    "That is the price just once. It should be in every place of a tensor with the shape of "
    "`stock`."
)
def _(stock, price):
    return tf.constant(price)


@price_labels.mistake("That adds the price to the stock. Only the **shape** of `stock` matters.")
def _(stock, price):
    return tf.cast(stock, tf.float32) + price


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
    "Those go up in fives. The step is the third argument.", answer=[5, 10, 15, 20, 25, 30]
)
timer_rings.mistake(
    "Those are the three arguments: start, limit and step. Which numbers does the count pass "
    "through?",
    answer=[5, 35, 10],
)
timer_rings.mistake(
    "The count starts at 5 itself, not at a multiple of the step.", answer=[10, 20, 30]
)


def an_oven(rng):
    cold = rng.number(0, 40, step=0.5)
    # The last, over the longest time, rises by less than a degree a minute.
    rise = rng.pick([180, 155, 200.5, 90, 230, 47, 160, 125, 10])
    return {"cold": cold, "hot": cold + rise, "minutes": rng.length()}


@exercise(
    given=an_oven,
    assumes=[assume.that(lambda cold, hot: cold < hot)],
    method=GENERATED,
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


@warm_up.mistake(
    "The step is right, but the last reading, `hot`, can go missing. `range` stops before its "
    "limit. Which function includes both ends?"
)
def _(cold, hot, minutes):
    return tf.range(cold, hot, (hot - cold) / minutes)


@warm_up.mistake(
    "That goes up by `minutes` degrees at a time. `minutes` is **how many** steps there are. "
    "`tf.linspace` works out their size from the number of readings."
)
def _(cold, hot, minutes):
    return tf.range(cold, hot, minutes)


@warm_up.mistake("The reading for minute 0 is missing. Start with `cold` itself.")
def _(cold, hot, minutes):
    return tf.linspace(cold, hot, minutes + 1)[1:]


@warm_up.mistake(
    "When the oven warms by less than a degree a minute, that runs on past `hot`. `tf.linspace` "
    "always ends on it."
)
def _(cold, hot, minutes):
    return tf.range(cold, hot + 1, (hot - cold) / minutes)


@warm_up.mistake(
    "The steps are too small to reach `hot`. There is one more reading than minutes, but only "
    "`minutes` steps."
)
def _(cold, hot, minutes):
    return cold + tf.range(minutes + 1.0) * (hot - cold) / (minutes + 1)


@warm_up.mistake(
    "The rise in each minute has been rounded down, so the oven never reaches `hot`. Keep its "
    "fraction."
)
def _(cold, hot, minutes):
    return cold + tf.range(minutes + 1.0) * ((hot - cold) // minutes)


@warm_up.mistake(
    "That adds 1 to every temperature, and is a reading short. It is the **number** of readings "
    "that needs 1 more."
)
def _(cold, hot, minutes):
    return tf.linspace(cold, hot, minutes) + 1


@warm_up.mistake(
    "That ends a degree past `hot`, and is a reading short. The last reading should be `hot` "
    "itself: it is the **number** of readings that needs 1 more."
)
def _(cold, hot, minutes):
    return tf.linspace(cold, hot + 1, minutes)


def values_of(result, shape, dtype, subject="The result"):
    """The values in a tensor that should have this shape and dtype."""
    assert result is not None, "Your function gives `None`. It should `return` a tensor."
    assert tf.is_tensor(result), f"{subject} is of type `{type(result).__name__}`, not a tensor."
    name, values = result.dtype.name, np.asarray(result)
    assert name == dtype, f"{subject} has dtype `{name}`, but it should be `{dtype}`."
    assert values.shape == shape, (
        f"{subject} has shape `{values.shape}`, but should have `{shape}`."
    )
    assert np.isfinite(values).all(), f"{subject} holds `nan` or `inf`."
    return values


def also_tried(what, call, shape, dtype):
    """The values from a call on an input that the card does not show, so a fault must name it."""
    opening = f"The check also tried {what}."
    try:
        result = call()
    except Exception as error:
        raise AssertionError(f"{opening} That raised `{type(error).__name__}`: {error}") from None
    return values_of(result, shape, dtype, f"{opening} That result")


def many_raffles(answer, days, tickets):
    values_of(answer(days, tickets), (days,), "int32")
    many = 1000 * tickets  # so a ticket wins 1,000 times, give or take about 30
    what = f"{many:,} days, in which each ticket must be able to win again and again"
    winners = also_tried(what, lambda: answer(many, tickets), (many,), "int32")
    won, wins = np.unique(winners, return_counts=True)
    if np.array_equal(won, np.arange(1, tickets + 1)):
        assert np.abs(wins - 1000).max() < 190, (
            f"In {many:,} days, ticket {won[wins.argmin()]} won {wins.min():,} times and ticket "
            f"{won[wins.argmax()]} won {wins.max():,} times. All should be equally likely."
        )
        repeats = np.count_nonzero(winners[1:] == winners[:-1])
        assert abs(repeats - 1000) < 190, (
            f"In {many:,} days, yesterday's winner won again {repeats:,} times. With a new draw "
            "each day, that would happen about 1,000 times."
        )
    return {"tickets that win, over many days": won.tolist()}


@repair(
    given=lambda rng: {"tickets": rng.length(least=2), "days": rng.length()},
    trials=12,
    observe=many_raffles,
    method=[DRAWN, method.no_loop("Draw them all at once, with no loop.")],
    title="A fair lottery",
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


@raffle.mistake("The last ticket can win now, but ticket 1 never does.")
def _(days, tickets):
    return tf.random.uniform([days], minval=1, maxval=tickets, dtype=tf.int32) + 1


@raffle.mistake(
    "The winners are floats, but tickets are whole numbers. `tf.random.uniform` draws floats "
    "unless it is given `dtype=tf.int32`."
)
def _(days, tickets):
    return tf.random.uniform([days], minval=1, maxval=tickets + 1)


@raffle.mistake("Now a ticket can win that is one higher than any that was sold.")
def _(days, tickets):
    return tf.random.uniform([days], minval=1, maxval=tickets + 2, dtype=tf.int32)


@raffle.mistake(
    "The last ticket still never wins. The upper end of a draw is left out, and every ticket from "
    "1 to `tickets` needs its chance."
)
def _(days, tickets):
    return tf.random.uniform([days], minval=0, maxval=tickets - 1, dtype=tf.int32) + 1


def weigh_the_loaves(answer, count, target, limit):
    values_of(answer(count, target, limit), (count,), "float32")
    many = 50_000
    weights = also_tried(
        f"{many:,} loaves", lambda: answer(many, target, limit), (many,), "float32"
    )
    assert np.ptp(weights), f"Of {many:,} loaves, all weigh the same. Each needs its own draw."
    misses = (weights.astype(float) - target) / limit
    sizes = np.abs(misses)
    alike = np.count_nonzero(sizes == sizes.max())
    assert alike < 30, (
        f"Of {many:,} loaves, {alike:,} miss the target by exactly {sizes.max() * limit:.4g} "
        "grams. A bell that is cut off has no such pile at its edge."
    )
    return {
        "(average weight − target) ÷ limit": misses.mean(),
        "worst miss of 50,000 ÷ limit": sizes.max(),
        "share of loaves within half the limit": np.mean(sizes < 0.5),
    }


@exercise(
    given=lambda rng: {
        "count": rng.length(),
        "target": rng.number(200, 900, step=12.5),
        "limit": rng.number(5, 40, step=2.5),
    },
    trials=10,
    observe=weigh_the_loaves,
    # Any bell will do, wide or narrow, so long as it reaches the limit and stops there.
    bounds={
        "(average weight − target) ÷ limit": (-0.02, 0.02),
        "worst miss of 50,000 ÷ limit": (0.97, 1.001),
        "share of loaves within half the limit": (0.53, None),
    },
    method=[DRAWN],
    title="Loaves that pass inspection",
    hints=[
        "Which of the three functions makes a bell that never goes past a certain point?",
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


@inspected_loaves.mistake(
    "These go twice as far as the limit. A truncated normal is cut at **two** standard deviations."
)
def _(count, target, limit):
    return tf.random.truncated_normal([count], mean=target, stddev=limit)


@inspected_loaves.mistake(
    "Some loaves land past the limit. This happens with a plain normal, which has no edge."
)
def _(count, target, limit):
    return tf.random.normal([count], mean=target, stddev=limit / 2)


@inspected_loaves.mistake("Those stay inside the limit, but they are spread evenly, not in a bell.")
def _(count, target, limit):
    return tf.random.uniform([count], target - limit, target + limit)


@inspected_loaves.mistake(
    "This bell is too wide, and has no edge, like a plain normal. Which function cuts the bell off?"
)
def _(count, target, limit):
    return tf.random.normal([count], mean=target, stddev=limit)


@inspected_loaves.mistake(
    "These never miss by more than 2 grams, whatever the limit. Work out `stddev` from `limit`."
)
def _(count, target, limit):
    return tf.random.truncated_normal([count], mean=target)


@inspected_loaves.mistake(
    "The bell is the right width, but its centre is at 0. Its `mean` should be `target`."
)
def _(count, target, limit):
    return tf.random.truncated_normal([count], stddev=limit / 2)


@inspected_loaves.mistake(
    "Half the limit has been rounded down, so the bell can stop short. Keep the fraction, as a "
    "single `/` does."
)
def _(count, target, limit):
    return tf.random.truncated_normal([count], mean=target, stddev=limit // 2)


@inspected_loaves.mistake(
    "These go four times as far as the limit. The cut is at 2 × `stddev`, so `stddev` is "
    "**half** the limit."
)
def _(count, target, limit):
    return tf.random.truncated_normal([count], mean=target, stddev=limit * 2)


def a_weekend(result):
    is_pair = isinstance(result, tuple | list) or (tf.is_tensor(result) and len(result.shape) == 2)
    assert is_pair and len(result) == 2, "Return two tensors: Saturday's weights, then Sunday's."
    days = [np.asarray(day) for day in result]
    for day in days:
        assert day.shape == (5,), f"A day has shape `{day.shape}`, but it should have `(5,)`."
        assert day.dtype.kind in "fiu" and (day > 0).all(), "Every loaf must weigh more than 0."
    return days


def is_a_copy(sunday, saturday):
    """Whether these are the same draws, perhaps shifted, scaled or put in another order."""
    one, other = (np.diff(np.sort(day.astype(float))) for day in (sunday, saturday))
    return np.allclose(one * other.sum(), other * one.sum(), 0, 1e-4 * one.sum() * other.sum())


def three_runs(answer, seed):
    first, other, again = (a_weekend(answer(each)) for each in (seed, seed + 1, seed))
    return {
        "Sunday has draws of its own": not is_a_copy(*first),
        "the same seed gives the same weekend": all(map(np.array_equal, first, again)),
        "days that change with the seed": 2 - sum(map(np.array_equal, first, other)),
    }


@repair(
    given=lambda rng: {"seed": rng.pick([7, 0, 1, 42, 8, 123, 2024])},
    trials=8,
    observe=three_runs,
    method=[DRAWN],
    title="The same day twice",
    prompt="This trial run can be replayed, as it should be. But its Sunday is strangely like "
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
    "The days differ now, but the weekend can't be replayed. `seed` must decide both days, as it "
    "does when `tf.random.set_seed` gets it before the **first** draw."
)
def _(seed):
    saturday = tf.random.normal([5], mean=800, stddev=10)
    sunday = tf.random.normal([5], mean=800, stddev=10)
    return saturday, sunday


@trial_weekend.mistake(
    "Another seed gives the very same weekend now. The `seed` that is passed in must decide the "
    "draws, with no fixed seed set after it."
)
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
        "Uniform means equally **likely**, not equally spaced. Nine draws will crowd together and "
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
shape_twice.mistake(
    "`rack[0]` has shape `(4, 6, 1)`. Every axis has its entry, even one of length 1.", answer=(2,)
)
shape_twice.mistake("The result has one axis, yes. How long is that axis?", answer=(1,))
shape_twice.mistake(
    "That is the shape of `rack`. The question is about the vector that `tf.shape` returns.",
    answer=(5, 4, 6, 1),
)
shape_twice.mistake(
    "That is how a scalar looks. `tf.shape` gives a vector, with an entry for each axis.", answer=()
)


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
    "Check `hours` first. `linspace` includes both ends, so five numbers have four gaps, each of "
    "1.5.",
    answer=[1, 2, 3],
)
cut_and_cast.mistake(
    "That is all of `hours`, cast. The slice drops both ends first.", answer=[0, 1, 3, 4, 6]
)


def look_at_the_grain(answer, photos, grain):
    own_shape = tuple(photos.shape)
    values_of(answer(photos, grain), own_shape, "float32")
    # In a large batch of one flat colour, every difference between two pixels is noise.
    shape = (28, 28, 28) if len(own_shape) == 3 else (20, 20, 20, 3)
    level = tf.reshape(photos, [-1])[0]
    flat = tf.broadcast_to(level, shape)
    batch = f"a batch of shape `{shape}` with every pixel at {int(level)}"
    pixels = also_tried(batch, lambda: answer(flat, grain), shape, "float32").astype(float)
    opening = f"The check also tried {batch}."
    assert np.ptp(pixels), f"{opening} They all came out alike, but each needs its own draw."
    stuck = np.mean(np.isin(pixels, [0, 1]))
    assert stuck < 0.01, (
        f"{opening} {stuck:.0%} of them came out as exactly 0 or 1. Each must keep all of its "
        "noise, even where that takes it below 0 or above 1."
    )
    for axis, part in enumerate(
        ["one photo", "one row", "one column", "one channel"][: len(shape)]
    ):
        shared = np.mean(np.diff(pixels, axis=axis) == 0)
        assert shared < 0.02, (
            f"{opening} In {shared:.0%} of places, {part} had the same noise as the next. "
            "Each pixel needs its own draw, with its fraction kept."
        )
    plain = also_tried(f"{batch}, and no grain", lambda: answer(flat, 0.0), shape, "float32")
    spread = np.abs(pixels - pixels.mean())
    return {
        "in a large batch, the noise's stddev ÷ grain": pixels.std() / grain,
        "in a large batch, the noise's mean ÷ grain": np.mean(pixels - plain) / grain,
        "in a large batch, the share of noise beyond 2 stddevs": np.mean(spread > 2 * pixels.std()),
        "the result when grain is 0": also_tried(
            "these photos with no grain", lambda: answer(photos, 0.0), own_shape, "float32"
        ),
    }


def some_photos(rng):
    shape = [rng.length(large=12) for _ in range(3)] + rng.pick([[], [3]])
    photos = as_tensor(rng.numbers(shape, 0, 255), tf.uint8)
    return {"photos": photos, "grain": rng.pick([0.1, 0.05, 0.3, 0.02, 0.5])}


@exercise(
    given=some_photos,
    trials=8,
    observe=look_at_the_grain,
    bounds={
        "in a large batch, the noise's stddev ÷ grain": (0.96, 1.04),
        "in a large batch, the noise's mean ÷ grain": (-0.06, 0.06),
        "in a large batch, the share of noise beyond 2 stddevs": (0.037, 0.054),
    },
    method=[DRAWN, method.in_tensorflow("Scale and add in TensorFlow too.")],
    title="Noisy photos",
    prompt="The bakery is teaching a network to find burnt loaves. A common trick is to add "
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
    "The pixels still run up to 255. The noise must be added to pixels that have been divided by "
    "255."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) + tf.random.normal(photos.shape, stddev=grain)


@grainy_photos.mistake(
    "One draw is shared by many pixels, which only makes them lighter or darker together. Each "
    "pixel needs its own draw, so the noise must have the shape of `photos`."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal([], stddev=grain)


@grainy_photos.mistake(
    "The noise has a `stddev` of 1, whatever `grain` is, and drowns the photo. Its `stddev` should "
    "be `grain`."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal(photos.shape)


@grainy_photos.mistake(
    "The noise is 255 times too weak, as when it is scaled along with the pixels. In the result, "
    "its `stddev` should be `grain`."
)
def _(photos, grain):
    return (tf.cast(photos, tf.float32) + tf.random.normal(photos.shape, stddev=grain)) / 255


@grainy_photos.mistake(
    "The photos are still `uint8`, which cannot be added to floats. Add the noise to the `float32` "
    "tensor that a cast returns."
)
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


@grainy_photos.mistake(
    "That noise is cut off at two standard deviations. A plain normal draw has no edge."
)
def _(photos, grain):
    noise = tf.random.truncated_normal(photos.shape, stddev=grain)
    return tf.cast(photos, tf.float32) / 255 + noise


@grainy_photos.mistake(
    "The noise has a mean of `grain` and a `stddev` of 1. It needs a mean of 0, and "
    "`stddev=grain`: the mean comes first unless you name them."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal(photos.shape, grain)


@grainy_photos.mistake(
    "In a batch of several photos, every one gets the same noise. The noise needs the shape of the "
    "whole batch."
)
def _(photos, grain):
    return tf.cast(photos, tf.float32) / 255 + tf.random.normal(photos.shape[1:], stddev=grain)


@grainy_photos.mistake(
    "That scales by the brightest pixel in the batch, which need not be 255. Divide by 255 itself."
)
def _(photos, grain):
    pixels = tf.cast(photos, tf.float32)
    return pixels / tf.reduce_max(pixels) + tf.random.normal(photos.shape, stddev=grain)
