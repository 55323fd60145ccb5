import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_variable, assume, choice, exercise, method, repair, right, wrong


def some_days(rng):
    for_training, for_validation, for_test = (rng.length(large=12) for _ in range(3))
    return {
        "rain": rng.numbers(for_training + for_validation + for_test, 0, 60, distinct=True),
        "for_validation": for_validation,
        "for_test": for_test,
    }


@exercise(
    given=some_days,
    assumes=[
        assume.that(
            lambda rain, for_validation, for_test: (
                min(for_validation, for_test, len(rain) - for_validation - for_test) > 0
            ),
            "Each set gets at least one day.",
        ),
        assume.not_negative("rain", say=""),
    ],
    match="values",
    title="Past, present and future",
    prompt="The archive also wants to forecast rain. A forecast must be judged on days that come "
    "**after** those it learned from, so this time there is no shuffling.\n\n"
    "`rain` is a vector with a value for each day, oldest first. The last `for_test` days are the "
    "test set. The `for_validation` days before them are the validation set. All the earlier days "
    "are the training set.",
    hints=[
        "You need two cuts, and three slices. No day may be in two of them.",
        "The test set begins at `len(rain) - for_test`. Count back from there to the other cut.",
    ],
    why="One slice ends just where the next begins, so every day is in exactly one set.",
)
def three_sets(rain, for_validation, for_test):
    """Return the training, validation and test sets, in that order."""
    second = len(rain) - for_test
    first = second - for_validation
    return rain[:first], rain[first:second], rain[second:]


@three_sets.mistake(
    "The training set includes the validation days, so a model could pass by remembering them. It "
    "should end where they begin."
)
def _(rain, for_validation, for_test):
    return rain[:-for_test], rain[-for_test - for_validation : -for_test], rain[-for_test:]


@three_sets.mistake(
    "The validation set runs on to the last day, so it includes the test set. It should end where "
    "the test set begins."
)
def _(rain, for_validation, for_test):
    first = -for_test - for_validation
    return rain[:first], rain[first:], rain[-for_test:]


@three_sets.mistake(
    "The first cut is `for_validation` days from the end. It should be that many days before the "
    "**test set** begins."
)
def _(rain, for_validation, for_test):
    return rain[:-for_validation], rain[-for_validation:-for_test], rain[-for_test:]


@three_sets.mistake("The three sets are right, but the validation set should come before the test.")
def _(rain, for_validation, for_test):
    first = -for_test - for_validation
    return rain[:first], rain[-for_test:], rain[first:-for_test]


@three_sets.mistake(
    "That cuts at positions `for_validation` and `for_test`. They are numbers of days, to be "
    "counted back from the end."
)
def _(rain, for_validation, for_test):
    return rain[:for_validation], rain[for_validation:for_test], rain[for_test:]


@three_sets.mistake(
    "The validation and test sets have each other's lengths. The test set is the last `for_test` "
    "days."
)
def _(rain, for_validation, for_test):
    first = -for_test - for_validation
    return rain[:first], rain[first:-for_validation], rain[-for_validation:]


def resized(rng, losses):
    """Real losses may be in the thousands, or differ only in the fourth decimal place."""
    floor, unit = rng.pick([(0, 1), (0, 1), (0.5, 1 / 4096), (0, 1), (2000, 64)])
    return [floor + unit * loss for loss in losses]


def some_history(rng):
    epochs = rng.length(large=60)
    ranges = {"accuracy": (0, 1), "loss": (0, 12), "val_accuracy": (0, 1), "val_loss": (0, 12)}
    lists = {key: rng.numbers(epochs, *ends, step=1 / 16).tolist() for key, ends in ranges.items()}
    return {"history": lists | {"val_loss": resized(rng, lists["val_loss"])}}


@exercise(
    given=some_history,
    title="The best epoch",
    prompt="`history` is a dictionary like the one above. Which epoch had the lowest loss on the "
    "**validation** set? Count the epochs from 1, as Keras does when it prints them. If several "
    "tie, give the first.",
    hints=[
        'The list that you need is `history["val_loss"]`. You want a position in it, not a value.',
        "`np.argmin` or `tf.argmin` gives that position, counting from 0.",
    ],
    why="Position 0 holds the loss after epoch 1, so the epoch is one more than the position.",
)
def best_epoch(history):
    """Return the number of that epoch."""
    return int(np.argmin(history["val_loss"])) + 1


