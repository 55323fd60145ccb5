"""Find every Op in tutorlib, and hold each run of a kernel to what its Op says about it."""

import functools
import importlib
import pkgutil

import numpy as np

from tutorlib.core.dtypes import BY_NUMPY
from tutorlib.core.op import Op
from tutorlib.core.shapes import compatible
from tutorlib.core.values import Spec
from tutorlib.engine.eager import Eager
from tutorlib.engine.graph import Graph
from tutorlib.ops.nn.updates import Update

ARRAYS = np.ndarray | np.generic


@functools.cache
def every_op():
    """Each Op, with the name that it goes by."""
    found = {}
    for part in ("ops", "engine", "data", "summary", "keras", "tf"):
        package = importlib.import_module(f"tutorlib.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"tutorlib.{part}."):
            for name, value in vars(importlib.import_module(module.name)).items():
                ops = (value.dense, value.sparse) if isinstance(value, Update) else value
                for op in ops if type(ops) is tuple else (ops,):
                    if isinstance(op, Op):
                        found.setdefault(op, f"{name} ({op.type})")
    return found


def watch(monkeypatch):
    """Check every kernel from now on. The set that this returns fills with the ops used."""
    used = set()

    def noting(run):
        return lambda mode, op, *rest: used.add(op) or run(mode, op, *rest)

    for mode in (Eager, Graph):
        monkeypatch.setattr(mode, "run", noting(mode.run))
    for op in every_op():
        monkeypatch.setattr(op, "kernel", functools.partial(_checked, op, op.kernel))
    return used


def _holds_numbers(x):
    return isinstance(x, ARRAYS) and not x.dtype.hasobject


def _checked(op, kernel, *inputs, **attrs):
    if "out" in attrs or op.outputs == 0:
        return kernel(*inputs, **attrs)
    arrays = list(filter(_holds_numbers, inputs))
    before = [x.tobytes() for x in arrays]
    result = kernel(*inputs, **attrs)
    results = [result] if op.outputs == 1 else list(result)
    assert before == [x.tobytes() for x in arrays], f"{op} changed an input"
    if all(map(_holds_numbers, results)) and not any(
        isinstance(x, ARRAYS) and x.dtype.hasobject for x in inputs
    ):
        _check_rule(op, inputs, attrs, results)
    if op.fresh:
        shared = [np.shares_memory(x, y) for x in arrays for y in filter(_holds_numbers, results)]
        assert not any(shared), f"{op} is not fresh"
    if op.idle_if_alike and _alike(inputs[0], result):
        assert np.array_equal(inputs[0], result), f"{op} is not idle"
    if op.by_rows and _holds_numbers(result):
        _check_rows(op, kernel, inputs, attrs, result)
    for position, x in enumerate(inputs if op.writes_out else ()):
        if _alike(x, result) and x.ndim:
            spare = x.copy()
            again = kernel(*inputs[:position], spare, *inputs[position + 1 :], **attrs, out=spare)
            assert again is spare, f"{op} ignored out="
            assert np.allclose(spare, result, equal_nan=True), f"{op} cannot overwrite its input"
    return result if op.outputs == 1 else results


def _check_rows(op, kernel, inputs, attrs, result):
    axes, rank = attrs.get("axis", ()), max(x.ndim for x in inputs if isinstance(x, ARRAYS))
    if "keepdims" in attrs:
        axes = 0 if len(inputs) == 1 or inputs[1] is None else inputs[1]
    if rank and 0 not in np.ravel(axes) % rank:
        last = [x[-1:] if isinstance(x, ARRAYS) and x.ndim == rank else x for x in inputs]
        alone = kernel(*last, **attrs)
        assert np.allclose(alone, result[-1:], equal_nan=True), f"{op} mixes its rows"


def _alike(x, y):
    return _holds_numbers(x) and _holds_numbers(y) and (x.shape, x.dtype) == (y.shape, y.dtype)


def _check_rule(op, inputs, attrs, results):
    given = [Spec(x.shape, BY_NUMPY[x.dtype], x) if _holds_numbers(x) else x for x in inputs]
    if not all(isinstance(x, Spec | int | tuple | None) for x in given):
        return  # a variable's Cell, or some other state
    specs = op.infer(*given, **attrs)
    for spec, y in zip([specs] if op.outputs == 1 else specs, results, strict=True):
        assert compatible(spec.dims, y.shape), f"{op} said {spec.dims} and gave {y.shape}"
        assert spec.dtype is BY_NUMPY[y.dtype], f"{op} said {spec.dtype} and gave {y.dtype}"
