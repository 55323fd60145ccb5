"""Seeded models of every kind, which the same code makes on tutorlib and on the real Keras."""

import random
from functools import cache

import numpy as np

ACTIVATIONS = (
    "linear", "relu", "leaky_relu", "relu6", "elu", "selu", "gelu", "silu", "sigmoid",
    "hard_sigmoid", "softmax", "log_softmax", "tanh", "softplus", "softsign",
)  # fmt: skip
INITIALIZERS = (
    "GlorotNormal", "GlorotUniform", "HeNormal", "HeUniform", "LecunNormal", "LecunUniform",
    "Orthogonal", "RandomNormal", "RandomUniform", "TruncatedNormal", "VarianceScaling",
)  # fmt: skip
LOSSES = (
    "MeanSquaredError", "MeanAbsoluteError", "MeanSquaredLogarithmicError", "LogCosh", "Hinge",
    "Poisson", "SquaredHinge", "KLDivergence", "Huber", "CosineSimilarity", "BinaryCrossentropy",
)  # fmt: skip
METRICS = (
    "AUC", "Precision", "Recall", "TruePositives", "FalseNegatives", "BinaryAccuracy",
    "CategoricalAccuracy", "MeanAbsoluteError", "RootMeanSquaredError", "BinaryCrossentropy",
    "TopKCategoricalAccuracy",
)  # fmt: skip
WIDTH, DROPOUT_SEED = 4, 3


def halve(x, by=2.0):
    return x / by


def cubed_gap(y_true, y_pred):
    return (abs(y_true - y_pred) ** 3)[:, 0]


@cache
def own_objects(keras):
    """A learner's classes and functions, as `custom_objects` takes them."""
    layers = keras.layers

    class Gate(layers.Layer):
        def __init__(self, offset, **kwargs):
            super().__init__(**kwargs)
            self.shift, self._inner = offset, layers.Dense(WIDTH, "sigmoid")

        @property
        def inner(self):
            return self._inner

        def build(self, shape):
            self.fixed = self.add_weight(shape=(WIDTH,), initializer="uniform", trainable=False)
            self.factor = self.add_weight(shape=(WIDTH,), initializer="he_normal")
            self._inner.build(shape)

        def call(self, x):
            return self.inner(x) * self.factor + self.fixed + self.shift

    class Net(keras.Model):
        def __init__(self, depth, **kwargs):
            super().__init__(**kwargs)
            self.depth, self.top = depth, layers.Dense(3, "sigmoid")
            self.blocks, self.turns = [], []
            self.named = {"b": layers.Dense(WIDTH), "a": [layers.Dense(WIDTH), Gate(0.5)]}
            self.steps = []
            for _ in range(depth):
                for holder in (self.turns, self.steps, self.blocks):
                    holder.append(layers.Dense(WIDTH, "tanh"))
            self._stem = keras.Sequential([layers.Dense(WIDTH), layers.BatchNormalization()])

        def call(self, x, training=None):
            x = self.named["b"](self._stem(x, training=training))
            for layer in (*self.blocks, *self.named["a"], *self.steps, *self.turns):
                x = layer(x)
            return self.top(x)

        def get_config(self):
            return {"depth": self.depth}

    class Wired(keras.Model):
        """As one makes to write a `train_step`."""

    return {x.__name__: x for x in (Gate, Net, Wired, halve, cubed_gap)}