@best_epoch.mistake("That is the position in the list, which counts from 0. Epochs count from 1.")
def _(history):
    return int(np.argmin(history["val_loss"]))


@best_epoch.mistake(
    "That is the epoch with the lowest **training** loss, which a model can get by remembering. "
    'The validation loss is under `"val_loss"`.'
)
def _(history):
    return int(np.argmin(history["loss"])) + 1


@best_epoch.mistake("That is the epoch with the highest validation loss. For a loss, low is good.")
def _(history):
    return int(np.argmax(history["val_loss"])) + 1


@best_epoch.mistake("That is the lowest loss itself. Return the epoch at which it came.")
def _(history):
    return min(history["val_loss"])


@best_epoch.mistake(
    "That is the epoch with the best validation **accuracy**. It need not have the lowest loss."
)
def _(history):
    return int(np.argmax(history["val_accuracy"])) + 1


@best_epoch.mistake("When several epochs tie, that gives the last of them. Give the first.")
def _(history):
    return len(history["val_loss"]) - int(np.argmin(history["val_loss"][::-1]))


@best_epoch.mistake(
    "That is the first epoch after which the loss does not fall. It may fall lower later, so look "
    "at all the epochs."
)
def _(history):
    losses = history["val_loss"]
    return next((at for at in range(1, len(losses)) if losses[at] >= losses[at - 1]), len(losses))


@best_epoch.mistake(
    "A loss of 1 or more never counts as the lowest, as when the search starts from 1. A loss can "
    "be any size, so start from infinity."
)
def _(history):
    return max(int(np.argmin([1, *history["val_loss"]])), 1)


flat_curves = choice(
    "A colleague trains a digit reader on **correct** labels. It gets about half of the training "
    "set right, and about half of the validation set. What is most likely to help?\n\n"
    "| Epoch | 1 | 10 | 50 | 100 |\n|---|---|---|---|---|\n"
    "| training loss | 2.2 | 1.5 | 1.3 | 1.3 |\n| validation loss | 2.2 | 1.5 | 1.3 | 1.3 |",
    wrong(
        "Stop earlier.",
        "That helps when the validation loss has turned and risen. This one never rises.",
    ),
    wrong(
        "Collect more examples.",
        "More data narrows a gap between the curves. Here there is no gap: the model cannot fit "
        "even the examples that it has.",
    ),
    right(
        "Give the network more hidden units.",
        "Both losses are high, equal and no longer falling. The model is underfitting.",
    ),
    wrong(
        "Train for another 50 epochs.",
        "The last 50 epochs changed neither loss, so 50 more are unlikely to.",
    ),
    title="Two flat curves",
    hints=[
        "Have the curves moved apart? Are they still falling?",
        "It does badly even on examples that it has seen 100 times.",
    ],
)


def bumpy_losses(rng):
    epochs = rng.length(least=6) + rng.pick([6, 0, 10, 3])
    trend = np.linspace(rng.pick([1.0, 2.0, 0.5, 9.0]), 0, epochs)
    eighths = np.round(8 * trend) + rng.integers(0, 5, epochs)
    losses = resized(rng, (eighths / 8).tolist())
    return {"losses": losses, "patience": rng.pick([2, 3, 1, 2, 4, 3, 2, 6])}


def any_losses(rng):
    losses = rng.numbers(rng.length(), 0, 12, step=0.125).tolist()
    return {"losses": losses, "patience": rng.length(large=12)}


