"""A graph as a diagram: which boxes stand for which nodes, and what is written on the arrows."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from tutorlib.language import sentences, tr, trn
from tutorlib.language.wrapping import columns
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.diagram import Arrow, Box, diagram
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import MUTED, PAPER
from tutorlib.views.draw.values import written
from tutorlib.views.draw.words import Words, shape_spans, shorten
from tutorlib.views.snapshot.folding import Group, comfortably_open, visible
from tutorlib.views.snapshot.graph import Edge, Node

_MOST_INTO_MACHINERY = 4  # arrows; with more than this, most of them are drawn faintly
_MOST_APART = 4  # arrows into a node or loose from it; more than this are drawn as one


@dataclass
class Wire:
    """All the edges that one arrow stands for."""

    source: Hashable
    target: Hashable
    edges: list[Edge]
    readers: list[str]  # the names of the nodes that they lead to
    faint: bool = False

    @property
    def tensors(self) -> list[Edge]:
        return list({edge.tensor: edge for edge in self.edges if edge.tensor}.values())

    @property
    def labelled(self) -> bool:
        """Gradients read nearly every tensor a second time, and labelling it again only crowds."""
        target = self.target
        return not (isinstance(target, Group) and target.parts and target.name == "gradients")

    def shape_label(self) -> Drawing | None:
        match self.tensors if self.labelled else []:
            case []:
                return None
            case [Edge(dtype="resource")]:
                return _on_paper(tr("handle"))
            case [edge]:
                return _on_paper(shape_spans(edge.shape))
        return _on_paper(trn("{count:,} tensor", "{count:,} tensors", len(self.tensors)))

    def arrow(self) -> Arrow:
        label = self.shape_label()
        return Arrow(self.source, self.target, label, dashed=not self.tensors, faint=self.faint)


class GraphDiagram:
    """The boxes and wires for a graph with some of its groups open. A box's key is its Group."""

    def __init__(self, root: Group, opened: set[Group] | None = None) -> None:
        shown = list(visible(root, comfortably_open(root) if opened is None else opened))
        self.nodes = root.nodes
        self.groups = [group for group, _ in shown]
        self.group_of = {node.name: group for group in self.groups for node in group.nodes}
        self.boxes = [_box(group, frames) for group, frames in shown]
        self.wires = self._wires()
        self._add_loose_ends()
        self._fade_machinery()

    def _wires(self) -> list[Wire]:
        wires: dict[Hashable, Wire] = {}
        for node in self.nodes:
            target = self.group_of[node.name]
            for slot, edge in enumerate(node.inputs):
                source = self.group_of[edge.source]
                if source is not target:
                    bundled = source.parts or target.parts or len(node.inputs) > _MOST_APART
                    key = (source, target) if bundled else (node.name, slot)
                    wire = wires.setdefault(key, Wire(source, target, [], []))
                    wire.edges.append(edge)
                    wire.readers.append(node.name)
        return list(wires.values())

    def _add_loose_ends(self) -> None:
        """A tensor that nothing uses yet is still an edge: give it somewhere to point."""
        used = {edge.tensor for node in self.nodes for edge in node.inputs}
        senders = {wire.source for wire in self.wires}
        for group in self.groups:
            if group.nodes[0].kind == "variable" and not group.parts:
                reads = [node for node in group.nodes if node.type == "ReadVariableOp"]
                outputs = () if group in senders or not reads else reads[0].outputs
            else:
                outputs = group.nodes[-1].outputs if group not in senders or not group.parts else ()
            loose = [edge for edge in outputs if edge.tensor not in used]
            for edges in [loose] if len(loose) > _MOST_APART else [[edge] for edge in loose]:
                self.boxes.append(Box(edges[0].tensor, kind="end"))
                self.wires.append(Wire(group, edges[0].tensor, edges, []))

    def _fade_machinery(self) -> None:
        """Training and initialising touch nearly every node. In full, they would bury the model."""
        for group in filter(_reads_everything, self.groups):
            incoming = [wire for wire in self.wires if wire.target is group]
            if len(incoming) <= _MOST_INTO_MACHINERY:
                continue
            sources = {wire.source for wire in incoming}
            computed = [each for each in self.groups if each in sources and each.nodes[-1].inputs]
            for wire in incoming:
                wire.faint = not (wire.source in computed[-1:] or _reads_everything(wire.source))
        # A box that is held by faint arrows alone would drift to a far corner.
        held = {end for wire in self.wires if not wire.faint for end in (wire.source, wire.target)}
        for wire in self.wires:
            wire.faint &= wire.source in held
            held.add(wire.source)

    def picture(self) -> Picture:
        drawing = diagram(self.boxes, [wire.arrow() for wire in self.wires])
        title = trn("Graph of {count:,} node", "Graph of {count:,} nodes", len(self.nodes))
        alt = tr("{title}. {description}", title=title, description=self.in_words())
        return Picture(drawing, self._caption(), alt=alt, title=title)

    def in_words(self) -> str:
        """What feeds what, for alt text."""
        pairs = [(wire.source, wire.target) for wire in self.wires]
        links = [
            tr("{source} feeds {target}", source=source.name, target=target.name)
            for source, target in dict.fromkeys(pairs)
            if isinstance(source, Group) and isinstance(target, Group)
        ]
        return shorten("; ".join(links or [group.name for group in self.groups]), 600)

    def _caption(self) -> str:
        if not self.nodes:
            return tr(
                "This graph is empty. Ops join it when they are called while it is the default."
            )
        kinds = Counter(box.kind for box in self.boxes)
        tucked = any(group.nodes[1:] for group in self.groups if not group.parts)
        ordering = any(not wire.tensors for wire in self.wires)
        faint = any(wire.faint for wire in self.wires)
        return sentences(
            trn("{count:,} node.", "{count:,} nodes.", len(self.nodes)),
            tr("An arrow is a tensor, marked with its shape."),
            tr("A dashed arrow carries nothing: it means “run this first”.") * ordering,
            tr("Most arrows to nodes that train or initialise are faint.") * faint,
            tr("A variable's box includes the nodes that serve it.") * tucked,
            tr("A stack of cards is several nodes folded together.") * bool(kinds["scope"]),
        )


def _reads_everything(group: Hashable) -> bool:
    """Is it the gradients, or what a NoOp gathers up: an optimizer's updates, or initializers?"""
    return isinstance(group, Group) and (
        group.name.startswith("gradients") or any(node.type == "NoOp" for node in group.nodes)
    )


def _on_paper(words: Words) -> Drawing:
    return layout.box(layout.text(words, size=11, colour=MUTED), colour=PAPER, tint=1, pad=1)


def _box(group: Group, frames: tuple[str, ...]) -> Box:
    inner = frames[-1] + "/" if frames else ""
    title = " … ".join(_tail(name.removeprefix(inner)) for name in group.name.split(" … "))
    devices = sorted({node.device for node in group.nodes} - {""})
    tag = shorten(" ".join(devices), 24)
    if group.parts:
        size = trn("{count:,} node", "{count:,} nodes", len(group.nodes))
        return Box(group, title, size, "scope", tag, frames)
    node = group.nodes[0]
    return Box(group, title, _detail(node), node.kind, tag, frames)


def _tail(name: str) -> str:
    if columns(name) <= 22:
        return name
    end = shorten(name[::-1], 22)[-2::-1]
    return "…" + end[max(0, end.find("/")) :]


def _detail(node: Node) -> str:
    if node.value is not None and not (value := written(node.value, 14)).startswith("("):
        return f"Const {value}"
    return tr("variable") if node.kind == "variable" else shorten(node.type, 30)
