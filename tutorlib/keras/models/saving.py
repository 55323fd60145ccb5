"""Write a model's weights to a file, and read them back."""

from pathlib import Path
from typing import Any

from tutorlib.core.errors import DataLossError, explained, unsupported
from tutorlib.engine.checkpoint_files import read_arrays, write_arrays

_KIND = "keras weights"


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
    if not overwrite and Path(filepath).exists():
        raise FileExistsError(f"{filepath} already exists, and overwrite=False.")
    arrays = {name: weight.numpy() for name, weight in _named(model).items()}
    write_arrays(filepath, arrays, about={"kind": _KIND})


def load_weights(model: Any, filepath: Any, skip_mismatch: bool) -> None:
    _check_built(model, "loading weights into")
    try:
        arrays, about = read_arrays(filepath)
    except DataLossError:
        with open(filepath, "rb") as file:
            if file.read(4) == b"\x89HDF":
                advice = f"The real Keras wrote {filepath}. tutorlib reads only its own files."
                raise unsupported("HDF5 files", advice) from None
        raise
    if about.get("kind") != _KIND:
        raise ValueError(f"File format not supported: {filepath} was not made by `save_weights`.")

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
