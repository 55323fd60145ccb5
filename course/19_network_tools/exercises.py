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
    title="A batch of reviews",
    hints=[
        "Start from the shape of `ids`. What does each single id turn into?",
        "Each id becomes one row of `vocabulary`. How long is a row?",
    ],
    why="Each id is replaced by a row of 8, which adds a last axis to the shape of `ids`.",
)
def looked_up_shape():
    """Two reviews of three words are looked up in a table of 1,000 words. What is the shape?"""
    vocabulary = tf.zeros([1000, 8])
    ids = tf.constant([[17, 4, 950], [4, 4, 62]])
    return tf.nn.embedding_lookup(vocabulary, ids)


looked_up_shape.mistake("The reviews stay apart: the axes of `ids` are kept.", answer=(6, 8))
looked_up_shape.mistake(
    "That would be one-hot rows. An embedding's row is as long as the table is **wide**.",
    answer=(2, 3, 1000),
)
looked_up_shape.mistake("A lookup adds nothing up. Every word keeps its own row.", answer=(2, 8))
looked_up_shape.mistake("That is the shape of `ids`. Each id becomes a whole row.", answer=(2, 3))


ALL_AT_ONCE = "Use TensorFlow's ops on all the reviews and words at once, with no loop."


def some_reviews(rng):
    shape, words = rng.shape(2), rng.length(least=2)
    return {
        "table": rng.numbers((words, rng.length()), -2, 2, step=0.1),
        "ids": rng.numbers(shape, 0, words - 1),
    }


@exercise(
    given=some_reviews,
    assumes=[assume.not_negative("ids", say="")],
    method=[method.in_tensorflow(ALL_AT_ONCE), method.no_loop(ALL_AT_ONCE)],
    title="The average word",
    prompt="A sum makes a long review count for more than a short one. Use the mean. `ids` has "
    "shape (reviews, words).",
    hints=[
        "After the lookup, the shape is (reviews, words, columns). Which axis should go?",
        "The words lie along axis 1.",
    ],
    why="Averaging over the words leaves a row of the same length for a review of any length.",
)
def review_features(table, ids):
    """Return the mean embedding of each review, a row for each."""
    rows = tf.nn.embedding_lookup(table, ids)  # (reviews, words, columns)
    return tf.reduce_mean(rows, axis=1)


@review_features.mistake(
    "That averages across the reviews, along axis 0. Each review needs the mean of its own words."
)
def _(table, ids):
    return tf.reduce_mean(tf.nn.embedding_lookup(table, ids), axis=0)


@review_features.mistake(
    "That averages the columns of each word, along the last axis. Average over the words."
)
def _(table, ids):
    return tf.reduce_mean(tf.nn.embedding_lookup(table, ids), axis=-1)


@review_features.mistake("That is the sum of each review's words. The task asks for their mean.")
def _(table, ids):
    return tf.reduce_sum(tf.nn.embedding_lookup(table, ids), axis=1)


@review_features.mistake(
    "Everything has merged into one number. Only the axis of words should go, leaving a row for "
    "each review."
)
def _(table, ids):
    return tf.reduce_mean(tf.nn.embedding_lookup(table, ids))


@review_features.mistake("Those are the rows of all the words. Now average each review's words.")
def _(table, ids):
    return tf.nn.embedding_lookup(table, ids)


@review_features.mistake(
    "That divides by the number of **reviews**. Divide by the number of words in one."
)
def _(table, ids):
    return tf.reduce_sum(tf.nn.embedding_lookup(table, ids), axis=1) / len(ids)


@review_features.mistake(
    "That divides by the table's **width**. Divide by the number of words in a review."
)
def _(table, ids):
    return tf.reduce_sum(tf.nn.embedding_lookup(table, ids), axis=1) / table.shape[1]


@review_features.mistake(
    "That divides by the size of the **vocabulary**. Divide by the number of words in a review."
)
def _(table, ids):
    return tf.reduce_sum(tf.nn.embedding_lookup(table, ids), axis=1) / len(table)


@review_features.mistake(
    "A word that comes twice in a review is counted only once. Each time counts."
)
def _(table, ids):
    present = tf.reduce_max(tf.one_hot(ids, len(table)), axis=1)
    return present @ table / tf.reduce_sum(present, axis=1, keepdims=True)


def three_layers(rng):
    sizes = rng.shape(5)
    names = ["x", "w1", "w2", "w3"]
    drawn = {name: rng.numbers(sizes[n : n + 2], -2, 3, step=0.5) for n, name in enumerate(names)}
    return drawn | {"x": drawn["x"] * rng.pick([1, 1, 1, 1, 256, 1])}


