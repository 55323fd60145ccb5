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
from tutorlib.exercises.translated import translated_exercises, translated_script
from tutorlib.language import ENGLISH, speaking, spoken
from tutorlib.language.markdown import translated_markdown
from tutorlib.language.messages import Message, Say

SECTION = re.compile(r"^## +(.+)", re.MULTILINE)
_declaring_for_real = ContextVar("declaring for real TensorFlow", default=False)
PRACTICE_SUFFIX = ".practice.json"  # of the file beside each notebook of an instructor's release


class CourseError(Exception):
    """Something is wrong with a course, a lesson or a bundle; the message says what and where."""


def shipped_lessons(language: str = ENGLISH) -> Path:
    """The folder of notebooks built from our own course."""
    english = Path(str(resources.files("tutorlib.lessons")))
    return english if language == ENGLISH else english / language


def catalogue_file(course: Path, language: str, name: str) -> Path:
    return course / "locale" / language / f"{name}.po"


def _translator(path: Path) -> Say | None:
    """None if the text is to be read as its author wrote it."""
    if not path.exists():
        return None
    from tutorlib.language.catalogue import Catalogue

    catalogue = Catalogue(path)
    return lambda message: catalogue.translate(message.text)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text: save it as UTF-8") from None


class Lesson:
    def __init__(self, folder: Path, language: str = ENGLISH) -> None:
        self.folder = folder
        self.language = language
        self.name = folder.name
        self._exercises: dict[bool, dict[str, Exercise]] = {}

    @cached_property
    def text(self) -> str:
        return _read(self.folder / "lesson.md")

    @cached_property
    def _say(self) -> Say | None:
        return _translator(catalogue_file(self.folder.parent, self.language, self.name))

    @cached_property
    def script(self) -> Script:
        return self.script_said_by(self._say)

    def script_said_by(self, say: Say | None) -> Script:
        try:
            script = read_script(self.text)
        except ScriptError as error:
            raise CourseError(f"{self.folder / 'lesson.md'}: {error}") from None
        return translated_script(script, say) if say else script

    def source_said_by(self, say: Say | None) -> str:
        path = self.folder / "exercises.py"
        source = _read(path) if path.exists() else ""
        return translated_exercises(source, say) if say else source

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
        filename = f"<{path} in {self.language}>" if self._say else str(path)
        namespace: dict[str, Any] = {"__name__": f"exercises_{self.name}", "__file__": str(path)}
        token = _declaring_for_real.set(real)
        try:
            source = self.source_said_by(self._say)
            # Starters and solutions are cut from this text.
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            code = compile(on_tensorflow(source) if real else source, filename, "exec")
            with speaking(self.language):
                exec(code, namespace)
            declared = {key: item for key, item in namespace.items() if isinstance(item, Exercise)}
            for key, exercise in declared.items():
                if key != exercise.question()["name"]:
                    raise NameError(f"{key} should be called {exercise.name}")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == filename]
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
    def __init__(self, folder: str | Path, language: str | None = None) -> None:
        """With no `language`, it is in the one that course.toml names, or else in English."""
        self.folder = Path(folder).resolve()
        texts = sorted(self.folder.glob("*/lesson.md"))
        if not texts:
            raise CourseError(f"{folder} is not a course: it has no NN_name/lesson.md")
        settings = self.folder / "course.toml"
        try:
            self._settings = tomllib.loads(_read(settings)) if settings.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise CourseError(f"{settings}: {error}") from None
        self.language: str = language or self._settings.get("language", ENGLISH)
        require_language(self.language)
        self.lessons = {text.parent.name: Lesson(text.parent, self.language) for text in texts}

    @staticmethod
    def builtin(language: str | None = None) -> "Course":
        """Our own course, by default in the language that is being spoken."""
        return _our_course(language or spoken())

    @cached_property
    def _say(self) -> Say | None:
        return _translator(catalogue_file(self.folder, self.language, "reference"))

    def titles_said_by(self, say: Say | None) -> dict[str, str]:
        """The course's title under "", and each part's under the number of its first lesson."""
        titles = {"": self._settings.get("title", self.folder.name)}
        titles |= dict(sorted(self._settings.get("parts", {}).items()))
        return {key: say(Message(it, "a title")) if say else it for key, it in titles.items()}

    def pages_said_by(self, say: Say | None) -> dict[str, str]:
        pages = {page.stem: _read(page) for page in sorted(self.folder.glob("reference/*.md"))}
        return {name: translated_markdown(it, say) if say else it for name, it in pages.items()}

    @property
    def title(self) -> str:
        return self.titles_said_by(self._say)[""]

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
        starts = self.titles_said_by(self._say).items()
        parts: dict[str, list[Lesson]] = {}
        for lesson in self.lessons.values():
            titles = [title for first, title in starts if first <= lesson.number]
            parts.setdefault(titles[-1], []).append(lesson)
        return parts

    @property
    def routes(self) -> dict[str, list[Lesson]]:
        """Ways through the course: "full", and those that course.toml lists by lesson number."""
        listed = self._settings.get("routes", {})
        routes = {name: [self.lesson(each) for each in route] for name, route in listed.items()}
        return {"full": list(self.lessons.values())} | routes

    @cached_property
    def reference_pages(self) -> dict[str, str]:
        """Each page's Markdown, by its name."""
        return self.pages_said_by(self._say)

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


@cache
def _our_course(language: str) -> Course:
    return Course(str(resources.files("tutorlib.course")), language)


def require_language(language: str) -> None:
    try:
        with speaking(language):
            pass
    except ValueError as error:
        raise CourseError(str(error)) from None


def language_opened(code: str) -> str:
    """The language in which a notebook's code opens its lesson."""
    calls = re.findall(r"(?m)^[^#\n]*\bopen_lesson\(([^)]*)", code)
    named = re.search(r"""language *= *["'](\w+)["']""", calls[-1] if calls else "")
    return named[1] if named else ENGLISH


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
