"""Write random programs that call `fit`, `evaluate` and `predict`, and note all that they show.

A program is text, so that one that fails can be pasted after `PRELUDE` and run.
"""

import random
import warnings
from dataclasses import dataclass

import numpy as np

PRELUDE = """
keras, layers, callbacks = tf.keras, tf.keras.layers, tf.keras.callbacks
metrics, optimizers = keras.metrics, keras.optimizers
keras.backend.clear_session()
keras.utils.set_random_seed(1)
rng = np.random.default_rng(1)
X, NUMBERS, WEIGHTS = rng.normal(size=(13, 3)), rng.normal(size=13), rng.uniform(size=13)
CLASSES = rng.integers(3, size=13)
YES, ONE_HOT = CLASSES % 2, np.eye(3)[CLASSES]

def rows(data, start, stop):
    return tf.nest.map_structure(lambda x: x[start:stop], data)

def generator(data, size, passes):
    for _ in range(passes):
        yield from (rows(data, at, at + size) for at in range(0, 13, size))

class Shelf(keras.utils.PyDataset):
    def __init__(self, data, size):
        super().__init__()
        self.batches = list(generator(data, size, 1))
    def __len__(self):
        return len(self.batches)
    def __getitem__(self, index):
        return self.batches[index]
    def on_epoch_begin(self):
        note("the shelf begins")
    def on_epoch_end(self):
        note("the shelf ends")

class Spy(callbacks.Callback):
    def set_params(self, params):
        note(dict(params))

for moment in dir(callbacks.Callback):
    if moment.startswith(("on_train", "on_test", "on_predict", "on_epoch")):
        def tell(self, *args, moment=moment, **kwargs):
            *numbers, logs = *args, *kwargs.values()
            note((moment, numbers, dict(logs)))
        setattr(Spy, moment, tell)

class Halt(callbacks.Callback):
    def on_train_batch_end(self, batch, logs=None):
        self.model.stop_training = batch >= 2
    def on_test_batch_end(self, batch, logs=None):
        self.model.stop_evaluating = batch >= 1
    def on_predict_batch_end(self, batch, logs=None):
        self.model.stop_predicting = batch >= 1

class Subclassed(keras.Model):
    def __init__(self, body, heads):
        super().__init__()
        self.body, self.heads = body, tf.nest.flatten(heads)
        self.arranged = lambda outputs: tf.nest.pack_sequence_as(heads, outputs)
    def call(self, x):
        for layer in self.body:
            x = layer(x)
        return self.arranged([head(x) for head in self.heads])

class OwnStep(Subclassed):
    def call(self, x, training=False):
        return super().call(x)
    def train_step(self, data):
        return {**super().train_step(data), "rows": tf.shape(data[0])[0], "parts": len(data)}

def functional(body, heads):
    x = start = keras.Input((3,))
    for layer in body:
        x = layer(x)
    return keras.Model(start, tf.nest.map_structure(lambda head: head(x), heads))

def stack(body, head):
    return keras.Sequential([keras.Input((3,)), *body, head])

def unbuilt_stack(body, head):
    return keras.Sequential([*body, head])

def worst(y_true, y_pred):
    return tf.reduce_max(y_pred, -1)
"""


@dataclass
class Task:
    head: str
    answers: str
    losses: list
    metrics: list
    has_classes: bool = True


