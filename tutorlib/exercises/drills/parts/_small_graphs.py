"""A small random graph: its code, what depends on what, and its picture."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from random import Random

from tutorlib.language import tr
from tutorlib.views import draw
from tutorlib.views.draw.diagram import Arrow, Box, diagram


@dataclass(frozen=True)
class SmallGraph:
    values: dict[str, int]  # what each source holds, or is fed
    ops: dict[str, tuple[str, list[str]]]  # each op's sign and inputs
    are_fed: bool

    @classmethod
    def random(cls, rng: Random, sources: int, ops: int, are_fed: bool = False) -> "SmallGraph":
        names = "abcdefgh"[: sources + ops]
        while True:
            graph = cls(
                {name: rng.randint(1, 5) for name in names[:sources]},
                {
                    name: (rng.choice("++*"), sorted(rng.sample(names[:at], 2)))
                    for at, name in enumerate(names[sources:], sources)
                },
                are_fed,
            )
            is_joined = len(graph.needed(graph.ops)) == len(names)
            if is_joined and max(map(graph.value, names)) <= 60:
                return graph

    @property
    def names(self) -> list[str]:
        return [*self.values, *self.ops]

    def inputs(self, name: str) -> list[str]:
        return self.ops[name][1] if name in self.ops else []

    def needed(self, fetches: Iterable[str]) -> list[str]:
        """The fetches and their ancestors, in order."""
        found = set(fetches)
        for name in reversed(self.names):
            found.update(self.inputs(name) if name in found else ())
        return sorted(found)

    def value(self, name: str) -> int:
        if name in self.values:
            return self.values[name]
        inputs = map(self.value, self.inputs(name))
        return sum(inputs) if self.ops[name][0] == "+" else math.prod(inputs)

    def lines(self) -> dict[str, str]:
        sources = {
            name: "tf.placeholder(tf.int32)" if self.are_fed else f"tf.constant({value})"
            for name, value in self.values.items()
        }
        ops = {name: f" {sign} ".join(inputs) for name, (sign, inputs) in self.ops.items()}
        return {name: f"{name} = {code}" for name, code in (sources | ops).items()}

    def code(self, *more: str) -> str:
        return "\n".join([*self.lines().values(), *more])

    def drawing(
        self,
        busy: Collection[str] | None = None,
        badges: Mapping[str, str] | None = None,
        with_values: bool = False,
    ) -> draw.Drawing:
        """Nodes that are not `busy` are grey."""
        busy = self.names if busy is None else busy
        source = "placeholder" if self.are_fed else "constant"
        source_label = tr("placeholder") if self.are_fed else tr("constant")
        boxes = [
            Box(
                name,
                f"{name} = {self.value(name)}" if with_values and name in busy else name,
                f" {self.ops[name][0]} ".join(self.inputs(name))
                if name in self.ops
                else source_label,
                "op" if name in self.ops else source,
                state="" if name in busy else "idle",
                badge=(badges or {}).get(name, ""),
            )
            for name in self.names
        ]
        arrows = [
            Arrow(used, name, colour=draw.VALUE)
            if name in busy
            else Arrow(used, name, state="idle")
            for name in self.ops
            for used in self.inputs(name)
        ]
        return diagram(boxes, arrows)
