"""What came of judging an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tutorlib.exercises.running import Result

Trial = dict[str, Any]


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not attempted"
    CRASHED = "crashed"
    RECEIVED = "received"  # it is well formed, and will be marked elsewhere


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    mistake: str | None = None
    trial: Trial = field(default_factory=dict, repr=False)  # the smallest that failed
    result: Result = field(default_factory=dict, repr=False)
    clues: Sequence[str] = ()
    is_shortcut: bool = False  # the results are right, and the method is not
    is_computed: bool = False  # code worked out what was to be predicted
    has_strays: bool = False  # it reads a variable of the notebook's that it should not need
    partial: float = 0  # the share of the points that a wrong answer still earns
    text: str = ""  # a written answer

    @property
    def credit(self) -> float:
        return 1 if self.outcome is Outcome.CORRECT else self.partial

    @property
    def is_accepted(self) -> bool:
        return self.outcome in (Outcome.CORRECT, Outcome.RECEIVED)
