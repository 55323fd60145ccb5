import inspect
from itertools import pairwise, permutations, product

import numpy as np

from tutorlib import tf
from tutorlib.exercises import (
    as_numpy,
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

which_gardener = choice(
    "Three gardeners each train an iris classifier on the same flowers. Whose would you take into "
    "a field of new irises?\n\n"
    "| | Right on the training set | Right on the validation set |\n|---|---|---|\n"
    "| Ada | 100% | 78% |\n| Ben | 93% | 91% |\n| Cy | 70% | 70% |",
    wrong(
        "Ada's, which never makes a mistake in training.",
        "She has overfitted: on flowers it has not seen, her model is wrong 22 times in 100.",
    ),
    right(
        "Ben's, which does best on the validation set.",
        "The irises in the field are new to the model, just as the held-out ones were.",
    ),
    wrong(
        "Cy's, whose two scores agree.",
        "His model has not overfitted, but it has not learned much either. Ben's beats it on both.",
    ),
    title="Three gardeners",
    hints=[
        "Has any of the models seen the irises in the field?",
        "One column was measured on flowers that the models had never seen.",
    ],
)


ALL_AT_ONCE = "Use TensorFlow's ops on all the pictures at once, with no loop."


@exercise(
    given=lambda rng: {"scans": rng.numbers(rng.shape(3), 0, 255).astype(np.uint8)},
    method=[method.in_tensorflow(ALL_AT_ONCE), method.no_loop(ALL_AT_ONCE)],
    title="From a scanner",
    prompt="A scanner gives pictures of another size, as `uint8` values from 0 to 255. `scans` is "
    "a tensor of shape (pictures, height, width), and any of the three may vary.",
    hints=[
        "There are three jobs: change the dtype, divide, and reshape.",
        "Keep axis 0, whose length is `len(scans)`, and let `-1` work out the other.",
    ],
    why="Axis 0 stays, so no row mixes two pictures. The largest possible value becomes 1.",
)
def as_rows(scans):
    """Return float32 values from 0 to 1, a row for each picture."""
    scaled = tf.cast(scans, tf.float32) / 255
    return tf.reshape(scaled, [len(scans), -1])  # -1 is height × width


@as_rows.mistake(
    "The rows are right, but the values are not scaled. The brightest possible, 255, should become "
    "1."
)
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32), [len(scans), -1])


@as_rows.mistake("That divides by 16, the brightest value of our digits. This scanner's is 255.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 16, [len(scans), -1])


@as_rows.mistake("That is one flat vector. The result needs two axes, with a row for each picture.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 255, [-1])


@as_rows.mistake(
    "That makes rows of 64, but these pictures can have any number of pixels. Fix the number of "
    "**rows** instead."
)
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 255, [-1, 64])


@as_rows.mistake(
    "The values are right, but each picture still has a height and a width. It should be unfolded "
    "into one row."
)
def _(scans):
    return tf.cast(scans, tf.float32) / 255


@as_rows.mistake(
    "That divides by 256. There are 256 possible values, but the brightest, which should become "
    "1, is 255."
)
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 256, [len(scans), -1])


@as_rows.mistake(
    "That divides by the brightest value in these scans, so a dim picture is made bright. Always "
    "divide by 255."
)
def _(scans):
    rows = tf.reshape(tf.cast(scans, tf.float32), [len(scans), -1])
    return rows / tf.reduce_max(rows)


@as_rows.mistake(
    "That makes a row for each **line** of a picture. Merge the height and the width, and keep "
    "axis 0."
)
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 255, [-1, scans.shape[2]])


@as_rows.mistake(
    "That divides each picture by its own brightest value, so a dim one is made bright. Always "
    "divide by 255."
)
def _(scans):
    rows = tf.reshape(tf.cast(scans, tf.float32), [len(scans), -1])
    return rows / tf.reduce_max(rows, axis=1, keepdims=True)


@predict(
    "value",
    title="How much is there to learn?",
    hints=[
        "A layer has a weight from every input to every output, and a bias for each output.",
        "The first layer has 4 × 5 weights and 5 biases. Now count the second.",
    ],
    why="4 × 5 + 5 in the first layer and 5 × 3 + 3 in the second: 43. By the same sum, our digit "
    "network has 7,510.",
)
def numbers_to_learn():
    """An iris network has 4 measurements, 5 hidden units and 3 species. How many numbers does
    training adjust?"""
    w1, b1 = tf.zeros([4, 5]), tf.zeros([5])
    w2, b2 = tf.zeros([5, 3]), tf.zeros([3])
    return tf.size(w1) + tf.size(b1) + tf.size(w2) + tf.size(b2)


