import pytest

from tests.keeping.notebooks import FIRST, dump, loads, old_lessons
from tutorlib.exercises.keeping import editions


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my lessons"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Installs a tutorlib whose only lesson is the notebook given."""

    def release(notebook, version, name=FIRST):
        shipped = tmp_path / "shipped" / version
        dump(notebook, shipped / name)
        monkeypatch.setattr(editions, "shipped_lessons", lambda language="en": shipped)
        monkeypatch.setattr(editions, "__version__", version)
        return shipped

    return release


@pytest.fixture
def lesson(release):
    """Lesson 00, installed as release 1.0. Change it and release it again."""
    notebook = loads(old_lessons()[FIRST])
    notebook["cells"][0]["source"] += "\n\nWelcome."
    release(notebook, "1.0")
    return notebook
