"""Lists of arrays in an HDF5 file, laid out as Keras does: "layers/dense/vars/0" is a kernel."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.values import Array
from tutorlib.keras.limits import MAX_DEPTH

SIGNATURE = b"\x89HDF"


def encode(groups: Mapping[str, tuple[str, Sequence[Array]]]) -> bytes:
    """The file for groups that each have a path, their owner's name, and arrays."""
    import h5py

    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        for path, (name, arrays) in groups.items():
            group = file.create_group(path)
            group.attrs["name"] = name
            for position, array in enumerate(arrays):
                saved = group.create_dataset(str(position), data=array)
                if array.dtype.name == "bfloat16":  # to HDF5, it is just two bytes
                    saved.attrs["dtype"] = "bfloat16"
    return content.getvalue()


def decode(content: bytes) -> dict[str, dict[str, Array]]:
    """The arrays of each group, by its path. Only what lies in the file, as it is, gets read."""
    try:
        return _groups_in(content)
    except (KeyError, OSError, RuntimeError) as error:
        raise OSError(f"Its weights are damaged. {error.args[-1]}") from None


def _groups_in(content: bytes) -> dict[str, dict[str, Array]]:
    import h5py

    groups: dict[str, dict[str, Array]] = {}
    with h5py.File(io.BytesIO(content), "r") as file:
        waiting, seen, room = [("", file["/"])], set(), len(content)
        while waiting:
            path, group = waiting.pop()
            if group.id in seen or path.count("/") > MAX_DEPTH:
                raise ValueError(f"Its groups repeat, or are nested over {MAX_DEPTH} deep.")
            seen.add(group.id)
            arrays = groups[path.removesuffix("/")] = {}
            for name in group:
                link = group.get(name, getlink=True)
                if not isinstance(link, h5py.HardLink):
                    kind = type(link).__name__
                    raise ValueError(f"{path}{name} is a link ({kind}), which is not followed.")
                if isinstance(item := group[name], h5py.Group):
                    waiting.append((f"{path}{name}/", item))
                elif isinstance(item, h5py.Dataset):
                    arrays[name] = _array_in(item, f"{path}{name}", room)
                    room -= arrays[name].nbytes
    return groups


def _array_in(dataset: Any, path: str, room: int) -> Array:
    if dataset.is_virtual or dataset.external:
        raise ValueError(f"{path} is a virtual or external data set: it would read other files.")
    if dataset.nbytes > room:
        raise ValueError(f"{path} expands to {dataset.nbytes:,} bytes, more than the file holds.")
    if dataset.chunks:  # unpacking one can load a plug-in, and has no limit on its size
        raise ValueError(f"{path} is compressed or in chunks. Keras saves plain arrays.")
    if dataset.dtype == "V2":
        return np.asarray(dataset[()]).view(dtypes.bfloat16.numpy)
    if dataset.dtype.kind not in "biufc":
        raise ValueError(f"{path} does not hold numbers.")
    return np.asarray(dataset[()])