numbers_to_learn.mistake(
    "35 is the size of the two matrices. The biases are learned too.", answer=35
)
numbers_to_learn.mistake(
    "12 counts the inputs, units and classes. What is learned is the weights **between** them.",
    answer=12,
)
numbers_to_learn.mistake(
    "60 is 4 × 5 × 3, but each layer has a matrix of its own. Add their sizes, and the biases.",
    answer=60,
)
numbers_to_learn.mistake(
    "That is 6 too few. A layer has a bias for **each** of its outputs.", answer=37
)
numbers_to_learn.mistake("That is 3 too few. The last layer has biases too.", answer=40)
numbers_to_learn.mistake("25 is what the first layer has. Now count the second.", answer=25)


def small_numbers(rng, *shape):
    """Of either sign, and never zero, so that every weight has a gradient."""
    return rng.choice([-1, 1], shape) * rng.integers(10, 80, shape) / 100


def examples_for(rng, inputs, classes, large):
    count = rng.length(large=large) + rng.pick([1, 0, 2, 0])
    return {
        "pixels": small_numbers(rng, count, inputs),
        "labels": rng.numbers(count, 0, classes - 1),
    }


def some_network(rng):
    layers, has_biases = rng.pick([(1, True), (1, False), (2, True), (3, False), (3, True)])
    sizes = [rng.length(least=2, most=5) for _ in range(layers + 1)]
    shapes = [shape for pair in pairwise(sizes) for shape in [pair, pair[1:]][: 1 + has_biases]]
    return {
        "weights": [as_variable(small_numbers(rng, *shape)) for shape in shapes],
        **examples_for(rng, sizes[0], sizes[-1], large=40),
        "rate": rng.number(0.1, 1.5, step=0.05),
    }


def one_step(answer, weights, pixels, labels, rate):
    def forward(rows, *more):
        assert not more, "`forward` was given more than the pixels."
        rows = rows @ weights[0]
        for weight in weights[1:]:
            rows = rows + weight if len(weight.shape) == 1 else tf.tanh(rows) @ weight
        return rows

    before = [weight.numpy() for weight in weights]
    # The answer gets a copy of the list, so that replacing an item does not pass for assigning.
    loss = answer(forward, list(weights), pixels, labels, rate)
    if loss is ...:
        return loss
    assert not all(map(np.array_equal, weights, before)), "The variables have not changed."
    assert loss is not None, "Return the loss as well."
    return {"the loss": loss, "weights afterwards": weights}


@exercise(
    given=some_network,
    observe=one_step,
    trials=12,
    match="values",
    method=[method.tape()],
    title="One step, for any network",
    prompt="`forward(pixels)` gives the logits of some network, and `weights` is the list of "
    "Variables that it uses, however many. The loss is the mean cross-entropy: you may call "
    "`loss_of`.",
    hints=[
        "Call `forward(pixels)` inside the `with` block, so that the tape sees the weights used.",
        "`tape.gradient(loss, weights)` is a list in the same order as `weights`. `zip` the two.",
    ],
    why="The step knows nothing about the network but its list of variables, which is why Keras "
    "can write one loop for every model.",
)
def train_step(forward, weights, pixels, labels, rate):
    """Take one step downhill. Return the loss from before the step."""
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        logits = forward(pixels)  # on the tape, or there is no route back
        loss = tf.reduce_mean(entropy(labels, logits))
    slopes = tape.gradient(loss, weights)
    for weight, slope in zip(weights, slopes, strict=True):
        weight.assign_sub(rate * slope)
    return loss


@train_step.mistake(
    "Each Variable needs an assignment such as `assign_sub`. A plain `=` just moves a Python name."
)
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(
            tf.nn.sparse_softmax_cross_entropy_with_logits(labels, forward(pixels))
        )
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight = weight - rate * slope
    return loss


@train_step.mistake(
    "The tape did not see the weights being used, so their gradients are `None`. Everything from "
    "`forward(pixels)` to the loss must happen inside the `with` block."
)
def _(forward, weights, pixels, labels, rate):
    logits = forward(pixels)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
    return loss


@train_step.mistake("The step is the whole gradient. Multiply it by `rate` first.")
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(
            tf.nn.sparse_softmax_cross_entropy_with_logits(labels, forward(pixels))
        )
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(slope)
    return loss


@train_step.mistake("Unlike `network`, it has its weights already. Call `forward(pixels)`.")
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        logits = forward(pixels, weights)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
    return loss


@train_step.mistake(
    "The step is always 0.5 times the gradient, which was the lesson's rate. Use the argument, "
    "`rate`."
)
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        logits = forward(pixels)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(0.5 * slope)
    return loss


@train_step.mistake(
    "Only the first variable moves. Every one takes its step. If you have a `return` inside a "
    "loop, it ends the loop at once."
)
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        logits = forward(pixels)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
        return loss


@train_step.mistake(
    "The step is right, but that is the loss **after** it. Return the one that the tape saw."
)
def _(forward, weights, pixels, labels, rate):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(entropy(labels, forward(pixels)))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
    return tf.reduce_mean(entropy(labels, forward(pixels)))


