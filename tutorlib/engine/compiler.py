"""Turn part of a graph into a plain Python function, with one line for each node left to run.

Sessions, tf.function and Keras all run their graphs this way. The source holds only names made up
here: a node's name, a string and any other value reach it as objects, never as text.
"""

import keyword
import math
import weakref
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import QUIET, as_array
from tutorlib.core.errors import InternalError, Mistake
from tutorlib.core.inference import check_arrays, diagnose
from tutorlib.core.memory import SPARES, WORTH_KEEPING, Spares, new_like
from tutorlib.core.op import Op
from tutorlib.core.shapes import element_count, fully_known
from tutorlib.core.signature import AXES, INTS
from tutorlib.core.values import Spec, is_certain, plain_ints
from tutorlib.engine.simplifier import Constant, Instruction
from tutorlib.engine.wording import graph_errors

_WORTH_REUSING = 2048  # elements; below this, new memory costs next to nothing

# On single numbers, Python's operator gives what NumPy's function does, ten times as quickly.
_OPERATORS: dict[Any, str] = {
    np.add: "+", np.subtract: "-", np.multiply: "*", np.divide: "/",
    np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">=",
    np.equal: "==", np.not_equal: "!=",
}  # fmt: skip
_HELPERS = {"ints": plain_ints, "text": as_array, "like": new_like}
_PLAIN_NUMBERS = (dtypes.float32, dtypes.float64, dtypes.int32, dtypes.int64)


class Program:
    """Compiled instructions. `source` is the Python, and `run(*arrays)` gives a tuple of arrays.

    One that `takes_places` is also given an array for each result, to fill if its kernel can.
    """

    def __init__(
        self,
        arguments: list[Spec],
        instructions: list[Instruction],
        results: list[Spec],
        takes_places: bool = False,
    ) -> None:
        self._instructions = instructions
        self._names: dict[Spec, str] = {spec: f"feed{i}" for i, spec in enumerate(arguments)}
        self._places = {spec: f"place{i}" for i, spec in enumerate(results) if takes_places}
        self._globals: dict[str, Any] = {"__name__": __name__, **_HELPERS}
        self._bound: dict[int, str] = {}
        worth_freeing = _large_values(instructions).difference(results)
        self._last_use = {x: step for step in instructions for x in worth_freeing & {*step.inputs}}
        self._owned = _owned_values(instructions)

        lines = [self._line(instruction) for instruction in instructions]
        lines.append(f"return ({''.join(self._name(spec) + ', ' for spec in results).strip()})")
        header = f"def run({', '.join([*map(self._name, arguments), *self._places.values()])}):"
        self.source = "\n    ".join([header, *lines]) + "\n"
        exec(compile(self.source, "<compiled graph>", "exec"), self._globals)
        self.function = self._globals.pop("run")  # for use inside the run of another program
        self._globals["__program__"] = weakref.ref(self)
        # A result that is new memory, and is returned once, can be handed out without a copy.
        self.is_private = [x in self._owned and results.count(x) == 1 for x in results]
        self._context = QUIET.copy()
        self._context.run(SPARES.set, Spares())

    def run(self, *arrays: Any) -> tuple[Any, ...]:
        try:
            return self._context.copy().run(self.function, *arrays)
        except Exception as error:
            if (explained := _explain(error)) is None:
                raise
            raise explained from error if isinstance(explained, InternalError) else None

    @property
    def nodes(self) -> list[list[Any]]:
        """The nodes behind each line of `source`, between its `def` and its `return`."""
        return [instruction.nodes for instruction in self._instructions]

    def value_of(self, name: str) -> Any:
        """The constant or kernel that a name in `source` stands for."""
        return self._globals[name]

    def _line(self, instruction: Instruction) -> str:
        op, inputs, outputs = instruction.op, instruction.inputs, instruction.outputs
        if op.kernel in _OPERATORS and all(map(_is_number, inputs)):
            return self._operator_line(instruction)
        kinds = op.signature.kinds(len(inputs))
        arguments = [
            self._ints(x) if kind is INTS or kind is AXES else self._name(x)
            for x, kind in zip(inputs, kinds, strict=True)
        ]
        settled = all(
            is_certain(x) if kind is INTS or kind is AXES else fully_known(x.dims)
            for x, kind in zip(inputs, kinds, strict=True)
        )
        kernel = op.kernel if op.checks_shapes or settled else _checking(op)
        for key, value in instruction.attrs.items():
            plain = _is_plain_name(key)
            arguments.append(
                f"{key}={self._literal(value)}" if plain else f"**{self._bind({key: value})}"
            )

        dying = [x for x in dict.fromkeys(inputs) if self._last_use.get(x) is instruction]
        if op.writes_out and settled and (place := self._place_for(instruction, dying)):
            arguments.append(f"out={place}")

        call = f"{self._bind(kernel, op.type)}({', '.join(arguments)})"
        if any(spec.dtype is dtypes.string for spec in outputs):
            call = f"text({call})" if op.outputs == 1 else f"map(text, {call})"
        for spec in outputs:
            self._names[spec] = f"v{len(self._names)}"
        if outputs:
            targets = ", ".join(self._names[spec] for spec in outputs)
            call = f"{targets if op.outputs == 1 else f'[{targets}]'} = {call}"
        return f"{call}; del {', '.join(self._names[x] for x in dying)}" if dying else call

    def _place_for(self, step: Instruction, dying: list[Spec]) -> str | None:
        """Where the last result can go: in the caller's array, over an input, or in a spare one."""
        result = step.outputs[-1] if step.outputs else step.inputs[-1]  # a variable's new value
        if result in self._places or not result.dtype.is_numeric:
            return self._places.get(result)
        alike = [x for x in step.inputs if x.dims == result.dims]
        for x in alike:
            if x in dying and x in self._owned and x.dtype is result.dtype:
                return self._names[x]
        if alike and math.prod(result.dims) * result.dtype.size >= WORTH_KEEPING:
            return f"like({self._name(alike[0])}, {self._bind(result.dtype.numpy)})"
        return None

    def _operator_line(self, instruction: Instruction) -> str:
        left, right = (
            self._bind(x.value[()]) if type(x) is Constant else self._names[x]
            for x in instruction.inputs
        )
        self._names[instruction.outputs[0]] = name = f"v{len(self._names)}"
        return f"{name} = {left} {_OPERATORS[instruction.op.kernel]} {right}"

    def _name(self, spec: Spec) -> str:
        if type(spec) is Constant and spec not in self._names:  # a chain's constants are arguments
            return self._bind(spec.value)
        return self._names[spec]

    def _ints(self, spec: Spec) -> str:
        if is_certain(spec):
            return self._literal(plain_ints(spec.known))
        return f"ints({self._names[spec]})"

    def _literal(self, value: Any) -> str:
        items = value if type(value) is tuple else (value,)
        plain = all(item is None or type(item) in (int, bool) for item in items)
        return repr(value) if plain else self._bind(value)

    def _bind(self, value: Any, wish: str = "") -> str:
        """Make an object available to the source, and give the name that it goes by there."""
        if id(value) not in self._bound:
            usable = _is_plain_name(wish) and wish[0].isupper() and wish not in self._globals
            name = wish if usable else f"c{len(self._bound)}"
            self._bound[id(value)], self._globals[name] = name, value
        return self._bound[id(value)]

    def _failure(self, error: Exception, entry: TracebackType) -> Exception | None:
        """Find the node that failed from the line that raised, and say what was wrong there."""
        step = self._instructions[entry.tb_lineno - 2]
        names = list(map(self._name, step.inputs))
        values = {**self._globals, **entry.tb_frame.f_locals}
        kinds = step.op.signature.kinds(len(step.inputs))
        arrays = [
            plain_ints(values[name]) if kind is INTS or kind is AXES else values[name]
            for name, kind in zip(names, kinds, strict=True)
        ]
        mistake: Mistake | None = diagnose(error, step.op, arrays, step.attrs)
        return mistake and graph_errors.failed_at(step.nodes[-1], mistake)


