"""An array as a PNG file."""

import io

import numpy as np

_MODES = {1: "L", 3: "RGB", 4: "RGBA"}


def as_png(pixels: np.ndarray) -> bytes:
    """From uint8 values: (rows, columns), or (rows, columns, 1, 3 or 4 colours)."""
    import png  # it is pure Python, so a browser has it too

    rows, file = np.atleast_3d(pixels), io.BytesIO()
    png.from_array([row.tobytes() for row in rows], _MODES[rows.shape[2]]).write(file)
    return file.getvalue()
