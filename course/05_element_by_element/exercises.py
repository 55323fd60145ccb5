import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong

NO_LOOP = "Work on whole tensors in TensorFlow, with no loop."
ALL_AT_ONCE = [method.no_loop(NO_LOOP), method.in_tensorflow(NO_LOOP)]


@predict(
    "value",
    title="Slices to cut",
    hints=[
        "Both vectors have shape `(3,)`, and so has the answer. Write it as a list.",
        "Multiply the first by the first, the second by the second, and the third by the third.",
    ],
    why="Each pair is multiplied on its own: 3 × 4, 1 × 6 and 2 × 8.",
)
def slices_cut():
    """A party orders pizzas in three sizes. What values does the last line give?"""
    pizzas = tf.constant([3, 1, 2])
    slices_each = tf.constant([4, 6, 8])
    return pizzas * slices_each


slices_cut.mistake(
    "That is the total. `*` multiplies the pairs and stops there: it adds nothing up.", answer=34
)
slices_cut.mistake(
    "That is every number times every other. With equal shapes, an element meets only the one "
    "in the same place.",
    answer=[[12, 18, 24], [4, 6, 8], [8, 12, 16]],
)
slices_cut.mistake("Those are the sums. `*` multiplies each pair.", answer=[7, 7, 10])


def some_houses(rng):
    reach = rng.pick([9] * 6 + [900])
    east, north = rng.numbers((2, rng.length()), -reach, reach, step=0.5)
    return {"east": east, "north": north}


@exercise(
    given=some_houses,
    method=ALL_AT_ONCE,
    match="any dtype",
    title="As the drone flies",
    prompt="A drone delivers in a straight line. By Pythagoras, a house 3 km east and 4 km north "
    "of the shop is √(3² + 4²) = 5 km away. West and south are negative.",
    hints=[
        "Write the formula as you would for one house. It will work on all of them at once.",
        "Square each vector, add the two, and give the sum to `tf.sqrt`.",
    ],
    why="Every step is element-wise, so the formula for one house is the formula for all of them.",
)
def drone_flight(east, north):
    """Return the distance to each house, given two float32 vectors."""
    # Each step keeps the shape: one number for each house.
    return tf.sqrt(tf.square(east) + tf.square(north))


@drone_flight.mistake("That is the distance squared. Return its square root.")
def _(east, north):
    return tf.square(east) + tf.square(north)


@drone_flight.mistake(
    "That is the way by road, east and then north. A straight line is one root, of the **sum** of "
    "the two squares."
)
def _(east, north):
    return tf.sqrt(tf.square(east)) + tf.sqrt(tf.square(north))


@drone_flight.mistake("In Python `^` is not a power. Write `east ** 2` or `tf.square(east)`.")
def _(east, north):
    return tf.sqrt((east ^ 2) + (north ^ 2))


@drone_flight.mistake(
    "That is `east + north`, but a drone flies straight. Its distance is the root of the sum of "
    "the two squares."
)
def _(east, north):
    return east + north


@drone_flight.mistake(
    "That is the size of `east + north`. Square each vector **before** you add: (3 + 4)² is not "
    "3² + 4²."
)
def _(east, north):
    return tf.sqrt(tf.square(east + north))


@drone_flight.mistake(
    "That is half the sum of the squares, not its root. Use `tf.sqrt`. (Python reads `** 1/2` as "
    "`** 1`, and then `/ 2`.)"
)
def _(east, north):
    return (east**2 + north**2) / 2


@drone_flight.mistake(
    "Python's `math` functions take one number at a time. `tf.sqrt` takes a whole tensor."
)
def _(east, north):
    import math

    return math.sqrt(east**2 + north**2)


@drone_flight.mistake("That takes one square from the other. Pythagoras **adds** them.")
def _(east, north):
    return tf.sqrt(east**2 - north**2)


@drone_flight.mistake(
    "That doubles each number, where it should be squared. A square takes two stars: `** 2`."
)
def _(east, north):
    return tf.sqrt(east * 2 + north * 2)


@drone_flight.mistake(
    "The root covers only the square of `east`. Add both squares first, and take the root of the "
    "sum."
)
def _(east, north):
    return tf.sqrt(east**2) + north**2


@drone_flight.mistake(
    "The root covers only the square of `north`. Add both squares first, and take the root of the "
    "sum."
)
def _(east, north):
    return east**2 + tf.sqrt(north**2)


