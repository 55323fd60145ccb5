import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_numpy, assume, choice, exercise, predict, repair, right, wrong

ANY_ARRAY = "Use NumPy or TensorFlow, as you like."


def field_notes(rng):
    columns = ["mass", "wing", "depth"]
    count = rng.length()
    table = [[f"{value:g}" for value in rng.numbers(count, -4, 12, step=0.25)] for _ in columns]
    for texts in table:
        for at in np.flatnonzero(rng.random(count) < 0.35):
            texts[at] = str(rng.choice(["", "NA", "?"]))
    rows = [dict(zip(columns, texts, strict=True)) for texts in zip(*table, strict=True)]
    return {"rows": rows, "name": rng.pick(columns)}


@exercise(
    given=field_notes,
    match="values",
    title="Another team's notes",
    prompt='Another team writes a gap in three ways: `"NA"`, `"?"`, or nothing at all, `""`. Every '
    "other value is a number, written as text. `rows` is a list of dictionaries, as `birds` is.",
    hints=[
        "`row[name]` is the text for one row. Decide whether it is a gap before you call `float`.",
        '`text in ["NA", "?", ""]` is true for all three kinds of gap.',
    ],
    why="A gap keeps its place as `nan`, so the column still lines up with the others.",
)
def read_column(rows, name):
    """Return the column `name` as a list or vector of floats, with `np.nan` for each gap."""
    gaps = ["NA", "?", ""]
    texts = [row[name] for row in rows]
    return [np.nan if text in gaps else float(text) for text in texts]


@read_column.mistake(
    "The gaps are left out, so the values no longer line up with their rows. Put `np.nan` in the "
    "place of each."
)
def _(rows, name):
    return [float(row[name]) for row in rows if row[name] not in ["NA", "?", ""]]


@read_column.mistake(
    "The gaps have become 0, which looks like a real measurement. Use `np.nan` for them."
)
def _(rows, name):
    return [0.0 if row[name] in ["NA", "?", ""] else float(row[name]) for row in rows]


@read_column.mistake(
    "Negative numbers are taken for gaps. Test for the three kinds of gap instead."
)
def _(rows, name):
    return [float(r[name]) if r[name].replace(".", "").isdigit() else np.nan for r in rows]


@read_column.mistake(
    "Only whole numbers of 0 or more get through, and the others are taken for gaps. Test for the "
    "three kinds of gap instead."
)
def _(rows, name):
    return [float(row[name]) if row[name].isdigit() else np.nan for row in rows]


@read_column.mistake("A gap reached `float`, which cannot read it. There are three kinds of gap.")
def _(rows, name):
    return [np.nan if row[name] == "NA" else float(row[name]) for row in rows]


@read_column.mistake(
    'Every value has become a gap. A test such as `text == "NA" or "?"` is always true. Use `in`, '
    "with a list of the three kinds of gap."
)
def _(rows, name):
    return [np.nan for row in rows]


@read_column.mistake(
    "A measurement of 0 is taken for a gap. Python counts 0 as false, so test the text, not the "
    "number."
)
def _(rows, name):
    return [np.nan if r[name] in ["NA", "?", ""] else float(r[name]) or np.nan for r in rows]


@read_column.mistake("The numbers are still text. Pass each one to `float`.")
def _(rows, name):
    return [np.nan if row[name] in ("NA", "?", "") else row[name] for row in rows]


def tables_with_gaps(rng):
    columns = rng.length(large=9)
    training = rng.numbers((rng.length() + rng.pick([2, 0, 1, 0]), columns), -6, 30, step=0.5)
    new = rng.numbers((rng.length(), columns), -6, 30, step=0.5)
    gaps = rng.random(training.shape) < 0.3
    gaps[rng.integers(len(training), size=columns), range(columns)] = False
    training[gaps] = np.nan
    new[rng.random(new.shape) < 0.4] = np.nan
    return {"training": as_numpy(np.float32(training)), "new": as_numpy(np.float32(new))}


def same_columns(training, new):
    return training.shape[1] == new.shape[1]


