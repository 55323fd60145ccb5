"""A list of arrays as the value of one tensor, and the ops on it. TensorArray is built on these.

The gradient of a list is another list, with gaps where nothing flowed.
"""

import threading
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_zeros
from tutorlib.core.op import Op, Rule
from tutorlib.core.shapes import bracketed, fully_known
from tutorlib.core.values import Array, Spec
from tutorlib.engine.tracing.bundles import Box, boxed

LIST_OPS: list[Op] = []

_unwanted: list[Any] = []
_freeing = threading.Lock()


class TensorList(Box):
    """Arrays by position. Like a tensor it never changes, yet a changed version is quick to make.

    All versions share one dictionary. The one last used holds it, and each other keeps only how
    it differs from a neighbour.
    """

    __slots__ = ("_items", "_undo", "length")

    def __init__(self, items: dict[int, Array], length: int) -> None:
        self._items: Any = items
        self._undo: Any = None
        self.length = length

    def __del__(self) -> None:
        """Free a chain of versions in a loop. Python would recurse, deeper than a browser can."""
        _unwanted.append(self._undo)
        self._undo = None
        if _freeing.acquire(blocking=False):
            try:
                while _unwanted:
                    _unwanted.pop()
            finally:
                _freeing.release()

    @property
    def items(self) -> dict[int, Array]:
        older = []
        version = self
        while version._items is None:
            older.append(version)
            version = version._undo[-1]
        for version in reversed(older):
            index, item, holder = version._undo
            holder._hand_over(version, index, item)
        return self._items

    def _hand_over(self, heir: "TensorList", index: int, item: Array | None) -> None:
        items = heir._items = self._items
        heir._undo = None
        self._items, self._undo = None, (index, items.pop(index, None), heir)
        if item is not None:
            items[index] = item

    def with_item(self, index: int, item: Array | None) -> "TensorList":
        changed = TensorList(self.items, max(self.length, index + 1))
        self._hand_over(changed, index, item)
        return changed

    def __add__(self, other: "TensorList") -> "TensorList":
        fewer, total = sorted((self, other), key=lambda part: len(part.items))
        for index, item in list(fewer.items.items()):
            there = total.items.get(index)
            total = total.with_item(index, item if there is None else there + item)
        return total

    def filled(self, index: int, element: Spec) -> Array:
        """The item at a position, or zeros if none was written there."""
        items = self.items
        if index in items:
            return items[index]
        dims = element.dims
        if items and not fully_known(dims):
            dims = next(iter(items.values())).shape
        if not fully_known(dims):
            raise Mistake(
                f"Trying to read an uninitialized tensor but element_shape is not fully defined: "
                f"{bracketed(dims)}",
                "Nothing was written here. Keep what write returns: array = array.write(i, x).",
            )
        return new_zeros(dims, element.dtype.numpy)


def _list_op(type: str, kernel: Rule, takes: str, infer: Rule = boxed) -> Op:
    # `stateful` stops the compiler from working a list out in advance, as it does small arrays.
    LIST_OPS.append(Op(type, kernel, infer=infer, takes=takes, stateful=True, checks_shapes=True))
    return LIST_OPS[-1]


def _set_item(values: TensorList, index: int, item: Array, *, grows: bool) -> TensorList:
    if index < 0 or (index >= values.length and not grows):
        raise Mistake(
            f"Trying to modify element {index} in a list with {values.length} elements.",
            "Give the TensorArray a larger size, or dynamic_size=True.",
        )
    return values.with_item(index, item)


def _get_item(values: TensorList, index: int, *, element: Spec) -> Array:
    if not 0 <= index < values.length:
        raise Mistake(f"Trying to access element {index} in a list with {values.length} elements.")
    return values.filled(index, element)


def _get_or_zeros(values: TensorList, index: int, like: Any) -> Any:
    if index in values.items:
        return values.items[index]
    return TensorList({}, 0) if isinstance(like, Box) else np.zeros_like(like)


