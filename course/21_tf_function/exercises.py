from unittest.mock import patch

import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_tensor, as_variable, assume, exercise, method, predict, repair

ONLY_OPS = method.never_calls(
    "py_function",
    "numpy_function",
    say="Make every step an op of the graph.",
    seen="The graph calls back into Python to do the work.",
)


def parcels(rng):
    return rng.numbers(rng.length(), 0.25, 30, step=0.25) + rng.pick([0, 0, 0, 4900, 0, 0])


@predict(
    "value",
    title="An extra charge for fuel",
    hints=[
        "Does the second call run the Python again, or only the graph?",
        "`surcharge` is a Python number. What was it when the graph was built?",
    ],
    why="The trace put the 2.0 into the graph as a constant, and the second call reused it. "
    "A value that changes should be an argument, or a `tf.Variable` changed with `assign`.",
)
def fuel_surcharge():
    """The surcharge goes up between two calls. What does the second call give?"""
    surcharge = 2.0

    @tf.function
    def with_fuel(euros):
        return euros + surcharge

    with_fuel(tf.constant(10.0))
    surcharge = 5.0
    return with_fuel(tf.constant(20.0))


fuel_surcharge.mistake(
    "Plain Python would say so. But the second call runs only the graph, and never looks at the "
    "name `surcharge`.",
    answer=25.0,
)
fuel_surcharge.mistake(
    "The graph is remembered, not the result. It runs again, with 20 in its placeholder.",
    answer=12.0,
)
fuel_surcharge.mistake(
    "The graph runs again on the new argument, 20, and it never sees the new surcharge.",
    answer=15.0,
)


def traced(answer, kg):
    return tf.function(answer).get_concrete_function(kg)(kg)


@repair(
    given=lambda rng: {"kg": parcels(rng)},
    observe=traced,
    trials=12,
    assumes=[
        assume.that(
            lambda kg: 0 < kg.min() <= kg.max() <= 5000,
            "`kg` is a vector of one or more weights, of up to 5,000.",
        )
    ],
    method=[ONLY_OPS],
    title="Lightest to heaviest",
    prompt="This works eagerly, but the check runs it inside a `tf.function`. Mend it.",
    hints=[
        "While tracing, `kg` has no values. Every step must be an op.",
        "Two of the `tf.reduce_` functions do what NumPy's `max` and `min` do.",
    ],
    why="Ops can be recorded with no values, and they work eagerly as well.",
)
def spread_of_weights(kg):
    """Return the heaviest weight minus the lightest."""
    return tf.reduce_max(kg) - tf.reduce_min(kg)  # ops only: no NumPy


@spread_of_weights.starter
def _(kg):
    """Return the heaviest weight minus the lightest."""
    values = kg.numpy()
    return values.max() - values.min()


@spread_of_weights.mistake(
    "There is still a `.numpy()`, and while tracing there are no values for it. The caller can "
    "take the result's value afterwards."
)
def _(kg):
    return (tf.reduce_max(kg) - tf.reduce_min(kg)).numpy()


@spread_of_weights.mistake("`argmax` and `argmin` say where the parcels are, not what they weigh.")
def _(kg):
    return tf.argmax(kg) - tf.argmin(kg)


@spread_of_weights.mistake(
    "Python's own functions, such as `max` and `min`, need the values too. The `tf.reduce_` ops of "
    "those names do not."
)
def _(kg):
    return max(kg) - min(kg)


@spread_of_weights.mistake("`tf.maximum` compares two tensors. For the largest in one, reduce it.")
def _(kg):
    return tf.maximum(kg) - tf.minimum(kg)


@spread_of_weights.mistake(
    "That is the last weight minus the first, but the parcels come in any order."
)
def _(kg):
    return kg[-1] - kg[0]


@spread_of_weights.mistake("That is the heaviest weight minus the **mean**. Take off the lightest.")
def _(kg):
    return tf.reduce_max(kg) - tf.reduce_mean(kg)


@predict(
    "value",
    title="Count the traces",
    hints=[
        "Write down the dtype and shape of each tensor. How many different pairs are there?",
        "Then the Python numbers: one trace for each different value.",
    ],
    why="One for both float32 pairs, one for the int32 pair, one for the table, and one for the "
    "Python 6, which the last call reuses: 4.",
)
def count_the_traces():
    """After these six calls, how many traces are there?"""

    @tf.function
    def there_and_back(km):
        return km + km

    there_and_back(tf.constant([3.0, 8.0]))
    there_and_back(tf.constant([5.0, 1.0]))
    there_and_back(tf.constant([3, 8]))
    there_and_back(tf.constant([[3.0, 8.0]]))
    there_and_back(6)
    there_and_back(6)
    return there_and_back.experimental_get_tracing_count()


