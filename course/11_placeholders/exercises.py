from unittest import mock

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import (
    as_feed,
    as_numpy,
    as_placeholder,
    assume,
    build_graph,
    choice,
    exercise,
    method,
    predict,
    repair,
    right,
    wrong,
)


def placeholders_in(graph):
    nodes = graph.get_operations()
    return [node.outputs[0] for node in nodes if node.type.startswith("Placeholder")]


def as_numbers(values, each):
    """An answer's list of values, as one array, which the diagnosis can compare whole."""
    assert isinstance(values, list), f"Return a list, with {each}."
    assert not any(map(tf.is_tensor, values)), "Return the values that `run` gives, not tensors."
    for value in values:
        is_number = isinstance(value, int | float | np.number | np.ndarray) and np.ndim(value) == 0
        assert is_number, (
            f"Your list holds `{value}`, which is not a single number. It needs {each}."
        )
    return {"the list, read as an array": np.array(values, float)}


def with_its_placeholder(answer):
    charge = answer()
    assert tf.is_tensor(charge), "Return one symbolic tensor, for the charge. The check runs it."
    gaps = placeholders_in(charge.graph)
    assert gaps, "Your graph has no gap for the minutes. Make one with `tf.placeholder`."
    for gap in (each for each in gaps if each.op.name == "minutes"):
        assert gap.dtype == tf.float32, f"The placeholder is `{gap.dtype.name}`, not `float32`."
        assert gap.shape.rank == 0, "The placeholder should be a scalar: give it `shape=[]`."
    return charge


@build_graph(
    given=lambda rng: {"minutes": as_feed(rng.number(0, rng.pick([20, 3, 300]), step=0.25))},
    assumes=[assume.not_negative("minutes", say="The minutes are never negative.")],
    observe=with_its_placeholder,
    title="Waiting charge",
    prompt="The check will find your placeholder by its name, and feed it.",
    hints=[
        "A scalar has the shape `[]`. Give the placeholder a dtype, that shape and `name=`.",
        "Then use it like any tensor: multiply by 0.5, and add 2.",
    ],
    why="The graph holds the rule, and the placeholder marks where the minutes will go.",
)
def waiting_charge():
    """Make a float32 scalar placeholder named "minutes".

    Return a tensor for the charge for waiting: 2, plus 0.5 for each minute.
    """
    minutes = tf.placeholder(tf.float32, shape=[], name="minutes")
    return 0.5 * minutes + 2


@waiting_charge.mistake("The 2 is charged once, and the 0.5 for each minute. They are swapped.")
def _():
    return 2 * tf.placeholder(tf.float32, shape=[], name="minutes") + 0.5


@waiting_charge.mistake(
    "The check looks for the name of the node, and cannot see Python's names. Give the "
    'placeholder `name="minutes"`.'
)
def _():
    minutes = tf.placeholder(tf.float32, shape=[])
    return 0.5 * minutes + 2


@waiting_charge.mistake("That halves the 2 as well. Only the minutes are multiplied by 0.5.")
def _():
    return 0.5 * (tf.placeholder(tf.float32, shape=[], name="minutes") + 2)


@waiting_charge.mistake("That is the charge for the minutes alone. Add the 2.")
def _():
    return 0.5 * tf.placeholder(tf.float32, shape=[], name="minutes")


@waiting_charge.mistake("That charges 2.5 for each minute. The 2 is charged only once.")
def _():
    return (2 + 0.5) * tf.placeholder(tf.float32, shape=[], name="minutes")


@waiting_charge.mistake("That charges only for whole minutes. Part of a minute costs its share.")
def _():
    return 0.5 * tf.floor(tf.placeholder(tf.float32, shape=[], name="minutes")) + 2


def on_a_meter(answer, rate, base, least_fare, journeys):
    km = tf.placeholder(tf.float32, shape=[], name="distance")
    fare = tf.maximum(rate * km + base, least_fare)
    return as_numbers(answer(fare, km, journeys), "one fare for each journey")


