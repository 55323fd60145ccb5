"""TensorFlow 1's summaries: nodes whose value is a Summary, as bytes for a FileWriter."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from tensorboardX.proto.summary_pb2 import Summary

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.modes import get_default_graph
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.summary import values

Collections = Iterable[str] | None


def _one_string(*inputs: Spec, **attrs: Any) -> Spec:
    return Spec((), dtypes.string)


def _summary_op(type: str, make: Callable[..., Any], allowed: Any = dtypes.REALS) -> Op:
    def kernel(array: Array, *, tag: str, **attrs: Any) -> bytes:
        return make(tag, array, **attrs).SerializeToString()

    return Op(type, kernel, infer=_one_string, takes="values", dtypes=allowed)


ScalarSummary = _summary_op("ScalarSummary", values.simple_value)
HistogramSummary = _summary_op("HistogramSummary", values.histo)
ImageSummary = _summary_op("ImageSummary", partial(values.images, stretch=True))
TextSummary = _summary_op("TensorSummaryV2", partial(values.tensor, plugin="text"), {dtypes.string})


def _merge(*parts: Array) -> bytes:
    # Protocol buffers of one type are merged by joining their bytes.
    merged = b"".join(content for part in parts for content in part.ravel().tolist())
    seen = set()
    for value in Summary.FromString(merged).value:
        if value.tag in seen:
            raise Mistake(f"Duplicate tag {value.tag} found in summary inputs")
        seen.add(value.tag)
    return merged


MergeSummary = Op(
    "MergeSummary", _merge, infer=_one_string, takes="*inputs", dtypes=frozenset({dtypes.string})
)


def _add(
    op: Op, name: str, value: TensorLike, collections: Collections, family: str | None, **attrs: Any
) -> Tensor:
    prefix = f"{family}/" if family else ""
    with current.mode.name_scope(_clean(prefix + name)) as scope:
        result = op(value, tag=prefix + scope[:-1], name=scope, **attrs)
    return _collected(result, [GraphKeys.SUMMARIES] if collections is None else collections)


def _clean(name: str) -> str:
    return re.sub(r"[^-/\w.]", "_", name, flags=re.ASCII).strip("/")


def _collected(summary: Tensor, collections: Collections) -> Tensor:
    if isinstance(summary, SymbolicTensor):
        for key in collections or ():
            summary.graph.add_to_collection(key, summary)
    return summary


def scalar(
    name: str, tensor: TensorLike, collections: Collections = None, family: str | None = None
) -> Tensor:
    """A node that records one number, such as the loss, for a line chart.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.summary.scalar("loss", 0.5)
    <tf.Tensor 'loss:0' shape=() dtype=string>
    """
    return _add(ScalarSummary, name, tensor, collections, family)


def histogram(
    name: str, values: TensorLike, collections: Collections = None, family: str | None = None
) -> Tensor:
    """A node that records how the numbers in a tensor are spread.

    >>> with tf.Graph().as_default():
    ...     tf.compat.v1.summary.histogram("weights", [0.1, 0.2, 0.2])
    <tf.Tensor 'weights:0' shape=() dtype=string>
    """
    return _add(HistogramSummary, name, values, collections, family)


def image(
    name: str,
    tensor: TensorLike,
    max_outputs: int = 3,
    collections: Collections = None,
    family: str | None = None,
) -> Tensor:
    """A node that records the first pictures of a batch."""
    return _add(ImageSummary, name, tensor, collections, family, most=max_outputs)


def text(name: str, tensor: TensorLike, collections: Collections = None) -> Tensor:
    """A node that records a tensor of strings."""
    return _add(TextSummary, name, tensor, collections, None)


def merge(
    inputs: Iterable[Tensor], collections: Collections = None, name: str | None = None
) -> Tensor:
    """One node that records all that these summaries do."""
    if current.mode.eager:
        words = "Merging tf.summary.* ops is not compatible with eager execution."
        raise failure(RuntimeError, words, "Eagerly, use tf.summary.create_file_writer.")
    with current.mode.name_scope(_clean(name or "Merge")):
        return _collected(MergeSummary(*inputs), collections)


def merge_all(
    key: str = GraphKeys.SUMMARIES, scope: str | None = None, name: str | None = None
) -> Tensor | None:
    """One node for every summary made so far, or None if there is none.

    >>> with tf.Graph().as_default():
    ...     loss = tf.compat.v1.summary.scalar("loss", 0.5)
    ...     tf.compat.v1.summary.merge_all()
    <tf.Tensor 'Merge/MergeSummary:0' shape=() dtype=string>
    """
    summaries = get_default_graph().get_collection(key, scope)
    return merge(summaries, name=name) if summaries or current.mode.eager else None
