"""Rare ops whose public functions differ only in their help share one definition."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.arrays import QUIET, to_array
from tutorlib.core.op import Op
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import in_order


def wrapper(op: Op, path: str, sentence: str, *example: Any) -> Callable[..., Tensor]:
    """The function `tf.path`. Its help is the sentence, and a call on the example's inputs."""

    def of_one(x: TensorLike, name: str | None = None) -> Tensor:
        return op(x, name=name)

    def of_two(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
        return op(*in_order(x, y), name=name)

    function = of_two if len(example) == 2 else of_one
    function.__name__ = function.__qualname__ = path.rpartition(".")[2]
    inputs = ", ".join(map(repr, example))
    result = QUIET.copy().run(op.kernel, *map(to_array, example))
    function.__doc__ = f"{sentence}\n\n>>> tf.{path}({inputs}).numpy()\n{result!r}"
    return function
