"""Limits on weights."""

from tutorlib.keras.constraints import Constraint, MaxNorm, NonNeg, UnitNorm, get
from tutorlib.keras.constraints import MaxNorm as max_norm
from tutorlib.keras.constraints import NonNeg as non_neg
from tutorlib.keras.constraints import UnitNorm as unit_norm
from tutorlib.tf._namespace import publish

publish(globals())