@train_step.mistake(
    "That is the sum of the examples' losses, so the step is too long as well. Take their **mean**."
)
def _(forward, weights, pixels, labels, rate):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(entropy(labels, forward(pixels)))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
    return loss


@train_step.mistake("That step goes uphill. Check your signs: it goes **against** the gradient.")
def _(forward, weights, pixels, labels, rate):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(entropy(labels, forward(pixels)))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_add(rate * slope)
    return loss


def step_on(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, forward(pixels))
    for weight, total in zip(weights, tape.gradient(losses, weights), strict=True):
        weight.assign_sub(rate * total / len(labels))
    return tf.reduce_mean(losses)


@train_step.mistake(
    "Only the last variable moves. Every one needs an update of its own: check what is inside your "
    "loop."
)
def _(forward, weights, pixels, labels, rate):
    return step_on(forward, weights[-1:], pixels, labels, rate)


@train_step.mistake("Only the first two variables moved. `weights` may hold any number.")
def _(forward, weights, pixels, labels, rate):
    return step_on(forward, weights[:2], pixels, labels, rate)


@train_step.mistake(
    "Softmax is applied twice. The loss applies it itself, so give it the logits as they are."
)
def _(forward, weights, pixels, labels, rate):
    return step_on(lambda rows: tf.nn.softmax(forward(rows)), weights, pixels, labels, rate)


@train_step.mistake(
    "Each gradient is taken after the variables before it have moved. Find them all before you "
    "change any."
)
def _(forward, weights, pixels, labels, rate):
    losses = [step_on(forward, [weight], pixels, labels, rate) for weight in weights]
    return losses[0]


def in_a_session(answer, start, pixels, labels, steps):
    tf1 = tf.compat.v1
    x, y = tf1.placeholder(tf.float32, [None, len(start)]), tf1.placeholder(tf.int32, [None])
    w = tf.Variable(start, dtype=tf.float32)
    cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, x @ w))
    taken = tf.Variable(0, trainable=False)
    descend = tf1.train.GradientDescentOptimizer(0.5).minimize(cost, global_step=taken)
    initialise = tf1.global_variables_initializer()
    feed = {x: pixels, y: labels}
    with tf1.Session() as session:
        loss = answer(session, initialise, descend, cost, dict(feed), steps)
        try:
            true_loss, count = session.run([cost, taken], feed)
        except (RuntimeError, tf.errors.FailedPreconditionError):
            true_loss = None
    assert true_loss is not None, "Train in the `session` that you are given, and leave it open."
    assert loss is not None, "It returns `None`. Return what `session.run` gives for `cost`."
    assert not tf.is_tensor(loss), "That is a node. Return what `session.run` gives for it."
    assert isinstance(loss, np.floating | float), (
        "What it returns is not one float. It should be the value of `cost` alone."
    )
    return {
        "steps since initialise last ran": int(count),
        "the loss you returned": float(loss),
        "the true loss": float(true_loss),
    }


def graph_to_train(rng):
    steps, inputs, classes = rng.length(), rng.length(most=5), rng.length(least=2, most=5)
    examples = examples_for(rng, inputs, classes, large=9)
    arrays = {"start": small_numbers(rng, inputs, classes), **examples}
    return {name: as_numpy(array) for name, array in arrays.items()} | {"steps": steps}


@repair(
    given=graph_to_train,
    observe=in_a_session,
    trials=10,
    assumes=[assume.positive("steps", say="There is at least one step.")],
    in_graph=True,
    title="The network that never learns",
    prompt="The nodes are like those above, and the loss comes back the same however many steps "
    "are taken. There are **two** faults.",
    hints=[
        "Which node changes the weights? Is it ever run?",
        "What does `initialise` do to weights that have already been trained?",
    ],
    why="Only `descend` trains the weights, and `initialise` puts them back to their start.",
)
def never_learns(session, initialise, descend, cost, feed, steps):
    """Train for `steps` steps on `feed`. Return the loss after that."""
    session.run(initialise)  # once, before the loop
    for _ in range(steps):
        session.run(descend, feed)  # fetching `cost` would only measure
    return session.run(cost, feed)


@never_learns.starter
def _(session, initialise, descend, cost, feed, steps):
    """Train for `steps` steps on `feed`. Return the loss after that."""
    for _ in range(steps):
        session.run(initialise)
        session.run(cost, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "Only one step counts, however many are asked for. `descend` must run `steps` times, and "
    "`initialise` only before the first: each run of it undoes the training."
)
def _(session, initialise, descend, cost, feed, steps):
    for _ in range(steps):
        session.run(initialise)
        session.run(descend, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "The weights end as they began. `descend` is not an ancestor of `cost`, so it must be "
    "fetched, and `initialise` must not follow it."
)
def _(session, initialise, descend, cost, feed, steps):
    session.run(initialise)
    for _ in range(steps):
        session.run(cost, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "The weights have no values yet. `initialise` must be run in this session, once, before "
    "anything uses them."
)
def _(session, initialise, descend, cost, feed, steps):
    for _ in range(steps):
        session.run(descend, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "The training is right, but that loss is from before the last step. `cost` needs a run of its "
    "own, after the last `descend`."
)
def _(session, initialise, descend, cost, feed, steps):
    session.run(initialise)
    for _ in range(steps):
        loss = session.run(cost, feed)
        session.run(descend, feed)
    return loss


