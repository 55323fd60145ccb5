"""What all optimizers share: the learning rate, the count of steps, clipping and the checks."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import ExplainsMissing
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine import variable as engine
from tutorlib.engine.checkpoints.restoring import catch_up
from tutorlib.engine.tracing.func_graph import storage_of
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.lookup import Configurable, refuse, warn
from tutorlib.keras.optimizers.schedules import LearningRateSchedule
from tutorlib.keras.state import auto_name
from tutorlib.keras.variable import Variable, add_to
from tutorlib.language import phrase, tr
from tutorlib.ops.indexing.indexed_slices import IndexedSlices
from tutorlib.ops.names import primitives as ops

_OLD_NAMES = {
    "lr": phrase("Keras 3 spells it learning_rate."),
    "get_weights": phrase("Keras 3 lists an optimizer's state in optimizer.variables."),
    "minimize": phrase(
        "Keras 3 has no minimize. Compute the loss inside `with tf.GradientTape() as tape:`, then"
        "\noptimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))."
    ),
}


class Optimizer(Configurable, ExplainsMissing):
    """Turns gradients into changes of variables. Subclass it, and write `update_step`.

    >>> class Halve(tf.keras.optimizers.Optimizer):
    ...     def update_step(self, gradient, variable, learning_rate):
    ...         self.assign_sub(variable, learning_rate * gradient / 2)
    >>> weight = tf.Variable(1.0)
    >>> _ = Halve(learning_rate=0.5).apply_gradients([(tf.constant(1.0), weight)])
    >>> weight.numpy()
    np.float32(0.75)
    """

    _instead = _OLD_NAMES
    _slot_names: tuple[str, ...] = ()  # the state that it keeps beside each variable
    _slot_start: Any = "zeros"
    _takes_sparse = False  # can its `update_step` work with the IndexedSlices of a lookup?

    def __init__(
        self,
        learning_rate: Any,
        weight_decay: float | None = None,
        clipnorm: float | None = None,
        clipvalue: float | None = None,
        global_clipnorm: float | None = None,
        use_ema: bool = False,
        loss_scale_factor: float | None = None,
        gradient_accumulation_steps: int | None = None,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        _check_arguments(learning_rate, kwargs)
        refuse(
            "an optimizer", use_ema=use_ema, loss_scale_factor=loss_scale_factor,
            gradient_accumulation_steps=gradient_accumulation_steps,
        )  # fmt: skip
        if [clipnorm, clipvalue, global_clipnorm].count(None) < 2:
            raise ValueError(
                "Only one of `clipnorm`, `clipvalue` and `global_clipnorm` can be set."
            )
        self.name = name or auto_name(type(self).__name__)
        self.weight_decay, self.global_clipnorm = weight_decay, global_clipnorm
        self.clipnorm, self.clipvalue = clipnorm, clipvalue
        self.built = False
        self.variables: list[Variable] = []
        self._trained: list[Any] = []
        self._positions: dict[int, int] = {}
        self.iterations = self.add_variable((), "zeros", "int64", "iteration")
        self._learning_rate = learning_rate
        if not callable(learning_rate):
            self._learning_rate = self.add_variable((), "zeros", name="learning_rate")
            self._learning_rate.assign(learning_rate)

    @property
    def learning_rate(self) -> Any:
        """The size of the steps now. It can be set, unless it follows a schedule."""
        rate = self._learning_rate
        if isinstance(rate, LearningRateSchedule):
            return rate(self.iterations)
        return rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if callable(value):
            self.variables = [x for x in self.variables if x is not self._learning_rate]
            self._learning_rate = value
        elif callable(self._learning_rate):
            raise TypeError(
                "This optimizer was created with a `LearningRateSchedule` object as its "
                "`learning_rate` constructor argument, hence its learning rate is not settable."
            )
        else:
            self._learning_rate.assign(value)

    # State

    def build(self, variables: Sequence[Any]) -> None:
        """Get ready to train these variables, and no others."""
        if self.built and self._slot_names:
            return
        self._trained = list(variables)
        self._positions = {id(storage_of(x)): i for i, x in enumerate(self._trained)}
        make = partial(self.add_variable_from_reference, initializer=self._slot_start)
        self._slots = [[make(x, name) for name in self._slot_names] for x in variables]
        self.built = True

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A deep copy trains copies of the variables, which have other ids."""
        vars(self).update(state)
        self._positions = {id(storage_of(x)): i for i, x in enumerate(self._trained)}

    def _get_variable_index(self, variable: Any) -> int:
        return self._positions[id(storage_of(variable))]

    def add_variable(
        self, shape: Any, initializer: Any = "zeros", dtype: Any = None, name: str | None = None
    ) -> Variable:
        """Make a variable for the optimizer's own state."""
        variable = Variable(initializer, shape, dtype, False, name=name, owner=self.name)
        self.variables.append(variable)
        return variable

    def add_variable_from_reference(
        self, reference_variable: Any, name: str | None = None, initializer: Any = "zeros"
    ) -> Variable:
        """Make one with the shape and dtype of a variable that is being trained."""
        prefix = _name_of(reference_variable).replace("/", "_").replace(":", "_")
        shape, dtype = reference_variable.dims, reference_variable.dtype
        return self.add_variable(shape, initializer, dtype, f"{prefix}_{name or 'var'}")

    def _checkpoint_parts(self) -> dict[str, Any]:
        return {"variables": list(self.variables)}

    # Taking a step

    def apply_gradients(self, grads_and_vars: Iterable[tuple[Any, Any]]) -> Variable:
        """Take one step, given a (gradient, variable) pair for each variable."""
        pairs = list(grads_and_vars)
        _check_pairs(pairs)
        self.apply(*zip(*pairs, strict=True))
        return self.iterations

    def apply(self, grads: Sequence[Any], trainable_variables: Sequence[Any] | None = None) -> None:
        """Take one step, given a list of gradients and a list of their variables."""
        if trainable_variables is None and (not self.built or len(grads) != len(self._trained)):
            words = "When passing `grads` without `variables`, the optimizer must already be built"
            raise ValueError(f"{words} on a list of variables, with one for each gradient.")
        variables = self._trained if trainable_variables is None else trainable_variables
        for variable in variables:
            self._check_known(variable)
        if not self.built:
            self.build(list(variables))
            self.built = True
            catch_up()
        if any(gradient is None for gradient in grads):
            grads, variables = _without_missing(grads, variables)

        grads = self._clipped([_like(x, g) for g, x in zip(grads, variables, strict=True)])
        rate = self.learning_rate
        if self.weight_decay:
            for x in variables:
                x.assign_sub(x * self.weight_decay * to_tensor(rate, x.dtype))
        self._update_all(grads, variables, rate)
        for variable in variables:
            if variable.constraint is not None:
                variable.assign(variable.constraint(variable))
        add_to(self.iterations, 1)

    def _check_known(self, variable: Any) -> None:
        if not isinstance(variable, engine.Variable):
            raise failure(
                AttributeError,
                f"'{type(variable).__name__}' object has no attribute '_unique_id'",
                "An optimizer changes variables, and this is none. Each pair is (gradient, "
                "variable),\nin that order. And after `w = w - step`, w is a tensor: use "
                "w.assign_sub(step).",
            )
        if self.built and id(storage_of(variable)) not in self._positions:
            raise failure(
                ValueError,
                f"Unknown variable: {_name_of(variable)}. This optimizer can only be called for "
                "the variables it was originally built with.",
                "It keeps state for the variables of its first step. Make a new optimizer for "
                "each\nnew model, or for each set of variables.",
            )

    def _clipped(self, grads: list[Tensor]) -> list[Tensor]:
        if self.clipnorm:
            return [ops.clip_by_norm(g, self.clipnorm) for g in grads]
        if self.global_clipnorm:
            return list(ops.clip_by_global_norm(grads, self.global_clipnorm)[0])
        if self.clipvalue:
            limit = self.clipvalue
            return [ops.clip_by_value(ops.convert_to_tensor(g), -limit, limit) for g in grads]
        return grads

    def _update_all(self, grads: Sequence[Tensor], variables: Sequence[Any], rate: Any) -> None:
        for gradient, variable in zip(grads, variables, strict=True):
            gradient = gradient if self._takes_sparse else ops.convert_to_tensor(gradient)
            self.update_step(gradient, variable, rate)

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Any) -> None:
        """Change one variable."""
        raise NotImplementedError("An Optimizer needs an `update_step` method.")

    def assign(self, variable: Any, value: TensorLike) -> None:
        variable.assign(to_tensor(value, variable.dtype))

    def assign_add(self, variable: Any, value: TensorLike) -> None:
        variable.assign_add(to_tensor(value, variable.dtype))

    def assign_sub(self, variable: Any, value: TensorLike) -> None:
        variable.assign_sub(to_tensor(value, variable.dtype))

    def scale_loss(self, loss: Tensor) -> Tensor:
        """The loss as it is. Keras scales it only when it trains in half precision."""
        return loss

    def get_config(self) -> dict[str, Any]:
        """The arguments that would make this optimizer again."""
        rate = self._learning_rate
        shared = ("weight_decay", "clipnorm", "global_clipnorm", "clipvalue")
        config = {"name": self.name, "learning_rate": None} | {x: vars(self)[x] for x in shared}
        config |= super().get_config()
        return config | {"learning_rate": rate if callable(rate) else float(rate)}


