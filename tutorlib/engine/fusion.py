"""Join steps on large tensors into chains, which run a block of rows at a time on every core.

Alone, each step of `softmax(x * 2 + 1)` would fill a large array before the next one began. In a
chain, a block goes through all the steps while it is in the cache, and only the results that are
needed later are ever whole. The kernels are the same, so the answers are too.
"""

import math
from collections import Counter
from typing import Any

import numpy as np

from tutorlib.core import cores, dtypes
from tutorlib.core.memory import is_transposed, new_array
from tutorlib.core.op import Op
from tutorlib.core.shapes import fully_known
from tutorlib.core.signature import AXES
from tutorlib.core.values import Array, Spec, is_certain
from tutorlib.engine.compiler import Program
from tutorlib.engine.simplifier import Instruction

_WORTH_FUSING = 2**21  # values read and written; fewer take less time than waking a thread


def fuse(instructions: list[Instruction], results: list[Spec]) -> list[Instruction]:
    """The same work, with one instruction for each chain. A chain runs when it is first needed."""
    uses = Counter([*results, *(x for step in instructions for x in step.inputs)])
    fused: list[Instruction] = []
    chain = _Chain()
    for step in instructions:
        follows = not chain.made.isdisjoint(step.inputs)
        cut = _inputs_to_cut(step) if follows or _is_large(step) else None
        if follows if cut is None else not chain.fits(step, cut):
            fused += chain.finished(uses)
            chain = _Chain()
        if cut is None:
            fused.append(step)
        else:
            chain.add(step, cut)
    return fused + chain.finished(uses)


def _size(x: Spec) -> int:
    return math.prod(x.dims) if fully_known(x.dims) else 0


def _is_large(step: Instruction) -> bool:
    return step.op.by_rows and max(map(_size, [*step.inputs, *step.outputs])) > cores.BLOCK


def _inputs_to_cut(step: Instruction) -> set[Spec] | None:
    """The inputs that have a row for each row of the result. None if the step cannot be cut up."""
    if not step.op.by_rows or not all(map(_size, [*step.inputs, *step.outputs])):
        return None
    (result,), tensors, axes = step.outputs, step.inputs, step.attrs.get("axis", ())
    # Integer arithmetic can refuse a value, and which error comes first must not depend on blocks.
    if result.dtype.is_integer or any(x.dtype is dtypes.string for x in tensors):
        return None
    if AXES in step.op.signature.kinds(2):  # a reduction
        if len(tensors) == 1 or not is_certain(tensors[1]):
            return None
        tensors, axes = tensors[:1], tensors[1].known
    rank = max(len(x.dims) for x in tensors)
    if not rank or 0 in np.ravel(axes) % rank or result.dims[0] == 1:
        return None
    return {x for x in tensors if len(x.dims) == rank and x.dims[0] == result.dims[0]}


class _Chain:
    """Steps with the same number of rows. A block has its rows of `cut`, and all of `whole`."""

    def __init__(self) -> None:
        self.steps: list[Instruction] = []
        self.made: set[Spec] = set()
        self.cut: set[Spec] = set()
        self.whole: set[Spec] = set()

    def fits(self, step: Instruction, cut: set[Spec]) -> bool:
        same_rows = not self.steps or step.outputs[0].dims[0] == self.steps[0].outputs[0].dims[0]
        return same_rows and not (cut & self.whole or (set(step.inputs) - cut) & self.cut)

    def add(self, step: Instruction, cut: set[Spec]) -> None:
        self.steps.append(step)
        self.made.update(step.outputs)
        self.cut.update(cut, step.outputs)
        self.whole.update(set(step.inputs) - cut)

    def finished(self, uses: Counter[Spec]) -> list[Instruction]:
        """One instruction for the whole chain, if that will be quicker than its steps."""
        read = Counter(x for step in self.steps for x in step.inputs)
        if sum(map(_size, [*read.elements(), *self.made])) < _WORTH_FUSING:
            return self.steps
        inputs = [x for x in read if x not in self.made]
        outputs = [x for step in self.steps for x in step.outputs if uses[x] > read[x]]
        is_cut = [x in self.cut for x in inputs]
        rows, values = outputs[0].dims[0], max(map(_size, self.cut))
        in_one_piece = Program(inputs, self.steps, outputs)
        on_a_block = Program(inputs, self.steps, outputs, takes_places=True)

        def kernel(*arrays: Array, out: Array | None = None) -> list[Array]:
            given = list(zip(arrays, is_cut, strict=True))
            if any(cut and is_transposed(x) for x, cut in given):
                return in_one_piece.function(*arrays)
            results = [new_array(x.dims, x.dtype.numpy) for x in outputs[:-1]]
            if out is None or any(x is out and not cut for x, cut in given):
                out = new_array(outputs[-1].dims, outputs[-1].dtype.numpy)
            results.append(out)

            def run_block(at: slice) -> None:
                places = [result[at] for result in results]
                found = on_a_block.function(*[x[at] if cut else x for x, cut in given], *places)
                for place, value in zip(places, found, strict=True):
                    if value is not place:
                        place[...] = value

            cores.in_blocks(run_block, rows, values)
            return results

        promises: Any = {"checks_shapes": True, "fresh": True, "writes_out": True}
        op = Op("InBlocks", kernel, takes="*inputs:any", outputs=None, **promises)
        fused = Instruction(op, inputs, {}, outputs)
        fused.nodes = [node for step in self.steps for node in step.nodes]
        return [fused]