@exercise(
    given=tables_with_gaps,
    assumes=[
        assume.that(same_columns),
        assume.that(
            lambda training: not np.isnan(training).all(axis=0).any(),
            "Each column of `training` has at least one number.",
        ),
    ],
    match="values",
    title="Filling gaps",
    prompt="`training` and `new` are NumPy tables with the same columns, and either may have gaps. "
    f"Fill each gap in `new` with the mean of that column in `training`. {ANY_ARRAY}",
    hints=[
        "You need one mean for each column of `training`, which skips that table's own gaps.",
        "`np.nanmean(training, axis=0)` gives the means, and `np.isnan(new)` finds the gaps.",
    ],
    why="The means come from `training` alone, so a new row is filled in the same way whichever "
    "other rows arrive with it.",
)
def fill_gaps(training, new):
    """Return `new` with its gaps filled."""
    means = np.nanmean(training, axis=0)
    return np.where(np.isnan(new), means, new)


@fill_gaps.mistake("Those are the means of `new` itself. Take them from `training`.")
def _(training, new):
    return np.where(np.isnan(new), np.nanmean(new, axis=0), new)


@fill_gaps.mistake(
    "Those are the means of both tables together, so the new rows leak in. Use `training` alone."
)
def _(training, new):
    return np.where(np.isnan(new), np.nanmean(np.vstack([training, new]), axis=0), new)


@fill_gaps.mistake(
    "Every gap gets the mean of the whole table. Each column needs its own: reduce along axis 0."
)
def _(training, new):
    return np.where(np.isnan(new), np.nanmean(training), new)


@fill_gaps.mistake(
    "Where a column of `training` has a gap, your mean is `nan` too. `np.nanmean` skips the gaps."
)
def _(training, new):
    return np.where(np.isnan(new), training.mean(axis=0), new)


@fill_gaps.mistake(
    "The gaps in `training` count as zeros in your means. Leave them out of the count as well."
)
def _(training, new):
    return np.where(np.isnan(new), np.nan_to_num(training).mean(axis=0), new)


@fill_gaps.mistake(
    "`new` comes back with its gaps. `nan` is not equal to anything, even to itself, so `==` "
    "cannot find it: use `np.isnan`."
)
def _(training, new):
    return np.where(new == np.nan, np.nanmean(training, axis=0), new)


@fill_gaps.mistake("The gaps have become 0. Fill them with the training means.")
def _(training, new):
    return np.nan_to_num(new)


@fill_gaps.mistake("That fills the gaps of `training`. The table to return is `new`.")
def _(training, new):
    return np.where(np.isnan(training), np.nanmean(training, axis=0), training)


@fill_gaps.mistake(
    "Your means leave out every training row that has a gap anywhere. Its other numbers should "
    "still count."
)
def _(training, new):
    whole = training[~np.isnan(training).any(axis=1)]
    return np.where(np.isnan(new), whole.sum(axis=0) / len(whole), new)


def meals(rng):
    foods = rng.permutation(["krill", "fish", "squid", "crab", "shrimp", "starfish", "jellyfish"])
    known = rng.length(most=6)
    return {
        "training": rng.choice(foods[:known], rng.length() + 2).tolist(),
        "new": rng.choice(foods[: known + 1], rng.length()).tolist(),
    }


@exercise(
    given=meals,
    match="values",
    title="What did it eat?",
    prompt='`training` and `new` are lists of words, such as `["krill", "fish", "krill"]`. '
    "Make a column for each different word in `training`, in alphabetical order, and a row for "
    "each word in `new`. A word that is not in `training` gets a row of zeros.",
    hints=[
        "`set` removes the repeats, and `sorted` puts what is left in order.",
        "For each word in `new`, compare it with each known word. `float(True)` is 1.0.",
    ],
    why="The training set fixes the columns and their order, so each weight always meets the "
    "same word.",
)
def one_hot_words(training, new):
    """Return a table of 0s and 1s for the words in `new`."""
    known = sorted(set(training))
    return np.array([[word == each for each in known] for word in new], "float32")


@one_hot_words.mistake(
    "The columns come from the words in `new`, so they would change with every batch. Take them "
    "from `training`."
)
def _(training, new):
    return np.float32([[word == each for each in sorted(set(new))] for word in new])


@one_hot_words.mistake(
    "A word that is only in `new` gets a column too. The model would have no weight for it."
)
def _(training, new):
    return np.float32([[word == each for each in sorted({*training, *new})] for word in new])


@one_hot_words.mistake("A repeated word gets a column each time. `set` removes the repeats.")
def _(training, new):
    return np.float32([[word == each for each in sorted(training)] for word in new])