@drone_flight.mistake("That multiplies the two squares. Pythagoras **adds** them.")
def _(east, north):
    return tf.sqrt(east**2 * north**2)


def some_bills(rng):
    scale = rng.pick([1] * 6 + [1500])
    limit = rng.number(15, 40) * scale
    bills = rng.numbers(rng.length(), 0, 60 * scale)
    # One bill is on the limit, or just to one side of it.
    bills[rng.integers(len(bills))] = limit + rng.pick([0, -1, 1])
    return {"bills": bills, "limit": limit, "fee": rng.number(0, 6)}


@exercise(
    given=some_bills,
    assumes=[
        assume.that(
            lambda bills: ((bills >= 0) & (bills <= 100_000)).all(), "Bills run from 0 to 100,000."
        )
    ],
    method=ALL_AT_ONCE,
    title="Free delivery",
    hints=[
        "First make a tensor of `True` and `False` that says which bills must pay the fee.",
        "`tf.where` takes that condition, then the bills with the fee, then the bills without.",
    ],
    why="Both possible answers are worked out for every bill, and `tf.where` picks one for each.",
)
def with_delivery(bills, limit, fee):
    """Add `fee` to each bill under `limit`, and leave the rest alone.

    `bills` is an int32 vector. Return another.
    """
    must_pay = bills < limit  # one True or False for each bill
    return tf.where(must_pay, bills + fee, bills)


@with_delivery.mistake("A bill of exactly `limit` is not under it, so its delivery is free.")
def _(bills, limit, fee):
    return tf.where(bills <= limit, bills + fee, bills)


@with_delivery.mistake(
    "The large orders are paying the fee, and the small ones are not. Only bills under `limit` "
    "should pay. If you use `tf.where`, it takes its **second** argument where the condition is "
    "true."
)
def _(bills, limit, fee):
    return tf.where(bills < limit, bills, bills + fee)


@with_delivery.mistake(
    "Python needs one yes or no here, and the comparison holds one for each bill. Use `tf.where`."
)
def _(bills, limit, fee):
    if bills < limit:
        return bills + fee
    return bills


@with_delivery.mistake(
    "The small orders are paying only the fee. They owe the bill **and** the fee."
)
def _(bills, limit, fee):
    return tf.where(bills < limit, fee, bills)


@with_delivery.mistake(
    "`tf.where` needs a third argument: what to take where the condition is false."
)
def _(bills, limit, fee):
    return tf.where(bills < limit, bills + fee)


@with_delivery.mistake(
    "A good idea, but TensorFlow's `True` is not a number until you cast it to `tf.int32`."
)
def _(bills, limit, fee):
    return bills + fee * (bills < limit)


@with_delivery.mistake(
    "The fee goes to the bills **over** the limit. It is those under it that pay."
)
def _(bills, limit, fee):
    return tf.where(bills > limit, bills + fee, bills)


@with_delivery.mistake(
    "Every bill is paying the fee. A bill of `limit` or more should stay as it is."
)
def _(bills, limit, fee):
    return bills + fee


@with_delivery.mistake("Those are the fees alone. Return the whole bills, with the fees included.")
def _(bills, limit, fee):
    return tf.where(bills < limit, fee, 0)


@with_delivery.mistake("The large bills have become 0. They should stay as they are.")
def _(bills, limit, fee):
    return tf.where(bills < limit, bills + fee, 0)


@with_delivery.mistake(
    "A bill just under the limit escapes the fee, when the fee would take it to the limit. What "
    "counts is the bill **before** the fee is added."
)
def _(bills, limit, fee):
    return tf.where(bills + fee < limit, bills + fee, bills)


@with_delivery.mistake("The right bills are picked, but the fee is taken off them. Add it.")
def _(bills, limit, fee):
    return tf.where(bills < limit, bills - fee, bills)


@with_delivery.mistake(
    "A bill that the fee takes past the limit is cut back to the limit. It pays the whole fee."
)
def _(bills, limit, fee):
    return tf.where(bills < limit, tf.minimum(bills + fee, limit), bills)


@with_delivery.mistake(
    "A bill just 1 under the limit escapes the fee. Every bill under `limit` pays."
)
def _(bills, limit, fee):
    return tf.where(bills < limit - 1, bills + fee, bills)


