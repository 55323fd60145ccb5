"""The errors that TensorFlow gives by accident, where tutorlib does the job or has better words."""

import re

ACCIDENTS = [
    r"Could not find device for node|No WhereOp available",  # no kernel was built for the dtype
    r"Incompatible type conversion requested",  # a Python list before a variable of another dtype
    r"'(list|float|int|bytes|bool)' object has no attribute",  # it forgot to convert a Python value
    r"Tensor conversion requested dtype (bool|string)",  # the class depends on the other inputs
    r"Expected numeric or variant tensor",  # so it does here
    r"attr 'Index' of float|paddings must be a matrix with 2 columns: \[0\]",  # [] is a float32
    r"parameter 'begin' has DataType float32|rank 2 but is rank 1 .* = (Mirror)?Pad",  # in a graph
    r"Cannot convert a symbolic tf.Tensor",  # after a mistake, it lets NumPy try the operator
    r"`dim` must be in the range",  # softmax gives the class for running even while building
    r"logits and labels must be broadcastable",  # it flattens both first, and we broadcast them
    r"zero-size array|(tuple|list) index out of range",  # it did not check the rank first
]


def is_known(error):
    return error is not None and any(re.search(words, str(error)) for words in ACCIDENTS)


def is_forgiven(error, program):
    """Is this something that TensorFlow refuses to build, and that tutorlib knowingly builds?"""
    if "contains negative values" in str(error):
        return True  # ours fails when it runs
    # In a function of three or more inputs, our lists and arrays take the dtype of a later tensor.
    has_list = any(operand.form in ("python", "numpy") for operand in program.operands.values())
    return has_list and bool(
        re.search("(Scatter|Pack|Concat|Solve).* (does not|don't all) match", str(error))
    )
