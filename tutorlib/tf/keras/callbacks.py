"""Code that runs between batches and epochs."""

from tutorlib.keras.callbacks import monitors, simple
from tutorlib.keras.callbacks.base import Callback, History
from tutorlib.tf._namespace import publish

publish(globals(), [monitors, simple])
