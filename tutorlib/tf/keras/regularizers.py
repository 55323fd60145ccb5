"""Penalties on large weights."""

from tutorlib.keras.regularizers import L1, L1L2, L2, Regularizer, get
from tutorlib.tf._namespace import publish

l1, l2, l1_l2 = L1, L2, L1L2

publish(globals())
