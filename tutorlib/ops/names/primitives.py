"""The common ops under one name, for the code that is composed of them, as Keras is."""

from tutorlib.ops.elementwise.arithmetic import log
from tutorlib.ops.elementwise.elementary import divide_no_nan
from tutorlib.ops.elementwise.rounding import ceil
from tutorlib.ops.identity import cast
from tutorlib.ops.names.nn import *
from tutorlib.ops.names.top import *
from tutorlib.ops.shape import shape_of, size_along
