import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong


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


BY_ROWS = "Add up one-hot rows, with TensorFlow's ops and no loop."


def book_numbers(rng):
    visits, kinds = rng.length(), rng.length()
    return {"numbers": rng.numbers(visits, 1, kinds), "kinds": kinds}


@repair(
    given=book_numbers,
    assumes=[assume.that(lambda numbers, kinds: 1 <= numbers.min() <= numbers.max() <= kinds)],
    method=[
        method.in_tensorflow(BY_ROWS),
        method.no_loop(BY_ROWS),
        method.never_calls(
            "math.bincount",
            "histogram_fixed_width",
            "math.confusion_matrix",
            say=BY_ROWS,
            seen="A ready-made function did the counting.",
        ),
    ],
    title="The neighbour's count",
    prompt="Adding up one-hot rows counts the visits of each bird. But the neighbour numbers the "
    "birds from 1 to `kinds`, and this count says that the first bird never came. Mend it.",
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


@count_visits.mistake("Bird 1 now lands in column 2. It should land in column 0.")
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers + 1, kinds), axis=0)


@count_visits.mistake(
    "The counts start in the right place now, but the last bird's is missing. There are `kinds` "
    "birds."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers - 1, kinds - 1), axis=0)


@count_visits.mistake(
    "The counts stop at the highest bird that came. There must be `kinds` of them, even if the "
    "last are 0."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers - 1, tf.reduce_max(numbers)), axis=0)


@count_visits.mistake(
    "Each count is still one place too far along, and the last bird is lost. Bird 1 should land "
    "in column 0."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers, kinds), axis=0)


@count_visits.mistake(
    "That is a 1 for each visit. The result needs one count for each **bird**: the total of its "
    "column."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers - 1, kinds), axis=1)


@count_visits.mistake(
    "The last bird's count has gone round to the front. Bird 1 should land in column 0, and the "
    "last bird in the last column."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers % kinds, kinds), axis=0)


@count_visits.mistake(
    "That starts from the lowest bird that **came**. Column 0 is for bird 1, even if it never came."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers - tf.reduce_min(numbers), kinds), axis=0)


@count_visits.mistake(
    "Each count is too low, as when 1 is taken off the one-hot rows. It is the **labels** that "
    "must be 1 lower, before they become rows."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers, kinds) - 1, axis=0)


@count_visits.mistake(
    "That takes 1 off each count. Take it off the **labels**, before they become rows."
)
def _(numbers, kinds):
    return tf.reduce_sum(tf.one_hot(numbers, kinds), axis=0) - 1


@predict(
    "value",
    title="A blurred photo",
    hints=[
        "Only the gaps matter, so you may add 3 to every logit first.",
        "Two logits are equal, and the third is 100 behind. How large is its exponential?",
    ],
    why="The third exponential is almost 0, and two equal logits share the rest equally.",
)
def level_scores():
    """What are the three probabilities? Give a list, to two decimal places."""
    return tf.nn.softmax([-3.0, -3.0, -103.0])


level_scores.mistake(
    "Negative logits are not ruled out. Probabilities add up to 1, however low the logits are.",
    answer=[0.0, 0.0, 0.0],
)
level_scores.mistake(
    "Those are the logits divided by their total. Exponentials come first, and −103 is the "
    "**lowest**.",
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


def within(limit):
    return assume.that(
        lambda logits: np.abs(logits).max() <= limit,
        f"The logits lie between −{limit} and {limit}.",
    )


def some_logits(rng):
    return rng.numbers((rng.length(), rng.length(least=2)), -4, 4, step=0.25)


BY_HAND = "Build it from TensorFlow's simpler ops, without `tf.nn.softmax` or its relatives."


@exercise(
    given=lambda rng: {"logits": some_logits(rng) * rng.pick([1, 1, 1, 5])},
    assumes=[within(20)],
    method=[
        method.never_runs(
            "*Softmax*",
            say=BY_HAND,
            seen="A built-in softmax did the work.",
        ),
        method.in_tensorflow(BY_HAND),
    ],
    title="Softmax by hand",
    prompt="To see that there is no magic in softmax, write your own.",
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


@own_softmax.mistake(
    "The whole table adds up to 1. Each **row** should, so each needs a total of its own."
)
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits))


@own_softmax.mistake(
    "The totals line up with the columns, as a vector of them does. Each row needs its own total, "
    "so they must form a column: `keepdims=True` keeps them as one."
)
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits), axis=1)


@own_softmax.mistake("Your columns add up to 1. The classes of one photo lie along axis 1.")
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(tf.exp(logits), axis=0, keepdims=True)


@own_softmax.mistake(
    "Those are shares of the logits themselves. Softmax gives shares of their **exponentials**."
)
def _(logits):
    return logits / tf.reduce_sum(logits, axis=1, keepdims=True)


@own_softmax.mistake("Divide by the total of the **exponentials**, not of the logits.")
def _(logits):
    return tf.exp(logits) / tf.reduce_sum(logits, axis=1, keepdims=True)


