"""An Op says everything about one kind of operation. A Step is one use of an Op."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.dtypes import ANY, DType
from tutorlib.core.rules import broadcast, same
from tutorlib.core.signature import SHARED, Signature

Rule = Callable[..., Any]


@dataclass(eq=False, repr=False)
class Op:
    """One kind of operation: how to compute it, what shape it gives, and its gradient.

        Mul = Op("Mul", np.multiply, infer=broadcast).gradient(
            lambda upstream, out, x, y: upstream * y,
            lambda upstream, out, x, y: upstream * x,
        )

    Call it with its inputs in order, and any settings by keyword: `MatMul(a, b, transpose_b=True)`.
    The kernel and every rule receive those same arguments. An Op does not know who is listening:
    it hands itself to the current mode, which runs it now or adds it to a graph.
    """

    type: str  # TensorFlow's name for it
    kernel: Rule  # arrays in, an array out; it never changes its inputs
    _: KW_ONLY
    infer: Rule = same  # the Specs of the inputs in, the Spec of the output out, or a Mistake
    takes: str = "x y z"  # the names and kinds of the inputs: see signature.py
    dtypes: frozenset[DType] = ANY  # what the inputs that share a dtype may hold
    outputs: int | None = 1  # any other number, or None for "it varies", means a list
    stateful: bool = False  # running it twice is not the same as running it once
    broadcasts: bool = False  # its gradients must be summed back to the shapes of its inputs
    graph_check: Rule | None = None  # a further rule, where a graph is stricter than the kernel

    # The rest are promises that let the engine save time. All may be left out.
    checks_shapes: bool = False  # the kernel fails on bad shapes, so `infer` need not run first
    fresh: bool = False  # the result is new memory, and the kernel holds on to no input
    writes_out: bool = False  # the kernel can put its result in `out=`, which may be an input
    by_rows: bool = False  # the first two hold, and rows meet only if its axis is the first
    passes: int = 1  # its time for each value, if an addition takes 1: is it worth sharing?
    moves_values: bool = False  # it only rearranges, so it works on a partly known shape too
    skips_unused: bool = False  # for an output that nobody used, its rules take None, not zeros
    idle_if_alike: bool = False  # a result of the first input's shape and dtype is that input

    rules: Sequence[Rule | None] = field(default=(), init=False)
    joint_rule: Rule | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.signature = Signature(self.takes)
        self.only_dtype = next(iter(self.dtypes)) if len(self.dtypes) == 1 else None
        self.broadcasts |= self.infer is broadcast
        if isinstance(self.kernel, np.ufunc) and self.kernel.signature is None:
            self.writes_out = self.by_rows = True
        if self.by_rows:
            self.checks_shapes = self.fresh = True
        self.may_outgrow = self.fresh and {*self.signature.kinds(2)} == {SHARED}  # a column + a row

    def gradient(self, *rules: Rule | None) -> Self:
        """Give each input a rule, or None: `rule(upstream, out, *inputs)` is its gradient.

        `upstream` is the gradient of the output, `out`. Rules are written in ops, not in NumPy,
        so they work in a graph too, and can be differentiated in their turn.
        """
        self.rules = rules
        return self

    def joint_gradient(self, rule: Rule) -> Self:
        """Give one rule that returns a list, with a gradient or None for every input."""
        self.joint_rule = rule
        return self

    def __call__(self, *inputs: Any, name: str | None = None, **attrs: Any) -> Any:
        return current.mode.run(self, inputs, name, attrs)

    def __repr__(self) -> str:
        return f"<Op {self.type}>"


class Step:
    """An op, what went in and what came out: an entry on a tape, or a node in a graph."""

    __slots__ = ("attrs", "inputs", "op", "outputs")

    def __init__(
        self, op: Op, inputs: Sequence[Any], attrs: dict[str, Any], outputs: Sequence[Any]
    ) -> None:
        self.op = op
        self.inputs = inputs
        self.attrs = attrs
        self.outputs = outputs
