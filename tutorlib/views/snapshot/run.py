"""What flows along every edge when a session runs, found without disturbing that session."""

import bisect
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tutorlib.views.snapshot.graph import Node, ancestors, snapshot_graph
from tutorlib.views.snapshot.tensor import framework_of

_OPAQUE = ("resource", "variant")  # dtypes whose values cannot be fetched


@dataclass(frozen=True)
class Run:
    nodes: list[Node]  # those that the fetches need, in an order in which they can run
    values: dict[str, Any]  # by the name of the tensor
    failed: Node | None = None  # if the run stopped: the last of `nodes`, and why
    error: str = ""


def new_session(graph: Any) -> Any:
    """A session that runs the graph on this machine, whichever devices its nodes ask for."""
    v1 = framework_of(graph).compat.v1
    return v1.Session(graph=graph, config=v1.ConfigProto(allow_soft_placement=True))


class Rehearsal:
    """Runs a graph in sessions of its own, each starting with a copy of the learner's variables.

    With no session to copy, the variables start at their initial values.
    """

    def __init__(self, graph: Any, feed_dict: Any = None, session: Any = None) -> None:
        self.graph, self.tf = graph, framework_of(graph)
        self.nodes = snapshot_graph(graph)
        self.feeds = {graph.as_graph_element(key).name: x for key, x in (feed_dict or {}).items()}
        self._variables = [
            *graph.get_collection("variables"),
            *graph.get_collection("local_variables"),
        ]
        if session is not None:
            self._state = self._read_variables(session)
            return
        with new_session(graph) as fresh:
            for variable in self._variables:
                with suppress(self.tf.errors.OpError):  # its first value may need a feed
                    fresh.run(variable.initializer, self.feeds)
            self._state = self._read_variables(fresh)

    def _read_variables(self, session: Any) -> list[tuple[Any, Any]]:
        state = []
        for variable in self._variables:
            with suppress(self.tf.errors.FailedPreconditionError):  # uninitialised, and stays so
                state.append((variable.initializer, session.run(variable)))
        return state

    def scratch_session(self) -> Any:
        """A new session, holding a copy of the variables."""
        scratch = new_session(self.graph)
        for initializer, value in self._state:
            scratch.run(initializer, {initializer.inputs[1]: value})
        return scratch

    def run(self, fetches: Sequence[str]) -> Run:
        """Run as `session.run(fetches)` would. Each fetch is the name of a tensor or a node."""
        wanted = {fetch.partition(":")[0] for fetch in fetches if fetch not in self.feeds}
        needed = ancestors(self.nodes, wanted, self.feeds)
        outcome = self._attempt(needed)
        if isinstance(outcome, dict):
            return Run(needed, outcome)

        def fails(length: int) -> bool:
            return not isinstance(self._attempt(needed[:length]), dict)

        length = bisect.bisect_left(range(len(needed) + 1), True, key=fails)
        before, error = self._attempt(needed[: length - 1]), self._attempt(needed[:length])
        if not length or not isinstance(before, dict) or isinstance(error, dict):
            raise outcome
        # TensorFlow wraps the cause in a report of where the node was made.
        cause = error.__context__ if isinstance(error.__context__, type(error)) else error
        words = str(getattr(cause, "message", cause)).partition("[[{{")[0]
        words = re.sub(r"^Graph execution error:\s*Detected at node '.*'", "", words).strip()
        return Run(needed[:length], before, needed[length - 1], f"{type(error).__name__}: {words}")

    def _attempt(self, nodes: list[Node]) -> dict[str, Any] | Exception:
        tensors = [out.tensor for node in nodes for out in node.outputs if out.dtype not in _OPAQUE]
        tensors += self.feeds
        effects = [node.name for node in nodes if not node.outputs]
        with self.scratch_session() as scratch:
            try:
                values, _ = scratch.run([tensors, effects], self.feeds)
            except self.tf.errors.OpError as error:
                return error
        return dict(zip(tensors, values, strict=True))
