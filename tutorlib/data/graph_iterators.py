"""TensorFlow 1's iterators: nodes of a graph, for which each session keeps a place."""

from typing import Any, Self

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.op import Op
from tutorlib.core.rules import nothing
from tutorlib.core.shapes import compatible
from tutorlib.data.elements import flat_specs, map_specs, spec_from
from tutorlib.data.iterators import ON_BOXES, Cursor, IteratorBase, OwnedIterator
from tutorlib.engine.plan import Plan
from tutorlib.engine.tracing.bundles import boxed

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
