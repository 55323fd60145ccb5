import math
from itertools import islice

import numpy as np

from tutorlib import tf
from tutorlib.exercises import (
    as_variable,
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
    "shape",
    title="Photos of melons",
    hints=[
        "Along which axis does `from_tensor_slices` cut?",
        "An element has the same shape as `photos[0]`.",
    ],
    why="Slicing along axis 0 uses that axis up: there are 20 elements, each one whole photo.",
)
def one_photo():
    """`next(iter(...))` fetches a dataset's first element. What is its shape?"""
    photos = tf.zeros([20, 8, 6])
    album = tf.data.Dataset.from_tensor_slices(photos)
    return next(iter(album))


one_photo.mistake("That is the whole tensor. An element is one slice of it.", answer=(20, 8, 6))
one_photo.mistake("Axis 0 is removed, as by `photos[0]`, not kept with length 1.", answer=(1, 8, 6))
one_photo.mistake("The cut is along the **first** axis, so it is the 20 that goes.", answer=(20, 8))


def priced_melons(rng):
    count = rng.length()
    return {
        "weights": rng.numbers(count, 0.5, 4, step=0.1),
        "prices": rng.numbers(count, 0, 15, step=0.1),
    }


@repair(
    given=priced_melons,
    assumes=[assume.not_negative("weights", "prices", say="")],
    match="exact",
    title="A weight and its price",
    prompt="Run the check to see how this fails. The error is puzzling, because `prices` has been "
    "taken for a different argument, the dataset's name. Mend the call.",
    hints=[
        "Count the round brackets in the line that made `crate`.",
        "All the data goes in as one argument: a tuple of the two tensors.",
    ],
    why="A tuple of tensors is sliced member by member, so each element is a tuple too.",
)
def pair_up(weights, prices):
    """Return a dataset whose elements are (weight, price) tuples."""
    # The inner brackets make one tuple of the two tensors.
    return tf.data.Dataset.from_tensor_slices((weights, prices))


@pair_up.starter
def _(weights, prices):
    """Return a dataset whose elements are (weight, price) tuples."""
    return tf.data.Dataset.from_tensor_slices(weights, prices)


@pair_up.mistake(
    "There are two elements: all the weights, then all the prices. This happens when a **list** of "
    "the two is sliced, since it turns into one tensor with two rows. A tuple is sliced member by "
    "member."
)
def _(weights, prices):
    return tf.data.Dataset.from_tensor_slices([weights, prices])


@pair_up.mistake("The pairs are in the wrong order. The weight comes first.")
def _(weights, prices):
    return tf.data.Dataset.from_tensor_slices((prices, weights))


@pair_up.mistake(
    "There is one element, which holds all the melons. Each melon should be an element, as when "
    "`from_tensor_slices` is given a tuple of the two tensors."
)
def _(weights, prices):
    return tf.data.Dataset.from_tensors((weights, prices))


@pair_up.mistake(
    "The numbers are paired, but each pair is one vector, not a tuple. Slice a tuple of the two "
    "tensors."
)
def _(weights, prices):
    return tf.data.Dataset.from_tensor_slices(tf.stack([weights, prices], axis=1))


@predict(
    "shape",
    title="The last batch",
    hints=[
        "How many full batches are there, and how many melons are left over?",
        "A batch has an axis for its melons, and then the axis of features that each one had.",
    ],
    why="Three full batches use 48 melons. The other 2 make the last, each with its 3 features.",
)
def last_batch():
    """Fifty melons have three features each, all 1 here. What is the shape of the last batch?"""
    lorry = tf.data.Dataset.from_tensor_slices(tf.ones([50, 3]))
    return list(lorry.batch(16))[-1]


last_batch.mistake("That is a full batch. Does 16 go into 50 exactly?", answer=(16, 3))
last_batch.mistake("Two melons, yes, but each still has its three features.", answer=(2,))
last_batch.mistake("4 is the number of batches. How many melons are in the last?", answer=(4, 3))
last_batch.mistake(
    "Only two melons are left after three full batches, and nothing is added to fill the last.",
    answer=(14, 3),
)
last_batch.mistake(
    "That is one melon. Even a short batch has an axis that counts its melons.", answer=(3,)
)


