"""Decide which nodes a run needs, and keep the programs compiled from them."""

from collections.abc import Iterable, Sequence
from typing import Any

from tutorlib.core.shapes import compatible
from tutorlib.engine.compiler import Program
from tutorlib.engine.fusion import fuse
from tutorlib.engine.graph import PerSession
from tutorlib.engine.node import Operation
from tutorlib.engine.simplifier import simplify
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.wording import graph_errors

_MOST_SHAPES = 8  # feeds that keep changing shape share one general program after this many


def needed_nodes(wanted: Iterable[Any], feeds: Iterable[SymbolicTensor] = ()) -> list[Operation]:
    """The nodes that these tensors and nodes depend on, in an order in which they can run.

    The search stops at a fed tensor: nothing behind it is needed.
    """
    fed = set(map(id, feeds))
    found: set[Operation] = set()
    waiting = list(wanted)
    while waiting:
        element = waiting.pop()
        node = element if isinstance(element, Operation) else element.op
        if id(element) in fed or node in found:
            continue
        if node.type == "Placeholder" and id(node.outputs[0]) in fed:
            continue
        found.add(node)
        waiting += node.inputs
        waiting += node.control_inputs
    used = {x.op for node in found for x in node.inputs}.union(*(n.control_inputs for n in found))
    return sorted(found, key=lambda node: (node.runs_last and node not in used, node.index))


class Plan:
    """How to get from some fed tensors to some fetched ones.

    `targets` are nodes to run for their effect. Knowing the exact shapes of the feeds lets the
    compiler do much of the work in advance, so there is one program for each set of shapes.
    """

    def __init__(
        self,
        fetches: Sequence[SymbolicTensor],
        feeds: Sequence[SymbolicTensor] = (),
        targets: Sequence[Operation] = (),
        resources: dict[PerSession, Any] | None = None,
    ) -> None:
        self.fetches, self.feeds = fetches, feeds
        self.nodes = needed_nodes([*fetches, *targets], feeds)
        self._resources = {} if resources is None else resources
        self._programs: dict[Any, Program] = {}

    def __call__(self, *arrays: Any) -> tuple[Any, ...]:
        """Run on one array for each feed. The results may share memory with anything."""
        return self.program_for(tuple([array.shape for array in arrays])).run(*arrays)

    def program_for(self, shapes: tuple[Any, ...]) -> Program:
        if (program := self._programs.get(shapes)) is not None:
            return program
        for tensor, shape in zip(self.feeds, shapes, strict=True):
            if not compatible(tensor.dims, shape):
                raise graph_errors.wrong_shape_fed(shape, tensor)
        if len(self._programs) >= _MOST_SHAPES:
            shapes = tuple([tensor.dims for tensor in self.feeds])
        if shapes not in self._programs:
            feeds = zip(self.feeds, shapes, strict=True)
            arguments, steps, results = simplify(self.nodes, feeds, self.fetches, self._resources)
            self._programs[shapes] = Program(arguments, fuse(steps, results), results)
        return self._programs[shapes]