@exercise(
    given=[bumpy_losses, bumpy_losses, any_losses],
    assumes=[
        assume.not_negative("losses", say=""),
        assume.positive("patience", say="`patience` is at least 1."),
    ],
    points=2,
    title="Be the callback",
    prompt="`losses` is a list of the validation loss after each epoch, if nothing stops the "
    "training. Stop as soon as `patience` epochs **in a row** have failed to beat the lowest loss "
    "so far. An equal loss does not beat it. If that never happens, every epoch is run.\n\n"
    "For example, `[0.9, 0.7, 0.8, 0.75, 0.6]` with a patience of 2 stops after 4 epochs. Plain "
    "Python is fine here.",
    hints=[
        "Go through the losses, and keep two things: the lowest so far, and how long you have "
        "waited.",
        "A new lowest loss sets the waiting back to 0. Any other loss adds 1 to it.",
    ],
    why="Each loss is compared with the lowest so far, not with the one before. A new lowest loss "
    "starts the count again.",
)
def epochs_run(losses, patience):
    """Return how many epochs are run."""
    lowest, waited = float("inf"), 0
    for epoch, loss in enumerate(losses, start=1):
        if loss < lowest:
            lowest, waited = loss, 0
        else:
            waited += 1
        if waited == patience:
            return epoch
    return len(losses)


def stopping_epoch(has_improved, patience):
    """The first epoch that ends a run of `patience` with no improvement, if there is one."""
    ends = range(patience, len(has_improved) + 1)
    return next((end for end in ends if not any(has_improved[end - patience : end])), None)


def new_lows(losses):
    return [all(loss < earlier for earlier in losses[:at]) for at, loss in enumerate(losses)]


@epochs_run.mistake(
    "That counts an epoch as better if it beats the one before. It must beat the **lowest** so far."
)
def _(losses, patience):
    falls = [at == 0 or loss < losses[at - 1] for at, loss in enumerate(losses)]
    return stopping_epoch(falls, patience) or len(losses)


@epochs_run.mistake(
    "That counts all the epochs that failed, not only those in a row. A new lowest loss starts "
    "the count again."
)
def _(losses, patience):
    failed = [epoch for epoch, is_low in enumerate(new_lows(losses), start=1) if not is_low]
    return failed[patience - 1] if len(failed) >= patience else len(losses)


@epochs_run.mistake("That treats an equal loss as a new lowest. Only a lower one counts.")
def _(losses, patience):
    lows = [loss <= min(losses[: at + 1]) for at, loss in enumerate(losses)]
    return stopping_epoch(lows, patience) or len(losses)


@epochs_run.mistake("That waits one epoch too long. Stop when the count **reaches** `patience`.")
def _(losses, patience):
    return stopping_epoch(new_lows(losses), patience + 1) or len(losses)


@epochs_run.mistake(
    "When it stops early, that is one too few. The epoch that uses up the patience has been run "
    "too, and positions count from 0."
)
def _(losses, patience):
    last = stopping_epoch(new_lows(losses), patience)
    return last - 1 if last else len(losses)


@epochs_run.mistake(
    "That counts on from the lowest loss in the whole list. A callback cannot see the future, and "
    "may stop before it gets there."
)
def _(losses, patience):
    return min(int(np.argmin(losses)) + 1 + patience, len(losses))


@epochs_run.mistake("That returns nothing if the patience never runs out. Then all are run.")
def _(losses, patience):
    return stopping_epoch(new_lows(losses), patience)


@epochs_run.mistake(
    "That counts a first loss of 1 or more as a failure. The first loss is always the lowest so "
    "far, however large it is."
)
def _(losses, patience):
    return stopping_epoch(new_lows([1, *losses])[1:], patience) or len(losses)


@epochs_run.mistake(
    "No epoch ever counts as better, as when the lowest loss starts at 0. Start it at "
    '`float("inf")`.'
)
def _(losses, patience):
    return min(patience, len(losses))


@epochs_run.mistake(
    "That counts the first epoch as a failure, as when its loss is compared with itself. The "
    "first loss is always a new lowest."
)
def _(losses, patience):
    return stopping_epoch([False, *new_lows(losses)[1:]], patience) or len(losses)


def what_was_kept(answer, best_epoch, patience, most):
    """Train one weight, which starts at 1 and shrinks by the same factor in every epoch."""
    factor, rows = 0.9, np.array([[1], [-1], [1], [-1], [1]], np.float32)
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1, use_bias=False)])
    model.set_weights([np.ones((1, 1), np.float32)])
    optimizer = tf.keras.optimizers.SGD((1 - factor) / 2)
    model.compile(optimizer=optimizer, loss="mse")
    if answer(model, (rows, 0 * rows), (rows, factor**best_epoch * rows), patience, most) is ...:
        return ...
    assert model.optimizer is optimizer, "The model was compiled already. Leave its optimizer."
    steps, weight = int(optimizer.iterations.numpy()), model.get_weights()[0].item()
    assert steps, "The model that was handed in has not been trained."
    kept = round(float(np.log(weight) / np.log(factor)))
    return {"steps taken, one in each epoch": steps, "keeps the weights from after step": kept}


