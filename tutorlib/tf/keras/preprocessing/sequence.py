"""Sequences of different lengths."""

from tutorlib.keras.utils import pad_sequences
from tutorlib.tf._namespace import publish

publish(globals())
