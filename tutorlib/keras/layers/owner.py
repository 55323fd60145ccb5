"""How a layer finds its weights, and those of the layers among its attributes."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import ExplainsMissing
from tutorlib.engine.checkpoints.restoring import catch_up
from tutorlib.keras.metrics.base import Metric
from tutorlib.keras.variable import Variable, each_once

_CONTAINERS = (list, tuple, dict, set)
_moments = count()  # tells only which of two things happened first


class WeightOwner(ExplainsMissing):
    """The part of a Layer that keeps track of what it holds."""

    name: str
    built: bool
    _own: list[Variable]  # its weights, apart from those of its layers
    _holders: dict[str, int]  # the attributes that may hold layers or metrics, and since when
    _made_at: int
    _seeds: tuple[Variable, ...] = ()  # state that is not a weight
    _trainable = True
    _locked = False

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = super().__new__(cls, *args, **kwargs)
        vars(self).update(_own=[], _holders={}, _made_at=next(_moments))
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Variable):
            self._keep(value)
        elif isinstance(value, (WeightOwner, Metric, *_CONTAINERS)) and name not in _PLAIN:
            if isinstance(value, WeightOwner) and value not in self._sublayers():
                self._check_unlocked()
            self._holders[name] = next(_moments)
        object.__setattr__(self, name, value)
        catch_up()

    def _keep(self, variable: Variable) -> None:
        if not any(variable is known for known in self._own):
            self._check_unlocked()
            self._own.append(variable)
            self._own.sort(key=lambda weight: not weight._born_trainable)
            variable.trainable &= self._trainable

    def _check_unlocked(self) -> None:
        if self._locked:
            raise failure(
                ValueError,
                "You cannot add new elements of state (variables or sub-layers) to a layer "
                "that is already built.",
                "`call` runs for every batch, so what it made would be new each time. Make\n"
                "weights and layers in `__init__` or `build`, and only use them in `call`.",
            )

    def _held(self, kind: Any) -> list[Any]:
        """The things of one kind among the attributes, however deep in lists and dictionaries."""
        if not self._holders:
            return []
        attributes = vars(self)
        return each_once(_search([attributes.get(name) for name in self._holders], kind))

    def _sublayers(self) -> list[Any]:
        return self._held(WeightOwner)

    def _sublayers_by_arrival(self) -> list[Any]:
        """Keras's order, which is another if layers were appended to two lists in turn."""
        arrivals: dict[Any, int] = {}
        for name, since in self._holders.items():
            for layer in _search([vars(self).get(name)], WeightOwner):
                arrivals.setdefault(layer, max(since, layer._made_at))
        return sorted(arrivals, key=arrivals.__getitem__)

    def _family(self) -> list[Any]:
        """This layer and all that are inside it, each once."""
        family, waiting = {}, [self]
        while waiting:
            layer = waiting.pop()
            if id(layer) not in family:
                family[id(layer)] = layer
                waiting += layer._sublayers()[::-1]
        return list(family.values())

    def _own_weights(self) -> list[Variable]:
        return [*self._own, *self._held(Variable)] if self._holders else self._own

    @property
    def weights(self) -> list[Variable]:
        """Every weight of this layer and of the layers inside it."""
        return each_once(w for layer in self._family() for w in layer._own_weights())

    @property
    def variables(self) -> list[Variable]:
        """The weights, and also the state of any random generators."""
        found = [w for layer in self._family() for w in (*layer._own_weights(), *layer._seeds)]
        return each_once(found)

    @property
    def trainable_weights(self) -> list[Variable]:
        """The weights that training changes."""
        return [w for w in self.weights if w.trainable] if self._trainable else []

    trainable_variables = trainable_weights

    @property
    def non_trainable_weights(self) -> list[Variable]:
        """The weights that gradients leave alone."""
        return [w for w in self.weights if not (w.trainable and self._trainable)]

    @property
    def non_trainable_variables(self) -> list[Variable]:
        return [w for w in self.variables if not (w.trainable and self._trainable)]

    @property
    def trainable(self) -> bool:
        """Set this to False to freeze the layer, and all the layers inside it."""
        return self._trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        for layer in self._family():
            layer._trainable = bool(value)
            for weight in layer._own_weights():
                weight.trainable = bool(value) and weight._born_trainable

    @property
    def metrics(self) -> list[Metric]:
        """The metrics that this layer, or one inside it, holds."""
        return [metric for layer in self._family() for metric in layer._held(Metric)]

    def get_weights(self) -> list[np.ndarray]:
        """A copy of each weight's value."""
        return [np.asarray(weight.numpy()) for weight in self.weights]

    def set_weights(self, weights: Any) -> None:
        """Give the weights new values, in the order of `get_weights`."""
        ours = self.weights
        if len(weights) != len(ours):
            raise failure(
                ValueError,
                f"You called `set_weights(weights)` on layer '{self.name}' with a weight list "
                f"of length {len(weights)}, but the layer was expecting {len(ours)} weights.",
                f"It has: {', '.join(f'{w.path} {w.shape}' for w in ours)}."
                if ours
                else "A layer has no weights until it is built. Call it on some input first.",
            )
        for weight, value in zip(ours, weights, strict=True):
            if weight.dims != tuple(value.shape):
                raise ValueError(
                    f"Layer {self.name} weight shape {weight.shape} is not compatible with "
                    f"provided weight shape {value.shape}."
                )
        for weight, value in zip(ours, weights, strict=True):
            weight.assign(value)

    def count_params(self) -> int:
        """How many numbers the weights hold in all."""
        if not self.built:
            raise failure(
                ValueError,
                f"You tried to call `count_params` on layer '{self.name}', but the layer "
                "isn't built.",
                "Its weights depend on its input. Call it once, or use build(input_shape).",
            )
        return sum(weight._count for weight in self.weights)

    def _checkpoint_parts(self) -> dict[str, Any]:
        """What a checkpoint saves, by attribute and by position. A layer's name would vary."""
        named = {key: x for key, x in vars(self).items() if isinstance(x, Variable | WeightOwner)}
        return named | {"weights": each_once(self._own_weights()), "layers": self._sublayers()}


# A layer's own lists, which never hold what it tracks.
_PLAIN = frozenset({"_nodes", "_losses", "_build_shape", "_input_shape_arg", "_seeds"})


def _search(values: Any, kind: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, kind):
            yield value
        elif isinstance(value, _CONTAINERS):
            yield from _search(value.values() if isinstance(value, dict) else value, kind)