def a_turning_point(rng):
    cases = [(4, 2, 12), (7, 3, 20), (9, 4, 6), (2, 7, 15), (5, 1, 9), (6, 5, 8)]
    return dict(zip(["best_epoch", "patience", "most"], rng.pick(cases), strict=True))


@exercise(
    given=a_turning_point,
    observe=what_was_kept,
    assumes=[assume.positive("best_epoch", "patience", "most", say="")],
    trials=6,
    title="Stop, and go back",
    prompt="`model` is compiled. `training` and `validation` are pairs, as above. Train "
    "for at most "
    "`most` epochs, and stop early on the validation loss, with this `patience`. The model must "
    "end with the weights of its best epoch. Leave the batch size as it is.",
    hints=[
        "Make an `EarlyStopping`, and give it to `fit` in a list, as `callbacks`.",
        "`fit` also needs `validation_data` and `epochs`. The callback needs `patience`, and the "
        "setting from the widget's tick box.",
    ],
    why="The callback copies the weights at each new lowest loss, and puts the last copy back at "
    "the end.",
)
def patient_fit(model, training, validation, patience, most):
    """Train `model`. You need not return anything."""
    stop = tf.keras.callbacks.EarlyStopping(
        patience=patience,
        restore_best_weights=True,
    )
    model.fit(
        *training,
        validation_data=validation,
        epochs=most,
        callbacks=[stop],
        verbose=0,
    )


def fit_with(model, training, validation, most, **settings):
    stop = tf.keras.callbacks.EarlyStopping(**settings)
    model.fit(*training, validation_data=validation, epochs=most, callbacks=[stop], verbose=0)


@patient_fit.mistake(
    "It stops at the right time, but keeps the weights of the last epoch. Ask the callback to "
    "restore the best ones."
)
def _(model, training, validation, patience, most):
    fit_with(model, training, validation, most, patience=patience)


@patient_fit.mistake(
    "It never stops early. `fit` must be given the callback, the callback must watch "
    '`"val_loss"`, and that loss must be measured on `validation`.'
)
def _(model, training, validation, patience, most):
    model.fit(*training, validation_data=validation, epochs=most, verbose=0)


@patient_fit.mistake(
    "It stops at the first epoch that is no better. Give the callback this `patience`."
)
def _(model, training, validation, patience, most):
    fit_with(model, training, validation, most, restore_best_weights=True)


@patient_fit.mistake("It always waits 5 epochs, as in the lesson. Use the argument, `patience`.")
def _(model, training, validation, patience, most):
    fit_with(model, training, validation, most, patience=5, restore_best_weights=True)


@patient_fit.mistake("It can go on for more than `most` epochs. That is the limit to give `fit`.")
def _(model, training, validation, patience, most):
    fit_with(model, training, validation, 60, patience=patience, restore_best_weights=True)


@patient_fit.mistake("It trains for only one epoch. `fit` does that unless you give it `epochs`.")
def _(model, training, validation, patience, most):
    fit_with(model, training, validation, 1, patience=patience, restore_best_weights=True)


def a_small_model(rng):
    sizes = [rng.length(most=4) for _ in range(rng.pick([2, 3, 3, 4]))]
    examples = rng.length()
    return {
        "layer_sizes": sizes,
        "optimizer": rng.pick(["SGD", "SGD with momentum", "Adam"]),
        "learning_rate": rng.number(0.05, 0.3, step=0.05),
        "rows": rng.uniform(-1, 1, (examples, sizes[0])).round(2),
        "targets": rng.uniform(-3, 3, (examples, sizes[-1])).round(2),
    }


