from collections import Counter

import numpy as np

from tutorlib import datasets, tf
from tutorlib.exercises import as_numpy, assume, exercise, written
from tutorlib.exercises.unseen import answers_for, only_its_arguments

SETS = ("training set", "validation set", "test set")


def as_three_pairs(sets):
    form = "Return three pairs, each of measurements and labels: training, validation, test."
    assert isinstance(sets, list | tuple) and len(sets) == 3, form
    assert all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in sets), form
    pairs = [(np.asarray(rows), np.asarray(labels)) for rows, labels in sets]
    for name, (rows, labels) in zip(SETS, pairs, strict=True):
        assert rows.shape[1:] == (30,) and labels.shape == rows.shape[:1], (
            f"The {name} has measurements of shape {rows.shape} and labels of shape "
            f"{labels.shape}. It needs rows of 30, and a vector with one label for each row."
        )
    return pairs


def hold_a_fair_split(pairs, rows, labels):
    label_of = {row.tobytes(): label for row, label in zip(rows, labels, strict=True)}
    dealt = [
        (row.tobytes(), label)
        for some, theirs in pairs
        for row, label in zip(np.float32(some), theirs, strict=True)
    ]
    assert all(row in label_of for row, _ in dealt), (
        "Some rows are not rows of the table that was given. Only divide them: scaling comes "
        "after the split."
    )
    assert all(label_of[row] == label for row, label in dealt), (
        "Some rows have lost their own labels. Put rows and labels in the same order."
    )
    times = Counter(row for row, _ in dealt)
    assert max(times.values(), default=1) == 1, (
        "Some rows are used more than once. Each belongs in exactly one set."
    )
    assert len(times) == len(rows), f"The sets hold only {len(times)} of the {len(rows)} rows."
    for name, least, (_, theirs) in zip(SETS, (0.5, 0.1, 0.1), pairs, strict=True):
        assert len(theirs) + 1 >= least * len(rows), (
            f"The {name} has {len(theirs)} of the {len(rows)} rows, and needs {least:.0%}."
        )
    for name, (_, theirs) in zip(SETS, pairs, strict=True):
        assert abs(theirs.mean() - labels.mean()) < 0.3, (
            f"{theirs.mean():.0%} of the {name} is malignant, against {labels.mean():.0%} of "
            "the whole table. The rows arrive sorted by diagnosis."
        )


def on_sorted_tables(answer):
    measurements, malignant = datasets.tumours()
    for count in (569, 400):
        order = np.argsort(malignant[:count], kind="stable")
        rows, labels = measurements[order], malignant[order]
        sets = answer(rows.copy(), labels.copy())
        if sets is ...:
            return sets
        hold_a_fair_split(as_three_pairs(sets), rows, labels)
    return {"the split is fair": True}


@exercise(
    observe=on_sorted_tables,
    self_check=True,
    points=2,
    title="Milestone 1, three sets",
    prompt="Divide the rows, unchanged, in any fair way. Training gets at least half of them, "
    "and validation and test at least a tenth each. The arguments are NumPy arrays. The check's "
    "tables have different lengths, and are **sorted by diagnosis**.",
    hints=[
        "Shuffle first, and move each label with its row.",
        "`datasets.split` shuffles, and makes two sets. Use it again on one of them.",
    ],
    why="The test rows are set aside first. The second split sees only what is left, so no row "
    "can be in two sets.",
)
def three_sets(measurements, labels):
    """Return three (measurements, labels) pairs: training, validation and test."""
    rest, test = datasets.split(measurements, labels, held_out=0.2)
    training, validation = datasets.split(*rest, held_out=0.25)
    return training, validation, test


@three_sets.mistake(
    "If a row is in two sets, that is a leak: the model is scored on what it has seen. This "
    "happens when the whole table is split twice, or when a random draw can repeat a row."
)
def _(measurements, labels):
    training, test = datasets.split(measurements, labels)
    return training, datasets.split(measurements, labels, seed=1)[1], test


