from contextlib import closing

import pytest

from tests.pyodide.node import Pyodide


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    with closing(Pyodide(tmp_path_factory.mktemp("pyodide"))) as running:
        yield running