def some_journeys(rng):
    return {
        "rate": rng.number(0.5, 3, step=0.25),
        "base": rng.number(0, 5, step=0.5),
        "least_fare": rng.pick([0.0, 6.0, 8.0]),
        "journeys": rng.numbers(rng.length(0), 0, rng.pick([20] * 6 + [900]), step=0.25).tolist(),
    }


def a_free_journey(rng):
    journeys = rng.permutation([0.0, 2.5, 7.0]).tolist()
    return {"rate": 2.0, "base": 0.0, "least_fare": 0.0, "journeys": journeys}


@exercise(
    given=[some_journeys, a_free_journey],
    assumes=[assume.not_negative("journeys", say="")],
    observe=on_a_meter,
    title="A fare for each journey",
    in_graph=True,
    match="values",
    prompt=(
        "The check builds a meter of its own, with its prices built in, so `km` is all that you "
        "feed. The meter may follow any rule, such as a minimum fare. Open your own session inside "
        "the function."
    ),
    hints=[
        "Open one session, and call `run` once for each journey.",
        "The key in the feed_dict is the placeholder itself, with no quotes: `{km: journey}`.",
    ],
    why="The same graph is run again and again. Only the feed changes.",
)
def quote(fare, km, journeys):
    """`fare` is a tensor that depends on the scalar placeholder `km`.

    `journeys` is a list of distances. Return a list with the value of `fare` for each.
    """
    with tf.Session() as session:
        return [session.run(fare, {km: journey}) for journey in journeys]


@quote.mistake(
    "A string is taken as the name of a tensor, and the graph has no tensor of that name. Use the "
    "placeholder itself as the key: `{km: ...}`, with no quotes."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {"km": journey}) for journey in journeys]


@quote.mistake(
    "`km` is a scalar, so it takes one distance at a time. Feed it a single number in each run."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        return list(session.run(fare, {km: journeys}))


@quote.mistake(
    "A key of your feed_dict is a number. It must be the placeholder: `{km: journey}`. Take care "
    "that no loop variable is called `km`, since that would hide it."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {km: km}) for km in journeys]


