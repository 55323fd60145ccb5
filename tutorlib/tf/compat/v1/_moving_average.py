"""Smoothed copies of variables, which often predict better than the variables themselves."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.context import current
from tutorlib.core.errors import unsupported
from tutorlib.core.tracebacks import Public
from tutorlib.engine.variable import Variable
from tutorlib.tf.compat.v1._graphs import global_variables, trainable_variables
from tutorlib.tf.compat.v1._optimizer import companion


class ExponentialMovingAverage(Public):
    """Keep averages that move a share of `1 - decay` towards the latest values at each `apply`.

    >>> weight, smooth = tf.Variable(0.0), tf.train.ExponentialMovingAverage(0.75)
    >>> _ = smooth.apply([weight]), weight.assign(8.0), smooth.apply([weight])
    >>> smooth.average(weight).numpy()
    np.float32(2.0)
    """

    def __init__(
        self,
        decay: Any,
        num_updates: Any = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        if zero_debias:
            raise unsupported("`zero_debias`")
        self._decay, self._updates, self.name = decay, num_updates, name
        self._averages: dict[Any, Variable] = {}

    def apply(self, var_list: Iterable[Any] | None = None) -> Any:
        """Update the averages of these variables or tensors. In a graph, a node that does so."""
        followed = trainable_variables() if var_list is None else list(var_list)
        for x in followed:
            if x.ref() not in self._averages:
                zeros = partial(v2.zeros, x.shape, x.dtype)
                start = x.read_value if isinstance(x, Variable) else zeros
                self._averages[x.ref()] = companion(x, self.name, start)
        with current.mode.name_scope(self.name) as scope:
            decay = v2.cast(self._decay, v2.float32)
            if self._updates is not None:  # follow more closely while training is young
                updates = v2.cast(self._updates, v2.float32)
                decay = v2.minimum(decay, (1 + updates) / (10 + updates))
            steps = [
                average.assign_sub((average - x) * v2.cast(1 - decay, x.dtype), read_value=False)
                for x, average in zip(followed, map(self.average, followed), strict=True)
            ]
            return v2.group(steps, name=scope)

    def average(self, var: Any) -> Any:
        """The variable that holds the average of `var`, or None before `apply`."""
        return self._averages.get(var.ref())

    def average_name(self, var: Any) -> str:
        average = self.average(var)
        if average is None:
            return f"{var.name.removesuffix(':0')}/{self.name}"
        return average.name.removesuffix(":0")

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Variable]:
        """A `var_list` with which a Saver loads each saved average into the variable itself."""
        smoothed = trainable_variables() if moving_avg_variables is None else moving_avg_variables
        names = {self.average_name(x): x for x in smoothed}
        taken = {x.ref() for x in smoothed}
        for x in global_variables():
            if x.ref() not in taken:
                names.setdefault(x.name.removesuffix(":0"), x)
        return names
