import numpy as np

from tutorlib import datasets, tf
from tutorlib.exercises import as_numpy, assume, choice, exercise, right, written, wrong
from tutorlib.exercises.unseen import answers_for, only_its_arguments

KILOMETRES_A_LITRE = 0.425  # in one mile a gallon


def forecasts(rng):
    count = rng.length()
    predicted = rng.numbers(count, -5, 45, step=0.25)
    return {
        "predicted": as_numpy(np.float32(predicted.reshape(rng.pick([(-1,), (-1, 1)])))),
        "actual": as_numpy(np.float32(rng.integers(18, 90, count) / 2)),
    }


@exercise(
    given=forecasts,
    assumes=[
        assume.that(lambda predicted, actual: len(predicted) == predicted.size == len(actual)),
        assume.positive("actual", say=""),
    ],
    match="values",
    points=2,
    title="Milestone 1, a measure",
    prompt="You will score many models, so write the measure once. Both arguments are NumPy "
    "arrays. `actual` has shape `(cars,)`. `predicted` has shape `(cars,)` or `(cars, 1)`. A "
    "Keras model gives the second.",
    hints=[
        "What shape does a `(cars, 1)` array minus a `(cars,)` array have?",
        "Make `predicted` a vector first, with `reshape(-1)`.",
    ],
    why="Once both are vectors, each prediction meets only its own car. Without that, broadcasting "
    "compares it with every car, and raises no error.",
)
def mean_miss(predicted, actual):
    """Return the mean absolute error."""
    misses = predicted.reshape(-1) - actual
    return np.mean(np.abs(misses))


@mean_miss.mistake(
    "With shape `(cars, 1)`, broadcasting compares every prediction with every car. Give both "
    "arrays the same shape first."
)
def _(predicted, actual):
    return np.mean(np.abs(predicted - actual))


@mean_miss.mistake(
    "Misses that are too high cancel those that are too low. Take each one's absolute value "
    "before the mean."
)
def _(predicted, actual):
    return np.mean(predicted.reshape(-1) - actual)


@mean_miss.mistake(
    "The absolute value comes too late: high and low misses have cancelled in the mean already."
)
def _(predicted, actual):
    return np.abs(np.mean(predicted.reshape(-1) - actual))


@mean_miss.mistake("That is the mean **squared** error. Take absolute values instead.")
def _(predicted, actual):
    return np.mean(np.square(predicted.reshape(-1) - actual))


@mean_miss.mistake("That is the total of the misses. Take their mean.")
def _(predicted, actual):
    return np.sum(np.abs(predicted.reshape(-1) - actual))


@mean_miss.mistake(
    "When `predicted` has shape `(cars,)`, that compares every prediction with every car. Give "
    "both arrays the same shape, whichever shape arrives."
)
def _(predicted, actual):
    return np.mean(np.abs(predicted - actual[:, None]))


def other_splits():
    """Two splits that the notebook does not have. No model from elsewhere fits both their units."""
    facts, mpg = datasets.cars()
    units = {"miles a gallon": mpg, "kilometres a litre": mpg * KILOMETRES_A_LITRE}
    return [
        (unit, *datasets.split(facts, target, held_out=0.25, seed=seed))
        for seed, (unit, target) in enumerate(units.items(), start=21)
    ]


def newly_trained(answer, training):
    tf.keras.utils.set_random_seed(0)  # so that the same answer always gets the same score
    return answer(*(array.copy() for array in training))


def as_numbers(result, count):
    values = np.asarray(result)
    assert values.dtype.kind in "iuf", "What you return should give numbers for a table of cars."
    assert values.shape in [(count,), (count, 1)], (
        f"For {count} cars it gives shape {values.shape}, not one number for each."
    )
    return values.reshape(count).astype(float)