def training_plan(rng):
    size = rng.length(large=64)
    left_over = rng.pick([1, 0, size - 1, size // 2])
    examples = size * rng.length(least=0) + left_over
    return {"examples": examples, "batch_size": size, "epochs": rng.length()}


def as_a_count(answer, examples, batch_size, epochs):
    steps = answer(examples, batch_size, epochs)
    only_looks_whole = np.asarray(steps).dtype.kind == "f" and np.all(np.mod(steps, 1) == 0)
    assert not only_looks_whole, "That is a float, and the task asks for an int."
    return steps


@exercise(
    given=training_plan,
    observe=as_a_count,
    assumes=[assume.positive("examples", "batch_size", "epochs", say="Each is at least 1.")],
    title="How long will it train?",
    prompt="There are `examples` melons, and no batch is dropped. All three are Python ints.",
    hints=[
        "First find the steps in one epoch. A short last batch is a step too.",
        "`//` gives the full batches, and `%` what is left. Add a step only if something is left.",
    ],
    why="Each batch is one step, the short one included, and every epoch deals them all again.",
)
def count_steps(examples, batch_size, epochs):
    """Return the total number of steps, as an int."""
    each_epoch = examples // batch_size
    if examples % batch_size:  # the leftovers make one more batch
        each_epoch += 1
    return each_epoch * epochs


@count_steps.mistake(
    "That counts only the full batches. The short batch at the end of each epoch is a step too."
)
def _(examples, batch_size, epochs):
    return examples // batch_size * epochs


@count_steps.mistake("When the batch size divides exactly, there is no short batch to add.")
def _(examples, batch_size, epochs):
    return (examples // batch_size + 1) * epochs


@count_steps.mistake("That is one epoch. Each of the others takes as many steps again.")
def _(examples, batch_size, epochs):
    return math.ceil(examples / batch_size)


@count_steps.mistake("There is no part of a step: each epoch's short batch takes a whole one.")
def _(examples, batch_size, epochs):
    return examples / batch_size * epochs


@count_steps.mistake(
    "That runs the epochs together, but each has a short batch of its own. One epoch's steps must "
    "be a whole number before you multiply."
)
def _(examples, batch_size, epochs):
    return math.ceil(examples * epochs / batch_size)


@count_steps.mistake(
    "That rounds to the nearest whole batch. Even one melon left over takes a step, so always "
    "round **up**."
)
def _(examples, batch_size, epochs):
    return round(examples / batch_size) * epochs


@count_steps.mistake(
    "That runs the epochs together and counts only full batches. Find the steps in one epoch "
    "first, with its short batch."
)
def _(examples, batch_size, epochs):
    return examples * epochs // batch_size


@count_steps.mistake(
    "That is a step for each melon left over. Together they make only one more batch."
)
def _(examples, batch_size, epochs):
    return (examples // batch_size + examples % batch_size) * epochs


@count_steps.mistake(
    "The full batches are counted for only one epoch. **All** of an epoch's steps must be "
    "multiplied by `epochs`: check any brackets."
)
def _(examples, batch_size, epochs):
    return examples // batch_size + (examples % batch_size > 0) * epochs


@count_steps.mistake("The short batch is counted only once. Every epoch has one of its own.")
def _(examples, batch_size, epochs):
    return examples // batch_size * epochs + (examples % batch_size > 0)


@count_steps.mistake("That is a step for each melon. A step takes a whole batch.")
def _(examples, batch_size, epochs):
    return examples * epochs


first_out = choice(
    "A thousand melons are numbered from 0, in order, and go through `.shuffle(5)`. Which of them "
    "could come out **first**?",
    wrong("Any of the thousand.", "Only those in the buffer can be chosen, and it holds five."),
    wrong("Only melon 0.", "That would be a buffer of 1, which does not shuffle at all."),
    wrong("Any of 0 to 5.", "Melon 5 is the sixth. It enters only when another has left."),
    right("Any of 0 to 4.", "The buffer fills with the first five, and one of them is drawn."),
    title="First out of the buffer",
    hints=[
        "Before anything comes out, the buffer is filled from the front of the line.",
        "List the melons that are in it at that moment.",
    ],
)


FIRST = 500  # the examples are numbered from here, so that their places do not pass for them


def one_epoch_of(dealt, count):
    batches = list(islice(dealt.as_numpy_iterator(), count + 1))  # it might repeat for ever
    assert all(isinstance(batch, np.ndarray) and batch.ndim == 1 for batch in batches), (
        "Each element should be one batch: a vector of examples, as one call of `.batch` makes."
    )
    batches = [batch - FIRST for batch in batches]
    order = np.concatenate([np.arange(0), *batches])
    assert len(order) >= count, f"An epoch deals only {len(order)} of the {count} examples."
    assert np.array_equal(np.sort(order), np.arange(count)), (
        "An epoch should deal every element of `examples` once, and only once."
    )
    return batches


def flaw_in(epochs, count):
    """What these epochs have not yet shown of a full shuffle, if anything."""
    orders = np.array([np.concatenate(batches) for batches in epochs])
    leap = (orders - np.arange(count)).max()  # how many places early any example came out
    companions = {frozenset(batch) for batches in epochs for batch in batches if 0 in batch}
    if not leap:
        return "The examples come out in their old order."
    if (orders == orders[0]).all():
        return "Every epoch has the same order. Each should be shuffled again."
    if len(companions) == 1 and 1 < len(companions.pop()) < count:
        return "The first example always has the same companions in its batch."
    if count > 1000 and np.corrcoef(orders[0, 1:], orders[0, :-1])[0, 1] > 0.1:
        return (
            f"With {count:,} examples, those that began near each other still come out together. "
            "A full shuffle mixes single examples, in a buffer as large as the dataset."
        )
    if leap < 0.9 * (count - 1):
        return (
            f"With {count:,} examples, the last ones did not come out first in any epoch. A full "
            "shuffle needs a buffer as large as the dataset, however large that is."
        )
    return None


def how_it_deals(answer, count, size):
    dealt = answer(tf.data.Dataset.range(FIRST, FIRST + count), size)
    assert isinstance(dealt, tf.data.Dataset), "Return a dataset."
    epochs = [one_epoch_of(dealt, count)]
    # A fair shuffle may look flawed at first, but hardly once in a million after this many epochs.
    enough = min(150, 2 + 6000 // count)
    while count > 1 and (flaw := flaw_in(epochs, count)):
        assert len(epochs) < enough, flaw
        epochs += [one_epoch_of(dealt, count) for _ in epochs]
    return {"batch sizes": sorted(map(len, epochs[0]), reverse=True)}


def examples_to_deal(rng):
    count, size = rng.pick([(10, 4), (6, 2), (120_000, 1024), (3, 5), (1, 2), (5, 1)])
    return {"count": count + size * int(rng.integers(2)) * (count > size), "size": size}


@repair(
    given=examples_to_deal,
    observe=how_it_deals,
    method=[
        method.calls(
            "data.Dataset.shuffle",
            say="Let the dataset do the shuffling.",
            seen="No dataset's `.shuffle` was called.",
        )
    ],
    trials=6,
    title="A fair deal",
    prompt="`examples` is a dataset, of any length. This is meant to deal it in fully shuffled "
    "batches, new in every epoch, but it comes out in its old order. There are **two** faults.",
    hints=[
        "What happens to the dataset that `shuffle` returns? And is its buffer large enough?",
        "Chain the two calls. `len(examples)` is the size that the buffer needs.",
    ],
    why="The shuffled dataset is the one that gets batched, and its buffer holds every example.",
)
def fair_batches(examples, size):
    """Return `examples`, fully shuffled, in batches of `size`."""
    # Each method returns a new dataset, so chain them: shuffle first.
    return examples.shuffle(len(examples)).batch(size)


@fair_batches.starter
def _(examples, size):
    """Return `examples`, fully shuffled, in batches of `size`."""
    examples.shuffle(size)
    return examples.batch(size)


@fair_batches.mistake(
    "It shuffles now, but not fully, as when the buffer is too small. The buffer needs room for "
    "all `len(examples)` examples."
)
def _(examples, size):
    return examples.shuffle(size).batch(size)


@fair_batches.mistake(
    "The batches are not mixed again. This happens when `.shuffle` comes after `.batch`, and "
    "moves them whole. Any example should be able to land in any batch."
)
def _(examples, size):
    return examples.batch(size).shuffle(len(examples))


@fair_batches.mistake(
    "What you return is not shuffled. This happens when the **new** dataset that `.shuffle` gives "
    "is not the one that is batched, or when its buffer holds only one example."
)
def _(examples, size):
    examples.shuffle(len(examples))
    return examples.batch(size)


@fair_batches.mistake(
    "Some examples are lost. Those that do not fill a batch should make a short one at the end."
)
def _(examples, size):
    return examples.shuffle(len(examples)).batch(size, drop_remainder=True)


def in_batches(answer, weights, batch_size):
    return answer(tf.data.Dataset.from_tensor_slices(weights).batch(batch_size))


@exercise(
    given=lambda rng: {
        "weights": rng.numbers(rng.length() + rng.pick([3, 0, 6]), 0.5, 9, step=0.1),
        "batch_size": rng.length(),
    },
    assumes=[assume.positive("weights", say="There is at least one melon.")],
    observe=in_batches,
    match="values",
    title="The average melon",
    prompt="`batches` is a dataset of melons' weights, already batched, and its last batch may be "
    "short. Every melon should count equally.",
    hints=[
        "If you average the batches' averages, how much does a melon alone in its batch count?",
        "Keep two running totals: the kilograms, and the number of melons, `len(batch)`.",
    ],
    why="Totals can be added across batches of any size. Divide once, at the end.",
)
def average_weight(batches):
    """Return the mean weight in a dataset of float32 vectors."""
    kilograms, count = 0.0, 0
    for batch in batches:
        kilograms += tf.reduce_sum(batch)
        count += len(batch)  # the last batch may hold fewer
    return kilograms / count


@average_weight.mistake(
    "That is the mean of the batches' means, in which a short batch counts as much as a full one."
)
def _(batches):
    return tf.reduce_mean([tf.reduce_mean(batch) for batch in batches])


@average_weight.mistake(
    "That is the total weight divided by the number of **batches**. Divide by the number of melons."
)
def _(batches):
    return sum(tf.reduce_sum(batch) for batch in batches) / len(batches)


@average_weight.mistake(
    "A dataset is not a tensor. Loop over it, and you get a tensor for each batch."
)
def _(batches):
    return tf.reduce_mean(batches)


@average_weight.mistake(
    "That counts the last batch as if it were full. Each batch counts for as many melons as it "
    "really holds."
)
def _(batches):
    full = len(next(iter(batches)))
    return sum(tf.reduce_sum(batch) for batch in batches) / (full * len(batches))


@average_weight.mistake("That is the total weight. Divide it by the number of melons.")
def _(batches):
    return sum(tf.reduce_sum(batch) for batch in batches)


@average_weight.mistake(
    "That is the mean of the first batch alone. Every batch must count. If you have a `return` "
    "inside a loop, it ends the loop at once."
)
def _(batches):
    return tf.reduce_mean(next(iter(batches)))


@average_weight.mistake(
    "That is the mean of the last batch alone. Every batch must add to the totals, and none may "
    "replace them."
)
def _(batches):
    return tf.reduce_mean(list(batches)[-1])


@average_weight.mistake("That leaves out the short batch. Its melons count too.")
def _(batches):
    sizes = [len(batch) for batch in batches]
    return tf.reduce_mean([batch for batch in batches if len(batch) == sizes[0]])


@average_weight.mistake(
    "That counts every batch as if it were as long as the **last**. Each counts for as many melons "
    "as it really holds."
)
def _(batches):
    last = len(list(batches)[-1])
    return sum(tf.reduce_sum(batch) for batch in batches) / (last * len(batches))


@average_weight.mistake(
    "That divides the batches' **means** by the number of melons. Add up each batch's total."
)
def _(batches):
    return sum(map(tf.reduce_mean, batches)) / sum(map(len, batches))


BATCHES_AND_TAPE = "Get the batches from a `tf.data.Dataset`, and the gradients from a tape."


def market_day(rng):
    count = rng.length(large=9) + rng.pick([1, 0, 2, 0])
    return {
        "weights": rng.numbers(count, 0.5, 3, step=0.1),
        "prices": rng.numbers(count, 1, 12, step=0.1),
        "per_kilo": as_variable(rng.number(0, 2, step=0.5)),
        "epochs": rng.length(most=5),
    }


@exercise(
    given=market_day,
    trials=12,
    assumes=[assume.positive("weights", "prices", "epochs", say="There is at least one epoch.")],
    method=[
        method.tape(BATCHES_AND_TAPE),
        method.calls(
            "data.Dataset.batch",
            "data.Dataset.padded_batch",
            "data.Dataset.window",
            say=BATCHES_AND_TAPE,
            seen="No dataset was asked to make batches.",
        ),
    ],
    title="The price of a kilo",
    prompt="Write a whole mini-batch loop. `weights` and `prices` are vectors, with an entry for "
    "each melon. The model's price is `per_kilo` × the melon's weight, and the loss is its mean "
    "squared error on the batch. So that your result can be checked, **do not shuffle**.",
    hints=[
        "Make the dataset of pairs and batch it. Then loop over epochs, and inside that, batches.",
        "Each batch gets a tape of its own, a loss from its own `x` and `y`, and an `assign_sub`.",
    ],
    why="The update is inside both loops, so there is one step for every batch of every epoch.",
)
def fit_price(weights, prices, per_kilo, epochs):
    """Train the Variable `per_kilo` in place, for `epochs` epochs.

    Use batches of 2, drop none, and use a learning rate of 0.02.
    """
    pairs = tf.data.Dataset.from_tensor_slices((weights, prices))
    for _ in range(epochs):
        for x, y in pairs.batch(2):  # one step for each batch
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(per_kilo * x - y))
            per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "That is a single epoch's training. Every epoch must go through all the batches again, and "
    "carry on from where the last one left `per_kilo`."
)
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "Only each epoch's last batch makes a step. Every batch needs an update of its own: check what "
    "is inside your loop."
)
def _(weights, prices, per_kilo, epochs):
    for _ in range(epochs):
        for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "Every step is taken on all the melons. Its loss should use only the current batch."
)
def _(weights, prices, per_kilo, epochs):
    for _ in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * weights - prices))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("That takes a step for each melon. Each step should use a batch of 2.")
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "A full batch's step is twice as long as it should be, as when the squared errors are "
    "added up. The loss is "
    "their **mean** over the batch."
)
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "That is one epoch short. There should be exactly `epochs` passes through the batches."
)
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs - 1):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("With an odd number of melons, the last is never used. Keep the short batch.")
def _(weights, prices, per_kilo, epochs):
    pairs = tf.data.Dataset.from_tensor_slices((weights, prices))
    for x, y in pairs.batch(2, drop_remainder=True).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "With an odd number of melons, a batch runs on from one epoch into the next, as when the "
    "melons are repeated before they are batched. Each epoch ends with its own short batch."
)
def _(weights, prices, per_kilo, epochs):
    pairs = tf.data.Dataset.from_tensor_slices((weights, prices))
    for x, y in pairs.repeat(epochs).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("Those steps go uphill. Check your signs: each goes **against** its slope.")