@exercise(
    given=three_layers,
    method=[method.in_tensorflow()],
    title="One layer deeper",
    prompt="Write a network with **two** hidden layers. To keep it short, it has no biases.",
    hints=[
        "There are three matrix products in a chain. Which of them make hidden layers?",
        "Put `tf.nn.relu` around the first product and around the second, but not the third.",
    ],
    why="Each relu keeps two layers from collapsing into one. Logits must be free to go negative.",
)
def deeper_network(x, w1, w2, w3):
    """Pass `x` through w1, w2 and w3, using relu. Return the logits."""
    first = tf.nn.relu(x @ w1)
    second = tf.nn.relu(first @ w2)
    return second @ w3  # the last layer has no activation


@deeper_network.mistake(
    "The negative logits have become 0, as after a relu. The last layer has no activation."
)
def _(x, w1, w2, w3):
    return tf.nn.relu(tf.nn.relu(tf.nn.relu(x @ w1) @ w2) @ w3)


@deeper_network.mistake(
    "Here `w2` and `w3` act as one layer. The second hidden layer must go through a relu before it "
    "meets `w3`."
)
def _(x, w1, w2, w3):
    return tf.nn.relu(x @ w1) @ w2 @ w3


@deeper_network.mistake(
    "No relu has any effect on that result, and without them three layers can do no more than one. "
    "Each hidden layer must go through one."
)
def _(x, w1, w2, w3):
    return x @ w1 @ w2 @ w3


@deeper_network.mistake(
    "Here `w1` and `w2` act as one layer. The first hidden layer must go through a relu before it "
    "meets `w2`."
)
def _(x, w1, w2, w3):
    return tf.nn.relu(x @ w1 @ w2) @ w3


@deeper_network.mistake("Those are probabilities. Return the logits: the loss does the softmax.")
def _(x, w1, w2, w3):
    return tf.nn.softmax(tf.nn.relu(tf.nn.relu(x @ w1) @ w2) @ w3)


@deeper_network.mistake("That is the second hidden layer. Multiply it by `w3` to get the logits.")
def _(x, w1, w2, w3):
    return tf.nn.relu(tf.nn.relu(x @ w1) @ w2)


@deeper_network.mistake(
    "The negative numbers of `x` itself are lost. A relu goes after a hidden layer's product, "
    "not on the input."
)
def _(x, w1, w2, w3):
    return tf.nn.relu(tf.nn.relu(tf.nn.relu(x) @ w1) @ w2) @ w3


@deeper_network.mistake("That uses tanh between the layers. This network uses relu.")
def _(x, w1, w2, w3):
    return tf.tanh(tf.tanh(x @ w1) @ w2) @ w3


@deeper_network.mistake("Your hidden values stop at 6. A plain relu has no ceiling.")
def _(x, w1, w2, w3):
    return tf.nn.relu6(tf.nn.relu6(x @ w1) @ w2) @ w3


@deeper_network.mistake("That makes negative hidden values positive. A relu makes them 0.")
def _(x, w1, w2, w3):
    return tf.abs(tf.abs(x @ w1) @ w2) @ w3


@predict(
    "value",
    title="The survivors",
    hints=[
        "Nearly certainly, some of the thousand survive. What share of them, on average?",
        "A survivor is divided by the share that is kept.",
    ],
    why="Four fifths are kept, so each is divided by 0.8, and 8 becomes 10.",
)
def survivors():
    """A thousand hidden values are all 8. What is the largest after this dropout?"""
    hidden = tf.fill([1000], 8.0)
    return tf.reduce_max(tf.nn.dropout(hidden, rate=0.2))


survivors.mistake("The survivors are scaled up, to replace what was dropped.", answer=8.0)
survivors.mistake(
    "40 is 8 ÷ 0.2, but 0.2 is the share **dropped**. Divide by the share kept.", answer=40.0
)
survivors.mistake("They double only when half are dropped.", answer=16.0)
survivors.mistake(
    "9.6 is 8 × 1.2. That is close, but the survivors are divided by 0.8.", answer=9.6
)
survivors.mistake(
    "6.4 is 8 × 0.8. The survivors are scaled **up**: divide by the share kept.", answer=6.4
)
survivors.mistake(
    "Only about a fifth of the values become 0. The largest is one that survives.", answer=0.0
)


