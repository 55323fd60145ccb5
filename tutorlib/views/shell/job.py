"""Long work, such as training, that runs beside the notebook and can be stopped."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any

from tutorlib.views.shell.controls import Control

_FINISHED = object()


class Job(Control):
    """Start, Pause and Reset buttons for a generator. The picture gets what it last yielded.

    The generator's parameters name earlier controls, and it starts afresh when one of them moves.
    It should yield its starting state at once, and again after every 50 ms or so of work.
    `pace` is the least time between two states on the page, in seconds.
    """

    def __init__(
        self, label: str, generator: Callable[..., Iterator[Any]], *, pace: float = 0.08
    ) -> None:
        super().__init__(label, 0)  # its setting is how many times it has been advanced
        self.generator = generator
        self.pace = pace

    def samples(self) -> list[Any]:
        return [0, 2]


class JobRun:
    """How far one run of a job's generator has got."""

    def __init__(self, states: Iterator[Any], settings: list[Any]) -> None:
        self.settings = settings  # of the controls that it was started with
        self.state = next(states)
        self.steps = 0
        self.finished = False
        self._states = states

    def advance_to(self, steps: int) -> None:
        while self.steps < steps and not self.finished:
            self.finished = True  # and it stays so if the generator raises
            state = next(self._states, _FINISHED)
            if state is not _FINISHED:
                self.state, self.steps, self.finished = state, self.steps + 1, False


class Ticker:
    """Calls `tick` over and over on the event loop, until it returns False or is stopped."""

    def __init__(self, tick: Callable[[], bool], pace: float, done: Callable[[], None]) -> None:
        self._tick, self._pace, self._done = tick, pace, done
        self.running = True
        self.task = asyncio.get_running_loop().create_task(self._run())

    def stop(self) -> None:
        self.running = False

    async def _run(self) -> None:
        while self.running:
            began = time.monotonic()
            if not self._tick():
                self.stop()
            # Always rest a moment, so that clicks and the learner's cells get their turn.
            await asyncio.sleep(max(0.01, self._pace - (time.monotonic() - began)))
        self._done()
