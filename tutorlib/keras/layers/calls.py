"""Which layers are being called or built right now. A weight's path is made of their names."""

import inspect
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any

from tutorlib.core.context import temporarily
from tutorlib.core.tracebacks import public


class _Calls(threading.local):
    """The layers whose calls are under way on this thread, and whether they are training."""

    layers: tuple[Any, ...] = ()
    training: Any = None


calls = _Calls()


def marks_built(build: Callable[..., None]) -> Callable[..., None]:
    """Wrap a layer's `build`, so that it counts however it comes to be called."""

    @public
    @wraps(build)
    def wrapper(self: Any, *args: Any, **kwargs: Any) -> None:
        outer = calls.layers
        with temporarily(calls, layers=outer if self in outer else (*outer, self)):
            self.path = "/".join(layer.name for layer in calls.layers)
            build(self, *args, **kwargs)
        # A parent's `build`, called by super() along the way, is not the end of building.
        if inspect.unwrap(type(self).build) is inspect.unwrap(build):
            self._build_shape = next(iter([*args, *kwargs.values()]), None)
            self.built, self._locked = True, self._locks

    wrapper.marks_built = True  # type: ignore[attr-defined]
    return wrapper


def in_training(training: Any) -> AbstractContextManager[None]:
    """For a `call` that is used directly, and so must pass `training` down by itself."""
    return temporarily(calls, training=calls.training if training is None else training)
