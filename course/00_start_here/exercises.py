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


@predict(
    "value",
    title="Doubled prices",
    hints=[
        "Adding 0.5 changed every price. Multiplying works in the same way.",
        "Double each of the three numbers, and write them as a list, like `[1, 2, 3]`.",
    ],
    why="One instruction reached all three numbers, and you wrote no loop.",
)
def doubled_prices():
    """On a very bad day, the café doubles its prices. What does the last line give?"""
    prices = tf.constant([2.0, 3.5, 4.0])
    return prices * 2


doubled_prices.mistake(
    "19 is the doubled prices added up, but nothing here adds. Three prices go in, so three come "
    "out: write them as a list.",
    answer=19,
)
doubled_prices.mistake(
    "That is what `* 2` does to a Python **list**: it repeats it. A tensor does arithmetic.",
    answer=[2, 3.5, 4, 2, 3.5, 4],
)
doubled_prices.mistake("That adds 2 to each price. `*` multiplies.", answer=[4, 5.5, 6])
doubled_prices.mistake(
    "Those are the prices as they were. The last line multiplies each by 2.", answer=[2, 3.5, 4]
)
doubled_prices.mistake(
    "Those are the prices multiplied by themselves. `* 2` doubles them.", answer=[4, 12.25, 16]
)
doubled_prices.mistake(
    "Those are the prices plus 0.5, doubled. `prices + 0.5` made a new tensor, and left `prices` "
    "as it was.",
    answer=[5, 8, 9],
)


def an_order(rng):
    items, scale = rng.length(), rng.pick([1] * 6 + [100])
    return {
        "prices": rng.numbers(items, 0.5, 9 * scale, step=0.25),
        "counts": rng.numbers(items, 0, 6.0 * scale),
    }


WHOLE_LISTS = "Let TensorFlow multiply and add up, with no loop."


@exercise(
    given=an_order,
    assumes=[assume.not_negative("prices", "counts", say=""), assume.whole("counts", say="")],
    method=[method.no_loop(WHOLE_LISTS), method.in_tensorflow(WHOLE_LISTS)],
    match="values",
    title="The bill",
    hints=[
        "There are two steps, as in the graph: the cost of each item, then their total.",
        "`prices * counts` gives the costs, and `tf.reduce_sum(...)` adds up what you put in it.",
    ],
    why="`*` pairs each price with its count, and `tf.reduce_sum` adds the costs into one.",
)
def bill(prices, counts):
    """Return the total to pay, given each item's price and how many were ordered."""
    costs = prices * counts
    return tf.reduce_sum(costs)


@bill.mistake("Halfway there: those are the costs of the separate items. Return their total.")
def _(prices, counts):
    return prices * counts


@bill.mistake(
    "That charges for one of everything. The total must include each price as many times as it was "
    "ordered."
)
def _(prices, counts):
    return tf.reduce_sum(prices)


@bill.mistake(
    "That is all the prices times all the counts. Multiply each price by its own count first, "
    "and add up afterwards."
)
def _(prices, counts):
    return tf.reduce_sum(prices) * tf.reduce_sum(counts)


@bill.mistake("That adds each count to its price. Two teas cost the price **times** two.")
def _(prices, counts):
    return tf.reduce_sum(prices + counts)


@bill.mistake("`tf.reduce_sum` adds up **one** tensor. Multiply the two first, and give it that.")
def _(prices, counts):
    return tf.reduce_sum(prices, counts)


@bill.mistake("That is the average cost of an item. The bill is the total: use `tf.reduce_sum`.")
def _(prices, counts):
    return tf.reduce_mean(prices * counts)


@bill.mistake(
    "That is how many things were ordered. The bill adds up what they cost: each count times its "
    "price."
)
def _(prices, counts):
    return tf.reduce_sum(counts)


@bill.mistake("That is the largest of the costs. The bill is all of them added up.")
def _(prices, counts):
    return tf.reduce_max(prices * counts)


@repair(
    given=lambda rng: {
        "total": as_tensor(rng.number(5, rng.pick([90] * 6 + [9000]), step=0.25)),
        "tip": as_tensor(rng.number(0, 9, step=0.5)),
        "friends": rng.length(large=12),
    },
    assumes=[assume.not_negative("total", "tip", say="")],
    match="values",
    title="Splitting the bill",
    hints=[
        "Work the check's example by hand. Which number gets divided, and which doesn't?",
        "Python divides before it adds, unless brackets say otherwise.",
    ],
    why="Tensors follow the usual order of arithmetic: the brackets make the addition come first.",
)
def each_pays(total, tip, friends):
    """Return what each friend pays when they share the total and the tip equally."""
    return (total + tip) / friends


@each_pays.starter
def _(total, tip, friends):
    """Return what each friend pays when they share the total and the tip equally."""
    return total + tip / friends


@each_pays.mistake("Now they share the total, but each of them leaves the whole tip.")
def _(total, tip, friends):
    return total / friends + tip


@each_pays.mistake("They share the total, but nobody leaves the tip.")
def _(total, tip, friends):
    return total / friends


@each_pays.mistake(
    "That rounds each share down, so the café gets too little. Keep the fraction, as a single `/` "
    "does."
)
def _(total, tip, friends):
    return (total + tip) // friends


@each_pays.mistake("That is what they pay between them. Now divide it by `friends`.")
def _(total, tip, friends):
    return total + tip


@each_pays.mistake("That takes the tip off the total. The friends pay both.")
def _(total, tip, friends):
    return (total - tip) / friends


@each_pays.mistake(
    "Only the tip is shared, so each friend still pays the whole total. It is the **sum** of the "
    "two that must be divided."
)
def _(total, tip, friends):
    return tip / friends + total


@each_pays.mistake("That shares it among one person too many. `friends` counts everyone who pays.")
def _(total, tip, friends):
    return (total + tip) / (friends + 1)


@each_pays.mistake("That takes `tip` as a percentage. It is an amount of money, like `total`.")
def _(total, tip, friends):
    return total * (1 + tip / 100) / friends


what_flows = choice(
    'In the graph of the bill, what travels along the arrows? Answer with a letter, such as `"A"`.',
    wrong(
        "Operations, such as multiplying and adding up",
        "Operations are the rounded boxes. They stay in place, and work on whatever arrives.",
    ),
    wrong(
        "Single numbers, one after another",
        "All three prices travel together, along one arrow. What is such a group called?",
    ),
    right(
        "Tensors, such as the prices and the costs",
        "Tensors flow from one operation to the next, and that is the whole name: TensorFlow.",
    ),
    title="What flows?",
    hints=[
        "Look at what goes into `multiply`, and at what comes out.",
        "The answer is hiding in the name of the library.",
    ],
)