count_the_traces.mistake(
    "One too many. New values in a tensor need no trace, and nor does a Python value seen before.",
    answer=5,
)
count_the_traces.mistake(
    "One too few. `[3, 8]` has another dtype, and `[[3.0, 8.0]]` another shape.", answer=3
)
count_the_traces.mistake("Two of the calls find a graph that suits them.", answer=6)
count_the_traces.mistake(
    "Two too few. A tensor needs a new trace for a new dtype or shape, and a Python number for a "
    "new value.",
    answer=2,
)


def quotes_and_traces(answer, weights, rates):
    base, per_kg = rates
    quote = tf.function(lambda kg: base + per_kg * kg, autograph=False)
    prices = answer(quote, weights)
    is_a_list = isinstance(prices, list | tuple | np.ndarray) or tf.is_tensor(prices)
    assert is_a_list, "Return the list of prices."
    traces = quote.experimental_get_tracing_count()
    assert traces, "`quote` never ran as a graph."
    return {"the prices": np.ravel(prices).tolist(), "number of traces": traces}


@repair(
    given=lambda rng: {
        "weights": parcels(rng).tolist(),
        "rates": (rng.number(1, 5, step=0.5), rng.number(0.5, 3, step=0.25)),
    },
    observe=quotes_and_traces,
    trials=10,
    assumes=[assume.positive("weights", "rates", say="There is at least one parcel.")],
    title="A slow morning",
    prompt="`quote` is a `tf.function` like `postage`, and `weights` is a list of Python floats. "
    "The prices are right, but every parcel costs a trace. Get them from `quote` with only one.",
    hints=[
        "What kind of thing is `kg` when `quote` receives it?",
        "Tensors of one dtype and shape share a graph, whatever their values.",
    ],
    why="As a tensor, the weight goes into a placeholder, and is no longer part of the graph.",
)
def quote_all(quote, weights):
    """Return a list with the price of each parcel."""
    # Each is a float32 scalar, so the first one's graph suits them all.
    return [quote(tf.constant(kg)) for kg in weights]


@quote_all.starter
def _(quote, weights):
    """Return a list with the price of each parcel."""
    return [quote(kg) for kg in weights]


@quote_all.mistake(
    "There is still a trace for each different weight, as when `quote` receives Python numbers. "
    "Each must be a float32 tensor by the time that `quote` receives it."
)
def _(quote, weights):
    return [tf.constant(quote(kg)) for kg in weights]


@quote_all.mistake("Get the prices by calling `quote` itself: it is what knows the depot's rates.")
def _(quote, weights):
    return [3.0 + 1.5 * kg for kg in weights]


@quote_all.mistake(
    "Parcels of the same weight share one entry. Each needs its own price in the list."
)
def _(quote, weights):
    return [quote(tf.constant(kg)) for kg in dict.fromkeys(weights)]


@quote_all.mistake(
    "The weights have lost their fractions on the way to `quote`. Keep them as floats."
)
def _(quote, weights):
    return [quote(tf.constant(float(int(kg)))) for kg in weights]


def on_three_loads(answer, boxes):
    volumes = answer()
    if volumes is ...:
        return volumes
    assert hasattr(volumes, "get_concrete_function"), "Return a `tf.function`, without calling it."
    return {
        "volumes of all the boxes": volumes(boxes),
        "volume of the first alone": volumes(boxes[:1]),
        "volumes of two such loads": volumes(tf.tile(boxes, [2, 1])),
        "number of traces": volumes.experimental_get_tracing_count(),
    }