@never_learns.mistake("That is one step short. `descend` should run exactly `steps` times.")
def _(session, initialise, descend, cost, feed, steps):
    session.run(initialise)
    for _ in range(1, steps):
        session.run(descend, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "That is one step too many. Every run of `descend` takes one, whatever is fetched with it."
)
def _(session, initialise, descend, cost, feed, steps):
    session.run(initialise)
    for _ in range(steps + 1):
        session.run(descend, feed)
    return session.run(cost, feed)


def activations_in(layers, rows, result):
    """The activations with which these kernels and biases turn `rows` into `result`."""
    known = {
        "(no activation)": lambda x: x,
        "relu": lambda x: np.maximum(x, 0),
        "softmax": lambda x: np.exp(x) / np.exp(x).sum(axis=1, keepdims=True),
        "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
        "tanh": np.tanh,
    }
    for names in product(known, repeat=len(layers)):
        values = rows
        for (kernel, bias), name in zip(layers, names, strict=True):
            values = known[name](values @ kernel + bias)
        if values.shape == result.shape and np.allclose(values, result, atol=1e-3):
            return names
    return None


def in_running_order(layers, measurements):
    """A subclass of Model may make its layers in any order."""
    for order in permutations(layers):
        widths = [measurements, *(len(bias) for _, bias in order)]
        if [kernel.shape for kernel, _ in order] == list(pairwise(widths)):
            return order
    return None


def layers_of(answer, measurements, classes):
    model = answer(measurements, classes)
    if model is ...:
        return model
    assert isinstance(model, tf.keras.Model), "Return the Keras model itself."
    rng = np.random.default_rng(0)
    rows = rng.normal(0, 2, (20, measurements)).astype(np.float32)
    try:
        model(tf.constant(rows))
    except ValueError as error:
        raise AssertionError(f"It fails on rows of {measurements} numbers: {error}") from None
    assert not model.compiled, "The model that you return is compiled. Leave that to its trainer."
    weights = []
    for variable in model.trainable_variables:  # biases start at zero, and would not show
        weights.append(rng.normal(0, 0.3, tuple(variable.shape)))
        variable.assign(weights[-1].astype(np.float32))
    ranks = [weight.ndim for weight in weights]
    assert ranks == [2, 1] * (len(ranks) // 2), "Each layer should learn a matrix and a bias."
    assert len(ranks) == 6, f"It has {len(ranks) // 2} layers with weights, and should have 3."
    pairs = list(zip(weights[::2], weights[1::2], strict=True))
    layers = in_running_order(pairs, measurements)
    assert layers, "Each layer should take the result of the one before."
    result = np.asarray(model(tf.constant(rows)))
    activations = activations_in(layers, rows, result)
    assert activations, "Its results are not those of three layers with only relu between them."
    both = zip(layers, activations, strict=True)
    return {"units and activations": ", ".join(f"{len(b)} {name}" for (_, b), name in both)}


@exercise(
    given=lambda rng: {"measurements": rng.length(), "classes": rng.pick([3, 2, 10, 5, 21])},
    observe=layers_of,
    trials=5,
    title="A deeper stack",
    prompt="Build a Keras model for rows of `measurements` numbers. It has two hidden layers with "
    "relu, of 16 and then 8 units, and it gives one logit for each class. Don't compile it.",
    hints=[
        "You need an `Input` and three `Dense` layers. Each is told only its number of outputs.",
        "Logits may be any numbers, so the last layer has no activation.",
    ],
    why="Each layer takes its number of inputs from the one before, so you give only the outputs.",
)
def keras_layers(measurements, classes):
    """Return the model."""
    layers = [
        tf.keras.Input(shape=(measurements,)),
        tf.keras.layers.Dense(16, activation="relu"),
        tf.keras.layers.Dense(8, activation="relu"),
        tf.keras.layers.Dense(classes),  # logits: no activation
    ]
    return tf.keras.Sequential(layers)


@keras_layers.mistake(
    "No layer has an activation, so these three act as one. Each hidden layer needs its relu, and "
    "`Dense` has none unless you ask."
)
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(units) for units in (16, 8, classes)])


@keras_layers.mistake("A relu on the last layer turns every negative logit into 0. Leave it off.")
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(n, "relu") for n in (16, 8, classes)])


@keras_layers.mistake("A softmax at the end gives probabilities. The task asks for logits.")
def _(measurements, classes):
    hidden = [tf.keras.layers.Dense(units, "relu") for units in (16, 8)]
    return tf.keras.Sequential([*hidden, tf.keras.layers.Dense(classes, "softmax")])


