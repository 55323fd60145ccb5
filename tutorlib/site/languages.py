"""The languages of a site, and where each one's files go."""

from dataclasses import dataclass

from tutorlib.exercises.course import Course, CourseError, require_language
from tutorlib.exercises.keeping.editions import is_shipped
from tutorlib.language import ENGLISH, speaking, tr
from tutorlib.language.catalogue import languages
from tutorlib.views.draw.typesetting import language_tag


@dataclass(frozen=True)
class Language:
    code: str
    name: str  # in the language itself
    tag: str  # as browsers name it, such as zh-CN
    folder: str  # the first language's files are at the site's root

    @property
    def locale(self) -> str:
        """As Jupyter names it."""
        return self.tag.replace("-", "_")


def with_built_lessons() -> list[str]:
    return [code for code in languages() if is_shipped(code)]


def languages_of(course: Course, for_new_visitors: str | None = None) -> list[Language]:
    """Our course comes in every language that it has been built in. Any other has only its own."""
    codes = with_built_lessons() if course.is_builtin else [course.language]
    if for_new_visitors and for_new_visitors not in codes:
        require_language(for_new_visitors)
        raise CourseError(
            f"these lessons are not built: run tutorlib build --language {for_new_visitors}"
        )
    return [_language(code, "" if code == codes[0] else f"languages/{code}/") for code in codes]


def _language(code: str, folder: str) -> Language:
    with speaking(code):
        name = tr("English", context="give your own language's name, in that language")
        is_named = code == ENGLISH or name != "English"
        return Language(code, name if is_named else code, language_tag(), folder)