@one_hot_words.mistake(
    "The columns are in the order in which the words first appear. Put them in alphabetical order."
)
def _(training, new):
    return np.float32([[word == each for each in dict.fromkeys(training)] for word in new])


@one_hot_words.mistake("The rows and columns are swapped. Each word in `new` should get a **row**.")
def _(training, new):
    return np.float32([[word == each for word in new] for each in sorted(set(training))])


@one_hot_words.mistake("Those are the rows for `training`. Make a row for each word in `new`.")
def _(training, new):
    return np.float32([[word == each for each in sorted(set(training))] for word in training])


@one_hot_words.mistake(
    'A word also matches a part of a longer word, as "fish" does in "starfish". Compare whole '
    "words, with `==`."
)
def _(training, new):
    return np.float32([[each in word for each in sorted(set(training))] for word in new])


@one_hot_words.mistake(
    "A word that is not in `training` gets a 1 in the last column. Its whole row should be 0."
)
def _(training, new):
    known = sorted(set(training))
    return np.eye(len(known))[[known.index(word) if word in known else -1 for word in new]]


@one_hot_words.mistake(
    "A word that is not in `training` gets a 1 in the first column. Its whole row should be 0."
)
def _(training, new):
    known = sorted(set(training))
    return np.eye(len(known))[[known.index(word) if word in known else 0 for word in new]]


@predict(
    "value",
    title="A heavy bird",
    hints=[
        "The mean is 4000. Every training bird is 500 away from it, so that is the spread.",
        "How far above the mean is 5500? How many spreads is that?",
    ],
    why="5500 is 1500 above the mean, which is 3 spreads of 500. A standardised value has no "
    "upper limit.",
)
def heavy_bird():
    """Four training birds set the scale. What does a new bird of 5500 grams become?"""
    masses = tf.constant([3500.0, 4500.0, 3500.0, 4500.0])
    return (5500 - tf.reduce_mean(masses)) / tf.math.reduce_std(masses)


heavy_bird.mistake(
    "That is its distance from the mean, in grams. Divide by the spread.", answer=1500
)
heavy_bird.mistake("That is 5500 ÷ 500. Take the mean away first.", answer=11)
heavy_bird.mistake(
    "That is 1500 ÷ 1000. The spread is the usual distance **from the mean**, not the distance "
    "from the lightest bird to the heaviest.",
    1.5,
)
heavy_bird.mistake("A bird that is heavier than the mean gets a positive value.", answer=-3)
heavy_bird.mistake(
    "1 is what a bird of 4500 grams becomes. A new bird can lie beyond all the training birds.", 1
)


def two_tables(rng):
    columns = rng.length(large=9)
    units = rng.choice([0.25, 1, 100], columns)
    training = rng.numbers((rng.length(least=2) + 1, columns), -6, 12, step=0.5)
    training[0] += training.std(axis=0) == 0
    new = rng.numbers((rng.length(), columns), -9, 20, step=0.5)
    return {"training": training * units, "new": new * units}


@repair(
    given=two_tables,
    assumes=[
        assume.that(same_columns),
        assume.that(
            lambda training: np.ptp(training, axis=0).all(),
            "No column of `training` has the same value in every row.",
        ),
    ],
    match="values",
    tolerance=1e-3,
    title="One ruler for every bird",
    prompt="A colleague's model does well on large, mixed groups of birds. But for a group of "
    "Gentoos it gives strange answers, and for a single bird it gives `nan`. The fault is in this "
    "function. `training` and `new` are tensors with the same columns.",
    hints=[
        "What is the mean of one bird? What is left when you take it away?",
        "The function never uses one of its arguments.",
    ],
    why="Measured against each other, heavy birds look ordinary, and one bird has a spread of 0. "
    "The training set's mean and spread are part of the model, and never change.",
)
def same_ruler(training, new):
    """Return `new`, standardised for a model that learned from `training`."""
    mean = tf.reduce_mean(training, axis=0)
    spread = tf.math.reduce_std(training, axis=0)
    return (new - mean) / spread


@same_ruler.starter
def _(training, new):
    """Return `new`, standardised for a model that learned from `training`."""
    mean = tf.reduce_mean(new, axis=0)
    spread = tf.math.reduce_std(new, axis=0)
    return (new - mean) / spread