def factors_in(answer, hidden, training):
    """What each value was multiplied by."""
    result = answer(hidden, training)
    when = f"When `training` is {training}"
    assert result is not None, f"{when}, it returns `None`."
    assert tf.is_tensor(result), f"{when}, it returns no tensor."
    assert (result.shape, result.dtype) == (hidden.shape, hidden.dtype), (
        f"{when}, the result should have the shape and dtype of `hidden`."
    )
    return result.numpy() / hidden.numpy()


def in_both_modes(answer, hidden):
    copies = 1 + 20_000 // int(tf.size(hidden))  # enough to measure a share to the nearest 0.05
    many = tf.tile(hidden, [copies] + [1] * (len(hidden.shape) - 1))
    seen = {"tried on": f"{copies:,} copies of `hidden`, joined along axis 0"}
    for training, when in [(False, "when predicting"), (True, "in training")]:
        factors = factors_in(answer, many, training)
        kept = factors[factors != 0]
        assert kept.size, f"Every value is dropped {when}."
        assert np.allclose(kept, kept[0]), f"The values kept {when} are not all scaled alike."
        seen[f"share dropped {when}"] = round(20 * float(np.mean(factors == 0))) / 20
        seen[f"scaling of the values kept {when}"] = float(kept[0])
    if not factors.all():
        assert (factors != factors_in(answer, many, True)).any(), (
            "In two calls on many copies of `hidden`, the same values were dropped. Dropout "
            "chooses again each time."
        )
        for axis in np.flatnonzero(np.array(factors.shape) > 1):
            assert np.diff(factors == 0, axis=axis).any(), (
                f"On many copies of `hidden`, all the values along axis {axis} were kept or "
                "dropped together. Dropout chooses for each value by itself."
            )
    return seen


def hidden_values(rng):
    shape = rng.shape(2, 3, 1)
    return {"hidden": rng.numbers(shape, 0.5, 9, step=0.5) * rng.choice([-1, 1], shape)}


@repair(
    given=hidden_values,
    observe=in_both_modes,
    trials=8,
    assumes=[assume.that(lambda hidden: hidden.all())],  # a zero would look dropped
    method=[method.in_tensorflow()],
    title="A critic who cannot decide",
    prompt="A network that uses this gives a different verdict each time it reads the same review. "
    "It also learns badly, as if most of its units were missing. Mend both faults.",
    hints=[
        "`training` is never used. And is `rate` the share kept, or the share dropped?",
        "When `training` is false, return `hidden` just as it is.",
    ],
    why="Dropout is noise for training only. Thanks to its scaling, predicting needs no repair.",
)
def steady_verdict(hidden, training):
    """Return `hidden`, with dropout only if `training` is True.

    Dropout should keep three quarters of the values.
    """
    if training:
        return tf.nn.dropout(hidden, rate=0.25)  # the share to drop
    return hidden


@steady_verdict.starter
def _(hidden, training):
    """Return `hidden`, with dropout only if `training` is True.

    Dropout should keep three quarters of the values.
    """
    return tf.nn.dropout(hidden, rate=0.75)


@steady_verdict.mistake(
    "Predictions are steady now, but training drops three quarters. `rate` is the share to "
    "**drop**."
)
def _(hidden, training):
    return tf.nn.dropout(hidden, rate=0.75) if training else hidden


@steady_verdict.mistake("The rate is right, but values are still dropped when predicting.")
def _(hidden, training):
    return tf.nn.dropout(hidden, rate=0.25)


@steady_verdict.mistake(
    "The values shrink when predicting. They should pass through unchanged: dropout does its "
    "scaling in training."
)
def _(hidden, training):
    return tf.nn.dropout(hidden, rate=0.25) if training else 0.75 * hidden


@steady_verdict.mistake("Nothing comes back when predicting. In that case, return `hidden` itself.")
def _(hidden, training):
    if training:
        return tf.nn.dropout(hidden, rate=0.25)


@steady_verdict.mistake(
    "Nothing is dropped in training. When `training` is True, the result should be the **new** "
    "tensor that dropout gives, with a quarter of the values dropped."
)
def _(hidden, training):
    if training:
        tf.nn.dropout(hidden, rate=0.25)
    return hidden


@steady_verdict.mistake("The two cases are the wrong way round: dropout is for training.")
def _(hidden, training):
    return hidden if training else tf.nn.dropout(hidden, rate=0.25)


@steady_verdict.mistake(
    "The values kept are scaled up twice. Dropout divides them by the share kept, so you need not."
)
def _(hidden, training):
    return tf.nn.dropout(hidden, rate=0.25) / 0.75 if training else hidden


@steady_verdict.mistake(
    "The values kept in training are not scaled up. They should be divided by the share kept, as "
    "`tf.nn.dropout` does by itself."
)
def _(hidden, training):
    return tf.nn.dropout(hidden, rate=0.25) * 0.75 if training else hidden


