import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_numpy, choice, exercise, predict, repair, right, wrong

which_gardener = choice(
    "Three gardeners each train an iris classifier on the same flowers. Whose would you take into "
    "a field of new irises?\n\n"
    "| | Right on the training set | Right on the test set |\n|---|---|---|\n"
    "| Ada | 100% | 78% |\n| Ben | 93% | 91% |\n| Cy | 70% | 70% |",
    wrong(
        "Ada's, which never makes a mistake in training.",
        "She has overfitted: on flowers it has not seen, her model is wrong 22 times in 100.",
    ),
    right(
        "Ben's, which does best on the test set.",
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


def scans(rng):
    shape = (rng.integers(2, 4), 2, rng.integers(2, 5))
    return {"scans": rng.integers(1, 256, shape).astype(np.uint8)}


@exercise(
    given=scans,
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


@as_rows.mistake("The rows are right, but the values still run up to 255. Divide.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32), [len(scans), -1])


@as_rows.mistake("16 was the brightest value of our digits. This scanner's is 255.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 16, [len(scans), -1])


@as_rows.mistake("That runs all the pictures together. Keep axis 0, and merge only the other two.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 255, [-1])


@as_rows.mistake("These pictures do not have 64 pixels. Fix the number of **rows** instead.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 255, [-1, 64])


@as_rows.mistake("The values are right. Now unfold each picture into one row, with `tf.reshape`.")
def _(scans):
    return tf.cast(scans, tf.float32) / 255


@as_rows.mistake("There are 256 possible values, but the brightest, which should become 1, is 255.")
def _(scans):
    return tf.reshape(tf.cast(scans, tf.float32) / 256, [len(scans), -1])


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


numbers_to_learn.mistake("Those are the two matrices. The biases are learned too.", answer=35)
numbers_to_learn.mistake(
    "12 counts the inputs, units and classes. What is learned is the weights **between** them.",
    answer=12,
)
numbers_to_learn.mistake("Each layer has a matrix of its own. Add their sizes.", answer=60)


def small_batch(rng):
    return {
        "pixels": rng.uniform(0.2, 1, (4, 3)).round(1),
        "labels": rng.permutation([0, 1, 1, 1]),
        "rate": float(rng.choice([0.2, 0.3, 0.4])),
    }


def one_step(answer, pixels, labels, rate):
    w, b = tf.Variable([[0.5, -0.5], [0.2, 0.1], [0.0, -0.3]]), tf.Variable([0.1, -0.1])
    before = w.numpy()

    def forward(rows, *more):
        assert not more, "`forward` was given more than the pixels."
        return rows @ w + b

    loss = answer(forward, [w, b], pixels, labels, rate)
    if loss is ...:
        return loss
    assert np.any(w.numpy() != before), "The variables have not changed."
    assert loss is not None, "Return the loss as well."
    return {"the loss": float(loss), "weights[0] afterwards": w, "weights[1] afterwards": b}


@exercise(
    given=small_batch,
    observe=one_step,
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


@train_step.mistake("`weight = weight - ...` only moves a Python name. Use `assign_sub`.")
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(
            tf.nn.sparse_softmax_cross_entropy_with_logits(labels, forward(pixels))
        )
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight = weight - rate * slope
    return loss


@train_step.mistake("The logits were computed before the tape began, so every gradient is `None`.")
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


@train_step.mistake("That is the lesson's `RATE`, 0.5. Use the argument, `rate`.")
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        logits = forward(pixels)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(0.5 * slope)
    return loss


@train_step.mistake(
    "Only the first variable moved. The `return` belongs after the loop, not in it."
)
def _(forward, weights, pixels, labels, rate):
    with tf.GradientTape() as tape:
        logits = forward(pixels)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, slope in zip(weights, tape.gradient(loss, weights), strict=True):
        weight.assign_sub(rate * slope)
        return loss


def in_a_session(answer, pixels, labels, steps):
    tf1 = tf.compat.v1
    x, y = tf1.placeholder(tf.float32, [None, 3]), tf1.placeholder(tf.int32, [None])
    w = tf.Variable(tf.zeros([3, 2]))
    cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, x @ w))
    descend = tf1.train.GradientDescentOptimizer(0.5).minimize(cost)
    initialise = tf1.global_variables_initializer()
    feed = {x: pixels, y: labels}
    with tf1.Session() as session:
        loss = answer(session, initialise, descend, cost, feed, steps)
        assert loss is not None, "Return what `session.run` gives for `cost`."
        assert isinstance(loss, np.floating | float), "Return one number: fetch `cost` by itself."
        return {
            "the loss you returned": float(loss),
            "the true loss": float(session.run(cost, feed)),
        }


@repair(
    given=lambda rng: {
        "pixels": as_numpy(rng.uniform(0.2, 1, (4, 3)).round(1)),
        "labels": as_numpy(rng.permutation([0, 1, 1, 1])),
        "steps": int(rng.integers(3, 7)),
    },
    observe=in_a_session,
    in_graph=True,
    title="The network that never learns",
    prompt="The nodes are like those above, and the loss comes back the same however many steps "
    "are taken. There are **two** faults.",
    hints=[
        "Which node changes the weights? Is it ever run?",
        "What does `initialise` do to weights that have already been trained?",
    ],
    why="Only `descend` changes the weights, and `initialise` puts them back to their start.",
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


@never_learns.mistake("It takes a step now, but the next turn of the loop initialises it away.")
def _(session, initialise, descend, cost, feed, steps):
    for _ in range(steps):
        session.run(initialise)
        session.run(descend, feed)
    return session.run(cost, feed)


@never_learns.mistake(
    "The weights have not moved. `descend` is not an ancestor of `cost`, so it must be fetched."
)
def _(session, initialise, descend, cost, feed, steps):
    session.run(initialise)
    for _ in range(steps):
        session.run(cost, feed)
    return session.run(cost, feed)


@never_learns.mistake("`initialise` is still needed, but only once, before the loop.")
def _(session, initialise, descend, cost, feed, steps):
    for _ in range(steps):
        session.run(descend, feed)
    return session.run(cost, feed)


def layers_of(answer, measurements, classes):
    model = answer(measurements, classes)
    if model is ...:
        return model
    assert isinstance(model, tf.keras.Model), "Return the `tf.keras.Sequential` itself."
    model(tf.zeros([1, measurements]))
    kinds = [getattr(layer, "activation", type(layer)).__name__.lower() for layer in model.layers]
    return {
        "shapes of the variables": str([tuple(w.shape) for w in model.trainable_variables]),
        "activations": ", ".join(kind for kind in kinds if kind != "linear") or "none",
    }


@exercise(
    given=lambda rng: {"measurements": int(rng.integers(5, 8)), "classes": int(rng.integers(2, 5))},
    observe=layers_of,
    trials=2,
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


@keras_layers.mistake("`Dense` has no activation unless you ask, so these three act as one layer.")
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(units) for units in (16, 8, classes)])


@keras_layers.mistake("A relu on the last layer turns every negative logit into 0. Leave it off.")
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(n, "relu") for n in (16, 8, classes)])


@keras_layers.mistake("A softmax at the end gives probabilities. The task asks for logits.")
def _(measurements, classes):
    hidden = [tf.keras.layers.Dense(units, "relu") for units in (16, 8)]
    return tf.keras.Sequential([*hidden, tf.keras.layers.Dense(classes, "softmax")])


@keras_layers.mistake("Those are the hidden layers. A third `Dense` must turn them into logits.")
def _(measurements, classes):
    return tf.keras.Sequential([tf.keras.layers.Dense(units, "relu") for units in (16, 8)])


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


def on_unseen_digits(answer):
    from tutorlib import datasets

    images, digits = datasets.digits()
    renumbered = 9 - digits  # or the lesson's own trained model would pass
    training, (pixels, labels) = datasets.split(images.reshape(-1, 64) / 16, renumbered)
    tf.keras.utils.set_random_seed(0)  # so that the same answer always gets the same score
    reader = answer(*training)
    if reader is ...:
        return reader
    assert callable(reader), "What came back cannot be called on pixels."
    logits = np.asarray(reader(pixels))
    assert logits.shape == (len(labels), 10), "The reader should give 10 scores for each picture."
    accuracy = float(np.mean(logits.argmax(axis=1) == labels))
    as_before = np.mean(logits.argmax(axis=1) == 9 - labels)
    assert as_before < 0.5, "This reader learned the lesson's labels, not the ones it was given."
    assert accuracy > 0.3, "The reader does little better than guessing."
    return {"accuracy on the test set": round(accuracy, 4)}


@exercise(
    observe=on_unseen_digits,
    bounds={"accuracy on the test set": (0.95, None)},
    trials=1,
    points=3,
    title="Your own digit reader",
    prompt="Build a new network, train it in whichever of the three ways you like, and return it: "
    "a Keras model, or a function from rows of pixels to logits. It is given the training set, as "
    "NumPy arrays, and must get **at least 95%** of the test set right. The check numbers the ten "
    "classes differently, so learn from the two arguments and nothing else.\n\n"
    "Make it your own. How few hidden units will do? Does `tf.keras.optimizers.Adam(0.005)`, which "
    "adapts the step for each weight, need fewer epochs than `SGD`?",
    hints=[
        "With Keras there are four moves: `Sequential`, `compile`, `fit`, and `return model`.",
        "Stuck just short? `fit` runs only one epoch unless you ask for more. Check "
        "`from_logits=True`, then try more epochs or more hidden units.",
    ],
    why="It reads digits that it was never shown. (Choosing settings by the test score flatters "
    "that score a little, so serious work tunes on a third set, the **validation set**.)",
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
    "Is it trained at all? If so, check that the loss has `from_logits=True`, and that the "
    "learning rate is neither tiny nor huge."
)
def _(pixels, labels):
    return tf.keras.Sequential([tf.keras.layers.Dense(32, "relu"), tf.keras.layers.Dense(10)])


@digit_reader.mistake(
    "Return the model itself, or a function. `fit` returns only a record of the losses."
)
def _(pixels, labels):
    reader = tf.keras.Sequential([tf.keras.layers.Dense(10, "softmax")])
    reader.compile(optimizer="sgd", loss="sparse_categorical_crossentropy")
    return reader.fit(pixels, labels, verbose=0)


@digit_reader.mistake(
    "Build a new network inside the function, and train it on the arguments `pixels` and `labels`."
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


steps_taken.mistake("The 20 flowers left over make a batch too.", answer=8)
steps_taken.mistake("That is one epoch, and there are four.", answer=3)
steps_taken.mistake("A step uses a whole batch, not one flower.", answer=480)
steps_taken.mistake("An epoch is a pass through all the flowers, in several steps.", answer=4)
steps_taken.mistake("There is no part of a step: the short batch takes a whole one.", answer=9.6)


def marked_papers(rng):
    labels = np.array([0, 0, 0, 0, 1, 1, 2, 2])
    guesses = np.array([0, 0, 0, 1, 1, 2, 2, rng.choice([0, 2])])
    names, order = rng.permutation(3), rng.permutation(8)
    logits = rng.integers(-2, 2, (8, 3)) + 5.0 * np.eye(3)[names[guesses]]
    return {"logits": logits[order], "labels": names[labels][order]}


@exercise(
    given=marked_papers,
    trials=6,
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


restless_reader = choice(
    "A friend adds `hidden = tf.nn.dropout(hidden, rate=0.5)` to `network`, and trains it. "
    "Afterwards, the test accuracy is different every time she measures it. What should she do?",
    right(
        "Apply dropout in training only.",
        "Dropout draws a new mask in every call. At the test, every unit should take part.",
    ),
    wrong(
        "Stop shuffling the test set.",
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
    title="A restless score",
    hints=[
        "The weights are not changing. What else in `network` could differ between two calls?",
        "Dropout is there to make practice harder. Is a test practice?",
    ],
)


def one_epoch(answer, pixels, labels, limit):
    w, b = tf.Variable(tf.zeros([3, 2])), tf.Variable(tf.zeros([2]))
    if answer(w, b, pixels, labels, limit) is ...:
        return ...
    return {"w afterwards": w, "b afterwards": b}


@exercise(
    given=lambda rng: {
        "pixels": rng.uniform(1, 3, (5, 3)).round(1),
        "labels": rng.permutation([0, 0, 1, 1, 1]),
        "limit": float(rng.choice([0.2, 0.3])),
    },
    observe=one_epoch,
    trials=3,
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
    "The steps were not clipped. `tf.clip_by_global_norm` returns new gradients: use those."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        slopes = tape.gradient(loss, [w, b])
        w.assign_sub(0.1 * slopes[0])
        b.assign_sub(0.1 * slopes[1])


@careful_epoch.mistake("That is one step on all five examples. Take a step for each batch of 2.")
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(entropy(labels, pixels @ w + b))
    clipped, _ = tf.clip_by_global_norm(tape.gradient(loss, [w, b]), limit)
    w.assign_sub(0.1 * clipped[0])
    b.assign_sub(0.1 * clipped[1])


@careful_epoch.mistake(
    "Clipping returns a pair, the list and the norm. Unpack it: `clipped, norm = ...`."
)
def _(w, b, pixels, labels, limit):
    entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
    for rows, answers in tf.data.Dataset.from_tensor_slices((pixels, labels)).batch(2):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(entropy(answers, rows @ w + b))
        clipped = tf.clip_by_global_norm(tape.gradient(loss, [w, b]), limit)
        w.assign_sub(0.1 * clipped[0])
        b.assign_sub(0.1 * clipped[1])
