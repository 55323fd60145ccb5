"""The steps that optimizers take, each as one op that changes a variable.

A rule sees a gradient and the optimizer's running averages for that variable, its "slots". It
updates the slots and leaves in `step` the amount to subtract from the variable. Rules work in
place, on arrays that nobody else can see, because making new arrays would cost more than the sums.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib.core import blocks, cores, dtypes
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_array
from tutorlib.core.op import Op, Rule
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array, Tensor, TensorLike
from tutorlib.ops.indexing.indexed_slices import IndexedSlices, sum_repeated_rows
from tutorlib.ops.shortcuts import clear_denormals
from tutorlib.ops.state import Cell, changing


class Update:
    """One optimizer's step: `update(variable, gradient, slots, settings)`.

    The settings are numbers or scalar tensors, in the order of the rule's last arguments. A rule
    that `squares` finds the square of the gradient in `step` when it starts.
    """

    def __init__(self, type: str, rule: Rule, slots: str, settings: str, squares: bool) -> None:
        self._rule, self._slots, self._squares = rule, len(slots.split()), squares
        takes = " ".join([*(f"{slot}:variable" for slot in slots.split()), settings, "grad"])
        options: dict[str, Any] = {"dtypes": dtypes.FLOATS, "fresh": True}
        self._next = Op(type, self._step, by_rows=True, writes_out=True)
        # Plain descent reads the gradient only once, so its step can take the gradient's place.
        self.dense = changing(
            f"ResourceApply{type}", self._dense, takes, writes_out=not slots, **options
        )
        self.sparse = changing(
            f"ResourceSparseApply{type}", self._sparse, f"{takes} indices:index", **options
        )

    def __call__(
        self,
        variable: Any,
        gradient: Tensor,
        slots: Sequence[Any],
        settings: Sequence[TensorLike],
        *,
        every_row: bool = False,
        square_first: bool = False,
        name: str | None = None,
    ) -> Any:
        """IndexedSlices change only the rows that they list, unless `every_row` is true.

        A row listed twice is added up and then squared, or the reverse with `square_first`.
        """
        if type(gradient) is not IndexedSlices:
            return self.dense(variable, *slots, *settings, gradient, name=name)
        return self.sparse(
            variable, *slots, *settings, gradient.values, gradient.indices,
            every_row=every_row, square_first=square_first, name=name,
        )  # fmt: skip

    def __reduce__(self) -> str:  # a copied or pickled optimizer refers to its update by name
        return next(name for name, update in globals().items() if update is self)

    def _dense(self, cell: Cell, *inputs: Any, out: Array | None = None) -> None:
        old, gradient = cell.peek(), inputs[-1]
        if old.shape != gradient.shape:
            raise _other_shape(cell, gradient.shape)
        arrays = old, *map(Cell.writable, inputs[: self._slots]), *inputs[self._slots :]
        new = new_array(old.shape, old.dtype) if out is None else out
        is_large = old.size * (1 + 4 * self._slots) > cores.BLOCK  # a slot takes about four passes
        run = partial(blocks.run_large, self._next) if is_large else self._step
        cell.replace(run(*arrays, out=new))

    def _sparse(self, cell: Cell, *inputs: Any, every_row: bool, square_first: bool) -> None:
        *others, values, indices = inputs
        shape = cell.peek().shape
        if values.shape != indices.shape + shape[1:]:
            raise _other_shape(cell, values.shape)
        if indices.size and not 0 <= indices.min() <= indices.max() < shape[0]:
            raise Mistake(f"Index in indices is out of range: the variable has {shape[0]} rows.")
        values, indices = values.reshape(indices.size, *shape[1:]), indices.ravel()
        gradient, rows = sum_repeated_rows(values, indices)
        squared = None
        if square_first and self._squares:
            squared, _ = sum_repeated_rows(np.square(values), indices)
        cells = [cell, *others[: self._slots]]
        old, *slots = (one.peek()[rows] for one in cells)
        inputs = *slots, *others[self._slots :], gradient
        new = self._step(old, *inputs, out=np.empty_like(old), squared=squared)
        if every_row:  # the rows that are not listed have a gradient of zero
            self._dense(cell, *others, np.broadcast_to(np.zeros((), values.dtype), shape))
        for one, part in zip(cells, [new, *slots], strict=True):
            one.writable()[rows] = part

    def _step(self, old: Array, *inputs: Array, out: Array, squared: Any = None) -> Array:
        """The variable's next value, in `out`, where the step is worked out first."""
        if squared is not None:
            out[...] = squared
        elif self._squares:
            np.square(inputs[-1], out)
        self._rule(inputs[-1], out, *inputs[:-1])
        for slot in inputs[: self._slots]:  # as in TensorFlow: processors are slow on denormals
            clear_denormals(slot)
        return np.subtract(old, out, out)


