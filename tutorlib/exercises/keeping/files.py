"""Names and places for a learner's files."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tutorlib.core.files import replacing

OURS = ".tutorlib"  # the hidden folder, beside the lessons, for tutorlib's own records

# Bytes that are not UTF-8, and what a reader of the zip would take for a folder or a drive.
NOT_IN_ZIPS = re.compile(r"[\udc80-\udcff\\]|(?<=^[A-Za-z]):$")
NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)).', re.IGNORECASE
)
_LONGEST_STEM = 220  # bytes: with a label and a suffix, it stays within every system's 255


def escaped(name: str, forbidden: re.Pattern[str]) -> str:
    """The name with each forbidden character spelt as in a web address: %3A for a colon."""
    return forbidden.sub(lambda found: "%" + os.fsencode(found[0]).hex("%").upper(), name)


def names_like(path: Path, label: str = "") -> Iterator[Path]:
    """`path`, if its name is not too long, and then endless numbered names beside it."""
    if len(os.fsencode(path.name)) <= 255:
        yield path
    stem = os.fsencode(path.stem)[:_LONGEST_STEM].decode(errors="ignore")
    yield from (path.with_name(f"{stem} ({label}{n}){path.suffix[:16]}") for n in count(1))


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
