"""Every example that Shift-Tab shows must run, and print what it says."""

import doctest
import importlib
import inspect
import pkgutil
from types import ModuleType

import numpy as np
import pytest

import tutorlib
from tutorlib import tf
from tutorlib.ops.elementwise import wrappers

PARTS = ("core", "ops", "engine", "data", "summary", "keras", "tf")


def modules():
    for part in PARTS:
        package = importlib.import_module(f"{tutorlib.__name__}.{part}")
        yield from (
            found.name for found in pkgutil.walk_packages(package.__path__, f"tutorlib.{part}.")
        )


@pytest.mark.parametrize("name", list(modules()))
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = importlib.import_module(name)
    assert not doctest.testmod(module, globs={"tf": tf, "np": np}).failed


def test_the_examples_of_functions_that_share_a_definition():
    """Doctest looks for a function only in the module that defines it."""
    members = (x for module in (tf, tf.math, tf.bitwise) for x in vars(module).values())
    shared = {x.__name__: x.__doc__ for x in members if inspect.getmodule(x) is wrappers}
    holder = ModuleType("holder")
    holder.__test__ = shared
    assert doctest.testmod(holder, globs={"tf": tf}) == (0, len(shared))
    assert {"tan", "rsqrt", "left_shift", "truncatemod"} < set(shared)


def test_known_values_of_those_whose_help_is_made_by_code():
    """Their own examples take the result from the kernel, or show only a shape."""
    failed, attempted = doctest.testfile("known_values.txt", globs={"tf": tf}, encoding="utf-8")
    assert (failed, attempted) == (0, 37)