TASKS = [
    Task(
        "layers.Dense(1, name={!r})",
        "NUMBERS",
        ["'mse'", "'mae'", "keras.losses.Huber()", "keras.losses.LogCosh(reduction='sum')"],
        ["'mae'", "'mse'", "metrics.RootMeanSquaredError()", "worst", "'cosine_similarity'"],
        has_classes=False,
    ),
    Task(
        "layers.Dense(1, 'sigmoid', name={!r})",
        "YES",
        ["'binary_crossentropy'", "'crossentropy'", "keras.losses.BinaryCrossentropy(False, 0.1)"],
        ["'accuracy'", "'AUC'", "metrics.Recall()", "metrics.Precision([0.4, 0.6])"],
    ),
    Task(
        "layers.Dense(3, 'softmax', name={!r})",
        "CLASSES",
        ["'sparse_categorical_crossentropy'", "'ce'"],
        ["'accuracy'", "'acc'", "metrics.SparseTopKCategoricalAccuracy(2)", "worst"],
    ),
    Task(
        "layers.Dense(3, 'softmax', name={!r})",
        "ONE_HOT",
        ["'categorical_crossentropy'", "'kld'", "'mse'"],
        ["'accuracy'", "metrics.AUC()", "metrics.Precision(class_id=1)", "'mae'"],
    ),
]
BODIES = [
    "layers.Dropout(0.3)",
    "layers.BatchNormalization()",
    "layers.Dense(3, 'tanh', kernel_regularizer='l2')",
    "layers.Dense(3, 'tanh', activity_regularizer='l2')",
]
OPTIMIZERS = ["'sgd'", "'rmsprop'", "optimizers.SGD(0.1, 0.5)", "optimizers.Adagrad(0.1)"]
MONITORS = [*["'loss'", "'val_loss'"] * 4, "'accuracy'", "'val_mae'", "'a_loss'"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.tasks = [self.pick(TASKS) for _ in range(self.pick([1, 1, 2]))]
        self.by_name = len(self.tasks) > 1 and self.chance(0.4)

    def chance(self, share):
        return self.random.random() < share

    def some(self, choices, most=2):
        return f"[{', '.join(self.random.sample(choices, self.random.randint(0, most)))}]"

    def options(self, share, **choices):
        """Each option is given with this chance, and takes one of its choices."""
        given = [f"{name}={self.pick(x)}" for name, x in choices.items() if self.chance(share)]
        return "".join(f", {option}" for option in given)

    def for_outputs(self, parts):
        if self.by_name:
            return f"dict(a={parts[0]}, b={parts[1]})"
        return parts[0] if len(parts) == 1 else f"({parts[0]}, {parts[1]})"

    def model(self):
        makers = ["functional", "functional", "Subclassed", "OwnStep"]
        makers += ["stack", "stack", "unbuilt_stack"] * (len(self.tasks) == 1)
        heads = [task.head.format(name) for task, name in zip(self.tasks, "ab", strict=False)]
        return (
            f"body = [layers.Dense(4, 'tanh'), *{self.some(BODIES)}]\n"
            f"model = {self.pick(makers)}(body, {self.for_outputs(heads)})"
        )

    def compile(self):
        def measures():
            return [self.for_outputs([self.some(task.metrics) for task in self.tasks])]

        loss = self.for_outputs([self.pick(task.losses) for task in self.tasks])
        options = self.options(0.7, metrics=measures())
        options += self.options(0.3, weighted_metrics=measures())
        options += self.options(
            0.15,
            loss_weights=[self.for_outputs(["0.5", "2.0"][: len(self.tasks)])],
            run_eagerly=[True],
            # With more, Keras averages each output's loss in another way: see docs/differences.md.
            steps_per_execution=[2, 3] if len(self.tasks) == 1 else [1, 1],
        )
        return f"model.compile({self.pick(OPTIMIZERS)}, {loss}{options})"

    def parts(self, weighted):
        answers = self.for_outputs([task.answers for task in self.tasks])
        return ["X", answers, "WEIGHTS"][: 2 + weighted]

    def stream(self, parts, steps):
        """A source of batches. Only one that is asked for some `steps` may be endless."""
        data, size = f"({', '.join(parts)},)", self.pick([3, 4, 5, 13])
        dataset = f"tf.data.Dataset.from_tensor_slices({data})"
        dataset += self.pick(["", "", ".shuffle(13, seed=2)", ".filter(lambda *row: True)"])
        dataset += f".batch({size}{self.options(0.2, drop_remainder=[True])})"
        endless = steps and self.chance(0.5)
        return self.pick([
            dataset + ".repeat()" * endless,
            dataset + ".repeat()" * endless,
            f"generator({data}, {size}, {1000 if endless else 1})",
            f"Shelf({data}, {size})",
        ])  # fmt: skip

    def data(self, parts, steps_name):
        steps = self.options(0.4, **{steps_name: [1, 2, 3, 4, 6]})
        if self.chance(0.5):
            return self.stream(parts, bool(steps)) + steps
        arrays = ", ".join(parts).replace("WEIGHTS", "sample_weight=WEIGHTS")
        return arrays + self.options(0.8, batch_size=[3, 4, 5, 13, 20]) + steps

    def validation(self, arrays):
        parts, steps = self.parts(self.chance(0.3)), self.options(0.5, validation_steps=[1, 2, 5])
        if arrays and self.chance(0.4):
            data = f"validation_split={self.pick([0.2, 0.5])}"
        elif self.chance(0.5):
            data = f"validation_data=rows(({', '.join(parts)}), 2, 11)"
        else:
            data = f"validation_data={self.stream(parts, bool(steps))}"
        if "generator" in data:  # past two batches, it depends on how far Keras has read ahead
            steps = steps.replace("5", "2")
        options = self.options(0.3, validation_batch_size=[2, 4], validation_freq=[2, [1, 3]])
        return f", {data}{steps}{options}"

    def callbacks(self, fitting):
        choices = ["Spy()", "Spy()", "Halt()"]
        if fitting:
            watch = f"{self.pick(MONITORS)}, min_delta={self.pick([0, 0.01, 9])}"
            watch += f", patience={self.pick([0, 1, 2])}"
            watch += self.options(0.4, mode=["'min'", "'max'"])
            stop = self.options(0.4, restore_best_weights=[1], baseline=[1], start_from_epoch=[1])
            slow = self.options(0.4, cooldown=[1], min_lr=[0.005])
            choices += [
                f"callbacks.EarlyStopping({watch}{stop})",
                f"callbacks.ReduceLROnPlateau({watch}{slow})",
                "callbacks.LearningRateScheduler(lambda epoch, rate: rate / 2)",
            ]
        return self.some(choices)

    def class_weight(self, share):
        if len(self.tasks) > 1:
            return ""  # both refuse them, though Keras sometimes by accident
        share = share if self.tasks[0].has_classes else 0.02
        return self.options(share, class_weight=[{0: 2.0, 1: 0.5}, {1: 3}])

    def fit(self):
        weighted = self.chance(0.25)
        data = self.data(self.parts(weighted), "steps_per_epoch")
        rare = weighted or data.startswith("generator")  # Keras refuses class weights for these
        options = f", epochs={self.pick([1, 2, 3, 4])}" + self.class_weight(0.02 if rare else 0.3)
        options += self.options(0.25, shuffle=[False, False, "'batch'"], initial_epoch=[1, 2])
        options += self.validation(data.startswith("X")) if self.chance(0.6) else ""
        # Sometimes the last fit's callbacks serve again.
        chosen = f"watchers = {self.callbacks(fitting=True)}\n" if self.chance(0.7) else ""
        return (
            f"{chosen}history = model.fit({data}{options}, callbacks=watchers, verbose=0)\n"
            "note((history.history, history.epoch, history.params, model.get_weights()))"
        )

    def evaluate(self):
        data = self.data(self.parts(self.chance(0.3)), "steps")
        options = self.options(0.5, return_dict=[True], callbacks=[self.callbacks(fitting=False)])
        return f"note(model.evaluate({data}{options}, verbose=0))"

    def predict(self):
        options = self.options(0.4, callbacks=[self.callbacks(fitting=False)])
        return f"note(model.predict({self.data(['X'], 'steps')}{options}, verbose=0))"

    def on_batch(self):
        data = f"*rows(({', '.join(self.parts(self.chance(0.3)))}), 0, {self.pick([4, 7])})"
        data += self.options(0.5, return_dict=[True])
        return self.pick([
            f"note(model.train_on_batch({data}{self.class_weight(0.2)}))",
            f"note(model.test_on_batch({data}))",
            "note(model.predict_on_batch(X))",
        ])  # fmt: skip

    def freeze(self):
        change = f"{self.pick(['body[0]', 'body[-1]', 'model'])}.trainable ^= True"
        return "\n".join([change, *[self.compile()] * self.chance(0.5), self.fit()])

    def recompile(self):
        return f"{self.compile()}\n{self.pick([self.fit, self.evaluate])()}"


def program(seed):
    write = Writer(seed)
    later = [
        write.fit,
        write.evaluate,
        write.predict,
        write.on_batch,
        write.freeze,
        write.recompile,
    ]
    steps = [write.model, write.compile, write.fit, write.pick(later), write.pick(later)]
    return "\n".join(["watchers = []", *(step() for step in steps)])


def observe(tf, source):
    """All that a program notes, how often it runs out of data, and the class of its error."""
    notes = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            exec(PRELUDE + source, {"tf": tf, "np": np, "note": lambda x: notes.append(plain(x))})
        except Exception as error:
            notes.append(type(error).__name__)
    return [*notes, ("ran out", sum("ran out of data" in str(x.message) for x in caught))]


def plain(x):
    """Nested lists of text and numbers, which keep each value's class and a dictionary's order."""
    if isinstance(x, dict):
        return ["dict", *([key, plain(value)] for key, value in x.items())]
    if isinstance(x, list | tuple):
        return ["tuple" if isinstance(x, tuple) else "list", *map(plain, x)]
    if hasattr(x, "dtype"):
        return [type(x).__name__, x.dtype.name, np.asarray(x).tolist()]
    return x


def same(ours, theirs):
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return bool(np.isclose(ours, theirs, rtol=1e-3, atol=2e-4, equal_nan=True))
    return type(ours) is type(theirs) and ours == theirs


def first_difference(ours, theirs):
    """The first pair of notes that differ, or None. Both lists end with a note of one kind."""
    return next((pair for pair in zip(ours, theirs, strict=False) if not same(*pair)), None)
