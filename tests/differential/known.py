"""The differences in errors that are known and left. docs/differences.md lists those that matter."""

import re

# TensorFlow's words for things that it refuses by accident, and that tutorlib may do or word better.
ACCIDENTS = [
    r"Could not find device for node|No WhereOp available",  # no kernel was compiled for the dtype
    r"Incompatible type conversion requested",  # a Python list before a variable of another dtype
    r"'(list|float|int|bytes|bool)' object has no attribute",
]


def is_known(their_error):
    return their_error is not None and any(
        re.search(words, str(their_error)) for words in ACCIDENTS
    )
