from contextlib import closing

import pytest

from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.classroom.sandbox.runner import Sandbox

LIMITS = Limits(cell_seconds=5, memory_mb=200, disk_mb=2)


def sandbox_fixture(confined):
    @pytest.fixture(scope="module")
    def sandbox(tmp_path_factory):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GRADEBOOK_TOKEN", "a made-up secret")
            box = Sandbox(tmp_path_factory.mktemp("box") / "worker", LIMITS, confined, hidden=[])
        with closing(box.process):
            yield box

    return sandbox


confined, unconfined = sandbox_fixture(True), sandbox_fixture(False)