@keras_layers.mistake(
    "It has only two layers with weights. It needs three: hidden layers of 16 and 8 units, and "
    "then one that gives the logits."
)
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(units, "relu") for units in (16, 8)])


@keras_layers.mistake("The hidden layers are the wrong way round: 16 units come first, and then 8.")
def _(measurements, classes):
    hidden = [tf.keras.layers.Dense(units, "relu") for units in (8, 16)]
    return tf.keras.Sequential([*hidden, tf.keras.layers.Dense(classes)])


logits_or_not = choice(
    'A tutorial ends its model with `Dense(10, activation="softmax")`. You copy that model, and '
    "keep its labels as plain digits. Which loss belongs with it?",
    wrong(
        "`SparseCategoricalCrossentropy(from_logits=True)`",
        "That says the model gives logits, but after a softmax it gives probabilities. Keras "
        "notices, and warns you.",
    ),
    wrong(
        "`CategoricalCrossentropy(from_logits=False)`",
        "Right about the softmax, but without *Sparse* the loss expects one-hot rows.",
    ),
    right(
        "`SparseCategoricalCrossentropy(from_logits=False)`",
        "The softmax belongs in the model or in the loss, not both. `False` is the default, so "
        "a model that gives logits must say `True`, or it will train badly with no error.",
    ),
    title="Who does the softmax?",
    hints=[
        "`from_logits` describes what the model's last layer gives.",
        "*Sparse* describes the labels, as it did in the built-in loss of lesson 17.",
    ],
)


def notebook_variables(answer):
    """Each Variable that the notebook holds, alone or in a model or a list, with that name."""
    for name, value in list(getattr(inspect.unwrap(answer), "__globals__", {}).items()):
        held = value.weights if isinstance(value, tf.keras.Model) else value
        for each in held if isinstance(held, list) else [held]:
            is_variable = isinstance(each, tf.Variable | tf.keras.Variable)
            if is_variable and not name.startswith("_") and not is_in_a_graph(each):
                yield name, each


def is_in_a_graph(variable):
    try:
        variable.numpy()
    except (NotImplementedError, RuntimeError, TypeError, AttributeError):
        return True
    return False


def newly_trained(answer, training):
    before = [(name, each, each.numpy()) for name, each in notebook_variables(answer)]
    reader, trained = answer(*training), []
    for name, variable, values in before:
        if not np.array_equal(variable.numpy(), values, equal_nan=True):
            trained.append(name)
            variable.assign(values)
    assert not trained, (
        f"That goes on training `{trained[0]}`, which was made elsewhere in the notebook. Build a "
        "new network inside your function."
    )
    return reader


def what_to_try(reader, training, logits):
    """Advice for a reader that falls short, from what else can be measured of it."""
    pixels, labels = training
    if not np.isfinite(logits).all():
        return "Its scores have run away to `nan` or `inf`. Try a lower learning rate."
    loss = getattr(reader, "loss", None)
    wants_probabilities = "crossentropy" in str(loss).lower() and not (
        hasattr(loss, "get_config") and loss.get_config().get("from_logits")
    )
    if wants_probabilities and not inspect.isfunction(loss) and logits.min() < 0:
        return "The model gives logits, but its loss expects probabilities: say `from_logits=True`."
    seen = np.mean(np.asarray(reader(pixels)).argmax(axis=1) == labels)
    if seen < 0.3:
        return (
            f"Even on the training set it gets only {seen:.0%}, little better than guessing. Print "
            "the loss as it trains. If that does not fall, check that the weights are updated, "
            "that they start random, and that the learning rate is neither tiny nor huge."
        )
    if seen < 0.985:
        return (
            f"It gets {seen:.1%} of the training set, so it has more to learn there. Try more "
            "epochs, more hidden units or another learning rate. Check too that it trains on "
            "every row as it comes: the pixels run from 0 to 1 already."
        )
    return (
        f"It gets {seen:.1%} of the training set, so more epochs will do little. Try more hidden "
        "units, or another learning rate."
    )


def on_unseen_digits(answer):
    from tutorlib import datasets

    images, digits = datasets.digits()
    renumbered = 9 - digits  # or the lesson's own trained model would pass
    training, (pixels, labels) = datasets.split(images.reshape(-1, 64) / 16, renumbered)
    tf.keras.utils.set_random_seed(0)  # so that the same answer always gets the same score
    reader = newly_trained(answer, [array.copy() for array in training])
    if reader is ...:
        return reader
    assert callable(reader), "What came back is no model or function. (`fit` gives only a History.)"
    logits = np.asarray(reader(pixels))
    assert logits.shape == (len(labels), 10), (
        f"For {len(labels)} pictures it gives shape {logits.shape}, not 10 scores for each."
    )
    accuracy = float(np.mean(logits.argmax(axis=1) == labels))
    as_before = np.mean(logits.argmax(axis=1) == 9 - labels)
    assert as_before < 0.5, "This reader learned the lesson's labels, not the ones it was given."
    assert accuracy >= 0.95, (
        f"It gets {accuracy:.2%} of the validation set right, and needs 95%. "
        + what_to_try(reader, training, logits)
    )
    return {"accuracy on the validation set": round(accuracy, 4)}


