"""Write a loop over some terms, and have LLVM turn it into this processor's instructions.

Each instruction rounds just as its NumPy function does, and none is merged with another or moved,
so the loop gives NumPy's answers. Whatever has no such instruction, like exp, is left to NumPy.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from math import inf, prod
from typing import Any

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from llvmlite.ir import IRBuilder as Code

from tutorlib.core.loops.formulas import Term, converted

llvm.check_jit_execution()  # an OSError, on a system that forbids it
llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_LANES = 32  # values that a loop handles at once
_WHOLE, _BYTE = ir.IntType(64), ir.IntType(8)
_TYPES = {"f": ir.FloatType(), "d": ir.DoubleType(), "?": ir.IntType(1)}


def _built_in(name: str) -> Callable[..., Any]:
    def call(code: Code, x: Any) -> Any:
        full = f"llvm.{name}.v{x.type.count}{x.type.element.intrinsic_name}"
        form = ir.FunctionType(x.type, [x.type])
        return code.call(code.module.declare_intrinsic(full, fnty=form), [x])

    return call


def _comparing(sign: str) -> Callable[..., Any]:
    return lambda code, x, y: code.fcmp_ordered(sign, x, y)


def _best(sign: str) -> Callable[..., Any]:
    """A nan on either side wins."""
    return lambda code, x, y: code.select(
        code.fcmp_unordered("!=", x, x), x, code.select(code.fcmp_ordered(sign, x, y), x, y)
    )


_ON_FLOATS: dict[Any, Callable[..., Any]] = {
    np.add: Code.fadd, np.subtract: Code.fsub, np.multiply: Code.fmul, np.divide: Code.fdiv,
    np.negative: Code.fneg, np.absolute: _built_in("fabs"), np.sqrt: _built_in("sqrt"),
    np.square: lambda code, x: code.fmul(x, x),
    np.reciprocal: lambda code, x: code.fdiv(x.type(1), x),
    np.maximum: _best(">"), np.minimum: _best("<"), np.equal: _comparing("=="),
    np.less: _comparing("<"), np.less_equal: _comparing("<="),
    np.greater: _comparing(">"), np.greater_equal: _comparing(">="), np.where: Code.select,
}  # fmt: skip
_CONVERSIONS: dict[str, Callable[..., Any]] = {
    "fd": Code.fpext, "df": Code.fptrunc, "?f": Code.uitofp, "?d": Code.uitofp,
    "ff": Code.bitcast, "dd": Code.bitcast,
}  # fmt: skip
_STARTS = {np.add: 0.0, np.maximum: -inf, np.minimum: inf}


def instruction_for(term: Term) -> Any:
    """How to compute a term from its operands, or None if a loop cannot."""
    kinds = "".join(x.dtype.char for x in term.operands if hasattr(x, "dtype"))
    if term.function is converted and (convert := _CONVERSIONS.get(kinds)):
        return lambda code, x, example: convert(code, x, example.type)
    return _ON_FLOATS.get(term.function) if kinds[-1] in "fd" else None


def compiled(terms: list[Term], inputs: list[Term], outputs: list[Term]) -> Any:
    """A function of the addresses of contiguous arrays. An output may be one of the inputs."""
    return _load(str(_Loop(terms, inputs, outputs).code.module), len(inputs) + len(outputs))


@lru_cache(maxsize=256)
def _load(source: str, arrays: int) -> Any:
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(*processor, jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(source), machine)
    form = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arrays)
    loop: Any = form(engine.get_function_address("loop"))
    loop.engine = engine  # it owns the memory that the instructions are in
    return loop


class _Loop:
    """For each row: a pass for each reduction, and then one that fills the outputs.

    A pass works out again what it needs of the earlier ones, which is quicker than storing it.
    """

    def __init__(self, terms: list[Term], inputs: list[Term], outputs: list[Term]) -> None:
        self.inputs, arrays = inputs, [*inputs, *outputs]
        shape = np.broadcast_shapes(*[x.shape for x in arrays])
        # A row takes in all the last axes that it can. Each array has all of it, or one value.
        self.axes = max(
            axes
            for axes in range(1, 2 if any(x.merges for x in terms) else len(shape) + 2)
            if all(prod(x.shape[-axes:]) in (1, prod(shape[-axes:])) for x in arrays)
        )
        length = prod(shape[-self.axes :])
        self.rest = length % _LANES  # what is left over, after the parts that fill every lane
        self.parts = range(0, length - self.rest, _LANES)
        form = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer()] * len(arrays))
        function = ir.Function(ir.Module(), form, "loop")
        self.code = Code(function.append_basic_block())
        self.rows = dict(zip(arrays, function.args, strict=True))  # where each one's row starts
        with ExitStack() as outer_loops:
            for axis in range(-len(shape), -self.axes):
                index = outer_loops.enter_context(self._each(range(shape[axis])))
                for x in arrays:
                    if (size := prod(x.shape[axis + 1 :])) < prod(x.shape[axis:]):
                        self.rows[x] = self._address(x, self.code.mul(index, _WHOLE(size)))
            self._row(terms, outputs)
        self.code.ret_void()

    def _row(self, terms: list[Term], outputs: list[Term]) -> None:
        self.single: dict[Term, Any] = {}  # what has one value for the whole row
        for x in [*self.inputs, *terms]:
            if prod(x.shape[-self.axes :]) == 1:
                merges = x.merges and x in terms
                self.single[x] = self._merged(x) if merges else self._value(x, _WHOLE(0), 1, {})
        whole = [x for x in outputs if x not in self.single]
        if self.parts:
            with self._each(self.parts) as start:
                self._fill(whole, start, _LANES)
        if self.rest:
            self._fill(whole, _WHOLE(self.parts.stop), self.rest)
        self._fill([x for x in outputs if x in self.single], _WHOLE(0), 1)

    def _fill(self, outputs: list[Term], start: Any, lanes: int) -> None:
        """Everything is read before anything is written, so an output may replace an input."""
        known: dict[Term, Any] = {}
        for x, value in [(x, self._value(x, start, lanes, known)) for x in outputs]:
            if x.dtype == bool:
                value = self.code.zext(value, ir.VectorType(_BYTE, lanes))
            self.code.store(value, self._address(x, start, value.type), align=1)

    def _value(self, x: Any, start: Any, lanes: int, known: dict[Term, Any]) -> Any:
        """So many values of a term or a number, from this place in the row."""
        code, vector = self.code, ir.VectorType(_TYPES[x.dtype.char], lanes)
        if type(x) is not Term:
            return vector(x.item())
        if x in self.single:
            return self._picked(self.single[x], [0] * lanes)
        if x in self.inputs or x.merges:
            stored = ir.VectorType(_BYTE, lanes) if x.dtype == bool else vector
            value = code.load(self._address(x, start, stored), align=1)
            if x not in self.inputs:  # the total of the rows so far takes in this one
                return code.fadd(value, self._value(x.operands[0], start, lanes, known))
            return code.icmp_unsigned("!=", value, stored(0)) if x.dtype == bool else value
        if x not in known:
            operands = [self._value(one, start, lanes, known) for one in x.operands]
            known[x] = instruction_for(x)(code, *operands)
        return known[x]

    def _merged(self, x: Term) -> Any:
        """Each lane keeps a total of its own. Then half of them take in the others, and so on."""
        code, merge, nothing = self.code, _ON_FLOATS[x.function], _STARTS[x.function]
        total = ir.VectorType(_TYPES[x.dtype.char], _LANES)(nothing)
        if self.rest:
            rest = self._value(x.operands[0], _WHOLE(self.parts.stop), self.rest, {})
            total = self._picked(rest, [min(lane, self.rest) for lane in range(_LANES)], nothing)
        if self.parts:
            before = code.block
            with self._each(self.parts) as start:
                so_far = code.phi(total.type)
                so_far.add_incoming(total, before)
                total = merge(code, self._value(x.operands[0], start, _LANES, {}), so_far)
                so_far.add_incoming(total, code.block)
        while half := total.type.count // 2:
            halves = range(half), range(half, 2 * half)
            total = merge(code, *[self._picked(total, lanes) for lanes in halves])
        return total

    def _picked(self, vector: Any, lanes: Sequence[int], past_the_end: float = 0) -> Any:
        order = ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))
        return self.code.shuffle_vector(vector, vector.type(past_the_end), order)

    def _address(self, x: Term, start: Any, kind: Any = _BYTE) -> Any:
        address = self.code.gep(self.rows[x], [self.code.mul(start, _WHOLE(x.dtype.itemsize))])
        return self.code.bitcast(address, kind.as_pointer())

    @contextmanager
    def _each(self, numbers: range) -> Iterator[Any]:
        """What is written inside is repeated for each number. There must be at least one."""
        code, before = self.code, self.code.block
        code.branch(body := code.append_basic_block())
        code.position_at_end(body)
        number = code.phi(_WHOLE)  # a phi's value depends on the block that led to it
        number.add_incoming(_WHOLE(0), before)
        yield number
        number.add_incoming(following := code.add(number, _WHOLE(numbers.step)), code.block)
        after = code.append_basic_block()
        code.cbranch(code.icmp_unsigned("<", following, _WHOLE(numbers.stop)), body, after)
        code.position_at_end(after)
