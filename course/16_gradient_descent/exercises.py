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
    "value",
    title="One step by hand",
    hints=[
        "The error is 1 − 5. The slope of its square is twice that.",
        "The slope is −8, so the step subtracts 0.25 × −8.",
    ],
    why="The slope is −8, and 1 − 0.25 × −8 = 3. Subtracting a negative slope moves the guess up.",
)
def after_one_step():
    """A bean grows 5 cm a week, and this time our guess is too low. What is it after one step?"""
    guess = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        loss = (guess - 5) ** 2
    guess.assign_sub(0.25 * tape.gradient(loss, guess))
    return guess.numpy()


after_one_step.mistake(
    "That is a step the wrong way. The slope is negative, and subtracting a negative number adds.",
    -1,
)
after_one_step.mistake(
    "That is half of the step. The slope of a square is **twice** what is being squared.", 2
)
after_one_step.mistake(
    "9 is 1 minus the whole slope. Multiply the slope by the learning rate first.", 9
)
after_one_step.mistake(
    "−3 is 1 minus a quarter of the loss, 16. Descent uses the loss's **slope**.", -3
)
after_one_step.mistake(
    "−8 is the slope. Now take the step: subtract a quarter of it from the guess.", answer=-8
)


EACH_SLOPE = method.tape("Get each step's gradient from a `tf.GradientTape`.")


def a_guess(rng):
    guess, measured = rng.number(-9, 9, step=0.25), rng.number(-9, 9, step=0.25)
    measured = rng.pick([measured, measured, measured, guess, measured, guess + 1 / 16, 900.0])
    return {"guess": as_variable(guess), "measured": measured}


@repair(
    given=a_guess,
    method=[EACH_SLOPE],
    title="The loop that fails the second time",
    prompt="Run it as it is, and read the error: you will meet it again. Where did the `None` "
    "come from?",
    hints=[
        "After the first time round, is `guess` still a Variable?",
        "Change the Variable in place, with `assign_sub`. It takes the amount to subtract.",
    ],
    why="`assign_sub` leaves `guess` a Variable, so every new tape follows it.",
)
def settle(guess, measured):
    """Move the Variable `guess` by 5 steps of descent."""
    for _ in range(5):
        with tf.GradientTape() as tape:
            loss = (guess - measured) ** 2
        slope = tape.gradient(loss, guess)
        guess.assign_sub(0.1 * slope)  # the same Variable, with a new value


@settle.starter
def _(guess, measured):
    """Move the Variable `guess` by 5 steps of descent."""
    for _ in range(5):
        with tf.GradientTape() as tape:
            loss = (guess - measured) ** 2
        slope = tape.gradient(loss, guess)
        guess = guess - 0.1 * slope


@settle.mistake(
    "The error has gone, but the Variable that was passed in has not changed. Each step must "
    "change that very Variable, as `assign_sub` does: `=` only moves a name."
)
def _(guess, measured):
    for _ in range(5):
        with tf.GradientTape() as tape:
            loss = (guess - measured) ** 2
        guess = tf.Variable(guess - 0.1 * tape.gradient(loss, guess))


@settle.mistake(
    "Each step leaves only 0.1 × the slope in `guess`. That is the amount to take off: give just "
    "that to `assign_sub`."
)
def _(guess, measured):
    for _ in range(5):
        with tf.GradientTape() as tape:
            loss = (guess - measured) ** 2
        guess.assign_sub(guess - 0.1 * tape.gradient(loss, guess))


@settle.mistake(
    "A Variable refuses `-=`. Write `guess.assign_sub(...)`, which does what you meant."
)
def _(guess, measured):
    for _ in range(5):
        with tf.GradientTape() as tape:
            loss = (guess - measured) ** 2
        guess -= 0.1 * tape.gradient(loss, guess)


@settle.mistake("That walks uphill. Check your signs: each step goes **against** the slope.")
def _(guess, measured):
    for _ in range(5):
        guess.assign_add(0.1 * 2 * (guess - measured))


