import numpy as np

from tutorlib import tf
from tutorlib.exercises import choice, exercise, predict, repair, right, wrong


def scores(rng, photos, classes):
    """Logits with no ties."""
    return rng.choice(np.arange(-15, 30), (photos, classes), replace=False) / 10


@predict(
    "shape",
    title="Three days at the feeder",
    hints=[
        "Start from the shape of `seen`. What does each single label turn into?",
        "Each label becomes a list of `depth` numbers, inside the brackets that were there.",
    ],
    why="Every label becomes a row of 5, so a new last axis is added to `(3, 2)`.",
)
def visits_shape():
    """The first two visitors on each of three days, now with five classes. What is the shape?"""
    seen = tf.constant([[0, 2], [1, 1], [2, 0]])
    return tf.one_hot(seen, depth=5)


visits_shape.mistake(
    "The days are not merged: `one_hot` keeps the axes it is given.", answer=(6, 5)
)
visits_shape.mistake(
    "Only three classes came, but `depth` sets the number of columns.", answer=(3, 2, 3)
)
visits_shape.mistake("Each day has two labels, and each gets its own row.", answer=(3, 5))
visits_shape.mistake("That is the shape of `seen`. Each label in it becomes a row.", answer=(3, 2))
visits_shape.mistake(
    "Each row stands where its label did, so the new axis is last.", answer=(5, 3, 2)
)


def book_numbers(rng):
    kinds = int(rng.integers(3, 6))
    return {"numbers": rng.permutation([1, kinds, *rng.integers(1, kinds + 1, 5)]), "kinds": kinds}


@repair(
    given=book_numbers,
    title="The neighbour's tally",
    prompt="Adding up one-hot rows counts the visits of each bird. But the neighbour numbers the "
    "birds from 1 to `kinds`, and this tally says that the first bird never came. Mend it.",
    hints=[
        "Which column does bird number 1 land in? Which should it land in?",
        "Change the labels before they reach `tf.one_hot`, and leave the depth alone.",
    ],
    why="Taking 1 off makes the labels run from 0 to `kinds - 1`, as the columns do.",
)
def count_visits(numbers, kinds):
    """Return `kinds` float32 counts, starting with bird 1."""
    rows = tf.one_hot(numbers - 1, kinds)  # bird 1 belongs in column 0
    return tf.reduce_sum(rows, axis=0)


@count_visits.starter
def _(numbers, kinds):
    """Return `kinds` float32 counts, starting with bird 1."""
    rows = tf.one_hot(numbers, kinds)
    return tf.reduce_sum(rows, axis=0)


@count_visits.mistake("Nobody is lost now, but there is a spare count in front, for a bird 0.")
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers, kinds + 1), axis=0)


@count_visits.mistake("That moves the labels the wrong way. Bird 1 should land in column 0.")
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers + 1, kinds), axis=0)


@count_visits.mistake(
    "The labels are right now, but there are still `kinds` birds: keep the depth."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers - 1, kinds - 1), axis=0)


@predict(
    "value",
    title="A blurred photo",
    hints=[
        "Only the gaps matter, so you may add 3 to every logit first.",
        "Two logits are level, and the third is 100 behind. How large is its exponential?",
    ],
    why="The third exponential is next to nothing, and two equal logits share the rest equally.",
)
def level_scores():
    """What are the three probabilities? Give a list, to two decimal places."""
    return tf.nn.softmax([-3.0, -3.0, -103.0])


level_scores.mistake(
    "Negative logits are not ruled out. Probabilities add up to 1, however low the logits are.",
    answer=[0.0, 0.0, 0.0],
)
level_scores.mistake(
    "That divides the logits by their total. Exponentials come first, and −103 is the **lowest**.",
    answer=[0.03, 0.03, 0.94],
)
level_scores.mistake(
    "Only equal logits get equal shares, and −103 is far behind.", answer=[0.33, 0.33, 0.33]
)
level_scores.mistake(
    "The **highest** logit is the likeliest, and −103 is the lowest.", answer=[0.0, 0.0, 1.0]
)
level_scores.mistake(
    "Those are percentages. A probability runs from 0 to 1.", answer=[50.0, 50.0, 0.0]
)


def by_hand(answer, logits):
    names = getattr(answer, "python_function", answer).__code__.co_names
    assert "softmax" not in names, "That calls the built-in softmax."
    return answer(logits)