@predict(
    "shape",
    title="Five shops",
    hints=[
        "Write `(3, 1)` under `(5, 1, 4)`, with their right-hand ends level.",
        "The pairs are 5 with nothing, 1 with 3, and 4 with 1. In each pair, the 1 stretches.",
    ],
    why="`(3, 1)` is filled out to `(1, 3, 1)`. Then each 1 stretches: shops × kinds × sizes.",
)
def branches_shape():
    """Each of 5 shops has its own base price for each size. What shape is the sum?"""
    base = tf.ones([5, 1, 4])
    toppings = tf.ones([3, 1])
    return base + toppings


branches_shape.mistake(
    "The larger tensor can stretch too. Its middle axis has length 1, and meets the 3.",
    answer=(5, 1, 4),
)
branches_shape.mistake(
    "The shapes are laid one over the other, not end to end. The result has the higher of the "
    "two ranks.",
    answer=(5, 1, 4, 3, 1),
)
branches_shape.mistake(
    "The axes keep their order. From the right, the 4 meets a 1, and then a 1 meets the 3.",
    answer=(5, 4, 3),
)
branches_shape.mistake(
    "The 1 at the end of `(3, 1)` meets the 4, and it is always the 1 that stretches.",
    answer=(5, 3, 1),
)
branches_shape.mistake(
    "The 5 has nothing under it, which counts as a 1. So it stays in the result.", answer=(3, 4)
)


which_clashes = choice(
    "A week's sales have shape `(7, 3, 4)`: days, kinds, sizes. One of these shapes can **not** be "
    "multiplied with it. Which?",
    wrong("`(4,)`", "That works. The 4 meets the 4, and is used for every day and kind."),
    wrong("`(7, 1, 1)`", "That works. It is one number a day, and both of its 1s stretch."),
    right(
        "`(7, 3)`",
        "It matches from the left, which counts for nothing. From the right, 3 meets 4. One number "
        "for each day and kind needs shape `(7, 3, 1)`.",
    ),
    wrong("`(3, 1)`", "That works. From the right, the 1 stretches to 4 and the 3 meets the 3."),
    title="Find the clash",
    hints=[
        "Start with the last length of each shape. It has to fit the 4.",
        "Only a 4 or a 1 fits a 4.",
    ],
)


def a_menu(rng):
    kinds, sizes = rng.shape(2)
    scale = rng.pick([1] * 6 + [3000])
    return {
        "menu": rng.numbers((kinds, sizes), 7, 30 * scale),
        "money_off": rng.numbers(kinds, 0, 6 * scale),
    }


def a_giveaway(rng):
    """Offers that are larger than some of the prices."""
    return {"menu": rng.integers(1, 9, (3, 4)), "money_off": rng.permutation([2, 5, 9])}


@repair(
    given=[a_menu, a_giveaway],
    assumes=[assume.not_negative("menu", "money_off", say="")],
    method=ALL_AT_ONCE,
    match="any dtype",
    title="Special offers",
    prompt="On a menu with 3 kinds and 3 sizes this runs without complaint, and charges the wrong "
    "prices. On most other menus it crashes. Mend it.",
    hints=[
        "Which axis of `menu` does a vector line up with: the kinds, or the sizes?",
        "`money_off` must become a column, of shape `(kinds, 1)`.",
    ],
    why="As a column, its length lines up with the rows, and its 1 stretches across the sizes.",
)
def special_offers(menu, money_off):
    """Take `money_off[k]` off every price in row `k` of `menu`."""
    # (kinds, sizes) - (kinds, 1)
    return menu - money_off[:, tf.newaxis]


@special_offers.starter
def _(menu, money_off):
    """Take `money_off[k]` off every price in row `k` of `menu`."""
    return menu - money_off


@special_offers.mistake(
    "`tf.transpose` leaves a vector as it is, since it has only one axis. Give it a second with "
    "`tf.newaxis`."
)
def _(menu, money_off):
    return menu - tf.transpose(money_off)


@special_offers.mistake(
    "The offers still run across, so they line up with the sizes. What you subtract must be a "
    "column, such as `money_off[:, tf.newaxis]`."
)
def _(menu, money_off):
    return menu - money_off[tf.newaxis, :]


@special_offers.mistake("`menu` has both its axes already. It is the vector that needs a new one.")
def _(menu, money_off):
    return menu[:, tf.newaxis] - money_off


@special_offers.mistake(
    "The offers reach the right rows, but they put the prices **up**. They should bring them down."
)
def _(menu, money_off):
    return menu + money_off[:, tf.newaxis]


