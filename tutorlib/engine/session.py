"""A session runs a graph. It holds the values of the variables, which the graph does not."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.arrays import as_text
from tutorlib.core.context import current
from tutorlib.core.errors import unsupported
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.core.values import Array, TensorBase
from tutorlib.engine.graph import Graph, PerSession
from tutorlib.engine.graphs import session_parts
from tutorlib.engine.graphs.devices import Device, check_devices, list_local_devices
from tutorlib.engine.modes import get_default_graph
from tutorlib.engine.node import Operation
from tutorlib.engine.plan import Plan
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.wording import graph_errors
from tutorlib.language import tr

_MOST_PLANS = 256  # a loop that adds a node for every run must not keep every plan


class Session(ExplainsMissing, TensorFlowClass, home="tensorflow.python.client.session"):
    """Compute tensors of a graph, running only the nodes that they depend on.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    ...     session.run(tf.constant(5) * 3)
    np.int32(15)
    """

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        if not isinstance(target, str):
            raise TypeError(
                f'Argument `target` must be a string, but got "{type(target).__name__}". '
                'Did you do "Session(graph)" instead of "Session(graph=graph)"?'
            )
        if target:
            raise unsupported("sessions on other machines")
        self.graph = get_default_graph() if graph is None else graph
        self.config = config
        self._resources: dict[PerSession, Any] = {}
        self._plans: dict[Any, tuple[Any, Any]] = {}
        self._blocks = ExitStack()
        self._closed = False

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        """The value of each fetch, arranged as the fetches are. A node, as a fetch, gives None.

        `feed_dict` maps tensors, usually placeholders, to the values that they have in this run.
        """
        if self._closed:
            raise graph_errors.closed_session()
        if isinstance(feed_dict, SymbolicTensor):
            raise graph_errors.fetch_in_place_of_feeds()
        feed_dict = feed_dict or {}
        plan, places = self._plan_for(nest.flatten(fetches), feed_dict)
        if plan is None:
            return self._run_unusual(fetches, feed_dict)
        arrays = list(map(_as_feed, plan.feeds, feed_dict.values()))
        program = plan.program_for(tuple([array.shape for array in arrays]))
        results = list(map(_as_result, program.run(*arrays), program.is_private))
        return nest.refill(fetches, iter([None if i is None else results[i] for i in places]))

    @property
    def graph_def(self) -> Any:
        return self.graph.as_graph_def()

    def list_devices(self) -> list[Device]:
        return list_local_devices("/job:localhost/replica:0/task:0")

    def _plan_for(self, fetches: list[Any], feed_dict: Any) -> tuple[Plan | None, list[Any]]:
        """The plan for these fetches and feeds, and where each fetch is among its results."""
        key = (*map(_key, fetches), None, *map(_key, feed_dict))
        known = self._plans.get(key)
        if known is None:
            if len(self._plans) == _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            # Keeping what was asked for stops Python from giving its ids to other objects.
            known = self._plans[key] = self._new_plan(fetches, feed_dict), (*fetches, *feed_dict)
        return known[0]

    def _new_plan(self, fetches: list[Any], feed_dict: Any) -> tuple[Plan | None, list[Any]]:
        """There is none if a fetch or a feed has parts, or if a fetch is itself fed."""
        if not self.graph.nodes:
            raise graph_errors.empty_graph(fetches)
        if session_parts.has_parts(fetches, feed_dict):
            return None, []
        feeds = list(map(self._fed_tensor, feed_dict))
        tensors: list[SymbolicTensor] = []
        targets: list[Operation] = []
        places = []
        for element in map(self._fetched_element, fetches):
            is_node = isinstance(element, Operation)
            places.append(None if is_node else len(tensors))
            (targets if is_node else tensors).append(element)
        if set(map(id, tensors)) & set(map(id, feeds)):
            return None, []
        plan = Plan(tensors, feeds, targets, self._resources)
        check_devices(plan.nodes, self.config)
        return plan, places

    def _run_unusual(self, fetches: Any, feed_dict: Any) -> Any:
        """Take apart what has parts. A fetch that was fed comes back as it was given."""
        if session_parts.has_parts(fetches, feed_dict):
            parts = nest.map_structure(session_parts.in_parts, fetches)
            return self.run(parts, session_parts.fed_parts(feed_dict))
        fed = {id(self._fed_tensor(key)): value for key, value in feed_dict.items()}
        elements = list(map(self._fetched_element, nest.flatten(fetches)))
        others = iter(self.run([x for x in elements if id(x) not in fed], feed_dict))
        results = (
            np.array(fed[id(x)], x.dtype.numpy) if id(x) in fed else next(others) for x in elements
        )
        return nest.refill(fetches, results)

    def _fetched_element(self, fetch: Any) -> Any:
        try:
            element = self.graph.as_graph_element(fetch)
        except (TypeError, ValueError, KeyError) as error:
            raise graph_errors.bad_fetch(fetch, error) from None
        if getattr(element, "holds", None):  # a variable's name, such as "w:0", is its handle's
            element = self.graph.get_tensor_by_name(f"{element.op.name}/Read/ReadVariableOp:0")
            if not element.op.runs_last:
                raise unsupported("handles as results", "Fetch the variable, not its name.")
        return element

    def _fed_tensor(self, key: Any) -> SymbolicTensor:
        try:
            if isinstance(key, str):
                return self.graph.get_tensor_by_name(key)
            if isinstance(key, Operation):
                raise TypeError("Can not convert a Operation into a Tensor.")
            return self.graph.as_graph_element(key)
        except (TypeError, ValueError, KeyError) as error:
            raise graph_errors.bad_feed_key(error) from None

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        """Let `tensor.eval()` and `node.run()` use this session inside the block."""
        outer, current.session = current.session, self
        try:
            yield self
        finally:
            self._give_way_to(outer)

    def _give_way_to(self, outer: "Session | None") -> None:
        if current.session is self:
            current.session = outer
        elif current.session is not None:
            raise graph_errors.closed_out_of_order(self)

    def close(self) -> None:
        """Let go of the variables' values. The session cannot run again."""
        self._closed = True
        self._resources.clear()
        self._plans.clear()

    def __enter__(self) -> Self:
        self._blocks.enter_context(self.graph.as_default())
        return self._blocks.enter_context(self.as_default())

    def __exit__(self, *exception: object) -> None:
        self._blocks.close()
        self.close()