@same_ruler.mistake("The mean is right now, but the spread still comes from `new`.")
def _(training, new):
    return (new - tf.reduce_mean(training, axis=0)) / tf.math.reduce_std(new, axis=0)


@same_ruler.mistake("The spread is right now, but the mean still comes from `new`.")
def _(training, new):
    return (new - tf.reduce_mean(new, axis=0)) / tf.math.reduce_std(training, axis=0)


@same_ruler.mistake(
    "That measures both tables together, so a bird's value still depends on the other new birds. "
    "Measure `training` alone."
)
def _(training, new):
    both = tf.concat([training, new], axis=0)
    return (new - tf.reduce_mean(both, axis=0)) / tf.math.reduce_std(both, axis=0)


@same_ruler.mistake("That standardises `training`. Measure `training`, and then change `new`.")
def _(training, new):
    return (training - tf.reduce_mean(training, axis=0)) / tf.math.reduce_std(training, axis=0)


@same_ruler.mistake(
    "That uses one mean and one spread for the whole table. Each column needs its own."
)
def _(training, new):
    return (new - tf.reduce_mean(training)) / tf.math.reduce_std(training)


@same_ruler.mistake(
    "Only the mean is divided by the spread. Python divides before it subtracts, so add brackets."
)
def _(training, new):
    return new - tf.reduce_mean(training, axis=0) / tf.math.reduce_std(training, axis=0)


@same_ruler.mistake(
    "A spread below 1 is treated as 1. Divide by the real spread, however small it is."
)
def _(training, new):
    spread = tf.maximum(tf.math.reduce_std(training, axis=0), 1.0)
    return (new - tf.reduce_mean(training, axis=0)) / spread


def has_a_favourite(training):
    counts = np.unique(training, return_counts=True)[1]
    return np.sum(counts == counts.max()) == 1


def two_lists_of_labels(rng):
    classes = rng.length(least=2, large=11)
    training = rng.integers(classes, size=rng.length() + rng.pick([4, 0, 6, 25]))
    training = np.sort(training)[:: rng.pick([1, -1])] if rng.pick([0, 1, 1]) else training
    new = rng.integers(classes, size=rng.length() + rng.pick([3, 0, 5]))
    favourite = np.bincount(training).argmax()
    new[rng.random(len(new)) < 0.25] = favourite
    if favourite and rng.pick([False, False, True, False, False]):
        new %= favourite  # a class may be missing from a small set
    return {"training": as_numpy(np.int32(training)), "new": as_numpy(np.int32(new))}


@exercise(
    given=two_lists_of_labels,
    assumes=[
        assume.not_negative("training", "new", say=""),
        assume.that(has_a_favourite, "One class is commoner in `training` than any other."),
    ],
    match="values",
    title="No skill at all",
    prompt="`training` and `new` are NumPy vectors of class numbers, counted from 0. A baseline "
    f"learns from `training`, and is scored on `new`. {ANY_ARRAY}",
    hints=[
        "There are two steps: find the commonest class in one vector, then score it on the other.",
        "`np.bincount` counts each class, and `argmax` says which count is largest.",
    ],
    why="Even a baseline is a model. It may learn only from the training set, and it is scored on "
    "the same rows as the model that must beat it.",
)
def baseline_accuracy(training, new):
    """Return the accuracy, from 0 to 1, of always answering the commonest class."""
    favourite = np.bincount(training).argmax()
    return np.mean(new == favourite)


@baseline_accuracy.mistake(
    "That answers the commonest class in `new`, which no model could know. Choose it from "
    "`training`."
)
def _(training, new):
    return np.bincount(new).max() / len(new)


@baseline_accuracy.mistake("That is the baseline's score on `training`. Score it on `new`.")
def _(training, new):
    return np.bincount(training).max() / len(training)


@baseline_accuracy.mistake("That is the number of right answers. Divide by the length of `new`.")
def _(training, new):
    return np.sum(new == np.bincount(training).argmax())


@baseline_accuracy.mistake(
    "That takes the largest **count** for the class. `argmax` says which class has that count."
)
def _(training, new):
    return np.mean(new == np.bincount(training).max())


@baseline_accuracy.mistake("That answers the highest class number, not the commonest class.")
def _(training, new):
    return np.mean(new == training.max())