@special_offers.mistake("Every row gets the first offer. Row `k` should get `money_off[k]`.")
def _(menu, money_off):
    return menu - money_off[0]


def some_deliveries(rng):
    promises = rng.numbers(rng.length(), 20, 45, step=5)
    times = promises + rng.numbers(len(promises), -9, rng.pick([15] * 6 + [900]))
    return {"times": times[:, np.newaxis], "promises": promises}


@repair(
    given=some_deliveries,
    assumes=[assume.not_negative("times", "promises", say="")],
    method=ALL_AT_ONCE,
    match="any dtype",
    title="How late, really?",
    prompt="A delivery that came 3 minutes early counts as −3.",
    hints=[
        "The answer is to be a vector, so make both sides vectors before you subtract.",
        "A number in an index removes its axis. Which index takes a column's only column?",
    ],
    why="`times[:, 0]` has shape `(n,)`, like `promises`, so nothing stretches.",
)
def minutes_late(times, promises):
    """`times` has shape (n, 1) and `promises` has shape (n,).

    Return how late each delivery was, with shape (n,).
    """
    # All the rows of column 0: the axis of length 1 goes.
    return times[:, 0] - promises


@minutes_late.starter
def _(times, promises):
    """`times` has shape (n, 1) and `promises` has shape (n,).

    Return how late each delivery was, with shape (n,).
    """
    return times - promises


@minutes_late.mistake(
    "The numbers are right, but they stand in a column, which would cause the same bug for the "
    "next person. Return a vector."
)
def _(times, promises):
    return times - promises[:, tf.newaxis]


@minutes_late.mistake(
    "The first delivery's time is used for all of them. Each needs its own. An index such as `[0]` "
    "takes the first **row**, and you want the column."
)
def _(times, promises):
    return times[0] - promises


@minutes_late.mistake(
    "That still sets every time against every promise, as a column minus a row does. Both should "
    "be vectors, of shape `(n,)`, when you subtract."
)
def _(times, promises):
    return times - promises[tf.newaxis, :]


@minutes_late.mistake("Late and early are the wrong way round. Take the promise from the time.")
def _(times, promises):
    return promises - times[:, 0]


@minutes_late.mistake("An early delivery comes out as late. Keep its minus sign.")
def _(times, promises):
    return tf.abs(times[:, 0] - promises)


@minutes_late.mistake(
    "With just one delivery, both axes have length 1, and both have gone. Remove only axis 1."
)
def _(times, promises):
    return tf.squeeze(times - promises[:, tf.newaxis])


def a_board(rng):
    ovens, slots = rng.shape(2)
    return {"waiting": rng.numbers(ovens, 0, slots), "slots": slots}


BY_COMPARING = "Build it yourself in TensorFlow, by broadcasting, with no loop."


@exercise(
    given=a_board,
    assumes=[
        assume.not_negative("waiting", say=""),
        assume.that(
            lambda waiting, slots: waiting.max() <= slots, "There are always enough lamps."
        ),
    ],
    method=[
        method.no_loop(BY_COMPARING),
        method.in_tensorflow(BY_COMPARING),
        method.never_calls(
            "sequence_mask", say=BY_COMPARING, seen="`tf.sequence_mask` did the work for you."
        ),
    ],
    title="The order board (a puzzle)",
    prompt="A board in the kitchen has a row of lamps for each oven, and lights one for each "
    "waiting order. For `waiting = [3, 0, 1]` and `slots = 4` it shows:\n\n"
    "```text\n[[1, 1, 1, 0],\n [0, 0, 0, 0],\n [1, 0, 0, 0]]\n```",
    hints=[
        "The ovens run down, so `waiting` should be a column. The lamps' numbers, "
        "`tf.range(slots)`, run across.",
        "Lamp 2 is lit when more than 2 orders are waiting. Compare the row with the column, and "
        "cast.",
    ],
    why="Every lamp number is compared with every count. The same line is used to mark the real "
    "words in a batch of sentences of different lengths.",
)
def order_board(waiting, slots):
    """`waiting` is an int32 vector, and `slots` is a Python int.

    Return the board as int32, with shape (len(waiting), slots).
    """
    lamps = tf.range(slots)  # across: (slots,)
    counts = waiting[:, tf.newaxis]  # down: (ovens, 1)
    return tf.cast(lamps < counts, tf.int32)


@order_board.mistake(
    "That lights one lamp too many. 3 orders should light three lamps: counting from 0, those are "
    "0, 1 and 2."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) <= waiting[:, tf.newaxis], tf.int32)