def what_to_try(model, training, goal):
    facts, truth = training
    said = answers_for(model, facts, as_numbers)
    if isinstance(model, tf.keras.Model):
        scaled = (facts - facts.mean(axis=0)) / facts.std(axis=0)
        if_scaled = np.mean(np.abs(as_numbers(model(scaled), len(facts)) - truth))
        if if_scaled < min(2 * goal, np.mean(np.abs(said - truth)) / 4):
            return (
                f"Given standardised cars, your model misses its training set by only "
                f"{if_scaled:.2f}. But new cars come unscaled, so the scaling must be part of what "
                "you return."
            )
    if abs(said.mean() - truth.mean()) > goal:
        return (
            f"For the cars that it was given, its answers average {said.mean():.1f}, and the truth "
            f"averages {truth.mean():.1f}. It must learn from the arguments, and answer in their "
            "unit. If you scaled the target, scale the answers back. If not, check that the "
            "columns are standardised and that the last layer has no activation. Then train for "
            "longer, or at a higher rate."
        )
    if said.std() < 0.2 * truth.std():
        return (
            "It gives nearly the same answer for every car. Are the columns standardised? If you "
            "wrote the loss yourself, do the predictions and the target have the same shape?"
        )
    seen = np.mean(np.abs(said - truth))
    if seen > 0.8 * goal:
        return (
            f"Even on the cars that it was given, it misses by {seen:.2f}. Check that the columns "
            "are standardised, in the same way for training and for new cars. Then try more "
            "columns, more epochs or a higher rate."
        )
    return (
        f"On the cars that it was given, it misses by only {seen:.2f}, so it has overfitted. Try "
        "a smaller model, or fewer epochs."
    )


def errors_on_other_splits(answer):
    shares = []
    for unit, training, (facts, truth) in other_splits():
        baseline = np.mean(np.abs(training[1].mean() - truth))
        with only_its_arguments(answer):
            model = newly_trained(answer, training)
            if model is ...:
                return model
            error = np.mean(np.abs(answers_for(model, facts, as_numbers) - truth))
            assert error <= baseline / 2, (
                f"On cars that it has not seen, it misses by {error:.2f} {unit} on average. The "
                f"baseline misses by {baseline:.2f}, so the goal is {baseline / 2:.2f}. "
                + what_to_try(model, training, baseline / 2)
            )
        shares.append(float(error / baseline))
    return {"its error ÷ the baseline's": max(shares)}


@exercise(
    observe=errors_on_other_splits,
    bounds={"its error ÷ the baseline's": (None, 0.5)},
    self_check=True,
    points=4,
    title="Milestone 2, halve the error",
    prompt="Put your whole method in one function. It gets NumPy arrays, unscaled, and returns a "
    "Keras model or a function. That must take a table of new, **unscaled** cars, and give one "
    "number for each, in the unit of `economy`.\n\n"
    "The check makes two splits of its own, and in one of them `economy` is in kilometres a litre. "
    "In both, your mean absolute error on the held-out cars must be **at most half of the "
    "baseline's**. You may use the notebook's functions and settings, but none of its tables or "
    "models.",
    hints=[
        "End with `Dense(1)` and no activation, so that the answer can be any number. Train on "
        'the loss `"mse"` or `"mae"`.',
        "A new network answers about 0, and the targets are far from that. Give it many steps, or "
        "standardise the target too and return a function that scales the answers back.",
    ],
    why="The function that is returned remembers how the columns and the target were scaled, so "
    "its user needs to know neither.",
)
def fuel_model(facts, economy):
    """Return a model that has learned from these cars."""
    keras = tf.keras

    def table(cars):
        origins = cars[:, 6:] == [1, 2, 3]  # a category, so one-hot
        scaled = (cars - facts.mean(axis=0)) / facts.std(axis=0)
        return np.hstack([scaled[:, :6], origins])

    mean, spread = economy.mean(), economy.std()
    hidden = keras.layers.Dense(32, activation="relu")
    network = keras.Sequential([hidden, keras.layers.Dense(1)])
    network.compile(keras.optimizers.Adam(0.01), "mse")
    target = (economy - mean) / spread
    network.fit(table(facts), target, epochs=15, verbose=0)
    return lambda cars: network(table(cars)).numpy() * spread + mean


