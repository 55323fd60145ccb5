"""Which languages a site gets."""

import pytest

from tests.classroom.helpers import COURSE
from tutorlib.exercises.course import Course, CourseError
from tutorlib.site import languages
from tutorlib.site.languages import Language, languages_of


def test_our_course_has_each_built_language_and_another_has_its_own():
    ours = languages_of(Course.builtin("zh"))
    assert ours[0] == Language("en", "English", "en", "")
    assert Language("zh", "简体中文", "zh-CN", "languages/zh/") in ours
    assert languages_of(Course(COURSE.folder, "zh")) == [Language("zh", "简体中文", "zh-CN", "")]


def test_a_language_that_is_unknown_or_not_built_is_refused(monkeypatch):
    with pytest.raises(CourseError, match="there is no language 'xx'"):
        languages_of(Course.builtin(), "xx")
    monkeypatch.setattr(languages, "is_shipped", lambda code: code == "en")
    with pytest.raises(CourseError, match="run tutorlib build --language zh"):
        languages_of(Course.builtin(), "zh")
