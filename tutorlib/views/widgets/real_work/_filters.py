"""Filters of 3 × 3 weights, and what they make of a picture."""

from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase

FILTERS = {
    phrase("left edges"): [[-1, 0, 1], [-1, 0, 1], [-1, 0, 1]],
    phrase("top edges"): [[-1, -1, -1], [0, 0, 0], [1, 1, 1]],
    phrase("sloping lines"): [[-1, -1, 2], [-1, 2, -1], [2, -1, -1]],
}


def convolved(picture: Any, weights: Any, padding: str = "VALID") -> np.ndarray:
    """One filter's feature map of one picture, with no batch or channel axes."""
    pictures = np.asarray(picture, np.float32)[np.newaxis, :, :, np.newaxis]
    filters = np.asarray(weights, np.float32)[:, :, np.newaxis, np.newaxis]
    return tf.nn.conv2d(pictures, filters, 1, padding).numpy()[0, :, :, 0]