@fuel_model.mistake("That does just as well as the baseline, which ignores every fact about a car.")
def _(facts, economy):
    return lambda cars: np.full(len(cars), economy.mean())


@fuel_model.mistake(
    "The check can only score cars that your function has never had. Use `facts` and `economy`, "
    "and load nothing."
)
def _(facts, economy):
    known, mpg = datasets.cars()
    return lambda cars: mpg[np.abs(cars[:, None] - known).sum(axis=2).argmin(axis=1)]


def as_ranges(result, count):
    ends = list(result) if np.iterable(result) else []
    if len(ends) == count:  # a low and a high for each car in turn
        ends = list(np.transpose(ends))
    assert len(ends) == 2, (
        "Your function should give a pair: the low ends for all the cars, and the high ends."
    )
    return np.column_stack([as_numbers(end, count) for end in ends])


def why_so_wide(width, earlier):
    if earlier and np.isclose(width, earlier[0], rtol=0.01):
        return (
            "They were just as wide in miles a gallon, so the width does not follow the unit. "
            "Work it out from your model's misses on the cars that it is given."
        )
    return (
        "Narrow ranges need a good model in the middle, and need not cover its very worst misses."
    )


def ranges_on_other_splits(answer):
    inside, widths, shares = [], [], []
    for unit, training, (facts, truth) in other_splits():
        baseline = np.ptp(np.quantile(training[1], [0.05, 0.95]))
        with only_its_arguments(answer):
            ranges_for = newly_trained(answer, training)
            if ranges_for is ...:
                return ranges_for
            low, high = answers_for(ranges_for, facts, as_ranges).T
        assert (low <= high).all(), "Some low ends are above their high ends. Give the low first."
        width = np.mean(high - low)
        assert width <= 0.6 * baseline, (
            f"Your ranges are {width:.1f} {unit} wide on average. The baseline's is "
            f"{baseline:.1f}, so the limit is {0.6 * baseline:.1f}. " + why_so_wide(width, widths)
        )
        inside += list((low <= truth) & (truth <= high))
        widths.append(width)
        shares.append(float(width / baseline))
    assert np.mean(inside) >= 0.75, (
        f"Only {np.mean(inside):.0%} of the held-out cars are inside their ranges. Measure your "
        "model's misses on cars that it was not trained on, and find a size that 9 in 10 of them "
        "stay under. Work out everything from the arguments, in their unit."
    )
    return {"share inside": float(np.mean(inside)), "width ÷ the baseline's": max(shares)}


@exercise(
    observe=ranges_on_other_splits,
    bounds={"share inside": (0.75, None), "width ÷ the baseline's": (None, 0.6)},
    self_check=True,
    points=3,
    title="Milestone 3, say how sure",
    prompt="Return a function that takes a table of new cars and gives a pair of vectors, "
    "`low, high`. Aim for 9 in 10 cars to lie inside their ranges. The check allows for bad luck, "
    "and asks for **at least 75%**.\n\n"
    "The baseline gives every car the same range, which holds the middle 90% of `economy`. On "
    "average, yours must be **at most 60% as wide**. The splits and rules are those of milestone "
    "2, and you may call your `fuel_model`.",
    hints=[
        "Hold some of the given cars back, train on the rest, and see how far the model misses.",
        "If `misses` holds their sizes, `np.quantile(misses, 0.9)` is one that 9 in 10 stay under. "
        "Go that far to each side of a prediction.",
    ],
    why="Misses on held-back cars are a fair sample of the misses to come. Any model can stand in "
    "the middle: this one is a straight line, which `lstsq` finds with no descent.",
)
def fuel_range(facts, economy):
    """Return a function from a table of cars to (low, high)."""

    def with_ones(cars):  # the extra column's weight is the bias
        return np.column_stack([cars, np.ones(len(cars))])

    training, (held, truth) = datasets.split(with_ones(facts), economy, 0.3)
    weights = np.linalg.lstsq(*training)[0]
    margin = np.quantile(np.abs(held @ weights - truth), 0.9)

    def ranges(cars):
        middle = with_ones(cars) @ weights
        return middle - margin, middle + margin

    return ranges


