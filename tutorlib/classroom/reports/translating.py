"""A student's grades as they read them: the same marks, with the words in their language."""

from dataclasses import replace

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.gradebook import Grades, LessonGrade
from tutorlib.classroom.marks import Mark
from tutorlib.language import ENGLISH


def language_of(grades: Grades, usual: str) -> str:
    """That of most of the notebooks that count. With none, what their other files suggest."""
    used = [grade.notebook.language for grade in grades.lessons if grade.notebook]
    return max(used, key=used.count, default=grades.member.hand_in.language or usual)


def as_read(grades: Grades, language: str) -> Grades:
    """Each lesson follows its own notebook, and one that has none is in `language`."""
    return replace(grades, lessons=[_lesson(grade, language) for grade in grades.lessons])


def _lesson(grade: LessonGrade, language: str) -> LessonGrade:
    language = grade.notebook.language if grade.notebook else language
    if language == ENGLISH:
        return grade
    key, marked = grade.key.in_language(language), grade.marked
    if marked:
        marks = [_mark(mark, grade.key, key) for mark in marked.marks]
        errors = marked.translated_errors or marked.cell_errors
        marked = replace(marked, marks=marks, cell_errors=errors)
    return replace(grade, key=key, marked=marked)


def _mark(mark: Mark, english: AnswerKey, key: AnswerKey) -> Mark:
    exercise = key.exercises[mark.exercise]
    rubrics = (getattr(it, "rubric", {}) for it in (english.exercises[mark.exercise], exercise))
    ours, theirs = rubrics
    # Items go by their places, unless two were translated alike.
    wordings = dict(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else {}
    items = {wordings.get(text, text): points for text, points in mark.items.items()}
    return replace(mark, title=exercise.title, items=items, **mark.translated)
