"""A gradient tape as plain data: its steps, and the gradient that each passes back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tutorlib.core.op import Step
from tutorlib.engine.backprop import input_gradients
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tensor import EagerTensor
from tutorlib.ops.fill import ones_like

_MOST_STEPS = 30  # a longer tape is shown with several steps to a box


@dataclass(eq=False)
class Stop:
    """Somewhere that values come from: a variable, a watched tensor, a constant, or a step."""

    kind: str  # variable, watched, constant, op, or scope for several steps together
    name: str  # the learner's name for its value, if there is one
    type: str
    value: np.ndarray | None
    gradient: np.ndarray | None = None  # of the target, with respect to `value`


@dataclass(eq=False)
class Link:
    source: Stop
    target: Stop
    value: np.ndarray
    gradient: np.ndarray | None = None  # the share that comes back along this link
    slope: np.ndarray | None = None  # the step's own slope, where that is a single number


@dataclass
class TapeSnapshot:
    sources: list[Stop] = field(default_factory=list)
    steps: list[Stop] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    target: Stop | None = None


def _array(tensor: Any) -> np.ndarray:
    return np.asarray(tensor._as_tensor())


class Recording:
    """What a tape holds now. Reading it, and walking it backwards, leaves the tape as it was."""

    def __init__(self, tape: GradientTape, namespace: Mapping[str, Any]) -> None:
        self.steps, self.watched = list(tape.steps), dict(tape._watched)
        self.followed = set(tape._followed)
        if any(type(out) is not EagerTensor for step in self.steps for out in step.outputs):
            raise TypeError("This tape recorded a graph, which has no values. Try show(graph).")
        named = reversed([item for item in namespace.items() if not item[0].startswith("_")])
        self._names = {id(value): name for name, value in named}

    def name_of(self, thing: Any) -> str:
        return self._names.get(id(thing), "")

    def results(self) -> list[Any]:
        return [out for step in self.steps if not _is_read(step) for out in step.outputs]

    def walk(self, target: Any) -> TapeSnapshot:
        """Follow the tape forward, and then backward from `target`."""
        snapshot, stops, links = self._forward()
        if target is None:
            return snapshot
        snapshot.target = stops[id(target)]
        totals = {id(target): ones_like(target)} if target.dtype.differentiable else {}
        for step in reversed(self.steps):
            for slot, share in self._shares(
                step, [totals.get(id(y)) for y in step.outputs]
            ).items():
                key = id(step.inputs[slot])
                totals[key] = totals[key] + share if key in totals else share
                if link := links.get((id(step), slot)):
                    link.gradient = _array(share)
                    if not link.value.ndim and [y.dims for y in step.outputs] == [()]:
                        link.slope = _array(self._shares(step, [ones_like(step.outputs[0])])[slot])
        for key, stop in stops.items():  # in order, so that a variable outranks its readings
            if key in totals and (stop.gradient is None or stop.kind == "scope"):
                stop.gradient = _array(totals[key])
        return snapshot

    def _shares(self, step: Step, upstreams: list[Any]) -> dict[int, Any]:
        """The gradient for each input, by position: `x * x` passes two of them back to x."""
        if not (step.op.rules or step.op.joint_rule):
            return {}
        waiting, shares = list(enumerate(step.inputs)), {}
        for x, share in input_gradients(step, upstreams, self.followed):
            slot = waiting.pop(next(at for at, (_, each) in enumerate(waiting) if each is x))[0]
            shares[slot] = share._as_tensor()
        return shares

    def _forward(self) -> tuple[TapeSnapshot, dict[int, Stop], dict[tuple[int, int], Link]]:
        snapshot = TapeSnapshot()
        stops: dict[int, Stop] = {}
        links = {}
        for key, source in self.watched.items():
            if hasattr(source, "assign"):
                name = self.name_of(source) or source.name.removesuffix(":0")
                stops[key] = Stop("variable", name, "variable", None)
            else:
                stops[key] = Stop("watched", self.name_of(source), "watched", _array(source))
        snapshot.sources += stops.values()
        for step in filter(_is_read, self.steps):
            variable = stops[id(step.outputs[0])] = stops[id(step.inputs[0])]
            variable.value = _array(step.outputs[0]) if variable.value is None else variable.value
        steps = [step for step in self.steps if step.outputs and not _is_read(step)]
        together = max(1, math.ceil(len(steps) / _MOST_STEPS))
        for start in range(0, len(steps), together):
            run = steps[start : start + together]
            last = run[-1].outputs[0]
            kind, label = (
                ("op", run[0].op.type) if len(run) == 1 else ("scope", f"{len(run)} steps")
            )
            stop = Stop(kind, self.name_of(last), label, _array(last))
            snapshot.steps.append(stop)
            for step in run:
                for slot, x in enumerate(step.inputs):
                    if type(x) is not EagerTensor or stops.get(id(x)) is stop:
                        continue
                    if id(x) not in stops:
                        if together > 1:
                            continue
                        name = self.name_of(x)
                        stops[id(x)] = Stop(
                            "constant", name, "not watched" if name else "constant", _array(x)
                        )
                        snapshot.sources.append(stops[id(x)])
                    links[id(step), slot] = Link(stops[id(x)], stop, _array(x))
                stops.update(dict.fromkeys(map(id, step.outputs), stop))
        snapshot.links += links.values()
        return snapshot, stops, links


def _is_read(step: Step) -> bool:
    return step.op.type == "ReadVariableOp"