@fuel_range.mistake(
    "That is as wide as the baseline's range. Each car needs a range around its own prediction."
)
def _(facts, economy):
    low, high = np.quantile(economy, [0.05, 0.95])
    return lambda cars: (np.full(len(cars), low), np.full(len(cars), high))


another_column = choice(
    "You may add one more column, to help your model with a car that has been designed but not "
    "yet built. Which of these would be a leak?",
    wrong("The number of gears.", "The designers know that before the car is built."),
    right(
        "The cost of the fuel that it used in its first year.",
        "That comes from the fuel economy itself, and is known only afterwards. It would improve "
        "every score, and be missing when you need it.",
    ),
    wrong(
        "Its horsepower divided by its weight.",
        "That is made from two features that you have already. It holds nothing of the target.",
    ),
    wrong(
        "The mean economy of the same maker's earlier cars.",
        "That uses the targets of other cars, which are known by then. It would leak only if the "
        "mean included this car or later ones.",
    ),
    title="One more column",
    hints=[
        "For each column, ask when its value becomes known.",
        "Which could you not fill in while the car is still a drawing?",
    ],
)

what_i_tried = written(
    "How did you reach your model? Write about 100 words, with your own numbers.",
    points=5,
    title="Your notes",
    rubric={
        "Says what a plot of the training cars showed, and what you did about it": 1,
        "Says how the columns were prepared, including `origin`, and from which rows": 1,
        "Gives the validation errors of the baseline, a straight line and one other model": 2,
        "Gives a reason for the choice that does not use the test set": 1,
    },
    hints=[
        "Imagine a colleague who must repeat your work. What did you try, and in what order?",
        "A straight line is `Dense(1)` alone. Was anything more worth its trouble?",
    ],
    shows_rubric=True,
    model_answer="A plot of economy against weight showed a curve, so I expected a\n"
    "straight line to do badly at the ends, and tried a hidden layer too. I\n"
    "made origin into three one-hot columns. I standardised the columns and\n"
    "the target, with the means and spreads of the 236 training cars. On\n"
    "the 78 validation cars, the baseline missed by 5.9 miles a gallon on\n"
    "average, a straight line by 2.4, and a network with 32 hidden units by\n"
    "1.9. I chose the network, because it removes a fifth of the line's\n"
    "error. I did not look at the test set until then.",
    why="Your numbers will differ. What counts is that every choice rests on the training and "
    "validation cars, and that a reader can see why you made it.",
)

fuel_report = written(
    "Write about 100 words for the museum, where nobody knows about neural networks. How far can "
    "they trust a number from your model?",
    points=5,
    title="Your report",
    rubric={
        "Gives the test error with its unit, beside the baseline's, and the number of test cars": 2,
        "Gives the range to print on a sign, and how often it was right": 1,
        "Says for which cars the misses are largest, from a plot of them": 1,
        "Names cars for which the model should not be used": 1,
    },
    hints=[
        "Plot each miss against the prediction. Is the cloud equally wide everywhere?",
        "Which years, and which kinds of engine, are not in the table at all?",
    ],
    shows_rubric=True,
    model_answer="I tested the model once, on 78 cars that it had never seen. It was\n"
    "wrong by 1.9 miles a gallon on average. Giving every car the same\n"
    "number would be wrong by 6.6. On a sign, print a range of 3.8 miles a\n"
    "gallon to each side of the model's number: 69 of the 78 cars were\n"
    "inside such a range. A plot of the misses shows that they are larger\n"
    "for economical cars. Where the model says more than 25 miles a gallon,\n"
    "it is wrong by 2.3 on average, and elsewhere by 1.6. It has seen only\n"
    "cars of 1970 to 1982, of up to 5,140 pounds. Do not use it for\n"
    "trucks, or for newer or electric cars.",
    why="Your numbers will differ. A good report gives the error in a unit that its reader knows, "
    "and says where the model stops being useful.",
)
