"""A session's run, drawn one node at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tutorlib.core import nest
from tutorlib.language import listed, phrase, sentences, tr, trn
from tutorlib.views.draw import layout
from tutorlib.views.draw.canvas import Drawing
from tutorlib.views.draw.diagram import Arrow, Box, diagram, room_for
from tutorlib.views.draw.graphs import GraphDiagram, Wire
from tutorlib.views.draw.picture import Picture
from tutorlib.views.draw.style import VALUE
from tutorlib.views.draw.values import written
from tutorlib.views.draw.words import joined, shorten
from tutorlib.views.snapshot.folding import Group
from tutorlib.views.snapshot.run import Run

_LABEL_HEIGHT = 19
_ON_AN_ARROW, _IN_A_CAPTION = 18, 110  # characters
_MOST_LISTED = 4

# What a node did: if it took nothing in, and if it did.
_GIVES = (
    phrase("{node} ({op}) gives {outputs}."),
    phrase("{node} ({op}) takes {inputs}, and gives {outputs}."),
)
_GIVES_NOTHING = (
    phrase("{node} ({op}) gives no value to show."),
    phrase("{node} ({op}) takes {inputs}, and gives no value to show."),
)
_ACTS = (
    phrase("{node} ({op}) runs for its effect alone."),
    phrase("{node} ({op}) takes {inputs}, and runs for its effect alone."),
)


class RunStory:
    """Step 0 shows what will run. Each later step runs one box of the diagram.

    `fetches` holds names, arranged as `session.run` is given them. Each arrow keeps
    `label_width` pixels free, so that short values can change without moving the boxes.
    """

    def __init__(
        self, graph: GraphDiagram, run: Run, fetches: Any, fed: Sequence[str], label_width: int = 36
    ) -> None:
        self.graph, self.run, self.fed, self.label_width = graph, run, fed, label_width
        self.asked, self.fetches = fetches, nest.flatten(fetches)
        self.needed = {node.name for node in run.nodes}
        turns: dict[Group, int] = {}
        for at, node in enumerate(run.nodes):
            group = graph.group_of[node.name]
            # A variable is ready from the start; anything else, when all of it has run.
            if group not in turns or group.parts or node is run.failed:
                turns[group] = at
        self.order = sorted(turns, key=turns.__getitem__)

    def picture(self, step: int) -> Picture:
        done = self.order[:step]
        boxes = [self._box(box, done) for box in self.graph.boxes]
        arrows = [self._arrow(wire, done) for wire in self.graph.wires]
        caption = self._ran(done[-1]) if done else self._plan()
        if done and step == len(self.order) and not self.run.failed:
            caption += "\n" + sentences(tr("**The run is over.**"), self._results())
        return Picture(diagram(boxes, arrows), caption)

    def _groups(self, names: Sequence[str]) -> list[Group]:
        return [self.graph.group_of[name.partition(":")[0]] for name in names]

    def _box(self, box: Box, done: list[Group]) -> Box:
        fed, fetched = box.key in self._groups(self.fed), box.key in self._groups(self.fetches)
        state = "now" if [box.key] == done[-1:] else "" if box.key in self.order or fed else "idle"
        badge = tr("fetch") if fetched else tr("fed") if fed else ""
        return replace(box, state=state, badge=badge)

    def _arrow(self, wire: Wire, done: list[Group]) -> Arrow:
        plain, value = wire.arrow(), self._value_label(wire)
        width, height = room_for(plain.label, value)
        plain = replace(plain, room=(max(width, self.label_width), max(height, _LABEL_HEIGHT)))
        fed = any(edge.tensor in self.fed for edge in wire.edges)
        wanted = not wire.readers or not self.needed.isdisjoint(wire.readers)
        if not (fed or wire.source in self.order):
            return replace(plain, state="idle")
        ready = fed or (wire.source in done and not self._failed_in(wire.source))
        if ready and (wanted or wire.source in self._groups(self.fetches)):
            return replace(plain, label=value or plain.label, colour=VALUE, weight=1 + wanted)
        return plain if wanted else replace(plain, state="idle")

    def _failed_in(self, group: object) -> bool:
        return self.run.failed is not None and self.graph.group_of[self.run.failed.name] is group

    def _value_label(self, wire: Wire) -> Drawing | None:
        known = [edge.tensor for edge in wire.tensors if edge.tensor in self.run.values]
        if len(known) != 1 or not wire.labelled:
            return None
        return layout.pill(
            written(self.run.values[known[0]], _ON_AN_ARROW), colour=VALUE, bold=True
        )

    def _plan(self) -> str:
        if not self.fetches:
            return tr("Nothing is fetched, so nothing runs. Tick something to fetch.")
        if not self.order:
            return sentences(
                tr("Everything fetched is also fed, so no node runs."), self._results()
            )
        busy = {*self.order, *self._groups(self.fed)}
        skipped = [f"`{group.name}`" for group in self.graph.groups if group not in busy]
        if self.run.failed:
            rest = tr("This run will not get to the end.")
        elif skipped:
            rest = tr(
                "It skips what is grey: {nodes}.",
                nodes=listed(skipped[:6] + ["…"] * (len(skipped) > 6)),
            )
        else:
            rest = tr("It needs everything here.")
        return sentences(
            tr("The session follows the arrows back from the fetches to see what it needs."), rest
        )

    def _ran(self, group: Group) -> str:
        name, values = f"`{group.name}`", self.run.values
        if self._failed_in(group):
            return sentences(
                tr("**The run stops at** {node}.", node=name), shorten(self.run.error, 420)
            )
        nodes = [node for node in group.nodes if node.name in self.needed]
        if group.parts:
            return trn(
                "Inside {scope}, the session runs {count:,} node.",
                "Inside {scope}, the session runs {count:,} nodes.",
                len(nodes),
                scope=name,
            )
        outputs = [out.tensor for node in nodes for out in node.outputs if out.tensor in values]
        if nodes[0].kind == "variable":
            if any(node.type == "AssignVariableOp" for node in nodes):
                return tr("The variable {name} is given its first value.", name=name)
            reads = [node.outputs[0].tensor for node in nodes if node.type == "ReadVariableOp"]
            if not reads:
                return tr("The variable {name} is looked up in the session.", name=name)
            return tr(
                "The variable {name} is looked up in the session, and holds {value}.",
                name=name,
                value=self._listed(reads[:1]),
            )
        taken = [edge.tensor for edge in nodes[0].inputs if edge.tensor in values]
        alone, taking = _GIVES if outputs else _GIVES_NOTHING if nodes[0].outputs else _ACTS
        return tr(
            taking if taken else alone,
            node=name,
            op=nodes[0].type,
            inputs=self._listed(taken),
            outputs=self._listed(outputs),
        )

    def _listed(self, tensors: list[str]) -> str:
        items = [f"`{self._value(tensor)}`" for tensor in tensors[:_MOST_LISTED]]
        more = len(tensors) - len(items)
        return joined(items + [tr("{count} more", count=more)] * bool(more)) if items else ""

    def _value(self, name: str) -> str:
        return written(self.run.values[name], _IN_A_CAPTION) if name in self.run.values else "None"

    def _results(self) -> str:
        results = nest.map_structure(lambda name: _Bare(self._value(name)), self.asked)
        names = nest.map_structure(lambda name: _Bare(fetch_label(name)), self.asked)
        if nest.is_nested(self.asked):
            returned = tr(
                "It returns `{results}` for `{fetches}`.",
                results=repr(results),
                fetches=repr(names),
            )
        else:
            returned = tr("It returns `{results}`.", results=repr(results))
        chance = any(node.is_random for node in self.run.nodes)
        luck = tr("A node here is random, so your own run may give other numbers.")
        return sentences(returned, luck * chance)


class _Bare(str):
    """Text that has no quotes around it when it is printed inside a list or a dict."""

    __repr__ = str.__str__


def fetch_label(name: str) -> str:
    return name.removesuffix(":0").removesuffix("/Read/ReadVariableOp")