@exercise(
    given=lambda rng: {"boxes": rng.numbers((rng.length(), 3), 0.25, 9, step=0.25)},
    observe=on_three_loads,
    trials=10,
    assumes=[assume.positive("boxes", say=""), assume.that(lambda boxes: boxes.shape[1] == 3)],
    method=[ONLY_OPS],
    title="Any number of boxes",
    prompt="`boxes` is a float32 table with a row for each box: its length, width and height. Make "
    "`volumes` a `tf.function` that returns a vector of their volumes, and is traced only once, "
    "however many boxes there are.\n\n"
    "Leave the outer function as it is. The check calls it to get a fresh, untraced `volumes`.",
    hints=[
        "Which axis varies, and which always has length 3? Put `None` for the first.",
        "`input_signature` is a list, even for one argument. `tf.reduce_prod` multiplies along an "
        "axis.",
    ],
    why="`[None, 3]` covers every load, so the first trace is the only one.",
)
def box_volumes():
    """Return the tf.function `volumes`."""
    any_load = tf.TensorSpec([None, 3], tf.float32)

    @tf.function(input_signature=[any_load])
    def volumes(boxes):
        return tf.reduce_prod(boxes, axis=1)  # the three sides merge

    return volumes


@box_volumes.starter
def _():
    """Return the tf.function `volumes`."""

    def volumes(boxes):
        return ...

    return volumes


@box_volumes.mistake(
    "The volumes are right, but each number of boxes is traced. One trace serves them all if "
    "`volumes` has an `input_signature` that leaves the number of rows open."
)
def _():
    return tf.function(lambda boxes: tf.reduce_prod(boxes, axis=1))


@box_volumes.mistake(
    "The boxes do not fit your signature. They are float32, with **two** axes: any number of rows, "
    "and 3 columns."
)
def _():
    vector = tf.TensorSpec([None], tf.float32)
    return tf.function(lambda boxes: tf.reduce_prod(boxes, axis=1), input_signature=[vector])


@box_volumes.mistake("`input_signature` takes a **list** of specs, even when there is only one.")
def _():
    spec = tf.TensorSpec([None, 3], tf.float32)
    return tf.function(lambda boxes: tf.reduce_prod(boxes, axis=1), input_signature=spec)


@box_volumes.mistake(
    "That multiplies everything into one number. Each box needs its own volume: the product along "
    "its row."
)
def _():
    spec = tf.TensorSpec([None, 3], tf.float32)
    return tf.function(lambda boxes: tf.reduce_prod(boxes), input_signature=[spec])


@box_volumes.mistake(
    "That takes three **rows** for the three sides, but each row is a box. The lengths are a "
    "column: `boxes[:, 0]`."
)
def _():
    spec = tf.TensorSpec([None, 3], tf.float32)
    return tf.function(lambda boxes: boxes[0] * boxes[1] * boxes[2], input_signature=[spec])


@box_volumes.mistake(
    "That multiplies down the columns. A box's three sides lie along its row, which is axis 1."
)
def _():
    spec = tf.TensorSpec([None, 3], tf.float32)
    return tf.function(lambda boxes: tf.reduce_prod(boxes, axis=0), input_signature=[spec])


@box_volumes.mistake("That adds each box's sides. A volume is their product.")
def _():
    spec = tf.TensorSpec([None, 3], tf.float32)
    return tf.function(lambda boxes: tf.reduce_sum(boxes, axis=1), input_signature=[spec])


@box_volumes.mistake(
    "The volumes are right, but a second number of boxes still costs a second trace. Only a "
    "signature says in advance what will vary."
)
def _():
    return tf.function(lambda boxes: tf.reduce_prod(boxes, axis=1), reduce_retracing=True)


def for_any_queue(answer, kg, limit):
    plain = getattr(answer, "python_function", answer)
    with patch.object(tf, "cond", wraps=tf.cond) as cond:  # eagerly, only the answer could call it
        if plain(kg, limit) is ...:
            return ...
    assert not cond.called, (
        "That calls `tf.cond` itself. Write an `if`, and leave that to AutoGraph."
    )
    specs = [tf.TensorSpec([None], tf.float32), tf.TensorSpec([], tf.float32)]
    return tf.function(plain).get_concrete_function(*specs)(kg, limit)


def queue(rng):
    """Weights in tenths of the limit: vans that are just full, just over, and badly packed."""
    any_queue = rng.numbers(rng.length() + 4, 0.5, 10, step=0.5)
    telling = [[6, 6, 6, 6], [10], [4, 6, 7, 3], [2, 3], [7, 5, 4, 3, 9], [5, 5.25], [6, 5, 4, 5]]
    tenths = rng.pick([*telling, rng.integers(1, 21, 60) / 2, *[any_queue] * 4])
    tenth = rng.number(0.25, 4, step=0.25) * rng.pick([1, 1, 1, 1, 128])
    return {"kg": tenth * np.array(tenths), "limit": as_tensor(10 * tenth)}


