"""Write a model, or its weights alone, to a file that Keras can open, and read such files.

A `.weights.h5` file is HDF5. A `.keras` file is a zip of one of those and a description in JSON.
"""

import errno
import io
import json
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tutorlib.core.errors import failure, unsupported
from tutorlib.core.files import replacing
from tutorlib.engine.checkpoints.files import read_arrays
from tutorlib.keras.limits import MAX_DEPTH, failing_as
from tutorlib.keras.lookup import warn
from tutorlib.keras.models import first_format, hdf5, weights
from tutorlib.keras.models.describing import Describer

KERAS_VERSION = "3.16.0"  # the Keras whose behaviour this follows
MODEL_ENDINGS = (".keras", ".h5", ".hdf5")
_CONFIG, _METADATA, _WEIGHTS = "config.json", "metadata.json", "model.weights.h5"
_MAX_EXPANSION, _SPARE_BYTES = 20, 2**24  # Keras does not compress, but a person may zip again


def _check_built(model: Any, action: str) -> None:
    if not model.built:
        raise failure(
            ValueError,
            f"You are {action} a model that has not yet been built.",
            "It has no weights yet. Call it on some data first, or start it with keras.Input.",
        )


def save_weights(model: Any, filepath: Any, overwrite: bool) -> None:
    if not str(filepath).endswith(".weights.h5"):
        words = "The filename must end in `.weights.h5`."
        raise ValueError(f"{words} Received: filepath={filepath}")
    _check_built(model, "saving")
    _write(filepath, overwrite, _encoded_weights(model))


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
    description = Describer()(model)
    description["trainable_layers"] = [layer.trainable for layer in model._family()]
    if not str(filepath).endswith(".keras"):
        warn("The real Keras will open this file only if its name ends in `.keras`.")
        if not include_optimizer:  # Keras heeds this for such names alone
            description.pop("compile_config", None)
    about = {"keras_version": KERAS_VERSION, "date_saved": time.strftime("%Y-%m-%d@%H:%M:%S")}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_METADATA, json.dumps(about))
        archive.writestr(_CONFIG, json.dumps(description))
        archive.writestr(_WEIGHTS, _encoded_weights(model))
    _write(filepath, overwrite, content.getvalue())


def _encoded_weights(model: Any) -> bytes:
    return hdf5.encode({
        path: (owner.name, [np.asarray(x.numpy()) for x in variables])
        for path, owner, variables in weights.places(model)
    })  # fmt: skip


def _write(filepath: Any, overwrite: bool, content: bytes) -> None:
    if not overwrite and Path(filepath).exists():
        raise FileExistsError(f"{filepath} already exists, and overwrite=False.")
    if not Path(filepath).parent.is_dir():  # Keras makes no folder for it
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", str(filepath))
    with replacing(filepath) as file:
        file.write(content)


@dataclass
class Saved:
    """What a file holds: groups of arrays, and the description of a model unless it has none."""

    groups: dict[str, dict[str, Any]]
    description: Any = None
    by_position: bool = False

    def give_to(self, model: Any, skip_mismatch: bool = False) -> None:
        restore = first_format.restore if self.by_position else weights.restore
        restore(model, self.groups, skip_mismatch)


def read(filepath: Any) -> Saved:
    content = Path(filepath).read_bytes()
    if content.startswith(hdf5.SIGNATURE):
        groups = hdf5.decode(content)
        if not any(path.endswith("vars") for path in groups):
            advice = "Load it in Keras 3, and save it as a .keras or .weights.h5 file."
            raise unsupported("a reader for the .h5 files of Keras 2", advice)
        return Saved(groups)
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise ValueError("It is cut short, or was not made by `save` or `save_weights`.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(archive, len(content))
        if first_format.CONTENTS in archive.namelist():
            parsed(_member(archive, first_format.CONTENTS))
            return Saved(*first_format.unpacked(*read_arrays(filepath)), by_position=True)
        if str(parsed(_member(archive, _METADATA))["keras_version"]).startswith("2."):
            advice = "Load it in Keras 3, and save it again."
            raise unsupported("a reader for the files of Keras 2", advice)
        return Saved(hdf5.decode(_member(archive, _WEIGHTS)), parsed(_member(archive, _CONFIG)))


def _check_size(archive: zipfile.ZipFile, size: int) -> None:
    expanded = sum(member.file_size for member in archive.infolist())
    if expanded > size * _MAX_EXPANSION + _SPARE_BYTES:
        raise ValueError(f"Its {size:,} bytes expand to {expanded:,}, as no saved model does.")
    # Python unpacks the other methods whole, however small a member claims to be.
    if {x.compress_type for x in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise ValueError("It is compressed by a method other than deflate.")


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise ValueError(f"It has no {name}, so `save` did not make it.")
    with archive.open(name) as member:  # with no size, `read` would unpack all that there is
        return member.read(archive.getinfo(name).file_size)


def parsed(text: str | bytes) -> Any:
    """A description, from its JSON."""
    too_deep = ValueError(f"Its description is nested over {MAX_DEPTH} deep.")
    try:
        level = [description := json.loads(text)]
    except json.JSONDecodeError as error:
        raise ValueError(f"Its description is not JSON: {error}") from None
    except RecursionError:
        raise too_deep from None
    for _ in range(MAX_DEPTH):
        inner = (x.values() if type(x) is dict else x for x in level if type(x) in (dict, list))
        level = [x for values in inner for x in values]
    if level:
        raise too_deep
    return description


def load_weights(model: Any, filepath: Any, skip_mismatch: bool) -> None:
    _check_built(model, "loading weights into")
    with failing_as(f"Unable to load {filepath}."):
        read(filepath).give_to(model, skip_mismatch)
