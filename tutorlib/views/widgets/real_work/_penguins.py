"""The penguins whose rows have no gaps."""

from functools import cache

import numpy as np

from tutorlib import datasets


@cache
def measured() -> np.ndarray:
    """A record for each bird, whose fields are the file's columns."""
    birds = np.genfromtxt(
        datasets.path("penguins"),
        dtype=None,
        delimiter=",",
        names=True,
        missing_values="NA",
        encoding="utf-8",
    )
    return birds[np.isin(birds["sex"], ["female", "male"])]
