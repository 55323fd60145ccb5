"""The Layer: it builds its weights when it first sees an input, and then computes with them."""

import inspect
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, wraps
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current, temporarily
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import public
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine.checkpoints.restoring import catch_up
from tutorlib.keras import constraints, initializers, regularizers, symbolic
from tutorlib.keras.backend import dtype_name, to_tensor
from tutorlib.keras.layers import mistakes
from tutorlib.keras.layers.owner import WeightOwner
from tutorlib.keras.lookup import Configurable, warn
from tutorlib.keras.state import auto_name
from tutorlib.keras.variable import Variable
from tutorlib.ops.names import primitives as ops


class _Calls(threading.local):
    """The layers whose calls are under way on this thread, and whether they are training."""

    layers: tuple[Any, ...] = ()
    training: Any = None


calls = _Calls()


def _marks_built(build: Callable[..., None]) -> Callable[..., None]:
    """Wrap a layer's `build`, so that it counts however it comes to be called."""

    @public
    @wraps(build)
    def wrapper(self: "Layer", *args: Any, **kwargs: Any) -> None:
        outer = calls.layers
        with temporarily(calls, layers=outer if self in outer else (*outer, self)):
            self.path = "/".join(layer.name for layer in calls.layers)
            build(self, *args, **kwargs)
        # A parent's `build`, called by super() along the way, is not the end of building.
        if inspect.unwrap(type(self).build) is inspect.unwrap(build):
            self._build_shape = next(iter([*args, *kwargs.values()]), None)
            self.built, self._locked = True, self._locks

    wrapper.marks_built = True  # type: ignore[attr-defined]
    return wrapper


def in_training(training: Any) -> AbstractContextManager[None]:
    """For a `call` that is used directly, and so must pass `training` down by itself."""
    return temporarily(calls, training=calls.training if training is None else training)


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

    _instead = mistakes.OLD_LAYER_NAMES
    _locks = True  # once built, it takes no more weights
    _converts_inputs = True
    _built_at_once = False
    _ready = False
    _any_losses = False  # until some layer uses `add_loss`, no call need clear them
    _build_shape: Any = None
    _input_shape_arg: Any = None
    _dtype: DType
    _losses: list[Any]
    _nodes: list[symbolic.Node]
    _training_at: int  # where `call` takes that argument, or -1
    autocast: bool
    activity_regularizer: Any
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
        owners = calls.layers if self in calls.layers else (*calls.layers, self)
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

    def _plan_weight(self, name: str, initializer: Any, regularizer: Any, constraint: Any) -> None:
        """Keep a weight's options under Keras's names, such as `kernel_initializer`."""
        setattr(self, f"{name}_initializer", initializers.get(initializer))
        setattr(self, f"{name}_regularizer", regularizers.get(regularizer))
        setattr(self, f"{name}_constraint", constraints.get(constraint))

    def _add_planned(self, name: str, shape: tuple[int, ...]) -> Variable:
        options = "initializer", "regularizer", "constraint"
        return self.add_weight(shape, name=name, **{x: vars(self)[f"{name}_{x}"] for x in options})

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
            if symbolic.any_symbolic([args, kwargs]):
                return self._connect(args, kwargs)
            if self._converts_inputs:
                args, kwargs = nest.map_structure(self._converted, (args, kwargs))
                mistakes.check_positional(args)

        outer, was_training = calls.layers, calls.training
        if not outer and Layer._any_losses:
            for layer in self._family():
                layer._losses.clear()
        # Whether this is training is passed down to every layer inside, asked for or not.
        training = kwargs.pop("training", was_training)
        if training is not None and len(args) <= self._training_at:
            kwargs["training"] = training
        calls.layers, calls.training = (*outer, self), training
        try:
            if current.mode.eager:
                return self._run(args, kwargs)
            with current.mode.name_scope(self.name):
                return self._run(args, kwargs)
        finally:
            calls.layers, calls.training = outer, was_training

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
                examples = to_tensor(ops.size_along(y, 0) if y.dims else 1, y.dtype)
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
            self.build(*nest.map_structure(symbolic.dims_of, given))
            self._check_input(first)
        elif all(layer.built for layer in self._sublayers()):
            self._finish_building(args, kwargs)

    def _finish_building(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._build_shape = nest.map_structure(
            symbolic.dims_of, next(iter([*args, *kwargs.values()]), 0)
        )
        self.path = "/".join(layer.name for layer in calls.layers)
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

    # Being wired into a model, by a call on KerasTensors

    def _connect(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Build for these KerasTensors, and note that the outputs come from them."""
        if _overrides(self, "compute_output_shape"):
            symbolic.rehearse(lambda *args, **kwargs: self._prepare(args, kwargs), args, kwargs)
            self.built = True
            shape = self.compute_output_shape(nest.map_structure(symbolic.dims_of, args[0]))
            outputs = symbolic.tensors_of_shape(shape, self.dtype)
        else:
            outputs = symbolic.output_like(self.__call__, args, kwargs)
            for layer in self._family():
                layer._losses.clear()
        return symbolic.Node(self, args, kwargs, outputs).outputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        """The shape of the output, for an input of this shape."""
        if not self.call.__module__.startswith("tutorlib."):
            raise NotImplementedError(
                f"Layer {type(self).__name__} does not have a `compute_output_shape` method "
                "implemented. Should implement `def compute_output_shape(self, input_shape)`."
            )
        inputs = symbolic.tensors_of_shape(input_shape, self.dtype, name="shape")
        return nest.map_structure(symbolic.dims_of, symbolic.rehearse(self.__call__, (inputs,), {}))

    @property
    def input(self) -> Any:
        """The KerasTensor on which this layer was first called."""
        return nest.unwrapped(self._first_node("input").inputs)

    @property
    def output(self) -> Any:
        """The KerasTensor that this layer first gave."""
        return nest.unwrapped(self._first_node("output").flat_outputs)

    def _first_node(self, wanted: str) -> symbolic.Node:
        if not self._nodes:
            words = f"The layer {self.name} has never been called and thus has no defined {wanted}."
            advice = f"Call it on a keras.Input first. Of a Sequential, use model.{wanted}s[0]."
            raise failure(AttributeError, words, advice)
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


class Weightless(Layer):
    """A layer with nothing to build."""

    _built_at_once = True


class Preprocessing(Layer):
    """A layer that prepares data takes plain lists and numbers too."""

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:
        inputs = inputs if type(inputs) is symbolic.KerasTensor else to_tensor(inputs, self.dtype)
        return super().__call__(inputs, **kwargs)


def _overrides(layer: Layer, method: str) -> bool:
    return getattr(type(layer), method) is not getattr(Layer, method)


@cache
def _parameters(method: Callable[..., Any]) -> list[str]:
    """The names that a method takes, after `self`."""
    return list(inspect.signature(method).parameters)[1:]
