"""Where each variable of a model goes in a file of weights.

Keras finds a layer by the attributes that lead to it, and in a list by its class and position:
"layers/dense_1" is the second Dense. A layer's own name would change each time its cell is run.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import filterfalse
from typing import Any

from tutorlib.core.errors import explained, failure
from tutorlib.core.values import Array
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.lookup import warn
from tutorlib.keras.models.describing import is_ours
from tutorlib.keras.optimizers.base import Optimizer
from tutorlib.keras.optimizers.rules import RMSprop
from tutorlib.keras.state import snake_case
from tutorlib.keras.variable import Variable, each_once


def places(model: Any) -> Iterator[tuple[str, Any, list[Variable]]]:
    """Each layer and optimizer once: its group in the file, itself, and its own variables."""
    seen: dict[int, Any] = {}
    waiting = [("", model)]
    while waiting:
        path, thing = waiting.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            if isinstance(thing, Layer):
                yield f"{path}vars", thing, each_once(thing._own_weights())
            elif isinstance(thing, Optimizer):
                yield f"{path}vars", thing, _state_of(thing, model)
            waiting += [(f"{path}{name}/", part) for name, part in _parts(thing)][::-1]


def _parts(thing: Any) -> list[tuple[str, Any]]:
    if not isinstance(thing, Layer | Optimizer):
        counts: Counter[str] = Counter()
        parts = []
        for part in filter(_holds_state, thing.values() if isinstance(thing, dict) else thing):
            saved = isinstance(part, Layer | Optimizer)
            kind = snake_case(type(part).__name__) if saved else "container"
            parts.append((f"{kind}_{counts[kind]}" if counts[kind] else kind, part))
            counts[kind] += 1
        return parts
    held = {name: x for name, x in _attributes(thing).items() if _holds_state(x)}
    if hasattr(thing, "get_layer"):
        held["layers"] = _layers_of(thing)
    # By the alphabet, with private names last. A graph of layers gives its list first.
    first = "layers" if _is_graph(thing) else None
    return sorted(held.items(), key=lambda x: (x[0] != first, x[0].startswith("_"), x[0]))


def _attributes(thing: Any) -> dict[str, Any]:
    """What it holds, and what the properties of the learner's own class give."""
    found = {name: x for name, x in vars(thing).items() if name != "_made_with"}
    for cls in filterfalse(is_ours, type(thing).__mro__):
        for name in (name for name, x in vars(cls).items() if isinstance(x, property)):
            with suppress(Exception):
                found[name] = getattr(thing, name)
    return found


def _holds_state(x: Any) -> bool:
    return isinstance(x, Layer | Optimizer | list | tuple | dict)


def _is_graph(layer: Any) -> bool:
    return hasattr(layer, "_stack") or getattr(layer, "_wiring", None) is not None


def _layers_of(layer: Any) -> list[Any]:
    return layer.layers if _is_graph(layer) else layer._sublayers_by_arrival()


def _weights_of(layer: Any) -> list[Variable]:
    inner = [weight for part in _layers_of(layer) for weight in _weights_of(part)]
    return each_once([*layer._own_weights(), *inner])


def _state_of(optimizer: Any, model: Any) -> list[Variable]:
    """An optimizer's variables, with its slots in the order in which Keras makes them."""
    if not getattr(optimizer, "_slots", None):
        return optimizer.variables
    rows = dict(zip(map(id, optimizer._trained), optimizer._slots, strict=True))
    if list(rows) == list(map(id, model.trainable_weights)):
        rows = {id(x): rows[id(x)] for x in _weights_of(model) if id(x) in rows}
    late = ["momentum", "average_gradient"] if isinstance(optimizer, RMSprop) else ["velocity_hat"]
    slots = [pair for row in rows.values() for pair in zip(optimizer._slot_names, row, strict=True)]
    slots.sort(key=lambda pair: late.index(pair[0]) if pair[0] in late else -1)
    in_order, ids = (slot for _, slot in slots), {id(slot) for _, slot in slots}
    return [next(in_order) if id(x) in ids else x for x in optimizer.variables]


def restore(model: Any, groups: Mapping[str, Mapping[str, Array]], skip_mismatch: bool) -> None:
    """Give a model the arrays of a file."""
    wanted = []
    for path, owner, variables in places(model):
        saved = groups.get(path, {})
        if isinstance(owner, Optimizer) and len(saved) != len(variables):
            warn(
                f"Skipping variable loading for optimizer '{owner.name}', because it has "
                f"{len(variables)} variables whereas the saved optimizer has "
                f"{len(saved)} variables."
            )
        else:
            wanted.append((owner.name, variables, [saved[str(i)] for i in range(len(saved))]))
    assign_all(wanted, skip_mismatch)


def assign_all(wanted: list[tuple[str, list[Variable], list[Array]]], skip_mismatch: bool) -> None:
    """Give each owner's variables their arrays. If any does not fit, nothing changes."""
    values, faults = [], []
    for name, variables, arrays in wanted:
        shapes, saved = [x.dims for x in variables], [x.shape for x in arrays]
        if shapes == saved:
            pairs = zip(variables, arrays, strict=True)
            values += [(x, array.astype(x.dtype.numpy, copy=False)) for x, array in pairs]
        else:
            faults.append(f"'{name}' expected variables of shapes {shapes}, but received {saved}.")
    if faults:
        words = f"A total of {len(faults)} objects could not be loaded."
        if not skip_mismatch:
            advice = "Weights fit only a model with the same layers. Nothing was changed."
            raise failure(ValueError, words, *faults[:5], advice)
        warn(explained(words, *faults[:5]))
    for variable, value in values:
        variable.assign(value)