@settle.mistake("That is where one step ends. `guess` must change on each of the 5 passes.")
def _(guess, measured):
    guess.assign_sub(0.1 * 2 * (guess - measured))


@settle.mistake("That jumps across the bottom, as whole slopes do. Subtract 0.1 × the slope.")
def _(guess, measured):
    for _ in range(5):
        guess.assign_sub(2 * (guess - measured))


@settle.mistake("That is five steps along the **first** slope. Each step needs a fresh one.")
def _(guess, measured):
    guess.assign_sub(5 * 0.1 * 2 * (guess - measured))


@settle.mistake("That is where **four** steps end. `range(5)` gives five.")
def _(guess, measured):
    guess.assign(measured + (guess - measured) * 0.8**4)


@settle.mistake("That is where **six** steps end. `range(5)` gives five.")
def _(guess, measured):
    guess.assign(measured + (guess - measured) * 0.8**6)


@settle.mistake(
    "Each step is half as long as it should be. Keep the loss as it was, and the rate at 0.1."
)
def _(guess, measured):
    guess.assign(measured + (guess - measured) * 0.9**5)


@settle.mistake("That steps by 0.1 × the **loss**. Descent uses the loss's slope.")
def _(guess, measured):
    for _ in range(5):
        guess.assign_sub(0.1 * (guess - measured) ** 2)


runaway_loss = choice(
    "A friend's training loop prints these losses: 52, 310, 1900, 11000, and much later `inf` and "
    "`nan`. It uses `assign_sub`, and the gradients are right. What should they try first?",
    wrong(
        "More steps.", "Each step makes it worse, and a variable that holds `nan` never recovers."
    ),
    wrong(
        "A larger learning rate, to get down sooner.",
        "The steps already jump over the valley. Longer ones would land higher still.",
    ),
    wrong(
        "`assign_add`, since it is going the wrong way.",
        "Each step starts the right way, and goes too far. Adding would start uphill.",
    ),
    right(
        "Start again, with a tenth of the learning rate.",
        "Each step overshoots to a steeper place, which makes the next one longer still. In the "
        "end the numbers overflow to `inf`, and `inf - inf` is `nan`: not a number.",
    ),
    title="A loss that runs away",
    hints=[
        "Make the loss grow in the picture above. What did you change?",
        "The direction of each step is right. What about its length?",
    ],
)


CROPS = {
    "20 - (water - best)**2": lambda gap: 20 - gap**2,
    "60 / (3 + (water - best)**2)": lambda gap: 60 / (3 + gap**2),
    "30 - (water - best)**2 / 4": lambda gap: 30 - gap**2 / 4,
    "900 - 9 * (water - best)**2": lambda gap: 900 - 9 * gap**2,  # so steep that steps overshoot
}


def after_climbing(answer, seeds, best, water):
    answer(lambda litres: CROPS[seeds](litres - best), water)
    return {"water afterwards": water.numpy()}


@exercise(
    given=lambda rng: {
        "seeds": rng.pick(list(CROPS)),
        "best": rng.number(4.5, 7, step=0.25),
        "water": as_variable(rng.number(0, 9, step=0.25)),
    },
    assumes=[assume.not_negative("water", say="")],
    method=[EACH_SLOPE],
    observe=after_climbing,
    title="Not too wet, not too dry",
    prompt="`seeds(water)` says how many seeds a sunflower makes with that many litres a week. Too "
    "little is bad, and so is too much. You want as **many** seeds as possible.",
    hints=[
        "The loop is the same as in `settle`, with `seeds(water)` on the tape.",
        "The gradient points uphill, and this time that is where you want to go: `assign_add`.",
    ],
    why="Adding the gradient climbs. It is the same as descending on minus the number of seeds.",
)
def best_watering(seeds, water):
    """Move the Variable `water` uphill: 10 steps, at a rate of 0.1.

    Change it in place. There is no need to return anything.
    """
    for _ in range(10):
        with tf.GradientTape() as tape:  # a fresh slope for every step
            crop = seeds(water)
        water.assign_add(0.1 * tape.gradient(crop, water))  # add, to climb


