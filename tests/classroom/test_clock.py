"""What a student is charged for a second on a busy machine."""

from types import SimpleNamespace

import psutil
import pytest

from tutorlib.classroom.sandbox import clock

COMPUTED = 0.1


def charge(monkeypatch, statuses, sees_waiting=True, load_per_core=1):
    """Each status is a thread's. Together they got a tenth of the second."""
    threads = [SimpleNamespace(id=at, status=lambda it=it: it) for at, it in enumerate(statuses)]
    process = SimpleNamespace(
        cpu_times=lambda: (COMPUTED, 0),
        status=threads[0].status,
        threads=lambda: threads,
        num_threads=lambda: len(threads),
    )
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=iter([0, 1]).__next__))
    monkeypatch.setattr(psutil, "Process", threads.__getitem__)
    monkeypatch.setattr(psutil, "getloadavg", lambda: [load_per_core * psutil.cpu_count()])
    counter = clock.Clock(sees_waiting)
    counter.advance(process)
    return counter.seconds


@pytest.mark.parametrize(
    ("statuses", "seconds"),
    [
        (["running"], COMPUTED),
        (["disk-sleep"], COMPUTED),
        (["sleeping", "running"], COMPUTED),
        (["sleeping"], 1),
        (["sleeping", "sleeping"], 1),
    ],
)
def test_sleeping_counts_and_queueing_does_not(monkeypatch, statuses, seconds):
    assert charge(monkeypatch, statuses) == seconds


@pytest.mark.parametrize(("load", "seconds"), [(0, 1), (4, 0.25), (100, COMPUTED)])
def test_other_systems_allow_for_the_load(monkeypatch, load, seconds):
    assert charge(monkeypatch, ["running"], sees_waiting=False, load_per_core=load) == seconds