FOR_AND_IF = "Write it with an ordinary `for` and `if`."


@exercise(
    given=queue,
    observe=for_any_queue,
    trials=12,
    match="values",
    assumes=[assume.that(lambda kg, limit: ((kg > 0) & (kg <= limit)).all())],
    method=[
        method.never_calls(
            "while_loop",
            "scan",
            "foldl",
            "py_function",
            "numpy_function",
            say=FOR_AND_IF,
            seen="The loop is handed to one of TensorFlow's functions, not left to AutoGraph.",
        ),
        method.runs("*If", say=FOR_AND_IF, seen="AutoGraph found no `if` to turn into a node."),
    ],
    title="Loading the vans",
    prompt="Parcels come down a belt, and are loaded in that order. If the next one would take the "
    "van **over** `limit`, that van leaves, and the parcel goes into a new one. There is at least "
    "one parcel, and none is over the limit by itself.\n\n"
    "The check traces it for a vector of unknown length, so AutoGraph will turn your loop and its "
    "test into nodes.",
    hints=[
        "Keep two things as you go: the vans so far, starting at 1, and the weight in this van.",
        "Loop with `for parcel in kg:`. Start the weight at `0.0`, since a variable of a graph's "
        "loop must keep its dtype.",
    ],
    why="It reads as plain Python, yet one graph serves a queue of any length: the `for` became a "
    "loop node, with the `if` as a node inside it.",
)
def vans_needed(kg, limit):
    """Return how many vans the parcels in the vector `kg` need."""
    vans, aboard = 1, 0.0
    for parcel in kg:  # on a tensor, so it becomes tf.while_loop
        if aboard + parcel > limit:  # and this becomes tf.cond
            vans += 1
            aboard = 0.0
        aboard += parcel
    return vans


@vans_needed.mistake(
    "That is always one too few. The first van and the last both count, even when they are the "
    "same van."
)
def _(kg, limit):
    vans, aboard = 0, 0.0
    for parcel in kg:
        if aboard + parcel > limit:
            vans += 1
            aboard = 0.0
        aboard += parcel
    return vans


@vans_needed.mistake(
    "A parcel that does not fit takes up no room in the next van. It should be that van's first "
    "load."
)
def _(kg, limit):
    vans, aboard = 1, 0.0
    for parcel in kg:
        aboard += parcel
        if aboard > limit:
            vans += 1
            aboard = 0.0
    return vans


@vans_needed.mistake(
    "A parcel that brings the load exactly to the limit still fits. Only going **over** it needs a "
    "new van."
)
def _(kg, limit):
    vans, aboard = 1, 0.0
    for parcel in kg:
        if aboard + parcel >= limit:
            vans += 1
            aboard = 0.0
        aboard += parcel
    return vans


@vans_needed.mistake(
    "An integer meets a float here, and a variable of a graph's loop must keep one dtype. The "
    "weight in the van must be a float throughout: `0.0`, not `0`."
)
def _(kg, limit):
    vans, aboard = 1, 0
    for parcel in kg:
        if aboard + parcel > limit:
            vans += 1
            aboard = 0
        aboard += parcel
    return vans


@vans_needed.mistake(
    "That would be right if parcels could be split between vans. They go whole, so a van may "
    "leave with room to spare."
)
def _(kg, limit):
    return tf.math.ceil(tf.reduce_sum(kg) / limit)


@vans_needed.mistake(
    "An integer tensor meets a float here. The parcels are floats, so whatever is added to them or "
    "compared with them must be too, such as `0.0`."
)
def _(kg, limit):
    vans, aboard = 1, tf.constant(0)
    for parcel in kg:
        if aboard + parcel > limit:
            vans += 1
    return vans


@vans_needed.mistake(
    "Once the first van is full, each parcel gets a van of its own, as if the load were never "
    "emptied. A new van starts with only the parcel that did not fit."
)
def _(kg, limit):
    return 1 + tf.reduce_sum(tf.cast(tf.cumsum(kg) > limit, tf.int32))


def three_steps(answer, pace, km, hours):
    step = answer(pace)
    if step is ...:
        return step
    assert hasattr(step, "get_concrete_function"), "Return a `tf.function`, without calling it."
    losses = [step(km, hours), step(km, hours), step(km[:1], hours[:1])]
    assert losses[0] is not None, "The step should return the loss."
    return {
        "loss of the first call": losses[0],
        "loss of the second call": losses[1],
        "loss of a third, on the first delivery alone": losses[2],
        "pace afterwards": pace,
    }


