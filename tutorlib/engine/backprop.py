"""The chain rule, applied backwards. One walk serves `tape.gradient` and `tf.gradients` alike."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from tutorlib.core.dtypes import INEXACT
from tutorlib.core.op import Op, Step
from tutorlib.core.values import Tensor
from tutorlib.ops.fill import zeros_like
from tutorlib.ops.indexed_slices import IndexedSlices, add_gradients
from tutorlib.ops.shape import SumTo, shape_of
from tutorlib.ops.state import ReadVariableOp


def backpropagate(
    steps: Sequence[Step], seeds: Iterable[tuple[Tensor, Tensor]], sources: Sequence[Any]
) -> list[Tensor | None]:
    """The gradient of each source, or None if no path leads from it to a target.

    `steps` are in the order in which they happened. `seeds` pairs each target with the gradient
    to start from. Tensors are told apart by id(), since == compares their elements.
    """
    asked = set(map(id, sources))
    path, affected = _steps_after(steps, asked)

    gradients: dict[int, Tensor] = {}
    for target, seed in seeds:
        if target.dtype.differentiable:
            _add(gradients, id(target), seed)

    # Going backwards, every use of a tensor has added its share before its own step comes up.
    for step in reversed(path):
        upstreams = [
            gradients.get(key) if key in asked else gradients.pop(key, None)
            for key in map(id, step.outputs)
        ]
        for x, gradient in input_gradients(step, upstreams, affected):
            _add(gradients, id(x), gradient)

    return [gradients.get(id(source)) for source in sources]


def _steps_after(steps: Sequence[Step], sources: set[int]) -> tuple[list[Step], set[int]]:
    """The steps and tensors that depend on a source. No other gradient is worth computing."""
    path, affected = [], set(sources)
    for step in steps:
        if (step.op.rules or step.op.joint_rule) and not affected.isdisjoint(map(id, step.inputs)):
            path.append(step)
            affected.update(map(id, step.outputs))
    return path, affected


def input_gradients(
    step: Step, upstreams: list[Tensor | None], wanted: Container[int]
) -> list[tuple[Tensor, Tensor]]:
    """One link of the chain rule: from the gradients of a step's outputs, those of its inputs."""
    op, inputs = step.op, step.inputs
    upstream: Any
    if op.outputs == 1:
        upstream, out = upstreams[0], step.outputs[0]
        if upstream is None:
            return []
        if type(upstream) is IndexedSlices and op is not ReadVariableOp:
            upstream = upstream._as_tensor()
    elif all(gradient is None for gradient in upstreams):
        return []
    else:
        out = step.outputs
        upstream = [_dense(op, *pair) for pair in zip(upstreams, out, strict=True)]

    if op.joint_rule:
        gradients = zip(inputs, op.joint_rule(upstream, out, *inputs, **step.attrs), strict=False)
        return [
            (x, gradient)
            for x, gradient in gradients
            if gradient is not None and id(x) in wanted and x.dtype.differentiable
        ]

    pairs = []
    for x, rule in zip(inputs, op.rules):  # noqa: B905 (later inputs may have no rule)
        if rule is None or id(x) not in wanted or not x.dtype.differentiable:
            continue
        gradient = rule(upstream, out, *inputs, **step.attrs)
        if gradient is None:
            continue
        # An input that was stretched to fit was used many times: add up what each use got.
        if op.broadcasts and ((dims := x.dims) != gradient.dims or dims is None or None in dims):
            gradient = SumTo(gradient, shape_of(x))
        pairs.append((x, gradient))
    return pairs


def _dense(op: Op, gradient: Tensor | None, output: Tensor) -> Tensor | None:
    if gradient is not None:
        return gradient._as_tensor()
    return zeros_like(output) if output.dtype in INEXACT and not op.skips_unused else None


def _add(gradients: dict[int, Tensor], key: int, gradient: Tensor) -> None:
    gradients[key] = add_gradients(gradients[key], gradient) if key in gradients else gradient