@exercise(
    observe=on_unseen_digits,
    bounds={"accuracy on the validation set": (0.95, None)},
    trials=1,
    method=[method.gradients()],
    points=3,
    title="Your own digit reader",
    prompt="Build a new network, train it in whichever way you like, and return it: a Keras model, "
    "or a function from rows of pixels to logits. It is given digits to train on, as NumPy arrays, "
    "and must get **at least 95%** of the validation set right. The check numbers the ten classes "
    "differently, so learn from the two arguments and nothing else.\n\n"
    "Make it your own. How few hidden units will do? Does `tf.keras.optimizers.Adam(0.005)`, which "
    "adapts the step for each weight, need fewer epochs than `SGD`?",
    hints=[
        "With Keras there are four steps: `Sequential`, `compile`, `fit`, and `return model`.",
        "Just under 95%? `fit` runs only one epoch unless you ask for more. Check "
        "`from_logits=True`, then try more epochs or more hidden units.",
    ],
    why="It reads digits that it was never shown. You chose its settings by this score, so the "
    "figure to report would be its score on a new test set, measured once.",
)
def digit_reader(pixels, labels):
    """Return a model trained on these rows of 64 pixels."""
    keras = tf.keras
    layers = [
        keras.Input(shape=(64,)),
        keras.layers.Dense(128, activation="relu"),
        keras.layers.Dense(10),  # logits, as the loss is told below
    ]
    reader = keras.Sequential(layers)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    reader.compile(optimizer=keras.optimizers.Adam(0.005), loss=loss)
    reader.fit(pixels, labels, batch_size=32, epochs=25, verbose=0)
    return reader


@digit_reader.mistake(
    "It does no better than a network that was never trained. The one that you return must be the "
    "one whose weights have learned."
)
def _(pixels, labels):
    return tf.keras.Sequential([tf.keras.layers.Dense(32, "relu"), tf.keras.layers.Dense(10)])


@digit_reader.mistake(
    "Return the model itself, or a function. If you return the result of `fit`, that is only a "
    "record of the losses."
)
def _(pixels, labels):
    reader = tf.keras.Sequential([tf.keras.layers.Dense(10, "softmax")])
    reader.compile(optimizer="sgd", loss="sparse_categorical_crossentropy")
    return reader.fit(pixels, labels, verbose=0)


@digit_reader.mistake(
    "The check numbers the classes differently, so the network must be a new one that learns only "
    "from the arguments `pixels` and `labels`."
)
def _(pixels, labels):
    reader = tf.keras.Sequential([tf.keras.layers.Dense(10, "softmax")])
    reader.compile(tf.keras.optimizers.SGD(0.5), "sparse_categorical_crossentropy")
    reader.fit(pixels, 9 - labels, verbose=0)
    return reader


@predict(
    "value",
    title="Counting steps",
    hints=[
        "How many batches does one epoch have? A short one at the end counts.",
        "120 flowers make batches of 50, 50 and 20.",
    ],
    why="Each epoch has 3 batches, the last of them short, and each batch is one step: 4 × 3.",
)
def steps_taken():
    """We train on 120 irises for 4 epochs. How many steps is that?"""
    table = tf.zeros([120, 4])
    flowers = tf.data.Dataset.from_tensor_slices(table)
    steps = 0
    for _epoch in range(4):
        for _batch in flowers.shuffle(120).batch(50):
            steps += 1
    return steps


steps_taken.mistake(
    "That is 2 steps an epoch, but the 20 flowers left over make a batch too.", answer=8
)
steps_taken.mistake("That is one epoch, and there are four.", answer=3)
steps_taken.mistake("A step uses a whole batch, not one flower.", answer=480)
steps_taken.mistake("An epoch is a pass through all the flowers, in several steps.", answer=4)
steps_taken.mistake("There is no part of a step: the short batch takes a whole one.", answer=9.6)
steps_taken.mistake(
    "Each epoch has a short batch of its own, so count one epoch's steps first.", answer=10
)


def marked_papers(rng):
    labels = rng.permutation([0, 1, 2, *rng.numbers(2 * rng.length(least=0), 0, 2)])
    guesses = np.where(rng.random(len(labels)) < 0.6, labels, rng.numbers(len(labels), 0, 2))
    logits = rng.numbers((len(labels), 3), -6, 3, step=0.5)
    lead = rng.choice([0.25, 0.5, 3], len(labels))
    logits[np.arange(len(labels)), guesses] = logits.max(axis=1) + lead
    return {"logits": logits, "labels": labels}


def has_clear_winners(logits):
    return logits.shape[1] == 3 and np.diff(np.sort(logits))[:, -1].all()


