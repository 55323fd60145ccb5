"""A variable: the one kind of tensor whose value can change."""

import copy
import itertools
from collections.abc import Callable, Iterator
from typing import Any, Self

from tutorlib.core.context import current
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.op import Op
from tutorlib.core.shapes import as_dims, compatible
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.operators import Operand
from tutorlib.engine.tensor import CPU, EagerTensor
from tutorlib.engine.wording import refusals
from tutorlib.ops import state
from tutorlib.ops.indexing.slicing import is_mask, take_apart
from tutorlib.ops.names import primitives as ops

Name = str | None
_births = itertools.count()


class Variable(Operand, home="tensorflow.python.ops.variables"):
    """A tensor that can be given a new value, such as a weight that training adjusts.

    >>> weight = tf.Variable(3.0)
    >>> weight.assign_sub(0.5).numpy()
    np.float32(2.5)
    """

    # Made eagerly, a variable keeps its value in a Cell. Made in a graph, it has a node instead,
    # its handle, and each Session keeps a Cell for that node.
    _name: str
    _cell: Any = None
    _handle: Any = None
    _fetched: Any = None  # the tensor that a Session runs when asked for the variable
    _birth = 0  # how many variables were made before it
    initializer: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(ResourceVariable if cls is Variable else cls)

    def __init__(
        self,
        initial_value: TensorLike | Callable[[], TensorLike] | None = None,
        trainable: bool | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        import_scope: Any = None,
        constraint: Any = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = ...,  # that of the value. None means "any shape"
    ) -> None:
        if variable_def is not None:
            raise unsupported("variables made from a `variable_def`")
        if initial_value is None:
            words = "The `initial_value` arg to `tf.Variable` must be specified."
            raise failure(ValueError, words, "It sets the shape and dtype: tf.Variable(0.0).")
        self.trainable = trainable is None or bool(trainable)
        self.constraint, self._birth = constraint, next(_births)

        def first_value() -> Tensor:
            """Called by the mode, which decides where the nodes for it belong."""
            given = initial_value() if callable(initial_value) else initial_value
            value = ops.convert_to_tensor(given, dtype, name="initial_value")
            self.dtype = value.dtype
            self.dims = value.dims if shape is ... else as_dims(shape)
            if not compatible(self.dims, value.dims):
                raise ValueError(
                    f"In this `tf.Variable` creation, the initial value's shape ({value.shape}) is "
                    f"not compatible with the explicitly supplied `shape` argument ({self.shape})."
                )
            return value

        current.mode.add_variable(self, name or "Variable", first_value)

    @property
    def name(self) -> str:
        return self._name

    @property
    def device(self) -> str:
        return CPU if self._handle is None else self._handle.device

    @property
    def graph(self) -> Any:
        return None if self._handle is None else self._handle.graph

    @property
    def op(self) -> Any:
        if self._handle is None:
            raise AttributeError("Tensor.op is undefined when eager execution is enabled.")
        return self._handle.op

    def _plain(self) -> "Variable":
        """The tf.Variable behind this one, which for a Keras weight is another object."""
        return self

    # Reading

    def _as_tensor(self, name: str | None = None) -> Tensor:
        return current.mode.read(self)

    def value(self) -> Tensor:
        """The value now, as a tensor that later assignments will not change."""
        return self._as_tensor()

    def read_value(self) -> Tensor:
        """The same as `value`."""
        with current.mode.name_scope("Read"):
            value = self._as_tensor()
        return ops.identity(value)

    initialized_value = read_value

    def numpy(self) -> Any:
        """A copy of the value, for NumPy."""
        if not current.mode.eager:
            raise NotImplementedError("numpy() is only available when eager execution is enabled.")
        return self._as_tensor().numpy()

    def eval(self, session: Any = None) -> Any:
        """The value in the default session."""
        if self._handle is None:
            raise RuntimeError("This operation is not supported when eager execution is enabled.")
        if isinstance(session, dict):
            advice = "A variable or an assignment takes no feeds here. Write session.run(x, feeds)."
            raise failure(AttributeError, "'dict' object has no attribute 'graph'", advice)
        return self._fetched.eval(session=session)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._as_tensor().__array__(dtype)

    def __bool__(self) -> bool:
        return bool(self._as_tensor())

    def __int__(self) -> int:
        return int(self._as_tensor())

    def __float__(self) -> float:
        return float(self._as_tensor())

    def __format__(self, spec: str) -> str:
        if spec:
            words = f"unsupported format string passed to {type(self).__name__}.__format__"
            advice = f'Format its value: f"{{variable.numpy():{spec}}}".'
            raise failure(TypeError, words, advice)
        return str(self)

    def __iter__(self) -> Iterator[Tensor]:
        return iter(self._as_tensor())

    def __getitem__(self, index: Any) -> Tensor:
        part: Any = super().__getitem__(index)
        if not is_mask(index):
            part.assign = lambda value, name=None: self._assign_part(index, value, name)
        return part

    # Changing

    def assign(
        self, value: TensorLike, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        """Replace the value with another of the same shape and dtype."""
        value = self._converted(value)
        if not compatible(self.dims, value.dims):
            raise refusals.wrong_shape_assigned(self, value)
        return self._change(state.AssignVariableOp, value, name, read_value)

    def assign_add(
        self, delta: TensorLike, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        """Add to the value."""
        return self._change(state.AssignAddVariableOp, delta, name, read_value)

    def assign_sub(
        self, delta: TensorLike, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        """Subtract from the value: the step of gradient descent."""
        return self._change(state.AssignSubVariableOp, delta, name, read_value)

    def load(self, value: Any, session: Any = None) -> None:
        """Give the variable a new value in one session, without adding a node to the graph."""
        if self._handle is None:
            self.assign(value)
        else:
            self.initializer.run({self.initializer.inputs[1]: value}, session)

    def _change(self, op: Op, value: TensorLike, name: str | None, read_value: bool) -> Any:
        if type(value) is not EagerTensor or value.dtype is not self.dtype:
            value = self._converted(value)
        node = op(self, value, name=name)
        return _UnreadVariable(self, node) if read_value else node

    def _converted(self, value: TensorLike) -> Tensor:
        """A constant for an assignment joins the variable's graph, even from outside its block."""
        if self._handle is None or current.mode.eager:
            return ops.convert_to_tensor(value, self.dtype)
        with current.mode._home_of((self,)).as_default():  # type: ignore[attr-defined]
            return ops.convert_to_tensor(value, self.dtype)

    def _assign_part(self, index: Any, value: TensorLike, name: str | None) -> Any:
        *numbers, pattern = take_apart(index)
        value = ops.convert_to_tensor(value, self.dtype)
        node = state.ResourceStridedSliceAssign(self, *numbers, value, pattern=pattern, name=name)
        return _UnreadVariable(self, node)

    def scatter_nd_update(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Replace the elements at these coordinates.

        >>> tf.Variable([1, 2, 3]).scatter_nd_update([[0], [2]], [10, 30]).numpy().tolist()
        [10, 2, 30]
        """
        return self.assign(ops.tensor_scatter_nd_update(self, indices, updates), name=name)

    def scatter_nd_add(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Add to the elements at these coordinates."""
        return self.assign(ops.tensor_scatter_nd_add(self, indices, updates), name=name)

    def scatter_nd_sub(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Subtract from the elements at these coordinates."""
        return self.assign(ops.tensor_scatter_nd_sub(self, indices, updates), name=name)

    def scatter_update(
        self, sparse_delta: Any, use_locking: bool = False, name: Name = None
    ) -> Any:
        """Replace the rows that a tf.IndexedSlices lists.

        >>> rows = tf.IndexedSlices(tf.constant([9]), tf.constant([1]))
        >>> tf.Variable([1, 2, 3]).scatter_update(rows).numpy().tolist()
        [1, 9, 3]
        """
        return self.scatter_nd_update(*self._coordinates(sparse_delta), name)

    def scatter_add(self, sparse_delta: Any, use_locking: bool = False, name: Name = None) -> Any:
        """Add to the rows that a tf.IndexedSlices lists."""
        return self.scatter_nd_add(*self._coordinates(sparse_delta), name)

    def scatter_sub(self, sparse_delta: Any, use_locking: bool = False, name: Name = None) -> Any:
        """Subtract from the rows that a tf.IndexedSlices lists."""
        return self.scatter_nd_sub(*self._coordinates(sparse_delta), name)

    def _coordinates(self, rows: Any) -> tuple[Tensor, Tensor]:
        if not isinstance(rows, ops.IndexedSlices):
            words = f"Argument `sparse_delta` must be a `tf.IndexedSlices`. Received arg: {rows}"
            raise failure(TypeError, words, "Write tf.IndexedSlices(values, indices).")
        indices = ops.reshape(rows.indices, [-1])
        values = ops.convert_to_tensor(rows.values, self.dtype)
        shape = ops.shape_of(ops.gather(self, indices))
        fit = ops.broadcast_to if values.dims == () else ops.reshape
        return indices[:, None], fit(values, shape)

    def __setitem__(self, index: Any, value: Any) -> None:
        raise refusals.item_assignment(self)

    def __iadd__(self, other: TensorLike) -> Tensor:
        raise refusals.in_place("+", "assign_add(value)")

    def __isub__(self, other: TensorLike) -> Tensor:
        raise refusals.in_place("-", "assign_sub(value)")

    def __imul__(self, other: TensorLike) -> Tensor:
        raise refusals.in_place("*", "assign(variable * value)")

    def __itruediv__(self, other: TensorLike) -> Tensor:
        raise refusals.in_place("/", "assign(variable / value)")

    def _compares_elements(self) -> bool:
        return self._handle is None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy.copy(self)
        with state.TURN:
            twin._cell = copy.deepcopy(self._cell)
        return twin

    def __repr__(self) -> str:
        text = f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}"
        if self._handle is None and current.mode.eager:
            return f"{text}, numpy={EagerTensor(self._cell.read())._text()}>"
        return f"{text}>"


class ResourceVariable(Variable, home="tensorflow.python.ops.resource_variable_ops"):
    """The class of every variable that `tf.Variable(...)` makes."""


class _UnreadVariable(ResourceVariable, home="tensorflow.python.ops.resource_variable_ops"):
    """What an assignment returns: the same variable, to be read only after that assignment."""

    _called_by_engine = ("__init__",)

    def __init__(self, variable: Variable, assignment: Any) -> None:
        self.__dict__ = variable.__dict__.copy()
        self._assignment = assignment
        if self._handle is not None:
            self._fetched = self._as_tensor()
            if variable._fetched.op.runs_last:  # for the older kind, an assignment is a tensor
                vars(self)["eval"] = self._fetched.eval

    @property
    def name(self) -> str:
        return "UnreadVariable" if self._assignment is None else self._assignment.name

    @property
    def op(self) -> Any:
        return self._assignment

    def _as_tensor(self, name: str | None = None) -> Tensor:
        if self._handle is None:  # eagerly and in a tf.function, things happen in order anyway
            return super()._as_tensor()
        with self._assignment.graph.control_dependencies([self._assignment]):
            return super()._as_tensor()


def as_step_input(x: Any) -> Any:
    """The object that stands for a tensor or a variable among the inputs of a step."""
    return current.mode.handle(x) if isinstance(x, Variable) else current.mode.adopt(x)
