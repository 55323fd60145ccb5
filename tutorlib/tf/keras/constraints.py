"""Limits on weights."""

from tutorlib.keras.constraints import Constraint, MaxNorm, NonNeg, UnitNorm, get
from tutorlib.tf._namespace import publish

max_norm, non_neg, unit_norm = MaxNorm, NonNeg, UnitNorm
publish(globals())
