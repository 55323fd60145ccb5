"""Recipes for the first values of weights."""

from tutorlib.keras.initializers import SPELLINGS as _SPELLINGS
from tutorlib.keras.initializers import Initializer, get
from tutorlib.tf._namespace import publish

globals().update(_SPELLINGS)
publish(globals())
