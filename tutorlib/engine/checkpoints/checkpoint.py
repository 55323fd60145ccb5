"""Save the variables of modules, models and optimizers by how they are reached, not by name."""

import os
from typing import Any, Self

from tutorlib.core import dtypes
from tutorlib.core.errors import DataLossError, failure
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.engine.checkpoints import folders, restoring
from tutorlib.engine.checkpoints.folders import PathLike
from tutorlib.engine.modes import eager_mode
from tutorlib.engine.variable import Variable

_COUNTER = "save_counter"


class Checkpoint(ExplainsMissing):
    """Save and restore the variables in the objects that you name.

    >>> import tempfile
    >>> weight = tf.Variable(1.0)
    >>> checkpoint = tf.train.Checkpoint(weight=weight)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = checkpoint.save(f"{folder}/model")
    ...     _ = weight.assign(99.0), checkpoint.restore(path)
    >>> weight.numpy()
    np.float32(1.0)
    """

    def __init__(self, root: Any = None, **kwargs: Any) -> None:
        for name, thing in {"root": () if root is None else root, **kwargs}.items():
            if not restoring.is_trackable(thing):
                raise failure(
                    ValueError,
                    f"`Checkpoint` was expecting {name} to be a trackable object (an object "
                    f"derived from `Trackable`), got {thing}.",
                    "It saves variables, and the modules, models and optimizers with them.",
                    "To save a number, keep it in a tf.Variable.",
                )
        self._root = root
        self._counter: Any = None
        vars(self).update(kwargs)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        restoring.catch_up()

    def _checkpoint_parts(self) -> dict[str, Any]:
        named = {name: x for name, x in vars(self).items() if name not in ("_root", "_counter")}
        inherited = {} if self._root is None else restoring.parts_of(self._root)
        return {**inherited, **named, _COUNTER: self._counter}

    @property
    def save_counter(self) -> Variable:
        """How many times `save` has been called. It numbers the files, and is saved in them."""
        if self._counter is None:
            with eager_mode():
                self._counter = Variable(0, False, name=_COUNTER, dtype=dtypes.int64)
        return self._counter

    def _count_save(self) -> int:
        with eager_mode():
            return int(self.save_counter.assign_add(1))

    def save(self, file_prefix: PathLike) -> str:
        """Write the next checkpoint, `file_prefix`-1 and so on, and give its path."""
        path = self.write(f"{os.fspath(file_prefix)}-{self._count_save()}")
        folders.record(path, before=[], most=None)
        return path

    def write(self, file_prefix: PathLike) -> str:
        """As `save`, with no number added and no note of which checkpoint is newest."""
        restoring.catch_up()
        nodes, variables = restoring.survey(self)
        values = {key: restoring.value_of(variable) for key, variable in variables.items()}
        folders.save(os.fspath(file_prefix), values, about={"nodes": nodes})
        return os.fspath(file_prefix)

    def restore(self, save_path: PathLike | None) -> "CheckpointLoadStatus":
        """Give the variables their saved values. One that is made later gets its value then."""
        if save_path is None:
            return CheckpointLoadStatus(self, None)
        arrays, about = folders.read(save_path)
        if not about or "nodes" not in about:
            words = f"{save_path} is a name-based checkpoint."
            advice = "A tf.compat.v1.train.Saver wrote it, so restore it with one."
            raise failure(DataLossError, words, advice)
        if _COUNTER in about["nodes"][0]:
            _ = self.save_counter
        # The root may well outlive this object, and make its variables after that.
        roots = [self, self._root] if hasattr(self._root, "_checkpoint_parts") else [self]
        return CheckpointLoadStatus(self, restoring.Restore(roots, about["nodes"], arrays))

    read = restore


class CheckpointLoadStatus(TensorFlowClass, home="tensorflow.python.checkpoint.checkpoint"):
    """What `restore` gives: a way to check that the checkpoint and the objects matched."""

    def __init__(self, checkpoint: Checkpoint, restore: restoring.Restore | None) -> None:
        self._checkpoint, self._restore = checkpoint, restore

    def _progress(self) -> restoring.Restore:
        if self._restore is None:
            raise AssertionError(
                "No checkpoint specified (save_path=None); nothing is being restored."
            )
        restoring.catch_up()
        return self._restore

    def assert_consumed(self) -> Self:
        """Raise unless every saved value found a variable, and every variable a value."""
        keys = self._progress().unused
        if paths := [key.rpartition("/.ATTRIBUTES")[0].replace("/", ".") for key in keys]:
            words = f"Unresolved object in checkpoint (root).{paths[0]}"
            raise failure(AssertionError, words, f"No variable took: {', '.join(paths)}.")
        return self.assert_existing_objects_matched()

    def assert_existing_objects_matched(self) -> Self:
        """Raise unless every variable that exists now was given a saved value."""
        restored = self._progress().restored
        left = {key: x for key, x in self._variables().items() if id(x) not in restored}
        if left:
            raise AssertionError(
                f"Found {len(left)} Python objects that were not bound to checkpointed values, "
                f"likely due to changes in the Python program: {list(left)}"
            )
        return self

    def assert_nontrivial_match(self) -> Self:
        """Raise unless at least one variable was given a saved value."""
        if self._progress().restored.isdisjoint(map(id, self._variables().values())):
            raise AssertionError("Nothing except the root object matched a checkpointed value.")
        return self

    def expect_partial(self) -> Self:
        """Say that saved values may go unused. TensorFlow warns of them otherwise."""
        return self

    def _variables(self) -> dict[str, Variable]:
        variables = restoring.survey(self._checkpoint)[1]
        return {key: x for key, x in variables.items() if x is not self._checkpoint._counter}


class CheckpointManager(ExplainsMissing):
    """Number the checkpoints in a folder, and delete all but the newest few.

    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     manager = tf.train.CheckpointManager(tf.train.Checkpoint(), folder, max_to_keep=2)
    ...     paths = [manager.save() for _ in range(3)]
    >>> [os.path.basename(path) for path in manager.checkpoints]
    ['ckpt-2', 'ckpt-3']
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        directory: PathLike,
        max_to_keep: int | None,
        *,
        checkpoint_name: str = "ckpt",
    ) -> None:
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(
                f"Expected a positive integer or `None` for `max_to_keep`, got {max_to_keep}."
            )
        self.checkpoint, self.directory = checkpoint, directory
        self._most, self._prefix = max_to_keep, os.path.join(directory, checkpoint_name)
        state = folders.get_checkpoint_state(directory)
        listed = state.all_model_checkpoint_paths if state else []
        self._kept = [prefix for prefix in listed if folders.in_folder(prefix, directory)]

    @property
    def checkpoints(self) -> list[str]:
        """The paths of the checkpoints that are kept, oldest first."""
        return list(self._kept)

    @property
    def latest_checkpoint(self) -> str | None:
        return self._kept[-1] if self._kept else None

    def save(self, checkpoint_number: Any = None) -> str:
        """Write the next checkpoint, and give its path."""
        count = self.checkpoint._count_save()
        if isinstance(checkpoint_number, Variable):
            checkpoint_number = restoring.value_of(checkpoint_number)
        number = count if checkpoint_number is None else int(checkpoint_number)
        path = self.checkpoint.write(f"{self._prefix}-{number}")
        self._kept = folders.record(path, self._kept, self._most)
        return path

    def restore_or_initialize(self) -> str | None:
        """Restore the newest checkpoint if there is one, and give its path."""
        self.checkpoint.restore(self.latest_checkpoint)
        return self.latest_checkpoint
