"""Helpers for data, seeds and progress."""

from tutorlib.keras import utils
from tutorlib.keras.callbacks.progbar import Progbar
from tutorlib.keras.datasets import get_file
from tutorlib.keras.state import clear_session, set_random_seed
from tutorlib.keras.utils import PyDataset as Sequence
from tutorlib.tf._namespace import publish

publish(globals(), [utils], borrowed={"tutorlib.tf.keras._loading": "register_keras_serializable"})
