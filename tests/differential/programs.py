"""Draw small random programs: one expression, and the operands that it names.

A template's fields are filled by the `Fields` methods of the same name. Most draws make a valid
program; some are wrong on purpose, so that errors are compared too.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from hypothesis import strategies as st

FLOATS = ["float32", "float64"]
REALS = [*FLOATS, "int32", "int64", "uint8"]
EVERY = [*REALS, "float16", "bool", "string"]
COMMON = [*FLOATS, "int32", "int64", "bool"]
FORMS = ["tensor", "tensor", "tensor", "variable", "numpy", "python"]
WORDS = [b"", b"tea", b"Fig 2", b" a,b ", "张量".encode(), b"12", b"-1.5"]


@dataclass
class Template:
    text: str
    dtypes: list[str]
    ranks: range = range(5)
    empty: bool = True  # may an axis have size 0?


@dataclass
class Operand:
    array: np.ndarray
    form: str
    unknown: list[bool]  # the sizes that a graph is not told


@dataclass
class Program:
    source: str
    operands: dict[str, Operand] = field(default_factory=dict)

    def __repr__(self):
        lines = [
            f"{name}: {x.form} {x.array.dtype} {x.array.shape} {x.unknown} = {x.array.tolist()}"
            for name, x in self.operands.items()
        ]
        return "\n".join([self.source, *lines])


class Fields:
    def __init__(self, draw, template):
        self.draw, self.operands, self.mistaken = draw, {}, False
        self.forms = FORMS
        self.rng = np.random.default_rng(self.between(0, 2**16))
        self.kind = self.one_of(template.dtypes)
        if self.rarely():
            self.kind, self.forms = self.one_of(COMMON), ["tensor"]
        rank = self.one_of(range(5) if self.rarely() else template.ranks)
        sizes = [2, 3, 1, 4, 2, 3, 1, 0] if template.empty else [2, 3, 1, 4]
        self.dims = [self.one_of(sizes) for _ in range(rank)]

    def __getitem__(self, name):
        return getattr(self, name)()

    def between(self, low, high):
        return self.draw(st.integers(low, high))

    def one_of(self, choices):
        return choices[self.between(0, len(choices) - 1)]

    def rarely(self):
        """Should a mistake be made here? At most one is, or the engines could each name another."""
        now = not self.mistaken and self.between(0, 11) == 7
        self.mistaken |= now
        return now

    def spoilt(self, sizes):
        """The sizes, or once in a while others that are a little off."""
        if not self.rarely():
            return list(sizes)
        return self.one_of([[*sizes, 2], sizes[1:], [size + 1 for size in sizes]])

    def values(self, dims, kind):
        if kind == "string":
            return np.array(self.rng.choice(np.array(WORDS, object), dims), object)
        numbers = self.rng.integers(0 if kind in ("uint8", "bool") else -6, 7, dims)
        scale = {"bool": 1 / 4, "uint8": 20}.get(kind, 1 / 2 if "float" in kind else 1)
        return np.array(numbers * scale // 1 if kind == "bool" else numbers * scale).astype(kind)

    def named(self, array, forms=FORMS):
        name = "xyzuvw"[len(self.operands)]
        unknown = [self.between(0, 3) == 3 for _ in array.shape]
        form = self.one_of([form for form in forms if form in self.forms])
        if form == "python" and (self.mistaken or not array.size):
            form = "tensor"  # as a list it would lose its dtype or its shape: a second mistake
        self.operands[name] = Operand(np.asarray(array), form, unknown)
        return name

    def operand(self, dims):
        if self.kind != "string" and self.rarely():
            kind = self.one_of(COMMON if self.kind in COMMON else FLOATS)
            return self.named(self.values(dims, kind), ["tensor"])
        return self.named(self.values(self.spoilt(dims), self.kind))

    def stretchable(self):
        return [
            self.one_of([size, size, 1]) for size in self.dims[self.between(0, len(self.dims)) :]
        ]

    def positions(self, dims, limit):
        low, high = (-1, limit + 1) if self.rarely() else (0, max(limit, 1))
        return np.array(self.rng.integers(low, high, dims), self.one_of(["int32", "int64"]))

    # Operands

    def x(self):
        return self.named(self.values(self.dims, self.kind))

    def t(self):
        """As x, but surely TensorFlow's, as one side of an operator must be."""
        return self.named(self.values(self.dims, self.kind), ["tensor", "tensor", "variable"])

    def odd(self):
        """As x, with some inf and nan in it."""
        array = self.values(self.dims, self.kind)
        if "float" in self.kind:
            strange = self.rng.choice([np.inf, -np.inf, np.nan], self.dims)
            array = np.where(self.rng.random(self.dims) < 0.3, strange, array).astype(self.kind)
        return self.named(array)

    def y(self):
        return self.operand(self.stretchable())

    def same(self):
        return self.operand(self.dims)

    def row(self):
        return self.operand(self.dims[-1:])

    def matrix(self):
        """What x can be multiplied by."""
        return self.operand([*self.stretchable()[:-2], *self.dims[-1:], self.between(1, 3)])

    def square(self):
        """Matrices with well separated, positive eigenvalues."""
        size = self.dims[-1] if self.dims else 1
        self.dims = [*self.dims[:-2], size, size] if len(self.dims) > 1 else self.dims
        array = self.values(self.dims, self.kind)
        if "float" in self.kind and len(self.dims) > 1:
            array = (array / 8 + np.diag(np.arange(1, size + 1) * 3)).astype(self.kind)
        return self.named(array)

    def columns(self):
        return self.operand([*self.dims[:-1], 2])

    def mask(self):
        return self.named(self.values(self.spoilt(self.stretchable()), "bool"))

    def row_mask(self):
        dims = self.spoilt(self.dims[: self.between(1, 2)])
        return self.named(self.values(dims, "bool"), ["tensor", "numpy"])

    def indices(self):
        dims = [self.between(1, 3) for _ in range(self.between(0, 2))]
        return self.named(self.positions(dims, min(self.dims, default=1)))

    def batch_indices(self):
        return self.named(self.positions([*self.dims[:1], 2], min(self.dims, default=1)))

    def labels(self):
        dims = self.spoilt(self.dims[:-1])
        return self.named(self.positions(dims, self.dims[-1] if self.dims else 1))

    def ids(self):
        return self.named(self.positions(self.spoilt(self.dims[:1]), 3))

    def sorted_ids(self):
        return self.named(np.sort(self.positions(self.dims[:1] or [1], 3)))

    def coordinates(self):
        self.depth = self.between(1, max(len(self.dims), 1))
        return self.named(self.positions([2, self.depth], min(self.dims, default=1)))

    def updates(self):
        return self.operand([2, *self.dims[self.depth :]])

    def filters(self):
        return self.operand([self.between(1, 2), self.between(1, 2), *self.dims[-1:], 2])

    # Settings

    def flag(self):
        return self.one_of([False, True])

    def count(self):
        return self.one_of([0, -1]) if self.rarely() else self.between(1, 3)

    def number(self):
        return self.one_of([2, 1, 0, -3, 0.5, 2.0, -1.5, 7])

    def dtype(self):
        return f"tf.{self.one_of([*COMMON, 'float16'])}"

    def axis(self):
        rank = len(self.dims)
        if self.rarely() or not rank:
            return self.one_of([rank, -rank - 1, rank + 1])
        return self.between(-rank, rank - 1)

    def axes(self):
        return [self.axis() for _ in range(self.between(0, 2))]

    def any_axes(self):
        return self.one_of([lambda: None, self.axis, self.axes])()

    def order(self):
        return self.spoilt(self.draw(st.permutations(range(len(self.dims)))))

    def shape(self):
        return self.spoilt(self.dims)

    def larger(self):
        return self.spoilt([2, *(3 if size == 1 else size for size in self.dims)])

    def new_shape(self):
        cut = self.between(0, len(self.dims))
        sizes = [math.prod(self.dims[cut:]), self.one_of([math.prod(self.dims[:cut]), -1])]
        return self.spoilt(sizes)

    def counts(self):
        return self.spoilt([self.between(0, 2) for _ in self.dims])

    def sizes(self):
        return self.spoilt([self.between(-1, 1) for _ in self.dims])

    def paddings(self):
        return [[count, self.between(0, 1)] for count in self.counts()]

    def padding(self):
        return repr(self.one_of(["SAME", "VALID"]))

    def index(self):
        def end():
            return self.one_of(["", "", *range(-4, 5)])

        items = [
            lambda: str(self.between(-2, 2)),
            lambda: f"{end()}:{end()}",
            lambda: f"{end()}:{end()}:{self.one_of([-1, 2, -2, 3, 1, 0])}",
            lambda: self.one_of([":", "...", "None", "tf.constant(1)", ":tf.constant(2)"]),
        ]
        count = self.between(1, max(len(self.dims), 1) + self.rarely())
        return ", ".join(self.one_of(items)() for _ in range(count))


@st.composite
def programs(draw, template):
    fields = Fields(draw, template)
    return Program(template.text.format_map(fields), fields.operands)