@best_watering.mistake(
    "That walks downhill, to ever fewer seeds. Check your signs: to climb, `water` must move the "
    "way that the slope of the **seeds** points."
)
def _(seeds, water):
    for _ in range(10):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign_sub(0.1 * tape.gradient(crop, water))


@best_watering.mistake(
    "That is where ten steps along the **first** slope end. Each step needs a fresh slope, "
    "recorded at the latest `water`."
)
def _(seeds, water):
    with tf.GradientTape() as tape:
        crop = seeds(water)
    slope = tape.gradient(crop, water)
    for _ in range(10):
        water.assign_add(0.1 * slope)


@best_watering.mistake(
    "That is one good step, and the task needs ten. This can happen when the update is "
    "outside the loop, or a `return` is inside it."
)
def _(seeds, water):
    with tf.GradientTape() as tape:
        crop = seeds(water)
    water.assign_add(0.1 * tape.gradient(crop, water))


@best_watering.mistake("That is where **nine** steps end. `range(10)` gives ten.")
def _(seeds, water):
    for _ in range(9):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign_add(0.1 * tape.gradient(crop, water))


@best_watering.mistake("That is where **eleven** steps end. `range(10)` gives ten.")
def _(seeds, water):
    for _ in range(11):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign_add(0.1 * tape.gradient(crop, water))


@best_watering.mistake("That replaces `water` with each step. Add the step to it: `assign_add`.")
def _(seeds, water):
    for _ in range(10):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign(0.1 * tape.gradient(crop, water))


@best_watering.mistake(
    "That only ever adds water. Keep the slope's sign: past the top, uphill means **less** water."
)
def _(seeds, water):
    for _ in range(10):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign_add(0.1 * tf.abs(tape.gradient(crop, water)))


def climb(seeds, water, step_for):
    for _ in range(10):
        with tf.GradientTape() as tape:
            crop = seeds(water)
        water.assign_add(step_for(tape.gradient(crop, water)))


@best_watering.mistake("Those steps are whole slopes. Multiply each by the rate, 0.1.")
def _(seeds, water):
    climb(seeds, water, lambda slope: slope)


@best_watering.mistake("Those steps are at a rate of 0.01. The task's rate is 0.1.")
def _(seeds, water):
    climb(seeds, water, lambda slope: 0.01 * slope)


@best_watering.mistake(
    "That never takes water away. Where the slope is negative, uphill means **less** water."
)
def _(seeds, water):
    climb(seeds, water, lambda slope: 0.1 * tf.maximum(slope, 0.0))


def a_column_and_a_vector(rng):
    count, scale = rng.length(), rng.pick([1, 1, 1, 1, 100, 1])
    predicted, measured = scale * rng.numbers((2, count), -6, 9, step=0.25)
    is_perfect = rng.pick([False, False, False, True, False, False, False, False])
    return {"predicted": predicted[:, None], "measured": predicted if is_perfect else measured}


WHOLE_TENSORS = "Use TensorFlow's ops on whole tensors, with no loop."


@repair(
    given=a_column_and_a_vector,
    method=[method.in_tensorflow(WHOLE_TENSORS), method.no_loop(WHOLE_TENSORS)],
    title="A loss that is never zero",
    prompt="A model built on `tf.matmul` gives its predictions as a column. This loss raises no "
    "error, yet it is large even when every prediction is perfect.",
    hints=[
        "What is the shape of `predicted - measured`? Line up (3, 1) and (3,) from the right.",
        "It broadcasts to (3, 3): every prediction against every measurement. Give the two the "
        "same shape first.",
    ],
    why="A column minus a vector is a whole table, and `reduce_mean` hides it. When a loss will "
    "not fall, print the shape of the errors.",
)
def honest_loss(predicted, measured):
    """Return the mean squared error. The shapes are (n, 1) and (n,)."""
    errors = tf.reshape(predicted, [-1]) - measured  # the column, laid out as a vector
    return tf.reduce_mean(tf.square(errors))