@exercise(
    given=marked_papers,
    assumes=[
        assume.that(lambda labels: set(labels) == {0, 1, 2}),
        assume.that(has_clear_winners, "In each row, one logit is larger than the others."),
        assume.that(lambda logits: np.abs(logits).max() <= 6, "The logits lie between −6 and 6."),
    ],
    method=[method.in_tensorflow()],
    title="Which species is hardest?",
    prompt="`logits` has shape (flowers, 3), and `labels` holds each flower's species as an "
    "`int32`. Every species appears. Of the flowers that really are species 0, what share does the "
    "model get right? And of species 1, and 2?",
    hints=[
        "`tf.one_hot` can turn both the labels and the predictions into rows of 0s and 1s.",
        "The product of those two tables has a 1 only for a right answer. Sum down the columns, "
        "and divide by how many flowers each species has.",
    ],
    why="A one-hot table sorts the examples into columns, so a sum along axis 0 counts each class.",
)
def recall_by_class(logits, labels):
    """Return the three shares, as a float32 vector."""
    truth = tf.one_hot(labels, 3)
    said = tf.one_hot(tf.argmax(logits, axis=1), 3)
    hits = tf.reduce_sum(truth * said, axis=0)  # 1 only where they agree
    return hits / tf.reduce_sum(truth, axis=0)


@recall_by_class.mistake("That divides by all the flowers. Divide by the number of each species.")
def _(logits, labels):
    return tf.reduce_mean(tf.one_hot(labels, 3) * tf.one_hot(tf.argmax(logits, 1), 3), axis=0)


@recall_by_class.mistake(
    "That divides by how often the model **said** each species. Divide by the true numbers."
)
def _(logits, labels):
    said = tf.one_hot(tf.argmax(logits, axis=1), 3)
    return tf.reduce_sum(tf.one_hot(labels, 3) * said, axis=0) / tf.reduce_sum(said, axis=0)


@recall_by_class.mistake(
    "That is the accuracy on all the flowers together. Give one for each species."
)
def _(logits, labels):
    return tf.reduce_mean(tf.cast(tf.cast(tf.argmax(logits, 1), tf.int32) == labels, tf.float32))


@recall_by_class.mistake(
    "Those are the numbers of right answers. Divide each by how many flowers its species has."
)
def _(logits, labels):
    return tf.reduce_sum(tf.one_hot(labels, 3) * tf.one_hot(tf.argmax(logits, 1), 3), axis=0)


@recall_by_class.mistake(
    "That takes each species to be a third of the flowers. Count how many each really has."
)
def _(logits, labels):
    return 3 * tf.reduce_mean(tf.one_hot(labels, 3) * tf.one_hot(tf.argmax(logits, 1), 3), axis=0)


@recall_by_class.mistake(
    "That counts every flower that the model **calls** a species, even wrongly. Count only the "
    "right answers."
)
def _(logits, labels):
    said = tf.one_hot(tf.argmax(logits, axis=1), 3)
    return tf.reduce_sum(said, axis=0) / tf.reduce_sum(tf.one_hot(labels, 3), axis=0)


restless_reader = choice(
    "A friend adds `hidden = tf.nn.dropout(hidden, rate=0.5)` to `network`, and trains it. "
    "Afterwards, the validation accuracy is different every time she measures it. What "
    "should she do?",
    right(
        "Apply dropout in training only.",
        "Dropout draws a new mask in every call. When measuring, every unit should take part.",
    ),
    wrong(
        "Stop shuffling the validation set.",
        "Accuracy is a mean, and a mean does not depend on the order.",
    ),
    wrong(
        "Clip the gradients.",
        "Measuring accuracy uses no gradients, and changes no weights.",
    ),
    wrong(
        "Set a seed before every measurement.",
        "The figure would hold still, but half of the units would still be thrown away.",
    ),
    title="A score that keeps changing",
    hints=[
        "The weights are not changing. What else in `network` could differ between two calls?",
        "Dropout is there to make practice harder. Is measuring practice?",
    ],
)


def one_layer(rng):
    inputs, classes = rng.length(most=5), rng.length(least=2, most=5)
    return {
        "w": as_variable(small_numbers(rng, inputs, classes)),
        "b": as_variable(small_numbers(rng, classes)),
        **examples_for(rng, inputs, classes, large=9),
        "limit": rng.pick([0.2, 0.3, 5.0, 0.6, 0.1, 0.8]),  # some steps need no clipping
    }


