"""Move values to new places without changing them."""

from tutorlib.ops.arrange.joining import concat, split, stack, unstack
from tutorlib.ops.arrange.order import reverse, roll, transpose
from tutorlib.ops.arrange.padding import pad
from tutorlib.ops.arrange.tiling import tile

__all__ = ["concat", "pad", "reverse", "roll", "split", "stack", "tile", "transpose", "unstack"]
