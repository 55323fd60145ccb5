"""Every example that Shift-Tab shows must run, and print what it says."""

import doctest
import importlib
import pkgutil

import numpy as np
import pytest

import tutorlib
from tutorlib import tf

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