@own_softmax.mistake("Those are the exponentials. Each row must end up divided by its total.")
def _(logits):
    return tf.exp(logits)


@own_softmax.mistake("That divides each row by its largest exponential. Divide by the row's total.")
def _(logits):
    return tf.exp(logits) / tf.reduce_max(tf.exp(logits), axis=1, keepdims=True)


@own_softmax.mistake(
    "That divides each row by its **mean** exponential. Divide by the row's total."
)
def _(logits):
    return tf.exp(logits) / tf.reduce_mean(tf.exp(logits), axis=1, keepdims=True)


@own_softmax.mistake(
    "That divides by the exponential of the total. Take the exponentials first, and then add them "
    "up."
)
def _(logits):
    return tf.exp(logits) / tf.exp(tf.reduce_sum(logits, axis=1, keepdims=True))


def partly_right(rng):
    """Each photo has one highest logit, and its label is that class some of the time."""
    logits = some_logits(rng)
    photos, classes = logits.shape
    winners = rng.integers(classes, size=photos)
    logits[np.arange(photos), winners] = logits.max(axis=1) + 0.25
    slips = rng.random(photos) < rng.pick([0.4, 0, 0.3, 0.6, 0.4, 1, 0.3])
    labels = (winners + slips * rng.integers(1, classes, photos)) % classes
    return {"logits": logits, "labels": labels}


def has_clear_winners(logits):
    return ((logits == logits.max(axis=1, keepdims=True)).sum(axis=1) == 1).all()


LABELS_ARE_CLASSES = assume.that(
    lambda logits, labels: 0 <= labels.min() <= labels.max() < logits.shape[1]
)
OWN_COUNT = "Do the working with TensorFlow's ops, and no ready-made metric."


@exercise(
    given=partly_right,
    assumes=[
        assume.that(has_clear_winners, "No photo has a tie for its highest logit."),
        within(5),
        LABELS_ARE_CLASSES,
    ],
    method=[
        method.in_tensorflow(OWN_COUNT),
        method.never_calls(
            "keras.metrics.sparse_categorical_accuracy",
            "keras.metrics.categorical_accuracy",
            say=OWN_COUNT,
            seen="One of Keras's metrics did the scoring.",
        ),
    ],
    title="Scoring the camera",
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


@accuracy.mistake(
    "The result is an integer, so the fraction is lost. The share must be worked out in `float32`."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_mean(tf.cast(predicted == labels, tf.int32))


@accuracy.mistake("That is how many are right. Accuracy is their share of all the photos.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_sum(tf.cast(predicted == labels, tf.float32))


@accuracy.mistake(
    "`argmax` gives `int64`, and the labels are `int32`. Cast one, so that they have the same "
    "dtype when they are compared."
)
def _(logits, labels):
    return tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, axis=1), labels), tf.float32))


@accuracy.mistake("`True` and `False` have no mean. Cast them to `float32` first.")
def _(logits, labels):
    return tf.reduce_mean(tf.cast(tf.argmax(logits, axis=1), tf.int32) == labels)


@accuracy.mistake(
    "The predictions do not line up with the labels. This happens when `argmax` works along axis "
    "0, its default. A photo's classes lie along axis 1."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits), tf.int32)
    return tf.reduce_mean(tf.cast(predicted == labels, tf.float32))


@accuracy.mistake(
    "`tf.equal` needs one prediction for each photo. `argmax` gives that along axis 1, and its "
    "default is axis 0."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits), tf.int32)
    return tf.reduce_mean(tf.cast(tf.equal(predicted, labels), tf.float32))


@accuracy.mistake(
    "The share is right, but it is `float64`, which is also what dividing integers gives. Count "
    "in `float32`."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_sum(tf.cast(predicted == labels, tf.int32)) / len(labels)


@accuracy.mistake(
    "The fraction is lost: that is 1 if all are right, and otherwise 0. This happens when the mean "
    "is worked out in integers. The hits must be `float32` **before** that."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.cast(tf.reduce_mean(tf.cast(predicted == labels, tf.int32)), tf.float32)


@accuracy.mistake("That is the share that is **wrong**. Accuracy is the share that is right.")
def _(logits, labels):
    predicted = tf.cast(tf.argmax(logits, axis=1), tf.int32)
    return tf.reduce_mean(tf.cast(predicted != labels, tf.float32))


@accuracy.mistake(
    "That predicts the class with the **lowest** logit. The highest is the likeliest."
)
def _(logits, labels):
    predicted = tf.cast(tf.argmin(logits, axis=1), tf.int32)
    return tf.reduce_mean(tf.cast(predicted == labels, tf.float32))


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
        "It gave the robin the most. Cross-entropy tells a small mistake from a bad one.",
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
    assumes=[within(5), LABELS_ARE_CLASSES],
    method=[method.in_tensorflow("Stay in TensorFlow, so that the loss has a gradient.")],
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


@mean_loss.mistake(
    "That is the sum of the right losses, which grows with the number of photos. Take their mean."
)
def _(logits, labels):
    return tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))


