import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, exercise, method

NO_LOOP = "Use TensorFlow's ops, with no loop."


def by_ops(say=NO_LOOP):
    return [method.in_tensorflow(say), method.no_loop(say)]


def without(built_in, *op_types):
    """The usual rules, and one against the built-in that would do the whole job."""
    say = f"Use TensorFlow's ops, with no loop and no {built_in}."
    seen = "It hands the job to a built-in that this puzzle forbids."
    return [*by_ops(say), method.never_runs(*op_types, say=say, seen=seen)]


def heights_of(rng, shape):
    """Small numbers make a readable picture, and large ones defeat a timid filler."""
    return rng.numbers(shape, -5, 15) * rng.pick([1, 1, 1, 100, 1, 100, 10])


def one_walk(least=1):
    return lambda rng: {"heights": heights_of(rng, rng.length(least) + spare(rng))}


def spare(rng):
    """A few more places, since little can happen on a very short walk."""
    return rng.pick([3, 0, 4, 2, 0, 5])


def several_walks(rng):
    return {"walks": heights_of(rng, rng.shape(2))}


def long_climbs(rng):
    """Positions past 100 defeat a timid filler too. One walk ends high, and one stays low."""
    walks = rng.integers(0, 10, (2, 130))
    walks[0, -rng.integers(1, 9)] = 15
    return {"walks": walks}


def as_ones(mask):
    return tf.cast(mask, tf.int32)


# The valley


@exercise(
    given=several_walks,
    method=by_ops(),
    match="any dtype",
    title="From lowest to highest",
    prompt="Each row of `walks` holds the heights along one walk. How far is each walk's highest "
    "point above its lowest?\n\n`[[3, 9, 4], [5, -1, 2]]` gives `[6, 6]`.",
    hints=["You need two reductions and a subtraction.", "The signposts run along axis 1."],
    why="Both reductions remove axis 1, so their results line up, walk for walk.",
)
def height_ranges(walks):
    """Return one number for each walk."""
    return tf.reduce_max(walks, axis=1) - tf.reduce_min(walks, axis=1)


@height_ranges.mistake("That gives a number for each signpost. Axis 1 is the one to merge.")
def _(walks):
    return tf.reduce_max(walks, axis=0) - tf.reduce_min(walks, axis=0)


@height_ranges.mistake("That is one range for all the walks together. Give each its own.")
def _(walks):
    return tf.reduce_max(walks) - tf.reduce_min(walks)


@height_ranges.mistake("That measures from the lowest point of **any** walk. Use each one's own.")
def _(walks):
    return tf.reduce_max(walks, axis=1) - tf.reduce_min(walks)


@exercise(
    given=one_walk(),
    method=by_ops(),
    match="values",
    title="What your legs feel",
    prompt="How many metres does the walker climb in all? Going down counts for nothing.\n\n"
    "`[1, 4, 2, 7]` gives `8`, from climbs of 3 and 5.",
    hints=[
        "First find the change in height from each signpost to the next, with two slices.",
        "`tf.maximum(changes, 0)` turns each way down into 0.",
    ],
    why="The slices pair each height with the next, and the maximum with 0 does the job of "
    "an `if`.",
)
def total_climb(heights):
    """Return the total of all the rises."""
    return tf.reduce_sum(tf.maximum(heights[1:] - heights[:-1], 0))


@total_climb.mistake(
    "That is the last height minus the first, so each way down cancels a climb. It should count "
    "as 0."
)
def _(heights):
    return tf.reduce_sum(heights[1:] - heights[:-1])


@total_climb.mistake("That counts the ways down as climbs too. They should count as 0.")
def _(heights):
    return tf.reduce_sum(abs(heights[1:] - heights[:-1]))


@total_climb.mistake(
    "That is the total way **down**. A rise is the later height minus the earlier."
)
def _(heights):
    return tf.reduce_sum(tf.maximum(heights[:-1] - heights[1:], 0))


@total_climb.mistake("That is how many rises there are. Add up their metres.")
def _(heights):
    return tf.reduce_sum(as_ones(heights[1:] > heights[:-1]))


@total_climb.mistake(
    "That adds up the heights that she reaches. Add how far she **rises** to reach each one."
)
def _(heights):
    return tf.reduce_sum(tf.where(heights[1:] > heights[:-1], heights[1:], 0))


def mirrored_walks(rng):
    """Walks that are mirrored, and in about half of them one height is then changed."""
    count, length = rng.length(), rng.length(large=14) + spare(rng)
    walks = rng.numbers((count, length), -5, 15)
    walks = np.where(np.arange(length) < length / 2, walks, walks[:, ::-1])
    for walk in walks:
        if rng.random() < 0.5:
            at = rng.integers(length)
            walk[at] = rng.choice([walk[at] + 1, -walk[at], walk[at] - 1])
    return {"walks": walks}


@exercise(
    given=mirrored_walks,
    method=by_ops(),
    match="any dtype",
    title="There and back",
    prompt="Each row of `walks` is one walk. Which of them have the same heights backwards as "
    "forwards?\n\n`[[1, 5, 1], [1, 5, 2]]` gives `[True, False]`.",
    hints=[
        "A slice with a step of -1 reverses an axis. Which axis?",
        "Compare, and then ask whether **all** of a row is true.",
    ],
    why="The comparison gives a yes or no for each signpost, and `reduce_all` merges a walk's.",
)
def same_both_ways(walks):
    """Return True or False for each walk."""
    return tf.reduce_all(walks == walks[:, ::-1], axis=1)


@same_both_ways.mistake(
    "That compares each walk with another, as when the **rows** are reversed. Reverse axis 1."
)
def _(walks):
    return tf.reduce_all(walks == walks[::-1], axis=1)


