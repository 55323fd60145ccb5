"""Nodes that stop a run when something is wrong. In TensorFlow 1, `data` came before `message`."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.errors import unsupported
from tutorlib.core.values import TensorLike
from tutorlib.tf import debugging
from tutorlib.tf.compat.v1._arguments import either, named_after


def _no_data(data: Any) -> None:
    if data is not None:
        raise unsupported(
            "the argument `data` of its assertions", "Use tf.Assert(condition, data)."
        )


def _about_two(today: Callable[..., Any]) -> Callable[..., Any]:
    def check(
        x: TensorLike,
        y: TensorLike,
        data: Any = None,
        summarize: int | None = None,
        message: str | None = None,
        name: str | None = None,
    ) -> Any:
        _no_data(data)
        return today(x, y, message=message, summarize=summarize, name=name)

    return named_after(today, check)


def _about_one(today: Callable[..., Any]) -> Callable[..., Any]:
    def check(
        x: TensorLike,
        data: Any = None,
        summarize: int | None = None,
        message: str | None = None,
        name: str | None = None,
    ) -> Any:
        _no_data(data)
        return today(x, message=message, summarize=summarize, name=name)

    return named_after(today, check)


assert_equal = _about_two(debugging.assert_equal)
assert_greater = _about_two(debugging.assert_greater)
assert_greater_equal = _about_two(debugging.assert_greater_equal)
assert_less = _about_two(debugging.assert_less)
assert_less_equal = _about_two(debugging.assert_less_equal)
assert_none_equal = _about_two(debugging.assert_none_equal)
assert_negative = _about_one(debugging.assert_negative)
assert_non_negative = _about_one(debugging.assert_non_negative)
assert_positive = _about_one(debugging.assert_positive)


def assert_near(
    x: TensorLike,
    y: TensorLike,
    rtol: Any = None,
    atol: Any = None,
    data: Any = None,
    summarize: int | None = None,
    message: str | None = None,
    name: str | None = None,
) -> Any:
    """Fail unless x is close to y everywhere."""
    _no_data(data)
    return debugging.assert_near(x, y, rtol, atol, message, summarize, name)


def assert_rank(
    x: TensorLike,
    rank: int,
    data: Any = None,
    summarize: int | None = None,
    message: str | None = None,
    name: str | None = None,
) -> Any:
    """Fail unless x has this many axes."""
    _no_data(data)
    return debugging.assert_rank(x, rank, message, name)


def assert_all_finite(
    t: TensorLike = None,
    msg: str | None = None,
    name: str | None = None,
    x: TensorLike = None,
    message: str | None = None,
) -> Any:
    """The same tensor, once it is known to hold no NaN and no infinity."""
    given = either("x", x, "t", t), either("message", message, "msg", msg)
    return debugging.assert_all_finite(*given, name)
