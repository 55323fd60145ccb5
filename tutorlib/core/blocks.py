"""Run large work a block of rows at a time, on every core.

An op only promises `by_rows`. The cutting is all done here, for one op or for a chain of them
(engine/fusion.py). The kernels are the same, so the answers are too.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from tutorlib.core import cores, dtypes
from tutorlib.core.loops.busy import looped
from tutorlib.core.memory import is_transposed, new_array
from tutorlib.core.op import Op, Rule, Step
from tutorlib.core.shapes import element_count
from tutorlib.core.signature import AXES
from tutorlib.core.values import Array, Spec, known_ints

_WORTH_SHARING = 2**21  # values read and written; fewer take less time than waking a thread


def size(x: Any) -> int:
    return (isinstance(x, Spec) and element_count(x.dims)) or 0


def is_worth_sharing(steps: Sequence[Step]) -> bool:
    work = (step.op.passes * size(x) for step in steps for x in (*step.inputs, *step.outputs))
    return sum(work) >= _WORTH_SHARING


def tensors_to_cut(step: Step) -> set[Spec] | None:
    """The result, and the inputs that have a row for each of its rows. None if it cannot be cut."""
    (result,), tensors, axes = step.outputs, step.inputs, step.attrs.get("axis", ())
    if AXES in step.op.signature.kinds(2):  # a reduction
        tensors, axes = tensors[:1], known_ints(tensors[1]) if tensors[1:] else None
    # Integer arithmetic can refuse a value, and which error comes first must not depend on blocks.
    if result.dtype.is_integer or any(x.dtype is dtypes.string for x in tensors):
        return None
    if np.ravel(axes).dtype.hasobject or not all(map(size, [*tensors, result])):
        return None  # it merges every axis, or the axes or the shapes are not known yet
    rank = max(len(x.dims) for x in tensors)
    if not rank or 0 in np.ravel(axes) % rank or result.dims[0] == 1:
        return None
    return {result, *(x for x in tensors if len(x.dims) == rank and x.dims[0] == result.dims[0])}


def in_blocks(work: Rule, inputs: Sequence[Any], outputs: Sequence[Spec], cut: set[Spec]) -> Rule:
    """A kernel that calls `work(*inputs, *places)` on each block, with a place for each result.

    A block has its rows of the tensors in `cut`, and all of the rest. `out` is for the last result.
    """
    # Threads pass Python's lock at every NumPy call, so blocks are larger than would suit one core.
    each = -(-max(map(size, cut)) // (2 * cores.BLOCK * cores.count()))
    blocks = cores.slices(outputs[0].dims[0], each * cores.count())

    def kernel(*arrays: Any, out: Array | None = None) -> Sequence[Array]:
        given = [(array, x in cut) for array, x in zip(arrays, inputs, strict=True)]
        if any(array is out and not is_cut for array, is_cut in given):
            out = None
        if any(is_cut and is_transposed(array) for array, is_cut in given):
            return work(*arrays, *[None] * (len(outputs) - 1), out)
        results = [new_array(x.dims, x.dtype.numpy) for x in outputs[:-1]]
        results.append(new_array(outputs[-1].dims, outputs[-1].dtype.numpy) if out is None else out)

        def run_block(at: slice) -> None:
            places = [result[at] for result in results]
            found = work(*[array[at] if is_cut else array for array, is_cut in given], *places)
            for place, value in zip(places, found, strict=True):
                if value is not place:
                    place[...] = value

        cores.take_turns(run_block, blocks)
        return results

    return kernel


def run_large(op: Op, *arrays: Any, out: Array | None = None, **attrs: Any) -> Array:
    """Run the kernel of one op that promises `by_rows`, in blocks if that will be quicker."""
    forms = [(x.shape, x.dtype) if hasattr(x, "dtype") else (x, None) for x in arrays]
    return _kernel_for(op, *forms, **attrs)(*arrays, out=out)[0]


@lru_cache(maxsize=256)
def _kernel_for(op: Op, *forms: tuple[Any, Any], **attrs: Any) -> Rule:
    def work(*given: Any) -> list[Array]:
        return [op.kernel(*given[:-1], **attrs, **({"out": given[-1]} if op.writes_out else {}))]

    inputs = [x if dtype is None else Spec(x, dtypes.BY_NUMPY[dtype]) for x, dtype in forms]
    step = Step(op, inputs, attrs, [op.infer(*inputs, **attrs)])
    cut = tensors_to_cut(step)
    quick = work if cut is None else looped(work, work, len(inputs))
    if cut is None or not is_worth_sharing([step]):
        return lambda *arrays, out: quick(*arrays, out)
    return in_blocks(quick, inputs, step.outputs, cut)
