"""The pages around the lessons, and the data."""

import re
from importlib import import_module

import nbformat
import numpy as np
import pytest

from tutorlib import datasets
from tutorlib.classroom.assembly import assemble, reference_notebooks
from tutorlib.exercises.course import Course, shipped_lessons

COURSE = Course.builtin()


def test_the_shipped_notebooks_are_the_courses():
    pages = reference_notebooks(COURSE)
    for name, page in pages.items():
        assert nbformat.read(shipped_lessons() / name, as_version=4) == page, "run `tutorlib build`"
    assert sorted(path.stem for path in shipped_lessons().glob("*.ipynb")) == list(COURSE.lessons)


def test_every_link_between_notebooks_leads_somewhere():
    broken = [
        (path.name, link)
        for path in shipped_lessons().rglob("*.ipynb")
        for link in re.findall(r"\]\(([\w./]+\.ipynb)", path.read_text(encoding="utf-8"))
        if not (path.parent / link).exists()
    ]
    assert broken == []


def test_the_glossary_names_lessons_that_use_its_terms():
    text = (COURSE.folder / "reference" / "glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \*\*(.+?)\*\*(.*)", text, re.MULTILINE)
    assert len(rows) > 100
    missing = []
    for term, rest in rows:
        for number, name in re.findall(r"\[(\d+)\]\(\.\./(\w+)\.ipynb", rest):
            assert name.startswith(number)
            lesson = " ".join(cell.source for cell in assemble(COURSE.lessons[name]).cells).lower()
            if not all(word[:6] in lesson for word in term.lower().split()):
                missing.append((term, name))
    assert missing == []


def test_stored_outputs_name_no_folder_of_the_machine_that_built_them():
    for path in shipped_lessons().glob("*.ipynb"):
        text = path.read_text(encoding="utf-8")
        assert f"{COURSE.folder.parent.as_posix()}/tutorlib/" not in text, path.name
        assert "site-packages" not in text, path.name


def test_the_cheat_sheets_names_for_today_exist(real_or_ours):
    text = (COURSE.folder / "reference" / "cheat_sheet.md").read_text(encoding="utf-8")
    today = [row.split("|")[2] for row in text.splitlines() if row.startswith("|")]
    names = re.findall(r"tf(?:\.\w+)+", " ".join(today))
    assert len(names) > 20
    for name in names:
        assert eval(name, {"tf": real_or_ours}) is not None


@pytest.fixture(params=["tutorlib.tf", pytest.param("tensorflow", marks=pytest.mark.tensorflow)])
def real_or_ours(request):
    return import_module(request.param)


def test_the_data():
    measurements, species = datasets.iris()
    np.testing.assert_allclose(measurements.mean(0), [5.843, 3.057, 3.758, 1.199], atol=1e-3)
    assert np.bincount(species).tolist() == [50, 50, 50]
    images, labels = datasets.digits()
    assert (images.shape, images.dtype, images.max()) == ((1797, 8, 8), np.float32, 16)
    assert set(labels) == set(range(10))


def test_a_split_keeps_each_example_with_its_label_and_on_one_side():
    (x_train, y_train), (x_test, y_test) = datasets.split(np.arange(10) * 2, np.arange(10))
    assert (len(y_test), sorted([*y_train, *y_test])) == (2, list(range(10)))
    assert [*x_train, *x_test] == [*y_train * 2, *y_test * 2]


def test_the_articles_page_names_exercises_of_the_lessons_beside_them():
    text = (COURSE.folder / "reference" / "articles.md").read_text(encoding="utf-8")
    rows = [row.split("|")[2:4] for row in text.splitlines() if ".ipynb" in row]
    assert len(rows) > 50
    for links, named in rows:
        lessons = [COURSE.lessons[name] for name in re.findall(r"\.\./(\w+)\.ipynb", links)]
        exercises = set(re.findall(r"`(\w+)`", named))
        assert all(exercises & set(lesson.exercise_names) for lesson in lessons), links
        assert exercises <= {name for lesson in lessons for name in lesson.exercise_names}, named
