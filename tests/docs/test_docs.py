"""What the README and the architecture page say can be checked, is."""

import doctest
import re
import textwrap
from pathlib import Path

import pytest

from tutorlib import tf
from tutorlib.exercises.course import Course

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def block(language, page):
    return textwrap.dedent(re.search(rf"(?s)```{language}\n(.*?) *```", page)[1])


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_counts_the_lessons_and_exercises():
    lessons = Course.builtin().lessons.values()
    exercises = sum(len(lesson.exercise_names) for lesson in lessons)
    assert exercises >= 150
    assert f"The {len(lessons)} lessons" in README
    assert f"{exercises} checked exercises" in README


def test_the_readme_shows_the_error_that_the_engine_gives():
    with pytest.raises(tf.errors.InvalidArgumentError) as raised:
        exec(block("python", README), {})
    assert f"InvalidArgumentError: {raised.value}\n" == block("text", README)


def test_the_architecture_page_names_files_that_exist():
    paths = re.findall(r"`((?:core|engine)/[\w/.]*)`", ARCHITECTURE)
    assert paths
    assert [path for path in paths if not (ROOT / "tutorlib" / path).exists()] == []


def test_the_op_on_the_architecture_page_works():
    names = {}
    exec(block("python", ARCHITECTURE), names)
    example = doctest.DocTestParser().get_doctest(names["cbrt"].__doc__, names, "cbrt", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 1)
    x = tf.Variable(8.0)
    with tf.GradientTape() as tape:
        root = names["cbrt"](x)
    assert tape.gradient(root, x).numpy() == pytest.approx(1 / 12)