@baseline_accuracy.mistake("That is a percentage. Give a share from 0 to 1.")
def _(training, new):
    return 100 * np.mean(new == np.bincount(training).argmax())


@baseline_accuracy.mistake(
    "That goes wrong when a class is missing from `training`. A position among the different "
    "values is then not the class number."
)
def _(training, new):
    return np.mean(new == np.unique(training, return_counts=True)[1].argmax())


@baseline_accuracy.mistake(
    "That answers the middle class number, the median. Class numbers are only names, so count "
    "them to find the commonest."
)
def _(training, new):
    return np.mean(new == np.median(training))


@baseline_accuracy.mistake(
    "The commonest class may be missing from `new`, and then a list of the counts in `new` can be "
    "too short. Compare `new` with that class instead."
)
def _(training, new):
    return np.bincount(new)[np.bincount(training).argmax()] / len(new)


def a_matrix(rng):
    classes = rng.length(least=2, large=10)
    counts = rng.numbers((classes, classes), 0, 30)
    counts[0] += counts.sum(axis=0) == 0
    return {"matrix": counts}


@exercise(
    given=a_matrix,
    assumes=[
        assume.not_negative("matrix", say=""),
        assume.that(lambda matrix: matrix.shape[0] == matrix.shape[1] > 1),
        assume.that(
            lambda matrix: matrix.sum(axis=0).all(), "The model says each class at least once."
        ),
    ],
    match="values",
    title="Can you believe it?",
    prompt="`matrix` is a confusion matrix, as an `int32` tensor: a row for each true class, and a "
    f"column for each answer. There may be any number of classes. {ANY_ARRAY}",
    hints=[
        "For each class, divide its right answers by all the times that the model said it.",
        "`tf.linalg.diag_part` gives the diagonal. Which axis disappears when you add up a column?",
    ],
    why="A column holds every example that got one answer, and its cell on the diagonal holds "
    "those for which that answer was right.",
)
def precisions(matrix):
    """Return a vector with the precision of each class."""
    hits = tf.linalg.diag_part(matrix)
    return hits / tf.reduce_sum(matrix, axis=0)


@precisions.mistake(
    "Those are the recalls, which divide by each **row**. Precision divides by each column."
)
def _(matrix):
    return tf.linalg.diag_part(matrix) / tf.reduce_sum(matrix, axis=1)


@precisions.mistake("That divides by all the examples. Divide each by the total of its own column.")
def _(matrix):
    return tf.linalg.diag_part(matrix) / tf.reduce_sum(matrix)


@precisions.mistake("That is the accuracy over all the classes. Give one share for each class.")
def _(matrix):
    return tf.reduce_sum(tf.linalg.diag_part(matrix)) / tf.reduce_sum(matrix)


@precisions.mistake("The precisions are on the diagonal of that table. Return only the diagonal.")
def _(matrix):
    return matrix / tf.reduce_sum(matrix, axis=0)


@precisions.mistake("Those are the counts of right answers. Divide each by its column's total.")
def _(matrix):
    return tf.linalg.diag_part(matrix)


@precisions.mistake(
    "That takes the largest count in each column. The right answers are on the diagonal, even "
    "where another count is larger."
)
def _(matrix):
    return tf.reduce_max(matrix, axis=0) / tf.reduce_sum(matrix, axis=0)


too_good = choice(
    "A friend's table has one more column: the box in which each bird's blood sample was stored. "
    "The laboratory keeps a box for each species. With that column, his model scores 100% on the "
    "validation set and on the test set. What should he do?",
    wrong(
        "Keep it. The test set was held out, so the score is honest.",
        "The test rows have their box too. The bird in his hands next year will not have one yet.",
    ),
    wrong(
        "Stop training earlier, because the model has overfitted.",
        "A model that has overfitted does badly on held-out rows. This one does perfectly.",
    ),
    wrong(
        "Split the rows again, with another seed.",
        "Every row has the column, so every split will give the same result.",
    ),
    right(
        "Remove the column, and train again.",
        "The box was chosen from the species, so the target has leaked into the features. Ask of "
        "every column: will I know this at the moment when I need the answer?",
    ),
    title="Too good to be true",
    hints=[
        "What must somebody know before they can choose a box?",
        "He is holding a bird, and does not know its species. What does he type in that column?",
    ],
)
