"""Put a piece of plain Python into a graph, as a node that calls it in every run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any

import numpy as np

from tutorlib.core import dtypes, errors, nest
from tutorlib.core.arrays import to_array
from tutorlib.core.context import current
from tutorlib.core.dtypes import BY_NUMPY, DType, as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.tracebacks import hide_engine
from tutorlib.core.values import Array, Spec, Tensor
from tutorlib.engine.control.subgraph import fresh_specs
from tutorlib.engine.modes import eager_mode
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.tracing.bundles import Box
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor

_ERROR_CLASSES: dict[Any, type[errors.OpError]] = {
    (ValueError, TypeError): errors.InvalidArgumentError,
    StopIteration: errors.OutOfRangeError,
    MemoryError: errors.ResourceExhaustedError,
    NotImplementedError: errors.UnimplementedError,
    Exception: errors.UnknownError,
}


@contextmanager
def users_python() -> Iterator[None]:
    """Run the learner's code from inside a kernel: eagerly, and failing as an op fails."""
    try:
        with eager_mode(), np.errstate(all="warn", under="ignore"):  # as NumPy starts
            yield
    except errors.OpError:
        raise
    except Exception as error:
        hide_engine(error)
        kind = next(ours for theirs, ours in _ERROR_CLASSES.items() if isinstance(error, theirs))
        raise kind(None, None, errors.introduced(f"{type(error).__name__}: ", error)) from error


def _as_list(result: Any, types: list[DType]) -> list[Any]:
    if not types:
        return []
    is_several = isinstance(result, list | tuple) and (len(types) > 1 or len(result) == 1)
    results = list(result) if is_several else [result]
    if len(results) != len(types):
        raise ValueError(f"pyfunc returns {len(results)} values, but expects to see {len(types)}.")
    return results


def _call_with_tensors(*arrays: Array, func: Any, types: list[DType]) -> list[Any]:
    with users_python():
        inputs: list[Tensor] = [EagerTensor(array.copy()) for array in arrays]
        with GradientTape(persistent=True) as tape:
            tape.watch(inputs)
            outputs = list(map(convert_to_tensor, _as_list(func(*inputs), types), types))
        return [*(y._array for y in outputs), _Recording(tape, inputs, outputs)]


class _Recording(Box):
    """What one call did, kept for its gradient: calling the Python again might do otherwise."""

    def __init__(self, tape: GradientTape, inputs: list[Tensor], outputs: list[Tensor]) -> None:
        self.tape, self.inputs, self.outputs = tape, inputs, outputs


def _backwards(recording: _Recording, *upstreams: Array, specs: list[Spec]) -> list[Array]:
    with eager_mode():
        targets = [y for y in recording.outputs if y.dtype in dtypes.INEXACT]
        sources = [x for x in recording.inputs if x.dtype in dtypes.INEXACT]
        seeds = list(map(EagerTensor, upstreams))
        gradients = recording.tape.gradient(targets, sources, seeds, "zero")
        return [convert_to_tensor(gradient)._array for gradient in gradients]


EagerPyFuncGrad = Op(
    "EagerPyFuncGrad", _backwards, takes="*inputs:any", outputs=None, checks_shapes=True,
    infer=fresh_specs,
)  # fmt: skip


def _gradient(upstreams: list[Any], outs: Any, *inputs: Tensor, **attrs: Any) -> list[Any]:
    specs = [Spec(x.dims, x.dtype) for x in inputs if x.dtype in dtypes.INEXACT]
    seeds = [upstream for upstream in upstreams if upstream is not None]
    gradients = iter(EagerPyFuncGrad(outs[-1], *seeds, specs=specs))
    return [next(gradients) if x.dtype in dtypes.INEXACT else None for x in inputs]


EagerPyFunc = Op(
    "EagerPyFunc", _call_with_tensors, takes="*input:any",
    infer=lambda *inputs, func, types: [*_shapeless(types), Spec((), dtypes.variant)],
    outputs=None, stateful=True, checks_shapes=True,
).joint_gradient(_gradient)  # fmt: skip


def _call_with_arrays(*arrays: Array, func: Any, types: list[DType]) -> list[Array]:
    with users_python():
        results = _as_list(func(*[np.array(array)[()] for array in arrays]), types)
        outputs = [to_array(np.asarray(result)) for result in results]
    for position, (array, dtype) in enumerate(zip(outputs, types, strict=True)):
        if BY_NUMPY[array.dtype] is not dtype:
            raise Mistake(
                f"{position}-th value returned by pyfunc is {BY_NUMPY[array.dtype].kernel_name}, "
                f"but expects {dtype.kernel_name}",
                f"NumPy chooses its own dtypes. Convert the result: .astype(np.{dtype.numpy}).",
            )
    return outputs


def _shapeless(types: list[DType]) -> list[Spec]:
    return [Spec(None, dtype) for dtype in types]


PyFunc = Op(
    "PyFunc", _call_with_arrays, infer=lambda *inputs, func, types: _shapeless(types),
    takes="*input:any", outputs=None, stateful=True, checks_shapes=True,
)  # fmt: skip


def _as_decorator(wrapper: Callable[..., Any], Tout: Any, func: Any) -> Any:
    if func is None:
        return partial(_as_decorator, wrapper, Tout)
    return wraps(func)(lambda *inputs: wrapper(func, inputs, Tout))


def _arranged(outputs: list[Tensor], Tout: Any) -> Any:
    if not outputs and not current.mode.eager:
        return current.mode.nodes[-1]  # type: ignore[attr-defined]
    return outputs if nest.is_nested(Tout) else outputs[0]


def py_function(func: Any = None, inp: Any = None, Tout: Any = None, name: Any = None) -> Any:
    """Call Python on eager tensors, even from inside a graph. `Tout` gives the results' dtypes.

    >>> @tf.function
    ... def shout(word):
    ...     return tf.py_function(lambda text: text.numpy().upper(), [word], tf.string)
    >>> shout(tf.constant("hi")).numpy()
    b'HI'
    """
    if inp is None:
        return _as_decorator(py_function, Tout, func)
    types = [x.dtype if isinstance(x, TensorSpec) else as_dtype(x) for x in nest.flatten(Tout)]
    return _arranged(EagerPyFunc(*inp, func=func, types=types, name=name)[:-1], Tout)


def numpy_function(
    func: Any = None, inp: Any = None, Tout: Any = None, stateful: bool = True, name: Any = None
) -> Any:
    """Call Python on NumPy arrays, even from inside a graph. No gradient passes through.

    >>> tf.numpy_function(lambda x: x.cumsum(), [tf.constant([1.0, 2.0])], tf.float32).numpy()
    array([1., 3.], dtype=float32)
    """
    if inp is None:
        return _as_decorator(numpy_function, Tout, func)
    if current.mode.eager:  # TensorFlow holds the result to `Tout` only in a graph
        result = func(*[np.array(x) for x in inp])
        return nest.map_structure(lambda y: y if y is None else convert_to_tensor(y), result)
    types = list(map(as_dtype, nest.flatten(Tout)))
    return _arranged(PyFunc(*inp, func=func, types=types, name=name), Tout)
