"""Whether a cell's output is still the one that was stored, allowing for a different machine."""

import math
import re

CELL_FILE = re.compile(r"\S*ipykernel_\d+\W\d+\.py|<cell>")  # how a warning names its cell
ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}\b")
_PICTURE = r"data:image/[^\"]*"  # its layout depends on the machine; its alt text is compared
_STILL = r"tl-still-\d+"  # a digest of its text, last digits and all
_UNSTABLE = re.compile(f"{_PICTURE}|{_STILL}|{ADDRESS.pattern}|{CELL_FILE.pattern}")
_DECIMAL = re.compile(r"(\d+(?:\.\d+)?%|[-−]?\d+\.\d*(?:e[-+]?\d+)?|[-−]?\d+e[-+]\d+)")


def alike(one: str, other: str) -> bool:
    """Equal but for the last digits of decimal numbers, and the padding those digits cause."""
    ones, others = (_DECIMAL.split(_UNSTABLE.sub("", text)) for text in (one, other))
    return (
        len(ones) == len(others)
        and [text.split() for text in ones[::2]] == [text.split() for text in others[::2]]
        and all(map(_close, ones[1::2], others[1::2]))
    )


def _close(one: str, other: str) -> bool:
    if "%" in one + other:  # each processor rounds in its own way, and long training shows it
        return one[-1] == other[-1] and abs(float(one[:-1]) - float(other[:-1])) <= 2
    decimals = max(len(text.partition(".")[2]) for text in (one, other))
    last_digit = 1.01 * 10**-decimals if decimals >= 2 else 0  # rounding may go either way
    first, second = (float(text.replace("−", "-")) for text in (one, other))
    return math.isclose(first, second, rel_tol=1e-3, abs_tol=max(last_digit, 1e-5))
