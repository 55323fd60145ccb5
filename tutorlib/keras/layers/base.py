"""The Layer: it builds its weights when it first sees an input, and then computes with them."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import explained
from tutorlib.core.shapes import as_dims
from tutorlib.core.tracebacks import hide_engine
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine.restoring import catch_up
from tutorlib.keras import constraints, initializers, regularizers
from tutorlib.keras import primitives as ops
from tutorlib.keras.backend import dtype_name, size_of, to_tensor
from tutorlib.keras.layers import mistakes
from tutorlib.keras.layers.owner import WeightOwner
from tutorlib.keras.lookup import Configurable, warn
from tutorlib.keras.state import auto_name
from tutorlib.keras.symbolic import KerasTensor, Node, any_symbolic, output_like, rehearse
from tutorlib.keras.variable import Variable


class _Calls(threading.local):
    """The layers whose calls are under way on this thread, and whether they are training."""

    layers: tuple["Layer", ...] = ()
    training: Any = None


_calls = _Calls()


def _marks_built(build: Callable[..., None]) -> Callable[..., None]:
    @wraps(build)
    def wrapper(self: "Layer", *args: Any, **kwargs: Any) -> None:
        outer = _calls.layers
        _calls.layers = outer if self in outer else (*outer, self)
        try:
            self.path = "/".join(layer.name for layer in _calls.layers)
            build(self, *args, **kwargs)
        except Exception as error:
            hide_engine(error)
            raise
        finally:
            _calls.layers = outer
        # A parent's `build`, called by super() along the way, is not the end of building.
        if inspect.unwrap(type(self).build) is inspect.unwrap(build):
            self._build_shape = next(iter([*args, *kwargs.values()]), None)
            self.built, self._locked = True, self._locks

    wrapper.marks_built = True  # type: ignore[attr-defined]
    return wrapper


class Layer(WeightOwner, Configurable):
    """A function of tensors that owns its weights. Subclass it, and write `build` and `call`.

    >>> class Scale(tf.keras.layers.Layer):
    ...     def build(self, input_shape):
    ...         self.factor = self.add_weight(shape=(), initializer="ones")
    ...     def call(self, x):
    ...         return x * self.factor
    >>> Scale()(tf.constant([2.0])).numpy()
    array([2.], dtype=float32)
    """

    _old_names = mistakes.OLD_LAYER_NAMES
    _lacking = "compute_mask dtype_policy quantize stateless_call"
    _locks = True  # once built, it takes no more weights
    _converts_inputs = True
    _built_at_once = False
    _ready = False
    _any_losses = False  # until some layer uses `add_loss`, no call need clear them
    _build_shape: Any = None
    _input_shape_arg: Any = None
    input_spec: Any = None
    path: str | None = None
    supports_masking = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not hasattr(cls.build, "marks_built"):
            cls.build = _marks_built(cls.build)  # type: ignore[method-assign]

    def __init__(
        self,
        *,
        activity_regularizer: Any = None,
        trainable: bool = True,
        dtype: Any = None,
        autocast: bool = True,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        if name is not None and (not isinstance(name, str) or "/" in name):
            words = "Argument `name` must be a string and cannot contain character `/`."
            raise ValueError(f"{words} Received: name={name} (of type {type(name)})")
        shape = (kwargs.pop("input_dim"),) if "input_dim" in kwargs else None
        shape = kwargs.pop("input_shape", shape)
        if shape is not None:
            warn(mistakes.INPUT_SHAPE_WARNING)
        if kwargs:
            raise mistakes.unknown_arguments(self, kwargs)
        takes = _parameters(type(self).call)
        vars(self).update(
            name=name or auto_name(type(self).__name__),
            built=self._built_at_once,
            autocast=autocast,
            activity_regularizer=regularizers.get(activity_regularizer),
            _dtype=as_dtype(dtype_name(dtype)),
            _trainable=trainable,
            _input_shape_arg=shape,
            _training_at=takes.index("training") if "training" in takes else -1,
            _nodes=[],
            _losses=[],
            _ready=True,
        )

    @property
    def dtype(self) -> str:
        return self._dtype.name

    compute_dtype = variable_dtype = dtype

    # What a subclass writes

    @_marks_built
    def build(self, input_shape: Any) -> None:
        """Make the weights, now that the shape of the input is known. It runs once."""
        if not _overrides(self, "build") and not all(x.built for x in self._sublayers()):
            warn(mistakes.nothing_built(self))
        self.built = True

    def call(self, *args: Any, **kwargs: Any) -> Any:
        """Compute the output."""
        raise mistakes.no_call(self)

    def add_weight(
        self,
        first: Any = None,
        /,
        initializer: Any = None,
        dtype: Any = None,
        *,
        shape: Any = None,
        trainable: bool = True,
        regularizer: Any = None,
        constraint: Any = None,
        name: str | None = None,
    ) -> Variable:
        """Make a variable that belongs to this layer. Its shape may be given first."""
        if not self._ready:
            raise mistakes.forgot_super(self)
        if isinstance(first, str):
            raise mistakes.name_first(first)
        shape = first if shape is None else shape
        dtype = dtype_name(dtype or self._dtype)
        if initializer is None:
            initializer = "glorot_uniform" if "float" in dtype else "zeros"
        owners = _calls.layers if self in _calls.layers else (*_calls.layers, self)
        weight = Variable(
            initializers.get(initializer), () if shape is None else shape, dtype, trainable,
            name=name, owner="/".join(layer.name for layer in owners),
        )  # fmt: skip
        weight.regularizer = regularizers.get(regularizer)
        weight.constraint = constraints.get(constraint)
        self._keep(weight)
        catch_up()
        return weight

    add_variable = add_weight

    def add_loss(self, loss: Any) -> None:
        """From inside `call`, add a term to the loss that `fit` minimises."""
        for term in nest.flatten(loss):
            if not isinstance(term, TensorBase):
                raise ValueError(
                    "`add_loss()` can only be called from inside `build()` or `call()`, on a "
                    f"tensor input. Received invalid value: {term}"
                )
            self._losses.append(term)
        Layer._any_losses = True

    @property
    def losses(self) -> list[Tensor]:
        """What `add_loss` was given in the last call, and then the penalties on the weights."""
        added = [term for layer in self._family() for term in layer._losses]
        return added + [w.regularizer(w) for w in self.trainable_weights if w.regularizer]

    # Being called

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._ready:
            raise mistakes.forgot_super(self)
        usual = len(args) == 1 and isinstance(args[0], TensorBase) and args[0].dtype is self._dtype
        if not usual or len(kwargs) > ("training" in kwargs):
            if any_symbolic([args, kwargs]):
                return self._connect(args, kwargs)
            if self._converts_inputs:
                args, kwargs = nest.map_structure(self._converted, (args, kwargs))
                mistakes.check_positional(args)

        outer, was_training = _calls.layers, _calls.training
        if not outer and Layer._any_losses:
            for layer in self._family():
                layer._losses.clear()
        # Whether this is training is passed down to every layer inside, asked for or not.
        training = kwargs.pop("training", was_training)
        if training is not None and len(args) <= self._training_at:
            kwargs["training"] = training
        _calls.layers, _calls.training = (*outer, self), training
        try:
            if current.mode.eager:
                return self._run(args, kwargs)
            with current.mode.name_scope(self.name):
                return self._run(args, kwargs)
        finally:
            _calls.layers, _calls.training = outer, was_training

    @contextmanager
    def _in_training(self, training: Any) -> Iterator[None]:
        """For a `call` that is used directly, and so must pass `training` down by itself."""
        outer = _calls.training
        _calls.training = outer if training is None else training
        try:
            yield
        finally:
            _calls.training = outer

    def _converted(self, x: Any) -> Any:
        if not isinstance(x, TensorBase):
            if not hasattr(x, "__array__"):
                return x
            x = ops.convert_to_tensor(x)
        return ops.cast(x, self._dtype) if self.autocast and x.dtype.is_floating else x

    def _run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.input_spec is not None or not self.built:
            self._prepare(args, kwargs)
        try:
            outputs = self.call(*args, **kwargs)
        except Exception as error:
            mistakes.note_call(error, self, args, kwargs)
            raise
        if not self.built:
            self._finish_building(args, kwargs)
        if self.activity_regularizer is not None:
            for y in nest.flatten(outputs):
                examples = to_tensor(size_of(y, 0) if y.dims else 1, y.dtype)
                self.add_loss(self.activity_regularizer(y) / examples)
        return outputs

    def _prepare(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Check the input, and build the layer, unless it must wait for the layers inside it."""
        first = args[0] if args else next(iter(kwargs.values()), None)
        self._check_input(first)
        if self.built:
            return
        if _overrides(self, "build"):
            wanted = _parameters(type(self).build)
            given = [*args, *kwargs.values()][: len(wanted)]
            self.build(*nest.map_structure(_shape_of, given))
            self._check_input(first)
        elif all(layer.built for layer in self._sublayers()):
            self._finish_building(args, kwargs)

    def _finish_building(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._build_shape = nest.map_structure(_shape_of, next(iter([*args, *kwargs.values()]), 0))
        self.path = "/".join(layer.name for layer in _calls.layers)
        self.built, self._locked = True, self._locks

    def _check_input(self, inputs: Any) -> None:
        spec = self.input_spec
        if isinstance(inputs, TensorBase) and not isinstance(spec, list | tuple | None):
            spec.check(inputs, self.name)
        elif spec is not None:
            specs, inputs = nest.flatten(spec), nest.flatten(inputs)
            mistakes.check_input_count(self, len(specs), inputs)
            for position, (one, x) in enumerate(zip(specs, inputs, strict=True)):
                one.check(x, self.name, position)

    # Being wired into a model

    def _connect(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Build for these KerasTensors, and note that the outputs come from them."""
        if _overrides(self, "compute_output_shape"):
            rehearse(lambda *a, **k: self._prepare(a, k), args, kwargs)
            self.built = True
            shape = self.compute_output_shape(nest.map_structure(_shape_of, args[0]))
            outputs = tensors_of_shape(shape, self.dtype)
        else:
            outputs = output_like(self, args, kwargs)
            for layer in self._family():
                layer._losses.clear()
        return Node(self, args, kwargs, outputs).outputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        """The shape of the output, for an input of this shape."""
        if not type(self).call.__module__.startswith("tutorlib."):
            raise NotImplementedError(
                f"Layer {type(self).__name__} does not have a `compute_output_shape` method "
                "implemented. Should implement `def compute_output_shape(self, input_shape)`."
            )
        inputs = tensors_of_shape(input_shape, self.dtype, name="shape")
        return nest.map_structure(_shape_of, rehearse(self, (inputs,), {}))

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
            raise AttributeError(explained(words, "Only layers wired to a keras.Input have one."))
        return self._nodes[0]

    def get_config(self) -> dict[str, Any]:
        """The arguments that would make this layer again."""
        config = {"name": self.name, "trainable": self.trainable, "dtype": self.dtype}
        config |= super().get_config()
        if "activation" in config:
            config["activation"] = getattr(config["activation"], "__name__", config["activation"])
        return config

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}, built={self.built}>"


def tensors_of_shape(shape: Any, dtype: str, name: str | None = None) -> Any:
    """A KerasTensor for one shape, or a list or dictionary of them for several."""
    if isinstance(shape, dict):
        return {key: tensors_of_shape(one, dtype, name) for key, one in shape.items()}
    if isinstance(shape, list | tuple) and shape and not isinstance(shape[0], int | None):
        return [tensors_of_shape(one, dtype, name) for one in shape]
    return KerasTensor(as_dims(shape), dtype, name)


def _shape_of(x: Any) -> Any:
    return getattr(x, "dims", None)


def _overrides(layer: Layer, method: str) -> bool:
    return getattr(type(layer), method) is not getattr(Layer, method)


@cache
def _parameters(method: Callable[..., Any]) -> list[str]:
    """The names that a method takes, after `self`."""
    return list(inspect.signature(method).parameters)[1:]
