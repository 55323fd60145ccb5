"""Move values to new places without changing them."""

from tutorlib.ops.arrange.joining import concat, split, stack, tile, unstack
from tutorlib.ops.arrange.order import reverse, roll, transpose
from tutorlib.ops.arrange.padding import pad

__all__ = ["concat", "pad", "reverse", "roll", "split", "stack", "tile", "transpose", "unstack"]
