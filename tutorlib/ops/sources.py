"""The nodes at which a graph begins, and the one that does nothing."""

from tutorlib.core.dtypes import BY_NUMPY, DType
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import nothing
from tutorlib.core.shapes import Dims, bracketed
from tutorlib.core.values import Spec

Const = Op(
    "Const", lambda value: value,
    infer=lambda value: Spec(value.shape, BY_NUMPY[value.dtype], value), takes="",
)  # fmt: skip


def _unfed(*, dtype: DType, shape: Dims) -> None:
    """A placeholder runs only if nothing was fed in its place."""
    sizes = f" and shape {bracketed(shape)}" if shape else ""
    raise Mistake(
        f"You must feed a value for placeholder tensor '{{node}}' with dtype "
        f"{dtype.kernel_name}{sizes}",
        "What you asked for depends on this placeholder, and it has no value of its own.",
        "Give it one in every run: session.run(fetches, feed_dict={placeholder: value}).",
        "If you have made it twice, the name holds the new one: build what uses it again too.",
    )


Placeholder = Op("Placeholder", _unfed, infer=lambda dtype, shape: Spec(shape, dtype), takes="")

NoOp = Op("NoOp", lambda: None, infer=nothing, takes="", outputs=0)
