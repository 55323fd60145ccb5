"""Work out, before a run, everything that depends only on shapes and constants."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tutorlib.core.errors import Mistake
from tutorlib.core.inference import diagnose, infer
from tutorlib.core.memory import check_room
from tutorlib.core.op import Step
from tutorlib.core.shapes import Dims, fully_known
from tutorlib.core.values import Spec, is_certain
from tutorlib.engine.graph import PerSession
from tutorlib.engine.node import Operation
from tutorlib.engine.wording import graph_errors
from tutorlib.ops.state import Handle

_LARGEST_FOLDED = 4096  # elements; larger constants are cheaper to recompute than to keep


class Instruction(Step):
    """A node that is left to run, or a chain of them. Its inputs and outputs are exact Specs."""

    __slots__ = ("nodes",)
    nodes: list[Operation]


class Constant(Spec):
    """A value that is ready before the run: an array, or a variable's Cell."""

    __slots__ = ("holds", "value")

    def __init__(self, spec: Spec, value: Any) -> None:
        super().__init__(spec.dims, spec.dtype, spec.known)
        self.holds, self.value = getattr(spec, "holds", None), value


def simplify(
    nodes: Sequence[Operation],
    feeds: Iterable[tuple[Any, Dims]],
    fetches: Sequence[Any],
    resources: dict[PerSession, Any],
) -> tuple[list[Spec], list[Instruction], list[Spec]]:
    """The arguments, instructions and results of a run with feeds of these shapes."""
    specs: dict[int, Spec] = {id(tensor): _fed(tensor, dims) for tensor, dims in feeds}
    arguments = list(specs.values())
    instructions = []
    for node in nodes:
        op, inputs = node.op, [specs[id(x)] for x in node.inputs]
        attrs = _with_resources(node.attrs, resources)
        try:
            outputs = infer(op, inputs, attrs, fold=_LARGEST_FOLDED)
            if not inputs and not op.stateful:
                value = op.kernel(**attrs)
                values = [value] if op.outputs == 1 else value or []
                outputs = [Constant(*pair) for pair in zip(outputs, values, strict=True)]
            for spec in outputs:
                if fully_known(spec.dims):
                    check_room(spec.dims, spec.dtype.size)
        except (Mistake, MemoryError) as error:
            mistake: Any = diagnose(error, op, (), attrs)
            raise graph_errors.failed_at(node, mistake) from None

        if op.outputs == 1 and not op.stateful and inputs:
            (out,) = outputs
            if is_certain(out):
                outputs = [Constant(out, out.known)]
            elif op.idle_if_alike and _alike(out, inputs[0]):
                outputs = [inputs[0]]
        if op.stateful or any(_is_new(spec, inputs) for spec in outputs):
            instructions.append(Instruction(op, inputs, attrs, outputs))
            instructions[-1].nodes = [node]
        for spec, tensor in zip(outputs, node.outputs, strict=True):
            specs.setdefault(id(tensor), spec)  # a fed output keeps what it was fed

    results = [specs[id(tensor)] for tensor in fetches]
    return arguments, _without_unused(instructions, results), results


def _fed(tensor: Any, dims: Dims) -> Spec:
    return Spec(dims, tensor.dtype) if tensor.holds is None else Handle(tensor.holds)


def _with_resources(attrs: Mapping[str, Any], resources: dict[PerSession, Any]) -> dict[str, Any]:
    resolved = dict(attrs)
    for key, value in attrs.items():
        if type(value) is PerSession:
            if value not in resources:
                resources[value] = value.make()
            resolved[key] = resources[value]
    return resolved


def _alike(first: Spec, second: Spec) -> bool:
    return fully_known(first.dims) and first.dims == second.dims and first.dtype is second.dtype


def _is_new(spec: Spec, inputs: list[Spec]) -> bool:
    return type(spec) is not Constant and not (inputs and spec is inputs[0])


def _without_unused(instructions: list[Instruction], results: list[Spec]) -> list[Instruction]:
    needed, kept = set(results), []
    for instruction in reversed(instructions):
        if instruction.op.stateful or not needed.isdisjoint(instruction.outputs):
            kept.append(instruction)
            needed.update(instruction.inputs)
    return kept[::-1]
