"""A course is a folder with one folder for each lesson: NN_name/lesson.md and exercises.py."""

import dataclasses
import linecache
import re
import tomllib
import traceback
from contextvars import ContextVar
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import Any

from tutorlib.exercises.declare import Exercise
from tutorlib.exercises.library import on_tensorflow
from tutorlib.exercises.script import ExerciseSlot, Guess, Needs, Script, ScriptError, read_script

SECTION = re.compile(r"^## +(.+)", re.MULTILINE)
_declaring_for_real = ContextVar("declaring for real TensorFlow", default=False)
PRACTICE_SUFFIX = ".practice.json"  # of the file beside each notebook of an instructor's release


class CourseError(Exception):
    """Something is wrong with a course, a lesson or a bundle; the message says what and where."""


def shipped_lessons() -> Path:
    """The folder of notebooks built from our own course."""
    return Path(str(resources.files("tutorlib.lessons")))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text: save it as UTF-8") from None


class Lesson:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self._exercises: dict[bool, dict[str, Exercise]] = {}

    @cached_property
    def text(self) -> str:
        return _read(self.folder / "lesson.md")

    @cached_property
    def script(self) -> Script:
        try:
            return read_script(self.text)
        except ScriptError as error:
            raise CourseError(f"{self.folder / 'lesson.md'}: {error}") from None

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def title(self) -> str:
        prose = "".join(piece for piece in self.script.pieces if isinstance(piece, str))
        if heading := re.search(r"^# +(.+)", prose, re.MULTILINE):
            return heading[1].strip()
        raise CourseError(f"{self.folder / 'lesson.md'} should begin with a title: # Like this")

    @property
    def minutes(self) -> int | None:
        return self.script.minutes

    @property
    def needs(self) -> list[str]:
        """The numbers of the lessons that this one builds on directly."""
        return self.script.needs

    def needs_of(self, exercise: str) -> list[str]:
        """The numbers of the further lessons that an exercise's section builds on."""
        needed: list[str] = []
        for piece in self.script.pieces:
            if isinstance(piece, Needs):
                needed = piece.lessons
            elif isinstance(piece, str) and SECTION.search(piece):
                needed = []
            elif isinstance(piece, ExerciseSlot) and piece.name == exercise:
                return needed
        raise CourseError(f"{self.name} has no exercise {exercise!r}")

    @property
    def guesses(self) -> dict[str, Guess]:
        return {piece.name: piece for piece in self.script.pieces if isinstance(piece, Guess)}

    @property
    def exercise_names(self) -> list[str]:
        return [piece.name for piece in self.script.pieces if isinstance(piece, ExerciseSlot)]

    def exercises(self, real: bool = False) -> dict[str, Exercise]:
        """The exercises in the lesson's order, written for our `tf` or for the real one."""
        if real not in self._exercises:
            self._exercises[real] = self._in_order(self._declared(real))
        return self._exercises[real]

    def _declared(self, real: bool) -> dict[str, Exercise]:
        path = self.folder / "exercises.py"
        if not path.exists():
            return {}
        code = on_tensorflow(_read(path)) if real else _read(path)
        linecache.checkcache(str(path))
        namespace: dict[str, Any] = {"__name__": f"exercises_{self.name}", "__file__": str(path)}
        token = _declaring_for_real.set(real)
        try:
            exec(compile(code, str(path), "exec"), namespace)
            declared = {key: item for key, item in namespace.items() if isinstance(item, Exercise)}
            for key, exercise in declared.items():
                if key != exercise.question()["name"]:
                    raise NameError(f"{key} should be called {exercise.name}")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
            raise CourseError(
                f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
            ) from error
        finally:
            _declaring_for_real.reset(token)
        return declared

    def _in_order(self, declared: dict[str, Exercise]) -> dict[str, Exercise]:
        names = self.exercise_names
        for name in [*names, *declared]:
            if name not in declared:
                raise CourseError(f"{self.folder}: exercises.py does not declare {name}")
            if names.count(name) != 1:
                line = "{{exercise " + name + "}}"
                raise CourseError(f"{self.folder}: lesson.md needs the line {line} exactly once")
        return {name: declared[name] for name in names}


class Course:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).resolve()
        texts = sorted(self.folder.glob("*/lesson.md"))
        self.lessons = {text.parent.name: Lesson(text.parent) for text in texts}
        if not self.lessons:
            raise CourseError(f"{folder} is not a course: it has no NN_name/lesson.md")
        settings = self.folder / "course.toml"
        try:
            self._settings = tomllib.loads(_read(settings)) if settings.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise CourseError(f"{settings}: {error}") from None
        self.title: str = self._settings.get("title", self.folder.name)

    @staticmethod
    @cache
    def builtin() -> "Course":
        return Course(str(resources.files("tutorlib.course")))

    @property
    def is_builtin(self) -> bool:
        return self.folder == Course.builtin().folder

    def lesson(self, name: str) -> Lesson:
        """The lesson with this name, or with this number."""
        for lesson in self.lessons.values():
            if name in (lesson.name, lesson.number):
                return lesson
        raise CourseError(f"there is no lesson {name!r}; there are {', '.join(self.lessons)}")

    def parts(self) -> dict[str, list[Lesson]]:
        """The lessons under each part's title. course.toml gives each part's first number."""
        starts = sorted(self._settings.get("parts", {}).items())
        parts: dict[str, list[Lesson]] = {}
        for lesson in self.lessons.values():
            titles = [title for first, title in starts if first <= lesson.number]
            parts.setdefault(titles[-1] if titles else self.title, []).append(lesson)
        return parts

    @property
    def routes(self) -> dict[str, list[Lesson]]:
        """Ways through the course: "full", and those that course.toml lists by lesson number."""
        listed = self._settings.get("routes", {})
        routes = {name: [self.lesson(each) for each in route] for name, route in listed.items()}
        return {"full": list(self.lessons.values())} | routes

    @property
    def reference_pages(self) -> list[Path]:
        return sorted(self.folder.glob("reference/*.md"))

    def recognise(self, code: str) -> Lesson | None:
        """Which lesson a notebook holds: the one it opens, or else the one whose names it uses."""
        if opened := lessons_opened(code):
            return next((self.lessons[name] for name in opened if name in self.lessons), None)
        used = re.findall(r"""^(?:def +|class +|check\(["']|(?=\w+ *=))(\w+)""", code, re.MULTILINE)
        shared = {
            lesson: len(set(lesson.exercise_names) & set(used)) for lesson in self.lessons.values()
        }
        best = max(shared, key=lambda lesson: shared[lesson])
        is_clear = list(shared.values()).count(shared[best]) == 1
        return best if is_clear and shared[best] >= min(2, len(best.exercise_names) or 2) else None


def lessons_opened(code: str) -> list[str]:
    """The lessons, of any course, that a notebook's code opens by name."""
    calls = re.findall(r"""#.*|\bopen_lesson\(\s*["']([^"'\n]+)["']""", code)
    return [name for name in calls if name and not name.isdecimal()]


def borrow(lesson: str, name: str, **changes: Any) -> Exercise:
    """One of the built-in exercises, for another course: `borrow("01_rank", name, points=3)`."""
    exercises = Course.builtin().lesson(lesson).exercises(_declaring_for_real.get())
    if name not in exercises:
        raise CourseError(f"{lesson} has no exercise {name!r}; it has {', '.join(exercises)}")
    original = exercises[name]
    return dataclasses.replace(original, mistakes=list(original.mistakes), **changes)