class InteractiveSession(Session, home="tensorflow.python.client.session"):
    """A session that is the default from the moment it is made, with no `with` block."""

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        if graph is not None:
            self._blocks.enter_context(graph.as_default())
        self._blocks.callback(self._give_way_to, current.session)
        current.session = self

    def close(self) -> None:
        super().close()
        self._blocks.close()


def _key(element: Any) -> Any:
    return element if type(element) is str else id(element)


def _as_feed(tensor: SymbolicTensor, value: Any) -> Array:
    if type(value) is not np.ndarray and isinstance(value, TensorBase):
        raise graph_errors.tensor_fed(value, tensor)
    if tensor.dtype is dtypes.string:
        if not all(isinstance(item, str | bytes) for item in np.asarray(value, object).flat):
            raise graph_errors.wrong_kind_fed(value, tensor, tr("It takes only text."))
        return as_text(value)
    try:
        return np.asarray(value, tensor.dtype.numpy)
    except OverflowError:
        cause = tr("A number is too large for it.")
        raise graph_errors.wrong_kind_fed(value, tensor, cause) from None
    except ValueError as error:
        raise graph_errors.unconvertible_fed(error, tensor) from None


def _as_result(array: Array, is_private: bool) -> Any:
    """The learner may change what a run returns, so it must share no memory with anything."""
    if not array.ndim:
        return array if isinstance(array, np.generic) else array[()]
    return array if is_private else array.copy()