def two_updates(answer, layer_sizes, optimizer, learning_rate, rows, targets):
    layers = [tf.keras.layers.Dense(units, "tanh") for units in layer_sizes[1:]]
    model = tf.keras.Sequential([tf.keras.Input((layer_sizes[0],)), *layers])
    dice = np.random.RandomState(0)
    start = [dice.uniform(-0.8, 0.8, each.shape).astype(np.float32) for each in model.get_weights()]
    model.set_weights(start)
    if optimizer == "Adam":
        # With the usual epsilon, Adam would make a whole step out of a rounding error.
        stepper = tf.keras.optimizers.Adam(learning_rate, epsilon=1e-3)
    else:
        stepper = tf.keras.optimizers.SGD(learning_rate, momentum=0.9 * (optimizer != "SGD"))
    losses = [answer(model, stepper, rows, targets) for _ in range(2)]
    if losses[0] is ...:
        return ...
    assert not all(map(np.array_equal, model.get_weights(), start)), "The weights have not changed."
    assert losses[0] is not None, "Return the loss as well."
    return {"the losses from two calls": losses, "weights afterwards": model.get_weights()}


@exercise(
    given=a_small_model,
    observe=two_updates,
    assumes=[assume.positive("layer_sizes", "learning_rate", say="")],
    trials=9,
    match="values",
    tolerance=1e-3,
    title="What fit does in each step",
    prompt="`model(rows)` predicts rainfall, in the same shape as `targets`. The loss is the mean "
    "squared error, over all the numbers. Take one step with `optimizer`, which may be of "
    "any kind.",
    hints=[
        "Call the model and work out the loss inside a tape. Then ask for the gradients of "
        "`model.trainable_variables`.",
        "`zip` the gradients with those variables, gradients first, for `apply_gradients`.",
    ],
    why="The step never mentions a learning rate or a rule. Both belong to the optimizer, so you "
    "can change it and leave the loop alone.",
)
def one_update(model, optimizer, rows, targets):
    """Update the model once. Return the loss from before the step."""
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(rows) - targets))
    weights = model.trainable_variables
    slopes = tape.gradient(loss, weights)
    optimizer.apply_gradients(zip(slopes, weights, strict=True))
    return loss


def loss_and_pairs(model, rows, targets, size=tf.square, reduce=tf.reduce_mean):
    with tf.GradientTape() as tape:
        loss = reduce(size(model(rows) - targets))
    weights = model.trainable_variables
    return loss, list(zip(tape.gradient(loss, weights), weights, strict=True))


@one_update.mistake(
    "That is always a plain step downhill, even when the optimizer has momentum or is Adam. Let "
    "`optimizer` make the change."
)
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets)
    for slope, weight in pairs:
        weight.assign_sub(optimizer.learning_rate * slope)
    return loss


@one_update.mistake("The steps are right, but each loss is from **after** its step.")
def _(model, optimizer, rows, targets):
    optimizer.apply_gradients(loss_and_pairs(model, rows, targets)[1])
    return loss_and_pairs(model, rows, targets)[0]


@one_update.mistake("That loss is the sum of the squared errors. Take their **mean**.")
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets, reduce=tf.reduce_sum)
    optimizer.apply_gradients(pairs)
    return loss


@one_update.mistake("That loss is the mean size of the errors. It should be the mean **square**.")
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets, size=tf.abs)
    optimizer.apply_gradients(pairs)
    return loss


@one_update.mistake(
    "Those steps go uphill. Give the optimizer the gradients as they are: it does the subtracting."
)
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets)
    optimizer.apply_gradients([(-slope, weight) for slope, weight in pairs])
    return loss


@one_update.mistake(
    "The tape did not see the weights being used, so their gradients are `None`. Everything from "
    "`model(rows)` to the loss must happen inside the `with` block."
)
def _(model, optimizer, rows, targets):
    predicted = model(rows)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(predicted - targets))
    weights = model.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
    return loss


@one_update.mistake(
    "This happens when each pair is the wrong way round. The gradient comes first, and then its "
    "variable."
)
def _(model, optimizer, rows, targets):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(rows) - targets))
    weights = model.trainable_variables
    optimizer.apply_gradients(zip(weights, tape.gradient(loss, weights), strict=True))
    return loss


@one_update.mistake(
    "That loss divides by the number of rows. A row may have several numbers, and the mean is "
    "over them all."
)
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets, reduce=lambda x: tf.reduce_sum(x) / len(x))
    optimizer.apply_gradients(pairs)
    return loss