def _stack(values: TensorList, *, element: Spec, length: int | None) -> Array:
    if not values.length:
        return np.zeros((0, *(size or 0 for size in element.dims or ())), element.dtype.numpy)
    rows = [values.filled(index, element) for index in range(values.length)]
    for row in rows:
        if row.shape != rows[0].shape:
            raise Mistake(
                "Tried to stack elements of different shapes: "
                f"{bracketed(rows[0].shape)} and {bracketed(row.shape)}",
                "To join them end to end instead, use concat().",
            )
    return np.stack(rows) if element.dtype is dtypes.string else np.array(rows)


def _infer_stack(values: Spec, *, element: Spec, length: int | None) -> Spec:
    return Spec(None if element.dims is None else (length, *element.dims), element.dtype)


def _stack_like(values: TensorList, like: Array) -> Array:
    result = np.zeros_like(like)
    for index, row in values.items.items():
        if index < len(result):
            result[index] = row
    return result


def _from_rows(x: Array) -> TensorList:
    return TensorList({index: x[index, ...] for index in range(len(x))}, len(x))


def _concat(values: TensorList, *, element: Spec) -> Array:
    return np.concatenate([values.filled(index, element) for index in range(values.length)])


def _split_like(x: Array, like: TensorList) -> TensorList:
    usual = len(next(iter(like.items.values()), ()))
    ends = np.cumsum([len(like.items[i]) if i in like.items else usual for i in range(like.length)])
    return TensorList(dict(enumerate(np.split(x, ends[:-1]))), like.length)


def _infer_concat(values: Spec, *, element: Spec) -> Spec:
    return Spec(element.dims and (None, *element.dims[1:]), element.dtype)


def _only(index: Any, item: Any) -> Any:
    return TensorListSetItem(EmptyTensorList(), index, item, grows=True)


def _like_last(*inputs: Spec) -> Spec:
    return Spec(inputs[-1].dims, inputs[-1].dtype)


EmptyTensorList = _list_op("EmptyTensorList", lambda: TensorList({}, 0), "")
TensorListReserve = _list_op("TensorListReserve", lambda size: TensorList({}, size), "size:ints")
TensorListLength = _list_op(
    "TensorListLength", lambda values: np.int32(values.length), "list:any",
    infer=lambda values: Spec((), dtypes.int32),
)  # fmt: skip

TensorListSetItem: Op = _list_op(
    "TensorListSetItem", _set_item, "list:any index:ints item:any"
).gradient(
    lambda upstream, out, values, index, item, grows: TensorListClear(upstream, index),
    None,
    lambda upstream, out, values, index, item, grows: TensorListGetOrZeros(upstream, index, item),
)
TensorListClear: Op = _list_op(
    "TensorListClear", lambda values, index: values.with_item(index, None), "list:any index:ints"
).gradient(lambda upstream, out, values, index: TensorListClear(upstream, index))

TensorListGetItem = _list_op(
    "TensorListGetItem", _get_item, "list:any index:ints",
    infer=lambda values, index, element: Spec(element.dims, element.dtype),
).gradient(lambda upstream, out, values, index, element: _only(index, upstream))  # fmt: skip
TensorListGetOrZeros: Op = _list_op(
    "TensorListGetOrZeros", _get_or_zeros, "list:any index:ints like:any", infer=_like_last
).gradient(lambda upstream, out, values, index, like: _only(index, upstream))

TensorListStack = _list_op("TensorListStack", _stack, "list:any", infer=_infer_stack).gradient(
    lambda upstream, out, values, element, length: TensorListFromTensor(upstream)
)
TensorListFromTensor: Op = _list_op("TensorListFromTensor", _from_rows, "tensor:any").gradient(
    lambda upstream, out, x: TensorListStackLike(upstream, x)
)
TensorListStackLike: Op = _list_op(
    "TensorListStackLike", _stack_like, "list:any like:any", infer=_like_last
).gradient(lambda upstream, out, values, like: TensorListFromTensor(upstream))

TensorListConcat = _list_op("TensorListConcat", _concat, "list:any", infer=_infer_concat).gradient(
    lambda upstream, out, values, element: TensorListSplitLike(upstream, values)
)
TensorListSplitLike: Op = _list_op("TensorListSplit", _split_like, "tensor:any like:any").gradient(
    lambda upstream, out, x, like: TensorListConcat(upstream, element=Spec(None, x.dtype))
)