@predict(
    "value",
    title="Three slopes, one limit",
    hints=[
        "The global norm takes in all three numbers: √(2² + 4² + 4²).",
        "Every number is multiplied by the limit ÷ that norm.",
    ],
    why="The global norm is 6, so everything is halved, even the gradient that was small already.",
)
def clip_three():
    """What is the **first** gradient after clipping? Give one number."""
    gradients = [tf.constant(2.0), tf.constant([4.0, -4.0])]
    shorter, _ = tf.clip_by_global_norm(gradients, 3.0)
    return shorter[0]


clip_three.mistake(
    "It is under 3 by itself, but the norm is **global**: all shrink by the same factor.",
    answer=2.0,
)
clip_three.mistake("3 is the new length of all the gradients together.", answer=3.0)
clip_three.mistake(
    "0.6 would need a norm of 10, the sum of the sizes. For the norm, square, add, and take the "
    "root.",
    answer=0.6,
)
clip_three.mistake(
    "0.5 is the factor that shrinks every gradient. What does it make of the first?", answer=0.5
)
clip_three.mistake(
    "6 is the global norm before clipping. What becomes of the first gradient?", answer=6.0
)


silent_layers = choice(
    "In a network of 40 tanh layers, the first layer's gradients are about 0.000000001, and it "
    "learns nothing. What will `tf.clip_by_global_norm(gradients, 1.0)` do about that?",
    wrong(
        "Scale the gradients up, until their norm is 1.",
        "Clipping only ever shortens. Inside the circle, nothing changes.",
    ),
    right(
        "Nothing useful: it never makes a gradient larger.",
        "Clipping cures explosions only. For vanishing gradients, try relu, or fewer layers.",
    ),
    wrong(
        "Balance them, so that all the layers learn equally fast.",
        "Every gradient is multiplied by the same factor, so the first layer's stays far behind.",
    ),
    title="Will clipping help?",
    hints=[
        "Is this gradient exploding, or vanishing?",
        "In the picture, what happened to an arrow that was inside the circle?",
    ],
)


def slopes(rng):
    shapes = [tuple(rng.integers(1, 4, rng.integers(3))) for _ in range(rng.length(large=6))]
    steepness = rng.pick([4, 0.1, 1, 4, 100, 0.25, 0, 4])
    return {
        "variables": [as_variable(rng.numbers(shape, -2, 2, step=0.5)) for shape in shapes],
        "gradients": [
            np.array(steepness * rng.numbers(shape, -2, 2, step=0.5)) for shape in shapes
        ],
        "limit": rng.number(0.5, 5, step=0.5),
    }


def after_the_step(answer, variables, gradients, limit):
    # The answer gets a copy of the list, so that replacing an item does not pass for assigning.
    if answer(list(variables), gradients, limit) is ...:
        return ...
    is_level = not any(np.any(gradient) for gradient in gradients)
    assert not (is_level and any(np.isnan(variable).any() for variable in variables)), (
        "Here every gradient is 0, and a variable ends as `nan`, as it does after a division by "
        "a norm of 0. Gradients that are under the limit should be left as they are."
    )
    return {"variables afterwards": variables}


@exercise(
    given=slopes,
    observe=after_the_step,
    method=[method.in_tensorflow()],
    title="A careful step",
    hints=[
        "Clip the whole list in one call, and remember that two things come back.",
        "Then `zip` the variables with the clipped gradients, and `assign_sub` each.",
    ],
    why="One factor for all the gradients keeps the direction, and no step is longer than "
    "0.1 × `limit`.",
)
def careful_step(variables, gradients, limit):
    """Take one step of descent, in place, at a learning rate of 0.1.

    `variables` and `gradients` are lists of the same length. First
    clip the gradients to a global norm of `limit`.
    """
    safe, _ = tf.clip_by_global_norm(gradients, limit)  # _ is the old norm
    for variable, gradient in zip(variables, safe, strict=True):
        variable.assign_sub(0.1 * gradient)


@careful_step.mistake(
    "The step uses the gradients unclipped. It should use the **new** ones that "
    "`tf.clip_by_global_norm` returns for this `limit`."
)
def _(variables, gradients, limit):
    tf.clip_by_global_norm(gradients, limit)
    for variable, gradient in zip(variables, gradients, strict=True):
        variable.assign_sub(0.1 * gradient)