@honest_loss.starter
def _(predicted, measured):
    """Return the mean squared error. The shapes are (n, 1) and (n,)."""
    errors = predicted - measured
    return tf.reduce_mean(tf.square(errors))


@honest_loss.mistake("The shapes agree now, but that is the sum of the squares, not their mean.")
def _(predicted, measured):
    return tf.reduce_sum(tf.square(predicted[:, 0] - measured))


@honest_loss.mistake(
    "That is the square of the mean error, in which errors above and below cancel out. Square "
    "first."
)
def _(predicted, measured):
    return tf.square(tf.reduce_mean(predicted[:, 0] - measured))


@honest_loss.mistake("That uses the first prediction alone. The whole column is `predicted[:, 0]`.")
def _(predicted, measured):
    return tf.reduce_mean(tf.square(predicted[0] - measured))


@honest_loss.mistake(
    "That still sets every prediction against every measurement. Print the shape of the errors."
)
def _(predicted, measured):
    return tf.reduce_mean(tf.square(predicted - measured[tf.newaxis, :]))


@honest_loss.mistake("That uses the first measurement alone. Each prediction has its own.")
def _(predicted, measured):
    return tf.reduce_mean(tf.square(predicted - measured[0]))


@honest_loss.mistake(
    "The pairs are right now, but that is the errors' mean size. This loss is the mean of "
    "their **squares**."
)
def _(predicted, measured):
    return tf.reduce_mean(tf.abs(predicted[:, 0] - measured))


@honest_loss.mistake("That is the **root** of the mean squared error. Leave the root off.")
def _(predicted, measured):
    return tf.sqrt(tf.reduce_mean(tf.square(predicted[:, 0] - measured)))


@honest_loss.mistake(
    "That sets the **mean** prediction against each measurement. Each has a prediction of its own."
)
def _(predicted, measured):
    return tf.reduce_mean(tf.square(tf.reduce_mean(predicted) - measured))


def a_line_and_its_data(rng):
    count = rng.length()
    x, y = rng.numbers(count, -4, 4, step=0.25), rng.numbers(count, -9, 9, step=0.25)
    w, b = rng.number(-3, 3, step=0.25), rng.number(-3, 3, step=0.25)
    return {
        "x": x,
        "y": rng.pick([y, y, y, w * x + b, y, y, 64 * abs(y), y]),  # a perfect fit, and a far one
        "w": as_variable(w),
        "b": as_variable(b),
        "rate": rng.pick([0.05, 0.02, 0.25, 0.1, 0.01]),
    }


@exercise(
    given=a_line_and_its_data,
    method=[method.tape()],
    title="One step, for any data",
    prompt="`x` and `y` are vectors of the same length, and `w` and `b` are scalar Variables.",
    hints=[
        "Record the mean of the squares of `w * x + b - y`, and ask for both gradients at once.",
        "Call `assign_sub` on each Variable with `rate` times its own gradient. Then return the "
        "loss that you recorded.",
    ],
    why="Record, ask, update. A bigger model changes the formula and the list, but not the steps.",
)
def train_step(x, y, w, b, rate):
    """Take one step of descent on the mean squared error of w * x + b.

    Change w and b in place. Return the loss tensor from before the step.
    """
    with tf.GradientTape() as tape:  # record
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])  # ask
    w.assign_sub(rate * w_slope)  # update
    b.assign_sub(rate * b_slope)
    return loss


@train_step.mistake(
    "The loss is right, but the `w` and `b` that were passed in are as they were. The step "
    "must change those very Variables, as `assign_sub` does."
)
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w, b = w - rate * w_slope, b - rate * b_slope
    return loss