@mean_loss.mistake("The labels come first, and then the logits. Or pass both by name.")
def _(logits, labels):
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(logits, labels))


@mean_loss.mistake(
    "Softmax is still applied twice. The loss applies it itself, so give it the logits as they are."
)
def _(logits, labels):
    p = tf.nn.softmax(logits)
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, p))


@mean_loss.mistake(
    "That is the loss with the exponentials in place of the logits. It takes the logits as they "
    "are."
)
def _(logits, labels):
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, tf.exp(logits)))


@mean_loss.mistake(
    "That is the mean probability of the true class. The loss is the mean of its **minus log**."
)
def _(logits, labels):
    return tf.reduce_mean(tf.gather(tf.nn.softmax(logits), labels, batch_dims=1))


@mean_loss.mistake(
    "That takes the log of the mean probability. Take each photo's log first, and then the mean."
)
def _(logits, labels):
    return -tf.math.log(tf.reduce_mean(tf.gather(tf.nn.softmax(logits), labels, batch_dims=1)))


def sureness(x, weights, bias):
    """How far above 0.7 each row's best probability is."""
    raised = np.exp(x @ weights + bias)
    return raised.max(axis=1) / raised.sum(axis=1) - 0.7


def new_visitors(rng):
    """Among the birds are those of a large flock that come closest to 0.7, from either side."""
    birds, features, classes = rng.length(), rng.length(most=6), rng.length(least=2, large=10)
    weights = rng.numbers((features, classes), -3, 3, step=0.25)
    bias = rng.numbers(classes, -2, 2, step=0.25)
    flock = rng.integers(-20, 21, (200, features)) / 10
    margins = sureness(flock, weights, bias)
    order = np.argsort(np.abs(margins).round(9), kind="stable")  # ties fall alike on any machine
    by_closeness = [n for n in order if abs(margins[n]) > 0.001]
    closest = {margins[n] > 0: n for n in reversed(by_closeness)}
    chosen = [*closest.values(), *rng.integers(len(flock), size=birds)][:birds]
    return {"x": flock[rng.permutation(chosen)], "weights": weights, "bias": bias}


@exercise(
    given=new_visitors,
    assumes=[
        assume.that(
            lambda x, weights, bias: np.abs(x @ weights + bias).max() <= 40,
            "The logits lie between −40 and 40.",
        ),
        # Too close to 0.7, rounding would decide.
        assume.that(lambda x, weights, bias: abs(sureness(x, weights, bias)).min() > 0.001),
    ],
    method=[method.in_tensorflow()],
    match="values",
    title="Name it, or say nothing",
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


@name_or_pass.mistake(
    "That compares the **logits** with 0.7. It is the best **probability** that must reach 0.7."
)
def _(x, weights, bias):
    logits = x @ weights + bias
    return tf.where(tf.reduce_max(logits, axis=1) >= 0.7, tf.argmax(logits, axis=1), -1)


@name_or_pass.mistake("The bias is missing from your logits.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights)
    return tf.where(tf.reduce_max(p, axis=1) >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake(
    "One sure bird gets them all named. Each row must be judged by its **own** best probability."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(tf.reduce_max(p) >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake("An `if` makes one choice for all the birds. `tf.where` makes one for each.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.argmax(p, axis=1) if tf.reduce_max(p, axis=1) >= 0.7 else -1


@name_or_pass.mistake(
    "The test and the choices do not line up, as when every class is tested. Each bird needs one "
    "verdict, from the best probability in its row."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(p >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake(
    "That names every bird. One whose best **probability** is below 0.7 should get -1."
)
def _(x, weights, bias):
    return tf.argmax(x @ weights + bias, axis=1)


@name_or_pass.mistake(
    "That gives -1 for the sure birds, and names the others. Turn the choice round."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(tf.reduce_max(p, axis=1) >= 0.7, -1, tf.argmax(p, axis=1))


@name_or_pass.mistake("That gives 0 when unsure, and 0 is a class. Give -1.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    return tf.where(tf.reduce_max(p, axis=1) >= 0.7, tf.argmax(p, axis=1), 0)


@name_or_pass.mistake("That takes the softmax down each column. A bird's classes lie along axis 1.")
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias, axis=0)
    return tf.where(tf.reduce_max(p, axis=1) >= 0.7, tf.argmax(p, axis=1), -1)


@name_or_pass.mistake(
    "A bird that is surely of class 0 gets -1 too. Choose by the probability, not by the class."
)
def _(x, weights, bias):
    p = tf.nn.softmax(x @ weights + bias)
    best = tf.argmax(p, axis=1)
    return tf.where((tf.reduce_max(p, axis=1) >= 0.7) & (best > 0), best, -1)


@name_or_pass.mistake(
    "That gives the best probability itself. Give its **class**: where in the row it is."
)
def _(x, weights, bias):
    best = tf.reduce_max(tf.nn.softmax(x @ weights + bias), axis=1)
    return tf.where(best >= 0.7, best, -1.0)