@same_both_ways.mistake("That is true if **any** signpost matches. All of them must.")
def _(walks):
    return tf.reduce_any(walks == walks[:, ::-1], axis=1)


@same_both_ways.mistake("That is an answer for each signpost. Merge them into one for each walk.")
def _(walks):
    return walks == walks[:, ::-1]


@same_both_ways.mistake("That compares only the two ends. The heights between must match too.")
def _(walks):
    return walks[:, 0] == walks[:, -1]


@same_both_ways.mistake(
    "That is true for every walk. If you add up the differences, those at one end cancel those at "
    "the other. Ask whether **all** the heights match."
)
def _(walks):
    return tf.reduce_sum(walks - walks[:, ::-1], axis=1) == 0


@exercise(
    given=lambda rng: {"readings": rng.numbers(rng.length(least=3), -6, 18, step=1.5)},
    assumes=[assume.that(lambda readings: len(readings) >= 3, "There are at least 3 readings.")],
    method=without("convolution or pooling", "Conv*", "Depthwise*", "AvgPool*"),
    match="any dtype",
    title="A shaky instrument",
    prompt="`readings` is a float32 vector. Smooth it: take the mean of every three "
    "neighbouring readings.\n\n`[3, 6, 0, 9, 3]` gives `[3, 5, 4]`.",
    hints=[
        "The result is two shorter than `readings`. So is each slice that you need.",
        "One slice leaves out the last two, one the first two, and one a reading at each end.",
    ],
    why="The three slices are the first, second and third readings of every group.",
)
def smoothed(readings):
    """Return the means."""
    return (readings[:-2] + readings[1:-1] + readings[2:]) / 3


@smoothed.mistake("Those are the sums of three. Divide, to get their means.")
def _(readings):
    return readings[:-2] + readings[1:-1] + readings[2:]


@smoothed.mistake("Only the third reading of each group is divided by 3. Check your brackets.")
def _(readings):
    return readings[:-2] + readings[1:-1] + readings[2:] / 3


@smoothed.mistake("That is the mean of the two outer readings. The middle one counts too.")
def _(readings):
    return (readings[:-2] + readings[2:]) / 2


@exercise(
    given=one_walk(least=2),
    assumes=[assume.that(lambda heights: len(heights) >= 2, "There are at least 2 heights.")],
    method=by_ops(),
    match="values",
    title="Peaks",
    prompt="A peak is higher than the signposts on **both** sides of it. So the two ends are not "
    "peaks, and nor is a flat top. How many are there?\n\n`[1, 4, 2, 5, 5, 3, 6, 0]` gives `2`.",
    hints=[
        "Use the three slices of the last puzzle, and compare the middle one with each other one.",
        "Join the two comparisons with `&`. To count, cast to `tf.int32` and add up.",
    ],
    why="`&` keeps the places that pass both tests. Cast to numbers, each of them counts 1.",
)
def count_peaks(heights):
    """Return the number of peaks."""
    here = heights[1:-1]
    is_peak = (here > heights[:-2]) & (here > heights[2:])
    return tf.reduce_sum(tf.cast(is_peak, tf.int32))


@count_peaks.mistake("That counts flat places too. A peak is **higher** than both neighbours.")
def _(heights):
    return tf.reduce_sum(as_ones((heights[1:-1] >= heights[:-2]) & (heights[1:-1] >= heights[2:])))


@count_peaks.mistake("That counts the dips, which are lower than both neighbours.")
def _(heights):
    return tf.reduce_sum(as_ones((heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:])))


@count_peaks.mistake("That counts places that are higher than **either** neighbour. It takes both.")
def _(heights):
    return tf.reduce_sum(as_ones((heights[1:-1] > heights[:-2]) | (heights[1:-1] > heights[2:])))


@count_peaks.mistake("That marks the peaks. Now count them.")
def _(heights):
    return (heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:])


@count_peaks.mistake(
    "That counts a rise that is followed by a flat part. After a peak, the walk must go **down**."
)
def _(heights):
    return tf.reduce_sum(as_ones((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])))


@count_peaks.mistake(
    "This happens when two comparisons are chained, or joined by `and`, or have no brackets. Put "
    "each in brackets, and join them with `&`."
)
def _(heights):
    return tf.reduce_sum(tf.cast(heights[:-2] < heights[1:-1] > heights[2:], tf.int32))


@count_peaks.mistake(
    "That also counts the ends of a flat part. At a peak, the walk goes **up** and then straight "
    "**down**."
)
def _(heights):
    way = tf.sign(heights[1:] - heights[:-1])
    return tf.reduce_sum(as_ones(way[1:] < way[:-1]))


@count_peaks.mistake(
    "That counts a fall that follows a flat part. Before a peak, the walk must go **up**."
)
def _(heights):
    here = heights[1:-1]
    return tf.reduce_sum(as_ones((here >= heights[:-2]) & (here > heights[2:])))


# The forest


@exercise(
    given=several_walks,
    method=by_ops(),
    match="any dtype",
    title="Above the start",
    prompt="Each row of `walks` is one walk. Measure its heights from its own first signpost.\n\n"
    "`[[3, 9, 4], [5, 1, 5]]` gives `[[0, 6, 1], [0, -4, 0]]`.",
    hints=[
        "You need the starts as a **column**, of shape (walks, 1).",
        "An index removes its axis, but a slice keeps it.",
    ],
    why="`:1` keeps an axis of length 1, which is stretched along each walk.",
)
def above_the_start(walks):
    """Return a tensor of the same shape."""
    return walks - walks[:, :1]


