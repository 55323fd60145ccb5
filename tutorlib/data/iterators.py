"""A place in a dataset: for Python's `next`, for a traced function, and for a session."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Self

import numpy as np

from tutorlib.core import dtypes, errors, nest
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import nothing
from tutorlib.core.shapes import compatible
from tutorlib.core.tracebacks import Public, TensorFlowClass, hide_engine
from tutorlib.core.values import Spec, Tensor
from tutorlib.data.elements import flat_specs, map_specs, spec_from
from tutorlib.data.streams import Element, Stream
from tutorlib.engine.control.subgraph import fresh_specs
from tutorlib.engine.plan import Plan
from tutorlib.engine.tracing.bundles import Box, Bundle, boxed, with_tensors, wrapper_for
from tutorlib.engine.variable import ResourceVariable

_MOST_TRACED_STEPS = 10_000


class Cursor(Box):
    """One pass over a stream. `start` gives the stream, if it is to begin by itself."""

    def __init__(self, start: Callable[[], Stream] | None = None) -> None:
        self._start, self._elements = start, None
        self._ahead: list[Element] = []
        self.taken = 0

    def begin(self, stream: Stream) -> None:
        self._elements, self._ahead, self.taken = iter(stream), [], 0  # type: ignore[assignment]

    def advance(self) -> Element | None:
        if self._elements is None:
            if self._start is None:
                raise Mistake(
                    "GetNext() failed because the iterator has not been initialized.",
                    "Run session.run(iterator.initializer) first, and again for each new pass.",
                    running=errors.FailedPreconditionError,
                )
            self.begin(self._start())
        self.taken += 1
        return self._ahead.pop() if self._ahead else next(self._elements, None)  # type: ignore[call-overload]

    def has_next(self) -> np.bool_:
        element = self.advance()
        self._ahead = [] if element is None else [element]
        self.taken -= 1
        return np.bool_(element is not None)


def _get_next(cursor: Cursor, *, specs: Any) -> Element:
    element = cursor.advance()
    if element is None:
        raise Mistake(
            "End of sequence",
            "The dataset has no more elements. Start another pass, or use dataset.repeat().",
            running=errors.OutOfRangeError,
        )
    return element


def _started(stream: Stream) -> Cursor:
    cursor = Cursor()
    cursor.begin(stream)
    return cursor


ON_BOXES: dict[str, Any] = {"takes": "*input:any", "stateful": True, "checks_shapes": True}
AnonymousIterator = Op("AnonymousIteratorV3", _started, infer=boxed, **ON_BOXES)
IteratorGetNext = Op("IteratorGetNext", _get_next, infer=fresh_specs, outputs=None, **ON_BOXES)
IteratorHasNext = Op(
    "IteratorHasNext", Cursor.has_next, infer=lambda cursor: Spec((), dtypes.bool), **ON_BOXES
)


class IteratorBase(Bundle, TensorFlowClass):
    def __init__(self, cursor: Tensor, element_spec: Any) -> None:
        self._tensor, self.element_spec = cursor, element_spec

    def get_next(self, name: str | None = None) -> Any:
        """The next element, or OutOfRangeError. In a graph, it moves on once in each run."""
        tensors = IteratorGetNext(self._tensor, specs=flat_specs(self.element_spec), name=name)
        return with_tensors(self.element_spec, tensors)

    def _kind(self) -> Hashable:
        return type(self), repr(self.element_spec)


class OwnedIterator(IteratorBase, home="tensorflow.python.data.ops.iterator_ops"):
    """What `iter(dataset)` gives: one pass over the dataset.

    >>> next(iter(tf.data.Dataset.range(5, 9))).numpy()
    np.int64(5)
    """

    _called_by_engine = ("__next__", "next")

    def __init__(self, dataset: Any) -> None:
        super().__init__(AnonymousIterator(dataset._tensor), dataset.element_spec)
        self._wrap, self._traced_steps = wrapper_for(self.element_spec), 0
        self._source = dataset._tensor
        self._place: Place | None = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if not current.mode.eager:
            return self._traced_next()
        try:
            try:
                element = self._tensor._array.advance()
            except Mistake as mistake:
                raise mistake.while_running("[Op:IteratorGetNext]") from None
        except Exception as error:
            hide_engine(error)
            raise
        if element is None:
            raise StopIteration
        return self._wrap(element)

    next = __next__

    def _traced_next(self) -> Any:
        """While tracing, no element is the last, so a loop that stays in Python would never end."""
        self._traced_steps += 1
        if self._traced_steps > _MOST_TRACED_STEPS:
            raise failure(
                errors.OperatorNotAllowedInGraphError,
                "Iterating over a dataset in Python is not allowed while tracing.",
                "Only a plain `for` statement becomes a loop in the graph: list(dataset) and\n"
                "comprehensions do not.",
            )
        return self.get_next()

    def _has_next(self) -> Tensor:
        return IteratorHasNext(self._tensor)

    def _checkpoint_parts(self) -> dict[str, Any]:
        if self._place is None:
            self._place = Place(self._tensor._array, self._source._array)
        return {"place": self._place}


class NumpyIterator(Public, Iterator[Any]):
    """One pass over a dataset, giving NumPy values instead of tensors."""

    def __init__(self, dataset: Any) -> None:
        self._iterator = iter(dataset)

    def __next__(self) -> Any:
        return map_specs(lambda x: np.asarray(x.known)[()], next(self._iterator))

    next = __next__

    def __repr__(self) -> str:
        return f"NumpyIterator(iterator={self._iterator!r})"


class Place(ResourceVariable):
    """What a checkpoint keeps of a cursor: how far it has got. Assigning to it moves the cursor."""

    def __init__(self, cursor: Any, stream: Stream) -> None:
        super().__init__(np.int64(0), trainable=False, name="place")
        self._cursor, self._stream = cursor, stream

    def numpy(self) -> Any:
        return np.int64(self._cursor.taken)

    def assign(self, value: Any, *args: Any, **kwargs: Any) -> None:
        if value < self._cursor.taken:
            self._cursor.begin(self._stream)
        for _ in range(value - self._cursor.taken):
            self._cursor.advance()


IteratorV2 = Op("IteratorV2", lambda cursor: cursor, infer=boxed, takes="")
MakeIterator = Op("MakeIterator", Cursor.begin, infer=nothing, outputs=0, **ON_BOXES)


def get_output_types(dataset_or_iterator: Any) -> Any:
    """The dtype of each part of an element."""
    return map_specs(lambda spec: spec.dtype, dataset_or_iterator.element_spec)


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    """The shape of each part of an element."""
    return map_specs(lambda spec: spec.shape, dataset_or_iterator.element_spec)


class GraphIterator(IteratorBase):
    """TensorFlow 1's iterator: a node of the graph, for which each session keeps a place."""

    output_types, output_shapes = property(get_output_types), property(get_output_shapes)
    _initializer: Any = None

    @property
    def initializer(self) -> Any:
        """The node that starts a pass."""
        if self._initializer is None:
            words = "The iterator does not have an initializer."
            raise failure(ValueError, words, "Only make_initializable_iterator makes one.")
        return self._initializer

    @classmethod
    def from_structure(cls, output_types: Any, output_shapes: Any = None) -> Self:
        """An iterator for any dataset of these dtypes and shapes. See `make_initializer`."""
        cursor = IteratorV2(cursor=current.mode.state(Cursor))
        return cls(cursor, spec_from(output_types, output_shapes))

    def make_initializer(self, dataset: Any, name: str | None = None) -> Any:
        """The node that starts a pass over this dataset."""
        nest.assert_same_structure(self.element_spec, dataset.element_spec)
        specs = flat_specs(self.element_spec), flat_specs(dataset.element_spec)
        for ours, its in zip(*specs, strict=True):
            if ours.dtype is not its.dtype or not compatible(ours.dims, its.dims):
                raise TypeError(f"Expected {self.element_spec} but got {dataset.element_spec}.")
        return MakeIterator(self._tensor, dataset._tensor, name=name)


