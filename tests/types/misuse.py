"""Mistakes that mypy must find. It reads this file, and fails on an `ignore` that hides nothing."""

import numpy as np

from tutorlib.core.context import current, set_default_mode
from tutorlib.core.mode import Mode
from tutorlib.core.values import Array, Tensor
from tutorlib.engine.eager import EAGER
from tutorlib.engine.graph import Graph
from tutorlib.engine.variable import Variable
from tutorlib.ops.convert import constant
from tutorlib.ops.elementwise.arithmetic import add

modes: list[Mode] = [EAGER, Graph()]


def tensors(x: Tensor, variable: Variable, array: Array) -> list[Tensor]:
    return [
        2 * x[0] + add([1, 2], variable),
        x.reshape(2),  # type: ignore[attr-defined]
        (x + 1).T,  # type: ignore[attr-defined]
        x + None,  # type: ignore[operator]
        add(x, {"a": 1}),  # type: ignore[arg-type]
        array,  # type: ignore[list-item]
        variable,  # type: ignore[list-item]
    ]


def asking_too_much_of_a_mode() -> None:
    current.mode.constant(np.zeros(2))
    current.mode.constant(constant(1))  # type: ignore[arg-type]
    current.mode.get_operations()  # type: ignore[attr-defined]
    set_default_mode("eager")  # type: ignore[arg-type]