@above_the_start.mistake(
    "This happens when the starts are a plain vector, which lines up with the **signposts**. Make "
    "them a column."
)
def _(walks):
    return walks - walks[:, 0]


@above_the_start.mistake("That subtracts the first **walk**. Subtract each walk's first height.")
def _(walks):
    return walks - walks[0]


@above_the_start.mistake("That measures every walk from the start of walk 0. Use each one's own.")
def _(walks):
    return walks - walks[0, 0]


@above_the_start.mistake("That measures from each walk's **lowest** point. Measure from its first.")
def _(walks):
    return walks - tf.reduce_min(walks, axis=1, keepdims=True)


FROM_NOTHING = [method.made_by_tensorflow(NO_LOOP), method.no_loop(NO_LOOP)]


@exercise(
    given=lambda rng: {
        "rows": rng.length(least=2, large=12) + 1,
        "columns": rng.length(large=12) + spare(rng),
        "square": rng.pick([2, 1, 2, 3, 1, 4]),
    },
    assumes=[assume.positive("rows", "columns", "square", say="")],
    method=FROM_NOTHING,
    match="any dtype",
    title="The picnic cloth",
    prompt="Weave a cloth of 0s and 1s like a chessboard, with 0 at the top left. Each square of "
    "the pattern is `square` cells wide and tall, and may be cut short at the edge. All three "
    "arguments are Python numbers.\n\n"
    "3 rows, 5 columns and a square of 2 give `[[0, 0, 1, 1, 0], [0, 0, 1, 1, 0], "
    "[1, 1, 0, 0, 1]]`.",
    hints=[
        "Begin with squares of 1. What do `row + column` have in common on all the 1s?",
        "`% 2` tells odd from even. `// square` says which square a position is in.",
    ],
    why="One move to the next square, across or down, adds 1 to the sum, and so swaps odd "
    "and even.",
)
def picnic_cloth(rows, columns, square):
    """Return a tensor of shape (rows, columns)."""
    row, column = tf.range(rows)[:, None], tf.range(columns)
    return (row // square + column // square) % 2


@picnic_cloth.mistake("Every square is one cell wide. They should be `square` cells wide.")
def _(rows, columns, square):
    return (tf.range(rows)[:, None] + tf.range(columns)) % 2


@picnic_cloth.mistake(
    "That makes sloping stripes. Find the square for the row and for the column **separately**, "
    "and then add."
)
def _(rows, columns, square):
    return (tf.range(rows)[:, None] + tf.range(columns)) // square % 2


@picnic_cloth.mistake("The cloth is on its side. The row numbers must run **down**, as a column.")
def _(rows, columns, square):
    return (tf.range(rows) // square + tf.range(columns)[:, None] // square) % 2


@picnic_cloth.mistake("The pattern is right, but the colours are swapped. The top left is 0.")
def _(rows, columns, square):
    return 1 - (tf.range(rows)[:, None] // square + tf.range(columns) // square) % 2


@picnic_cloth.mistake(
    "Only the column's part is turned into 0 or 1. Python works out `%` before `+`, so put the "
    "sum in brackets."
)
def _(rows, columns, square):
    return tf.range(rows)[:, None] // square + tf.range(columns) // square % 2


@picnic_cloth.mistake(
    "The numbers go past 1, because each part is turned into 0 or 1 before they are added. Add "
    "first."
)
def _(rows, columns, square):
    return tf.range(rows)[:, None] // square % 2 + tf.range(columns) // square % 2


def a_map(rng):
    rows, columns = rng.length(large=12), rng.length(large=12)
    return {"rows": rows, "columns": columns, "camp": rng.integers([rows, columns])}


@exercise(
    given=a_map,
    assumes=[
        assume.that(
            lambda rows, columns, camp: tuple(camp) in np.ndindex(max(rows, 0), max(columns, 0)),
            "The camp is on the map.",
        )
    ],
    method=FROM_NOTHING,
    match="any dtype",
    title="How far from camp?",
    prompt="A map has `rows` by `columns` cells. `camp` is a vector that holds the camp's row and "
    "column. A move goes one cell up, down, left or right. How many moves is each cell from the "
    "camp?\n\n2 rows, 3 columns and a camp at `[0, 1]` give `[[1, 0, 1], [2, 1, 2]]`.",
    hints=[
        "The moves up or down depend only on the row, and the others only on the column.",
        "Each of the two is the `abs` of a difference. Add a column of one to a row of the other.",
    ],
    why="The two distances are worked out once for each row and column. Only the `+` fills "
    "the map.",
)
def moves_from_camp(rows, columns, camp):
    """Return a tensor of shape (rows, columns)."""
    row, column = tf.range(rows)[:, None], tf.range(columns)
    return abs(row - camp[0]) + abs(column - camp[1])


@moves_from_camp.mistake("Moves up or to the left count as negative. A distance never does.")
def _(rows, columns, camp):
    return tf.range(rows)[:, None] - camp[0] + tf.range(columns) - camp[1]


@moves_from_camp.mistake(
    "A move up cancels a move to the right. Take the size of each difference **before** you add."
)
def _(rows, columns, camp):
    return abs(tf.range(rows)[:, None] - camp[0] + tf.range(columns) - camp[1])


@moves_from_camp.mistake("The camp's row and column are swapped. `camp[0]` is the row.")
def _(rows, columns, camp):
    return abs(tf.range(rows)[:, None] - camp[1]) + abs(tf.range(columns) - camp[0])


def two_lists(rng):
    apart = rng.pick([1, 1, 1, 1, 1001])
    return {name: rng.numbers(rng.length(), 0, 7) * apart for name in ("needed", "packed")}


def a_full_bag(rng):
    things = rng.permutation(60)
    return {"needed": things[[0, 59, 1]], "packed": things[1:]}


@exercise(
    given=[two_lists, a_full_bag],
    assumes=[assume.not_negative("needed", "packed", say="")],
    method=by_ops(),
    match="any dtype",
    title="Is it in the bag?",
    prompt="Each kind of equipment has a number. For each item in `needed`, is it somewhere in "
    "`packed`? Either vector may have repeats.\n\n"
    "`needed` of `[4, 1, 7]` and `packed` of `[7, 2, 4, 4]` give `[True, False, True]`.",
    hints=[
        "Compare every needed item with every packed one.",
        "If each row is one needed item, ask whether **any** of the row is true.",
    ],
    why="The table has a row for each needed item, and merging a row searches the whole bag.",
)
def in_the_bag(needed, packed):
    """Return True or False for each needed item."""
    return tf.reduce_any(needed[:, None] == packed, axis=1)


@in_the_bag.mistake("That says which **packed** items are needed. The other axis should remain.")
def _(needed, packed):
    return tf.reduce_any(needed[:, None] == packed, axis=0)


@in_the_bag.mistake("That is true only if the whole bag is that item. One match is enough.")
def _(needed, packed):
    return tf.reduce_all(needed[:, None] == packed, axis=1)


@in_the_bag.mistake("That counts the matches, so an item packed twice gives 2. Say only yes or no.")
def _(needed, packed):
    return tf.reduce_sum(as_ones(needed[:, None] == packed), axis=1)


@in_the_bag.mistake("That is the whole table of pairs. Merge each row into one answer.")
def _(needed, packed):
    return needed[:, None] == packed


@in_the_bag.mistake(
    "With a full bag, a missing item is found. A product of many numbers is too large for int32, "
    "and can come out as 0. Compare the items instead."
)
def _(needed, packed):
    return tf.reduce_prod(needed[:, None] - packed, axis=1) == 0


def a_season(rng):
    huts, days = rng.length(), rng.length() + spare(rng)
    opens, closes = np.sort(rng.numbers((2, huts), 0, days + 1), axis=0)
    return {"opens": opens, "closes": closes, "days": days}


@exercise(
    given=a_season,
    assumes=[
        assume.that(lambda opens, closes: all(opens <= closes), "No hut closes before it opens."),
        assume.not_negative("opens", say=""),
        assume.positive("days", say=""),
    ],
    method=by_ops(),
    match="any dtype",
    title="A bed for the night",
    prompt="Hut `h` is open from day `opens[h]` to day `closes[h]`, **both included**. How many "
    "huts are open on each day, from 0 to `days - 1`? `days` is a Python number.\n\n"
    "`opens` of `[0, 1]`, `closes` of `[1, 3]` and 5 days give `[1, 2, 1, 1, 0]`.",
    hints=[
        "Make a column of the days, and a table of every day against every hut.",
        "A hut is open if two comparisons hold. Join them with `&`, and count along each row.",
    ],
    why="One column of days is compared with two rows, and the huts' axis is summed away.",
)
def huts_open(opens, closes, days):
    """Return a count for each day."""
    day = tf.range(days)[:, None]
    is_open = (opens <= day) & (day <= closes)
    return tf.reduce_sum(tf.cast(is_open, tf.int32), axis=1)


@huts_open.mistake("That leaves out each hut's last day. It is still open on `closes[h]`.")
def _(opens, closes, days):
    day = tf.range(days)[:, None]
    return tf.reduce_sum(as_ones((opens <= day) & (day < closes)), axis=1)


@huts_open.mistake("That leaves out each hut's first and last days. Both are included.")
def _(opens, closes, days):
    day = tf.range(days)[:, None]
    return tf.reduce_sum(as_ones((opens < day) & (day < closes)), axis=1)


@huts_open.mistake("That counts the days for each hut. Count the huts for each day.")
def _(opens, closes, days):
    day = tf.range(days)[:, None]
    return tf.reduce_sum(as_ones((opens <= day) & (day <= closes)), axis=0)


@huts_open.mistake(
    "This happens when two comparisons are chained, or joined by `and`, or have no brackets. Put "
    "each in brackets, and join them with `&`."
)
def _(opens, closes, days):
    day = tf.range(days)[:, None]
    return tf.reduce_sum(tf.cast(opens <= day <= closes, tf.int32), axis=1)


@huts_open.mistake("Python works out `&` before `<=`. Put each of the two comparisons in brackets.")
def _(opens, closes, days):
    day = tf.range(days)[:, None]
    return tf.reduce_sum(tf.cast(opens <= day & day <= closes, tf.int32), axis=1)


# The rocks


def some_thermometers(rng):
    shape = rng.shape(2)
    worked = rng.random(shape) < 0.55
    worked[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] = True
    return {"readings": rng.numbers(shape, -6, 12, step=0.5), "worked": worked}


@exercise(
    given=some_thermometers,
    assumes=[
        assume.that(lambda worked: worked.any(axis=1).all(), "Each day has a good reading."),
        assume.that(lambda readings: np.isfinite(readings).all(), "No reading is `nan` or `inf`."),
    ],
    method=by_ops(),
    match="any dtype",
    title="A frozen thermometer",
    prompt="Each row of `readings` holds one day's temperatures, as float32. `worked` has the same "
    "shape, and is `False` where the reading is wrong. Find each day's mean of the good "
    "readings.\n\n`[[2, 9, 4]]` with `[[True, False, True]]` gives `[3]`.",
    hints=[
        "A filler of 0 is safe for a sum, but not for a mean. So work out the mean in two parts.",
        "Divide each row's sum of good readings by how many good ones it has.",
    ],
    why="As 1s and 0s, the mask both removes the bad readings and counts what is left.",
)
def mean_of_the_good(readings, worked):
    """Return one mean for each day."""
    good = tf.cast(worked, tf.float32)
    return tf.reduce_sum(readings * good, axis=1) / tf.reduce_sum(good, axis=1)


@mean_of_the_good.mistake(
    "That counts each bad reading as 0 degrees. Divide by the number of **good** ones."
)
def _(readings, worked):
    return tf.reduce_mean(tf.where(worked, readings, 0), axis=1)


@mean_of_the_good.mistake("That is one mean for all the days together. Give each its own.")
def _(readings, worked):
    return tf.reduce_mean(readings[worked])


@mean_of_the_good.mistake("That divides by the good readings of **all** days. Count for each day.")
def _(readings, worked):
    good = tf.cast(worked, tf.float32)
    return tf.reduce_sum(readings * good, axis=1) / tf.reduce_sum(good)


@mean_of_the_good.mistake(
    "A good reading of 0 degrees is not counted. Count with `worked`, not with the readings."
)
def _(readings, worked):
    good = tf.where(worked, readings, 0)
    return tf.reduce_sum(good, axis=1) / tf.reduce_sum(tf.cast(good != 0, tf.float32), axis=1)


def some_routes(rng):
    walkers, routes = rng.shape(2)
    return {
        "times": rng.numbers((walkers, routes), 1, 30) * rng.pick([1, 1, 1, 50]),
        "route": rng.numbers(walkers, 0, routes - 1),
    }


@exercise(
    given=some_routes,
    assumes=[
        assume.positive("times", say=""),
        assume.that(lambda times, route: all((route >= 0) & (route < times.shape[1]))),
    ],
    method=without(
        "lookup, such as `gather` or `x[mask]`", "*Gather*", "TakeAlongAxis", "BooleanMask"
    ),
    match="any dtype",
    title="Each to their own route",
    prompt="`times[w, r]` is how long walker `w` would take on route `r`. Walker `w` chooses route "
    "`route[w]`. How long does each of them take?\n\n"
    "`[[5, 8, 6], [7, 4, 9]]` with routes `[2, 0]` gives `[6, 7]`.",
    hints=[
        "Make a mask of the same shape as `times`, with one `True` in each row.",
        "Compare the route numbers, a `tf.range`, with a column of the choices. Then sum.",
    ],
    why="A sum of one value and some zeros is that value. A cross-entropy picks out the right "
    "class in just this way.",
)
def chosen_times(times, route):
    """Return one time for each walker."""
    is_chosen = tf.range(times.shape[1]) == route[:, None]
    return tf.reduce_sum(tf.where(is_chosen, times, 0), axis=1)


@chosen_times.mistake("The right times are there, among zeros. Merge each row into one number.")
def _(times, route):
    return tf.where(tf.range(times.shape[1]) == route[:, None], times, 0)


@chosen_times.mistake("That is a total for each route. Keep the walkers' axis instead.")
def _(times, route):
    return tf.reduce_sum(tf.where(tf.range(times.shape[1]) == route[:, None], times, 0), axis=0)


@chosen_times.mistake(
    "This happens when the choices are a plain vector, which lines up with the **routes**. Make "
    "them a column."
)
def _(times, route):
    return tf.reduce_sum(tf.where(tf.range(times.shape[1]) == route, times, 0), axis=1)


@chosen_times.mistake(
    "No time comes out above 99, as when a filler of 99 wins. A time can be longer than that."
)
def _(times, route):
    return tf.reduce_min(tf.where(tf.range(times.shape[1]) == route[:, None], times, 99), axis=1)


@chosen_times.mistake(
    "This happens when there is a route number for each **walker**. The routes are counted by "
    "`shape[1]`."
)
def _(times, route):
    return tf.reduce_sum(tf.where(tf.range(len(times)) == route[:, None], times, 0), axis=1)


@exercise(
    given=[several_walks, long_climbs],
    method=by_ops(),
    match="any dtype",
    title="Only the way up",
    prompt="Each row of `walks` is one walk. Keep its heights up to and including its highest "
    "point, and put 0 after that. If it reaches that height twice, the first time counts.\n\n"
    "`[[3, 9, 4, 9], [1, 2, 5, 4]]` gives `[[3, 9, 0, 0], [1, 2, 5, 0]]`.",
    hints=[
        "`tf.argmax` finds each summit, and takes the first of a tie. Compare the "
        "positions with it.",
        "`tf.argmax` gives int64 and `tf.range` gives int32. Cast one, or pass "
        "`output_type=tf.int32`.",
    ],
    why="A row of positions against a column of summits makes a mask that ends in a different "
    "place in each row.",
)
def up_to_the_summit(walks):
    """Return a tensor of the same shape."""
    summit = tf.argmax(walks, axis=1, output_type=tf.int32)
    return tf.where(tf.range(walks.shape[1]) <= summit[:, None], walks, 0)


@up_to_the_summit.mistake("The summit itself has become 0. It should be kept.")
def _(walks):
    return tf.where(tf.range(walks.shape[1]) < tf.argmax(walks, 1, tf.int32)[:, None], walks, 0)


@up_to_the_summit.mistake("That keeps the way **down**. Keep the positions before the summit.")
def _(walks):
    return tf.where(tf.range(walks.shape[1]) >= tf.argmax(walks, 1, tf.int32)[:, None], walks, 0)


@up_to_the_summit.mistake(
    "This happens when int32 positions meet the int64 from `tf.argmax`. Cast one of them."
)
def _(walks):
    return tf.where(tf.range(walks.shape[1]) <= tf.argmax(walks, axis=1)[:, None], walks, 0)


@up_to_the_summit.mistake(
    "When a walk reaches its greatest height twice, that goes on to the last time. Stop at the "
    "first."
)
def _(walks):
    summit = walks.shape[1] - 1 - tf.argmax(walks[:, ::-1], 1, tf.int32)
    return tf.where(tf.range(walks.shape[1]) <= summit[:, None], walks, 0)


@up_to_the_summit.mistake(
    "That stops at the point furthest from sea level, even if it is below the sea. Stop at the "
    "highest."
)
def _(walks):
    summit = tf.argmax(abs(walks), 1, tf.int32)
    return tf.where(tf.range(walks.shape[1]) <= summit[:, None], walks, 0)


def walks_and_snow(rng):
    walks = several_walks(rng)["walks"]
    line = rng.choice(np.sort(walks, axis=None)[walks.size // 4 :])  # so a walk is exactly on it
    return {"walks": walks, "snow_line": int(line) + rng.pick([0, 0, 0, -1, 0, 1])}


@exercise(
    given=[walks_and_snow, lambda rng: long_climbs(rng) | {"snow_line": 12}],
    method=by_ops(),
    match="any dtype",
    title="The first snow",
    prompt="Each row of `walks` is one walk. At which position is it first **above** `snow_line`, "
    "a Python `int`? For a walk that never is, give the number of signposts.\n\n"
    "`[[3, 9, 4, 8], [1, 2, 5, 4]]` with a snow line of 5 gives `[1, 4]`.",
    hints=[
        "The first position is the **smallest** position that is in the snow.",
        "Mask the positions, not the heights. Which filler also gives the answer for no snow?",
    ],
    why="The filler is larger than every position, so it wins only in a row with no snow. There it "
    "is just the answer that we want.",
)
def first_in_snow(walks, snow_line):
    """Return one position for each walk."""
    n = walks.shape[1]
    return tf.reduce_min(tf.where(walks > snow_line, tf.range(n), n), axis=1)


@first_in_snow.mistake(
    "A walk with no snow gets 0, as if it began in snow. It should get the number of signposts."
)
def _(walks, snow_line):
    return tf.argmax(as_ones(walks > snow_line), axis=1)


@first_in_snow.mistake("That counts a height exactly on the snow line. It must be **above** it.")
def _(walks, snow_line):
    n = walks.shape[1]
    return tf.reduce_min(tf.where(walks >= snow_line, tf.range(n), n), axis=1)


@first_in_snow.mistake(
    "That counts all the signposts with no snow, even those after the walk has come down again."
)
def _(walks, snow_line):
    return tf.reduce_sum(as_ones(walks <= snow_line), axis=1)


@first_in_snow.mistake(
    "A walk with no snow gets the number of **walks**. The signposts are counted by `shape[1]`."
)
def _(walks, snow_line):
    first = tf.argmax(as_ones(walks > snow_line), 1, tf.int32)
    return tf.where(tf.reduce_any(walks > snow_line, axis=1), first, len(walks))


@first_in_snow.mistake(
    "A walk that begins in snow is taken for one with no snow. Position 0 is a real answer."
)
def _(walks, snow_line):
    first = tf.argmax(as_ones(walks > snow_line), axis=1)
    return tf.where(first == 0, walks.shape[1], first)


def some_teams(rng):
    teams, others = rng.length(large=10), rng.length() + spare(rng) - 1
    team = rng.permutation([*range(teams), *rng.integers(teams, size=others)])
    return {"heights": heights_of(rng, len(team)), "team": team, "teams": teams}


@exercise(
    given=some_teams,
    assumes=[
        assume.that(lambda team, teams: set(team) == set(range(teams)), "No team is empty."),
    ],
    method=without("`segment` or `scatter` op", "*Segment*", "*Scatter*"),
    match="any dtype",
    title="Team records",
    prompt="Walker `w` reached `heights[w]`, and belongs to team `team[w]`. The teams are numbered "
    "from 0 to `teams - 1`, and `teams` is a Python number. What is each team's greatest "
    "height?\n\n`[5, -2, 8, -4]` in the teams `[0, 1, 0, 1]` gives `[8, -2]`.",
    hints=[
        "Spread: a row for each team, and a column for each walker. Mask the other teams' walkers.",
        "The filler must not beat any real height. The lowest of all the heights never does.",
    ],
    why="Each row sees only its own team. A filler taken from the data is safe for any heights.",
)
def best_of_each_team(heights, team, teams):
    """Return one height for each team."""
    belongs = team == tf.range(teams)[:, None]
    masked = tf.where(belongs, heights, tf.reduce_min(heights))
    return tf.reduce_max(masked, axis=1)


@best_of_each_team.mistake(
    "A team that stayed below sea level gets 0, as when a filler of 0 wins. Use a lower one."
)
def _(heights, team, teams):
    return tf.reduce_max(tf.where(team == tf.range(teams)[:, None], heights, 0), axis=1)


@best_of_each_team.mistake("That is each team's total. Find its **greatest** height.")
def _(heights, team, teams):
    return tf.reduce_sum(tf.where(team == tf.range(teams)[:, None], heights, 0), axis=1)


@best_of_each_team.mistake("That is a number for each walker. Keep the teams' axis instead.")
def _(heights, team, teams):
    belongs = team == tf.range(teams)[:, None]
    return tf.reduce_max(tf.where(belongs, heights, tf.reduce_min(heights)), axis=0)


@best_of_each_team.mistake(
    "A team far below sea level gets -99, as when that filler wins. A height can be as low as -500."
)
def _(heights, team, teams):
    return tf.reduce_max(tf.where(team == tf.range(teams)[:, None], heights, -99), axis=1)


# The ridge


@exercise(
    given=one_walk(),
    method=by_ops(),
    match="any dtype",
    points=2,
    title="The highest so far",
    prompt="At each signpost, what is the greatest height that the walker has reached, here or "
    "earlier?\n\n`[-2, 4, 1, 6, 5]` gives `[-2, 4, 4, 6, 6]`.",
    hints=[
        "Give each signpost a row, which holds all the heights. Mask the later ones.",
        "Use the mask from the guess, with `<=`. The filler must be safe for negative heights.",
    ],
    why="Row `i` keeps the heights up to `i`. The first height is in every row anyway, so it is a "
    "safe filler.",
)
def highest_so_far(heights):
    """Return a vector of the same length."""
    at = tf.range(len(heights))
    masked = tf.where(at <= at[:, None], heights, heights[0])
    return tf.reduce_max(masked, axis=1)


def up_to_here(vector):
    at = tf.range(len(vector))
    return at <= at[:, None]


@highest_so_far.mistake(
    "Below sea level that gives 0, as when a filler of 0 wins. Use one that no height is below."
)
def _(heights):
    return tf.reduce_max(tf.where(up_to_here(heights), heights, 0), axis=1)


@highest_so_far.mistake("That is the highest point still to **come**. Turn the mask round.")
def _(heights):
    return tf.reduce_max(tf.where(tf.transpose(up_to_here(heights)), heights, heights[-1]), axis=1)


@highest_so_far.mistake("That looks back by only one signpost. The record may be much older.")
def _(heights):
    return tf.maximum(heights, tf.concat([heights[:1], heights[:-1]], axis=0))


@highest_so_far.mistake(
    "Far below sea level that gives -99, as when that filler wins. A height can be as low as -500."
)
def _(heights):
    return tf.reduce_max(tf.where(up_to_here(heights), heights, -99), axis=1)


@exercise(
    given=lambda rng: {
        "seen": rng.numbers(rng.length() + spare(rng), 0, 6) * rng.pick([1, 1, 3, 1, 1001])
    },
    assumes=[assume.not_negative("seen", say="")],
    method=without("`unique`, `bincount` or `segment` op", "Unique*", "*Bincount*", "*Segment*"),
    match="values",
    points=2,
    title="The bird list",
    prompt="Each kind of bird has a number, and `seen` lists every bird that the club saw. "
    "How many "
    "different kinds is that?\n\n`[7, 3, 7, 7, 0]` gives `3`.",
    hints=[
        "Count each kind only the first time that it is seen.",
        "A bird is a repeat if it equals **any** bird that is **earlier**. Count the others.",
    ],
    why="Each kind has exactly one first sighting, which is a row with no earlier match.",
)
def kinds_of_bird(seen):
    """Return the number of different values."""
    at = tf.range(len(seen))
    matches = (seen == seen[:, None]) & (at < at[:, None])
    is_new = ~tf.reduce_any(matches, axis=1)
    return tf.reduce_sum(tf.cast(is_new, tf.int32))


@kinds_of_bird.mistake("That counts the kinds that were seen only **once**. The others count too.")
def _(seen):
    return tf.reduce_sum(as_ones(tf.reduce_sum(as_ones(seen == seen[:, None]), axis=1) == 1))


@kinds_of_bird.mistake("That counts the repeats. Count the birds that are **not** repeats.")
def _(seen):
    return len(seen) - len(tf.unique(seen)[0])


@kinds_of_bird.mistake(
    "That counts the changes from one bird to the next, so a kind that comes back counts again."
)
def _(seen):
    return 1 + tf.reduce_sum(as_ones(seen[1:] != seen[:-1]))


@kinds_of_bird.mistake(
    "That misses the kinds with large numbers. Compare the birds with each other, and any number "
    "will work."
)
def _(seen):
    return tf.reduce_sum(as_ones(tf.reduce_any(tf.range(100)[:, None] == seen, axis=1)))


@exercise(
    given=lambda rng: {
        "kilos": rng.numbers(2 * rng.length(large=20) - 1, 1, 25) * rng.pick([1, 1, 1, 1, 7])
    },
    assumes=[
        assume.that(lambda kilos: len(kilos) % 2 == 1, "There is an odd number of bags."),
        assume.positive("kilos", say=""),
    ],
    method=without("sorting or `top_k`", "*Sort*", "TopK*", "NthElement"),
    match="values",
    points=2,
    title="The middle bag",
    prompt="If the bags were lined up by weight, what would the middle one weigh? This is the "
    "**median**. Some bags may weigh the same.\n\n`[9, 4, 12, 4, 7]` gives `7`.",
    hints=[
        "For each bag, count the bags that weigh the same or less.",
        "For the median, that count is more than half of all the bags. It is the lightest bag of "
        "which this is true.",
    ],
    why="A count does the job of a place in the line. With ties, no count need be exactly the "
    "middle, so we take the lightest bag that gets past it.",
)
def middle_weight(kilos):
    """Return the median."""
    places = tf.reduce_sum(tf.cast(kilos <= kilos[:, None], tf.int32), axis=1)
    masked = tf.where(places > len(kilos) // 2, kilos, tf.reduce_max(kilos))
    return tf.reduce_min(masked)


@middle_weight.mistake("That is the bag in the middle of the list, which is not in weight order.")
def _(kilos):
    return kilos[len(kilos) // 2]


@middle_weight.mistake("That is the mean. The median is the weight of the middle bag.")
def _(kilos):
    return tf.reduce_mean(kilos)


@middle_weight.mistake(
    "That works when all the weights differ. With ties, there may be no bag that has **exactly** "
    "half of the others below it, or there may be several."
)
def _(kilos):
    lighter = tf.reduce_sum(as_ones(kilos < kilos[:, None]), axis=1)
    return tf.reduce_sum(tf.where(lighter == len(kilos) // 2, kilos, 0))


@middle_weight.mistake(
    "With ties, there may be no bag that has **exactly** half of the others below it. Then that "
    "finds no bag, and gives 0."
)
def _(kilos):
    lighter = tf.reduce_sum(as_ones(kilos < kilos[:, None]), axis=1)
    return tf.reduce_max(tf.where(lighter == len(kilos) // 2, kilos, 0))


# The summit


def some_weather(rng):
    days = rng.length() + 2 * spare(rng)
    is_wet = rng.random(days) < rng.pick([0.4, 0.5, 0.3, 0.0, 0.4, 1.0, 0.25])
    return {"rain": is_wet * rng.numbers(days, 1, 9)}


def a_long_drought(rng):
    return {"rain": np.repeat([0, 4, 0], [3, 2, rng.integers(110, 130)])}


@exercise(
    given=[some_weather, a_long_drought],
    assumes=[assume.not_negative("rain", say="")],
    method=by_ops(),
    match="values",
    points=3,
    title="The longest dry spell",
    prompt="`rain` holds each day's rainfall, and a dry day has 0. What is the largest number of "
    "dry days that follow each other?\n\n`[0, 0, 3, 0, 0, 0, 1, 0]` gives `3`.",
    hints=[
        "For each day, find the position of the last wet day so far. That is very like "
        "exercise 26.16.",
        "Today's position minus that one is the length of the dry spell so far. If it has not yet "
        "rained, which filler makes the subtraction right?",
    ],
    why="The filler of -1 is an imaginary wet day just before the first, so a dry start needs no "
    "special case.",
)
def longest_dry_spell(rain):
    """Return the number of days."""
    at = tf.range(len(rain))
    wet_so_far = tf.where((rain > 0) & (at <= at[:, None]), at, -1)
    return tf.reduce_max(at - tf.reduce_max(wet_so_far, axis=1))


@longest_dry_spell.mistake("That counts all the dry days. They must follow each other.")
def _(rain):
    return tf.reduce_sum(as_ones(rain == 0))


@longest_dry_spell.mistake(
    "A dry spell at the very start comes out one day short, as if day 0 had been wet."
)
def _(rain):
    at = tf.range(len(rain))
    return tf.reduce_max(at - tf.reduce_max(tf.where((rain > 0) & up_to_here(rain), at, 0), axis=1))


@longest_dry_spell.mistake("That is the longest **wet** spell. A dry day has 0.")
def _(rain):
    at = tf.range(len(rain))
    dry_so_far = tf.where((rain == 0) & up_to_here(rain), at, -1)
    return tf.reduce_max(at - tf.reduce_max(dry_so_far, axis=1))


@exercise(
    given=one_walk(),
    method=by_ops(),
    match="any dtype",
    points=3,
    title="After the storm",
    prompt="Rain fills each low part of the trail, until the water spills over the lower of its "
    "two sides. At both ends of the trail it flows away. How deep is the water at each "
    "signpost?\n\n`[1, 5, 2, 3, 4, 0]` gives `[0, 0, 2, 1, 0, 0]`.",
    hints=[
        "Stand at one signpost. The water is held by the highest point on your left, and by the "
        "highest on your right. Your own place counts for both.",
        "That is exercise 26.16, once in each direction. The surface is the lower of the "
        "two, and the "
        "depth is measured from the ground.",
    ],
    why="Each row's own height is its filler, so the surface is never below the ground, and no "
    "depth is negative.",
)
def lakes(heights):
    """Return a vector of depths."""
    at, here = tf.range(len(heights)), heights[:, None]
    left = tf.reduce_max(tf.where(at < at[:, None], heights, here), axis=1)
    right = tf.reduce_max(tf.where(at > at[:, None], heights, here), axis=1)
    return tf.minimum(left, right) - heights


def walls(heights, filler):
    masks = up_to_here(heights), tf.transpose(up_to_here(heights))
    return [tf.reduce_max(tf.where(mask, heights, filler), axis=1) for mask in masks]


@lakes.mistake("That is the height of the surface. The depth is measured from the ground.")
def _(heights):
    return tf.minimum(*walls(heights, heights[:, None]))


@lakes.mistake("That fills up to the **higher** side. The water spills over the lower one.")
def _(heights):
    return tf.reduce_max(heights) - heights


@lakes.mistake("That has a wall only on the left. The water can flow away to the right too.")
def _(heights):
    return walls(heights, heights[:, None])[0] - heights


@lakes.mistake(
    "Below sea level, that holds water where no ground does, as when a filler of 0 wins. Use one "
    "that is safe for negative heights."
)
def _(heights):
    return tf.minimum(*walls(heights, 0)) - heights


@lakes.mistake(
    "The walls on the right are in reverse order. If you reverse the heights to find them, reverse "
    "the result too."
)
def _(heights):
    left, right = walls(heights, heights[:, None])
    return tf.minimum(left, right[::-1]) - heights


@lakes.mistake(
    "The wall on the right is never below sea level, as when a filler of 0 wins. Use one that is "
    "safe for negative heights."
)
def _(heights):
    return tf.minimum(walls(heights, -500)[0], walls(heights, 0)[1]) - heights


@lakes.mistake(
    "The wall on the left is never below sea level, as when a filler of 0 wins. Use one that is "
    "safe for negative heights."
)
def _(heights):
    return tf.minimum(walls(heights, 0)[0], walls(heights, -500)[1]) - heights
