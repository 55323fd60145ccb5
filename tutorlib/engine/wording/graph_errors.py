"""The words for mistakes in building a graph and in running one."""

import reprlib
from typing import Any

from tutorlib.core import errors
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, Reason, failure, message_of
from tutorlib.core.op import Op
from tutorlib.engine.tensor import EagerTensor
from tutorlib.language import sentences, tr

# In a notebook, resetting the graph or changing the mode breaks other cells, so advice avoids both.
_AFTER_A_NEW_GRAPH = (
    "In a notebook, a cell that starts a new graph leaves older nodes and sessions behind.",
    "If you have run such a cell again, run the cells below it again too, in order.",
)
TO_BUILD_A_GRAPH = (
    "Build it inside `with tf.Graph().as_default():`, and open its session there too.",
    "Only if the whole program uses sessions, begin with tf.compat.v1.disable_eager_execution().",
)


def stranger(tensor: Any) -> Exception:
    """For a tensor or a variable that does not belong to the graph being built."""
    if not hasattr(tensor, "graph"):
        return failure(
            RuntimeError,
            "Attempting to capture an EagerTensor without building a function.",
            "This tensor or variable was made eagerly, outside the graph. Make it inside.",
        )
    return failure(
        ValueError,
        f"{tensor} must be from the same graph as the other inputs.",
        "Graphs share nothing. To add to a graph that is not the default, work inside\n"
        "`with graph.as_default():`.",
        *_AFTER_A_NEW_GRAPH,
        reason=Reason.OTHER_GRAPH,
    )


def wrong_kind(error: TypeError, op: Op, label: str, value: Any, dtype: Any) -> TypeError:
    if dtype is None:
        return error
    words = (
        f"Expected {dtype.name} passed to parameter '{label}' of op '{op.type}', got "
        f"{reprlib.repr(value)} of type '{type(value).__name__}' instead."
    )
    return failure(TypeError, words, *message_of(error).advice)


def closed_out_of_order(session: Any) -> AssertionError:
    return failure(
        AssertionError,
        f"Nesting violated for default stack of {type(session)} objects",
        "A newer InteractiveSession is still open. Close sessions newest first.",
    )


def no_such_tensor(name: str, node: Any) -> Exception:
    node_name, colon, position = name.partition(":")
    if not colon or not position.isdigit():
        return ValueError(
            f"The name '{name}' refers to an Operation, not a Tensor. "
            'Tensor names must be of the form "<op_name>:<output_index>".'
        )
    reason = "does not exist in the graph" if node is None else "has no such output"
    return KeyError(
        f"The name '{name}' refers to a Tensor which does not exist. "
        f"The operation, '{node_name}', {reason}."
    )


def failed_at(node: Any, mistake: Mistake) -> Exception:
    """For a mistake that shows only when a node runs."""
    words = mistake.words.replace("{node}", node.name)
    mistake.words = f"Graph execution error:\n\nDetected at node '{node.name}'\n{words}"
    if not issubclass(
        mistake.running, errors.OpError
    ):  # Python's own errors come only from building
        mistake.running = errors.InvalidArgumentError
    return mistake.while_running(f"[[{{{{node {node.name}}}}}]]", node)


def bad_fetch(fetch: Any, error: Exception) -> Exception:
    if fetch is None:
        return failure(
            TypeError,
            'Argument `fetch` = None has invalid type "NoneType". Cannot be None',
            "None may be a gradient that does not exist, or the result of running a node.",
        )
    if isinstance(error, TypeError):
        words = f'Argument `fetch` = {fetch} has invalid type "{type(fetch).__name__}" must be a'
        advice = [
            "This is a value, not a node. Either no tensor went into working it out, or a line\n"
            "like `loss = session.run(loss)` has put a result in the node's place.",
        ]
        if isinstance(fetch, bool):
            advice = [
                "This is a Python bool, not a node. In a graph, == and != ask whether two tensors\n"
                "are the same object. To compare their values, use tf.equal or tf.not_equal.",
            ]
        if callable(fetch):
            advice = ["This is a function, not a node. Call it to get the node: add ()."]
        return failure(TypeError, f"{words} string or Tensor. ({error})", *advice)
    advice = [
        "It belongs to another graph than this session's, and a session runs only its own.",
        *_AFTER_A_NEW_GRAPH,
        "If you mean to have two graphs, give each a session: Session(graph=tensor.graph).",
    ]
    if isinstance(fetch, str):
        advice = ["Check the name: [node.name for node in session.graph.get_operations()]"]
    words = f"Argument `fetch` = {fetch} cannot be interpreted as a Tensor. ({error})"
    return failure(ValueError, words, *advice, reason=message_of(error).reason)