def deliveries(rng):
    count = rng.length()
    km, hours = rng.numbers(count, 0.5, 6, step=0.1), rng.numbers(count, 0.1, 3, step=0.1)
    pace, hours = rng.pick([*((each, hours) for each in (1.0, 0.5, 0.0, -0.5, 2.0)), (0.5, km / 2)])
    return {"pace": as_variable(pace), "km": km, "hours": hours}


@exercise(
    given=deliveries,
    observe=three_steps,
    trials=9,
    assumes=[assume.positive("km", "hours", say="")],
    method=[method.gradients(say="Let TensorFlow work out the gradient."), ONLY_OPS],
    points=2,
    title="The depot's old program",
    prompt="""This learns how many hours a delivery takes for each kilometre. Rewrite its step as a
`tf.function` that takes `km` and `hours`, updates the Variable `pace`, and returns the loss from
before the update. Leave `pace` as it comes until the first step: it has its starting value already,
which may not be 1.0.

```text
km = tf.placeholder(tf.float32, [None])
hours = tf.placeholder(tf.float32, [None])
pace = tf.get_variable("pace", initializer=1.0)
errors = tf.sub(tf.mul(pace, km), hours)
loss = tf.reduce_mean(tf.square(errors), reduction_indices=0)
step = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
```""",
    hints=[
        "Decorate `step`, and compute the loss inside a tape. `sub` and `mul` are `-` and `*`.",
        "`minimize` did two things: `tape.gradient(loss, pace)`, and `pace.assign_sub(...)`.",
    ],
    why="The tape runs while tracing, so the gradient and the update are nodes of the graph, just "
    "as `minimize` made them. This is how Keras builds the step for `fit`.",
)
def modern_step(pace):
    """Return a tf.function that takes one step of descent on `pace`."""

    @tf.function
    def step(km, hours):  # the placeholders
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(pace * km - hours))
        pace.assign_sub(0.01 * tape.gradient(loss, pace))  # minimize
        return loss  # the fetch

    return step


@modern_step.starter
def _(pace):
    """Return a tf.function that takes one step of descent on `pace`."""

    def step(km, hours):
        return ...

    return step


@modern_step.mistake(
    "What you return is not a `tf.function`. Return the step itself, wrapped in one, and without "
    "calling it."
)
def _(pace):
    def step(km, hours):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(pace * km - hours))
        pace.assign_sub(0.01 * tape.gradient(loss, pace))
        return loss

    return step


@modern_step.mistake(
    "The loss is right, but `pace` never moves. Each call must also assign to it, as `minimize` "
    "did."
)
def _(pace):
    return tf.function(lambda km, hours: tf.reduce_mean(tf.square(pace * km - hours)))


@modern_step.mistake("An old name is still there. `tf.sub` and `tf.mul` are now `-` and `*`.")
def _(pace):
    return tf.function(lambda km, hours: tf.reduce_mean(tf.sub(tf.mul(pace, km), hours) ** 2))


@modern_step.mistake(
    "The update is right, but that is the loss **after** it. Return the one that the tape saw."
)
def _(pace):
    @tf.function
    def step(km, hours):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(pace * km - hours))
        pace.assign_sub(0.01 * tape.gradient(loss, pace))
        return tf.reduce_mean(tf.square(pace * km - hours))

    return step


@modern_step.mistake("That adds up the squared errors. The old program takes their **mean**.")
def _(pace):
    @tf.function
    def step(km, hours):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(pace * km - hours))
        pace.assign_sub(0.01 * tape.gradient(loss, pace))
        return loss

    return step


@modern_step.mistake("That step goes uphill. Check your signs: it goes **against** the gradient.")
def _(pace):
    @tf.function
    def step(km, hours):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(pace * km - hours))
        pace.assign_add(0.01 * tape.gradient(loss, pace))
        return loss

    return step


def step_that(pace, moves_to):
    def step(km, hours):
        errors = pace * km - hours
        pace.assign(moves_to(tf.reduce_mean(2 * errors * km)))
        return tf.reduce_mean(errors**2)

    return tf.function(step, autograph=False)


@modern_step.mistake("Those steps are at a learning rate of 0.1. The old program's is 0.01.")
def _(pace):
    return step_that(pace, lambda slope: pace - 0.1 * slope)


