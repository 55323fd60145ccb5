"""What every dataset is: a tensor that holds a Stream, and the spec of its elements.

Each step of a pipeline is an op. Eagerly it builds its Stream at once. In a graph it is a node,
so a dataset can be made from placeholders, or inside a tf.function.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.shapes import common
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.core.values import Spec, Tensor, TensorLike
from tutorlib.data import streams
from tutorlib.data.elements import Traced, flat_specs, normalised, spec_of
from tutorlib.data.iterators import ON_BOXES, NumpyIterator, OwnedIterator
from tutorlib.engine.control.subgraph import fresh_specs
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.tracing.bundles import Box, Bundle, boxed, tensors_in, with_tensors
from tutorlib.engine.tracing.replay import SPECIAL_REPLAYS, call_again
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.language import phrase
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.state import Cell


def _work(*inputs: Any, work: Callable[..., Any], specs: Any = None, **attrs: Any) -> Any:
    return work(*inputs, **attrs)


@cache
def _op(type: str, gives_dataset: bool = True) -> Op:
    infer, outputs = (boxed, 1) if gives_dataset else (fresh_specs, None)
    op = Op(type, _work, infer=infer, outputs=outputs, **ON_BOXES)
    SPECIAL_REPLAYS[op] = _replay
    return op


def _replay(node: Any, inputs: list[Any], values: Any) -> Any:
    """A traced function needs the variables that it captured, and not their values now."""

    def as_handle(cell: Cell) -> EagerTensor:
        handle = EagerTensor(Box())  # type: ignore[arg-type]
        handle._array = cell
        return handle

    return call_again(node, [as_handle(x) if type(x) is Cell else x for x in inputs])


@cache
def _subclass(family: type, name: str) -> type:
    """TensorFlow has a class for each step, and its name shows when a dataset is printed."""
    return type(family)(name, (family,), {"_family": family, "__doc__": family.__doc__})


def whole(number: TensorLike) -> Tensor:
    if isinstance(number, float):
        words = f"Cannot convert {number} to EagerTensor of dtype int64"
        raise failure(TypeError, words, "A count is a whole number. Use int(...) or //.")
    return convert_to_tensor(number, dtypes.int64)


def _only_element(stream: streams.Stream) -> streams.Element:
    found = list(streams.take(stream, 2))
    if len(found) != 1:
        raise Mistake("Dataset had more than one element." if found else "Dataset was empty.")
    return found[0]


def _reduce(stream: streams.Stream, function: streams.Compiled, *state: Any) -> Sequence[Any]:
    for element in stream:
        state = tuple(function(*state, *element))
    return state


class DatasetBase(Bundle, ExplainsMissing, TensorFlowClass):
    """The part of a Dataset that hands out its elements, or says how many there are."""

    element_spec: Any
    _instead = dict.fromkeys(
        ("shape", "dtype", "numpy"),
        phrase("A dataset is not a tensor. See element_spec, or look at next(iter(dataset))."),
    )

    @classmethod
    def _made(cls, kind: str, spec: Any, work: Any, *inputs: Any, **attrs: Any) -> Any:
        """The dataset of the Stream that `work` builds from the values of these inputs."""
        dataset = cls._like(kind, spec)
        dataset._tensor = _op(f"{kind}Dataset")(*inputs, work=work, **attrs)
        return dataset

    @classmethod
    def _like(cls, kind: str, spec: Any) -> Any:
        name = "CacheDataset" if kind == "Cache" else f"_{kind}Dataset"
        dataset: Any = object.__new__(_subclass(vars(cls).get("_family", cls), name))
        dataset.element_spec = spec
        return dataset

    def _then(self, kind: str, work: Any, *inputs: Any, spec: Any = None, **attrs: Any) -> Any:
        spec = self.element_spec if spec is None else spec
        return self._made(kind, spec, work, self._tensor, *inputs, **attrs)

    def _applying(self, function: Traced, work: Any, *inputs: Any) -> tuple[Any, dict[str, Any]]:
        """The inputs and settings of an op that does `work(stream, function, *inputs)`."""
        count = len(inputs)

        def with_function(stream: streams.Stream, *values: Any, resources: Any) -> Any:
            return work(stream, function.compiled(values[count:], resources), *values[:count])

        attrs = {"work": with_function, "resources": current.mode.state(dict)}
        return (self._tensor, *inputs, *function.captured), attrs

    def _then_apply(self, kind: str, spec: Any, function: Traced, work: Any, *inputs: Any) -> Any:
        inputs, attrs = self._applying(function, work, *inputs)
        return self._made(kind, spec, attrs.pop("work"), *inputs, **attrs)

    def _kind(self) -> Hashable:
        return DatasetBase, repr(self.element_spec)

    def __iter__(self) -> OwnedIterator:
        mode: Any = current.mode
        if not mode.eager and not mode.building_function:
            raise failure(
                RuntimeError,
                "`tf.data.Dataset` only supports Python-style iteration in eager mode or "
                "within tf.function.",
                "In a graph, run tf.data.make_one_shot_iterator(dataset).get_next().",
            )
        return OwnedIterator(self)

    def as_numpy_iterator(self) -> NumpyIterator:
        """Go through the elements as NumPy values.

        >>> next(tf.data.Dataset.range(4).batch(2).as_numpy_iterator())
        array([0, 1])
        """
        if not current.mode.eager:
            words = "`tf.data.Dataset.as_numpy_iterator()` is only supported in eager mode."
            raise RuntimeError(words)
        return NumpyIterator(self)

    def cardinality(self) -> Tensor:
        """How many elements there are: -1 means endless, and -2 that only counting would tell.

        >>> tf.data.Dataset.range(10).batch(4).cardinality().numpy()
        np.int64(3)
        """
        op, specs = _op("DatasetCardinality", False), [Spec((), dtypes.int64)]
        return op(self._tensor, work=lambda stream: [np.int64(stream.count)], specs=specs)[0]

    def __len__(self) -> int:
        if not current.mode.eager:
            raise TypeError(
                "`tf.data.Dataset` only supports `len` in eager mode. Use "
                "`tf.data.Dataset.cardinality()` instead."
            )
        count = self._tensor._array.count
        if count == streams.INFINITE:
            raise failure(TypeError, "The dataset is infinite.", "repeat() makes it endless.")
        if count == streams.UNKNOWN:
            advice = "After a filter or a generator, only counting tells: sum(1 for _ in dataset)."
            raise failure(TypeError, "The dataset length is unknown.", advice)
        return count

    def __bool__(self) -> bool:
        return True

    def get_single_element(self, name: str | None = None) -> Any:
        """The element of a dataset that has exactly one.

        >>> tf.data.Dataset.range(3).batch(3).get_single_element().numpy()
        array([0, 1, 2])
        """
        op, specs = _op("DatasetToSingleElement", False), flat_specs(self.element_spec)
        return with_tensors(self.element_spec, op(self._tensor, work=_only_element, specs=specs))

    def reduce(self, initial_state: Any, reduce_func: Any, name: str | None = None) -> Any:
        """Fold the elements into one value, by `state = reduce_func(state, element)`.

        >>> tf.data.Dataset.from_tensor_slices([1, 2, 3]).reduce(0, tf.add).numpy()
        np.int32(6)
        """
        state = normalised(initial_state)
        function, spec = self._traced_with_state(reduce_func, state, lambda result: result)
        inputs, attrs = self._applying(function, _reduce, *tensors_in(state))
        return with_tensors(
            spec, _op("ReduceDataset", False)(*inputs, specs=flat_specs(spec), **attrs)
        )

    def _traced_with_state(self, function: Any, state: Any, state_in: Any) -> tuple[Traced, Any]:
        """Trace a function of a state and an element, on shapes that its own results fit."""

        def loosened(old: TensorSpec, new: TensorSpec) -> TensorSpec:
            if old.dtype is not new.dtype:
                raise TypeError(
                    "The element types for the new state must match the initial state. "
                    f"Expected {old.dtype} but got {new.dtype}."
                )
            return TensorSpec(common(old.dims, new.dims), old.dtype)

        spec = spec_of(state)
        while True:
            traced = Traced(function, (spec, self.element_spec))
            looser = nest.map_structure(loosened, spec, spec_of(state_in(traced.result)))
            if looser == spec:
                return traced, spec
            spec = looser

    def __repr__(self) -> str:
        return f"<{type(self).__name__} element_spec={self.element_spec}>"
