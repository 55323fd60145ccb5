"""All that a tape saw, recorded or not, joined up to say what was computed from what."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any

from tutorlib.core.op import Step
from tutorlib.core.signature import VARIABLE
from tutorlib.core.values import TensorBase
from tutorlib.engine.gradients.clues import recalled
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.variable import Variable
from tutorlib.ops.state import AssignVariableOp, ReadVariableOp, VarHandleOp

_BLIND_TO_VALUES = ("Shape", "Size", "Rank")


@dataclass(eq=False)
class Event:
    """A step, and the ids of what it `needs` and `gives`.

    A step that makes or changes a variable gives its own id, which later readings need.
    """

    step: Step
    recorded: bool
    number: int  # as `show(tape)` counts, where reading or assigning a variable is no step
    needs: set[int]
    gives: set[int]

    @property
    def writes(self) -> bool:
        return id(self.step) in self.gives


class History:
    def __init__(self, tape: GradientTape) -> None:
        self.tape = tape = recalled(tape)
        self.clues = tape._clues
        self.events: list[Event] = []
        self._last_write: dict[int, int] = {}  # by the id of a variable's handle
        steps = [(at, False, step) for at, step in self.clues.skipped]
        steps += [(at, True, step) for at, step in enumerate(tape.steps)]
        number = 0
        for _, recorded, step in sorted(steps, key=lambda entry: entry[:2]):
            number += recorded and bool(step.outputs) and step.op is not ReadVariableOp
            self.events.append(Event(step, recorded, number, *self._needs_and_gives(step)))
        self.makers = {key: event for event in self.events for key in event.gives}

    def _needs_and_gives(self, step: Step) -> tuple[set[int], set[int]]:
        op, inputs = step.op, step.inputs
        changes = op.outputs == 0 and VARIABLE in op.signature.kinds(len(inputs))[:1]
        if changes or (op is VarHandleOp and inputs):
            handle, needs = id(inputs[0]), set(map(id, inputs[1:]))
            if op is not AssignVariableOp and handle in self._last_write:
                needs.add(self._last_write[handle])
            self._last_write[handle] = id(step)
            return needs, {id(step)}
        if op.type == "IdentityN":  # a custom gradient passes by the steps that made its results
            inputs = inputs[step.attrs["count"] :]
        needs = set() if op.type in _BLIND_TO_VALUES else set(map(id, inputs))
        return self.with_writes(needs), set(map(id, step.outputs))

    def known_as(self, x: Any) -> Any:
        """The object that stands for a tensor or a variable among the inputs of the steps."""
        if not self.tape._mode.eager:
            return self.tape._recorded_as(x)
        return x._cell if isinstance(x, Variable) else x

    def with_writes(self, keys: set[int]) -> set[int]:
        """These ids, and the latest change to each that is a variable."""
        return keys | {self._last_write[key] for key in keys if key in self._last_write}

    def behind(self, keys: Iterable[int], up_to: Set[int] = frozenset()) -> set[int]:
        """These ids, and those of all that they were computed from, as far back as `up_to`."""
        found = set(keys)
        for event in reversed(self.events):
            if (event.gives & found) - up_to:
                found |= event.needs
        return found

    def live(self, key: int) -> set[int]:
        """The ids from which recorded steps, each with a gradient rule, lead back to this one."""
        found = {key}
        for event in self.events:
            op, inputs = event.step.op, event.step.inputs
            ruled = {id(x) for x, rule in zip(inputs, op.rules, strict=False) if rule}
            if event.recorded and found & (event.needs if op.joint_rule else ruled):
                found.update(id(y) for y in event.step.outputs if y.dtype.differentiable)
        return found

    def floats(self, keys: set[int], *others: Any) -> list[Any]:
        """The float tensors that have these ids, among the steps' inputs and some others."""
        seen = [*others, *(x for event in self.events for x in event.step.inputs)]
        found = {id(x): x for x in seen if id(x) in keys and isinstance(x, TensorBase)}
        return [x for x in found.values() if x.dtype.is_floating or x.dtype.is_complex]