def _explain(error: Exception) -> Exception | None:
    """Ask the innermost program that was running: that of a loop's body, for instance."""
    entry, innermost = error.__traceback__, None
    while entry is not None:
        if "__program__" in entry.tb_frame.f_globals:
            innermost = entry
        entry = entry.tb_next
    program = innermost and innermost.tb_frame.f_globals["__program__"]()
    return program and program._failure(error, innermost)


def _is_number(x: Spec) -> bool:
    return x.dims == () and x.dtype in _PLAIN_NUMBERS


def _is_plain_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


def _checking(op: Op) -> Callable[..., Any]:
    """A kernel that applies the shape rule first, for shapes that are known only when it runs."""

    def kernel(*arrays: Any, **attrs: Any) -> Any:
        check_arrays(op, arrays, attrs)
        return op.kernel(*arrays, **attrs)

    return kernel


def _owned_values(instructions: Sequence[Instruction]) -> set[Spec]:
    """The values whose memory is new in each run, and of which no view is ever taken."""
    made = {x for step in instructions if step.op.fresh for x in step.outputs}
    return made - {x for step in instructions if not step.op.fresh for x in step.inputs}


def _large_values(instructions: Sequence[Instruction]) -> set[Spec]:
    """The values that keep much memory in use. A small view of a large value is one of them."""
    large: set[Spec] = set()
    for step in instructions:
        is_view = not step.op.fresh and not large.isdisjoint(step.inputs)
        for x in step.outputs:
            if is_view or (count := element_count(x.dims)) is None or count >= _WORTH_REUSING:
                large.add(x)
    return large
