"""The time a student is charged: computing or asleep, but not held up by a busy machine."""

import time
from contextlib import suppress

import psutil

HELD_UP = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
LONGEST_GAP = 1  # second. After a longer one between looks, it was we who were held up.


class Clock:
    def __init__(self, sees_waiting: bool) -> None:
        self.sees_waiting = sees_waiting  # only Linux tells a sleeping thread from a queueing one
        self.seconds = self.computed = 0.0
        self.looked = time.monotonic()

    def restart(self) -> None:
        self.seconds = 0.0

    def advance(self, process: psutil.Process) -> None:
        now, computed = time.monotonic(), sum(process.cpu_times()[:2])
        passed = min(now - self.looked, LONGEST_GAP)
        if not self.sees_waiting:
            passed /= max(1, psutil.getloadavg()[0] / (psutil.cpu_count() or 1))
        elif _wants_to_run(process):
            passed = 0
        self.seconds += max(passed, computed - self.computed)
        self.looked, self.computed = now, computed


def _wants_to_run(process: psutil.Process) -> bool:
    """Any thread will do, since the others may be asleep waiting for it."""
    if process.num_threads() == 1:
        return process.status() in HELD_UP
    for thread in process.threads():
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(thread.id).status() in HELD_UP:
                return True
    return False
