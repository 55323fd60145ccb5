"""A gradient tape as plain data: its steps, and the gradient that each passes back.

Every gradient here comes out of one call of the engine's `backpropagate`. To have it report the
share that comes back along each arrow, each arrow is given its own stand-in for what it carries.
"""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.op import Step
from tutorlib.engine.backprop import backpropagate, input_gradients
from tutorlib.engine.gradients.clues import recalled
from tutorlib.engine.gradients.ends import fill_unconnected, starting_gradients
from tutorlib.engine.modes import sandbox
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.variable import Variable
from tutorlib.language import phrase, tr, trn
from tutorlib.ops.fill import ones_like
from tutorlib.ops.state import Cell, ReadVariableOp

_MOST_STEPS = 30  # a longer tape is shown with several steps to a box
_SOURCES = {
    "variable": phrase("variable"),
    "watched": phrase("watched"),
    "constant": phrase("constant"),
}
OPAQUE = np.array(None)  # in place of a value that is no block of numbers, such as a TensorArray


@dataclass(eq=False)
class Stop:
    """A box: a variable, a watched tensor, a constant, or a step."""

    kind: str  # variable, watched, constant, op, or scope for several steps together
    type: str  # as the learner reads it
    results: list["Result"] = field(default_factory=list)
    is_custom: bool = False  # its gradient is the learner's own


@dataclass(eq=False)
class Result:
    """A tensor or a variable, which comes out of a stop."""

    stop: Stop
    name: str  # the learner's name for it, if there is one
    value: np.ndarray | None  # a variable has none: each link carries what was read at the time
    gradient: np.ndarray | None = None  # of the targets, with respect to this


@dataclass(eq=False)
class Link:
    """One use of a result by a step, or all of its uses by the steps of a scope."""

    source: Result
    target: Stop
    value: np.ndarray | None  # None if the step looked into a variable without reading it whole
    gradient: np.ndarray | None = None  # the share that comes back along this link
    slope: np.ndarray | None = None  # the step's own slope, where that is a single number


@dataclass
class TapeSnapshot:
    sources: list[Stop] = field(default_factory=list)
    steps: list[Stop] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    watched: list[Result] = field(default_factory=list)
    targets: list[Result] = field(default_factory=list)
    starts: dict[Result, np.ndarray] = field(default_factory=dict)  # the targets' first gradients


class Recording:
    """What a tape holds now. Reading it, and walking it backwards, leaves the tape as it was."""

    def __init__(self, tape: GradientTape, namespace: Mapping[str, Any]) -> None:
        tape = recalled(tape)
        if not tape._clues.has_values:
            raise ValueError(
                tr(
                    "This tape has given its gradient, and has let go of its large values. Show it "
                    "before tape.gradient, or make it with tf.GradientTape(persistent=True)."
                )
            )
        self.steps, self.watched = list(tape.steps), dict(tape._watched)
        self.followed = set(tape._followed)
        if not tape._mode.eager:
            raise TypeError(tr("This tape recorded a graph, which has no values. Try show(graph)."))
        named = reversed([item for item in namespace.items() if not item[0].startswith("_")])
        self._names = {id(value): name for name, value in named}

    def name_of(self, thing: Any) -> str:
        return self._names.get(id(thing), "")

    def calculations(self) -> list[Step]:
        """The steps that are drawn: not those that only read or change a variable."""
        return [step for step in self.steps if step.outputs and step.op is not ReadVariableOp]

    def results(self) -> list[Any]:
        outputs = (y for step in self.calculations() for y in step.outputs)
        return [y for y in outputs if y.dtype is not dtypes.variant]

    def walk(self, targets: Sequence[Any]) -> TapeSnapshot:
        """Follow the tape forward, and then backward from the targets."""
        with sandbox():
            walk = _Walk(self)
            walk.backward(targets)
        return walk.snapshot


