"""Run a program on one engine, and say how two such runs differ."""

from dataclasses import dataclass, field

import numpy as np

from tests.differential.known import is_forgiven, is_known

TOLERANCE = {"float16": 2e-2, "float32": 1e-4, "complex64": 1e-4}


@dataclass
class Outcome:
    error: Exception | None = None
    results: list = field(default_factory=list)
    gradients: list | None = None  # None if they could not be asked for


def _given(tf, operand, make_tensor):
    if operand.form == "numpy":
        return operand.array.copy()
    return operand.array.tolist() if operand.form == "python" else make_tensor(operand)


def _evaluate(tf, program, make_tensor):
    names = {name: _given(tf, x, make_tensor) for name, x in program.operands.items()}
    return names, lambda: tf.nest.flatten(eval(program.source, {"tf": tf, "np": np, **names}))


def run_eagerly(tf, program):
    names, evaluate = _evaluate(
        tf, program, lambda x: (tf.Variable if x.form == "variable" else tf.constant)(x.array)
    )
    sources = [x for x in names.values() if tf.is_tensor(x) and x.dtype.is_floating]
    try:
        with tf.GradientTape() as tape:
            tape.watch(sources)
            results = [tf.convert_to_tensor(y) for y in evaluate()]
    except Exception as error:
        return Outcome(error)
    targets = [y for y in results if y.dtype.is_floating]
    if not (sources and targets):
        return Outcome(None, results)
    seeds = [tf.constant(_weights(y), y.dtype) for y in targets]
    try:
        return Outcome(None, results, tape.gradient(targets, sources, seeds))
    except Exception as error:
        return Outcome(error, results)


def _weights(y):
    """Uneven weights, so that a gradient sent to the wrong place shows."""
    return (np.arange(y.numpy().size) % 5 / 2 - 0.75).reshape(y.shape)


def build_graph(tf, program):
    def placeholder(x):
        sizes = zip(x.array.shape, x.unknown, strict=True)
        dtype = tf.string if x.array.dtype == object else x.array.dtype
        return tf.compat.v1.placeholder(dtype, [None if hide else size for size, hide in sizes])

    with tf.Graph().as_default():
        _, evaluate = _evaluate(tf, program, placeholder)
        try:
            return Outcome(None, [tf.convert_to_tensor(y) for y in evaluate()])
        except Exception as error:
            return Outcome(error)


def _errors_differ(ours, theirs):
    if type(ours.error).__name__ == type(theirs.error).__name__ or is_known(theirs.error):
        return None
    ends = [f"{type(x.error).__name__}: {str(x.error)[:200]}" for x in (ours, theirs)]
    return "error: ours {}\nTensorFlow's {}".format(*ends)


def _tensors_differ(ours, theirs, tolerance):
    a, b = np.asarray(ours.numpy()), np.asarray(theirs.numpy())
    if ours.dtype.name != theirs.dtype.name or a.shape != b.shape:
        return f"kind: ours {ours!r}\nTensorFlow's {theirs!r}"
    if a.dtype.kind in "fc":
        if not np.allclose(a, b, tolerance, tolerance, equal_nan=True):
            return f"values: ours {a.tolist()}\nTensorFlow's {b.tolist()}"
        if a.tobytes() != b.tobytes():
            return None  # the last digit differs, so the text will too
    if (str(ours), repr(ours)) != (str(theirs), repr(theirs)) or not (
        a.dtype.kind in "fc" or np.array_equal(a, b)
    ):
        return f"text: ours {ours!s} {ours!r}\nTensorFlow's {theirs!s} {theirs!r}"
    return None


def eager_difference(our_tf, their_tf, program):
    """The first way in which running the program differs, or None."""
    ours, theirs = run_eagerly(our_tf, program), run_eagerly(their_tf, program)
    if theirs.error and theirs.results and ours.results:
        ours.error = theirs.error = ours.gradients = None  # TensorFlow lacks this gradient
    if ours.error or theirs.error:
        return _errors_differ(ours, theirs)
    dtypes = [y.dtype.name for y in theirs.results]
    dtypes += [x.array.dtype.name for x in program.operands.values()]
    dtypes += ["float32" for x in program.operands.values() if x.form == "python"]
    tolerance = max([1e-7, *(TOLERANCE.get(name, 0) for name in dtypes)])
    if len(ours.results) != len(theirs.results):
        return f"count: ours {ours.results}\nTensorFlow's {theirs.results}"
    for a, b in zip(ours.results, theirs.results, strict=True):
        if difference := _tensors_differ(a, b, tolerance):
            return difference
    for a, b in zip(ours.gradients or (), theirs.gradients or (), strict=True):
        if type(a).__name__ != type(b).__name__:
            return f"gradient type: ours {a}\nTensorFlow's {b}"
        dense = () if a is None else (our_tf.convert_to_tensor(a), their_tf.convert_to_tensor(b))
        if dense and (difference := _tensors_differ(*dense, tolerance)):
            return f"gradient {difference}"
    return None


def _knows_more(ours, theirs):
    (a, our_dtype), (b, their_dtype) = ours, theirs
    if our_dtype != their_dtype or b is None:
        return our_dtype == their_dtype
    return (
        a is not None
        and len(a) == len(b)
        and all(y in (None, x) for x, y in zip(a, b, strict=True))
    )


def graph_difference(our_tf, their_tf, program):
    """The first way in which building the program differs, or None."""
    ours, theirs = build_graph(our_tf, program), build_graph(their_tf, program)
    if ours.error and not theirs.error and run_eagerly(their_tf, program).error:
        return None  # our graph can tell already what TensorFlow finds out when it runs
    if theirs.error and is_forgiven(theirs.error, program):
        return None
    if ours.error or theirs.error:
        return _errors_differ(ours, theirs)
    a, b = (
        [(y.shape.as_list() if y.shape else None, y.dtype.name) for y in x.results]
        for x in (ours, theirs)
    )
    if a != b and len(a) == len(b) and all(map(_knows_more, a, b)):
        ran = run_eagerly(their_tf, program)  # knowing more is fine, so long as it is true
        if all(
            y.shape.is_compatible_with(dims) for y, (dims, _) in zip(ran.results, a, strict=False)
        ):
            return None
    return None if a == b else f"static: ours {a}\nTensorFlow's {b}"
