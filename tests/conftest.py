import pytest

from tests.resetting import reset_engine


@pytest.fixture(autouse=True)
def fresh_engine():
    yield
    reset_engine()