class Maker:
    def __init__(self, tf, seed):
        tf.keras.backend.clear_session()
        tf.keras.utils.set_random_seed(seed)
        self.tf, self.keras, self.layers = tf, tf.keras, tf.keras.layers
        self.own, self.random = own_objects(tf.keras), random.Random(seed)
        self.numbers = np.random.default_rng(seed)

    def pick(self, *choices):
        return self.random.choice(choices)

    def one_of(self, *makers):
        return self.pick(*makers)()

    def kernel_options(self):
        keras, pick = self.keras, self.pick
        penalties, limits = keras.regularizers, keras.constraints
        return {
            "activation": pick(*ACTIVATIONS, None, halve, self.tf.nn.relu),
            "use_bias": pick(True, True, False),
            "kernel_initializer": getattr(keras.initializers, pick(*INITIALIZERS))(),
            "bias_initializer": pick("ones", keras.initializers.Constant(0.25)),
            "kernel_regularizer": pick(None, "l2", penalties.L1(0.02), penalties.L1L2(0.01, 0.03)),
            "activity_regularizer": pick(None, None, "l1"),
            "kernel_constraint": pick(None, limits.MaxNorm(0.7), limits.UnitNorm(), "non_neg"),
            "trainable": pick(True, True, True, False),
        }

    def flat_layer(self):
        """One that takes and gives WIDTH features."""
        layers, pick = self.layers, self.pick
        return self.one_of(
            *[lambda: layers.Dense(WIDTH, **self.kernel_options())] * 5,
            lambda: layers.BatchNormalization(momentum=0.5, epsilon=0.1, center=pick(True, False)),
            lambda: layers.LayerNormalization(scale=pick(True, False), beta_regularizer="l2"),
            lambda: layers.Normalization(mean=[1.0, 0, 2, 0], variance=np.arange(1.0, 5)),
            lambda: layers.Dropout(0.25, seed=DROPOUT_SEED),
            lambda: layers.Activation(pick(*ACTIVATIONS, "exponential", halve)),
            lambda: layers.ReLU(pick(None, 0.5), 0.1),
            lambda: layers.LeakyReLU(0.4),
            lambda: layers.ELU(0.5),
            layers.Softmax,
            layers.Identity,
            lambda: layers.Rescaling(0.5, pick(1.0, [1.0, 0.0, 2.0, 0.0])),
            lambda: layers.Lambda(halve, pick(None, (WIDTH,)), arguments={"by": 3.0}),
            lambda: self.own["Gate"](0.25),
        )

    def stem(self):
        """An input, and the layers that turn it into WIDTH features."""
        layers, pick = self.layers, self.pick
        kind, padding = pick("image", "sequence", "words", "table"), pick("same", "valid")
        if kind == "image":
            x = self.numbers.normal(size=(8, 6, 5, 2))
            stack = [
                self.one_of(
                    lambda: layers.ZeroPadding2D(((1, 0), (0, 2))),
                    lambda: layers.UpSampling2D((1, 2)),
                    lambda: layers.Permute((2, 1, 3)),
                ),
                pick(layers.Conv2D, layers.Conv2DTranspose)(
                    2, pick(2, (3, 2)), pick(1, 2), padding, **self.kernel_options()
                ),
                pick(layers.MaxPooling2D, layers.AveragePooling2D)(2, pick(1, 2), padding),
                pick(layers.Flatten, layers.GlobalAveragePooling2D, layers.GlobalMaxPooling2D)(),
            ]
        elif kind == "table":
            x, stack = self.numbers.normal(3, 2, size=(8, 3)), [layers.Normalization()]
            stack[0].adapt(x)
        else:
            x = self.numbers.permutation(48).reshape(8, 6)
            stack = [
                layers.Embedding(48, 2) if kind == "words" else layers.Reshape((-1, 1)),
                layers.Conv1D(2, 2, padding=padding, dilation_rate=pick(1, 2)),
                pick(layers.MaxPooling1D, layers.AveragePooling1D)(2, padding=padding),
                pick(layers.Flatten, layers.GlobalAveragePooling1D, layers.GlobalMaxPooling1D)(),
            ]
        x = x / 24 if kind == "sequence" else x
        x = x.astype("int32" if kind == "words" else "float32")
        return x, [*stack, layers.Dense(WIDTH, "tanh")]

    def sequential(self):
        x, stack = self.stem()
        stack += [self.pick(self.flat_layer, self.flat_layer, self.nested)() for _ in range(3)]
        start = [self.keras.Input(x.shape[1:], dtype=x.dtype.name)] * self.pick(0, 1)
        return self.keras.Sequential([*start, *stack, self.layers.Dense(3, "sigmoid")]), x

    def nested(self, *shared):
        stack = [self.flat_layer(), *shared, self.flat_layer()]
        if self.pick(True, False):
            model = self.keras.Sequential(stack)
        else:
            x = inputs = self.keras.Input((WIDTH,))
            for layer in stack:
                x = layer(x)
            model = self.keras.Model(inputs, x)
        if self.pick(True, False, False, False):
            model.trainable = False
        return model

    def step(self, tensors, used):
        """One more tensor of WIDTH features, from those that there are."""
        layers, pick, activations = self.layers, self.pick, self.keras.activations
        a, b = tensors[-1], pick(*tensors)

        def new(layer):
            used.append(layer)
            return layer(b)

        merges = ["Add", "Subtract", "Multiply", "Average", "Maximum"]
        return self.one_of(
            *[lambda: new(self.flat_layer())] * 3,
            *[lambda: pick(*used)(a)] * 2,
            lambda: new(self.nested()),
            lambda: new(self.nested(used[0])),
            lambda: getattr(layers, pick(*merges))()([a, b]),
            lambda: layers.Concatenate()([a, b])[pick(slice(None), ...), 2 : 2 + WIDTH],
            lambda: self.one_of(lambda: a + b, lambda: 1 - a * b, lambda: -a / 2, lambda: abs(a)),
            lambda: self.one_of(lambda: a**2, lambda: a @ np.tri(WIDTH, dtype="float32")),
            lambda: getattr(activations, pick(*ACTIVATIONS, "exponential"))(a),
            lambda: self.one_of(lambda: activations.relu(a, 0.1), lambda: activations.elu(a, 0.3)),
        )

    def functional(self):
        data, inputs, tensors = [], [], []
        for name in ["zebra", "apple"][: self.pick(1, 2)]:
            x, stack = self.stem()
            tensor = self.keras.Input(x.shape[1:], dtype=x.dtype.name, name=name)
            data.append(x)
            inputs.append(tensor)
            for layer in stack:
                tensor = layer(tensor)
            tensors.append(tensor)
        used = [self.layers.Dense(WIDTH, "tanh")]
        tensors.append(used[0](tensors[0]))
        for _ in range(6):
            tensors.append(self.step(tensors, used))
        joined = self.layers.Activation("tanh")(self.layers.concatenate(tensors))
        outputs = {
            name: self.layers.Dense(3, "sigmoid", name=name)(x)
            for name, x in [("size", joined), ("colour", tensors[2])][: self.pick(1, 2)]
        }
        if self.pick(True, False):
            data, inputs = (dict(zip(["zebra", "apple"], x, strict=False)) for x in (data, inputs))
        elif len(inputs) == 1:
            data, inputs = data[0], inputs[0]
        cls = self.pick(self.keras.Model, self.keras.Model, self.own["Wired"])
        return cls(inputs, self.pick(outputs, list(outputs.values()))), data

    def subclassed(self):
        return self.own["Net"](self.pick(1, 2)), self.numbers.normal(size=(8, 3)).astype("float32")

    def optimizer(self):
        optimizers, pick = self.keras.optimizers, self.pick
        rate = self.one_of(
            *[lambda: 0.01] * 3,
            lambda: optimizers.schedules.ExponentialDecay(0.02, 2, 0.5, True),
            lambda: optimizers.schedules.InverseTimeDecay(0.02, 2, 0.5),
            lambda: optimizers.schedules.PiecewiseConstantDecay([1], [0.02, 0.01]),
            lambda: optimizers.schedules.PolynomialDecay(0.02, 5),
            lambda: optimizers.schedules.CosineDecay(0.02, 9, warmup_target=0.03, warmup_steps=1),
        )
        # With a tiny epsilon, a gradient that is only rounding error would take a full step.
        options, sure = pick({}, {"clipnorm": 0.1}, {"clipvalue": 0.05}), {"epsilon": 1e-3}
        return self.one_of(
            lambda: optimizers.SGD(rate, pick(0.0, 0.8), pick(True, False), **options),
            lambda: optimizers.Adam(rate, 0.8, amsgrad=pick(True, False), **options, **sure),
            lambda: optimizers.AdamW(rate, 0.1, 0.7, **options, **sure),
            lambda: optimizers.RMSprop(rate, 0.8, pick(0.0, 0.5), 1e-3, pick(True, False)),
            lambda: optimizers.Adagrad(rate, 0.2, weight_decay=0.1),
            lambda: getattr(optimizers, pick("Adadelta", "Adamax", "Nadam"))(rate, **sure),
        )

    def loss(self):
        named = getattr(self.keras.losses, self.pick(*LOSSES))(reduction=self.pick("sum", "mean"))
        return self.pick(named, named, "mse", self.keras.losses.huber, cubed_gap)

    def metrics(self):
        made = getattr(self.keras.metrics, self.pick(*METRICS))()
        return [made, self.pick("mape", self.keras.metrics.hinge)]