@order_board.mistake("The pattern is right. Now cast `True` and `False` to 1 and 0.")
def _(waiting, slots):
    return tf.range(slots) < waiting[:, tf.newaxis]


@order_board.mistake(
    "The board is on its side. Whatever you make into a column runs down, and that should be the "
    "ovens."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots)[:, tf.newaxis] < waiting, tf.int32)


@order_board.mistake(
    "Two vectors both run across, and clash. `waiting` must be a column when the two meet."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) < waiting, tf.int32)


@order_board.mistake(
    "The lamps that should be dark are lit, and the others are dark. Each row should begin with a "
    "1 for each waiting order, and end with 0s."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) >= waiting[:, tf.newaxis], tf.int32)


@order_board.mistake(
    "That has one column, so nothing runs across. Each row needs `slots` lamps: their numbers, "
    "`tf.range(slots)`, should run across."
)
def _(waiting, slots):
    return tf.cast(slots < waiting[:, tf.newaxis], tf.int32)


@order_board.mistake(
    "That lights the lamps whose numbers are above the count. A lamp should be lit when its number "
    "is **less** than the count."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) > waiting[:, tf.newaxis], tf.int32)


@order_board.mistake(
    "At most one lamp is lit in each row. Every lamp whose number is below the count should be."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) == waiting[:, tf.newaxis], tf.int32)


@order_board.mistake(
    "That lights one lamp too few. 3 orders should light three lamps, and 1 order should light one."
)
def _(waiting, slots):
    return tf.cast(tf.range(slots) + 1 < waiting[:, tf.newaxis], tf.int32)


def a_town(rng):
    return {name: rng.numbers((rng.length(), 2), -9, 9, step=0.5) for name in ("shops", "houses")}


@exercise(
    given=a_town,
    assumes=[assume.that(lambda shops, houses: shops.shape[1] == houses.shape[1] == 2)],
    method=ALL_AT_ONCE,
    match="any dtype",
    title="Every shop to every house (a puzzle)",
    prompt="There are now several pizza shops. To choose which shop sends the drone, the owner "
    "needs a table of straight-line distances. For one shop at `[[1, 1]]` and two houses at `[[4, "
    "5], [1, 3]]`, the table is `[[5, 2]]`.",
    hints=[
        "Take one direction at a time. `shops[:, 0]` and `houses[:, 0]` say how far east each is.",
        "A column of the shops' values minus a row of the houses' gives every gap eastwards. Do "
        "the same for north, and finish with Pythagoras.",
    ],
    why="A column minus a row gives the gap for every pair, and the drone's formula works on two "
    "tables as well as it did on two vectors.",
)
def every_distance(shops, houses):
    """Each row of `shops` and of `houses` is a place: [east, north].

    Return the distances: a row for each shop, a column for each house.
    """
    # (shops, 1) - (houses,) gives (shops, houses)
    east = shops[:, 0][:, tf.newaxis] - houses[:, 0]
    north = shops[:, 1][:, tf.newaxis] - houses[:, 1]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "That has a row for each house. It should have a row for each shop, so the shops must run down "
    "and the houses across."
)
def _(shops, houses):
    east = shops[:, 0] - houses[:, 0][:, tf.newaxis]
    north = shops[:, 1] - houses[:, 1][:, tf.newaxis]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "That pairs shop 0 with house 0, shop 1 with house 1, and so on. For **every** pair, the "
    "shops' values must run down, as a column, and the houses' across, as a row."
)
def _(shops, houses):
    return tf.sqrt((shops[:, 0] - houses[:, 0]) ** 2 + (shops[:, 1] - houses[:, 1]) ** 2)


@every_distance.mistake("The pairs are right, but those are squared distances. Take the root.")
def _(shops, houses):
    return (shops[:, :1] - houses[:, 0]) ** 2 + (shops[:, 1:] - houses[:, 1]) ** 2


@every_distance.mistake(
    "You have every pair, but with its east and north gaps still apart, along the last axis. The "
    "two must become one distance: the root of the sum of their squares."
)
def _(shops, houses):
    return tf.sqrt((shops[:, tf.newaxis] - houses) ** 2)


