"""Join steps on large tensors into chains, which run a block of rows at a time on every core.

Alone, each step of `softmax(x * 2 + 1)` would fill a large array before the next one began. In a
chain, a block goes through all the steps while it is in the cache, and only the results that are
needed later are ever whole.
"""

from collections import Counter
from functools import partial
from typing import Any

from tutorlib.core import cores
from tutorlib.core.blocks import in_blocks, is_worth_sharing, size, tensors_to_cut
from tutorlib.core.loops.busy import looped
from tutorlib.core.loops.formulas import UNFOLLOWED, called
from tutorlib.core.op import Op
from tutorlib.core.signature import AXES
from tutorlib.core.values import Spec, known_ints
from tutorlib.engine.compiler import Program
from tutorlib.engine.simplifier import Constant, Instruction


def fuse(instructions: list[Instruction], results: list[Spec]) -> list[Instruction]:
    """The same work, with one instruction for each chain. A chain runs when it is first needed."""
    uses = Counter([*results, *(x for step in instructions for x in step.inputs)])
    fused: list[Instruction] = []
    chain = _Chain()
    for step in instructions:
        follows = not chain.made.isdisjoint(step.inputs)
        is_large = step.op.by_rows and max(map(size, [*step.inputs, *step.outputs])) > cores.BLOCK
        cut = tensors_to_cut(step) if step.op.by_rows and (follows or is_large) else None
        if follows if cut is None else not chain.fits(step, cut):
            fused += chain.finished(uses)
            chain = _Chain()
        if cut is None:
            fused.append(step)
        else:
            chain.add(step, cut)
    return fused + chain.finished(uses)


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
        self.cut.update(cut)
        self.whole.update(set(step.inputs) - cut)

    def finished(self, uses: Counter[Spec]) -> list[Instruction]:
        """One instruction for the whole chain, if that will be quicker than its steps."""
        if not is_worth_sharing(self.steps):
            return self.steps
        read = Counter(x for step in self.steps for x in step.inputs)
        inputs = [x for x in read if x not in self.made]
        outputs = [x for step in self.steps for x in step.outputs if uses[x] > read[x]]
        program = Program(inputs, self.steps, outputs, takes_places=True)  # it explains errors too
        follow = partial(_follow, self.steps, inputs, outputs)
        work = looped(lambda *arrays: program.function(*arrays), follow, len(inputs))
        kernel = in_blocks(work, inputs, outputs, self.cut)
        op = Op("InBlocks", kernel, takes="*inputs:any", outputs=None, fresh=True, writes_out=True)
        fused = Instruction(op, inputs, {}, outputs)
        fused.nodes = [node for step in self.steps for node in step.nodes]
        return [fused]


def _follow(
    steps: list[Instruction], inputs: list[Spec], outputs: list[Spec], *formulas: Any
) -> list[Any]:
    """Run a chain on formulas. A kernel that cannot be followed stays one call, between loops."""
    values = dict(zip(inputs, formulas, strict=False))
    values |= {x: x.value for x in inputs if type(x) is Constant and x.dims == ()}
    for step in steps:
        kinds = zip(step.inputs, step.op.signature.kinds(len(step.inputs)), strict=True)
        operands = [known_ints(x) if kind is AXES else values[x] for x, kind in kinds]
        kernel = partial(step.op.kernel, **step.attrs)
        try:
            values[step.outputs[0]] = kernel(*operands)
        except UNFOLLOWED:
            values[step.outputs[0]] = called(kernel, *operands)
    return [values[x] for x in outputs]
