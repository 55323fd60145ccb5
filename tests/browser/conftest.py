import pytest

from tutorlib.exercises.course import Course


@pytest.fixture(scope="session")
def built_site(tmp_path_factory):
    from tutorlib.site.build import build_site

    folder = tmp_path_factory.mktemp("host") / "my course"
    build_site(Course.builtin(), folder)
    return folder