@modern_step.mistake("Those steps are whole gradients. The old program's learning rate is 0.01.")
def _(pace):
    return step_that(pace, lambda slope: pace - slope)


@modern_step.mistake(
    "Every step starts from the **first** value of `pace`, as when a trace takes it as a "
    "constant. Each call must start from what the Variable holds by then."
)
def _(pace):
    start = pace.numpy()
    return step_that(pace, lambda slope: start - 0.01 * slope)


@modern_step.mistake(
    "`pace` now holds the step. The step is the amount to take **off** what it held."
)
def _(pace):
    return step_that(pace, lambda slope: 0.01 * slope)


@modern_step.mistake(
    "Training starts from 1.0, whatever `pace` held. It needs no initialising: carry on from the "
    "value that it comes with."
)
def _(pace):
    pace.assign(1.0)
    return step_that(pace, lambda slope: pace - 0.01 * slope)


@modern_step.mistake(
    "That trains a Variable of its own, from 1.0. Use the `pace` that you are given."
)
def _(pace):
    own = tf.Variable(1.0)
    return step_that(own, lambda slope: own - 0.01 * slope)


@exercise(
    given=lambda rng: {
        "gradients": rng.numbers((3, rng.length()), -4, 4, step=0.25),
        "counts": rng.numbers(3, 1.0, 12.0) * rng.pick([1, 1, 1, 1, 1, 701]),
    },
    assumes=[
        assume.that(lambda counts: len(counts) == 3),
        assume.whole("counts", say=""),
        assume.positive("counts", say="Each depot has at least one parcel."),
    ],
    method=[method.in_tensorflow()],
    title="Pooling the gradients",
    prompt="Three depots share a batch unevenly. Each sends the gradient of the **mean** loss over "
    "its own parcels: one row of `gradients`, of shape (depots, weights). `counts`, a float32 "
    "vector, says how many parcels each had.",
    hints=[
        "A depot with five times the parcels should count five times as much.",
        "Multiply each row by its count, which needs a column: `counts[:, tf.newaxis]`. Add up "
        "the rows, and divide by the number of parcels.",
    ],
    why="A mean times its count is a sum, and sums can simply be added. That is why each replica "
    "in the picture divides by the size of the whole batch, not of its own share.",
)
def pooled_gradient(gradients, counts):
    """Return the gradient of the mean loss over all the parcels."""
    sums = gradients * counts[:, tf.newaxis]  # undo each depot's own mean
    return tf.reduce_sum(sums, axis=0) / tf.reduce_sum(counts)


@pooled_gradient.mistake(
    "A plain mean makes every depot count the same. That is right only when the shares are equal."
)
def _(gradients, counts):
    return tf.reduce_mean(gradients, axis=0)


@pooled_gradient.mistake(
    "That is the plain sum of the rows. They are means, so each must count by its depot's share of "
    "all the parcels."
)
def _(gradients, counts):
    return tf.reduce_sum(gradients, axis=0)


@pooled_gradient.mistake(
    "The counts line up with the last axis, as a vector does. Each belongs with a **row**, so they "
    "must form a column."
)
def _(gradients, counts):
    return tf.reduce_sum(gradients * counts, axis=0) / tf.reduce_sum(counts)


@pooled_gradient.mistake(
    "That is the gradient of the **total** loss. Divide it by the number of parcels."
)
def _(gradients, counts):
    return tf.reduce_sum(gradients * counts[:, tf.newaxis], axis=0)


@pooled_gradient.mistake("That divides by the number of depots. Divide by the number of parcels.")
def _(gradients, counts):
    return tf.reduce_mean(gradients * counts[:, tf.newaxis], axis=0)


@pooled_gradient.mistake(
    "That is one number for all the weights. Each needs its own gradient, so only the axis of "
    "depots should go."
)
def _(gradients, counts):
    return tf.reduce_sum(gradients * counts[:, tf.newaxis]) / tf.reduce_sum(counts)


@pooled_gradient.mistake(
    "That is a third of the right gradient, as when the rows are averaged after each has its "
    "share. The shares should be **added**."
)
def _(gradients, counts):
    return tf.reduce_mean(gradients * counts[:, tf.newaxis], axis=0) / tf.reduce_sum(counts)


@pooled_gradient.mistake(
    "That divides each row by its count, but the rows are means already. Multiply, to get each "
    "depot's sum."
)
def _(gradients, counts):
    return tf.reduce_sum(gradients / counts[:, tf.newaxis], axis=0)
