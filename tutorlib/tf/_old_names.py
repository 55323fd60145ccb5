"""What to write today for the old names that tutorials use most."""

from tutorlib.language import phrase

_SESSIONS = phrase(
    "TensorFlow 2 needs no session: ops run at once, and tensor.numpy() gives the value."
)
_FEEDS = phrase("In TensorFlow 2, write a function: its arguments take the place of feeds.")
_INITIALISING = phrase(
    "In TensorFlow 2 a variable has its value as soon as it is made: leave this out."
)
_LISTING = phrase("In TensorFlow 2, ask the model: model.trainable_variables.")
_SHARING = "Today, make a tf.Variable, and share it by keeping it in a tf.Module or a Keras layer."
_MNIST = "For the handwritten digits, use tf.keras.datasets.mnist.load_data()."

# Names that live on in tf.compat.v1, where today's way is more than a new name.
TODAYS_WAY = {
    "Session": _SESSIONS,
    "InteractiveSession": _SESSIONS,
    "placeholder": _FEEDS,
    "global_variables_initializer": _INITIALISING,
    "initialize_all_variables": _INITIALISING,
    "local_variables_initializer": _INITIALISING,
    "global_variables": _LISTING,
    "trainable_variables": _LISTING,
    "get_variable": _SHARING,
    "variable_scope": _SHARING,
    "reset_default_graph": phrase("TensorFlow 2 builds no default graph: leave this out."),
    "enable_eager_execution": "Eager execution is already on in TensorFlow 2: leave this out.",
    "train.Saver": phrase("Today, save variables with tf.train.Checkpoint."),
    "summary.FileWriter": phrase("Today, write summaries with tf.summary.create_file_writer."),
    "summary.merge_all": "Today, tf.summary.scalar writes at once, and there is nothing to merge.",
}

# Names that live on in tf.compat.v1, with today's spelling. Those that are still the very same
# function, such as tf.log, are listed in tensorflow_names.json instead.
RESPELT = {
    "assign": "variable.assign(value)",
    "assign_add": "variable.assign_add(value)",
    "assign_sub": "variable.assign_sub(value)",
    "arg_max": "tf.argmax",
    "arg_min": "tf.argmin",
    "div": "tf.divide, or x // y for integers",
    "to_double": "tf.cast(x, tf.float64)",
    "to_float": "tf.cast(x, tf.float32)",
    "to_int32": "tf.cast(x, tf.int32)",
    "to_int64": "tf.cast(x, tf.int64)",
    "set_random_seed": "tf.random.set_seed",
    "random.set_random_seed": "tf.random.set_seed",
    "multinomial": "tf.random.categorical",
    "sparse_to_dense": "tf.sparse.to_dense(tf.SparseTensor(indices, values, dense_shape))",
    "Print": "tf.print",
    "layers": "tf.keras.layers",
    "truncated_normal_initializer": "tf.keras.initializers.TruncatedNormal",
    "glorot_uniform_initializer": "tf.keras.initializers.GlorotUniform",
    "nn.softmax_cross_entropy_with_logits_v2": "tf.nn.softmax_cross_entropy_with_logits",
    "nn.xw_plus_b": "x @ weights + biases",
    "losses.mean_squared_error": "tf.keras.losses.MeanSquaredError()",
    "losses.softmax_cross_entropy": "tf.keras.losses.CategoricalCrossentropy(from_logits=True)",
    "train.GradientDescentOptimizer": "tf.keras.optimizers.SGD",
    "train.MomentumOptimizer": "tf.keras.optimizers.SGD(momentum=0.9)",
    "train.AdamOptimizer": "tf.keras.optimizers.Adam",
    "train.AdagradOptimizer": "tf.keras.optimizers.Adagrad",
    "train.RMSPropOptimizer": "tf.keras.optimizers.RMSprop",
    "train.exponential_decay": "tf.keras.optimizers.schedules.ExponentialDecay",
}

# Names that went with TensorFlow 1.0, and what took the place of each.
DROPPED = {
    "pack": "tf.stack",
    "unpack": "tf.unstack",
    "mul": "tf.multiply",
    "sub": "tf.subtract",
    "neg": "tf.negative",
    "inv": "tf.math.reciprocal",
    "select": "tf.where",
    "batch_matmul": "tf.matmul",
    "complex_abs": "tf.abs",
    "concat_v2": "tf.concat",
    "scalar_summary": "tf.summary.scalar",
    "histogram_summary": "tf.summary.histogram",
    "image_summary": "tf.summary.image",
    "merge_summary": "tf.compat.v1.summary.merge",
    "merge_all_summaries": "tf.compat.v1.summary.merge_all",
    "train.SummaryWriter": "tf.compat.v1.summary.FileWriter",
}

# Whole packages that went with TensorFlow 2.0 or later.
GONE = {
    "contrib": "tf.contrib went with TensorFlow 2.0. Its layers and initializers are in tf.keras;\n"
    "for xavier_initializer, write tf.compat.v1.glorot_uniform_initializer.",
    "estimator": phrase("Estimators went with TensorFlow 2.16. Train with Keras's model.fit."),
    "examples": f"Only TensorFlow 1 had this, so use `tutorlib run --v1`.\n{_MNIST}",
}

FROM_NUMPY = {
    "arange": "tf.range",
    "array": "tf.constant",
    "clip": "tf.clip_by_value",
    "concatenate": "tf.concat",
    "dot": "tf.matmul",
    "tensor": "tf.constant",
    **{name: f"tf.reduce_{name}" for name in ("all", "any", "max", "mean", "min", "prod", "sum")},
}
