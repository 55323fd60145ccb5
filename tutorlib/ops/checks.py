"""Stop with a clear error when a tensor is not what the program expects."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.dtypes import FLOATS, as_dtype
from tutorlib.core.errors import InvalidArgumentError, Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import nothing
from tutorlib.core.values import Array, Tensor, TensorLike, is_certain
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import Abs
from tutorlib.ops.elementwise.compare import Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual
from tutorlib.ops.shape import rank as rank_of


def _shown(x: Array, limit: int) -> str:
    values = x.ravel().tolist()[: None if limit < 0 else limit + 1]
    words = [
        value.decode(errors="replace") if type(value) is bytes else f"{value:g}" for value in values
    ]
    if 0 <= limit < len(words):
        return f"[{' '.join(words[:limit])}...]"
    return f"[{' '.join(words)}]"


def _assert(condition: Array, *data: Array, words: str, summarize: int) -> None:
    if not condition.all():
        raise Mistake(" ".join([words, *(_shown(x, summarize) for x in data)]))


Check = Op(
    "Assert", _assert, infer=nothing, takes="condition:bool *data:any", outputs=0,
    stateful=True, checks_shapes=True,
)  # fmt: skip


def _guard(x: Array, condition: Array, *, words: str) -> Array:
    _assert(condition, words=words, summarize=0)
    return x


# It passes a value on, so that whatever needs the value waits for the check.
Guard = Op("Guard", _guard, takes="input condition:bool", checks_shapes=True)
Guard.gradient(lambda upstream, out, x, condition, words: upstream)


def Assert(
    condition: TensorLike,
    data: Sequence[Any],
    summarize: int | None = None,
    name: str | None = None,
) -> Any:
    """Fail, showing the data, unless the condition is true.

    >>> tf.Assert(tf.constant(2) > 1, ["two should be more than one"])
    """
    check = partial(Check, condition, *data, summarize=summarize or 3, name=name)
    try:
        return check(words="assertion failed:")
    except InvalidArgumentError:  # it has failed already, for which TensorFlow has other words
        pass
    return check(words=f"Expected '{condition!s}' to be true. Summarized data:")


def _compared(
    op: Op, claim: str, x: TensorLike, y: TensorLike, message: Any, summarize: int | None, name: Any
) -> Any:
    x = convert_to_tensor(x)
    y = convert_to_tensor(y, dtype_hint=x.dtype)
    words = f"{message or ''}\nCondition {claim} did not hold".strip()
    holds, summarize = op(x, y), summarize or 3
    if is_certain(x) and is_certain(y) and not op.kernel(x.known, y.known).all():
        ending = "." if claim.endswith("y") else " element-wise:"
        mistake = Mistake(
            f"{words}{ending} {_shown(x.known, summarize)} {_shown(y.known, summarize)}",
            graph_words=f"{words} element-wise:",
            building=InvalidArgumentError,
        )
        raise current.mode.error(mistake)
    return Check(holds, x, y, words=f"{words} element-wise:", summarize=summarize, name=name)


def _assertion(name: str, op: Op, claim: str, example: str) -> Callable[..., Any]:
    """The function that checks a claim about x and y, or about x and 0."""

    def of_two(
        x: TensorLike, y: TensorLike, message: Any = None, summarize: Any = None, name: Any = None
    ) -> Any:
        return _compared(op, claim, x, y, message, summarize, name)

    def of_one(x: TensorLike, message: Any = None, summarize: Any = None, name: Any = None) -> Any:
        return _compared(op, claim, x, 0, message, summarize, name)

    check = of_two if claim.endswith("y") else of_one
    check.__name__ = check.__qualname__ = name
    check.__doc__ = f"Fail unless {claim} everywhere.\n\n>>> tf.debugging.{name}({example})"
    return check


assert_equal = _assertion("assert_equal", Equal, "x == y", "[2, 2], 2")
assert_less = _assertion("assert_less", Less, "x < y", "[1, 2], 3")
assert_less_equal = _assertion("assert_less_equal", LessEqual, "x <= y", "[1, 2], 2")
assert_greater = _assertion("assert_greater", Greater, "x > y", "[1, 2], 0")
assert_greater_equal = _assertion("assert_greater_equal", GreaterEqual, "x >= y", "[1, 2], 1")
assert_positive = _assertion("assert_positive", Greater, "x > 0", "[1, 2]")
assert_non_negative = _assertion("assert_non_negative", GreaterEqual, "x >= 0", "[0, 2]")
assert_negative = _assertion("assert_negative", Less, "x < 0", "[-1, -2]")


def assert_none_equal(
    x: TensorLike, y: TensorLike, summarize: Any = None, message: Any = None, name: Any = None
) -> Any:
    """Fail unless x != y everywhere.

    >>> tf.debugging.assert_none_equal([1, 3], 2)
    """
    return _compared(NotEqual, "x != y", x, y, message, summarize, name)


def assert_near(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike | None = None,
    atol: TensorLike | None = None,
    message: Any = None,
    summarize: Any = None,
    name: Any = None,
) -> Any:
    """Fail unless x is within atol + rtol * |y| of y. Both default to ten rounding errors.

    >>> tf.debugging.assert_near(tf.constant(0.1) * 3, 0.3)
    """
    x = convert_to_tensor(x)
    y = convert_to_tensor(y, x.dtype)
    usual = 10 * float(np.finfo(x.dtype.numpy).eps)
    allowed = Abs(y) * (usual if rtol is None else rtol) + (usual if atol is None else atol)
    words = f"{message or ''}\nx and y not equal to tolerance".strip()
    return Check(Abs(x - y) < allowed, x, y, words=words, summarize=summarize or 3, name=name)


def assert_rank(x: TensorLike, rank: int, message: Any = None, name: Any = None) -> Any:
    """Fail unless x has this many axes.

    >>> tf.debugging.assert_rank([[1, 2]], 2)
    """
    x = convert_to_tensor(x)
    words = f"{message or ''}.  Tensor  must have rank {rank}."
    if x.dims is not None and len(x.dims) != rank:
        raise ValueError(f"{words}  Received rank {len(x.dims)}, shape {x.shape}")
    return Check(Equal(rank_of(x), rank), words=words, summarize=3, name=name)


def assert_type(tensor: TensorLike, tf_type: Any, message: Any = None, name: Any = None) -> None:
    """Fail unless the tensor has this dtype.

    >>> tf.debugging.assert_type(tf.constant(1.0), tf.float32)
    """
    dtype, wanted = convert_to_tensor(tensor).dtype, as_dtype(tf_type)
    if dtype is not wanted:
        raise TypeError(f"{message or ''} tensor must be of type {wanted!r}; got {dtype!r}".strip())


def _check_numerics(x: Array, *, message: str) -> Array:
    found = [kind for kind, test in (("Inf", np.isinf), ("NaN", np.isnan)) if test(x).any()]
    if found:
        raise Mistake(
            f"{message} : Tensor had {' and '.join(found)} values",
            "Look for a division by 0, a log of 0, or a learning rate that is too large.",
        )
    return x


CheckNumerics: Op = Op(
    "CheckNumerics", _check_numerics, takes="tensor", dtypes=FLOATS,
    stateful=True, checks_shapes=True,
).gradient(
    lambda upstream, out, x, message: CheckNumerics(upstream, message=f"In the gradient: {message}")
)  # fmt: skip


def check_numerics(tensor: TensorLike, message: str, name: str | None = None) -> Tensor:
    """Pass a tensor on, but fail if it holds an inf or a nan.

    >>> tf.debugging.check_numerics(1.5, "the loss").numpy()
    np.float32(1.5)
    """
    return CheckNumerics(tensor, message=message, name=name)


def assert_all_finite(x: TensorLike, message: str, name: str | None = None) -> Tensor:
    """The same as `check_numerics`.

    >>> tf.debugging.assert_all_finite(1.5, "the loss").numpy()
    np.float32(1.5)
    """
    return CheckNumerics(x, message=message, name=name)
