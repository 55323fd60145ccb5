"""Write a model, or its weights alone, to a file, and read them back."""

from pathlib import Path
from typing import Any

from tutorlib.core.errors import DataLossError, explained, unsupported
from tutorlib.engine.checkpoints.files import read_arrays, write_arrays
from tutorlib.keras.models.describing import Describer

_WEIGHTS, _MODEL = "keras weights", "keras model"
MODEL_VERSION = 1
MODEL_ENDINGS = (".keras", ".h5", ".hdf5")


def _named(model: Any) -> dict[str, Any]:
    """Weights go by position, because a layer's name changes each time its cell is run."""
    named = {f"weights/{i}": weight for i, weight in enumerate(model.weights)}
    optimizer = model.optimizer if model.compiled else None
    if optimizer is not None and optimizer.built:
        kind = type(optimizer).__name__
        named |= {f"optimizer/{kind}/{i}": x for i, x in enumerate(optimizer.variables)}
    return named


def _check_built(model: Any, action: str) -> None:
    if not model.built:
        raise ValueError(
            explained(
                f"You are {action} a model that has not yet been built.",
                "It has no weights yet. Call it on some data first, or start it with keras.Input.",
            )
        )


def save_weights(model: Any, filepath: Any, overwrite: bool) -> None:
    if not str(filepath).endswith(".weights.h5"):
        words = "The filename must end in `.weights.h5`."
        raise ValueError(f"{words} Received: filepath={filepath}")
    _check_built(model, "saving")
    _write(model, filepath, overwrite, {"kind": _WEIGHTS})


def save_model(
    model: Any, filepath: Any, overwrite: bool = True, include_optimizer: bool = True
) -> None:
    """Write a model's layers, weights and optimizer to one file, as `model.save` does.

    >>> tf.keras.models.save_model(tf.keras.Sequential(), "model")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: Invalid filepath extension for saving...
    """
    if not str(filepath).endswith(MODEL_ENDINGS):
        raise ValueError(
            "Invalid filepath extension for saving. Please add either a `.keras` extension for the "
            "native Keras format (recommended) or a `.h5` extension. "
            f"Received: filepath={filepath}."
        )
    describe = Describer()
    about = {"kind": _MODEL, "version": MODEL_VERSION, "model": describe(model)}
    about["input_shape"] = describe(model._build_shape)
    about["trainable"] = [layer.trainable for layer in model._family()]
    if include_optimizer and model.compiled and model.compile.__module__.startswith("tutorlib."):
        about["compile"] = describe({"optimizer": model.optimizer, **model._compilation.given})
    _write(model, filepath, overwrite, about)


def _write(model: Any, filepath: Any, overwrite: bool, about: dict[str, Any]) -> None:
    if not overwrite and Path(filepath).exists():
        raise FileExistsError(f"{filepath} already exists, and overwrite=False.")
    write_arrays(filepath, {name: x.numpy() for name, x in _named(model).items()}, about)


def read(filepath: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arrays in a file, and what it says about them."""
    try:
        arrays, about = read_arrays(filepath)
    except DataLossError:
        with open(filepath, "rb") as file:
            if file.read(4) == b"\x89HDF":
                advice = f"The real Keras wrote {filepath}. tutorlib reads only its own files."
                raise unsupported("HDF5 files", advice) from None
        raise
    if not isinstance(about, dict) or about.get("kind") not in (_WEIGHTS, _MODEL):
        words = f"File format not supported: {filepath}"
        raise ValueError(f"{words} was not made by `save` or `save_weights`.")
    return arrays, about


def load_weights(model: Any, filepath: Any, skip_mismatch: bool) -> None:
    _check_built(model, "loading weights into")
    give_weights(model, read(filepath)[0], skip_mismatch)


def give_weights(model: Any, arrays: dict[str, Any], skip_mismatch: bool = False) -> None:
    saved = sum(name.startswith("weights/") for name in arrays)
    if saved != len(model.weights) and not skip_mismatch:
        raise _mismatch(f"The file has {saved} weights, and the model has {len(model.weights)}.")
    named = _named(model)
    unfit = [
        name for name, x in named.items() if name not in arrays or arrays[name].shape != x.dims
    ]
    for name in unfit:
        if name.startswith("weights/") and not skip_mismatch:
            weight, shape = named[name], arrays[name].shape
            raise _mismatch(f"{weight.path} has shape {weight.dims}, and in the file {shape}.")
    if unfit or len(named) != len(arrays):  # an optimizer's state is of use only as a whole
        named = {name: x for name, x in named.items() if name.startswith("weights/")}
    for name, weight in named.items():
        if name not in unfit:
            weight.assign(arrays[name])


def _mismatch(detail: str) -> Exception:
    advice = "Weights fit only a model with the same layers. Nothing was changed."
    return ValueError(explained("The weights could not be loaded.", detail, advice))
