"""All that an op may ask of whoever is listening."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from tutorlib.core.dtypes import DType
from tutorlib.core.errors import Mistake
from tutorlib.core.values import Array, Tensor, TensorLike

if TYPE_CHECKING:  # an op hands itself to a mode, so each must name the other
    from tutorlib.core.op import Op


class Mode(Protocol):
    """Eager execution runs an op at once. A Graph records it for later.

    An op is written once for both. Where TensorFlow's two modes differ, the mode decides.
    """

    eager: bool  # for `tf.executing_eagerly` and the layers above. Ops never ask.
    constant_limit: int  # zeros and ones with fewer elements are a constant, not a step

    def run(self, op: "Op", inputs: Sequence[Any], name: str | None, attrs: dict[str, Any]) -> Any:
        """Convert the inputs, then run or record the op."""

    def error(self, mistake: Mistake, op_type: str = "") -> Exception:
        """The error that TensorFlow raises for this mistake in this mode."""

    # Tensors

    def constant(self, array: Array, name: str | None = None) -> Tensor:
        """A tensor with this value."""

    def owns(self, value: object) -> bool:
        """Is this one of the mode's own tensors?"""

    def adopt(self, tensor: Tensor) -> Tensor:
        """The tensor as this mode can use it, or an error if it belongs elsewhere."""

    def settle(
        self, value: TensorLike, dtype: DType | None = None, name: str | None = None
    ) -> TensorLike:
        """An input that a graph converts at once, without a look at the inputs beside it."""

    def all_axes(self, x: TensorLike) -> list[int] | None:
        """The axes of a settled input, spelt out, or else None, which a kernel reads as "all"."""

    # Variables and other state

    def handle(self, variable: Any) -> Any:
        """What this mode's steps take as input when they read or change the variable."""

    def read(self, variable: Any) -> Tensor:
        """The variable's value at this point in the program."""

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Tensor]) -> None:
        """Give a new variable its name and somewhere to keep its value."""

    def state(self, make: Callable[[], Any]) -> Any:
        """Something that an op keeps between runs. In a graph, each Session makes its own."""

    # Random numbers

    @property
    def seed(self) -> int | None:
        """The global seed."""

    @seed.setter
    def seed(self, seed: int | None) -> None: ...

    def next_op_seed(self) -> int:
        """Under a global seed, the seed of the next random op that was given none."""

    def random_source(self, start: Callable[[], Any], key: Hashable | None) -> Any:
        """What a seeded op draws from. Eager ops with the same key go on with one sequence."""

    # Names

    def name_scope(self, name: str | None) -> AbstractContextManager[str]:
        """Put a prefix on the names made inside the block."""

    def get_name_scope(self) -> str:
        """That prefix."""

    def compose(self, build: Callable[[], Any], name: str, names_result: bool) -> Any:
        """Call a function of several ops, which a graph groups under one name."""
