"""Where an instructor's course is built. Each language has a release of its own."""

from pathlib import Path

from tutorlib.classroom.intake.notebook import language_in_file
from tutorlib.exercises.course import Course, CourseError


def release_folder(course: Course, out: Path | None, solved: bool = False) -> Path:
    """`out`, or else a folder in the course's. It must not hold the course in another language."""
    is_translated = course.language != Course(course.folder).language
    usual = ("solved" if solved else "release") + f"-{course.language}" * is_translated
    folder = out or course.folder / usual
    for lesson in course.lessons:
        path = folder / f"{lesson}.ipynb"
        language = language_in_file(path.read_bytes()) if path.is_file() else ""
        if language not in ("", course.language):
            raise CourseError(
                f"{path} is in the language {language}, and would be replaced by one in "
                f"{course.language}. Give each language its own folder with --out, or delete this."
            )
    return folder