class _Walk:
    """Lays the steps out as stops and links, and rewires a copy of them to match."""

    def __init__(self, tape: Recording) -> None:
        self.tape, self.snapshot = tape, TapeSnapshot()
        self.results: dict[int, Result] = {}  # by the id of a tensor, or of a variable's cell
        self.steps: list[Step] = []
        self.asked: list[tuple[Any, Result | Link]] = []  # whose gradient goes where
        self.inputs: list[tuple[Step, Any, Link]] = []  # of the steps that have a box each

        calculations = tape.calculations()
        made = {id(y) for step in calculations for y in step.outputs}
        reads = [step for step in tape.steps if step.op is ReadVariableOp]
        self.cell_of = {id(step.outputs[0]): step.inputs[0] for step in reads}
        for key, x in tape.watched.items():
            if key not in made and key not in self.cell_of:
                self._add_source(x, "variable" if isinstance(x, Variable) else "watched")
        self.steps += reads  # they take in no step's result, so they may as well come first

        together = max(1, math.ceil(len(calculations) / _MOST_STEPS))
        for start in range(0, len(calculations), together):
            self._add_stop(calculations[start : start + together], with_constants=together == 1)
        self.snapshot.watched = [self._watched(key, x) for key, x in tape.watched.items()]

    def _add_result(self, stop: Stop, x: Any) -> Result:
        name, key = self.tape.name_of(x), x
        if isinstance(x, Variable):
            path = getattr(x, "path", x.name.removesuffix(":0"))  # a Keras weight has a path
            name, key = name or "/".join(path.split("/")[-2:]), x._cell
        result = self.results[id(key)] = Result(stop, name, _value(key))
        stop.results.append(result)
        if id(key) in self.tape.followed:
            self.asked.append((key, result))
        return result

    def _add_source(self, x: Any, kind: str) -> Result:
        is_named_constant = kind == "constant" and self.tape.name_of(x)
        words = tr("not watched") if is_named_constant else tr(_SOURCES[kind])
        self.snapshot.sources.append(Stop(kind, words))
        return self._add_result(self.snapshot.sources[-1], x)

    def _watched(self, key: int, x: Any) -> Result:
        if key in self.results:
            return self.results[key]
        # A reading of a variable, watched in its own right. Its arrows start at the variable.
        reading = Result(Stop("watched", tr("watched")), self.tape.name_of(x), _value(x))
        self.asked.append((x, reading))
        return reading

    def _add_stop(self, run: list[Step], *, with_constants: bool) -> None:
        if len(run) == 1:
            stop = Stop("op", run[0].op.type, is_custom="rule" in run[0].attrs)
        else:
            stop = Stop("scope", trn("{count:,} step", "{count:,} steps", len(run)))
        self.snapshot.steps.append(stop)
        stand_ins: dict[int, Any] = {}
        for step in run:
            inputs, at = list(step.inputs), len(self.steps)
            rewired = Step(step.op, inputs, step.attrs, step.outputs)
            for slot, x in enumerate(step.inputs):
                source = self.results.get(id(self.cell_of.get(id(x), x)))
                if source is None and with_constants and type(x) is EagerTensor:
                    source = self._add_source(x, "constant")
                if source is None or source.stop is stop:
                    continue
                if stop.kind == "op" or id(x) not in stand_ins:
                    link = Link(source, stop, _value(x))
                    self.snapshot.links.append(link)
                    stand_ins[id(x)] = self._stand_in(x, link, at)
                    if stop.kind == "op":
                        self.inputs.append((rewired, stand_ins[id(x)], link))
                inputs[slot] = stand_ins[id(x)]
            self.steps.append(rewired)
            for y in step.outputs:
                self._add_result(stop, y)

    def _stand_in(self, x: Any, link: Link, at: int) -> Any:
        """A twin of x that hands its gradient on unchanged, as reading a variable does."""
        if id(x) not in self.tape.followed:
            return x
        twin = copy.copy(x) if type(x) is Cell else EagerTensor(x._array)
        self.steps.insert(at, Step(ReadVariableOp, (x,), {}, (twin,)))
        self.asked.append((twin, link))
        return twin

    def backward(self, targets: Sequence[Any]) -> None:
        self.snapshot.targets = [self.results[id(y)] for y in targets]
        seeds = starting_gradients(list(targets), None)
        self.snapshot.starts = {self.results[id(y)]: seed._array for y, seed in seeds}
        sources = [x for x, _ in self.asked]
        gradients = fill_unconnected(backpropagate(self.steps, seeds, sources), sources, "none")
        for (_, owner), gradient in zip(self.asked, gradients, strict=True):
            owner.gradient = None if gradient is None else _value(gradient._as_tensor())
        for step, x, link in self.inputs:
            if link.gradient is not None and _has_one_slope(step, x, link.target):
                ((_, slope),) = input_gradients(step, [ones_like(step.outputs[0])], {id(x)})
                link.slope = _value(slope._as_tensor())


def _has_one_slope(step: Step, x: Any, stop: Stop) -> bool:
    """A custom gradient need not multiply by anything, so it has no slope to show."""
    plain = all(y.dims == () and y.dtype.is_floating for y in (x, *step.outputs))
    return plain and len(step.outputs) == 1 and not stop.is_custom


def _value(x: Any) -> np.ndarray | None:
    if type(x) is Cell:
        return None
    return OPAQUE if x.dtype is dtypes.variant else np.asarray(x._array)
