"""Layers that take a list of tensors and give one."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor
from tutorlib.keras.layers.base import Layer
from tutorlib.ops.names import primitives as ops


class _Merge(Layer):
    _combine: Any = operator.add

    def call(self, inputs: Any) -> Tensor:
        if not isinstance(inputs, list | tuple) or not inputs:
            words = "A merge layer should be called on a list of inputs."
            raise failure(ValueError, words, f"Write {type(self).__name__}()([first, second]).")
        if len({x.dtype for x in inputs}) > 1:
            inputs = [ops.cast(x, self._dtype) for x in inputs]
        return self._merge(list(inputs))

    def _merge(self, inputs: list[Tensor]) -> Tensor:
        """Element by element. A tensor with fewer axes is stretched after the batch's axis."""
        rank = max(len(x.dims) for x in inputs)
        lined_up = [
            x[(slice(None), *[None] * (rank - len(x.dims)))] if 0 < len(x.dims) < rank else x
            for x in inputs
        ]
        for sizes in zip(*(x.dims[1:] for x in lined_up if x.dims), strict=True):
            if len(set(sizes) - {1, None}) > 1:
                shapes = " and ".join(str(x.dims[1:]) for x in inputs)
                raise ValueError(f"Inputs have incompatible shapes. Received shapes {shapes}")
        return reduce(type(self)._combine, lined_up)


class Add(_Merge):
    """Add tensors of one shape, as a shortcut around some layers does.

    >>> tf.keras.layers.Add()([tf.ones([1, 2]), tf.ones([1, 2])]).numpy()
    array([[2., 2.]], dtype=float32)
    """


class Subtract(_Merge):
    """Take the second of two tensors from the first.

    >>> tf.keras.layers.Subtract()([tf.zeros([1, 2]), tf.ones([1, 2])]).numpy()
    array([[-1., -1.]], dtype=float32)
    """

    _combine = operator.sub

    def _merge(self, inputs: list[Tensor]) -> Tensor:
        if len(inputs) != 2:
            raise ValueError("A `Subtract` layer should be called on exactly 2 inputs.")
        return super()._merge(inputs)


class Multiply(_Merge):
    """Multiply tensors element by element.

    >>> tf.keras.layers.Multiply()([tf.constant([[2.0]]), tf.constant([[3.0]])]).numpy()
    array([[6.]], dtype=float32)
    """

    _combine = operator.mul


class Average(_Merge):
    """Average tensors element by element.

    >>> tf.keras.layers.Average()([tf.constant([[2.0]]), tf.constant([[3.0]])]).numpy()
    array([[2.5]], dtype=float32)
    """

    def _merge(self, inputs: list[Tensor]) -> Tensor:
        return super()._merge(inputs) / len(inputs)


class Maximum(_Merge):
    """Keep the largest of several tensors, element by element.

    >>> tf.keras.layers.Maximum()([tf.constant([[2.0]]), tf.constant([[3.0]])]).numpy()
    array([[3.]], dtype=float32)
    """

    _combine = ops.maximum


class Concatenate(_Merge):
    """Join tensors end to end, along the last axis unless told otherwise.

    >>> tf.keras.layers.Concatenate()([tf.ones([5, 2]), tf.ones([5, 3])]).shape
    TensorShape([5, 5])
    """

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def _merge(self, inputs: list[Tensor]) -> Tensor:
        shapes = [x.dims for x in inputs]
        columns = enumerate(zip(*shapes, strict=False))
        rank = len(shapes[0])
        differ = any(len(set(sizes) - {None}) > 1 for i, sizes in columns if i != self.axis % rank)
        if differ or any(len(shape) != rank for shape in shapes):
            raise ValueError(
                "A `Concatenate` layer requires inputs with matching shapes except for the "
                f"concatenation axis. Received: input_shape={shapes}"
            )
        return ops.concat(inputs, self.axis)


def _shortcut(layer: type[_Merge]) -> Callable[..., Any]:
    """A function that makes a layer and calls it."""

    def merge(inputs: Any, **kwargs: Any) -> Any:
        return layer(**kwargs)(inputs)

    merge.__name__ = merge.__qualname__ = layer.__name__.lower()
    merge.__doc__ = (layer.__doc__ or "").replace(f"{layer.__name__}()", merge.__name__)
    return merge


add, multiply, average = _shortcut(Add), _shortcut(Multiply), _shortcut(Average)


def concatenate(inputs: Any, axis: int = -1, **kwargs: Any) -> Any:
    """Make a Concatenate layer and call it.

    >>> tf.keras.layers.concatenate([tf.ones([5, 2]), tf.ones([5, 3])]).shape
    TensorShape([5, 5])
    """
    return Concatenate(axis, **kwargs)(inputs)
