"""The boxes on an envelope: 12 × 12 pixels, with room for a digit to be off centre."""

import numpy as np

from tutorlib.language import phrase
from tutorlib.views.shell import Slider

MARGIN, DIGIT = 2, 8
SIDE = DIGIT + 2 * MARGIN


def in_boxes(images: np.ndarray, down: int = 0, right: int = 0) -> np.ndarray:
    """Put a blank margin round each picture of a batch, and move it from the middle."""
    margins = [(MARGIN + move, MARGIN - move) for move in (down, right)]
    return np.pad(images, [(0, 0), *margins])


def movers() -> dict[str, Slider]:
    return {
        "right": Slider(phrase("Move right"), 0, -MARGIN, MARGIN),
        "down": Slider(phrase("Move down"), 0, -MARGIN, MARGIN),
    }