def _other_shape(cell: Cell, shape: tuple[int, ...]) -> Mistake:
    return Mistake(
        f"var and grad do not have the same shape{bracketed(cell.array.shape)} {bracketed(shape)}",
        "A gradient has the shape of its variable. Are the two lists in the same order?",
    )


# The rules


def _blend(average: Array, value: Array, share: Array, scratch: Array) -> None:
    """Move a running average a share of the way to a new value."""
    np.subtract(value, average, scratch)
    scratch *= share
    average += scratch


def _descent(gradient: Array, step: Array, rate: Array) -> None:
    np.multiply(gradient, rate, step)


def _momentum(gradient: Array, step: Array, velocity: Array, *rest: Array, ahead: bool) -> None:
    """velocity = momentum × velocity + push × gradient. The step is rate × velocity.

    Nesterov's method looks `ahead`: its step is the one that the next velocity would give.
    """
    rate, momentum, push = rest
    velocity *= momentum
    velocity += np.multiply(gradient, push, step)
    np.multiply(np.add(step, velocity * momentum, step) if ahead else velocity, rate, step)


def _adam(gradient: Array, step: Array, mean: Array, square: Array, *rest: Array) -> None:
    """The step is rate × mean / (√square + epsilon). AMSGrad uses the largest square so far."""
    *peak, rate, mean_share, square_share, epsilon = rest
    _blend(square, step, square_share, step)
    _blend(mean, gradient, mean_share, step)
    np.sqrt(np.maximum(peak[0], square, out=peak[0]) if peak else square, step)
    step += epsilon
    np.divide(mean, step, step)
    step *= rate


def _rmsprop(gradient: Array, step: Array, square: Array, *rest: Array) -> None:
    """The step is rate × gradient / √(square + epsilon). Centred, it uses the variance."""
    *mean, rate, share, epsilon = rest
    _blend(square, step, share, step)
    if mean:
        _blend(mean[0], gradient, share, step)
        square = square - np.square(mean[0])
    np.sqrt(np.add(square, epsilon, step), step)
    np.divide(gradient, step, step)
    step *= rate


def _rmsprop_momentum(gradient: Array, step: Array, velocity: Array, *rest: Array) -> None:
    _rmsprop(gradient, step, *rest[:-1])
    velocity *= rest[-1]
    velocity += step
    step[...] = velocity


def _adagrad(gradient: Array, step: Array, total: Array, rate: Array, epsilon: Array) -> None:
    """The step is rate × gradient / √(all the squares so far + epsilon)."""
    total += step
    np.sqrt(np.add(total, epsilon, step), step)
    np.divide(gradient, step, step)
    step *= rate


def _adadelta(gradient: Array, step: Array, square: Array, moved: Array, *rest: Array) -> None:
    """As RMSprop, and scaled by the size of the recent steps."""
    rate, share, epsilon = rest
    _rmsprop(gradient, step, square, np.sqrt(moved + epsilon), share, epsilon)
    moved += (np.square(step) - moved) * share
    step *= rate


_PUSH, _ADAM, _RMS = "lr momentum push", "lr share1 share2 epsilon", "lr share epsilon"

descent = Update("GradientDescent", _descent, "", "alpha", squares=False)
momentum = Update("Momentum", partial(_momentum, ahead=False), "accum", _PUSH, squares=False)
nesterov = Update("Momentum", partial(_momentum, ahead=True), "accum", _PUSH, squares=False)
adam = Update("Adam", _adam, "m v", _ADAM, squares=True)
amsgrad = Update("AdamWithAmsgrad", _adam, "m v vhat", _ADAM, squares=True)
adagrad = Update("Adagrad", _adagrad, "accum", "lr epsilon", squares=True)
adadelta = Update("Adadelta", _adadelta, "accum accum_update", _RMS, squares=True)
rmsprop = Update("RMSProp", _rmsprop, "ms", _RMS, squares=True)
centered_rmsprop = Update("CenteredRMSProp", _rmsprop, "ms mg", _RMS, squares=True)
rmsprop_momentum = Update("RMSProp", _rmsprop_momentum, "mom ms", f"{_RMS} momentum", squares=True)
centered_rmsprop_momentum = Update(
    "CenteredRMSProp", _rmsprop_momentum, "mom ms mg", f"{_RMS} momentum", squares=True
)