@exercise(
    given=[lambda rng: {"logits": scores(rng, 3, 3)}, lambda rng: {"logits": scores(rng, 2, 4)}],
    observe=by_hand,
    title="Softmax by hand",
    prompt="To see that there is no magic in it, do this without `tf.nn.softmax`.",
    hints=[
        "Take `tf.exp` of everything. Each row then needs its own total.",
        "Sum along axis 1 with `keepdims=True`, so that the totals form a column.",
    ],
    why="The totals have shape `(photos, 1)`, so each is stretched along its own row.",
)
def own_softmax(logits):
    """`logits` is (photos, classes). Return the probabilities."""
    raised = tf.exp(logits)
    # One total for each photo, kept as a column so that it broadcasts.
    return raised / tf.reduce_sum(raised, axis=1, keepdims=True)


@own_softmax.mistake("The whole table adds up to 1. Each **row** should: give the sum an axis.")
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits))


@own_softmax.mistake(
    "The totals are right, but a vector lines up with the columns. Use `keepdims=True`."
)
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits), axis=1)


@own_softmax.mistake("Your columns add up to 1. The classes of one photo lie along axis 1.")
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits), axis=0, keepdims=True)


@own_softmax.mistake("Those are shares of the logits themselves. Take `tf.exp` first.")
def _(logits):
    return logits / tf.reduce_sum(logits, axis=1, keepdims=True)


@own_softmax.mistake("Divide by the total of the **exponentials**, not of the logits.")
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(logits, axis=1, keepdims=True)


@own_softmax.mistake("Build it yourself, from `tf.exp` and `tf.reduce_sum`.")
def _(logits):
    return tf.nn.softmax(logits)


def partly_right(rng):
    logits = scores(rng, 5, 3)
    slips = rng.permutation(5) < rng.integers(1, 4)
    return {"logits": logits, "labels": (logits.argmax(axis=1) + slips) % 3}


@exercise(
    given=partly_right,
    title="Marking the camera",
    hints=[
        "Find the predictions, and compare them with the labels, as above.",
        "Cast `True` and `False` to floats. The mean of 1s and 0s is the share of 1s.",
    ],
    why="A hit counts 1.0 and a miss 0.0, so their mean is the share of hits.",
)
def accuracy(logits, labels):
    """Return the accuracy, from 0 to 1, as a float32 scalar.

    `logits` is (photos, classes), and `labels` is an int32 vector.
    """
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    correct = tf.equal(predicted, labels)
    return tf.reduce_mean(tf.cast(correct, tf.float32))  # True → 1.0


@accuracy.mistake("The mean of integers is an integer, so the fraction is lost. Cast to `float32`.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_mean(tf.cast(predicted == labels, tf.int32))


@accuracy.mistake("That is how many are right. Accuracy is their share: take the mean.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_sum(tf.cast(predicted == labels, tf.float32))


@accuracy.mistake("`argmax` gives `int64`. Cast it to `int32` before comparing it with the labels.")
def _(logits, labels):
    return tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, axis=1), labels), tf.float32))


@accuracy.mistake("`True` and `False` have no mean. Cast them to `float32` first.")
def _(logits, labels):
    return tf.reduce_mean(tf.cast(tf.argmax(logits, axis=1), tf.int32) == labels)


