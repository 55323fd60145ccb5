"""Layers joined into models."""

from tutorlib.keras.models.model import Model
from tutorlib.keras.models.saving import save_model
from tutorlib.keras.models.sequential import Sequential
from tutorlib.tf._namespace import publish
from tutorlib.tf.keras._loading import clone_model, load_model, model_from_json

publish(globals())
