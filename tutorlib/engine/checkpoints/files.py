"""Keep named arrays in a file. Savers, checkpoints and Keras's weights all use this one format.

The file is a zip: `contents.json` lists the arrays, and member "0", "1", ... holds the bytes of
each. Reading one runs no code. It is tutorlib's own format, which TensorFlow cannot open.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import as_text
from tutorlib.core.errors import DataLossError, failure
from tutorlib.core.files import replacing
from tutorlib.core.values import Array

FORMAT, VERSION = "tutorlib-arrays", 1
_CONTENTS = "contents.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


def write_arrays(
    path: str | os.PathLike[str], arrays: Mapping[str, Array], about: Any = None
) -> None:
    """Save arrays, and with them `about`: anything that JSON can hold."""
    listed = []
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for position, (name, value) in enumerate(arrays.items()):
            array = np.asarray(value, object if isinstance(value, bytes) else None)
            dtype = dtypes.BY_NUMPY[array.dtype]
            entry = {"name": name, "dtype": dtype.name, "shape": array.shape}
            if dtype is dtypes.string:
                texts = as_text(array).ravel().tolist()
                entry["lengths"], content = list(map(len, texts)), b"".join(texts)
            else:
                content = np.asarray(array, dtype.numpy).tobytes()
            archive.writestr(str(position), content)
            listed.append(entry)
        contents = {"format": FORMAT, "version": VERSION, "arrays": listed, "about": about}
        archive.writestr(_CONTENTS, json.dumps(contents))


def read_arrays(path: str | os.PathLike[str]) -> tuple[dict[str, Array], Any]:
    """The arrays and the `about` that `write_arrays` saved."""
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                contents = json.loads(archive.read(_CONTENTS))
                if contents["version"] > VERSION:
                    raise _unreadable(path, "A later release of tutorlib wrote it: upgrade.")
                arrays = {
                    entry["name"]: _decoded(entry, archive.read(str(position)))
                    for position, entry in enumerate(contents["arrays"])
                }
                return arrays, contents["about"]
        except (*_DAMAGE, OSError):
            raise _unreadable(
                path,
                "It is damaged, or something else wrote it: tutorlib cannot open the files that\n"
                "TensorFlow itself saves. Use an earlier checkpoint, or train and save again.",
            ) from None


def _decoded(entry: dict[str, Any], content: bytes) -> Array:
    dtype = dtypes.BY_NAME[entry["dtype"]]
    if dtype is not dtypes.string:
        return np.frombuffer(content, dtype.numpy).reshape(entry["shape"]).copy()
    ends = np.cumsum(entry["lengths"], dtype=int).tolist()
    texts = [content[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return np.array(texts, object).reshape(entry["shape"])


def _unreadable(path: str | os.PathLike[str], advice: str) -> DataLossError:
    return failure(DataLossError, f"Unable to open table file {path}", advice)
