"""How a layer is wired into a model: by calling it on KerasTensors."""

from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import failure
from tutorlib.core.shapes import as_dims
from tutorlib.keras.layers.owner import WeightOwner
from tutorlib.keras.symbolic import KerasTensor, Node, output_like, rehearse


class Connectable(WeightOwner):
    """The part of a Layer that works with shapes alone."""

    _nodes: list[Node]
    dtype: Any
    call: Any
    __call__: Any
    _prepare: Any

    def _connect(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Build for these KerasTensors, and note that the outputs come from them."""
        if type(self).compute_output_shape is not Connectable.compute_output_shape:
            rehearse(lambda *args, **kwargs: self._prepare(args, kwargs), args, kwargs)
            self.built = True
            shape = self.compute_output_shape(nest.map_structure(dims_of, args[0]))
            outputs = tensors_of_shape(shape, self.dtype)
        else:
            outputs = output_like(self.__call__, args, kwargs)
            for layer in self._family():
                layer._losses.clear()
        return Node(self, args, kwargs, outputs).outputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        """The shape of the output, for an input of this shape."""
        if not self.call.__module__.startswith("tutorlib."):
            raise NotImplementedError(
                f"Layer {type(self).__name__} does not have a `compute_output_shape` method "
                "implemented. Should implement `def compute_output_shape(self, input_shape)`."
            )
        inputs = tensors_of_shape(input_shape, self.dtype, name="shape")
        return nest.map_structure(dims_of, rehearse(self.__call__, (inputs,), {}))

    @property
    def input(self) -> Any:
        """The KerasTensor on which this layer was first called."""
        inputs = self._first_node("input").inputs
        return inputs[0] if len(inputs) == 1 else inputs

    @property
    def output(self) -> Any:
        """The KerasTensor that this layer first gave."""
        outputs = self._first_node("output").flat_outputs
        return outputs[0] if len(outputs) == 1 else outputs

    def _first_node(self, wanted: str) -> Node:
        if not self._nodes:
            words = f"The layer {self.name} has never been called and thus has no defined {wanted}."
            advice = f"Call it on a keras.Input first. Of a Sequential, use model.{wanted}s[0]."
            raise failure(AttributeError, words, advice)
        return self._nodes[0]


def tensors_of_shape(shape: Any, dtype: str, name: str | None = None) -> Any:
    """A KerasTensor for one shape, or a list or dictionary of them for several."""
    if isinstance(shape, dict):
        return {key: tensors_of_shape(one, dtype, name) for key, one in shape.items()}
    if isinstance(shape, list | tuple) and shape and not isinstance(shape[0], int | None):
        return [tensors_of_shape(one, dtype, name) for one in shape]
    return KerasTensor(as_dims(shape), dtype, name)


def dims_of(x: Any) -> Any:
    return getattr(x, "dims", None)
