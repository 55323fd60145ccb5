"""The gradient tape: it records steps on the way forward, to walk them backwards later."""

from contextlib import AbstractContextManager
from typing import Any, Self

from tutorlib.core import nest
from tutorlib.core.context import current, switched_to
from tutorlib.core.errors import failure
from tutorlib.core.op import Step
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine.backprop import backpropagate, follow
from tutorlib.engine.gradients import ends
from tutorlib.engine.gradients.clues import Clues, let_go, note_gradients
from tutorlib.engine.gradients.ends import UnconnectedGradients
from tutorlib.engine.gradients.jacobian import Walk, batch_jacobian, check_batches, jacobian
from tutorlib.engine.variable import Variable, as_step_input


class GradientTape(TensorFlowClass, home="tensorflow.python.eager.backprop"):
    """Record what is computed from variables inside a `with` block, to find gradients after it.

    >>> side = tf.Variable(3.0)
    >>> with tf.GradientTape() as tape:
    ...     area = side * side
    >>> tape.gradient(area, side).numpy()
    np.float32(6.0)
    """

    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent = persistent
        self._watches_variables = watch_accessed_variables
        self._used = False
        self._mode = current.mode
        self.steps: list[Step] = []
        self._followed: set[int] = set()  # the id of all that is watched, or computed from it
        self._watched: dict[int, Any] = {}  # by the id that steps know it by
        self._clues = Clues()  # for why_none

    def __enter__(self) -> Self:
        if self in current.tapes:
            raise ValueError("Tape is still recording, This can happen if you try to re-enter it.")
        current.tapes, self._mode = (*current.tapes, self), current.mode
        self._used = self._used and not self._persistent
        if self._used:
            self.reset()
        return self

    def __exit__(self, *exception: object) -> None:
        current.tapes = tuple([tape for tape in current.tapes if tape is not self])

    def watch(self, tensor: Any) -> None:
        """Follow a tensor too. Trainable variables are followed without being asked."""
        for x in nest.flatten(tensor):
            if not isinstance(x, TensorBase):
                raise failure(
                    ValueError,
                    f"Passed in object {x} of type {type(x).__name__!r}, not tf.Tensor or "
                    "tf.Variable or ExtensionType.",
                    "Make it a tensor first: x = tf.constant(x).",
                )
            key = id(as_step_input(x))
            self._watched[key] = x
            self._followed.add(key)

    def watched_variables(self) -> tuple[Variable, ...]:
        """The variables that this tape follows, oldest first."""
        variables = [x._plain() for x in self._watched.values() if isinstance(x, Variable)]
        return tuple(sorted(variables, key=lambda variable: variable._birth))

    def gradient(
        self,
        target: Any,
        sources: Any,
        output_gradients: Any = None,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
    ) -> Any:
        """How fast the target changes with each source, arranged as the sources are."""
        flat_sources = nest.flatten(sources)
        _check_arguments(target, flat_sources)
        self._use()
        known_as = as_step_input if current.mode is self._mode else self._recorded_as
        keys = list(map(known_as, flat_sources))
        seeds = ends.starting_gradients(target, output_gradients, known_as)
        # A source that was never followed has no gradient, even if a recorded step took it in.
        if not self._followed.issuperset(map(id, keys)):
            followed = self._followed | {id(y) for y, _ in seeds}
            keys = [x if id(x) in followed else _NEVER_FOLLOWED for x in keys]
        gradients = backpropagate(self.steps, seeds, keys)
        gradients = ends.fill_unconnected(gradients, flat_sources, unconnected_gradients)
        note_gradients(target, gradients)
        return self._finish(nest.refill(sources, iter(gradients)))

    def jacobian(
        self,
        target: Tensor,
        sources: Any,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        """The gradient of each element of the target on its own, in place of their sum."""
        walk = self._walk_from(target, nest.flatten(sources))
        return self._finish(jacobian(walk, target, sources, unconnected_gradients))

    def batch_jacobian(
        self,
        target: Tensor,
        source: Tensor,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Tensor:
        """One `jacobian` for each example: that row of the target, by that row of the source."""
        check_batches(target, source)
        walk = self._walk_from(target, [source])
        return self._finish(batch_jacobian(walk, target, source, unconnected_gradients))

    def _walk_from(self, target: Tensor, sources: list[Any]) -> Walk:
        self._use()
        end, keys = self._recorded_as(target), list(map(self._recorded_as, sources))
        keys = [x if id(x) in self._followed else _NEVER_FOLLOWED for x in keys]
        steps = list(self.steps)
        return lambda seed: backpropagate(steps, [(end, seed)], keys)

    def _recorded_as(self, x: Any) -> Any:
        """Inside a traced branch or loop, x has a stand-in. The steps know only the original."""
        with switched_to(self._mode, tapes=()):
            return as_step_input(x)

    def _use(self) -> None:
        if self._persistent:
            return
        if self._used:
            raise failure(
                RuntimeError,
                "A non-persistent GradientTape can only be used to compute one set of "
                "gradients (or jacobians)",
                "Ask for all of them at once, tape.gradient(loss, [w, b]), or make the tape\n"
                "with tf.GradientTape(persistent=True). To ask again, record it again: in a\n"
                "notebook, keep the `with` block and the question in one cell.",
            )
        self._used = True
        if current.tapes:
            self.__exit__()

    def _finish(self, gradients: Any) -> Any:
        if self._used and self._mode.eager:  # a graph keeps its nodes anyway
            let_go(self)
        return gradients

    def reset(self) -> None:
        """Forget everything recorded and watched so far."""
        self._used = False
        self.steps, self._followed, self._watched, self._clues = [], set(), {}, Clues()
        self._clues.reset = True

    def stop_recording(self) -> AbstractContextManager[None]:
        """Leave the steps inside this block off the tape."""
        if self not in current.tapes:
            raise failure(ValueError, "Tape is not recording.", "Pause it inside its own block.")
        self._clues.paused = True
        return switched_to(current.mode, tuple(tape for tape in current.tapes if tape is not self))

    # The mode calls these three while the tape is recording.

    def _notice(self, variable: Variable, handle: Any) -> None:
        if variable.trainable and self._watches_variables:
            self._watched.setdefault(id(handle), variable)
            self._followed.add(id(handle))

    def _record(self, step: Step) -> None:
        if follow(step, self._followed):
            self.steps.append(step)
        else:
            self._clues.note_skipped(step, self.steps)  # only for why_none

    def _note_exit(self, tensor: Tensor) -> None:
        if id(tensor) in self._followed:
            self._clues.note_exit(tensor)


_NEVER_FOLLOWED = object()


def _check_arguments(target: Any, sources: list[Any]) -> None:
    if target is None:
        raise failure(
            TypeError,
            "Argument `target` should be a list or nested structure of Tensors, Variables or "
            "CompositeTensors to be differentiated, but received None.",
            "Does the function that computes it lack a `return`?",
        )
    for x in (*nest.flatten(target), *sources):
        if not isinstance(x, TensorBase):
            raise failure(
                TypeError if x is None else AttributeError,
                f"'{type(x).__name__}' object has no attribute '_id'",
                "A tape follows tensors and variables only, and this is a plain Python or\n"
                "NumPy value. Keep to tf functions between the sources and the target.",
            )
