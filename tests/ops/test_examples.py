"""Learners press Shift-Tab, so each public function shows an example.

tests/conformance/test_examples.py runs them.
"""

import inspect

import pytest

from tutorlib import tf

NAMESPACES = "bitwise debugging dtypes linalg math nest nn random sparse strings"


@pytest.mark.parametrize("module", [tf, *(getattr(tf, name) for name in NAMESPACES.split())])
def test_every_function_has_an_example(module):
    functions = inspect.getmembers(module, inspect.isfunction)
    bare = [name for name, f in functions if name[0] != "_" and ">>>" not in (f.__doc__ or "")]
    assert not bare
