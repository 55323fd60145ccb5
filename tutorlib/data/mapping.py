"""The steps of a pipeline that call a learner's function on each element."""

import os
from collections.abc import Callable
from typing import Any, Self

from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.values import TensorLike
from tutorlib.data import streams
from tutorlib.data.base import DatasetBase, whole
from tutorlib.data.elements import Traced, normalised, spec_of
from tutorlib.engine.tracing.bundles import tensors_in
from tutorlib.engine.tracing.tensor_spec import TensorSpec

AUTOTUNE = -1
Function = Callable[..., Any]


class DatasetMapping(DatasetBase):
    """The part of a Dataset that traces a function, and applies it as elements go by."""

    def map(
        self,
        map_func: Function,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        """Pass each element through a function, which is traced as a tf.function is.

        >>> [int(n) for n in tf.data.Dataset.range(3).map(lambda n: n * 10)]
        [0, 10, 20]
        """
        function = Traced(map_func, self.element_spec)
        if not tensors_in(function.result):
            words = "Length for attr 'output_types' of 0 must be at least minimum 1"
            raise failure(InvalidArgumentError, words, "Is a `return` missing?")
        kind = "Map" if num_parallel_calls is None else "ParallelMap"
        return self._then_apply(kind, spec_of(function.result), function, streams.mapped)

    def filter(self, predicate: Function, name: str | None = None) -> Self:
        """Keep the elements for which a function is true.

        >>> [int(n) for n in tf.data.Dataset.range(5).filter(lambda n: n % 2 == 0)]
        [0, 2, 4]
        """
        return self._then_apply(
            "Filter", self.element_spec, self._test(predicate), streams.filtered
        )

    def take_while(self, predicate: Function, name: str | None = None) -> Self:
        """Stop at the first element for which a function is false.

        >>> [int(n) for n in tf.data.Dataset.counter().take_while(lambda n: n < 2)]
        [0, 1]
        """
        test = self._test(predicate)
        return self._then_apply("TakeWhile", self.element_spec, test, streams.take_while)

    def _test(self, predicate: Function) -> Traced:
        function = Traced(predicate, self.element_spec)
        spec = spec_of(function.result)
        if not (isinstance(spec, TensorSpec) and spec.is_compatible_with(TensorSpec((), "bool"))):
            raise failure(
                ValueError,
                "Invalid `predicate`. `predicate` must return a `tf.bool` scalar tensor, but its "
                f"return type is {spec}.",
                "Return one True or False for each element, as in lambda x: x % 2 == 1.",
            )
        return function

    def flat_map(self, map_func: Function, name: str | None = None) -> Self:
        """Turn each element into a dataset, and go through those one after another.

        >>> [int(n) for n in tf.data.Dataset.range(4).flat_map(tf.data.Dataset.range)]
        [0, 0, 1, 0, 1, 2]
        """
        function = self._dataset_maker(map_func)
        spec = function.result.element_spec
        return self._then_apply("FlatMap", spec, function, streams.flat_mapped)

    def interleave(
        self,
        map_func: Function,
        cycle_length: TensorLike | None = None,
        block_length: TensorLike | None = None,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        """As `flat_map`, but take `block_length` elements from each of `cycle_length` in turn.

        >>> twice = lambda n: tf.data.Dataset.from_tensors(n).repeat(2)
        >>> [int(n) for n in tf.data.Dataset.range(2).interleave(twice, cycle_length=2)]
        [0, 1, 0, 1]
        """
        function = self._dataset_maker(map_func)
        cycle: Any = os.cpu_count() if cycle_length in (None, AUTOTUNE) else cycle_length
        lengths = whole(cycle), whole(1 if block_length is None else block_length)
        kind = "Interleave" if num_parallel_calls is None else "ParallelInterleave"
        spec = function.result.element_spec
        return self._then_apply(kind, spec, function, streams.interleaved, *lengths)

    def _dataset_maker(self, map_func: Function) -> Traced:
        function = Traced(map_func, self.element_spec)
        if not isinstance(function.result, DatasetBase):
            got = spec_of(function.result)
            raise TypeError(f"The `map_func` argument must return a `Dataset` object. Got {got}.")
        return function

    def scan(self, initial_state: Any, scan_func: Function, name: str | None = None) -> Self:
        """As `map`, with a memory: `scan_func(state, element)` gives a new state and an element.

        >>> numbers = tf.data.Dataset.from_tensor_slices([1, 2, 3])
        >>> [int(n) for n in numbers.scan(0, lambda total, n: (total + n, total + n))]
        [1, 3, 6]
        """
        state = normalised(initial_state)
        function, _ = self._traced_with_state(scan_func, state, lambda result: result[0])
        spec = spec_of(function.result[1])
        return self._then_apply("Scan", spec, function, streams.scanned, *tensors_in(state))
