"""Pick elements by true and false."""

from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.language import tr
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.identity import cast
from tutorlib.ops.linear import gradient_op


def _infer_mask(x: Spec, mask: Spec, *, axis: int) -> Spec:
    if x.dims is None:
        return Spec(None, x.dtype)
    end = axis + len(mask.dims)
    if not compatible(x.dims[axis:end], mask.dims):
        raise Mistake(
            f"Shapes {x.dims[axis:end]} and {mask.dims} are incompatible",
            tr(
                "A mask needs one boolean for each thing it picks from {shape}.",
                shape=bracketed(x.dims),
            ),
            running=ValueError,
        )
    return Spec((*x.dims[:axis], None, *x.dims[end:]), x.dtype)


def _unmask(x: Array, shape: Any, mask: Array, *, axis: int) -> Array:
    result = np.zeros(shape, x.dtype)
    result[(slice(None),) * axis + (mask,)] = x
    return result


BooleanMask = Op(
    "BooleanMask", lambda x, mask, axis: x[(slice(None),) * axis + (mask,)],
    infer=_infer_mask, takes="tensor mask:bool", fresh=True,
)  # fmt: skip
BooleanMaskGrad = gradient_op("BooleanMaskGrad", _unmask, of=BooleanMask)


def boolean_mask(
    tensor: TensorLike, mask: TensorLike, axis: int | None = None, name: str = "boolean_mask"
) -> Tensor:
    """Keep the elements, or the rows, where the mask is true.

    >>> tf.boolean_mask([10, 20, 30], [True, False, True]).numpy()
    array([10, 30], dtype=int32)
    """
    mask = convert_to_tensor(mask)
    if mask.dims == ():
        raise ValueError("mask cannot be scalar.")
    if mask.dims is None:
        raise ValueError("Number of mask dimensions must be specified, even if some are None.")
    return BooleanMask(tensor, cast(mask, dtypes.bool), axis=axis or 0, name=name)
