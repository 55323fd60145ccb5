"""The chain rule, applied backwards. One walk serves `tape.gradient` and `tf.gradients` alike."""

from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import Any

from tutorlib.core.dtypes import INEXACT
from tutorlib.core.op import Op, Step
from tutorlib.core.values import Tensor
from tutorlib.ops.broadcasting import SumTo
from tutorlib.ops.fill import zeros_like
from tutorlib.ops.indexing.indexed_slices import IndexedSlices, add_gradients
from tutorlib.ops.shape import shape_of
from tutorlib.ops.state import ReadVariableOp


def backpropagate(
    steps: Sequence[Step], seeds: Iterable[tuple[Tensor, Tensor]], sources: Sequence[Any]
) -> list[Tensor | None]:
    """The gradient of each source, or None if no path leads from it to a target.

    `steps` are in the order in which they happened. `seeds` pairs each target with the gradient
    to start from. Tensors are told apart by id(), since == compares their elements.
    """
    # Only what depends on a source can pass a gradient back to it. Nothing else is worth the work.
    asked = set(map(id, sources))
    affected = asked.copy()
    path = [s for s in steps if (s.op.rules or s.op.joint_rule) and follow(s, affected)]

    gradients: dict[int, Tensor] = {}
    _add_to(gradients, seeds)

    # Going backwards, every use of a tensor has added its share before its own step comes up.
    for step in reversed(path):
        upstreams = []
        for output in step.outputs:
            key = id(output)
            upstreams.append(gradients.get(key) if key in asked else gradients.pop(key, None))
        _add_to(gradients, input_gradients(step, upstreams, affected))

    return [gradients.get(id(source)) for source in sources]


def follow(step: Step, followed: set[int]) -> bool:
    """If a step takes in a tensor that is being followed, follow what comes out of it too."""
    for x in step.inputs:
        if id(x) in followed:
            for output in step.outputs:
                followed.add(id(output))
            return True
    return False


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
        upstream = list(map(partial(_dense, op), upstreams, out))

    if op.joint_rule:
        return _wanted_only(inputs, op.joint_rule(upstream, out, *inputs, **step.attrs), wanted)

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


def _wanted_only(
    inputs: Sequence[Any], gradients: Sequence[Any], wanted: Container[int]
) -> list[tuple[Tensor, Tensor]]:
    return [
        (x, gradient)
        for x, gradient in zip(inputs, gradients, strict=False)
        if gradient is not None and id(x) in wanted and x.dtype.differentiable
    ]


def _dense(op: Op, gradient: Tensor | None, output: Tensor) -> Tensor | None:
    if gradient is not None:
        return gradient._as_tensor()
    return zeros_like(output) if output.dtype in INEXACT and not op.skips_unused else None


def _add_to(gradients: dict[int, Tensor], shares: Iterable[tuple[Tensor, Tensor]]) -> None:
    for x, share in shares:
        key = id(x)
        gradients[key] = add_gradients(gradients[key], share) if key in gradients else share
