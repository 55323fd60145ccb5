"""Variable scopes: the names under which `get_variable` makes variables and finds them again."""

import copy
import enum
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.settings import v1_settings
from tutorlib.core.tracebacks import ExplainsMissing
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.modes import get_default_graph


class _ReuseMode(enum.Enum):
    AUTO_REUSE = 1  # make the variable if it is new, and share it if it is not


AUTO_REUSE = _ReuseMode.AUTO_REUSE


class VariableScope(
    ExplainsMissing, metaclass=PrintsAsTensorFlow, home="tensorflow.python.ops.variable_scope"
):
    """A prefix for the names of variables, whether to share them, and defaults for making them."""

    _use_resource: bool | None = None

    def __init__(self, reuse: Any, name: str = "") -> None:
        self.reuse, self.name = reuse, name
        self.original_name_scope = ""
        self.dtype = dtypes.float32
        self.initializer = self.regularizer = self.constraint = self.custom_getter = None

    @property
    def use_resource(self) -> bool:
        return v1_settings.use_resource if self._use_resource is None else self._use_resource

    def reuse_variables(self) -> None:
        """From here to the end of the scope, `get_variable` finds variables and makes none."""
        self.reuse = True

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def get_collection(self, name: str) -> list[Any]:
        return get_default_graph().get_collection(name, f"{self.name}/" if self.name else None)

    def global_variables(self) -> list[Any]:
        return self.get_collection(GraphKeys.GLOBAL_VARIABLES)

    def trainable_variables(self) -> list[Any]:
        return self.get_collection(GraphKeys.TRAINABLE_VARIABLES)

    def full_name(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


class Scopes:
    """What one graph remembers: its innermost scope, and the variables that can be shared."""

    def __init__(self) -> None:
        self.innermost = VariableScope(reuse=False)
        self.variables: dict[str, Any] = {}
        self.times_opened: Counter[str] = Counter()

    def unused(self, wish: str) -> str:
        """`wish`, with a number added if a scope of that name was opened here before."""
        name, number = wish, 0
        while self.times_opened[self.innermost.full_name(name)]:
            number += 1
            name = f"{wish}_{number}"
        return name


def scopes() -> Scopes:
    kept = get_default_graph().get_collection_ref(Scopes)
    if not kept:
        kept.append(Scopes())
    return kept[0]


def get_variable_scope() -> VariableScope:
    """The innermost variable scope.

    >>> with tf.Graph().as_default(), tf.compat.v1.variable_scope("layer"):
    ...     tf.compat.v1.get_variable_scope().name
    'layer'
    """
    return scopes().innermost


@contextmanager
def variable_scope(
    name_or_scope: Any,
    default_name: str | None = None,
    values: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    custom_getter: Any = None,
    reuse: Any = None,
    dtype: Any = None,
    use_resource: bool | None = None,
    constraint: Any = None,
    auxiliary_name_scope: bool = True,
) -> Iterator[VariableScope]:
    """Put "name/" before the variables of the block. With `reuse=True`, find them, not make them.

    >>> v1 = tf.compat.v1
    >>> with tf.Graph().as_default(), v1.variable_scope("layer", reuse=v1.AUTO_REUSE):
    ...     v1.get_variable("w", [2]) is v1.get_variable("w", [2])
    True
    """
    if partitioner is not None or custom_getter is not None:
        raise unsupported("`partitioner` and `custom_getter`")
    state = scopes()
    outer, opened_before = state.innermost, state.times_opened
    reopening = isinstance(name_or_scope, VariableScope)
    if reopening:
        scope, label = copy.copy(name_or_scope), name_or_scope.name.rpartition("/")[2]
        state.times_opened = opened_before.copy()
    else:
        label = default_name if name_or_scope is None else name_or_scope
        if label is None:
            raise TypeError("If default_name is None then name_or_scope is required")
        if not isinstance(label, str):
            raise TypeError("VariableScope: name_or_scope must be a string or VariableScope.")
        if reuse and name_or_scope is None:
            words = "reuse=True cannot be used without a name_or_scope"
            raise failure(ValueError, words, "Variables are shared by name, so give the scope one.")
        scope = copy.copy(outer)
        scope.name = outer.full_name(state.unused(label) if name_or_scope is None else label)

    scope.reuse = reuse or scope.reuse  # False does not undo the sharing of an outer scope
    defaults = {"initializer": initializer, "regularizer": regularizer, "constraint": constraint}
    defaults["_use_resource"] = use_resource
    vars(scope).update({key: value for key, value in defaults.items() if value is not None})
    scope.dtype = scope.dtype if dtype is None else dtypes.as_dtype(dtype)

    with ExitStack() as names:
        if label and auxiliary_name_scope:
            name_scope = names.enter_context(current.mode.name_scope(label))
            scope.original_name_scope = scope.original_name_scope if reopening else name_scope
        state.times_opened[scope.name] += 1
        state.innermost = scope
        try:
            yield scope
        finally:
            state.innermost, state.times_opened = outer, opened_before
            if not reopening:  # so that the same code, run again, numbers its scopes as before
                for name in [n for n in opened_before if n.startswith(f"{scope.name}/")]:
                    del opened_before[name]
