"""The words with which tensors and variables refuse what Python asks of them."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.errors import OperatorNotAllowedInGraphError, failure
from tutorlib.core.printing import printed_name
from tutorlib.core.tracebacks import Class, public
from tutorlib.language import phrase, tr

_NUMPY_METHODS = {
    "T": "tf.transpose(x)",
    "argmax": "tf.argmax(x, axis)",
    "argmin": "tf.argmin(x, axis)",
    "astype": "tf.cast(x, dtype)",
    "clip": "tf.clip_by_value(x, low, high)",
    "dot": "tf.matmul(x, y)",
    "flatten": "tf.reshape(x, [-1])",
    "item": "x.numpy().item()",
    "max": "tf.reduce_max(x)",
    "mean": "tf.reduce_mean(x)",
    "min": "tf.reduce_min(x)",
    "ravel": "tf.reshape(x, [-1])",
    "reshape": "tf.reshape(x, shape)",
    "round": phrase("tf.round(x), or round(float(x), 2) for one number"),
    "size": "tf.size(x)",
    "sum": "tf.reduce_sum(x)",
    "tolist": "x.numpy().tolist()",
    "transpose": "tf.transpose(x)",
}
_NO_VALUE_YET = (
    "A symbolic tensor is a plan for a value, and has none yet. In a graph, get the value with\n"
    "session.run(tensor). In a tf.function, return the tensor, or show it with tf.print."
)


def explains_missing(*own_names: str) -> Callable[[Class], Class]:
    """Have a class of tensors explain the attributes that learners expect and it lacks.

    Each name gets a descriptor, because a `__getattr__` would slow down every other attribute.
    """
    names = {*own_names, *_NUMPY_METHODS, "rank", "assign", "assign_add", "assign_sub"}

    def real_names(self: object) -> set[str]:
        return set(object.__dir__(self)) - names

    def decorate(cls: Class) -> Class:
        for name in names:
            setattr(cls, name, _Missing(name))
        cls.__dir__ = real_names  # type: ignore[method-assign, assignment]
        return cls

    return decorate


class _Missing:
    def __init__(self, name: str) -> None:
        self.name = name

    @public
    def __get__(self, tensor: Any, cls: type) -> Any:
        raise AttributeError(self.name) if tensor is None else no_attribute(tensor, self.name)


def no_attribute(tensor: Any, name: str) -> Exception:
    kind = type(tensor).__name__
    eager = kind == "EagerTensor"
    if eager and name in ("name", "op", "graph", "value_index"):
        words = f"Tensor.{name} is undefined when eager execution is enabled."
        return failure(AttributeError, words, "Only a tensor in a graph is the output of a node.")
    advice = ""
    if way := _NUMPY_METHODS.get(name):
        advice = tr("That is NumPy's way. For a tensor x, write {code}.", code=tr(way))
    elif name == "rank":
        advice = "For a tensor x, write tf.rank(x) or x.shape.rank."
    elif name.startswith("assign"):
        advice = (
            "A tensor never changes: only a tf.Variable can be assigned to. If this was a\n"
            "variable once, a line like `w = w - step` replaced it. Write w.assign_sub(step)."
        )
    elif name == "numpy":
        advice = _NO_VALUE_YET
    words = f"'{printed_name(tensor) if eager else kind}' object has no attribute '{name}'"
    if name in ("T", "astype", "clip", "ravel", "reshape", "size", "tolist", "transpose"):
        words = f"{kind} object has no attribute '{name}'."  # TensorFlow words these itself
    return failure(AttributeError, words, advice)


def item_assignment(tensor: Any) -> TypeError:
    eager = type(tensor).__name__ == "EagerTensor"
    return failure(
        TypeError,
        f"'{printed_name(tensor) if eager else type(tensor).__name__}' object does not support "
        "item assignment",
        "To change part of a variable, write variable[index].assign(value). A tensor never\n"
        "changes: build a new one with tf.where or tf.tensor_scatter_nd_update.",
    )


def eager_eval() -> NotImplementedError:
    return NotImplementedError(
        "eval is not supported when eager execution is enabled, "
        "is .numpy() what you're looking for?"
    )


def scalar(words: str) -> TypeError:
    return failure(TypeError, words, "A scalar is one number with no axes: its shape is ().")


def ambiguous_truth(tensor: Any) -> ValueError:
    return failure(
        ValueError,
        "The truth value of an array with more than one element is ambiguous. "
        "Use a.any() or a.all()",
        tr(
            "`if`, `and` and `or` need one answer, and this tensor has shape {shape}.",
            shape=tensor.dims,
        ),
        "Use tf.reduce_any or tf.reduce_all for one answer, or tf.where to choose by element.",
        "To join comparisons by element, write (a < b) & (b < c), with the brackets.",
    )


def needs_value(doing: str, *advice: str) -> OperatorNotAllowedInGraphError:
    return failure(
        OperatorNotAllowedInGraphError,
        f"{doing} is not allowed.",
        "Python needs the value now, while the graph is being built, and there is none yet.",
        "Put the choice in the graph with tf.cond or tf.where, and a loop with tf.while_loop.",
        *advice,
    )


def symbolic_length(tensor: Any) -> TypeError:
    return TypeError(
        f"len is not well defined for a symbolic Tensor ({tensor.name}). "
        "Please call `x.shape` rather than `len(x)` for shape information."
    )


def symbolic_to_numpy(tensor: Any) -> NotImplementedError:
    words = f"Cannot convert a symbolic tf.Tensor ({tensor.name}) to a numpy array."
    return failure(NotImplementedError, words, _NO_VALUE_YET)


def session_for(doing: str, given: Any) -> Any:
    """The session that was given, or else the default one."""
    if session := given or current.session:
        return session
    raise failure(
        ValueError,
        f"Cannot {doing}: No default session is registered. Use `with sess.as_default()` or "
        "pass an explicit session to `eval(session=sess)`",
        "A session is the default only inside `with tf.Session():`, or if it is an "
        "InteractiveSession.",
    )


def in_place(symbol: str, method: str) -> RuntimeError:
    return failure(
        RuntimeError,
        f"`variable {symbol}= value` with `tf.Variable`s is not supported. "
        f"Use `variable.{method}` to modify the variable, or `out = variable {symbol} value` "
        "if you need to get a new output Tensor.",
        "Python would bind the name to a plain tensor, and the variable would be lost.",
    )


def wrong_shape_assigned(variable: Any, value: Any) -> ValueError:
    return failure(
        ValueError,
        f"Cannot assign value to variable ' {variable.name}': Shape mismatch.The variable "
        f"shape {variable.shape}, and the assigned value shape {value.shape} are incompatible.",
        "A variable keeps the shape it was made with. For another shape, make a new variable.",
    )


def out_of_scope(tensor: Any) -> TypeError:
    return failure(
        TypeError,
        f"{tensor!r} is out of scope and cannot be used here.",
        "It belongs to a graph, or was made while a tf.function was traced, so it has\n"
        "no value. Return it from the function, or run it in a Session.",
    )
