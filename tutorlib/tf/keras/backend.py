"""Keras's settings and its session."""

from tutorlib.keras.backend import epsilon, floatx, get_value, set_value
from tutorlib.keras.state import clear_session
from tutorlib.tf._namespace import publish

publish(globals())
