"""A Dataset, and the steps that pick among its elements or change their order."""

from collections.abc import Callable
from typing import Any

from tutorlib.core import dtypes, nest
from tutorlib.core.errors import unsupported
from tutorlib.core.shapes import common
from tutorlib.core.values import TensorLike
from tutorlib.data import graph_iterators, shuffling, streams
from tutorlib.data.base import whole
from tutorlib.data.elements import flat_specs, map_specs
from tutorlib.data.grouping import DatasetGrouping
from tutorlib.data.mapping import DatasetMapping
from tutorlib.data.starts import DatasetStarts
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.random.seeds import seed_pair


class Dataset(DatasetStarts, DatasetMapping, DatasetGrouping):
    """A sequence of elements. Each method gives a new dataset and leaves this one as it is.

    >>> for batch in tf.data.Dataset.range(5).map(lambda n: n * n).batch(2):
    ...     print(batch.numpy())
    [0 1]
    [4 9]
    [16]
    """

    def shuffle(
        self,
        buffer_size: TensorLike,
        seed: int | None = None,
        reshuffle_each_iteration: bool | None = True,
        name: str | None = None,
    ) -> "Dataset":
        """Draw each element at random from the next `buffer_size`. To mix fully, give the length.

        >>> [int(n) for n in tf.data.Dataset.range(10).shuffle(10, seed=42).take(3)] != [0, 1, 2]
        True
        """
        options = {"seeds": seed_pair(seed), "reshuffles": reshuffle_each_iteration is not False}
        return self._then("Shuffle", shuffling.shuffle, whole(buffer_size), **options)

    def repeat(self, count: TensorLike | None = None, name: str | None = None) -> "Dataset":
        """Go through the elements `count` times, or for ever.

        >>> [int(n) for n in tf.data.Dataset.range(2).repeat(2)]
        [0, 1, 0, 1]
        """
        return self._then("Repeat", streams.repeat, whole(-1 if count is None else count))

    def take(self, count: TensorLike, name: str | None = None) -> "Dataset":
        """Keep only the first `count` elements.

        >>> [int(n) for n in tf.data.Dataset.range(5).take(2)]
        [0, 1]
        """
        return self._then("Take", streams.take, whole(count))

    def skip(self, count: TensorLike, name: str | None = None) -> "Dataset":
        """Leave out the first `count` elements.

        >>> [int(n) for n in tf.data.Dataset.range(5).skip(3)]
        [3, 4]
        """
        return self._then("Skip", streams.skip, whole(count))

    def shard(self, num_shards: TensorLike, index: TensorLike, name: Any = None) -> "Dataset":
        """Keep one element in every `num_shards`, starting at `index`.

        >>> [int(n) for n in tf.data.Dataset.range(6).shard(3, 1)]
        [1, 4]
        """
        return self._then("Shard", streams.shard, whole(num_shards), whole(index))

    def unique(self, name: str | None = None) -> "Dataset":
        """Leave out each element that has come before.

        >>> [int(n) for n in tf.data.Dataset.from_tensor_slices([2, 1, 2]).unique()]
        [2, 1]
        """
        if getattr(self.element_spec, "dtype", None) not in {*dtypes.INDICES, dtypes.string}:
            raise TypeError("`tf.data.Dataset.unique` needs one int32, int64 or string component.")
        return self._then("Unique", streams.unique)

    def prefetch(self, buffer_size: TensorLike, name: str | None = None) -> "Dataset":
        """Let TensorFlow prepare elements ahead. Here each is still made when it is asked for.

        >>> len(tf.data.Dataset.range(3).prefetch(tf.data.AUTOTUNE))
        3
        """
        return self._then("Prefetch", lambda stream: stream)

    def cache(self, filename: str = "", name: str | None = None) -> "Dataset":
        """Keep the elements of the first whole pass, and hand out those from then on.

        >>> noise = tf.data.Dataset.range(1).map(lambda _: tf.random.normal([])).cache()
        >>> [float(x) for x in noise] == [float(x) for x in noise]
        True
        """
        if filename:
            raise unsupported("a cache in a file", "Leave the name out to cache in memory.")
        return self._then("Cache", streams.cache)

    def enumerate(self, start: TensorLike = 0, name: str | None = None) -> "Dataset":
        """Pair each element with its position.

        >>> [(int(i), int(n)) for i, n in tf.data.Dataset.range(5, 7).enumerate()]
        [(0, 5), (1, 6)]
        """
        return self.zip((self.counter(start), self))

    def concatenate(self, dataset: "Dataset", name: str | None = None) -> "Dataset":
        """This dataset's elements, and then another's.

        >>> [int(n) for n in tf.data.Dataset.range(2).concatenate(tf.data.Dataset.range(1))]
        [0, 1, 0]
        """
        ours, its = self.element_spec, dataset.element_spec
        kinds = [(nest.outline(x), [spec.dtype for spec in flat_specs(x)]) for x in (ours, its)]
        if kinds[0] != kinds[1]:
            raise TypeError(f"Incompatible dataset elements:\n  {ours} vs.\n  {its}")
        others = iter(flat_specs(its))
        spec = map_specs(lambda x: TensorSpec(common(x.dims, next(others).dims), x.dtype), ours)
        return self._then("Concatenate", streams.concatenate, dataset._tensor, spec=spec)

    def apply(self, transformation_func: Callable[..., Any]) -> "Dataset":
        """Call a function on the dataset as a whole, to keep a chain of steps in reading order.

        >>> len(tf.data.Dataset.range(9).apply(lambda numbers: numbers.take(2)))
        2
        """
        return transformation_func(self)


class DatasetV1(Dataset, graph_iterators.OldSpecNames):
    """A Dataset that also has the methods of TensorFlow 1."""

    make_one_shot_iterator = graph_iterators.make_one_shot_iterator
    make_initializable_iterator = graph_iterators.make_initializable_iterator