def fetch_in_place_of_feeds() -> Exception:
    return failure(
        errors.OperatorNotAllowedInGraphError,
        "Using a symbolic `tf.Tensor` as a Python `bool` is not allowed.",
        "The second argument of run is feed_dict, a dictionary. To fetch several tensors,\n"
        "put them in one list or dictionary: session.run([a, b]).",
    )


def bad_feed_key(error: Exception) -> TypeError:
    reason = message_of(error).reason
    return failure(
        TypeError,
        f"Cannot interpret feed_dict key as Tensor: {error.args[0]}",
        'A key is a tensor of this session\'s graph, or its name, such as "x:0".',
        *(_AFTER_A_NEW_GRAPH if reason is Reason.OTHER_GRAPH else ()),
        reason=reason,
    )


def tensor_fed(value: Any, key: Any) -> TypeError:
    return failure(
        TypeError,
        "The value of a feed cannot be a tf.Tensor object. Acceptable feed values include "
        "Python scalars, strings, lists, numpy ndarrays, or TensorHandles. For reference, the "
        f"tensor object was {value} which was passed to the argument `feed_dict` with key {key}.",
        "A feed brings numbers into the graph. Run that tensor first, and feed the result.",
    )


def wrong_kind_fed(value: Any, tensor: Any, cause: str) -> TypeError:
    words = f"Type of feed value {reprlib.repr(value)} is not compatible with Tensor type"
    advice = sentences(cause, tr("Change the value, or the dtype of {name}.", name=tensor.name))
    return failure(TypeError, f"{words} {tensor.dtype.name}.", advice)


def unconvertible_fed(error: ValueError, tensor: Any) -> ValueError:
    advice = tr(
        "{name} takes {dtype} values, in rows that all have one length.",
        name=tensor.name,
        dtype=tensor.dtype.name,
    )
    cause, mend = message_of(error), tr("Change the value that you feed to it.")
    return failure(ValueError, cause.words, *cause.advice, advice, mend)


def wrong_shape_fed(shape: tuple[int, ...], tensor: Any) -> ValueError:
    advice = "Each size must match the placeholder's, except where the placeholder has None."
    if len(shape) + 1 == len(tensor.dims):
        last = "[:, np.newaxis]" if len(shape) == 1 else "[..., np.newaxis]"
        place = last if shape and tensor.dims[-1] == 1 else "[np.newaxis]"
        advice = tr("The value has one axis too few. Add one: np.array(value){place}", place=place)
    words = f"Cannot feed value of shape {shape} for Tensor {tensor.name}, which has shape"
    return failure(ValueError, f"{words} {tensor.shape}", advice)


def closed_session() -> RuntimeError:
    return failure(
        RuntimeError,
        "Attempted to use a closed Session.",
        "A session ends at close(), or with its `with` block. Move this line before that, and\n"
        "run again from where the session is opened: its variables' values ended with it.",
    )


def empty_graph(fetches: list[Any]) -> RuntimeError:
    advice = [
        "Build some nodes first. If you built them in a graph of your own, open the session\n"
        "on it: Session(graph=graph).",
    ]
    if current.mode.eager or any(isinstance(x, EagerTensor) for x in fetches):
        advice = ["A session needs a graph, and eager ops join none.", *TO_BUILD_A_GRAPH]
    words = "The Session graph is empty. Add operations to the graph before calling run()."
    return failure(RuntimeError, words, *advice)


def finalized_graph() -> RuntimeError:
    return failure(
        RuntimeError,
        "Graph is finalized and cannot be modified.",
        "This line adds a node. Make it before graph.finalize(), and only run it afterwards.",
    )