@exercise(
    given=one_layer,
    trials=12,
    method=[
        method.tape("Get the gradients from a tape. A Dataset or slices may make the batches.")
    ],
    points=2,
    title="A careful epoch",
    prompt="Go once through `pixels` and `labels`, unshuffled, in batches of 2. For a batch of "
    "pixels `rows`, the logits are `rows @ w + b`, and the loss is their mean cross-entropy (you "
    "may call `loss_of`). In each step, clip the two gradients to a global norm of `limit`, and "
    "use a learning rate of 0.1.",
    hints=[
        "Start from the tape loop above. Its dataset is made from the pair `(pixels, labels)`.",
        "`tf.clip_by_global_norm(slopes, limit)` returns a pair: the clipped list and the norm.",
    ],
    why="Clipping goes between finding the gradients and using them. The rest of the loop is the "
    "same as ever.",
)
def careful_epoch(w, b, pixels, labels, limit):
    """Train the Variables `w` and `b` for one epoch. Return nothing."""
    examples = tf.data.Dataset.from_tensor_slices((pixels, labels))
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in examples.batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        clipped, _ = tf.clip_by_global_norm(slopes, limit)  # both together
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "The steps use the gradients unclipped. They should use the new ones that "
    "`tf.clip_by_global_norm` returns for this `limit`."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        w.assign_sub(0.1 * slopes[0])
        b.assign_sub(0.1 * slopes[1])


@careful_epoch.mistake("That is one step on all the examples. Take a step for each batch of 2.")
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(entropy(labels, pixels @ w + b))
    clipped, _ = tf.clip_by_global_norm(tape.gradient(loss, [w, b]), limit)
    w.assign_sub(0.1 * clipped[0])
    b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "This happens when the result of clipping is taken for the list. It is a pair, the list and "
    "the norm: `clipped, norm = ...`."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        clipped = tf.clip_by_global_norm(tape.gradient(loss, [w, b]), limit)
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "Each gradient is clipped by itself, which changes the direction. Both must shrink by one "
    "factor, from their global norm."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        clipped = [tf.clip_by_norm(slope, limit) for slope in slopes]
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "Each number is cut down separately, which changes the direction. Clip by the global norm."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        clipped = [tf.clip_by_value(slope, -limit, limit) for slope in slopes]
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "With an odd number of examples, the last is never used. Keep the short batch."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2, True):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        clipped, _ = tf.clip_by_global_norm(slopes, limit)
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "A full batch's gradient is twice as large as it should be, as when the losses are "
    "added up. The loss is "
    "their **mean** over the batch."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        clipped, _ = tf.clip_by_global_norm(slopes, limit)
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "Gradients that are under the limit get stretched to reach it. Clipping only ever shortens."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        rate = 0.1 * limit / tf.linalg.global_norm(slopes)
        w.assign_sub(rate * slopes[0])
        b.assign_sub(rate * slopes[1])


def epoch(w, b, pixels, labels, limit, chosen=lambda raw, safe: safe, rate=0.1, size=2):
    """`chosen` makes the gradients to step by, from those before and after clipping."""
    for first in range(0, len(labels), size):
        rows, truth = pixels[first : first + size], labels[first : first + size]
        errors = (tf.nn.softmax(rows @ w + b) - tf.one_hot(truth, b.shape[0])) / len(rows)
        raw = [tf.transpose(rows) @ errors, tf.reduce_sum(errors, axis=0)]
        for_w, for_b = chosen(raw, tf.clip_by_global_norm(raw, limit)[0])
        w.assign_sub(rate * for_w)
        b.assign_sub(rate * for_b)


@careful_epoch.mistake(
    "`w` steps by its clipped gradient, but `b` by its unclipped one. Use both of the clipped pair."
)
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, lambda raw, safe: [safe[0], raw[1]])


@careful_epoch.mistake(
    "`b` steps by its clipped gradient, but `w` by its unclipped one. Use both of the clipped pair."
)
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, lambda raw, safe: [raw[0], safe[1]])


@careful_epoch.mistake("`w` is trained, but `b` never moves. It has a gradient too.")
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, lambda raw, safe: [safe[0], 0 * safe[1]])


@careful_epoch.mistake(
    "Those steps go uphill. Check your signs: each goes **against** its gradient."
)
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, rate=-0.1)


@careful_epoch.mistake("Those steps are at the lesson's rate of 0.5. This one is 0.1.")
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, rate=0.5)


@careful_epoch.mistake("Each step is the whole clipped gradient. It should be 0.1 times that.")
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, rate=1.0)


@careful_epoch.mistake(
    "That limits the step, after the learning rate. Clip the gradients first, and then multiply "
    "by 0.1."
)
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, 10 * limit)


@careful_epoch.mistake(
    "Only the first batch makes a step, and every batch should. If you have a `return` inside a "
    "loop, it ends the loop at once."
)
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels[:2], labels[:2], limit)


@careful_epoch.mistake(
    "Only the last batch makes a step. Every batch needs an update of its own: check what is "
    "inside your loop."
)
def _(w, b, pixels, labels, limit):
    last = (len(labels) - 1) // 2 * 2
    epoch(w, b, pixels[last:], labels[last:], limit)


@careful_epoch.mistake("That takes a step for each example. Take one for each batch of 2.")
def _(w, b, pixels, labels, limit):
    epoch(w, b, pixels, labels, limit, size=1)
