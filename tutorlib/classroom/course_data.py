"""A course's `data` folder. Solutions, students and the grader all open it as `data/NAME`."""

from contextlib import AbstractContextManager, chdir, nullcontext
from pathlib import Path

from tutorlib.exercises.course import Lesson


def data_files(course_folder: Path) -> dict[str, Path]:
    """Each file, under the name that a notebook opens it by. Hidden files stay behind."""
    names = (path.relative_to(course_folder) for path in sorted(course_folder.glob("data/**/*")))
    return {
        name.as_posix(): course_folder / name
        for name in names
        if (course_folder / name).is_file() and not any(part[0] == "." for part in name.parts)
    }


def beside_data(lesson: Lesson) -> AbstractContextManager:
    """Where to be while running the author's code."""
    course_folder = lesson.folder.parent
    return chdir(course_folder) if (course_folder / "data").is_dir() else nullcontext()