@careful_step.mistake(
    "Each gradient was clipped by itself, which changes the direction. They must all shrink by one "
    "factor, from the norm of the whole list."
)
def _(variables, gradients, limit):
    for variable, gradient in zip(variables, gradients, strict=True):
        variable.assign_sub(0.1 * tf.clip_by_global_norm([gradient], limit)[0][0])


@careful_step.mistake(
    "This happens when the result of clipping is taken for the list. It is a pair, the list and "
    "the norm: `safe, norm = ...`."
)
def _(variables, gradients, limit):
    safe = tf.clip_by_global_norm(gradients, limit)
    for variable, gradient in zip(variables, safe, strict=True):
        variable.assign_sub(0.1 * gradient)


@careful_step.mistake(
    "The variables have not moved. Each needs an assignment such as `assign_sub`: a plain `=` just "
    "moves a name."
)
def _(variables, gradients, limit):
    safe, _ = tf.clip_by_global_norm(gradients, limit)
    for variable, gradient in zip(variables, safe, strict=True):
        variable = variable - 0.1 * gradient


@careful_step.mistake("The step is the whole clipped gradient. It should be 0.1 times that.")
def _(variables, gradients, limit):
    safe, _ = tf.clip_by_global_norm(gradients, limit)
    for variable, gradient in zip(variables, safe, strict=True):
        variable.assign_sub(gradient)


@careful_step.mistake(
    "Each number was cut down separately, which changes the direction. Clip by the global norm."
)
def _(variables, gradients, limit):
    for variable, gradient in zip(variables, gradients, strict=True):
        variable.assign_sub(0.1 * tf.clip_by_value(gradient, -limit, limit))


@careful_step.mistake(
    "A gradient that is under the limit gets stretched to reach it. Clipping only ever shortens."
)
def _(variables, gradients, limit):
    norm = tf.linalg.global_norm(gradients)
    for variable, gradient in zip(variables, gradients, strict=True):
        variable.assign_sub(0.1 * gradient * limit / norm)


@careful_step.mistake(
    "That limits the step, after the learning rate. Clip the gradients first, and then multiply "
    "by 0.1."
)
def _(variables, gradients, limit):
    steps, _ = tf.clip_by_global_norm([0.1 * each for each in gradients], limit)
    for variable, step in zip(variables, steps, strict=True):
        variable.assign_sub(step)


@careful_step.mistake("That step goes uphill. Check your signs: it goes **against** the gradient.")
def _(variables, gradients, limit):
    safe, _ = tf.clip_by_global_norm(gradients, limit)
    for variable, gradient in zip(variables, safe, strict=True):
        variable.assign_add(0.1 * gradient)


def step_by(variables, gradients, rate=0.1):
    for variable, gradient in zip(variables, gradients, strict=False):
        variable.assign_sub(rate * gradient)


@careful_step.mistake("That always clips to a norm of 1. Use the `limit` that you were given.")
def _(variables, gradients, limit):
    step_by(variables, tf.clip_by_global_norm(gradients, 1.0)[0])


@careful_step.mistake("That step is at a learning rate of 0.01. The task's is 0.1.")
def _(variables, gradients, limit):
    step_by(variables, tf.clip_by_global_norm(gradients, limit)[0], rate=0.01)


@careful_step.mistake(
    "Only the first variable moves. Every one takes its step. If you have a `return` inside a "
    "loop, it ends the loop at once."
)
def _(variables, gradients, limit):
    step_by(variables[:1], tf.clip_by_global_norm(gradients, limit)[0])


@careful_step.mistake(
    "Only the last variable moves. Every one needs an update of its own: check what is inside your "
    "loop."
)
def _(variables, gradients, limit):
    step_by(variables[-1:], tf.clip_by_global_norm(gradients, limit)[0][-1:])


@careful_step.mistake(
    "That adds up the gradients' separate norms. The global norm is one root, of all the squares "
    "together."
)
def _(variables, gradients, limit):
    norm = sum(tf.norm(tf.reshape(each, [-1])) for each in gradients)
    step_by(variables, gradients, rate=0.1 * limit / tf.maximum(norm, limit))


@careful_step.mistake(
    "That uses the **square** of the global norm. Take the root of the sum of the squares."
)
def _(variables, gradients, limit):
    squared = tf.linalg.global_norm(gradients) ** 2
    step_by(variables, gradients, rate=0.1 * limit / tf.maximum(squared, limit))


@careful_step.mistake(
    "Each variable now holds its step. The step is the amount to take **off** what it held."
)
def _(variables, gradients, limit):
    for variable, gradient in zip(
        variables, tf.clip_by_global_norm(gradients, limit)[0], strict=True
    ):
        variable.assign(0.1 * gradient)