@one_update.mistake(
    "That loss is the square of the mean error, so high and low errors cancel. Square each error "
    "first."
)
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets, tf.reduce_mean, tf.square)
    optimizer.apply_gradients(pairs)
    return loss


@one_update.mistake(
    "Only the first layer learns. The step must change all of `model.trainable_variables`."
)
def _(model, optimizer, rows, targets):
    loss, pairs = loss_and_pairs(model, rows, targets)
    optimizer.apply_gradients(pairs[:2])
    return loss


@one_update.mistake(
    "`predict` gives a NumPy array, which the tape cannot follow. Call the model itself: "
    "`model(rows)`."
)
def _(model, optimizer, rows, targets):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((model.predict(rows, verbose=0) - targets) ** 2)
    slopes = tape.gradient(loss, model.trainable_variables)
    optimizer.apply_gradients(zip(slopes, model.trainable_variables))  # noqa: B905
    return loss


def some_slopes(rng):
    size = rng.length(most=4)
    return {
        "w": as_variable(rng.numbers(size, -3, 3, step=0.5)),
        "slopes": [rng.numbers(size, -4, 4, step=0.5) for _ in range(rng.length(large=12))],
        "rate": rng.number(0.05, 0.5, step=0.05),
    }


@repair(
    given=some_slopes,
    assumes=[assume.positive("rate", say="")],
    trials=12,
    tolerance=1e-3,
    title="The ball that will not roll",
    prompt="`slopes` is a list of gradients for the Variable `w`, one for each step. This "
    "code runs "
    "with no error, but `w` moves exactly as it would with no momentum at all. Mend it.",
    hints=[
        "Momentum needs to know the move before. Where is that kept?",
        "How many optimizers does this code make?",
    ],
    why="The last move is stored in the optimizer, and a new optimizer has none. So one optimizer "
    "must take all the steps.",
)
def rolling_on(w, slopes, rate):
    """Apply the gradients in turn, with a momentum of 0.9."""
    optimizer = tf.keras.optimizers.SGD(rate, momentum=0.9)
    for slope in slopes:
        optimizer.apply_gradients([(slope, w)])


@rolling_on.starter
def _(w, slopes, rate):
    """Apply the gradients in turn, with a momentum of 0.9."""
    for slope in slopes:
        optimizer = tf.keras.optimizers.SGD(rate, momentum=0.9)
        optimizer.apply_gradients([(slope, w)])


@rolling_on.mistake(
    "`w` still moves as it would with no momentum. One optimizer, with a momentum of 0.9, must "
    "take all the steps."
)
def _(w, slopes, rate):
    optimizer = tf.keras.optimizers.SGD(rate)
    for slope in slopes:
        optimizer.apply_gradients([(slope, w)])


@rolling_on.mistake(
    "Only the last gradient is applied. Each needs a step of its own: check what is inside your "
    "loop."
)
def _(w, slopes, rate):
    tf.keras.optimizers.SGD(rate, momentum=0.9).apply_gradients([(slopes[-1], w)])


@rolling_on.mistake("The momentum works now, but the learning rate is always 0.1. Use `rate`.")
def _(w, slopes, rate):
    optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.9)
    for slope in slopes:
        optimizer.apply_gradients([(slope, w)])


spoiled_test = choice(
    "Four teams each report a score on their test set. Whose score is likely to promise too much?",
    wrong(
        "Team A tried 200 networks, kept the best on the validation set, and tested that one.",
        "Their validation score promises too much. But the test set had no part in the choice.",
    ),
    right(
        "Team B trained one network, with the test set as `validation_data` for early stopping.",
        "No step was taken on their test set, but it chose the epoch. It has become a validation "
        "set, and they have no test set left.",
    ),
    wrong(
        "Team C trained for far too long, and then tested once.",
        "Their model may be poor, but the test score will say so honestly.",
    ),
    wrong(
        "Team D chose their settings, trained again on the training and validation sets together, "
        "and tested once.",
        "That is allowed, and common. The test set still decided nothing.",
    ),
    title="Four reports",
    hints=[
        "The question is not whose model is best, but whose score can be trusted.",
        "For each team, ask: with a different test set, could they have ended with another model?",
    ],
)


