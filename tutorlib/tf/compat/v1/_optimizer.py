"""What all of TensorFlow 1's optimizers do: find the gradients, then add nodes that apply them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import ExplainsMissing, TensorFlowClass
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine.checkpoints.restoring import catch_up
from tutorlib.engine.graphs.functions import gradients, group
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.graphs.variable_scopes import get_variable_scope
from tutorlib.engine.modes import control_dependencies, get_default_graph
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tracing.func_graph import init_scope
from tutorlib.engine.variable import Variable
from tutorlib.ops.names import primitives as ops

Pairs = list[tuple[Tensor | None, Variable]]


def companion(primary: Any, name: str, first_value: Any) -> Variable:
    """A variable that belongs to another, and is named after it: "weights/Adam"."""
    name = get_variable_scope().full_name(f"{primary.name.rpartition(':')[0]}/{name}")
    with init_scope(), current.mode.name_scope(None):
        return Variable(first_value, trainable=False, name=name)


class Optimizer(ExplainsMissing, TensorFlowClass):
    """Adjusts variables to make a loss smaller. Each subclass has its own rule for one step."""

    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    _rule: Callable[..., Any]  # one of ops/nn/updates.py
    _first_slots: Mapping[str, float] = {}  # what the rule remembers of a variable, and its start

    def __init__(self, use_locking: bool, name: str) -> None:
        self._name = name
        self._slots: dict[str, dict[Any, Variable]] = {}
        self._others: dict[tuple[str, Any], Variable] = {}  # by name and graph

    def minimize(
        self,
        loss: Any,
        global_step: Variable | None = None,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Any:
        """A node that takes one step downhill each time it runs, and adds 1 to `global_step`."""
        pairs = self.compute_gradients(loss, var_list, grad_loss=grad_loss)
        if all(gradient is None for gradient, _ in pairs):
            raise failure(
                ValueError,
                "No gradients provided for any variable, check your graph for ops that do not "
                f"support gradients, between variables {[str(v) for _, v in pairs]} and loss "
                f"{loss}.",
                "The loss must change smoothly with the variables. argmax, equal, round and a\n"
                "cast to integers do not: minimise a cross-entropy, and only report accuracy.",
            )
        return self.apply_gradients(pairs, global_step, name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> Pairs:
        """The first half of `minimize`: a (gradient, variable) pair for each trainable variable."""
        variables = None if var_list is None else nest.flatten(var_list)
        if callable(loss):
            with GradientTape() as tape:
                tape.watch(variables or [])
                value = loss()
            variables = list(tape.watched_variables()) if variables is None else variables
            return list(zip(tape.gradient(value, variables, grad_loss), variables, strict=True))
        if current.mode.eager:
            raise RuntimeError(
                "`loss` passed to Optimizer.compute_gradients should be a function when eager "
                "execution is enabled."
            )
        _check_loss(loss)
        if variables is None:
            variables = get_default_graph().get_collection(GraphKeys.TRAINABLE_VARIABLES)
        if not variables:
            advice = "Training adjusts tf.Variables, and this graph has no trainable one."
            raise failure(ValueError, "No variables to optimize.", advice)
        return list(zip(gradients(loss, variables, grad_loss), variables, strict=True))

    def apply_gradients(
        self, grads_and_vars: Iterable[Any], global_step: Any = None, name: str | None = None
    ) -> Any:
        """The second half of `minimize`: a node that moves each variable against its gradient."""
        pairs = _usable(list(grads_and_vars))
        self._create_slots([variable for _, variable in pairs])
        catch_up()
        with current.mode.name_scope(name or self._name) as scope:
            steps, settings = [], {}
            for gradient, variable in pairs:
                if variable.dtype not in settings:
                    settings[variable.dtype] = self._settings(variable)
                with current.mode.name_scope(f"update_{variable.name.rpartition(':')[0]}"):
                    steps.append(self._step(gradient, variable, settings[variable.dtype]))
            with control_dependencies(steps):
                steps += self._finish(pairs[0][1])
            if global_step is None:
                train = group(steps, name=scope)
            else:
                with control_dependencies(steps):
                    train = global_step.assign_add(1, name=scope, read_value=False)
        if not current.mode.eager:
            get_default_graph().add_to_collection(GraphKeys.TRAIN_OP, train)
        return train

    def _step(self, gradient: Tensor, variable: Variable, settings: list[Tensor]) -> Any:
        if type(gradient) is not ops.IndexedSlices:
            gradient = ops.convert_to_tensor(gradient, variable.dtype)
        slots = [self._slots[name][variable.ref()] for name in self._slot_order()]
        step = self._rule(variable, gradient, slots, settings)
        if variable.constraint is None:
            return step
        with control_dependencies([step]):
            return variable.assign(variable.constraint(variable), read_value=False)

    # What a subclass fills in

    def _create_slots(self, variables: list[Variable]) -> None:
        """Make the variables in which the rule remembers earlier steps."""
        for variable in variables:
            for name, value in self._first_slots.items():
                slots = self._slots.setdefault(name, {})
                if variable.ref() not in slots:
                    slots[variable.ref()] = companion(variable, self._name, _like(variable, value))

    def _settings(self, variable: Variable) -> list[Tensor]:
        raise NotImplementedError

    def _slot_order(self) -> Iterable[str]:
        """The order in which the rule takes the slots."""
        return self._first_slots

    def _finish(self, variable: Variable) -> list[Any]:
        return []

    # Slots

    def get_name(self) -> str:
        return self._name

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def get_slot(self, var: Variable, name: str) -> Variable | None:
        """The variable in which this optimizer remembers something about `var`."""
        return self._slots.get(name, {}).get(var.ref())

    def variables(self) -> list[Variable]:
        """The variables that this optimizer made. They need initialising too."""
        slots = [slot for named in self._slots.values() for slot in named.values()]
        return sorted([*slots, *self._others.values()], key=lambda variable: variable.name)

    def _checkpoint_parts(self) -> dict[str, Any]:
        slots = {name: list(named.values()) for name, named in self._slots.items()}
        return {**slots, **{name: variable for (name, _), variable in self._others.items()}}


def setting(value: Any, like: Variable, name: str) -> Tensor:
    """A learning rate or the like (a number, a tensor or a function), in a variable's dtype."""
    value = ops.convert_to_tensor(value() if callable(value) else value, name=name)
    if value.dims:
        words = f"Shape must be rank 0 but is rank {len(value.dims)}"
        raise failure(ValueError, words, f"`{name}` must be one number.")
    return ops.cast(value, like.dtype)


