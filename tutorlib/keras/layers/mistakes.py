"""What a layer says when it is used wrongly."""

import numbers
from difflib import get_close_matches
from inspect import signature
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.values import TensorBase
from tutorlib.language import phrase, tr

INPUT_SHAPE_WARNING = (
    "Do not pass an `input_shape`/`input_dim` argument to a layer. When using Sequential models, "
    "prefer using an `Input(shape)` object as the first layer in the model instead."
)

OLD_LAYER_NAMES = {
    "input_shape": phrase("Keras 3 writes layer.input.shape."),
    "output_shape": phrase("Keras 3 writes layer.output.shape."),
}


def forgot_super(layer: Any) -> Exception:
    return failure(
        RuntimeError,
        f"In layer '{type(layer).__name__}', you forgot to call `super().__init__()` as the "
        "first statement in the `__init__()` method.",
        "That call sets up what every layer needs, such as its name and its list of weights.",
    )


def no_call(layer: Any) -> Exception:
    kind = "Model" if hasattr(type(layer), "fit") else "Layer"
    return failure(
        NotImplementedError,
        f"{kind} {type(layer).__name__} does not have a `call()` method implemented.",
        "Say what it computes in a method `def call(self, inputs):`.",
    )


def name_first(name: str) -> Exception:
    return failure(
        ValueError,
        f"`name` must be passed as a keyword argument. Received: add_weight({name!r}, ...).",
        tr("In Keras 3 the shape comes first: add_weight(shape=..., name={name!r}).", name=name),
    )


def unknown_arguments(layer: Any, kwargs: dict[str, Any]) -> Exception:
    kind, key = type(layer).__name__, next(iter(kwargs))
    if key in ("lora_rank", "lora_alpha", "quantization_config", "renorm", "synchronized"):
        return unsupported(f"the `{key}` argument of {kind}")
    near = get_close_matches(key, signature(type(layer)).parameters, 1)
    advice = tr("Did you mean `{name}`?", name=near[0]) if near else ""
    if key in ("batch_input_shape", "batch_size"):
        advice = "Start the model with keras.Input(shape, batch_size) instead."
    return failure(ValueError, f"Unrecognized keyword arguments passed to {kind}: {kwargs}", advice)


def nothing_built(layer: Any) -> str:
    return (
        f"`build()` was called on layer '{layer.name}', however the layer does not have a "
        "`build()` method implemented and it looks like it has unbuilt state. No weights were "
        "made: to make them, call the layer on an input."
    )


def check_positional(args: tuple[Any, ...]) -> None:
    for value in nest.flatten(args):
        if value is not None and not isinstance(value, TensorBase):
            raise failure(
                ValueError,
                "Only input tensors may be passed as positional arguments. The following "
                "argument value should be passed as a keyword argument: "
                f"{value} (of type {type(value)})",
                "Name the argument: training=True."
                if isinstance(value, bool)
                else "A layer takes tensors or NumPy arrays. Put a list in tf.constant.",
            )


def check_input_count(layer: Any, wanted: int, inputs: list[Any]) -> None:
    if len(inputs) != wanted:
        raise failure(
            ValueError,
            f'Layer "{layer.name}" expects {wanted} input(s), but it received {len(inputs)} '
            "input tensors.",
            "A list or tuple counts as several inputs. Give examples and labels separately.",
            "To join the parts of one input, use np.array or tf.stack.",
        )


def note_call(error: Exception, layer: Any, args: Any, kwargs: dict[str, Any]) -> None:
    """Say which layer failed and on what, unless a layer inside it has said so already."""
    if vars(error).setdefault("_failed_layer", id(layer)) == id(layer):
        shapes = [x.dims for x in nest.flatten([args, kwargs]) if isinstance(x, TensorBase)]
        error.add_note(
            f"Exception encountered when calling {type(layer).__name__}.call(). "
            f"Layer '{layer.name}' was given shape {' and '.join(map(str, shapes))}."
        )


def positive_int(name: str, value: Any) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or value < 1:
        raise ValueError(
            f"Received an invalid value for `{name}`, expected a positive integer. "
            f"Received: {name}={value!r}"
        )
    return int(value)


def per_axis(name: str, value: Any, rank: int, least: int = 1) -> tuple[int, ...]:
    """One whole number for each axis, from one for all or from a tuple."""
    sizes = tuple(value) if isinstance(value, list | tuple) else (value,) * rank
    are_whole = all(isinstance(n, numbers.Integral) and int(n) >= least for n in sizes)
    if len(sizes) != rank or not are_whole:
        raise ValueError(
            f"The `{name}` argument must be a tuple of {rank} integers, each at least {least}. "
            f"Received {name}={value}"
        )
    return tuple(map(int, sizes))


def channels_last_only(data_format: str | None) -> None:
    if data_format not in (None, "channels_last"):
        raise unsupported(f"data_format={data_format!r}", "Put the channels on the last axis.")


def checked_padding(padding: str) -> str:
    if str(padding).lower() == "causal":
        raise unsupported("padding='causal'", "Pad the input with tf.pad, and use 'valid'.")
    if str(padding).lower() not in ("valid", "same"):
        raise ValueError(
            f"The `padding` argument must be a list/tuple or one of ('valid', 'same'). "
            f"Received: {padding}"
        )
    return padding.lower()
