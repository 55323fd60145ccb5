"""A learner's own folder of lessons."""

import os
from pathlib import Path

from tutorlib.exercises.bundle import write_whole
from tutorlib.exercises.course import shipped_lessons
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE

DEFAULT_FOLDER = Path("tutorlib-lessons")


def first_lesson() -> str:
    return min(path.name for path in shipped_lessons().glob("*.ipynb"))


def find_folder(given: Path | None) -> Path:
    """The folder a learner means: the one named, this one if their work is here, or the default."""
    if given is not None:
        return given
    is_here = Path(PROGRESS_FILE).exists() or Path(first_lesson()).exists()
    return DEFAULT_FOLDER if not is_here and DEFAULT_FOLDER.is_dir() else Path()


def copy_missing(folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing is overwritten."""
    source = shipped_lessons()
    copied = []
    for path in sorted([*source.glob("*.ipynb"), *source.glob("reference/*.ipynb")]):
        target = folder / path.relative_to(source)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, path.read_bytes())
            copied.append(target)
    return copied
