"""Helpers for data, seeds and progress."""

from tutorlib.keras.callbacks.progbar import Progbar
from tutorlib.keras.datasets import get_file
from tutorlib.keras.state import clear_session, set_random_seed
from tutorlib.keras.utils import (
    PyDataset,
    normalize,
    pack_x_y_sample_weight,
    pad_sequences,
    to_categorical,
    unpack_x_y_sample_weight,
)
from tutorlib.keras.utils import PyDataset as Sequence
from tutorlib.tf._namespace import publish

publish(globals(), borrowed={"tutorlib.tf.keras._loading": "register_keras_serializable"})