def _like(variable: Any, gradient: Any) -> Any:
    """A gradient in its variable's dtype. A sparse one stays sparse."""
    if getattr(gradient, "dtype", None) is variable.dtype:
        return gradient
    if type(gradient) is IndexedSlices:
        return ops.cast(gradient, variable.dtype)
    return to_tensor(gradient, variable.dtype)


def _without_missing(grads: Sequence[Any], variables: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    pairs = list(zip(grads, variables, strict=True))
    missing = [_name_of(x) for g, x in pairs if g is None]
    if len(missing) == len(pairs):
        raise failure(
            ValueError,
            "No gradients provided for any variable.",
            tr(
                "The gradients of {names} are all None: no path leads from them to\n"
                "the loss. Compute the loss inside the `with tf.GradientTape()` block, with tf\n"
                "functions only, and without argmax, rounding or a cast to integers on the way.",
                names=", ".join(missing),
            ),
        )
    warn(
        f"Gradients do not exist for variables {missing} when minimizing the loss. If using "
        "`model.compile()`, did you forget to provide a `loss` argument?"
    )
    return [g for g, _ in pairs if g is not None], [x for g, x in pairs if g is not None]


def _name_of(variable: Any) -> str:
    return vars(variable).get("path") or variable.name


def _check_arguments(learning_rate: Any, others: dict[str, Any]) -> None:
    if others.pop("decay", None) is not None:
        warn(
            "Argument `decay` is no longer supported and will be ignored. To make the learning "
            "rate fall, pass one of keras.optimizers.schedules as the learning_rate."
        )
    if others:
        spelt = tr("Keras 3 spells it out: learning_rate={rate}.", rate=others.get("lr"))
        advice = spelt if "lr" in others else ""
        raise failure(ValueError, f"Argument(s) not recognized: {others}", advice)
    if not isinstance(learning_rate, float) and not callable(learning_rate):
        raise failure(
            ValueError,
            "Argument `learning_rate` should be float, or an instance of LearningRateSchedule, "
            f"or a callable. Received instead: learning_rate={learning_rate}",
            "Write it as a plain Python number with a decimal point, such as 1.0 or 0.01.",
        )


def _check_pairs(pairs: list[Any]) -> None:
    if not pairs:
        raise failure(
            ValueError,
            "not enough values to unpack (expected 2, got 0)",
            "There are no variables to train. A layer has none until it is first called, and\n"
            "it lists only those made with add_weight, not a plain tf.Variable. A zip can be\n"
            "used only once.",
        )
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        words = "apply_gradients takes (gradient, variable) pairs."
        raise failure(TypeError, words, "Write apply_gradients(zip(gradients, variables)).")
