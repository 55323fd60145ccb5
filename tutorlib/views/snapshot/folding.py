"""Gather a graph's nodes into groups, so that a graph of any size fits on a page."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from tutorlib.views.snapshot.graph import Node, ancestors

_COMFORTABLE = 22  # boxes; scopes are opened unasked only while the picture stays this small
_CROWDED = 40  # a scope with more parts than this is cut into runs of consecutive parts
_RUNS = 10
_MOST_NEIGHBOURS = 60  # nodes that are considered for a place beside those that are wanted


@dataclass(eq=False)
class Group:
    """A name scope, a run of nodes, or (with no parts) a node and the helpers tucked into it."""

    name: str
    nodes: list[Node] = field(default_factory=list)
    parts: list["Group"] = field(default_factory=list)

    def groups(self) -> Iterator["Group"]:
        """The groups inside this one that can be opened, outermost first."""
        level = [self]
        while level := [part for group in level for part in group.parts if part.parts]:
            yield from level


def outline(nodes: list[Node], *, tuck_variables: bool = True) -> Group:
    """The whole graph as a tree of groups."""
    owners = _variable_owners(nodes) if tuck_variables else {}
    if len(nodes) - len(owners) > _COMFORTABLE:
        _tuck_initial_values(nodes, owners)
    leaves = {node.name: Group(node.name, [node]) for node in nodes if node.name not in owners}
    for node in nodes:
        if node.name in owners:
            leaves[owners[node.name]].nodes.append(node)
    return _group("", list(leaves.values()), 0)


def neighbourhood(nodes: list[Node], wanted: set[str], room: int) -> list[Node]:
    """The wanted nodes, their ancestors, and what else was built with them while there is room.

    A notebook's graph also holds earlier examples, and a copy from each earlier run of a cell.
    Copies are left out. When room is short, so is whatever has no link to the wanted nodes.
    """
    shown = ancestors(nodes, wanted)
    place = {node.name: at for at, node in enumerate(nodes)}
    first, last = place[shown[0].name], place[shown[-1].name]
    owners, recipes = _variable_owners(nodes), _recipes(nodes)
    # Of nodes that were built alike, one stands for all: a wanted one, or else the latest.
    standing = {recipes[node.name]: node.name for node in (*nodes, *shown)}
    copies = {name for name in place if standing[recipes[name]] != name}
    copies -= {node.name for node in shown}
    near = sorted(nodes[first:], key=lambda node: abs(place[node.name] - last))
    all_fit = len({node.name for node in near} - copies - owners.keys()) <= room
    for node in near[:_MOST_NEIGHBOURS]:
        names = {each.name for each in ancestors(nodes, {node.name})}
        belongs = all_fit or any(each.name in names for each in shown)
        names |= {each.name for each in shown}
        if belongs and copies.isdisjoint(names) and len(names - owners.keys()) <= room:
            shown = [each for each in nodes if each.name in names]
    return shown


def _recipes(nodes: list[Node]) -> dict[str, int]:
    """A number for each node. Those that differ only as `add` and `add_1` do have the same."""
    numbers: dict[object, int] = {}
    recipes: dict[str, int] = {}
    for node in nodes:
        inputs = [(recipes.get(edge.source), edge.tensor.partition(":")[2]) for edge in node.inputs]
        recipe = (re.sub(r"_\d+(?=/|$)", "", node.name), node.type, str(node.value), *inputs)
        recipes[node.name] = numbers.setdefault(recipe, len(numbers))
    return recipes


def _variable_owners(nodes: list[Node]) -> dict[str, str]:
    """A variable comes with nodes that fill it and read it. Which variable does each serve?"""
    variables = {node.name for node in nodes if node.kind == "variable"}
    owners = {}
    for node in nodes:
        plain_read = node.type == "ReadVariableOp" and len(node.inputs) == 1
        name = node.inputs[0].source if plain_read else node.name
        # The outermost, so that `w` takes in `w/Adam`, which an optimizer keeps for it.
        scopes = accumulate(name.split("/"), "{}/{}".format)
        owner = next((scope for scope in scopes if scope in variables), node.name)
        if owner != node.name:
            owners[node.name] = owner
    return owners


def _tuck_initial_values(nodes: list[Node], owners: dict[str, str]) -> None:
    """Give each variable the nodes that do nothing but work out its first value."""
    serves: dict[str, set[str | None]] = defaultdict(set)
    for node in reversed(nodes):
        served = serves[node.name]
        if node.kind in ("constant", "op") and len(served) == 1 and (owner := served.pop()):
            owners.setdefault(node.name, owner)
        for edge in node.inputs:
            serves[edge.source].add(owners.get(node.name))


def _group(name: str, leaves: list[Group], depth: int) -> Group:
    by_scope: dict[str, list[Group]] = {}
    for leaf in leaves:
        by_scope.setdefault("/".join(leaf.name.split("/")[: depth + 1]), []).append(leaf)
    parts = []
    for scope, inside in by_scope.items():
        deeper = [leaf for leaf in inside if leaf.name != scope]
        # `add/y`, the 2 in `x + 2`, is named after its op. That does not make `add` a scope.
        helpers = len(deeper) < len(inside) and all(map(_is_operand, deeper))
        plain = helpers or scope == name or (depth > 0 and len(inside) == 1)
        parts += inside if plain else [_group(scope, inside, depth + 1)]
    return _holding(name, _in_runs(parts) if len(parts) > _CROWDED else parts)


def _is_operand(leaf: Group) -> bool:
    return leaf.nodes[0].type in ("Const", "ReadVariableOp")


def _holding(name: str, parts: list[Group]) -> Group:
    return Group(name, [node for part in parts for node in part.nodes], parts)


def _in_runs(parts: list[Group]) -> list[Group]:
    if len(parts) <= 2 * _RUNS:
        return parts
    length = math.ceil(len(parts) / _RUNS)
    runs = [parts[at : at + length] for at in range(0, len(parts), length)]
    return [
        _holding(f"{run[0].name} … {run[-1].name}", _in_runs(run)) if run[1:] else run[0]
        for run in runs
    ]


def comfortably_open(root: Group) -> set[Group]:
    """The groups to open when the learner has not chosen: the outermost, while there is room."""
    opened, boxes = {root}, len(root.parts)
    level = root.parts
    while scopes := [part for part in level if part.parts and not _is_machinery(part)]:
        boxes += sum(len(scope.parts) - 1 for scope in scopes)
        if boxes > _COMFORTABLE:
            break
        opened.update(scopes)
        level = [part for scope in scopes for part in scope.parts]
    return opened


def _is_machinery(group: Group) -> bool:
    """Was the scope made by a library function, such as `tf.gradients` or `tf.random.normal`?"""
    namesakes = [part.nodes[0] for part in group.parts if part.name == group.name]
    return group.name.startswith("gradient") or any(node.kind != "variable" for node in namesakes)


def opened_to(root: Group, wanted: Group) -> set[Group]:
    """The groups to open in order to see inside one."""
    opened, group = {root}, root
    while group is not wanted:
        group = next(part for part in group.parts if wanted.nodes[0].name in _names(part))
        opened.add(group)
    return opened


def _names(group: Group) -> set[str]:
    return {node.name for node in group.nodes}


def visible(
    group: Group, opened: set[Group], around: tuple[str, ...] = ()
) -> Iterator[tuple[Group, tuple[str, ...]]]:
    """Each group that is drawn as one box, with the names of the open scopes around it."""
    for part in group.parts:
        if part in opened:
            yield from visible(part, opened, (*around, part.name))
        else:
            yield part, around
