"""What surrounds a graph's nodes: name scopes, devices, control dependencies and collections."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from tutorlib.core.context import temporarily
from tutorlib.core.tracebacks import Public
from tutorlib.engine.graphs.devices import merged_device
from tutorlib.engine.graphs.naming import Names


class GraphKeys:
    """The names of the standard collections."""

    GLOBAL_VARIABLES = VARIABLES = "variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    LOCAL_VARIABLES = "local_variables"
    GLOBAL_STEP = "global_step"
    LOSSES = "losses"
    REGULARIZATION_LOSSES = "regularization_losses"
    SUMMARIES = "summaries"
    TRAIN_OP = "train_op"
    UPDATE_OPS = "update_ops"
    WEIGHTS = "weights"
    BIASES = "biases"


class GraphSettings(Public):
    """The part of a Graph that says how the next node is named, placed and ordered."""

    def __init__(self) -> None:
        self.names = Names()
        self.current_device = ""
        self.current_control_inputs: tuple[Any, ...] = ()
        self.seed: int | None = None
        self._collections: dict[Any, list[Any]] = {}

    def name_scope(self, name: str | None) -> AbstractContextManager[str]:
        """Put "name/" before the names of the nodes made inside the block."""
        return self.names.scoped(name)

    def get_name_scope(self) -> str:
        return self.names.scope

    @contextmanager
    def device(self, device_name_or_function: str | None) -> Iterator[None]:
        """Mark the nodes made inside the block with a device. All of them still run on this CPU."""
        device = merged_device(self.current_device, device_name_or_function)
        with temporarily(self, current_device=device):
            yield

    @contextmanager
    def control_dependencies(self, control_inputs: Any) -> Iterator[None]:
        """Make the nodes made inside the block wait for these. None lifts all such waits."""
        waits = []
        if control_inputs is not None:
            nodes = [self._as_node(x) for x in control_inputs if x is not None]
            waits = [*self.current_control_inputs, *nodes]
        with temporarily(self, current_control_inputs=tuple(dict.fromkeys(waits))):
            yield

    def _as_node(self, element: Any) -> Any:
        raise NotImplementedError

    def add_to_collection(self, name: Any, value: Any) -> None:
        """Keep a value in a named list that belongs to this graph."""
        self.get_collection_ref(name).append(value)

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        """A copy of a named list, or of the items in it whose names start with `scope`."""
        items = self._collections.get(name, [])
        if scope is None:
            return list(items)
        return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]

    def clear_collection(self, name: Any) -> None:
        self._collections.pop(name, None)
