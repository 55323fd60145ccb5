"""TensorFlow 1's way to keep a session's variables: by name, in a checkpoint."""

import os
from collections.abc import Mapping
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.errors import InvalidArgumentError, NotFoundError, failure
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.core.values import Array
from tutorlib.engine.checkpoints import folders, restoring
from tutorlib.engine.checkpoints.folders import PathLike
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.modes import get_default_graph
from tutorlib.engine.session import Session
from tutorlib.engine.variable import Variable

_FAILED = "Restoring from checkpoint failed. This is most likely due to"


class Saver(ExplainsMissing, TensorFlowClass, home="tensorflow.python.training.saver"):
    """Save the values that a session holds, and give them to another session.

    It covers the variables made before it, or those in `var_list`: a list, or a dict by name.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default():
    ...     weight, saver = tf.Variable(3.0), tf.compat.v1.train.Saver()
    ...     first, second = tf.compat.v1.Session(), tf.compat.v1.Session()
    ...     first.run(weight.initializer)
    ...     saver.restore(second, saver.save(first, f"{folder}/model"))
    ...     second.run(weight)
    np.float32(3.0)
    """

    def __init__(
        self,
        var_list: Any = None,
        *,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        name: str | None = None,
        restore_sequentially: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
    ) -> None:
        if var_list is None:
            if current.mode.eager:
                raise RuntimeError(
                    "When eager execution is enabled, `var_list` must specify a list or dict of "
                    "variables to save"
                )
            var_list = get_default_graph().get_collection(GraphKeys.GLOBAL_VARIABLES)
        self._variables = _by_name(var_list)
        if not self._variables and not allow_empty:
            advice = "A Saver covers the variables made before it. Make it after the model."
            raise failure(ValueError, "No variables to save", advice)
        self._most, self._digits = max_to_keep, 8 if pad_step_number else 0
        self.last_checkpoints: list[str] = []

    def save(
        self,
        sess: Session | None,
        save_path: PathLike,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
    ) -> str:
        """Write a checkpoint, with "-step" added to its path if you give one. It gives the path."""
        _check_session(sess)
        path = os.fspath(save_path)
        if global_step is not None:
            if sess is not None and getattr(global_step, "graph", None) is not None:
                global_step = sess.run(global_step)
            path = f"{path}-{int(global_step):0{self._digits}}"
        if sess is None or all(x.graph is None for x in self._variables.values()):
            values = {key: restoring.value_of(x) for key, x in self._variables.items()}
        else:
            values = sess.run(self._variables)
        folders.save(path, values)
        if write_state:
            before = self.last_checkpoints
            self.last_checkpoints = folders.record(path, before, self._most, latest_filename)
        return path

    def restore(self, sess: Session | None, save_path: PathLike | None) -> None:
        """Give the variables their saved values. They need no initialising, before or after."""
        _check_session(sess)
        if save_path is None:
            advice = "tf.train.latest_checkpoint gives None for a folder with no checkpoint."
            raise failure(ValueError, "Can't load save_path when it is None.", advice)
        path = os.fspath(save_path)
        if not folders.checkpoint_exists(path) and not os.path.exists(path):
            words = f"The passed save_path is not a valid checkpoint: {path}"
            raise failure(ValueError, words, folders.prefix_advice(path))
        arrays, _ = folders.read(path)
        for key, variable in self._variables.items():  # check all before changing any
            _check_fit(variable, key, arrays)
        for key, variable in self._variables.items():
            restoring.load(variable, arrays[key], sess)


def _by_name(var_list: Any) -> dict[str, Variable]:
    named = isinstance(var_list, Mapping)
    variables: dict[Any, Variable] = {}
    for key, variable in var_list.items() if named else enumerate(var_list):
        if not isinstance(variable, Variable):
            raise TypeError(f"Variable to save is not a Variable: {variable}")
        key = key if named else variable.name.removesuffix(":0")
        if variables.setdefault(key, variable) is not variable:
            raise ValueError(f"At least two variables have the same name: {key}")
    return variables


def _check_session(session: Any) -> None:
    if not isinstance(session, Session) and not (session is None and current.mode.eager):
        raise TypeError(f"'sess' must be a Session; {session}")


def _check_fit(variable: Variable, key: str, arrays: Mapping[str, Array]) -> None:
    if key not in arrays:
        raise failure(
            NotFoundError,
            f"{_FAILED} a Variable name or other graph key that is missing from the checkpoint.",
            f"Key {key} not found in checkpoint, which has: {', '.join(arrays)}.",
            "Building a model twice in one graph numbers its names. To build it apart, put the\n"
            "model, its Saver and its Session inside `with tf.Graph().as_default():`.",
        )
    if not compatible(variable.dims, arrays[key].shape):
        raise failure(
            InvalidArgumentError,
            f"{_FAILED} a mismatch between the current graph and the graph from the checkpoint.",
            f"Assign requires shapes of both tensors to match: {key} has shape "
            f"{bracketed(variable.dims)} here, and {bracketed(arrays[key].shape)} there.",
        )
    restoring.check_dtype(variable, key, arrays[key])
