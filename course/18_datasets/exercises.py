import math

import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_variable, choice, exercise, predict, repair, right, wrong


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
    weights = rng.choice(np.arange(15, 45), rng.integers(3, 5), replace=False) / 10
    return {"weights": weights, "prices": (2 * weights + rng.uniform(0, 1, len(weights))).round(1)}


@repair(
    given=priced_melons,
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
    "A **list** is turned into one tensor with two rows, so you get two elements: all the weights, "
    "then all the prices. Use a tuple."
)
def _(weights, prices):
    return tf.data.Dataset.from_tensor_slices([weights, prices])


@pair_up.mistake("The pairs are back to front. The weight comes first.")
def _(weights, prices):
    return tf.data.Dataset.from_tensor_slices((prices, weights))


@predict(
    "shape",
    title="The end of the lorry",
    hints=[
        "How many full batches are there, and how many melons are left over?",
        "A batch has an axis for its melons, and then the axis of features that each one had.",
    ],
    why="Three full batches use 48 melons. The other 2 make the last, each with its 3 features.",
)
def last_batch():
    """Fifty melons have three features each. What is the shape of the last batch?"""
    lorry = tf.data.Dataset.from_tensor_slices(tf.ones([50, 3]))
    return list(lorry.batch(16))[-1]


last_batch.mistake("That is a full batch. Does 16 go into 50 exactly?", answer=(16, 3))
last_batch.mistake("Two melons, yes, but each still has its three features.", answer=(2,))
last_batch.mistake("4 is the number of batches. How many melons are in the last?", answer=(4, 3))


def plan(left_over):
    def given(rng):
        size = int(rng.choice([16, 32, 50]))
        examples = size * int(rng.integers(3, 30)) + left_over
        return {"examples": examples, "batch_size": size, "epochs": int(rng.integers(2, 6))}

    return given


@exercise(
    given=[plan(3), plan(0), plan(11)],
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


@count_steps.mistake("`//` rounds down, which forgets the short batch at the end of each epoch.")
def _(examples, batch_size, epochs):
    return examples // batch_size * epochs


@count_steps.mistake("When the batch size divides exactly, there is no short batch to add.")
def _(examples, batch_size, epochs):
    return (examples // batch_size + 1) * epochs


@count_steps.mistake("That is one epoch. Each of the others takes as many steps again.")
def _(examples, batch_size, epochs):
    return math.ceil(examples / batch_size)


@count_steps.mistake("There is no part of a step: a short batch takes a whole one. Round **up**.")
def _(examples, batch_size, epochs):
    return examples / batch_size * epochs


@count_steps.mistake("Every epoch has a short batch of its own. Round up before you multiply.")
def _(examples, batch_size, epochs):
    return math.ceil(examples * epochs / batch_size)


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


def how_it_deals(answer, count, size):
    dealt = answer(tf.data.Dataset.range(count), size)
    assert isinstance(dealt, tf.data.Dataset), "Return a dataset."
    epochs = [[batch.numpy() for batch in dealt] for _ in range(40)]
    assert np.ndim(epochs[0][0]) == 1, "Each element should be one batch: call `.batch` once."
    companions = {n for epoch in epochs for batch in epoch if 0 in batch for n in batch}
    return {
        "batch sizes": sorted((len(batch) for batch in epochs[0]), reverse=True),
        "every example once an epoch": sorted(np.concatenate(epochs[0])) == list(range(count)),
        "companions change": len(companions) > size,
        "the last examples can come first": any(max(e[0]) >= count - 2 for e in epochs),
    }


@repair(
    given=lambda rng: {"count": int(rng.integers(25, 30)), "size": int(rng.choice([6, 8, 10]))},
    observe=how_it_deals,
    trials=2,
    title="A fair deal",
    prompt="`examples` is a dataset, of any length. This is meant to deal it in fully shuffled "
    "batches, but it comes out in its old order. There are **two** faults.",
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
    "It shuffles now, but the buffer is too small, so late examples never come early."
)
def _(examples, size):
    return examples.shuffle(size).batch(size)


@fair_batches.mistake("That moves whole batches, whose members never change. Shuffle first.")
def _(examples, size):
    return examples.batch(size).shuffle(len(examples))


@fair_batches.mistake("Nothing is shuffled. `.shuffle` returns a **new** dataset: batch that one.")
def _(examples, size):
    examples.shuffle(len(examples))
    return examples.batch(size)


def in_batches(answer, weights, batch_size):
    return answer(tf.data.Dataset.from_tensor_slices(weights).batch(batch_size))


def one_giant_last(rng):
    size = int(rng.integers(3, 5))
    weights = np.append(rng.uniform(1, 3, 2 * size), rng.uniform(7, 9)).round(1)
    return {"weights": weights, "batch_size": size}


@exercise(
    given=one_giant_last,
    observe=in_batches,
    match="values",
    title="The average melon",
    prompt="`batches` is a dataset of melons' weights, already batched, and its last batch may be "
    "short. Every melon should count equally.",
    hints=[
        "If you average the batches' averages, how much say does a melon alone in its batch get?",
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


@average_weight.mistake("`len(batches)` counts the batches. Divide by the number of melons.")
def _(batches):
    return sum(tf.reduce_sum(batch) for batch in batches) / len(batches)


@average_weight.mistake(
    "A dataset is not a tensor. Loop over it, and you get a tensor for each batch."
)
def _(batches):
    return tf.reduce_mean(batches)


def market_day(rng):
    weights = rng.uniform(1, 3, 5).round(1)
    return {
        "weights": weights,
        "prices": (weights * rng.integers(3, 6) + rng.uniform(-1, 1, 5)).round(1),
        "per_kilo": as_variable(np.float32(0)),
        "epochs": int(rng.integers(3, 5)),
    }


def after_training(answer, weights, prices, per_kilo, epochs):
    answer(weights, prices, per_kilo, epochs)
    return {"per_kilo afterwards": float(per_kilo.numpy())}


@exercise(
    given=market_day,
    observe=after_training,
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


@fit_price.mistake("That is a single epoch. Put the loop over batches inside a loop over epochs.")
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("Only each epoch's last batch makes a step. Indent the update one level more.")
def _(weights, prices, per_kilo, epochs):
    for _ in range(epochs):
        for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("Your loss uses all of `weights` and `prices`. Use only the batch in hand.")
def _(weights, prices, per_kilo, epochs):
    for _ in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * weights - prices))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("That takes a step for each melon. Loop over what `.batch(2)` returns.")
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("The squared errors are being added up. Take their **mean**.")
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))


@fit_price.mistake("That is one epoch short. `range(epochs)` has the right number of turns.")
def _(weights, prices, per_kilo, epochs):
    for x, y in tf.data.Dataset.from_tensor_slices((weights, prices)).batch(2).repeat(epochs - 1):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(per_kilo * x - y))
        per_kilo.assign_sub(0.02 * tape.gradient(loss, per_kilo))
