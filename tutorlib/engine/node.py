"""A node of a graph: a Step that has not run yet, with a name."""

from collections.abc import Sequence
from typing import Any

from tutorlib.core.op import Op, Step
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Spec
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.wording import refusals


class Operation(Step, TensorFlowClass, home="tensorflow.python.framework.ops"):
    """One node. Tensors are the edges: `inputs` flow in and `outputs` flow out.

    >>> with tf.Graph().as_default():
    ...     tf.add(1, 2, name="total").op
    <tf.Operation 'total' type=AddV2>
    """

    _called_by_engine = ("__init__",)
    runs_last = False  # a variable of TensorFlow 1's older kind is fetched as the run leaves it

    def __init__(
        self,
        graph: Any,
        name: str,
        op: Op,
        inputs: Sequence[SymbolicTensor],
        attrs: dict[str, Any],
        specs: Sequence[Spec],
    ) -> None:
        self.graph, self.name = graph, name
        self.index = len(graph.nodes)  # a node's inputs always come from earlier nodes
        self.device: str = graph.current_device
        self.control_inputs: list[Operation] = list(graph.current_control_inputs)
        outputs = [SymbolicTensor(self, i, spec) for i, spec in enumerate(specs)]
        Step.__init__(self, op, tuple(inputs), attrs, outputs)

    @property
    def type(self) -> str:
        """The kind of operation, such as "AddV2". Many nodes may share it."""
        return self.op.type

    def values(self) -> tuple[SymbolicTensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        if name in self.attrs:
            return self.attrs[name]
        if name in ("T", "dtype") and self.outputs:
            return (self.inputs or self.outputs)[0].dtype
        raise ValueError(f"Operation '{self.name}' has no attr named '{name}'.")

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        """Run this node in the default session, for its effect."""
        refusals.session_for("execute operation using `run()`", session).run(self, feed_dict)

    @property
    def node_def(self) -> Any:
        """This node as a protocol buffer, which is what printing it shows."""
        from tutorlib.engine.graphs.graph_def import node_def

        return node_def(self)

    def __str__(self) -> str:
        return str(self.node_def)

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"