@train_step.mistake("That is the **sum** of the squares, so the steps are too long. Take the mean.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w.assign_sub(rate * w_slope)
    b.assign_sub(rate * b_slope)
    return loss


@train_step.mistake("That subtracts the whole gradients. Multiply each by `rate` first.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w.assign_sub(w_slope)
    b.assign_sub(b_slope)
    return loss


@train_step.mistake("That always steps at 0.1. Use the `rate` that you were given.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w.assign_sub(0.1 * w_slope)
    b.assign_sub(0.1 * b_slope)
    return loss


@train_step.mistake("That climbs. Check your signs: each step goes **against** its slope.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w.assign_add(rate * w_slope)
    b.assign_add(rate * b_slope)
    return loss


@train_step.mistake(
    "The step is right, but that is the loss after it. Return the one that the tape recorded."
)
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [w, b])
    w.assign_sub(rate * w_slope)
    b.assign_sub(rate * b_slope)
    return tf.reduce_mean(tf.square(w * x + b - y))


@train_step.mistake(
    "`b` moved by its slope from **after** `w` had moved. Take both gradients from one tape, "
    "before you change anything."
)
def _(x, y, w, b, rate):
    loss = tf.reduce_mean(tf.square(w * x + b - y))
    w.assign_sub(rate * 2 * tf.reduce_mean((w * x + b - y) * x))
    b.assign_sub(rate * 2 * tf.reduce_mean(w * x + b - y))
    return loss


@train_step.mistake("`w` moved by the slope for `b`, and `b` by that for `w`. Check their order.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w_slope, b_slope = tape.gradient(loss, [b, w])
    w.assign_sub(rate * w_slope)
    b.assign_sub(rate * b_slope)
    return loss


@train_step.mistake("`w` took its step, but `b` has not moved. It has a gradient too.")
def _(x, y, w, b, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    w.assign_sub(rate * tape.gradient(loss, w))
    return loss


@train_step.mistake("`b` took its step, but `w` has not moved. It has a gradient too.")
def _(x, y, w, b, rate):
    errors = w * x + b - y
    b.assign_sub(rate * 2 * tf.reduce_mean(errors))
    return tf.reduce_mean(errors**2)


@train_step.mistake(
    "Each Variable now holds its step. The step is the amount to take **off** what it held."
)
def _(x, y, w, b, rate):
    errors = w * x + b - y
    w.assign(rate * 2 * tf.reduce_mean(errors * x))
    b.assign(rate * 2 * tf.reduce_mean(errors))
    return tf.reduce_mean(errors**2)


@train_step.mistake(
    "That squares the mean error, in which errors above and below cancel out. Square first."
)
def _(x, y, w, b, rate):
    error = tf.reduce_mean(w * x + b - y)
    w.assign_sub(rate * 2 * error * tf.reduce_mean(x))
    b.assign_sub(rate * 2 * error)
    return error**2


@train_step.mistake(
    "`b` has the wrong sign in your errors. Take the **whole** of `w * x + b` against `y`."
)
def _(x, y, w, b, rate):
    errors = y - w * x + b
    w.assign_add(rate * 2 * tf.reduce_mean(errors * x))
    b.assign_sub(rate * 2 * tf.reduce_mean(errors))
    return tf.reduce_mean(errors**2)


@train_step.mistake("`b` moved by the slope for `w`. Each Variable has a gradient of its own.")
def _(x, y, w, b, rate):
    errors = w * x + b - y
    for variable in (w, b):
        variable.assign_sub(rate * 2 * tf.reduce_mean(errors * x))
    return tf.reduce_mean(errors**2)


def a_summer(rng):
    """The leaves lie on the curve itself, so that every sensible loss has the same best fit."""
    months = np.linspace(0, 2, rng.pick([5, 4, 6]))
    a, c = rng.pick([(5.5, 3.5), (2.2, 9.8), (9.8, 2.2)]) + rng.uniform(-0.15, 0.15, 2).round(2)
    return {"months": months, "leaves": a * months**2 + c}


def is_a_summer(months, leaves):
    if len(months) not in (4, 5, 6) or not np.allclose(months, np.linspace(0, 2, len(months))):
        return False
    a, c = np.polyfit(months**2, leaves, 1)
    return 2 <= min(a, c) <= max(a, c) <= 10 and np.allclose(a * months**2 + c, leaves)


def against_the_best_fit(answer, months, leaves):
    fitted = answer(months, leaves)
    assert fitted is not None, "Your function gives `None`. End it with `return [a, c]`."
    parts = fitted if isinstance(fitted, list | tuple) else [fitted]
    numbers = np.array([number for part in parts for number in np.ravel(part)])
    assert numbers.shape == (2,) and numbers.dtype.kind in "fiu", "Return two numbers: `[a, c]`."
    assert np.abs(numbers).max() < 1000, (
        f"Your numbers ran away, to {numbers[0]:.3g} and {numbers[1]:.3g}. Check that each step "
        "goes **down** the loss. If it does, it is too long: lower the rate."
    )
    best = np.polyfit(months.numpy() ** 2, leaves.numpy(), 1)
    miss = np.abs(numbers / best - 1).max()
    mix_ups = [best[::-1], np.polyfit(months.numpy(), leaves.numpy(), 1), best ** [0.5, 1]]
    is_mixed_up = miss > 0.1 and any(np.allclose(numbers, each, rtol=0.02) for each in mix_ups)
    assert miss <= 0.01 or is_mixed_up, (
        f"You have [{numbers[0]:.4g}, {numbers[1]:.4g}], and the best fit is [{best[0]:.4g}, "
        f"{best[1]:.4g}]. One is {miss:.2%} out, and 1% is allowed. Print the loss as it trains: "
        "if it is still falling at the end, take more steps. If it has settled above 0, check "
        "the model and the loss, and that both Variables move."
    )
    return {"a": float(numbers[0]), "c": float(numbers[1])}


@exercise(
    given=a_summer,
    assumes=[
        assume.that(
            is_a_summer,
            "There are four to six measurements, evenly spaced. `a` and `c` lie between 2 and 10.",
        )
    ],
    method=[method.gradients()],
    observe=against_the_best_fit,
    trials=3,
    tolerance=0.02,  # for larger misses: the observer holds the 1%
    title="Leaves come faster and faster",
    prompt="The number of leaves follows a curve, `a * month**2 + c`. Write the whole training "
    "loop. `months` runs from 0 to 2, and the rate and the number of steps are yours to choose. If "
    "your numbers come close, but not close enough, take more steps.",
    hints=[
        "Make two float Variables, and copy the shape of the sunflower's loop. Only the model "
        "is new.",
        "If you get `nan`, lower the rate. If you are close but not close enough, take more "
        "steps. A rate of 0.1 for 200 steps is plenty.",
    ],
    why="Descent does not care that the model is a curve. It needs only a loss with a gradient.",
)
def fit_curve(months, leaves):
    """Return [a, c] for the curve that fits best, to within 1%."""
    a, c = tf.Variable(0.0), tf.Variable(0.0)  # any first guess will do
    for _ in range(200):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(a * months**2 + c - leaves))
        a_slope, c_slope = tape.gradient(loss, [a, c])
        a.assign_sub(0.1 * a_slope)
        c.assign_sub(0.1 * c_slope)
    return [a, c]


@fit_curve.mistake("That is the best straight line. The model has `months**2` in it.")
def _(months, leaves):
    return np.polyfit(months, leaves, 1)


@fit_curve.mistake("Both numbers are right, but `a` comes first.")
def _(months, leaves):
    a, c = tf.Variable(0.0), tf.Variable(0.0)
    for _ in range(200):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(a * months**2 + c - leaves))
        a_slope, c_slope = tape.gradient(loss, [a, c])
        a.assign_sub(0.1 * a_slope)
        c.assign_sub(0.1 * c_slope)
    return [c, a]


@fit_curve.mistake("Your `a` is the square root of the right one. Square the months, but not `a`.")
def _(months, leaves):
    a, c = np.polyfit(months**2, leaves, 1)
    return [a**0.5, c]


@fit_curve.mistake(
    "A Variable such as `tf.Variable(0)` holds an integer, which descent cannot move. Start "
    "from a float, such as `0.0`."
)
def _(months, leaves):
    a, c = tf.Variable(0), tf.Variable(0)
    return tf.reduce_mean(tf.square(a * months**2 + c - leaves))


review_level = choice(
    "At some point, the gradient of a loss for `[w, b]` is `[2, -1]`. Which tiny move leaves the "
    "loss almost unchanged?",
    wrong("`w` up by 0.02, `b` down by 0.01.", "That follows the gradient: the steepest way up."),
    right(
        "`w` up by 0.01, `b` up by 0.02.",
        "2 × 0.01 − 1 × 0.02 = 0. The move is at right angles to the gradient, along a contour.",
    ),
    wrong(
        "`w` down by 0.02, `b` up by 0.01.", "That is descent's own move: the steepest way down."
    ),
    wrong("Both up by 0.01.", "`w` adds 0.02 to the loss, and `b` takes off only 0.01."),
    title="Along the contour",
    hints=[
        "Each variable changes the loss by its own slope times its own move.",
        "Work out 2 × (the move in `w`) − 1 × (the move in `b`) for each option.",
    ],
)


@predict(
    "value",
    title="One bias, three plants",
    hints=[
        "Go forward: what are the three numbers that get squared?",
        "They are 2, 3 and 5. Each square's slope is twice its input, and `lift` has a route "
        "through each.",
    ],
    why="The three routes have slopes 4, 6 and 10, and routes add: 20. A scalar source gets a "
    "scalar gradient, however widely it was broadcast.",
)
def review_shared_bias():
    """What is this gradient?"""
    lift = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        raised = tf.constant([1.0, 2.0, 4.0]) + lift
        total = tf.reduce_sum(tf.square(raised))
    return tape.gradient(total, lift)


review_shared_bias.mistake(
    "Those are the three routes. `lift` is one number, so add them.", [4, 6, 10]
)
review_shared_bias.mistake(
    "14 is twice 1 + 2 + 4. What gets squared is `raised`: add `lift` before you double.", 14
)
review_shared_bias.mistake("38 is `total` itself. The question is its slope.", 38)
review_shared_bias.mistake(
    "10 is the sum of `raised`. The slope of each square is **twice** its input.", answer=10
)


review_stuck = choice(
    "A loop does `w.assign_sub(0.1 * tape.gradient(loss, w))`. It raises no error, but `w` never "
    "moves, and the loss stays high. Which of these could be the cause?",
    wrong(
        "The loss is computed outside the tape's block.",
        "Then the gradient would be `None`, and `0.1 * None` raises an error.",
    ),
    wrong(
        "The same tape is asked again at every step.",
        "An ordinary tape raises an error the second time that it is asked.",
    ),
    right(
        "`w` started where the loss is level, such as the top of a hump.",
        "A gradient of zero is a true answer, and makes a step of zero. Try it: `w**2 / 4 + "
        "2*cos(w)`, starting at 0.",
    ),
    wrong("The learning rate is too large.", "Then `w` would move a great deal."),
    title="Nothing moves",
    hints=[
        "A step is the rate times the gradient. When is that nothing at all?",
        "Remember that `None` and zero are different answers. What does `0.1 * None` do?",
    ],
)


def garden(rng):
    return {
        "beds": rng.numbers((rng.length(large=12), 2), -6, 6, step=0.25),
        "tap": as_variable(rng.numbers(2, -9, 9, step=0.25)),
    }


def keeps_clear(beds, tap):
    """Close to a bed the slope swings about, and right answers would drift apart by rounding."""
    if beds.shape[1:] != (2,) or tap.shape != (2,):
        return False
    for _ in range(30):
        hoses = np.linalg.norm(beds - tap, axis=1, keepdims=True)
        if hoses.min() < 0.5:
            return False
        tap = tap + 0.1 * np.sum((beds - tap) / hoses, axis=0)
    return True


@exercise(
    given=garden,
    assumes=[assume.that(keeps_clear, "The tap never lands on a bed.")],
    method=[EACH_SLOPE],
    trials=9,
    title="Where to put the tap",
    prompt="Each flower bed needs its own straight hose from one tap, and you want the least hose "
    "in all. Each row of `beds` is the [east, north] of a bed, and the Variable `tap` is one such "
    "pair. A hose is √(east gap² + north gap²) long.",
    hints=[
        "The loss is the total length of hose. `beds - tap` holds the gaps, a row for each bed.",
        "Square the gaps, add along axis 1, take `tf.sqrt`, and then add up the beds. The rest is "
        "the usual loop.",
    ],
    why="There was no model to fit, only a number to make small. Descent needs no more.",
)
def review_tap(beds, tap):
    """Move `tap` by 30 steps of descent on the total length of hose.

    Use a learning rate of 0.1. There is no need to return anything.
    """
    for _ in range(30):
        with tf.GradientTape() as tape:
            # One length for each bed, by Pythagoras.
            hoses = tf.sqrt(tf.reduce_sum(tf.square(beds - tap), axis=1))
            total = tf.reduce_sum(hoses)
        tap.assign_sub(0.1 * tape.gradient(total, tap))


@review_tap.mistake(
    "That descends on the **squares** of the lengths. The loss adds up the lengths "
    "themselves, and each is a square root."
)
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.reduce_sum(tf.square(beds - tap))
        tap.assign_sub(0.1 * tape.gradient(total, tap))


@review_tap.mistake(
    "That descends on one square root for all the beds together. Each bed's hose needs a root "
    "of its own, and only then are the lengths added."
)
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.sqrt(tf.reduce_sum(tf.square(beds - tap)))
        tap.assign_sub(0.1 * tape.gradient(total, tap))


@review_tap.mistake(
    "That adds the squared gaps over the beds, along axis 0. A bed's two gaps lie along axis 1."
)
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.reduce_sum(tf.sqrt(tf.reduce_sum(tf.square(beds - tap), axis=0)))
        tap.assign_sub(0.1 * tape.gradient(total, tap))


@review_tap.mistake("That descends on the **mean** length of a hose. The loss is their total.")
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.reduce_mean(tf.norm(beds - tap, axis=1))
        tap.assign_sub(0.1 * tape.gradient(total, tap))


@review_tap.mistake("That climbs. Check your signs: each step goes **against** the slope.")
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.reduce_sum(tf.norm(beds - tap, axis=1))
        tap.assign_add(0.1 * tape.gradient(total, tap))


@review_tap.mistake(
    "That measures each hose round a corner, as east gap plus north gap. A straight one comes from "
    "Pythagoras."
)
def _(beds, tap):
    for _ in range(30):
        with tf.GradientTape() as tape:
            total = tf.reduce_sum(tf.abs(beds - tap))
        tap.assign_sub(0.1 * tape.gradient(total, tap))


def walk(beds, tap, steps=30, rate=0.1):
    """Descent by the formula, which is quicker to try than a tape."""
    beds, spot = beds.numpy(), tap.numpy()
    for _ in range(steps):
        gaps = beds - spot
        spot = spot + rate * np.sum(gaps / np.linalg.norm(gaps, axis=1, keepdims=True), axis=0)
    tap.assign(spot)


@review_tap.mistake("That is where **29** steps end. `range(30)` gives thirty.")
def _(beds, tap):
    walk(beds, tap, steps=29)


@review_tap.mistake("That is where **31** steps end. `range(30)` gives thirty.")
def _(beds, tap):
    walk(beds, tap, steps=31)


@review_tap.mistake(
    "That is one good step, and the task needs 30. This can happen when the update is outside "
    "the loop, or a `return` is inside it."
)
def _(beds, tap):
    walk(beds, tap, steps=1)


@review_tap.mistake(
    "That is where 30 steps along the **first** slope end. Each step needs a fresh slope, "
    "recorded at the latest `tap`."
)
def _(beds, tap):
    walk(beds, tap, steps=1, rate=3)


@review_tap.mistake("Those steps are at a rate of 0.01. The task's rate is 0.1.")
def _(beds, tap):
    walk(beds, tap, rate=0.01)


@review_tap.mistake("Only the first bed's hose counts. The loss is the total for all the beds.")
def _(beds, tap):
    walk(beds[:1], tap)


@review_tap.mistake("Only the last bed's hose counts. The loss is the total for all the beds.")
def _(beds, tap):
    walk(beds[-1:], tap)