def on_the_true_digits(answer):
    from tutorlib import datasets

    images, digits = datasets.digits()
    renumbered = 9 - digits  # or a model from the lesson would pass
    (rows, typed), (unseen, truth) = datasets.split(images.reshape(-1, 64) / 16, renumbered)
    typed[::3] = (typed[::3] + np.random.RandomState(0).randint(1, 10, len(typed[::3]))) % 10
    training, validation = datasets.split(rows, typed, held_out=0.25)
    pixels, labels = (each.copy() for each in training)
    tf.keras.utils.set_random_seed(0)  # so that the same answer always gets the same score
    reader = answer(training, validation)
    if reader is ...:
        return reader
    assert callable(reader), "What came back is no model or function. (`fit` gives only a History.)"
    logits = np.asarray(reader(unseen))
    assert logits.shape == (len(truth), 10), (
        f"For {len(truth)} pictures it gives shape {logits.shape}, not 10 scores for each."
    )
    as_before = np.mean(logits.argmax(axis=1) == 9 - truth)
    assert as_before < 0.5, "This reader learned the lesson's labels, not the ones it was given."
    accuracy = float(np.mean(logits.argmax(axis=1) == truth))
    seen = np.mean(np.asarray(reader(pixels)).argmax(axis=1) == labels)
    advice = (
        "A perfect reader would agree with about 67%, so it has remembered wrong labels. Stop "
        "earlier, and go back to the best weights."
        if seen > 0.69
        else "A perfect reader would agree with about 67%. Check that it is trained, and plot its "
        "learning curves. If the validation loss is still falling, train for longer. If it jumps "
        "about, lower the learning rate. "
        "If it stays high, check the loss and the size of the network."
    )
    assert accuracy >= 0.85, (
        f"It reads {accuracy:.1%} of the test digits correctly, and needs 85%. It agrees with "
        f"{seen:.0%} of its training labels. {advice}"
    )
    return {"share of the test digits read correctly": round(accuracy, 4)}


@exercise(
    observe=on_the_true_digits,
    bounds={"share of the test digits read correctly": (0.85, None)},
    trials=1,
    method=[method.gradients()],
    points=3,
    title="A worse archive",
    prompt="Another archive sends its digits, and here **one label in three** is wrong. `training` "
    "and `validation` are pairs of NumPy arrays: rows of 64 pixels from 0 to 1, and typed labels. "
    "Build a new network and train it. It must really read **at least 85%** of the test digits, "
    "which the check keeps to itself.\n\n"
    "You may call `new_reader`. The check uses other numbers for "
    "the ten classes, so learn from the "
    "two arguments and nothing else.",
    hints=[
        "You do not know the right number of epochs. Which of your two sets can find it for you?",
        "Use `EarlyStopping` with `restore_best_weights=True`, and return the model itself.",
    ],
    why="The validation labels are as bad as the others. But remembering the training set does not "
    "help with them, so their loss still shows when to stop.",
)
def logbook_reader(training, validation):
    """Return a trained model that gives ten scores for each row."""
    keras = tf.keras
    hidden = keras.layers.Dense(128, activation="relu")
    reader = keras.Sequential([hidden, keras.layers.Dense(10)])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    reader.compile(optimizer=keras.optimizers.Adam(0.005), loss=loss)
    stop = keras.callbacks.EarlyStopping(
        patience=3,
        restore_best_weights=True,
    )
    reader.fit(
        *training,
        validation_data=validation,
        epochs=60,
        callbacks=[stop],
        verbose=0,
    )
    return reader


@logbook_reader.mistake(
    "It does no better than a network that was never trained. The one that you return must be the "
    "one whose weights have learned."
)
def _(training, validation):
    return tf.keras.Sequential([tf.keras.layers.Dense(32, "relu"), tf.keras.layers.Dense(10)])


@logbook_reader.mistake(
    "Return the model itself. If you return the result of `fit`, that is only its history."
)
def _(training, validation):
    reader = tf.keras.Sequential([tf.keras.layers.Dense(10, "softmax")])
    reader.compile(optimizer="sgd", loss="sparse_categorical_crossentropy")
    return reader.fit(*training, verbose=0)