def make_one_shot_iterator(dataset: Any) -> Any:
    """An iterator that starts by itself, and makes one pass in each session.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     number = tf.compat.v1.data.make_one_shot_iterator(tf.data.Dataset.range(3)).get_next()
    ...     print(session.run(number), session.run(number))
    0 1
    """
    if current.mode.eager:
        return OwnedIterator(dataset)
    source: Any = current.mode.adopt(dataset._tensor)
    for node in Plan([source]).nodes:
        if node.type in ("Placeholder", "VarHandleOp"):
            kind = "a placeholder" if node.type == "Placeholder" else "a stateful node"
            words = f"Cannot capture {kind} (name:{node.name}, type:{node.type}) by value."
            raise failure(ValueError, words, "Use make_initializable_iterator instead.")
    cursor = current.mode.state(lambda: Cursor(lambda: Plan([source])()[0]))
    return GraphIterator(IteratorV2(cursor=cursor, name="OneShotIterator"), dataset.element_spec)


def make_initializable_iterator(dataset: Any, shared_name: str | None = None) -> GraphIterator:
    """An iterator that starts a new pass each time its `initializer` is run.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     iterator = tf.compat.v1.data.make_initializable_iterator(tf.data.Dataset.range(3))
    ...     session.run(iterator.initializer)
    ...     session.run(iterator.get_next())
    np.int64(0)
    """
    if current.mode.eager:
        raise RuntimeError(
            "`make_initializable_iterator()` is not supported in eager mode. "
            "Use Python-style iteration instead."
        )
    iterator = GraphIterator(IteratorV2(cursor=current.mode.state(Cursor)), dataset.element_spec)
    iterator._initializer = iterator.make_initializer(dataset)
    return iterator