@three_sets.mistake("Cutting a sorted table gives sets that are unlike it. Shuffle before you cut.")
def _(measurements, labels):
    cuts = [len(labels) * 6 // 10, len(labels) * 8 // 10]
    return list(zip(np.split(measurements, cuts), np.split(labels, cuts), strict=True))


def as_scores(result, count):
    scores = np.asarray(result)
    assert scores.dtype.kind in "biuf", "What you return should give numbers for a table of rows."
    assert scores.shape in [(count,), (count, 1), (count, 2)], (
        f"For {count} rows it gives shape {scores.shape}. It should give one number for each row, "
        "or one for each of the two classes."
    )
    return scores.reshape(count, -1).astype(float)


def classes_from(reader, rows):
    return classes_of(answers_for(reader, rows, as_scores))


def classes_of(scores):
    if scores.shape[1] == 2:
        return scores.argmax(axis=1)
    are_logits = scores.min() < 0 or scores.max() > 1
    # A fitted line also strays outside 0 to 1, but logits lie well to both sides of it.
    is_a_line = scores.min() > -1.5 and scores.max() < 2.5 and 0.2 < scores.mean() < 0.8
    return scores[:, 0] > (0 if are_logits and not is_a_line else 0.5)


def what_to_try(reader, training, said, goal):
    rows, labels = training
    seen = np.mean(classes_from(reader, rows) == labels)
    if isinstance(reader, tf.keras.Model):
        scores = as_scores(reader((rows - rows.mean(axis=0)) / rows.std(axis=0)), len(rows))
        if (if_scaled := np.mean(classes_of(scores) == labels)) > max(0.85, seen + 0.1):
            return (
                f"Given standardised rows, your model gets {if_scaled:.0%} of its training set "
                "right. New rows come unscaled, so the scaling must be part of what you return."
            )
        dense = [layer for layer in reader.layers if isinstance(layer, tf.keras.layers.Dense)]
        if (scores == 1).all() and dense and dense[-1].get_config()["activation"] == "softmax":
            return "A softmax of one unit is always 1. With one unit, use a sigmoid."
    if len(set(said)) == 1:
        return (
            "It gives every row the same class. Are the columns standardised, both for training "
            "and for new rows? Does the last layer suit the loss?"
        )
    if seen < goal + 0.04:
        return (
            f"Even on the rows that it was given, it gets only {seen:.0%}. Check that the columns "
            "are standardised, in the same way for training and for new rows. Then try more epochs."
        )
    return (
        f"It gets {seen:.0%} of the rows that it was given, so it has overfitted. Try a smaller "
        "model, or fewer epochs."
    )


def on_other_splits(answer):
    measurements, malignant = datasets.tumours()
    margins = []
    for seed, labels in [(11, malignant), (12, 1 - malignant)]:
        training, (rows, truth) = datasets.split(measurements, labels, held_out=0.25, seed=seed)
        baseline = np.mean(truth == np.bincount(training[1]).argmax())
        tf.keras.utils.set_random_seed(seed)  # so that the same answer always gets the same score
        with only_its_arguments(answer):
            reader = answer(*(array.copy() for array in training))
            if reader is ...:
                return reader
            said = classes_from(reader, rows)
            accuracy = np.mean(said == truth)
            assert not margins or accuracy > 0.25, (
                "It does well on the real labels, but gives the same answers when the check swaps "
                "0 and 1. It must learn from the arguments, not from a fixed rule or a saved model."
            )
            assert accuracy >= baseline + 0.25, (
                f"On rows that it has not seen, it gets {accuracy:.1%}. The baseline gets "
                f"{baseline:.1%}, so the goal is {baseline + 0.25:.1%}. "
                + what_to_try(reader, training, said, baseline + 0.25)
            )
        margins.append(float(100 * (accuracy - baseline)))
    return {"points above the baseline": min(margins)}


@exercise(
    observe=on_other_splits,
    bounds={"points above the baseline": (24.99, None)},
    self_check=True,
    points=5,
    title="Milestone 2, beat the baseline",
    prompt="Put your whole method in one function. It gets NumPy arrays, unscaled, and returns a "
    "Keras model or a function. That must take a table of new, **unscaled** rows, and give the "
    "probability of label 1 for each. A logit, a class, or a score for each of the two classes "
    "will do too.\n\n"
    "The check makes two splits of its own, and in one of them it swaps the labels 0 and 1. In "
    "both, your accuracy on the held-out rows must be "
    "**at least 25 percentage points above the baseline**. "
    "You may use the notebook's functions and settings, but none of its tables or models.",
    hints=[
        "The scaling must travel with the model. Either use a `Normalization` layer, or return a "
        "function that scales its rows by the training mean and spread.",
        'For two classes, end with `Dense(1, activation="sigmoid")`, and use the loss '
        '`"binary_crossentropy"`. A few dozen epochs are enough.',
    ],
    why="With standardised columns, even one layer separates these classes well. Everything is "
    "learned inside the function, so it works on any split.",
)
def tumour_reader(measurements, labels):
    """Return a model that has learned from these rows."""
    keras = tf.keras
    scaler = keras.layers.Normalization()
    scaler.adapt(measurements)
    chance = keras.layers.Dense(1, activation="sigmoid")
    model = keras.Sequential([keras.Input(shape=(30,)), scaler, chance])
    model.compile(keras.optimizers.Adam(0.03), "binary_crossentropy")
    model.fit(measurements, labels, epochs=10, verbose=0)
    return model


@tumour_reader.mistake(
    "One answer for every row can never beat the baseline, which does just that."
)
def _(measurements, labels):
    return lambda rows: np.zeros(len(rows))


@tumour_reader.mistake(
    "The check can only score rows that your function has never had. Use `measurements` and "
    "`labels`, and load nothing."
)
def _(measurements, labels):
    known, diagnoses = datasets.tumours()
    return lambda rows: diagnoses[np.abs(rows[:, None] - known).sum(axis=2).argmin(axis=1)]


def scored_samples(rng):
    count = rng.length() + rng.pick([4, 0, 2])
    labels = rng.integers(2, size=count)
    labels[rng.integers(count)] = 1
    chances = np.clip(rng.numbers(count, 0, 0.875, step=1 / 64) + labels / 8, 0, 1)
    return {
        "chances": as_numpy(np.float32(chances)),
        "labels": as_numpy(np.int32(labels)),
        "recall": rng.pick([0.75, 1.0, 0.5, 0.875, 0.25, 0.625, 0.9375]),
    }


@exercise(
    given=scored_samples,
    assumes=[
        assume.that(lambda chances, labels: chances.shape == labels.shape),
        assume.that(lambda chances: 0 <= chances.min() <= chances.max() <= 1),
        assume.that(lambda labels: set(labels) <= {0, 1}),
        assume.that(lambda labels: labels.any(), "At least one sample is malignant."),
        assume.that(lambda recall: 0 < recall <= 1, "`recall` is above 0, and at most 1."),
    ],
    match="values",
    points=3,
    title="Milestone 3, miss fewer",
    prompt="`chances` holds a model's probability of *malignant* for each sample, and `labels` "
    "holds the truth, as NumPy vectors. A sample is flagged when its chance is **at or above** the "
    "threshold. Find the highest threshold that flags at least the share `recall` of the malignant "
    "samples.",
    hints=[
        "Only the chances of the malignant samples matter. The answer is one of them.",
        "Try each of those chances as the threshold, and keep the highest that flags enough.",
    ],
    why="Any higher threshold would miss too many. Any lower one could only add false alarms.",
)
def safe_threshold(chances, labels, recall):
    """Return the highest threshold that reaches this recall."""
    ill = chances[labels == 1]
    return max(each for each in ill if np.mean(ill >= each) >= recall)


@safe_threshold.mistake(
    "That threshold flags every malignant sample, whatever `recall` is. Find the highest that "
    "flags enough."
)
def _(chances, labels, recall):
    return chances[labels == 1].min()


@safe_threshold.mistake(
    "That flags the share `recall` of **all** the samples. Count only the malignant ones."
)
def _(chances, labels, recall):
    return max(each for each in chances if np.mean(chances >= each) >= recall)


@safe_threshold.mistake(
    "That is the lowest chance of all, which flags every sample. Find the **highest** threshold "
    "that flags enough."
)
def _(chances, labels, recall):
    return chances.min()


@safe_threshold.mistake(
    "That threshold can fall between two chances, and then it may flag too few. The answer is "
    "always the chance of one of the malignant samples."
)
def _(chances, labels, recall):
    return np.quantile(chances[labels == 1], 1 - recall)


@safe_threshold.mistake(
    "The number of samples to flag is rounded down, which falls short of `recall`. Round it up."
)
def _(chances, labels, recall):
    ill = np.sort(chances[labels == 1])[::-1]
    return ill[int(recall * len(ill)) - 1]


@safe_threshold.mistake(
    "The number of samples to flag is rounded to the nearest, which can fall short of `recall`. "
    "Round it up."
)
def _(chances, labels, recall):
    ill = np.sort(chances[labels == 1])[::-1]
    return ill[round(recall * len(ill)) - 1]


how_i_chose = written(
    "How did you reach your model? Write about 100 words, with your own numbers.",
    points=5,
    title="Your notes",
    rubric={
        "Says what a plot of the training rows showed, and what you did about it": 1,
        "Says how the columns were scaled, and from which rows": 1,
        "Gives the validation scores of the baseline and of at least two models": 2,
        "Gives a reason for the choice that does not use the test set": 1,
    },
    hints=[
        "Imagine a colleague who must repeat your work. What did you try, and in what order?",
        "If two models differ by one or two samples, say so. That is a reason to take the simpler.",
    ],
    shows_rubric=True,
    model_answer="Histograms of the training rows showed that malignant cells are\n"
    "larger, and that the columns differ hugely in size: areas are in\n"
    "hundreds, and smoothness is about 0.1. So I standardised every column,\n"
    "with the mean and spread of the 341 training rows. Of the 114\n"
    "validation samples, the baseline (always benign) got 69 right. One\n"
    "sigmoid unit got 108, and a network with 16 hidden units got 109. A\n"
    "difference of one sample could be luck, so I chose the single unit,\n"
    "which is simpler. I did not look at the test set until then.",
    why="Your numbers will differ. What counts is that every choice rests on the training and "
    "validation rows, and that a reader can see why you made it.",
)

tumour_report = written(
    "Write about 100 words for a doctor who knows nothing of neural networks. How good is your "
    "model, and how should it not be used?",
    points=5,
    title="Your report",
    rubric={
        "Gives the test accuracy beside the baseline's, and the number of test samples": 1,
        "Counts the missed cancers and the false alarms separately": 2,
        "Gives the threshold, and says that it was chosen before the test": 1,
        "Names a limit of the data or of the test": 1,
    },
    hints=[
        'Counts are easier to read than percentages: "It missed 2 of 40 cancers".',
        "Where and when were the samples taken? How far would one more mistake move your figures?",
    ],
    shows_rubric=True,
    model_answer="I tested the model once, on 114 samples that it had never seen. It was\n"
    "right for 96% of them. Calling every sample benign would be right for\n"
    "59%. It missed 2 of the 47 cancers, and raised a false alarm for 2 of\n"
    "the 67 benign samples. It flags a sample when its probability is 0.39\n"
    "or more. I chose that before the test, because it found 44 of the 45\n"
    "cancers in the validation set. The test is small: one more miss would\n"
    "lower the share found from 96% to 94%. The samples come from one study\n"
    "in the 1990s, so the model may fail with other equipment. It must not\n"
    "be used to tell anyone that they are healthy.",
    why="Your numbers will differ. A good report gives the two kinds of mistake separately, and "
    "claims no more than one small test can show.",
)
