"""Eager execution: an op runs the moment it is called."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from tutorlib.core import blocks, cores
from tutorlib.core.arrays import QUIET, as_array
from tutorlib.core.context import current, temporarily
from tutorlib.core.dtypes import DType
from tutorlib.core.errors import Mistake
from tutorlib.core.inference import check_arrays, diagnose
from tutorlib.core.memory import may_not_fit
from tutorlib.core.op import Op, Step
from tutorlib.core.values import Array, Tensor, TensorLike
from tutorlib.engine.eager_inputs import convert_inputs
from tutorlib.engine.gradients.clues import clock
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.wording import refusals
from tutorlib.ops.random.seeds import eager_seeds
from tutorlib.ops.state import Cell, ReadVariableOp, VarHandleOp


class Eager:
    """The mode in which TensorFlow 2 starts."""

    eager = True
    constant_limit = 0

    def run(self, op: Op, inputs: Sequence[Any], name: str | None, attrs: dict[str, Any]) -> Any:
        """Convert the inputs, run the kernel on their arrays, and tell any tape that records."""
        inputs, arrays = convert_inputs(op, inputs)
        outputs = run_kernel(op, arrays, attrs)
        for tape in current.tapes:
            tape._record(Step(op, inputs, attrs, outputs))
        if op.outputs == 1:
            return outputs[0]
        return None if op.outputs == 0 else list(outputs)

    def error(self, mistake: Mistake, op_type: str = "") -> Exception:
        return mistake.while_running(op_type and f"[Op:{op_type}]")

    def read(self, variable: Any) -> EagerTensor:
        cell = self.handle(variable)
        value = EagerTensor(cell.read())
        for tape in current.tapes:
            tape._record(Step(ReadVariableOp, (cell,), {}, (value,)))
        return value

    def constant(self, array: Array, name: str | None = None) -> EagerTensor:
        tensor = EagerTensor(array)
        tensor._origin = next(clock), None
        return tensor

    def owns(self, value: object) -> bool:
        return type(value) is EagerTensor

    def adopt(self, tensor: Tensor) -> EagerTensor:
        if type(tensor) is not EagerTensor:
            raise refusals.out_of_scope(tensor)
        return tensor

    def settle(
        self, value: TensorLike, dtype: DType | None = None, name: str | None = None
    ) -> TensorLike:
        return value

    def all_axes(self, x: TensorLike) -> None:
        return None

    def handle(self, variable: Any) -> Cell:
        cell = variable._cell
        if cell is None:
            self.adopt(variable._handle)
        for tape in current.tapes:
            tape._notice(variable, cell)
        return cell

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Any]) -> None:
        value = first_value()
        name = f"{self.get_name_scope()}/{name}".lstrip("/")
        variable._name, variable._cell = f"{name}:0", Cell(name, variable.dims, variable.dtype)
        variable._cell.array = value._array
        for tape in current.tapes:
            tape._clues.note_skipped(Step(VarHandleOp, (variable._cell, value), {}, ()), tape.steps)

    def state(self, make: Callable[[], Any]) -> Any:
        return make()

    @property
    def seed(self) -> int | None:
        return eager_seeds().seed

    @seed.setter
    def seed(self, seed: int | None) -> None:
        eager_seeds().reset(seed)

    def next_op_seed(self) -> int:
        return eager_seeds().next_op_seed()

    def random_source(self, start: Callable[[], Any], key: Hashable | None) -> Any:
        return start() if key is None else eager_seeds().sequences.setdefault(key, start())

    def compose(self, build: Callable[[], Any], name: str, names_result: bool) -> Any:
        return build()

    def get_name_scope(self) -> str:
        return current.eager_scope

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        """Eager tensors have no names, but variables do."""
        inner = f"{current.eager_scope}/{name}".strip("/") if name else ""
        with temporarily(current, eager_scope=inner):
            yield f"{inner}/" if inner else ""


def run_kernel(op: Op, arrays: Sequence[Any], attrs: dict[str, Any]) -> tuple[EagerTensor, ...]:
    """Arrays in, tensors out. If the kernel fails, the op's shape rule is asked why."""
    try:
        if not op.checks_shapes or (op.may_outgrow and may_not_fit(arrays)):
            check_arrays(op, arrays, attrs)
        size = op.by_rows and arrays[0].size + (arrays[-1].size if op.broadcasts else 0)
        kernel = partial(blocks.run_large, op) if size > cores.BLOCK else op.kernel
        result = QUIET.copy().run(kernel, *arrays, **attrs)
    except Exception as error:
        mistake = diagnose(error, op, arrays, attrs)
        if mistake is None:
            raise
        raise EAGER.error(mistake, op.type) from mistake.__cause__
    if op.outputs == 1:
        return (EagerTensor(as_array(result)),)
    return tuple([EagerTensor(as_array(array)) for array in result]) if op.outputs != 0 else ()


EAGER = Eager()
