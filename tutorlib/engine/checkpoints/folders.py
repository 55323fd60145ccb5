"""A folder of checkpoints: the files that share each prefix, and the list of which is newest."""

import ast
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import as_array
from tutorlib.core.errors import DataLossError, NotFoundError, failure
from tutorlib.core.files import replacing
from tutorlib.core.tracebacks import Public
from tutorlib.core.values import Array
from tutorlib.engine.checkpoints.files import read_arrays, write_arrays

# The names are TensorFlow's, since programs look for them. The first file holds everything that a
# restore needs, and the index is a list of its contents for people to read.
_DATA, _INDEX, _STATE = ".data-00000-of-00001", ".index", "checkpoint"
_STATE_LINE = re.compile(r'^(model_checkpoint_path|all_model_checkpoint_paths): (".*")\s*$', re.M)

PathLike = str | os.PathLike[str]


def save(prefix: str, values: Mapping[str, Any], about: Any = None) -> None:
    arrays = {name: np.asarray(as_array(value)) for name, value in values.items()}
    write_arrays(prefix + _DATA, arrays, about)
    with replacing(prefix + _INDEX) as file:
        file.write(CheckpointReader(arrays).debug_string())


def read(prefix: PathLike) -> tuple[dict[str, Array], Any]:
    prefix = os.fspath(prefix)
    if checkpoint_exists(prefix):
        return read_arrays(prefix + _DATA)
    if os.path.exists(prefix):
        words = f"Unable to open table file {prefix}"
        raise failure(DataLossError, words, prefix_advice(prefix))
    words = f"Failed to find any matching files for {prefix}"
    raise failure(NotFoundError, words, prefix_advice(prefix))


def prefix_advice(prefix: str) -> str:
    folder = prefix if os.path.isdir(prefix) else os.path.dirname(prefix) or "."
    newest = latest_checkpoint(folder)
    return "Give the path that `save` returned, with its step number and with no file ending." + (
        f"\nThe newest checkpoint there is {newest}" if newest else ""
    )


def checkpoint_exists(checkpoint_prefix: PathLike) -> bool:
    """Was a checkpoint saved under this path?"""
    return os.path.isfile(os.fspath(checkpoint_prefix) + _DATA)


def record(newest: str, before: list[str], most: int | None, state: str | None = None) -> list[str]:
    """List the newest few checkpoints, oldest first, and only then delete the others."""
    others = [prefix for prefix in before if os.path.abspath(prefix) != os.path.abspath(newest)]
    kept, folder = [*others, newest][-(most or 0) :], os.path.dirname(newest)
    beside = [prefix for prefix in kept if in_folder(prefix, folder)]
    names = [json.dumps(os.path.basename(prefix), ensure_ascii=False) for prefix in beside]
    lines = [f"model_checkpoint_path: {names[-1]}\n"]
    lines += [f"all_model_checkpoint_paths: {name}\n" for name in names]
    with replacing(Path(folder, state or _STATE)) as file:
        file.write("".join(lines).encode())
    for prefix in set(map(os.path.abspath, before)) - set(map(os.path.abspath, kept)):
        for ending in (_DATA, _INDEX):
            Path(prefix + ending).unlink(missing_ok=True)
    return kept


def in_folder(prefix: str, folder: PathLike) -> bool:
    return os.path.dirname(os.path.abspath(prefix)) == os.path.abspath(folder)


@dataclass(repr=False)
class CheckpointState:
    """The checkpoints of a folder, oldest first, and the newest of them."""

    model_checkpoint_path: str
    all_model_checkpoint_paths: list[str]

    def __repr__(self) -> str:
        lines = [f'all_model_checkpoint_paths: "{p}"\n' for p in self.all_model_checkpoint_paths]
        return "".join([f'model_checkpoint_path: "{self.model_checkpoint_path}"\n', *lines])


def get_checkpoint_state(
    checkpoint_dir: PathLike, latest_filename: str | None = None
) -> CheckpointState | None:
    """Which checkpoints a folder has, or None if it has none.

    >>> tf.train.get_checkpoint_state("no such folder") is None
    True
    """
    state = Path(checkpoint_dir, latest_filename or _STATE)
    if not state.is_file():
        return None
    try:
        lines = _STATE_LINE.findall(state.read_text(encoding="utf-8-sig"))
        paths = [os.path.join(checkpoint_dir, ast.literal_eval(name)) for _, name in lines]
        return CheckpointState(paths[0], paths[1:])
    except (ValueError, SyntaxError, IndexError):
        words = f"The list of checkpoints in {state} is damaged."
        advice = "Delete that file, and restore by the checkpoint's own path."
        raise failure(DataLossError, words, advice) from None


def latest_checkpoint(checkpoint_dir: PathLike, latest_filename: str | None = None) -> str | None:
    """The path of the newest checkpoint in a folder, or None if there is none.

    >>> tf.train.latest_checkpoint("no such folder") is None
    True
    """
    state = get_checkpoint_state(checkpoint_dir, latest_filename)
    if state is None or not checkpoint_exists(state.model_checkpoint_path):
        return None
    return state.model_checkpoint_path


class CheckpointReader(Public):
    """The values in a checkpoint, by name."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = dict(sorted(arrays.items()))

    def has_tensor(self, name: str) -> bool:
        return name in self._arrays

    def get_tensor(self, name: str) -> Array:
        if name not in self._arrays:
            words = f"Key {name} not found in checkpoint"
            raise failure(NotFoundError, words, f"It has: {', '.join(self._arrays)}")
        return self._arrays[name].copy()[()]

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: list(array.shape) for name, array in self._arrays.items()}

    def get_variable_to_dtype_map(self) -> dict[str, dtypes.DType]:
        return {name: dtypes.BY_NUMPY[array.dtype] for name, array in self._arrays.items()}

    def debug_string(self) -> bytes:
        shapes = self.get_variable_to_shape_map()
        return "".join(
            f"{name} (DT_{dtype.kernel_name.upper()}) {str(shapes[name]).replace(' ', '')}\n"
            for name, dtype in self.get_variable_to_dtype_map().items()
        ).encode()


def load_checkpoint(ckpt_dir_or_file: PathLike) -> CheckpointReader:
    """Open a checkpoint, or a folder's newest, to look at its values."""
    is_folder = os.path.isdir(ckpt_dir_or_file) and not checkpoint_exists(ckpt_dir_or_file)
    prefix = latest_checkpoint(ckpt_dir_or_file) if is_folder else ckpt_dir_or_file
    if prefix is None:
        raise ValueError(
            f"Couldn't find 'checkpoint' file or checkpoints in given directory {ckpt_dir_or_file}"
        )
    return CheckpointReader(read(prefix)[0])


def list_variables(ckpt_dir_or_file: PathLike) -> list[tuple[str, list[int]]]:
    """The name and shape of each value in a checkpoint."""
    return list(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


def load_variable(ckpt_dir_or_file: PathLike, name: str) -> Array:
    """One value from a checkpoint."""
    return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


def write_graph(graph_or_graph_def: Any, logdir: str, name: str, as_text: bool = True) -> str:
    """Save the list of a graph's nodes in a file, and give the file's path."""
    graph, path = graph_or_graph_def, os.path.join(logdir, name)
    proto = graph.as_graph_def() if hasattr(graph, "as_graph_def") else graph
    with replacing(path) as file:
        file.write(str(proto).encode() if as_text else proto.SerializeToString())
    return path
