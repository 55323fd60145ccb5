"""Work on the leaves of nested lists, tuples and dictionaries."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

__all__ = ["assert_same_structure", "flatten", "is_nested", "map_structure", "pack_sequence_as"]

_NESTS = (list, tuple, dict)


def is_nested(seq: Any) -> bool:
    """Is this a list, a tuple or a dictionary?

    >>> tf.nest.is_nested({"w": 1})
    True
    """
    return isinstance(seq, _NESTS)


def flatten(structure: Any) -> list[Any]:
    """List the leaves, taking a dictionary's in the order of its sorted keys.

    >>> tf.nest.flatten({"b": [2, 3], "a": 1})
    [1, 2, 3]
    """
    if not isinstance(structure, _NESTS):
        return [structure]
    leaves = []
    for part in _parts(structure):
        if isinstance(part, _NESTS):
            leaves += flatten(part)
        else:
            leaves.append(part)
    return leaves


def pack_sequence_as(structure: Any, flat_sequence: Iterable[Any]) -> Any:
    """Undo `flatten`: arrange leaves as another structure is arranged.

    >>> tf.nest.pack_sequence_as({"b": [0, 0], "a": 0}, [1, 2, 3])
    {'b': [2, 3], 'a': 1}
    """
    leaves = list(flat_sequence)
    if len(leaves) != (wanted := len(flatten(structure))):
        raise ValueError(
            f"Could not pack sequence. Structure had {wanted} atoms, "
            f"but flat_sequence had {len(leaves)} items."
        )
    return refill(structure, iter(leaves))


def refill(structure: Any, leaves: Iterator[Any]) -> Any:
    """`pack_sequence_as` for a caller that knows it has the right number of leaves."""
    if not isinstance(structure, _NESTS):
        return next(leaves)
    parts = []
    for part in _parts(structure):
        parts.append(refill(part, leaves) if isinstance(part, _NESTS) else next(leaves))
    if type(structure) is list:
        return parts
    if isinstance(structure, dict):
        rebuilt = structure.copy()
        rebuilt.update(zip(sorted(structure), parts, strict=True))
        return rebuilt
    if hasattr(structure, "_fields"):
        return type(structure)(*parts)
    return parts if isinstance(structure, list) else tuple(parts)


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """Call a function on each leaf, keeping the arrangement.

    >>> tf.nest.map_structure(lambda n: n * 10, {"a": 1, "b": [2, 3]})
    {'a': 10, 'b': [20, 30]}
    """
    for other in structure[1:]:
        assert_same_structure(structure[0], other)
    results = [func(*leaves) for leaves in zip(*map(flatten, structure), strict=True)]
    return refill(structure[0], iter(results))


def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    """Raise unless two structures are arranged alike.

    >>> tf.nest.assert_same_structure([1, (2, 3)], ["a", ("b", "c")])
    """
    if outline(nest1, check_types) != outline(nest2, check_types):
        error = TypeError if outline(nest1, False) == outline(nest2, False) else ValueError
        raise error(
            "The two structures don't have the same nested structure.\n"
            f"  First structure: {nest1!r}\n  Second structure: {nest2!r}"
        )


def outline(structure: Any, with_types: bool = True) -> Any:
    """The arrangement without its leaves, in a form that can be a dictionary key."""
    if not isinstance(structure, _NESTS):
        return None
    keys = tuple(sorted(structure)) if isinstance(structure, dict) else None
    parts = tuple([outline(part, with_types) for part in _parts(structure)])
    return (type(structure) if with_types else None, keys, parts)


def _parts(structure: Any) -> Any:
    if isinstance(structure, dict):
        return [structure[key] for key in sorted(structure)]
    return structure


def unwrapped(structure: Any) -> Any:
    """A list or a tuple of one thing gives that thing. Anything else stays as it is."""
    is_single = isinstance(structure, list | tuple) and len(structure) == 1
    return structure[0] if is_single else structure