@accuracy.mistake("With no axis, `argmax` picks a photo for each class. Give it `axis=1`.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits), tf.int32)
    return tf.reduce_mean(tf.cast(predicted == labels, tf.float32))


@accuracy.mistake("`tf.equal` needs one prediction for each photo. Give `argmax` an `axis=1`.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits), tf.int32)
    return tf.reduce_mean(tf.cast(tf.equal(predicted, labels), tf.float32))


@accuracy.mistake("The share is right, but dividing integers gives `float64`. Count in `float32`.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_sum(tf.cast(predicted == labels, tf.int32)) / len(labels)


three_cameras = choice(
    "A robin lands, and three cameras all say *finch*. Their probabilities for [robin, finch, "
    "wren] are below. Which has the **lowest** cross-entropy?",
    wrong("[0.01, 0.98, 0.01]", "Sure and wrong is the worst of all: −log(0.01) is 4.6."),
    wrong(
        "[0.30, 0.36, 0.34]",
        "It is the least sure of the finch, but only the robin's probability enters the loss.",
    ),
    right(
        "[0.45, 0.55, 0.00]",
        "It gave the robin the most. Cross-entropy tells a near miss from a bad one.",
    ),
    wrong(
        "They tie, since all three are wrong.",
        "They tie on accuracy. Cross-entropy asks how much probability the truth was given.",
    ),
    title="Three ways to be wrong",
    hints=[
        "Only one number in each list enters the loss. Which?",
        "The larger the true class's probability, the smaller its −log.",
    ],
)


@repair(
    given=partly_right,
    title="A loss that will not fall",
    prompt="This runs without an error. Yet however well the camera does on three classes, it "
    "never reports a loss below 0.55. Find out why, and mend it.",
    hints=[
        "Read the end of the long function's name. What does it expect?",
        "Count how many times softmax is applied, including the one built in.",
    ],
    why="The loss applies softmax itself. Probabilities taken for logits are at most 1 apart, so "
    "they can never look sure.",
)
def mean_loss(logits, labels):
    """Return the mean cross-entropy of the photos, as a scalar."""
    # The raw logits go in: the softmax is built into the loss.
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
    return tf.reduce_mean(losses)


@mean_loss.starter
def _(logits, labels):
    """Return the mean cross-entropy of the photos, as a scalar."""
    p = tf.nn.softmax(logits)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, p)
    return tf.reduce_mean(losses)


@mean_loss.mistake("Those are the right losses, one for each photo. Now take their mean.")
def _(logits, labels):
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)


@mean_loss.mistake("The mean was not the fault. A sum would grow with the number of photos.")
def _(logits, labels):
    return tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))


@mean_loss.mistake("The labels come first, and then the logits. Or pass both by name.")
def _(logits, labels):
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(logits, labels))


def new_visitors(rng):
    """Birds that are clearly sure or clearly torn: torn between high logits, and low ones."""
    while True:
        x = rng.integers(-10, 11, (5, 2)) / 10
        weights, bias = rng.integers(-3, 4, (2, 3)) * 1.0, rng.permutation([-0.5, 0.5, 1.0])
        logits = x @ weights + bias
        best, unbiased = (
            np.exp(z).max(axis=1) / np.exp(z).sum(axis=1) for z in (logits, logits - bias)
        )
        sure = best >= 0.7
        if (
            sure.any()
            and (~sure & (logits.max(axis=1) > 0.8)).any()
            and (~sure & (logits.max(axis=1) < 0.6)).any()
            and (sure != (unbiased >= 0.7)).any()
            and np.abs(np.array([best, unbiased]) - 0.7).min() > 0.01
        ):
            return {"x": x, "weights": weights, "bias": bias}


@exercise(
    given=new_visitors,
    match="values",
    title="Name it or pass",
    hints=[
        "Compute the logits, then the probabilities. For each row you need both the largest "
        "probability and where it is.",
        "`tf.reduce_max` and `tf.argmax` along axis 1 give those. `tf.where` then chooses between "
        "the class and -1.",
    ],
    why="`argmax` says which bird, and the largest probability says whether to trust it.",
)
def name_or_pass(x, weights, bias):
    """Return a vector with the predicted class of each row of `x`.

    The logits are x @ weights + bias. Where the best class has a
    probability below 0.7, give -1 instead.
    """
    p = tf.nn.softmax(x @ weights + bias)
    sure = tf.reduce_max(p, axis=1) >= 0.7  # one verdict for each bird
    return tf.where(sure, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake("That compares the **logits** with 0.7. Turn them into probabilities first.")
def _(x, weights, bias):
    logits = x @ weights + bias
    return tf.where(tf.reduce_max(logits, axis=1) >= 0.7, tf.argmax(logits, axis=1), -1)


@name_or_pass.mistake("The bias is missing from your logits.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights)
    return tf.where(tf.reduce_max(p, axis=1) >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake(
    "No bird is ever passed. Test each row's **own** best probability, with `axis=1`."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(tf.reduce_max(p) >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake("An `if` makes one choice for all the birds. `tf.where` makes one for each.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.argmax(p, axis=1) if tf.reduce_max(p, axis=1) >= 0.7 else -1


@name_or_pass.mistake(
    "That tests every class. Test only the best in each row, with `tf.reduce_max`."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(p >= 0.7, tf.argmax(p, axis=1), -1)
