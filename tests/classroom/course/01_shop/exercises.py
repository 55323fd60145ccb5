from tutorlib import tf
from tutorlib.exercises import as_tensor, choice, exercise, predict, repair, right, wrong


def some_prices(rng):
    return {"prices": as_tensor(rng.uniform(1, 9, (2, 3)), "float32")}


@predict("rank")
def prices_rank():
    """What is the rank of this table?"""
    return tf.ones((5, 3))


prices_rank.mistake("That is the number of rows.", 5)


@exercise(given=some_prices)
def doubled(prices):
    """Return every price doubled."""
    return tf.multiply(prices, 2.0)  # the private solution


@doubled.mistake("That squares each price.")
def _(prices):
    return prices * prices


@exercise(given=some_prices, points=2)
def row_totals(prices):
    """Return one total a row."""
    return tf.reduce_sum(prices, axis=1)


@row_totals.mistake("That adds up each column.")
def _(prices):
    return tf.reduce_sum(prices, axis=0)


@repair(given=some_prices)
def cheapest(prices):
    """Return the lowest price of all."""
    return tf.reduce_min(prices)


@cheapest.starter
def _(prices):
    """Return the lowest price of all."""
    return tf.reduce_max(prices)


@cheapest.mistake("That is the lowest in each column.")
def _(prices):
    return tf.reduce_min(prices, axis=0)


which_axis = choice(
    "Which axis do the rows lie along?",
    wrong("Axis 1", "That one is the columns."),
    right("Axis 0", "Axes count from 0."),
)


@exercise(given=some_prices, points=2)
def bill(prices):
    """Return the price of everything."""
    return tf.reduce_sum(prices)


@bill.mistake("A tensor has no method called total.")
def _(prices):
    return prices.total()
