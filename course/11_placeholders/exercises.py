import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import (
    as_feed,
    as_numpy,
    as_placeholder,
    build_graph,
    choice,
    exercise,
    predict,
    repair,
    right,
    wrong,
)


def with_its_placeholder(answer):
    charge = answer()
    nodes = tf.get_default_graph().get_operations()
    gaps = [node.outputs[0] for node in nodes if node.type == "Placeholder"]
    assert gaps, "Your graph has no gap for the minutes. Make one with `tf.placeholder`."
    assert gaps[0].shape.rank == 0, "The placeholder should be a scalar: give it `shape=[]`."
    return charge


@build_graph(
    given=lambda rng: {"minutes": as_feed(rng.uniform(3, 20, size=()).round(1))},
    observe=with_its_placeholder,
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


@waiting_charge.mistake('The graph cannot see Python names. Give the placeholder `name="minutes"`.')
def _():
    minutes = tf.placeholder(tf.float32, shape=[])
    return 0.5 * minutes + 2


def on_a_meter(answer, rate, journeys):
    km = tf.placeholder(tf.float32, shape=[], name="distance")
    quotes = answer(rate * km + 2, km, journeys)
    assert isinstance(quotes, list), (
        "Return a list, after the loop, with one fare for each journey."
    )
    assert not any(map(tf.is_tensor, quotes)), "Return the values that `run` gives, not tensors."
    return quotes


@exercise(
    given=lambda rng: {
        "rate": float(rng.integers(2, 6)) / 2,
        "journeys": rng.choice(20, 3, replace=False).tolist(),
    },
    observe=on_a_meter,
    in_graph=True,
    match="values",
    prompt=(
        "The check builds a meter of its own, with the rate built in, so `km` is all that you "
        "feed. Open your own session inside the function."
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


@quote.mistake("Use the placeholder itself as the key: `{km: ...}`, with no quotes.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {"km": journey}) for journey in journeys]


@quote.mistake("`km` is a scalar, so it takes one distance at a time. Loop over the journeys.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return list(session.run(fare, {km: journeys}))


@quote.mistake(
    "Naming the loop's variable `km` feeds nothing, and hides the placeholder. Call it `journey`, "
    "and pass `{km: journey}`."
)
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare, {km: km}) for km in journeys]


@quote.mistake("Each run needs a feed for `km`: pass `{km: journey}` after the fetch.")
def _(fare, km, journeys):
    with tf.Session() as session:
        return [session.run(fare) for _ in journeys]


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


def a_shift(count):
    return lambda rng: {
        "fares": as_placeholder(rng.uniform(8, 30, count).round(1)),
        "fuel": float(rng.integers(5, 15)),
    }


@repair(
    given=[a_shift(2), a_shift(5), a_shift(4)],
    prompt="This would work on an eager tensor. In a graph, what is `count`?",
    in_graph=True,
    hints=[
        "`fares.shape[0]` is `None` while the graph is being built. Ask for the dynamic shape.",
        "`tf.shape(fares)[0]` is an int32 tensor. Cast it to float32 before dividing by it.",
    ],
    why="`tf.shape` is a node, so it counts the trips afresh in every run.",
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


@split_the_fuel.mistake("Nearly: `tf.shape` gives int32. Cast the count to float32 first.")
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


def some_names(count):
    names = ["Ada", "Bo", "Chen", "Dev", "Eli", "Fay"]
    return lambda rng: {"names": rng.choice(names, count, replace=False).tolist()}


def feeding_names(answer, names):
    made = answer()
    assert isinstance(made, tuple | list) and len(made) == 2, "Return two things: `names, signs`."
    gap, signs = made
    assert tf.is_tensor(gap) and gap.op.type == "Placeholder", "Return the placeholder first."
    assert tf.is_tensor(signs), "The second thing that you return should be a tensor."
    with tf.Session() as session:
        return [sign.decode() for sign in session.run(signs, {gap: names})]


@exercise(
    given=[some_names(2), some_names(4)],
    observe=feeding_names,
    in_graph=True,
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


@name_signs.mistake('`+` adds no space of its own. Put one at the end of `"Taxi for "`.')
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, "Taxi for" + names


@name_signs.mistake("Python's formatting cannot wait for a feed. `+` can, because it adds a node.")
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, f"Taxi for {names}"


@name_signs.mistake("There are no names to loop over yet. One `+` is broadcast over them all.")
def _():
    names = tf.placeholder(tf.string, shape=[None])
    return names, ["Taxi for " + name for name in names]


def three_shifts(rng):
    return {"shifts": [as_numpy(rng.integers(1, 12, (count, 2)) * 1.0) for count in (3, 1, 2)]}


def counting_placeholders(answer, shifts):
    takings = answer(shifts)
    assert isinstance(takings, list), "Return a list."
    assert not any(map(tf.is_tensor, takings)), "Return the values that `run` gives, not tensors."
    nodes = tf.get_default_graph().get_operations()
    gaps = sum(node.type == "Placeholder" for node in nodes)
    assert gaps, "Let a graph do the sums: make a placeholder, and feed each shift to it."
    return {"takings": takings, "placeholders": gaps}


@exercise(
    given=three_shifts,
    observe=counting_placeholders,
    in_graph=True,
    match="values",
    prompt="Now the whole job: build once, open your own session, and run for every shift.",
    hints=[
        "Before the loop: a placeholder of shape `[None, 2]`, the fare of each row, and their sum.",
        "`tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3` is one fare for each trip.",
    ],
    why="Thanks to `None`, one placeholder serves shifts of every length.",
)
def shift_takings(shifts):
    """Each shift is an array with a row (kilometres, minutes) for each trip.

    A trip costs 2 a kilometre, 0.5 a minute, and 3 for getting in. Using a single placeholder,
    return a list with the total taken in each shift.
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


@shift_takings.mistake("The sums are right, but each shift gets new nodes. Build before the loop.")
def _(shifts):
    takings = []
    with tf.Session() as session:
        for shift in shifts:
            trips = tf.placeholder(tf.float32, shape=[None, 2])
            total = tf.reduce_sum(tf.reduce_sum(trips * [2.0, 0.5], axis=1) + 3)
            takings.append(session.run(total, {trips: shift}))
    return takings


@shift_takings.mistake(
    "The 3 is broadcast to both columns, so it is charged twice. Sum each row first."
)
def _(shifts):
    trips = tf.placeholder(tf.float32, shape=[None, 2])
    takings = tf.reduce_sum(trips * [2.0, 0.5] + 3)
    with tf.Session() as session:
        return [session.run(takings, {trips: shift}) for shift in shifts]


@shift_takings.mistake("Those are the fares of the single trips. Add them up for each shift.")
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
