"""Run a model's step on a batch: traced once, and from then on as compiled Python."""

from collections.abc import Callable, Sequence
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.dtypes import BY_NUMPY
from tutorlib.core.errors import InvalidArgumentError, explained
from tutorlib.core.shapes import common, covers
from tutorlib.core.values import Array
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.tracing.function import function, functions_run_eagerly
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.keras import primitives as ops


class Step:
    """Call it with a batch, for the layout of what the method returns and a flat list of arrays."""

    def __init__(self, model: Any, method: Callable[[Any], Any]) -> None:
        self._model, self._method = model, method
        self._function = function(method)
        self._traces: dict[Any, list[Any]] = {}  # by layout and dtypes: (shapes, trace) pairs
        self._layout: Any = None
        self._programs: dict[Any, Any] = {}  # for that layout, by the exact shapes and dtypes

    def __call__(self, layout: Any, arrays: list[Array]) -> tuple[Any, Sequence[Array]]:
        if self._model.run_eagerly or functions_run_eagerly():
            return as_result(self._method(filled(layout, [EagerTensor(x.copy()) for x in arrays])))
        if layout is not self._layout:
            self._layout, self._programs = layout, {}
        key = tuple([(x.shape, x.dtype) for x in arrays])
        found = self._programs.get(key)
        if found is None:
            shapes = tuple([x.shape for x in arrays])
            trace = self._trace_for(layout, shapes, tuple([x.dtype for x in arrays]))
            try:
                found = trace.structured_outputs, trace.plan.program_for(shapes).run
            except InvalidArgumentError as error:
                error.add_note(f"This batch has shapes {list(shapes)}. Does the model take those?")
                raise
            self._programs[key] = found
        return found[0], found[1](*arrays)

    def forget_data(self) -> None:
        """A layout is made of the data itself, which a model should not keep alive."""
        self._layout, self._programs = None, {}

    def _trace_for(self, layout: Any, shapes: Any, dtypes: tuple[Any, ...]) -> Any:
        """A second shape makes a trace that leaves open the sizes in which the two differ."""
        if not current.mode.eager:
            raise RuntimeError(
                explained(
                    "`tf.data.Dataset` only supports Python-style iteration in eager mode.",
                    "`fit`, `evaluate` and `predict` need eager execution: run a Keras program",
                    "without --v1. Inside a tf.function or a graph, call model(x) itself.",
                )
            )
        gaps = tuple([x is None for x in nest.flatten(layout)])
        traces = self._traces.setdefault((nest.outline(layout), gaps, dtypes), [])
        for known, trace in traces:
            if all(map(covers, known, shapes)):
                return trace
        for known, _ in traces:
            if list(map(len, known)) == list(map(len, shapes)):
                shapes = tuple(map(common, known, shapes))
        specs = [
            TensorSpec(dims, BY_NUMPY[dtype]) for dims, dtype in zip(shapes, dtypes, strict=True)
        ]
        traces.append((shapes, self._function.get_concrete_function(filled(layout, specs))))
        return traces[-1][1]


def filled(layout: Any, values: Sequence[Any]) -> Any:
    """Arrange values as a layout is arranged, passing over its Nones."""
    rest = iter(values)
    return nest.refill(layout, (None if x is None else next(rest) for x in nest.flatten(layout)))


def as_logs(layout: Any, arrays: Sequence[Array]) -> dict[str, Any]:
    """The results of a step as Python numbers, in the order of their names."""
    values = [float(x) if not x.ndim else EagerTensor(x) for x in arrays]
    return dict(zip(_names(layout), values, strict=True)) if isinstance(layout, dict) else {}


def _names(layout: dict[str, Any]) -> list[str]:
    names = []
    for name, value in sorted(layout.items()):
        names += _names(value) if isinstance(value, dict) else [name] * len(flat_values(value))
    return names


def flat_values(structure: Any) -> list[Any]:
    return [x for x in nest.flatten(structure) if x is not None]


def as_result(structure: Any) -> tuple[Any, Sequence[Array]]:
    """What a method returned eagerly, in the form that a Step gives."""
    return structure, [ops.convert_to_tensor(x)._array for x in flat_values(structure)]