@quote.mistake("Each run needs a feed for `km`: pass `{km: journey}` after the fetch.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare) for _ in journeys]


@quote.mistake(
    "That never gets past the first journey, as when a `return` is inside the loop. The list "
    "needs one fare for each journey."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        for journey in journeys:
            return [session.run(fare, {km: journey})]


@quote.mistake("Those are the distances again. The list should hold what `fare` comes to for each.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(km, {km: journey}) for journey in journeys]


@quote.mistake(
    "That takes the fare to rise evenly with the distance, and this meter's does not. Feed it "
    "each journey."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        base, one_km = (session.run(fare, {km: distance}) for distance in (0, 1))
    return [base + (one_km - base) * journey for journey in journeys]


@quote.mistake("That is the last journey's fare alone. The list must keep every journey's fare.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {km: journey}) for journey in journeys[-1:]]


@quote.mistake(
    "Those are the fares for 0, 1, 2 km and so on: the positions in the list. Feed the distances "
    "themselves."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {km: position}) for position in range(len(journeys))]


@quote.mistake("The distances have lost their fractions. Feed each one as it is.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {km: int(journey)}) for journey in journeys]


what_must_be_fed = choice(
    "`a`, `b` and `c` are placeholders, `d = a * b` and `e = d + c`. Which of these runs fails?",
    wrong("`session.run(d, {a: 1, b: 2})`", "That works: `c` is not an ancestor of `d`."),
    wrong(
        "`session.run(e, {d: 2, c: 3})`", "That works: with `d` fed, `a` and `b` are not needed."
    ),
    right("`session.run(e, {a: 1, d: 2})`", "`e` needs `c`, and nothing supplies it."),
    wrong(
        "`session.run(d, {a: 1, b: 2, c: 3})`", "That works: a feed that is not needed is ignored."
    ),
    hints=[
        "From the fetch, follow the arrows backwards, and stop at anything that is fed.",
        "A run fails if that search reaches a placeholder with no feed.",
    ],
    title="What must be fed?",
)

which_feed_fits = choice(
    "A placeholder of shape `(None, 28, 28)` takes the pictures from a camera in the taxi. "
    "Which shape of array can be fed to it?",
    wrong("`(28, 28)`", "One picture still needs the first axis. `None` cannot be left out."),
    right("`(1, 28, 28)`", "The rank is 3, the first length may be anything, and both 28s match."),
    wrong("`(60000, 784)`", "That is the right amount of numbers, but a feed is never reshaped."),
    wrong("`(5, 28, 1)`", "A length of 1 is stretched in arithmetic, but never in a feed."),
    hints=["First compare the ranks.", "Then every length that is not `None` must be equal."],
    title="Which feed fits?",
)


@predict(
    "shape",
    in_graph=True,
    title="Static shape",
    hints=[
        "Which axis does the sum remove?",
        "The unknown length goes with it. What is left is known.",
    ],
    why="However many trips there are, summing over them leaves one total for each of 3 columns.",
)
def static_shape():
    """Each trip has a distance, a time and a tip. What is the static shape of the last line?"""
    log = tf.placeholder(tf.float32, shape=[None, 3])
    return tf.reduce_sum(log, axis=0)


static_shape.mistake("That would be `axis=1`. The axis that you name disappears.", answer=(None,))
static_shape.mistake("That would be a sum with no `axis`. Only axis 0 goes.", answer=())
static_shape.mistake("A reduction removes its axis, whatever its length.", answer=(None, 3))
static_shape.mistake("The axis stays, with length 1, only under `keepdims=True`.", answer=(1, 3))


@repair(
    given=lambda rng: {
        "fares": as_placeholder(rng.numbers(rng.length(), 0, 30, step=0.5)),
        "fuel": rng.number(0, 40, step=0.5),
    },
    assumes=[
        assume.not_negative(
            "fares",
            "fuel",
            say="There is at least one fare. All the amounts are floats, and none is negative.",
        )
    ],
    title="Split the fuel",
    prompt="This would work on an eager tensor. In a graph, what is `count`?",
    in_graph=True,
    hints=[
        "`fares.shape[0]` is `None` while the graph is being built. Ask for the dynamic shape.",
        "`tf.shape(fares)[0]` is an int32 tensor. Cast it to float32 before dividing by it.",
    ],
    why="`tf.shape` is a node, so it counts the trips again in every run.",
)
def split_the_fuel(fares, fuel):
    """`fares` has shape (None,). Take an equal share of the cost `fuel` off each fare."""
    count = tf.cast(tf.shape(fares)[0], tf.float32)
    return fares - fuel / count


@split_the_fuel.starter
def _(fares, fuel):
    """`fares` has shape (None,). Take an equal share of the cost `fuel` off each fare."""
    count = fares.shape[0]
    return fares - fuel / count


@split_the_fuel.mistake(
    "`tf.shape` gives int32, which does not mix with floats. Cast the count to float32 first."
)
def _(fares, fuel):
    return fares - fuel / tf.shape(fares)[0]


@split_the_fuel.mistake(
    "`len` needs the length now, and it is not known until a run. Use `tf.shape`."
)
def _(fares, fuel):
    return fares - fuel / len(fares)


@split_the_fuel.mistake("Python's `float` needs a value now. In a graph, convert with `tf.cast`.")
def _(fares, fuel):
    return fares - fuel / float(tf.shape(fares)[0])


@split_the_fuel.mistake(
    "That takes the whole cost off every fare. Each pays only its share: the cost divided by "
    "the number of fares."
)
def _(fares, fuel):
    return fares - fuel


@split_the_fuel.mistake("That divides the fares as well. Only the cost of the fuel is shared out.")
def _(fares, fuel):
    return (fares - fuel) / tf.cast(tf.shape(fares)[0], tf.float32)


@split_the_fuel.mistake(
    "Each share is rounded down to a whole number. A share keeps its fraction, which `//` or "
    "a cast to int32 would lose."
)
def _(fares, fuel):
    return fares - fuel // tf.cast(tf.shape(fares)[0], tf.float32)


@split_the_fuel.mistake(
    "The static length is `None`, and a cast cannot make a number of that. Ask `tf.shape` for the "
    "length."
)
def _(fares, fuel):
    return fares - fuel / tf.cast(fares.shape[0], tf.float32)


@split_the_fuel.mistake("That adds a share of the cost to each fare. It should be taken off.")
def _(fares, fuel):
    return fares + fuel / tf.cast(tf.shape(fares)[0], tf.float32)


@split_the_fuel.mistake("That takes more off the larger fares. Every fare pays an **equal** share.")
def _(fares, fuel):
    return fares - fuel * fares / tf.reduce_sum(fares)


@split_the_fuel.mistake(
    "That divides the cost by the total of the fares. Divide it by **how many** there are."
)
def _(fares, fuel):
    return fares - fuel / tf.reduce_sum(fares)


@split_the_fuel.mistake("That divides the cost by one more than the number of fares.")
def _(fares, fuel):
    return fares - fuel / tf.cast(tf.shape(fares)[0] + 1, tf.float32)


def some_names(rng):
    names = ["Ada", "Bo", "Chen", "Dev", "Mary Ann", "de Vries", "Zoë", "小明"]
    return {"names": rng.choice(names, rng.length()).tolist()}


def feeding_names(answer, names):
    made = answer()
    assert isinstance(made, tuple | list) and len(made) == 2, "Return two things: `names, signs`."
    gap, signs = made
    assert tf.is_tensor(gap) and gap.op.type.startswith("Placeholder"), (
        "Return the placeholder first."
    )
    assert answer()[0] is not gap, "Make the placeholder inside your function."
    assert gap.dtype == tf.string, (
        f"The placeholder takes `{gap.dtype.name}`. Names need `tf.string`."
    )
    assert gap.shape.is_compatible_with([len(names)]), (
        f"A placeholder of shape `{gap.shape}` cannot take this list, of shape `({len(names)},)`."
    )
    assert tf.is_tensor(signs), f"The signs should be a tensor, not a `{type(signs).__name__}`."
    with tf.Session(graph=gap.graph) as session:
        texts = np.asarray(session.run(signs, {gap: names}), object)
    assert "Tensor(" not in str(texts), (
        f"The signs describe a tensor, and hold no names: `{texts}`. Python made that text before "
        "any name was fed, as a format string or `str` does. `+` with the placeholder can wait."
    )
    return texts


@exercise(
    given=some_names,
    trials=12,
    observe=feeding_names,
    in_graph=True,
    title="Name signs",
    prompt="Drivers at the airport hold up signs. The check feeds your placeholder some names.",
    hints=[
        "A list of any length has the shape `[None]`, and text has the dtype `tf.string`.",
        '`+` joins strings, and broadcasts: `"Taxi for " + names`.',
    ],
    why="`[None]` takes a list of any length, and the one greeting is broadcast over it.",
)
def name_signs():
    """Make a placeholder for a list of any number of names, and a tensor of their signs.

    The sign for "Ada" is "Taxi for Ada". Return both: `return names, signs`.
    """
    names = tf.placeholder(tf.string, shape=[None])
    signs = "Taxi for " + names
    return names, signs


@name_signs.mistake("`shape=[]` takes a single name. A list of any length is `[None]`.")
def _():
    names = tf.placeholder(tf.string, shape=[])
    return names, "Taxi for " + names


@name_signs.mistake('The space before each name is missing. Put one at the end of `"Taxi for "`.')
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, "Taxi for" + names


@name_signs.mistake(
    "A Python string is finished before any name is fed. `+` with the placeholder can wait, "
    "because it adds a node."
)
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, f"Taxi for {names}"


@name_signs.mistake("There are no names to loop over yet. One `+` is broadcast over them all.")
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, ["Taxi for " + name for name in names]


@name_signs.mistake(
    "The name comes before the greeting. `+` joins strings in the order that you write them."
)
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, names + "Taxi for "


@name_signs.mistake("The greeting needs a capital letter, as in the task.")
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, "taxi for " + names


def some_shifts(rng):
    trips = [rng.length(most=12) for _ in range(rng.length(large=12))]
    most = rng.pick([12] * 6 + [900])
    return {"shifts": [as_numpy(rng.numbers((count, 2), 0, most, step=0.5)) for count in trips]}


def same_shift_twice(rng):
    return {"shifts": [as_numpy(rng.integers(1, 12, (2, 2)) * 1.0)] * 2}


def counting_placeholders(answer, shifts):
    # The sessions lead to the graph, even one of the answer's own.
    with mock.patch.object(tf.Session, "run", autospec=True, side_effect=tf.Session.run) as run:
        takings = as_numbers(answer(shifts), "one total for each shift")
    graphs = {call.args[0].graph for call in run.call_args_list} or {tf.get_default_graph()}
    gaps = sum(len(placeholders_in(graph)) for graph in graphs)
    assert gaps <= 1, (
        f"Your function makes {gaps} placeholders. A single one can take both columns, and serve "
        "every shift."
    )
    return takings


BY_FEEDING = "Build the sums once, on a placeholder, and feed each shift to it in a session."


@exercise(
    given=[some_shifts, same_shift_twice],
    assumes=[assume.not_negative("shifts", say="Every shift has a trip, and nothing is negative.")],
    method=[
        method.session(BY_FEEDING),
        method.session_runs(
            "Placeholder*", say=BY_FEEDING, seen="Nothing that was run used a placeholder."
        ),
        method.session_runs(
            "Mul",
            "RealDiv",
            "*MatMul*",
            "Einsum",
            say=BY_FEEDING,
            seen="No node that was run applies the prices, so that was done outside the graph.",
        ),
        method.builds_once(BY_FEEDING),
    ],
    observe=counting_placeholders,
    title="A total for each shift",
    in_graph=True,
    match="values",
    prompt="Now the whole job, from the first node to the last run. Open a session of your own.",
    hints=[
        "Before the loop: a placeholder of shape `[None, 2]`, the fare of each row, and their sum.",
        "`tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3` is one fare for each trip.",
    ],
    why="Thanks to `None`, one placeholder serves shifts of every length.",
)
def shift_takings(shifts):
    """Each shift is an array with a row (kilometres, minutes) for each trip.

    A trip costs 2 a kilometre, 0.5 a minute, and 3 for getting in. Using a single placeholder,
    return a list with the total of the fares in each shift.
    """
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    fares = tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3
    total = tf.reduce_sum(fares)
    with tf.Session() as session:
        return [session.run(total, {trips: shift}) for shift in shifts]


@shift_takings.mistake("That adds the 3 once for a whole shift. It is charged for every trip.")
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    total = tf.reduce_sum(trips * [2.0, 0.5]) + 3
    with tf.Session() as session:
        return [session.run(total, {trips: shift}) for shift in shifts]


@shift_takings.mistake(
    "Each shift gets a placeholder of its own. One of shape `[None, 2]`, made just once, "
    "takes them all."
)
def _(shifts):
    takings = []
    with tf.Session() as session:
        for shift in shifts:
            trips = tf.placeholder(tf.float32, shape=[None, 2])
            total = tf.reduce_sum(tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3)
            takings.append(session.run(total, {trips: shift}))
    return takings


@shift_takings.mistake(
    "The 3 is charged twice for each trip, as when it is broadcast to both columns. Each trip "
    "pays it once."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(trips * [2.0, 0.5] + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake(
    "That gives an array for each shift. Add up the fares of its trips, to get one number."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake("That leaves out the 3 for getting in.")
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(trips * [2.0, 0.5])
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake(
    "The two prices are swapped. The kilometres come first in each row, and cost 2 each."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(tf.reduce_sum(trips * [0.5, 2.0], axis=1) + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake(
    "The kilometres and minutes have lost their fractions, as they do when fed to an integer "
    "placeholder. They must stay floats throughout."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(tf.reduce_sum(tf.floor(trips) * [2.0, 0.5], axis=1) + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake("That is each shift's average fare. Return the total.")
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_mean(tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake(
    "Each total includes the shifts before it. Start from nothing for each shift."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3)
    with tf.Session() as session:
        return list(np.cumsum([session.run(takings, {trips: shift}) for shift in shifts]))


@shift_takings.mistake(
    "The 3 is charged twice a shift, as when it is added to each column's total. Each trip, "
    "which is a **row**, pays it once."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(tf.reduce_sum(trips * [2.0, 0.5], axis=0) + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]
