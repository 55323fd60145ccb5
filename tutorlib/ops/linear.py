"""The gradient of an op that only picks, repeats or averages the values of its first input."""

from tutorlib.core.op import Op, Rule
from tutorlib.core.values import Spec
from tutorlib.ops.shape import dims_from, shape_of


def gradient_op(type: str, kernel: Rule, *, of: Op) -> Op:
    """The op that hands each gradient back to where its value came from.

    The kernel is given the gradient, the shape of the first input, and the other inputs.
    Each of the two ops becomes the gradient of the other, so there are gradients of every order.
    """
    back = Op(
        type, kernel, infer=lambda dy, shape, *rest, **attrs: Spec(dims_from(shape), dy.dtype),
        takes=f"dy shape:ints {of.takes.partition(' ')[2]}", checks_shapes=True, fresh=True,
    )  # fmt: skip
    of.gradient(lambda up, out, x, *rest, **attrs: back(up, shape_of(x), *rest, **attrs))
    return back.gradient(lambda up, out, dy, shape, *rest, **attrs: of(up, *rest, **attrs))