def _(weights, prices, per_kilo, epochs):
    pairs = tf.data.Dataset.from_tensor_slices((weights, prices))
    for x, y in pairs.batch(2).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_add(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake(
    "That is one step in each epoch, on all the melons at once. Take a step for each batch of 2."
)
def _(weights, prices, per_kilo, epochs):
    pairs = tf.data.Dataset.from_tensor_slices((weights, prices))
    for x, y in pairs.batch(len(weights)).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


def descend(weights, prices, per_kilo, epochs, rate=0.02, mean=np.mean):
    """Descent by the formula, which is quicker to try than a tape."""
    price, pairs = float(per_kilo), np.array([weights, prices])
    for x, y in np.split(pairs, range(2, len(weights), 2), axis=1) * epochs:
        price -= rate * mean(2 * x * (price * x - y))
    per_kilo.assign(price)


@fit_price.mistake(
    "That is one epoch too many. There should be exactly `epochs` passes through the batches."
)
def _(weights, prices, per_kilo, epochs):
    descend(weights, prices, per_kilo, epochs + 1)


@fit_price.mistake(
    "The short batch's step is half as long as it should be. Its mean divides by its own length, "
    "which is not always 2."
)
def _(weights, prices, per_kilo, epochs):
    descend(weights, prices, per_kilo, epochs, mean=lambda slopes: slopes.sum() / 2)


@fit_price.mistake(
    "Those steps are at a rate of 0.01, or on half the loss. Use 0.02 and the mean squared error."
)
def _(weights, prices, per_kilo, epochs):
    descend(weights, prices, per_kilo, epochs, rate=0.01)


@fit_price.mistake("Those steps are ten times too long. The learning rate is 0.02.")
def _(weights, prices, per_kilo, epochs):
    descend(weights, prices, per_kilo, epochs, rate=0.2)


@fit_price.mistake("Only the first batch is ever used. Each epoch goes through them all.")
def _(weights, prices, per_kilo, epochs):
    descend(weights[:2], prices[:2], per_kilo, epochs)


@fit_price.mistake(
    "The weights and the prices have changed places. The model multiplies the **weight** by "
    "`per_kilo`, and is compared with the price."
)
def _(weights, prices, per_kilo, epochs):
    descend(prices, weights, per_kilo, epochs)


@fit_price.mistake("That trains from 0. Start from what `per_kilo` holds when it is handed to you.")
def _(weights, prices, per_kilo, epochs):
    per_kilo.assign(0.0)
    descend(weights, prices, per_kilo, epochs)
