import pytest

from tests.exercises.sample import manual_examples, write_course


@pytest.fixture(scope="session")
def manual_course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("manual") / "my 课程", manual_examples())


@pytest.fixture(
    params=[False, pytest.param(True, marks=pytest.mark.tensorflow)], ids=["ours", "real"]
)
def real(request):
    """Whether `tf` is real TensorFlow."""
    return request.param


@pytest.fixture
def manual(manual_course, real):
    return manual_course.lessons["01_sample"].exercises(real)


@pytest.fixture
def declare(tmp_path, real):
    """The last exercise that some code declares."""

    def declare(code):
        return [*write_course(tmp_path, code).lessons["01_sample"].exercises(real).values()][-1]

    return declare
