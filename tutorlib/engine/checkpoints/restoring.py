"""Find the variables inside a nest of objects, and give saved values back to a nest like it.

A saved nest is a list of nodes. A variable's node is the key of its array; any other node maps the
names of an object's parts to their places in the list. Node 0 is the outermost object.
"""

import weakref
from collections.abc import Mapping
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Array
from tutorlib.engine.modes import eager_mode
from tutorlib.engine.variable import Variable

Nodes = list[Any]
_CONTAINERS = (list, tuple, dict)

_waiting: list["Restore"] = []


def catch_up() -> None:
    """Give saved values to the variables made since a restore. What holds variables calls this."""
    if _waiting:
        _waiting[:] = [restore for restore in _waiting if restore.hand_out()]


def is_trackable(thing: Any) -> bool:
    return isinstance(thing, (Variable, *_CONTAINERS)) or hasattr(type(thing), "_checkpoint_parts")


def parts_of(thing: Any) -> dict[str, Any]:
    if isinstance(thing, _CONTAINERS):
        parts = thing.items() if isinstance(thing, dict) else enumerate(thing)
    else:
        parts = thing._checkpoint_parts().items()
    return {str(name): part for name, part in parts if is_trackable(part)}


def survey(root: Any) -> tuple[Nodes, dict[str, Variable]]:
    """The nodes of a nest, and its variables, each under the shortest path that leads to it."""
    found, places = [(root, "")], {id(root): 0}
    nodes: Nodes = []
    variables = {}
    for thing, path in found:  # the list grows as the search goes on
        if isinstance(thing, Variable):
            nodes.append(f"{path}.ATTRIBUTES/VARIABLE_VALUE")
            variables[nodes[-1]] = thing
            continue
        nodes.append({})
        for name, part in parts_of(thing).items():
            if id(part) not in places:
                places[id(part)] = len(found)
                found.append((part, f"{path}{name.replace('.', '..').replace('/', '.S')}/"))
            nodes[-1][name] = places[id(part)]
    return nodes, variables


def value_of(variable: Variable) -> Array:
    with eager_mode():
        return variable.numpy() if variable.graph is None else variable.eval()


def load(variable: Variable, array: Array, session: Any = None) -> None:
    with eager_mode():
        variable.load(array, session)


class Restore:
    """Saved values on their way back. It lives while some object may still make a variable."""

    def __init__(self, roots: list[Any], nodes: Nodes, arrays: Mapping[str, Array]) -> None:
        self._nodes, self.unused = nodes, dict(arrays)
        self.restored: set[int] = set()
        self._met: set[int] = set()
        # The objects that lack a part that was saved, each with its place among the nodes.
        self._unfinished = [(0, weakref.ref(root)) for root in roots]
        if self.hand_out():
            _waiting.append(self)

    def hand_out(self) -> bool:
        """Restore the variables that exist by now. The result says whether more may come."""
        owners, self._unfinished = self._unfinished, []
        pairs: dict[str, Variable] = {}
        for place, reference in owners:
            self._met.discard(place)
            if (owner := reference()) is not None:
                self._pair_up(owner, place, pairs)
        for key, variable in pairs.items():  # check all before changing any
            _check_fit(variable, key, self.unused[key])
        for key, variable in pairs.items():
            load(variable, self.unused.pop(key))
            self.restored.add(id(variable))
        return bool(self._unfinished and self.unused)

    def _pair_up(self, thing: Any, place: int, pairs: dict[str, Variable]) -> bool:
        """Match a thing with a node. False means that its owner must look at it again later."""
        node = self._nodes[place]
        if isinstance(node, str) or isinstance(thing, Variable):
            if isinstance(node, str) and isinstance(thing, Variable) and node in self.unused:
                pairs.setdefault(node, thing)
            return True
        if place in self._met:
            return True
        self._met.add(place)
        parts = parts_of(thing)
        matched = [name in parts and self._pair_up(parts[name], node[name], pairs) for name in node]
        if not all(matched):
            if isinstance(thing, _CONTAINERS):  # Python has no weak reference to a list
                self._met.discard(place)
                return False
            self._unfinished.append((place, weakref.ref(thing)))
        return True


def _check_fit(variable: Variable, key: str, array: Array) -> None:
    if not compatible(variable.dims, array.shape):
        raise failure(
            ValueError,
            f"Received incompatible tensor with shape {array.shape} when attempting to restore "
            f"variable with shape {variable.shape} and name {variable.name}.",
            "The model has changed since this checkpoint was saved.",
        )
    check_dtype(variable, key, array)


def check_dtype(variable: Variable, key: str, array: Array) -> None:
    saved = dtypes.BY_NUMPY[array.dtype]
    if saved is not variable.dtype:
        words = (
            f"tensor_name = {key}; expected dtype {variable.dtype.kernel_name} does not equal "
            f"original dtype {saved.kernel_name}"
        )
        raise InvalidArgumentError(None, None, words)