def _like(variable: Variable, value: float) -> Any:
    if not value:
        return lambda: ops.zeros(variable.shape, variable.dtype)
    return lambda: ops.fill(variable.shape, ops.convert_to_tensor(value, variable.dtype))


def _check_loss(loss: Any) -> None:
    if not isinstance(loss, TensorBase):
        raise failure(
            AttributeError,
            f"'{type(loss).__name__}' object has no attribute 'dtype'",
            "The loss must be a tensor of the graph, not a number that a session gave.",
        )
    if not loss.dtype.is_floating:
        raise failure(
            ValueError,
            f"Invalid type {loss.dtype!r} for {loss.name}, expected: "  # type: ignore[attr-defined]
            "[tf.float32, tf.float64, tf.float16, tf.bfloat16].",
            "Only floats have gradients. Write tf.Variable(2.0), not tf.Variable(2).",
        )


def _usable(pairs: Pairs) -> list[tuple[Tensor, Variable]]:
    if not pairs:
        raise ValueError("No variables provided.")
    for _, variable in pairs:
        if not isinstance(variable, Variable):
            words = f"Trying to update a Tensor {variable}"
            raise failure(NotImplementedError, words, "Each pair is (gradient, variable).")
    usable = [(gradient, variable) for gradient, variable in pairs if gradient is not None]
    if not usable:
        raise ValueError(f"No gradients provided for any variable: {[str(v) for _, v in pairs]}.")
    return usable
