"""Test an exercise's trials by mutation: would a nearly-right answer get past them?

edits.py       near misses, each the solution with one thing changed
stretching.py  inputs beyond those that the exercise draws
survivors.py   the near misses that pass the trials, and yet are wrong on some such input
"""

from tutorlib.exercises.mutation.survivors import NearMiss, near_misses, survivors

__all__ = ["NearMiss", "near_misses", "survivors"]
