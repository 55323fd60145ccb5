"""Inputs beyond those that an exercise draws, to show what its trials take for granted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tutorlib.exercises.values import Data, encode_array, to_array

Inputs = dict[str, Data]
Axis = tuple[str, int]


def stretched(drawn: Sequence[Inputs], rng: np.random.Generator) -> Iterator[Inputs]:
    """Each of `drawn` again, with one length or one argument's values changed."""
    groups = _axes_that_agree(drawn)
    for turn, inputs in enumerate(drawn):
        if groups and turn % 2:
            yield _resized(inputs, groups[turn // 2 % len(groups)], rng)
        elif inputs:
            way, which = divmod(turn // 2, len(inputs))
            name = list(inputs)[which]
            yield inputs | {name: _revalued(inputs[name], way % 5, rng)}


def _lengths(inputs: Inputs) -> dict[Axis, int]:
    lengths = {}
    for name, data in inputs.items():
        if (data["kind"], data.get("dtype")) == ("number", "int64"):
            lengths[name, 0] = data["values"][0]
        elif data["kind"] == "list":
            lengths[name, 0] = len(data["items"])
        else:
            lengths |= {(name, axis): n for axis, n in enumerate(data.get("shape", ()))}
    return lengths


def _axes_that_agree(drawn: Sequence[Inputs]) -> list[list[Axis]]:
    """Axes that are equally long in every draw probably must be, so they change together."""
    all_lengths = [_lengths(inputs) for inputs in drawn]
    groups = defaultdict(list)
    for axis in sorted({axis for lengths in all_lengths for axis in lengths}):
        groups[tuple(lengths.get(axis) for lengths in all_lengths)].append(axis)
    return list(groups.values())


def _resized(inputs: Inputs, group: Sequence[Axis], rng: np.random.Generator) -> Inputs:
    lengths, inputs = _lengths(inputs), dict(inputs)
    if (old := lengths.get(group[0], 0)) < 1:
        return inputs
    new = int(rng.choice([1, old + 1, old + 3]))
    kept = np.concatenate([np.arange(old), rng.integers(old, size=3)])[:new]
    for name, axis in group:
        data = inputs[name]
        if data["kind"] == "number":
            inputs[name] = data | {"values": [new]}
        elif data["kind"] == "list":
            inputs[name] = data | {"items": [data["items"][n] for n in kept]}
        else:
            inputs[name] = encode_array(
                data["kind"], to_array(data).take(kept, axis), data["dtype"]
            )
    return inputs


def _revalued(data: Data, way: int, rng: np.random.Generator, is_alone: bool = True) -> Data:
    """Some values made negative, zero, tied, fractional or larger. A lone setting only grows."""
    if data["kind"] in ("list", "tuple"):
        return data | {"items": [_revalued(item, way, rng, False) for item in data["items"]]}
    if not data.get("dtype", "").startswith(("float", "int")) or not data["values"]:
        return data
    array = to_array(data)
    fraction = 0.25 if array.dtype.kind == "f" else 1
    ways = [-array, array * 0, array * 0 + array.flat[0], array + fraction, array * 2]
    if data["kind"] == "number" and is_alone:
        changed = ways[3 + way % 2]
    else:
        changed = np.where(rng.random(array.shape) < 0.5, ways[way], array)
    return encode_array(data["kind"], np.asarray(changed, array.dtype), data["dtype"])
