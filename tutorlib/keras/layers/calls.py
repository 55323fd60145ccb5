"""Which layers are being called or built right now. A weight's path is made of their names."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from tutorlib.core.tracebacks import hide_engine


class _Calls(threading.local):
    """The layers whose calls are under way on this thread, and whether they are training."""

    layers: tuple[Any, ...] = ()
    training: Any = None


calls = _Calls()


def marks_built(build: Callable[..., None]) -> Callable[..., None]:
    """Wrap a layer's `build`, so that it counts however it comes to be called."""

    @wraps(build)
    def wrapper(self: Any, *args: Any, **kwargs: Any) -> None:
        outer = calls.layers
        calls.layers = outer if self in outer else (*outer, self)
        try:
            self.path = "/".join(layer.name for layer in calls.layers)
            build(self, *args, **kwargs)
        except Exception as error:
            hide_engine(error)
            raise
        finally:
            calls.layers = outer
        # A parent's `build`, called by super() along the way, is not the end of building.
        if inspect.unwrap(type(self).build) is inspect.unwrap(build):
            self._build_shape = next(iter([*args, *kwargs.values()]), None)
            self.built, self._locked = True, self._locks

    wrapper.marks_built = True  # type: ignore[attr-defined]
    return wrapper


@contextmanager
def in_training(training: Any) -> Iterator[None]:
    """For a `call` that is used directly, and so must pass `training` down by itself."""
    outer = calls.training
    calls.training = outer if training is None else training
    try:
        yield
    finally:
        calls.training = outer