@every_distance.mistake(
    "`shops[0]` is the first shop. How far east **every** shop lies is a column: `shops[:, 0]`."
)
def _(shops, houses):
    east = shops[0][:, tf.newaxis] - houses[0]
    north = shops[1][:, tf.newaxis] - houses[1]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "Shops and houses both run down, so shop 0 meets only house 0. The houses must run across, as "
    "a row."
)
def _(shops, houses):
    east = shops[:, 0][:, tf.newaxis] - houses[:, 0][:, tf.newaxis]
    north = shops[:, 1][:, tf.newaxis] - houses[:, 1][:, tf.newaxis]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "The pairs are right, but that is the way by road, east and then north. A straight line is one "
    "root, of the **sum** of the two squares."
)
def _(shops, houses):
    return tf.abs(shops[:, :1] - houses[:, 0]) + tf.abs(shops[:, 1:] - houses[:, 1])


@every_distance.mistake(
    "That uses the gap eastwards twice. The gap northwards comes from column 1 of both tables."
)
def _(shops, houses):
    east = shops[:, :1] - houses[:, 0]
    return tf.sqrt(east**2 + east**2)


@every_distance.mistake(
    "The gap northwards is taken from how far **east** each house is. Use column 1 of both tables."
)
def _(shops, houses):
    east = shops[:, :1] - houses[:, 0]
    north = shops[:, 1:] - houses[:, 0]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "The gap northwards is taken from how far **east** each shop is. Use column 1 of both tables."
)
def _(shops, houses):
    east = shops[:, :1] - houses[:, 0]
    north = shops[:, :1] - houses[:, 1]
    return tf.sqrt(east**2 + north**2)


@every_distance.mistake(
    "That adds the two gaps and then squares, so east can cancel south. Square each gap first."
)
def _(shops, houses):
    east = shops[:, :1] - houses[:, 0]
    north = shops[:, 1:] - houses[:, 1]
    return tf.sqrt((east + north) ** 2)


@every_distance.mistake(
    "That adds each shop's place to each house's. A gap is one **minus** the other."
)
def _(shops, houses):
    east = shops[:, :1] + houses[:, 0]
    north = shops[:, 1:] + houses[:, 1]
    return tf.sqrt(east**2 + north**2)


def some_bowls(rng):
    bowls = rng.length()
    return {
        "sizes": rng.numbers(bowls, 50, 900, step=12.5),
        "growth": rng.numbers(bowls, 0.5, 3, step=0.25),
        "hours": rng.numbers(bowls, 0, 6, step=0.5),
    }


@exercise(
    given=some_bowls,
    assumes=[
        assume.positive("sizes", "growth", say=""),
        assume.not_negative("hours", say=""),
        assume.that(lambda hours: hours.max() <= 24, "No bowl is left for more than a day."),
    ],
    method=ALL_AT_ONCE,
    match="any dtype",
    title="Rising dough",
    prompt="Pizza dough grows by the same *factor* in every hour. A ball of size 100 with a "
    "growth of 1.5 has size 100 × 1.5 × 1.5 = 225 after 2 hours. Each bowl has its own size, "
    "growth and time, and the time may be half an hour.",
    hints=[
        "Multiplying by `growth` once for each hour is a power. Which number is raised to which?",
        "`tf.pow(growth, hours)` is the factor for each bowl. Multiply the sizes by it.",
    ],
    why="`tf.pow` pairs each growth with its own number of hours, which need not be whole.",
)
def rising_dough(sizes, growth, hours):
    """Return the final size of the dough in each bowl, given three float32 vectors."""
    return sizes * tf.pow(growth, hours)


@rising_dough.mistake(
    "That raises the hours to the power of the growth. The number that is multiplied again and "
    "again comes first: `tf.pow(growth, hours)`."
)
def _(sizes, growth, hours):
    return sizes * tf.pow(hours, growth)


@rising_dough.mistake("That raises the size to the power too. Only the growth is repeated.")
def _(sizes, growth, hours):
    return tf.pow(sizes * growth, hours)


@rising_dough.mistake(
    "That multiplies by the hours. Three hours are `growth * growth * growth`, which is a power."
)
def _(sizes, growth, hours):
    return sizes * growth * hours


@rising_dough.mistake("Those are the factors. Multiply each bowl's size by its factor.")
def _(sizes, growth, hours):
    return tf.pow(growth, hours)


@rising_dough.mistake("That squares the growth, as if every bowl were left for 2 hours.")
def _(sizes, growth, hours):
    return sizes * tf.square(growth)


@rising_dough.mistake("In Python `^` is not a power. Write `**` or `tf.pow`.")
def _(sizes, growth, hours):
    return sizes * (growth ^ hours)