def trained(tf, seed):
    """A model that has taken two steps, and its inputs and right answers."""
    make = Maker(tf, seed)
    kinds = (make.sequential, make.functional, make.functional, make.subclassed)
    model, x = kinds[seed % len(kinds)]()
    outputs = model(x)

    def for_each_output(function):
        if isinstance(outputs, dict):
            return {name: function() for name in sorted(outputs)}
        return [function() for _ in outputs] if isinstance(outputs, list) else function()

    y = for_each_output(lambda: make.numbers.integers(2, size=(8, 3)).astype("float32"))
    model.compile(
        make.optimizer(),
        for_each_output(make.loss),
        loss_weights=for_each_output(lambda: make.pick(1.0, 0.5)),
        metrics=for_each_output(make.metrics),
        run_eagerly=True,
    )
    for _ in range(2):
        model.train_on_batch(x, y)
    return model, x, y


def restart_dropout(model):
    """No file holds the state of a random generator, so a loaded model starts from the seed."""
    for variable in model.variables:
        if variable.name == "seed_generator_state":
            variable.assign([DROPOUT_SEED, 0])


def behaviour(tf, model, x, y):
    """What a model predicts, and then what two more steps report and leave it predicting."""
    before = tf.nest.flatten(model.predict_on_batch(x))
    for _ in range(2):
        model.reset_metrics()
        logs = model.train_on_batch(x, y, return_dict=True)
    after = tf.nest.flatten(model.predict_on_batch(x))
    logs = {name: float(value) for name, value in logs.items()}
    return {"before": np.array(before).tolist(), "logs": logs, "after": np.array(after).tolist()}


def assert_alike(found, expected):
    np.testing.assert_allclose(found["before"], expected["before"], atol=2e-5)
    assert sorted(found["logs"]) == sorted(expected["logs"])
    for name, value in expected["logs"].items():
        np.testing.assert_allclose(found["logs"][name], value, rtol=1e-3, atol=1e-4, err_msg=name)
    np.testing.assert_allclose(found["after"], expected["after"], atol=1e-4)
